"""Options that commands share, spelt as the library's keywords."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Group, Parameter

_READING = Group("Reading the file (needed only where it is unclear)", sort_key=2)
_COMPARING = Group("Comparing models", sort_key=3)
_DECIDING = Group("Figures for a decision", sort_key=4)
_FACTORING = Group("Factor analysis", sort_key=4)
_MODEL = Group("The final model", sort_key=5)
_OUTPUT = Group("Output", sort_key=1)

File = Annotated[Path, Parameter(help="A CSV, TSV, ARFF, Excel, SPSS or Stata file.")]
Files = Annotated[
    Path, Parameter(help="CSV, TSV, ARFF, Excel, SPSS or Stata files.", required=True)
]
Factors = Annotated[
    int | None, Parameter(help="The number of factors. Default: by parallel analysis.")
]
_Models = Annotated[
    list[str] | None,
    Parameter(
        help="Any of cutoff, points, lr, lda, cart, nb, knn, svm, adaboost, gbm, rf, et, c45, mlp, "
        "weka-nb, weka-logistic, weka-ibk, weka-smo, ssi, wsi-majority and wsi-threshold, with "
        "commas. The sum of any items is always compared."
    ),
]
SaveModel = Annotated[
    str | None,
    Parameter(
        group=_MODEL,
        help="The model to save, such as lr or lr+factors. Default: the recommended one, unless "
        "it holds people's rows.",
    ),
]
Instrument = Annotated[
    str | None, Parameter(help="aq10-adult, aq10-adolescent, aq10-child, aq50, qchat10 or qchat25.")
]
ModelFile = Annotated[Path, Parameter(help="The model.asdmodel that a study saved.")]
RowsOut = Annotated[Path | None, Parameter(help="A .csv, .tsv or .xlsx file. Default: print CSV.")]
RecordingJobs = Annotated[
    int | None, Parameter(help="Threads for analysing recordings. Default: one a core.")
]
Seed = Annotated[int, Parameter(help="The same seed gives the same figures. Default: 0.")]


@Parameter(name="*", group=_READING)
@dataclass(frozen=True, kw_only=True)
class Answering:
    items: list[str] | None = None
    """The item columns in order: A,B,C or FIRST..LAST, by name or by place (3..12); or none."""
    coding: str | None = None
    """What numeric answers are: points, positions (from 1) or positions0 (from 0)."""
    encoding: str | None = None
    """Of a text file that is not UTF-8, such as cp1252 or utf-16."""
    sheet: str | None = None
    """The sheet of a workbook."""
    no_header: bool = False
    """The first row is data. The columns are then column1, column2 and so on."""


@dataclass(frozen=True, kw_only=True)
class _Outcome:
    outcome: str | None = None
    """The outcome column, or none (audit, factors)."""
    positive: list[str] | None = None
    """The outcome's value or label for the cases; several with commas."""
    outcome_source: str | None = None
    """Where the outcome came from, such as 'clinical diagnosis'. The report quotes it."""
    person: str | None = None
    """The column that says whose row it is, or 'none' if each row is another person."""


@dataclass(frozen=True, kw_only=True)
class _Features:
    features: Literal["items", "all"] | None = None
    """With 'all', models also get the covariates that pass the audit."""
    drop: list[str] | None = None
    """Columns to leave out."""
    keep: list[str] | None = None
    """Excluded columns to bring back. The result then says so at the top."""
    instrument: Instrument = None


# Help lists the last base's options first.
@Parameter(name="*", group=_READING)
@dataclass(frozen=True, kw_only=True)
class Validating(Answering, _Outcome):
    pass


@Parameter(name="*", group=_READING)
@dataclass(frozen=True, kw_only=True)
class Reading(Answering, _Features, _Outcome):
    pass


@Parameter(name="*", group=_COMPARING)
@dataclass(frozen=True, kw_only=True)
class Splitting:
    folds: int | None = None
    """Of stratified cross-validation. Default: 10."""
    repeats: int | None = None
    """Of cross-validation. Default: 10, and fewer past 2,500 people."""
    holdout: float | None = None
    """Test once on this share of people instead, such as 0.3."""
    seed: int | None = None
    """The same seed gives the same figures. Default: 0."""
    jobs: int | None = None
    """Threads to use. Default: one a core."""


@Parameter(name="*", group=_COMPARING)
@dataclass(frozen=True, kw_only=True)
class Comparing(Splitting):
    models: _Models = None
    prepare: list[str] | None = None
    """Compare with and without: factors, impute, top-5, top-5-f, top-5-correlation, corr-0.25."""
    factors: Factors = None
    threshold: str | None = None
    """Where a fitted model flags: youden (the default), or above a probability such as 0.5."""
    scheduler: str | None = None
    """Run on the trusted Dask cluster at this address. The data are sent there."""


@Parameter(name="*", group=_DECIDING)
@dataclass(frozen=True, kw_only=True)
class Deciding:
    prevalence: str | None = None
    """The share of cases where the screen would be used, as 0.02 or 2%."""
    target_sensitivity: str | None = None
    """Set the threshold to find this share of cases, as 0.9 or 90%."""
    target_specificity: str | None = None
    """The same for other people. With both, scores between the two are indeterminate."""
    subgroup: list[str] | None = None
    """Columns to give results by, beside sex and age."""


@Parameter(name="*", group=_FACTORING)
@dataclass(frozen=True, kw_only=True)
class Factoring:
    correlation: str | None = None
    """pearson, tetrachoric or polychoric. Default: what suits the columns."""
    method: str | None = None
    """minres (the default) or ml."""
    rotation: str | None = None
    """varimax (the default), oblimin, promax or none."""


@Parameter(name="*", group=_MODEL)
@dataclass(frozen=True, kw_only=True)
class Testing:
    external: Path | None = None
    """A file of other people to test the final model on. People in both files are left out."""
    external_outcome: str | None = None
    """That file's outcome column."""
    external_positive: list[str] | None = None
    """Its value or label for the cases."""
    external_coding: str | None = None
    """What its numeric answers are."""


@Parameter(name="*", group=_OUTPUT)
@dataclass(frozen=True, kw_only=True)
class Output:
    out: Path | None = None
    """A folder for the report, tables and figures."""
    json: bool = False
    """Print one JSON object instead of the summary."""


DEFAULT_ANSWERING = Answering()
DEFAULT_VALIDATING = Validating()
DEFAULT_READING = Reading()
DEFAULT_SPLITTING = Splitting()
DEFAULT_COMPARING = Comparing()
DEFAULT_DECIDING = Deciding()
DEFAULT_FACTORING = Factoring()
DEFAULT_TESTING = Testing()
DEFAULT_OUTPUT = Output()
