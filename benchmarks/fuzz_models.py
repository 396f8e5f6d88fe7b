"""Fuzz the model-file loader: every input must give results or asdscreen's own error.

Usage: fuzz_models.py [SECONDS [FIRST_SEED]]

Each seed changes one of the tests' model files, which cover every stored form, in its bytes, its
JSON or its arrays. Whatever opens is printed and asked to predict. Faults and slow inputs are
listed by seed, and memory is capped.
"""

import copy
import json
import random
import resource
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import asdscreen

FIXTURES = Path(__file__).parents[1] / "tests/screening/models/fixtures"
PEOPLE = pd.read_csv(FIXTURES / "people.csv")
CRIES = pd.read_csv(FIXTURES / "cry-features.csv").groupby("child").head(3)
WHOLES = (-(2**53), -2, -1, 0, 1, 2, 3, 5, 11, 50, 1_000, 10**6, 2**31 - 1, 2**53)
NUMBERS = (0.0, 0.5, -1.5, 5e-324, 1e-300, 1e18, 1e154, 1e308, -1e308, "inf", "-inf", "nan")
TEXTS = ("", " ", "=1", "\x1b[2J", "\ud800", "x" * 10_000, "item", "number", "category", "aq50")
ANYTHING = (None, True, 2**70, [], {}, [[]], *WHOLES, *NUMBERS, *TEXTS)
MOST_BYTES, MOST_SECONDS = 4 * 2**30, 2


def unpacked(path: Path) -> tuple[dict[str, Any], bytes]:
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("model.json")), archive.read("arrays.bin")


def places(node: Any) -> Iterator[tuple[Any, Any]]:
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


def change_bytes(chance: random.Random, data: bytearray) -> None:
    start = chance.choice(
        [chance.randrange(len(data) + 1), max(len(data) - chance.randrange(150), 0)]
    )
    size = chance.choice([1, 1, 2, 4, 8, 200])
    data[start : start + size] = chance.choice([chance.randbytes(size), b"\xff" * size, b""])


def change_structure(chance: random.Random, stored: dict[str, Any], other: dict[str, Any]) -> None:
    """Mostly keep a value's type, since the first check stops any other change."""
    part = chance.choice(["card", "intake", "intake", "predictor", "predictor", "rule"])
    node, key = chance.choice([(stored["model"], part), *places([stored["model"][part]])])
    value, way = node[key], chance.random()
    if way < 0.05:
        node[key] = copy.deepcopy(chance.choice(ANYTHING))
    elif way < 0.3 and (alike := [n[k] for n, k in places(other) if k == key]):
        node[key] = copy.deepcopy(chance.choice(alike))
    elif isinstance(value, list) and value:
        node[key] = chance.choice([[], value[1:], value[:1], value[::-1], value * 2])
    elif isinstance(value, dict) and value:
        del value[chance.choice(list(value))]
    else:
        of_type = {bool: (not value,), int: WHOLES, float: NUMBERS, str: TEXTS}
        node[key] = chance.choice(
            of_type.get(type(value), (None, [0.5, 0.5], ["-inf", "inf"], 0.5))
        )


def change_array(chance: random.Random, stored: dict[str, Any], arrays: bytearray) -> None:
    found = [node for node, key in places(stored) if key == "at" and np.prod(node["shape"])]
    if found:
        place = chance.choice(found)
        cells = np.frombuffer(arrays, place["dtype"], np.prod(place["shape"]), place["at"])
        odd = chance.choice([chance.choice(cells), *(NUMBERS if cells.dtype == float else WHOLES)])
        where = chance.choice([chance.randrange(len(cells)), slice(None)])
        cells[where] = np.array(odd).astype(cells.dtype)


def write_changed(seed: int, models: list[tuple[dict[str, Any], bytes]], path: Path) -> str:
    chance = random.Random(seed)
    (stored, arrays), (other, _) = copy.deepcopy(chance.choice(models)), chance.choice(models)
    kind = chance.choice(["zip", "members", "arrays", "arrays", *["structure"] * 4])
    arrays = bytearray(arrays)
    n_changes = chance.choice([1, 1, 1, 2, 4])
    for _ in range(n_changes):
        if kind == "arrays":
            change_array(chance, stored, arrays)
        elif kind == "structure":
            change_structure(chance, stored, other)
    members = {"model.json": bytearray(json.dumps(stored).encode()), "arrays.bin": arrays}
    if kind == "members":
        change_bytes(chance, chance.choice(list(members.values())))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, chance.choice([0, 8]))
    if kind == "zip":
        whole = bytearray(path.read_bytes())
        for _ in range(n_changes):
            change_bytes(chance, whole)
        path.write_bytes(whole)
    return kind


def use(path: Path) -> str:
    try:
        model = asdscreen.load_model(path)
    except asdscreen.InputError:
        return "refused"
    repr(model)
    try:
        found = model.predict(CRIES if model.takes_cries else PEOPLE)
    except asdscreen.InputError:
        return "opened, and refused the table"
    assert len(found.results) == (CRIES["child"].nunique() if model.takes_cries else len(PEOPLE))
    return "predicted"


def main(seconds: float, first_seed: int, path: Path) -> int:
    models = [unpacked(each) for each in sorted(FIXTURES.glob("*.asdmodel"))]
    for each in FIXTURES.glob("*.asdmodel"):
        use(each)  # Compiles, so that no input is charged for it.
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    warnings.simplefilter("error")
    tally: Counter[tuple[str, str]] = Counter()
    end, slowest = time.monotonic() + seconds, 0.0
    for seed in count(first_seed):
        kind, start = write_changed(seed, models, path), time.process_time()
        try:
            outcome = use(path)
        except Exception:
            outcome = "FAULT"
            print(f"Seed {seed}: {traceback.format_exc(-2)}", flush=True)
        taken = time.process_time() - start
        if taken > MOST_SECONDS:
            outcome = "FAULT"
            print(f"Seed {seed}: took {taken:.1f} s", flush=True)
        tally[kind, outcome] += 1
        slowest = max(slowest, taken)
        if time.monotonic() > end:
            break
    print(pd.Series(tally).unstack(fill_value=0))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{tally.total():,} inputs; the slowest took {slowest:.2f} s; peak {peak:.0f} MiB.")
    return int(any(outcome == "FAULT" for _, outcome in tally))


if __name__ == "__main__":
    seconds = int(sys.argv[1]) if sys.argv[1:] else 600
    first_seed = int(sys.argv[2]) if sys.argv[2:] else 0
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(seconds, first_seed, Path(scratch, "fuzz.asdmodel")))
