"""Which figures a study has."""

from asdscreen.report._verdicts import model_marks
from asdscreen.study import Study


def draw_figures(study: Study) -> dict[str, str]:
    """Give each figure's SVG by name. Any of them may be saved alone or inlined with the others."""
    if not (study.comparison or study.ranking):
        return {}
    # Imported here, so that the report of an audit does not wait for Matplotlib.
    from asdscreen.report.figures import _confusion, _heat_map, _leaderboard, _ranking, _roc
    from asdscreen.report.figures._svg import house_style, to_svg

    sheets = {}
    with house_style():
        if comparison := study.comparison:
            marks = model_marks(study)
            curves = _roc.mean_curves(comparison)
            sheets["leaderboard"] = _leaderboard.draw(comparison, marks)
            sheets["roc"] = _roc.draw_together(comparison, curves, marks)
            sheets["roc-by-model"] = _roc.draw_apart(curves)
            sheets["confusion"] = _confusion.draw(comparison)
        if ranking := study.ranking:
            sheets["ranking"] = _ranking.draw(ranking.table)
            if len(ranking.correlations) > 1:
                sheets["correlations"] = _heat_map.draw(ranking.correlations)
        for sheet in sheets.values():
            sheet.stamp(_caveat(study))
        return {name: to_svg(sheet, name) for name, sheet in sheets.items()}


def _caveat(study: Study) -> str:
    """Give what must stay with a figure that is lifted out of its report."""
    caveats = {
        "Simulated data.": study.cohort.source.simulated,
        "Circular outcome: this is not evidence of screening accuracy.": study.audit.circular,
    }
    return " ".join(words for words, applies in caveats.items() if applies)
