"""The columns that learners see, after the user's --features, --drop and --keep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from asdscreen.cohorts._choices import Choices
from asdscreen.cohorts._columns import ColumnIndex
from asdscreen.core import (
    CATEGORY_LIMIT,
    LEVEL_LIMIT,
    OPTION,
    Column,
    Exclusion,
    InputError,
    Role,
    is_cry_feature,
    is_cry_table,
    quoted,
    settled,
)


@dataclass(frozen=True)
class Features:
    columns: tuple[Column, ...]
    names: tuple[str, ...]


def choose_features(
    index: ColumnIndex, columns: Mapping[str, Column], renamed: Mapping[str, str], choices: Choices
) -> Features:
    drop = {settled(index.find(name, "drop", renamed)) for name in choices.drop}
    keep = {settled(index.find(name, "keep", renamed)) for name in choices.keep}
    if both := sorted(drop & keep):
        raise index.error(f"{quoted(both)} is in both --drop and --keep. Choose one.", "keep")
    for option, names, roles in (
        ("drop", drop, (Role.OUTCOME,)),
        ("keep", keep, (Role.OUTCOME, Role.PERSON)),
    ):
        for column in (columns[name] for name in sorted(names) if columns[name].role in roles):
            raise index.error(
                f"column '{column.name}' is the {column.role}, so leave it out of --{option} or "
                f"change --{column.role}.",
                option,
            )
    has_items = any(column.role is Role.ITEM for column in columns.values())
    if choices.features == "items" and not has_items:
        raise InputError.asking(
            index.ask(
                "items",
                "the features are to be the items, and none were found.",
                f"Name them with {OPTION}.",
                restated="--features items needs items, and none were found.",
            )
        )
    wanted = {Role.ITEM} if has_items and choices.features != "all" else {Role.ITEM, Role.COVARIATE}
    final = tuple(_overrule(columns[name], drop, keep) for name in index.names)
    by_name = {column.name: column for column in final}
    features = tuple(
        name
        for name in columns
        if name in keep or (by_name[name].role in wanted and not by_name[name].exclusion)
    )
    if is_cry_table(index.names) and choices.features != "all":
        features = tuple(name for name in features if name in keep or is_cry_feature(name))
    if not features:
        raise index.error(_why_none(final), "keep")
    _check_categories(index, features)
    return Features(final, features)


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
