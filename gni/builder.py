"""The build: from a building's IFC files to its folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ifc2sheets.arguments import AnyPath, as_paths
from ifc2sheets.errors import InputError
from ifc2sheets.runtime.memory import check_memory, is_shortage, shortage
from ifc2sheets.runtime.progress import Progress, silent

from .building.options import BuildOptions

if TYPE_CHECKING:
    from ifc2sheets.records import BuildingFolder


def build(
    models: AnyPath | Sequence[AnyPath],
    output: AnyPath | None = None,
    options: BuildOptions | None = None,
    *,
    progress: Progress = silent,
) -> "BuildingFolder":
    """Draw one building from its IFC files, write its folder, and return the folder's records.

    `output` defaults to `out/<first model's name>`. A folder from an earlier build is replaced only when the new
    one is complete, and keeps its reviews. `progress` is called with a step's name, the amount done and the total
    (0 if unknown). Raises InputError, with nothing written, if a file, option or the output cannot be used,
    or if there is too little memory.
    """
    options = options or BuildOptions()
    paths = list(dict.fromkeys(as_paths(models)))
    if not paths:
        raise InputError("Name at least one IFC file")
    destination = Path("out", paths[0].stem) if output is None else Path(output)

    file_bytes = sum(path.stat().st_size for path in paths if path.is_file())
    check_memory(file_bytes)

    # Imported here so that the command's help loads no heavy library, and the rest load while the files are read.
    from ifc2sheets.model.intake.sources import IfcSource, open_sources

    from .building.helpers import start_helpers_early

    sources: list[IfcSource] = []
    try:
        sources = open_sources(paths, options.mesher)
        sources[-1].when_read(lambda: start_helpers_early(file_bytes))
        from .building.steps import build_from_sources

        if not options.edits:
            return build_from_sources(sources, destination, options, progress)
        from .edits.siblings import make_siblings

        return build_from_sources(sources, destination, options, progress, make_siblings)
    except Exception as error:
        if is_shortage(error):
            raise shortage(file_bytes) from error
        raise
    finally:
        for source in sources:
            source.close()
