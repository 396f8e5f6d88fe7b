import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import asdscreen
from asdscreen.core import InputError
from asdscreen.features import fit_factor_scores
from asdscreen.features.factors._fitting import rotate


def problem(analysis, code):
    [found] = [each for each in analysis.problems if each.code == code]
    return found


def test_planted_factors_are_recovered_from_coarse_answers(analyse, answers, traits):
    is_case = traits["a"] + traits["b"] > 0
    analysis = analyse(answers, is_case=is_case)
    solution = analysis.solution
    assert analysis.problems == ()
    assert analysis.structure.kind == "polychoric"
    assert analysis.structure.suggested == {"parallel": 2, "kaiser": 2, "elbow": 2}
    assert {"".join(sorted(solution.members(f))) for f in solution.loadings} == {"abcd", "efgh"}
    assert_allclose(solution.loadings.max(axis=1), 0.75, atol=0.08)
    expected = stats.pearsonr(solution.scores["Factor 1"], is_case.astype(float))
    found = solution.factors.loc["Factor 1", ["outcome_r", "outcome_r_low", "outcome_r_high"]]
    assert_allclose(found, [expected.statistic, *expected.confidence_interval()])


def test_mixed_columns_get_the_correlations_of_their_traits(analyse, answers, traits):
    mixed = answers.assign(a=traits["a"], e=traits["e"], b=np.where(traits["b"] > 0, "yes", "no"))
    analysis = analyse(mixed.assign(town=list("xyz") * 200), items=tuple("cdfgh"))
    assert analysis.structure.kind == "mixed"
    assert_allclose(
        analysis.structure.correlations.loc[list(traits), list(traits)], traits.corr(), atol=0.08
    )
    assert problem(analysis, "unordered").columns == ("town",)


def test_many_gaps_are_handled_pair_by_pair(analyse, answers):
    holed = answers.mask(np.random.default_rng(1).random(answers.shape) < 0.2)
    holed.iloc[0] = np.nan
    analysis = analyse(holed.assign(rare=[0, 1, 0, *[np.nan] * 597]))
    both = holed[["a", "e"]].dropna()
    pair = analysis.structure.pairs.set_index(["first", "second"]).loc["a", "e"]
    assert_allclose(pair[["pearson", "p"]], stats.pearsonr(both["a"], both["e"]))
    assert pair["people"] == len(both)
    assert problem(analysis, "gaps").severity == "warning"
    assert problem(analysis, "too-many-gaps").columns == ("rare",)
    assert analysis.solution.scores.isna().any(axis=1).tolist() == [True] + [False] * 599


def test_copied_rows_count_once(analyse, answers):
    doubled = analyse(pd.concat([answers] * 2, ignore_index=True), group=[*range(600)] * 2)
    assert doubled.structure.bartlett.chi2 == pytest.approx(
        analyse(answers).structure.bartlett.chi2
    )


def test_an_empty_level_changes_nothing_and_a_constant_is_left_out(analyse, answers):
    split = answers.assign(a=(answers["a"] > 1) * 1.0)
    analysis = analyse(split.assign(a=split["a"] * 2, flat=1.0))
    assert_allclose(analysis.structure.correlations, analyse(split).structure.correlations)
    assert problem(analysis, "empty-level").columns == ("a",)
    assert problem(analysis, "constant").columns == ("flat",)


def test_a_singular_matrix_names_the_columns_and_what_to_drop(analyse, answers):
    analysis = analyse(answers.assign(total=answers["a"] + answers["b"], copy=3 - answers["h"]))
    assert analysis.structure is analysis.solution is None
    assert analysis.obstacle.columns == ("a", "b", "h", "total", "copy")
    assert "Leave out 'total' and 'copy' with --drop" in analysis.obstacle.message


def test_too_few_people_or_columns_are_named(analyse, traits):
    assert "8 people are too few" in analyse(traits.head(8)).obstacle.message
    assert analyse(traits[["a", "b"]]).obstacle.code == "too-few-columns"


@pytest.mark.parametrize("method", ["minres", "ml"])
def test_a_heywood_case_is_improper(analyse, method):
    correlations = [[1, 0.8, 0.8], [0.8, 1, 0.45], [0.8, 0.45, 1]]
    values = np.random.default_rng(0).multivariate_normal([0] * 3, correlations, 500)
    analysis = analyse(pd.DataFrame(values, columns=list("abc")), method=method)
    assert (analysis.obstacle.code, analysis.obstacle.columns) == ("heywood", ("a",))
    assert not analysis.solution.is_proper


