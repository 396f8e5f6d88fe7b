"""Running every check."""

from collections.abc import Callable, Iterator

from asdscreen.audit._answers import check_keying, check_patterns
from asdscreen.audit._columns import (
    check_categories,
    check_excluded,
    check_kept,
    check_rare_categories,
)
from asdscreen.audit._design import (
    check_relatives,
    check_verification,
    check_weights,
    flag_confounding,
)
from asdscreen.audit._finding import Audit, Finding
from asdscreen.audit._outcome import check_label_block, check_recording_confound, flag_good_scores
from asdscreen.audit._people import check_copies, check_repeated_people, check_sample_size
from asdscreen.audit._values import (
    check_ages,
    check_impossible,
    check_missing,
    check_totals,
    check_zero_totals,
)
from asdscreen.audit._weka import check_weka
from asdscreen.audit.circular import check_circular
from asdscreen.core import Cohort

# Findings of one severity keep this order, so a circular outcome comes first.
_CHECKS: tuple[Callable[[Cohort], Iterator[Finding]], ...] = (
    check_circular,
    check_kept,
    check_recording_confound,
    check_weka,
    check_patterns,
    check_label_block,
    check_totals,
    check_excluded,
    check_verification,
    check_weights,
    check_repeated_people,
    check_relatives,
    check_copies,
    check_impossible,
    check_zero_totals,
    check_ages,
    check_keying,
    check_sample_size,
    check_missing,
    check_categories,
    check_rare_categories,
)
_NEED_AN_OUTCOME = (
    check_circular,
    check_recording_confound,
    check_label_block,
    check_sample_size,
    check_rare_categories,
)


def run_audit(cohort: Cohort) -> Audit:
    """Check a cohort for whatever would make figures from it misleading."""
    checks = [check for check in _CHECKS if cohort.has_outcome or check not in _NEED_AN_OUTCOME]
    audit = Audit(cohort, ()).adding(*(finding for check in checks for finding in check(cohort)))
    return flag_confounding(flag_good_scores(audit))
