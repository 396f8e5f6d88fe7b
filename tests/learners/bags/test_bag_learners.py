import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from asdscreen.learners.bags import Bags, SubsetInstance, WholeSet
from asdscreen.stats import placements


def noise(random, sizes, n_features, voice=0.0):
    person = np.repeat(np.arange(len(sizes)), sizes)
    own = random.normal(size=(len(sizes), n_features))[person]
    return random.normal(size=own.shape) * (1 - voice) ** 0.5 + own * voice**0.5, person


def planted(seed, n_features, voice=0.0):
    """The paper's two groups: 27 rows of 8 children, high, and 17 rows of 7, here low."""
    values, person = noise(np.random.default_rng(seed), [18] * 20, n_features, voice)
    first, second = np.arange(27), np.arange(17)
    values[first % 8 * 18 + first // 8, 2] += 6
    values[(3 + second % 7) * 18 + 10 + second // 7, 5] -= 6
    return values, (person < 10).astype(int), person


def found(model):
    return set(zip(model.form_.feature.tolist(), model.form_.direction.tolist(), strict=True))


@pytest.mark.parametrize("voice", [0, 0.4])
def test_two_signals_are_found_among_400_features(voice):
    fits = [SubsetInstance().fit(*planted(seed, 400, voice)) for seed in range(50)]
    assert sum(found(fit) >= {(2, 1), (5, -1)} for fit in fits) >= 45


def test_the_plain_form_finds_them_among_few_features_and_flags_no_comparison_row():
    n_found = 0
    for seed in range(10):
        values, y, person = planted(seed, 10)
        model = SubsetInstance(plain=True).fit(values, y, person)
        n_found += found(model) >= {(2, 1), (5, -1)}
        assert not model.predict(values, person)[10:].any()
    assert n_found >= 8


def test_false_flags_and_scores_do_not_grow_with_the_number_of_rows():
    random = np.random.default_rng(0)
    values, person = noise(random, [3] * 500 + [20] * 500, 40)
    fits = [SubsetInstance().fit(*planted(seed, 40)) for seed in range(20)]
    scores = np.array([fit.decision_function(values, person) for fit in fits])
    assert abs((scores[:, 500:] > 0).mean() - (scores[:, :500] > 0).mean()) < 0.02
    aucs = [placements(score, np.arange(1000) >= 500).mean() for score in scores]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("rows_a_case", [2, 10, 50])
def test_noise_seldom_gives_a_rule_however_many_rows_cases_gave(rows_a_case):
    n_with_rules = 0
    for seed in range(20):
        sizes = [rows_a_case] * 20 + [10] * 20
        values, person = noise(np.random.default_rng(seed), sizes, 100, 0.2)
        n_with_rules += bool(found(SubsetInstance().fit(values, person < 20, person)))
    assert n_with_rules <= 3


@pytest.mark.parametrize("plain", [False, True])
def test_no_rule_flags_nobody(plain):
    person = np.repeat(np.arange(10), 4)
    model = SubsetInstance(plain=plain).fit(np.ones((40, 3)), person % 2, person)
    assert len(model.form_) == 0
    assert not model.predict(np.full((40, 3), 1e9), person).any()


def test_one_outlying_comparison_child_does_not_hide_a_signal():
    values, person = noise(np.random.default_rng(0), [8] * 100, 50)
    values[8 * np.arange(51), 4] += 7
    values[8 * 50, 4] += 20
    assert found(SubsetInstance().fit(values, person < 50, person)) == {(4, 1)}


def test_rules_do_not_depend_on_the_features_units():
    values, y, person = planted(0, 20)
    rescaled = values * np.geomspace(1e-6, 1e6, 20) + 3
    scores = [
        SubsetInstance().fit(x, y, person).decision_function(x, person) for x in (values, rescaled)
    ]
    np.testing.assert_allclose(*scores, atol=1e-6)


def test_the_vote_is_scikit_learns_machine():
    values, y, person = planted(0, 10)
    new, *_ = planted(1, 10)
    oracle = make_pipeline(StandardScaler(), SVC(class_weight="balanced")).fit(values, y)
    model = WholeSet().fit(values, y, person)
    np.testing.assert_allclose(
        model.form_.row_margins(new), oracle.decision_function(new), atol=1e-2
    )
    votes = oracle.predict(new).reshape(20, 18).sum(axis=1)
    assert model.predict(new, person).tolist() == (votes > 9).tolist()


def test_a_tuned_share_finds_cases_whom_a_majority_misses():
    def draw(seed):
        values, person = noise(np.random.default_rng(seed), [20] * 40, 2)
        values[(person < 20) & (np.arange(800) % 20 < 6), 0] += 8
        return values, person

    (values, person), is_case = draw(0), np.arange(40) < 20
    majority, tuned = (WholeSet(tuned=t).fit(values, person < 20, person) for t in (False, True))
    assert np.mean(tuned.predict(*draw(1)) == is_case) >= 0.9
    assert np.mean(majority.predict(*draw(1)) == is_case) < 0.8


def test_a_sample_keeps_both_classes_and_every_person():
    person = np.repeat(np.arange(12), [5000] + [30] * 11)
    rows = Bags(np.zeros((len(person), 1)), person).at_most(100, person >= 10, seed=0)
    assert np.bincount(person[rows]).tolist() == [5] * 10 + [25] * 2


def test_a_hundred_thousand_rows_are_sampled_for_the_kernel():
    values, person = noise(np.random.default_rng(0), [100] * 1000, 3)
    assert len(WholeSet().fit(values, person % 2, person).form_.vectors) <= 2000


def test_rows_out_of_order_are_refused():
    with pytest.raises(ValueError, match="in order of person"):
        SubsetInstance().fit(np.zeros((3, 1)), np.array([0, 1, 0]), np.array([0, 1, 0]))


def test_wsi_takes_over_the_last_machine_only_for_the_same_rows():
    random, person = np.random.default_rng(0), np.arange(120) // 6
    X, y = random.normal(size=(120, 5)) + (person % 2)[:, None], person % 2

    def tuned():
        model = WholeSet(tuned=True).fit(X, y, person)
        return [model.form_.threshold, *model.decision_function(X, person)]

    alone = tuned()
    WholeSet().fit(X, y, person)
    assert tuned() == alone
    WholeSet().fit(X, y, person)
    X *= -1
    assert tuned() == tuned()
