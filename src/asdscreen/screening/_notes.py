"""Notes on rows and cells, for scoring and predicting. Rows that are alike are worded once."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Ints, listed, quoted

BLANK, INVALID = "Blank", "Not a possible answer, so counted as blank"
_LONGEST_FORM = 50
_LONGEST_VALUE = 30


def worded_once(
    keys: Sequence[Ints | Bools], words: Callable[[Ints], Iterable[str]]
) -> pd.Categorical:
    """Rows with the same small whole `keys` share a text. `words` gets one row of each kind."""
    kind = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        kind = pd.factorize(kind * (int(key.max()) + 1) + key)[0]
    examples = np.empty(kind.max() + 1, np.int64)
    examples[kind] = np.arange(len(kind))
    codes, texts = pd.factorize(np.array(list(words(examples)), dtype=object))
    return pd.Categorical.from_codes(codes[kind], texts)


def row_notes(
    columns: Mapping[str, Mapping[str, Bools]], sentences: Mapping[str, Bools]
) -> pd.Categorical:
    """After each label of `columns`, name those that apply to a row; then add its `sentences`."""
    lists = [(label, name) for label, by_name in columns.items() for name in by_name]
    applies = np.array([*(columns[label][name] for label, name in lists), *sentences.values()])
    texts = list(sentences)

    def note(row: Ints) -> str:
        names: dict[str, list[str]] = {}
        for label, name in (lists[at] for at in row if at < len(lists)):
            names.setdefault(label, []).append(name)
        named = [f"{label}: {listed(each, most=_LONGEST_FORM)}." for label, each in names.items()]
        return " ".join([*named, *(texts[at - len(lists)] for at in row if at >= len(lists))])

    return worded_once(
        list(np.packbits(applies, axis=0)),
        lambda rows: (note(row.nonzero()[0].tolist()) for row in applies[:, rows].T),
    )


def cells_in_words(column: str, values: Iterable[str], rows: Sequence[int]) -> str:
    """Say which odd values a column holds, and where."""
    shown = quoted((value[:_LONGEST_VALUE] for value in values), most=3)
    return f"Column '{column}' holds {shown} in data row{'s' * (len(rows) > 1)} {listed(rows)}"
