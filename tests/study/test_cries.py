import json
import logging

import numpy as np
import pandas as pd
import pytest

import asdscreen
from asdscreen import InputError, audio
from asdscreen.evaluation import CrossValidation
from asdscreen.report.parts._cries import describe_feature
from asdscreen.study.cries._ssi import shuffle_outcomes

FEATURES = [f"mfcc{number}_vftd" for number in range(1, 13)]
QUICK = {"models": "wsi-majority", "folds": 3, "repeats": 1, "permutations": 0}
SPLIT = {"models": "wsi-majority", "permutations": 0}


def units(n_children=48, sign=8.0, seed=0):
    """Six simulated units a child. Two of each even-numbered child's stand out on MFCC 7."""
    random = np.random.default_rng(seed)
    child = np.arange(6 * n_children) // 6
    frame = pd.DataFrame(random.normal(size=(len(child), 12)), columns=FEATURES)
    frame["mfcc7_vftd"] += sign * (child % 2 == 0) * (frame.index % 6 < 2)
    return frame.assign(
        file=[f"secret{number}.wav" for number in child],
        child=[f"secret{number}" for number in child],
        outcome=np.where(child % 2, "TD", "ASD"),
        sex=np.where(child % 4 < 2, "m", "f"),
        start=frame.index % 6 + 9.0 * (child % 2),
        recording_level=random.normal(-20, 3, n_children)[child],
    )


def codes(study):
    return [finding.code for finding in study.findings]


@pytest.fixture(scope="module")
def study():
    return asdscreen.run_cry_study(units(), **QUICK | {"permutations": 39})


def test_only_acoustic_columns_are_features(study):
    assert list(study.cohort.features) == FEATURES
    assert study.cries.rules[
        ["feature", "side", "cases", "others", "folds"]
    ].to_numpy().tolist() == [["mfcc7_vftd", "above", 24, 0, 3]]
    assert {group.level: group.n_people for group in study.cries.by_sex} == {"m": 24, "f": 24}


def test_a_sex_with_too_few_for_rates_is_still_counted():
    study = asdscreen.run_cry_study(units(28), **QUICK)
    assert all(group.is_too_small for group in study.cries.by_sex)
    assert study.cries.flagged_by_sex == {"m": [7, 0], "f": [7, 0]}
    assert "<td>7 of 7</td>" in study.to_html()


def test_the_permutation_test_and_the_children_agree_with_the_loop():
    study = asdscreen.run_cry_study(units(sign=4.5), **QUICK | {"repeats": 2, "permutations": 39})
    [ssi] = [m.predictions for m in study.comparison.models if m.learner.id == "ssi"]
    assert study.cries.permutation.auc == pytest.approx(ssi.fold_auc[:3].mean())
    assert study.cries.permutation.p == 1 / 40
    first = ssi.to_frame().query("repeat == 1").sort_values("person")
    assert first["flagged"].tolist() == study.children["flagged"].tolist()


