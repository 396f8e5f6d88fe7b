"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

import asdscreen
from asdscreen.cli import main
from asdscreen.cli._main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    text = page.read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def commands(page):
    lines = examples(page, "sh").replace("\\\n", " ").splitlines()
    words = (shlex.split(line.partition(" > ")[0], comments=True) for line in lines)
    return [line[1:] for line in words if line and line[0].endswith("asdscreen")]


@pytest.fixture
def answers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    asdscreen.simulate_cohort(100).frame.to_csv("answers.csv", index=False)


def test_the_library_page_runs(answers):
    exec(examples(ROOT / "docs/library.md", "python"), {})
    assert Path("answers-study/report.html").exists()


def test_the_first_study_runs(answers):
    assert {main(command) for command in commands(ROOT / "docs/first-study.md")} == {0}
    assert Path("screened.csv").exists()


def test_every_command_shown_is_one_that_the_program_takes():
    shown = [command for page in PAGES for command in commands(page)]
    assert len(shown) > 20
    for command in shown:
        app.parse_args(command, exit_on_error=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
