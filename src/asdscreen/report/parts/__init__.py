"""The parts of a study's report, one to a module.

To add one, subclass `Part` in a new module, assign the class to `PART` there and list the module
in `_PARTS`. A module is loaded only when a study has its result, which keeps an audit quick.
"""

from importlib import import_module
from typing import Any

from asdscreen.report._part import Part
from asdscreen.study import Study

# In the report's order: each module, and the attribute of `Study` that it shows.
_PARTS = {
    "_accuracy": "accuracy",
    "_comparison": "comparison",
    "_validation": "validation",
    "_experiment": "experiment",
    "_cries": "cries",
    "_short_forms": "short_forms",
    "_ranking": "ranking",
    "_items": "items",
    "_dif": "items",
    "_factors": "factors",
    "_preparations": "comparison",
    "_tree": "tree",
    "_scorecard": "scorecard",
    "_answer_weights": "answer_weights",
    "_decisions": "decisions",
    "_subgroups": "decisions",
    "_sites": "sites",
    "_model": "final",
    "_description": "description",
    "_checklist": "decisions",
    "_stard": "final",
}


def parts_of(study: Study) -> list[Part[Any]]:
    return [
        import_module(f"{__name__}.{module}").PART(study, result)
        for module, attribute in _PARTS.items()
        if (result := getattr(study, attribute)) is not None
    ]
