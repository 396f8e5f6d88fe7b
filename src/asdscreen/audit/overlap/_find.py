"""Matching the people of two files, and the findings on what that showed and could not show."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.audit._finding import Finding, Severity, row_list, share, share_evidence
from asdscreen.audit._rows import numbers, points, row_keys
from asdscreen.audit.overlap._ids import SharedIds, compare_ids
from asdscreen.audit.overlap._linkage import (
    Agreement,
    ColumnPair,
    agree_beyond_chance,
    at_rows,
    is_long_form,
    keys_of,
    namesakes,
    outnumber_twins,
    pair_columns,
    separate_forms,
    share_around,
)
from asdscreen.core import (
    Bools,
    Cohort,
    Column,
    Floats,
    Ints,
    Role,
    counted,
    first_rows,
    policy,
    quoted,
)

_TO_SETTLE = "Only the files' sources, or an identifier that both use, can settle it."

_NO_ROWS = pd.DataFrame({"first": [], "second": []}, dtype=int)


@dataclass(frozen=True, eq=False)
class Overlap:
    """The people of a second cohort who also occur in a first.

    Attributes
    ----------
    is_shared
        One value for each person of the second cohort; index it by `second.person` for rows.
    n_in_first
        The people of the first cohort whom they match.
    pairs
        A row for each matched pair of data rows: `first_file`, `first_row`, `second_file`,
        `second_row`, and whether they were `matched_by` an id or by their answers.
    finding
        None when the files match no more often than different people would.
    unresolved
        The finding on what the files could not rule out.
    """

    is_shared: Bools
    n_in_first: int
    pairs: pd.DataFrame
    finding: Finding | None
    unresolved: Finding | None = None

    @property
    def n_people(self) -> int:
        return int(self.is_shared.sum())


@dataclass(frozen=True, eq=False)
class _ByAnswers:
    """The places of the matched rows, the columns that they agree on, and what is unresolved."""

    rows: pd.DataFrame
    columns: list[ColumnPair]
    n_in_first: int = 0
    unresolved: Finding | None = None


def find_overlap(first: Cohort, second: Cohort) -> Overlap:
    """Match people on their ids, and the rest on their answers and every other shared column."""
    answers = _common_answers(first, second)
    judged = list(compare_ids(first, second, answers))
    ids = [each for each in judged if each.is_confirmed]
    by_id = [_pair_up(*np.split(each.codes, [first.n_rows])) for each in ids]
    has_id = _people_at(second, by_id, "second")
    left = np.flatnonzero(~has_id[second.person])
    if answers is None or not len(left):
        found = _ByAnswers(_NO_ROWS, [], unresolved=None if ids else _not_compared(first, second))
    else:
        stacked = np.r_[: first.n_rows, first.n_rows + left]
        # Ids that are judged are no further evidence: in files sorted alike they go with answers.
        rest = _remainder(second, left, {each.second for each in judged})
        found = _match_answers(first, rest, answers[stacked])
    by_answers = found.rows.assign(second=left[found.rows["second"]])
    rows = pd.concat([*(each.assign(by="id") for each in by_id), by_answers.assign(by="answers")])
    rows = rows.drop_duplicates(["first", "second"]).sort_values(["second", "first"])
    pairs = pd.DataFrame(
        {
            "first_file": first.source.name,
            "first_row": first.frame.index[rows["first"]],
            "second_file": second.source.name,
            "second_row": second.frame.index[rows["second"]],
            "matched_by": rows["by"].to_numpy(),
        }
    )
    is_shared = _people_at(second, [rows], "second")
    if not is_shared.any():
        return Overlap(
            is_shared, 0, pairs, None, _unconfirmed_ids(first, second, judged, found.unresolved)
        )
    n_in_first = int(_people_at(first, [rows], "first").sum()) if ids else found.n_in_first
    n_by_answers = int(is_shared.sum() - has_id.sum())
    finding = _shared_people(first, second, ids, found.columns, n_by_answers, is_shared, n_in_first)
    is_grave = found.unresolved and found.unresolved.severity is Severity.WARNING
    return Overlap(is_shared, n_in_first, pairs, finding, found.unresolved if is_grave else None)


def _match_answers(first: Cohort, second: Cohort, answers: Floats) -> _ByAnswers:
    pattern = row_keys(answers)
    pairs = pair_columns(first, second, pattern)
    keys = keys_of(pattern, pairs)
    is_first = np.arange(len(keys)) < first.n_rows
    person = np.r_[first.person, first.n_people + second.person]
    columns = [np.nansum(answers, axis=1), *(pair.codes for pair in pairs)]
    rows = separate_forms(keys, person, is_first, columns)
    separate = pattern[rows], at_rows(pairs, rows), is_first[rows]
    is_long = is_long_form(answers, pattern[rows], is_first[rows])
    if (
        is_long
        or outnumber_twins(keys[rows], is_first[rows])
        or agree_beyond_chance(*separate, allowing_for_twins=True)
    ):
        ours, theirs = keys[is_first], keys[~is_first]
        is_rare = is_long | (
            Agreement.of(pattern, pairs, is_first, ~is_first).chance < policy.OVERLAP_RARE_ROW
        )
        matched = _pair_up(
            np.where(_shared_rows(ours, theirs, np.isin(ours, theirs[is_rare])), ours, -1),
            np.where(_shared_rows(theirs, ours, is_rare), theirs, -1),
        )
        n_in_first = int(_by_person(first, _shared_rows(ours, theirs, False)).sum())
        return _ByAnswers(matched, pairs, n_in_first)
    is_suspicious = agree_beyond_chance(*separate, allowing_for_twins=False)
    if not is_suspicious:
        pairs = namesakes(first, second)
        keys = keys_of(pattern, pairs)
    is_alike = _by_person(second, np.isin(keys[~is_first], keys[is_first]))
    unresolved = _look_alikes(first, second, pairs, is_alike, is_suspicious=is_suspicious)
    return _ByAnswers(_NO_ROWS, [], unresolved=unresolved)


def _pair_up(ours: Ints, theirs: Ints) -> pd.DataFrame:
    """Pair the rows that have one key in turn, and any left over with the other file's last."""
    sides = []
    for name, keys in (("first", ours), ("second", theirs)):
        side = pd.DataFrame({"key": keys, name: np.arange(len(keys))})[keys >= 0]
        sides.append(side.assign(turn=side.groupby("key").cumcount()))
    both = pd.merge(*sides, on=["key", "turn"], how="outer", sort=True)
    return both[["first", "second"]].ffill().astype(int)


