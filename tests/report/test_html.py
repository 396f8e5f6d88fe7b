import re
from html.parser import HTMLParser

import pytest

import asdscreen
from asdscreen.report import advice_worded_by, html_report
from asdscreen.report._format import fraction
from asdscreen.report._summary import write_methods


class Page(HTMLParser):
    def __init__(self, study):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.source, self.figures = html_report(study._study)
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def test_the_page_stands_alone_and_names_nobody(study):
    page = Page(study)
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert set(page.values("href", "xlink:href", "src")) <= {"data:,", *(f"#{id}" for id in ids)}
    assert not {"script", "metadata"} & set(page.tags)
    assert page.values("role").count("img") == page.tags.count("svg") == len(page.figures)
    assert page.figures.keys() >= {"leaderboard", "roc", "roc-by-model", "confusion", "ranking"}
    assert "kid-" not in page.source
    assert not re.search(r"\b(nan|inf)\b", page.text)


def test_the_leaderboard_has_every_model_and_each_failure(noise):
    section = noise.to_html().split('<section id="leaderboard">')[1].split("</section>")[0]
    for model in noise.comparison.models:
        row = section.split(f'<th scope="row">{model.learner.name}')[1].split("</tr>")[0]
        assert f"<td>{fraction(model.metrics['kappa'].value).replace('-', '−')} " in row
    assert "Failed in 1 of 1 folds" in section


@pytest.mark.parametrize(
    ("analyse", "sections"),
    [
        (asdscreen.audit_cohort, {"columns"}),
        (asdscreen.rank_features, {"ranking"}),
        (lambda path: asdscreen.compare_models(path, models="sum", repeats=1), {"leaderboard"}),
    ],
)
def test_a_part_alone_has_its_own_sections_and_no_folder(analyse, sections, answers, tmp_path):
    answers.to_csv(tmp_path / "answers.csv", index=False)
    study = analyse(tmp_path / "answers.csv")
    page = Page(study)
    assert {"columns", "ranking", "leaderboard", "tests"} & set(page.values("id")) == sections
    assert study.cohort.source.sha256 in page.text
    assert study.run.command in page.text
    assert tmp_path.name not in page.source


def test_the_methods_cite_what_was_done_and_list_what_they_cite(study):
    methods = write_methods(study._study)
    is_hold_out = study.comparison.trials.is_hold_out
    assert ("McNemar" in methods.paragraph) is is_hold_out
    assert ("Nadeau" in methods.paragraph) is not is_hold_out
    assert "Youden" in methods.paragraph
    assert ("circular" in methods.paragraph) is study.is_circular
    cited = set(re.findall(r"([A-Z][\w-]+)(?: et al\.| and \w+)? (\d{4})[;)]", methods.paragraph))
    assert cited == {re.match(r"([\w-]+).*?(\d{4})", each).groups() for each in methods.references}


def test_the_verdict_comes_first_then_a_papers_chapters_and_the_rest_is_folded(sound):
    body, appendix = sound.to_html().split('<details id="appendix">')
    assert re.findall("<h2>(.*?)</h2>", body)[1:] == [
        "Who took part",
        "How well the screen works",
        "For whom",
        "Whether a model adds anything",
        "The items",
        "Methods",
    ]
    first = body.split("Who took part")[0]
    assert re.search(r'class="rule">.* \d+ or more', first)
    assert "<svg" in first
    for label in ("Factors", "Calibration", "Sample size"):
        assert f"<dt>{label}</dt>" in appendix
    assert len(repr(sound).splitlines()) < 35


def test_advice_can_be_worded_for_a_reader_without_a_terminal(sound):
    def shown():
        return re.sub(r"(?s)<(style|svg|code)\b.*?</\1>", "", sound.to_html())

    assert "--" in shown()
    with advice_worded_by(lambda text: text.replace("--", "")):
        assert "--" not in shown()
