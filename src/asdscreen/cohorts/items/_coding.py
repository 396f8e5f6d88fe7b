"""Turning item columns into points, without guessing what their numbers mean."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, is_question, shown
from asdscreen.cohorts.items._evidence import (
    Trial,
    confirming_total,
    fullest,
    item_agreement,
    labels_dispute,
    points_under,
    sample_rows,
    sampled,
    strays,
    try_readings,
)
from asdscreen.cohorts.items._names import ItemColumns
from asdscreen.cohorts.items._own_values import by_sides, merges_answers, own_values
from asdscreen.cohorts.items._purposes import PREDICT, Purpose
from asdscreen.cohorts.items._scale import (
    LEAST_SHARE,
    are_yes_or_no,
    could_be_item,
    holds_words,
    numeric_scale,
    share_in_words,
)
from asdscreen.core import (
    CODINGS,
    OPTION,
    Floats,
    Question,
    counted,
    listed,
    policy,
    quoted,
    shell_words,
)
from asdscreen.instruments import (
    MOST_ANSWERS,
    ORDERED_SCALES,
    YES,
    YES_OR_NO,
    Codes,
    Form,
    original_id,
    to_points,
)

_MEANINGS = {
    "points": "points",
    "positions": "places on the printed form, counted from 1",
    "positions0": "places on the printed form, counted from 0",
    "keyed": "ranks from 1, with backward items already turned",
    "keyed0": "ranks from 0, with backward items already turned",
}
KEYED = ("points", "keyed", "keyed0")
"""Under these codings, neither the order of items nor that of answers can change a sum."""
_FEWEST_TO_SHOW_POINTS = 100
"""So many answers that are all 0 or 1 are not the first two places of a longer scale."""


class Evidence(Enum):
    """Why numbers were taken to mean what they were. Each value is a clause to follow "as"."""

    GIVEN = "--coding says"
    TOTAL = "a total confirms"
    BINARY = "they are all 0 or 1"
    AS_TRAINED = "in the model's own file"
    NO_KEY = "they stand"


@dataclass(frozen=True)
class Coding:
    """What numbers stand for, the evidence, and the name of the total if a note may give that."""

    name: Codes
    evidence: Evidence
    total: str = ""

    @property
    def why(self) -> str:
        return f"the total '{self.total}' confirms" if self.total else self.evidence.value


@dataclass(frozen=True, eq=False)
class Keying:
    """For each item, the points of each distinct answer (NaN if impossible).

    Attributes
    ----------
    expected
        What a cell should have held.
    coding, evidence
        What numbers stood for and why. Words need neither.
    words
        An unknown instrument's words, in order of points.
    """

    points: Sequence[Floats]
    expected: str
    note: str
    coding: Codes | None = None
    evidence: Evidence | None = None
    words: tuple[str, ...] = ()


def key_form(
    index: ColumnIndex,
    columns: ItemColumns,
    form: Form,
    purpose: Purpose,
    given: Codes | None,
    trained: Codes | None = None,
) -> Keying | Question:
    """Score a known instrument's words, letters, labelled codes or numbers.

    `given` is the user's coding, and `trained` that of these columns in a model's training file.
    """
    if isinstance(trained, tuple):
        keying = _key_as_given(index, columns, form, trained, Evidence.AS_TRAINED)
        if isinstance(keying, Keying) and not given:
            return keying
        trained = None
    keying = _key_form(index, columns, form, purpose, given, trained)
    if isinstance(keying, Question) or (trained and keying.coding == trained):
        return keying
    return _unverified_order(index, columns, form, keying) or keying


def _unverified_order(
    index: ColumnIndex, columns: ItemColumns, form: Form, keying: Keying
) -> Question | None:
    """Refuse places and letters where our order of answers is unchecked, unless the file agrees."""
    is_whole = len(form.keys) == form.instrument.n_items
    places = [
        number - 1
        for number in (form.definition.unverified_order if is_whole else ())
        if share_in_words(index, [columns.names[number - 1]], [form.keys[number - 1]]) < 0.5
        and index.levels(columns.names[number - 1]).n_filled
    ]
    if not places or keying.coding in KEYED:
        return None
    if isinstance(keying.coding, tuple) and not any(map(str.isdecimal, keying.coding)):
        return None
    trial = Trial.of(index, columns.names, form, keying.points)
    if trial.total or item_agreement(trial.points)[places].min() >= policy.KEY_CONFIRMED_Z:
        return None
    return index.ask(
        "instrument",
        f"the answers are given by their places, but the printed order for the "
        f"{form.instrument.name}'s items {listed([place + 1 for place in places], most=20)} has "
        "not been verified, and the file does not confirm it. Export the answers as words, or add "
        "the forms' totals.",
        f"Or compare 'asdscreen instruments show {form.instrument.id}' with your form, and give "
        f'{OPTION} a file with the lines id = "mine", extends = "{original_id(form)}" and '
        "unverified_order = [].",
    )


def _key_form(
    index: ColumnIndex,
    columns: ItemColumns,
    form: Form,
    purpose: Purpose,
    given: Codes | None,
    trained: str | None,
) -> Keying | Question:
    items = columns.names
    if isinstance(given, tuple):
        return _key_as_given(index, columns, form, given)
    takes_yes = any(key.of_word(word) is not None for key in form.keys for word in YES.split("|"))
    if form.instrument.max_points == 1 and not takes_yes and are_yes_or_no(index, items):
        return _key_yes_or_no(index, columns, form, purpose, given, trained)
    numbers = {v for item in items for v in index.levels(item).values if not isinstance(v, str)}
    has_words = any(holds_words(index.levels(item)) for item in items)
    if not numbers or (has_words and not numeric_scale(index, items)):
        keying = _key_words(index, items, form, given)
        if not (strays(index, columns, keying.points) or merges_answers(index, items, form)):
            return keying
        return _key_own_words(index, columns, form, purpose, keying)
    if given:
        return _key_as_given(index, columns, form, given)
    if share_in_words(index, items, form.keys) < LEAST_SHARE:
        return _key_bare_numbers(index, columns, form, purpose, trained)
    keying = _key_words(index, items, form, None)
    if not (stray := strays(index, columns, keying.points)):
        return _contradiction(index, columns, form, keying, "by their labels") or keying
    if coding := _likely_coding(index, items, form, purpose, trained):
        return _key_numbers(index, columns, form, coding)
    return _cannot_score(index, stray, form, "coding")


def _key_own_words(
    index: ColumnIndex, columns: ItemColumns, form: Form, purpose: Purpose, as_known: Keying
) -> Keying | Question:
    """Deal with many words that the form's file does not have, as those of another language."""
    if values := own_values(index, columns.names, form):
        trials = try_readings(index, columns, form)
        if coding := _confirmed_coding({c: t for c, t in trials.items() if isinstance(c, tuple)}):
            return _key_numbers(index, columns, form, coding)
        stray = strays(index, columns, as_known.points)
        return index.ask(
            "answers",
            f"{stray}, which the {form.instrument.name} cannot score."
            if stray
            else f"two of the file's words would be one answer on the {form.instrument.name}.",
            f"If the file's words ({quoted(values, most=MOST_ANSWERS)}) are its answers, give them "
            f"to {OPTION} in the printed order, with commas. Give --missing any that is no answer.",
        )
    if stray := strays(index, columns, as_known.points, is_lenient=purpose.forgives_unknown_words):
        question = _cannot_score(index, stray, form, "instrument")
        translation = "For another language, give --answers, or an instrument file that extends it."
        return replace(question, remedy=f"{question.remedy} {translation}")
    return as_known


