"""Painting an image from its recipe. Drawings turn grey, so that only marks have colour.

A mark tints the lines under it and hides none.
"""

import functools
import math
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from ifc2sheets.arrays import Floats, Shape

from ...recipes import AreaMark, ImageFrame, ImageRecipe, LineMark, RingMark
from ...sets import COORDINATE_RANGE
from .pixels import INK, NO_DRAWING, WHITE, Pixels, on_paper, tinted
from .scanning import as_scanned

# Sizes are shares of the image's long side, so that marks survive whatever size a model shrinks the image to.
STROKE = 0.003
LETTER_RADIUS = 0.0125
ARROW_LENGTH = 0.034  # at the end of a cut
POINTER_LENGTH, POINTER_HEAD = 0.034, 0.012  # of an arrow in place of a ring
GRID_STROKE, GRID_FIGURES = 0.001, 0.0135
# How far painting reaches beyond a ring, with its letter, and beyond a line's end, with its arrow or letter. Both have
# a tenth to spare, as the image grows when paper is added for them.
RING_REACH = 1.1 * (2 * LETTER_RADIUS + STROKE)
LINE_REACH = 1.1 * (ARROW_LENGTH + STROKE)
THINNEST_STROKE = 1.6  # pixels
GRID_STEP = 100
PREVIEW_SCALE = 0.25  # smaller copies of a drawing are made from one of this scale, which is much quicker

CIRCLE = np.exp(2j * np.pi * np.arange(64) / 64).view(float).reshape(-1, 2)
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)


class Painter:
    """Paints images. It remembers the last drawings that it read, so give it those of one building together."""

    REMEMBERED = 48  # a building's drawings, with the turned copies that its questions need
    REMEMBERED_SMALL = 256  # previews, of about 0.1 MB each

    def __init__(self, shrinks_all: bool = False) -> None:
        """With `shrinks_all` the images are small, so every shrunk copy of a drawing is remembered as a preview is."""
        self._small_up_to = math.nextafter(1, 0) if shrinks_all else PREVIEW_SCALE
        self._large = functools.lru_cache(self.REMEMBERED)(self._read_greys)
        self._small = functools.lru_cache(self.REMEMBERED_SMALL)(self._read_greys)

    def paint(self, recipe: ImageRecipe, drawing: Path | None) -> Pixels:
        """Return the image of a recipe, given the file of its drawing. With no file, the paper is blank."""
        frame = recipe.frame
        turns = -frame.turns % 4 if frame.mirrored else frame.turns  # as it is mirrored last here
        greys = self._greys(drawing, frame.scale, turns) if drawing else NO_DRAWING
        image = on_paper(frame, greys[:, ::-1] if frame.mirrored else greys)
        canvas = _Canvas(frame, image)
        if recipe.scanned:
            image[:] = as_scanned(image)
        if recipe.grid:
            canvas.grid()
        for mark in recipe.marks:
            if isinstance(mark, RingMark):
                {"ring": canvas.ring, "box": canvas.box, "arrow": canvas.arrow}[recipe.marker](mark)
            elif isinstance(mark, LineMark):
                canvas.line(mark)
            else:
                canvas.area(mark)
        for mark in recipe.marks:
            if not isinstance(mark, AreaMark) and mark.letter:
                canvas.letter(mark.letter.text, np.array(mark.letter.centre))
        return image

    def _greys(self, path: Path, scale: float, turns: int) -> Pixels:
        return (self._small if scale <= self._small_up_to else self._large)(path, scale, turns)

    def _read_greys(self, path: Path, scale: float, turns: int) -> Pixels:
        if turns:
            return np.rot90(self._greys(path, scale, 0), turns).copy()
        if scale != 1:
            height, width = self._greys(path, 1.0, 0).shape
            size = (max(round(width * scale), 1), max(round(height * scale), 1))
            larger = Image.fromarray(self._greys(path, PREVIEW_SCALE if scale < PREVIEW_SCALE else 1.0, 0))
            return np.asarray(larger.resize(size, Image.Resampling.BILINEAR, reducing_gap=1))
        with Image.open(path) as opened:
            grey = opened if opened.mode == "L" else opened.convert("L")
            return np.asarray(grey.point(lambda value: round(value * WHITE / 255)))


