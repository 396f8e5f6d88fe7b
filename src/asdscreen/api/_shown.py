"""How any result shows itself in a terminal and a notebook."""

import html
import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from rich.console import Console


class Shown(ABC):
    """A result with views. Printing it gives the summary; a notebook shows the report."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Give what `--json` prints."""

    @abstractmethod
    def to_html(self) -> str:
        """Give the report as one self-contained page."""

    @abstractmethod
    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write the folder that `--out` would, and give the path of the report in it."""

    @abstractmethod
    def show(self, console: Console | None = None) -> None:
        """Print the summary that the command line prints."""

    def __repr__(self) -> str:
        console = Console(force_terminal=False, force_jupyter=False, width=100)
        with console.capture() as captured:
            self.show(console)
        return captured.get()

    def _repr_html_(self) -> str:
        # Without a base, the page's own links would lead to the notebook's address.
        page = self.to_html().replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            '<iframe title="asdscreen report" sandbox style="width:100%;height:48rem;border:0" '
            f'srcdoc="{html.escape(page)}"></iframe>'
        )
