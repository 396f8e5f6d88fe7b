"""Categories that are probably slips of the keyboard, or too rare to learn from."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._rows import rare_categories
from asdscreen.audit._words import row_list
from asdscreen.core import Cohort, counted, listed, policy, quoted


def check_categories(cohort: Cohort) -> Iterator[Finding]:
    for name in cohort.covariates:
        column = cohort.frame[name]
        if not isinstance(column.dtype, pd.CategoricalDtype):
            continue
        counts = column.value_counts(sort=False)
        spellings = defaultdict(list)
        for category in counts.index[counts > 0]:
            spellings[str(category).casefold()].append(category)
        if variants := [alike for alike in spellings.values() if len(alike) > 1]:
            rare = set(rare_categories(cohort, name))
            named = (
                f"those in {row_list(column.index[column.isin(alike)])}"
                if rare.issuperset(alike)
                else quoted(alike)
                for alike in variants[:5]
            )
            yield Finding(
                "case-variants",
                Severity.NOTE,
                (name,),
                f"'{name}' has categories that differ only by capital letters: "
                f"{'; '.join(named)}. They were kept apart; if they mean the same, give "
                "them one spelling in the file.",
                {"categories": len(variants)},
            )
        if "?" in spellings:
            yield Finding(
                "question-mark-category",
                Severity.WARNING,
                (name,),
                f"'{name}' has '?' as a category in {counted(int(counts['?']), 'row')}. It was "
                "kept as an answer; if it means unknown, leave those cells blank in the file.",
                {"rows": counts["?"]},
            )


def check_rare_categories(cohort: Cohort) -> Iterator[Finding]:
    is_category = (cohort.frame.dtypes == "category").to_dict()
    counts = {n: len(rare_categories(cohort, n)) for n in cohort.features if is_category[n]}
    if counts := {name: count for name, count in counts.items() if count}:
        where = listed(f"'{name}' ({count:,})" for name, count in counts.items())
        yield Finding(
            "rare-category",
            Severity.NOTE,
            tuple(counts),
            f"The features have {counted(sum(counts.values()), 'category', 'categories')} that "
            f"fewer than {policy.FEWEST_SHOWN} people share: {where}. Those people can all fall "
            "in one test fold, and are then scored by a model that has not seen their category. "
            "Merge such categories in the file if they matter.",
            {"categories": sum(counts.values())},
        )