class _Canvas:
    def __init__(self, frame: ImageFrame, image: Pixels) -> None:
        self.image, self.size, self.long_side = image, frame.size, max(frame.width, frame.height)
        self.half_stroke = max(STROKE * self.long_side, THINNEST_STROKE) / 2

    def ring(self, mark: RingMark) -> None:
        self._outline(mark, CIRCLE)

    def box(self, mark: RingMark) -> None:
        self._outline(mark, SQUARE)

    def _outline(self, mark: RingMark, unit_shape: Floats) -> None:
        half_stroke = max(min(self.half_stroke, mark.radius / 5), THINNEST_STROKE / 2)  # a small ring keeps its hole
        outer, inner = (mark.centre + unit_shape * (mark.radius + side) for side in (half_stroke, -half_stroke))
        self._tint("red", outer, inner)

    def arrow(self, mark: RingMark) -> None:
        """Point at the mark's centre: from its letter, or else from the upper left."""
        tip, length = np.array(mark.centre), POINTER_LENGTH * self.long_side
        tail = np.array(mark.letter.centre) if mark.letter else tip - length / np.sqrt(2)
        self._arrow(tail, tip, POINTER_HEAD * self.long_side, "red")

    def _arrow(self, tail: Floats, tip: Floats, head_length: float, colour: str) -> None:
        along_head = (tip - tail) * head_length / np.linalg.norm(tip - tail)
        base, sideways = tip - along_head, along_head[::-1] * (0.5, -0.5)
        self._stroke(tail, base, self.half_stroke, colour)
        self._tint(colour, np.array([base + sideways, base - sideways, tip]))

    def _stroke(self, start: Floats, end: Floats, half_width: float, colour: str) -> None:
        """Draw a straight line with square ends."""
        along = (end - start) * half_width / max(math.dist(start, end), 1e-9)
        sideways = along[::-1] * (1, -1)
        first, last = start - along, end + along
        self._tint(colour, np.array([first + sideways, last + sideways, last - sideways, first - sideways]))

    def line(self, mark: LineMark) -> None:
        ends = np.array(mark.ends)
        half_stroke = self.half_stroke / 2 if mark.colour == "blue" else self.half_stroke  # blue is only a help
        self._stroke(ends[0], ends[1], half_stroke, mark.colour)
        if mark.looks:
            length = ARROW_LENGTH * self.long_side
            for end in ends:
                self._arrow(end, end + np.array(mark.looks) * length, length / 2, mark.colour)

    def area(self, mark: AreaMark) -> None:
        shape = shapely.make_valid(mark.shape, method="structure", keep_collapsed=False)  # rounding can cross edges
        self._tint_shape(shape, "wash")
        self._tint_shape(shape - shape.buffer(-1.5 * self.half_stroke, join_style="mitre"), "red")

    def letter(self, text: str, centre: Floats) -> None:
        radius = LETTER_RADIUS * self.long_side
        self._write(text, centre, (1.7 if len(text) == 1 else 1.4) * radius, WHITE, disc_radius=radius)

    def grid(self) -> None:
        """Draw lines at each hundred of the 0 to 1000 space, numbered along the top and the left."""
        half_stroke, font_size = max(GRID_STROKE * self.long_side, 1) / 2, GRID_FIGURES * self.long_side
        places = {
            value: self.size * value / COORDINATE_RANGE for value in range(GRID_STEP, COORDINATE_RANGE, GRID_STEP)
        }
        for x, y in places.values():
            self._stroke(np.array([x, 0]), np.array([x, self.size[1]]), half_stroke, "green")
            self._stroke(np.array([0, y]), np.array([self.size[0], y]), half_stroke, "green")
        for value, (x, y) in places.items():
            for centre in ((x, 0.7 * font_size), (font_size, y)):
                self._write(str(value), np.array(centre), font_size, tinted("green", INK))

    def _tint_shape(self, shape: Shape, tint: str) -> None:
        for polygon in shapely.get_parts(shape):
            if not polygon.is_empty:
                self._tint(tint, *map(shapely.get_coordinates, shapely.get_rings(polygon)))

    def _tint(self, tint: str, outline: Floats, *holes: Floats) -> None:
        left, top, right, bottom = (max(int(edge), 0) for edge in (*outline.min(0), *outline.max(0)))
        window = self.image[top : bottom + 1, left : right + 1]
        if not window.size:
            return
        mask = Image.new("L", window.shape[::-1])
        pen = ImageDraw.Draw(mask)
        for corners in (outline, *holes):
            pen.polygon((corners - (left, top)).ravel().tolist(), fill=int(corners is outline))
        inside = np.asarray(mask).view(bool)
        window[inside] = (window[inside] & WHITE) + tinted(tint, 0)

    def _write(self, text: str, centre: Floats, font_size: float, colour: int, disc_radius: float = 0) -> None:
        """Write text on a red disc, or else on a patch of white."""
        (left, top), (right, bottom) = np.maximum([centre - 2 * font_size, centre + 2 * font_size], 0).astype(int)
        window = self.image[top:bottom, left:right]
        patch = Image.fromarray(window.copy())
        pen, font = ImageDraw.Draw(patch), ImageFont.load_default(max(font_size, 1))
        at = (centre[0] - left, centre[1] - top)
        pen.fontmode = "1"  # the palette has no colours in between
        if disc_radius:
            pen.circle(at, disc_radius, fill=tinted("red"))
        else:
            pen.rectangle(pen.textbbox(at, text, font, anchor="mm", stroke_width=2), fill=WHITE)
        pen.text(at, text, colour, font, anchor="mm", stroke_width=int(font_size / 30))
        window[:] = np.asarray(patch)
