"""The library's messages for someone who has fields to fill in, and types no option or command."""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile

from asdscreen.core import FUNCTIONS, OPTIONS, AsdscreenError
from asdscreen.web._field_words import ON_THE_PAGE, offered

_ON_THE_PAGE = {
    option.flag: option
    for command in ("study", "cry study", "score")
    for option in offered(command)
}
_OFF_THE_PAGE = {"--out", *(option.flag for option in OPTIONS.values())} - _ON_THE_PAGE.keys()
_FLAG = r"(?<![^\s(`])--[a-z]+(?:-[a-z]+)*"
_COMMANDS = "|".join({name.split()[0] for name in FUNCTIONS} | {"instruments", "datasets"})
_COMMAND = re.compile(rf"\basdscreen (?:{_COMMANDS})\b")
_SENTENCE, _CLAUSE = re.compile(r"(?<=[.?]) (?!\d)"), re.compile(r"(?=; |, or )")
_QUOTED = re.compile(r"(?<!\w)'.*?'(?!\w)")
_DOTTED = re.compile(r"(?<!\S)\S*?\w\.\.\w\S*")
_JOINER = "\0"
_WORD_ENDS = r"(?=[.,;)]?(?:\s|$))"
_AFTER_A_VERB = rf" (?!to |or |and |if )(?P<any>\S+?){_WORD_ENDS}"
# Without a verb, prose may follow an option too, so a value is known by its look.
_VALUE = r"none|all|items|factors|pearson|[A-Z]{3,}|'[^']*'|[^\s,]*(?:\d|,[^\s,])\S*?"
_MENTION = re.compile(
    rf"(?:\b(?P<verb>(?i:give|use|add|leave out)) )?(?P<flag>{_FLAG})"
    rf"(?(verb)(?:{_AFTER_A_VERB})?|(?: (?P<value>{_VALUE}){_WORD_ENDS})?)"
)


def in_page_words(said: AsdscreenError | str) -> str:
    """Name fields in place of options, and drop advice that only a terminal could follow."""
    if isinstance(said, AsdscreenError) and (question := said.question) and question.asks:
        said = f"{question.source}: {question.problem} Say {question.asks}."
    text = _QUOTED.sub(_shielded, str(said))
    sentences = map(_without_terminal, _SENTENCE.split(text))
    worded = _MENTION.sub(_as_field, " ".join(filter(None, sentences)) or text)
    return _DOTTED.sub(_as_range, worded).replace(_JOINER, "")


def statements_in_page_words(statements: Iterable[Mapping[str, str]]) -> list[dict[str, str]]:
    return [{**each, "text": in_page_words(each["text"])} for each in statements]


def _shielded(quoted: re.Match[str]) -> str:
    """Keep the user's own words from being taken for an option or a range."""
    return quoted[0].replace("-", f"-{_JOINER}").replace(".", f".{_JOINER}")


def _as_range(dotted: re.Match[str]) -> str:
    """R writes two dots in names, so a range is a numbered name and then one of the same shape."""
    parts = dotted[0].split("..")
    middle, is_odd = divmod(len(parts), 2)
    first, last = "..".join(parts[:middle]), "..".join(parts[middle:])
    return dotted[0] if is_odd or not re.search(r"\d", first) else f"{first} to {last}"


def _without_terminal(sentence: str) -> str:
    kept = "".join(takewhile(_suits_the_page, _CLAUSE.split(sentence)))
    return f"{kept}." if kept and kept != sentence else kept


def _suits_the_page(clause: str) -> bool:
    return not _COMMAND.search(clause) and _OFF_THE_PAGE.isdisjoint(re.findall(_FLAG, clause))


def _as_field(mention: re.Match[str]) -> str:
    if not (option := _ON_THE_PAGE.get(mention["flag"])):
        return mention[0]
    label = ON_THE_PAGE.get(option.name, {}).get("label", option.label)
    field, value = f"“{label}”", mention["any"] or mention["value"]
    is_ticked = option.type.control == "switch" or option.name in ("drop", "keep")
    if mention["verb"]:
        if mention["verb"].lower() == "leave out":
            words = f"clear {field}"
        elif is_ticked:
            words = f"tick {field}" + f" for {value}" * bool(value)
        else:
            words = f"set {field}" + f" to {value}" * bool(value)
        return words[0].upper() + words[1:] if mention["verb"][0].isupper() else words
    if not value or value.isupper():
        return field
    return f"{field} {'ticked for' if is_ticked else 'set to'} {value}"
