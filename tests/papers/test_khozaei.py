import numpy as np
import pandas as pd
import pytest

import asdscreen


def test_the_protocol_runs_on_simulated_recordings_and_reproduces_nothing():
    result = asdscreen.reproduce_paper("khozaei2020")
    assert set(result.cells["status"]) == {"unavailable"}
    assert {"second feature set", "follow-up under 18 months"} < set(result.cells["row"])
    [paper] = result.papers
    rerun = paper.reruns["protocol"]
    [fold] = rerun.study.comparison.trials.folds
    assert (len(fold.train), len(fold.test)) == (20, 42)
    accuracy = {m.learner.id: m.metrics["accuracy"].value for m in rerun.study.comparison.models}
    assert accuracy["ssi"] >= 0.9 > accuracy["wsi-majority"]
    labels = [rerun.title, *(note.label for note in paper.notes[1:])]
    assert all("simulated" in label for label in labels)
    assert [plot.caveat for plot in paper.plots.values()] == ["Simulated data."]


def own_table(folder, n_children):
    child = np.arange(4 * n_children) // 4
    values = np.random.default_rng(0).normal(size=(len(child), 2))
    table = pd.DataFrame(values, columns=["mfcc7_vftd", "sone6_vftd"])
    table = table.assign(child=child, outcome=child % 2, sex=np.where(child < 8, "F", "M"))
    table.to_csv(folder / "recordings.csv", index=False)


def test_on_own_data_it_trains_on_ten_and_ten_boys(tmp_path):
    own_table(tmp_path, 40)
    study = (
        asdscreen.reproduce_paper("khozaei2020", data=tmp_path).papers[0].reruns["protocol"].study
    )
    trained = study.cohort.people.frame.iloc[study.comparison.trials.folds[0].train]
    assert trained.groupby(["sex", "outcome"]).size().to_dict() == {("M", 0): 10, ("M", 1): 10}
    assert not study.cohort.source.simulated


def test_too_few_boys_are_refused(tmp_path):
    own_table(tmp_path, 26)
    with pytest.raises(asdscreen.InputError, match="needs 10 boys of each outcome"):
        asdscreen.reproduce_paper("khozaei2020", data=tmp_path)
