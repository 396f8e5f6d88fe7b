"""The body of a whole study's report, which follows a paper. The page and Word both show it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from asdscreen.report._part import Chapter, Exhibit, Picture, Statement
from asdscreen.report._summary import Methods, about_the_data, write_methods
from asdscreen.report._verdict import Verdict, verdict_of
from asdscreen.report._wording import item_namer
from asdscreen.report.parts import parts_of
from asdscreen.study import Study

_Shown = TypeVar("_Shown", bound=Exhibit)


@dataclass(frozen=True)
class Body:
    verdict: Verdict
    chapters: dict[str, list[Exhibit]]
    methods: Methods

    @property
    def pictures(self) -> Iterator[Picture]:
        yield self.verdict.picture
        for exhibits in self.chapters.values():
            yield from (each for each in exhibits if isinstance(each, Picture))


def body_of(study: Study) -> Body:
    """Whatever the first screen says is not said again."""
    verdict, rename = verdict_of(study), item_namer(study.cohort)
    placed = [(Chapter.PEOPLE, each) for each in about_the_data(study)]
    shown = {part: list(part.exhibits()) for part in parts_of(study)}
    exhibits = [*placed, *(each for its_own in shown.values() for each in its_own)]
    chapters = {
        chapter.value if study.cohort.items or chapter is not Chapter.ITEMS else "The features": [
            _renamed(each, rename)
            for where, each in exhibits
            if where is chapter and each not in verdict.alarms
        ]
        for chapter in Chapter
    }
    return Body(
        replace(verdict, alarms=tuple(_renamed(each, rename) for each in verdict.alarms)),
        {title: exhibits for title, exhibits in chapters.items() if exhibits},
        write_methods(study, [part for part, its_own in shown.items() if its_own]),
    )


def _renamed(exhibit: _Shown, rename: Callable[[str], str]) -> _Shown:
    return (
        replace(exhibit, text=rename(exhibit.text)) if isinstance(exhibit, Statement) else exhibit
    )
