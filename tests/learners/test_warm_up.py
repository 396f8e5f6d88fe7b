import os
import subprocess
import sys

from asdscreen.learners._warm_up import compile_now, needs_compiling
from asdscreen.learners.trees import DecisionTree
from asdscreen.learners.weka import C45, WekaIBk, WekaLogistic

IMPORTS = """
from asdscreen.learners._warm_up import compile_now, needs_compiling
from asdscreen.learners.trees import DecisionTree
from asdscreen.learners.weka import C45, WekaIBk, WekaLogistic
"""
ASK = "print(needs_compiling([{}]))"
ALL = "DecisionTree(), C45(), WekaIBk(), WekaLogistic()"
# File permissions do not bind root, so this refuses Numba's own trial of each cache folder.
NOTHING_WRITABLE = """
import tempfile
def refuse(*args, **kwargs):
    raise PermissionError
tempfile.TemporaryFile = refuse
"""


def run(*lines, **environment):
    command = [sys.executable, "-W", "error", "-c", "\n".join(lines)]
    return subprocess.check_output(command, env=os.environ | environment, text=True).split()


def test_compiled_code_is_there_for_the_next_process():
    estimators = [DecisionTree(), C45(), WekaIBk(), WekaLogistic()]
    compile_now(estimators)
    assert not needs_compiling(estimators)
    assert run(IMPORTS, ASK.format(ALL)) == ["False"]


def test_an_empty_cache_needs_compiling(tmp_path):
    assert run(IMPORTS, ASK.format(ALL), NUMBA_CACHE_DIR=str(tmp_path)) == ["True"]


def test_a_read_only_install_compiles_in_memory():
    ask = ASK.format("WekaIBk()")
    assert run(NOTHING_WRITABLE, IMPORTS, ask, "compile_now([WekaIBk()])", ask) == ["True", "False"]


def test_making_ready_leaves_every_learner_in_the_cache(tmp_path):
    lines = (
        "from asdscreen.learners import CATALOGUE, make_ready",
        "make_ready([CATALOGUE['rf'], CATALOGUE['weka-ibk'], CATALOGUE['lr']])",
    )
    run(*lines, NUMBA_CACHE_DIR=str(tmp_path))
    ask = ASK.format("DecisionTree(), WekaIBk()")
    assert run(IMPORTS, ask, NUMBA_CACHE_DIR=str(tmp_path)) == ["False"]