def _key_bare_numbers(
    index: ColumnIndex, columns: ItemColumns, form: Form, purpose: Purpose, trained: str | None
) -> Keying | Question:
    """Go by a total, then by what this purpose may assume, and only then ask."""
    items, trials = columns.names, try_readings(index, columns, form)
    coding = _confirmed_coding(trials)
    could_be_points = coding is None or coding.name == "points"
    is_always = purpose.binary_is_points == "always"
    if could_be_points and is_always and _are_binary_points(index, items, form, purpose):
        coding = Coding("points", Evidence.BINARY)
    if not (coding := coding or _likely_coding(index, items, form, purpose, trained)):
        return _which_coding(index, columns, form, fullest(trials))
    is_split = coding.name in trials and trials[coding.name].is_split
    if coding.evidence is Evidence.AS_TRAINED or is_split:
        return _key_as_given(index, columns, form, coding.name, coding.evidence)
    keying = _key_numbers(index, columns, form, coding)
    if isinstance(keying, Keying) and _may_be_unturned(form, coding, trials):
        doubt = (
            "Warning (key-mismatch): that total is their plain sum, and the file does not show "
            "that the backward items were turned first. If they were not, remove it and "
            "give --coding positions or --answers."
        )
        return replace(keying, note=f"{keying.note} {doubt}")
    return keying


