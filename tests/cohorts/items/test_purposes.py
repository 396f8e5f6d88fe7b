"""`study`, `score` and `predict` give a file the same points, apart from listed differences."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from asdscreen import InputError, read_cohort, score_answers
from asdscreen.instruments import CODINGS, FORMS
from asdscreen.screening.models import Intake, ItemOptions, read_inputs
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
    is_coding_given: bool
    n_blank: int
    n_unknown: int
    trained_coding: str | None
    seed: int

    @property
    def coding(self):
        meant = "points" if self.spelling == "yes-no" else self.spelling
        return meant if self.is_coding_given and meant in CODINGS else None


FILES = st.builds(
    File,
    instrument=st.sampled_from(sorted(FORMS)),
    spelling=st.sampled_from(sorted(SPELLINGS)),
    n_rows=st.sampled_from([12, 4, 30]),
    n_places=st.sampled_from([6, 6, 2]),
    has_total=st.booleans(),
    is_coding_given=st.booleans(),
    n_blank=st.integers(0, 2),
    n_unknown=st.sampled_from([0, 0, 1, 18]),
    trained_coding=st.sampled_from([None, *CODINGS]),
    seed=st.integers(0, 99),
).filter(lambda file: (file.instrument, file.spelling) != ("qchat25", "yes-no"))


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
    frame, _ = written(File(instrument, "words", 12, 6, False, False, 0, 0, None, 0))
    cohort = read_cohort(frame.assign(diagnosis=[0, 1] * 6))
    return Intake.of(cohort, cohort.items)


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
        coding=file.coding,
    )
    return cohort.frame[list(cohort.items)].set_axis(cohort.frame.index - 1)


def score(frame, file):
    return score_answers(frame, coding=file.coding).points


def predict(frame, file):
    schema = replace(schema_of(file.instrument), coding=file.trained_coding)
    options = ItemOptions(coding=file.coding)
    return pd.DataFrame(read_inputs(load_table(frame), schema, options).values())


def attempt(read, frame, file):
    """Give the points, or the option that is asked for."""
    try:
        return read(frame, file)
    except InputError as error:
        return error.option


def are_equal(points, expected):
    return np.array_equal(points, np.asarray(expected)[points.index], equal_nan=True)


@given(FILES)
def test_every_purpose_gives_the_same_points(file):
    frame, meant = written(file)
    scored, studied, predicted = (attempt(read, frame, file) for read in (score, study, predict))
    numbers = frame.filter(like="_").apply(pd.to_numeric, errors="coerce")
    is_binary = set(numbers.stack().dropna()) in ({0}, {1}, {0, 1}) and not file.coding
    is_worded = file.spelling in ("words", "letters")
    is_asked = isinstance(scored, str)
    assert is_asked or are_equal(scored, meant)

    def assert_as_scored(points):
        assert isinstance(points, str) == is_asked
        assert points == scored if is_asked else are_equal(points, scored)

    if is_binary and not isinstance(studied, str):
        assert are_equal(studied, numbers)
    elif is_worded and file.n_unknown > 0.1 * (numbers.size - file.n_blank) and file.n_unknown > 9:
        assert studied == "instrument"
    else:
        assert_as_scored(studied)

    if not is_asked or isinstance(predicted, str):
        assert_as_scored(predicted)
    elif is_binary and numbers.size - file.n_blank >= 100 and (numbers == 0).any(axis=None):
        assert are_equal(predicted, numbers)
    else:
        assert file.trained_coding
        assert are_equal(predicted, score_answers(frame, coding=file.trained_coding).points)
