"""Finding the columns that hold a questionnaire's items."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, product, takewhile

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, is_question, some_rows
from asdscreen.cohorts.items._follow_up import without_follow_up
from asdscreen.cohorts.items._names import (
    ItemColumns,
    NumberedName,
    by_number,
    by_suffix,
    has_own_numbers,
    header_families,
    named_items,
    numbered,
    unnumbered,
)
from asdscreen.cohorts.items._order import as_labelled, in_order_of, joined_pages, places_of
from asdscreen.cohorts.items._purposes import Purpose
from asdscreen.cohorts.items._recognise import (
    family_named,
    has_plain_stem,
    is_named_for,
    names_another,
)
from asdscreen.cohorts.items._scale import (
    LEAST_ITEMS,
    could_be_item,
    holds_answers,
    holds_words,
    is_on_scale,
    numeric_scale,
    sharing_a_scale,
    sharing_words,
)
from asdscreen.core import OPTION, Bools, Question, listed, shell_words
from asdscreen.instruments import FORMS, MOST_ANSWERS, RECOGNISABLE, Form, fold_joined

_SAMPLE_ROWS = 200
_LEAST_ROWS = 15
_LEAST_AGREEMENT = 0.9
_MOST_NEIGHBOURS = 20
_MOST_TOTALS = 50
_MOST_TO_JOIN = 5000
_OTHERWISE = f"To study the columns as they are, with no sum, give {OPTION} none."


def locate_items(
    index: ColumnIndex,
    candidates: Sequence[str],
    given: Sequence[str],
    form: Form | None,
    purpose: Purpose,
    *,
    has_answers: bool = False,
) -> ItemColumns | Question | None:
    """Take the items that the user named, or else those that the file makes plain, if any."""
    if given:
        found = _given_items(index, candidates, given)
        return found if isinstance(found, Question) or given[1:] else _in_order(found, form)
    candidates = without_follow_up(candidates)
    families = header_families(candidates)
    sets = [by_number(headers) for family in families for headers in _on_one_scale(index, family)]
    sets = _with_pages_joined(index, candidates, sets, form)
    if form or purpose.needs_instrument:
        sets = _of_a_forms_size(sets, families, form) or sets
    sets = sets or _in_other_words(index, families, form, purpose.needs_instrument or has_answers)
    if not sets:
        run = _summed_run(index, candidates)
        return _by_total(run) if run else None
    sets = _likeliest(sets)
    if len(sets) == 1 and _is_whole_form(sets[0], form):
        return _in_order(as_labelled(index, sets[0]), form)
    return _by_totals(index, candidates, sets, form)


def _in_other_words(
    index: ColumnIndex, families: list[list[NumberedName]], form: Form | None, are_sought: bool
) -> list[ItemColumns]:
    """Find numbered columns that share words unknown to us, where those must be a form's."""
    sets = [
        by_number(part)
        for family in families
        for part in ([family] if has_own_numbers(family) else by_suffix(family))
        if len(part) >= LEAST_ITEMS and has_own_numbers(part)
    ]
    if form:
        sets = [found for found in sets if len(found.names) in _sizes(form)]
    elif not are_sought:
        sets = [
            found
            for found in sets
            for each in FORMS.values()
            if is_named_for(found, each) and len(found.names) == len(each.keys)
        ]
    return [
        found
        for found in dict.fromkeys(sets)
        if all(could_be_item(index, n) and holds_words(index.levels(n)) for n in found.names)
        and len(sharing_words(index, found.names)) == len(found.names)
    ]


def _with_pages_joined(
    index: ColumnIndex, candidates: Sequence[str], sets: list[ItemColumns], form: Form | None
) -> list[ItemColumns]:
    """Put a whole in place of its parts, unless they could be visits that each hold a form."""
    for whole in joined_pages(index, candidates) if len(candidates) <= _MOST_TO_JOIN else ():
        parts = [found for found in sets if set(found.names) <= set(whole.names)]
        if any(len(part.names) == len(whole.names) for part in parts):
            continue
        longest = max((len(part.names) for part in parts), default=0)
        counts_on = _last_number(whole.names[-1]) == len(whole.names)
        is_form = len(whole.names) in _sizes(form) and longest != len(form.keys if form else ())
        if counts_on or (form and is_form):
            sets = [*(found for found in sets if found not in parts), whole]
        elif len(parts) > 1:
            are_visits = family_named(whole.stem) and longest in _sizes(None)
            sets = [*sets, whole] if are_visits else [whole, *sets]
    return sets


