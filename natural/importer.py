"""The import: from published drawings and their annotations to a building folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ifc2sheets.arguments import AnyPath, as_paths
from ifc2sheets.runtime.progress import Progress, silent

from .mistakes import Findings
from .options import ImportOptions

if TYPE_CHECKING:
    from ifc2sheets.records import BuildingFolder


def import_drawings(
    drawings: AnyPath,
    annotations: AnyPath | Sequence[AnyPath] | None = None,
    output: AnyPath | None = None,
    options: ImportOptions | None = None,
    *,
    progress: Progress = silent,
) -> "BuildingFolder":
    """Write the building folder of an annotated drawing set, and return the folder's records.

    `drawings` is a PDF or a folder of PNG and JPEG sheets. `annotations` are files or folders in any of the known
    formats, and default to the PDF's own markups or the files beside the sheets. `output` defaults to
    `out/<the drawings' name>`. Raises AnnotationError with all the mistakes in the annotations, or InputError if a
    file, an option or the output cannot be used. Nothing is written in either case.
    """
    # Imported here so that the command's help loads no heavy library.
    from ifc2sheets.folders.replacing import check_replaceable, staged
    from ifc2sheets.records import BuildingFolder

    from .interpret.extents import check_against_walls
    from .interpret.giveaways import remove_giveaways
    from .interpret.layout import find_sideways, lay_out
    from .interpret.targets import AnnotatedBuilding
    from .output.folder import write_folder
    from .output.photographs import find_photographs
    from .proposals.survey.pages import Survey
    from .sources import gather_sources, name_of

    options, findings = options or ImportOptions(), Findings()
    annotation_paths = [] if annotations is None else as_paths(annotations)
    destination = Path("out", name_of(Path(drawings))) if output is None else Path(output)
    check_replaceable(destination, "building")
    photographs = find_photographs(options.exterior, options.interior)
    sources = gather_sources(Path(drawings), annotation_paths, options, findings, progress)
    crops = lay_out(sources.shapes, sources.sheets, findings)
    progress("Checking", 0, 0)
    find_sideways(crops, sources.sheets, findings)
    annotated = AnnotatedBuilding.of(crops, findings)
    findings.raise_mistakes()
    check_against_walls(annotated.lines, sources.sheets, Survey(sources.sheets, None, []).walls_in, findings)
    remove_giveaways(crops, annotated.lines, sources.sheets, sources.manifest.auto_blank)
    with staged(destination, "building") as folder:
        building, targets = write_folder(folder, sources, crops, annotated, photographs, findings, progress)
    return BuildingFolder(destination, building, targets)
