"""The rules, units and children of a study of cries. No view but one table names a child."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.report._console import heading, plain_text
from asdscreen.report._part import Part, Section
from asdscreen.report._statement import Statement
from asdscreen.report.parts.cries import _words as words
from asdscreen.study.cries import CITATION, SSI, Cries

if TYPE_CHECKING:
    from asdscreen.report.figures._sheet import Sheet

_REFERENCES = {
    "Khozaei et al. 2020": CITATION,
    "Ojala and Garriga 2010": "Ojala M, Garriga GC (2010). Permutation tests for studying "
    "classifier performance. Journal of Machine Learning Research 11, 1833–1863.",
}


class CriesPart(Part[Cries]):
    def statements(self) -> Iterator[Statement]:
        assert self.study.comparison
        ssi = next(each for each in self.study.comparison.models if each.learner.label == SSI)
        return words.statements(self.result, ssi.metrics["auc"])

    def blocks(self) -> Iterator[RenderableType]:
        for title, lines in (
            ("SSI's rules", words.rules(self.result)),
            ("Upper bound, not a result", words.best_chance(self.result)),
        ):
            if lines:
                yield from heading(title)
                yield from (plain_text(f"- {line}") for line in lines)

    def data(self) -> dict[str, Any]:
        cries, test = self.result, self.result.permutation
        rules = cries.rules.assign(words=words.rules(cries))
        return {
            "cries": {
                "settings": cries.settings and asdict(cries.settings),
                "rejected_recordings": cries.rejected,
                "children_without_cry": len(cries.children_in("no-cry")),
                "usual_units": cries.usual_units,
                "rules": rules,
                "permutation": test
                and {"model": "ssi", "auc": test.auc, "p": test.p, "shuffled": test.shuffled},
                "by_sex": [asdict(group) for group in cries.by_sex],
                "younger": cries.younger_than
                and {"under_months": cries.younger_than, "by_outcome": cries.younger},
                "best_chance_upper_bound": cries.best_chance and asdict(cries.best_chance),
            }
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        children = self.result.children
        return {
            "rules": self.result.rules,
            "children": children if self.result.names_children else children.drop(columns="child"),
        }

    def sections(self) -> Iterator[Section]:
        context = {"cries": self.result, "words": words}
        yield Section("cry-rules", "SSI's rules", context)
        yield Section("cry-children", "SSI by child", context)
        yield Section("cry-recordings", "Recordings", context)

    def sheets(self) -> dict[str, Sheet]:
        from asdscreen.report.figures import _cry_scatter, _flagged_units, _spectrogram

        cries, outcome = self.result, self.study.cohort.outcome
        sheets = {
            "flagged-units": _flagged_units.draw(cries.children_in("tested"), outcome),
            "spectrogram": _spectrogram.draw(cries.spectrogram),
        }
        if len(self.study.cohort.features) > 1:
            sheets["cry-scatter"] = _cry_scatter.draw(cries.scatter, cries.rules, outcome)
        return sheets

    def methods(self) -> Iterator[str]:
        return words.methods(self.result)

    def references(self) -> dict[str, str]:
        return _REFERENCES


PART = CriesPart
