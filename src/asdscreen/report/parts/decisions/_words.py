"""Sentences on probabilities, thresholds and sample size."""

import math
from collections.abc import Iterator

from asdscreen.core import counted, listed
from asdscreen.report._format import estimate, fraction, number, percent, threshold
from asdscreen.report._marks import can_recommend
from asdscreen.report._statement import Statement
from asdscreen.screening.decisions import Decisions, Probabilities, SampleSize, Strategy, Targets
from asdscreen.study import Study

_ONE_DECIMAL_BELOW = 100


def decision_verdicts(study: Study, decisions: Decisions) -> Iterator[Statement]:
    """Give two statements at most, and none where no model is fit for use."""
    if not can_recommend(study):
        return
    if decisions.probabilities is None:
        yield Statement("No probabilities", decisions.unavailable, "warning")
    elif decisions.plan.targets:
        yield _thresholds(study, decisions, decisions.probabilities)
    else:
        yield _calibration(decisions.probabilities)
    of_sum = " The sum fits no weights." if decisions.learner.item_sum else ""
    yield Statement("Sample size", size_words(decisions.sample_size) + of_sum, is_aside=True)


def caveat(study: Study) -> str:
    """Give what must be read before any figure for a decision, if anything."""
    if objection := study.objection:
        return f"{objection[0].upper()}{objection[1:]}, so these figures support no decision."
    return ""


def strategy_name(strategy: Strategy) -> str:
    return strategy.learner.name + (", set for the targets" if strategy.is_for_targets else "")


def exact_percent(share: float) -> str:
    """Give a share that the user stated, with all its digits."""
    return f"{100 * share:g}%"


def prevalence_words(decisions: Decisions) -> str:
    if decisions.plan.prevalence:
        return f"a prevalence of {exact_percent(decisions.prevalence)}"
    return f"the sample's own {percent(decisions.prevalence)} of cases"


def people(count: float) -> str:
    """Give a count per 1,000, in which a part of a person does not read as nobody."""
    if 0 < count < 0.05:
        return "<0.1"
    return number(count, 1 if count < _ONE_DECIMAL_BELOW else 0).removesuffix(".0")


def target_words(targets: Targets) -> str:
    wanted = {name: share for name, share in vars(targets).items() if share is not None}
    return listed(f"{name} {exact_percent(share)}" for name, share in wanted.items())


def threshold_words(study: Study, probabilities: Probabilities) -> str:
    """Say what the rule learnt from everyone does with a score."""
    assert study.comparison
    assert probabilities.final_rule.thresholds
    lower, upper = probabilities.final_rule.thresholds
    scores = study.comparison.recommended.performance.predictions.score
    is_whole = probabilities.are_mapped and bool((scores % 1 == 0).all())
    scale = "score" if probabilities.are_mapped else "probability"

    def shown(value: float) -> str:
        return str(math.ceil(value)) if is_whole else threshold(value)

    if math.isinf(upper):
        words = "refer nobody" if upper > 0 else "refer everyone"
    else:
        words = f"refer at a {scale} of {shown(upper)} or more"
    if lower == upper:
        return words
    others = "every other result" if math.isinf(lower) else f"from {shown(lower)} up to that"
    if math.isinf(upper):
        others = "every result" if math.isinf(lower) else f"a {scale} of {shown(lower)} or more"
    return f"{words}; {others} is indeterminate"


def per_1000(decisions: Decisions) -> Statement:
    leading = decisions.strategies[0]
    point, setting = leading.point, ", set for the targets," if leading.is_for_targets else ""
    cases, others = point.cases_per_1000, point.others_per_1000
    text = (
        f"Of 1,000 people screened at {prevalence_words(decisions)}, the "
        f"recommended model{setting} would refer {people(cases.referred)} cases and "
        f"{people(others.referred)} others, and miss {people(cases.below)} cases"
    )
    if undecided := cases.indeterminate + others.indeterminate:
        text += f"; {people(undecided)} results would be indeterminate"
    if not math.isnan(point.ppv.value):
        text += (
            f". So {percent(point.ppv.value)} of those referred would be cases (95% interval "
            f"{percent(point.ppv.low)} to {percent(point.ppv.high)})"
        )
    return Statement("In a population", f"{text}.")


def _thresholds(study: Study, decisions: Decisions, probabilities: Probabilities) -> Statement:
    point, targets = decisions.strategies[0].point, decisions.plan.targets
    text = (
        f"For {target_words(targets)}: {threshold_words(study, probabilities)}. On people held "
        f"out, sensitivity was {estimate(point.sensitivity)} and specificity "
        f"{estimate(point.specificity)}"
    )
    if None not in vars(targets).values():
        text += f", with {percent(point.indeterminate.value)} indeterminate"
    doubts = [
        f"The target {name} was not reached."
        for name, share in vars(targets).items()
        if share is not None and round(getattr(point, name).value, 3) < share
    ]
    if probabilities.final_rule.is_unreachable:
        doubts = ["No useful threshold meets a target so high."]
    return Statement(
        "Thresholds", " ".join([f"{text}.", *doubts]), "warning" if doubts else "plain"
    )


def _calibration(probabilities: Probabilities) -> Statement:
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


def size_words(size: SampleSize) -> str:
    cautious, hopeful = size.for_features
    if size.meets(cautious):
        verdict = "are enough"
    else:
        verdict = "are enough only on a hopeful view" if size.meets(hopeful) else "are too few"
    return (
        f"By Riley's criteria, {size.n_people:,} people {verdict} for a regression with "
        f"{counted(cautious.n_parameters, 'weight')}: that needs {cautious.size.needed:,} if "
        f"Nagelkerke's R² is a cautious {cautious.nagelkerke_r2:g}, or {hopeful.size.needed:,} "
        f"at {hopeful.nagelkerke_r2:g}."
    )
