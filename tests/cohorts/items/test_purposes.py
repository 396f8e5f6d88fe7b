"""`study`, `score` and `predict` give a file the same points, apart from listed differences."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from asdscreen import InputError, read_cohort, score_answers
from asdscreen.cohorts.items import PREDICT, STUDY
from asdscreen.core import CODINGS, Reading
from asdscreen.instruments import FORMS, RECOGNISABLE
from asdscreen.screening.models import InputSchema, read_inputs
from asdscreen.tables import load_table

SPELLINGS = {
    "words": lambda key, place: key.answers[place],
    "letters": lambda key, place: "ABCDEF"[place],
    "yes-no": lambda key, place: "yes" if key.points[place] else "no",
    "points": lambda key, place: key.points[place],
    "positions": lambda key, place: place + 1,
    "positions0": lambda key, place: place,
}


@dataclass(frozen=True)
class File:
    instrument: str
    spelling: str
    n_rows: int
    n_places: int
    """People choose among so many of each item's first answers."""
    has_total: bool
    given: str | None
    """The coding that the user states."""
    n_blank: int
    n_unknown: int
    trained: str | None
    """The coding of the model's training file."""
    seed: int


def truthful(file):
    """Let any coding that is given be the right one."""
    meant = "points" if file.spelling == "yes-no" else file.spelling
    return replace(file, given=meant if file.given and meant in CODINGS else None)


FILES = (
    st.builds(
        File,
        instrument=st.sampled_from(sorted(RECOGNISABLE)),
        spelling=st.sampled_from(sorted(SPELLINGS)),
        n_rows=st.sampled_from([12, 4, 30]),
        n_places=st.sampled_from([6, 6, 2]),
        has_total=st.booleans(),
        given=st.sampled_from([None, "points"]),
        n_blank=st.integers(0, 2),
        n_unknown=st.sampled_from([0, 0, 1, 18]),
        trained=st.sampled_from([None, *CODINGS]),
        seed=st.integers(0, 99),
    )
    .filter(lambda file: (file.instrument, file.spelling) != ("qchat25", "yes-no"))
    .map(truthful)
)


def written(file):
    """Give the table, and the points that its people meant."""
    keys, random = FORMS[file.instrument].keys, np.random.default_rng(file.seed)
    spell, cells, points = SPELLINGS[file.spelling], [], []
    for key in keys:
        places = random.integers(min(len(key.points), file.n_places), size=file.n_rows).tolist()
        cells.append([spell(key, place) for place in places])
        points.append([key.points[place] for place in places])
    cells, points = np.array(cells, object).T, np.array(points, float).T
    total = points.sum(axis=1)
    spoilt = random.permutation(cells.size)[: file.n_blank + file.n_unknown]
    cells.flat[spoilt] = [None] * file.n_blank + ["perhaps"] * file.n_unknown
    points.flat[spoilt] = np.nan
    stem = file.instrument.replace("-", "_")
    frame = pd.DataFrame(cells, columns=[f"{stem}_{n + 1}" for n in range(len(keys))])
    return (frame.assign(total=total) if file.has_total else frame), points


@cache
def schema_of(instrument):
    frame, _ = written(File(instrument, "words", 12, 6, False, None, 0, 0, None, 0))
    cohort = read_cohort(frame.assign(diagnosis=[0, 1] * 6))
    return InputSchema.of(cohort, cohort.items)


def study(frame, file):
    """Give the points of the rows that are kept, by their places."""
    # Unless it is told the instrument, a study takes just the columns that share a scale.
    has_sixth_place = file.instrument == "qchat25" and file.spelling.startswith("positions")
    hides_scale = file.n_rows < 12 or file.n_unknown > 1 or has_sixth_place
    cohort = read_cohort(
        frame.assign(weight=frame.index + 0.5),
        outcome="none",
        features="all",
        instrument=file.instrument if hides_scale else None,
        coding=file.given,
    )
    return cohort.frame[list(cohort.items)].set_axis(cohort.frame.index - 1)


def score(frame, file):
    return score_answers(frame, coding=file.given).points


def predict(frame, file):
    schema = replace(schema_of(file.instrument), coding=file.trained)
    options = Reading(coding=file.given)
    return pd.DataFrame(read_inputs(load_table(frame), schema, options).values())


def attempt(read, frame, file):
    """Give the points, or the option that is asked for."""
    try:
        return read(frame, file)
    except InputError as error:
        return error.option


def are_equal(points, expected):
    if isinstance(points, str) or isinstance(expected, str):
        return type(points) is type(expected) and points == expected
    return np.array_equal(points, expected.to_numpy()[points.index], equal_nan=True)


def allowed_difference(purpose, frame, file, scored):
    """Give what the table of purposes says that this one finds, if not what `score` does."""
    numbers = frame.filter(like="_").apply(pd.to_numeric, errors="coerce")
    n_filled, is_open = numbers.size - file.n_blank, isinstance(scored, str) and not file.given
    found = set(numbers.stack().dropna())
    is_binary = {0, 1} >= found > set() and not file.given
    is_worded = file.spelling in ("words", "letters")
    if is_worded and not purpose.forgives_unknown_words and file.n_unknown > max(n_filled / 10, 9):
        return "instrument"
    if purpose.binary_is_points == "always" and is_binary and is_open:
        return attempt(score, frame, replace(file, given="points"))
    if purpose.binary_is_points == "if many" and is_open and is_binary and n_filled >= 100:
        is_scored_so = FORMS[file.instrument].instrument.max_points == 1
        return attempt(score, frame, replace(file, given="points")) if is_scored_so else scored
    return scored


@given(FILES)
def test_every_purpose_gives_the_same_points(file):
    frame, meant = written(file)
    scored = attempt(score, frame, file)
    assert isinstance(scored, str) or are_equal(scored, pd.DataFrame(meant))
    for read, purpose in ((study, STUDY), (predict, PREDICT)):
        found, allowed = (
            attempt(read, frame, file),
            [allowed_difference(purpose, frame, file, scored)],
        )
        if purpose.takes_trained_coding and file.trained and isinstance(allowed[0], str):
            allowed.append(attempt(score, frame, replace(file, given=file.given or file.trained)))
        assert any(are_equal(found, each) for each in allowed)
