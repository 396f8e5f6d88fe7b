"""Cries for the protocol of Khozaei et al. (2020): the user's, or else simulated ones."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from asdscreen import audio
from asdscreen.cohorts import DATASETS
from asdscreen.core import Bools, Cohort, InputError, Plan, Progress, Reading, quoted
from asdscreen.study.cries import CryUnits, hold_apart, holds_features, measure_units, read_units
from asdscreen.tables import load_table

_N_TRAINED = 10
_BOY = ("m", "male", "boy")
# The paper's design: each group's outcome, sex, side and number of children.
_SIMULATED = (
    ("case", "male", "train", 10),
    ("control", "male", "train", 10),
    ("case", "male", "test", 14),
    ("control", "male", "test", 14),
    ("case", "female", "test", 7),
    ("control", "female", "test", 7),
)


def protocol_units(data: Path | None, plan: Plan, progress: Progress) -> CryUnits:
    """Give units with a split column: the user's own, or the paper's."""
    if (source := data and _source_in(data)) is None:
        return _simulated(plan, progress)
    units = read_units(source, Reading(), plan, progress=progress)
    cohort, _ = hold_apart(units.table, units.reading, None)
    if any(column.meaning == "split" for column in cohort.columns):
        return units
    is_trained = pd.Series(_draw_training(cohort)[cohort.person], cohort.frame.index)
    split = is_trained.map({True: "train", False: "test"}).astype("category")
    return replace(units, table=replace(units.table, frame=units.table.frame.assign(split=split)))


def _source_in(folder: Path) -> Path | None:
    """Give the folder's one table of cries, or else the folder, unless it is the other papers'."""
    public = {Path(dataset.file).stem for dataset in DATASETS.values()}
    paths = sorted(folder.iterdir())
    tables = [path for path in paths if path.stem not in public and _is_about_cries(path)]
    if len(tables) > 1:
        names = quoted(table.name for table in tables)
        raise InputError(f"{names} could each list the cries. Keep one in the folder.", "data")
    if tables:
        return tables[0]
    return None if any(path.stem in public for path in paths) else folder


def _is_about_cries(path: Path) -> bool:
    if path.suffix.lower() != ".csv":
        return False
    table = load_table(path)
    return holds_features(table) or audio.names_recordings(table)


def _simulated(plan: Plan, progress: Progress) -> CryUnits:
    groups = pd.DataFrame(_SIMULATED, columns=["outcome", "sex", "split", "n"])
    children = groups.loc[groups.index.repeat(groups.pop("n"))].reset_index(drop=True)
    with TemporaryDirectory() as folder:
        recordings = audio.simulate_recordings(
            children, children["outcome"] == "case", Path(folder)
        )
        reading = Reading(outcome_source="simulated")
        return measure_units(recordings, reading, plan, audio.CrySettings(), progress)


def _draw_training(cohort: Cohort) -> Bools:
    """Draw ten boys of each outcome, or ten children where nobody is called a boy."""
    people = cohort.people
    may_train = np.ones(cohort.n_people, dtype=bool)
    for column in (column for column in cohort.columns if column.meaning == "sex"):
        is_boy = people.frame[column.name].astype(str).str.casefold().isin(_BOY).to_numpy()
        may_train = is_boy if is_boy.any() else may_train
    random, is_trained = np.random.default_rng(0), np.zeros_like(may_train)
    for side in (people.is_case, ~people.is_case):
        pool = np.flatnonzero(may_train & side)
        if len(pool) < _N_TRAINED or side.sum() < _N_TRAINED + 2:
            raise InputError(
                f"{cohort.source.name}: the protocol needs {_N_TRAINED} boys of each outcome to "
                "train on, and two more children of each to test on. Give a split column of your "
                "own, or use 'asdscreen cry study'.",
                "data",
            )
        is_trained[random.choice(pool, _N_TRAINED, replace=False)] = True
    return is_trained
