"""A study's figures, as SVG."""

from asdscreen.report.figures._draw import draw, draw_figures

__all__ = ["draw", "draw_figures"]
