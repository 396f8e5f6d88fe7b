"""The numbers in column names, and names for items that hold none of their wording."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from asdscreen.cohorts._columns import is_question, is_wording
from asdscreen.instruments import fold, fold_joined

_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_REDCAP_CHECKBOX = "___"


@dataclass(frozen=True)
class NumberedName:
    name: str
    prefix: str
    number: str
    suffix: str

    @property
    def stem(self) -> str:
        return fold_joined(self.prefix)


@dataclass(frozen=True)
class ItemColumns:
    """Item columns in order, what their names share, and names that hold no item's wording."""

    names: tuple[str, ...]
    stem: str
    short_names: tuple[str, ...]
    numbers: tuple[int, ...] = ()
    """The numbers in the names, where they were found by them."""
    may_be_regrouped: bool = False
    """No numbering runs through them, so they may stand by subscale and not in printed order."""

    @property
    def has_gaps(self) -> bool:
        """Whether a number is lacking, which leaves the others' places on the form in doubt."""
        return bool(self.numbers) and self.numbers[-1] - self.numbers[0] >= len(self.numbers)

    def __str__(self) -> str:
        return f"{self.short_names[0]}..{self.short_names[-1]}"


def by_suffix(family: list[NumberedName]) -> list[list[NumberedName]]:
    parts = defaultdict(list)
    for header in family:
        parts[fold(header.suffix)].append(header)
    return list(parts.values())


def header_families(names: Sequence[str]) -> list[list[NumberedName]]:
    """Group headers by what comes before a number. 'AQ10_3' is tried as 'AQ' and as 'AQ10_'."""
    families = defaultdict(list)
    for name in names:
        for match in islice(_NUMBER.finditer(name), 3):
            header = NumberedName(name, name[: match.start()], match.group(), name[match.end() :])
            if not header.prefix.endswith(_REDCAP_CHECKBOX):
                families[header.stem].append(header)
    return list(filter(None, map(_without_years, families.values())))


def _without_years(family: list[NumberedName]) -> list[NumberedName]:
    """Take a number of four digits for an item's only in a family that is so long."""
    return [header for header in family if len(header.number) < 4 or len(family) >= 1000]


def has_own_numbers(headers: Sequence[NumberedName]) -> bool:
    return len({int(header.number) for header in headers}) == len(headers)


def by_number(headers: Sequence[NumberedName]) -> ItemColumns:
    ordered = sorted(headers, key=lambda header: int(header.number))
    return replace(numbered(ordered), numbers=tuple(int(header.number) for header in ordered))


def numbered(headers: Sequence[NumberedName]) -> ItemColumns:
    names = short_names = tuple(header.name for header in headers)
    prefix = headers[0].prefix
    is_titled = " " in prefix and is_wording(prefix)
    if is_titled or any(is_wording(header.suffix) for header in headers):
        prefix = "item" if is_titled or not fold(prefix) or "[" in prefix else prefix
        short_names = tuple(prefix + header.number for header in headers)
    return ItemColumns(names, headers[0].stem, short_names)


def unnumbered(names: Sequence[str]) -> ItemColumns:
    if any(map(is_question, names)):
        return ItemColumns(tuple(names), "", tuple(f"item{n + 1}" for n in range(len(names))))
    return ItemColumns(tuple(names), "", tuple(names))


def named_items(names: Sequence[str]) -> ItemColumns:
    """Take these columns as the items, in this order."""
    for family in header_families(names):
        if len(family) == len(names) and has_own_numbers(family):
            return numbered(family)
    return unnumbered(names)
