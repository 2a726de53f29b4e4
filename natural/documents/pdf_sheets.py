"""A PDF's pages, drawn as published, without text, and with layers hidden. Markups are never drawn."""

import math
import re
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pymupdf
from PIL import Image

from ifc2sheets.errors import InputError
from ifc2sheets.prose import some
from ifc2sheets.rectangles import XY, Box, Rectangle

from ..geometry import POINTS_PER_INCH
from ..text import key_of, quoted
from .images import Pixels
from .outlined_letters import count_words
from .page_content import PageContent
from .pdf_objects import is_cad_lettering, open_pdf, page_entry, raster_share, reading, without_markups
from .sheets import ImageExtent, Renderings
from .text_free import remove_lettering, remove_paths
from .text_lines import TextLine, text_lines
from .vectors import PageVectors, VectorPath, page_vectors

LEAST_SIDE, LEAST_DPI = 2000, 150  # pixels, as a build's images have; and enough to read 2 mm lettering
LARGE_RASTERS = 0.25  # of a crop under raster images
SAME_PATH = 0.05  # points by which a path may move when its page is written again
KEPT_PAGES = 16  # whose content stays in memory
FEWEST_WORDS = 2  # one row of marks that looks like a word may be a symbol
DAMAGE = re.compile("zlib error|syntax error|format error|cannot (?:find|load) (?:XObject|object|image)|premature end")


class PdfSheets:
    """The pages of a PDF as `Sheets`, which describes each method. Their unit is the point."""

    def __init__(self, path: Path) -> None:
        self.files, self.path = [path], path
        self.document = open_pdf(path)
        self.names = [f"page-{number:03}" for number in range(1, self.document.page_count + 1)]
        with reading(path):
            self._layers = {xref: layer["name"] for xref, layer in self.document.get_ocgs().items()}
        self.layers = list(dict.fromkeys(self._layers.values()))
        self._contents: dict[int, PageContent] = {}
        self._text_free: Any = None
        self._pages_without_text: set[int] = set()
        self._hidden: Any = None
        self._erased: dict[int, list[VectorPath]] = {}

    def size(self, page: int) -> XY:
        with reading(self.path):
            shown = self.document[page - 1].rect
        return shown.width, shown.height

    def inch(self, page: int) -> float | None:
        return POINTS_PER_INCH

    def extent(self, page: int, box: Box, dpi: int | None) -> ImageExtent:
        inches = max(box[2] - box[0], box[3] - box[1]) / POINTS_PER_INCH
        return ImageExtent.around(page, box, (dpi or max(LEAST_DPI, math.ceil(LEAST_SIDE / inches))) / POINTS_PER_INCH)

    def hide(self, layers: list[str]) -> list[str]:
        chosen = []
        for wanted in layers:
            found = [name for name in self.layers if key_of(name) == key_of(wanted)]
            found = found or [name for name in self.layers if fnmatchcase(key_of(name), key_of(wanted))]
            if not found:
                has = f"its layers are {some(self.layers, 40)}" if self.layers else "it has none"
                raise InputError(f"{self.path} has no layer {quoted(wanted)}; {has}")
            chosen += found
        if chosen:
            # The viewer's switches, which act at once, miss layers that are locked or not listed.
            with open_pdf(self.path) as copy, reading(self.path):
                states = copy.get_ocgs()
                on = [xref for xref, name in self._layers.items() if states[xref]["on"] and name not in chosen]
                copy.set_layer(-1, on=on, off=[xref for xref in states if xref not in on])
                self._hidden = pymupdf.open(stream=copy.tobytes(), filetype="pdf")
        return list(dict.fromkeys(chosen))

    def erase(self, page: int, paths: list[VectorPath]) -> list[VectorPath]:
        if not paths:
            return []
        self._erased[page] = paths
        with reading(self.path):
            for document in filter(None, (self.document, self._hidden)):
                remove_paths(document, page, paths)
            left = page_vectors(self.document[page - 1])
        return [
            path
            for path in paths
            if any(
                other.line.hausdorff_distance(path.line) < SAME_PATH and other.is_dark == path.is_dark
                for other in left.inside(Rectangle(*path.line.bounds).grown(SAME_PATH))
            )
        ]

    def picture(self, extent: ImageExtent) -> Image.Image:
        with reading(self.path):
            return _draw(self.document, extent)

    def pixels(self, extent: ImageExtent, in_grey: bool = False) -> Pixels:
        with reading(self.path):
            return _pixels(self.document, extent, in_grey)

    def renderings(self, extent: ImageExtent) -> Renderings:
        with reading(self.path):
            pymupdf.TOOLS.reset_mupdf_warnings()
            published = _draw(self.document, extent)
            damage = next(filter(DAMAGE.search, pymupdf.TOOLS.mupdf_warnings().splitlines()), None)
            hidden = None if self._hidden is None else _draw(self._hidden, extent)
            is_raster = raster_share(self.document[extent.page - 1], extent.box) >= LARGE_RASTERS
            renderings = self._without_text(extent, published, is_raster)
            return replace(renderings, layers_hidden=hidden, damage=damage, is_raster=is_raster)

    def content(self, page: int) -> PageContent:
        if page not in self._contents:
            if len(self._contents) >= KEPT_PAGES:
                del self._contents[next(iter(self._contents))]
            with reading(self.path):
                lines = text_lines(without_markups(self._unmarked, page))
            self._contents[page] = PageContent(lines, partial(self._vectors, page))
        return self._contents[page]

    def _vectors(self, page: int) -> PageVectors:
        with reading(self.path):
            return page_vectors(self._unmarked[page - 1])

    def text(self, page: int) -> list[TextLine]:
        with reading(self.path):
            return text_lines(self.document[page - 1])

    @cached_property
    def _unmarked(self) -> Any:
        """A copy of the document whose pages lose their markups when they are read."""
        return open_pdf(self.path)

    def _without_text(self, extent: ImageExtent, published: Image.Image, has_rasters: bool) -> Renderings:
        page, crop, content = self.document[extent.page - 1], Rectangle(*extent.box), self.content(extent.page)
        if has_rasters and not content.lines:
            return Renderings(published, None, "it is a scan")
        if _has_stroked_lettering(page, crop):
            return Renderings(published, None, "its letters are drawn as lines")
        if not content.lines:
            return Renderings(published, None, "the page has no text objects, so any letters are outlines")
        text_free = self._text_free_copy(extent.page)
        if any(line.box.gap(crop) < 0 for line in text_lines(text_free[extent.page - 1])):
            return Renderings(published, None, "some of its text objects resist removal")
        image = _draw(text_free, extent)
        if count_words(image) >= FEWEST_WORDS:
            why = "some of its words are part of a raster image" if has_rasters else "some of its letters are outlines"
            return Renderings(published, None, why)
        return Renderings(published, image)

    def _text_free_copy(self, page: int) -> Any:
        """Return a copy of the document in which this page has lost its lettering."""
        if self._text_free is None:
            self._text_free = open_pdf(self.path)
        if page not in self._pages_without_text:
            self._pages_without_text.add(page)
            remove_paths(self._text_free, page, self._erased.get(page, []))
            remove_lettering(self._text_free, page, self.content(page))
        return self._text_free


