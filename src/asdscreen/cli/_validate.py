from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import asdscreen
from asdscreen.cli._options import (
    DEFAULT_OUTPUT,
    DEFAULT_VALIDATING,
    ModelFile,
    Output,
    RecordingJobs,
    Seed,
    Validating,
)
from asdscreen.cli._output import run_and_show


def validate(
    model: ModelFile,
    file: Annotated[Path, Parameter(help="People with known outcomes: a table, or recordings.")],
    /,
    *,
    output: Output = DEFAULT_OUTPUT,
    reading: Validating = DEFAULT_VALIDATING,
    seed: Seed = 0,
    jobs: RecordingJobs = None,
) -> None:
    """Test a saved model on other people, beside the questionnaire's own cut-off."""
    opened = asdscreen.load_model(model)
    run_and_show(
        lambda progress: [
            opened.validate(file, seed=seed, jobs=jobs, progress=progress, **vars(reading))
        ],
        output,
    )
