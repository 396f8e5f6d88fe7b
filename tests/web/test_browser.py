"""Every job in a browser, against the command line's figures."""

import io
import json
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from threadpoolctl import threadpool_limits

import asdscreen
from asdscreen import audio
from asdscreen.cli import main

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 720}
QUICK = {"models": "Logistic regression", "folds": "3", "repeats": "1"}


def check_words(page):
    """No option to type, outside the folded command."""
    shown = re.sub(r'<details class="rerun".*?</details>', "", page.content(), flags=re.DOTALL)
    if not page.url.endswith("report.html"):
        assert re.findall(r".{0,40}--[a-z].{0,40}", shown) == []


def check(page):
    """Nothing serious from axe-core, and no sideways scrolling on a phone."""
    page.wait_for_load_state()
    check_words(page)
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    page.set_viewport_size(DESKTOP)


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
    check_words(page)


def unfold(page, *summaries):
    for summary in summaries:
        folded = page.locator("details:not([open]) > summary", has_text=summary)
        if folded.count():
            folded.click()


def drop(page, file, zone="file"):
    """Drag a file from the disk onto its zone, as the browser gets it from the system."""
    page.locator(f"#{zone}").evaluate("input => input.scrollIntoView({block: 'center'})")
    box = page.locator(f"label[for={zone}]").bounding_box()
    dragged = {"items": [], "files": [str(file)], "dragOperationsMask": 1}
    event = {"x": box["x"] + 5, "y": box["y"] + 5, "data": dragged}
    session = page.context.new_cdp_session(page)
    with page.expect_navigation():
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", event | {"type": kind})
    check_words(page)


def scores_shown(page):
    cells = "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim()))"
    header, *rows = page.locator("#rows tr").evaluate_all(cells)
    return pd.DataFrame(rows, columns=header).astype({"Score": float})


def tab_to(page, name):
    """Press Tab until the focus is on what has this text, label or id."""
    names = "e => [e.id, e.innerText, e.labels?.[0]?.innerText].map((x) => x?.trim() ?? '')"
    for _ in range(200):
        page.keyboard.press("Tab")
        if any(
            each.startswith(name) for each in page.evaluate(f"({names})(document.activeElement)")
        ):
            return
    pytest.fail(f"Tab never reaches {name}")


