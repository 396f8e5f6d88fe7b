"""The cohort and what every layer shares: errors, limits, words and atomic writes."""

from asdscreen.core import _policy as policy
from asdscreen.core._arrays import Bools, Floats, Ints
from asdscreen.core._cluster import connect
from asdscreen.core._cohort import (
    NO_OUTCOME,
    OVERSAMPLED,
    WITHOUT_OUTCOME,
    Cohort,
    Column,
    Copies,
    Exclusion,
    InformativeBlanks,
    InvalidCells,
    LeftOut,
    Outcome,
    Role,
    TotalCheck,
)
from asdscreen.core._cry_table import is_cry_feature, is_cry_table, is_recording_detail
from asdscreen.core._errors import (
    OPTION,
    AsdscreenError,
    InputError,
    OutputError,
    Question,
    settled,
)
from asdscreen.core._instrument import Instrument, ItemSum
from asdscreen.core._limits import (
    BYTE_LIMIT,
    CATEGORY_LIMIT,
    CELL_LIMIT,
    COLUMN_LIMIT,
    LEVEL_LIMIT,
    ROW_LIMIT,
    SHEET_LIMIT,
)
from asdscreen.core._origin import (
    FUNCTIONS,
    Origin,
    file_fingerprint,
    file_sha256,
    fingerprint,
    model_fingerprint,
)
from asdscreen.core._output import (
    RESULTS,
    check_file,
    check_folder,
    new_folder_name,
    staged_file,
    staged_folder,
)
from asdscreen.core._people import People, summarise_people
from asdscreen.core._progress import Progress, no_progress
from asdscreen.core._table import Repair, RepairKind, Source, Table
from asdscreen.core._words import counted, listed, printable, quoted, suggestion

__all__ = [
    "BYTE_LIMIT",
    "CATEGORY_LIMIT",
    "CELL_LIMIT",
    "COLUMN_LIMIT",
    "FUNCTIONS",
    "LEVEL_LIMIT",
    "NO_OUTCOME",
    "OPTION",
    "OVERSAMPLED",
    "RESULTS",
    "ROW_LIMIT",
    "SHEET_LIMIT",
    "WITHOUT_OUTCOME",
    "AsdscreenError",
    "Bools",
    "Cohort",
    "Column",
    "Copies",
    "Exclusion",
    "Floats",
    "InformativeBlanks",
    "InputError",
    "Instrument",
    "Ints",
    "InvalidCells",
    "ItemSum",
    "LeftOut",
    "Origin",
    "Outcome",
    "OutputError",
    "People",
    "Progress",
    "Question",
    "Repair",
    "RepairKind",
    "Role",
    "Source",
    "Table",
    "TotalCheck",
    "check_file",
    "check_folder",
    "connect",
    "counted",
    "file_fingerprint",
    "file_sha256",
    "fingerprint",
    "is_cry_feature",
    "is_cry_table",
    "is_recording_detail",
    "listed",
    "model_fingerprint",
    "new_folder_name",
    "no_progress",
    "policy",
    "printable",
    "quoted",
    "settled",
    "staged_file",
    "staged_folder",
    "suggestion",
    "summarise_people",
]
