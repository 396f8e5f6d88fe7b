"""The cohort: an immutable table whose rows belong to people and whose columns have roles."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd

from asdscreen.core import policy
from asdscreen.core._modes import ANSWERS, STANDARD, Convention, Modality
from asdscreen.core._options import Reading
from asdscreen.core._sampling import Sampling
from asdscreen.core._table import Source
from asdscreen.core._types import Bools, Floats, Ints
from asdscreen.core._words import counted, listed


@dataclass(frozen=True, eq=False)
class People:
    """Each person's mean of every number and commonest of every category.

    Position i is person i. `frame` is indexed by each person's first data row.
    """

    frame: pd.DataFrame
    is_case: Bools
    sampling: Sampling

    @property
    def group(self) -> Ints:
        return self.sampling.group

    @property
    def share_of_cases(self) -> float:
        return self.sampling.mean(self.is_case)


def first_rows(unit: Ints) -> Ints:
    """Give the position of the first row of each person or group, as they appear."""
    return np.flatnonzero(~pd.Index(unit).duplicated())


def summarise_people(
    frame: pd.DataFrame, is_case: Bools, person: Ints, sampling: Sampling
) -> People:
    first = first_rows(person)
    if len(first) == len(frame):
        return People(frame, is_case, sampling)
    summary = frame.select_dtypes("number").groupby(person).mean()
    categories = {
        name: _commonest(column, person, len(first))
        for name, column in frame.select_dtypes("category").items()
    }
    summary = pd.concat([summary, pd.DataFrame(categories, index=summary.index)], axis=1)
    return People(
        summary[frame.columns].set_axis(frame.index[first]), is_case[first], sampling[first]
    )


def _commonest(column: pd.Series, person: Ints, n_people: int) -> pd.Categorical:
    cells = pd.DataFrame({"person": person, "code": column.cat.codes.to_numpy()})
    by_frequency = (
        cells[cells["code"] >= 0]
        .value_counts(sort=False)
        .sort_values(ascending=False, kind="stable")
    )
    winners = by_frequency.reset_index().drop_duplicates("person")
    codes = np.full(n_people, -1)
    codes[winners["person"]] = winners["code"]
    return pd.Categorical.from_codes(codes, dtype=column.dtype)


@dataclass(frozen=True)
class Instrument:
    """A questionnaire."""

    id: str
    name: str
    n_items: int
    max_points: int
    """The most that one item scores."""
    cutoff: int | None
    """The sum of points from which it refers, or None if it has no rule as simple as that."""
    age_months: tuple[int, int | None]
    """The youngest and oldest age that the form is meant for."""
    topics: tuple[str, ...]
    """Our own label for each item, never its wording. Empty where we have none."""
    cutoff_is_official: bool = True
    """False where the cut-off has been studied but the form's authors set none."""
    source: str = ""
    definition: str = field(default="", repr=False)
    """Its whole file as JSON, unless it is built in."""

    @property
    def cited(self) -> str:
        return f"{self.name} ({self.source})" if self.source else self.name

    @property
    def age_unit(self) -> Literal["months", "years"]:
        """Years, if its ages are whole years."""
        youngest, oldest = self.age_months
        return "months" if youngest % 12 or (oldest is not None and (oldest + 1) % 12) else "years"