def enter(page, name):
    tab_to(page, name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def choose_by_keyboard(page, name, file):
    with page.expect_file_chooser() as chooser:
        tab_to(page, name)
        page.keyboard.press("Space")
    chooser.value.set_files(file)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_text(name).click()
    return started.value.path()


def bring(page, job, file, button):
    press(page, job)
    page.set_input_files("#file", file)
    press(page, button)


def plan(page, models=None, **options):
    unfold(page, "Options for the study")
    if models:
        page.locator("#models").get_by_label(models).check()
    for name, value in options.items():
        page.fill(f"#{name}", value)


def try_study(page, **options):
    plan(page, **options)
    page.get_by_role("button", name="Run the study").click()
    page.get_by_text("Read the report").or_(page.locator(".problem:not(:empty)")).wait_for()
    check_words(page)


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
        with threadpool_limits(1):  # As the program runs, and so the server.
            assert main([*shlex.split(page.text_content(".command"))[1:], *more]) == 0
        return capsys.readouterr().out

    return run


def test_the_first_pages_are_accessible(page):
    check(page)
    for job in ("Test a saved model", "Run a study", "Screen one person", "Score a file"):
        press(page, job)
        check(page)


def test_a_study_of_the_child_file_is_called_circular(page, shared, run_shown):
    file = shared / "data/Autism-Child-Data.arff"
    bring(page, "Run a study", file, "Check the data")
    assert page.inner_text("#summary dt") == "Circular outcome"
    unfold(page, "The role of each column")
    page.get_by_label("Leave out ethnicity").check()
    press(page, "Update the preview")
    check(page)
    run_study(page, **QUICK)
    check(page)
    assert "--drop ethnicity" in page.text_content(".command")
    with zipfile.ZipFile(download(page, "Download the results")) as results:
        assert figures(results.read("results.json")) == figures(run_shown(file, "--json"))


def test_a_study_of_the_polish_file_gives_a_report_and_a_model(page, server, shared, run_shown):
    file = shared / "data/polish-qchat.sav"
    bring(page, "Run a study", file, "Check the data")
    run_study(page, **QUICK)
    with zipfile.ZipFile(download(page, "Download the results")) as results:
        assert figures(results.read("results.json")) == figures(run_shown(file, "--json"))
    model_file = download(page, "Download the model: ")
    assert asdscreen.load_model(model_file).card.name in page.inner_text("a:has-text('the model')")
    with zipfile.ZipFile(download(page, "for Word")) as document:
        assert "word/document.xml" in document.namelist()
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
    page.get_by_role("radio", name="pink").check()
    press(page, "Update the preview")
    assert "'arm' is 'pink'" in page.inner_text("#summary")
    try_study(page, folds="500", seed="7")
    assert page.inner_text("#folds-problem")
    assert page.get_by_role("radio", name="pink").is_checked()
    assert page.input_value("#seed") == "7"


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
    assert "Q-CHAT-10 sum, at 3 or more, refers" in other.inner_text("#verdict")
    assert other.locator(".pictures img").evaluate("picture => picture.naturalWidth")


def test_a_zip_of_cries_gives_a_model_that_screens_recordings(page, cries, tmp_path):
    bring(page, "Run a study", cries.zip, "Check the data")
    assert "12 recordings of 12 children" in page.inner_text("#summary")
    run_study(page, **QUICK | {"models": "Subset of instances"})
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
    plan(page, "Subset of instances", repeats="1", permutations="19")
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
    assert "--labels simulated-cries-labels" in page.text_content(".command")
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


def test_going_back_from_a_result_keeps_the_name_the_age_and_the_answers(page, server):
    page.goto(f"{server.address}screen/qchat10")
    page.fill("#reference", "Ola")
    page.fill("#age_months", "60")
    page.locator("[name=item2]").nth(1).check()
    # The second time round, the page to go back to was itself posted.
    for change in (False, True):
        press(page, "See the result")
        assert "outside the form's range" in page.inner_text("dl")
        if change:
            press(page, "Change the answers")
            press(page, "See the result")
        page.go_back()
        expect(page.locator("#reference")).to_have_value("Ola")
        expect(page.locator("#age_months")).to_have_value("60")
        expect(page.locator("[name=item2]").nth(1)).to_be_checked()
    press(page, "See the result")
    press(page, "Screen another person")
    assert page.input_value("#reference") == ""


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
    drop(page, file)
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


@pytest.fixture(scope="module")
def model_file(simulated, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "clinic.asdmodel"
    asdscreen.run_study(simulated, models="lr", save_model="lr", folds=3, repeats=1).model.save(
        path
    )
    return path


def test_whole_questions_are_offered_as_items_and_shown_with_their_points(page, exports, completed):
    press(page, "Score a file")
    drop(page, exports / "google.csv")
    numbers = page.locator(".numbering [type=text]")
    offered = numbers.evaluate_all("boxes => boxes.map((box) => box.value)")
    assert offered == ["", "", *map(str, range(1, 11))]
    check(page)
    press(page, "Update the scores")
    shown = scores_shown(page)
    assert shown["Score"].tolist() == completed.scores
    assert shown["Child's name"][11] == "kid-11"
    last = page.locator("#key tbody tr").last
    expect(last).to_contain_text("the thing about J?")
    expect(last).to_contain_text("never: 0")
    check(page)

    unfold(page, "Which columns are the items")
    page.get_by_role("textbox", name="thing about C?").fill("10")
    press(page, "Update the scores")
    assert page.inner_text("#items-problem").startswith("No column has the number 3.")
    page.get_by_role("textbox", name="thing about J?").fill("3")
    press(page, "Update the scores")
    expect(last).to_contain_text("the thing about C?")
    expect(last).to_contain_text("never: 0")


def test_a_redcap_export_is_asked_about_once_and_its_choices_are_saved(page, exports, completed):
    bring(page, "Score a file", exports / "redcap.csv", "Score the file")
    check(page)
    page.get_by_label("places on the printed form, counted from 0").check()
    press(page, "Update the scores")
    assert scores_shown(page)["Score"].tolist() == completed.scores
    unfold(page, "Save or load")
    settings = shutil.copy(download(page, "Save these choices"), exports / "settings.toml")
    by_command = asdscreen.score_answers(exports / "redcap.csv", settings=settings)
    assert by_command.scores["score_min"].tolist() == completed.scores

    bring(page, "Score a file", exports / "redcap.csv", "Score the file")
    unfold(page, "Save or load")
    drop(page, settings, "settings")
    assert scores_shown(page)["record_id"][0] == "kid-00"
    page.select_option("#coding", "")
    unfold(page, "Which columns are the items")
    for place, answer in enumerate(page.locator("#answers select").all()):
        answer.select_option(str(place))
    press(page, "Update the scores")
    assert scores_shown(page)["Score"].tolist() == completed.scores


def test_a_qualtrics_export_is_scored_by_keyboard_alone(page, exports, completed):
    enter(page, "Score a file")
    choose_by_keyboard(page, "file", exports / "qualtrics.tsv")
    enter(page, "Score the file")
    assert scores_shown(page)["Score"].tolist() == completed.scores
    tab_to(page, "Download as CSV")
    with page.expect_download() as started:
        page.keyboard.press("Enter")
    assert pd.read_csv(started.value.path())["score_min"].tolist() == completed.scores


def test_a_sheet_goes_through_libreoffice_and_back(page, completed, libreoffice, tmp_path):
    press(page, "Score a file")
    book = openpyxl.load_workbook(io.BytesIO(download(page, "Q-CHAT-10").read_bytes()))
    for number, answers in enumerate(completed.words.to_numpy()):
        book["Answers"].append([f"{number:03}", 24, *answers])
    book.save(tmp_path / "clinic.xlsx")
    drop(page, libreoffice(tmp_path / "clinic.xlsx", "xlsx"))
    assert scores_shown(page)["id"][7] == "007"
    scored = Path(shutil.copy(download(page, "Download for Excel"), tmp_path / "scored.xlsx"))
    assert pd.read_csv(libreoffice(scored, "csv"))["score_min"].tolist() == completed.scores


def test_a_saved_model_scores_a_file_and_is_tested_on_it(page, server, model_file, tmp_path):
    file, model = tmp_path / "others.csv", asdscreen.load_model(model_file)
    asdscreen.simulate_cohort(60, seed=1).frame.to_csv(file, index=False)
    press(page, "Score a file")
    unfold(page, "Score it with a saved model")
    page.set_input_files("#model", model_file)
    drop(page, file)
    expected = model.predict(file).results
    assert scores_shown(page)["Score"].tolist() == pytest.approx(expected["score"], rel=0.005)
    check(page)
    assert pd.read_csv(download(page, "as CSV"))["result"].tolist() == expected["result"].tolist()

    page.goto(server.address)
    enter(page, "Test a saved model")
    choose_by_keyboard(page, "model", model_file)
    choose_by_keyboard(page, "file", file)
    enter(page, "Check the data")
    check(page)
    enter(page, "Test the model")
    with zipfile.ZipFile(download(page, "Download the results")) as results:
        shown = json.loads(results.read("results.json"))
    assert (
        shown["validation"] == json.loads(json.dumps(model.validate(file).to_dict()))["validation"]
    )


def coded(frame):
    """Give the diagnosis as 1 and 2, and beside it a column with those codes the other way."""
    is_case = frame["diagnosis"] == "autistic"
    return frame.drop(columns="diagnosis").assign(dx=2 - is_case, arm=1 + is_case)


def test_an_outcome_of_1_and_2_is_asked_about_with_counts_and_scores(page, simulated, tmp_path):
    table = coded(simulated)
    table.to_csv(tmp_path / "a.csv", index=False)
    bring(page, "Run a study", tmp_path / "a.csv", "Check the data")
    page.select_option("#outcome", "dx")
    press(page, "Update the preview")
    assert page.locator("#positive label").all_inner_texts() == [
        f"{code}: {len(totals)} people, mean score {totals.mean():.1f}"
        for code, totals in table.groupby("dx")["qchat_total"]
    ]
    check(page)
    page.get_by_role("radio", name="2:").check()
    press(page, "Update the preview")
    assert page.inner_text("#summary dt") == "The wrong way round?"
    page.get_by_role("radio", name="1:").check()
    press(page, "Update the preview")
    assert "wrong way round" not in page.inner_text("#summary")
    page.select_option("#outcome", "arm")
    press(page, "Run the study")
    assert "'arm' has the values" in page.inner_text("#positive-problem")


def test_a_second_file_is_settled_in_its_own_preview(page, simulated, tmp_path):
    others = coded(asdscreen.simulate_cohort(60, seed=1).frame).drop(columns="arm")
    others["child_id"] += 1000
    simulated.to_csv(tmp_path / "a.csv", index=False)
    others.assign(café="é").to_csv(tmp_path / "b.csv", index=False, encoding="cp1252")
    with pd.ExcelWriter(tmp_path / "c.xlsx", engine="openpyxl") as writer:
        others.head(20).to_excel(writer, sheet_name="Pilot", index=False)
        others.tail(50).to_excel(writer, sheet_name="Main", index=False)
    (tmp_path / "d.pdf").write_bytes(b"%PDF-1.7")
    bring(page, "Run a study", tmp_path / "a.csv", "Check the data")
    unfold(page, "Test the model on a second file")
    for file, asked, answer in (("b.csv", "encoding", "cp1252"), ("c.xlsx", "sheet", "Main")):
        drop(page, tmp_path / file, "external")
        page.locator(f"#external_{asked}[aria-invalid]").select_option(answer)
        press(page, "Update the preview")
        page.get_by_role("radio", name=re.compile(r"1: \d+ people, mean score")).check()
        press(page, "Update the preview")
        assert file.split(".")[0] in page.inner_text("#second")
    assert "50 people" in page.inner_text("#second")
    drop(page, tmp_path / "d.pdf", "external")
    assert page.inner_text("#external-problem").startswith("d.pdf")
    assert page.get_by_label("Second file: c.xlsx").is_checked()
    check(page)
    run_study(page, **QUICK)
    assert "50 people in c-as-read.csv" in page.inner_text("#summary")


def test_failed_and_cancelled_studies_stay_listed(page, server):
    for choices in ("folds=399&seed=11", "repeats=200&seed=12"):
        page.goto(f"{server.address}study/demo?{choices}")
        press(page, "Run the study")
        if "folds" in choices:
            reason = page.inner_text("#folds-problem")
    press(page, "Cancel")
    press(page, "Run a study")
    cancelled, failed = page.locator(".runs li").all_inner_texts()[:2]
    assert re.search(r"cancelled\s+Started at \d\d:\d\d .* Repeats: 200; Seed: 12", cancelled)
    assert re.search(r"failed\s+Started at \d\d:\d\d .* Folds: 399; Seed: 11", failed)
    assert reason in failed
    check(page)


def test_a_models_inputs_are_asked_for_and_named_as_on_the_form(page, shared, tmp_path):
    study = {"features": "all", "models": "lr", "save_model": "lr", "folds": 3, "repeats": 1}
    model = asdscreen.run_study(
        shared / "data/polish-qchat.sav", **study, prepare="none", dif="none"
    ).model
    model.save(tmp_path / "a.asdmodel")
    bring(page, "Screen one person", tmp_path / "a.asdmodel", "Use the model")
    answers = {}
    for each in model.inputs:
        if each.name in ("sex", "mothers_education"):
            assert len(each.codes) > 1
        if each.codes:
            answers[each.name] = [*each.codes.values()][-1]
            group = page.get_by_role("group", name=each.name, exact=True)
            group.get_by_label([*each.codes][-1], exact=True).check()
        elif each.number:
            answers[each.name] = None if each.number == 3 else each.answers[4]
            page.locator(f"[name=item{each.number}]").nth(5 if each.number == 3 else 4).check()
        elif each.answers:
            answers[each.name] = each.answers[0]
            page.get_by_role("group", name=each.name).get_by_role("radio").first.check()
        else:
            answers[each.name] = each.usual[0]
            page.get_by_label(each.name, exact=True).fill(f"{each.usual[0]:.1f}".replace(".", ","))
    check(page)
    press(page, "See the result")
    assert page.inner_text("#advice") == model.predict(answers).results["result_text"].iloc[0]
    facts = page.inner_text("dl")
    assert "Blank: item 3 (" in facts
    assert re.search(r"(Raised|Lowered) by .*item \d+", facts)
    assert "recode" not in facts


def test_a_clinics_questions_stay_for_the_next_person(page, server, tmp_path):
    questions = [f"Made-up {n}?" for n in range(1, 11)]
    answers = [f"Definitely agree / Slightly agree / Disagree ({n})" for n in range(10)]
    table = pd.DataFrame({"No": range(1, 11), "Question": questions, "Answers": answers})
    for name, rows in (("good.csv", table), ("bad.csv", table.head(9))):
        rows.to_csv(tmp_path / name, index=False)
        page.goto(f"{server.address}screen/aq10-child")
        unfold(page, "Show the questions from")
        page.set_input_files("#wording", tmp_path / name)
        press(page, "Show the questions")
        assert page.locator("legend span").all_inner_texts() == questions
    assert "9 questions" in page.inner_text("#wording-problem")
    check(page)
    press(page, "Screen one person")
    press(page, "AQ-10 Child")
    assert page.locator("legend span").all_inner_texts() == questions
    unfold(page, "Show the questions from")
    press(page, "Stop showing them")
    assert page.locator("legend span").count() == 0


@pytest.mark.parametrize("n_children", [8, 16])
def test_few_childrens_recordings_get_folds_that_fit(page, tmp_path, n_children):
    children = pd.DataFrame({"outcome": ["ASD", "control"] * (n_children // 2)})
    made = audio.simulate_recordings(children, children["outcome"] == "ASD", tmp_path)
    with zipfile.ZipFile(tmp_path / "cries.zip", "w") as archive:
        for row, path in zip(made.table.itertuples(), made.paths, strict=True):
            archive.write(path, f"{row.outcome}/{row.child}/{row.file}")
    bring(page, "Run a study", tmp_path / "cries.zip", "Check the data")
    assert f"so the study has {n_children // 2} folds" in page.inner_text("#summary")
    unfold(page, "More on reading the file")
    page.fill("#sets", "vftd")
    run_study(page, models="Subset of instances", repeats="1", permutations="0")
    assert f"--folds {n_children // 2}" in page.text_content(".command")


def test_two_files_of_totals_from_several_sites_are_studied(page, shared, tmp_path, run_shown):
    table = pd.read_csv(shared / "data/abide1.csv")
    table[["SUB_ID", "DX_GROUP"]].to_csv(tmp_path / "diagnoses.csv", index=False)
    file = tmp_path / "given" / "totals.csv"
    file.parent.mkdir()
    columns = ["SUB_ID", "SITE_ID", "SEX", "AGE_AT_SCAN", "SRS_RAW_TOTAL", "SCQ_TOTAL"]
    table[columns].to_csv(file, index=False)
    bring(page, "Run a study", file, "Check the data")
    unfold(page, "Add columns from another file")
    drop(page, tmp_path / "diagnoses.csv", "join")
    page.get_by_role("radio", name="1: 539 people").check()
    unfold(page, "Sites, families")
    page.locator("#totals").get_by_label("SRS_RAW_TOTAL").check()
    for sex in "12":
        page.get_by_label(f"SEX is {sex}").check()
    page.get_by_label("And where").select_option("AGE_AT_SCAN")
    page.get_by_label("and at most").fill("17,5")
    press(page, "Update the preview")
    assert page.get_by_label("AGE_AT_SCAN is 17.5 or less").is_checked()
    plan(page, holdout="30%", prevalence="0,02")
    page.locator("#cutoff").get_by_label("SRS_RAW_TOTAL").fill("60 75")
    check(page)
    run_study(page)
    typed = page.text_content(".command")
    for option in ("--holdout 0.3", "--prevalence 0.02", "SEX=1,2", "SRS_RAW_TOTAL=75", "--join"):
        assert option in typed
    with zipfile.ZipFile(download(page, "Download the results")) as results:
        assert figures(results.read("results.json")) == figures(run_shown(file, "--json"))


def test_a_study_and_a_check_of_the_items_by_keyboard_alone(page, server, simulated, tmp_path):
    simulated.drop(columns="diagnosis").to_csv(tmp_path / "a.csv", index=False)
    enter(page, "Check the items")
    choose_by_keyboard(page, "file", tmp_path / "a.csv")
    enter(page, "Check the data")
    enter(page, "Analyse the items")
    page.get_by_text("Read the report").wait_for()
    assert "alpha" in page.inner_text("#summary").lower()

    page.goto(server.address)
    enter(page, "Try a study")
    for name in ("Options for the study", "Logistic regression"):
        tab_to(page, name)
        page.keyboard.press("Space")
    tab_to(page, "repeats")
    page.keyboard.type("1")
    enter(page, "Run the study")
    page.get_by_text("Read the report").wait_for()
    assert page.text_content(".command") == "asdscreen demo --models lr --repeats 1"


def test_a_questionnaire_is_built_by_keyboard_and_scores_a_file(page, tmp_path, run_shown):
    file = tmp_path / "given" / "clinic.csv"
    file.parent.mkdir()
    file.write_text("id,s1,s2,s3,s4\na,often,often,rarely,often\nb,rarely,often,rarely,rarely\n")
    bring(page, "Score a file", file, "Score the file")
    enter(page, "Add your own")
    typed = {
        "name": 'Our "screen"',
        "items": "4",
        "labels": "rarely\noften",
        "reversed": "2",
        "cutoff": "9",
    }
    for name, text in typed.items():
        tab_to(page, name)
        page.keyboard.type(text)
    enter(page, "Add the questionnaire")
    assert page.inner_text("#cutoff-problem").startswith("No form can reach")
    check(page)
    page.fill("#cutoff", "2")
    enter(page, "Add the questionnaire")
    shown = scores_shown(page)
    assert shown["Score"].tolist() == [2, 0]
    assert shown["Result"].tolist() == ["At or above the cut-off", "Below the cut-off"]

    scores = page.url
    press(page, "Screen one person")
    press(page, "Add your own questionnaire")
    shutil.copy(download(page, "Download its file"), tmp_path / "our-screen.toml")
    drop(page, tmp_path / "our-screen.toml")
    press(page, "Screen one person with it")
    assert page.inner_text("h1") == 'Our "screen"'
    page.goto(scores)
    run_shown(file)
    assert pd.read_csv("clinic-scored.csv")["score_min"].tolist() == [2, 0]


def test_firefox_scores_a_file_screens_a_person_and_runs_a_study(
    firefox, server, exports, completed
):
    def click(text):
        firefox.on(f"//*[self::a or self::button][normalize-space()='{text}']", "ElementClick")

    firefox.send("Navigate", url=f"{server.address}score/")
    firefox.on("//*[@id='file']", "ElementSendKeys", text=str(exports / "redcap.csv"))
    click("Score the file")
    firefox.on("//input[@value='positions0']", "ElementClick")
    click("Update the scores")
    first = firefox.on("//*[@id='rows']//tbody/tr[1]", "GetElementText")
    assert first.split()[1:3] == ["kid-00", str(completed.scores[0])]

    firefox.send("Navigate", url=f"{server.address}screen/qchat10")
    firefox.on("//*[@id='reference']", "ElementSendKeys", text="Ola")
    for button in ("See the result", "Change the answers", "See the result"):
        click(button)
    assert "Ola" in firefox.on("//dl", "GetElementText")
    firefox.send("Back")
    assert firefox.on("//*[@id='reference']", "GetElementProperty", name="value") == "Ola"

    firefox.send("Navigate", url=f"{server.address}study/demo?models=lr&folds=3&repeats=1")
    click("Run the study")
    assert "simulated" in firefox.on("//main[.//a[.='Read the report']]", "GetElementText")