def test_shuffles_keep_each_folds_cases_and_keep_copies_together(make_cohort):
    cohort = make_cohort({"x": range(40)}, np.arange(40) < 16, group=np.arange(40) // 2)
    people = cohort.people
    folds = CrossValidation(4, 1).split(cohort, 0)
    outcomes = shuffle_outcomes(people, folds, 50, seed=0)
    assert all((outcomes[:, fold.test].sum(axis=1) == 4).all() for fold in folds)
    assert (outcomes[:, ::2] == outcomes[:, 1::2]).all()
    assert len(np.unique(outcomes, axis=0)) > 45


def test_noise_gives_no_rule_and_no_claim():
    study = asdscreen.run_cry_study(units(sign=0), **QUICK | {"permutations": 39})
    assert study.cries.rules.empty
    assert study.cries.permutation.p > 0.05
    assert "recording-confound" not in codes(study)
    assert "Nothing found" in study.to_html()


def test_best_chance_is_only_a_labelled_bound(study):
    board = study.leaderboard.set_index("model")
    assert set(board.index) == {"ssi", "wsi-majority"}
    assert study.cries.best_chance.accuracy >= board.loc["wsi-majority", "accuracy"]
    assert "upper bound" in repr(study)


@pytest.mark.parametrize("name_children", [False, True])
def test_saved_results_name_no_child_unless_asked(tmp_path, name_children):
    asdscreen.run_cry_study(units(), name_children=name_children, **QUICK).save(tmp_path)
    naming = [p.name for p in tmp_path.rglob("*") if p.is_file() and b"secret" in p.read_bytes()]
    assert naming == ["children.csv"] * name_children
    drawn = {path.stem for path in (tmp_path / "figures").iterdir()}
    assert drawn >= {"cry-scatter", "flagged-units", "spectrogram"}
    assert "A simulated recording" in (tmp_path / "figures/spectrogram.svg").read_text("utf-8")


def test_a_split_column_is_honoured_and_rules_come_from_its_training_set():
    table = units().assign(Set=np.repeat(["Train"] * 20 + ["test"] * 28, 6))
    study = asdscreen.run_cry_study(table, **SPLIT)
    [fold] = study.comparison.trials.folds
    assert fold.train.tolist() == list(range(20))
    assert study.cries.rules["cases"].tolist() == [10]
    assert study.children["flagged"].isna().tolist() == [True] * 20 + [False] * 28


@pytest.mark.parametrize(
    ("split", "message"),
    [
        (["train"] * 121 + ["test"] * 167, "one person on both sides, first in data row 122"),
        (["train"] * 120 + ["test"] * 162 + ["dev"] * 6, "'dev' in data row 283"),
        (["train"] * 282 + ["test"] * 6, "at least 2 of each"),
    ],
)
def test_a_faulty_split_is_refused(split, message):
    with pytest.raises(InputError, match=message):
        asdscreen.run_cry_study(units().assign(split=split), **SPLIT)


def test_younger_children_are_scored_but_never_learnt_from():
    table = units().assign(age=np.repeat([12] * 8 + [30, 40] * 20, 6))
    table.loc[:11, "outcome"] = None
    study = asdscreen.run_cry_study(table, **QUICK)
    assert study.cohort.n_people == 40
    assert study.cries.younger.to_numpy().tolist() == [
        ["case", 3, 3],
        ["other", 3, 0],
        ["unknown", 2, 1],
    ]
    assert json.dumps(study.to_dict()["cries"]["younger"])
    assert asdscreen.run_cry_study(table, younger_than=0, **QUICK).cohort.n_people == 46


def test_a_study_of_infants_keeps_them():
    table = units().assign(age_months=np.repeat([3, 5, 7, 9, 11, 13, 15, 20] * 6, 6))
    assert asdscreen.run_cry_study(table, **QUICK).cohort.n_people == 48
    with pytest.raises(InputError, match="too few are left"):
        asdscreen.run_cry_study(table, younger_than=24, **QUICK)


def test_a_recording_filed_under_two_children_stays_on_one_side():
    table = units()
    table.loc[12:17, FEATURES] = table.loc[:5, FEATURES].to_numpy()
    study = asdscreen.run_cry_study(table, **QUICK)
    assert study.cohort.people.group[0] == study.cohort.people.group[2]
    assert "duplicate-rows" in codes(study)


@pytest.mark.parametrize("column", ["Device", "recording_container", "recording_level", None])
def test_a_confound_is_raised_and_is_not_called_circular(column):
    table = units(sign=0)
    is_case = table["outcome"] == "ASD"
    if column is None:
        table = table[is_case | (table.index % 6 < 3)]
    elif column == "recording_level":
        table[column] += 8 * is_case
    else:
        table[column] = np.where(is_case, "caf", "3gp")
    study = asdscreen.run_cry_study(table, **QUICK)
    [finding] = [each for each in study.findings if each.code == "recording-confound"]
    assert (finding.severity, finding.columns) == ("critical", (column,) if column else ())
    assert not study.is_circular


def test_a_strong_feature_is_kept_and_is_not_called_circular():
    table = units(200, sign=0)
    table["mfcc3_vftd"] += 20 * (table["outcome"] == "ASD")
    study = asdscreen.run_cry_study(table, **QUICK)
    assert study.cries.rules["feature"].tolist() == ["mfcc3_vftd"]
    assert not study.is_circular


def test_a_folder_of_recordings_with_a_child_who_gave_no_cry(tmp_path, caplog):
    marked = pd.Series([True, False] * 6)
    made = audio.simulate_recordings(pd.DataFrame(index=marked.index), marked, tmp_path)
    for path, is_marked in zip(made.paths, marked, strict=True):
        folder = tmp_path / "cries" / ("ASD" if is_marked else "TD") / path.stem
        folder.mkdir(parents=True)
        shown = path.rename(folder / "1.wav")
    (tmp_path / "cries/ASD/quiet").mkdir()
    (tmp_path / "cries/ASD/quiet/1.wav").touch()
    with caplog.at_level(logging.WARNING):
        study = asdscreen.run_cry_study(tmp_path / "cries", sets="vftd", spectrogram=shown, **QUICK)
    assert "ASD/quiet/1.wav: the file is empty" in caplog.text
    assert study.cohort.n_people == 12
    assert study.cries.settings == audio.CrySettings(feature_sets=("vftd",))
    [quiet] = study.cries.children_in("no-cry").itertuples()
    assert (quiet.child, quiet.outcome, quiet.flagged) == ("quiet", 1, pd.NA)
    assert not study.cries.spectrogram.is_simulated
    assert study.run.command.startswith("asdscreen cry study cries --sets vftd")
    with pytest.raises(InputError, match="needs each child's outcome"):
        asdscreen.run_cry_study(tmp_path / "cries/ASD")


@pytest.mark.parametrize(
    ("absent", "options", "message"),
    [
        (["child", "file"], {}, "which child each cry is from"),
        ([], {"drop": "mfcc77_vftd"}, "Did you mean 'mfcc7_vftd'"),
        ([], {"band": "200-7000"}, "already measured"),
        ([], {"labels": ".", "write_labels": "new"}, "leave out --labels and --write-labels"),
        ([], {"younger_than": 12}, "needs ages"),
        ([], {"permutations": -1}, "--permutations must be"),
        ([], {"spectrogram": "absent.wav"}, "no such file"),
    ],
)
def test_bad_input_names_its_remedy(absent, options, message):
    with pytest.raises(InputError, match=message):
        asdscreen.run_cry_study(units().drop(columns=absent), **QUICK | options)


def test_a_cry_with_no_child_is_refused():
    table = units()
    table.loc[4, "child"] = None
    with pytest.raises(InputError, match="data row 5 has no child"):
        asdscreen.run_cry_study(table, **QUICK)


def test_every_feature_has_words():
    words = {describe_feature(name) for name in audio.feature_names(audio.CrySettings())}
    assert len(words) == len(audio.feature_names(audio.CrySettings()))
    assert "the maximum of the change in pitch" in words
