import pandas as pd
import pytest

from asdscreen.papers import PAPERS, Workbench
from asdscreen.papers._elshoky import _TEN_FOLDS

Elshoky = PAPERS["elshoky2021"]


@pytest.fixture(scope="module")
def recipe(bench):
    return Elshoky(bench)


def test_table_8_agrees_with_an_independent_recomputation(recipe, cells_of, reference):
    by_column = {}
    for cell in cells_of(recipe, "Table 8").values():
        by_column.setdefault(cell.column.replace("-", ""), []).append(cell)
    cells = []
    for row in (row for row in reference("elshoky2021") if row["table"] == "8"):
        cell = by_column[f"{row['dataset'].lower()} {row['column'][:3]}"].pop(0)
        assert cell.printed == row["published"]
        assert cell.ours == pytest.approx(float(row["our_recomputation"]), abs=1e-6)
        assert (cell.status == "reproduced") == (row["matches"] == "yes")
        assert ("misprint" in cell.reason) == (row["matches"] == "no")
        cells.append(cell)
    assert (len(cells), sum(cell.status == "reproduced" for cell in cells)) == (216, 212)


def test_the_classifiers_tables_hold_but_for_ties_among_neighbours(recipe, cells_of):
    cells = cells_of(recipe, "Table 9", "Table 10", "Table 11", "Figure 6").values()
    assert len(cells) == 8 + 12 + 24 + 9
    for cell in cells:
        if "seconds" in cell.column:
            assert cell.status == "unavailable"
        elif "KNN" not in cell.column:
            assert cell.status == "reproduced"
        assert cell.inferred == (cell.table == "Table 9" and cell.row == "adult-2017")


def test_cross_validation_gives_the_authors_stored_outputs(recipe, reference):
    models = ("LR", "NB", "SVM", "KNN")
    metrics = {"Sensitivity": "sensitivity", "AUC": "AUC", "F1 Score": "F1"}
    rows = [
        row
        for row in reference("elshoky2021-author-outputs")
        if row["table"].startswith("10-fold") and row["dataset"] == "Child2017"
        if row["row"] in models[:3] and row["column"] in metrics
    ]
    ours = [
        recipe._percent("child-2017", _TEN_FOLDS, row["row"], metrics[row["column"]], models)
        for row in rows
    ]
    assert len(rows) == 9
    assert ours == pytest.approx([float(row["published"]) for row in rows], abs=1e-4)


def test_figures_follow_the_file_and_a_lost_column_is_named(shared, tmp_path, cells_of):
    frame = pd.read_csv(shared / "data/child-2018.csv")
    frame.iloc[:400].drop(columns="Language").to_csv(tmp_path / "child-2018.csv", index=False)
    cells = cells_of(Elshoky(Workbench(tmp_path)), "Table 2", "Table 8")
    assert cells["Table 2", "child-2018", "people"].ours == 400
    assert "misprint" not in cells["Table 2", "child-2018", "people"].reason
    assert "no column 'Language'" in cells["Table 8", "A1", "child-2018 FS1"].reason
    assert "no Autism-Adult-Data.arff" in cells["Table 8", "A1", "adult-2017 FS1"].reason
