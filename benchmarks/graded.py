"""Simulated answers from a graded-response model, in two groups."""

import numpy as np
import pandas as pd


def item_bank(n_items: int, n_answers: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Give slopes from 0.8 to 2, and intercepts of items that vary in how often they score."""
    random = np.random.default_rng(seed)
    steps = np.linspace(1.5, -1.5, n_answers - 1) if n_answers > 2 else np.zeros(1)
    return random.uniform(0.8, 2, n_items), random.uniform(-1, 1, (n_items, 1)) + steps


def answers(
    seed, bank, n_in_a_group, *, lead=0.5, spread=1.2, shifts=0.0, cases=(0, 0)
) -> pd.DataFrame:
    """The second group's trait has this lead and spread, and its items these shifts in logits.

    `cases` is each group's share of people whose trait is 2.5 higher, which makes it not normal.
    """
    random, (slopes, intercepts) = np.random.default_rng(seed), bank
    second = np.arange(2 * n_in_a_group) % 2 == 1
    trait = random.normal(lead * second, np.where(second, spread, 1))
    if any(cases):
        trait += 2.5 * (random.random(len(trait)) < np.take(cases, second)) - 1.25
    items = zip(slopes, intercepts, np.broadcast_to(shifts, len(slopes)), strict=True)
    points = {
        f"q{number}": np.searchsorted(-steps, random.logistic(slope * trait + shift * second))
        for number, (slope, steps, shift) in enumerate(items, start=1)
    }
    return pd.DataFrame(points, dtype=np.int8).assign(sex=np.where(second, "male", "female"))
