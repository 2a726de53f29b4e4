"""A whole drawing or perspective, as the buildings suite shows it."""

import functools
import random
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import simplejpeg
from PIL import Image, ImageOps

from .pixels import Pixels
from .repainting import Planes, repainted_view, reprinted_drawing
from .tones import tones_of

DRAWINGS = ("plan", "elevation", "section")
SIZE = (1024, 768)
SMALLER_BY, SMALL_SIZE = 4, (256, 192)  # of the copies that are compared, measured and put on contact sheets
MARGIN = 16  # pixels around a drawing
LIGHTEST_INK = 200  # of 255; what is lighter is paper
QUALITIES = (72, 95)  # of the JPEG. It varies, so that a file's size tells little about the building's detail.
PICTURES_KEPT = 512  # in memory, at 1 MB each, because one picture is shown in many items


@dataclass(frozen=True)
class WholePicture:
    """One picture of a building. Two that differ only in `look` show the same thing in other colours."""

    building_id: str
    name: str  # its drawing_id or picture_id
    kind: str  # one of DRAWINGS, exterior or interior
    path: Path
    is_render: bool = False
    look: int = 0  # the seed of its colours, light and encoding

    def unpainted(self) -> "Unpainted":
        """Return what all its looks are made from."""
        return _unpainted(self.path, self.path.stat().st_mtime_ns, self.kind, self.is_render)

    def painted(self) -> Planes:
        """Return the picture in its look."""
        pixels, rng = self.unpainted().pixels, random.Random(self.look)
        return reprinted_drawing(pixels, SIZE, rng) if self.kind in DRAWINGS else repainted_view(pixels, rng)

    def shown(self) -> tuple[bytes, Image.Image]:
        """Return the JPEG that an item shows, and a small copy. Both are made from pixels, so they have no metadata."""
        planes, quality = self.painted(), random.Random(f"quality {self.look}").randint(*QUALITIES)
        return simplejpeg.encode_jpeg_yuv_planes(*planes, quality), planes.reduced(SMALLER_BY)


class Unpainted(NamedTuple):
    """A picture as it is read once, for all the items that show it."""

    small: Image.Image  # in its own colours, in a frame of SMALL_SIZE
    pixels: Pixels  # a perspective's tones, or a drawing's greys without the paper around them


@functools.lru_cache(PICTURES_KEPT)
def _unpainted(path: Path, modified: int, kind: str, is_render: bool) -> Unpainted:
    """`modified` is only a part of the cache's key, so that a rebuilt picture is read again."""
    with Image.open(path) as opened:
        if kind in DRAWINGS:
            return _fitted_ink(opened.convert("L"))
        view = ImageOps.fit(opened.convert("RGB"), SIZE, Image.Resampling.LANCZOS)
    return Unpainted(view.reduce(SMALLER_BY), tones_of(view, is_render and kind == "exterior"))


def _fitted_ink(drawing: Image.Image) -> Unpainted:
    greys = np.asarray(drawing)
    columns, rows = (np.flatnonzero(greys.min(axis) < LIGHTEST_INK).tolist() for axis in (0, 1))
    ink = drawing.crop((columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)) if rows else drawing
    scale = min((SIZE[0] - 2 * MARGIN) / ink.width, (SIZE[1] - 2 * MARGIN) / ink.height)
    width, height = max(round(ink.width * scale), 1), max(round(ink.height * scale), 1)
    fitted, frame = ink.resize((width, height), Image.Resampling.HAMMING, reducing_gap=2), Image.new("L", SIZE, 255)
    frame.paste(fitted, ((SIZE[0] - width) // 2, (SIZE[1] - height) // 2))
    return Unpainted(frame.reduce(SMALLER_BY), np.asarray(fitted))
