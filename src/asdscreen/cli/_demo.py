import asdscreen
from asdscreen.cli._options import (
    DEFAULT_COMPARING,
    DEFAULT_DECIDING,
    DEFAULT_OUTPUT,
    Comparing,
    Deciding,
    Output,
    SaveModel,
)
from asdscreen.cli._output import run_and_show


def demo(
    *,
    output: Output = DEFAULT_OUTPUT,
    comparing: Comparing = DEFAULT_COMPARING,
    deciding: Deciding = DEFAULT_DECIDING,
    save_model: SaveModel = None,
) -> None:
    """Run a whole study of the built-in simulated cohort."""
    run_and_show(
        lambda progress: [
            asdscreen.run_demo(
                progress=progress, save_model=save_model, **vars(comparing), **vars(deciding)
            )
        ],
        output,
        default_folder="demo-study",
    )
