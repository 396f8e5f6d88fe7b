"""Running every check."""

from collections.abc import Callable, Iterator

from asdscreen.audit._ages import check_ages
from asdscreen.audit._categories import check_categories, check_rare_categories
from asdscreen.audit._copies import check_copies
from asdscreen.audit._excluded import check_excluded, check_kept
from asdscreen.audit._finding import Audit, Finding
from asdscreen.audit._impossible import check_impossible
from asdscreen.audit._keying import check_keying
from asdscreen.audit._label_block import check_label_block
from asdscreen.audit._missing import check_missing
from asdscreen.audit._patterns import check_patterns
from asdscreen.audit._recording_confound import check_recording_confound
from asdscreen.audit._repeated_people import check_repeated_people
from asdscreen.audit._sample_size import check_sample_size
from asdscreen.audit._too_good import flag_good_scores
from asdscreen.audit._totals import check_totals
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
    check_repeated_people,
    check_copies,
    check_impossible,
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
    return flag_good_scores(audit)