def _has_stroked_lettering(page: Any, crop: Rectangle) -> bool:
    entry, to_shown = page_entry(page)
    boxes = [markup["Rect"].numbers for markup in entry["Annots"] if is_cad_lettering(markup)]
    return any(len(box) == 4 and (pymupdf.Rect(box).normalize() * to_shown).intersects(crop) for box in boxes)


def _draw(document: Any, extent: ImageExtent) -> Image.Image:
    return Image.fromarray(_pixels(document, extent, in_grey=False))


def _pixels(document: Any, extent: ImageExtent, in_grey: bool) -> Pixels:
    left, top, right, bottom = extent.box
    spare = 1 / extent.scale
    drawn = document[extent.page - 1].get_pixmap(
        matrix=pymupdf.Matrix(extent.scale, extent.scale),
        clip=(left - spare, top - spare, right + spare, bottom + spare),
        colorspace=pymupdf.csGRAY if in_grey else pymupdf.csRGB,
        annots=False,
    )
    samples = np.frombuffer(drawn.samples_mv, np.uint8).reshape(drawn.height, drawn.width, drawn.n)
    (width, height), x, y = extent.size, drawn.x - extent.pixels[0], drawn.y - extent.pixels[1]
    on_page = samples[max(-y, 0) : max(height - y, 0), max(-x, 0) : max(width - x, 0)]
    pixels = np.full((height, width, drawn.n), 255, np.uint8)
    pixels[max(y, 0) :, max(x, 0) :][: on_page.shape[0], : on_page.shape[1]] = on_page
    return pixels[..., 0] if in_grey else pixels
