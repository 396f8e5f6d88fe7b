"""The three jobs in Chromium, against the command line's figures."""

import io
import json
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import asdscreen
from asdscreen.cli import main

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 720}
QUICK = {"models": "lr,cart", "folds": "3", "repeats": "1"}


def check(page):
    """Nothing serious from axe-core, and no sideways scrolling on a phone."""
    page.wait_for_load_state()
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    page.set_viewport_size(DESKTOP)


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_text(name).click()
    return started.value.path()


def bring(page, job, file, button):
    press(page, job)
    page.set_input_files("#file", file)
    press(page, button)


def try_study(page, **options):
    page.get_by_text("Options for the study").click()
    for name, value in options.items():
        page.fill(f"#{name}", value)
    page.get_by_role("button", name="Run the study").click()
    page.get_by_text("Read the report").or_(page.locator(".problem:not(:empty)")).wait_for()


def run_study(page, **options):
    try_study(page, **options)
    assert page.locator(".problem:not(:empty)").all_inner_texts() == []


def figures(text):
    """Everything in a study's JSON but how long each model took."""
    return json.loads(text, object_hook=lambda each: each | {"fit_seconds": None})


def n_printed_pages(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter")))


@pytest.fixture
def run_shown(page, tmp_path, monkeypatch, capsys):
    """Run the command that the page shows, beside a copy of its file."""

    def run(file, *more):
        monkeypatch.chdir(tmp_path)
        shutil.copy(file, tmp_path)
        assert main([*shlex.split(page.inner_text(".command"))[1:], *more]) == 0
        return capsys.readouterr().out

    return run


def test_the_first_pages_are_accessible(page):
    check(page)
    for job in ("Run a study", "Screen one person", "Score a file"):
        press(page, job)
        check(page)


def test_a_study_of_the_child_file_is_called_circular(page, shared, run_shown):
    file = shared / "data/Autism-Child-Data.arff"
    bring(page, "Run a study", file, "Check the data")
    assert page.inner_text("#summary dt") == "Circular outcome"
    page.get_by_label("Leave out ethnicity").check()
    press(page, "Update the preview")
    check(page)
    run_study(page, **QUICK)
    check(page)
    assert "--drop ethnicity" in page.inner_text(".command")
    with zipfile.ZipFile(download(page, "Download the results")) as results:
        assert figures(results.read("results.json")) == figures(run_shown(file, "--json"))


def test_a_study_of_the_polish_file_gives_a_report_and_a_model(page, server, shared, run_shown):
    file = shared / "data/polish-qchat.sav"
    bring(page, "Run a study", file, "Check the data")
    run_study(page, **QUICK)
    with zipfile.ZipFile(download(page, "Download the results")) as results:
        assert figures(results.read("results.json")) == figures(run_shown(file, "--json"))
    model_file = download(page, "Download the model")
    press(page, "Read the report")
    check(page)

    page.goto(server.address)
    bring(page, "Screen one person", model_file, "Use the model")
    model = asdscreen.load_model(model_file)
    for each in model.inputs:
        page.locator(f"[name=item{each.number}]").nth(2).check()
    press(page, "See the result")
    expected = model.predict([each.answers[2] for each in model.inputs]).results.iloc[0]
    assert float(page.inner_text(".score b")) == pytest.approx(expected["score"], rel=0.005)
    assert page.inner_text("#advice") == expected["result_text"]
    assert n_printed_pages(page) == 1
    check(page)


def test_an_unclear_file_is_asked_about(page, simulated, tmp_path):
    file, outcome = tmp_path / "a.csv", asdscreen.read_cohort(simulated).outcome
    arms = (simulated[outcome.column] == outcome.positive).map({True: "pink", False: "green"})
    simulated.drop(columns=outcome.column).assign(arm=arms, café="é").to_csv(
        file, index=False, encoding="cp1252"
    )
    bring(page, "Run a study", file, "Check the data")
    page.locator("#encoding[aria-invalid]").select_option("cp1252")
    press(page, "Update the preview")
    assert page.inner_text("#outcome-problem").endswith("Say which column holds the outcome.")
    check(page)
    page.select_option("#outcome", label="arm (green, pink)")
    press(page, "Update the preview")
    page.locator("#positive[aria-invalid]").select_option("pink")
    press(page, "Update the preview")
    assert "'arm' is 'pink'" in page.inner_text("#summary")
    try_study(page, models="oracle", seed="7")
    assert "There is no model 'oracle'" in page.inner_text("#models-problem")
    assert [page.input_value(f"#{name}") for name in ("positive", "seed")] == ["pink", "7"]


def test_cancelling_one_tab_leaves_the_other_running(page, server):
    press(page, "Try a study of simulated children")
    page.get_by_text("Options for the study").click()
    page.fill("#repeats", "200")
    press(page, "Run the study")
    check(page)
    other = page.context.new_page()
    other.goto(f"{server.address}study/demo?models=lr&folds=3&repeats=1")
    press(other, "Run the study")
    press(page, "Cancel")
    press(page, "Back to the choices")
    assert page.input_value("#repeats") == "200"
    other.get_by_text("Read the report").wait_for()
    assert "These data are simulated" in other.inner_text("#summary")


def test_a_zip_of_cries_gives_a_model_that_screens_recordings(page, cries, tmp_path):
    bring(page, "Run a study", cries.zip, "Check the data")
    assert "12 recordings of 12 children" in page.inner_text("#summary")
    run_study(page, **QUICK | {"models": "ssi"})
    model = asdscreen.load_model(download(page, "Download the model"))
    press(page, "Screen one person with this model")
    check(page)
    page.set_input_files("#file", [*cries.paths[:2], shutil.copy(__file__, tmp_path / "bad.wav")])
    press(page, "See the result")
    one_child = pd.DataFrame({"file": map(str, cries.paths[:2]), "child": "a"})
    expected = model.predict(one_child).results.iloc[0]
    assert page.inner_text("#advice") == expected["result_text"]
    assert f"{expected['units']} units in 2 recordings" in page.inner_text("dl")
    assert "bad.wav" in page.inner_text("dl")
    assert page.locator("figure img").first.evaluate("image => image.naturalWidth") > 0
    assert n_printed_pages(page) == 1
    check(page)


def test_a_review_gives_the_commands_figures_from_its_labels(page, cries, tmp_path, run_shown):
    bring(page, "Run a study", cries.zip, "Check the data")
    page.get_by_text("Options for the study").click()
    for name, value in {"models": "ssi", "repeats": "1", "permutations": "19"}.items():
        page.fill(f"#{name}", value)
    page.get_by_role("button", name="Listen to the cries").click()
    n_units = int(page.inner_text("#unit").split()[3])
    assert not re.search(r"ASD|control\b|simulated-", page.inner_html("#review"))
    check(page)
    page.keyboard.type("xkxxbk")
    expect(page.locator("#count")).to_contain_text(f"4 of {n_units} decided, and 2 rejected")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("#unit")).to_contain_text("Unit 6 of")
    expect(page.locator("audio")).not_to_have_js_property("currentTime", 0)
    assert page.request.get(f"{page.url}.png").body().startswith(b"\x89PNG")
    page.reload()
    expect(page.locator("#count")).to_contain_text("3 rejected")
    for archive in (download(page, "for Praat"), cries.zip):
        shutil.unpack_archive(archive, tmp_path, "zip")
    page.get_by_role("button", name="Run the study on what is left").click()
    page.get_by_text("Read the report").wait_for()
    assert "The cries were reviewed by the user" in page.inner_text("#summary")
    assert "--labels simulated-cries-labels" in page.inner_text(".command")
    with zipfile.ZipFile(download(page, "Download the results")) as results:
        shown = figures(results.read("results.json"))
        assert pd.read_csv(results.open("tables/children.csv"))["units"].sum() == n_units - 3
    assert shown | {"run": None} == figures(run_shown(cries.zip, "--json")) | {"run": None}
    press(page, "Listen to the cries")
    expect(page.locator("#unit")).to_contain_text("Unit 6 of")


