from pathlib import Path

import asdscreen
from asdscreen.cli._options import DEFAULT_OUTPUT, Output
from asdscreen.cli._output import run_and_show


def reproduce(
    paper: str,
    /,
    *,
    data: Path | None = None,
    jobs: int | None = None,
    output: Output = DEFAULT_OUTPUT,
) -> None:
    """Recompute a paper's figures, then try its method without leaks and on real diagnoses.

    Parameters
    ----------
    paper
        elshoky2021, nayak2025, radzi2022, khozaei2020 or all.
    data
        A folder with the files of 'asdscreen datasets list'. Default: download and cache them.
    jobs
        Threads to use. Default: one a core.
    """
    run_and_show(
        lambda progress: [
            asdscreen.reproduce_paper(paper, data=data, jobs=jobs, progress=progress)
        ],
        output,
    )
