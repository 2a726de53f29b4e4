"""Page images and the label set-up, for the tools that annotate images."""

import re
from pathlib import Path

from ifc2sheets.arguments import AnyPath
from ifc2sheets.errors import InputError
from ifc2sheets.prose import counted
from ifc2sheets.runtime.progress import Progress, silent

from ..annotations.tool_setup import SETUP
from ..options import check_dpi
from ..text import quoted

PAGE_DPI = 150  # enough to read 2 mm lettering


def write_pages(
    drawings: AnyPath, output: AnyPath, pages: str | None = None, dpi: int = PAGE_DPI, *, progress: Progress = silent
) -> list[Path]:
    """Write an image of each page, without markups, and the set-up for LabelMe, Label Studio and CVAT.

    `pages` is a choice such as "5-8,12". Annotation files that were saved in `output` are kept. Returns the images.
    Raises InputError, with nothing written, if a file, an option or the output cannot be used.
    """
    from ifc2sheets.folders.replacing import staged
    from ifc2sheets.records.lock import write_lock

    from ..documents.images import save_page
    from ..sources import open_sheets, sheet_files

    check_dpi(dpi)
    sheets = open_sheets(sheet_files(Path(drawings)))
    names = {page: f"{sheets.names[page - 1]}.png" for page in chosen_pages(pages, len(sheets.names))}
    if len({name.casefold() for name in names.values()}) < len(names):
        raise InputError(f"{drawings} has sheets whose names differ only in their suffix; keep one of each")
    with staged(Path(output), "pages") as folder:
        for done, (page, name) in enumerate(names.items()):
            progress("Rendering", done, len(names))
            save_page(sheets.pixels(sheets.extent(page, (0, 0, *sheets.size(page)), dpi)), folder / name)
        for name, content in SETUP.items():
            (folder / name).write_bytes(content().encode())
        write_lock(folder, "pages")
    return [Path(output, name) for name in names.values()]


def chosen_pages(text: str | None, count: int) -> list[int]:
    """Return the pages that a choice such as "5-8,12" names, or all if there is no choice."""
    if text is None:
        return list(range(1, count + 1))
    pages: set[int] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text).strip(",; ")):
        if not (match := re.fullmatch(r"(\d{1,9})(-(\d{1,9})?)?", part)):
            raise InputError(f"{quoted(text)} is not a choice of pages; write it as 5-8,12")
        first, last = int(match[1]), int(match[3] or (count if match[2] else match[1]))
        if not 1 <= first <= last <= count:
            raise InputError(f"There is no page {part}: the drawings have {counted(count, 'page')}")
        pages.update(range(first, last + 1))
    return sorted(pages)
