"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import asdscreen
from asdscreen import audio
from asdscreen.cli import main
from asdscreen.cli._main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    text = page.read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def commands(page):
    lines = examples(page, "sh").replace("\\\n", " ").replace("uv run ", "").splitlines()
    words = (shlex.split(line.partition(" > ")[0], comments=True) for line in lines)
    return [line[1:] for line in words if line and line[0].endswith("asdscreen")]


def runs_here(command):
    """Leave out what serves, needs a cluster or needs the public data, which have own tests."""
    return not {"serve", "--scheduler", "reproduce"} & set(command)


def write_answers(path, seed):
    frame = asdscreen.simulate_cohort(100, seed=seed).frame
    frame.insert(1, "site", ["north", "south"] * 50)
    frame["child_id"] += 100 * seed
    if path.name == "forms.csv":
        frame = frame.filter(regex=r"qchat\d").set_axis([f"A{n}" for n in range(1, 11)], axis=1)
        frame = frame.map({0: "Slightly disagree", 1: "Definitely agree"}.get)
    if path.suffix != ".arff":
        return frame.to_csv(path, index=False)
    kinds = {
        name: "numeric" if cells.dtype == float else f"{{{','.join(cells.dropna().unique())}}}"
        for name, cells in frame.items()
    }
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    rows = frame.to_csv(index=False, header=False, na_rep="?")
    return path.write_text(f"@relation simulated\n{header}@data\n{rows}", encoding="utf-8")


def write_recordings(folder):
    children = pd.DataFrame({"outcome": ["ASD", "TD"] * 10})
    made = audio.simulate_recordings(children, children["outcome"] == "ASD", Path())
    for path, outcome in zip(made.paths, children["outcome"], strict=True):
        (folder / outcome / path.stem).mkdir(parents=True)
        path.rename(folder / outcome / path.stem / path.name)


def fill_in(template):
    book = openpyxl.load_workbook(template)
    lists = [each for each in book.active.data_validations.dataValidation if each.type == "list"]
    book.active.append(["c1", 24, *(each.formula1.strip('"').split(",")[0] for each in lists)])
    book.save(template)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if examples(page, "python") or any(map(runs_here, commands(page)))],
    ids=lambda page: page.name,
)
def test_a_pages_examples_run_on_simulated_files(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("asdscreen.evaluation._splitters._REPEATS_UP_TO", [(float("inf"), 1)])
    text = f"{examples(page, 'sh')}\n{examples(page, 'python')}"
    named = set(re.findall(r"[\w-]+\.(?:csv|arff)|FILE", text))
    for seed, name in enumerate(sorted(named - set(re.findall(r"--out (\S+)", text)))):
        write_answers(Path(name), seed)
    if "recordings/" in text:
        write_recordings(Path("recordings"))
    for command in filter(runs_here, commands(page)):
        assert main(command) == 0, command
        if "--template" in command:
            fill_in(command[-1])
    exec(examples(page, "python"), {"asdscreen": asdscreen})


def test_every_command_shown_is_one_that_the_program_takes():
    shown = [command for page in PAGES for command in commands(page)]
    assert len(shown) > 20
    for command in shown:
        app.parse_args(command, exit_on_error=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
