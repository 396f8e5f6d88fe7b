import pandas as pd

from asdscreen import audio

QUICK = ("--models", "ssi", "--folds", 2, "--repeats", 1, "--permutations", 0, "--json")


def test_recordings_and_their_features_give_the_same_study(run, tmp_path):
    children = pd.DataFrame({"outcome": ["ASD", "TD"] * 4})
    made = audio.simulate_recordings(children, children["outcome"] == "ASD", tmp_path)
    made.table.to_csv("list.csv", index=False)
    assert run("cry", "features", "list.csv", "--sets", "vftd", "--out", "units.csv").status == 0
    direct = run("cry", "study", "list.csv", "--sets", "vftd", *QUICK).data
    saved = run("cry", "study", "units.csv", *QUICK).data
    assert saved["cohort"]["features"] == direct["cohort"]["features"]
    assert saved["cries"]["settings"] == direct["cries"]["settings"]
    assert saved["cries"]["settings"]["feature_sets"] == ["vftd"]
    assert saved["leaderboard"][0]["auc"] == direct["leaderboard"][0]["auc"]
    assert (tmp_path / "units-study/report.html").exists()


def test_a_stopped_study_resumes_and_tidies_up(run, tmp_path, caplog):
    children = pd.DataFrame({"outcome": ["ASD", "TD"] * 2})
    made = audio.simulate_recordings(children, children["outcome"] == "ASD", tmp_path)
    made.table.to_csv("list.csv", index=False)
    assert "too few for 10 folds" in run("cry", "study", "list.csv", "--sets", "vftd").err
    assert run("cry", "study", "list.csv", "--sets", "vftd", *QUICK).status == 0
    assert "Resumed: 4 files" in caplog.text
    assert [path.name for path in tmp_path.glob("list-*")] == ["list-study"]


def test_a_value_with_a_comma_is_one_value(run, tmp_path):
    children = pd.DataFrame({"outcome": ["A, seen", "B, seen"] * 2})
    made = audio.simulate_recordings(children, children["outcome"] == "A, seen", tmp_path)
    made.table.to_csv("list.csv", index=False)
    assert run("cry", "features", "list.csv", "--sets", "vftd", "--out", "units.csv").status == 0
    for source in ("list.csv", "units.csv"):
        study = run("cry", "study", source, "--positive", "A, seen", *QUICK).data
        assert study["cohort"]["positive"] == "A, seen"
