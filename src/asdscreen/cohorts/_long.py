"""Tables with one row an answer, as Gorilla, PsychoPy and jsPsych save them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, is_question, shown, vocabulary, words_of
from asdscreen.cohorts._gathering import Gathering, first_filled
from asdscreen.cohorts._people import is_named_as_person, number_people
from asdscreen.core import (
    CELL_LIMIT,
    OPTION,
    Ints,
    Question,
    Reading,
    Repair,
    RepairKind,
    Table,
    counted,
    quoted,
    shell_words,
)

_ITEM = vocabulary("item question variable statement stimulus frage pregunta vraag domanda")
# A score beside a response was made from it.
_ANSWERS = tuple(
    map(
        vocabulary,
        (
            "answer response resp antwort respuesta reponse antwoord risposta",
            "rating value keys",
            "score points",
        ),
    )
)
_NEITHER = vocabulary("rt time duration latency type total sum correct corr started stopped file")
_QUESTIONNAIRE = vocabulary("task questionnaire form instrument scale measure survey")
_OCCASION = vocabulary(
    "visit session time timepoint wave event occasion date phase informant rater"
)
_GORILLAS_OWN = re.compile(r"(BEGIN|END)( QUESTIONNAIRE)?|.*-quantised")
_LEAST_ITEMS, _MOST_ITEMS = 5, 2000
_MOST_PAIRINGS = 1.5
_UNPACKED = "question_name"
_NOT_LONG = f"If its rows are forms already, give {OPTION} none."


@dataclass(frozen=True)
class _Layout:
    item: str
    answer: str
    person: str | None


def reshape_long(table: Table, reading: Reading) -> Gathering | Question | None:
    """Give one row a form, if the user says or the table shows that it has one row an answer."""
    index = ColumnIndex.of(table)
    layout = _as_given(index, reading) if reading.long else _as_shown(index, reading)
    return _reshape(index, layout, reading) if isinstance(layout, _Layout) else layout


def with_pages_unpacked(table: Table) -> Table:
    """Give a row to each answer on jsPsych's survey pages, which it saves as JSON objects."""
    frame = table.frame
    if "response" not in frame:  # As jsPsych called it until version 6.3.
        frame = frame.rename(columns={"responses": "response"})
    if not {"trial_type", "response"} <= set(frame) or frame["response"].dtype != "category":
        return table
    pages = [_page(text) for text in frame["response"].cat.categories] + [{}]
    codes = frame["response"].cat.codes
    answers = [(row, *pair) for row, code in enumerate(codes) for pair in pages[code].items()]
    if not answers:
        return table
    rows, names, values = zip(*answers, strict=True)
    frame = frame.iloc[list(rows)].assign(response=pd.Categorical(values))
    # Each page numbers its unnamed questions from Q0.
    if (
        "trial_index" in frame
        and pd.Series(names).groupby(frame["trial_index"].to_numpy()).first().duplicated().any()
    ):
        pairs = zip(frame["trial_index"].map(shown), names, strict=True)
        names = tuple(
            f"page{n}_{name}" if re.fullmatch(r"Q\d+", name) else name for n, name in pairs
        )
    frame = frame.assign(**{_UNPACKED: pd.Categorical(names)})
    return replace(table, frame=frame, written=frame)


def _page(text: str) -> dict[str, str | None]:
    try:
        page = json.loads(text) if text.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}
    return {name: None if value in (None, "") else str(value) for name, value in page.items()}


def _person(index: ColumnIndex, reading: Reading) -> str | Question | None:
    if reading.person:
        return index.find(reading.person, "person")
    ids = [name for name in index.names if is_named_as_person(name)]
    # An id that differs in every row is the answer's.
    ids = [name for name in ids if 0 < len(index.levels(name)) < len(index.frame)]
    return max(ids, key=lambda name: len(index.levels(name)), default=None)


