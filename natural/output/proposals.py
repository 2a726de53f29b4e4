"""Adding proposed shapes to a folder of page images."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ifc2sheets.arguments import AnyPath, as_paths, check_range
from ifc2sheets.errors import InputError
from ifc2sheets.prose import some
from ifc2sheets.runtime.progress import Progress, silent

from ..annotations.comments import with_standard_labels, without_comments
from ..annotations.shapes import DrawnShape
from ..mistakes import Findings

if TYPE_CHECKING:
    from ..documents.sheets import Sheets


@dataclass(frozen=True)
class Proposals:
    """What one call of `write_proposals` added."""

    counts: dict[str, int]
    """The number of new shapes for each word, such as "window"."""
    warnings: list[str]


def write_proposals(
    drawings: AnyPath,
    folder: AnyPath,
    annotations: AnyPath | Sequence[AnyPath] = (),
    *,
    scale: float | None = None,
    progress: Progress = silent,
) -> Proposals:
    """Propose shapes for the pages that `write_pages` put in a folder, as LabelMe files and Label Studio tasks.

    The proposals build on the folder's LabelMe files, and are added to them. `annotations` in any known format take
    the place of those files on the pages that they mark. `scale` is 100 for 1:100, and serves the drawings
    that state none. Raises InputError if a file cannot be used.
    """
    # Imported here so that the command's help loads no heavy library.
    from ..annotations.readers import annotation_files
    from ..proposals.proposer import propose
    from ..sources import open_sheets, sheet_files
    from .page_files import PageFile, write_label_studio_tasks

    check_range("scale", scale, 1, 5000, optional=True)
    sheets, folder = open_sheets(sheet_files(Path(drawings))), Path(folder)
    images = {page: folder / f"{name}.png" for page, name in enumerate(sheets.names, 1)}
    pages = [page for page, image in images.items() if image.is_file()]
    if not pages:
        raise InputError(f"{folder} holds no page of {drawings}; write the pages there first")
    saved = [path for image in images.values() if (path := image.with_suffix(".json")).is_file()]
    named = [file for path in as_paths(annotations) for file in annotation_files(path)]
    in_folder = _read_shapes(saved, sheets, progress)
    given = _read_shapes([file for file in named if file.resolve() not in map(Path.resolve, saved)], sheets, progress)
    files = {page: PageFile(images[page], page, sheets.size(page)) for page in pages}
    given_pages = {shape.page for shape in given}
    for page in given_pages & files.keys():
        files[page].start_from([shape for shape in given if shape.page == page])
    existing = given + [shape for shape in in_folder if shape.page not in given_pages]
    offered = [shape for file in files.values() for shape in file.offered]
    proposed = propose(sheets, pages, existing, offered, progress, scale)
    for page, file in files.items():
        file.withdraw([shape for shape in proposed.withdrawn if shape.page == page])
        file.add([shape for shape in proposed.new if shape.page == page])
        file.save()
    kept = [shape for shape in existing if shape not in proposed.withdrawn]
    write_label_studio_tasks(folder, list(files.values()), kept + proposed.new)
    warnings = list(proposed.reasons)
    if scale and (unknown := [sheets.files[page - 1].name for page in pages if sheets.inch(page) is None]):
        warnings.append(
            f"{some(unknown)}: the image states no resolution, so its doors tell the scale, and not --scale"
        )
    if resized := [file.path.name for file in files.values() if file.is_of_another_size]:
        warnings.append(f"{some(resized)}: made on an image of another size; to edit them, use the earlier --dpi")
    return Proposals(dict(Counter(shape.text.split()[0] for shape in proposed.new)), warnings)


def _read_shapes(files: list[Path], sheets: "Sheets", progress: Progress) -> list[DrawnShape]:
    """Only a file that does not fit the drawings stops the work. The import reports the other mistakes."""
    from ..annotations.placing import place_on_sheets
    from ..sources import read_shapes

    findings = Findings()
    shapes = without_comments(read_shapes(files, sheets, findings, progress)[0], findings)
    shapes = place_on_sheets(shapes, sheets, findings)
    findings.raise_mistakes()
    return [shape for shape in with_standard_labels(shapes, findings) if shape.points]