def _last_number(name: str) -> int:
    return int(re.findall(r"\d{1,5}", name.split(" ")[0] if is_question(name) else name)[-1])


def _given_items(
    index: ColumnIndex, candidates: Sequence[str], given: Sequence[str]
) -> ItemColumns | Question:
    families = [family for family in header_families(index.names) if has_own_numbers(family)]
    aliases = {
        short: name
        for found in map(numbered, families)
        for short, name in zip(found.short_names, found.names, strict=True)
        if short not in index.frame
    }
    # Headers that are whole questions are easier to give by their places.
    if not any(name.isdecimal() for name in index.names):
        aliases |= {str(place): name for place, name in enumerate(index.names, 1)}
    names: list[str] = []
    for entry in _rejoined(index, given):
        if isinstance(run := _expand(index, entry, aliases), Question):
            return run
        names += run
    names = list(dict.fromkeys(names))
    if taken := [name for name in names if name not in candidates]:
        problem = f"column '{taken[0]}' is the outcome or the person"
        return index.ask(
            "items",
            f"{problem}, so it cannot be an item.",
            restated=f"{problem}, so leave it out of {OPTION}.",
        )
    if len(names) < 2:
        return index.ask(
            "items",
            "the items must be two or more columns.",
            restated=f"{OPTION} needs two or more columns, as in A1..A10.",
        )
    return named_items(names)


def _rejoined(index: ColumnIndex, given: Sequence[str]) -> list[str]:
    """Mend the headers that were split at their own commas."""
    joined = ",".join(given)
    for name in sorted((name for name in index.names if "," in name), key=len, reverse=True):
        pattern = " ?, ?".join(re.escape(part.strip()) for part in name.split(","))
        joined = name.replace(",", "\0").join(re.split(pattern, joined, flags=re.IGNORECASE))
    return [entry.replace("\0", ",") for entry in joined.split(",")]


def _expand(index: ColumnIndex, entry: str, aliases: dict[str, str]) -> list[str] | Question:
    """Read FIRST..LAST by number where the two are numbered alike, and otherwise by place."""
    is_name = ".." not in entry or entry.strip().casefold() in map(str.casefold, index.names)
    given = [entry] if is_name else [end.strip() for end in entry.rsplit("..", 1)]
    ends = []
    for end in given:
        if isinstance(column := index.find(end, "items", aliases), Question):
            return column
        ends.append(column)
    if is_name:
        return ends
    are_places = all(end.isdecimal() and end not in index.frame for end in given)
    if not are_places and (run := _between_numbers(index, ends)):
        return run
    first, last = sorted(map(index.names.index, ends))
    run = index.names[first : last + 1]
    # An export may sort its columns as text: Q1, Q10, Q2.
    whole = [f for f in header_families(run) if len(f) == len(run) and has_own_numbers(f)]
    return (
        list(by_number(whole[0]).names) if whole and (run == sorted(run) or not are_places) else run
    )


def _between_numbers(index: ColumnIndex, ends: list[str]) -> list[str]:
    for family in header_families(index.names):
        pair = [header for header in family if header.name in ends]
        if len(pair) == 2 and has_own_numbers(pair):
            low, high = sorted(int(header.number) for header in pair)
            run = [header for header in family if low <= int(header.number) <= high]
            if not has_own_numbers(run):
                run = [header for header in run if header.suffix == pair[0].suffix]
            if set(pair) <= set(run):
                return list(by_number(run).names)
    return []


def _on_one_scale(index: ColumnIndex, family: list[NumberedName]) -> Iterator[list[NumberedName]]:
    if len({header.number for header in family}) < LEAST_ITEMS:
        return
    alike = set(sharing_a_scale(index, [header.name for header in family]))
    headers = [header for header in family if header.name in alike]
    # Numbers repeat where q1_before stands beside q1_after.
    for part in [headers] if headers and has_own_numbers(headers) else by_suffix(family):
        alike = set(sharing_a_scale(index, [header.name for header in part]))
        part = [header for header in part if header.name in alike]
        if len(part) >= LEAST_ITEMS and has_own_numbers(part):
            yield part


