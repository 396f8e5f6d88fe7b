"""Whether the items work alike across groups, and what the sample could have shown."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd
from rich.console import RenderableType

from asdscreen.core import counted, listed, policy, quoted
from asdscreen.report._format import number, p_value, percent
from asdscreen.report._part import Chapter, Part, Section, Statement, Tone
from asdscreen.report._terminal import heading, number_table
from asdscreen.report._wording import HOLM
from asdscreen.screening.items import POWER_SHIFT, Dif, ItemAnalysis
from asdscreen.stats import ALPHA

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_MOST_NAMED = 3
_MOST_DRAWN = 80
_SMALL_GROUP = 100
_REFERENCES = {
    "Thissen et al. 1993": "Thissen D, Steinberg L, Wainer H (1993). Detection of differential "
    "item functioning using the parameters of item response models. In Holland PW, Wainer H (eds), "
    "Differential Item Functioning, 67–113. Erlbaum.",
}


class DifPart(Part[ItemAnalysis]):
    chapter = Chapter.GROUPS

    @property
    def _tested(self) -> dict[str, Dif]:
        """By the name of each one's figure."""
        tested = (each for each in self.result.dif_by if not each.obstacle)
        return {f"dif-{place}": each for place, each in enumerate(tested, start=1)}

    def statements(self) -> Iterator[Statement]:
        if not self.result.dif_by and not self.study.is_whole:
            text = "None were compared. --dif names columns such as sex, age or site."
            yield Statement("Items by group", text)
        for dif in self.result.dif_by:
            tone: Tone = "warning" if len(dif.flagged) else "plain"
            yield Statement("Items by group", _verdict(dif), tone, is_aside=True)

    def blocks(self) -> Iterator[RenderableType]:
        for dif in () if self.study.is_whole else self._tested.values():
            if len(rows := dif.table[dif.table["p_adjusted"] <= ALPHA]):
                yield from heading(
                    f"Significant by {dif.by} (points against '{_reference(dif)}' at the same "
                    "trait; p is Holm-adjusted)"
                )
                yield number_table(
                    ("Item", "Chi2", "p", "Points", "Logits", "Group"),
                    (
                        (
                            row.item,
                            number(row.chi2),
                            p_value(row.p_adjusted),
                            f"{row.effect:+z.2f}",
                            number(row.shift, 2),
                            row.group + " (flagged)" * row.flagged,
                        )
                        for row in rows.sort_values("shift", ascending=False).itertuples()
                    ),
                )

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"dif": self.result.dif} if self._tested else {}
        for name in ("groups", "impact"):
            parts = {d.by: getattr(d, name) for d in self._tested.values() if len(getattr(d, name))}
            if parts:
                tables[f"dif-{name}"] = pd.concat(parts, names=["by"]).reset_index("by")
        return tables

    def sections(self) -> Iterator[Section]:
        if self._tested:
            context = {
                "tested": self._tested,
                "verdict": _verdict,
                "alpha": ALPHA,
                "least_shift": policy.DIF_LEAST_SHIFT,
                "power_shift": POWER_SHIFT,
            }
            yield Section("dif", "Items by group", context)

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _items

        return {name: _items.draw_dif(dif, _MOST_DRAWN) for name, dif in self._tested.items()}

    def methods(self) -> Iterator[str]:
        if self._tested:
            yield (
                f"Differential item functioning by {quoted(d.by for d in self._tested.values())} "
                "was tested by likelihood ratio, with each item in turn freed and all others as "
                "anchors (Thissen et al. 1993), and p-values adjusted over the items (Holm 1979); "
                f"a significant item was flagged if its gap came to {policy.DIF_LEAST_SHIFT:g} "
                "logits and it still passed with the stronger flagged items freed too."
            )

    def references(self) -> dict[str, str]:
        return HOLM | _REFERENCES


PART = DifPart


def _reference(dif: Dif) -> str:
    return dif.groups["group"][0]


def _verdict(dif: Dif) -> str:
    if dif.obstacle:
        return f"By '{dif.by}', nothing was tested, because {dif.obstacle}."
    return " ".join([*_found(dif), *_impact(dif), _power(dif), *_left_out(dif)])


def _found(dif: Dif) -> Iterator[str]:
    flagged, n_tested = dif.flagged, dif.table["p"].count()
    if len(flagged):
        is_plain = len(dif.groups) == 2
        named = listed(
            (
                f"'{row.item}' ({row.effect:+z.2f}{'' if is_plain else f' in {row.group}'})"
                for row in flagged.itertuples()
            ),
            most=_MOST_NAMED,
        )
        whose = f"of '{flagged['group'].iloc[0]}' " if is_plain else ""
        yield (
            f"By '{dif.by}', {len(flagged)} of {n_tested} items "
            f"{'is' if len(flagged) == 1 else 'are'} flagged as working differently: {named}, in "
            f"points {whose}against '{_reference(dif)}' at the same trait."
        )
    else:
        yield f"By '{dif.by}', none of {n_tested} items is flagged. That does not rule out a bias."
    if 2 * len(flagged) >= n_tested > 0:
        yield "With so many flagged, it could as well be the other items that differ."
    if len(flagged) and dif.groups["used"].min() < _SMALL_GROUP:
        yield f"With a group under {_SMALL_GROUP}, chance flags are commoner than the usual 5%."
    if n_small := int((dif.table["p_adjusted"] <= ALPHA).sum()) - len(flagged):
        yield (
            f"{counted(n_small, 'more is', 'more are')} significant, but small"
            f"{' or explained by the flagged' * bool(len(flagged))}."
        )


def _impact(dif: Dif) -> Iterator[str]:
    if dif.impact.empty:
        if len(dif.flagged):
            yield "Their joint effect on the total could not be estimated from the items left."
        return
    is_one = len(dif.flagged) == 1
    row = dif.impact.loc[dif.impact["points"].abs().fillna(0).idxmax()]
    yield (
        f"{'The flagged item moves' if is_one else 'Together, the flagged items move'} the total "
        f"of '{row['group']}' by {row['points']:+z.2f} points ({row['points_low']:+z.2f} to "
        f"{row['points_high']:+z.2f})."
    )
    if "referred" in row:
        yield (
            f"At the cut-off of {row['cutoff']}, the model refers {row['referred']:.1%} of that "
            f"group, and would refer {row['referred_as_reference']:.1%} without this."
        )


def _power(dif: Dif) -> str:
    text = (
        f"With {listed((f'{n:,}' for n in dif.groups['used']), most=13)} people, a typical item "
        f"shifted by {POWER_SHIFT:g} logits would be flagged {percent(min(dif.power, 0.995))} of "
        "the time"
    )
    if math.isinf(dif.detectable_shift):
        return f"{text}, and no plausible shift gives a power of 80%."
    return (
        f"{text}; a power of 80% takes {dif.detectable_shift:.2f} logits, or about "
        f"{dif.detectable_points:.2f} points."
    )


def _left_out(dif: Dif) -> Iterator[str]:
    if (dif.groups["used"] < dif.groups["people"]).any():
        yield f"Those people were drawn at random from {dif.groups['people'].sum():,}."
    if dif.n_left_out:
        people = counted(dif.n_left_out, "person", "people")
        yield f"This leaves out {people} with no value or too small a group."
    if untested := dif.table["item"][dif.table["p"].isna()].tolist():
        yield f"For lack of answers or of convergence, {quoted(untested)} could not be tested."
