"""What a test on other people comes to, in sentences."""

import math
from collections.abc import Iterator

from asdscreen.core import counted, listed
from asdscreen.evaluation import Performance
from asdscreen.report._format import difference, estimate, fraction, measurement, percent
from asdscreen.report._statement import Statement
from asdscreen.screening.validation import Validation
from asdscreen.stats import Calibration

_NOTABLE = 0.25
_MOST_NAMED = 4
# Fewer cases or other people than this give imprecise figures (Collins et al. 2016).
_FEWEST_FOR_PRECISION = 100


def origin(found: Validation) -> Statement:
    card = found.card
    if card.is_circular:
        return Statement(
            "Circular model", " ".join((*card.caveats, f"It is {card.summary}")), "critical"
        )
    return Statement("The model", " ".join((card.summary, *card.caveats)))


def verdicts(found: Validation) -> Iterator[Statement]:
    warning = caveat(found)
    yield Statement(
        "On other people",
        f"{warning} {_accuracy(found)}".strip(),
        "critical" if warning else "plain",
    )
    if found.calibration:
        yield _calibration(found.calibration)
    yield Statement("The two cohorts", _differences(found), is_aside=True)


def caveat(found: Validation) -> str:
    if found.is_training_file:
        return "This is the file that the model learnt from, so these figures are no validation."
    if found.audit.circular:
        return (
            f"The outcome of {found.audit.cohort.source.name} is circular, so these figures are "
            "not evidence of screening accuracy."
        )
    if found.performance.metrics["auc"].high < 0.5:
        return (
            f"Those given as cases ('{found.audit.cohort.outcome.positive}') score lower than the "
            "others. Check how the outcome and the answers are coded before using these figures."
        )
    return ""


def left_out(found: Validation) -> str:
    reasons = {
        "who also occur in the training file": found.n_shared,
        "with too many gaps for a score": found.n_incomplete,
    }
    clauses = [f"{n:,} {reason}" for reason, n in reasons.items() if n]
    text = f" Left out: {listed(clauses)}." if clauses else ""
    if found.n_undecided:
        text += (
            f" For {found.n_undecided:,}, blanks were filled in that could change the result; "
            "in use, they would be incomplete."
        )
    if found.n_unchecked:
        text += (
            f" For {found.n_unchecked:,}, there are too many ways to fill the blanks to tell "
            "whether they matter; in use, they would be incomplete."
        )
    return text


def _accuracy(found: Validation) -> str:
    text = (
        f"For {found.n_people:,} people in {found.audit.cohort.source.name}, with "
        f"{counted(found.n_cases, 'case')}, {found.card.name} has {_figures(found.performance)}."
    )
    if found.indeterminate:
        text += (
            f" Results are indeterminate for {percent(found.indeterminate.value)}, who count here "
            "as not referred."
        )
    for cutoff, contrast in zip(found.cutoffs, found.contrasts, strict=True):
        text += (
            f" The {cutoff.learner.name} has {_figures(cutoff)}. The model's AUC minus that is "
            f"{difference(contrast.difference)}: {contrast.verdict}."
        )
    if min(found.n_cases, found.n_people - found.n_cases) < _FEWEST_FOR_PRECISION:
        text += f" With under {_FEWEST_FOR_PRECISION} of either outcome, these are imprecise."
    return text + left_out(found)


def _figures(performance: Performance) -> str:
    metrics = performance.metrics
    return (
        f"AUC {estimate(metrics['auc'])}, sensitivity {fraction(metrics['sensitivity'].value)} and "
        f"specificity {fraction(metrics['specificity'].value)}"
    )


def _calibration(found: Calibration) -> Statement:
    faults, why = _faults(found), found.undefined_because
    if math.isnan(found.intercept.value):
        text = (
            f"The calibration slope and intercept cannot be estimated, as {why}. The Brier score "
            f"is {estimate(found.brier)}."
        )
    else:
        verdict = f"are {listed(faults)}" if faults else "show no clear fault"
        slope = f"cannot be estimated, as {why}" if why else f"is {estimate(found.slope)}"
        text = (
            f"The model's probabilities {verdict}. The calibration intercept is "
            f"{estimate(found.intercept)}, and the slope {slope}."
        )
    return Statement("Calibration there", text, "warning" if faults else "plain", is_aside=True)


def _faults(calibration: Calibration) -> list[str]:
    faults = {
        "overconfident (too near 0 and 1)": calibration.is_overconfident,
        "too cautious": calibration.slope.low > 1,
        "too high on the whole": calibration.intercept.high < 0,
        "too low on the whole": calibration.intercept.low > 0,
    }
    return [words for words, applies in faults.items() if applies]


def _differences(found: Validation) -> str:
    notable = [row for row in found.differences.itertuples() if math.fabs(row.smd) >= _NOTABLE]
    clauses = [
        f"{row.variable} {shown(row.here)} against {shown(row.training)}"
        for row in notable
        for shown in [percent if row.is_share else measurement]
    ]
    text = (
        f"These people differ from those in training: {listed(clauses, most=_MOST_NAMED)}."
        if clauses
        else f"None of the {len(found.differences)} figures compared differs by a quarter of a "
        "standard deviation."
    )
    if not found.was_compared:
        text += (
            " A model file cannot show whether anyone is in both; asdscreen audit, given both "
            "files, can."
        )
    return text
