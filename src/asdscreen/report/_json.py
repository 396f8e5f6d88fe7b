"""JSON, in which fractions stay unrounded and an undefined figure is null."""

import json
import math
from typing import Any

import numpy as np
import pandas as pd


def to_json(data: Any) -> str:
    return json.dumps(data, indent=2, allow_nan=False) + "\n"


def plain_data(value: Any) -> Any:
    """Turn tables, arrays and undefined figures into what JSON can hold."""
    match value:
        case pd.DataFrame():
            return plain_data(value.to_dict("records"))
        case np.ndarray() | np.generic():
            return plain_data(value.tolist())
        case dict():
            return {key: plain_data(each) for key, each in value.items()}
        case list() | tuple():
            return [plain_data(each) for each in value]
        case float() if not math.isfinite(value):
            return None
        case str():
            return str(value)
    return value
