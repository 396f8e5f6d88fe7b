import io

import pandas as pd
import pytest

import asdscreen
from asdscreen import audio


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cries")
    children = pd.DataFrame(
        {"outcome": ["ASD", "TD"] * 2, "device": ["=a", "=a", "b", "b"], "age": [20, 31, 25, 40]}
    )
    table = audio.simulate_recordings(children, children["outcome"] == "ASD", folder).table
    (folder / "empty.wav").touch()
    table.loc[4] = {"file": "empty.wav", "child": "x", "outcome": "TD", "device": "b", "age": 22}
    table.to_csv(folder / "list.csv", index=False)
    return folder / "list.csv"


def test_rows_go_to_standard_output_and_causes_to_standard_error(run, manifest, tmp_path):
    result = run("cry", "features", manifest, "--sets", "vftd")
    units = pd.read_csv(io.StringIO(result.out))
    assert result.status == 0
    assert list(units)[:7] == ["file", "child", "outcome", "device", "age", "start", "end"]
    assert set(units["device"]) == {"'=a", "b"}
    assert "Left out empty.wav: the file is empty." in result.err
    assert "no result, for 1 child" in result.err
    assert not list(tmp_path.iterdir())


def test_the_saved_table_offers_models_only_its_acoustic_features(run, manifest):
    for _ in range(2):
        assert run("cry", "features", manifest, "--out", "f.csv").status == 0
    cohort = asdscreen.read_cohort("f.csv", person="child")
    assert {"mfcc7_vftd", "sone6_vftd"} < set(cohort.features)
    assert set(cohort.features) <= set(audio.feature_names(audio.CrySettings()))


def test_out_replaces_no_input_and_no_other_file(run, manifest, tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    for path in (manifest, manifest.with_name("simulated-1.wav"), tmp_path / "mine.csv"):
        before = path.read_bytes()
        assert run("cry", "features", manifest, "--out", path).status == 2
        assert path.read_bytes() == before


def test_a_source_without_a_cry_writes_nothing(run, manifest, tmp_path):
    result = run("cry", "features", manifest.with_name("empty.wav"), "--out", "f.csv")
    assert (result.status, result.out) == (2, "")
    assert "no recording gave a cry" in result.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "option", [("--band", "wide"), ("--band", "200-20000"), ("--sets", "is10"), ("--jobs", "0")]
)
def test_a_bad_option_is_named(run, manifest, option):
    result = run("cry", "features", manifest, *option)
    assert result.status == 2
    assert option[0] in result.err
