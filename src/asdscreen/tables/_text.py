"""One cell's text without the marks that programs and fingers leave on it."""

import codecs
import re
import unicodedata

from asdscreen.core import InputError

MISSING = frozenset(
    {"", "?", ".", "-", "--", "–", "—", "na", "n/a", "n.a.", "nan", "null", "missing"}
    | {"<na>", "nat", "\\n", "#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
    | {"#n/d", "#n/b", "#nv", "#н/д", "(blank)"}
)
"""The spellings of missing, in lower case. 'None' is not one: it is an answer."""

# Zero-width spaces, direction marks and byte-order marks go; wide spaces and points become plain.
_PLAIN_MARKS = str.maketrans(
    "\u00a0\u202f\uff0e", "  .", "\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"
)
_WRAPPED = re.compile(
    r"""'((?:[^'\\]|\\.|'(?=\w))*)' | =?"([^"]*)" | “([^”]*)” | \u2018([^’]*)’"""
    r"""| ['"](-?[\d.,]+) | (-?[\d.,]+)\ +['"]""",
    re.VERBOSE,
)
_BYTES_LITERAL = re.compile(r"""b(['"])((?:[ -\[\]-~]|\\[\\'"nrt]|\\x[0-9a-f]{2})*)\1""")
_LAST_MARKS = ("'", '"', "”", "’")


def trimmed(text: str) -> str:
    """Drop outer spaces and invisible marks, and give accents one spelling."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_PLAIN_MARKS))
    return text.strip()


def tidied(text: str) -> str:
    """Trim a text and take it out of any quotes or b'..' that were left around it."""
    text = trimmed(text)
    while text.endswith(_LAST_MARKS) or text.startswith(_LAST_MARKS):
        if literal := _BYTES_LITERAL.fullmatch(text):
            escaped = codecs.decode(literal[2], "unicode_escape").encode("latin-1")
            text = trimmed(escaped.decode(errors="backslashreplace"))
        elif wrapped := _WRAPPED.fullmatch(text):
            text = trimmed("".join(wrapped.groups("")).replace("\\'", "'"))
        else:
            break
    return text


def are_tidy(texts: list[str]) -> bool:
    """Say quickly that no text needs tidying or spells missing, as in a column of identifiers."""
    joined = "\n".join(["", *texts, ""])
    return (
        joined.isascii()
        and not any(mark in joined for mark in ("'", '"', "\n ", " \n", "\t", "\r", "\v", "\f"))
        and joined.count("\n") == len(texts) + 1
        and MISSING.isdisjoint(joined[1:-1].lower().split("\n"))
    )


def without_missing(texts: list[str]) -> list[str | None]:
    """Put None for each of a column's distinct texts that spells missing."""
    # Beside a plus, a minus is a test's result.
    markers = MISSING - {"-", "--", "–"} if "+" in texts else MISSING
    return [None if text.lower() in markers else text for text in texts]


def as_utf8(data: bytes, encoding: str | None) -> bytes:
    """Give checked UTF-8, holding no second copy of a file that already is that."""
    if encoding is None:
        decoded(data, None)
        return data.removeprefix(codecs.BOM_UTF8)
    return decoded(data, encoding).encode(errors="replace")


def decoded(data: bytes, encoding: str | None) -> str:
    """Turn bytes into text: UTF-8, unless the user names another encoding."""
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError:
        fault = f"'{encoding}' is not the name of an encoding"
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        fault = f"line {line:,} is not {encoding or 'UTF-8'} text"
    else:
        if "\0" not in text:
            return text.lstrip("\ufeff")
        fault = f"this is not {encoding or 'UTF-8'} text"
    raise InputError(
        f"{fault}. Save the table as CSV UTF-8, or name its encoding: --encoding cp1252 (Excel's "
        "CSV in western Europe and the Americas), cp1250 (central Europe) or utf-16 (Excel's "
        "Unicode text, Qualtrics).",
        option="encoding",
    )
