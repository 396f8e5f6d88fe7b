"""Awkward input, without a browser."""

import errno
import html
import io
import json
import mimetypes
import re
import stat
import tomllib
import zipfile

import numpy as np
import pandas as pd
import pytest
from werkzeug.datastructures import FileStorage, MultiDict

from asdscreen import InputError, api
from asdscreen.core import options_of
from asdscreen.web import _zips
from asdscreen.web._fields import fields_of


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return data.getvalue()


def problem(response, field):
    return html.unescape(re.search(rf'id="{field}-problem"[^>]*>([^<]*)', response.text)[1])


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = stat.S_IFLNK << 16
    return member


@pytest.fixture
def forms(simulated):
    return simulated.to_csv(index=False).encode()


@pytest.fixture
def ended(client):
    """Give the page that a study's own leads to once the study has ended."""

    def ended(response):
        for run in client.application.extensions["workspace"].runs.values():
            run.task.has_ended.wait()
        return client.get(response.request.full_path, follow_redirects=True)

    return ended


@pytest.mark.parametrize("name", ["../out.wav", "a/../../out.wav", "..\\out.wav", link("out.wav")])
def test_a_zips_names_stay_in_its_folder(upload, private, name):
    response = upload("/study/", "cries.zip", zipped({"ASD/a/1.wav": "", name: "1.wav"}))
    assert "is a link or leads out of the zip" in problem(response, "file")
    assert list(private.rglob("*.wav")) == []


def test_a_zip_past_the_limits_is_not_unpacked(upload, private, monkeypatch):
    small = zipped({"a.wav": "", "b.wav": ""})
    stated = small.rindex(b"PK\x01\x02") + 24
    huge = small[:stated] + (3 * 10**9).to_bytes(4, "little") + small[stated + 4 :]
    assert "3.0 GB" in problem(upload("/study/", "a.zip", huge), "file")
    unusual = zipped({"a.wav": ""}, zipfile.ZIP_BZIP2)
    assert "unusual" in problem(upload("/study/", "a.zip", unusual), "file")
    monkeypatch.setattr(_zips, "MOST_FILES", 1)
    assert "2 files" in problem(upload("/study/", "a.zip", small), "file")
    assert list(private.rglob("*.wav")) == []


def test_a_list_in_a_zip_cannot_name_files_outside_it(upload, cries):
    for outside in (cries.paths[0], "../../other.wav"):
        listed = f"file,child,outcome\na.wav,a,ASD\n{outside},b,control\n"
        response = upload("/study/", "a.zip", zipped({"a.wav": "", "list.csv": listed}))
        assert "data row 2 names a file outside the zip" in problem(response, "listing")


def test_groups_with_unclear_names_are_asked_about(upload, client):
    names = [f"{group}\\{group}{n}\\1.wav" for group in ("pink", "green") for n in range(3)]
    response = upload("/study/", "a.zip", zipped(dict.fromkeys(names, "")))
    assert problem(response, "positive").endswith("outcome's values mark a case.")
    settled = client.get(response.request.path, query_string={"positive": "pink"})
    assert "asdscreen cry study a --positive pink" in settled.text


def test_recordings_with_no_folder_a_child_are_asked_about(upload, client):
    names = [f"{group}/{group}{n}.wav" for group in ("ASD", "control") for n in range(3)]
    response = upload("/study/", "a.zip", zipped(dict.fromkeys(names, "")))
    assert "set “Person” to none" in problem(response, "person")
    assert "6 recordings of 6 children" in client.get(f"{response.request.path}?person=none").text


def few_children(cries, n_each, **more):
    groups = ["ASD", "control"] * n_each
    return zipped(
        {
            f"{group}/{path.stem}/{path.name}": path.read_bytes()
            for group, path in zip(groups, cries.paths, strict=False)
        }
        | more
    )


