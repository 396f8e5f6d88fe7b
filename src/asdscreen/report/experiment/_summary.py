"""What several files' comparisons come to, in sentences."""

from collections.abc import Iterator, Mapping

from asdscreen.audit import Severity
from asdscreen.report._statement import Statement
from asdscreen.report.experiment._grids import grids
from asdscreen.study import Experiment, Study


def alarms(studies: Mapping[str, Study]) -> Iterator[Statement]:
    for name, study in studies.items():
        if circular := study.audit.circular:
            yield Statement("Circular outcome", f"{name}: {circular.message}", "critical")
    for name, study in studies.items():
        for finding in study.audit.findings:
            if finding.severity is Severity.CRITICAL and finding is not study.audit.circular:
                yield Statement("Critical finding", f"{name}: {finding.message}", "critical")
            elif finding.code == "differs-from-weka":
                yield Statement("Unlike WEKA", f"{name}: {finding.message}", "warning")
            elif finding.code == "too-good":
                yield Statement("Unusually accurate", f"{name}: {finding.message}", "warning")


def tallies(experiment: Experiment) -> Iterator[Statement]:
    for grid in grids(experiment):
        counts = grid.verdicts.stack().value_counts()
        better, same, worse = (counts.get(k, 0) for k in ("better", "no clear difference", "worse"))
        yield Statement(
            grid.title.partition(",")[0],
            f"Of {better + same + worse:,} tests against {experiment.baseline}, {better:,} found "
            f"another model better and {worse:,} found it worse.",
        )