def _remainder(cohort: Cohort, rows: Ints, ids: set[Column]) -> Cohort:
    """Keep these rows, and every column but the ids."""
    cohort = replace(cohort, columns=tuple(each for each in cohort.columns if each not in ids))
    if len(rows) == cohort.n_rows:
        return cohort
    person, group = (pd.factorize(each[rows])[0] for each in (cohort.person, cohort.group))
    frame, is_case = cohort.frame.iloc[rows], cohort.is_case[rows]
    return replace(cohort, frame=frame, is_case=is_case, person=person, group=group)


def _people_at(cohort: Cohort, matched: list[pd.DataFrame], side: str) -> Bools:
    is_matched = np.zeros(cohort.n_people, bool)
    for rows in matched:
        is_matched[cohort.person[rows[side]]] = True
    return is_matched


def _by_person(cohort: Cohort, of_row: Bools) -> Bools:
    return np.bincount(cohort.person, of_row) > 0


def _common_answers(first: Cohort, second: Cohort) -> Floats | None:
    """Stack the longest form that both files hold or, without items, their common numbers."""
    for ours in first.sums:
        for theirs in second.sums:
            if len(ours.items) == len(theirs.items):
                return np.vstack([points(first, ours), points(second, theirs)])
    common = tuple(
        name
        for name in first.items or first.features
        if name in second.features
        and first.frame[name].dtype == second.frame[name].dtype == float
        and not any(column.name == name for column in first.kept)
    )
    return np.vstack([numbers(first, common), numbers(second, common)]) if common else None


def _shared_rows(keys: Ints, other_keys: Ints, is_rare: Bools | bool) -> Bools:
    """Match one row to one, unless a key is too rare for look-alikes.

    Shared people tend to lie together, so among look-alikes those with matched neighbours go first.
    """
    n_others = np.bincount(other_keys, minlength=keys.max() + 1)[keys]
    surely = np.minimum(n_others / np.bincount(keys)[keys], 1)
    turn = pd.Series(share_around(surely)).groupby(keys).rank(method="first", ascending=False)
    return (n_others > 0) & (is_rare | (turn.to_numpy() <= n_others))


