import csv

import pytest

from asdscreen.cohorts import _datasets
from asdscreen.papers import Workbench, _workbench
from asdscreen.papers._recipe import check


@pytest.fixture(autouse=True)
def _no_downloads(monkeypatch):
    monkeypatch.setattr(_datasets, "fetch", lambda dataset: pytest.fail("it tried to download"))


@pytest.fixture
def few_repeats(monkeypatch):
    monkeypatch.setattr(_workbench, "_REPEATS", 1)


@pytest.fixture(scope="session")
def bench(shared):
    return Workbench(shared / "data")


@pytest.fixture(scope="session")
def cells_of():
    """Check a recipe's claims in some tables, keyed by table, row and column."""

    def cells_of(recipe, *tables):
        claims = (claim for claim in recipe.claims() if claim.table in tables)
        return {(c.table, c.row, c.column): check(recipe.id, c) for c in claims}

    return cells_of


@pytest.fixture(scope="session")
def reference(shared):
    """Read the published figures beside an independent recomputation of them."""

    def reference(paper):
        with (shared / "published" / f"{paper}.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return reference
