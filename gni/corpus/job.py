"""One building's job: the build, its thumbnails and its counts. This runs in the building's own process."""

import os
import pkgutil
import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from PIL import Image, ImageOps

from ifc2sheets.errors import InputError
from ifc2sheets.records import BuildingFolder, Drawing, read_building
from ifc2sheets.records.base import Record
from ifc2sheets.records.lock import LOCK, sha256
from ifc2sheets.records.reviews import LOG

from ..builder import build
from ..options import BuildOptions
from .folder import BUILDINGS, THUMBNAILS, WORK
from .index import Entry, Thumbnail

THUMBNAIL_SIDE = 640
LONGEST_WAIT_FOR_KERNELS_S = 120
PACKING = 6  # about how much smaller an .ifczip is than its model


class Job(Record):
    entry: Entry
    """What is known before it runs."""
    corpus: Path
    models: list[bytes]
    """Paths as `os.fsencode` gives them. There are none where the building stands, and only its entry is stale."""
    options: dict[str, Any]
    supply: str | None
    time_limit: float
    memory_limit: float | None
    threads: int | None = None

    def size(self) -> int:
        """Return about how many bytes of IFC it reads."""
        paths = (Path(os.fsdecode(path)) for path in self.models)
        return sum(path.stat().st_size * (PACKING if path.suffix.lower() == ".ifczip" else 1) for path in paths)


class CompilingTurn:
    """Takes a build's progress, to let one process compile the kernels while the others wait to load them."""

    def __init__(self, path: Path) -> None:
        self._path, self._has_asked, self._is_mine = path, False, False

    def __call__(self, step: str, done: int, total: int) -> None:
        if step.startswith("Compiling") and not self._has_asked:
            self._has_asked = True
            try:
                with self._path.open("x") as file:
                    self._is_mine = file.write(str(os.getpid())) > 0
            except FileExistsError:
                self._wait()
        elif step == "Drawing" and done and self._is_mine:
            self._path.unlink(missing_ok=True)
            self._is_mine = False

    def _wait(self) -> None:
        deadline = time.monotonic() + LONGEST_WAIT_FOR_KERNELS_S
        with suppress(FileNotFoundError):
            while time.monotonic() < deadline and psutil.pid_exists(int(self._path.read_text() or os.getpid())):
                time.sleep(0.1)


def do(job: Job) -> Entry:
    """Return the entry of the built building. Raises InputError if it cannot be built."""
    if not (job.corpus / WORK).is_dir():
        raise InputError(f"The worker cannot see {job.corpus}; a cluster needs it on a file system that all share")
    path = job.corpus / BUILDINGS / job.entry.building_id
    models, turn = [os.fsdecode(model) for model in job.models], CompilingTurn(job.corpus / WORK / "compiling")
    folder = build(models, path, BuildOptions(**job.options), progress=turn) if models else read_building(path)
    building, supply, notes = folder.building, None, []
    reviews = sha256(path / LOG) if (path / LOG).is_file() else None
    if job.supply:
        try:
            supply = pkgutil.resolve_name(job.supply)(path)
        except Exception as error:  # the drawings are good all the same
            notes.append(f"Its items could not be counted: {error or type(error).__name__}")
    strict = Counter(target.category or target.kind for target in folder.targets if target.strict)
    return job.entry.model_copy(
        update={
            "path": f"{BUILDINGS}/{path.name}",
            "name": building.name,
            "source": building.source,
            "drawings": dict(Counter(drawing.kind for drawing in building.drawings)),
            "strict_visible": dict(strict.most_common()),
            "supply": supply,
            "warnings": building.warnings + notes,
            "thumbnails": _write_thumbnails(folder, job.corpus),
            "lock_sha256": sha256(path / LOCK),
            "reviews_sha256": reviews,
        }
    )


def _write_thumbnails(folder: BuildingFolder, corpus: Path) -> list[Thumbnail]:
    """Write the plan, elevation and section that show the most windows and doors."""
    openings = Counter(one.drawing_id for one in folder.targets if one.strict and one.category in ("window", "door"))

    def worth(drawing: Drawing) -> tuple[bool, int]:
        return drawing.storey is not None, openings[drawing.drawing_id]

    thumbnails, name = [], folder.path.name
    (corpus / THUMBNAILS / name).mkdir(parents=True, exist_ok=True)
    for kind in ("plan", "elevation", "section"):
        path = f"{THUMBNAILS}/{name}/{kind}.png"
        (corpus / path).unlink(missing_ok=True)
        if drawing := max((one for one in folder.building.drawings if one.kind == kind), key=worth, default=None):
            _shrunk(folder.path / (drawing.image_no_text or drawing.image)).save(corpus / path, compress_level=3)
            full = f"{BUILDINGS}/{name}/{drawing.image}"
            thumbnails.append(Thumbnail(title=drawing.title or drawing.drawing_id, image=path, of=full))
    return thumbnails


def _shrunk(path: Path) -> Image.Image:
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning), Image.open(path) as full:
        image = full.reduce(max(1, max(full.size) // (2 * THUMBNAIL_SIDE)))
    image = image.crop(ImageOps.invert(image).getbbox())
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.LANCZOS)
    return image.point([round(255 * (grey / 255) ** 1.8) for grey in range(256)])  # thin lines fade as they shrink
