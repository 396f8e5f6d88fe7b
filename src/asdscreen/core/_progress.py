"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all. Raising from it cancels."""


def no_progress(stage: str, done: int, total: int) -> None:
    """Report to nobody."""
