"""Ranking features by chi-squared, ANOVA F and correlation (Elshoky et al. 2021)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from asdscreen.core import Bools, Cohort, Floats, Ints, first_rows
from asdscreen.stats import ALPHA, Bootstrap, holm

Method = Literal["chi2", "f", "correlation"]
# A number with more distinct values than this is cut at its quintiles for the chi-squared test.
_MOST_LEVELS = 11
_QUINTILES = (0.2, 0.4, 0.6, 0.8)
_SAFE_EXPONENT = 100
N_RANK_DRAWS = 500
_MOST_CORRELATED = 30
# The bands of Elshoky et al. 2021, here applied to negative correlations too.
_STRENGTHS = ((0.75, "very strong"), (0.5, "moderate"), (0.25, "weak"), (-1.0, "negligible"))


@dataclass(frozen=True, eq=False)
class Ranking:
    """Items and covariates by their association with the outcome, each taken alone.

    Attributes
    ----------
    table
        A row a feature, best first by mean rank. `feature`, `role` and `people` (with a value);
        `chi2`, `chi2_df`, `chi2_p`, `chi2_p_adjusted` and `chi2_sparse` (the p-value is rough);
        `f`, `f_p`, `f_p_adjusted`; `correlation`, `strength` in words, and `counted_as_one` for
        two categories. The correlation's test is the F test. Each of the three methods has
        `<method>_rank`, and `_rank_low` and `_rank_high` for 95% of resamples.
    correlations
        Pearson correlations among the best-ranked numeric and two-valued features, in the
        cohort's order, with the outcome last.
    """

    table: pd.DataFrame
    correlations: pd.DataFrame


@dataclass(frozen=True, eq=False)
class _Association:
    """One feature against the outcome. Arrays hold the sample's value, then each bootstrap draw's.

    `correlation` is Pearson's. With more than two categories it is the correlation ratio, which
    has no sign, less what that many categories would reach by chance (Kelley 1935).
    """

    n_people: int
    n_cases: int
    chi2: Floats
    chi2_df: Floats
    chi2_p: Floats
    f: Floats
    f_p: Floats
    correlation: Floats
    is_signed: bool
    is_sparse: bool
    """Over a fifth of the table's expected counts are under five (Cochran 1954)."""

    @property
    def p_of_f(self) -> float:
        """With no spread within the groups F is infinite, and only shuffling gives a p-value."""
        if not np.isinf(self.f[0]):
            return float(self.f_p[0])
        n_as_extreme = 2 if 2 * self.n_cases == self.n_people else 1
        return float(n_as_extreme / special.comb(self.n_people, self.n_cases))

    def merit(self, method: Method) -> Floats:
        """Give what the method ranks by, the higher the better.

        Tests go by p-value, since degrees of freedom differ, and by statistic where p underflows.
        """
        if method == "correlation":
            return np.abs(self.correlation)
        statistic, p = (self.chi2, self.chi2_p) if method == "chi2" else (self.f, self.f_p)
        tiny = np.finfo(float).tiny
        return -np.log(np.maximum(p, tiny)) + np.where(p <= tiny, statistic, 0)


def rank(cohort: Cohort, *, seed: int = 0) -> Ranking:
    people = cohort.people
    # Copied rows would shrink every p-value, so each counts once.
    first = first_rows(people.group)
    names = list(dict.fromkeys((*cohort.items, *cohort.features, *cohort.covariates)))
    frame, is_case = people.frame[names].iloc[first], people.is_case[first]
    bootstrap = Bootstrap(is_case, people.sampling.cluster[first], N_RANK_DRAWS, seed)
    found = [_associate(frame[name], is_case, bootstrap) for name in names]
    roles = {column.name: column.role.value for column in cohort.columns}
    chi2, chi2_df, chi2_p, f, correlation = (
        np.array([getattr(each, figure)[0] for each in found])
        for figure in ("chi2", "chi2_df", "chi2_p", "f", "correlation")
    )
    f_p = np.array([each.p_of_f for each in found])
    table = pd.DataFrame(
        {
            "feature": names,
            "role": [roles[name] for name in names],
            "people": [each.n_people for each in found],
            "chi2": chi2,
            "chi2_df": chi2_df.astype(int),
            "chi2_p": chi2_p,
            "chi2_p_adjusted": holm(chi2_p),
            "chi2_sparse": [each.is_sparse for each in found],
            **_ranks("chi2", found),
            "f": f,
            "f_p": f_p,
            "f_p_adjusted": holm(f_p),
            **_ranks("f", found),
            "correlation": correlation,
            "strength": [_strength(each) for each in found],
            "counted_as_one": [_level_coded_one(frame[name]) for name in names],
            **_ranks("correlation", found),
        }
    )
    mean_rank = table[["chi2_rank", "f_rank", "correlation_rank"]].mean(axis=1)
    table = table.iloc[np.lexsort((table["correlation_rank"], mean_rank))].reset_index(drop=True)
    signed = {name for name, each in zip(names, found, strict=True) if each.is_signed}
    is_mappable = table["feature"].isin(signed) & table["correlation"].notna()
    best = set(table["feature"][is_mappable].head(_MOST_CORRELATED))
    shown = frame[[name for name in names if name in best]]
    return Ranking(table, _correlations(shown, is_case, cohort.outcome.column))


def relevance(frame: pd.DataFrame, is_case: Bools, method: Method) -> Floats:
    """Give what the method ranks each column by, and minus infinity where that is undefined."""
    merit = [_associate(column, is_case).merit(method)[0] for _, column in frame.items()]
    return np.nan_to_num(merit, nan=-np.inf)


