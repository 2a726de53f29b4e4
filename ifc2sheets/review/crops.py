"""The pictures of a contact sheet: a part of a drawing, with targets drawn over it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pymupdf
import shapely
from PIL import Image

from ..records import Drawing, Target
from ..rectangles import Box
from ..sheets.writers.png import encode_png
from .doubts import region

Colour: TypeAlias = tuple[float, float, float]
SELECTED, HIDER = (0.82, 0.08, 0.6), (0.9, 0.54, 0.0)
OPENING, LOCATOR = (0.0, 0.6, 0.62), (0.11, 0.37, 0.84)
PIXELS_PER_POINT = 2.5  # 180 dpi: sharp on an office printer, in a file that stays small
# The margin round a target is the larger of these shares, so that a small target still shows where it lies.
MARGIN_OF_DRAWING, MARGIN_OF_TARGET = 0.05, 0.12
SIMPLIFY_POINTS = 0.1  # finer detail of an outline does not print


def crop_box(drawing: Drawing, target: Target | None, aspect: float) -> Box:
    """Return a box of this width over height round a target and its surroundings, or round the whole drawing."""
    size = drawing.width, drawing.height
    left, top, right, bottom = (0, 0, *size) if target is None else region(target).bounds
    margin = (
        0 if target is None else max(MARGIN_OF_DRAWING * max(size), MARGIN_OF_TARGET * max(right - left, bottom - top))
    )
    width = max(right - left + 2 * margin, (bottom - top + 2 * margin) * aspect)
    x, y = (left + right) / 2, (top + bottom) / 2
    return x - width / 2, y - width / aspect / 2, x + width / 2, y + width / aspect / 2


@dataclass(frozen=True)
class CardPicture:
    """The part of a drawing that lies in a box, as a PNG."""

    box: Box
    covered: Box
    """The part of the box that lies inside the image."""
    png: bytes

    @classmethod
    def cut(cls, image: Image.Image, box: Box, points: float) -> "CardPicture":
        """Cut it from the image, at the resolution needed to print it this many points wide."""
        left, top = (max(0, min(int(value), size - 1)) for value, size in zip(box, image.size, strict=False))
        right, bottom = max(left + 1, min(int(box[2]), image.width)), max(top + 1, min(int(box[3]), image.height))
        part = image.crop((left, top, right, bottom))
        scale = points * PIXELS_PER_POINT / (box[2] - box[0])
        part.thumbnail((max(1, part.width * scale), max(1, part.height * scale)), Image.Resampling.HAMMING, 1)
        return cls(box, (left, top, right, bottom), encode_png(np.asarray(part)))

    def place(self, page: Any, rect: Any, xref: int = 0) -> int:
        """Put it on a page. Return the number by which a later page can use the same image."""
        source: dict[str, Any] = {"xref": xref} if xref else {"stream": self.png}
        return int(page.insert_image(pymupdf.Rect(self.covered) * self.onto(rect), keep_proportion=False, **source))

    def onto(self, rect: Any) -> Any:
        """Return the matrix that takes the drawing's pixels to this rectangle of a page."""
        return pymupdf.Rect(self.box).torect(rect)

    def mark(self, pen: Any, rect: Any, target: Target, colour: Colour, fill: float, anchor: bool = True) -> None:
        """Draw a target over the placed crop, with a page's Shape."""
        matrix = self.onto(rect)
        shown = shapely.simplify(shapely.clip_by_rect(region(target), *self.box), SIMPLIFY_POINTS / matrix.a)
        is_area = shapely.get_dimensions(shown) == 2
        lines = shapely.get_rings(shapely.get_parts(shown)) if is_area else shapely.get_parts(shown)
        for line in lines if shapely.get_dimensions(shown) > 0 else ():
            pen.draw_polyline(_on_page(line.coords, matrix))
        style = {"color": colour, "lineJoin": 1, "closePath": False, "even_odd": True, "fill_opacity": fill}
        pen.finish(width=0.6 if is_area else 1.2, fill=colour if is_area else None, **style)
        if not anchor:
            return
        if target.opening:
            gap = shapely.clip_by_rect(shapely.LineString(target.opening.coordinates[0]), *self.box)
            for line in shapely.get_parts(gap):
                pen.draw_polyline(_on_page(line.coords, matrix))
            pen.finish(color=OPENING, width=0.8, closePath=False)
        (point,) = _on_page([target.anchor], matrix)
        if target.direction:
            ahead, aside = pymupdf.Point(target.direction), pymupdf.Point(-target.direction[1], target.direction[0])
            base = point + ahead * (-11 if target.kind == "facade" else 2)
            pen.draw_polyline([base + aside * 4, base + ahead * 9, base - aside * 4])
            pen.finish(color=None, fill=colour)
        if target.geometry.type == "Point":
            pen.draw_circle(point, 6)
            pen.finish(color=colour, width=0.8)
        pen.draw_circle(point, 1.7)
        pen.finish(color=(1, 1, 1), fill=colour, width=0.5)


def _on_page(points: Iterable[tuple[float, float]], matrix: Any) -> list[Any]:
    return [pymupdf.Point(x * matrix.a + matrix.e, y * matrix.d + matrix.f) for x, y in points]
