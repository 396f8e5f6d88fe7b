import re
from dataclasses import replace

import numpy as np
import pytest

import asdscreen
from asdscreen.report._format import estimate
from asdscreen.report._summary import summarise
from asdscreen.stats import Estimate


def said(result):
    return {line["label"]: line["text"] for line in result.summary}


def recommending(study, **changes):
    recommended = replace(study.recommended, **changes)
    comparison = replace(study.comparison, recommended=recommended)
    return asdscreen.StudyResult(replace(study._study, comparison=comparison))


def test_a_sound_study_answers_every_question(sound):
    text = said(sound)
    assert "simulated" in text["The data"]
    assert "not stated" in text["The outcome"]
    assert "independently" in text["The outcome"]
    assert text["Excluded columns"] == "'qchat_total' as a total; 'child_id' as an identifier."
    assert estimate(sound.recommended.performance.metrics["auc"]) in text["Recommended model"]
    assert estimate(sound.selected.auc) in text["Highest AUC"]
    assert text["Plain sum"].startswith("No model significantly beats the Q-CHAT-10 sum")
    assert f"'{sound.ranking.table['feature'][0]}'" in text["Strongest items"]


@pytest.mark.parametrize(
    ("specificity", "expected"),
    # 18 cases are found in 1,000 people, beside 98 false alarms, or at the lower limit 49.
    [(Estimate(0.9, 0.8, 1), "would be about 16%."), (Estimate(1, 0.95, 1), "as few as 27%.")],
)
def test_precision_is_worked_out_for_a_population(sound, specificity, expected):
    model = sound.recommended.performance
    metrics = {**model.metrics, "sensitivity": Estimate(0.9, 0.8, 1), "specificity": specificity}
    changed = recommending(sound, performance=replace(model, metrics=metrics))
    assert said(changed)["In a population"].endswith(expected)


def test_the_summary_gives_the_reason_for_the_recommendation(sound):
    assert sound.recommended.reason in said(sound)["Recommended model"]


def test_a_model_that_beats_the_sum_is_named(answers):
    flipped = answers.drop(columns="qchat_total")
    flipped[["qchat1", "qchat2", "qchat3", "qchat4"]] = np.abs(flipped.iloc[:, 1:5] - 1)
    text = said(asdscreen.compare_models(flipped, models="lr", repeats=1))["Plain sum"]
    assert text.startswith("Logistic regression significantly beats the Q-CHAT-10 sum")


def test_a_circular_outcome_comes_first_and_then_kept_columns(circular, answers):
    frame = answers.assign(diagnosis=circular.cohort.is_case)
    first, second, *rest = summarise(asdscreen.audit_cohort(frame, keep="qchat_total")._study)
    assert (first.label, first.tone) == ("Circular outcome", "critical")
    assert (second.label, second.tone) == ("Columns kept", "critical")
    assert "qchat_total" in second.text
    assert not any("qchat_total" in statement.text for statement in rest)


@pytest.mark.parametrize("name", ["circular", "noise"])
def test_nothing_is_endorsed_when_it_cannot_mean_anything(name, request):
    study = request.getfixturevalue(name)
    assert "No recommendation" in said(study)
    assert not re.search(
        "(?<!nothing is )recommended", study.to_html().split("</style>")[1].lower()
    )


def test_noise_has_no_strongest_item_and_a_failure_is_named(noise):
    assert said(noise)["Strongest items"].startswith("No item")
    assert "Broken" in said(noise)["Failed models"]


def test_beating_a_sum_that_runs_backwards_is_not_called_a_gain(answers):
    frame = answers.drop(columns="qchat_total")
    right, swapped = (
        asdscreen.compare_models(frame, models="lr", repeats=1, positive=positive)
        for positive in (None, asdscreen.read_cohort(frame).outcome.negative)
    )
    text = said(swapped)["Plain sum"]
    assert text.startswith("Cases have the lower Q-CHAT-10 sum")
    assert f"its AUC is {right.comparison.sums[0].metrics['auc'].value:.3f}" in text


@pytest.mark.parametrize("analyse", [asdscreen.audit_cohort, asdscreen.analyse_factors])
def test_answers_alone_are_reported_without_an_outcome(answers, analyse):
    cohort = asdscreen.read_cohort(answers.drop(columns="diagnosis"), outcome="none")
    result = analyse(cohort)
    assert result.to_dict()["cohort"]["positives"] is None
    assert said(result)["The outcome"].startswith("None was taken")
    assert "0 cases" not in result.to_html()
    with pytest.raises(asdscreen.InputError, match="without an outcome"):
        asdscreen.rank_features(cohort)
