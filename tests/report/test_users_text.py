"""Names and values that look like markup stay text in the later parts of a report too."""

from xml.etree import ElementTree

import numpy as np
import pytest
from rich.console import Console

import asdscreen
from asdscreen.report import html_report

ODD = "<i id=odd>[/x]$^$&\x1b[2J"
QUICK = {"folds": 3, "repeats": 1}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    for seed in (0, 1):
        frame = asdscreen.simulate_cohort(150, seed=seed).frame.drop(columns="child_id")
        frame = frame.rename(columns=lambda name: ODD + name if name[-1].isdigit() else name)
        frame[f"site {ODD}"] = np.resize([f"a {ODD}", f"b {ODD}"], len(frame))
        frame.to_csv(folder / f"<i id=odd>{seed}.csv", index=False)
    return sorted(folder.iterdir())


def study(files):
    return asdscreen.run_study(
        files[0],
        models="points,c45",
        features="all",
        subgroup=f"site {ODD}",
        outcome_source=ODD,
        external=files[1],
        **QUICK,
    )


@pytest.mark.parametrize(
    "analyse",
    [
        study,
        lambda files: asdscreen.shorten_form(files[0], **QUICK),
        lambda files: asdscreen.analyse_factors(files[0]),
        lambda files: asdscreen.compare_files(files, models="c45", **QUICK),
    ],
)
def test_no_view_obeys_a_name(analyse, files):
    result = analyse(files)
    is_study = hasattr(result, "audit")
    page, figures = html_report(result._study) if is_study else (result.to_html(), {})
    assert "&lt;i id=odd" in page
    assert "<i id=odd" not in page
    assert str(files[0].parent) not in page
    for svg in figures.values():
        assert ElementTree.fromstring(svg).tag.endswith("svg")
    console = Console(force_terminal=True)
    with console.capture() as captured:
        result.show(console)
    assert "<i id=odd>" in captured.get()
    assert "\x1b[2J" not in captured.get()
