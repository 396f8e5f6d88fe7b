"""Published papers as recipes on the one evaluation loop."""

from asdscreen.papers._catalogue import PAPERS, choose_papers
from asdscreen.papers._recipe import Cell, Note, Reproduction, Rerun, Status, reproduce
from asdscreen.papers._workbench import Workbench

__all__ = [
    "PAPERS",
    "Cell",
    "Note",
    "Reproduction",
    "Rerun",
    "Status",
    "Workbench",
    "choose_papers",
    "reproduce",
]
