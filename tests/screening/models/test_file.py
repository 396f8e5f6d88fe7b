"""Model files: equal scores, old files and hostile ones. `fixtures/make.py` describes the old."""

import json
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import asdscreen
from asdscreen import audio
from asdscreen.cli import main
from asdscreen.learners import Training, stored_forms
from asdscreen.learners._catalogue import CATALOGUE
from asdscreen.screening.models import _file, _format, write_model

FIXTURES = Path(__file__).parent / "fixtures"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())
PEOPLE, CRIES = FIXTURES / "people.csv", FIXTURES / "cry-features.csv"
PREPARED = ("lr+factors", "c45+factors", "weka-nb+impute", "rf+top-4", "points+corr-0.2")
ODD_VALUES = (None, True, -1, 0, 1, 2, 3, 10**6, 2**70, 0.5, 1e308, "nan", "x", "\ud800", [], {})


@pytest.fixture(scope="module")
def cohort(people):
    return asdscreen.read_cohort(people, features="all", coding="points")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("label", ["sum", "cutoff", *CATALOGUE, *PREPARED])
def test_a_saved_model_scores_as_the_fitted_one(label, people, cohort, fit, tmp_path):
    if label.startswith("ssi"):  # It finds no rule unless some cases lie far out.
        people = people.assign(weight=people["weight"].fillna(11) + 9 * cohort.is_case)
        cohort = asdscreen.read_cohort(people[["weight", cohort.outcome.column]], keep="weight")
    model, learner = fit(cohort, label)
    training = Training.on_everyone(cohort, seed=0)
    fitted = training.fit(learner)
    score, flagged = fitted.predict(fitted.view.inputs(training.sample))
    write_model(model, tmp_path / "model.asdmodel")
    shuffled = people.sample(frac=1, axis=1, random_state=0).rename(columns=str.upper)
    results = asdscreen.load_model(tmp_path).predict(shuffled).results
    known = results["score"].notna()
    assert known.mean() > 0.9
    np.testing.assert_allclose(results["score"][known], score[known], rtol=0, atol=1e-9)
    is_decided = results["result"] != "incomplete"
    assert is_decided[people.notna().all(axis=1)].all()
    assert ((results["result"] == "refer") == flagged)[is_decided].all()


def table_for(name):
    return CRIES if name.startswith("cry") else PEOPLE


def assert_as_released(results, name):
    expected = pd.DataFrame(EXPECTED[name])
    np.testing.assert_allclose(results["score"], expected["score"], rtol=0, atol=1e-9)
    assert results["result"].tolist() == expected["result"].tolist()
    assert results["reasons"].tolist() == expected["reasons"].tolist()


@pytest.mark.parametrize("name", [name for name in EXPECTED if name != "cry-no-rule"])
def test_a_released_file_gives_the_same_results(name):
    model = asdscreen.load_model(FIXTURES / f"{name}.asdmodel")
    assert_as_released(model.predict(table_for(name)).results, name)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_file_is_written_again_as_it_was(name, tmp_path):
    asdscreen.load_model(FIXTURES / f"{name}.asdmodel").save(tmp_path / "m")
    with (
        zipfile.ZipFile(FIXTURES / f"{name}.asdmodel") as old,
        zipfile.ZipFile(tmp_path / "m") as new,
    ):
        expected = json.loads(old.read("model.json")) | {"version": 3}
        expected["model"]["intake"]["definition"] = None
        assert json.loads(new.read("model.json")) == expected
        assert new.read("arrays.bin") == old.read("arrays.bin")


def test_a_released_model_takes_the_recordings_that_it_learnt_from(tmp_path):
    children = pd.DataFrame({"outcome": ["autistic", "non-autistic"]})
    recordings = audio.simulate_recordings(children, children["outcome"] == "autistic", tmp_path)
    model = asdscreen.load_model(FIXTURES / "cry-from-recordings.asdmodel")
    scores = [model.predict(path).results["score"][0] for path in recordings.paths]
    assert scores == pytest.approx(EXPECTED["cry-from-recordings"]["score"][:2], abs=1e-4)


