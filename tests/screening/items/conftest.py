import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def simulate():
    """Give graded answers of girls and boys in turn. Boys lead on the trait, and get `shifts`."""

    def simulate(n_each=200, n_items=8, n_answers=4, *, shifts=0.0, seed=0, trait=None):
        random, is_boy = np.random.default_rng(seed), np.arange(2 * n_each) % 2 == 1
        trait = random.normal(0.5 * is_boy)[:, None] if trait is None else trait
        logits = trait * np.linspace(1, 2, n_items) + is_boy[:, None] * shifts
        steps = np.linspace(-1.5, 1.5, n_answers - 1) if n_answers > 2 else [0]
        points = np.searchsorted(steps, random.logistic(logits)).astype(float)
        frame = pd.DataFrame(points, columns=[f"q{n + 1}" for n in range(n_items)])
        return frame.assign(sex=np.where(is_boy, "male", "female"))

    return simulate


@pytest.fixture
def form(tmp_path):
    """Write an instrument of four answers."""

    def form(n_items, more=""):
        path = tmp_path / "form.toml"
        path.write_text(
            f'id = "own"\nname = "Own form"\nitems = {n_items}\n{more}\n'
            '[answers]\nlabels = ["never", "rarely", "often", "always"]\npoints = [0, 1, 2, 3]\n'
        )
        return path

    return form
