import pytest

from asdscreen.papers import PAPERS


@pytest.fixture(scope="module")
def recipe(bench):
    return PAPERS["nayak2025"](bench)


def test_the_two_factors_are_found(recipe, cells_of):
    cells = cells_of(recipe, "Factors").values()
    assert [cell.ours for cell in cells] == [2, "A3, A4, A5, A9", "A1, A2"]
    assert {cell.status for cell in cells} == {"reproduced"}


def test_the_tables_agree_with_an_independent_recomputation(recipe, cells_of, reference):
    cells = cells_of(recipe, "Table 1", "Table 2", "Table 3")
    rows = reference("nayak2025")
    assert len(cells) == len(rows)
    for row in rows:
        words = f"accuracy {row['setting'][:-3]} factors" if row["table"] == "3" else row["metric"]
        cell = cells[f"Table {row['table']}", words, row["learner"]]
        assert cell.printed == row["published"]
        assert cell.inferred
        assert cell.ours == pytest.approx(float(row["our_recomputation"]), abs=1e-6)
        assert (cell.status == "reproduced") == (row["matches"] == "yes")
        assert "not known" not in cell.reason


def test_factors_help_trees_and_neighbours_and_hurt_what_can_add(recipe):
    study = recipe.reruns()["honest"]().study
    contrasts = study.comparison.preparation_contrasts
    assert study.audit.circular
    assert {each.learner.id: each.verdict for each in contrasts if each.metric == "accuracy"} == {
        **dict.fromkeys(("rf", "cart", "knn"), "better"),
        **dict.fromkeys(("lr", "svm"), "worse"),
        "nb": "no clear difference",
    }
