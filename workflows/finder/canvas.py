"""A page of grey vector drawing. MuPDF renders it, as it does the published drawings that the finder reads."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

import numpy as np
import pymupdf
import shapely
from PIL import Image

from ifc2sheets.arrays import Floats, Shape

from .luck import Luck

Points: TypeAlias = Sequence[tuple[float, float]] | Floats
Bounds: TypeAlias = tuple[float, float, float, float]  # left, bottom, right, top
WHITE = 1.0
TYPEFACES = ("Helvetica", "Helvetica-Bold", "Times-Roman", "Courier", "Helvetica-Oblique")
SHADE_STEPS = 10
RESOURCES = "<</Font<<{}>>/ExtGState<<{}>>>>".format(
    "".join(f"/F{k}<</Type/Font/Subtype/Type1/BaseFont/{name}>>" for k, name in enumerate(TYPEFACES)),
    "".join(f"/S{k}<</ca {k / SHADE_STEPS}>>" for k in range(SHADE_STEPS)),
)


class Nib(NamedTuple):
    """A line's width, its grey from 0 for black to 1 for white, and its dashes."""

    width: float
    grey: float = 0.0
    dashes: str = ""

    def dashed(self, length: float) -> "Nib":
        return self._replace(dashes=f"{length:.3f} {length * 0.6:.3f}")

    def chained(self, length: float) -> "Nib":
        return self._replace(dashes=f"{length:.3f} {length / 5:.3f} {length / 8:.3f} {length / 5:.3f}")


class Nibs(NamedTuple):
    """One office's line weights."""

    faint: Nib
    thin: Nib
    medium: Nib
    heavy: Nib

    @classmethod
    def draw(cls, luck: Luck) -> "Nibs":
        thin = Nib(luck.size(0.004, 0.022), luck.sometimes(0.25, 0.1, 0.45))
        faint = Nib(thin.width * luck.uniform(0.4, 1), max(thin.grey, luck.sometimes(0.6, 0.2, 0.7)))
        medium = Nib(min(0.03, thin.width * luck.size(1, 2.4)), thin.grey * luck.random())
        heavy = Nib(max(medium.width, luck.size(0.01, 0.05)), luck.sometimes(0.1, 0, 0.3))
        return cls(faint, thin, medium, heavy)


