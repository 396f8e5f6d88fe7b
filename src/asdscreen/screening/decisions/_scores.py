"""Scores of training people that look like those of people whom a learner has not seen."""

from collections.abc import Iterable, Iterator

from asdscreen.core import Bools, Cohort, Floats, InputError, Ints
from asdscreen.evaluation import Failure, inner_folds, predict_out_of_fold
from asdscreen.learners import Learner, LearningData, Sample, Training


def needs_inner_folds(learner: Learner) -> bool:
    """Whether its scores have learnt from the outcomes. Only a plain sum's have not."""
    return learner.item_sum is None


def held_out_scores(
    cohort: Cohort, learner: Learner, samples: Iterable[Ints], seed: int, n_jobs: int | None
) -> Iterator[tuple[Floats, Bools]]:
    """Give the scores and outcomes of each sample of people, using nobody outside it."""
    if needs_inner_folds(learner):
        yield from (_inner_scores(cohort, learner, people, seed, n_jobs) for people in samples)
        return
    data = LearningData.of(cohort)
    for people in samples:
        sample, is_case = Sample(data, people), cohort.people.is_case[people]
        fitted = Training(sample, is_case, seed).fit(learner)
        yield fitted.predict(fitted.view.inputs(sample))[0], is_case


def _inner_scores(
    cohort: Cohort, learner: Learner, people: Ints, seed: int, n_jobs: int | None
) -> tuple[Floats, Bools]:
    folds = inner_folds(cohort.people, people, seed)
    cause = "A training set has only one person of a class."
    if len(folds) > 1:
        [inner] = predict_out_of_fold(cohort, [learner], folds, seed=seed, n_jobs=n_jobs)
        if not isinstance(inner, Failure):
            return inner.score, inner.trials.is_case
        cause = inner.cause
    raise InputError(
        f"{cohort.source.name}: {learner.name} could not be fitted on the inner folds that set its "
        f"probabilities and thresholds. {cause.rstrip('.')}. Try another with --models.",
        "models",
    )
