"""Totals that are judged as tests, in place of a questionnaire's items or beside them."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, Levels, is_missing_code, says_none
from asdscreen.cohorts._proxies import could_be_score
from asdscreen.core import (
    Bools,
    Column,
    Exclusion,
    InvalidCells,
    ItemSum,
    Reading,
    Role,
    policy,
    settled,
    shell_words,
)
from asdscreen.instruments import KNOWN_TOTALS, KnownTotal, fold_joined

_AROUND = (
    "(?:total|tot|raw|score|sum|overall|gesamt|summe|wert|puntuacion|puntaje|punteggio|totale|"
    "totaal|wynik|parent|mother|father|caregiver|teacher|self|report|adult|adolescent|child|"
    r"current|lifetime|baseline|screening|(?:t|v|w|time|visit|wave)\d)*"
)
_SCREEN = "|".join(sorted(KNOWN_TOTALS, key=len, reverse=True))
_NAMED = re.compile(rf"{_AROUND}({_SCREEN})(\d*){_AROUND}(t?){_AROUND}")
_SCORE_IN_TEXT = r"\D*\d{1,3}(?:\D+\d{1,3})?\D*"
_FEWEST_IN_A_CLASS = 2
_MOST_TYPOS, _MOST_MISTYPED = 3, 0.02
_LEAST_CODE = 77
_N_NEIGHBOURS = 6
_NO_TEST = (Exclusion.CONSTANT, Exclusion.DUPLICATE)


def find_tests(
    index: ColumnIndex,
    columns: Mapping[str, Column],
    reading: Reading,
    is_case: Bools,
    *,
    has_items: bool,
) -> tuple[ItemSum, ...]:
    """Take the totals that the user names or, without items, those named for a known screen."""
    given, dropped = reading.totals, {name.casefold() for name in reading.drop}
    if says_none(",".join(given)) or reading.weka or (has_items and not given):
        return ()
    names = list(dict.fromkeys(settled(index.find(name, "totals")) for name in given))
    for name in names:
        if fault := _why_no_test(index, columns.get(name), is_case):
            raise index.error(f"--totals names '{name}', but {fault}.", "totals")
    for name, column in () if given else columns.items():
        is_offered = is_named_for_a_screen(name) and name.casefold() not in dropped
        if is_offered and len(index.levels(name)) >= policy.SCORE_LEAST_VALUES:
            _refuse_scores_in_text(index, name)
            names += [] if _why_no_test(index, column, is_case) else [name]
    names.sort(key=lambda name: index.is_blank(name).sum())
    return tuple(ItemSum(name, (name,), _cutoff(index, name), is_total=True) for name in names)


def _refuse_scores_in_text(index: ColumnIndex, name: str) -> None:
    """Read as categories, scores such as '15 (high)' would give a poor figure and no cut-off."""
    levels = index.levels(name)
    if levels.is_text and levels.share(levels.distinct.str.fullmatch(_SCORE_IN_TEXT)) > 0.5:
        raise index.error(
            f"'{name}' is named for a screen's total, but its cells hold text beside the numbers. "
            f"Leave only the numbers there, or give --drop {shell_words([name])}.",
            "drop",
        )


def is_named_for_a_screen(name: str) -> bool:
    return bool(_NAMED.fullmatch(fold_joined(name)))


def blank_impossible(index: ColumnIndex, name: str) -> list[InvalidCells]:
    """Set a total's codes, and what its screen cannot give, to missing, and record them."""
    levels, known = index.levels(name), _known(name)
    is_outside = _outside(levels, known)
    is_code = are_impossible(name, levels) & ~is_outside
    invalid = index.invalid(name, is_outside, f"a score from {known.least:g} to {known.most:g}")
    invalid += index.invalid(name, is_code, "a score, not a code for a missing one")
    if invalid:
        index.replace(name, levels.by_row(np.where(is_outside | is_code, np.nan, levels.numbers)))
    return invalid


def are_impossible(name: str, levels: Levels) -> Bools:
    """Mark the values of a total that are off its screen's scale, or are a code that piles up."""
    is_outside = _outside(levels, _known(name))
    is_code = _look_like_codes(levels) & (levels.numbers >= _LEAST_CODE) & ~is_outside
    is_score = ~(is_outside | is_code | np.isnan(levels.numbers))
    for place in np.flatnonzero(is_code):
        is_code[place] = _piles_up(levels, int(place), is_score)
    return is_outside | is_code


