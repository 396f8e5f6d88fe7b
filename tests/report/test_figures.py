import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib

from asdscreen.report.figures._canvas import shorten, shorten_distinctly, text_width
from asdscreen.report.study import html_report


def draw_figures(study):
    return html_report(study)[1]


def words(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_figures_carry_their_caveats(sound, circular):
    assert all("Simulated data." in words(svg) for svg in draw_figures(sound._study).values())
    assert all("Circular outcome" in svg for svg in draw_figures(circular._study).values())


def test_a_confusion_matrix_reads_across_from_the_cases_flagged(noise):
    counts = noise.comparison.models[0].confusion
    expected = counts.true_positives, counts.false_negatives, counts.false_positives
    assert words(draw_figures(noise._study)["confusion"])[1:4] == [f"{n:.0f}" for n in expected]


def test_names_stay_text(awkward):
    figures = draw_figures(awkward._study)
    for name in ("ranking", "correlations"):
        assert {"$x^$ costs", '<script id="a">', "年齢"} <= set(words(figures[name]))
    assert "The first 30 of 60 features" in words(figures["ranking"])


def test_a_long_name_keeps_both_ends():
    shown = shorten("first " + "W" * 5000 + " last", 120)
    assert re.fullmatch("first W*…W* last", shown)
    assert text_width(shown) <= 120


def test_long_names_that_differ_in_the_middle_stay_apart():
    names = [f"{'before ' * 9}band{n} {'after ' * 9}" for n in range(12)]
    shown = shorten_distinctly(names, 120)
    assert [each.split()[0] for each in shown] == [f"…band{n}" for n in range(12)]
    assert max(map(text_width, shown)) <= 120


def test_figures_are_the_same_on_any_thread_and_under_any_settings(sound):
    expected = draw_figures(sound._study)
    with matplotlib.rc_context({"text.usetex": True, "lines.marker": "x", "savefig.bbox": "tight"}):
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(draw_figures, [sound._study] * 3)) == [expected] * 3
        assert matplotlib.rcParams["text.usetex"]
        assert matplotlib.rcParams["svg.hashsalt"] is None
