"""A study's figures, as SVG."""

from asdscreen.report.figures._draw import caveat_of, draw, draw_figures, draw_spectrogram

__all__ = [
    "caveat_of",
    "draw",
    "draw_figures",
    "draw_spectrogram",
]
