"""A drawing set as numbered sheets, and the pictures of a part of one."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from ifc2sheets.errors import InputError
from ifc2sheets.rectangles import XY, Box

from .images import Pixels, read_image, shown_size, stated_dpi
from .page_content import PageContent
from .text_lines import TextLine
from .vectors import VectorPath

LONGEST_SIDE = 8000  # pixels


@dataclass(frozen=True)
class ImageExtent:
    """The part of a sheet that an image shows. Its edges are whole pixels of the sheet drawn at this scale."""

    page: int
    scale: float
    """Pixels to one unit of the sheet."""
    pixels: tuple[int, int, int, int]

    @classmethod
    def around(cls, page: int, box: Box, scale: float) -> "ImageExtent":
        """Return the extent that covers a box, at this scale or at the largest that the size limit allows."""
        scale = min(scale, (LONGEST_SIDE - 1) / max(box[2] - box[0], box[3] - box[1]))
        left, top, right, bottom = (math.floor(edge * scale + 0.5) for edge in box)
        return cls(page, scale, (left, top, max(right, left + 1), max(bottom, top + 1)))

    @property
    def box(self) -> Box:
        """The extent in the unit of the sheet."""
        left, top, right, bottom = (edge / self.scale for edge in self.pixels)
        return left, top, right, bottom

    @property
    def size(self) -> tuple[int, int]:
        """The image's width and height in pixels."""
        return self.pixels[2] - self.pixels[0], self.pixels[3] - self.pixels[1]


@dataclass(frozen=True)
class Renderings:
    """The images of one drawing, and what went wrong in making them."""

    published: Image.Image
    no_text: Image.Image | None
    why_text_stays: str | None = None
    layers_hidden: Image.Image | None = None
    damage: str | None = None
    is_raster: bool = False
    """True if much of it is pixels, from which no mark can be taken out."""


class Sheets(Protocol):
    """A drawing set. Pages count from 1. Places are on the page as shown, from its top left corner."""

    files: list[Path]
    names: list[str]
    """What each sheet's image is called, without its suffix."""
    layers: list[str]

    def size(self, page: int) -> XY:
        """Return a page's width and height, in the unit of the sheets."""

    def inch(self, page: int) -> float | None:
        """Return the length of an inch of the paper in that unit, if it is known."""

    def extent(self, page: int, box: Box, dpi: int | None) -> ImageExtent:
        """Return the extent of the image that shows this part of a page."""

    def picture(self, extent: ImageExtent) -> Image.Image:
        """Return a part of a page as it was published."""

    def pixels(self, extent: ImageExtent, in_grey: bool = False) -> Pixels:
        """Return the same as an array."""

    def renderings(self, extent: ImageExtent) -> Renderings:
        """Return a part of a page in all the ways in which it can be shown."""

    def content(self, page: int) -> PageContent:
        """Return a page's text and paths."""

    def text(self, page: int) -> list[TextLine]:
        """Return only a page's text, which is much quicker."""

    def erase(self, page: int, paths: list[VectorPath]) -> list[VectorPath]:
        """Leave some of a page's paths out of all later renderings, and return those that cannot be left out."""

    def hide(self, layers: list[str]) -> list[str]:
        """Choose the layers that the third rendering leaves out, and return their own names."""


class ImageSheets:
    """A folder of scans or exports as `Sheets`. Their unit is the pixel, and they keep their resolution."""

    def __init__(self, files: list[Path]) -> None:
        self.files, self.names = files, [file.stem for file in files]
        self.layers: list[str] = []
        self._sizes: dict[int, XY] = {}
        self._open: tuple[int, Image.Image] | None = None

    def size(self, page: int) -> XY:
        if page not in self._sizes:
            self._sizes[page] = shown_size(self.files[page - 1])
        return self._sizes[page]

    def inch(self, page: int) -> float | None:
        return stated_dpi(self.files[page - 1])

    def extent(self, page: int, box: Box, dpi: int | None) -> ImageExtent:
        return ImageExtent.around(page, box, 1)

    def picture(self, extent: ImageExtent) -> Image.Image:
        if self._open is None or self._open[0] != extent.page:
            self._open = extent.page, read_image(self.files[extent.page - 1])
        sheet = self._open[1]
        if extent.scale == 1:
            return sheet.crop(extent.pixels)
        left, top, right, bottom = extent.box
        box = max(left, 0), max(top, 0), min(right, sheet.width), min(bottom, sheet.height)
        return sheet.resize(extent.size, Image.Resampling.LANCZOS, box)

    def pixels(self, extent: ImageExtent, in_grey: bool = False) -> Pixels:
        picture = self.picture(extent)
        return np.asarray(picture.convert("L") if in_grey else picture)

    def renderings(self, extent: ImageExtent) -> Renderings:
        return Renderings(self.picture(extent), None, "the sheet is an image", is_raster=True)

    def content(self, page: int) -> PageContent:
        return PageContent()

    def text(self, page: int) -> list[TextLine]:
        return []

    def erase(self, page: int, paths: list[VectorPath]) -> list[VectorPath]:
        return paths

    def hide(self, layers: list[str]) -> list[str]:
        if layers:
            raise InputError("Image sheets have no layers to hide; leave out --hide-layer, or import the PDF")
        return []
