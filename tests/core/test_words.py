from asdscreen.core import counted, listed, quoted, suggestion


def test_counts_agree_with_their_noun():
    assert counted(1, "person", "people") == "1 person"
    assert counted(1054, "row") == "1,054 rows"


def test_long_lists_are_cut():
    assert listed("abc") == "a, b and c"
    assert quoted("abcd", most=2) == "'a', 'b' and 2 more"


def test_a_near_miss_is_suggested_and_otherwise_the_choices():
    assert suggestion("clas", ["Age", "Class"]) == "Did you mean 'Class'?"
    assert suggestion("zzz", ["Age", "Class"]) == "Choose from 'Age' or 'Class'."
