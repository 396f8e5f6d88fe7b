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
    weka: bool = False,
    baseline: str | None = None,
    output: Output = DEFAULT_OUTPUT,
    reading: Reading = DEFAULT_READING,
    comparing: Comparing = DEFAULT_COMPARING,
) -> None:
    """Compare the plain sum and classifiers on people whom they have not seen.

    Several files give a table of data sets by models, as in WEKA's Experimenter.

    Parameters
    ----------
    weka
        Use WEKA's reading of the file, its folds and its learners, with --seed 1 unless given.
        --repeats 1 gives the Explorer's figures.
    baseline
        The model that the others are marked better or worse than. Default: the first.
    """
    options = vars(reading) | vars(comparing)
    options.update(weka=weka, baseline=baseline)
    run_and_show(
        lambda progress: [
            asdscreen.compare_files(files, progress=progress, **options)
            if len(files) > 1
            else asdscreen.compare_models(files[0], progress=progress, **options)
        ],
        output,
    )
