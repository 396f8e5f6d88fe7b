"""How the figures for a decision were made, for the methods paragraph."""

from collections.abc import Iterator

from asdscreen.evaluation import N_INNER_FOLDS
from asdscreen.report.parts.decisions._words import prevalence_words, target_words
from asdscreen.screening.decisions import CAUTIOUS_R2, HOPEFUL_R2, Decisions

REFERENCES = {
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


def decision_methods(decisions: Decisions) -> Iterator[str]:
    yield from rule_methods(decisions)
    if decisions.probabilities:
        yield (
            "Calibration (Cox 1958) and net benefit (Vickers and Elkin 2006) came "
            "from held-out probabilities. The intervals for calibration are from a bootstrap that "
            "drew each person with all their repeats."
        )
    prevalence = prevalence_words(decisions)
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
        yield f"Thresholds for {target_words(targets)} were chosen within each training set."
    if decisions.uses_inner_folds:
        yield (
            f"This used scores from up to {N_INNER_FOLDS} inner folds, and only the first repeat "
            "of any cross-validation."
        )