def _may_be_unturned(form: Form, coding: Coding, trials: dict[Codes, Trial]) -> bool:
    """Spreadsheets and Qualtrics add up raw codes too, and then only correlations can tell."""
    if coding.name != "points" or coding.evidence is not Evidence.TOTAL:
        return False
    is_graded = all(len(set(key.points)) == len(key.points) for key in form.keys)
    has_backward = any(key.points[0] > key.points[-1] for key in form.keys)
    return is_graded and has_backward and trials["points"].agreement < policy.KEY_CONFIRMED_Z


def _key_words(index: ColumnIndex, items: Sequence[str], form: Form, given: str | None) -> Keying:
    pairs = zip(items, form.keys, strict=True)
    return Keying(
        [to_points(index.labelled(item), key, given) for item, key in pairs],
        "one of the item's answers",
        f"Answers were keyed as the {form.instrument.name}.",
    )


def _key_numbers(
    index: ColumnIndex, columns: ItemColumns, form: Form, coding: Coding
) -> Keying | Question:
    codes = coding.name
    points, meaning = points_under(index, columns.names, form, codes), _meaning(codes)
    if stray := strays(index, columns, points):
        question = _cannot_score(index, stray, form, _option(codes), f" as {meaning}")
        if isinstance(codes, str) and (values := own_values(index, columns.names, form)):
            return replace(question, remedy=f"{question.remedy} {_in_another_order(values)}")
        return question
    if isinstance(codes, tuple):
        why = "--answers says" if coding.evidence is Evidence.GIVEN else coding.why
        note = f"The items hold {meaning}, as {why}."
        return Keying(
            points, listed(codes, most=MOST_ANSWERS, last="or"), note, codes, coding.evidence
        )
    least = min(min(key.points) for key in form.keys if any(key.points))
    expected = f"{least} to {form.instrument.max_points}"
    return Keying(
        points,
        expected if codes == "points" else "an answer's position",
        f"The items' numbers are {meaning}, as {coding.why}.",
        codes,
        coding.evidence,
    )


def _key_as_given(
    index: ColumnIndex,
    columns: ItemColumns,
    form: Form,
    given: Codes,
    evidence: Evidence = Evidence.GIVEN,
) -> Keying | Question:
    sizes = sorted({len(key.points) for key in form.keys})
    if isinstance(given, tuple) and (len(given) not in sizes or _is_ambiguous(given, form)):
        return index.ask(
            "answers",
            f"the {form.instrument.name}'s items have {listed(sizes, last='or')} answers.",
            f"Give {OPTION} one value for each, in printed order. Repeat a value only for answers "
            "with the same points.",
        )
    keying = _key_numbers(index, columns, form, Coding(given, evidence))
    if isinstance(keying, Question):
        return keying
    how = f"as {_meaning(given)}"
    if question := _contradiction(index, columns, form, keying, how):
        return question
    # Labels often outlive a recoding to points, so they dispute only places.
    items = columns.names
    if given in KEYED or not labels_dispute(index, items, form, keying.points):
        return keying
    if Trial.of(index, items, form, keying.points).total:
        return keying
    if isinstance(given, tuple) and evidence is Evidence.GIVEN:
        doubt = "Warning (key-mismatch): the file's value labels say otherwise."
        return replace(keying, note=f"{keying.note} {doubt}")
    problem = f"read {how}, the numbers do not mean what their value labels say."
    fitting = [
        codes
        for codes in fullest(_credible(try_readings(index, columns, form)))
        if not labels_dispute(index, items, form, points_under(index, items, form, codes))
    ]
    remedy = f"Give {OPTION} the codes in printed order, in place of --coding."
    return _offer(index, problem, fitting) if fitting else index.ask("answers", problem, remedy)


