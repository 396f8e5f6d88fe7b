"""Every option, declared once. The library, the command line and the page all derive from this."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from asdscreen.core._errors import InputError
from asdscreen.core._modes import STANDARD, WEKA, Convention
from asdscreen.core._option_types import (
    CELL_TEXTS,
    CellTexts,
    ColumnNames,
    CrossValidator,
    Cutoffs,
    FileOrFrame,
    FilePath,
    ModelList,
    Names,
    Number,
    NumberOrText,
    Option,
    Seed,
    Switch,
    Text,
    TextOrPath,
    Whole,
    declared_in,
    option,
    split_names,
)
from asdscreen.core._settings import read_settings
from asdscreen.core._words import listed, quoted

if TYPE_CHECKING:
    from asdscreen.core._table import Table

FUNCTIONS = {
    "audit": "audit_cohort",
    "rank": "rank_features",
    "factors": "analyse_factors",
    "items": "analyse_items",
    "compare": "compare_models",
    "study": "run_study",
    "demo": "run_demo",
    "shorten": "shorten_form",
    "cry study": "run_cry_study",
    "cry features": "extract_cry_features",
    "score": "score_answers",
    "predict": "predict",
    "validate": "validate",
    "reproduce": "reproduce_paper",
    "read cohort": "read_cohort",
    "read table": "read_table",
}
"""The library's name for each command. The last two are the library's alone."""

# Commands, by what they do.
_READ_COHORT = {"read cohort", "audit", "rank", "factors", "items", "compare", "shorten", "study"}
_READ_ANSWERS = _READ_COHORT | {"score", "predict", "validate"}
_READ_OUTCOME = _READ_COHORT | {"validate", "cry study"}
_READ_CRIES = {"cry features", "cry study"}
_READ_TABLE = _READ_ANSWERS | {"read table"}
_STUDY_ANSWERS = {"study", "demo"}
_STUDY = _STUDY_ANSWERS | {"cry study"}
_COMPARE = _STUDY | {"compare"}
_SPLIT = _COMPARE | {"shorten"}
_FACTOR = _STUDY_ANSWERS | {"factors"}

HEADINGS = (
    _READING := "Reading the file (needed only where it is unclear)",
    _DESIGN := "The tests and the people",
    _RECORDINGS := "Analysing recordings",
    _CRIES := "A study of cries",
    _SCORING := "Scoring",
    _COMPARING := "Comparing models",
    _ITEMS := "The items",
    _FACTORS := "Factor analysis",
    _DECISION := "Figures for a decision",
    _MODEL := "The final model",
    _RUNNING := "Running",
)

CODINGS = {
    "points": "points: what each item scored",
    "positions": "positions: the answer's place, from 1",
    "positions0": "positions0: the answer's place, from 0",
    "keyed": "keyed: the answer's rank from 1, with backward items already turned",
    "keyed0": "keyed0: the same, from 0",
}
_LARGEST_SEED = 2**32 - 1
_MOST_PERMUTATIONS = 99_999


def _as_labelled(*values: str) -> dict[str, str]:
    return {value: value for value in values}


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the user says about a file, to settle what it leaves open. Names match in any case."""

    weka: Switch = option(
        "As in WEKA",
        "Use WEKA's reading of the file, its folds and its learners, with seed 1 unless given. "
        "One repeat gives the Explorer's figures.",
        _COMPARING,
        {"compare"},
        False,
    )
    outcome: Text = option(
        "Outcome",
        "The column that says who is a case, or none for an audit, items or factors.",
        _READING,
        _READ_OUTCOME | _READ_CRIES,
    )
    positive: CellTexts = option(
        "Positive class",
        "The outcome's values or labels for the cases.",
        _READING,
        _READ_OUTCOME,
        (),
    )
    outcome_source: Text = option(
        "Outcome's source",
        "Where the outcome came from, such as 'clinical diagnosis'. The report quotes it.",
        _READING,
        _READ_OUTCOME,
    )
    person: Text = option(
        "Person",
        "The column that says whose row or recording it is, or none if each is another person's.",
        _READING,
        _READ_OUTCOME | _READ_CRIES | {"predict", "score"},
    )
    features: Text = option(
        "What models see",
        "items, all for the covariates that pass the audit too, or columns' names with commas.",
        _READING,
        _READ_COHORT,
    )
    totals: CellTexts = option(
        "Totals to judge as tests",
        "Score columns, or none. Default: in a file without items, those named for a known screen.",
        _DESIGN,
        _READ_COHORT,
        (),
    )
    join: FileOrFrame = option(
        "File with more columns",
        "Another file on the same people, such as their diagnoses. It is matched on their id.",
        _DESIGN,
        _READ_COHORT | {"validate"},
    )
    only: CellTexts = option(
        "Study only these rows",
        "COLUMN=a,b or COLUMN=LOW..HIGH. Repeat it for several conditions.",
        _DESIGN,
        _READ_COHORT | {"validate"},
        (),
    )
    site: Text = option(
        "Site",
        "The column that says where each person was recruited, or none.",
        _DESIGN,
        _READ_COHORT | {"validate"},
    )
    family: Text = option(
        "Family",
        "The column that relatives share, or none. They stay on one side of every split.",
        _DESIGN,
        _READ_COHORT | {"validate"},
    )
    weight: Text = option(
        "Survey weight",
        "The column of survey weights, or none.",
        _DESIGN,
        _READ_COHORT | {"validate"},
    )
    drop: CellTexts = option(
        "Leave out", "Columns to leave out.", _READING, _READ_COHORT | {"cry study"}, ()
    )
    keep: CellTexts = option(
        "Bring back",
        "Excluded columns to bring back. The result then says so at the top.",
        _READING,
        _READ_COHORT,
        (),
    )
    instrument: TextOrPath = option(
        "Instrument",
        "The questionnaire: an id from 'asdscreen instruments list', your own .toml file, or none.",
        _READING,
        _READ_COHORT | {"score"},
    )
    items: CellTexts = option(
        "Item columns",
        "In the form's order: A,B,C or FIRST..LAST, by name or by place (3..12); or none.",
        _READING,
        _READ_ANSWERS,
        (),
    )
    coding: Text = option(
        "What numbers stand for",
        "Whether a number is an item's points, an answer's place, or its rank once keyed.",
        _READING,
        _READ_ANSWERS,
        choices=CODINGS,
    )
    answers: CellTexts = option(
        "The file's answers",
        "Its codes or words for the form's answers, in printed order, as in 4,3,2,1.",
        _READING,
        _READ_ANSWERS,
        (),
    )
    long: CellTexts = option(
        "Columns of a file with one row an answer",
        "The column that names the item and the one that holds its answer, or none.",
        _READING,
        _READ_ANSWERS,
        (),
    )
    missing: Names = option(
        "More codes for missing",
        "Values that mean missing, such as 9 or refused. COLUMN=9 is for that column alone.",
        _READING,
        _READ_TABLE,
        (),
    )
    encoding: Text = option(
        "Text encoding",
        "Of a text file that is not Unicode, such as cp1252.",
        _READING,
        _READ_TABLE | _READ_CRIES,
    )
    sheet: Text = option(
        "Sheet", "Of a workbook with several.", _READING, _READ_TABLE | _READ_CRIES
    )
    no_header: Switch = option(
        "The first row is data",
        "The first row is data. The columns are then column1, column2 and so on.",
        _READING,
        _READ_TABLE,
        False,
    )
    already_cut: Switch = option(
        "Each recording is one cry", "Take each file as one cry.", _RECORDINGS, _READ_CRIES, False
    )
    labels: FilePath = option(
        "Folder of marked cries",
        "Take the cries from TextGrid, Audacity or ELAN files, one a recording with the same stem.",
        _RECORDINGS,
        _READ_CRIES,
    )
    tier: Text = option(
        "Tier",
        "The tier that marks the cries, where label files have several.",
        _RECORDINGS,
        _READ_CRIES,
    )
    cry_label: Names = option(
        "Labels of a cry",
        "The labels that mean a cry, where others occur too.",
        _RECORDINGS,
        _READ_CRIES,
        (),
    )
    band: Text = option(
        "Frequencies to describe",
        "In Hz. Default: 200-3400, which every phone records.",
        _RECORDINGS,
        _READ_CRIES,
    )
    sets: Names = option(
        "Feature sets", "Any of is09,sone,vftd. Default: all three.", _RECORDINGS, _READ_CRIES, ()
    )

    def __post_init__(self) -> None:
        for name in ("totals", "site", "family", "weight") if self.weka else ():
            if getattr(self, name):
                raise InputError(f"WEKA knows nothing of --{name}, so leave out one of them.", name)

    @property
    def convention(self) -> Convention:
        return WEKA if self.weka else STANDARD

    @property
    def file_format(self) -> dict[str, Any]:
        """The keywords that loading a table takes."""
        return {name: getattr(self, name) for name in options_of("read table").keys() & vars(self)}

    def split_at_commas(self, *tables: "Table") -> Self:
        """Make several names of 'a,b', unless one of the tables has that very text."""
        given = {n: v for n, v in given_in(self).items() if OPTIONS[n].type is CELL_TEXTS}
        whole = [text for table in tables for text in table.texts_with_commas()] if given else []
        split: dict[str, Any] = {name: split_names(texts, whole) for name, texts in given.items()}
        return replace(self, **split)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What the user wants done with the data."""

    settings: FilePath = option(
        "Settings",
        "A TOML file of options, such as a results folder's settings.toml. Typed options win.",
        _RUNNING,
        FUNCTIONS.keys() - {"reproduce"},
        is_recorded=False,
    )
    cutoff: Cutoffs = option(
        "Cut-off",
        "Refer at this score or more. A study takes several, and COLUMN=N for a total.",
        _SCORING,
        _STUDY_ANSWERS | {"score", "compare"},
        (),
    )
    younger_than: Whole = option(
        "Hold apart children under",
        "Hold apart the children under this many months, or nobody with 0. Default: 18.",
        _CRIES,
        {"cry study"},
    )
    permutations: Whole = option(
        "Permutations",
        "Shuffles of the outcomes for SSI's test, or 0 for no test. Default: 199.",
        _CRIES,
        {"cry study"},
    )
    name_children: Switch = option(
        "Name the children in their table",
        "Put the children's identifiers in tables/children.csv.",
        _CRIES,
        {"cry study"},
        False,
    )
    spectrogram: FilePath = option(
        "Recording to show",
        "A recording to show in the report. Default: a simulated one, as reports are shared.",
        _CRIES,
        {"cry study"},
        is_recorded=False,
    )
    write_labels: FilePath = option(
        "Folder for the cries found",
        "Save the times of the cries there, one label file a recording.",
        _RECORDINGS,
        _READ_CRIES,
        is_recorded=False,
    )
    label_format: Text = option(
        "Format of the label files",
        "Of the files that --write-labels saves. Default: textgrid.",
        _RECORDINGS,
        _READ_CRIES,
        choices={"textgrid": "Praat TextGrid", "audacity": "Audacity labels"},
        only_in="library and shell",
        is_recorded=False,
    )
    resume_folder: FilePath = option(
        "Folder to resume from",
        "Where each recording's features are kept, and looked for first. The caller deletes it.",
        _CRIES,
        {"cry study"},
        only_in="library",
        is_recorded=False,
    )
    models: ModelList = option(
        "Models",
        "Any of cutoff, points, answer-weights, lr, lda, cart, nb, knn, svm, adaboost, gbm, rf, "
        "et, c45, mlp, weka-nb, weka-logistic, weka-ibk, weka-smo, ssi, ssi-plain, wsi-majority "
        "and wsi-threshold, with commas. The sum of any items is always compared.",
        _COMPARING,
        _COMPARE,
    )
    prepare: Names = option(
        "Preparations",
        "Compare with and without: factors, impute, top-5, top-5-f, top-5-correlation, corr-0.25.",
        _COMPARING,
        _COMPARE,
        (),
    )
    dif: ColumnNames = option(
        "Groups to compare the items across",
        "Columns such as age, language or site, or none. Default: sex.",
        _ITEMS,
        _STUDY_ANSWERS | {"items"},
        (),
    )
    keyed_items: Switch = option(
        "Save the keyed items",
        "Also write each person's points as tables/keyed-items.csv, for lavaan or JASP.",
        _ITEMS,
        _STUDY_ANSWERS | {"items"},
        False,
    )
    factors: Whole = option(
        "Number of factors",
        "The number of factors. Default: by parallel analysis.",
        _FACTORS,
        _COMPARE | _FACTOR,
    )
    correlation: Text = option(
        "Correlations",
        "Default: what suits the columns.",
        _FACTORS,
        _FACTOR,
        choices=_as_labelled("pearson", "tetrachoric", "polychoric"),
    )
    method: Text = option(
        "Factor extraction",
        "Default: minres.",
        _FACTORS,
        _FACTOR,
        choices=_as_labelled("minres", "ml"),
    )
    rotation: Text = option(
        "Factor rotation",
        "Default: varimax.",
        _FACTORS,
        _FACTOR,
        choices=_as_labelled("varimax", "oblimin", "promax", "none"),
    )
    prevalence: NumberOrText = option(
        "Prevalence",
        "The share of cases where the screen would be used, as 0.02 or 2%.",
        _DECISION,
        _STUDY,
    )
    target_sensitivity: NumberOrText = option(
        "Target sensitivity",
        "Set the threshold to find this share of cases, as 0.9 or 90%.",
        _DECISION,
        _STUDY,
    )
    target_specificity: NumberOrText = option(
        "Target specificity",
        "The same for other people. With both, scores between the two are indeterminate.",
        _DECISION,
        _STUDY,
    )
    subgroup: ColumnNames = option(
        "Subgroups", "Columns to give results by, beside sex and age.", _DECISION, _STUDY, ()
    )
    threshold: NumberOrText = option(
        "Threshold",
        "Where a fitted model flags: youden (the default), or above a probability such as 0.5.",
        _COMPARING,
        _COMPARE,
    )
    keep_estimators: Switch = option(
        "Keep the estimators",
        "Keep every fold's fitted estimator, for the result's `estimators`.",
        _COMPARING,
        _COMPARE,
        False,
        only_in="library",
        is_recorded=False,
    )
    baseline: Text = option(
        "Baseline",
        "A model to mark the others better or worse than. With several files, the first.",
        _COMPARING,
        _COMPARE,
    )
    save_model: Text = option(
        "Model to save",
        "The model to save, such as lr or lr+factors. Default: the recommended one, unless it "
        "holds people's rows.",
        _MODEL,
        _STUDY,
    )
    external_outcome: Text = option(
        "Its outcome", "The other file's outcome column.", _MODEL, _STUDY_ANSWERS
    )
    external_positive: CellTexts = option(
        "Its positive class", "Its values or labels for the cases.", _MODEL, _STUDY_ANSWERS, ()
    )
    external_coding: Text = option(
        "Its numbers", "What its numeric answers are.", _MODEL, _STUDY_ANSWERS, choices=CODINGS
    )
    external_answers: CellTexts = option(
        "Its answers", "Its codes or words, in printed order.", _MODEL, _STUDY_ANSWERS, ()
    )
    folds: Whole = option(
        "Folds", "Of stratified cross-validation. Default: 10.", _COMPARING, _SPLIT
    )
    repeats: Whole = option(
        "Repeats",
        "Of cross-validation. Default: 10, and fewer past 2,500 people.",
        _COMPARING,
        _SPLIT,
    )
    holdout: Number = option(
        "Hold-out share",
        "Test once on this share of people instead, such as 0.3.",
        _COMPARING,
        _SPLIT,
    )
    split: Text = option(
        "Split by",
        "With site, test on each site in turn instead.",
        _COMPARING,
        _SPLIT - {"demo", "cry study"},
        choices={"site": "Leave out one site at a time"},
    )
    cv: CrossValidator = option(
        "Splitter", "A scikit-learn splitter to divide the people with instead.", _COMPARING, _SPLIT
    )
    seed: Seed = option(
        "Seed",
        "The same seed gives the same figures. Default: 0.",
        _RUNNING,
        _SPLIT | {"rank", "factors", "items", "validate"},
        0,
    )
    external: FileOrFrame = option(
        "Second file",
        "A file of other people to test the final model on. People in both files are left out.",
        _MODEL,
        _STUDY_ANSWERS,
    )
    jobs: Whole = option(
        "Threads",
        "Threads to use. Default: one a core.",
        _RUNNING,
        _SPLIT | {"predict", "validate", "cry features", "reproduce"},
        only_in="library and shell",
        is_recorded=False,
    )
    scheduler: Text = option(
        "Cluster",
        "Run on the trusted Dask cluster at this address. The data are sent there.",
        _RUNNING,
        _COMPARE | {"cry features"},
        only_in="library and shell",
        is_recorded=False,
    )

    def __post_init__(self) -> None:
        splits_by = [
            name
            for name in ("cv", "split", "holdout", "folds", "repeats")
            if name in given_in(self)
        ]
        if splits_by[1:] and splits_by[0] == "cv":
            raise InputError(f"cv makes the splits, so leave out {listed(splits_by[1:])}.", "cv")
        if splits_by[1:] and splits_by[0] == "split":
            raise InputError(
                f"--split site makes the folds, so leave out --{splits_by[1]}.", "split"
            )
        if splits_by[1:] and splits_by[0] == "holdout":
            raise InputError(
                "--holdout makes one split, so it cannot go with --folds or --repeats.", "holdout"
            )
        if not 0 <= self.seed <= _LARGEST_SEED:
            raise InputError(f"--seed must be from 0 to {_LARGEST_SEED}, not {self.seed}.", "seed")
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise InputError(f"--jobs must be 1 or more, or -1 for all, not {self.jobs}.", "jobs")
        if not 0 <= (self.permutations or 0) <= _MOST_PERMUTATIONS:
            raise InputError(
                f"--permutations must be from 0 to {_MOST_PERMUTATIONS}, not {self.permutations}.",
                "permutations",
            )
        if (self.younger_than or 0) < 0:
            raise InputError(
                f"--younger-than is an age in months, not {self.younger_than}.", "younger_than"
            )

    @property
    def cutoffs(self) -> list[tuple[str, float]]:
        """Each given cut-off, after its total's name or else nothing."""
        return [(name.strip(), float(n)) for name, _, n in (c.rpartition("=") for c in self.cutoff)]

    @property
    def n_jobs(self) -> int | None:
        return None if self.jobs == -1 else self.jobs


