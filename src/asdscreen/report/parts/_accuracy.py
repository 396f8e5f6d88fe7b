"""Each sum and total as it stands: its AUC, every cut-off, and its subscales and bands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.core import counted
from asdscreen.report._format import DASH, difference, estimate, number, p_value, ratio, threshold
from asdscreen.report._part import Chapter, Exhibit, Grid, Part, Section, Statement
from asdscreen.report._tables import cutoff_records, cutoffs_table, flat_table
from asdscreen.report._terminal import grid_blocks
from asdscreen.report._wording import lead_score
from asdscreen.screening.accuracy import Accuracy, ScoreAccuracy
from asdscreen.stats import ALPHA, Cutoff, Estimate

_MOST_PAIRS_SAID = 3
_N_IN_THE_BODY = 7
_MOST_IN_THE_APPENDIX = 200


class AccuracyPart(Part[Accuracy]):
    def statements(self) -> Iterator[Statement]:
        for score in self.result.totals:
            if low := score.best_from_below:
                text = (
                    f"{score.test.title} does best here at {threshold(low.at_most)} or less, "
                    f"with sensitivity {estimate(low.sensitivity)} and specificity "
                    f"{estimate(low.specificity)}. Its other figures are for referring high scores"
                    f"{', except where totals are compared' * bool(self.result.pairs)}."
                )
                yield Statement("Low scores", text, "warning")
        if pairs := self.result.pairs[:_MOST_PAIRS_SAID]:
            sentences = [
                f"In the {each.n_people:,} people who have both, the AUC of {each.first} "
                "minus that "
                f"of {each.second} is {difference(each.difference)}: "
                f"{'a clear difference' if each.p_adjusted <= ALPHA else 'no clear difference'} "
                f"(p {p_value(each.p_adjusted)})."
                for each in pairs
            ]
            yield Statement("Totals compared", " ".join(sentences))
        lead = lead_score(self.study)
        if lead and lead.best is not None and not lead.is_backward and (here := lead.at(lead.best)):
            text = (
                f"{lead.test.title} does best here at {threshold(lead.best)} or more, with "
                f"sensitivity {estimate(here.sensitivity)} and specificity "
                f"{estimate(here.specificity)}."
            )
            if (held_out := lead.held_out) and not (self.audit.circular or self.audit.leaks):
                found, cleared = (held_out.metrics[n] for n in ("sensitivity", "specificity"))
                text += (
                    " On new people, a cut-off chosen in that way can be expected to give "
                    f"{estimate(found)} and {estimate(cleared)}."
                )
            yield Statement("Best cut-off", text, is_aside=True)

    def exhibits(self) -> Iterator[tuple[Chapter, Exhibit]]:
        lead, found = lead_score(self.study), self.result
        assert lead
        if len(found.scores) > 1 and not self.study.cohort.lacks_negatives:
            yield Chapter.ACCURACY, self._scores()
        yield from ((Chapter.ACCURACY, each) for each in self.statements())
        if lead.cutoffs:
            yield Chapter.ACCURACY, self._cutoffs(lead, _near_the_marks(lead), in_full=False)
        if len(found.bands):
            yield Chapter.ACCURACY, _bands(found.bands)
        if len(found.subscales):
            yield Chapter.ITEMS, _subscales(found.subscales)

    def blocks(self) -> Iterator[RenderableType]:
        if len(self.result.totals) > 1 and not self.study.cohort.lacks_negatives:
            grid = self._scores()
            rows = [[*row[:4], ""] for row in grid.rows]
            yield from grid_blocks(Grid(grid.caption, [*grid.headers[:4], ""], rows))

    def data(self) -> dict[str, Any]:
        found = self.result
        unranked: dict[str, Any] = {"leaderboard": [], "selected": None, "recommended": None}
        return ({} if self.study.comparison else unranked) | {
            "totals": [{"column": each.test.name, **_score_data(each)} for each in found.totals],
            "sums": [_score_data(each) for each in found.scores if not each.test.is_total],
            "total_tests": [
                {"first": p.first, "second": p.second, "people": p.n_people, "positives": p.n_cases}
                | {"first_auc": asdict(p.first_auc), "second_auc": asdict(p.second_auc)}
                | {"difference": {k: vars(p.difference)[k] for k in ("value", "low", "high")}}
                | {"z": p.difference.statistic, "p": p.difference.p, "p_adjusted": p.p_adjusted}
                for p in found.pairs
            ],
            "cutoffs": cutoff_records(found.scores),
            "subscales": found.subscales,
            "bands": found.bands,
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        data = self.data()
        tables = {
            "cutoffs": cutoffs_table(self.result.scores),
            "totals": flat_table(data["totals"]),
            "total-tests": flat_table(data["total_tests"]),
            "subscales": self.result.subscales,
            "bands": self.result.bands,
        }
        return {name: table for name, table in tables.items() if len(table)}

    def sections(self) -> Iterator[Section]:
        exhibits: list[Exhibit] = [] if self.study.is_whole else [self._scores()]
        for score in (each for each in self.result.scores if each.cutoffs):
            step = -(-len(score.cutoffs) // _MOST_IN_THE_APPENDIX)
            exhibits.append(
                self._cutoffs(score, _with_marks(score, score.cutoffs[::step]), in_full=True)
            )
        if exhibits:
            yield Section("cutoffs", "Every cut-off", exhibits=exhibits)

    def methods(self) -> Iterator[str]:
        if self.result.totals:
            pairs = ", and two were compared on those who had both by DeLong's test"
            yield (
                f"Each total was judged on the people who had it{pairs * bool(self.result.pairs)}."
            )
        if any(each.test.backward for each in self.result.scores):
            yield (
                "The form had no key, so items were turned by the signs of their first principal "
                "component: within each training set, and on everyone for the table of cut-offs."
            )
        if not self.study.cohort.lacks_negatives:
            yield "Likelihood ratios have intervals by the log method (Simel et al. 1991)."

    def references(self) -> dict[str, str]:
        return {
            "Simel et al. 1991": "Simel DL, Samsa GP, Matchar DB (1991). Likelihood ratios with "
            "confidence: sample size estimation for diagnostic test studies. Journal of Clinical "
            "Epidemiology 44, 763–770."
        }

    def _scores(self) -> Grid:
        rows = []
        for score in self.result.scores:
            why, cutoff = score.marks[0]
            point, held_out = score.at(cutoff), score.held_out if why == "best" else None
            rates = (
                estimate(held_out.metrics[name] if held_out else getattr(point, name))
                if point
                else DASH
                for name in ("sensitivity", "specificity")
            )
            counts = f"{score.n_people:,}", f"{score.n_cases:,}"
            rule = f"{threshold(cutoff)} ({score.word_for(why)})"
            if low := score.best_from_below:
                rule = f"{threshold(low.at_most)} or less (best, not held out)"
                rates = (estimate(each) for each in (low.sensitivity, low.specificity))
            rows.append([score.test.title, *counts, estimate(score.auc), rule, *rates])
        return Grid(
            "Each score, on the people who have it",
            ["Score", "People", "Cases", "AUC", "Cut-off", "Sensitivity", "Specificity"],
            rows,
            "Ranges are 95% intervals. A best cut-off's figures are from people held out.",
        )

    def _cutoffs(self, score: ScoreAccuracy, cutoffs: Sequence[Cutoff], *, in_full: bool) -> Grid:
        names = {"Sensitivity": "sensitivity", "Specificity": "specificity", "PPV": "ppv"}
        names |= {"NPV": "npv"}
        ratios = {"LR+": "lr_positive", "LR−": "lr_negative"}
        counts = ["tp", "fp", "fn", "tn"] if in_full else []
        if self.study.cohort.lacks_negatives:
            names, ratios, counts = {"PPV": "ppv"}, {}, counts[:2]
            cutoffs = [each for each in cutoffs if each.tp + each.fp]
        rows = [
            [
                threshold(each.at_least)
                + "".join(f", {score.word_for(w)}" for w, at in score.marks if at == each.at_least),
                *(number(getattr(each, name), 0) for name in counts),
                *(estimate(getattr(each, name)) for name in names.values()),
                *(ratio(getattr(each, name)) for name in ratios.values()),
            ]
            for each in cutoffs
        ]
        is_weighted = self.study.cohort.design.weights is not None
        note = (
            "PPV and NPV are the shares of referrals, and of other results, that are right in this "
            f"sample. LR is the likelihood ratio.{' All figures are weighted.' * is_weighted}"
        )
        if self.study.cohort.lacks_negatives:
            note = "PPV is the share of those assessed who are cases."
        caption = (
            f"{score.test.title}: referring at each score or more, in "
            f"{counted(score.n_people, 'person', 'people')}"
        )
        return Grid(caption, ["Cut-off", *map(str.upper, counts), *names, *ratios], rows, note)


PART = AccuracyPart


def _score_data(score: ScoreAccuracy) -> dict[str, Any]:
    held_out = score.held_out.metrics if score.held_out else {}
    return {
        "model": score.test.id,
        "people": score.n_people,
        "positives": score.n_cases,
        "auc": asdict(score.auc),
        "published": score.test.cutoff,
        "best": score.best,
        **({"low_scores": asdict(low)} if (low := score.best_from_below) else {}),
        **{
            f"held_out_{name}": asdict(held_out[name]) if held_out else None
            for name in ("sensitivity", "specificity")
        },
    }


def _with_marks(score: ScoreAccuracy, cutoffs: Sequence[Cutoff]) -> list[Cutoff]:
    marked = filter(None, (score.at(at) for _, at in score.marks))
    return sorted({c.at_least: c for c in (*cutoffs, *marked)}.values(), key=lambda c: c.at_least)


def _near_the_marks(score: ScoreAccuracy) -> list[Cutoff]:
    """Give a few cut-offs over the stretch where one could be of use."""
    most = max(each.youden for each in score.cutoffs)
    useful = [each for each in score.cutoffs if not each.youden < 0.6 * most]
    return _with_marks(score, useful[:: -(-len(useful) // (_N_IN_THE_BODY - 1))] if useful else ())


def _bands(bands: pd.DataFrame) -> Grid:
    rows = [
        [
            r.band,
            f"{r.people:,}",
            f"{r.positives:,}",
            estimate(Estimate(r.share, r.share_low, r.share_high)),
        ]
        for r in bands.itertuples()
    ]
    return Grid("The instrument's bands", ["Band", "People", "Cases", "Share who are cases"], rows)


def _subscales(subscales: pd.DataFrame) -> Grid:
    rows = [
        [
            r.subscale.replace("_", " "),
            str(r.items),
            number(r.positive_mean),
            number(r.negative_mean),
            estimate(Estimate(r.auc, r.auc_low, r.auc_high)),
        ]
        for r in subscales.itertuples()
    ]
    return Grid("Subscales", ["Subscale", "Items", "Cases' mean", "Others' mean", "AUC"], rows)
