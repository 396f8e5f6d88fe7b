"""One summary row a person."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core._arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class People:
    """Each person's mean of every number and commonest of every category.

    Position i is person i. `frame` is indexed by each person's first data row.
    """

    frame: pd.DataFrame
    is_case: Bools
    group: Ints


def summarise_people(frame: pd.DataFrame, is_case: Bools, person: Ints, group: Ints) -> People:
    _, first = np.unique(person, return_index=True)
    if len(first) == len(frame):
        return People(frame, is_case, group)
    summary = frame.select_dtypes("number").groupby(person).mean()
    categories = {
        name: _commonest(column, person, len(first))
        for name, column in frame.select_dtypes("category").items()
    }
    summary = pd.concat([summary, pd.DataFrame(categories, index=summary.index)], axis=1)
    return People(summary[frame.columns].set_axis(frame.index[first]), is_case[first], group[first])


def _commonest(column: pd.Series, person: Ints, n_people: int) -> pd.Categorical:
    cells = pd.DataFrame({"person": person, "code": column.cat.codes.to_numpy()})
    by_frequency = (
        cells[cells["code"] >= 0]
        .value_counts(sort=False)
        .sort_values(ascending=False, kind="stable")
    )
    winners = by_frequency.reset_index().drop_duplicates("person")
    codes = np.full(n_people, -1)
    codes[winners["person"]] = winners["code"]
    return pd.Categorical.from_codes(codes, dtype=column.dtype)
