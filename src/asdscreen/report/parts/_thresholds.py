"""Where a comparison's models flagged, in words."""

from asdscreen.core import listed
from asdscreen.evaluation import Comparison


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
