import json
import shlex
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asdscreen.core import STOP_PARSING, shell_words

ORDINARY = ["study", "my file.csv", "Łódź (2).sav", "it's", "a&b|c>d^e", "01,02", "@a", "a;b #c"]
AWKWARD = ["$HOME", "$(echo a)", "`a`", "%PATH%", "50%", "a!", 'a" & echo "b', "a\\", 'a\\"b', ""]


@pytest.fixture
def echo(tmp_path):
    script = tmp_path / "echo.py"
    script.write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    return f'"{sys.executable}" "{script}"'


def test_this_computers_shell_passes_each_word_on_as_it_is(echo):
    words = ORDINARY + AWKWARD
    passed = json.loads(subprocess.check_output(f"{echo} {shell_words(words)}", shell=True))
    assert [word for word in passed if word != STOP_PARSING] == words


def test_powershell_passes_on_what_is_spelt_for_windows(echo, monkeypatch):
    powershell = shutil.which("pwsh") or pytest.skip("needs PowerShell on PATH")
    # Elsewhere, PowerShell parts what follows the mark at spaces, and keeps its quotes.
    words = ORDINARY + AWKWARD * (sys.platform == "win32")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = f"& {echo} {shell_words(words)}"
    passed = json.loads(subprocess.check_output([powershell, "-NoProfile", "-Command", line]))
    assert passed == words


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_ordinary_names_are_spelt_alike_everywhere(platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert shell_words(["study", "my file.csv", "--drop", "it's"]) == (
        'study "my file.csv" --drop "it\'s"'
    )


@pytest.mark.parametrize(
    ("words", "spelt"),
    [
        (["a", "$b", "%c%"], 'a --% "$b" ""%"c"%""'),
        (["a\nb"], '--% "a b"'),
        (["“a”", "b|c"], '--% "“a”" "b|c"'),
        (["a” | calc"], '--% "a” ? calc"'),
    ],
)
def test_on_windows_a_users_text_never_becomes_a_command(words, spelt, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_words(words) == spelt


@pytest.mark.skipif(sys.platform == "win32", reason="spelt for cmd.exe there")
@given(st.lists(st.text()))
def test_any_words_come_back_from_sh(words):
    assert shlex.split(shell_words(words)) == words
