import asdscreen
from asdscreen.cli._options import DEFAULT_COMPARING, DEFAULT_OUTPUT, Comparing, Output
from asdscreen.cli._output import run_and_show


def demo(*, output: Output = DEFAULT_OUTPUT, comparing: Comparing = DEFAULT_COMPARING) -> None:
    """Run a whole study of the built-in simulated cohort."""
    run_and_show(
        lambda progress: [asdscreen.run_demo(progress=progress, **vars(comparing))],
        [],
        output,
        default_folder="demo-study",
    )
