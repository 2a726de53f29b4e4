"""The small pictures of a building that the gallery shows."""

import shutil
import warnings
from collections import Counter
from pathlib import Path

from PIL import Image, ImageOps

from ifc2sheets.records import BuildingFolder, Drawing

from .folder import BUILDINGS, THUMBNAILS
from .index import Thumbnail

LONGEST_SIDE = 640  # pixels; sharp in a card of the gallery on a dense screen
DARKENING_GAMMA = 1.8  # thin lines turn pale as a drawing shrinks, and this brings them back
PNG_COMPRESSION, JPEG_QUALITY = 3, 88  # quick to write, with no loss that shows at this size


def write_thumbnails(folder: BuildingFolder, corpus: Path) -> list[Thumbnail]:
    """Write small copies of the most telling plan, elevation and section, and of a render from outside."""
    thumbnails, name = [], folder.path.name
    shutil.rmtree(corpus / THUMBNAILS / name, ignore_errors=True)
    (corpus / THUMBNAILS / name).mkdir(parents=True)

    def add(file: str, title: str, original: str, image: Image.Image) -> None:
        path = f"{THUMBNAILS}/{name}/{file}"
        image.save(corpus / path, compress_level=PNG_COMPRESSION, quality=JPEG_QUALITY)
        thumbnails.append(Thumbnail(title=title, image=path, of=f"{BUILDINGS}/{name}/{original}"))

    for kind in ("plan", "elevation", "section"):
        if drawing := _with_most_openings(folder, kind):
            small = _shrink_drawing(folder.path / (drawing.image_no_text or drawing.image))
            add(f"{kind}.png", drawing.title or drawing.drawing_id, drawing.image, small)
    if exterior := next((picture for picture in folder.building.pictures if picture.role == "exterior"), None):
        with Image.open(folder.path / exterior.image) as full:
            small = ImageOps.contain(full.convert("RGB"), (LONGEST_SIDE, LONGEST_SIDE))
        add("exterior.jpg", "Exterior", exterior.image, small)
    return thumbnails


def _with_most_openings(folder: BuildingFolder, kind: str) -> Drawing | None:
    """Return the drawing of this kind that shows the most windows and doors. A storey's plan beats the roof's."""
    openings = Counter(
        target.drawing_id for target in folder.targets if target.strict and target.category in ("window", "door")
    )
    drawings = [drawing for drawing in folder.building.drawings if drawing.kind == kind]
    return max(drawings, key=lambda drawing: (drawing.storey is not None, openings[drawing.drawing_id]), default=None)


def _shrink_drawing(path: Path) -> Image.Image:
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning), Image.open(path) as full:
        image = full.reduce(max(1, max(full.size) // (2 * LONGEST_SIDE)))  # a quick first step, to twice the size
    image = image.crop(ImageOps.invert(image).getbbox())
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.HAMMING)
    return image.point([round(255 * (grey / 255) ** DARKENING_GAMMA) for grey in range(256)])
