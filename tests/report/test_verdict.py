"""The first screen and the body, on samples for which the usual sentences would mislead."""

import re

import numpy as np
import pandas as pd
import pytest

import asdscreen


def people(n_cases, n_others, gap=1.5, seed=0):
    """Adults with ten points each, which are taken as the AQ-10."""
    random = np.random.default_rng(seed)
    is_case = np.arange(n_cases + n_others) < n_cases
    trait = random.normal(size=(len(is_case), 1)) + gap * is_case[:, None]
    points = (trait + random.normal(size=(len(is_case), 10)) > 0.6).astype(int)
    return pd.DataFrame(points, columns=[f"A{n}" for n in range(1, 11)]).assign(
        age=random.integers(18, 60, len(is_case)),
        sex=random.choice(["f", "m"], len(is_case)),
        diagnosis=np.where(is_case, "ASD", "control"),
    )


def run(frame, **options):
    return asdscreen.run_study(frame, **{"models": "lr", "folds": 3, "repeats": 1} | options)


def verdict(study):
    return study.to_dict()["verdict"]


def body(study):
    return study.to_html().split('<details id="appendix">')[0].split("</style>", 1)[1]


def test_the_predictive_value_follows_its_own_rule_and_each_sentence_has_a_line():
    study = run(people(100, 100), cutoff=3, prevalence="99.9%")
    found, in_use, recommended, best = re.split(r"(?<=\.) (?=[A-Z])", verdict(study)["text"])
    assert "at 3 or more" in found
    assert in_use == (
        "Where 99.9% of people are cases, >99% of those whom that rule refers would be cases."
    )
    assert best == f"The score does best here at {study.to_dict()['sums'][0]['best']:g} or more."
    assert f"\n- {recommended}\n" in str(study)


@pytest.mark.parametrize("cutoff", [0, 11])
def test_a_cut_off_that_tells_nobody_apart_is_not_endorsed(cutoff):
    said = verdict(run(people(100, 100), cutoff=cutoff))
    assert said["tone"] == "warning"
    assert "That rule does no better than chance." in said["text"]


def test_a_handful_of_cases_is_read_with_caution():
    study = run(people(3, 11, gap=4))
    assert verdict(study)["tone"] == "warning"
    assert "With only 3 cases" in verdict(study)["text"]
    assert "by subgroup" not in body(study)
    assert "too few to give" in body(study)


def test_weighted_figures_say_so():
    frame = people(100, 100)
    frame["w"] = np.where(frame["diagnosis"] == "ASD", 1, 49)
    text = verdict(run(frame, weight="w"))["text"]
    assert "others, once weighted. Where 2% of people are cases, as here once weighted," in text


@pytest.mark.parametrize(("gap", "tone"), [(1.5, "plain"), (0, "warning")])
def test_the_second_file_is_on_the_first_screen(gap, tone):
    study = run(people(100, 100), external=people(80, 80, gap, seed=1))
    auc = study.to_dict()["validation"]["auc"]["value"]
    assert verdict(study)["tone"] == tone
    assert f"has an AUC of {auc:.3f}" in verdict(study)["text"]


def test_with_only_high_scores_assessed_the_body_gives_no_accuracy():
    frame = people(100, 900)
    frame.loc[frame.filter(like="A").sum(axis=1) < 6, "diagnosis"] = None
    shown = body(asdscreen.run_study(frame))
    headers = re.findall(r'<th scope="col"[^>]*>(.*?)</th>', shown)
    assert "PPV" in headers
    assert not {"Sensitivity", "Specificity", "NPV", "AUC"} & set(headers)
    assert "<td>–</td>" not in shown
    assert "Only people at some scores were analysed" in shown


def test_the_figure_of_sites_accounts_for_a_site_that_it_leaves_out():
    frame = people(100, 100).assign(site=["north", "south"] * 100)
    frame.loc[97:102, "site"] = "outpost"
    assert "1 site with fewer than 10 people" in body(run(frame))


def test_totals_are_named_as_they_are_and_a_sample_size_is_given_once():
    frame = people(100, 100)
    totals = frame[["diagnosis"]].assign(srs_total=frame.filter(like="A").sum(axis=1) * 9)
    said = {each["label"]: each["text"] for each in run(totals).summary}
    assert "beats srs_total" in said["Plain sum"]
    assert "that needs 385." in said["Sample size"]