@pytest.mark.parametrize("n_each", [4, 8])
def test_folds_that_fit_are_settled_in_the_preview(upload, client, n_each):
    names = [f"{group}/{group}-{n}/1.wav" for group in ("ASD", "control") for n in range(n_each)]
    response = upload("/study/", "a.zip", zipped(dict.fromkeys(names, "")))
    assert f"so the study has {n_each} folds" in response.text
    assert f"cry study a --folds {n_each}<" in response.text
    assert "--folds" not in client.get(f"{response.request.path}?holdout=0.5").text
    refused = client.post(response.request.path, data={"folds": "9"}, follow_redirects=True)
    assert problem(refused, "folds").endswith(f"Choose {n_each} or fewer.")


def test_a_child_with_no_cry_costs_a_fold_and_not_the_study(upload, client, cries, ended):
    silent = {f"ASD/{cries.paths[0].stem}/{cries.paths[0].name}": ""}
    preview = upload("/study/", "a.zip", few_children(cries, 4, **silent)).request.path
    quick = {"models": "ssi", "repeats": "1", "permutations": "0", "sets": "vftd"}
    results = ended(client.post(preview, data=quick, follow_redirects=True)).text
    assert "--folds 3" in results
    assert results.count("the file is empty") == 1


def test_label_files_in_a_zip_are_used_and_asked_about(upload, client, cries):
    grid = '"ooTextFile"\n"TextGrid"\n\n0\n9\n<exists>\n2\n' + "".join(
        f'"IntervalTier"\n"{tier}"\n0\n9\n1\n1\n2\n"a"\n' for tier in ("mother", "<i>child")
    )
    labels = {f"labels/{cries.paths[0].stem}.TextGrid": grid}
    response = upload("/study/", "a.zip", few_children(cries, 2, **labels))
    assert problem(response, "tier").endswith("Say which tier marks the cries.")
    assert '<option value="&lt;i&gt;child">' in response.text
    marked = client.get(response.request.path, query_string={"tier": "mother"}).text
    assert "Took 1 mark from 1 label file." in marked
    assert "--tier mother --labels a" in marked
    assert "--labels" not in client.get(f"{response.request.path}?cries=detected").text


@pytest.mark.parametrize("job", ["/study/", "/score/"])
def test_a_missing_header_is_asked_about(upload, client, simulated, job):
    response = upload(job, "a.csv", simulated.to_csv(index=False, header=False).encode())
    assert "tick “The first row is data”" in problem(response, "no_header")
    settled = client.get(f"{response.request.path}?no_header=yes").text
    assert 'id="no_header-problem"' not in settled
    assert 'name="no_header" value="yes" checked' in settled


@pytest.mark.parametrize("job", ["/study/", "/score/"])
def test_a_workbooks_sheets_are_offered(upload, client, simulated, job):
    book = io.BytesIO()
    with pd.ExcelWriter(book, engine="openpyxl") as writer:
        for name in ("First", "Second "):
            simulated.head(30).to_excel(writer, sheet_name=name, index=False)
    response = upload(job, "a.xlsx", book.getvalue())
    assert '<option value="Second ">' in response.text
    chosen = html.unescape(client.get(f"{response.request.path}?sheet=Second+").text)
    assert re.search("--sheet ['\"]Second ['\"]", chosen)


def test_a_file_with_no_outcome_can_be_scored_instead(upload, client, simulated):
    unlabelled = simulated.drop(columns="diagnosis").to_csv(index=False).encode()
    address = re.search(r'href="([^"]*)">score its', upload("/study/", "a.csv", unlabelled).text)
    assert "Download as CSV" in client.get(address[1]).text


@pytest.mark.parametrize(
    ("typed", "taken"), [("30%", "0.3"), ("0,3", "0.3"), (" 12,5 % ", "0.125"), (".25", "0.25")]
)
def test_a_share_is_taken_as_people_write_it(client, typed, taken):
    assert f"--holdout {taken}<" in client.get("/study/demo", query_string={"holdout": typed}).text


