import numpy as np
import pandas as pd
import pytest

from asdscreen.core import InputError
from asdscreen.tables import as_frame, load_table


@pytest.mark.parametrize(
    ("column", "clean"),
    [
        ([True, False], [1, 0]),
        (pd.array([True, None]), [1, None]),
        (pd.array([3, None]), [3, None]),
        (pd.array(["a ", None]), ["a", None]),
        ([b"a", b"?"], ["a", None]),
        (pd.Categorical([2, None], categories=[5, 2]), [2, None]),
        (pd.Categorical(["b", "a"], ordered=True), ["b", "a"]),
        ([2**60, 2**60 + 1], [str(2**60), str(2**60 + 1)]),
        ([1.5, np.inf], ["1.5", "inf"]),
        (["1", 2.5], [1, 2.5]),
        (pd.to_datetime(["2024-01-02", None]), ["2024-01-02", None]),
        ([None, None], [None, None]),
    ],
)
def test_dtypes(cells, column, clean):
    assert cells(load_table(pd.DataFrame({"x": column})).frame) == {"x": clean}


def test_names_and_index_and_the_callers_frame_is_untouched():
    frame = pd.DataFrame(
        [[1.0, " a", 3]], columns=[0, "b ", "b"], index=pd.Index([9], name="child")
    )
    before = frame.copy()
    table = load_table(frame)
    assert list(table.frame) == ["child", "0", "b", "b (2)"]
    pd.testing.assert_frame_equal(frame, before)
    frame.iloc[0, 0] = 5
    assert table.frame.loc[1, "0"] == table.written.loc[1, "0"] == 1


def test_collections_are_refused():
    with pytest.raises(InputError, match="the DataFrame: column 'x' holds lists"):
        load_table(pd.DataFrame({"x": [[1], [2]]}))


def test_a_frame_remembers_its_file_but_not_the_hash(read):
    table = read(
        "@relation r\n@attribute a {1,0}\n@attribute b real\n@attribute c {y}\n@data\n0,?,y"
    )
    frame = as_frame(table)
    assert frame.dtypes.astype(str).tolist() == ["int64", "float64", "str"]
    again = load_table(frame.assign(a=7))
    assert (again.source.name, again.source.sha256, again.source.path) == ("study.csv", None, None)
    assert (again.declared_outcome, again.frame.loc[1, "a"]) == ("c", 7)
    assert load_table(frame.drop(columns="c")).declared_outcome is None
