"""Finding an instrument: one of the files in `forms`, the user's own, or a saved model's."""

from functools import cache, lru_cache
from pathlib import Path

import msgspec

from asdscreen.core import InputError, Instrument, suggestion, user_path
from asdscreen.instruments._definition import Definition, parse_definition, with_spellings
from asdscreen.instruments._form import Form
from asdscreen.instruments._keys import fold_joined

_BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("forms").glob("*.toml"))}
_MOST_BYTES = 1_000_000


def _built_in_id(name: str) -> str | None:
    return next((each for each in _BUILT_IN if fold_joined(each) == fold_joined(name)), None)


@cache
def _built_in(name: str) -> Definition:
    if not (found := _built_in_id(name)):
        raise ValueError(f"'{name}' is no built-in instrument. {suggestion(name, _BUILT_IN)}")
    return parse_definition(_BUILT_IN[found].read_text("utf-8"), _built_in)


FORMS = {name: Form.of(_built_in(name), is_built_in=True) for name in sorted(_BUILT_IN)}
RECOGNISABLE = {name: form for name, form in FORMS.items() if form.family}
"""The forms that a file may show by its answers and ages. The rest must be named."""


def find_form(name: str) -> Form:
    """Give the form with this id, in any case or punctuation, or the one in this .toml file."""
    if found := _built_in_id(name):
        return FORMS[found]
    try:
        definition = parse_definition(text_of(name), _built_in)
        if (found := _built_in_id(definition.id)) and definition != FORMS[found].definition:
            raise ValueError(f"`id` is that of the built-in {found}, so choose another")
        return FORMS[found] if found else _own_form(definition)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{Path(name).name}: {str(error).rstrip('. ')}{'.' * ('?' not in str(error))} For an "
            "example, run: asdscreen instruments show aq28",
            "instrument",
        ) from None


def text_of(name: str) -> str:
    """Give the file of a built-in instrument or of the user's own, as it is written."""
    path = _BUILT_IN[found] if (found := _built_in_id(name)) else user_path(name)
    if path.suffix.lower() != ".toml":
        raise InputError(
            f"--instrument '{name}' is not known. {suggestion(name, FORMS)}", "instrument"
        )
    if not path.is_file():
        raise InputError(f"There is no instrument file '{name}'.", "instrument")
    if path.stat().st_size > _MOST_BYTES:
        raise InputError(f"{path.name}: an instrument file holds at most 1 MB.", "instrument")
    try:
        return path.read_text("utf-8-sig")
    except (UnicodeError, OSError):
        raise InputError(f"{path.name}: it cannot be read as UTF-8 text.", "instrument") from None


def _own_form(definition: Definition) -> Form:
    if definition.extends:
        _built_in(definition.extends)
    form = Form.of(msgspec.structs.replace(definition, recognition=None))
    if form.long_form and _points_in_long_form(form) != [key.points for key in form.keys]:
        if not definition.extends:
            raise ValueError(
                "`short_form` must list items of a built-in instrument that score as these do"
            )
        return Form.of(msgspec.structs.replace(form.definition, short_form=None))
    return form


def _points_in_long_form(form: Form) -> list[tuple[int, ...]]:
    long = FORMS.get(form.long_form or "")
    keys = dict(enumerate(long.keys if long else (), 1))
    return [
        tuple(n if form.point_from is None else int(n >= form.point_from) for n in keys[i].points)
        if i in keys
        else ()
        for i in form.long_items
    ]


@lru_cache(maxsize=32)
def stored_form(name: str, definition: str | None) -> Form:
    """Give the form of an `Instrument`'s id and definition, or raise a ValueError."""
    if not definition:
        return FORMS[_built_in(name).id]
    try:
        return _own_form(msgspec.json.decode(definition, type=Definition))
    except msgspec.DecodeError:
        raise ValueError("its instrument is not valid") from None


def form_of(instrument: Instrument) -> Form:
    return stored_form(instrument.id, instrument.definition)


def original_id(form: Form) -> str:
    """Give the id of the form that this one only translates, or else its own."""
    parent = FORMS.get(form.definition.extends)
    return (parent if parent and _scoring(parent) == _scoring(form) else form).instrument.id


def _scoring(form: Form) -> object:
    return [key.points for key in form.keys], form.bands


def related_form(form: Form, name: str) -> Form:
    """Give a form's built-in long or short form, in the form's own language."""
    if not form.instrument.definition:
        return FORMS[name]
    spellings = dict(form.definition.answers.also)
    if parent := FORMS.get(form.definition.extends):
        for theirs, ours in zip(parent.keys, form.keys, strict=False):
            for label, own in zip(theirs.answers, ours.answers, strict=False):
                words = (*spellings.get(label, ()), own, *spellings.get(own, ()))
                spellings[label] = tuple(dict.fromkeys(words))
    try:
        return Form.of(with_spellings(FORMS[name].definition, spellings))
    except ValueError:  # One word would stand for two of that form's answers.
        return FORMS[name]


def short_forms(form: Form) -> list[Form]:
    return [short for short in FORMS.values() if short.long_form == original_id(form)]