def _is_ambiguous(codes: tuple[str, ...], form: Form) -> bool:
    """Tell whether one value would stand for answers with different points."""
    values = [code.casefold() for code in codes]
    scored = ({*zip(values, key.points, strict=False)} for key in form.keys)
    return any(len(pairs) > len(dict(pairs)) for pairs in scored)


def _meaning(codes: Codes) -> str:
    if isinstance(codes, str):
        return _MEANINGS[codes]
    return f"{', '.join(codes)} for the answers in printed order"


def _in_another_order(values: Sequence[str]) -> str:
    return f"For another order, list the codes, as in --answers {shell_words([','.join(values)])}."


def _option(codes: Codes) -> str:
    return "coding" if isinstance(codes, str) else "answers"


def _contradiction(
    index: ColumnIndex, columns: ItemColumns, form: Form, keying: Keying, how: str
) -> Question | None:
    """Stop where the file speaks against this reading of its numbers, and for another."""
    own = Trial.of(index, columns.names, form, keying.points, keying.coding)
    if own.total and not own.n_unscored:
        return None
    others = _credible(try_readings(index, columns, form, keying.coding))
    most_unscored = own.n_unscored if own.total else np.inf
    fitting = [codes for codes, t in others.items() if t.total and t.n_unscored < most_unscored]
    if fitting or own.total:
        problem = (
            f"read {how}, the items do not add up to the file's total, but in another way they do."
        )
    elif own.is_split:
        fitting = [codes for codes in fullest(others) if others[codes].agreement > 0]
        problem = (
            f"read {how}, the backward items run against the rest, as when a key is applied twice "
            "or not at all."
        )
        if not fitting and isinstance(keying.coding, tuple) and len(keying.coding) == 2:
            remedy = f"If they are already scored, write them as pass and fail, without {OPTION}."
            return index.ask("answers", problem, remedy)
    elif _are_binary_points(index, columns.names, form, PREDICT):
        fitting = (
            ["points"] if "points" in others and not own.has_points_of(others["points"]) else []
        )
        problem = f"read {how}, nobody chose any answer but an item's first two."
    elif own.is_flat:
        fitting, problem = fullest(others), f"read {how}, every form has the same points."
    return _offer(index, problem, fitting) if fitting else None


def _credible(trials: dict[Codes, Trial]) -> dict[Codes, Trial]:
    return {codes: t for codes, t in trials.items() if not (t.is_split or t.is_flat)}


def _offer(index: ColumnIndex, problem: str, fitting: Sequence[Codes]) -> Question:
    option = _option(fitting[0])
    choices = {
        codes if isinstance(codes, str) else ",".join(codes): f"they are {_meaning(codes)}"
        for codes in fitting
        if _option(codes) == option
    }
    offers = [f"{OPTION} {shell_words([each])} if {meaning}" for each, meaning in choices.items()]
    # Correlations cannot tell a scale from its mirror image.
    offers += [
        f"--answers {shell_words([','.join(codes)])} if they are {_meaning(codes)}"
        for codes in fitting
        if _option(codes) != option
    ]
    return index.ask(
        option, problem, f"Give {'; '.join(offers)}.", choices=choices, meanings=choices.values()
    )