READING_OPTIONS, PLAN_OPTIONS = declared_in(Reading), declared_in(Plan)
OPTIONS = READING_OPTIONS | PLAN_OPTIONS


def options_of(command: str) -> dict[str, Option]:
    return {name: each for name, each in OPTIONS.items() if command in each.commands}


def given_in(group: Reading | Plan) -> dict[str, Any]:
    """Give the options that are not at their defaults."""
    return {
        name: value
        for name, value in vars(group).items()
        if value is not None and (OPTIONS[name].default is None or value != OPTIONS[name].default)
    }


def parse_options(command: str, keywords: Mapping[str, object]) -> tuple[Reading, Plan]:
    """Check a call's keywords. None stands for an option's default.

    Raises
    ------
    InputError
        For a bad value, or an option that the command does not use.
    TypeError
        For a keyword that is no option at all, as from any Python function.
    """
    if unknown := keywords.keys() - OPTIONS.keys():
        raise TypeError(f"Unknown option {quoted(sorted(unknown))}.")
    values = {name: OPTIONS[name].parse(v) for name, v in keywords.items() if v is not None}
    for name in sorted(values.keys() - options_of(command).keys()):
        raise InputError(f"{FUNCTIONS[command]} has no use for {name}, so leave it out.", name)
    if settings := values.get("settings"):
        # One file serves every command, so each takes the options that it uses.
        saved = read_settings(settings, OPTIONS, set(values))
        values |= {name: saved[name] for name in saved.keys() & options_of(command).keys()}
    reading = Reading(**{name: values.pop(name) for name in values.keys() & READING_OPTIONS.keys()})
    values.setdefault("seed", reading.convention.seed)
    return reading, Plan(**values)
