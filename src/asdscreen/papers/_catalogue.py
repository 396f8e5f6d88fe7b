"""The papers that can be asked for by id."""

from asdscreen.core import InputError, suggestion
from asdscreen.papers._elshoky import Elshoky
from asdscreen.papers._khozaei import Khozaei
from asdscreen.papers._nayak import Nayak
from asdscreen.papers._radzi import Radzi
from asdscreen.papers._recipe import Recipe

PAPERS: dict[str, type[Recipe]] = {paper.id: paper for paper in (Elshoky, Nayak, Radzi, Khozaei)}


def choose_papers(name: str) -> tuple[type[Recipe], ...]:
    wanted = name.strip().lower()
    if wanted == "all":
        return tuple(PAPERS.values())
    if wanted not in PAPERS:
        raise InputError(f"There is no paper '{name}'. {suggestion(name, [*PAPERS, 'all'])}")
    return (PAPERS[wanted],)