@pytest.mark.parametrize(
    ("field", "typed"), [("folds", "30%"), ("folds", "1,000"), ("seed", "2,5")]
)
def test_a_number_that_could_mislead_is_refused(client, field, typed):
    response = client.get("/study/demo", query_string={field: typed})
    assert problem(response, field).startswith(f"'{typed}'")


@pytest.mark.parametrize("command", ["study", "items", "validate"])
def test_every_option_that_the_page_can_have_is_on_it(upload, client, forms, command):
    preview = upload("/study/", "a.csv", forms, job=command, outcome="diagnosis")
    if command == "study":
        others = api.simulate_cohort(60, seed=1).frame.drop(columns="child_id").to_csv(index=False)
        preview = upload(preview.request.path, "b.csv", others.encode(), "external", step="preview")
    shown = set(re.findall(r'(?:name|id)="(\w+)"', preview.text))
    wanted = {name for name, each in options_of(command).items() if each.is_on_page}
    assert wanted <= shown


def test_saved_choices_open_no_file_that_they_name(upload, client, forms, tmp_path):
    (tmp_path / "secret.csv").write_bytes(forms.replace(b"born_preterm", b"unseen_column"))
    settings = f"""
        join = {json.dumps(str(tmp_path / "secret.csv"))}
        only = ["sex=female,male", "age_months=18..30"]
        models = ["lr", "cart"]
        features = "qchat1,sex"
        cutoff = ["4", "5"]
    """
    preview = upload("/study/", "a.csv", forms).request.path
    loaded = upload(preview, "settings.toml", settings.encode(), "settings", step="preview")
    assert "They also need secret.csv under" in problem(loaded, "settings")
    assert "unseen_column" not in loaded.text
    ticked = re.findall(r'name="(only|models|features)" value="([^"]*)" checked', loaded.text)
    sent = MultiDict([*ticked, ("cutoffs.", "4 5"), ("step", "settings")])
    expected = tomllib.loads(settings)
    del expected["join"]
    saved = tomllib.loads(client.post(preview, data=sent).text)
    assert saved | {"only": sorted(saved["only"], reverse=True)} == expected


def test_a_questionnaire_is_never_read_from_a_path(upload, client, forms, tmp_path):
    (tmp_path / "a.toml").write_text('id = "a"\nextends = "qchat10"\nname = "Elsewhere"')
    for job in ("/score/", "/study/"):
        path = upload(job, "a.csv", forms).request.path
        response = client.get(path, query_string={"instrument": tmp_path / "a.toml"})
        assert problem(response, "instrument") == "Choose the questionnaire from the list."
        assert "Elsewhere" not in response.text


BUILT = {"step": "build", "name": "Ours", "items": "6", "labels": "no\r\nyes"}


def test_what_is_typed_about_a_questionnaire_stays_text_in_its_file(client):
    said = {
        "name": 'A"\\ <i>\u0142 = 1',
        "labels": 'a"]\r\n#b',
        "points": "1\r\n3",
        "reversed": "2, 4-5",
    }
    said |= {"subscales": "social life: 1-3", "youngest": "4", "oldest": "11", "unit": "years"}
    listed = client.post("/questionnaire/?back=//other.invalid/", data=BUILT | said)
    assert listed.location == "/questionnaire/"
    page = client.get(listed.location).text
    assert "<i>" not in page
    with client.get(re.search(r'href="([^"]*toml)"', page)[1]) as file:
        assert tomllib.loads(file.text) == {
            "id": "a-i-1",
            "name": said["name"],
            "items": 6,
            "reversed": [2, 4, 5],
            "ages_months": [48, 143],
            "answers": {"labels": ['a"]', "#b"], "points": [1, 3]},
            "subscales": {"social life": [1, 2, 3]},
        }


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("name", ""),
        ("items", "1"),
        ("labels", "yes"),
        ("points", "one"),
        ("reversed", "7"),
        ("unscored", "1-6"),
        ("subscales", "1, 2"),
        ("cutoff", "-1"),
        ("youngest", "-1"),
    ],
)
def test_a_fault_in_a_questionnaire_is_shown_by_its_question(client, field, typed):
    response = client.post("/questionnaire/", data=BUILT | {field: typed})
    assert "`" not in problem(response, field)


