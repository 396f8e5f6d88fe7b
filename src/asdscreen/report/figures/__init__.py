"""Figures, as SVG. Each subject has a module, whose `draw_*` functions give a `Canvas`."""

from asdscreen.report.figures._draw import caveat_of, draw, draw_images, draw_spectrogram

__all__ = ["caveat_of", "draw", "draw_images", "draw_spectrogram"]
