"""Which item is which, where columns are split over pages or their numbers may mislead."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from asdscreen.cohorts._columns import ColumnIndex, is_question
from asdscreen.cohorts.items._names import ItemColumns, header_families, unnumbered
from asdscreen.cohorts.items._scale import LEAST_ITEMS, LEAST_SHARE, sharing_a_scale
from asdscreen.core import OPTION, Question
from asdscreen.instruments import fold_joined

_NUMBER = re.compile(r"\d{1,5}")
_AS_CREATED = re.compile(r"q(id)?\d*")
"""The stem of Qualtrics' own names, which number questions and rows as they were created."""


def joined_pages(index: ColumnIndex, candidates: Sequence[str]) -> list[ItemColumns]:
    """Join groups whose items count on from one to the next, or pages that each count from 1."""
    numbers = {name: found for name in candidates if (found := _numbers(name))}
    joined = [
        sorted(run, key=lambda name: numbers[name][-1])
        for run in _without_repeats({name: each[-1] for name, each in numbers.items()})
        if len({_before_last_number(name) for name in run}) > 1
    ]
    regrouped = []
    for _, alike in groupby(sorted(numbers, key=_template), _template):
        run = sorted(alike, key=lambda name: numbers[name])
        pages = {numbers[name][:-1] for name in run}
        if 1 < len(pages) < len(run):
            regrouped.append(run)
    return [
        replace(unnumbered(run), stem=_shared_stem(run), may_be_regrouped=list(run) not in joined)
        for run in dict.fromkeys(map(tuple, [*joined, *regrouped]))
        if len(run) >= LEAST_ITEMS and len(sharing_a_scale(index, run)) >= LEAST_SHARE * len(run)
    ]


def _shared_stem(names: Sequence[str]) -> str:
    stems = {fold_joined(_NUMBER.split(name)[0]) for name in names}
    return stems.pop() if len(stems) == 1 else ""


def _numbers(name: str) -> tuple[int, ...]:
    return tuple(map(int, _NUMBER.findall(_without_wording(name))))


def _without_wording(name: str) -> str:
    return name.split(" ")[0] if is_question(name) else name


def _template(name: str) -> str:
    return _NUMBER.sub("#", _without_wording(name)).casefold()


def _before_last_number(name: str) -> str:
    return fold_joined(re.sub(r"\d+\D*$", "", _without_wording(name)))


def _without_repeats(numbers: dict[str, int]) -> Iterator[list[str]]:
    """Give each run of neighbours that has every number from 1 once."""
    run: dict[int, str] = {}
    for name, number in [*numbers.items(), ("", 1)]:
        if number in run:
            whole = next(n for n in range(1, len(run) + 2) if n not in run)
            yield [run[n] for n in range(1, whole)]
            run = {}
        run[number] = name


def in_order_of(columns: ItemColumns, names: Sequence[str]) -> ItemColumns:
    short = dict(zip(columns.names, columns.short_names, strict=True))
    return ItemColumns(tuple(names), columns.stem, tuple(short[name] for name in names))


def _by_labels(index: ColumnIndex, columns: ItemColumns) -> tuple[str, ...]:
    """Give the order of the numbers in the columns' labels, if those number them all from 1."""
    of_label = {index.descriptions.get(name, name): name for name in columns.names}
    if any(label.startswith(name) for label, name in of_label.items()):
        return ()
    for family in header_families(list(of_label)):
        ordered = sorted(family, key=lambda label: int(label.number))
        if [int(label.number) for label in ordered] == list(range(1, len(columns.names) + 1)):
            return tuple(of_label[label.name] for label in ordered)
    return ()


def _in_file(index: ColumnIndex, columns: ItemColumns) -> tuple[str, ...]:
    return tuple(sorted(columns.names, key=index.frame.columns.get_loc))


def as_labelled(index: ColumnIndex, columns: ItemColumns) -> ItemColumns:
    """Go by the labels' numbers where the names' are only those that Qualtrics gave."""
    order = _by_labels(index, columns) if _AS_CREATED.fullmatch(columns.stem) else ()
    return in_order_of(columns, order) if order and order != columns.names else columns


def other_orders(index: ColumnIndex, columns: ItemColumns) -> dict[str, ItemColumns]:
    """Give the orders that could be the form's instead, each after the words for it."""
    labelled, in_file = _by_labels(index, columns), _in_file(index, columns)
    orders = {"the labels' order": labelled}
    # One person's answers by name come in no order.
    is_bare_export = len(index.frame) > 1 and _AS_CREATED.fullmatch(columns.stem)
    could_be_moved = index.vendor == "Qualtrics" or is_bare_export
    # An export may sort its columns as text: Q1, Q10, Q2.
    if not labelled and could_be_moved and list(in_file) != sorted(in_file):
        orders = {"the file's order": in_file}
    return {
        words: in_order_of(columns, names)
        for words, names in orders.items()
        if names and names != columns.names
    }


def which_order(index: ColumnIndex, columns: ItemColumns) -> Question | None:
    if not (others := other_orders(index, columns)):
        return None
    choices = {
        places_of(index, each.names): words
        for words, each in {**others, "the names' order": columns}.items()
    }
    offers = ", or ".join(f"{OPTION} {places} for {words}" for places, words in choices.items())
    return index.ask(
        "items",
        f"for the columns {columns}, {next(iter(others))} is not that of the numbers in their "
        "names.",
        f"Say which is the form's: {offers}.",
        choices=choices,
        meanings=choices.values(),
    )


def places_of(index: ColumnIndex, names: Sequence[str]) -> str:
    """Spell these columns, in this order, as --items takes them."""
    if any(name.isdecimal() for name in index.names):
        return ",".join(names)
    places = (index.frame.columns.get_indexer(names) + 1).tolist()
    is_run = places == list(range(places[0], places[-1] + 1))
    return f"{places[0]}..{places[-1]}" if is_run else ",".join(map(str, places))


def order_note(index: ColumnIndex, columns: ItemColumns) -> str:
    """Say what gave the order, unless it is both the file's and that of the names' numbers."""
    if not columns.numbers and columns.names == _by_labels(index, columns):
        return ", in the order that their labels give"
    return "" if columns.names == _in_file(index, columns) else ", not in the file's order"