def test_a_released_table_of_cries_gives_the_same_model(tmp_path):
    quick = ["--folds", "3", "--repeats", "1", "--permutations", "0", "--jobs", "1"]
    study = ["cry", "study", str(CRIES), "--models", "ssi", "--save-model", "ssi", *quick]
    assert main([*study, "--out", str(tmp_path / "study")]) == 0
    results = tmp_path / "results.csv"
    assert main(["predict", str(tmp_path / "study"), str(CRIES), "--out", str(results)]) == 0
    assert_as_released(pd.read_csv(results), "cry-rules")


def test_a_model_that_found_no_rule_gives_no_result():
    model = asdscreen.load_model(FIXTURES / "cry-no-rule.asdmodel")
    results = model.predict(CRIES).results
    assert set(results["result"]) == {"incomplete"}
    assert results["score"].isna().all()
    assert results["result_text"].str.startswith("This model found no rule").all()
    assert "Refers" not in str(model)
    with pytest.raises(asdscreen.InputError, match="nothing to validate"):
        model.validate(CRIES)


@pytest.mark.parametrize(
    ("library", "names"),
    [
        ("sklearn", ("sum", "points", "answer-weights", "lr+factors", "cart", "c45", "weka-ibk")),
        ("numba", ("sum", "points", "lr+factors", "mlp", "nb", "weka-smo", "weka-nb+impute")),
    ],
)
def test_a_model_loads_no_library_that_its_form_does_without(library, names):
    script = (
        "import sys, asdscreen\n"
        "for path in sys.argv[1:]:\n"
        "    model = asdscreen.load_model(path)\n"
        "    model.predict({each.name: None for each in model.inputs})\n"
        f"assert {library!r} not in sys.modules"
    )
    paths = [FIXTURES / f"{name}.asdmodel" for name in names]
    assert subprocess.run([sys.executable, "-c", script, *paths], check=False).returncode == 0


def test_every_stored_type_has_a_fixture():
    stored = "".join(json.dumps(unpacked(name)[0]) for name in EXPECTED)
    tags = [*_format.TAGS.values(), *(form.tag for form in stored_forms())]
    assert len(set(tags)) == len(tags)
    assert [tag for tag in tags if f'"type": "{tag}"' not in stored] == []


def unpacked(name):
    with zipfile.ZipFile(FIXTURES / f"{name}.asdmodel") as archive:
        return json.loads(archive.read("model.json")), bytearray(archive.read("arrays.bin"))


def packed(path, stored, arrays):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("model.json", json.dumps(stored))
        archive.writestr("arrays.bin", bytes(arrays))
    return path


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stored: stored.update(version=_file.VERSION + 1), "newer format .* Upgrade"),
        (lambda stored: stored.update(version=1), "not a model file"),
        (lambda stored: stored.update(format="other"), "not a model file"),
        (lambda stored: stored["model"].update(type="os.system"), "damaged"),
        (lambda stored: stored["model"]["intake"]["inputs"].pop(), "damaged: the sizes"),
        (
            lambda stored: stored["model"]["intake"]["inputs"][-1].update(
                kind="category", answers=list(map(str, range(20_001))), usual=[0, 0]
            ),
            "damaged: the categories",
        ),
        (
            lambda stored: stored["model"]["predictor"]["form"]["left"].update(shape=[10**12]),
            "outside the arrays",
        ),
    ],
)
def test_an_altered_file_is_refused(change, message, tmp_path):
    stored, arrays = unpacked("cart")
    change(stored)
    with pytest.raises(asdscreen.InputError, match=f"^m.asdmodel: .*{message}"):
        asdscreen.load_model(packed(tmp_path / "m.asdmodel", stored, arrays))