def _look_like_codes(levels: Levels) -> Bools:
    is_code = (levels.numbers % 1 == 0) & ((levels.numbers < 0) | (levels.numbers >= _LEAST_CODE))
    is_code[is_code] = [*map(is_missing_code, levels.numbers[is_code].tolist())]
    return is_code


def _known(name: str) -> KnownTotal:
    named = _NAMED.fullmatch(fold_joined(name))
    return KNOWN_TOTALS[named[1]] if named and not named[3] else KnownTotal()


def _outside(levels: Levels, known: KnownTotal) -> Bools:
    is_outside = (levels.numbers < known.least) | (levels.numbers > known.most)
    return is_outside & (known.most < math.inf and _is_on_its_scale(levels, known))


def _is_on_its_scale(levels: Levels, known: KnownTotal) -> bool:
    """More than a few scores outside the range mean that the form was scored in another way."""
    is_outside = (levels.numbers < known.least) | (levels.numbers > known.most)
    n_outside = levels.counts[is_outside & ~_look_like_codes(levels)].sum()
    return bool(n_outside <= max(_MOST_TYPOS, _MOST_MISTYPED * levels.n_filled))


def _piles_up(levels: Levels, place: int, is_score: Bools) -> bool:
    """Test a value's count against those of the nearest scores, as a Poisson count."""
    value, count = levels.numbers[place], levels.counts[place]
    scores, counts = levels.numbers[is_score], levels.counts[is_score]
    # Percentiles stop at 99, and cases do pile up there.
    if len(scores) < _N_NEIGHBOURS or (
        value == 99 and scores.min() < 10 and 95 < scores.max() < 99
    ):
        return False
    nearest = np.argsort(np.abs(scores - value))[:_N_NEIGHBOURS]
    step = np.median(np.diff(np.sort(scores)))
    density = min(1, _N_NEIGHBOURS * step / np.ptp([value, *scores[nearest]]))
    expected = np.median(counts[nearest]) * density
    g = 2 * (count * np.log(count / expected) - count + expected)
    # Where items mostly score 0 or 3, every third total is a lump.
    lump = np.sort(counts[nearest])[-2:].mean() * density
    return bool(count >= max(policy.PILE_LEAST_RATIO * lump, _MOST_TYPOS) and g > policy.PILE_G)


def as_tests(
    index: ColumnIndex, tests: Sequence[ItemSum], columns: Mapping[str, Column], is_case: Bools
) -> dict[str, Column]:
    """A total's blanks give nothing away, since it is judged on the people who have it."""
    found = {}
    for name in (each.name for each in tests):
        is_proxy = columns[name].exclusion is Exclusion.OUTCOME_PROXY
        if is_proxy and not could_be_score(name, index.cells(name), is_case):
            found[name] = replace(columns[name], kept=True, meaning="total")
        elif columns[name].role is not Role.TOTAL:
            found[name] = Column(name, Role.COVARIATE, meaning="total")
    return found


def _why_no_test(index: ColumnIndex, column: Column | None, is_case: Bools) -> str:
    if column is None:
        return "it is an item, the outcome or part of the design"
    if column.exclusion in _NO_TEST:
        return column.reason
    if not index.is_numeric(column.name):
        return "it holds text, and a total is a number"
    n_having = np.bincount(is_case[~index.is_blank(column.name)], minlength=2)
    if is_case.any() and n_having.min() < _FEWEST_IN_A_CLASS:
        return f"only {n_having[1]:,} of the cases and {n_having[0]:,} of the others have it"
    return ""


def _cutoff(index: ColumnIndex, name: str) -> int | None:
    """A version's number, or a T-score, may mean another scale than the published cut-off's."""
    named = _NAMED.fullmatch(fold_joined(name))
    known = _known(name)
    if not named or named[2] or not _is_on_its_scale(index.levels(name), known):
        return None
    by_informant = (n for who, n in known.by_informant.items() if who in named[0])
    cutoff = next(by_informant, known.cutoff)
    values = index.cells(name)
    return cutoff if cutoff and np.nanmin(values) < cutoff <= np.nanmax(values) else None