def path_through(points: Points) -> str:
    """Return the PDF path of a polyline."""
    numbers = points.ravel().tolist() if isinstance(points, np.ndarray) else [n for point in points for n in point]
    return ("%.3f %.3f m " + "%.3f %.3f l " * (len(numbers) // 2 - 1)) % tuple(numbers)


def path_of(shape: Shape) -> str:
    """Return the PDF path of any geometry, or of an array of them."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    parts = parts[~shapely.is_empty(parts)]
    rings = [path_through(shapely.get_coordinates(ring)[:-1]) + "h " for ring in shapely.get_rings(parts)]
    lines = [path_through(shapely.get_coordinates(line)) for line in parts[shapely.get_type_id(parts) == 1]]
    return "".join(rings + lines)


def oval(x: float, y: float, across: float, up: float, start: float = 0, end: float = math.tau) -> Floats:
    """Return points along an ellipse with these two radii."""
    angles = np.linspace(start, end, 4 + int(abs(end - start) * 3))
    return np.stack([x + across * np.cos(angles), y + up * np.sin(angles)], 1)


class GreyCanvas:
    """Its lengths are metres, with y up. A `fill` is a grey, or None for none."""

    def __init__(self) -> None:
        self._operations: list[str] = []
        self._nib: Nib | None = None

    def draw(self, path: str, nib: Nib | None, fill: float | None = None) -> None:
        if not path or (nib is None and fill is None):
            return
        if nib and nib != self._nib:
            self._operations.append(f"{nib.width:.4f} w {nib.grey:.2f} G [{nib.dashes}] 0 d")
            self._nib = nib
        self._operations.append(path + ("S" if fill is None else f"{fill:.2f} g {'B*' if nib else 'f*'}"))

    def line(self, x0: float, y0: float, x1: float, y1: float, nib: Nib) -> None:
        self.draw(f"{x0:.3f} {y0:.3f} m {x1:.3f} {y1:.3f} l ", nib)

    def rect(self, x0: float, y0: float, x1: float, y1: float, nib: Nib | None, fill: float | None = None) -> None:
        self.draw(f"{x0:.3f} {y0:.3f} {x1 - x0:.3f} {y1 - y0:.3f} re ", nib, fill)

    def polyline(self, points: Points, nib: Nib) -> None:
        self.draw(path_through(points), nib)

    def polygon(self, points: Points, nib: Nib | None, fill: float | None = None) -> None:
        self.draw(path_through(points) + "h ", nib, fill)

    def circle(self, x: float, y: float, radius: float, nib: Nib | None, fill: float | None = None) -> None:
        self.polygon(oval(x, y, radius, radius), nib, fill)

    def segments(
        self, x0: Floats | float, y0: Floats | float, x1: Floats | float, y1: Floats | float, nib: Nib
    ) -> None:
        numbers = np.stack(np.broadcast_arrays(x0, y0, x1, y1), -1).ravel()
        # Whole millimetres are written several times as fast as decimals.
        path = "%d %d m %d %d l " * (len(numbers) // 4) % tuple((numbers * 1000).astype(int).tolist())
        if path:
            dashes = " ".join(f"{float(dash) * 1000:.0f}" for dash in nib.dashes.split())
            state = f"{nib.width * 1000:.1f} w {nib.grey:.2f} G [{dashes}] 0 d"
            self._operations.append(f"q .001 0 0 .001 0 0 cm {state} {path}S Q")

    def grid(self, box: Bounds, columns: int, rows: int, nib: Nib) -> None:
        """Divide a rectangle into equal fields."""
        x0, y0, x1, y1 = box
        for x in (x0 + (x1 - x0) * k / columns for k in range(1, columns)):
            self.line(x, y0, x, y1, nib)
        for y in (y0 + (y1 - y0) * k / rows for k in range(1, rows)):
            self.line(x0, y, x1, y, nib)

    def shade(self, path: str, darkness: float) -> None:
        """Darken what is already drawn."""
        if path:
            self._operations.append(f"q /S{round(darkness * SHADE_STEPS)} gs 0 g {path}f* Q")

    def text(self, x: float, y: float, words: str, size: float, typeface: int, grey: float = 0.0) -> None:
        """Write words, roughly centred on a point."""
        left, foot = x - len(words) * size * 0.3, y - size * 0.35
        self._operations.append(f"{grey:.2f} g BT /F{typeface} {size:.3f} Tf {left:.3f} {foot:.3f} Td ({words}) Tj ET")

    @contextmanager
    def _saved(self, operation: str) -> Iterator[None]:
        nib = self._nib
        self._operations.append(f"q {operation}")
        yield
        self._operations.append("Q")
        self._nib = nib

    @contextmanager
    def at(self, x: float, y: float, angle: float = 0.0, across: float = 1.0, up: float = 1.0) -> Iterator[None]:
        """Draw from another origin, turned and then stretched or mirrored along the turned axes."""
        cos, sin = math.cos(angle), math.sin(angle)
        with self._saved(f"{cos * across:.5f} {sin * across:.5f} {-sin * up:.5f} {cos * up:.5f} {x:.3f} {y:.3f} cm"):
            yield

    @contextmanager
    def within(self, path: str) -> Iterator[None]:
        with self._saved(f"{path or '0 0 0 0 re '}W* n"):
            yield

    def render(self, matrix: Floats, size: tuple[int, int]) -> Image.Image:
        """Return the picture, given the 2 × 3 matrix from metres to its pixels."""
        (a, c, e), (b, d, f) = matrix.tolist()
        with pymupdf.open() as document:
            page, stream = document.new_page(width=size[0], height=size[1]), document.get_new_xref()
            content = f"{a:f} {-b:f} {c:f} {-d:f} {e:f} {size[1] - f:f} cm 3 M\n" + "\n".join(self._operations)
            document.update_object(stream, "<<>>")
            document.update_stream(stream, content.encode(), compress=False)
            document.xref_set_key(page.xref, "Resources", RESOURCES)
            page.set_contents(stream)
            return Image.frombytes("L", size, page.get_pixmap(colorspace=pymupdf.csGRAY).samples)