def _of_a_forms_size(
    sets: list[ItemColumns], families: list[list[NumberedName]], form: Form | None
) -> list[ItemColumns]:
    """Go by names too, since a few rows, a blank column or a typo can hide the shared scale."""
    complete = [
        found
        for family in families
        for part in ([family] if has_own_numbers(family) else by_suffix(family))
        if (found := by_number(part)).numbers[0] <= 1
        and has_own_numbers(part)
        and not found.has_gaps
    ]
    forms = [form] if form else FORMS.values()
    own = [found for found in complete if any(is_named_for(found, each) for each in forms)]
    if own and (form or not any(family_named(found.stem) for found in sets)):
        return own
    sizes = _sizes(form)
    whole = [found for found in complete if len(found.names) in sizes]
    if form and form.instrument.id not in RECOGNISABLE:
        # Its answers may be in words that only its own file knows.
        whole += [found for found in sets if not found.numbers and len(found.names) in sizes]
        return [found for found in whole if not names_another(found.stem, form)]
    whole = [found for found in whole if family_named(found.stem) or has_plain_stem(found.stem)]
    completing = [w for w in whole if any(set(found.names) <= set(w.names) for found in sets)]
    taken = {name for found in completing for name in found.names}
    others = [found for found in sets if len(found.names) in sizes and found.names[0] not in taken]
    named = [found for found in whole if family_named(found.stem) and found not in completing]
    return [*completing, *others, *named] or whole


def _sizes(form: Form | None) -> set[int]:
    forms = (form, FORMS.get(form.long_form or "", form)) if form else RECOGNISABLE.values()
    return {len(each.keys) for each in forms}


def _likeliest(sets: list[ItemColumns]) -> list[ItemColumns]:
    return (
        [found for found in sets if family_named(found.stem)]
        or [found for found in sets if has_plain_stem(found.stem)]
        or sets
    )


def _is_whole_form(found: ItemColumns, form: Form | None) -> bool:
    sizes = _sizes(form) | _sizes(None)
    return bool(form or family_named(found.stem)) and len(found.names) in sizes


def _in_order(found: ItemColumns, form: Form | None) -> ItemColumns:
    """Put a short form's items in its own order where they bear the long form's numbers."""
    families = header_families(found.names) if form and form.long_items else ()
    for numbers in ([int(header.number) for header in family] for family in families):
        if form and len(numbers) == len(found.names) and sorted(numbers) == sorted(form.long_items):
            return in_order_of(found, [found.names[numbers.index(n)] for n in form.long_items])
    return found


def _by_total(run: Sequence[str]) -> ItemColumns:
    return replace(unnumbered(run), may_be_regrouped=True)


def _by_totals(
    index: ColumnIndex, candidates: Sequence[str], sets: list[ItemColumns], form: Form | None
) -> ItemColumns | Question:
    """Let a total join sets or add columns to them, and ask where it cannot."""
    numbered = list(dict.fromkeys(name for found in sets for name in found.names))
    if run := _widened(index, candidates, numbered):
        return _by_total(run)
    if len(sets) == 1:
        question = _misnamed_item(index, candidates, sets[0]) if sets[0].numbers else None
        return question or as_labelled(index, sets[0])
    if (run := _summed_run(index, candidates)) and set(run) == set(numbered):
        return _by_total(run)
    if form and not any(len(found.names) in _sizes(form) for found in sets):
        return index.ask(
            "items",
            f"the {form.instrument.name} has {len(form.keys)} items, and none of the sets of "
            f"numbered answers has as many: {listed(sets)}.",
            f"Name them in the form's order with {OPTION}.",
        )
    # Columns that stand together are likelier to be a form than one from each page.
    sets = sorted(sets, key=lambda found: "," in places_of(index, found.names))
    choices = [_as_items(index, candidates, found) for found in sets]
    return index.ask(
        "items",
        f"there are {len(sets)} sets of numbered answers: {listed(sets)}.",
        f"Say which are the items, as in {OPTION} {shell_words(choices[:1])}.",
        choices=choices,
        meanings=(f"the {len(found.names)} columns {found}" for found in sets),
    )


def _as_items(index: ColumnIndex, candidates: Sequence[str], found: ItemColumns) -> str:
    """Spell a set by its ends, if that would give it back."""
    read = _given_items(index, candidates, [str(found)])
    is_same = isinstance(read, ItemColumns) and read.names == found.names
    return str(found) if is_same else places_of(index, found.names)