def test_one_form_is_entered_by_keyboard_alone(page):
    press(page, "Screen one person")
    press(page, "Q-CHAT-10")
    check(page)
    page.focus("#reference")
    page.keyboard.type("<b>007</b>")
    for keys in ("30", "1234512340"):
        page.keyboard.press("Tab")
        page.keyboard.type(keys)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expected = asdscreen.score_answers([*"ABCDEABCD", None], instrument="qchat10").scores.iloc[0]
    assert page.inner_text(".score b") == f"{expected['score_min']} to {expected['score_max']}"
    assert page.inner_text("#advice") == expected["result_text"]
    assert "<b>007</b>" in page.inner_text("dl")
    assert "outside the form's range" in page.inner_text("dl")
    check(page)
    press(page, "Change the answers")
    assert page.locator("[name=item2]").nth(1).is_checked()


def test_going_back_from_a_result_keeps_the_answers(page, server):
    page.goto(f"{server.address}screen/aq10-adult")
    page.locator("[name=item2]").nth(1).check()
    press(page, "See the result")
    page.go_back()
    expect(page.locator("[name=item2]").nth(1)).to_be_checked()


def test_the_longest_form_prints_on_one_page(page, server):
    page.goto(f"{server.address}screen/aq50")
    page.locator("[name=item1]:checked").focus()
    page.keyboard.type("30" * 25)
    press(page, "See the result")
    assert n_printed_pages(page) == 1


@pytest.mark.parametrize("name", ["Autism-Child-Data.arff", "polish-qchat.sav"])
def test_a_dropped_file_is_scored_as_the_command_scores_it(page, shared, run_shown, name):
    file = shared / "data" / name
    press(page, "Score a file")
    dropped = page.evaluate_handle(
        """([name, text]) => {
            const dropped = new DataTransfer();
            dropped.items.add(new File([Uint8Array.from(text, (c) => c.charCodeAt())], name));
            return dropped;
        }""",
        [name, file.read_bytes().decode("latin-1")],
    )
    with page.expect_navigation():
        page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    check(page)
    scored = download(page, "Download as CSV").read_bytes()
    workbook = download(page, "Download for Excel")
    run_shown(file)
    assert scored == Path(f"{file.stem}-scored.csv").read_bytes()
    results = (asdscreen.read_table(workbook), pd.read_csv(io.BytesIO(scored)))
    assert results[0]["result"].tolist() == results[1]["result"].tolist()


def test_too_large_a_file_is_refused_before_it_is_sent(page, tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(1_000_000_001)
    press(page, "Score a file")
    page.set_input_files("#file", tmp_path / "large.csv")
    assert "more than the 1 GB" in page.inner_text("#file-problem")
    assert page.input_value("#file") == ""
