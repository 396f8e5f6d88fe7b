"""Models that last: the final fit, its file, and results for new people."""

from asdscreen.screening.models._card import Card, Summary, profile
from asdscreen.screening.models._cries import ChildResults, check_analysis, screen_children
from asdscreen.screening.models._file import MODEL_FILE, read_model, write_model
from asdscreen.screening.models._final import FinalModel, finalise
from asdscreen.screening.models._intake import Input, Intake
from asdscreen.screening.models._items import ItemOptions
from asdscreen.screening.models._model import MOST_BLANK, Model, Scored
from asdscreen.screening.models._reading import Readings, read_inputs
from asdscreen.screening.models._results import Results, screen_rows

__all__ = [
    "MODEL_FILE",
    "MOST_BLANK",
    "Card",
    "ChildResults",
    "FinalModel",
    "Input",
    "Intake",
    "ItemOptions",
    "Model",
    "Readings",
    "Results",
    "Scored",
    "Summary",
    "check_analysis",
    "finalise",
    "profile",
    "read_inputs",
    "read_model",
    "screen_children",
    "screen_rows",
    "write_model",
]
