import json
from types import SimpleNamespace

import pytest

import asdscreen
from asdscreen.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        data = json.loads(out) if "--json" in arguments and out else None
        return SimpleNamespace(status=status, out=out, err=err, data=data)

    return run


@pytest.fixture
def simulated():
    return asdscreen.simulate_cohort(120).frame.copy()


@pytest.fixture
def simulated_file(simulated, tmp_path):
    path = tmp_path / "simulated.csv"
    simulated.to_csv(path, index=False)
    return path
