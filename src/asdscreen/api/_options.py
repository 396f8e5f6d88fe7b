"""The keywords that the analyses take, and the plan that they make."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from asdscreen.api._reading import File, Names, Reading, split_names
from asdscreen.study import Plan

if TYPE_CHECKING:
    from asdscreen.learners import Models


class Splitting(Reading, total=False):
    """The reading options, and those that say how people are split."""

    folds: int | None
    repeats: int | None
    holdout: float | None
    seed: int | None
    jobs: int | None


class Comparing(Splitting, total=False):
    """Those, and the options that say what to compare."""

    models: Models | None
    prepare: Names | None
    factors: int | None
    threshold: float | str | None
    keep_estimators: bool
    baseline: str | None
    scheduler: str | None


class Factoring(Reading, total=False):
    """The reading options, and those of a factor analysis."""

    factors: int | None
    correlation: str | None
    method: str | None
    rotation: str | None
    seed: int | None


class Studying(Comparing, Factoring, total=False):
    """Those, and the options that only a whole study has."""

    prevalence: float | str | None
    target_sensitivity: float | str | None
    target_specificity: float | str | None
    subgroup: Names | None
    save_model: str | None
    external: File | None
    external_outcome: str | None
    external_positive: Names | float | None
    external_coding: str | None


def take_plan(options: Mapping[str, Any]) -> tuple[Plan, dict[str, Any]]:
    """Take the plan out of the options, leaving those for reading."""
    rest = {name: value for name, value in options.items() if value is not None}
    rest.pop("external", None)  # The plan holds it once it is read.
    planned = {name: rest.pop(name) for name in Plan.__dataclass_fields__ if name in rest}
    for name in planned.keys() & {"prepare", "subgroup", "external_positive"}:
        planned[name] = split_names(planned[name])
    models = planned.get("models")
    if models is not None and not isinstance(models, Mapping):
        alone = isinstance(models, str) or hasattr(models, "fit")
        planned["models"] = tuple(
            each
            for model in ([models] if alone else models)
            for each in (split_names(model) if isinstance(model, str) else [model])
        )
    return Plan(**planned), rest
