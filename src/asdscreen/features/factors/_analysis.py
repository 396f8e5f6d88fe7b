"""The factor analysis of a cohort's features, and the problems that qualify it."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from asdscreen.core import (
    Bools,
    Cohort,
    Floats,
    InputError,
    Ints,
    counted,
    first_rows,
    listed,
    quoted,
)
from asdscreen.features._consistency import (
    MOST_DELETED_LISTWISE,
    Consistency,
    fewest_to_correlate,
    first_answers,
)
from asdscreen.features._ranking import as_numbers
from asdscreen.features.factors._correlations import (
    MOST_LEVELS,
    Bartlett,
    Correlations,
    bartlett_test,
    kaiser_meyer_olkin,
    latent,
    pair_tests,
    pearson,
    smoothed,
    with_interval,
)
from asdscreen.features.factors._fitting import (
    FEWEST_FACTORED,
    LEAST_UNIQUENESS,
    MOST_FACTORED,
    SINGULAR_BELOW,
    chance_eigenvalues,
    check_n_factors,
    eigenvalues_of,
    extract,
    most_factors,
    n_above,
    n_before_elbow,
    regression_weights,
    rotate,
)
from asdscreen.features.factors._reliability import cronbach_alpha
from asdscreen.features.factors._results import (
    SALIENT,
    FactorAnalysis,
    FactorOptions,
    Problem,
    Solution,
    Structure,
)

_EMPTY_FACTOR = 1e-3
_DEFAULTS = FactorOptions()
_LEAST_KMO = 0.5


@dataclass(frozen=True, eq=False)
class _FactorData:
    """`everyone` has a row for each person, and `values` is its `analysed` rows.

    `plain` is the Pearson correlations of `values`.
    """

    names: list[str]
    everyone: Floats
    analysed: Ints
    values: Floats
    plain: Correlations

    @cached_property
    def spread(self) -> Floats:
        return np.nanstd(self.values, axis=0, ddof=1)


def analyse_structure(
    cohort: Cohort, options: FactorOptions = _DEFAULTS, seed: int = 0
) -> FactorAnalysis:
    """Find the factors behind the features. The outcome plays no part in finding them.

    Raises
    ------
    InputError
        Only for an option that the columns cannot meet. Trouble in the data is a `Problem`.
    """
    columns, problems = _usable_columns(cohort)
    if columns is None:
        return FactorAnalysis(options, tuple(problems))
    check_n_factors(options.n_factors, len(columns.names), cohort.source.name)
    correlations, noted = _correlate(cohort, columns, options)
    structure = _structure(cohort, columns, correlations, seed)
    problems += [*noted, *_weak_structure(structure, options.n_factors)]
    matrix = correlations.values
    if structure.eigenvalues[-1] < SINGULAR_BELOW:
        matrix = smoothed(matrix)
        problems.append(_not_positive_definite(np.abs(matrix - correlations.values).max()))
    suggested = min(structure.suggested["parallel"], most_factors(len(columns.names)))
    solution = None
    if n_factors := options.n_factors or suggested:
        solution, noted = _solve(cohort, columns, matrix, n_factors, options)
        problems += noted
    return FactorAnalysis(options, tuple(problems), structure, solution)


# The people and columns that can be factored


def _usable_columns(cohort: Cohort) -> tuple[_FactorData | None, list[Problem]]:
    numbers, problems = _numeric_columns(cohort)
    # Copied rows would shrink every p-value, so each counts once.
    people = first_rows(cohort.people.group)
    while not (obstacle := _too_few_or_many(len(numbers))):
        everyone = np.array(list(numbers.values())).T
        analysed, gaps = _listwise_if_few_missing(everyone, people)
        values = everyone if len(analysed) == len(everyone) else everyone[analysed]
        columns = _FactorData(list(numbers), everyone, analysed, values, pearson(values))
        if not (unpaired := _unpaired(columns)):
            singular = list(_singular(columns))
            return (None if singular else columns), [*problems, *gaps, *singular]
        why = "too few people with differing values to correlate with every other column"
        problems.append(_left_out("too-many-gaps", unpaired, why))
        numbers = {name: column for name, column in numbers.items() if name not in unpaired}
    return None, [*problems, obstacle]


def _numeric_columns(cohort: Cohort) -> tuple[dict[str, Floats], list[Problem]]:
    numbers, unordered, constant = {}, [], []
    for name in dict.fromkeys((*cohort.items, *cohort.features)):
        values = as_numbers(cohort.people.frame[name])
        if values is None:
            unordered.append(name)
        elif np.fmin.reduce(values) < np.fmax.reduce(values):
            numbers[name] = values
        else:
            constant.append(name)
    reasons = (
        ("constant", constant, "one value for everyone"),
        ("unordered", unordered, "three or more categories, which have no order"),
    )
    return numbers, [_left_out(*reason) for reason in reasons if reason[1]]


def _left_out(code: str, names: list[str], why: str) -> Problem:
    return Problem(code, "warning", tuple(names), f"Left out for having {why}: {quoted(names)}.")


def _too_few_or_many(n_columns: int) -> Problem | None:
    if FEWEST_FACTORED <= n_columns <= MOST_FACTORED:
        return None
    code, remedy = "too-many-columns", "Leave some out with --drop."
    if n_columns < FEWEST_FACTORED:
        code, remedy = "too-few-columns", "If the file has items, name them with --items."
    message = (
        f"Factor analysis takes from {FEWEST_FACTORED} to {MOST_FACTORED} columns that vary and "
        f"have an order, and here it has {n_columns:,}. {remedy}"
    )
    return Problem(code, "critical", (), message)


def _listwise_if_few_missing(everyone: Floats, analysed: Ints) -> tuple[Ints, list[Problem]]:
    has_gap = np.isnan(everyone).sum(axis=1)[analysed] > 0
    if not has_gap.any():
        return analysed, []
    people = counted(int(has_gap.sum()), "person", "people")
    if has_gap.mean() <= MOST_DELETED_LISTWISE:
        message = f"The correlations leave out {people} with a gap."
        return analysed[~has_gap], [Problem("gaps", "note", (), message)]
    message = (
        f"With gaps in the values of {people}, each correlation uses those who have both values, "
        "and the tests are approximate."
    )
    return analysed, [Problem("gaps", "warning", (), message)]


def _unpaired(columns: _FactorData) -> list[str]:
    """Take away the column with the most unusable correlations until none is left."""
    fewest = fewest_to_correlate(len(columns.values))
    unusable = np.isnan(columns.plain.values) | (columns.plain.n_paired < fewest)
    kept = list(range(len(unusable)))
    while (counts := unusable[np.ix_(kept, kept)].sum(axis=0)).any():
        del kept[-1 - counts[::-1].argmax()]
    return [name for position, name in enumerate(columns.names) if position not in kept]


def _singular(columns: _FactorData) -> Iterator[Problem]:
    names, r = pd.Index(columns.names), columns.plain.values
    if columns.plain.n_people <= len(names):
        message = (
            f"The correlation matrix is singular: {columns.plain.n_people:,} people are too few "
            f"for {len(names):,} columns. Leave some out with --drop."
        )
        yield Problem("singular", "critical", (), message)
        return
    values, vectors = np.linalg.eigh(r)
    dependences = vectors[:, np.abs(values) < SINGULAR_BELOW].T
    # With gaps, a perfect correlation need not give an eigenvalue of zero.
    duplicates = np.triu(np.abs(r) > 1 - SINGULAR_BELOW, 1)
    involved = (np.abs(dependences) > 1e-5).any(axis=0) | (duplicates | duplicates.T).any(axis=0)
    if involved.any():
        surplus = names[duplicates.any(axis=0) | _redundant_columns(dependences)]
        message = (
            f"The correlation matrix is singular: among {quoted(names[involved], most=12)}, some "
            f"are exact copies or weighted sums of others. Leave out {quoted(surplus)} with --drop."
        )
        yield Problem("singular", "critical", tuple(names[involved]), message)


def _redundant_columns(dependences: Floats) -> Bools:
    """Mark the columns that earlier ones determine."""
    starts = range(dependences.shape[1] + 1)
    ranks = [(np.linalg.svd(dependences[:, i:], compute_uv=False) > 1e-5).sum() for i in starts]
    return np.diff(ranks) < 0


# What the correlations say


def _correlate(
    cohort: Cohort, columns: _FactorData, options: FactorOptions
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
    return correlations, [*_empty_levels(items), *_empty_cells(columns.names, correlations)]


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


def _empty_levels(answers: dict[str, Floats]) -> Iterator[Problem]:
    """Name the items that skip an answer which other items have."""
    scale = np.unique(np.concatenate([[], *answers.values()]))
    skipping = [
        name
        for name, given in answers.items()
        if np.count_nonzero((scale >= given[0]) & (scale <= given[-1])) > len(given)
    ]
    if skipping:
        message = (
            f"Nobody chose some middle answer of {quoted(skipping)}; the rest keep their order."
        )
        yield Problem("empty-level", "note", tuple(skipping), message)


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


def _structure(
    cohort: Cohort, columns: _FactorData, correlations: Correlations, seed: int
) -> Structure:
    names, plain, n_people = columns.names, columns.plain.values, columns.plain.n_people
    table = pd.DataFrame(np.nan, names, ["kmo"])
    kmo, bartlett = np.nan, Bartlett()
    if eigenvalues_of(plain)[-1] >= SINGULAR_BELOW:
        kmo, table["kmo"] = kaiser_meyer_olkin(plain)
        bartlett = bartlett_test(plain, n_people)
    items = Consistency.of(first_answers(cohort)[1])
    table = table.join(items.without_each_item().set_axis(list(cohort.items)))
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
        alpha=cronbach_alpha(items),
        columns=table.assign(item=table.index.isin(cohort.items)),
        eigenvalues=eigenvalues,
        chance=chance,
        suggested={
            "parallel": n_above(eigenvalues, chance),
            "kaiser": n_above(eigenvalues, 1),
            "elbow": n_before_elbow(eigenvalues),
        },
    )


def _weak_structure(structure: Structure, n_asked: int | None) -> Iterator[Problem]:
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


def _not_positive_definite(largest_change: float) -> Problem:
    message = (
        "The correlations, estimated pair by pair, do not fit together (the matrix is not positive "
        f"definite). It was smoothed for factoring, which moved none by more than "
        f"{np.ceil(largest_change * 1000) / 1000:g}."
    )
    return Problem("not-positive-definite", "warning", (), message)


# The solution


def _solve(
    cohort: Cohort, columns: _FactorData, matrix: Floats, n_factors: int, options: FactorOptions
) -> tuple[Solution | None, list[Problem]]:
    extracted = extract(matrix, n_factors, options.method)
    if np.linalg.matrix_rank(extracted.loadings, tol=_EMPTY_FACTOR) < n_factors:
        message = f"The correlations hold fewer than {n_factors} factors. Lower --factors."
        return None, [Problem("too-many-factors", "critical", (), message)]
    rotated = rotate(extracted.loadings, options.rotation)
    names, labels = pd.Index(columns.names), [f"Factor {i + 1}" for i in range(n_factors)]
    common = extracted.loadings @ extracted.loadings.T
    is_heywood = np.minimum(extracted.uniqueness, 1 - common.diagonal()) < LEAST_UNIQUENESS + 1e-6
    problems = list(_improper(names[is_heywood], extracted.converged and rotated.converged))
    factors = pd.DataFrame({"variance": rotated.variance / len(names)}, labels)
    scores = None
    if not problems:
        # Any matrix but the people's own may be nearly singular, and would give wild weights.
        implied = common + np.diag(1 - common.diagonal())
        weights = regression_weights(matrix if matrix is columns.plain.values else implied, rotated)
        scores = pd.DataFrame(_factor_scores(columns, weights), cohort.people.frame.index, labels)
        if cohort.has_outcome:
            with_outcome = _outcome_correlations(cohort, columns, scores.to_numpy())
            factors[["outcome_r", "outcome_r_low", "outcome_r_high"]] = with_outcome
    solution = Solution(
        loadings=pd.DataFrame(rotated.loadings, names, labels),
        communalities=pd.Series(common.diagonal(), names),
        phi=pd.DataFrame(rotated.phi, labels, labels),
        factors=factors,
        residual=float(np.sqrt(np.mean((matrix - common)[np.triu_indices(len(names), 1)] ** 2))),
        scores=scores,
    )
    return solution, problems or list(_thin_factors(solution))


def _improper(heywood: pd.Index, converged: bool) -> Iterator[Problem]:
    if len(heywood):
        message = (
            "The solution is improper (a Heywood case): the factors would explain all the variance "
            f"of {quoted(heywood)}, or more. Try fewer --factors, or --drop a near copy."
        )
        yield Problem("heywood", "critical", tuple(heywood), message)
    elif not converged:
        message = "The solution is improper: its search did not converge. Try fewer --factors."
        yield Problem("not-converged", "critical", (), message)


def _thin_factors(solution: Solution) -> Iterator[Problem]:
    if thin := [factor for factor in solution.loadings if len(solution.members(factor)) < 2]:
        message = (
            f"{counted(len(thin), 'factor is', 'factors are')} poorly defined, with fewer than two "
            f"loadings of {SALIENT:g} or more: {listed(thin)}."
        )
        yield Problem("thin-factor", "warning", (), message)


def _factor_scores(columns: _FactorData, weights: Floats) -> Floats:
    """A missing value counts as its column's mean. Someone with no value has no score."""
    centred = columns.everyone - np.nanmean(columns.values, axis=0)
    is_gap = np.isnan(centred)
    centred[is_gap] = 0
    scores = centred @ (weights / columns.spread[:, None])
    scores[is_gap.all(axis=1)] = np.nan
    return scores


def _outcome_correlations(cohort: Cohort, columns: _FactorData, scores: Floats) -> Floats:
    """Give each factor's correlation with the outcome, and the ends of its interval."""
    found = pearson(np.column_stack([cohort.people.is_case, scores])[columns.analysed])
    return np.array([astuple(with_interval(r, found.n_people)) for r in found.values[0, 1:]])
