"""The best form of each length, and the early-stopping rule."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.core import counted, listed, quoted
from asdscreen.evaluation import TOLERABLE_LOSS
from asdscreen.report._format import difference, estimate, fraction, number, percent
from asdscreen.report._part import Part, Section, Statement
from asdscreen.report._tables import short_forms_table
from asdscreen.report._terminal import heading, number_table
from asdscreen.screening.short_forms import (
    BEAM_WIDTH,
    MOST_ITEMS_EXHAUSTED,
    EarlyStopping,
    ShortForm,
    ShortForms,
)

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_MOST_PRINTED = 12


class ShortFormsPart(Part[ShortForms]):
    def statements(self) -> Iterator[Statement]:
        yield self._verdict()
        if backward := self.result.backward:
            text = f"Every cut-off here is for a sum with {quoted(backward, most=100)} reversed."
            yield Statement("Reversed items", text)
        for stopping in self.result.early_stopping:
            yield Statement("Stopping early", _saving(stopping))

    def _verdict(self) -> Statement:
        reference, form = self.result.reference, self.result.shortest_as_good
        whole = f"the {reference.learner.name} (AUC {fraction(reference.metrics['auc'].value)})"
        if self.study.audit.circular:
            text = "A short form's figures show only how closely it repeats the rule."
            return Statement("No short form", text, "warning")
        if self.study.audit.leaks:
            return Statement("No short form", "The data give the outcome away.", "warning")
        if not self.result.comparison.selected.beats_chance:
            return Statement("No short form", "No form is clearly better than chance.", "warning")
        if form is None:
            text = f"No shorter form is shown to come within {TOLERABLE_LOSS:g} of {whole}."
            near = (f for f in self.result.forms if f.against_reference.difference.high >= 0)
            if form := next(near, None):
                text += f" The shortest that may be as good has {_described(form)}"
        else:
            text = f"The shortest within {TOLERABLE_LOSS:g} of {whole} has {_described(form)}"
        return Statement("Short form", f"{text} A short form is not a validated instrument.")

    def blocks(self) -> Iterator[RenderableType]:
        forms = self.result.forms
        shown = f", to {_MOST_PRINTED} of {len(forms)}" if len(forms) > _MOST_PRINTED else ""
        yield from heading(f"The best form of each length{shown}, chosen inside the folds")
        positions = {item: n for n, item in enumerate(self.study.cohort.items, start=1)}
        yield number_table(
            ("Length", "AUC (95% interval)", "Cut-off", "Folds", "Item numbers"),
            (
                (
                    str(len(form.items)),
                    estimate(form.performance.metrics["auc"]),
                    str(form.cutoff),
                    percent(form.share_of_folds),
                    " ".join(str(positions[item]) for item in form.items),
                )
                for form in forms[:_MOST_PRINTED]
            ),
        )

    def data(self) -> dict[str, Any]:
        reference, shortest = self.result.reference, self.result.shortest_as_good
        return {
            "short_forms": [
                {
                    "length": len(form.items),
                    "items": form.items,
                    "cutoff": form.cutoff,
                    "share_of_folds": form.share_of_folds,
                    **{
                        name: asdict(form.performance.metrics[name])
                        for name in ("auc", "sensitivity", "specificity")
                    },
                    "difference_from_reference": asdict(form.against_reference.difference),
                    "chosen": self.result.chosen[len(form.items)].to_dict(),
                }
                for form in self.result.forms
            ],
            "reference": {"model": reference.learner.id, "auc": asdict(reference.metrics["auc"])},
            "shortest_as_good": len(shortest.items) if shortest else None,
            "early_stopping": [vars(each) for each in self.result.early_stopping],
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        forms = short_forms_table(self.result)
        tables = {
            "short-forms": forms.assign(items=forms["items"].map("; ".join)),
            "items-chosen": self.result.chosen.rename(columns=str).reset_index(names="item"),
        }
        if rules := [each.rule.assign(form=each.form) for each in self.result.early_stopping]:
            tables["early-stopping"] = pd.concat(rules)
        return tables

    def sections(self) -> Iterator[Section]:
        yield Section("short-forms", "Short forms", {"found": self.result})
        if self.result.early_stopping:
            yield Section("early-stopping", "Stopping early", {"found": self.result})

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _features

        return {
            "form-length": _features.draw_form_lengths(self.result),
            "items-chosen": _features.draw_items_chosen(self.result.chosen),
        }

    def methods(self) -> Iterator[str]:
        search = (
            "trying every subset"
            if len(self.result.forms) <= MOST_ITEMS_EXHAUSTED
            else f"a forward search that kept the best {BEAM_WIDTH} subsets at each length"
        )
        yield (
            f"In each training set of {self.result.comparison.splitter.description}, the items "
            f"whose plain sum had the highest AUC were found for each length by {search}, with "
            "blanks at the training median and a threshold by Youden's index, and were then scored "
            "on the people left out. The items reported come from the same search on everyone."
        )
        if self.result.backward:
            yield "In each training set, the items that ran against the rest were first reversed."
        if self.result.early_stopping:
            yield (
                "Early stopping ended a form once no later answer could change its result "
                "(Finkelman et al. 2011)."
            )

    def references(self) -> dict[str, str]:
        return {
            "Finkelman et al. 2011": "Finkelman M, He Y, et al. (2011). Stochastic "
            "curtailment of health questionnaires: a method to reduce respondent burden. "
            "Statistics in Medicine 30, 1989–2004."
        }


def _described(form: ShortForm) -> str:
    return (
        f"{counted(len(form.items), 'item')}: AUC {estimate(form.performance.metrics['auc'])}, a "
        f"difference of {difference(form.against_reference.difference)}. On everyone the search "
        f"picks {quoted(form.items, most=10)}, as {percent(form.share_of_folds)} of folds did."
    )


def _saving(stopping: EarlyStopping) -> str:
    means = listed(
        f"{number(mean, 2)} for {who}"
        for mean, who in (
            (stopping.mean_asked_cases, "cases"),
            (stopping.mean_asked_others, "others"),
        )
    )
    name = stopping.form if stopping.is_published else "form"
    source = "" if stopping.is_published else " (these data's best)"
    return (
        f"At a cut-off of {stopping.cutoff}{source}, the {name} needs "
        f"{number(stopping.mean_asked, 2)} of its {len(stopping.rule)} questions on average "
        f"({means}), and no result changes."
    )


PART = ShortFormsPart
