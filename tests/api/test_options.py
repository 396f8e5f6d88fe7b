"""Every option is declared once, and each interface follows that declaration."""

import inspect
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    PredefinedSplit,
    RepeatedStratifiedKFold,
    ShuffleSplit,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from werkzeug.datastructures import MultiDict

import asdscreen
from asdscreen import InputError
from asdscreen.api._options import rerun_command
from asdscreen.cli._main import app
from asdscreen.core import FUNCTIONS, OPTIONS, Source, options_of, parse_options
from asdscreen.learners._catalogue import CATALOGUE
from asdscreen.web._fields import fields_of

COMMANDS = [command for command in FUNCTIONS if not command.startswith("read ")]
N_FILES = {"demo": 0, "predict": 2, "validate": 2}
USES = [(command, name) for command in FUNCTIONS for name in options_of(command)]
SAMPLES = {"text": "-a b", "whole": 3, "number": 0.3, "several": ("a, b", "-1"), "switch": True}


def sample(option):
    return next(iter(option.choices), SAMPLES.get(option.type.control, "other.csv"))


def function_of(command):
    owner = asdscreen.ScreeningModel if command in ("predict", "validate") else asdscreen
    return getattr(owner, FUNCTIONS[command])


def call(command, **options):
    """Options are checked before any file is looked at."""
    is_method = command in ("predict", "validate")
    data = [asdscreen.ScreeningModel(None)] * is_method + ["absent"] * (command != "demo")
    return function_of(command)(*data, **options)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_rerun_command_parses_to_the_same_options(command, tmp_path):
    files = [Source("a", tmp_path / "-my file.csv")] * N_FILES.get(command, 1)
    for name, option in options_of(command).items():
        if option.is_in_shell and option.is_recorded:
            given = parse_options(command, {name: sample(option)})
            program, *words = shlex.split(rerun_command(command, files, *given))
            _, typed, _ = app.parse_args(words, exit_on_error=False)
            flags = {key: value for key, value in typed.kwargs.items() if key in OPTIONS}
            assert (program, parse_options(command, flags)) == ("asdscreen", given), name


@pytest.mark.parametrize("command", COMMANDS)
def test_the_library_and_the_command_line_have_the_same_options(command):
    declared = options_of(command)
    typed, _, _ = app.parse_args([*command.split(), *["a"] * N_FILES.get(command, 1)])
    keywords, flags = (
        inspect.signature(each).parameters.keys() & OPTIONS.keys()
        for each in (function_of(command), typed)
    )
    assert keywords == declared.keys()
    assert flags == {name for name, option in declared.items() if option.is_in_shell}
    assert all(option.help in function_of(command).__doc__ for option in declared.values())


@pytest.mark.parametrize("command", ["study", "cry study", "score"])
def test_each_field_of_the_page_gives_its_options_value(command):
    fields = fields_of(command)
    assert not fields.keys() & {"scheduler", "spectrogram", "resume_folder"}
    for name, field in fields.items():
        if field.kind in ("file", "instrument", "conditions"):  # These need an upload.
            continue
        option = OPTIONS[name]
        value = 0.3 if field.kind == "share" else sample(option)
        if field.kind == "one" and field.choices:
            value = next(iter(field.choices))
        typed = MultiDict({name: list(map(str, value if isinstance(value, tuple) else [value]))})
        assert option.parse(field.read(typed)) == option.parse(value)


def test_a_value_of_the_wrong_type_is_an_input_error_that_names_its_option():
    wrong = {"text": [], "whole": [2.5, "3", True, np.nan], "number": ["0.3", True]}
    wrong |= {"switch": ["no", 2, [True]], "several": [[["a"]]]}
    for command, name in USES:
        option = OPTIONS[name]
        for value in [
            {1: 2},
            *([True, "high"] if name == "cutoff" else wrong.get(option.type.control, [5])),
            *["odd"] * bool(option.choices),
        ]:
            with pytest.raises(InputError) as raised:
                call(command, **{name: value})
            assert raised.value.option == name, (command, value)


def test_an_option_that_a_call_does_not_use_is_refused():
    for command in FUNCTIONS:
        for name in OPTIONS.keys() - options_of(command).keys() - {"cv"}:
            with pytest.raises(InputError, match=f"has no use for {name}"):
                call(command, **{name: sample(OPTIONS[name])})


def test_numpys_values_are_taken_and_recorded_as_plain_ones():
    options = {"folds": np.int64(3), "positive": np.array([1, 2]), "no_header": np.True_}
    rerun = rerun_command("compare", [Source("a")], *parse_options("compare", options))
    assert rerun == "asdscreen.compare_models(data, positive=('1', '2'), no_header=True, folds=3)"


def test_the_help_lists_every_learner():
    assert set(CATALOGUE) <= {word.strip(",.") for word in OPTIONS["models"].help.split()}


@pytest.fixture(scope="module")
def people():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(120, 3)), columns=["height", "reach", "span"])
    return frame.assign(outcome=1 * (frame["height"] + random.normal(size=120) > 0))


@pytest.mark.parametrize(
    "cv",
    [
        KFold(4),
        RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=5),
        ShuffleSplit(1, test_size=0.4, random_state=1),
        PredefinedSplit(np.arange(120) % 4 - 1),
    ],
)
def test_a_splitter_gives_scikit_learns_folds(people, cv):
    pipeline = make_pipeline(LogisticRegression())
    result = asdscreen.compare_models(people, models=[pipeline], cv=cv)
    features, outcome = people.drop(columns="outcome"), people["outcome"]
    wanted = cross_val_score(pipeline, features, outcome, cv=cv, scoring="roc_auc").mean()
    assert result.leaderboard["auc"][0] == pytest.approx(wanted)
    assert f"cv={type(cv).__name__}(" in result.run.command


def test_a_splitter_keeps_a_persons_rows_together(people):
    twice = pd.concat([people, people.assign(reach=0.0)]).assign(id=[*range(120)] * 2)
    result = asdscreen.compare_models(twice, person="id", models="lr", cv=KFold(3))
    assert sorted(result.predictions["person"]) == list(range(1, 121))


@pytest.mark.parametrize(
    ("cv", "cause"),
    [
        (LeaveOneOut(), "both outcomes"),
        (ShuffleSplit(5, random_state=0), "same people once"),
        (PredefinedSplit([0, 1] * 10), "the 120 people"),
        (GroupKFold(3), "groups"),
    ],
)
def test_a_splitter_that_cannot_give_the_figures_is_refused(people, cv, cause):
    with pytest.raises(InputError, match=cause):
        asdscreen.compare_models(people, models="lr", cv=cv)


def test_a_result_has_only_its_own_parts(people):
    ranked = asdscreen.rank_features(people)
    assert ranked.ranking.table["feature"][0] == "height"
    assert not any(hasattr(ranked, name) for name in ("leaderboard", "comparison", "factors"))
