import pandas as pd
import pytest

from asdscreen.tables import as_frame, load_table


def expected(folder):
    return pd.read_csv(folder / "EXPECTED.tsv", sep="\t").itertuples()


def test_arff_samples_give_their_counts_and_survive_a_frame(shared):
    for row in expected(shared / "data/arff"):
        table = load_table(shared / "data/arff" / row.file)
        counts = (*table.frame.shape, table.frame.isna().sum().sum())
        assert counts == (row.rows, row.columns, row.missing_cells), row.file
        again = load_table(as_frame(table))
        pd.testing.assert_frame_equal(again.frame, table.frame)
        pd.testing.assert_frame_equal(again.written, table.written)


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        ("Child", "child-arff-through-spreadsheet.csv"),
        ("Child", "child-hash-comment.arff"),
        ("Child", "child-single-quotes.txt"),
        ("Child", "child-ucimlrepo.csv"),
        ("Child", "made-child-semicolon.csv"),
        ("Adult", "adult-csv-named-arff.arff"),
        ("Adult", "adult-uci-archive.zip"),
        ("Adolescent", "made-adolescent-byte-literals.csv"),
    ],
)
def test_copies_give_the_originals_cells(shared, original, copy):
    clean = load_table(shared / f"data/Autism-{original}-Data.arff").frame
    frame = load_table(shared / "data/wild" / copy).frame.drop(columns="index", errors="ignore")
    pd.testing.assert_frame_equal(frame.set_axis(clean.columns, axis=1), clean)


def test_spss_file_matches_its_csv_and_keeps_its_labels(shared):
    table = load_table(shared / "data/polish-qchat.sav")
    pd.testing.assert_frame_equal(table.frame, load_table(shared / "data/polish-qchat.csv").frame)
    assert table.value_labels["group"] == {1: "ASD", 7: "control"}
    assert load_table(as_frame(table)).value_labels == table.value_labels