def test_the_key_that_a_study_suggests_can_be_tried(upload, client, ended):
    rng = np.random.default_rng(0)
    trait = rng.normal(size=(200, 1))
    answers = np.digitize(trait * [1, 1, -1, 1, 1, 1] + rng.normal(size=(200, 6)) / 2, [-1, 0, 1])
    table = pd.DataFrame(answers, columns=[f"s{n}" for n in range(1, 7)])
    preview = upload("/study/", "a.csv", table.to_csv(index=False).encode(), job="items").request
    results = ended(client.post(preview.path, data={"job": "items"}, follow_redirects=True))
    assert "Try the suggested key" in results.text
    tried = client.post(f"{results.request.path}/suggested", follow_redirects=True).text
    assert re.search(r">s3</td>\s*<td[^>]*>3:&nbsp;<b>0</b>", tried)


def test_the_command_for_a_second_file_names_a_copy_that_downloads(upload, client, forms):
    ids = (
        api.simulate_cohort(120)
        .frame[["child_id"]]
        .astype(int)
        .assign(café="é")
        .to_csv(index=False)
    )
    preview = upload("/study/", "a.csv", forms).request.path
    asked = upload(preview, "b.csv", ids.encode("cp1252"), "join", step="preview")
    assert problem(asked, "join_encoding")
    settled = client.get(f"{asked.request.full_path}&join_encoding=cp1252").text
    assert "--join b-as-read.csv" in settled
    with client.get(html.unescape(re.search(r'needs <a href="([^"]*)"', settled)[1])) as copy:
        assert copy.text.splitlines() == ids.splitlines()


def test_scripts_and_styles_keep_their_types_whatever_the_system_says(client, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: ("text/plain", None))
    for name, kind in (("page.js", "text/javascript"), ("page.css", "text/css")):
        with client.get(f"/static/{name}") as sent:
            assert sent.mimetype == kind


def test_a_study_sent_twice_runs_once(client):
    first, second = (client.post("/study/demo", data={"repeats": "200"}) for _ in range(2))
    assert first.location == second.location
    assert client.get("/study/").text.count(first.location) == 1
    client.post(f"{first.location}/cancel")


def test_an_upload_that_cannot_be_stored_is_explained_and_removed(upload, private, monkeypatch):
    def fill_the_disk(_, path):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(FileStorage, "save", fill_the_disk)
    assert "the disk may be full" in problem(upload("/score/", "half.csv", b"a"), "file")
    assert list(private.rglob("half.csv")) == []


def test_a_zipped_table_is_a_table(upload, forms):
    assert "120 people" in upload("/study/", "a.zip", zipped({"a.csv": forms})).text


@pytest.mark.parametrize("job", ["/study/", "/score/"])
def test_names_and_headers_stay_text(upload, simulated, job):
    table = simulated.assign(**{'"><i>{{7*7}}': "<i>cell"}).to_csv(index=False)
    response = upload(job, "../<i>name.csv", table.encode())
    assert "<h1>&lt;i&gt;name.csv</h1>" in response.text
    assert "<i>" not in response.text
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "no-store" in response.headers["Cache-Control"]


def test_a_download_keeps_an_awkward_name(upload, client, forms):
    response = upload("/score/", f"zażółć;{'x' * 300}.csv", forms)
    with client.post(response.request.path, data={"step": "csv"}) as sent:
        assert "filename*=UTF-8''za%C5%BC" in sent.headers["Content-Disposition"]
        assert "score_min" in sent.text


@pytest.mark.parametrize("job", ["/study/", "/score/", "/screen/"])
def test_no_file_and_a_wrong_file_get_a_message(upload, client, job):
    assert problem(client.post(job), "file") == "Choose a file first."
    assert problem(upload(job, "a.pdf", b"%PDF-1.7"), "file").startswith("a.pdf")


