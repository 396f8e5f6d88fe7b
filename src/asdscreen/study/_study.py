"""A study's result. A command that runs one part alone leaves the other parts empty."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from asdscreen.audit import Audit
from asdscreen.core import Cohort, Origin, listed
from asdscreen.study._description import Description

if TYPE_CHECKING:
    import pandas as pd

    from asdscreen.evaluation import Comparison, Recommendation
    from asdscreen.features import FactorAnalysis, Ranking
    from asdscreen.screening.decisions import Decisions
    from asdscreen.screening.models import FinalModel
    from asdscreen.screening.short_forms import ShortForms
    from asdscreen.screening.validation import Validation
    from asdscreen.study._experiment import Experiment
    from asdscreen.study._printed_tree import PrintedTree
    from asdscreen.study._scorecard import PrintedScorecard
    from asdscreen.study.cries import Cries


AUDIT = "Audit"
_NO_ORIGIN = Origin("")
CIRCULAR_CAVEAT = "Circular outcome: this is not evidence of screening accuracy."


@dataclass(frozen=True)
class Run:
    """What is needed to run a study again, beside the file's hash in `cohort.source`.

    `command` is a shell command, or a Python call where no command would do the same.
    """

    command: str
    seed: int | None
    versions: Mapping[str, str]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """`kind` names what was run, such as 'Audit', for the report's heading."""

    kind: str
    audit: Audit
    run: Run
    description: Description | None = None
    ranking: Ranking | None = None
    comparison: Comparison | None = None
    factors: FactorAnalysis | None = None
    decisions: Decisions | None = None
    experiment: Experiment | None = None
    tree: PrintedTree | None = None
    scorecard: PrintedScorecard | None = None
    short_forms: ShortForms | None = None
    cries: Cries | None = None
    final: FinalModel | None = None
    validation: Validation | None = None
    overlap: pd.DataFrame | None = None
    """The pairs of rows that are one person in two files, as `Overlap.pairs` gives them."""
    origin: Origin = _NO_ORIGIN

    @property
    def cohort(self) -> Cohort:
        return self.audit.cohort

    @property
    def objection(self) -> str:
        """Why no model may be recommended, as a clause. Empty where one may."""
        if self.audit.circular:
            return "the outcome is circular"
        if leaks := self.audit.leaks:
            return f"the data give the outcome away ({listed(leak.code for leak in leaks)})"
        if self.comparison and not self.comparison.selected.beats_chance:
            return "no model is clearly better than chance"
        return ""

    @property
    def recommendation(self) -> Recommendation:
        assert self.comparison
        if not self.objection:
            return self.comparison.recommended
        reason = f"Nothing is recommended, because {self.objection}."
        return replace(self.comparison.recommended, reason=reason, is_withheld=True)

    @property
    def is_audit(self) -> bool:
        return self.kind == AUDIT

    @property
    def only_validates(self) -> bool:
        """Whether a saved model was tested on the cohort, and nothing was learnt from it."""
        return self.validation is not None and self.validation.audit is self.audit

    @property
    def is_whole(self) -> bool:
        """Whether it ran from the audit to a final model, rather than one part alone."""
        return self.final is not None
