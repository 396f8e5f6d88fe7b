"""Some seconds of one recording, with its cry units marked."""

import numpy as np

from asdscreen.report.figures._sheet import MUTED, VERMILION, WIDTH, Scale, Sheet
from asdscreen.study.cries import RANGE_DB, TOP_HZ, Spectrogram

_LEFT, _RIGHT, _TOP, _BOTTOM = 36, WIDTH - 8, 34, 174


def draw(shown: Spectrogram) -> Sheet:
    title = "A simulated recording" if shown.is_simulated else "One recording"
    sheet = Sheet(_BOTTOM + 28, f"{title} as a spectrogram, with its cry units marked.")
    sheet.text(_LEFT, 8, f"{title}, with a bar over each cry unit", weight="bold")
    x, y = Scale(shown.start, shown.end, _LEFT, _RIGHT), Scale(0, TOP_HZ, _BOTTOM, _TOP)
    width, height = sheet.figure.get_size_inches() * 72
    place = (
        _LEFT / width,
        1 - _BOTTOM / height,
        (_RIGHT - _LEFT) / width,
        (_BOTTOM - _TOP) / height,
    )
    picture = sheet.figure.add_axes(place, xticks=[], yticks=[], zorder=-1)
    picture.imshow(
        shown.levels, "Greys", vmin=-RANGE_DB, origin="lower", aspect="auto", interpolation="none"
    )
    starts, ends = x(shown.units.T)
    sheet.boxes(starts, _TOP - 9, ends - starts, 5, facecolors=VERMILION)
    edges = np.r_[starts, ends]
    sheet.segments(edges, _TOP - 9, edges, _BOTTOM, VERMILION, linewidth=0.5)
    for second in np.arange(np.ceil(shown.start), shown.end):
        sheet.text(x(second), _BOTTOM + 8, f"{second:.0f}", "center", color=MUTED)
    for hz in range(0, TOP_HZ + 1, 1000):
        sheet.text(_LEFT - 4, y(hz), f"{hz // 1000}", "right", color=MUTED)
    sheet.text((_LEFT + _RIGHT) / 2, _BOTTOM + 22, "Seconds", "center")
    sheet.text(9, (_TOP + _BOTTOM) / 2, "Frequency (kHz)", "center", rotation=90)
    return sheet
