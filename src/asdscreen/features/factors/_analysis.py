"""The factor analysis of a cohort's features."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from asdscreen.core import Cohort, Floats, InputError, counted, listed, quoted
from asdscreen.features.factors import _adequacy
from asdscreen.features.factors._columns import Columns, empty_levels, usable_columns
from asdscreen.features.factors._correlations import (
    MOST_LEVELS,
    Correlations,
    latent,
    pair_tests,
    smoothed,
)
from asdscreen.features.factors._extraction import check_n_factors, most_factors
from asdscreen.features.factors._number import (
    chance_eigenvalues,
    eigenvalues_of,
    n_above,
    n_before_elbow,
)
from asdscreen.features.factors._results import FactorAnalysis, FactorOptions, Problem, Structure
from asdscreen.features.factors._scores import SINGULAR_BELOW
from asdscreen.features.factors._solution import solve

_DEFAULTS = FactorOptions()
_LEAST_KMO = 0.5


def analyse_structure(
    cohort: Cohort, options: FactorOptions = _DEFAULTS, seed: int = 0
) -> FactorAnalysis:
    """Find the factors behind the features. The outcome plays no part in finding them.

    Raises
    ------
    InputError
        Only for an option that the columns cannot meet. Trouble in the data is a `Problem`.
    """
    columns, problems = usable_columns(cohort)
    if columns is None:
        return FactorAnalysis(options, tuple(problems))
    check_n_factors(options.n_factors, len(columns.names), cohort.source.name)
    correlations, noted = _correlate(cohort, columns, options)
    structure = _structure(cohort, columns, correlations, seed)
    problems += [*noted, *_doubts(structure, options.n_factors)]
    matrix = correlations.values
    if structure.eigenvalues[-1] < SINGULAR_BELOW:
        matrix = smoothed(matrix)
        problems.append(_not_positive_definite(np.abs(matrix - correlations.values).max()))
    suggested = min(structure.suggested["parallel"], most_factors(len(columns.names)))
    solution = None
    if n_factors := options.n_factors or suggested:
        solution, noted = solve(cohort, columns, matrix, n_factors, options)
        problems += noted
    return FactorAnalysis(options, tuple(problems), structure, solution)


def _correlate(
    cohort: Cohort, columns: Columns, options: FactorOptions
) -> tuple[Correlations, list[Problem]]:
    if options.correlation == "pearson":
        return columns.plain, []
    distinct = (pd.unique(column) for column in columns.values.T)
    answers = [np.sort(each[~np.isnan(each)]) for each in distinct]
    by_name = dict(zip(columns.names, answers, strict=True))
    ordinal = {name: each for name, each in by_name.items() if len(each) <= MOST_LEVELS}
    _check_correlation(cohort, options, ordinal)
    if not ordinal:
        return columns.plain, []
    correlations = latent(columns.values, answers)
    items = {name: each for name, each in ordinal.items() if name in cohort.items}
    return correlations, [*empty_levels(items), *_empty_cells(columns.names, correlations)]


def _check_correlation(cohort: Cohort, options: FactorOptions, ordinal: dict[str, Floats]) -> None:
    graded = [name for name, answers in ordinal.items() if len(answers) > 2]
    if options.correlation and not ordinal:
        why = f"every column has more than {MOST_LEVELS} values. Use pearson"
    elif options.correlation == "tetrachoric" and graded:
        why = f"there are more than two answers to {quoted(graded)}. Use polychoric"
    else:
        return
    message = f"{cohort.source.name}: --correlation {options.correlation} does not fit, as {why}."
    raise InputError(message, "correlation")


def _structure(
    cohort: Cohort, columns: Columns, correlations: Correlations, seed: int
) -> Structure:
    names, plain, n_people = columns.names, columns.plain.values, columns.plain.n_people
    table = pd.DataFrame(np.nan, names, ["kmo", "alpha_if_dropped", "item_rest"])
    kmo, bartlett = np.nan, _adequacy.Bartlett()
    if eigenvalues_of(plain)[-1] >= SINGULAR_BELOW:
        kmo, table["kmo"] = _adequacy.kmo(plain)
        bartlett = _adequacy.bartlett(plain, n_people)
    is_item = table.index.isin(cohort.items)
    covariances = (plain * np.outer(columns.spread, columns.spread))[np.ix_(is_item, is_item)]
    without_each = np.column_stack(_adequacy.without_each_item(covariances))
    table.loc[is_item, ["alpha_if_dropped", "item_rest"]] = without_each
    eigenvalues = eigenvalues_of(correlations.values)
    inflation = np.sqrt(n_people / correlations.precision)
    chance = chance_eigenvalues(n_people, len(names), seed, inflation)
    return Structure(
        kind=correlations.kind,
        n_people=len(columns.analysed),
        is_pairwise=bool((columns.plain.n_paired < len(columns.analysed)).any()),
        correlations=pd.DataFrame(correlations.values, names, names),
        pairs=pair_tests(names, columns.plain, correlations),
        kmo=kmo,
        bartlett=bartlett,
        alpha=_adequacy.cronbach_alpha(covariances, n_people),
        columns=table.assign(item=is_item),
        eigenvalues=eigenvalues,
        chance=chance,
        suggested={
            "parallel": n_above(eigenvalues, chance),
            "kaiser": n_above(eigenvalues, 1),
            "elbow": n_before_elbow(eigenvalues),
        },
    )


def _doubts(structure: Structure, n_asked: int | None) -> Iterator[Problem]:
    n_found = structure.suggested["parallel"]
    if not n_found:
        message = "Parallel analysis finds no common factor: the columns go together no more than "
        message += "chance allows."
        if n_asked:
            message += " The factors that --factors asks for describe noise."
        yield Problem("no-common-factor", "warning" if n_asked else "critical", (), message)
    elif n_asked and n_asked > n_found:
        message = (
            f"--factors asks for {n_asked}, but parallel analysis supports only {n_found}; the "
            "rest may be noise."
        )
        yield Problem("too-many-factors", "warning", (), message)
    if n_found and structure.kmo < _LEAST_KMO:
        message = f"KMO is under {_LEAST_KMO:g}, so the columns are poorly suited to factors."
        yield Problem("low-kmo", "warning", (), message)


def _empty_cells(names: list[str], correlations: Correlations) -> Iterator[Problem]:
    pairs = [(names[i], names[j]) for i, j in np.argwhere(correlations.corrected)]
    if pairs:
        named = listed((f"'{first}' with '{second}'" for first, second in pairs), most=3)
        message = (
            f"Empty cells would make {counted(len(pairs), 'correlation')} perfect ({named}). Up to "
            "half a person was added to each such table, so these are rough; compare "
            "--correlation pearson."
        )
        involved = dict.fromkeys(name for pair in pairs for name in pair)
        yield Problem("empty-cells", "warning", tuple(involved), message)


def _not_positive_definite(largest_change: float) -> Problem:
    message = (
        "The correlations, estimated pair by pair, do not fit together (the matrix is not positive "
        f"definite). It was smoothed for factoring, which moved none by more than "
        f"{np.ceil(largest_change * 1000) / 1000:g}."
    )
    return Problem("not-positive-definite", "warning", (), message)
