"""The columns that learners see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from asdscreen.cohorts._columns import ColumnIndex
from asdscreen.core import (
    CATEGORY_LIMIT,
    LEVEL_LIMIT,
    OPTION,
    Column,
    Exclusion,
    InputError,
    Reading,
    Role,
    quoted,
    settled,
    split_names,
)


@dataclass(frozen=True)
class _ChosenFeatures:
    columns: tuple[Column, ...]
    names: tuple[str, ...]


def choose_features(
    index: ColumnIndex, columns: Mapping[str, Column], renamed: Mapping[str, str], reading: Reading
) -> _ChosenFeatures:
    drop = {settled(index.find(name, "drop", renamed)) for name in reading.drop}
    keep = {settled(index.find(name, "keep", renamed)) for name in reading.keep}
    asked = split_names([reading.features or ""], whole=index.names)
    kinds = {"items", "all"}.intersection(map(str.casefold, asked))
    named = {
        settled(index.find(n, "features", renamed)) for n in asked if n.casefold() not in kinds
    }
    keep |= named
    _check_choices(index, columns, drop, keep)
    tests = {name for name, column in columns.items() if column.role is Role.ITEM}
    tests = tests or {name for name, column in columns.items() if column.meaning == "total"}
    if "items" in kinds and not tests:
        raise InputError.asking(
            index.ask(
                "items",
                "the features are to be the items, and none were found.",
                f"Name them with {OPTION}.",
                restated="--features items needs items, and none were found.",
            )
        )

    def is_wanted(column: Column) -> bool:
        if (column.exclusion and not column.kept) or column.meaning == "site":
            return False
        if column.name in tests:
            return bool(kinds) or not named
        return column.role is Role.COVARIATE and ("all" in kinds or not (asked or tests))

    final = tuple(_overrule(columns[name], drop, keep) for name in index.names)
    by_name = {column.name: column for column in final}
    features = tuple(name for name in columns if name in keep or is_wanted(by_name[name]))
    if not index.modality.is_questionnaire and "all" not in kinds:
        features = tuple(name for name in features if name in keep or index.modality.measures(name))
    if not features:
        raise index.error(_why_none(final), "keep")
    _check_categories(index, features)
    return _ChosenFeatures(final, features)


def _check_choices(
    index: ColumnIndex, columns: Mapping[str, Column], drop: set[str], keep: set[str]
) -> None:
    if both := sorted(drop & keep):
        raise index.error(f"{quoted(both)} is in both --drop and --keep. Choose one.", "keep")
    for name in sorted(drop | keep):
        column, option = columns[name], "drop" if name in drop else "keep"
        if column.role is Role.OUTCOME or (column.role is Role.PERSON and name in keep):
            raise index.error(
                f"column '{name}' is the {column.role}, so leave it out of --{option} or change "
                f"--{column.role}.",
                option,
            )
        if column.exclusion is Exclusion.DESIGN and name in keep:
            raise index.error(f"'{name}' cannot be a feature, because {column.reason}.", option)


def _check_categories(index: ColumnIndex, features: Sequence[str]) -> None:
    sizes = {name: len(index.levels(name)) for name in features if not index.is_numeric(name)}
    if not sizes:
        return
    largest = max(sizes, key=sizes.__getitem__)
    if sizes[largest] > LEVEL_LIMIT.most:  # Only --keep brings such a column back.
        raise index.error(
            f"{LEVEL_LIMIT.excess(sizes[largest])} Leave '{largest}' out of --keep.", "keep"
        )
    if (n_categories := sum(sizes.values())) > CATEGORY_LIMIT.most:
        raise index.error(
            f"{CATEGORY_LIMIT.excess(n_categories)} Leave some columns out with --drop; "
            f"'{largest}' has the most.",
            "drop",
        )


def _overrule(column: Column, drop: set[str], keep: set[str]) -> Column:
    if column.name in keep:
        return replace(column, kept=column.exclusion is not None)
    if column.name in drop and column.role in (Role.ITEM, Role.COVARIATE):
        return Column(column.name, Role.EXCLUDED, Exclusion.DROPPED, "--drop names it")
    return column


def _why_none(columns: tuple[Column, ...]) -> str:
    reasons = [f"'{column.name}': {column.reason}" for column in columns if column.exclusion]
    if not reasons:
        return "no feature is left, as the file has no column to predict the outcome from."
    more = f"; and {len(reasons) - 3:,} more" if len(reasons) > 3 else ""
    return (
        f"no feature is left to learn from ({'; '.join(reasons[:3])}{more}). "
        "--keep COLUMN brings one back."
    )
