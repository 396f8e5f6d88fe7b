"""What a study says of its units and the sound around them, and the order of a review."""

import numpy as np
import pandas as pd
import pytest

import asdscreen
from asdscreen import audio
from asdscreen.core import Plan, Reading
from asdscreen.study import cries

QUICK = {"models": "ssi", "folds": 3, "repeats": 1, "permutations": 0, "sets": "vftd"}


def recorded(folder, change=lambda samples: [samples]):
    """Give eight and eight simulated children, with the first group's recordings changed."""
    for seed in range(16):
        group, samples = "TD" if seed % 2 else "ASD", audio.simulate_crying(seed)[: 5 * audio.RATE]
        (child := folder / group / f"child{seed}").mkdir(parents=True)
        for number, each in enumerate([samples] if seed % 2 else change(samples)):
            audio.write_samples(child / f"{number}.wav", each)
    return folder


def murmur(n_samples):
    """A low voice, which is never a cry."""
    return 0.02 * (np.arange(n_samples) * 130 / audio.RATE % 1 - 0.5)


@pytest.mark.parametrize(
    ("change", "fact", "words"),
    [
        (lambda cry: [cry + murmur(len(cry))], "recording_pause_voicing", "between cries"),
        (lambda cry: [cry, murmur(len(cry))], "recording_cry_share", "taken as crying"),
    ],
)
def test_the_audit_hears_the_sound_that_is_not_crying(tmp_path, change, fact, words):
    study = asdscreen.run_cry_study(recorded(tmp_path, change), **QUICK)
    finding = study.audit.find("recording-confound")
    assert (finding.severity, finding.evidence["auc"]) == ("critical", 1)
    assert fact in finding.columns
    assert words in finding.message
    assert fact not in study.cohort.features


def test_the_report_says_where_the_units_came_from(tmp_path):
    source, labels = recorded(tmp_path / "cries"), tmp_path / "labels"
    detected = asdscreen.run_cry_study(source, write_labels=labels, **QUICK)
    marked = asdscreen.run_cry_study(source, labels=labels, **QUICK)
    assert detected.audit.find("recording-confound") is None
    said = [{s["label"]: s["text"] for s in each.summary} for each in (detected, marked)]
    assert "detected automatically" in said[0]["Cry units"]
    assert "marked by the user" in said[1]["Cry units"]
    pd.testing.assert_frame_equal(marked.predictions, detected.predictions)
    assert marked.model.cry_settings == detected.model.cry_settings


def test_a_review_starts_with_the_flagged_and_as_many_from_the_other_group(tmp_path):
    children = pd.DataFrame({"outcome": ["ASD", "TD"] * 8})
    recordings = audio.simulate_recordings(children, children["outcome"] == "ASD", tmp_path)
    settings = audio.CrySettings(feature_sets=("vftd",))
    units = cries.measure_units(recordings, Reading(), Plan(), settings)
    units.found.results[1].margins[0] = 0.1
    order, n_first = cries.review_order(units)
    table = units.found.units
    study = asdscreen.run_cry_study(table, **QUICK | {"sets": None, "save_model": "ssi"})
    flagged = np.flatnonzero(study.model.predict(table).units["flagged"])
    doubtful = (table["child"] == "simulated-2").idxmax()
    assert sorted(order) == list(range(len(table)))
    assert len(flagged) > 8
    assert {*flagged, doubtful} <= set(order[:n_first])
    n_cases = (table["outcome"][order[:n_first]] == "ASD").sum()
    assert n_cases == len(flagged)
    assert n_first - n_cases in (n_cases, n_cases + 1)
