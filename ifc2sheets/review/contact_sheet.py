"""The contact sheet: the review page's queue as a PDF."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pymupdf

from ..arguments import AnyPath
from ..errors import InputError
from ..folders.exclusive import naming_full_disk
from ..records.lock import OUTSIDE_LOCK
from ..runtime.progress import Progress, silent
from ..sheets.lettering import MUPDF
from .building_review import BuildingReview
from .cards import COLUMNS, HEIGHT, MARGIN, ROWS, WIDTH, CardPainter, ContactPage, lay_out
from .wording import component_label, drawing_title

SUMMARY_LINE_LETTERS = 160  # as many as fit across the page
EXTRA_VIEW = ": an extra view, added for windows and doors that the main drawings miss"
GUIDE = """\
Each card shows one thing in every drawing where it appears. Flagged things come first. Pink is its region and the \
dot its anchor; turquoise is its gap in the wall; orange is what hides it; an arrow is a direction of view. Check that \
it is the same thing throughout, and that the verdict is fair. Tick what is wrong, then record it by the card's code:
    ifc2sheets review DIR --reject CODE --note "why"
    ifc2sheets review DIR --reject CODE@DRAWING --note "wrong in this drawing only"
    ifc2sheets review DIR --accept building
The last line accepts all that you did not reject."""


def write_contact_sheet(folder: AnyPath, path: AnyPath, *, progress: Progress = silent) -> int:
    """Write a building's review queue as a PDF, and return its number of pages.

    Raises InputError if the folder cannot be read, or the path is not a PDF outside the folder's lock.
    """
    review, output = BuildingReview(folder), Path(path)
    root = review.folder.path.resolve()
    if output.suffix.lower() != ".pdf":
        raise InputError(f"{output} does not end in .pdf")
    if output.resolve().is_relative_to(root) and output.resolve().relative_to(root).parts[0] not in OUTSIDE_LOCK:
        raise InputError(f"{output} would break the building folder's lock; write it elsewhere, or in its reviews/")
    cells = lay_out(review)
    with MUPDF, pymupdf.open() as document:
        _front_pages(document, review)
        bookmarks = [[1, "Summary", 1]]
        cards, pages = CardPainter(review, cells, progress), defaultdict(list)
        for cell in cells:
            pages[cell.place // (COLUMNS * ROWS)].append(cell)
        for done, page_cells in pages.items():
            progress("Writing pages", done, len(pages))
            page = ContactPage(document, review.folder.building.building_id)
            for cell in page_cells:
                cards.draw(page, cell)
            page.close()
            bookmarks.append([1, f"{page_cells[0].subject.label} …", len(document)])
        document.set_toc(bookmarks)
        document.set_metadata({"title": f"Review of {review.folder.building.building_id}", "creator": "ifc2sheets"})
        document.subset_fonts()
        output.parent.mkdir(parents=True, exist_ok=True)
        partial = output.with_name(f".{output.name}.partial")
        try:
            with naming_full_disk(output):
                partial.write_bytes(document.tobytes(garbage=1, deflate=True, deflate_images=True, no_new_id=True))
            partial.replace(output)
        finally:
            partial.unlink(missing_ok=True)
        return len(document)


def _front_lines(review: BuildingReview) -> Iterator[tuple[str, bool]]:
    """Yield each line of the summary, and whether it is a heading."""
    building = review.folder.building
    yield from ((line, False) for line in [*review.summary().splitlines(), "", *GUIDE.splitlines()])
    drawings = [
        f"{drawing_title(drawing)} ({drawing_id}){EXTRA_VIEW if drawing.supplementary else ''}"
        for drawing_id, drawing in review.drawings.items()
    ]
    parts = {"Warnings": building.warnings, "Drawings": drawings}
    for status, heading in (("failed", "Failed"), ("excluded", "Left out")):
        parts[heading] = [
            f"{component_label(component)} ({component.entity_id}): {component.reason}"
            for component in building.components
            if component.status == status
        ]
    for heading, lines in parts.items():
        yield from (("", False), (heading, True), *((line, False) for line in lines or ["None."]))


def _front_pages(document: Any, review: BuildingReview) -> None:
    building, text_width = review.folder.building, WIDTH - 2 * MARGIN
    page, y = ContactPage(document, building.building_id), MARGIN + 46
    page.write(MARGIN, MARGIN + 20, f"Review of {building.name or building.building_id}", 20, text_width, bold=True)
    for text, bold in _front_lines(review):
        for line in textwrap.wrap(text, SUMMARY_LINE_LETTERS) or [""]:
            if y > HEIGHT - MARGIN - 12:
                page.close()
                page, y = ContactPage(document, building.building_id), MARGIN + 10
            page.write(MARGIN, y, line, 11 if bold else 9.5, text_width, bold=bold)
            y += 14
    page.close()
