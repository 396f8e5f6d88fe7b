"""How the factors were found, for the methods paragraph."""

import math
from collections.abc import Iterator

from asdscreen.core import counted, listed
from asdscreen.features import N_PARALLEL_DRAWS, FactorAnalysis, Structure

KINDS = {
    "pearson": "Pearson",
    "tetrachoric": "tetrachoric",
    "polychoric": "polychoric",
    "mixed": "mixed (polychoric, polyserial and Pearson)",
}
REFERENCES = {
    "Bartlett 1950": "Bartlett MS (1950). Tests of significance in factor analysis. British "
    "Journal of Statistical Psychology 3, 77–85.",
    "Cronbach 1951": "Cronbach LJ (1951). Coefficient alpha and the internal structure of tests. "
    "Psychometrika 16, 297–334.",
    "Harman and Jones 1966": "Harman HH, Jones WH (1966). Factor analysis by minimizing residuals "
    "(minres). Psychometrika 31, 351–368.",
    "Horn 1965": "Horn JL (1965). A rationale and test for the number of factors in factor "
    "analysis. Psychometrika 30, 179–185.",
    "Jöreskog 1967": "Jöreskog KG (1967). Some contributions to maximum likelihood factor "
    "analysis. Psychometrika 32, 443–482.",
    "Kaiser and Rice 1974": "Kaiser HF, Rice J (1974). Little Jiffy, Mark IV. Educational and "
    "Psychological Measurement 34, 111–117.",
    "Olsson 1979": "Olsson U (1979). Maximum likelihood estimation of the polychoric correlation "
    "coefficient. Psychometrika 44, 443–460.",
}
_METHODS = {
    "minres": "minimum residuals (Harman and Jones 1966)",
    "ml": "maximum likelihood (Jöreskog 1967)",
}
_REPAIRS = {
    "empty-cells": "Tables that implied a perfect correlation had a continuity correction.",
    "not-positive-definite": "The matrix was not positive definite and was smoothed.",
}


def factors_methods(analysis: FactorAnalysis) -> Iterator[str]:
    if not analysis.structure:
        return
    yield from _correlations(analysis.structure)
    yield from (_REPAIRS[each.code] for each in analysis.problems if each.code in _REPAIRS)
    yield (
        f"Parallel analysis (Horn 1965), at the 95th percentile of {N_PARALLEL_DRAWS} simulated "
        f"matrices, suggested {counted(analysis.structure.suggested['parallel'], 'factor')}."
    )
    if solution := analysis.solution:
        options, n_factors = analysis.options, len(solution.factors)
        is_rotated = n_factors > 1 and options.rotation != "none"
        ending = (
            "and scored people by regression; this description was not used to fit any model"
            if solution.is_proper
            else "but the solution was improper and was not interpreted"
        )
        yield (
            f"We extracted {counted(n_factors, 'factor')} by {_METHODS[options.method]}"
            f"{f' with {options.rotation} rotation' if is_rotated else ''}, {ending}."
        )


def _correlations(structure: Structure) -> Iterator[str]:
    source = "" if structure.kind == "pearson" else " (Olsson 1979)"
    yield (
        f"Exploratory factor analysis used {KINDS[structure.kind]} correlations{source} among "
        f"{len(structure.columns)} columns in {structure.n_people:,} people"
        f"{', with pairwise deletion' if structure.is_pairwise else ' with complete values'}."
    )
    checks = {
        "sampling adequacy (Kaiser and Rice 1974)": structure.kmo,
        "the test of sphericity (Bartlett 1950)": structure.bartlett.p,
        "the items' alpha (Cronbach 1951)": structure.alpha.value,
    }
    if made := [words for words, value in checks.items() if not math.isnan(value)]:
        yield f"Pearson correlations gave {listed(made)}."
