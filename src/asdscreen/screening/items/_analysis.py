"""The item analysis of a cohort: reliability and each item's figures, then the model and DIF."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from asdscreen.core import (
    Bools,
    Cohort,
    Floats,
    InputError,
    Ints,
    ItemSum,
    Plan,
    Progress,
    no_progress,
    policy,
    quoted,
)
from asdscreen.features import Consistency, Problem, cronbach_alpha, first_answers, mcdonald_omega
from asdscreen.features.irt import Categories, fit_graded
from asdscreen.screening.items._dif import dif_groupings, find_dif, outcome_grouping
from asdscreen.screening.items._model import (
    cutoffs_of,
    describe_model,
    model_problems,
    why_no_model,
)
from asdscreen.screening.items._results import EVERYONE, Dif, ItemAnalysis, as_columns
from asdscreen.screening.items._retest import retest
from asdscreen.screening.items._scales import TOTAL, scales_of
from asdscreen.stats import UNDEFINED, Estimate, auc_of_counts

_OF_THE_MODEL = ["slope", "slope_error", "intercepts"]
_Groups = Mapping[tuple[str, str], Bools]
"""The members of each group, by its column and its label."""


def examine_items(cohort: Cohort, plan: Plan, progress: Progress = no_progress) -> ItemAnalysis:
    """Trouble in the data is a `Problem`. Only a lack of items, or a bad option, is an error."""
    if not cohort.items:
        raise InputError(
            f"{cohort.source.name}: no questionnaire items were found, so there are none to "
            "analyse. Name them with --items.",
            "items",
        )
    rows, points = first_answers(cohort)
    frame = pd.DataFrame(points, cohort.frame.index[rows], list(cohort.items), copy=False)
    by_dif = {by: g[cohort.person[rows]] for by, g in dif_groupings(cohort, plan.dif).items()}
    by_outcome = {}
    if cohort.has_outcome:
        by_outcome = {cohort.outcome.column: outcome_grouping(cohort)[cohort.person[rows]]}
    everyone = {("", EVERYONE): np.ones(len(rows), bool)}
    sides, groups = _members(by_outcome), everyone | _members(by_outcome | by_dif)

    progress("Measuring reliability", 0, 0)
    scales, everything = scales_of(cohort), Categories.of(points)
    reliability = pd.DataFrame(_reliability(frame, scales, groups, everyone | sides))
    agreement, problems = retest(cohort, scales)
    if cohort.design.weights is not None:
        message = (
            "The item analysis is unweighted, so it describes the people analysed and not the "
            "population that they stand for."
        )
        problems.append(Problem("unweighted", "note", (), message))
    table = _item_table(cohort, rows, points, everything)

    items = Consistency.of(points, keep_gaps=True)
    names = frame.columns[items.varies].tolist()
    if constant := frame.columns[~items.varies].tolist():
        message = (
            f"Left out for having one value for everyone, or too few answers: {quoted(constant)}."
        )
        problems.append(Problem("constant", "note", tuple(constant), message))
    model, dif = None, [Dif(by, "the trait model was not fitted") for by in by_dif]
    if obstacle := why_no_model(items):
        problems.append(obstacle)
    else:
        progress("Fitting the graded-response model", 0, 0)
        answers = Categories(everything.codes[items.varies], everything.points[items.varies])
        fit, cutoffs = fit_graded(answers, items.correlations), cutoffs_of(cohort, names, answers)
        shown = {label: members for (_, label), members in (sides or everyone).items()}
        model = describe_model(names, fit, items, cutoffs, frame.index, shown)
        problems += model_problems(model)
        figures = zip(fit.items.slopes, fit.slope_errors, fit.items.intercepts, strict=True)
        table[_OF_THE_MODEL] = pd.DataFrame(figures, np.flatnonzero(items.varies), _OF_THE_MODEL)
        dif = [
            find_dif(*each, answers, model, cutoffs, plan.seed, progress) for each in by_dif.items()
        ]

    alpha, omega = (
        Estimate(*reliability.loc[0, [name, f"{name}_low", f"{name}_high"]].astype(float).tolist())
        for name in ("alpha", "omega")
    )
    return ItemAnalysis(
        n_people=len(rows),
        alpha=alpha,
        omega=omega,
        reliability=reliability,
        retest=agreement,
        table=table,
        answers=_answers(cohort, everything, groups),
        model=model,
        dif_by=tuple(dif),
        problems=tuple(problems),
        keyed=_keyed(frame, by_dif | by_outcome) if plan.keyed_items else None,
    )


def _members(groupings: Mapping[str, pd.Categorical]) -> dict[tuple[str, str], Bools]:
    groups = {
        (by, label): grouping.codes == code
        for by, grouping in groupings.items()
        for code, label in enumerate(grouping.categories)
    }
    return {key: each for key, each in groups.items() if each.sum() >= policy.FEWEST_SHARED}


def _reliability(
    frame: pd.DataFrame, scales: Mapping[str, ItemSum], for_total: _Groups, for_others: _Groups
) -> Iterator[dict[str, object]]:
    for name, scale in scales.items():
        points = (frame if name == TOTAL else scale.points(frame)).to_numpy(float)
        for (by, label), members in (for_total if name == TOTAL else for_others).items():
            items = Consistency.of(points if members.all() else points[members])
            yield {
                "scale": name,
                "by": by,
                "group": label,
                "items": int(items.varies.sum()),
                "people": len(items.values),
                **as_columns(alpha=cronbach_alpha(items), omega=mcdonald_omega(items)),
            }


def _counts(answers: Categories, members: Bools) -> Ints:
    """Count a group's people by item and category."""
    size = answers.width + 1
    return np.array([np.bincount(item[members] + 1, minlength=size)[1:] for item in answers.codes])


def _item_table(cohort: Cohort, rows: Ints, points: Floats, answers: Categories) -> pd.DataFrame:
    is_case = cohort.is_case[rows]
    others, cases = _counts(answers, ~is_case), _counts(answers, is_case)
    people = (others + cases).sum(axis=1)
    means = ((others + cases) * answers.points).sum(axis=1) / np.where(people, people, np.nan)
    aucs = (
        auc_of_counts(*each) if min(map(sum, each)) >= policy.FEWEST_SHOWN else UNDEFINED
        for each in zip(others, cases, strict=True)
    )
    parts = (
        pd.DataFrame({"item": cohort.items, "people": people, "mean": means}),
        Consistency.of(points).without_each_item()[["item_rest", "alpha_if_dropped"]],
        pd.DataFrame(as_columns(auc=each) for each in aucs),
    )
    return pd.concat(parts, axis=1).assign(**dict.fromkeys(_OF_THE_MODEL, np.nan))


def _answers(cohort: Cohort, answers: Categories, groups: _Groups) -> pd.DataFrame:
    counts = {key: _counts(answers, members) for key, members in groups.items()}
    rows = [
        (item, *key, answers.points[at, category], n, n / max(each[at].sum(), 1))
        for at, item in enumerate(cohort.items)
        for key, each in counts.items()
        for category, n in enumerate(each[at])
        if counts["", EVERYONE][at, category]
    ]
    return pd.DataFrame(rows, columns=["item", "by", "group", "points", "people", "share"])


def _keyed(frame: pd.DataFrame, groupings: Mapping[str, pd.Categorical]) -> pd.DataFrame:
    """Whole points are written as such, since JASP takes 1.0 for a measurement."""
    return frame.convert_dtypes().join(pd.DataFrame(groupings, frame.index))