@pytest.mark.parametrize(
    ("part", "field", "value", "reason"),
    [
        ("card", "seed", True, "'seed' is of the wrong kind"),
        ("card", "seed", 1.0, "'seed' is of the wrong kind"),
        ("card", "seed", 2**53 + 1, "'seed' is of the wrong kind"),
        ("card", "name", None, "'name' is of the wrong kind"),
        ("card", "name", "\ud800", "not a model file"),
        ("card", "more", 1, "'card' has the wrong fields"),
        ("card", "targets", {"sensitivity": None, "specificity": None}, "'targets' is of the"),
        ("card", "targets", {"type": "targets", "sensitivity": None}, "has the wrong fields"),
        ("rule", "thresholds", [0.5], "'thresholds' is of the wrong kind"),
        ("predictor", "flags_above", "0.5", "'flags_above' is of the wrong kind"),
        ("predictor", "flags_above", 2**70, "'flags_above' is of the wrong kind"),
        ("predictor", "step", {"type": "sum"}, "'step' is of the wrong kind"),
        ("predictor", "form", {"type": "targets"}, "'form' is of the wrong kind"),
        ("predictor", "encoding", None, "the model's stages"),
        ("predictor", "gives_probability", False, "the model's scores"),
    ],
)
def test_a_field_that_is_not_as_declared_is_refused(part, field, value, reason, tmp_path):
    stored, arrays = unpacked("cart")
    stored["model"][part][field] = value
    with pytest.raises(asdscreen.InputError, match=reason):
        asdscreen.load_model(packed(tmp_path / "m", stored, arrays))


def test_a_vote_whose_kernel_overflows_gives_no_warning(tmp_path):
    stored, arrays = unpacked("cry-vote")
    place = stored["model"]["predictor"]["form"]["vectors"]
    np.frombuffer(arrays, place["dtype"], 1, place["at"])[0] = 1e300
    np.frombuffer(arrays, "<f8", 1, stored["model"]["predictor"]["form"]["spread"]["at"])[0] = 1e-9
    model = asdscreen.load_model(packed(tmp_path / "m", stored, arrays))
    assert len(model.predict(CRIES).results) == 10


def test_arrays_cannot_share_their_bytes(tmp_path):
    stored, arrays = unpacked("mlp")
    stored["model"]["predictor"]["form"]["weights"] *= 2
    with pytest.raises(asdscreen.InputError, match="outside the arrays"):
        asdscreen.load_model(packed(tmp_path / "m", stored, arrays))


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("cart", "left", 0),
        ("cart", "feature", 99),
        ("cart", "roots", -2),
        ("c45", "first_child", 0),
    ],
)
def test_a_tree_that_would_loop_or_stray_is_refused(name, field, value, tmp_path):
    stored, arrays = unpacked(name)
    place = stored["model"]["predictor"]["form"][field]
    np.frombuffer(arrays, place["dtype"], 1, place["at"])[0] = value
    with pytest.raises(asdscreen.InputError, match="damaged"):
        asdscreen.load_model(packed(tmp_path / "m", stored, arrays))


@pytest.mark.parametrize("keep", [0, 10, 0.5, -1])
def test_a_cut_file_is_refused(keep, tmp_path):
    whole = (FIXTURES / "lr+factors.asdmodel").read_bytes()
    (tmp_path / "m").write_bytes(whole[: len(whole) // 2 if keep == 0.5 else keep])
    with pytest.raises(asdscreen.InputError, match="not a model file, or it is damaged"):
        asdscreen.load_model(tmp_path / "m")


def test_a_huge_file_is_refused_unread(monkeypatch):
    monkeypatch.setitem(_file.MOST_BYTES, "arrays.bin", 100)
    with pytest.raises(asdscreen.InputError, match="the limit is 100"):
        asdscreen.load_model(FIXTURES / "cart.asdmodel")


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


def is_refused_after_a_change(seed, path):
    """Anything but a result or an InputError is a fault."""
    chance = random.Random(seed)
    name = chance.choice(list(EXPECTED))
    stored, arrays = unpacked(name)
    if seed % 3 == 0 and arrays:
        arrays[chance.randrange(len(arrays))] = chance.choice([0, 1, 2, 127, 255])
    elif seed % 3 == 1:
        part = chance.choice(["card", "intake", "predictor", "predictor", "rule"])
        node, key = chance.choice(list(places(stored["model"][part])))
        node[key] = chance.choice(ODD_VALUES)
    packed(path, stored, arrays)
    if seed % 3 == 2:
        whole = bytearray(path.read_bytes())
        whole[chance.randrange(-150, 50)] = chance.randrange(256)
        path.write_bytes(whole)
    try:
        model = asdscreen.load_model(path)
        repr(model)
        model.predict(table_for(name))
    except asdscreen.InputError:
        return True
    return False


def test_changed_files_give_a_result_or_one_refusal(tmp_path):
    assert 20 < sum(is_refused_after_a_change(seed, tmp_path / "m") for seed in range(90)) < 90
