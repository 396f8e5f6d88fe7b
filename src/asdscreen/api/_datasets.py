"""The public data sets."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from asdscreen.cohorts import DATASETS, address, cached_path, fetch, find_dataset


def list_datasets() -> pd.DataFrame:
    """Give a row a public data set, with its credit, its licence and how its labels arose."""
    rows = [
        {**asdict(each), "address": address(each), "cached": cached_path(each).is_file()}
        for each in DATASETS.values()
    ]
    return pd.DataFrame(rows).drop(columns="pinned")


def fetch_dataset(name: str) -> Path:
    """Give the path of a public data set in the cache, downloading and checking it if need be."""
    return fetch(find_dataset(name))
