"""The best form of each length, judged on people who had no part in choosing it."""

from dataclasses import dataclass, replace
from math import comb

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from asdscreen.core import Bools, Cohort, Floats, InputError, Ints, ItemSum, Progress, no_progress
from asdscreen.evaluation import (
    TOLERABLE_LOSS,
    Comparison,
    Contrast,
    Performance,
    Splitter,
    compare,
)
from asdscreen.learners import (
    Complexity,
    Features,
    Learner,
    Preparation,
    PreparationStep,
    SumRule,
    View,
    choose_learners,
    entry,
    filled,
    medians,
    youden_threshold,
)
from asdscreen.screening.short_forms._early_stopping import EarlyStopping, stop_early
from asdscreen.stats import find_key

MOST_ITEMS_EXHAUSTED = 10
BEAM_WIDTH = 20
_MOST_ROWS = 10_000

Cells = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class FormSums(PreparationStep):
    """A preparation step that gives the sum of each form. `forms` is lengths by items."""

    forms: Bools
    fill: Floats
    signs: Floats
    """-1 for an item that is turned round."""
    ends: float
    """The lowest answer plus the highest."""

    def transform(self, features: Features) -> Features:
        sums = _turned(filled(features.values, self.fill), self.signs, self.ends) @ self.forms.T
        names = tuple(str(length) for length in range(1, len(self.forms) + 1))
        return Features(sums, names, (None,) * len(names))


def _turned(points: Floats, signs: Floats, ends: float) -> Floats:
    return np.where(signs < 0, ends - points, points)


def search_forms(
    train: Features, is_case: Bools, seed: int, *, finds_key: bool = False
) -> FormSums:
    """With `finds_key`, the items that run against the rest are first turned round."""
    fill = medians(train.values)
    points = filled(train.values, fill)
    signs = find_key(points, is_case) if finds_key else np.ones(len(fill))
    ends, rows = float(points.min() + points.max()), _some_of_each(is_case, seed)
    forms = _best_forms(_turned(points[rows], signs, ends), is_case[rows])
    return FormSums(forms, fill, signs, ends)


