import asdscreen
from asdscreen.cli._options import (
    DEFAULT_OUTPUT,
    DEFAULT_READING,
    DEFAULT_SPLITTING,
    File,
    Output,
    Reading,
    Splitting,
)
from asdscreen.cli._output import run_and_show


def shorten(
    file: File,
    /,
    *,
    output: Output = DEFAULT_OUTPUT,
    reading: Reading = DEFAULT_READING,
    splitting: Splitting = DEFAULT_SPLITTING,
) -> None:
    """Find the best form of each length, and the rule for stopping early."""
    options = vars(reading) | vars(splitting)
    run_and_show(
        lambda progress: [asdscreen.shorten_form(file, progress=progress, **options)],
        output,
    )
