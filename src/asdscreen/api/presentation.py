"""What an interface needs, beside the analyses, to ask for data and to show results."""

from pathlib import Path

from asdscreen.api._models import ScreeningModel
from asdscreen.audio import is_recording
from asdscreen.instruments import FORMS, Form, find_form
from asdscreen.report import REPORT, WORD_REPORT, add_filters, advice_worded_by
from asdscreen.screening.models import Input
from asdscreen.screening.scoring import meant_for

__all__ = [
    "FORMS",
    "REPORT",
    "WORD_REPORT",
    "Form",
    "Input",
    "add_filters",
    "advice_worded_by",
    "find_form",
    "form_for",
    "is_recording",
    "meant_for",
    "spectrogram",
]


def form_for(model: ScreeningModel) -> Form | None:
    return model._model.schema.form


def spectrogram(model: ScreeningModel, recording: Path) -> str:
    """Draw a recording as SVG, with the cries that the model finds in it."""
    from asdscreen.report.figures import draw_spectrogram
    from asdscreen.study.cries import make_spectrogram

    return draw_spectrogram(make_spectrogram(recording, model.cry_settings))
