import pytest

from asdscreen.papers import PAPERS, _radzi
from asdscreen.papers._recipe import check

STAND_INS = ("DNN", "RandomForest")


@pytest.fixture(scope="module")
def recipe(bench):
    with pytest.MonkeyPatch.context() as patch:
        # The network takes most of the time and has no figure to match.
        patch.delitem(_radzi._IDS, "DNN")
        yield PAPERS["radzi2022"](bench)


@pytest.fixture(scope="module")
def cells(recipe):
    claims = (claim for claim in recipe.claims() if claim.column != "DNN")
    return {(c.table, c.row, c.column): check(recipe.id, c) for c in claims}


def test_cells_stand_as_they_do_in_weka_itself(cells, reference):
    names = {"auc_yes": "AUC", "correct_yes": "right YES", "correct_no": "right NO"}
    rows = [row for row in reference("radzi2022") if row["matches"] in ("yes", "no")]
    assert len(rows) == sum(cell.status != "unavailable" for cell in cells.values()) == 60
    for row in rows:
        metric = names.get(row["metric"], row["metric"].replace("_", " ").replace("auc", "AUC"))
        cell = cells[row["table"].replace("Fig", "Figure"), metric, row["learner"]]
        assert "not known" not in cell.reason
        if "_vs_" in row["metric"]:
            assert cell.ours == cell.published == row["published"]
            continue
        assert cell.published == float(row["published"])
        if row["learner"] not in STAND_INS:
            assert (cell.status == "reproduced") == (row["matches"] == "yes")
        if row["learner"] not in STAND_INS and metric == "accuracy":
            assert cell.ours == pytest.approx(float(row["weka_recomputation"]), abs=1e-4)
    assert cells["Table 4", "accuracy", "RandomForest"].ours == 100


def test_the_tree_is_the_total_and_falls_without_it(recipe):
    [note] = (make() for make in recipe.notes())
    assert note.listing == "result <= 6: NO (151.0)\nresult > 6: YES (141.0)"
    assert "from 100.00% to 91.10%" in note.text


@pytest.mark.usefixtures("few_repeats")
def test_the_stricter_run_leaves_the_total_out(recipe):
    study = recipe.reruns()["honest"]().study
    assert "result" not in study.cohort.features
    assert study.comparison.models[0].learner.id == "sum"