def test_bad_options_are_shown_beside_their_fields(upload, client, forms):
    response = client.get(upload("/score/", "a.csv", forms).request.path + "?cutoff=99")
    assert "from 1 to 10" in problem(response, "cutoff")
    assert 'value="99"' in response.text
    response = client.post("/study/demo", data={"folds": "ten"}, follow_redirects=True)
    assert problem(response, "folds") == "'ten' is not a whole number."


def test_choices_outlast_a_file_that_cannot_be_read(upload, client, forms):
    response = client.get(upload("/study/", "a.csv", forms).request.path + "?sheet=1&drop=sex")
    assert "not a workbook" in problem(response, "sheet")
    assert 'name="drop" value="sex"' in response.text


def test_a_bad_age_keeps_the_answers(client):
    response = client.post("/screen/qchat10", data={"age_months": "-3", "item1": "never"})
    assert "Give an age" in problem(response, "age_months")
    assert 'name="item1" value="never" checked' in response.text


def test_an_empty_form_has_no_result(client):
    assert "Some answers are missing" in client.post("/screen/aq10-adult").text


@pytest.mark.parametrize("name", ["own.txt", "own.csv"])
def test_a_clinics_wording_is_shown(upload, name):
    lines = [f"Made-up question <{n}>" for n in range(1, 11)]
    if name.endswith(".csv"):
        lines = ["item,question", *(f"{n},{line}" for n, line in enumerate(lines, 1))]
    sent = {"field": "wording", "step": "edit"}
    whole = upload("/screen/qchat10", name, "\n".join(lines).encode(), **sent)
    assert "Made-up question &lt;10&gt;" in whole.text
    short = upload("/screen/qchat10", name, "\n".join(lines[:-1]).encode(), **sent)
    assert "9 questions, and this form has 10" in problem(short, "wording")


def test_a_model_asks_for_its_other_inputs(upload, client, simulated, tmp_path):
    cohort = api.read_cohort(simulated)
    table = simulated[[*cohort.covariates, cohort.outcome.column]]
    model = api.run_study(table, models="lr", folds=3, repeats=1).model
    model.save(tmp_path / "a.asdmodel")
    form = upload("/screen/", "a.asdmodel", (tmp_path / "a.asdmodel").read_bytes())
    answers = [each.answers[0] if each.answers else each.usual[0] for each in model.inputs]
    sent = {f"input{place}": answer for place, answer in enumerate(answers, 1)}
    result = client.post(form.request.path, data=sent)
    assert f"<b>{model.predict(answers).results['score'].iloc[0]:.3g}</b>" in result.text
    unanswered = client.post(form.request.path).text
    assert "No result" in unanswered
    assert "the model's score" not in unanswered


def test_an_unexpected_error_quotes_and_logs_nothing(client, monkeypatch, caplog):
    monkeypatch.setattr(api, "score_answers", lambda answers, instrument: {}[answers["item1"]])
    response = client.post("/screen/qchat10", data={"item1": "private-answer"})
    assert response.status_code == 500
    assert "private-answer" not in response.text + caplog.text


def test_no_download_tells_its_reader_what_to_type(client):
    with client.get("/score/template/aq28") as sent:
        guide = pd.read_excel(io.BytesIO(sent.data), "How to use", header=None, engine="openpyxl")
    settings = client.post("/study/demo", data={"step": "settings", "seed": "1"}).text
    assert "seed = 1" in settings
    assert not re.search("--|asdscreen score", " ".join([*guide[0], settings]))


def test_an_old_address_is_explained(client):
    assert "only until the server stops" in client.get("/study/run/gone").text


def test_the_page_takes_no_path_for_an_instrument(client):
    with client.application.app_context(), pytest.raises(InputError, match="from the list"):
        fields_of("score")["instrument"].read(MultiDict({"instrument": "mine.toml"}))
