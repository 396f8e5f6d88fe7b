import asdscreen
from asdscreen.cli._options import (
    DEFAULT_COMPARING,
    DEFAULT_OUTPUT,
    DEFAULT_READING,
    Comparing,
    Files,
    Output,
    Reading,
)
from asdscreen.cli._output import run_and_show


def compare(
    *files: Files,
    output: Output = DEFAULT_OUTPUT,
    reading: Reading = DEFAULT_READING,
    comparing: Comparing = DEFAULT_COMPARING,
) -> None:
    """Compare the plain sum and classifiers on people whom they have not seen."""
    options = vars(reading) | vars(comparing)
    run_and_show(
        lambda progress: [
            asdscreen.compare_models(file, progress=progress, **options) for file in files
        ],
        files,
        output,
    )