def _as_given(index: ColumnIndex, reading: Reading) -> _Layout | Question:
    found = [index.find(name, "long") for name in reading.long]
    person = _person(index, reading)
    for question in (each for each in (*found, person) if isinstance(each, Question)):
        return question
    if not len(found) == len({*found} - {person}) == 2:
        return index.ask(
            "long",
            "a table with one row an answer needs a column for the item and one for the answer.",
            f"Give both, as in {OPTION} question,response.",
        )
    return _Layout(str(found[0]), str(found[1]), str(person) if person else None)


def _as_shown(index: ColumnIndex, reading: Reading) -> _Layout | Question | None:
    names = {n: words for n in index.names if not (words := words_of(n)) & _NEITHER}
    names = {name: words for name, words in names.items() if not is_question(name)}
    tiers = [[name for name, words in names.items() if words & tier] for tier in _ANSWERS]
    items = [n for n, words in names.items() if words & _ITEM and not any(n in t for t in tiers)]
    items = [name for name in items if _LEAST_ITEMS <= len(index.levels(name)) <= _MOST_ITEMS]
    if not items or not any(tiers):
        return None
    if isinstance(person := _person(index, reading), Question):
        return person
    if person is None:
        # jsPsych saves a file for each person.
        is_unpacked = {"trial_type", "response", _UNPACKED} <= set(index.names)
        if is_unpacked and index.frame[_UNPACKED].is_unique:
            return _Layout(_UNPACKED, "response", None)
        return _whose_answers(index, items)
    people = number_people(index.levels(person))

    def n_values(name: str) -> float:
        return index.frame[name].groupby(people).nunique().median()

    items = [name for name in items if n_values(name) >= _LEAST_ITEMS]
    # Numbers give the form's order, and wording does not.
    items.sort(key=lambda name: np.mean([len(shown(v)) for v in index.levels(name).values]))
    answers = next(filter(None, ([n for n in tier if n_values(n) > 1] for tier in tiers)), [])
    if not items or not answers:
        return None
    # Whatever its name, a column of wording may show that the numbers are only places in turn.
    others = [
        name
        for name in index.names
        if name in items[1:]
        or (name not in (items[0], *answers) and _is_wording(index, name, items[0]))
    ]
    if rivals := [name for name in others if _disagree(index, items[0], name)]:
        choices = [f"{item},{answers[0]}" for item in (items[0], *rivals)]
        return index.ask(
            "long",
            f"each row seems to be one answer, but {quoted([items[0], *rivals])} disagree on its "
            "item, as when questions were shuffled.",
            f"Say which is the form's, as in {OPTION} {shell_words(choices[1:2])}. {_NOT_LONG}",
            choices=choices,
        )
    if len(answers) > 1:
        choices = [f"{items[0]},{answer}" for answer in answers]
        return index.ask(
            "long",
            f"each row seems to be one answer, which could be in {quoted(answers, last='or')}.",
            f"Say which, as in {OPTION} {shell_words(choices[:1])}. {_NOT_LONG}",
            choices=choices,
        )
    return _Layout(items[0], answers[0], person)


def _is_wording(index: ColumnIndex, name: str, item: str) -> bool:
    """Tell whether a column holds as many sentences as there are items."""
    if index.is_numeric(name) or len(index.levels(name)) != len(index.levels(item)):
        return False
    return all(map(is_question, index.levels(name).distinct))


def _disagree(index: ColumnIndex, item: str, other: str) -> bool:
    """Tell whether each column's values go with several of the other's."""
    pairs = index.frame[[item, other]].dropna().drop_duplicates()
    return len(pairs) > _MOST_PAIRINGS * pairs.nunique().max()


def _whose_answers(index: ColumnIndex, items: Sequence[str]) -> Question | None:
    for item in items:
        counts = index.levels(item).counts
        if counts.min() >= max(2, counts.max() / 2) and words_of(item) <= _ITEM | {"id", "key"}:
            return index.ask(
                "person",
                f"each row seems to be one answer, to the question in column '{item}', and no "
                "column plainly says whose it is.",
                f"Name that column with {OPTION}. If its rows are forms already, give --long none.",
            )
    return None


