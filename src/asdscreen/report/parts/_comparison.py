"""The comparison of models: the leaderboard, its tests and curves, and the recommendation."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen import stats
from asdscreen.core import Cohort, counted, listed
from asdscreen.evaluation import N_DRAWS, TOLERABLE_LOSS, Comparison, Performance, Recommendation
from asdscreen.learners import Complexity, View
from asdscreen.report._format import difference, estimate, fraction, percent, roughly, threshold
from asdscreen.report._part import Chapter, Exhibit, Grid, Part, Section, Statement
from asdscreen.report._tables import contrasts_table, leaderboard_table, learner_keys
from asdscreen.report._terminal import heading, labelled, number_table
from asdscreen.report._wording import (
    HOLM,
    METRIC_TITLES,
    a_rare_prevalence,
    can_recommend,
    model_marks,
)
from asdscreen.report.parts._decisions import per_1000
from asdscreen.stats import ALPHA, PER_CLASS, complement, predictive_value
from asdscreen.study import Study

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

# Below 0.5, since one interval in forty would lie wholly under 0.5 by chance.
_REVERSED_BELOW = 0.45


class ComparisonPart(Part[Comparison]):
    def statements(self) -> Iterator[Statement]:
        yield _recommendation(self.study, self.result)
        yield from _highest_auc(self.result)
        yield from plain_sums(self.result)
        yield from failed_models(self.result)
        yield from _lone_sites(self.result)
        yield _precision(self.study, self.result)

    def exhibits(self) -> Iterator[tuple[Chapter, Exhibit]]:
        *about_models, in_a_population = self.statements()
        if self.study.decisions and self.study.decisions.plan.prevalence:
            yield Chapter.ACCURACY, in_a_population
        yield from ((Chapter.MODELS, each) for each in about_models)
        marks, shown = model_marks(self.study), self._leading
        rows = [
            [
                ", ".join(filter(None, (model.learner.name, marks.get(model.learner.label)))),
                *(estimate(model.metrics[name]) for name in METRIC_TITLES),
            ]
            for model in shown
        ]
        n_models = len(self.result.models)
        caption = f"The {'main ' * (len(shown) < n_models)}models, on people they had not seen"
        note = f"The appendix has all {n_models}." * (len(shown) < n_models)
        yield Chapter.MODELS, Grid(caption, ["Model", *METRIC_TITLES.values()], rows, note)

    @property
    def _leading(self) -> list[Performance]:
        """The sums and their cut-offs, the best, the recommended and the best simple fitted one."""
        found = self.result
        fitted = [model for model in found.featured if not model.learner.item_sum]
        simple = [model for model in fitted if model.learner.complexity <= Complexity.LINEAR]
        picked = {found.selected.best, found.recommended.performance, *fitted[:1], *simple[:1]}
        if self.study.cohort.modality.is_questionnaire:
            return [model for model in found.models if model.learner.item_sum or model in picked]
        return [model for model in found.featured if model in picked or model.learner.has_own_rule]

    def blocks(self) -> Iterator[RenderableType]:
        marks = model_marks(self.study) | {
            each.label: f"at {each.cutoff:g} or more"
            for each in self.result.learners
            if each.cutoff is not None
        }
        yield from heading(f"Models, by {self.result.splitter.description}")
        yield number_table(
            ("Model", "AUC (95% interval)", "Sens.", "Spec.", "Accuracy", ""),
            (
                (
                    model.learner.label,
                    estimate(model.metrics["auc"]),
                    *(
                        fraction(model.metrics[name].value)
                        for name in ("sensitivity", "specificity", "accuracy")
                    ),
                    marks.get(model.learner.label, ""),
                )
                for model in (self._leading if self.study.is_whole else self.result.featured)
            ),
        )
        for failure in self.result.failures:
            yield labelled(failure.learner.label, failure.cause, "warning")

    def data(self) -> dict[str, Any]:
        return _comparison_data(self.result, self.study.recommendation, self.study.judged_apart)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "leaderboard": leaderboard_table(self.result, self.study.judged_apart),
            "tests": contrasts_table(self.result.contrasts),
        }

    def sections(self) -> Iterator[Section]:
        yield Section("leaderboard", "Leaderboard", {"thresholds": threshold_method(self.result)})
        yield Section("classes", "Metrics by class", {"per_class": PER_CLASS})
        if self.result.contrasts:
            yield Section("tests", "Paired tests")
        yield Section("roc", "ROC curves")
        yield Section("confusion", "Confusion matrices")

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _comparison

        marks = model_marks(self.study)
        return {
            "leaderboard": _comparison.draw_leaderboard(self.result, marks),
            "roc": _comparison.draw_roc(self.result, marks),
            "roc-by-model": _comparison.draw_roc_panels(self.result.with_curves),
            "confusion": _comparison.draw_confusion(self.result),
        }

    def methods(self) -> Iterator[str]:
        yield from _model_methods(self.study.cohort, self.result)
        yield from _interval_methods(self.result)
        if sum(not model.learner.is_reference for model in self.result.models) > 1:
            yield from _selection_methods(self.result, recommends=can_recommend(self.study))

    def references(self) -> dict[str, str]:
        return _REFERENCES


PART = ComparisonPart


# The summary, which never endorses a result that cannot mean anything


def _recommendation(study: Study, comparison: Comparison) -> Statement:
    choice = comparison.recommended.performance
    auc, sensitivity, specificity = (
        estimate(choice.metrics[name]) for name in ("auc", "sensitivity", "specificity")
    )
    figures = (
        f"{choice.learner.name} has AUC {auc}, sensitivity {sensitivity} and specificity "
        f"{specificity}"
    )
    if (least := choice.predictions.threshold) is not None:
        figures += (
            " with a cut-off chosen from other people (on everyone, that is a score of "
            f"{threshold(least)} or more)"
        )
    if study.audit.circular:
        text = f"{figures}, but relearning a rule says nothing about screening."
        return Statement("No recommendation", text, "warning")
    if study.audit.leaks:
        text = f"Nothing is fit for use, because {study.objection}. No figure below can be trusted."
        return Statement("No recommendation", text, "warning")
    if not comparison.selected.beats_chance:
        text = (
            f"No model is clearly better than chance (AUC 0.5), so none is fit for use. {figures}."
        )
        return Statement("No recommendation", text, "warning")
    warnings = []
    if not stats.beats_chance(choice.metrics["auc"]):
        warnings.append("It is not itself clearly better than chance.")
    if study.audit.is_critical:
        warnings.append("Do not rely on these figures until what is marked critical is resolved.")
    text = " ".join(
        [f"{figures}. Brackets hold 95% intervals.", comparison.recommended.reason, *warnings]
    )
    return Statement("Recommended model", text, "warning" if warnings else "plain")


def _highest_auc(comparison: Comparison) -> Iterator[Statement]:
    n_candidates = sum(not model.learner.is_reference for model in comparison.models)
    if n_candidates > 1:
        best = comparison.selected.best
        yield Statement(
            "Highest AUC",
            f"{best.learner.name} came top of {n_candidates} models with "
            f"{fraction(best.metrics['auc'].value)}. Corrected for having been picked, that is "
            f"{estimate(comparison.selected.auc)}.",
        )


def plain_sums(comparison: Comparison) -> Iterator[Statement]:
    if sums := [text for each in comparison.sums if (text := _against_sum(comparison, each))]:
        is_suspect = any(map(_is_reversed, comparison.sums))
        yield Statement("Plain sum", " ".join(sums), "warning" if is_suspect else "plain")


def _is_reversed(sum_model: Performance) -> bool:
    return sum_model.metrics["auc"].high < _REVERSED_BELOW


def _against_sum(comparison: Comparison, sum_model: Performance) -> str:
    if _is_reversed(sum_model):
        return (
            f"Cases have the lower {sum_model.learner.name}, so beating it means nothing: read the "
            f"other way, its AUC is {estimate(complement(sum_model.metrics['auc']))}. Unless the "
            "form is scored that way, check --positive and --coding."
        )
    contrasts = comparison.against(sum_model, "auc")
    if not contrasts:
        return ""
    test = sum_model.learner.item_sum
    article = "" if test and test.is_total else "the "
    named = f"{article}{sum_model.learner.name} (AUC {fraction(sum_model.metrics['auc'].value)})"
    better = [contrast for contrast in contrasts if contrast.verdict == "better"]
    largest = max(better or contrasts, key=lambda contrast: contrast.difference.value)
    gain = difference(largest.difference)
    if not better:
        lead = f", although {largest.learner.name} leads it by {gain}"
        is_worth_saying = largest.difference.value > TOLERABLE_LOSS
        # An interval is not adjusted, so it can exclude zero where the adjusted test does not.
        allowing = " after allowing for the number of tests" if largest.difference.low > 0 else ""
        return f"No model significantly beats {named}{allowing}{lead if is_worth_saying else ''}."
    if len(better) == 1:
        return f"{largest.learner.name} significantly beats {named}, by {gain}."
    return f"{len(better)} models significantly beat {named}, by up to {gain}."


def _lone_sites(comparison: Comparison) -> Iterator[Statement]:
    if comparison.trials.are_sites:
        by_site = comparison.models[0].predictions.fold_auc
        text = "Every AUC here compares people of one site, and each site counts by its pairs."
        if n_lone := sum(map(math.isnan, by_site)):
            text += (
                f" {counted(n_lone, 'site has', 'sites have')} only cases or only others. Those "
                "people count towards sensitivity or specificity, and towards no AUC."
            )
        yield Statement("Sites left out", text)


def failed_models(comparison: Comparison) -> Iterator[Statement]:
    if failed := comparison.failures:
        names = listed(failure.learner.name for failure in failed)
        text = f"{names} failed, so the comparison lacks {counted(len(failed), 'model')}."
        yield Statement("Failed models", text, "warning")


def _precision(study: Study, comparison: Comparison) -> Statement:
    if study.decisions and study.decisions.plan.prevalence and can_recommend(study):
        return per_1000(study.decisions)
    share = study.cohort.people.share_of_cases
    if not (prevalence := a_rare_prevalence(share)):
        text = f"Precision holds where {percent(share)} of people are cases, as in this sample."
        return Statement("In a population", text)
    text = f"Precision in a sample with {percent(share)} cases will not carry over to a population."
    metrics = comparison.recommended.performance.metrics
    if can_recommend(study) and not math.isnan(metrics["precision"].value):
        expected = predictive_value(
            metrics["sensitivity"], complement(metrics["specificity"]), prevalence
        )
        text += (
            f" Here {percent(metrics['precision'].value)} of those whom the recommended model "
            f"flags are cases; at a prevalence of {percent(prevalence)} it "
        )
        # No false alarm in a sample does not mean none in a population.
        if metrics["specificity"].value == 1:
            text += f"could be {roughly(expected.low, 'as few as')}."
        else:
            text += f"would be {roughly(expected.value)}."
    return Statement("In a population", text)


# The JSON


def _comparison_data(
    comparison: Comparison, recommended: Recommendation, apart: Sequence[Performance]
) -> dict[str, Any]:
    selected = comparison.selected
    failed = [
        {
            **learner_keys(failure.learner),
            "status": "failed",
            "reason": failure.cause,
            **{name: dict.fromkeys(("value", "low", "high")) for name in selected.best.metrics},
        }
        for failure in comparison.failures
    ]
    return {
        "evaluation": comparison.splitter.description,
        "approximations": comparison.approximations,
        "leaderboard": [*map(_performance_data, (*comparison.models, *apart)), *failed],
        "selected": {
            **learner_keys(selected.best.learner),
            "auc": asdict(selected.auc),
            "uncorrected_auc": asdict(selected.best.metrics["auc"]),
            "beats_chance": selected.beats_chance,
        },
        "recommended": None if recommended.is_withheld else _recommended_data(recommended),
        "roc": {model.learner.label: model.predictions.roc for model in comparison.with_curves},
        "tests": contrasts_table(comparison.contrasts),
    }


def _recommended_data(recommended: Recommendation) -> dict[str, Any]:
    against_best = recommended.against_best
    return {
        **learner_keys(recommended.performance.learner),
        "reason": recommended.reason,
        "difference_from_best": asdict(against_best.difference) if against_best else None,
        "inconclusive": recommended.is_inconclusive,
    }


def _performance_data(model: Performance) -> dict[str, Any]:
    return {
        **learner_keys(model.learner),
        "status": "ok",
        "people": len(model.predictions.trials.tested),
        **{name: asdict(estimate) for name, estimate in model.metrics.items()},
        "threshold": model.predictions.threshold,
        "confusion": asdict(model.confusion),
        "fit_seconds": model.predictions.fit_seconds,
    }


# The methods paragraph


def _model_methods(cohort: Cohort, comparison: Comparison) -> Iterator[str]:
    learners = [model.learner for model in comparison.models if not model.learner.is_prepared]
    names = listed((learner.name for learner in learners), most=len(learners))
    n_prepared = len(comparison.models) - len(learners)
    prepared = f", and {n_prepared:,} more with the features prepared," * bool(n_prepared)
    yield (
        f"We evaluated {counted(len(learners), 'model')} ({names}){prepared} on "
        f"{counted(len(cohort.features), 'feature')} by {comparison.splitter.description}, "
        f"splitting {'rows' if cohort.convention.splits_rows else 'people rather than rows'}."
    )
    if cohort.group.max() + 1 < cohort.n_people:
        yield "Copied rows stayed on one side of every split and were resampled together."
    if comparison.trials.are_sites:
        yield (
            "Each AUC compared people of one site, so a site with one group counted only towards "
            "sensitivity or specificity."
        )
    if comparison.failures:
        yield f"{listed(failure.learner.name for failure in comparison.failures)} failed to run."
    if cohort.informative_blanks and not cohort.convention.as_written:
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


def threshold_method(comparison: Comparison) -> str:
    learners = [model.learner for model in comparison.models]
    source = (
        "inner folds of the training set" if comparison.trials.is_hold_out else "the other folds"
    )
    youden = f"maximised Youden's index (Youden 1950) on held-out scores from {source}"
    if all(learner.has_own_rule for learner in learners):
        return ""
    if comparison.threshold is None:
        own = [each.name for each in learners if each.has_own_rule and not each.is_prepared]
        return f"Each threshold {youden}{f', except for {listed(own)}' if own else ''}."
    fitted = (
        f"Classifiers flagged a probability above {comparison.threshold:g} or, if they give none, "
        "at their own boundary."
    )
    return fitted + f" The threshold of a sum {youden}." * bool(comparison.sums)


def _interval_methods(comparison: Comparison) -> Iterator[str]:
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


def _selection_methods(comparison: Comparison, *, recommends: bool) -> Iterator[str]:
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


_REFERENCES = HOLM | {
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
