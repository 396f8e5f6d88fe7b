import json
import re

import pytest

import asdscreen
from asdscreen.cli import main

SECTIONS = ("predictive-values", "calibration", "decision-curves", "subgroups")
OWN = {"Calibration", "Thresholds", "Sample size", "No probabilities"}
QUICK = {"models": "cutoff", "folds": 3, "repeats": 1}


def said(study):
    return {each["label"]: each["text"] for each in study.to_dict()["summary"]}


def section(page, name):
    return " ".join(page.split(f'<section id="{name}">')[1].split("</section>")[0].split())


@pytest.fixture(scope="module")
def asked(answers):
    sites = ["<b>north</b>", "south"] * 98 + ["Tiny Island"] * 4
    options = {"prevalence": "2%", "target_sensitivity": 0.95, "target_specificity": 0.95}
    return asdscreen.run_study(answers.assign(site=sites), subgroup="site", **options, **QUICK)


def test_the_first_screen_grows_by_two_statements(sound, asked):
    assert OWN & said(sound).keys() == {"Calibration", "Sample size"}
    assert OWN & said(asked).keys() == {"Thresholds", "Sample size"}
    assert re.search(r"score of \d+ or more.*\d+% indeterminate", said(asked)["Thresholds"])
    assert "1,000 people screened at a prevalence of 2%" in said(asked)["In a population"]


def test_without_a_prevalence_the_figures_say_so(sound, asked):
    with_none, with_one = sound.to_html(), asked.to_html()
    for name in ("predictive-values", "decision-curves"):
        assert "No prevalence was given" in section(with_none, name)
        assert "No prevalence was given" not in section(with_one, name)


@pytest.mark.parametrize("name", ["circular", "noise"])
def test_nothing_endorses_a_circular_or_chance_result(name, request):
    study = request.getfixturevalue(name)
    page = study.to_html()
    assert not OWN & said(study).keys()
    assert not study.to_dict()["decisions"]["supports_a_decision"]
    for each in (*SECTIONS, "tripod-ai"):
        assert "support no decision" in section(page, each)


def test_subgroups_keep_names_as_text_and_hide_rare_ones(asked):
    page = asked.to_html()
    assert "&lt;b&gt;north" in section(page, "subgroups")
    assert "too small to judge" in section(page, "subgroups")
    assert "Tiny Island" not in page + json.dumps(asked.to_dict())


def test_the_appendix_leaves_to_the_author_what_a_run_cannot_know(asked):
    items = {each["item"]: each for each in asked.to_dict()["tripod_ai"]}
    assert len(items) == 52
    assert (items["17"]["status"], items["17"]["text"]) == ("author to complete", "")
    assert f"200 people, with {asked.cohort.n_cases} cases" in items["21"]["text"]
    assert "simulated" in asdscreen.run_demo(**QUICK).to_dict()["tripod_ai"][6]["text"]
    assert not re.search("complian|complies", asked.to_html())


def test_an_unreachable_target_is_said_and_stays_valid_json(answers):
    flawless_other = answers["diagnosis"].eq("no").idxmax()
    items = list(asdscreen.read_cohort(answers).items)
    frame = answers.drop(columns="qchat_total")
    frame.loc[flawless_other, items] = frame[items].max()
    study = asdscreen.run_study(frame, target_specificity=1, **QUICK)
    assert "refer nobody" in said(study)["Thresholds"]
    assert "No useful threshold" in said(study)["Thresholds"]
    assert study.to_dict()["decisions"]["rule"]["thresholds"] == [None, None]


def test_the_command_line_writes_the_tables_and_refuses_a_bare_percentage(tmp_path, capsys):
    quick = ["demo", "--models=sum", "--repeats=1", "--out", str(tmp_path / "out")]
    assert main([*quick, "--prevalence", "2"]) == 2
    assert "write 2% or 0.02" in " ".join(capsys.readouterr().err.split())
    assert main([*quick, "--prevalence", "2%", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["decisions"]["prevalence"] == 0.02
    assert "--prevalence 2%" in result["run"]["command"]
    tables = {path.stem for path in (tmp_path / "out" / "tables").iterdir()}
    assert {"calibration", "net-benefit", "operating-points", "subgroups", "tripod-ai"} <= tables