@dataclass(frozen=True)
class ItemSum:
    """A plain sum of a cohort's columns: a whole form, a short form inside it, or a lone total."""

    name: str
    items: tuple[str, ...]
    cutoff: int | None = None
    short_form: str | None = None
    """The short form's instrument id, or None for the sum of all the items."""
    point_from: int | None = None
    """When set, an item gives one point at this value or more, instead of its value."""
    is_total: bool = False
    backward: tuple[str, ...] = ()
    """The items of a form with no key that run against the rest. Each fold finds its own."""

    @property
    def id(self) -> str:
        """Its name on the leaderboard."""
        if self.is_total:
            return f"total:{self.name}"
        return f"sum-{self.short_form}" if self.short_form else "sum"

    @property
    def title(self) -> str:
        if self.is_total:
            return self.name
        return "Keyed item sum" if self.backward else f"{self.name} sum"

    def keyed_points(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Give its `points`, with any backward items turned round."""
        points = self.points(frame)
        ends = points.min().min() + points.max().max() if self.backward else 0
        return points.assign(**{name: ends - points[name] for name in self.backward})

    def points(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Give what each item adds to this sum. A blank stays blank."""
        answers = frame[list(self.items)]
        if self.point_from is None:
            return answers
        return answers.ge(self.point_from).astype(float).where(answers.notna())


def is_scorable(points: Floats | pd.DataFrame) -> Bools:
    """Mark the rows with few enough blanks to have a score."""
    return np.asarray(pd.isna(points)).sum(axis=1) <= policy.MOST_BLANK * points.shape[1]


class Role(StrEnum):
    ITEM = "item"
    COVARIATE = "covariate"
    TOTAL = "total"
    OUTCOME = "outcome"
    PERSON = "person"
    EXCLUDED = "excluded"


class Exclusion(StrEnum):
    """Why a column may not be a feature."""

    TOTAL = "total-score"
    IDENTIFIER = "identifier"
    CONSTANT = "constant"
    OUTCOME_PROXY = "outcome-proxy"
    FREE_TEXT = "free-text"
    DUPLICATE = "duplicate-column"
    SPARSE = "sparse-column"
    DROPPED = "dropped"
    DESIGN = "design-column"


MONTHS_IN = {"age-years": 12, "age-months": 1}
"""By a column's `meaning`."""


@dataclass(frozen=True)
class Column:
    """One column's role.

    Attributes
    ----------
    exclusion
        Set on every total and excluded column, and still set when `kept` overrules it.
    reason
        The evidence, as a clause that reads after "Excluded: ", such as "it is the sum of the
        items". It quotes no person's identifier.
    kept
        The user brought the column back as a feature.
    meaning
        What a covariate is, where the file makes that plain.
    """

    name: str
    role: Role
    exclusion: Exclusion | None = None
    reason: str = ""
    kept: bool = False
    meaning: (
        Literal["age-years", "age-months", "sex", "recording", "split", "site", "source", "total"]
        | None
    ) = None


@dataclass(frozen=True)
class Outcome:
    """The outcome column, the names of its two sides, and where the user says it came from."""

    column: str
    positive: str
    negative: str
    source: str | None = None


NO_OUTCOME = Outcome("", "", "")
WITHOUT_OUTCOME = "having no outcome"
NOT_CHOSEN = "not being among the rows chosen"
OVERSAMPLED = "being copies made by oversampling"


@dataclass(frozen=True)
class InvalidCells:
    """Impossible values in one column. The cohort holds them as missing."""

    column: str
    rows: tuple[int, ...]
    values: tuple[str, ...]
    expected: str


@dataclass(frozen=True)
class TotalCheck:
    """How a total column compares with the items, on the rows where both are complete."""

    column: str
    n_compared: int
    mismatched_rows: tuple[int, ...]


@dataclass(frozen=True)
class KeyMismatch:
    """A file's own total that no reading of the items gives.

    Attributes
    ----------
    explained_by
        For each item that would account for it, how the total took it: "reversed" or "left out".
    n_left
        The rows that would still differ then.
    is_backward
        The total falls as the sum rises.
    """

    total: TotalCheck
    explained_by: Mapping[str, str]
    n_left: int
    is_backward: bool = False

    @property
    def is_systematic(self) -> bool:
        rows, n_compared = self.total.mismatched_rows, self.total.n_compared
        return bool(self.explained_by) or len(rows) >= policy.KEY_MISMATCH_SHARE * n_compared

    @property
    def message(self) -> str:
        rows = self.total.mismatched_rows
        cause = "No single item's key explains that."
        if self.is_backward:
            cause = "It falls as the sum rises, so every answer may be read the wrong way round."
        elif self.explained_by:
            taken = listed(f"'{item}' {how}" for item, how in self.explained_by.items())
            which = f"all but {self.n_left:,} of them" if self.n_left else "them all"
            cause = f"With {taken}, the items would match in {which}."
        return (
            f"'{self.total.column}' differs from the keyed items' sum in {len(rows):,} of "
            f"{counted(self.total.n_compared, 'row')} (data row{'s' * (len(rows) > 1)} "
            f"{listed(rows)}). {cause} Scores here follow the instrument's key, so check how the "
            "total was made."
        )


@dataclass(frozen=True)
class Copies:
    """Rows that repeat an earlier row or were made up from others.

    Attributes
    ----------
    n_found, n_by_chance
        The rows that repeat another person's, and how many of them chance can explain.
    grouped
        There are so many copies that they stay on one side of every split.
    resampled_cases
        True if just the cases were resampled, False if just the others were, and otherwise None.
    untraced
        That side has made-up rows that are no exact copies, so grouping cannot stop the leak.
    """

    n_found: int
    n_by_chance: float
    grouped: bool
    resampled_cases: bool | None = None
    untraced: bool = False


@dataclass(frozen=True)
class LeftOut:
    """People of the file who are not in the study. `reason` reads after "left out for".

    Without an outcome, `n_cases` is None and each row counts as a person. `blanks` counts
    their gaps in each feature that has any.
    """

    reason: str
    n_rows: int
    n_people: int
    n_cases: int | None = None
    blanks: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class InformativeBlanks:
    """The pattern of blanks that best tells cases from others, before anyone was left out.

    Attributes
    ----------
    columns, at_least
        The pattern is a blank in `at_least` of these columns.
    counts, sizes
        The people with that pattern, and all the people: others, then cases.
    is_decisive
        Blanks alone would make a good screen of those who answered.
    """

    columns: tuple[str, ...]
    at_least: int
    counts: tuple[int, int]
    sizes: tuple[int, int]
    is_decisive: bool


@dataclass(frozen=True)
class Verification:
    """Who had an outcome assessed, where that went with their score.

    Attributes
    ----------
    score
        The `title` of the sum or total.
    starts, n_screened, n_assessed
        For each stretch of scores: its lowest, its people, and those of them with an outcome.
    is_in_weights
        The file's own weights already undo it.
    """

    score: str
    starts: tuple[float, ...]
    n_screened: tuple[int, ...]
    n_assessed: tuple[int, ...]
    is_in_weights: bool = False

    @property
    def can_be_corrected(self) -> bool:
        return min(self.n_assessed) >= policy.VERIFIED_FEWEST


@dataclass(frozen=True, eq=False)
class Design:
    """How people were recruited. The names are columns', and the arrays have one value a row.

    `weights` are those of the weight column, times any that correct for `verification`.
    """

    site: str | None = None
    family: str | None = None
    weight: str | None = None
    verification: Verification | None = None
    families: Ints | None = None
    weights: Floats | None = None

    def of_rows(self, rows: Bools) -> Self:
        return replace(
            self,
            families=None if self.families is None else pd.factorize(self.families[rows])[0],
            weights=None if self.weights is None else self.weights[rows],
        )


@dataclass(frozen=True, eq=False)
class Cohort:
    """A table made ready for study.

    Attributes
    ----------
    frame
        Every column of the file, for the rows that are studied, indexed by data row counted
        from 1. Items hold points. A column is float64 or a category of text.
    is_case, person, group
        One value a row. `person` counts people from 0 in order of first appearance. `group` does
        the same for what must stay on one side of a split: a person, with any copies of them.
    features
        The columns that learners see.
    sums
        The sum of the items, then that of each short form inside them. Empty without items.
    tests
        The totals that are judged as tests, from the one that most people have.
    with_any_test
        With `tests`, the cohort before anyone was left out for blanks.
    subscales
        The items of each, where their order is sure.
    left_out
        Everyone else in the file, by reason.
    informative_blanks
        Set where blanks go with the outcome. Learners then see as many in both groups.
    notes
        Sentences that say what was taken and why.
    options
        What the user said about the file.
    coding, answers, item_words
        What a known instrument's numbers were, or else the file's own value for each of its
        answers; and an unknown one's words in order of points.
    written
        Every row as the file has it, where the convention is that learners see those cells.
    """

    frame: pd.DataFrame
    columns: tuple[Column, ...]
    outcome: Outcome
    is_case: Bools
    person: Ints
    group: Ints
    features: tuple[str, ...]
    source: Source
    instrument: Instrument | None = None
    sums: tuple[ItemSum, ...] = ()
    value_labels: Mapping[str, Mapping[float | str, str]] = field(default_factory=dict)
    invalid: tuple[InvalidCells, ...] = ()
    totals: tuple[TotalCheck, ...] = ()
    key_mismatch: KeyMismatch | None = None
    copies: Copies | None = None
    left_out: tuple[LeftOut, ...] = ()
    informative_blanks: InformativeBlanks | None = None
    notes: tuple[str, ...] = ()
    options: Reading = field(default_factory=Reading)
    modality: Modality = ANSWERS
    convention: Convention = STANDARD
    written: pd.DataFrame | None = None
    coding: str | None = None
    answers: tuple[str, ...] = ()
    item_words: tuple[str, ...] = ()
    design: Design = field(default_factory=Design)
    tests: tuple[ItemSum, ...] = ()
    with_any_test: "Cohort | None" = None
    subscales: tuple[ItemSum, ...] = ()

    def named(self, role: Role) -> tuple[str, ...]:
        """Give the names of the columns with this role."""
        return tuple(column.name for column in self.columns if column.role is role)

    @property
    def person_column(self) -> str | None:
        return next(iter(self.named(Role.PERSON)), None)

    @property
    def items(self) -> tuple[str, ...]:
        """The item columns, in the instrument's order."""
        return self.sums[0].items if self.sums else ()

    @cached_property
    def covariates(self) -> tuple[str, ...]:
        return self.named(Role.COVARIATE)

    @property
    def excluded(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.exclusion and not column.kept)

    @property
    def kept(self) -> tuple[Column, ...]:
        """The columns that would be excluded had the user not brought them back."""
        return tuple(column for column in self.columns if column.kept)

    @property
    def has_outcome(self) -> bool:
        """False for answers alone, which can be audited and factored. Nobody is then a case."""
        return self.outcome != NO_OUTCOME

    @property
    def lacks_negatives(self) -> bool:
        """Whether at some scores too few were assessed for accuracy to be known."""
        return bool(self.design.verification and not self.design.verification.can_be_corrected)

    @property
    def n_rows(self) -> int:
        return len(self.frame)

    @property
    def n_rows_read(self) -> int:
        return self.n_rows + sum(each.n_rows for each in self.left_out)

    @property
    def n_without_outcome(self) -> int:
        return sum(each.n_rows for each in self.left_out if each.reason == WITHOUT_OUTCOME)

    @property
    def n_people(self) -> int:
        return int(self.person.max()) + 1

    @property
    def n_cases(self) -> int:
        """The number of people, not rows, with the positive outcome."""
        return int(np.count_nonzero(np.bincount(self.person[self.is_case])))

    @property
    def learnt_from(self) -> pd.DataFrame:
        """The rows that folds are dealt from, with their cells as learners see them."""
        return self.people.frame if self.written is None else self.written

    @cached_property
    def people(self) -> People:
        """One summary row a person."""
        weights, unseen = self.design.weights, 0.0
        if self.design.verification and weights is not None:
            unseen = float(np.average(weights, weights=weights))
        sampling = Sampling(self.group, self.design.families, weights, unseen)
        return summarise_people(self.frame, self.is_case, self.person, sampling)

    @property
    def scores(self) -> tuple[ItemSum, ...]:
        """The sums, and the totals that everyone here has."""
        whole = (each for each in self.tests if not self.people.frame[each.name].hasnans)
        return (*self.sums, *whole)

    def score(self, item_sum: ItemSum) -> Floats:
        """Give each person's sum, in which a blank counts as the item's median."""
        points = item_sum.keyed_points(self.people.frame)
        blanks = points.columns[points.isna().any()]
        return points.fillna(points[blanks].median()).sum(axis=1).to_numpy()

    def first_forms(self, unit: Ints) -> Ints:
        """Give the position of each person's or group's first scorable row, or else their first."""
        if unit.max(initial=-1) + 1 == len(unit):
            return np.arange(len(unit))
        forms = self.frame[list(self.items or self.features)]
        order = np.argsort(~is_scorable(forms), kind="stable")
        return np.sort(order[first_rows(unit[order])])

    def having(self, *tests: ItemSum) -> "Cohort":
        """Give all the people who have these totals, to be studied on those alone."""
        everyone, names = self.with_any_test or self, tuple(each.name for each in tests)
        lacks = everyone.people.frame[list(names)].isna().any(axis=1).to_numpy()
        alone = replace(everyone, features=names, sums=(), tests=tests, informative_blanks=None)
        return alone.without(lacks, "having no such total")

    def without(self, people: Bools, reason: str) -> Self:
        """Leave out the people who are marked, and count them."""
        if not people.any():
            return self
        stays = ~people[self.person]
        n_cases = int(self.people.is_case[people].sum()) if self.has_outcome else None
        blanks = self.frame.loc[~stays, list(self.features)].isna().sum()
        gone = LeftOut(
            reason, int(np.sum(~stays)), int(people.sum()), n_cases, blanks[blanks > 0].to_dict()
        )
        return replace(
            self,
            frame=self.frame[stays],
            is_case=self.is_case[stays],
            person=pd.factorize(self.person[stays])[0],
            group=pd.factorize(self.group[stays])[0],
            design=self.design.of_rows(stays),
            left_out=(*self.left_out, gone),
        )

    def __repr__(self) -> str:
        cases = f"{self.n_cases:,} with {self.outcome.column} = {self.outcome.positive}"
        return (
            f"<Cohort {self.source.name}: {self.n_people:,} people, "
            f"{cases if self.has_outcome else 'no outcome'}, {len(self.features)} features>"
        )
