"""The format says what the CAST, the ITC, a skip, blanks, informants and a follow-up need."""

import numpy as np
import pandas as pd
import pytest

from asdscreen import InputError, score_answers

YES_NO = '[answers]\nlabels = ["yes", "no"]\npoints = [1, 0]\n'
REFER = '[[bands]]\nat_least = {}\nresult = "refer"\n'


@pytest.fixture
def score(tmp_path):
    def scored(text, rows, options=(), **columns):
        file = tmp_path / "form.toml"
        file.write_text(f'id = "own"\nname = "Own"\nitems = {len(rows[0])}\n{text}')
        frame = pd.DataFrame(rows).rename(columns=lambda n: f"own_{n + 1}").assign(**columns)
        return score_answers(frame, instrument=file, **dict(options)).scores

    return scored


def test_the_cast(score):
    by_no = [1, 2, 5, 8, 10, 11, 13, 15, 16, 17, 21, 23, 24, 27, 31, 35]
    text = f"unscored = [3, 4, 12, 22, 26, 33]\nreversed = {by_no}\n{YES_NO}{REFER.format(15)}"
    most = ["no" if n in by_no else "yes" for n in range(1, 38)]
    least = ["yes" if n in by_no else "no" for n in range(1, 38)]
    scores = score(text, [["yes"] * 37, ["no"] * 37, most, least])
    assert scores["score_min"].tolist() == [15, 16, 31, 0]
    assert scores["result"].tolist() == ["refer"] * 3 + ["below-cutoff"]


def test_the_itc(score):
    text = """
        ages_months = [6, 24]
        answers = { labels = ["first", "second", "third"], points = [0, 1, 2] }
        item_answers = [
            { items = [16, 17, 20, 22], labels = ["a","b","c","d","e"], points = [0,1,2,3,4] },
            { items = [23], labels = ["a", "b", "c", "d"], points = [0, 1, 2, 3] },
        ]
    """
    parts = {"communication": range(1, 14), "speech": range(14, 19), "symbolic": range(19, 25)}
    text += "[subscales]\n" + "".join(f"{name} = {[*items]}\n" for name, items in parts.items())
    for month, bounds in {12: (14, 6, 6, 28), 18: (18, 8, 11, 38)}.items():
        for name, bound in sorted(
            zip([*parts, ""], bounds, strict=True), key=lambda b: b[0] != "speech"
        ):
            said = 'name = "monitor"' if name == "speech" else 'name = "concern"\nresult = "refer"'
            text += f'[[bands]]\nof = "{name}"\nbelow = {bound}\n'
            text += f"ages_months = [{month}, {month}]\n{said}\n"
    best = [4 if n in (16, 17, 20, 22) else 3 if n == 23 else 2 for n in range(1, 25)]
    silent = [0 if 14 <= n <= 18 else points for n, points in enumerate(best, 1)]
    late = [0] * 5 + best[5:]
    scores = score(
        text, [best, silent, late, late], {"coding": "points"}, age_months=[12, 12, 12, 18]
    )
    assert scores.loc[0, ["score_min", *(f"score_{name}" for name in parts)]].tolist() == [
        57,
        26,
        14,
        17,
    ]
    assert scores["result"].tolist() == ["below-cutoff"] * 3 + ["refer"]
    assert scores["band"].tolist()[1::2] == ["monitor", "concern"]


@pytest.mark.parametrize(
    ("yes", "no", "options"), [("Yes", "No", {}), (1, 2, {"coding": "positions"})]
)
def test_a_skip_after_an_unscored_item(score, yes, no, options):
    skip = '[[skips]]\nafter = 1\nanswer = "no"\nitems = [2, 3]\n'
    rows = [
        [no, None, None, yes, yes],
        [yes, None, None, yes, yes],
        [no, yes, yes, yes, no],
        [yes] * 5,
    ]
    scores = score(f"unscored = [1]\n{YES_NO}{skip}{REFER.format(3)}", rows, options)
    assert scores[["score_min", "score_max"]].to_numpy().tolist() == [
        [2, 2],
        [2, 4],
        [1, 1],
        [4, 4],
    ]
    with pytest.raises(InputError, match=r"skips\[0\].answer"):
        score(YES_NO + skip.replace('"no"', '"never"'), rows)


@pytest.mark.parametrize(
    ("fill", "bounds", "result"),
    [
        ("nothing", [3, 5], "incomplete"),
        ("lowest", [3, 3], "below-cutoff"),
        ("mean", [5, 5], "refer"),
    ],
)
def test_a_rule_for_blanks(score, fill, bounds, result):
    text = f'blanks = {{ most = 2, fill = "{fill}" }}\n{YES_NO}{REFER.format(4)}'
    scores = score(text, [["yes"] * 3 + ["no", None, None], ["no"] * 3 + [None] * 3])
    assert scores.iloc[0, :3].tolist() == [*bounds, result]
    assert scores["result"][1] == "incomplete"


def test_the_assq_has_a_cutoff_for_each_informant():
    frame = pd.DataFrame(
        [["yes"] * 10 + ["no"] * 17] * 3, columns=[f"assq{n}" for n in range(1, 28)]
    )
    assert set(score_answers(frame).scores["result"]) == {"refer"}
    frame["Completed by"] = ["Mother", "Class teacher", None]
    assert score_answers(frame).scores["result"].tolist() == ["refer", "below-cutoff", "refer"]
    assert set(score_answers(frame, cutoff=19).scores["result"]) == {"refer"}


def first_stage(sums):
    points = np.arange(20) < np.array(sums)[:, None]
    return pd.DataFrame(np.where(points, "fail", "pass")).rename(columns=lambda n: f"mchat_{n + 1}")


@pytest.mark.parametrize("name", ["mchat_fu_{}", "mchat_{}_fu", "MCHATF{}", "Follow-Up {}"])
@pytest.mark.parametrize(("passed", "failed"), [("Pass", "Fail"), (0, 1)])
def test_the_mchats_follow_up_decides_in_the_moderate_band_alone(name, passed, failed):
    asked = [
        [passed] * 3 + [failed],
        [passed] * 2 + [failed] * 2,
        [passed, failed],
        [],
        [passed] * 20,
    ]
    second = pd.DataFrame(map(pd.Series, asked)).rename(columns=lambda n: name.format(n + 1))
    scores = score_answers(first_stage([4, 4, 4, 4, 8]).join(second)).scores
    assert scores["result"].tolist() == ["below-cutoff", *["refer"] * 4]
    assert scores["score_follow_up"].fillna(-1).tolist() == [1, 2, -1, -1, -1]
    assert scores["result_text"].str.startswith("Ask").tolist() == [False, False, True, True, False]


def test_a_later_visit_is_no_follow_up():
    later = first_stage([9, 1, 12]).add_suffix("_fu")
    scored = score_answers(first_stage([4, 4, 4]).join(later))
    assert set(scored.scores["result"]) == {"refer"}
    assert "as a second visit would" in repr(scored)
