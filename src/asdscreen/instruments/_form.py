"""An instrument's definition made ready to score with."""

import math
from dataclasses import dataclass
from typing import Self

import msgspec

from asdscreen.core import Instrument
from asdscreen.instruments._definition import BandDefinition, Definition
from asdscreen.instruments._keys import ItemKey
from asdscreen.instruments._scales import NO, YES

_IN_OTHER_LANGUAGES = {"yes": YES.split("|"), "no": NO.split("|")}
_ROUNDING = 9


@dataclass(frozen=True)
class Band:
    """Holds where the points of `items`, counted from 0, add up to between `least` and `most`."""

    items: tuple[int, ...]
    least: float
    most: float
    refers: bool
    name: str = ""
    advice: str = ""
    age_months: tuple[int, int | None] = (0, None)
    informant: str = ""

    @property
    def depends_on_age(self) -> bool:
        return self.age_months != (0, None)

    def hides(self, earlier: "Band") -> bool:
        """Tell whether this band, coming later, leaves no score to the other."""
        scopes = [(each.items, each.age_months, each.informant) for each in (self, earlier)]
        is_alike = scopes[0] == scopes[1]
        return is_alike and self.least <= earlier.least and self.most >= earlier.most


@dataclass(frozen=True, eq=False)
class Form:
    """An instrument with its keys.

    Attributes
    ----------
    scored, subscales
        The places, from 0, of the items in the total and in each subscale.
    """

    definition: Definition
    instrument: Instrument
    keys: tuple[ItemKey, ...]
    scored: tuple[int, ...]
    subscales: dict[str, tuple[int, ...]]
    bands: tuple[Band, ...]

    @classmethod
    def of(cls, definition: Definition, *, is_built_in: bool = False) -> Self:
        """Raise a ValueError for bands that no score could fall in."""
        keys = _keys(definition)
        scored = tuple(n for n in range(len(keys)) if n + 1 not in definition.unscored)
        subscales = {
            name: tuple(n for n in scored if n + 1 in numbers)
            for name, numbers in definition.subscales.items()
        }
        bands = tuple(
            _band(each, subscales.get(each.of, scored), definition) for each in definition.bands
        )
        _check_bands(bands, keys)
        points = [n for place in scored for n in keys[place].points]
        instrument = Instrument(
            definition.id,
            definition.name,
            definition.items,
            max(points),
            _cutoff(bands, scored),
            _ages(definition.ages_months),
            definition.topics,
            definition.cutoff_is_official,
            definition.source,
            "" if is_built_in else msgspec.json.encode(definition).decode(),
        )
        return cls(definition, instrument, keys, scored, subscales, bands)

    @property
    def long_form(self) -> str | None:
        """The id of the form that this one was drawn from."""
        return short.of if (short := self.definition.short_form) else None

    @property
    def long_items(self) -> tuple[int, ...]:
        """Each item's number in the long form."""
        return short.items if (short := self.definition.short_form) else ()

    @property
    def point_from(self) -> int | None:
        """An item gives one point at this many of the long form's points or more."""
        return short.point_from if (short := self.definition.short_form) else None

    @property
    def family(self) -> str:
        """What this form shares with its other lengths and ages, if a file may show it unasked."""
        return known.family if (known := self.definition.recognition) else ""

    @property
    def informants(self) -> tuple[str, ...]:
        """Those who have bands of their own. The first is taken where a file does not say."""
        return tuple(dict.fromkeys(band.informant for band in self.bands if band.informant))

    def cutoff_for(self, informant: str) -> int | None:
        return _cutoff(self.bands, self.scored, informant)

    def key_for(self, number: int, points: tuple[int, ...]) -> ItemKey:
        """Give an item's answers other points."""
        return _key(self.keys[number - 1].answers, points, self.definition.answers.also)

    @property
    def is_mean(self) -> bool:
        return self.definition.score == "mean"

    def referring_from(self, cutoff: float) -> Band:
        return _band(BandDefinition(at_least=cutoff, result="refer"), self.scored, self.definition)

    @property
    def refers_low_scores(self) -> bool:
        return any(band.refers and band.most < math.inf for band in self.bands)

    @property
    def score_range(self) -> tuple[float, float]:
        ends = [sum(end(key.points) for key in self.keys) for end in (min, max)]
        low, high = (end / (len(self.scored) if self.is_mean else 1) for end in ends)
        return low, high


def _keys(definition: Definition) -> tuple[ItemKey, ...]:
    lists = [
        (scale.labels, _points(scale.points, number, definition))
        for number in range(1, definition.items + 1)
        for scale in [definition.scale_of(number)]
    ]
    keys = {each: _key(*each, definition.answers.also) for each in set(lists)}
    return tuple(keys[each] for each in lists)


def _points(points: tuple[int, ...], number: int, definition: Definition) -> tuple[int, ...]:
    if number in definition.unscored:
        return (0,) * len(points)
    return points[::-1] if number in definition.reversed else points


def _key(
    labels: tuple[str, ...], points: tuple[int, ...], also: dict[str, tuple[str, ...]]
) -> ItemKey:
    usual = [(label, *_IN_OTHER_LANGUAGES.get(label.lower(), ())) for label in labels]
    own = ItemKey.spelt([(label, *also.get(label, ())) for label in labels], points)
    # Labs often store a yes/no item as passed or failed, which is already keyed.
    keyed = {"pass": min(points), "fail": max(points)} if len(points) == 2 else {}
    return ItemKey(points, {**keyed, **ItemKey.spelt(usual, points).words, **own.words}, labels)


def _band(band: BandDefinition, items: tuple[int, ...], definition: Definition) -> Band:
    """Put the bound on the sum of the points, which is whole, so that no rounding decides."""
    [bound] = (b for b in (band.at_least, band.above, band.at_most, band.below) if b is not None)
    bound = round(bound * (len(items) if definition.score == "mean" else 1), _ROUNDING)
    least, most = -math.inf, math.inf
    if band.at_most is None and band.below is None:
        least = math.ceil(bound) if band.above is None else math.floor(bound) + 1
    else:
        most = math.floor(bound) if band.below is None else math.ceil(bound) - 1
    refers, ages = band.result == "refer", _ages(band.ages_months)
    return Band(items, least, most, refers, band.name, band.advice, ages, band.informant)


def _check_bands(bands: tuple[Band, ...], keys: tuple[ItemKey, ...]) -> None:
    for n, band in enumerate(bands):
        lowest, highest = (sum(end(keys[i].points) for i in band.items) for end in (min, max))
        if band.least > highest or band.most < lowest:
            raise ValueError(f"no score reaches `bands[{n}]`, so check its bound and the points")
        if any(map(band.hides, bands[:n])):
            raise ValueError(f"`bands[{n}]` hides an earlier band, so list them by rising concern")


def _cutoff(bands: tuple[Band, ...], scored: tuple[int, ...], informant: str = "") -> int | None:
    informant = informant or next((band.informant for band in bands if band.informant), "")
    referring = [band for band in bands if band.refers and band.informant in ("", informant)]
    if all(b.items == scored and b.most == math.inf and not b.depends_on_age for b in referring):
        return min((int(band.least) for band in referring), default=None)
    return None


def _ages(given: tuple[int, ...]) -> tuple[int, int | None]:
    return given[0], given[1] if given[1:] else None