def _shared_people(
    first: Cohort,
    second: Cohort,
    ids: list[SharedIds],
    pairs: list[ColumnPair],
    n_by_answers: int,
    is_shared: Bools,
    n_in_first: int,
) -> Finding:
    names, same = _compared(second, pairs)
    if ids:
        id_names = tuple(dict.fromkeys(each.second.name for each in ids))
        others = f", or for {n_by_answers:,} with {same}" if n_by_answers else ""
        names = tuple(dict.fromkeys([*id_names, *names]))
        same = f"the same id in {quoted(id_names, last='or')}{others}"
    places = second.frame.index[first_rows(second.person)[is_shared]]
    alike = " (it repeats some of them)" if len(places) > n_in_first else ""
    message = (
        f"{share(n_in_first, first.n_people, 'person', 'people')} in {first.source.name} also "
        f"{'occurs' if n_in_first == 1 else 'occur'} in {second.source.name}, with {same}. They "
        f"match {len(places):,} of its {second.n_people:,} people{alike}: {row_list(places)}. That "
        "is more than chance explains, so testing on one file after training on the other is not "
        "external validation unless they are left out. In the results folder, tables/overlap.csv "
        "lists every pair of rows."
    )
    evidence = share_evidence(len(places), second.n_people, "people") | {
        "people_in_first": n_in_first,
        "of_people_in_first": first.n_people,
        "people_by_answers": n_by_answers,
    }
    return Finding("overlap", Severity.CRITICAL, names, message, evidence)


def _unconfirmed_ids(
    first: Cohort, second: Cohort, judged: list[SharedIds], unresolved: Finding | None
) -> Finding | None:
    """Put first that the files have ids in common, and why they do not count."""
    plain = [
        each
        for each in judged
        if each.first.role is not Role.COVARIATE and each.second.role is not Role.COVARIATE
    ]
    if not plain:
        return unresolved
    ids = max(plain, key=lambda each: (not each.is_refuted, each.n_common))
    reading = (
        "but the rows that have them are no more alike than strangers', as when each site numbers "
        "its own. They were taken as different people."
        if ids.is_refuted
        else "and too little else to tell whether one id means one person. They were taken as "
        "different people; if both files draw on one register, remove them from one."
    )
    message = (
        f"'{ids.first.name}' in {first.source.name} and '{ids.second.name}' in "
        f"{second.source.name} have {counted(ids.n_common, 'id')} in common, {reading}"
    )
    severity = Severity.NOTE if ids.is_refuted else Severity.WARNING
    evidence = {"common_ids": ids.n_common}
    if unresolved and unresolved.code == "look-alikes":
        severity = severity if unresolved.severity is Severity.NOTE else unresolved.severity
        return Finding(
            unresolved.code,
            severity,
            unresolved.columns,
            f"{message} {unresolved.message}",
            {**evidence, **unresolved.evidence},
        )
    return Finding("look-alikes", severity, (ids.second.name,), message, evidence)


def _look_alikes(
    first: Cohort, second: Cohort, pairs: list[ColumnPair], is_alike: Bools, *, is_suspicious: bool
) -> Finding | None:
    if not is_alike.any():
        return None
    names, same = _compared(second, pairs)
    places = second.frame.index[first_rows(second.person)[is_alike]]
    reading = (
        f"That is more than chance alone would give ({row_list(places)}), so some may be the same "
        "people, but people also match within a file. They were taken as different."
        if is_suspicious
        else "Different people can match that often, so they were taken as different, but a few "
        "shared people would not show among them."
    )
    message = (
        f"{share(len(places), second.n_people, 'person', 'people')} in {second.source.name} "
        f"{'has' if len(places) == 1 else 'have'} {same} as someone in {first.source.name}. "
        f"{reading} {_TO_SETTLE}"
    )
    severity = Severity.WARNING if is_suspicious else Severity.NOTE
    evidence = share_evidence(len(places), second.n_people, "people")
    return Finding("look-alikes", severity, names, message, evidence)


def _not_compared(first: Cohort, second: Cohort) -> Finding:
    message = (
        f"{first.source.name} and {second.source.name} have no questionnaire or measurement in "
        "common, so the audit cannot tell whether anyone is in both."
    )
    return Finding("not-compared", Severity.NOTE, (), message)


def _compared(second: Cohort, pairs: list[ColumnPair]) -> tuple[tuple[str, ...], str]:
    names = tuple(name for name in second.frame if any(pair.second == name for pair in pairs))
    return names, "the same answers" + (f" and the same {quoted(names, most=8)}" if names else "")
