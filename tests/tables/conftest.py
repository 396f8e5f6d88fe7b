import pytest

from asdscreen.tables import load_table


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Load text or bytes as a file."""
    folder = tmp_path_factory.mktemp("tables")

    def load(contents, name="study.csv", **options):
        path = folder / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return load_table(path, **options)

    return load


@pytest.fixture(scope="session")
def cells():
    """A frame's columns as plain lists, with None for missing."""
    return lambda frame: frame.astype(object).where(frame.notna(), None).to_dict("list")
