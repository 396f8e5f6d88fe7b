"""Figures for a decision: thresholds, predictive values, calibration, net benefit, sample size."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.core import counted, listed
from asdscreen.evaluation import N_INNER_FOLDS
from asdscreen.report._format import estimate, fraction, number, percent, stated_percent, threshold
from asdscreen.report._part import Chapter, Exhibit, Part, Section, Statement
from asdscreen.report._tables import flat_table, learner_keys
from asdscreen.report._terminal import heading, number_table, plain_text
from asdscreen.report._wording import can_recommend
from asdscreen.screening.decisions import (
    CAUTIOUS_R2,
    HOPEFUL_R2,
    Decisions,
    Probabilities,
    SampleSize,
    Strategy,
    Targets,
)
from asdscreen.study import Study

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_ONE_DECIMAL_BELOW = 100
_THRESHOLDS = "Thresholds"


class DecisionsPart(Part[Decisions]):
    def exhibits(self) -> Iterator[tuple[Chapter, Exhibit]]:
        for each in self.statements():
            yield Chapter.ACCURACY if each.label == _THRESHOLDS else Chapter.MODELS, each

    def statements(self) -> Iterator[Statement]:
        return _statements(self.study, self.result)

    def blocks(self) -> Iterator[RenderableType]:
        plan = self.result.plan
        if not (plan.prevalence or plan.targets):
            return
        yield from heading(f"Predictive values, at {prevalence_text(self.result)}")
        if warning := caveat(self.study):
            yield plain_text(warning)
        yield number_table(
            ("Model", "Sens.", "Spec.", "PPV (95% interval)", "NPV", "Indet."),
            (
                (
                    each.learner.label + (", targets" if each.is_for_targets else ""),
                    fraction(each.point.sensitivity.value),
                    fraction(each.point.specificity.value),
                    estimate(each.point.ppv),
                    fraction(each.point.npv.value),
                    percent(each.point.indeterminate.value) if each.has_band else "",
                )
                for each in self.result.strategies
            ),
        )

    def data(self) -> dict[str, Any]:
        is_sound = not caveat(self.study)
        return {"decisions": _decision_data(self.result, supports_a_decision=is_sound)}

    def tables(self) -> dict[str, pd.DataFrame]:
        return _decision_tables(self.result)

    def sections(self) -> Iterator[Section]:
        context = {
            "decisions": self.result,
            "caveat": caveat(self.study),
            "prevalence": prevalence_text(self.result),
            "target_text": target_text,
            "threshold_text": threshold_text,
            "strategy_name": strategy_name,
            "per_1000": _per_1000_count,
        }
        yield Section("predictive-values", "Predictive values", context)
        yield Section("calibration", "Calibration", context)
        if self.result.probabilities:
            yield Section("decision-curves", "Decision curves", context)
        size = self.result.sample_size
        context = {"verdict": sample_size_text(size), "rows": _sample_size_rows(size)}
        yield Section("sample-size", "Sample size", context)

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _decisions

        if not (probabilities := self.result.probabilities):
            return {}
        names = {each.learner.label: each.learner.name for each in self.result.strategies}
        return {
            "calibration": _decisions.draw_calibration(
                probabilities.calibration, self.result.learner.name
            ),
            "decision-curves": _decisions.draw_decision_curves(
                probabilities.curves, names, prevalence_text(self.result)
            ),
        }

    def methods(self) -> Iterator[str]:
        return _decision_methods(self.result)

    def references(self) -> dict[str, str]:
        return _REFERENCES


PART = DecisionsPart


# The summary


def _statements(study: Study, decisions: Decisions) -> Iterator[Statement]:
    """Give two statements at most, and none where no model is fit for use."""
    if not can_recommend(study):
        return
    if decisions.probabilities is None:
        yield Statement("No probabilities", decisions.unavailable, "warning")
    elif decisions.plan.targets:
        yield _threshold_statement(study, decisions, decisions.probabilities)
    else:
        yield _calibration_statement(decisions.probabilities)
    of_sum = " The sum fits no weights." if decisions.learner.item_sum else ""
    yield Statement("Sample size", sample_size_text(decisions.sample_size) + of_sum, is_aside=True)


def _threshold_statement(
    study: Study, decisions: Decisions, probabilities: Probabilities
) -> Statement:
    point, targets = decisions.strategies[0].point, decisions.plan.targets
    text = (
        f"For {target_text(targets)}: {threshold_text(study, probabilities)}. On people held "
        f"out, sensitivity was {estimate(point.sensitivity)} and specificity "
        f"{estimate(point.specificity)}"
    )
    if None not in vars(targets).values():
        text += f", with {percent(point.indeterminate.value)} indeterminate"
    warnings = [
        f"The target {name} was not reached."
        for name, share in vars(targets).items()
        if share is not None and round(getattr(point, name).value, 3) < share
    ]
    if probabilities.final_rule.is_unreachable:
        warnings = ["No useful threshold meets a target so high."]
    return Statement(
        _THRESHOLDS, " ".join([f"{text}.", *warnings]), "warning" if warnings else "plain"
    )


def _calibration_statement(probabilities: Probabilities) -> Statement:
    found = probabilities.calibration
    brier = (
        f"Brier score {fraction(found.brier.value)}, against "
        f"{fraction(found.brier_without_model)} with no model"
    )
    text = f"Slope {estimate(found.slope)}, where 1 is ideal; {brier}."
    if found.undefined_because:
        text = f"{brier}. The slope cannot be estimated, as {found.undefined_because}."
    if found.is_overconfident:
        return Statement(
            "Calibration", f"Its probabilities are too extreme. {text}", "warning", is_aside=True
        )
    if found.slope.low > 1:
        text = f"Its probabilities are too cautious. {text}"
    return Statement("Calibration", text, is_aside=True)


def per_1000(decisions: Decisions) -> Statement:
    leading = decisions.strategies[0]
    point, setting = leading.point, ", set for the targets," if leading.is_for_targets else ""
    cases, others = point.cases_per_1000, point.others_per_1000
    text = (
        f"Of 1,000 people screened at {prevalence_text(decisions)}, the "
        f"recommended model{setting} would refer {_per_1000_count(cases.referred)} cases and "
        f"{_per_1000_count(others.referred)} others, and miss {_per_1000_count(cases.below)} cases"
    )
    if undecided := cases.indeterminate + others.indeterminate:
        text += f"; {_per_1000_count(undecided)} results would be indeterminate"
    if not math.isnan(point.ppv.value):
        text += (
            f". So {percent(point.ppv.value)} of those referred would be cases (95% interval "
            f"{percent(point.ppv.low)} to {percent(point.ppv.high)})"
        )
    return Statement("In a population", f"{text}.")


# Phrases, which the subgroups and the checklist use too


def caveat(study: Study) -> str:
    """Give what must be read before any figure for a decision, if anything."""
    if objection := study.objection:
        return f"{objection[0].upper()}{objection[1:]}, so these figures support no decision."
    return ""


def strategy_name(strategy: Strategy) -> str:
    return strategy.learner.name + (", set for the targets" if strategy.is_for_targets else "")


def prevalence_text(decisions: Decisions) -> str:
    if decisions.plan.prevalence:
        return f"a prevalence of {stated_percent(decisions.prevalence)}"
    return f"the sample's own {percent(decisions.prevalence)} of cases"


def target_text(targets: Targets) -> str:
    wanted = {name: share for name, share in vars(targets).items() if share is not None}
    return listed(f"{name} {stated_percent(share)}" for name, share in wanted.items())


def threshold_text(study: Study, probabilities: Probabilities) -> str:
    """Say what the rule learnt from everyone does with a score."""
    assert study.comparison
    assert probabilities.final_rule.thresholds
    lower, upper = probabilities.final_rule.thresholds
    scores = study.comparison.recommended.performance.predictions.score
    is_integer = probabilities.are_mapped and bool((scores % 1 == 0).all())
    scale = "score" if probabilities.are_mapped else "probability"

    def shown(value: float) -> str:
        return str(math.ceil(value)) if is_integer else threshold(value)

    if math.isinf(upper):
        text = "refer nobody" if upper > 0 else "refer everyone"
    else:
        text = f"refer at a {scale} of {shown(upper)} or more"
    if lower == upper:
        return text
    others = "every other result" if math.isinf(lower) else f"from {shown(lower)} up to that"
    if math.isinf(upper):
        others = "every result" if math.isinf(lower) else f"a {scale} of {shown(lower)} or more"
    return f"{text}; {others} is indeterminate"


def sample_size_text(size: SampleSize) -> str:
    cautious, hopeful = size.for_features
    if size.meets(cautious):
        verdict = "are enough"
    else:
        verdict = "are enough only on a hopeful view" if size.meets(hopeful) else "are too few"
    text = (
        f"By Riley's criteria, {size.n_people:,} people {verdict} for a regression with "
        f"{counted(cautious.n_parameters, 'weight')}: that needs {cautious.size.needed:,}"
    )
    if cautious.size.needed == hopeful.size.needed:
        return f"{text}."
    return (
        f"{text} if Nagelkerke's R² is a cautious {cautious.nagelkerke_r2:g}, or "
        f"{hopeful.size.needed:,} at {hopeful.nagelkerke_r2:g}."
    )


def _per_1000_count(count: float) -> str:
    """Give a count per 1,000, without rounding a small fraction to 0."""
    if 0 < count < 0.05:
        return "<0.1"
    return number(count, 1 if count < _ONE_DECIMAL_BELOW else 0).removesuffix(".0")


# The JSON and the tables


def _decision_data(decisions: Decisions, *, supports_a_decision: bool) -> dict[str, Any]:
    probabilities = decisions.probabilities
    return {
        **learner_keys(decisions.learner),
        "supports_a_decision": supports_a_decision,
        "prevalence": decisions.prevalence,
        "prevalence_is_stated": decisions.plan.prevalence is not None,
        "targets": asdict(decisions.plan.targets),
        "operating_points": _operating_points(decisions),
        "unavailable": decisions.unavailable or None,
        "rule": probabilities and asdict(probabilities.final_rule),
        "calibration": probabilities and asdict(probabilities.calibration),
        "net_benefit": probabilities and probabilities.curves,
        "sample_size": {
            "people": decisions.sample_size.n_people,
            "riley": _sample_size_rows(decisions.sample_size),
        },
    }


def _decision_tables(decisions: Decisions) -> dict[str, pd.DataFrame]:
    tables = {
        "operating-points": flat_table(_operating_points(decisions)),
        "sample-size": flat_table(_sample_size_rows(decisions.sample_size)),
    }
    if probabilities := decisions.probabilities:
        figures = asdict(probabilities.calibration)
        tables["calibration-bins"] = flat_table(list(figures.pop("bins")))
        tables["calibration"] = flat_table([figures])
        tables["net-benefit"] = probabilities.curves.assign(prevalence=decisions.prevalence)
    return tables


def _operating_points(decisions: Decisions) -> list[dict[str, Any]]:
    return [
        {**strategy_keys(each), "prevalence": decisions.prevalence, **asdict(each.point)}
        for each in decisions.strategies
    ]


def _sample_size_rows(size: SampleSize) -> list[dict[str, Any]]:
    return [
        {
            "regression_on": predictors,
            "parameters": each.n_parameters,
            "nagelkerke_r2": each.nagelkerke_r2,
            "cox_snell_r2": each.cox_snell_r2,
            **asdict(each.size),
            "needed": each.size.needed,
            "met": size.meets(each),
        }
        for predictors, several in (("every feature", size.for_features), ("the sum", size.for_sum))
        for each in several
    ]


def strategy_keys(strategy: Strategy) -> Mapping[str, Any]:
    return {**learner_keys(strategy.learner), "for_targets": strategy.is_for_targets}


# The methods paragraph


def _decision_methods(decisions: Decisions) -> Iterator[str]:
    yield from rule_methods(decisions)
    if decisions.probabilities:
        yield (
            "Calibration (Cox 1958) and net benefit (Vickers and Elkin 2006) came "
            "from held-out probabilities. The intervals for calibration are from a bootstrap that "
            "drew each person with all their repeats."
        )
    prevalence = prevalence_text(decisions)
    yield (
        f"Net benefit and predictive values assume {prevalence}. Their intervals combine those "
        "of sensitivity and specificity (Zou and Donner 2008; Donner and Zou 2012)."
    )
    yield (
        "Sample size was judged by three criteria (Riley et al. 2019) at an anticipated Nagelkerke "
        f"R² of {CAUTIOUS_R2:g} and of {HOPEFUL_R2:g}."
    )


def rule_methods(decisions: Decisions) -> Iterator[str]:
    """Say how scores became probabilities and results."""
    if not (probabilities := decisions.probabilities):
        return
    name = decisions.learner.name
    if probabilities.are_mapped:
        yield (
            f"The score of {name} became a probability by a logistic fit (Platt 1999), penalised "
            "to stay finite (Firth 1993), within each training set."
        )
    else:
        yield f"The probabilities of {name} were assessed as it gave them."
    if targets := decisions.plan.targets:
        yield f"Thresholds for {target_text(targets)} were chosen within each training set."
    if decisions.uses_inner_folds:
        yield (
            f"This used scores from up to {N_INNER_FOLDS} inner folds, and only the first repeat "
            "of any cross-validation."
        )


_REFERENCES = {
    "Cox 1958": "Cox DR (1958). Two further applications of a model for binary regression. "
    "Biometrika 45, 562–565.",
    "Donner and Zou 2012": "Donner A, Zou GY (2012). Closed-form confidence intervals for "
    "functions of the normal mean and standard deviation. Statistical Methods in Medical Research "
    "21, 347–359.",
    "Firth 1993": "Firth D (1993). Bias reduction of maximum likelihood estimates. Biometrika 80, "
    "27–38.",
    "Platt 1999": "Platt JC (1999). Probabilistic outputs for support vector machines and "
    "comparisons to regularized likelihood methods. In Advances in Large Margin Classifiers, "
    "61–74. MIT Press.",
    "Riley et al. 2019": "Riley RD, Snell KIE, Ensor J, et al. (2019). Minimum sample size for "
    "developing a multivariable prediction model: part II, binary and time-to-event outcomes. "
    "Statistics in Medicine 38, 1276–1296.",
    "Vickers and Elkin 2006": "Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel "
    "method for evaluating prediction models. Medical Decision Making 26, 565–574.",
    "Zou and Donner 2008": "Zou GY, Donner A (2008). Construction of confidence limits about "
    "effect measures: a general approach. Statistics in Medicine 27, 1693–1702.",
}
