"""Painting a display list with PDF operators. The question images are rendered from the same operators."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pymupdf
import shapely

from ...arrays import Ints
from ..display import ON_QUESTION_IMAGE, DisplayList, Layer, Pen, Text, hundredths, path_text
from ..lettering import FONT_NAMES, MUPDF, is_western, stretch, text_box, text_start
from .deflate import deflate
from .pdf_scripts import write_other_scripts

FONTS = {
    name: f"/{name}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
    for names in FONT_NAMES.values()
    for name in names.pdf
}


def _pen(pen: Pen) -> str:
    dash = " ".join(f"{length * 100:g}" for length in pen.dash)
    return f"{pen.grey:g} G {pen.width * 100:g} w [{dash}] 0 d\n"


def _art(content: DisplayList) -> str:
    """Return the operators for fills and lines, in hundredths of a millimetre."""
    operators = []
    for fill in content.fills:
        rings = path_text(shapely.get_rings(fill.polygons), "%d %d m\n", "%d %d l\n")
        operators.append(f"{fill.grey} g\n{rings}f*\n")
    for _, pen, ends in content.segments:
        paths = "%d %d m %d %d l S\n" * len(ends) % hundredths(ends)
        operators.append(f"{_pen(pen)}0 J\n{paths}1 J\n")
    for _, pen, lines, _ in content.lines:
        paths = path_text(lines, "%d %d m\n", "%d %d l\n", between="S\n").removeprefix("S\n")
        operators.append(f"{_pen(pen)}{paths}S\n" if paths else "")
    return "".join(operators)


def _text_axes(text: Text) -> str:
    wide = stretch(text)
    if text.tilt:
        cosine, sine = math.cos(text.tilt), math.sin(text.tilt)
        return f"{wide * cosine:.4f} {wide * sine:.4f} {sine:.4f} {-cosine:.4f}"
    return f"0 -{wide:.4g} -1 0" if text.upward else f"{wide:.4g} 0 0 -1"


def _western_text(texts: list[Text]) -> str:
    """Return the operators for the white boxes behind texts, and for the texts that the standard fonts can write."""
    boxes = np.array([text_box(text) for text in texts if text.backed]).reshape(-1, 4)
    boxes[:, 2:] -= boxes[:, :2]
    operators = ["1 g %d %d %d %d re f\n" * len(boxes) % hundredths(boxes)]
    for text in (text for text in texts if is_western(text.text)):
        x, y = text_start(text)
        letters = text.text.encode() if text.text.isascii() else text.text.encode("cp1252")  # the first is far faster
        operators.append(
            f"BT 0 g /{FONT_NAMES[text.typeface].pdf[text.bold]} {round(text.size * 100)} Tf "
            f"{_text_axes(text)} {round(x * 100)} {round(y * 100)} Tm "
            f"<{letters.hex()}> Tj ET\n"
        )
    return "".join(operators)


def add_page(
    document: Any, size: Iterable[float], place: Any, operators: str, layers: dict[Layer, int], compressed: bool = False
) -> Any:
    """Add a page. `place` takes the display list's millimetres to the page's points."""
    width, height = size
    page = document.new_page(width=width, height=height)
    properties = "".join(f"/{layer.name} {xref} 0 R" for layer, xref in layers.items())
    fonts = "".join(font for name, font in FONTS.items() if f"/{name} " in operators)
    document.xref_set_key(page.xref, "Resources", f"<</Font<<{fonts}>>/Properties<<{properties}>>>>")
    stream = document.get_new_xref()
    document.update_object(stream, "<<>>")
    matrix = f"{place.a / 100:.9f} 0 0 {-place.a / 100:.9f} {place.e:.4f} {height - place.f:.4f} cm"
    content = f"q {matrix} 1 J 1 j\n{operators}Q\n".encode()
    document.update_stream(stream, deflate([content]) if compressed else content, compress=False)
    if compressed:  # by us, as MuPDF takes five times as long
        document.xref_set_key(stream, "Filter", "/FlateDecode")
    page.set_contents(stream)
    return page


class PdfContent:
    """A display list's operators, layer by layer."""

    def __init__(self, content: DisplayList) -> None:
        content = content.flattened()
        layers = content.by_layer()
        self.art = {layer: _art(part) for layer, part in layers.items()}
        self.lettering = {layer: _western_text(part.texts) for layer, part in layers.items() if part.texts}
        self.other_scripts = [text for text in content.texts if not is_western(text.text)]

    def operators(self) -> str:
        """Return all operators, with each layer marked as optional content."""
        return "".join(
            f"/OC /{layer.name} BDC\n{art}{self.lettering.get(layer, '')}EMC\n" for layer, art in self.art.items()
        )

    def images(self, width: int, height: int, pixels_per_mm: float) -> tuple[Ints, Ints]:
        """Return the question image with and without text, as arrays of grey."""
        art, lettering = (
            "".join(operators for layer, operators in by_layer.items() if layer in ON_QUESTION_IMAGE)
            for by_layer in (self.art, self.lettering)
        )
        others = [text for text in self.other_scripts if text.layer in ON_QUESTION_IMAGE]
        size = width, height
        plain = _rendered(art, [], size, pixels_per_mm)
        # The lettering is rendered alone and laid over a copy, as the art takes far longer.
        over = _rendered(lettering, others, size, pixels_per_mm, alpha=True).reshape(-1, 2)
        covered, lettered = np.flatnonzero(over.view(np.uint16) != 0), plain.copy()
        grey, opacity = over[covered].astype(np.uint16).T  # MuPDF has multiplied the first by the second
        lettered.ravel()[covered] = grey + plain.ravel()[covered] * (255 - opacity) // 255
        return lettered, plain


def _rendered(
    operators: str, other_scripts: list[Text], size: tuple[int, int], pixels_per_mm: float, alpha: bool = False
) -> Ints:
    with MUPDF, pymupdf.open() as document:
        place = pymupdf.Matrix(pixels_per_mm, pixels_per_mm)
        page = add_page(document, size, place, operators, {})
        write_other_scripts(page, other_scripts, place, {})
        samples = page.get_pixmap(colorspace=pymupdf.csGRAY, alpha=alpha).samples
        del page  # while the lock is held
    return np.frombuffer(samples, np.uint8).reshape(size[1], -1)