def _misnamed_item(
    index: ColumnIndex, candidates: Sequence[str], found: ItemColumns
) -> Question | None:
    """Ask about a column on the items' scale that stands just where a number is lacking."""
    places = {name: place for place, name in enumerate(candidates)}
    strays = [
        candidates[places[name] + 1]
        for (name, number), (after, later) in pairwise(zip(found.names, found.numbers, strict=True))
        if later - number == places[after] - places[name] > 1
    ]
    before = candidates[places[found.names[0]] - 1]
    strays += [before] * (bool(found.stem) and fold_joined(before) == found.stem)
    strays = [name for name in strays if name not in found.names]
    if strays and set(strays) & set(sharing_a_scale(index, [*found.names, *strays])):
        first, *_, last = sorted(index.frame.columns.get_indexer([*found.names, *strays]) + 1)
        return index.ask(
            "items",
            f"a column among the items {found} is on their scale but is not numbered like them.",
            f"Rename it, or name the items, as in {OPTION} {first}..{last} for the columns in "
            "those places.",
        )
    return None


def _summed_run(index: ColumnIndex, candidates: Sequence[str]) -> list[str]:
    """Find unnumbered items: neighbours on one scale that another column adds up."""
    cells = _sample(index, [name for name in candidates if index.is_numeric(name)])
    for is_run, names in groupby(candidates, lambda n: n in cells and could_be_item(index, n)):
        run = sharing_a_scale(index, list(names)) if is_run else []
        if len(run) < LEAST_ITEMS:
            continue
        total = cells[run].sum(axis=1, skipna=False).dropna()
        if total.nunique() > 2 and _is_among(total, cells.loc[total.index].drop(columns=run)):
            return run
    return []


def _widened(index: ColumnIndex, candidates: Sequence[str], numbered: Sequence[str]) -> list[str]:
    """Give the numbered items with their neighbours, if some column adds up just those."""
    scale, own = numeric_scale(index, numbered), set(numbered)

    def fits(name: str) -> bool:
        return index.is_numeric(name) and is_on_scale(scale, index.levels(name))

    places = [place for place, name in enumerate(candidates) if name in own]
    before = list(takewhile(fits, candidates[: places[0]][::-1][:_MOST_NEIGHBOURS]))
    after = list(takewhile(fits, candidates[places[-1] + 1 :][:_MOST_NEIGHBOURS]))
    between = candidates[places[0] : places[-1] + 1]
    inner = [name for name in between if name in own or fits(name)]
    run = [*before[::-1], *inner, *after]
    if len(run) == len(own) or not all(map(index.is_numeric, run)):
        return []
    taken = set(run)
    others = [name for name in candidates if name not in taken and index.is_numeric(name)]
    cells = _sample(index, [*run, *others[-_MOST_TOTALS:]]).dropna(subset=run)
    if len(cells) < _LEAST_ROWS or not others:
        return []
    totals = cells.to_numpy()[:, len(run) :]
    up_to = np.pad(cells[run].to_numpy().cumsum(axis=1), ((0, 0), (1, 0)))
    spans = list(product(range(len(before) + 1), range(len(run) - len(after), len(run) + 1)))
    spans.sort(key=lambda span: span[1] - span[0])
    sums = [
        cells[list(numbered)].to_numpy().sum(axis=1),
        *(up_to[:, b] - up_to[:, a] for a, b in spans),
    ]
    agreement = np.array([(totals == each[:, None]).mean(axis=0) for each in sums])
    # Each total takes the narrowest span that fits it best, and the widest of those is the form.
    best = agreement.argmax(axis=0)[agreement.max(axis=0) >= _LEAST_AGREEMENT].max(initial=0)
    start, end = spans[best - 1]
    return run[start:end] if best else []


def _sample(index: ColumnIndex, names: list[str]) -> pd.DataFrame:
    return index.frame.iloc[some_rows(len(index.frame), _SAMPLE_ROWS)][names]


def _is_among(total: pd.Series, others: pd.DataFrame) -> bool:
    """Tell whether some column is the total, as it stands or in another scale, such as a mean."""
    if np.any(others.eq(total, axis=0).mean() >= _LEAST_AGREEMENT):
        return True
    is_known = others.notna()
    x = others - others.mean()
    y = is_known.mul(total, axis=0).where(is_known)
    y -= y.mean()
    r_squared = (x * y).sum() ** 2 / ((x**2).sum() * (y**2).sum())
    return bool(np.any((r_squared > 0.98) & (is_known.sum() >= _LEAST_ROWS)))