def test_empty_cells_and_an_indefinite_matrix_are_named(analyse, traits):
    steps = pd.DataFrame({f"q{i}": traits["a"] > cut for i, cut in enumerate((-1, -0.3, 0.3, 1))})
    analysis = analyse(steps.join(traits[list("bcef")] > 1.5).head(80))
    assert {"q0", "q3"} <= set(problem(analysis, "empty-cells").columns)
    assert analysis.structure.eigenvalues[-1] < 0
    assert "smoothed" in problem(analysis, "not-positive-definite").message


def test_unrelated_answers_seldom_give_a_factor(analyse):
    """Tetrachorics vary more than Pearson's r, whose bar would pass nearly all of these."""
    random = np.random.default_rng(0)
    noise = [pd.DataFrame(random.random((300, 10)) < 0.3) for _ in range(30)]
    assert sum(analyse(frame).solution is not None for frame in noise) <= 4
    assert analyse(noise[0]).obstacle.code == "no-common-factor"
    assert problem(analyse(noise[0], n_factors=1), "no-common-factor").severity == "warning"


def test_options_that_do_not_fit_are_refused_or_doubted(analyse, answers, traits):
    assert "supports only 2" in problem(analyse(answers, n_factors=3), "too-many-factors").message
    with pytest.raises(InputError, match="--factors must be from 1 to 4"):
        analyse(answers, n_factors=5)
    with pytest.raises(InputError, match="Use polychoric"):
        analyse(answers, correlation="tetrachoric")
    with pytest.raises(InputError, match="Use pearson"):
        analyse(traits, correlation="polychoric")
    with pytest.raises(InputError, match="Did you mean 'varimax'"):
        asdscreen.analyse_factors(answers, rotation="varymax")


@given(
    st.integers(0, 10_000),
    st.sampled_from(["minres", "ml"]),
    st.sampled_from(["oblimin", "promax"]),
)
def test_small_awkward_tables_give_a_sound_result_or_a_reason(analyse, seed, method, rotation):
    random = np.random.default_rng(seed)
    shape = (random.integers(6, 60), random.integers(3, 9))
    values = random.normal(size=shape) + random.normal(size=(shape[0], 1)) * random.uniform(0, 3)
    cuts = np.sort(random.normal(size=random.integers(1, 5)) * 2)
    frame = pd.DataFrame(np.digitize(values, cuts)).mask(random.random(shape) < seed % 3 * 0.2)
    analysis = analyse(frame, method=method, rotation=rotation)
    if not analysis.obstacle:
        assert analysis.solution.communalities.between(0, 1).all()
        assert (analysis.structure.correlations.abs() <= 1).all(axis=None)


def test_scores_for_learners_ignore_a_constant_and_survive_a_copy(traits):
    values = traits.to_numpy()
    plain = fit_factor_scores(values, None).transform(values)
    with_constant = fit_factor_scores(np.c_[values, np.full(600, 0.1)], None)
    assert plain.shape == (600, 2)
    assert_allclose(with_constant.transform(np.c_[values, np.ones(600)]), plain, atol=1e-6)
    weights = fit_factor_scores(np.c_[values, values[:, 0]], 2).weights
    assert_allclose(weights[0], weights[-1], atol=1e-4)


def test_scores_for_learners_have_a_factor_even_in_noise():
    values = np.random.default_rng(0).normal(size=(200, 6))
    assert fit_factor_scores(values, None).transform(values).shape == (200, 1)


@pytest.mark.parametrize("angle", [0.1, 0.4, np.pi / 4])
def test_varimax_finds_clean_equal_clusters(angle):
    clean = np.repeat(np.eye(2), 4, axis=0) * 0.7
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    loadings = rotate(clean @ turn, "varimax").loadings
    assert_allclose(np.sort(loadings), [[0, 0.7]] * 8, atol=1e-9)


def test_a_column_that_few_people_have_is_left_out(analyse, traits):
    analysis = analyse(traits.assign(rare=traits["a"].shift().head(8)))
    assert [(each.code, each.columns) for each in analysis.problems] == [
        ("too-many-gaps", ("rare",))
    ]
    assert_allclose(analysis.solution.loadings, analyse(traits).solution.loadings)


def test_units_change_no_loading(analyse, traits):
    scaled = analyse(traits.assign(a=traits["a"] * 1e200, e=traits["e"] * 1e-200), items=())
    assert_allclose(scaled.solution.loadings, analyse(traits).solution.loadings, atol=1e-6)


def test_no_outcome_is_needed(shared):
    analysis = asdscreen.analyse_factors(shared / "data" / "wild" / "toddler-no-label.csv")
    assert list(analysis.factors.solution.factors) == ["variance"]
    assert "with the outcome" not in analysis._repr_html_()