def _key_yes_or_no(
    index: ColumnIndex,
    columns: ItemColumns,
    form: Form,
    purpose: Purpose,
    given: str | None,
    trained: str | None,
) -> Keying | Question:
    """Take yes for a point only on evidence, since it could as well stand for agreeing."""
    coding = Coding(given, Evidence.GIVEN) if given else None
    if given != "points" and total_counts_yeses(index, columns.names):
        coding = Coding("points", Evidence.TOTAL)
    coding = coding or _likely_coding(index, columns.names, form, purpose, trained)
    if coding is None or coding.name != "points":
        agreeing = "".join(
            f" If it is agreement, give --answers {shell_words([','.join(codes)])}."
            for codes in by_sides(index, columns.names, form)
            if YES_OR_NO.of_word(codes[0])
        )
        return index.ask(
            "coding",
            f"the columns {columns} hold yes and no, which are not the {form.instrument.name}'s "
            "answers, and no total shows what they mean.",
            f"If every yes is a point, give {OPTION} points.{agreeing}",
            choices=["points"],
            meanings=["every yes is a point"],
        )
    note = f"Every yes is a point, as {coding.why}."
    keying = Keying(_yes_as_one(index, columns.names), "yes or no", note, "points", coding.evidence)
    return _contradiction(index, columns, form, keying, "as points") or keying


def _yes_as_one(index: ColumnIndex, items: Sequence[str]) -> list[Floats]:
    return [to_points(index.levels(item).values, YES_OR_NO, "points") for item in items]


def _cannot_score(
    index: ColumnIndex, stray: str, form: Form, option: str, reading: str = ""
) -> Question:
    return index.ask(
        option,
        f"{stray}, which the {form.instrument.name} cannot score{reading}.",
        f"Correct the answers, or check {OPTION} and the order of --items.",
    )


def are_points(index: ColumnIndex, items: Sequence[str], purpose: Purpose) -> bool:
    """Tell whether the answers are 0s and 1s that this purpose takes for points."""
    if purpose.binary_is_points == "always":
        return {0, 1} >= set(numeric_scale(index, items)) > set()
    if purpose.binary_is_points == "never":
        return False
    levels = [index.levels(item) for item in items]
    numbers = {number for each in levels for number in each.numbers.tolist()}
    are_many = sum(each.n_filled for each in levels) >= _FEWEST_TO_SHOW_POINTS
    return are_many and 0 in numbers and numbers.isdisjoint(range(2, MOST_ANSWERS))


def _are_binary_points(
    index: ColumnIndex, items: Sequence[str], form: Form, purpose: Purpose
) -> bool:
    """Where an item has two answers, 0 and 1 could as well stand for those."""
    return all(len(key.points) > 2 for key in form.keys) and are_points(index, items, purpose)


def _confirmed_coding(trials: dict[Codes, Trial]) -> Coding | None:
    """Give the one coding under which some column is the items' total."""
    confirmed = fullest({codes: t for codes, t in trials.items() if t.total and not t.is_split})
    if len(confirmed) != 1:
        return None
    total = str(trials[confirmed[0]].total)
    return Coding(confirmed[0], Evidence.TOTAL, "" if is_question(total) else total)


def total_counts_yeses(index: ColumnIndex, items: Sequence[str]) -> bool:
    """Tell whether some column shows that each yes is a point."""
    sums = sampled(index, items, _yes_as_one(index, items)).sum(axis=1)
    return confirming_total(index, items, sums) is not None


def _likely_coding(
    index: ColumnIndex, items: Sequence[str], form: Form, purpose: Purpose, trained: str | None
) -> Coding | None:
    """Give what this purpose may assume where nothing in the file proves a coding."""
    if purpose.binary_is_points == "if many" and _are_binary_points(index, items, form, purpose):
        return Coding("points", Evidence.BINARY) if form.instrument.max_points == 1 else None
    if not (purpose.takes_trained_coding and trained):
        return None
    n_scored, highest = dict.fromkeys(CODINGS, 0), 0.0
    for levels, key in zip(map(index.levels, items), form.keys, strict=True):
        for coding in CODINGS:
            is_scored = ~np.isnan(to_points(levels.numbers.tolist(), key, coding))
            n_scored[coding] += levels.counts[is_scored].sum()
            highest = levels.numbers[is_scored].max(initial=highest)
    # A few 0s and 1s are more likely points than the first places, whatever was trained on.
    if n_scored[trained] == max(n_scored.values()) and (highest > 1 or trained == "points"):
        return Coding(trained, Evidence.AS_TRAINED)
    return None