def items_needed(index: ColumnIndex, asked: Form | None) -> Question:
    """Explain that scoring, or the instrument that was asked for, needs items."""
    whose = f"the {asked.instrument.name}'s" if asked else "a questionnaire's"
    return _offer_neighbours(index, asked) or index.ask(
        "items",
        f"no columns are numbered like {whose} items.",
        f"Name them in the form's order, as in {OPTION} FIRST..LAST. If each row is one answer, "
        "name its two columns with --long.",
    )


def overlooked_questionnaire(index: ColumnIndex, candidates: Sequence[str]) -> Question | None:
    """Ask where a study without items would lose the answers or their published cut-off."""
    if problem := _ticks(index, candidates):
        return index.ask("items", problem, _OTHERWISE)
    question = _offer_neighbours(index, None)
    return question and replace(question, remedy=f"{question.remedy} {_OTHERWISE}")


def answers_without_outcomes(
    whole: ColumnIndex, has_outcome: Bools, outcome: str
) -> Question | None:
    """Ask where the answers were not found because they are all in the rows left out."""
    if has_outcome.all():
        return None
    is_filled = whole.frame.notna()
    lost = whole.frame.columns[is_filled.any() & ~is_filled[has_outcome].any()]
    for family in filter(_could_be_items, header_families(lost)):
        return whole.ask(
            "items",
            f"the columns {by_number(family)} are filled only in rows where '{outcome}' is blank. "
            "Put each person's outcome in the row that holds their answers.",
            _OTHERWISE,
        )
    return None


def no_items_note(index: ColumnIndex, candidates: Sequence[str]) -> str:
    """Say that there are none, and which columns might be."""
    note = "No questionnaire items were found."
    worded = [name for name in candidates if not index.is_numeric(name)]
    for family in header_families(worded):
        answers = (index.levels(header.name).distinct[: MOST_ANSWERS + 1] for header in family)
        if _could_be_items(family) and len(set().union(*answers)) <= MOST_ANSWERS:
            return (
                f"{note} The order of the answers in {by_number(family)} is not known, so they "
                "are taken as categories; write them as numbers to have their sum."
            )
    run = _longest_run(index, lambda name: _could_be_question(index, name))
    if len(run) >= LEAST_ITEMS:
        return f"{note} If the questions in places {_span(run)} are items, give them to --items."
    return note


def _could_be_question(index: ColumnIndex, name: str) -> bool:
    return is_question(name) and len(index.levels(name)) <= MOST_ANSWERS


def _could_be_items(family: list[NumberedName]) -> bool:
    return len(family) >= LEAST_ITEMS and has_own_numbers(family)


def _ticks(index: ColumnIndex, candidates: Sequence[str]) -> str | None:
    ticked = [
        name
        for name in candidates
        if index.is_blank(name).any() and index.n_distinct(name, 1000) == 1
    ]
    for family in header_families(ticked):
        marks = (index.levels(header.name).values for header in family)
        if _could_be_items(family) and len(set().union(*marks)) == 1:
            return (
                f"each of the columns {by_number(family)} holds one mark or a blank, and a blank "
                "counts as no answer. If it means no, write 1 for each mark and 0 for each blank."
            )
    return None


def _offer_neighbours(index: ColumnIndex, asked: Form | None) -> Question | None:
    """Offer a form's length of columns in its words. Only the user can know their order."""
    run = _longest_run(index, lambda name: holds_answers(index, name, asked))
    holds = "hold"
    if asked and len(run) not in _sizes(asked):
        run, holds = _longest_run(index, lambda name: _could_be_question(index, name)), "may hold"
    if len(run) not in _sizes(asked):
        return None
    whose = f"the {asked.instrument.name}'s" if asked else "a known questionnaire's"
    places = places_of(index, [index.names[place - 1] for place in run])
    return index.ask(
        "items",
        f"the columns in places {_span(run)} {holds} {whose} answers, but are not numbered.",
        f"If they are in the form's order, give {OPTION} {places}.",
        choices=[places],
        meanings=["they are in the form's order"],
    )


def _longest_run(index: ColumnIndex, holds: Callable[[str], bool]) -> list[int]:
    runs = groupby(enumerate(index.names, 1), lambda pair: holds(pair[1]))
    return max(([place for place, _ in run] for is_run, run in runs if is_run), key=len, default=[])


def _span(places: list[int]) -> str:
    return f"{places[0]}..{places[-1]}"
