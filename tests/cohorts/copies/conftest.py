"""Simulated cohorts, honest and resampled. benchmarks/resampling_rates.py draws them too."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm

FORMS = {
    "10 yes/no": (10, 1),
    "20 yes/no": (20, 1),
    "50 yes/no": (50, 1),
    "10 of 0-3": (10, 3),
    "25 of 0-4": (25, 4),
    "65 of 0-3": (65, 3),
    "4 measures": (4, None),
    "30 measures": (30, None),
    "3 totals": (3, 60),
    "6 totals": (6, 30),
}
CLUMPS = (
    "plain",
    "floor",
    "ceiling",
    "correlated",
    "subtypes",
    "paired items",
    "skips",
    "straight lines",
    "prorated",
    "mean-imputed",
    "blanks",
    "derived columns",
    "families",
    "visits",
)
METHODS = (
    "oversampled",
    "jittered",
    "SMOTE",
    "SMOTE, rounded",
    "SMOTE, truncated",
    "ADASYN, rounded",
    "borderline, rounded",
)


class Cohorts:
    FORMS, CLUMPS, METHODS = FORMS, CLUMPS, METHODS

    def honest(self, rng, n_cases, n_others, form, shift=0.0, clump="plain", covariates=False):
        """Give people whose trait is `shift` standard deviations higher in the cases."""
        n_columns, top = FORMS[form]
        is_case = np.arange(n_cases + n_others) < n_cases
        unit = np.arange(len(is_case))
        if clump in ("families", "visits"):
            unit = 2 * (unit // rng.integers(2, 5)) + is_case
        latent = self._latent(rng, unit, is_case, n_columns, shift, clump)
        if top is None:
            cells = (np.exp(latent / 2) if rng.random() < 0.5 else latent).round(3)
        elif top > 4:
            cells = (top * (0.4 + latent / 6)).round().clip(0, top)
        else:
            steps = norm.ppf(np.arange(1, top + 1) / (top + 1))
            cells = np.searchsorted(steps, latent + rng.normal(0, 0.4, n_columns)).astype(float)
        self._spoil(rng, cells, is_case, clump)
        is_items = top is not None and top <= 4
        names = [
            f"Q{i + 1}" if is_items else f"m_{chr(97 + i // 26)}{chr(97 + i % 26)}"
            for i in range(n_columns)
        ]
        frame = pd.DataFrame(cells, columns=names)
        if covariates:
            frame["age"] = rng.integers(4, rng.choice([8, 18, 60]), unit.max() + 1)[unit]
            frame["sex"] = 1 * (rng.random(len(unit)) < 0.6)
        if clump == "derived columns":
            total = cells.sum(axis=1)
            z = (total - total.mean()) / total.std()
            frame["raw"], frame["percentile"] = total, (100 * norm.cdf(z)).round()
            frame["t"] = (50 + 10 * z + 4 * frame.get("sex", 0)).round()
            frame["band"] = np.array(["low", "mild", "high"])[np.searchsorted([55, 65], frame["t"])]
        if clump == "visits":
            frame["child_id"] = [f"C{each}" for each in unit]
        return frame.assign(diagnosis=1 * is_case)

    def _latent(self, rng, unit, is_case, n_columns, shift, clump):
        size = (unit.max() + 1, n_columns)
        loading = rng.uniform(*((0.85, 0.97) if clump == "correlated" else (0.4, 0.8)), n_columns)
        own = rng.normal(size=size)[unit]
        if clump in ("families", "visits"):
            own = 0.9 * own + 0.44 * rng.normal(size=own.shape)
        if clump == "paired items":
            own = 0.95 * own[:, np.arange(n_columns) // rng.integers(2, 6)]
            own += 0.3 * rng.normal(size=own.shape)
        trait = rng.normal(size=size[0])[unit] + shift * (is_case - 0.5)
        latent = loading * trait[:, None] + np.sqrt(1 - loading**2) * own
        if clump == "floor":
            latent[~is_case] -= rng.uniform(1, 2.5)
        if clump == "ceiling":
            latent[is_case] += rng.uniform(1, 2.5)
        if clump == "subtypes":
            profiles = rng.normal(0, rng.uniform(0.5, 1.2), (rng.integers(2, 6), n_columns))
            latent[is_case] *= 0.7
            latent[is_case] += profiles[rng.integers(len(profiles), size=is_case.sum())]
        return latent

    def _spoil(self, rng, cells, is_case, clump):
        n_rows, n_columns = cells.shape
        # One group may be far more prone to it than the other.
        is_prone = rng.random(n_rows) < rng.uniform(0.02, 0.6, 2)[1 * is_case]
        is_gap = is_prone[:, None] & (rng.random(cells.shape) < 0.15)
        if clump == "skips":
            for column in range(1, n_columns, 2):
                cells[cells[:, column - 1] <= np.median(cells[:, column - 1]), column] = 0
        if clump == "straight lines":
            cells[is_prone] = rng.choice([cells.min(), cells.max()], (is_prone.sum(), 1))
        if clump in ("prorated", "mean-imputed"):
            means = cells.mean(axis=int(clump == "prorated"), keepdims=True).round(2)
            cells[:] = np.where(is_gap, means, cells)
        if clump == "blanks":
            cells[is_prone, rng.integers(n_columns) :] = np.nan

    def resampled(self, rng, frame, method, n_added=None):
        """Add rows to the smaller group, by default until it equals the larger."""
        cells = frame.drop(columns="diagnosis").to_numpy(float)
        smaller = frame["diagnosis"].value_counts().idxmin()
        is_minor = (frame["diagnosis"] == smaller).to_numpy()
        minor = cells[is_minor]
        n_added = n_added or len(cells) - 2 * len(minor)
        weights = np.ones(len(minor))
        if method.startswith(("ADASYN", "borderline")):
            foreign = (~is_minor)[np.argsort(cdist(minor, cells))[:, 1:11]].mean(axis=1)
            weights = 1e-9 + (foreign if "ADASYN" in method else (foreign >= 0.5) & (foreign < 1))
        source = rng.choice(len(minor), n_added, p=weights / weights.sum())
        made = minor[source]
        if method == "jittered":
            made = made + rng.uniform(0.02, 0.2) * minor.std(axis=0) * rng.normal(size=made.shape)
        elif method != "oversampled":
            partner = np.argsort(cdist(minor, minor))[source, rng.integers(1, 6, n_added)]
            made = made + rng.random((n_added, 1)) * (minor[partner] - made)
        if "," in method:
            whole = np.trunc(made) if method.endswith("truncated") else made.round()
            made = np.where((cells % 1 == 0).all(axis=0), whole, made.round(3))
        added = pd.DataFrame(made, columns=frame.columns.drop("diagnosis"))
        both = pd.concat([frame, added.assign(diagnosis=smaller)])
        return both.sample(frac=1, random_state=rng, ignore_index=True)


@pytest.fixture(scope="session")
def cohorts():
    return Cohorts()
