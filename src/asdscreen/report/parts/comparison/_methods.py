"""How a comparison was made, for the methods paragraph."""

from collections.abc import Iterator

from asdscreen.core import Cohort, counted, listed
from asdscreen.evaluation import N_DRAWS, TOLERABLE_LOSS, Comparison
from asdscreen.learners import View
from asdscreen.report.parts._references import HOLM
from asdscreen.report.parts._thresholds import threshold_method
from asdscreen.stats import ALPHA

REFERENCES = HOLM | {
    "DeLong et al. 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas "
    "under two or more correlated receiver operating characteristic curves: a nonparametric "
    "approach. Biometrics 44, 837–845.",
    "LeDell et al. 2015": "LeDell E, Petersen M, van der Laan M (2015). Computationally efficient "
    "confidence intervals for cross-validated area under the ROC curve estimates. Electronic "
    "Journal of Statistics 9, 1583–1607.",
    "McNemar 1947": "McNemar Q (1947). Note on the sampling error of the difference between "
    "correlated proportions or percentages. Psychometrika 12, 153–157.",
    "Nadeau and Bengio 2003": "Nadeau C, Bengio Y (2003). Inference for the generalization error. "
    "Machine Learning 52, 239–281.",
    "Newcombe 2006": "Newcombe RG (2006). Confidence intervals for an effect size measure based "
    "on the Mann–Whitney statistic. Part 2: asymptotic methods and evaluation. Statistics in "
    "Medicine 25, 559–573.",
    "Pedregosa et al. 2011": "Pedregosa F, Varoquaux G, Gramfort A, et al. (2011). Scikit-learn: "
    "machine learning in Python. Journal of Machine Learning Research 12, 2825–2830.",
    "Tsamardinos et al. 2018": "Tsamardinos I, Greasidou E, Borboudakis G (2018). Bootstrapping "
    "the out-of-sample predictions for efficient and accurate cross-validation. Machine Learning "
    "107, 1895–1922.",
    "Wilson 1927": "Wilson EB (1927). Probable inference, the law of succession, and statistical "
    "inference. Journal of the American Statistical Association 22, 209–212.",
    "Youden 1950": "Youden WJ (1950). Index for rating diagnostic tests. Cancer 3, 32–35.",
}


def comparison_methods(
    cohort: Cohort, comparison: Comparison, *, recommends: bool
) -> Iterator[str]:
    yield from _models(cohort, comparison)
    yield from _uncertainty(comparison)
    if sum(not model.learner.is_reference for model in comparison.models) > 1:
        yield from _choice(comparison, recommends=recommends)


def _models(cohort: Cohort, comparison: Comparison) -> Iterator[str]:
    learners = [model.learner for model in comparison.models if not model.learner.is_prepared]
    names = listed((learner.name for learner in learners), most=len(learners))
    yield (
        f"We evaluated {counted(len(learners), 'model')} ({names}) on "
        f"{counted(len(cohort.features), 'feature')} by {comparison.splitter.description}, "
        f"splitting {'rows' if cohort.as_in_weka else 'people rather than rows'}."
    )
    if cohort.group.max() + 1 < cohort.n_people:
        yield "Copied rows stayed on one side of every split and were resampled together."
    if comparison.failures:
        yield f"{listed(failure.learner.name for failure in comparison.failures)} failed to run."
    if cohort.informative_blanks and not cohort.as_in_weka:
        yield (
            "Blanks went with the outcome, so each person was also given the blanks of someone "
            "drawn at random from the other group."
        )
    yield "Missing values took the training data's median or commonest category."
    if thresholds := threshold_method(comparison):
        yield thresholds
    if coded := [learner.name for learner in learners if learner.view is View.CODED]:
        yield f"{listed(coded)} instead took gaps and categories as WEKA does."
    if classifiers := [learner for learner in learners if learner.view is View.ENCODED]:
        trees = " or, for tree models, asdscreen's own versions of them"
        yield (
            f"{'Other classifiers' if coded else 'Classifiers'} were scikit-learn estimators "
            "(Pedregosa et al. 2011)"
            f"{trees if any(learner.is_compiled for learner in classifiers) else ''}, with no "
            "tuning by asdscreen; numbers were standardised and categories coded as indicators "
            "on the training data alone."
        )
    for views, how in (
        ((View.FILLED, View.NUMERIC), "in their own units"),
        ((View.RAW,), "untouched, with their gaps"),
    ):
        if given := [learner.name for learner in learners if learner.view in views]:
            yield f"{listed(given)} took the features {how}."
    yield from comparison.approximations


def _uncertainty(comparison: Comparison) -> Iterator[str]:
    if comparison.trials.is_hold_out:
        yield (
            "The area under the ROC curve (AUC) came from the scores of the people held out, with "
            "DeLong's 95% interval (DeLong et al. 1988)."
        )
    else:
        yield (
            "The area under the ROC curve (AUC) came from scores and was averaged over folds, with "
            "a 95% interval from resampling each person's placement value (LeDell et al. 2015); "
            "other metrics came from one confusion matrix, averaged over any repeats."
        )
        if any(model.predictions.is_pooled for model in comparison.models):
            yield (
                "A plain sum, which is not fitted, has its AUC on everyone with DeLong's interval "
                "(DeLong et al. 1988)."
            )
        if any(model.predictions.training_noise for model in comparison.models):
            yield (
                "To allow for refitting, a model's variance was raised by the share of its score "
                "variance that was due to its training sample, judged from the repeats."
            )
    yield (
        "Proportions have score intervals (Wilson 1927) and the remaining metrics percentile "
        f"intervals. The bootstrap drew people within each class {N_DRAWS:,} times, and no lower "
        "limit exceeded that of a flawless result on as many people (for AUC, Newcombe 2006)."
    )
    if any(any(model.predictions.threshold_spread) for model in comparison.models):
        yield "Intervals at a learnt threshold added the variance between the folds' thresholds."


def _choice(comparison: Comparison, *, recommends: bool) -> Iterator[str]:
    tests = (
        "on AUC by DeLong's test and on accuracy by McNemar's exact test (McNemar 1947)"
        if comparison.trials.is_hold_out
        else "on AUC and accuracy by the corrected resampled t-test (Nadeau and Bengio 2003)"
    )
    baselines = "the best and with each plain sum" if comparison.sums else "the best"
    yield (
        f"Models were compared with {baselines} {tests}, two-sided at {ALPHA:g} after adjustment "
        "within each baseline and metric (Holm 1979)."
    )
    yield (
        "The highest AUC was corrected for selection by bootstrap bias correction (Tsamardinos et "
        "al. 2018)."
    )
    if recommends:
        yield (
            "We recommended the simplest model that was clearly better than chance and that the "
            "best did not significantly beat on AUC, and called that comparison inconclusive if "
            "its interval admitted a loss above "
            f"{TOLERABLE_LOSS:g}."
        )
