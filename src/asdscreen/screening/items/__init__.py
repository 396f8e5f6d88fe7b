"""Whether a questionnaire's items work, and for whom."""

from asdscreen.screening.items._analysis import examine_items
from asdscreen.screening.items._dif import POWER_SHIFT
from asdscreen.screening.items._results import Dif, ItemAnalysis, TraitModel
from asdscreen.screening.items._retest import are_sittings

__all__ = [
    "POWER_SHIFT",
    "Dif",
    "ItemAnalysis",
    "TraitModel",
    "are_sittings",
    "examine_items",
]
