"""What the user said about a file."""

from asdscreen.core import Reading

Choices = Reading


def says_none(given: str | None) -> bool:
    """Tell whether --outcome, --person or --items says that the file has no such column."""
    return given is not None and given.strip().casefold() == "none"
