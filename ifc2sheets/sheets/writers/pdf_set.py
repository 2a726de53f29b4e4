"""Assembling the pages of the set into one PDF."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pymupdf

from ..display import Layer
from ..lettering import MUPDF
from .pdf import PdfContent, add_page
from .pdf_scripts import write_other_scripts

POINTS_PER_MM = 72 / 25.4


class PagePart(NamedTuple):
    """A drawing on a page, or the page's own frame and text."""

    pdf: PdfContent
    corner: tuple[float, float] = (0.0, 0.0)  # where on the paper its origin lies, in millimetres
    title: str = ""  # of a drawing


class SetPage(NamedTuple):
    """One sheet of the set."""

    bookmark: str
    number: str
    parts: Sequence[PagePart]


def write_pdf(path: Path, pages: Sequence[SetPage], size: tuple[float, float], title: str, author: str) -> None:
    """Write the pages at true scale, labelled with their sheet numbers, with bookmarks and with optional layers."""
    parts = [part for page in pages for part in page.parts]
    with MUPDF, pymupdf.open() as document:
        used = [layer for layer in Layer if any(layer in part.pdf.art for part in parts)]
        layers = {layer: document.add_ocg(layer.value) for layer in used}
        for page in pages:
            _add_page(document, page, size, layers)
        document.set_toc(_bookmarks(pages))
        document.set_metadata({"title": title, "author": author, "creator": "ifc2sheets"})
        labels = "".join(f"{index}<</P({page.number})>>" for index, page in enumerate(pages))
        document.xref_set_key(document.pdf_catalog(), "PageLabels", f"<</Nums[{labels}]>>")
        document.xref_set_key(document.pdf_catalog(), "ViewerPreferences", "<</PrintScaling/None>>")
        embeds_fonts = any(part.pdf.other_scripts for part in parts)
        if embeds_fonts:
            document.subset_fonts()
        garbage = 4 if embeds_fonts else 0  # level 4 merges the copies of a font
        path.write_bytes(document.tobytes(garbage=garbage, deflate=True, no_new_id=True))


def _add_page(document: Any, page: SetPage, size: tuple[float, float], layers: dict[Layer, int]) -> None:
    to_points = pymupdf.Matrix(POINTS_PER_MM, POINTS_PER_MM)
    operators = "".join(  # they count in hundredths of a millimetre
        f"q 1 0 0 1 {x * 100:.0f} {y * 100:.0f} cm\n{pdf.operators()}Q\n" for pdf, (x, y), _ in page.parts
    )
    added = add_page(
        document, [length * POINTS_PER_MM for length in size], to_points, operators, layers, compressed=True
    )
    for pdf, corner, _ in page.parts:
        write_other_scripts(added, pdf.other_scripts, pymupdf.Matrix(1, 0, 0, 1, *corner) * to_points, layers)


def _bookmarks(pages: Sequence[SetPage]) -> list[list[int | str]]:
    """Return one for each sheet, and under it one for each drawing that shares the sheet."""
    bookmarks: list[list[int | str]] = []
    for number, page in enumerate(pages, 1):
        bookmarks.append([1, page.bookmark, number])
        if len(titles := [part.title for part in page.parts if part.title]) > 1:
            bookmarks += [[2, title, number] for title in titles]
    return bookmarks
