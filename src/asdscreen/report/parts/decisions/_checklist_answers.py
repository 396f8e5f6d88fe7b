"""What a run knows towards TRIPOD+AI's items, keyed by their numbers."""

from asdscreen.core import Cohort, counted, quoted
from asdscreen.evaluation import Comparison
from asdscreen.report._flow import flow_words
from asdscreen.report._format import estimate, percent
from asdscreen.report.parts._thresholds import threshold_method
from asdscreen.report.parts.decisions import _words as words
from asdscreen.report.parts.decisions._methods import rule_methods
from asdscreen.screening.decisions import Decisions
from asdscreen.study import Study

_MOST_NAMED = 30


def filled(study: Study, decisions: Decisions) -> dict[str, str]:
    """Give the items that the run answers."""
    cohort, comparison = study.cohort, study.comparison
    assert comparison
    excluded = quoted((column.name for column in cohort.excluded), most=_MOST_NAMED)
    n_invalid = sum(len(cells.rows) for cells in cohort.invalid)
    n_with_gaps = int(cohort.people.frame[list(cohort.features)].isna().any(axis=1).sum())
    models = [model.learner.name for model in comparison.models]
    return {
        "7": f"An audit checked the outcome, columns and rows (see Findings). Excluded columns: "
        f"{excluded or 'none'}. Impossible values, treated as missing: {n_invalid:,}.",
        "11": f"People studied who lack a feature: {n_with_gaps:,}. Their gaps were filled "
        "from the training data alone. Rows with no outcome were left out.",
        "12a": f"By {comparison.splitter.description}, with each person wholly on one side.",
        "12b": "A sum adds item points as they are. For other models, see Methods: all coding and "
        "scaling was learnt from the training data alone.",
        "12c": f"{'; '.join(models)}. All had the same splits. See Methods for "
        "their settings and the rule of choice.",
        "12e": "AUC, sensitivity, specificity, predictive values, calibration and net benefit, "
        "with 95% intervals. See Methods for how models were compared.",
        "12g": " ".join(
            ["Each person was scored by a model fitted without them.", *rule_methods(decisions)]
        ),
        "13": f"Cases are {percent(cohort.n_cases / cohort.n_people)} of the sample. Splits were "
        "stratified. The study added no resampling or weighting of the classes.",
        "15": _output(study, decisions),
        "20a": f"{flow_words(cohort) or 'No row was left out.'} "
        f"{counted(cohort.n_people, 'person', 'people')} analysed, with "
        f"{counted(cohort.n_cases, 'case')}.",
        "20b": "See Participants.",
        "20c": "In the study's own splits, both come from the people under Participants."
        + (" For the second file, see On other people." if study.validation else ""),
        "21": _counts(cohort, comparison),
        "23a": _performance(study, comparison, decisions),
    }


def drafted(study: Study, decisions: Decisions) -> dict[str, str]:
    """Give the items to which the author must add."""
    cohort, outcome = study.cohort, study.cohort.outcome
    groupings = quoted(decisions.plan.groupings, most=_MOST_NAMED)
    circular = " The audit found it to be a rule on the answers." if study.audit.circular else ""
    no_clusters = "No allowance was made for sites. --subgroup gives results for each."
    other_people = " The model was also tested on a second file." if study.validation else ""
    no_update = "No earlier model was updated."
    return {
        "5a": "The data are simulated." if cohort.source.simulated else f"{cohort.source.name}.",
        "8a": f"'{outcome.column}' is '{outcome.positive}'. Source: "
        f"{outcome.source or 'not stated'}.{circular}",
        "9a": "The questionnaire's items were taken as a whole."
        if set(cohort.features) == set(cohort.items)
        else "Every column that passed the audit was taken, with any that --keep named.",
        "9b": f"{quoted(cohort.features, most=_MOST_NAMED)}"
        + (f", with items scored as the {cohort.instrument.name}." if cohort.instrument else "."),
        "10": words.size_words(decisions.sample_size),
        "12d": no_clusters,
        "12f": no_update,
        "14": (f"Results are given by {groupings}." if groupings else "No subgroup was examined.")
        + " No model was adjusted for fairness.",
        "16": "The splits share one source, so they share a setting, outcome and predictors."
        + other_people,
        "18e": "The report holds no person's data. See To rerun for what identifies the input.",
        "18f": f"asdscreen {study.run.versions['asdscreen']}; see To rerun for the command.",
        "22": _model(decisions) + _saved(study),
        "23b": no_clusters,
        "24": no_update,
        "26": f"{words.caveat(study)} Splits of one sample do not show performance elsewhere."
        f"{other_people} See Findings and Sample size.".strip(),
        "27a": "In use, an impossible answer counts as blank. There is no result where the "
        "blanks may change it or, except from a sum or scorecard, where over a fifth of the "
        "inputs are blank.",
    }


def _output(study: Study, decisions: Decisions) -> str:
    probabilities, targets = decisions.probabilities, decisions.plan.targets
    own = threshold_method(study.comparison) if study.comparison else ""
    if probabilities is None:
        return f"A score and a flag. No probability could be fitted. {own}".strip()
    if targets:
        rule = words.threshold_words(study, probabilities)
        return f"A probability and a result. For {words.target_words(targets)}: {rule}."
    return f"A {'sum, a ' * bool(decisions.learner.item_sum)}probability and a flag. {own}".strip()


def _counts(cohort: Cohort, comparison: Comparison) -> str:
    trials = comparison.trials
    return (
        f"{counted(cohort.n_people, 'person', 'people')}, with {counted(cohort.n_cases, 'case')}. "
        f"Tested: {len(trials.tested):,}, with {trials.people.is_case[trials.tested].sum():,}. "
        f"Each fit used about {len(trials.folds[0].train):,} people."
    )


def _model(decisions: Decisions) -> str:
    learner, probabilities = decisions.learner, decisions.probabilities
    text = learner.name
    if learner.item_sum:
        text += f" of {quoted(learner.item_sum.items, most=_MOST_NAMED)}"
        if learner.item_sum.point_from is not None:
            text += f", each giving a point at {learner.item_sum.point_from} or more"
    if probabilities and (log_odds := probabilities.final_rule.log_odds):
        text += f". Fitted on everyone, log odds = {log_odds[0]:.4g} {log_odds[1]:+.4g} × score"
    return f"{text}."


def _saved(study: Study) -> str:
    if not (study.final and study.final.model) or study.final.withheld:
        return ""
    return f" model.asdmodel holds {study.final.model.card.name}; see Model card."


def _performance(study: Study, comparison: Comparison, decisions: Decisions) -> str:
    metrics = comparison.recommended.performance.metrics
    return (
        f"{words.caveat(study)} {decisions.learner.name}: AUC {estimate(metrics['auc'])}, "
        f"sensitivity {estimate(metrics['sensitivity'])}, specificity "
        f"{estimate(metrics['specificity'])}. See Leaderboard, Calibration and Subgroups."
    ).strip()
