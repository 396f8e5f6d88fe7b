import ast
import re
from importlib.resources import files
from pathlib import Path

import pytest

import asdscreen
from asdscreen.core import OPTIONS
from asdscreen.report import advice_worded_by
from asdscreen.web._wording import in_page_words


@pytest.mark.parametrize(
    ("message", "on_the_page"),
    [
        ("Too few. Use --folds 4 or fewer.", "Too few. Set “Folds” to 4 or fewer."),
        ("The items are Q1..Q10.", "The items are Q1 to Q10."),
        ("The items are AQ..1..AQ..10.", "The items are AQ..1 to AQ..10."),
        ("'Dx2..final' is blank in SRS..total.", "'Dx2..final' is blank in SRS..total."),
        ("'Jo's --out --seed 3' is empty.", "'Jo's --out --seed 3' is empty."),
        ("Name one with --sheet.", "Name one with “Sheet”."),
        ("Correct it, or give --drop age.", "Correct it, or tick “Leave out” for age."),
        ("It is no workbook. Leave out --sheet.", "It is no workbook. Clear “Sheet”."),
        ("--keep COLUMN brings one back.", "“Bring back” brings one back."),
        ("--seed 3 did it, as --outcome says.", "“Seed” set to 3 did it, as “Outcome” says."),
        ("Save it, or test it with 'asdscreen validate'. Then wait.", "Save it. Then wait."),
        ("It is too large. Name a .csv file with --out.", "It is too large."),
        ("Column '--seed' of a--seed.csv is empty.", "Column '--seed' of a--seed.csv is empty."),
    ],
)
def test_messages_name_fields_and_no_options(message, on_the_page):
    assert in_page_words(message) == on_the_page


def test_no_message_of_the_library_keeps_an_option_or_a_command():
    sources = (path.read_text("utf-8") for path in Path(str(files("asdscreen"))).rglob("*.py"))
    texts = [
        node.value
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and " --" in node.value
    ]
    assert len(texts) > 100
    typed = "|".join(["asdscreen (score|cry|validate)", *(f" {o.flag}" for o in OPTIONS.values())])
    shown = (in_page_words(f"It failed. {text}") for text in texts)
    assert [text for text in shown if re.search(rf"({typed})\b", text)] == []


def test_a_report_made_for_the_page_names_no_option(simulated):
    study = asdscreen.run_study(simulated, models="lr", repeats=1, keep="qchat_total")
    with advice_worded_by(in_page_words):
        page = study.to_html()
    assert re.findall(r".{30}--\w+", re.sub(r"(?s)<(style|svg|code)\b.*?</\1>", "", page)) == []
