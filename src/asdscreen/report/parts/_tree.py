"""The C4.5 tree that is grown from everyone."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from asdscreen.core import counted, policy
from asdscreen.report._part import Part, Section
from asdscreen.report._terminal import heading, plain_text
from asdscreen.study import PrintedTree


class TreePart(Part[PrintedTree]):
    def blocks(self) -> Iterator[RenderableType]:
        if self.study.is_whole:
            return
        yield from heading(f"C4.5's tree, grown from everyone: {self._size}")
        yield from map(plain_text, self.result.lines)

    def data(self) -> dict[str, Any]:
        tree = self.result
        text = "\n".join(tree.lines)
        return {"tree": {"text": text, "leaves": tree.n_leaves, "nodes": tree.n_nodes}}

    def sections(self) -> Iterator[Section]:
        lines = self.result.shared_lines
        context = {"lines": lines, "size": self._size, "fewest": policy.FEWEST_SHOWN}
        yield Section("tree", "C4.5's tree", context)

    def methods(self) -> Iterator[str]:
        yield "The C4.5 tree shown (Quinlan 1993) was grown from everyone."

    def references(self) -> dict[str, str]:
        return {
            "Quinlan 1993": "Quinlan JR (1993). C4.5: Programs for Machine Learning. San Mateo: "
            "Morgan Kaufmann."
        }

    @property
    def _size(self) -> str:
        return counted(self.result.n_leaves, "leaf", "leaves")


PART = TreePart
