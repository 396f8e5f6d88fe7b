"""Words of a printed command, quoted so that a shell passes each on as it is."""

import re
import shlex
import sys
from collections.abc import Iterable

from asdscreen.core._words import printable

# PowerShell reads the rest of the line as cmd.exe does. cmd.exe passes it on, and we drop it.
STOP_PARSING = "--%"
_QUOTES = '"“”„'  # PowerShell takes them all alike.
# What sh, cmd.exe or PowerShell acts on even between double quotes.
_ACTIVE = re.compile(rf"[{_QUOTES}$`!%\\\x00-\x1f]")


def shell_words(words: Iterable[str]) -> str:
    """Join words, in double quotes where those suit every shell, since reports are shared.

    Other words are spelt for this computer: for sh, or for cmd.exe and PowerShell alike.
    """
    if sys.platform != "win32":
        return " ".join(_for_any_shell(word) or shlex.quote(word) for word in words)
    spelt, is_stopped = [], False
    for word in words:
        plain = _for_any_shell(word)
        if not (plain or is_stopped):
            spelt.append(STOP_PARSING)
            is_stopped = True
        spelt.append(plain or _for_cmd(word))
    # A curly quote in a name ends the quoting for PowerShell alone. No spelling of a pipe after
    # it suits both shells, so the command had better fail than run something else.
    parts = re.split(f"([{_QUOTES}])", " ".join(spelt))
    parts[::4] = [re.sub(r"\||&&", "?", unquoted) for unquoted in parts[::4]]
    return "".join(parts)


def _for_any_shell(word: str) -> str | None:
    if not word or _ACTIVE.search(word):
        return None
    # A bare comma is an operator in PowerShell.
    is_list = sys.platform == "win32" and "," in word
    return word if re.fullmatch(r"[\w+=:,./-]+", word, re.ASCII) and not is_list else f'"{word}"'


def _for_cmd(word: str) -> str:
    """Leave each % outside the quotes, so that no two of them enclose a variable's name."""
    pieces = (re.sub(r'(\\+)(?="|$)', r"\1\1", piece) for piece in printable(word).split("%"))
    return "%".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
