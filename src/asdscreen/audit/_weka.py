"""Where `--weka` departs from WEKA, and where following WEKA flatters the figures."""

from collections.abc import Iterator

import pandas as pd

from asdscreen.audit._finding import Finding, Severity
from asdscreen.core import WEKA, Cohort, Exclusion, Role, counted, shell_words

_MOST_NAMED = 20
FLATTERS = (
    "WEKA's folds split rows, so a model can be tested on someone whom it has learnt from, which "
    "flatters it. Leave out --weka for figures that hold on new people."
)


def check_weka(cohort: Cohort) -> Iterator[Finding]:
    if cohort.convention != WEKA:
        return
    for name in cohort.named(Role.PERSON):
        if cohort.frame[name].dropna().duplicated().any():
            message = f"Column '{name}' shows that some people have several rows. {FLATTERS}"
            yield Finding("repeated-people", Severity.CRITICAL, (name,), message)
    yield from _columns_withheld(cohort)


def _columns_withheld(cohort: Cohort) -> Iterator[Finding]:
    people = cohort.named(Role.PERSON)
    excluded = (each.name for each in cohort.excluded if each.exclusion is not Exclusion.DROPPED)
    asked = {name.casefold() for name in cohort.options.drop}
    names = tuple(
        name
        for name in (*excluded, *people)
        if name.casefold() not in asked and _could_matter(cohort.learnt_from[name])
    )
    if not names:
        return
    named = names[:_MOST_NAMED]
    keeps = named if any("," in name for name in named) else [",".join(named)]
    options = ["--person", "none"] * bool(people) + [w for keep in keeps for w in ("--keep", keep)]
    more = " and the other excluded columns" * (len(names) > _MOST_NAMED)
    yield Finding(
        "differs-from-weka",
        Severity.WARNING,
        names,
        f"WEKA would also learn from {counted(len(names), 'column')} that the audit excluded. To "
        f"get its figures, add {shell_words(options)}{more}.",
        {"columns": len(names)},
    )


def _could_matter(column: pd.Series) -> bool:
    """Even a constant moves WEKA's figures if it has gaps, or declares values that never occur."""
    declares_more = column.dtype == "category" and len(column.cat.categories) > 1
    return declares_more or column.nunique(dropna=False) > 1