def _best_forms(points: Floats, is_case: Bools) -> Bools:
    """Grow the best forms an item at a time. With few items, every subset is tried."""
    # A person's cell is twice their sum, plus one for a case. Sums are in halves, as medians are.
    steps = 2 * np.rint(2 * (points - points.min(axis=0))).T.astype(np.uint32, "C")
    cells, n_items = is_case[None].astype(np.uint32), len(steps)
    width = comb(n_items, n_items // 2) if n_items <= MOST_ITEMS_EXHAUSTED else BEAM_WIDTH
    beam = np.zeros((1, n_items), dtype=bool)
    best = []
    for _ in range(n_items):
        grown, parent, item = _with_one_more(beam)
        tally = np.zeros(int(cells.max() | 1) + int(steps.max()) + 1, np.int64)
        concordance = np.empty(len(grown), np.int64)
        _count_concordant_pairs(cells, steps, parent, item, tally, concordance)
        kept = np.argsort(-concordance, kind="stable")[:width]
        beam, cells = grown[kept], cells[parent[kept]] + steps[item[kept]]
        best.append(beam[0])
    return np.array(best)


def _some_of_each(is_case: Bools, seed: int) -> Ints:
    random = np.random.default_rng(seed)
    sides = (np.flatnonzero(is_case), np.flatnonzero(~is_case))
    return np.concatenate([random.permutation(side)[: _MOST_ROWS // 2] for side in sides])


def _with_one_more(forms: Bools) -> tuple[Bools, Ints, Ints]:
    """Give the distinct longer forms, and for each the form and the item that made it."""
    form, item = np.nonzero(~forms)
    grown = forms[form]
    grown[np.arange(len(item)), item] = True
    packed = np.packbits(grown, axis=1)
    _, first = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)
    first.sort()
    return grown[first], form[first], item[first]


@entry
def _count_concordant_pairs(
    cells: Cells, steps: Cells, parent: Ints, item: Ints, tally: Ints, concordance: Ints
) -> None:
    """Give each form twice the numerator of its AUC. `tally` starts and ends as zeros."""
    for form in range(len(concordance)):
        before, added = cells[parent[form]], steps[item[form]]
        for person in range(len(before)):
            tally[before[person] + added[person]] += 1
        pairs = others_below = 0
        for level in range(len(tally) // 2):
            others, cases = tally[2 * level], tally[2 * level + 1]
            pairs += cases * (2 * others_below + others)
            others_below += others
            tally[2 * level] = tally[2 * level + 1] = 0
        concordance[form] = pairs


@dataclass(frozen=True)
class ShortForm:
    """The form of one length.

    `items` and `cutoff` are what the search gives on everyone. `performance` is the search's own,
    which chose afresh in each fold; `share_of_folds` chose exactly these items.
    """

    items: tuple[str, ...]
    cutoff: int
    share_of_folds: float
    performance: Performance
    against_reference: Contrast


@dataclass(frozen=True, eq=False)
class ShortForms:
    """Forms from the shortest up, beside `reference`, the best of the cohort's own sums.

    `chosen` has a row an item and a column a length: the share of folds that chose the item.
    The cut-offs and stopping rules are for sums with the `backward` items turned round.
    """

    forms: tuple[ShortForm, ...]
    reference: Performance
    chosen: pd.DataFrame
    early_stopping: tuple[EarlyStopping, ...]
    comparison: Comparison
    backward: tuple[str, ...]

    @property
    def shortest_as_good(self) -> ShortForm | None:
        """The shortest form that is shorter than the reference and shown to lose little to it."""
        reference = self.reference.learner.item_sum
        shorter = self.forms[: len(reference.items) - 1] if reference else ()
        as_good = (f for f in shorter if f.against_reference.difference.low >= -TOLERABLE_LOSS)
        return next(as_good, None)


def shorten(
    cohort: Cohort,
    splitter: Splitter,
    *,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> ShortForms:
    items = _items_to_choose_among(cohort)
    cohort = replace(cohort, features=items)
    backward = tuple(item for item in cohort.sums[0].backward if item in items)
    whole = ItemSum("", items, backward=backward)
    in_folds: list[Bools] = []

    def search_and_record(train: Features, is_case: Bools, fold_seed: int) -> FormSums:
        found = search_forms(train, is_case, fold_seed, finds_key=bool(whole.backward))
        in_folds.append(found.forms)
        return found

    search = Preparation("search", "", search_and_record)
    learners = [_form_learner(length, search) for length in range(1, len(items) + 1)]
    comparison = compare(
        cohort,
        (*choose_learners(cohort, ["sum"]), *learners),
        splitter,
        seed=seed,
        n_jobs=n_jobs,
        progress=progress,
    )
    reference = comparison.sums[0]
    performances = {model.learner: model for model in comparison.models}
    contrasts = {each.learner: each for each in comparison.against(reference, "auc")}
    everyone, is_case = Features.of(whole.keyed_points(cohort.people.frame)), cohort.people.is_case
    final = search_forms(everyone, is_case, seed)
    agreement = (np.array(in_folds) == final.forms).all(axis=2).mean(axis=0)
    forms = tuple(
        ShortForm(
            items=tuple(item for item, is_in in zip(items, members, strict=True) if is_in),
            cutoff=int(np.ceil(youden_threshold(sums, is_case))),
            share_of_folds=float(share),
            performance=performances[learner],
            against_reference=contrasts[learner],
        )
        for learner, members, sums, share in zip(
            learners, final.forms, final.transform(everyone).values.T, agreement, strict=True
        )
    )
    chosen = pd.DataFrame(np.mean(in_folds, axis=0).T, list(items), range(1, len(items) + 1))
    stopping = tuple(filter(None, (stop_early(cohort, form) for form in cohort.sums)))
    return ShortForms(forms, reference, chosen, stopping, comparison, backward)


def _items_to_choose_among(cohort: Cohort) -> tuple[str, ...]:
    items = tuple(item for item in cohort.items if item in cohort.features)
    if len(items) < 2:
        raise InputError(
            f"{cohort.source.name}: no questionnaire items were found to choose among. Name them "
            "with --items.",
            "items",
        )
    for item in items:
        if (cohort.frame[item] % 1 > 0).any():
            raise InputError(
                f"{cohort.source.name}: column '{item}' holds fractions, and a short form's "
                "cut-off is a whole number. Give the items as whole points."
            )
    return items


def _form_learner(length: int, search: Preparation) -> Learner:
    return Learner(
        f"form-{length}",
        f"Best {length}-item form",
        lambda _: SumRule([length - 1]),
        View.RAW,
        Complexity.SUM,
        has_own_rule=True,
        preparation=search,
    )
