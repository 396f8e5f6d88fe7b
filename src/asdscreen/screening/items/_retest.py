"""Agreement where people answered twice: in two rows each, or in two sets of columns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from asdscreen.cohorts import ColumnIndex
from asdscreen.cohorts.items import STUDY, read_items
from asdscreen.core import Cohort, ItemSum, Question, Role, is_scorable, policy
from asdscreen.features import Problem, agreement
from asdscreen.instruments import form_of
from asdscreen.screening.items._results import as_columns

_SITTING = re.compile(
    r"(?<![^\W\d_])(?:(?:t|time|tp|v|visit|w|wave|session|round|week|month)[ _.-]?\d+|"
    r"(?:pre|post|re)?test\d*|pre|post|baseline|follow.?up\d*|fu\d*|before|after)(?![^\W\d_])|"
    r"(?<=\d)[ _.]\(?\d\)?$",
    re.IGNORECASE,
)
_COLUMNS = [
    *("scale", "between", "is_column", "people"),
    *(f"{name}{end}" for name in ("r", "icc", "change") for end in ("", "_low", "_high")),
    "same_result",
]


def _readings(name: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Give each way to read a name as the mark of a sitting and the rest, first with no mark."""
    for start, end in [(0, 0), *(mark.span() for mark in _SITTING.finditer(name))]:
        rest = f"{name[:start]} {name[end:]}".casefold()
        yield name[start:end].casefold(), tuple(re.findall(r"\d+|[^\W\d_]+", rest))


def _counterparts(items: Sequence[str], names: Sequence[str]) -> Iterator[dict[str, str]]:
    """For each other sitting that has all the items, give its column for each of this one's."""
    by_mark: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for name in names:
        for mark, rest in _readings(name):
            by_mark[mark][rest] = name
    for own in (each for each in by_mark.values() if set(items) <= set(each.values())):
        for other in by_mark.values():
            pairs = {name: other[rest] for rest, name in own.items() if rest in other}
            if all(item in pairs and pairs[item] not in items for item in items):
                yield pairs


def are_sittings(spans: Sequence[str]) -> bool:
    """Tell whether ranges such as 'q1_t1..q9_t1' and 'q1_t2..q9_t2' are all one form."""
    ends = [span.split("..") for span in spans if ".." in span]
    names = [name for each in ends for name in each]
    return len(ends) > 1 and len(list(_counterparts(ends[0], names))) == len(ends) - 1


def retest(cohort: Cohort, scales: Mapping[str, ItemSum]) -> tuple[pd.DataFrame, list[Problem]]:
    """Compare each scale between sittings, and each total of the file's that is none of them."""
    totals = [name for name in cohort.named(Role.TOTAL) if cohort.frame[name].dtype == float]
    rows: list[dict[str, object]] = []
    problems = []
    for sittings in (*_in_rows(cohort, totals), *_in_columns(cohort, totals)):
        if isinstance(sittings, Problem):
            problems.append(sittings)
        else:
            rows += _agreements(*sittings, scales)
    return pd.DataFrame(rows, columns=_COLUMNS), problems


_Sittings = tuple[str, pd.DataFrame, pd.DataFrame]
"""What they are, and each one's items and totals under the same names, a row a person."""


def _in_rows(cohort: Cohort, totals: list[str]) -> Iterator[_Sittings | Problem]:
    if cohort.n_rows == cohort.n_people:
        return
    frame = cohort.frame[[*cohort.items, *totals]].set_axis(cohort.person)
    frame = frame[is_scorable(frame[list(cohort.items)])]
    place = frame.groupby(level=0).cumcount()
    second = frame[place == 1]
    first = frame[place == 0].loc[second.index]
    if len(second) < policy.FEWEST_SHARED:
        return
    if first.equals(second):
        message = "Each person's second row repeats their first exactly, so it is no retest."
        yield Problem("no-retest", "note", (), message)
    else:
        yield "each person's first and second rows", first, second


def _in_columns(cohort: Cohort, totals: list[str]) -> Iterator[_Sittings | Problem]:
    index = ColumnIndex(cohort.source.name, cohort.frame, cohort.value_labels)
    items, once = cohort.items, cohort.first_forms(cohort.group)
    form = form_of(cohort.instrument) if cohort.instrument else None
    coding = None if cohort.options.answers else cohort.coding
    for pairs in _counterparts(items, list(cohort.frame)):
        others = tuple(pairs[item] for item in items)
        span = f"{others[0]}..{others[-1]}"
        reading = replace(cohort.options, items=others, instrument="none", coding=coding)
        read = read_items(index, reading, STUDY, asked=form)
        if isinstance(read, Question) or read.words != cohort.item_words:
            message = f"The columns {span} could not be keyed as the items were, so are no retest."
            yield Problem("no-retest", "note", others, message)
            continue
        shared = [n for n in totals if n in pairs and cohort.frame[pairs[n]].dtype == float]
        second = read.points.set_axis(list(items), axis=1)
        second = second.join(cohort.frame[[pairs[n] for n in shared]].set_axis(shared, axis=1))
        between = f"{items[0]}..{items[-1]} and {span}"
        yield between, cohort.frame[[*items, *shared]].iloc[once], second.iloc[once]


def _agreements(
    between: str, first: pd.DataFrame, second: pd.DataFrame, scales: Mapping[str, ItemSum]
) -> Iterator[dict[str, object]]:
    sums = [
        (name, scale, [scale.points(each).sum(axis=1, skipna=False) for each in (first, second)])
        for name, scale in scales.items()
    ]
    items = set(sums[0][1].items)
    own = [
        (name, None, [first[name], second[name]])
        for name in first
        if name not in items and not any((first[name] - s[0]).nunique() == 1 for _, _, s in sums)
    ]
    own.sort(key=lambda each: -first[each[0]].std())
    for name, scale, both in (*sums, *own):
        scores = np.array(both)
        before, after = scores[:, ~np.isnan(scores).any(axis=0)]
        if len(before) < policy.FEWEST_SHARED:
            continue
        cutoff = scale and scale.cutoff
        yield {
            "scale": name,
            "between": between,
            "is_column": scale is None,
            "people": len(before),
            **as_columns(**vars(agreement(before, after))),
            "same_result": np.mean((before >= cutoff) == (after >= cutoff)) if cutoff else np.nan,
        }
