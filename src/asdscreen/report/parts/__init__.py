"""The parts of a study's report, one a module or package, loaded only when a study has it.

In a package, `_part` is the class, `_words` its sentences, `_data` its JSON and `_methods` its
share of the methods paragraph.
"""

from importlib import import_module
from typing import Any

from asdscreen.report._part import Part
from asdscreen.study import Study

# In the report's order: the module, whose `PART` is the class, and the attribute that it shows.
_PARTS = {
    "comparison": "comparison",
    "validation": "validation",
    "_experiment": "experiment",
    "cries": "cries",
    "_short_forms": "short_forms",
    "_ranking": "ranking",
    "factors": "factors",
    "_preparations": "comparison",
    "_tree": "tree",
    "_scorecard": "scorecard",
    "decisions": "decisions",
    "decisions._subgroups": "decisions",
    "_model": "final",
    "_description": "description",
    "decisions._checklist": "decisions",
}


def parts_of(study: Study) -> list[Part[Any]]:
    return [
        import_module(f"{__name__}.{module}").PART(study, result)
        for module, attribute in _PARTS.items()
        if (result := getattr(study, attribute)) is not None
    ]
