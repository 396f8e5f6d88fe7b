"""The TRIPOD+AI appendix: what the run can say towards each item (Collins et al. 2024)."""

from collections.abc import Iterator

import pandas as pd

from asdscreen.core import MODEL_FILE, Cohort, counted, quoted
from asdscreen.evaluation import Comparison
from asdscreen.report._format import estimate, percent
from asdscreen.report._part import Part, Section
from asdscreen.report._wording import flow_sentence
from asdscreen.report.parts._comparison import threshold_method
from asdscreen.report.parts._decisions import (
    caveat,
    rule_methods,
    sample_size_text,
    target_text,
    threshold_text,
)
from asdscreen.screening.decisions import Decisions
from asdscreen.study import Study

_MOST_NAMED = 30
# The numbers are the checklist's. The descriptions are ours.
_TOPICS = {
    "1": "Title",
    "2": "Abstract",
    "3a": "The setting in care, and why a model is needed",
    "3b": "Whom the model is for, and who would use it",
    "3c": "Known inequalities between groups",
    "4": "Aims",
    "5a": "Where the data came from, and whom they represent",
    "5b": "When they were collected",
    "6a": "The setting, and the number and places of sites",
    "6b": "Who could take part",
    "6c": "Support or treatment received",
    "7": "Checking and cleaning",
    "8a": "The outcome, and how and when it was assessed",
    "8b": "Who judged the outcome",
    "8c": "Whether the outcome was judged blind",
    "9a": "Why these predictors",
    "9b": "The predictors, and how and when they were measured",
    "9c": "Who judged any predictor that needs judgement",
    "10": "Sample size",
    "11": "Gaps in the data",
    "12a": "How people were split",
    "12b": "How predictors were coded",
    "12c": "Models, tuning and internal validation",
    "12d": "Handling differences between sites or other clusters",
    "12e": "Measures of performance, and how models were compared",
    "12f": "How any model was updated",
    "12g": "How predictions were made",
    "13": "Unequal classes",
    "14": "Fairness",
    "15": "Output and thresholds",
    "16": "How training and test data differ",
    "17": "Ethical approval and consent",
    "18a": "Funding",
    "18b": "Competing interests",
    "18c": "Protocol",
    "18d": "Registration",
    "18e": "Access to the data",
    "18f": "Access to the code",
    "19": "Involvement of autistic people, families and the public",
    "20a": "The flow of people, with and without the outcome",
    "20b": "What they were like",
    "20c": "The test sample against the training sample",
    "21": "People and cases in each analysis",
    "22": "The model in full",
    "23a": "Performance, overall and in subgroups",
    "23b": "Performance by site or cluster",
    "24": "Results of any update",
    "25": "What the results mean",
    "26": "Limitations",
    "27a": "Poor or missing input in use",
    "27b": "What users must do and know",
    "27c": "Further research",
}
_FILLED, _DRAFTED, _OPEN = "from the run", "draft; author to complete", "author to complete"


class ChecklistPart(Part[Decisions]):
    def data(self) -> dict[str, pd.DataFrame]:
        answers = {
            item: (status, text)
            for status, write in ((_FILLED, _filled_items), (_DRAFTED, _drafted_items))
            for item, text in write(self.study, self.result).items()
        }
        rows = [(item, topic, *answers.get(item, (_OPEN, ""))) for item, topic in _TOPICS.items()]
        return {"tripod_ai": pd.DataFrame(rows, columns=["item", "topic", "status", "text"])}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"tripod-ai": self.data()["tripod_ai"]}

    def sections(self) -> Iterator[Section]:
        yield Section(
            "tripod-ai", "TRIPOD+AI", {**self.data(), "filled": _FILLED}, is_appendix=True
        )


PART = ChecklistPart


def _filled_items(study: Study, decisions: Decisions) -> dict[str, str]:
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
        f"{'not ' * comparison.trials.are_sites}stratified. The study added no resampling or "
        "weighting of the classes.",
        "15": _output(study, decisions),
        "20a": f"{flow_sentence(cohort) or 'No row was left out.'} "
        f"{counted(cohort.n_people, 'person', 'people')} analysed, with "
        f"{counted(cohort.n_cases, 'case')}.",
        "20b": "See Participants.",
        "20c": "In the study's own splits, both come from the people under Participants."
        + (" For the second file, see On other people." if study.validation else ""),
        "21": _counts(cohort, comparison),
        "23a": _performance(study, comparison, decisions),
    }


def _drafted_items(study: Study, decisions: Decisions) -> dict[str, str]:
    """Give the items to which the author must add."""
    cohort, outcome = study.cohort, study.cohort.outcome
    groupings = quoted(decisions.plan.groupings, most=_MOST_NAMED)
    circular = " The audit found it to be a rule on the answers." if study.audit.circular else ""
    no_clusters = "See Sites." if study.sites else "No allowance was made for sites."
    no_clusters += " Relatives were kept together." * bool(cohort.design.family)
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
        + (f", with items scored as the {cohort.instrument.cited}." if cohort.instrument else "."),
        "10": sample_size_text(decisions.sample_size),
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
        "26": f"{caveat(study)} Splits of one sample do not show performance elsewhere."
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
        rule = threshold_text(study, probabilities)
        return f"A probability and a result. For {target_text(targets)}: {rule}."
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
    return f" {MODEL_FILE} holds {study.final.model.card.name}; see Model card."


def _performance(study: Study, comparison: Comparison, decisions: Decisions) -> str:
    metrics = comparison.recommended.performance.metrics
    return (
        f"{caveat(study)} {decisions.learner.name}: AUC {estimate(metrics['auc'])}, "
        f"sensitivity {estimate(metrics['sensitivity'])}, specificity "
        f"{estimate(metrics['specificity'])}. See Leaderboard, Calibration and Subgroups."
    ).strip()
