"""A methods paragraph for a paper, which says only what this study did."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from asdscreen.core import Cohort, counted, listed, quoted
from asdscreen.report._verdicts import can_recommend

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison
    from asdscreen.study import Study

# Keyed by the citation as the paragraph writes it.
_REFERENCES = {
    "Austin 2009": "Austin PC (2009). Balance diagnostics for comparing the distribution of "
    "baseline covariates between treatment groups in propensity-score matched samples. Statistics "
    "in Medicine 28, 3083–3107.",
    "DeLong et al. 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas "
    "under two or more correlated receiver operating characteristic curves: a nonparametric "
    "approach. Biometrics 44, 837–845.",
    "Holm 1979": "Holm S (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6, 65–70.",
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


@dataclass(frozen=True)
class Methods:
    """The paragraph, and the works that it cites."""

    paragraph: str
    references: tuple[str, ...]


def write_methods(study: Study) -> Methods:
    sentences = [*_participants(study.cohort), *_audit(study)]
    if study.description:
        sentences.append("Groups were described with standardised differences (Austin 2009).")
    if study.ranking:
        sentences.append(_ranking())
    if comparison := study.comparison:
        sentences += [*_models(study.cohort, comparison), *_uncertainty(comparison)]
        if sum(not model.learner.is_reference for model in comparison.models) > 1:
            sentences += _choice(comparison, recommends=can_recommend(study))
    seed = "" if study.run.seed is None else f" with random seed {study.run.seed}"
    sentences.append(f"Analyses used asdscreen {study.run.versions['asdscreen']}{seed}.")
    paragraph = " ".join(sentences)
    cited = (entry for citation, entry in _REFERENCES.items() if citation in paragraph)
    return Methods(paragraph, tuple(cited))


def _participants(cohort: Cohort) -> Iterator[str]:
    outcome = cohort.outcome
    yield (
        f"We analysed {'simulated ' if cohort.source.simulated else ''}data on "
        f"{counted(cohort.n_people, 'person', 'people')}, including "
        f"{counted(cohort.n_cases, 'case')} ('{outcome.column}' = '{outcome.positive}'; source of "
        f"the outcome: {outcome.source or 'not stated'})."
    )
    if cohort.n_without_outcome:
        yield f"We left out {counted(cohort.n_without_outcome, 'row')} with no outcome."
    if cohort.n_rows != cohort.n_people:
        yield (
            f"Their {cohort.n_rows:,} rows were summarised as each person's mean of every number "
            "and commonest of every category."
        )
    if cohort.invalid:
        yield "Impossible values were treated as missing."


def _audit(study: Study) -> Iterator[str]:
    cohort = study.cohort
    if study.audit.circular:
        yield (
            "An audit found the outcome to be circular, that is, a rule on the recorded answers in "
            "all or part of the data, so no result here estimates screening accuracy."
        )
    elif any(finding.code == "near-rule" for finding in study.audit.findings):
        yield "An audit found the outcome to be close to a rule on the recorded answers."
    else:
        yield "An audit did not find the outcome to be a rule on the recorded answers."
    if cohort.excluded:
        yield f"We excluded {quoted(column.name for column in cohort.excluded)} from the features."
    if cohort.kept:
        names = quoted(column.name for column in cohort.kept)
        yield f"We kept {names}, which the audit would have excluded."


# The packages below are imported where they are used, so that an audit need not load them.


def _ranking() -> str:
    from asdscreen.features import N_RANK_DRAWS

    return (
        "Each feature was ranked alone, among people with a value for it, by Pearson's chi-squared "
        "test (many-valued numbers cut at quintiles), ANOVA F and its correlation with the "
        "outcome, with p-values adjusted over the features (Holm 1979) and rank intervals from "
        f"{N_RANK_DRAWS:,} bootstrap resamples; the ranking was not used to fit any model."
    )


def _models(cohort: Cohort, comparison: Comparison) -> Iterator[str]:
    learners = [model.learner for model in comparison.models]
    names = listed((learner.name for learner in learners), most=len(learners))
    yield (
        f"We evaluated {counted(len(learners), 'model')} ({names}) on "
        f"{counted(len(cohort.features), 'feature')} by {comparison.splitter.description}, "
        "splitting people rather than rows."
    )
    if cohort.copies and cohort.copies.grouped:
        yield "Copied rows stayed on one side of every split and were resampled together."
    if comparison.failures:
        yield f"{listed(failure.learner.name for failure in comparison.failures)} failed to run."
    yield "Missing values took the training data's median or commonest category."
    if comparison.sums:
        yield "The threshold of a sum maximised Youden's index (Youden 1950) in the training data."
    if classifiers := [learner for learner in learners if not learner.item_sum]:
        trees = " or, for tree models, asdscreen's own versions of them"
        yield (
            "Classifiers were scikit-learn estimators (Pedregosa et al. 2011)"
            f"{trees if any(learner.is_compiled for learner in classifiers) else ''}, with no "
            "tuning by asdscreen; numbers were standardised and categories coded as indicators "
            "on the training data alone."
        )


def _uncertainty(comparison: Comparison) -> Iterator[str]:
    from asdscreen.evaluation import N_DRAWS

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
    yield (
        "Proportions have score intervals (Wilson 1927) and the remaining metrics percentile "
        f"intervals. The bootstrap drew people within each class {N_DRAWS:,} times, and no lower "
        "limit exceeded that of a flawless result on as many people (for AUC, Newcombe 2006)."
    )


def _choice(comparison: Comparison, *, recommends: bool) -> Iterator[str]:
    from asdscreen.evaluation import TOLERABLE_LOSS
    from asdscreen.stats import ALPHA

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
            "We recommended the simplest model that the best did not significantly beat on AUC, "
            "and called that comparison inconclusive if its interval admitted a loss above "
            f"{TOLERABLE_LOSS:g}."
        )
