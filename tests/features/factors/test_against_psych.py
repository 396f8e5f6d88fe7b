import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose

from asdscreen.features import fit_factor_scores


def golden(shared, name):
    return json.loads((shared / "golden/statistics" / f"{name}.json").read_text())


@pytest.fixture(scope="module", params=["toddler", "polish"])
def reference(request, shared):
    """The items, R's structure for them, and R's tetrachoric or polychoric correlations."""
    structure = golden(shared, f"{request.param}_structure")
    if request.param == "toddler":
        frame = pd.read_csv(shared / "data/toddler-2018.csv")
    else:
        frame, _ = pyreadstat.read_sav(shared / "data/polish-qchat.sav")
    items = frame[structure["items"]]
    latent = "toddler_tetrachoric" if request.param == "toddler" else "polish_polychoric"
    return items.where(items <= 4), structure, golden(shared, latent)


def aligning(ours, theirs):
    """Give the matrix that puts our two factors in R's order and direction."""
    likeness = np.linalg.lstsq(np.asarray(ours), np.array(theirs))[0]
    return np.sign(likeness) * (np.abs(likeness) > 0.5)


@pytest.mark.parametrize("method", ["minres", "ml"])
@pytest.mark.parametrize("rotation", ["none", "varimax", "oblimin", "promax"])
def test_solutions_match(analyse, reference, method, rotation):
    items, structure, _ = reference
    fit = structure["fa"][f"{method}_{rotation}"]
    options = {"correlation": "pearson", "method": method, "rotation": rotation}
    solution = analyse(items, n_factors=2, **options).solution
    align = aligning(solution.loadings, fit["loadings"])
    assert_allclose(solution.loadings @ align, fit["loadings"], atol=1e-3)
    assert_allclose(solution.communalities, fit["communalities"], atol=1e-3)
    assert_allclose(align.T @ solution.phi.to_numpy() @ align, fit["phi"], atol=1e-3)
    assert_allclose(solution.scores.head() @ align, fit["scores_first5"], atol=1e-3)


def test_checks_and_latent_correlations_match(analyse, reference):
    items, expected, latent = reference
    structure = analyse(items).structure
    assert structure.n_people == expected["n"]
    assert_allclose(structure.correlations, latent["rho"], atol=1e-4)
    assert_allclose(structure.eigenvalues, latent["eigenvalues"], atol=1e-3)
    assert structure.kmo == pytest.approx(expected["kmo"])
    assert structure.bartlett.chi2 == pytest.approx(expected["bartlett"]["chisq"])
    assert structure.bartlett.p == pytest.approx(expected["bartlett"]["p"], rel=1e-6, abs=1e-300)
    assert structure.alpha.value == pytest.approx(expected["alpha"]["raw"])
    assert_allclose(structure.columns["kmo"], expected["kmo_items"])
    assert_allclose(structure.columns["alpha_if_dropped"], expected["alpha"]["raw_if_dropped"])
    assert_allclose(structure.columns["item_rest"], expected["alpha"]["item_rest"])


def test_the_scores_for_learners_match(reference):
    items, structure, _ = reference
    fit, values = structure["fa"]["minres_varimax"], items.dropna().to_numpy(float)
    scores = fit_factor_scores(values, 2)
    align = aligning(scores.loadings, fit["loadings"])
    assert_allclose(scores.transform(values[:5]) @ align, fit["scores_first5"], atol=1e-3)