def _ranks(method: Method, found: list[_Association]) -> dict[str, np.ndarray]:
    merit = [each.merit(method) for each in found]
    ranks = pd.DataFrame(np.array(merit)).rank(ascending=False, method="min", na_option="bottom")
    sample, draws = np.split(ranks.to_numpy(int), [1], axis=1)
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2], axis=1, method="nearest")
    return {
        f"{method}_rank": sample[:, 0],
        f"{method}_rank_low": np.minimum(low, sample[:, 0]),
        f"{method}_rank_high": np.maximum(high, sample[:, 0]),
    }


def _strength(association: _Association) -> str:
    correlation = association.correlation[0]
    if np.isnan(correlation):
        return "undefined"
    size = next(words for above, words in _STRENGTHS if abs(correlation) > above)
    if size == "negligible" or not association.is_signed:
        return size
    return f"{size} {'positive' if correlation > 0 else 'negative'}"


def _correlations(frame: pd.DataFrame, is_case: Bools, outcome: str) -> pd.DataFrame:
    numbers = {name: as_numbers(column) for name, column in frame.items()}
    return pd.DataFrame({**numbers, outcome: is_case.astype(float)}).corr()


# One feature against the outcome


def _associate(
    column: pd.Series, is_case: Bools, bootstrap: Bootstrap | None = None
) -> _Association:
    """Measure a feature's association with the outcome, among the people who have a value."""
    known = pd.notna(column.array)
    level = _levels(column)
    cases, others = (
        _level_totals(level, side, bootstrap) for side in (known & is_case, known & ~is_case)
    )
    in_level = cases + others
    n_people = in_level.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        prevalence = cases.sum(axis=1) / n_people
        excess = np.nansum((cases - in_level * prevalence[:, None]) ** 2 / in_level, axis=1)
        chi2 = excess / (prevalence * (1 - prevalence))
        chi2_df = np.maximum(np.count_nonzero(in_level, axis=1) - 1.0, 0)
        # Resampling adds about 1 a degree of freedom, which would favour many categories.
        chi2[1:] = np.maximum(chi2[1:] - (chi2_df[1:] - 1), 0)
        numbers = as_numbers(column)
        if numbers is None:
            # For a yes/no outcome, the share of its variance that categories explain is chi2 / n.
            explained, f_df = chi2 / n_people, chi2_df
            unexplained = (1 - explained) * (n_people - 1) / (n_people - 1 - f_df)
            correlation = np.sqrt(np.clip(1 - unexplained, 0, 1))
        else:
            correlation = _pearson(numbers, is_case, bootstrap)
            explained, f_df = correlation**2, np.ones_like(chi2_df)
        residual_df = n_people - 1 - f_df
        f = explained / f_df / (np.maximum(1 - explained, 0) / residual_df)
    chi2[chi2_df == 0] = np.nan
    expected = np.outer(in_level[0][in_level[0] > 0], [prevalence[0], 1 - prevalence[0]])
    return _Association(
        n_people=int(n_people[0]),
        n_cases=int(cases[0].sum()),
        chi2=chi2,
        chi2_df=chi2_df,
        chi2_p=special.chdtrc(np.maximum(chi2_df, 1), chi2),
        f=f,
        f_p=special.fdtrc(f_df, residual_df, f),
        correlation=correlation,
        is_signed=numbers is not None,
        is_sparse=bool(np.isfinite(chi2[0]) and 5 * np.count_nonzero(expected < 5) > expected.size),
    )


def as_numbers(column: pd.Series) -> Floats | None:
    """Give a number as it is and two categories as 0 and 1. More categories have no order."""
    if column.dtype != "category":
        return _rescaled(column.to_numpy(float))
    level = _level_coded_one(column)
    return None if level is None else np.where(column.isna(), np.nan, column == level)


def _level_coded_one(column: pd.Series) -> str | None:
    """Give the category that stands for 1 when there are at most two: the later in the alphabet."""
    if column.dtype != "category":
        return None
    levels = column.dropna().unique()
    return max(levels, key=str.casefold, default="") if len(levels) <= 2 else None


def _rescaled(numbers: Floats) -> Floats:
    """Rescale numbers whose squares would overflow or vanish. No correlation changes."""
    _, exponent = np.frexp(np.fmax.reduce(np.abs(numbers), initial=0))
    return np.ldexp(numbers, -exponent) if abs(exponent) > _SAFE_EXPONENT else numbers


def _levels(column: pd.Series) -> Ints:
    cells = column.array if column.dtype == "category" else column.to_numpy()
    level, values = pd.factorize(cells)
    if isinstance(cells, np.ndarray) and len(values) > _MOST_LEVELS:
        return np.searchsorted(np.quantile(cells[level >= 0], _QUINTILES), cells)
    return np.maximum(level, 0)


def _level_totals(level: Ints, side: Bools, bootstrap: Bootstrap | None) -> Floats:
    drawn = [bootstrap.level_totals(level, side)] if bootstrap else []
    return np.vstack([np.bincount(level, side), *drawn], dtype=float)


def _pearson(numbers: Floats, is_case: Bools, bootstrap: Bootstrap | None) -> Floats:
    known = ~np.isnan(numbers)
    # Shifted to a value that occurs, so that large values lose no digits and a constant is zero.
    x = np.where(known, numbers - numbers[known.argmax()], 0)
    n, cases, total, squares, case_total = (
        np.r_[values.sum(), bootstrap.totals(values) if bootstrap else []]
        for values in (known, known & is_case, x, x**2, x * is_case)
    )
    spread = np.sqrt((n * squares - total**2) * cases * (n - cases))
    return np.where(spread > 0, np.clip((n * case_total - total * cases) / spread, -1, 1), np.nan)
