"""What a model must be told about a person."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
import pandas as pd

from asdscreen.cohorts.items import ExpectedItem, ItemSchema
from asdscreen.core import CRIES, Cohort, Floats, ItemSum, modality_of_features, policy
from asdscreen.instruments import Codes, Form, form_of, related_form, stored_form
from asdscreen.learners import Features, medians

_APART = "\n"
OTHER = "(other)"
"""Stands for every category that too few people had for it to be named."""


@dataclass(frozen=True)
class Input:
    """One thing to ask for.

    Attributes
    ----------
    answers
        A category's values, or an item's answers in printed order if it takes words.
    number, topic
        An item's place on a known instrument, from 1, and our label for it.
    low, high
        An item's fewest and most points, or round numbers on either side of the training values.
    usual
        The median or the commonest category's position: among other people, then among cases.
    codes
        The number that stood for each label, where the training file had value labels.
    """

    name: str
    kind: Literal["item", "number", "category"]
    answers: tuple[str, ...]
    number: int | None
    topic: str
    low: float
    high: float
    usual: tuple[float, float]
    codes: dict[str, float] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.topic})" if self.topic else self.name


@dataclass(frozen=True)
class InputSchema:
    """A model's inputs, and how they were written down in training.

    `coding` is what the items' numbers were, or the file's own answers with a line for each.
    `cry_analysis` is the audio settings, as text.
    `definition` is the instrument's, unless that is built in.
    """

    inputs: tuple[Input, ...]
    instrument: str | None = None
    coding: str | None = None
    cry_analysis: str | None = None
    definition: str | None = None

    @classmethod
    def of(cls, cohort: Cohort, names: Sequence[str], item_sum: ItemSum | None = None) -> Self:
        """Describe these columns, or a sum's items as that sum scores them."""
        form, on_form = form_of(cohort.instrument) if cohort.instrument else None, cohort.items
        if form and item_sum and item_sum.short_form:
            form, on_form = related_form(form, item_sum.short_form), item_sum.items
        features = Features.of(summary_of(cohort, names, item_sum))
        usual = zip(
            *(_usual(features, cohort.people.is_case == side) for side in (False, True)),
            strict=True,
        )
        inputs = map(_input, names, features.values.T, features.categories, usual)
        points = cohort.frame[list(cohort.items)]
        scale = points.min().min(), points.max().max()
        return cls(
            tuple(
                _item(each, on_form.index(each.name), form, cohort.item_words, scale)
                if each.name in on_form
                else each
                for each in (_with_codes(each, cohort) for each in inputs)
            ),
            form.instrument.id if form else None,
            cohort.coding or _APART.join(cohort.answers) or None,
            definition=(form.instrument.definition or None) if form else None,
        )

    @property
    def form(self) -> Form | None:
        return stored_form(self.instrument, self.definition) if self.instrument else None

    @property
    def codes(self) -> Codes | None:
        coding = self.coding
        return tuple(coding.split(_APART)) if coding and _APART in coding else coding

    @property
    def items(self) -> tuple[Input, ...]:
        return tuple(each for each in self.inputs if each.kind == "item")

    @property
    def item_numbers(self) -> list[int]:
        """Each item's place on the known instrument."""
        return [item.number for item in self.items if item.number]

    @property
    def has_long_names(self) -> bool:
        """Whether the items are a short form's, named by their numbers in its long form."""
        if not (self.form and self.form.long_items):
            return False
        numbers = [self.form.long_items[number - 1] for number in self.item_numbers]
        return numbers != self.item_numbers and all(
            number in map(int, re.findall(r"\d{1,3}", item.name))
            for item, number in zip(self.items, numbers, strict=True)
        )

    @property
    def item_schema(self) -> ItemSchema:
        """What the reader of answers is to look for."""
        return ItemSchema(
            tuple(each.name for each in self.inputs),
            tuple(ExpectedItem(i.name, i.low, i.high, i.answers, i.codes) for i in self.items),
            self.form,
            tuple(self.item_numbers),
            self.codes,
            self.has_long_names,
        )

    @property
    def takes_cries(self) -> bool:
        return modality_of_features([each.name for each in self.inputs]) == CRIES

    def features(self, values: Floats) -> Features:
        return Features(
            values,
            tuple(each.name for each in self.inputs),
            tuple(each.answers if each.kind == "category" else None for each in self.inputs),
        )


def summary_of(cohort: Cohort, names: Sequence[str], item_sum: ItemSum | None) -> pd.DataFrame:
    frame = cohort.people.frame
    return item_sum.points(frame) if item_sum else frame[list(names)]


def without_rare_names(cohort: Cohort) -> Cohort:
    """Pool the categories that could point to a few people, since model files are shared."""
    pooled = {}
    for name, cells in cohort.frame[list(cohort.features)].select_dtypes("category").items():
        n_people = cohort.people.frame[name].value_counts(sort=False)
        is_named = ((n_people >= policy.FEWEST_SHARED) & (n_people.index != OTHER)).to_numpy()
        if not is_named.all():
            codes = np.r_[np.where(is_named, is_named.cumsum() - 1, is_named.sum()), -1]
            named = [*cells.cat.categories[is_named], OTHER]
            pooled[name] = pd.Categorical.from_codes(codes[cells.cat.codes], named)
    return replace(cohort, frame=cohort.frame.assign(**pooled)) if pooled else cohort


def _usual(features: Features, rows: np.ndarray) -> list[float]:
    values = features.values[rows]
    usual = medians(values)
    for column in np.flatnonzero(features.is_category):
        codes = values[:, column]
        usual[column] = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=1).argmax()
    return usual.tolist()


def _input(
    name: str, cells: Floats, categories: tuple[str, ...] | None, usual: tuple[float, float]
) -> Input:
    if categories is not None:
        return Input(name, "category", categories, None, "", 0, len(categories) - 1, usual)
    low, high = np.nan_to_num([np.fmin.reduce(cells), np.fmax.reduce(cells)])
    # Rounded outwards, since an extreme is one person's value.
    step = 10.0 ** math.floor(math.log10(high - low or 1))
    low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    return Input(name, "number", (), None, "", low, high, usual)


def _with_codes(each: Input, cohort: Cohort) -> Input:
    """Keep the labels that enough people have, as with categories."""
    labels = cohort.value_labels.get(each.name)
    if not labels or each.kind == "category":
        return each
    counts = cohort.people.frame[each.name].value_counts()
    common = (
        counts.index[counts >= policy.FEWEST_SHARED]
        if each.name not in cohort.items
        else counts.index
    )
    return replace(each, codes={labels[code]: code for code in sorted(common) if code in labels})


def _item(
    item: Input, place: int, form: Form | None, words: tuple[str, ...], scale: tuple[float, float]
) -> Input:
    if form is None:
        return replace(item, kind="item", answers=words, low=scale[0], high=scale[1])
    topics = form.instrument.topics
    return replace(
        item,
        kind="item",
        answers=form.keys[place].answers,
        codes={},
        number=place + 1,
        topic=topics[place] if topics else "",
        low=min(form.keys[place].points),
        high=max(form.keys[place].points),
    )
