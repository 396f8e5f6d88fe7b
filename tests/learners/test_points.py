import numpy as np
import pandas as pd
import pytest

import asdscreen


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "pointing": random.integers(5, size=1500),
            "words": random.normal(50, 15, 1500).round(),
            "region": random.choice(["north", "south", "west"], 1500),
            "noise": random.normal(size=1500),
        }
    )
    odds = 3 * (frame["pointing"] >= 3) + 2 * (frame["words"] < 50) + (frame["region"] == "west")
    frame["outcome"] = random.logistic(size=1500) < odds - 3
    return frame.assign(words=frame["words"].mask(np.arange(1500) % 50 == 0))


def test_the_card_recovers_the_rule_behind_the_outcome(frame):
    result = asdscreen.compare_models(frame, models="points,lr", folds=3, repeats=1)
    lines = result.scorecard.lines.set_index("feature")
    assert lines.loc[["pointing", "words", "region"], "points"].tolist() == [3, 2, 1]
    assert lines.loc[["pointing", "region"], "condition"].tolist() == ["is 3 or more", "is 'west'"]
    # Cuts lie at deciles, which are four words apart here.
    assert float(lines.loc["words", "condition"].removeprefix("is below")) == pytest.approx(
        50, abs=4
    )
    assert result.recommended.model == "points"
    assert "is 3 or more" in str(result)
    assert "is 3 or more" in result.to_html()


def test_scores_are_whole_totals(frame):
    scores = asdscreen.compare_models(frame, models="points", folds=3, repeats=1).predictions[
        "score"
    ]
    assert set(scores) <= set(range(19))