def _reshape(index: ColumnIndex, layout: _Layout, reading: Reading) -> Gathering | Question:
    frame, items = index.frame, index.levels(layout.item)
    is_item = [not _GORILLAS_OWN.fullmatch(shown(value)) for value in items.values]
    # Newer Gorilla files give each answer twice, by its value and by its place.
    is_repeat = frame["Key"] == "quantised" if "Key" in frame else False
    rows = np.flatnonzero(np.append(is_item, False)[items.codes] & ~np.asarray(is_repeat))
    if layout.person:
        rows = rows[frame[layout.person].notna().to_numpy()[rows]]
    if frame[layout.answer].iloc[rows].isna().all():
        return index.ask("long", f"no item in '{layout.item}' has an answer.", _NOT_LONG)
    person = number_people(index.levels(layout.person)) if layout.person else 0 * items.codes
    keys = pd.DataFrame({"person": person[rows], "item": items.codes[rows]})
    parts = _told_apart_by(index, layout, keys, rows)
    scales = [name for name in parts if words_of(name) & _QUESTIONNAIRE]
    by = {name: index.levels(name).codes[rows] for name in parts}
    form = _numbered([keys["person"], *(by[name] for name in parts if name not in scales)])
    item = _numbered([keys["item"], *(by[name] for name in scales)])
    CELL_LIMIT.check(int(form.max() + 1) * int(item.max() + 1))

    cells = pd.DataFrame({"form": form, "item": item, "row": rows})
    cells["answer"] = index.levels(layout.answer).codes[rows]
    names = _item_names(index, layout, scales, cells.groupby("item")["row"].first().to_numpy())
    given = cells[cells["answer"] >= 0].drop_duplicates(["form", "item", "answer"])
    twice = given[given.duplicated(["form", "item"], keep=False)]
    # Beside numbered items, an unnumbered one that recurs is a button or an instruction.
    is_numbered = np.array(
        [bool(re.search(r"\d", name)) and not is_question(name) for name in names]
    )
    clashes = twice[is_numbered[twice["item"]]] if is_numbered.any() else twice
    if len(clashes):
        return _answered_twice(index, layout, clashes)
    given = given[~given["item"].isin(twice["item"])]
    positions = np.full((len(names), form.max() + 1), -1)
    positions[given["item"], given["form"]] = given["row"]
    order = _in_order(index, layout, scales, given).tolist()
    places = given["item"].map({item: place for place, item in enumerate(order)})
    is_shuffled = (places.groupby(given["form"]).diff() < 0).any()
    # Wording in alphabetical order was sorted afterwards.
    wording = [names[n].casefold() for n in order]
    is_shuffled |= all(map(is_question, wording)) and wording == sorted(wording)
    if is_shuffled and is_numbered[order].all():
        order.sort(key=lambda n: re.sub(r"\d+", lambda number: number[0].zfill(9), names[n]))
    elif is_shuffled and not is_numbered[order].any() and _trusts_the_order(reading):
        return index.ask(
            "long",
            f"the questions in '{layout.item}' are sorted, or people met them in different orders, "
            "so the file does not show the form's.",
            f"Add a column with each item's number on the form, and name it with {OPTION}.",
        )
    answers = {names[n]: (layout.answer, positions[n]) for n in order}
    return _with_other_columns(index, layout, answers, rows, form)


def _trusts_the_order(reading: Reading) -> bool:
    """A range of columns takes their order for the form's."""
    return len(reading.items) == 1 and ".." in reading.items[0]


def _numbered(keys: Sequence[Ints]) -> Ints:
    return pd.MultiIndex.from_arrays(keys).factorize()[0]


