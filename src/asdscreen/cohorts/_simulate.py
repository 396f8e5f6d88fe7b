"""A simulated Q-CHAT-10 cohort, so that a study can be tried without anyone's data."""

import numpy as np
import pandas as pd

from asdscreen.core import Bools, InputError, Source, Table

_SHARE_AUTISTIC = 0.35
_TRAIT_SHIFT = 3.0
"""With the items below, this gives Allison et al. 2012's sensitivity .91 and specificity .89."""
_SLOPES = np.array([1.5, 1.3, 1.4, 1.6, 1.2, 1.6, 1.0, 0.9, 1.5, 0.6])
_DIFFICULTIES = np.array([2.4, 2.5, 2.7, 2.2, 2.3, 2.3, 2.0, 2.2, 2.6, 2.1])
_SHARE_BLANK = 0.004


def simulate_table(n_people: int = 400, seed: int = 0) -> Table:
    """Draw children from a two-parameter logistic latent-trait model (Birnbaum 1968).

    The diagnosis is drawn first and shifts the trait, so it is no rule on the answers.
    """
    if n_people < 1:
        raise InputError(f"A simulated cohort needs at least one person, not {n_people}.")
    random = np.random.default_rng(seed)

    def drawn(if_autistic: float, otherwise: float) -> Bools:
        return random.random(n_people) < np.where(is_autistic, if_autistic, otherwise)

    is_autistic = random.random(n_people) < _SHARE_AUTISTIC
    trait = random.normal(_TRAIT_SHIFT * is_autistic)
    noise = random.logistic(size=(len(_SLOPES), n_people))
    points = (_SLOPES[:, None] * (trait - _DIFFICULTIES[:, None]) > noise).astype(float)
    points[random.random(points.shape) < _SHARE_BLANK] = np.nan
    frame = pd.DataFrame(
        {
            "child_id": np.arange(1.0, n_people + 1),
            **{f"qchat{number}": item for number, item in enumerate(points, 1)},
            "qchat_total": np.nansum(points, axis=0),
            "age_months": random.integers(18, 25, n_people).astype(float),
            "sex": _words(drawn(0.75, 0.5), "female", "male"),
            "born_preterm": _words(drawn(0.12, 0.08), "no", "yes"),
            "family_history": _words(drawn(0.2, 0.08), "no", "yes"),
            "diagnosis": _words(is_autistic, "non-autistic", "autistic"),
        },
        index=pd.RangeIndex(1, n_people + 1),
    )
    return Table(frame, frame, Source("simulated Q-CHAT-10 cohort", simulated=True))


def _words(is_second: Bools, first: str, second: str) -> pd.Categorical:
    return pd.Categorical.from_codes(is_second.astype(np.int8), [first, second])
