import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_predict
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from asdscreen.core import InputError
from asdscreen.evaluation import CrossValidation, HoldOut, compare
from asdscreen.learners import choose_learners

ITEMS = [f"A{number}" for number in range(1, 11)]
QUICK = CrossValidation(5, 2)


def run(cohort, models, splitter=QUICK, **options):
    return compare(cohort, choose_learners(cohort, models), splitter, **options)


def by_id(comparison):
    return {model.learner.id: model for model in comparison.models}


def trait_answers(seed, n_people=200, separation=1.5):
    random = np.random.default_rng(seed)
    is_case = np.arange(n_people) % 2 == 0
    trait = random.normal(size=n_people) + separation * (is_case - 0.5)
    answers = random.logistic(size=(n_people, 10)) < 1.5 * trait[:, None]
    return pd.DataFrame(answers.astype(float), columns=ITEMS), is_case


@pytest.fixture(scope="module")
def cohort(make_cohort):
    answers, is_case = trait_answers(0)
    gaps = np.random.default_rng(1).random(answers.shape) < 0.03
    return make_cohort(answers.mask(gaps), is_case, items=ITEMS, cutoff=6)


@pytest.mark.parametrize(
    ("model", "oracle"), [("lr", LogisticRegression()), ("nb", GaussianNB()), ("svm", SVC())]
)
def test_scores_are_those_of_a_scikit_learn_pipeline(cohort, model, oracle):
    pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), oracle)
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=1, random_state=0)
    method = "decision_function" if model == "svm" else "predict_proba"
    scores = cross_val_predict(
        pipeline, cohort.frame[ITEMS], cohort.is_case, cv=folds, method=method
    )
    expected = scores if model == "svm" else scores[:, 1]
    found = by_id(run(cohort, [model], CrossValidation(5, 1)))[model].predictions
    # The solvers stop within 0.001 of their optimum.
    assert found.score == pytest.approx(expected[found.trials.person], abs=2e-3)


def test_metrics_follow_from_the_predictions(cohort):
    for model in run(cohort, ["cutoff", "nb"]).models:
        rows = model.predictions.to_frame()
        fold_aucs = [
            metrics.roc_auc_score(fold["outcome"], fold["score"])
            for _, fold in rows.groupby(["repeat", "fold"])
        ]
        plain = metrics.roc_auc_score(rows["outcome"], rows["score"])
        expected = plain if model.learner.item_sum else np.mean(fold_aucs)
        assert model.metrics["auc"].value == pytest.approx(expected)
        pooled = rows["outcome"], rows["flagged"]
        assert model.metrics["sensitivity"].value == pytest.approx(metrics.recall_score(*pooled))
        assert model.metrics["kappa"].value == pytest.approx(metrics.cohen_kappa_score(*pooled))
        assert all(each.low <= each.value <= each.high for each in model.metrics.values())


def test_repeats_are_not_extra_people(make_cohort):
    answers, is_case = trait_answers(0)
    cohort = make_cohort(answers, is_case, items=ITEMS, cutoff=6)
    once, often = (
        by_id(run(cohort, ["cutoff"], CrossValidation(5, repeats)))["cutoff"].metrics
        for repeats in (1, 10)
    )
    assert often["sensitivity"].low == pytest.approx(once["sensitivity"].low)
    assert often["auc"].low == pytest.approx(once["auc"].low, abs=0.01)


def test_copies_are_not_extra_people(make_cohort):
    answers, is_case = trait_answers(0, 100)
    single = make_cohort(answers, is_case, items=ITEMS, cutoff=6)
    copies = np.tile(np.arange(100), 4)
    copied = make_cohort(answers.iloc[copies], is_case[copies], items=ITEMS, cutoff=6, group=copies)
    first, second = (by_id(run(each, ["cutoff"]))["cutoff"].metrics for each in (single, copied))
    for name in ("auc", "accuracy", "sensitivity", "kappa"):
        assert second[name].low == pytest.approx(first[name].low)


def test_auc_intervals_cover_the_truth(make_cohort):
    population, is_case = trait_answers(0, 200_000)
    truth = metrics.roc_auc_score(is_case, population.sum(axis=1))
    intervals = [
        run(make_cohort(*trait_answers(seed, 120), items=ITEMS), ["sum"]).selected.auc
        for seed in range(1, 61)
    ]
    assert np.mean([each.low <= truth <= each.high for each in intervals]) >= 0.88


def test_training_noise_is_what_fresh_training_samples_show(make_cohort):
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    new, _ = trait_answers(0, 500)
    samples = [trait_answers(seed, 200) for seed in range(1, 31)]
    scores = np.array([pipeline.fit(*sample).predict_proba(new)[:, 1] for sample in samples])
    found = [
        by_id(run(make_cohort(*sample, items=ITEMS), ["lr"], CrossValidation(10, 3)))
        for sample in samples[:5]
    ]
    estimated = np.mean([each["lr"].predictions.training_noise for each in found])
    assert estimated == pytest.approx(scores.var(axis=0, ddof=1).mean() / scores.var(), rel=0.3)
    assert all(each["sum"].predictions.training_noise == 0 for each in found)


def test_a_model_of_noise_has_an_interval_that_allows_for_its_training(make_cohort):
    cohort = make_cohort(*trait_answers(0, separation=0), items=ITEMS)
    found = by_id(run(cohort, ["lr"], CrossValidation(10, 3)))
    fitted, plain = (found[name].metrics["auc"] for name in ("lr", "sum"))
    assert (fitted.high - fitted.low) / (plain.high - plain.low) == pytest.approx(2**0.5, abs=0.2)


