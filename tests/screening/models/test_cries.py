import wave
from pathlib import Path

import pandas as pd
import pytest

import asdscreen
from asdscreen import audio


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cries")
    children = pd.DataFrame({"outcome": ["autistic", "non-autistic"] * 6})
    recordings = audio.simulate_recordings(children, children["outcome"] == "autistic", folder)
    units = audio.extract_features(recordings, audio.CrySettings(feature_sets=("vftd",))).units
    study = asdscreen.run_cry_study(
        units, models="ssi", save_model="ssi", folds=3, repeats=1, permutations=0
    )
    study.model.save(folder / "model.asdmodel")
    return asdscreen.load_model(folder), recordings, units


def test_recordings_and_their_features_give_the_same_one_result_a_child(simulated):
    model, recordings, units = simulated
    found = model.predict(units.sample(frac=1, random_state=0))
    by_child = found.results.set_index("child")
    assert len(by_child) == 12
    flagged = found.units.groupby("child")["flagged"].any()
    assert flagged.to_dict() == (by_child["result"] == "refer").to_dict()
    alone = model.predict(recordings.paths[0])
    assert alone.results["score"][0] == pytest.approx(by_child["score"]["simulated-1"], abs=1e-9)
    assert {"file", "start", "end", "flagged"} <= set(alone.units)


def test_no_cry_gives_no_result(simulated, tmp_path):
    with wave.open(str(tmp_path / "quiet.wav"), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(64_000))
    [result] = simulated[0].predict(tmp_path / "quiet.wav").results.itertuples()
    assert (result.result, result.units) == ("incomplete", 0)
    assert "No usable cry" in result.result_text


def test_features_from_another_analysis_are_refused(simulated):
    model, _, units = simulated
    other = str(audio.CrySettings(high_hz=7000, feature_sets=("vftd",)))
    with pytest.raises(asdscreen.InputError, match=r"measured as 'v. 200-7000"):
        model.predict(units.assign(recording_analysis=other))


def test_cries_picked_out_in_another_way_are_screened_with_a_warning(simulated):
    model, _, units = simulated
    marked = str(audio.CrySettings(feature_sets=("vftd",), labels="marked"))
    found = model.predict(units.assign(recording_analysis=marked))
    assert "these were marked by a user" in found.messages[0]
    pd.testing.assert_frame_equal(found.results, model.predict(units).results)
    assert not any("learnt from cries" in said for said in model.predict(units).messages)


def test_a_released_model_still_gets_the_released_analysis(simulated):
    fixtures = Path(__file__).with_name("fixtures")
    model = asdscreen.load_model(fixtures / "cry-rules.asdmodel")
    stored = pd.read_csv(fixtures / "cry-features.csv")
    files = stored["file"].unique()
    listed = simulated[1].table.assign(file=list(map(str, simulated[1].paths)))[: len(files)]
    assert model.cry_settings.method == 2
    again, expected = (model.predict(source).results for source in (listed, stored))
    assert again["units"].tolist() == expected["units"].tolist()
    assert again["score"].tolist() == pytest.approx(expected["score"].tolist(), abs=1e-3)


def test_validation_counts_children(simulated):
    model, recordings, units = simulated
    listed = recordings.table.assign(file=list(map(str, recordings.paths)))
    assert model.validate(units).validation.n_people == 12
    assert model.validate(listed[:4]).validation.n_people == 4


def test_options_that_a_model_of_cries_would_ignore_are_refused(simulated):
    model, _, units = simulated
    for name, value in {"items": "a,b", "answers": "1,2", "join": units}.items():
        with pytest.raises(asdscreen.InputError, match=f"--{name} is for answers"):
            model.validate(units, **{name: value})