def _told_apart_by(
    index: ColumnIndex, layout: _Layout, keys: pd.DataFrame, rows: Ints
) -> list[str]:
    """Find the questionnaire or the visit, where people meet the same item more than once."""
    parts: list[str] = []
    for name in index.names:
        if words_of(name) & (_QUESTIONNAIRE | _OCCASION) and name not in vars(layout).values():
            finer = keys.assign(**{f"part {name}": index.levels(name).codes[rows]})
            # A time that differs for every answer tells no forms apart.
            sizes = finer.groupby(["person", f"part {name}"]).size()
            if (
                sizes.median() >= _LEAST_ITEMS
                and finer.duplicated().sum() < keys.duplicated().sum()
            ):
                parts, keys = [*parts, name], finer
    return parts


def _item_names(index: ColumnIndex, layout: _Layout, scales: list[str], rows: Ints) -> list[str]:
    """A bare number is named after its column, so that 3 in 'SRS_item' becomes 'SRS_3'."""
    stem = re.sub(f"(?i){'|'.join(_ITEM)}|number|num|\\bno\\b|index", "", layout.item).strip("_. ")
    names = []
    for *scale, item in index.frame[[*scales, layout.item]].iloc[rows].to_numpy(object):
        prefix = [*map(shown, scale)] or [stem or "item"] * shown(item).isdecimal()
        names.append("_".join([*prefix, shown(item)]))
    return names


def _in_order(index: ColumnIndex, layout: _Layout, scales: list[str], given: pd.DataFrame) -> Ints:
    """Keep the order in which the fullest forms have the items, unless they are numbers."""
    n_answers = given.groupby("form")["item"].transform("size").to_numpy()
    fullest_first = given.iloc[np.argsort(-n_answers, kind="stable")]
    first = fullest_first.groupby("item", sort=False)["row"].first()
    if not index.is_numeric(layout.item):
        return first.index.to_numpy()
    keys = index.frame[[*scales, layout.item]].iloc[first].set_axis(first.index.to_numpy())
    return keys.sort_values(list(keys)).index.to_numpy()


def _answered_twice(index: ColumnIndex, layout: _Layout, clashes: pd.DataFrame) -> Question:
    first = clashes.iloc[0]
    rows = clashes["row"][(clashes["form"] == first["form"]) & (clashes["item"] == first["item"])]
    one, other = index.frame.index[rows[:2]]
    problem = f"data rows {one:,} and {other:,} give different answers to one item"
    if layout.person is None:
        return index.ask(
            "person",
            f"{problem}, and no column plainly says whose they are.",
            f"Name that column with {OPTION}.",
        )
    return index.ask(
        "",
        f"{problem}, for one person. Keep one of each such pair, or add a column called 'visit' "
        "that tells the occasions apart.",
    )


def _with_other_columns(
    index: ColumnIndex,
    layout: _Layout,
    answers: dict[str, tuple[str, Ints]],
    rows: Ints,
    form: Ints,
) -> Gathering:
    """Keep whatever is the same throughout each form."""
    others = index.frame.drop(columns=[layout.item, layout.answer]).iloc[rows]
    varies = others.groupby(form).nunique().max() > 1
    varies[varies.index == layout.person] = False
    cells = {
        name if name not in answers else f"{name} (2)": (
            name,
            np.append(rows, -1)[first_filled(others[name], form)],
        )
        for name in others.columns[~varies]
    }
    n_forms = int(form.max()) + 1
    shape = f"{counted(n_forms, 'row')} with {counted(len(answers), 'answer column')}"
    columns = (layout.item, layout.answer)
    repairs = [Repair(RepairKind.RESHAPED, (), columns, len(index.frame), (shape,))]
    if varies.any():
        repairs.append(Repair(RepairKind.VARYING_COLUMNS, columns=tuple(others.columns[varies])))
    return Gathering(cells | answers, pd.RangeIndex(1, n_forms + 1), tuple(repairs))
