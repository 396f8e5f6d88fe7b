"""The body of a report as a Word file, with real tables, ready to paste into a manuscript."""

import io
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from asdscreen.core import printable
from asdscreen.report._advice import advised
from asdscreen.report._body import Body
from asdscreen.report._format import estimate, typeset
from asdscreen.report._part import Exhibit, Grid, Picture, Statement

_PAGE, _MARGIN = (Mm(210), Mm(297)), Mm(20)
_TEXT_WIDTH = _PAGE[0] - 2 * _MARGIN
_NO_BANDS = {qn("w:val"): "0620", qn("w:noHBand"): "1"}
_COLOURS = {"critical": RGBColor(0xA1, 0x1D, 0x12), "warning": RGBColor(0x7D, 0x52, 0x00)}


def write_word(
    title: str, body: Body, images: Mapping[str, bytes], footer: str, path: Path
) -> None:
    """`images` has each of the body's pictures as PNG."""
    writer, verdict = _Writer(title, images, footer), body.verdict
    writer.heading(verdict.heading, verdict.tone)
    writer.paragraph(verdict.text)
    if figures := verdict.figures:
        row = [*map(estimate, figures.values())]
        writer.add(Grid(verdict.rule, [*figures], [row], "Brackets hold 95% intervals.", n_words=0))
    opening: list[Exhibit] = [*verdict.alarms, verdict.picture]
    for exhibit in opening:
        writer.add(exhibit)
    for chapter, exhibits in body.chapters.items():
        writer.heading(chapter)
        for exhibit in exhibits:
            writer.add(exhibit)
    writer.heading("Methods")
    writer.paragraph(body.methods.paragraph)
    writer.heading("References")
    for reference in body.methods.references:
        writer.paragraph(reference, "Bibliography")
    writer.document.save(str(path))


class _Writer:
    def __init__(self, title: str, images: Mapping[str, bytes], footer: str) -> None:
        self.document: Any = Document()
        self._images, self._numbers = images, Counter[str]()
        about = self.document.core_properties
        about.title, about.author, about.comments = printable(title)[:255], "asdscreen", ""
        [page] = self.document.sections
        page.page_width, page.page_height = _PAGE
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
        page.footer.paragraphs[0].text = footer
        styles = self.document.styles
        styles["Normal"].font.name, styles["Normal"].font.size = "Arial", Pt(10)
        for name, size, after in (
            ("Table Text", 8, 1),
            ("Note", 8.5, 10),
            ("Bibliography", 9, 3),
        ):
            style = styles.add_style(name, styles["Normal"].type)
            style.base_style, style.font.size = styles["Normal"], Pt(size)
            style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(after), 1
        self.paragraph(title, "Title")

    def paragraph(self, text: str, style: str | None = None) -> Any:
        return self.document.add_paragraph(printable(advised(text)), style)

    def heading(self, text: str, tone: str = "plain") -> None:
        self.paragraph(text, "Heading 1").runs[0].font.color.rgb = _COLOURS.get(tone)

    def add(self, exhibit: Exhibit) -> None:
        if isinstance(exhibit, Statement):
            self._statement(exhibit)
        elif isinstance(exhibit, Grid):
            self._table(exhibit)
        else:
            self._picture(exhibit)

    def _statement(self, statement: Statement) -> None:
        paragraph = self.document.add_paragraph()
        label = paragraph.add_run(f"{statement.label}. ")
        label.bold, label.font.color.rgb = True, _COLOURS.get(statement.tone)
        paragraph.add_run(printable(advised(statement.text)))

    def _caption(self, kind: str, text: str) -> Any:
        self._numbers[kind] += 1
        return self.paragraph(f"{kind} {self._numbers[kind]}. {text}", "Caption")

    def _picture(self, picture: Picture) -> None:
        shape = self.document.add_picture(io.BytesIO(self._images[picture.name]), _TEXT_WIDTH)
        shape._inline.docPr.set("descr", printable(picture.caption))
        self.document.paragraphs[-1].paragraph_format.keep_with_next = True
        self._caption("Figure", picture.caption)

    def _table(self, grid: Grid) -> None:
        self._caption("Table", grid.caption).paragraph_format.keep_with_next = True
        table = self.document.add_table(0, len(grid.headers), "Light Shading")
        table._tbl.tblPr.find(qn("w:tblLook")).attrib.update(_NO_BANDS)
        lines = [grid.headers, *grid.rows]
        if grid.is_wide:
            words = grid.n_words
            lines = [
                [*row[:words], *(c.replace(" (", "\n(") for c in row[words:])] for row in lines
            ]
        widths = [
            max(len(part) for line in lines for part in line[n].split("\n")) + 4
            for n in range(len(grid.headers))
        ]
        for column, width in zip(table.columns, widths, strict=True):
            column.width = int(_TEXT_WIDTH * width / sum(widths))
        style_id = self.document.styles["Table Text"].style_id
        for number, line in enumerate(lines):
            for place, (cell, text) in enumerate(zip(table.add_row().cells, line, strict=True)):
                [paragraph], is_figure = cell.paragraphs, place >= grid.n_words
                paragraph._p.style = style_id  # Looking the style up for each cell is slow.
                run = paragraph.add_run(typeset(text) if is_figure and number else printable(text))
                run.bold = not number
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_figure else None
                paragraph.paragraph_format.keep_with_next = True
        header = OxmlElement("w:tblHeader", {qn("w:val"): "true"})
        table.rows[0]._tr.get_or_add_trPr().append(header)
        self.paragraph(grid.note, "Note")
