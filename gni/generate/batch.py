"""Writing designs to files, one or many."""

from contextlib import closing
from functools import partial
from pathlib import Path

from ifc2sheets.arguments import AnyPath, check_range
from ifc2sheets.folders.replacing import staged
from ifc2sheets.records.base import as_line, read_record
from ifc2sheets.records.lock import write_lock
from ifc2sheets.runtime.cluster import in_worker, on_cores
from ifc2sheets.runtime.progress import Progress, silent

from .design import Design
from .designing.designer import draw_design
from .recipe import Recipe, load_recipe
from .writing.elements import ifc_text

FOLDER_KIND = "generated"
MOST_BUILDINGS = 100_000  # as many as a corpus takes
BATCH = 4  # buildings in one job
FEWEST_FOR_WORKERS = 12  # fewer are written in the time that workers take to start


def write_design(design: Design, path: AnyPath) -> Path:
    """Write a design as an IFC file, and beside it as `<name>.design.json`. Return the IFC file's path."""
    model, text = Path(path), ifc_text(design)
    model.parent.mkdir(parents=True, exist_ok=True)
    model.write_bytes(text.encode("ascii"))
    model.with_suffix(".design.json").write_bytes(as_line(design))
    return model


def read_design(path: AnyPath) -> Design:
    """Read a design file. Raises InputError if it is not a whole design."""
    return read_record(Path(path), Design)


def generate(
    count: int,
    output: AnyPath,
    *,
    seed: int = 0,
    kind: str | None = None,
    recipe: AnyPath | None = None,
    progress: Progress = silent,
) -> list[Path]:
    """Write the first buildings of a seed into a folder, and return their IFC files."""
    check_range("The count", count, 1, MOST_BUILDINGS)
    check_range("The seed", seed, 0, 2**63)
    loaded, folder, names = load_recipe(recipe), Path(output), dict[int, str]()
    batches = [range(start, min(start + BATCH, count)) for start in range(0, count, BATCH)]
    with staged(folder, FOLDER_KIND) as stage:
        write = partial(_write_batch, stage, seed, kind, loaded)
        if count >= FEWEST_FOR_WORKERS:
            results = on_cores(partial(in_worker, write), batches, None)
        else:
            results = (write(batch) for batch in batches)
        progress("Generating", 0, count)
        with closing(results):
            for written in results:
                names |= written
                progress("Generating", len(names), count)
        write_lock(stage, FOLDER_KIND)
    return [folder / names[number] for number in range(count)]


def _write_batch(folder: Path, seed: int, kind: str | None, recipe: Recipe, numbers: range) -> dict[int, str]:
    designs = {number: draw_design(seed, number, kind=kind, recipe=recipe) for number in numbers}
    return {number: write_design(each, folder / f"{each.building_id}.ifc").name for number, each in designs.items()}
