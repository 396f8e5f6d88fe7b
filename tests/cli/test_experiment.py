import shlex

import pandas as pd


def test_several_files_give_the_experimenters_table(run, shared, tmp_path):
    files = [shared / f"data/arff/{name}.arff" for name in ("vote", "weather.nominal")]
    options = ("--weka", "--models", "weka-nb,c45", "--baseline", "c45", "--repeats", 2)
    done = run("compare", *files, *options, "--json", "--out", "both")
    assert [each["run"]["file"] for each in done.data["files"]] == [file.name for file in files]
    cells = pd.DataFrame(done.data["experiment"]["cells"]).query("metric == 'accuracy'")
    assert cells.verdict.tolist() == ["worse", "baseline", "no clear difference", "baseline"]
    assert len(pd.read_csv(tmp_path / "both/tables/experiment.csv")) == 8
    assert 'href="1-vote/report.html"' in (tmp_path / "both/report.html").read_text(
        encoding="utf-8"
    )
    assert (tmp_path / "both/2-weather.nominal/predictions.csv").exists()
    assert "0/1/1" in run("compare", *files, *options).out


def test_without_weka_the_sum_is_the_baseline_and_tests_are_adjusted(run, simulated_file):
    done = run(
        "compare",
        simulated_file,
        simulated_file,
        "--models",
        "c45,mlp",
        "--repeats",
        1,
        "--folds",
        3,
        "--json",
    )
    experiment = done.data["experiment"]
    assert (experiment["baseline"], experiment["p_adjusted"]) == ("sum", True)
    assert len({cell["file"] for cell in experiment["cells"]}) == 2
    assert all(cell["value"] > 0.5 for cell in experiment["cells"])


def test_the_seed_is_one_unless_given_and_the_rerun_command_says_which(run, shared):
    file = shared / "data/arff/labor.arff"
    options = ("--weka", "--models", "c45", "--repeats", 1, "--json")
    usual, zero = (run("compare", file, *options, *seed).data for seed in ((), ("--seed", 0)))
    assert (usual["run"]["seed"], zero["run"]["seed"]) == (1, 0)
    again = run("compare", file, *shlex.split(zero["run"]["command"])[3:], "--json").data
    assert again["experiment"] == zero["experiment"] != usual["experiment"]