def test_a_model_that_flags_nobody_has_intervals_with_width(cohort):
    never = {"never": DummyClassifier(strategy="constant", constant=0)}
    found = by_id(run(cohort, never, threshold=0.5))["never"].metrics
    assert found["recall_macro"].high == pytest.approx((found["sensitivity"].high + 1) / 2)
    assert found["kappa"].low < 0 < found["kappa"].high
    assert found["f1"].high > 0


def test_a_flawless_result_on_few_people_keeps_wide_intervals(make_cohort):
    is_case = np.arange(20) < 10
    found = run(make_cohort({"x": is_case * 5 + np.arange(20) / 20}, is_case), ["lr"]).models[0]
    for name in ("auc", "accuracy", "f1", "kappa", "jaccard_macro"):
        assert found.metrics[name].value == 1
        assert found.metrics[name].low < 0.9


def test_the_winner_on_noise_is_corrected_to_chance(make_cohort):
    selections = []
    for seed in range(30):
        cohort = make_cohort(*trait_answers(seed, 100, separation=0), items=ITEMS)
        models = ["lda", "cart", "nb", "knn", "svm", "et"]
        selections.append(run(cohort, models, CrossValidation(5, 1)).selected)
    corrected = np.mean([each.auc.value for each in selections])
    uncorrected = np.mean([each.best.metrics["auc"].value for each in selections])
    assert corrected == pytest.approx(0.5, abs=0.04)
    assert uncorrected - corrected > 0.03
    assert np.mean([each.auc.low <= 0.5 <= each.auc.high for each in selections]) >= 0.9


def test_random_outcomes_on_people_with_four_rows_give_chance(make_cohort):
    random = np.random.default_rng(0)
    person = np.repeat(np.arange(300), 4)
    voices = random.normal(size=(300, 8))[person] + random.normal(0, 0.1, (1200, 8))
    cohort = make_cohort(voices, (random.random(300) < 0.5)[person], person=person)
    for model in run(cohort, ["knn", "rf"]).models:
        assert model.metrics["auc"].value == pytest.approx(0.5, abs=0.08)
        assert len(model.predictions.score) == 2 * 300


def test_the_sum_is_recommended_unless_it_is_beaten(make_cohort, cohort):
    assert run(cohort, ["lr", "rf"]).recommended.model == "sum"
    answers, _ = trait_answers(0, 300)
    is_case = (answers["A1"] != answers["A2"]) ^ (np.arange(300) % 10 == 0)
    comparison = run(make_cohort(answers, is_case, items=ITEMS), ["lr", "gbm"])
    assert comparison.recommended.model == "gbm"
    assert "beats every simpler model" in comparison.recommended.reason


def test_a_small_cohort_is_called_inconclusive(make_cohort):
    answers, is_case = trait_answers(3, 40)
    answers["A1"] = is_case ^ (np.arange(40) % 7 == 0)
    recommended = run(make_cohort(answers, is_case, items=ITEMS), ["lr"]).recommended
    assert recommended.model == "sum"
    assert recommended.is_inconclusive
    assert "inconclusive" in recommended.reason


def test_a_sum_at_chance_is_not_recommended_just_because_tests_are_weak(make_cohort):
    answers, is_case = trait_answers(0, 200)
    answers[ITEMS[:5]] = 1 - answers[ITEMS[:5]]
    cohort = make_cohort(answers, is_case, items=ITEMS)
    comparison = run(cohort, ["lr", "lda", "nb", "cart", "knn"], CrossValidation(2, 1))
    verdicts = {
        c.learner.id: c.verdict for c in comparison.against(comparison.selected.best, "auc")
    }
    assert verdicts["sum"] == "no clear difference"
    assert comparison.recommended.model in ("lr", "lda")
    assert "better than chance" in comparison.recommended.reason


def test_an_estimator_that_gives_only_labels_fails_and_says_why(cohort):
    [failure] = run(cohort, [OutputCodeClassifier(GaussianNB())]).failures
    assert "neither predict_proba nor decision_function" in failure.cause


def test_a_hold_out_uses_delong_and_mcnemar(cohort):
    comparison = run(cohort, ["lr"], HoldOut(0.3))
    assert len(comparison.trials.tested) == 60
    tests = {contrast.metric: contrast.test for contrast in comparison.contrasts}
    assert tests == {"auc": "DeLong's test", "accuracy": "McNemar's exact test"}


def test_figures_do_not_depend_on_the_number_of_threads(cohort):
    models = ["knn", "rf", "et", BaggingClassifier(n_estimators=2)]
    one, three = (run(cohort, models, n_jobs=jobs, seed=5) for jobs in (1, 3))
    assert [model.metrics for model in one.models] == [model.metrics for model in three.models]
    assert one.selected.auc == three.selected.auc


def test_a_failing_learner_is_shown_with_its_cause(cohort, make_cohort):
    comparison = run(cohort, {"counts": MultinomialNB(), "prior": DummyClassifier()})
    [failure] = comparison.failures
    assert failure.learner.id == "counts"
    assert failure.cause.startswith("Failed in 10 of 10 folds: Negative values")
    assert by_id(comparison)["prior"].metrics["auc"].value == 0.5
    without_items = make_cohort(cohort.frame[ITEMS], cohort.is_case)
    with pytest.raises(InputError, match="no model could be fitted"):
        run(without_items, [MultinomialNB()])