def _which_coding(
    index: ColumnIndex, columns: ItemColumns, form: Form, possible: Collection[Codes]
) -> Question:
    """Explain the choices by what they make of one row, quoting only one of its answers."""
    items, rows = columns.names, sample_rows(index)
    by_coding = {
        coding: sampled(index, items, points_under(index, items, form, coding))
        for coding in CODINGS
        if coding in possible or not coding.startswith("keyed")
    }
    levels = [index.levels(item) for item in items]
    numbers = np.column_stack([each.by_row(each.numbers, rows) for each in levels])
    is_scored = ~np.isnan(np.stack(list(by_coding.values())))
    is_number = ~np.isnan(numbers)
    # The first row that the most codings can score in full shows best how they differ.
    row = int(np.argmax(is_scored.all(axis=2).sum(axis=0) * len(levels) + is_number.sum(axis=1)))
    item = int(np.argmax(is_scored[:, row].sum(axis=0) * is_number[row] + is_number[row]))
    number, key = numbers[row, item], form.keys[item]
    meanings = {}
    for coding, points in by_coding.items():
        if n_wrong := int((is_number[row] & np.isnan(points[row])).sum()):
            example = f"{counted(n_wrong, 'answer')} of that row would be invalid"
        else:
            answer = _answer_at(key.answers, number, coding) if "positions" in coding else ""
            example = f"{answer}the row scores {np.nansum(points[row]):g}"
        meanings[coding] = f"they are {_MEANINGS[coding]} ({example})"
    backwards = [str(n + (len(key.points) > 2)) for n in reversed(range(len(key.points)))]
    orders = [*by_sides(index, items, form), own_values(index, items, form)[::-1], backwards]
    offers = "; ".join(f"{OPTION} {coding} if {meaning}" for coding, meaning in meanings.items())
    return index.ask(
        "coding",
        f"the {form.instrument.name} items hold numbers, and no total shows what they mean. In "
        f"data row {index.frame.index[rows[row]]:,}, '{columns.short_names[item]}' holds "
        f"{shown(number)}.",
        f"Give {offers}. {_in_another_order(next(filter(None, orders)))}",
        choices=meanings,
        meanings=meanings.values(),
    )


def _answer_at(answers: Sequence[str], number: float, coding: str) -> str:
    places: dict[float, str] = dict(enumerate(answers, coding == "positions"))
    return f"{shown(number)} is '{places[number]}' and " if number in places else ""


def key_unknown(index: ColumnIndex, items: Sequence[str]) -> Keying | None:
    """Take an unknown instrument's numbers as they are, or its words in their natural order."""
    if not all(could_be_item(index, item) for item in items):
        return None
    if any(holds_words(index.levels(item)) for item in items):
        return _key_ordered_words(index, items)
    scale = numeric_scale(index, items)
    if not 2 <= len(scale) <= MOST_ANSWERS:
        return None
    numbers = [index.levels(item).numbers for item in items]
    points = [np.where(np.isin(values, scale), values, np.nan) for values in numbers]
    expected = f"{shown(scale[0])} to {shown(scale[-1])}"
    note = f"The items' numbers, {expected}, were added as {Evidence.NO_KEY.value}."
    return Keying(points, expected, note, evidence=Evidence.NO_KEY)


def _key_ordered_words(index: ColumnIndex, items: Sequence[str]) -> Keying | None:
    shares = [share_in_words(index, items, [key] * len(items)) for key in ORDERED_SCALES]
    if max(shares) < 0.9:
        return None
    key = ORDERED_SCALES[int(np.argmax(shares))]
    answers = [[str(answer) for answer in index.labelled(item)] for item in items]
    spelling = {key.of_word(answer): answer for column in answers for answer in column}
    used = sorted(place for place in spelling if place is not None)
    rank: dict[int | None, int] = {place: n for n, place in enumerate(used)}
    points = [np.array([rank.get(key.of_word(a)) for a in column], float) for column in answers]
    order = [f"'{spelling[place]}'" for place in used]
    return Keying(
        points,
        listed(order, most=MOST_ANSWERS, last="or"),
        f"Every item scores from 0 in the order {listed(order, most=MOST_ANSWERS)}; "
        "none was reversed.",
        words=tuple(spelling[place] for place in used),
    )
