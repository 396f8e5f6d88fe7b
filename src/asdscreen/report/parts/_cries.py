"""The rules, units and children of a study of cries. No view but one table names a child."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from rich.console import RenderableType

from asdscreen import stats
from asdscreen.core import counted, listed
from asdscreen.report._format import estimate, fraction
from asdscreen.report._part import Chapter, Part, Section, Statement
from asdscreen.report._terminal import heading, plain_text
from asdscreen.stats import ALPHA, Estimate
from asdscreen.study.cries import CITATION, SSI, Cries

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_NOTHING_FOUND = (
    "Nothing found: no feature sets some of the cases' cries apart beyond chance. SSI then flags "
    "nobody, which says nothing about any child."
)
_CAUSES = {
    "no-cry": "with no cry",
    "copy": "saved twice",
    "too-narrow": "sampled too slowly",
    "unlabelled": "with no label file",
}
_UNITS = {
    "already-cut": "Each file was taken as one cry.",
    "detected": "The cries were detected automatically, and were not reviewed.",
    "reviewed": "The cries were reviewed by the user, who could reject any of them.",
    "marked": "The cries were marked by the user, in label files.",
}
_NOT_BLIND = " The figures hold only if whoever chose them did not know the outcomes."
_CONTOURS = {
    "energy": "energy",
    "zcr": "the rate of zero crossings",
    "voicing": "voicing",
    "f0": "pitch",
    "mfcc": "mel cepstral coefficient",
    "sone": "loudness in Bark band",
}
_MEASURES = {
    "vftd": "frame-to-frame variability",
    "sd": "standard deviation",
    "min": "minimum",
    "max": "maximum",
    "min_at": "time of the minimum",
    "max_at": "time of the maximum",
    "offset": "starting level",
    "line_error": "scatter about the trend",
}
_REFERENCES = {
    "Khozaei et al. 2020": CITATION,
    "Ojala and Garriga 2010": "Ojala M, Garriga GC (2010). Permutation tests for studying "
    "classifier performance. Journal of Machine Learning Research 11, 1833–1863.",
}


class CriesPart(Part[Cries]):
    chapter = Chapter.ACCURACY

    def statements(self) -> Iterator[Statement]:
        assert self.study.comparison
        ssi = next(each for each in self.study.comparison.models if each.learner.label == SSI)
        return _statements(self.result, ssi.metrics["auc"])

    def blocks(self) -> Iterator[RenderableType]:
        for title, lines in (
            ("SSI's rules", _rule_sentences(self.result)),
            ("Upper bound, not a result", _best_chance_sentences(self.result)),
        ):
            if lines:
                yield from heading(title)
                yield from (plain_text(f"- {line}") for line in lines)

    def data(self) -> dict[str, Any]:
        cries, test = self.result, self.result.permutation
        rules = cries.rules.assign(words=_rule_sentences(cries))
        return {
            "cries": {
                "settings": cries.settings and asdict(cries.settings),
                "units": cries.settings and cries.settings.units,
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
        cries = self.result
        context = {
            "cries": cries,
            "nothing_found": _NOTHING_FOUND,
            "rules": _rule_sentences(cries),
            "permutation": _permutation_text(cries),
            "best_chance": _best_chance_sentences(cries),
            "younger": _younger_text(cries) if cries.younger_than else "",
            "unused": _unused_text(cries),
            "units": _units_text(cries),
        }
        yield Section("cry-rules", "SSI's rules", context)
        yield Section("cry-children", "SSI by child", context)
        yield Section("cry-recordings", "Recordings", context)

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _cries

        cries, outcome = self.result, self.study.cohort.outcome
        canvases = {
            "flagged-units": _cries.draw_flagged_units(cries.children_in("tested"), outcome),
            "spectrogram": _cries.draw_spectrogram(cries.spectrogram),
        }
        if len(self.study.cohort.features) > 1:
            canvases["cry-scatter"] = _cries.draw_scatter(cries.scatter, cries.rules, outcome)
        return canvases

    def methods(self) -> Iterator[str]:
        return _methods(self.result)

    def references(self) -> dict[str, str]:
        return _REFERENCES


PART = CriesPart


def _statements(cries: Cries, auc: Estimate) -> Iterator[Statement]:
    if units := _units_text(cries):
        yield Statement("Cry units", units)
    if left_out := _unused_text(cries):
        yield Statement("Left out", left_out, "warning")
    if cries.rules.empty:
        yield Statement("SSI's rules", _NOTHING_FOUND)
    else:
        rules = cries.rules
        cuts = map("{} is {} {:.4g}".format, rules["feature"], rules["side"], rules["threshold"])
        text = (
            f"A child with {counted(cries.usual_units, 'cry', 'cries')} is flagged when, in any of "
            f"them, {listed(cuts, last='or')}. On children held out, SSI has AUC {estimate(auc)}"
        )
        if stats.beats_chance(auc):
            yield Statement("SSI's rules", f"{text}.")
        else:
            yield Statement("SSI's rules", f"{text}, so the rules may be chance.", "warning")
    if cries.permutation:
        yield Statement("Permutation test", _permutation_text(cries))
    if cries.younger_than:
        yield Statement("Younger children", _younger_text(cries))


def _rule_sentences(cries: Cries) -> list[str]:
    return [
        f"Flag a cry whose {rule.feature} ({describe_feature(rule.feature)}) is {rule.side} "
        f"{rule.threshold:.4g}. That is for a child with "
        f"{counted(cries.usual_units, 'cry', 'cries')}; it moves {rule.growth:.2g} further out "
        "each time that number doubles."
        for rule in cries.rules.itertuples()
    ]


def describe_feature(name: str) -> str:
    """Give 'the maximum of the change in pitch' for f0_delta_max."""
    contour, number, delta, measure = re.findall(r"(f0|[a-z]+)(\d*)(_delta)?_(.+)", name)[0]
    change = "the change in " if delta else ""
    return f"the {_MEASURES.get(measure, measure)} of {change}{_CONTOURS[contour]} {number}".strip()


def _permutation_text(cries: Cries) -> str:
    if not (test := cries.permutation):
        return ""
    where = "the test set" if cries.n_folds == 1 else f"the first round of {cries.n_folds} folds"
    verdict = "more than chance explains" if test.p <= ALPHA else "within what chance gives"
    return (
        f"In {where}, SSI's AUC is {fraction(test.auc)}. With outcomes shuffled among children "
        f"{counted(len(test.shuffled), 'time')}, 95% of AUCs are at most "
        f"{fraction(float(np.quantile(test.shuffled, 1 - ALPHA)))}, so it is {verdict} "
        f"(p = {test.p:.2g}). This tests SSI alone, and cannot rule out a confound."
    )


def _younger_text(cries: Cries) -> str:
    nouns = {
        "case": ("case", "cases"),
        "other": ("other", "others"),
        "unknown": ("child with no outcome", "children with no outcome"),
    }
    counts = listed(
        f"{row.flagged} of {counted(row.children, *nouns[row.outcome])}"
        for row in cries.younger.itertuples()
    )
    return (
        f"No model learnt from those under {cries.younger_than} months. Among them, SSI's rules "
        f"flag {counts}. Cries change with age, so the older children's figures do not carry over."
    )


def _best_chance_sentences(cries: Cries) -> list[str]:
    if not (bound := cries.best_chance):
        return []
    return [
        "With the paper's best-chance threshold, tuned on the tested children themselves, WSI's "
        f"accuracy would be {fraction(bound.accuracy)} (sensitivity {fraction(bound.sensitivity)}, "
        f"specificity {fraction(bound.specificity)}). That is an upper bound, which will not hold "
        "on new children."
    ]


def _units_text(cries: Cries) -> str:
    if not (settings := cries.settings):
        return ""
    return _UNITS[settings.units] + _NOT_BLIND * bool(settings.labels)


def _unused_text(cries: Cries) -> str:
    if not cries.rejected:
        return ""
    causes = listed(
        (
            f"{n:,} {_CAUSES.get(cause, cause.replace('-', ' '))}"
            for cause, n in cries.rejected.items()
        ),
        most=10,
    )
    text = f"{counted(sum(cries.rejected.values()), 'recording')} could not be used: {causes}."
    if len(children := cries.children_in("no-cry")):
        text += (
            f" That leaves {counted(len(children), 'child', 'children')} "
            f"({counted(int(children['outcome'].sum()), 'case')}) with no result, which is not a "
            "negative one. No figure counts them."
        )
    return text


def _methods(cries: Cries) -> Iterator[str]:
    if settings := cries.settings:
        yield (
            f"{_UNITS[settings.units]} Each cry was limited to {settings.low_hz}–"
            f"{settings.high_hz} Hz and brought to one level before its features were measured."
        )
    yield (
        "SSI and WSI follow Khozaei et al. 2020 and saw every cry; SSI sought exclusive clusters "
        "one feature at a time, with thresholds that allowed for each child's number of cries."
    )
    if cries.permutation:
        yield (
            "SSI's AUC in the first round of testing was compared with that from "
            f"{counted(len(cries.permutation.shuffled), 'shuffle')} of outcomes among children "
            "within folds, with the rules found afresh each time (Ojala and Garriga 2010)."
        )
