import os
import subprocess
import sys

from asdscreen.learners.trees import compile_now, needs_compiling

ASK = "from asdscreen.learners.trees import needs_compiling; print(needs_compiling())"
# File permissions do not bind root, so this refuses Numba's own trial of each cache folder.
NOTHING_WRITABLE = """
import tempfile
def refuse(*args, **kwargs):
    raise PermissionError
tempfile.TemporaryFile = refuse
"""


def run(code, **environment):
    command = [sys.executable, "-W", "error", "-c", code]
    return subprocess.check_output(command, env=os.environ | environment, text=True).split()


def test_compiled_code_is_there_for_the_next_process():
    compile_now()
    assert not needs_compiling()
    assert run(ASK) == ["False"]


def test_an_empty_cache_needs_compiling(tmp_path):
    assert run(ASK, NUMBA_CACHE_DIR=str(tmp_path)) == ["True"]


def test_a_read_only_install_compiles_in_memory():
    then = "from asdscreen.learners.trees import compile_now; compile_now()"
    assert run("\n".join([NOTHING_WRITABLE, ASK, then, ASK])) == ["True", "False"]
