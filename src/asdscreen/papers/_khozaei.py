"""Khozaei et al. (2020). Its recordings are not at hand, so only its protocol can be run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from asdscreen import audio
from asdscreen.cohorts import DATASETS
from asdscreen.core import (
    Bools,
    Cohort,
    InputError,
    Plan,
    Progress,
    Reading,
    counted,
    listed,
    quoted,
)
from asdscreen.evaluation import Comparison
from asdscreen.instruments import SEXES
from asdscreen.papers._recipe import Claim, Headline, Note, Plot, Recipe, Rerun, printed_table
from asdscreen.study import Study, conduct_cry_study
from asdscreen.study.cries import (
    CITATION,
    SSI,
    Cries,
    CryUnits,
    hold_apart,
    holds_features,
    measure_units,
    read_units,
)
from asdscreen.tables import load_table

_N_TRAINED = 10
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
        is_boy = np.array([SEXES.of_word(str(sex)) == 1 for sex in people.frame[column.name]])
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


_MODELS = (SSI, "ssi-plain", "wsi-majority", "wsi-threshold")
_NO_AUDIO = "It needs the authors' recordings, which we do not have."
_TEST_SET = "Test set (%)"
_PUBLISHED = {
    _TEST_SET: """
        -     sensitivity specificity precision
        boys  85.7        100         92.85
        girls 71.4        100         85.71
    """,
    "Figure 3": """
        -          cries children
        mfcc7_vftd 27    8
        sone6_vftd 17    7
    """,
}
_NOT_AT_HAND = (
    ("Table 4", "second feature set", "We have the table's caption but not its list of features."),
    ("Table 7", "WSI against SSI", "We have the table's caption but not its figures."),
    ("Tables 3 and 8", "follow-up under 18 months", "It needs the authors' later assessments."),
)


class Khozaei(Recipe):
    id = "khozaei2020"
    name = "Khozaei et al. 2020"
    citation = CITATION
    steps = (
        "The published figures come from the abstract and the captions. None can be recomputed, "
        "and no figure from other recordings is set beside them.",
        "The protocol trains on 10 autistic and 10 other boys and tests on the other children, 42 "
        "in the paper. A split column in your own table overrides the draw. Children under 18 "
        "months are held apart.",
        "SSI's plain form follows the paper's outline; its linkage, cluster size and threshold are "
        "inferred, as is WSI's support vector machine. It clusters on all features at once, which "
        "can drown a sign that shows in only a few. Cries are cut automatically, and brought to "
        "one band and level.",
        "Without recordings in --data, they are simulated: a band flutters in some cries of the "
        "simulated cases. That sign is invented, so the figures say nothing about autism.",
    )
    headline = Headline("SSI's sensitivity in boys (%)", _TEST_SET, "boys", "sensitivity", SSI)

    def claims(self) -> Iterator[Claim]:
        for table, text in _PUBLISHED.items():
            for row, column, printed in printed_table(text):
                yield Claim(table, row, column, printed, reason=_NO_AUDIO)
        for table, row, reason in _NOT_AT_HAND:
            yield Claim(table, row, "all", "not at hand", reason=reason)

    def notes(self) -> Iterator[Callable[[], Note]]:
        yield partial(
            Note,
            "What was published",
            "SSI flagged 12 of 14 autistic boys, 5 of 7 autistic girls and none of 21 other "
            "children. With so few, the 95% intervals are 57–98%, 29–96% and, for specificity, "
            "84–100%. What the abstract calls precision equals accuracy.",
        )
        yield from (self._against_wsi, self._rules)

    def plots(self) -> dict[str, Callable[[], Plot]]:
        return {"ssi-against-wsi": self._plot}

    def reruns(self) -> dict[str, Callable[[], Rerun]]:
        return {"protocol": self._rerun}

    @cached_property
    def _attempt(self) -> Study | InputError:
        bench = self.bench
        plan = Plan(models=_MODELS, jobs=bench.n_jobs)
        try:
            units = protocol_units(bench.folder, plan, bench.progress)
            return conduct_cry_study(units, plan, bench.command, bench.progress)
        except InputError as error:
            return error

    def _ran(self) -> tuple[Study, Comparison, Cries]:
        study = self._attempt
        if isinstance(study, InputError):
            raise study
        if study.comparison is None or study.cries is None:
            raise TypeError("A study of cries has both parts.")
        return study, study.comparison, study.cries

    @property
    def _data(self) -> str:
        return (
            "simulated recordings" if self._ran()[0].cohort.source.simulated else "your recordings"
        )

    @cached_property
    def _tested(self) -> pd.DataFrame:
        """Count those `right` and in `all`, by model, measure and sex."""
        study, comparison, _ = self._ran()
        cohort, trials = study.cohort, comparison.trials
        sexes = [cohort.people.frame[c.name] for c in cohort.columns if c.meaning == "sex"]
        sex = sexes[0].astype(str).fillna("not recorded").iloc[trials.person] if sexes else None
        rows = pd.concat(
            pd.DataFrame(
                {
                    "model": model.learner.name,
                    "measure": pd.Series(trials.is_case).map(
                        {True: "Sensitivity", False: "Specificity"}
                    ),
                    "sex": "everyone" if sex is None else sex.to_numpy(),
                    "right": model.predictions.right,
                }
            )
            for model in comparison.models
        )
        counts = rows.groupby(["model", "measure", "sex"])["right"].agg(right="sum", all="size")
        return counts.reset_index()

    def _against_wsi(self) -> Note:
        totals = self._tested.groupby(["model", "measure"])[["right", "all"]].sum()
        sentences = []
        for model in totals.index.unique("model"):
            (found, cases), (passed, others) = totals.loc[model].to_numpy()
            sentences.append(
                f"{model} flags {found} of {cases} cases and {others - passed} of {others} others."
            )
        if bound := self._ran()[2].best_chance:
            sentences.append(
                "The paper's best-chance threshold, tuned on the test set and so only an upper "
                f"bound, would give WSI an accuracy of {bound.accuracy:.3f}."
            )
        return Note(f"On {self._data}", " ".join(sentences))

    def _rules(self) -> Note:
        study, _, cries = self._ran()
        found = listed(
            f"{rule.feature} {rule.side} {rule.threshold:.4g}, which sets apart {rule.units} cries "
            f"of {rule.cases} training cases"
            for rule in cries.rules.itertuples()
        )
        sentences = [f"SSI's rules: {found or 'nothing found'}."]
        if cries.permutation:
            sentences.append(f"Its permutation test by child gives p = {cries.permutation.p:.2g}.")
        if len(younger := cries.children_in("younger")):
            sentences.append(
                f"It flags {younger['flagged'].sum()} of the {len(younger)} children under "
                f"{cries.younger_than} months."
            )
        if n_children := len(cries.children_in("no-cry")):
            sentences.append(
                f"No usable cry, so no result: {counted(n_children, 'child', 'children')}."
            )
        sentences += [f.message for f in study.audit.findings if f.code == "recording-confound"]
        return Note(f"Rules from {self._data}", " ".join(sentences))

    def _plot(self) -> Plot:
        tested = self._tested
        points = tested.assign(value=tested["right"] / tested["all"])
        points = points.rename(columns={"measure": "panel", "model": "row", "sex": "series"})
        return Plot(
            "dots",
            f"SSI against WSI in the test set, by sex, as in the paper's table 7, on {self._data}.",
            points[["panel", "row", "series", "value", "right", "all"]],
            "Simulated data." if self._ran()[0].cohort.source.simulated else "",
        )

    def _rerun(self) -> Rerun:
        study, comparison, _ = self._ran()
        [fold] = comparison.trials.folds
        method = f"Trained on {len(fold.train)} children and tested on {len(fold.test)}."
        if study.cohort.source.simulated:
            method += (
                " The recordings are simulated, with an invented sign, so this shows that the "
                "method runs and says nothing about autism. --data takes real ones."
            )
        return Rerun(f"The protocol on {self._data}", method, study)
