import asdscreen
from asdscreen.cli._options import (
    DEFAULT_COMPARING,
    DEFAULT_DECIDING,
    DEFAULT_FACTORING,
    DEFAULT_OUTPUT,
    DEFAULT_READING,
    DEFAULT_TESTING,
    Comparing,
    Deciding,
    Factoring,
    File,
    Output,
    Reading,
    SaveModel,
    Testing,
)
from asdscreen.cli._output import run_and_show


def study(
    file: File,
    /,
    *,
    output: Output = DEFAULT_OUTPUT,
    reading: Reading = DEFAULT_READING,
    comparing: Comparing = DEFAULT_COMPARING,
    factoring: Factoring = DEFAULT_FACTORING,
    deciding: Deciding = DEFAULT_DECIDING,
    save_model: SaveModel = None,
    testing: Testing = DEFAULT_TESTING,
) -> None:
    """Audit a file, rank and factor its items, compare classifiers and write a report.

    The results go to a new folder named after the file, unless --out names one.
    """
    options = vars(reading) | vars(comparing) | vars(factoring) | vars(deciding) | vars(testing)
    run_and_show(
        lambda progress: [
            asdscreen.run_study(file, progress=progress, save_model=save_model, **options)
        ],
        output,
        default_folder=f"{file.stem}-study",
    )
