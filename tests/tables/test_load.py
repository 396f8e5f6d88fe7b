import hashlib
import io
import zipfile

import pytest

from asdscreen.core import BYTE_LIMIT, COLUMN_LIMIT, ROW_LIMIT, InputError
from asdscreen.tables import load_table

TEXT = "âge,class\n1,sí\n"


def zipped(members):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return saved.getvalue()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_other_encodings_must_be_named(read, encoding):
    with pytest.raises(InputError, match="--encoding cp1252") as error:
        read(TEXT.encode(encoding))
    assert error.value.option == "encoding"
    assert list(read(TEXT.encode(encoding), encoding=encoding).frame) == ["âge", "class"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(read, encoding):
    assert list(read(f"\ufeff{TEXT}".encode(encoding)).frame) == ["âge", "class"]


def test_a_zip_gives_its_one_table_and_its_own_hash(read):
    data = zipped({"x/a.csv": TEXT, "__MACOSX/x/._a.csv": "", "README.txt": "About"})
    table = read(data, "all.zip")
    assert table.frame.shape == (1, 2)
    assert table.source.sha256 == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        ("", {}, "is empty"),
        ("\ufeff \n", {}, "is empty"),
        ("<!DOCTYPE html><p>Not found", {}, "kind of file"),
        (b"\xd0\xcf\x11\xe0 cut short", {}, "workbook cannot be read"),
        (zipped({"a.csv": TEXT})[:-30], {}, "damaged"),
        (zipped({"a.csv": TEXT, "b.csv": TEXT}), {}, "'a.csv' and 'b.csv'"),
        (zipped({"a.pdf": ""}), {}, "no table inside"),
        (zipped({"a.csv": ""}), {}, "a.csv: the file is empty"),
        (TEXT, {"encoding": "klingon"}, "'klingon' is not the name"),
        (TEXT, {"sheet": "Data"}, "Leave out --sheet"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_names_the_file(read, contents, options, message):
    with pytest.raises(InputError, match=f"^study.csv: .*{message}"):
        read(contents, **options)


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(InputError, match=r"^gone\.csv: there is no such file"):
        load_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="is a folder"):
        load_table(tmp_path)


def test_limits(read, tmp_path):
    width = COLUMN_LIMIT.most + 1
    with pytest.raises(InputError, match="50,001 columns, and the limit is 50,000"):
        read("a," * (width - 1) + "a\n" + "1," * (width - 1) + "1")
    with pytest.raises(InputError, match="20,000,001 rows"):
        read("a\n" + "1\n" * (ROW_LIMIT.most + 1))
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(BYTE_LIMIT.most + 1)
    with pytest.raises(InputError, match="bytes"):
        load_table(tmp_path / "huge.csv")
