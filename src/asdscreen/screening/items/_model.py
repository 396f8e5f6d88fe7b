"""The graded-response model of a cohort's items, and the problems that qualify it."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import special

from asdscreen.core import Bools, Cohort, Floats, counted, policy, quoted
from asdscreen.features import FEWEST_FACTORED, MOST_FACTORED, Consistency, Problem
from asdscreen.features.irt import STEEPEST, Categories, GradedFit, GradedItems, residuals
from asdscreen.screening.items._results import Cutoff, TraitModel
from asdscreen.stats import ALPHA

_FEWEST_PEOPLE = 30
_ENOUGH_PEOPLE = 250
_TRAITS = np.linspace(-4, 4, 81)
_BIN = 0.25


def why_no_model(items: Consistency) -> Problem | None:
    n_people, n_items = items.values.shape
    evidence = (items.n_paired * items.correlations**2)[np.triu_indices(n_items, 1)]
    if not FEWEST_FACTORED <= n_items <= MOST_FACTORED:
        code = "too-few-items" if n_items < FEWEST_FACTORED else "too-many-items"
        need = f"from {FEWEST_FACTORED} to {MOST_FACTORED} items that vary, and has {n_items:,}"
    elif n_people < _FEWEST_PEOPLE:
        code, need = "too-few-people", f"{_FEWEST_PEOPLE} people or more, and has {n_people}"
    elif special.chdtrc(len(evidence), evidence.sum()) > ALPHA:
        code, need = (
            "no-common-trait",
            "items that go together, and these do no more than by chance",
        )
    else:
        return None
    return Problem(code, "critical", (), f"The graded-response model needs {need}.")


def cutoffs_of(cohort: Cohort, names: Sequence[str], answers: Categories) -> list[Cutoff]:
    """Give the sums that have a cut-off, unless they hold an item that too few answered."""
    others = {name: cohort.frame[name].dropna() for name in cohort.items if name not in names}
    constants = {n: each.max() if each.nunique() == 1 else np.nan for n, each in others.items()}
    frame = pd.DataFrame(dict(zip(names, answers.points, strict=True)) | constants)
    cutoffs = []
    for item_sum in cohort.sums:
        points = item_sum.points(frame)
        fixed = points.drop(columns=list(names), errors="ignore").iloc[0].sum(skipna=False)
        if item_sum.cutoff is not None and not np.isnan(fixed):
            varying = points.reindex(columns=list(names), fill_value=0).to_numpy(float).T
            cutoffs.append(Cutoff(item_sum, varying, item_sum.cutoff - fixed))
    return cutoffs


def describe_model(
    names: Sequence[str],
    fit: GradedFit,
    items: Consistency,
    cutoffs: Sequence[Cutoff],
    rows: pd.Index,
    groups: dict[str, Bools],
) -> TraitModel:
    left = residuals(fit, items.correlations, items.n_paired)
    misfits = left.beyond_chance > policy.ONE_TRAIT_MOST_SRMSR and left.p < policy.ONE_TRAIT_ALPHA
    is_told = not np.isnan(left.p) and (misfits or left.srmsr <= policy.ONE_TRAIT_MOST_SRMSR)
    at = np.array(
        [GradedItems(fit.items.parameters, c.points).trait_at_total(c.at_least) for c in cutoffs]
    )
    return TraitModel(
        names=tuple(names),
        items=fit.items,
        log_likelihood=fit.log_likelihood,
        converged=fit.converged and not _are_steep(fit.items).any(),
        residuals=left,
        fits=not misfits if is_told else None,
        cutoffs=pd.DataFrame(
            {
                "scale": [each.item_sum.name for each in cutoffs],
                "cutoff": [each.item_sum.cutoff for each in cutoffs],
                **_precision(fit.items, at),
            }
        ),
        curve=pd.DataFrame(
            _precision(fit.items, _TRAITS) | {"expected_total": fit.items.expected(_TRAITS).sum(0)}
        ),
        scores=pd.DataFrame(fit.scores, rows, ["trait", "trait_sd"]),
        spread=_spread(fit.scores[:, 0], groups),
    )


def _precision(items: GradedItems, traits: Floats) -> dict[str, Floats]:
    information = items.information(traits).sum(axis=0)
    error = 1 / np.sqrt(np.maximum(information, 1e-12))
    return {"trait": traits.round(9), "information": information, "error": error}


def _spread(scores: Floats, groups: dict[str, Bools]) -> pd.DataFrame:
    nearest = np.rint(scores.clip(_TRAITS[0], _TRAITS[-1]) / _BIN) * _BIN
    rows = [
        (label, trait, n, n / members.sum())
        for label, members in groups.items()
        for trait, n in zip(*np.unique(nearest[members], return_counts=True), strict=True)
        if n >= policy.FEWEST_SHOWN
    ]
    return pd.DataFrame(rows, columns=["group", "trait", "people", "share"])


def _are_steep(items: GradedItems) -> Bools:
    return np.abs(items.slopes) >= STEEPEST


def model_problems(model: TraitModel) -> Iterator[Problem]:
    if steep := [model.names[at] for at in np.flatnonzero(_are_steep(model.items))]:
        message = (
            f"The model did not converge: the slope of {quoted(steep)} grew without limit, as it "
            "does for near copies, a rare answer in few people, or items that share no trait. Its "
            "figures are not to be relied on."
        )
        yield Problem("not-converged", "warning", tuple(steep), message)
    elif not model.converged:
        message = "The model did not converge, so its figures are not to be relied on."
        yield Problem("not-converged", "warning", (), message)
    if model.fits is False:
        left, pair = model.residuals, tuple(model.names[at] for at in model.residuals.pair)
        message = (
            f"One trait does not fit: the correlations that it leaves have a root mean square of "
            f"{left.srmsr:.3f}, where {policy.ONE_TRAIT_MOST_SRMSR:g} is a good fit, and "
            f"{quoted(pair)} go together most beyond it ({left.largest:+.2f}). The model then "
            "follows the largest cluster of items, and groups that differ on another can look like "
            "items that differ."
        )
        yield Problem("not-one-trait", "warning", pair, message)
    if len(model.scores) < _ENOUGH_PEOPLE:
        people = counted(len(model.scores), "person", "people")
        yield Problem("small-sample", "note", (), f"With {people}, the model's figures are rough.")
