"""A study's figures, as SVG."""

from asdscreen.report.figures._draw import draw_figures

__all__ = ["draw_figures"]
