import asdscreen
from asdscreen.cli._options import DEFAULT_OUTPUT, DEFAULT_READING, Files, Output, Reading
from asdscreen.cli._output import run_and_show


def audit(
    *files: Files,
    strict: bool = False,
    output: Output = DEFAULT_OUTPUT,
    reading: Reading = DEFAULT_READING,
) -> int:
    """Find what would make a file's figures misleading, and people shared between files.

    Parameters
    ----------
    strict
        Exit with status 1 on a critical finding.
    """
    from asdscreen.report import write_results

    results = run_and_show(
        lambda _: asdscreen.audit_cohorts(files, **vars(reading)), output, save=write_results
    )
    return int(strict and any(result.audit.is_critical for result in results))
