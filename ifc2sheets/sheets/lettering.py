"""The size of text, and how lengths, areas and heights are written."""

import functools
import math
import re
import threading
from fractions import Fraction
from typing import Any, NamedTuple

import pymupdf

from ..rectangles import Box
from .display import Text
from .style import CAP_HEIGHT as CAP_HEIGHT
from .style import Typeface

MUPDF = threading.RLock()  # MuPDF may be used by one thread at a time
ASCENT, DESCENT = 0.8, 0.2  # how far letters reach above and below the baseline, as shares of the font size
SMALLEST_SIZE = 1.8 / CAP_HEIGHT  # capitals under 1.8 mm cannot be read in print
FOOT = 0.3048
BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}  # the share of a text's width, by its alignment


class FontNames(NamedTuple):
    """What each format calls a typeface, plain and bold."""

    pdf: tuple[str, str]
    dxf: tuple[str, str]
    svg: str


FONT_NAMES: dict[Typeface, FontNames] = {
    "sans": FontNames(("Helvetica", "Helvetica-Bold"), ("arial.ttf", "arialbd.ttf"), ""),
    "slanted": FontNames(
        ("Helvetica-Oblique", "Helvetica-BoldOblique"), ("ariali.ttf", "arialbi.ttf"), ' font-style="italic"'
    ),
    "serif": FontNames(("Times-Roman", "Times-Bold"), ("times.ttf", "timesbd.ttf"), ' font-family="Times, serif"'),
    "typewriter": FontNames(("Courier", "Courier-Bold"), ("cour.ttf", "courbd.ttf"), ' font-family="monospace"'),
}


@functools.cache
def font(bold: bool, typeface: Typeface = "sans") -> Any:
    """Return one of PDF's standard fonts, which falls back to MuPDF's own for other scripts."""
    return pymupdf.Font(FONT_NAMES[typeface].pdf[bold])


def is_western(text: str) -> bool:
    """Tell whether the standard fonts can write a text."""
    return text.isascii() or len(text.encode("cp1252", "ignore")) == len(text)


@functools.cache
def _advance(letter: str, bold: bool, typeface: Typeface) -> float:
    with MUPDF:
        return float(font(bold, typeface).glyph_advance(ord(letter)))


@functools.lru_cache(8192)
def _length(text: str, bold: bool, typeface: Typeface = "sans") -> float:
    return sum(_advance(letter, bold, typeface) for letter in text)


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Return the width of a text, in the units of its font size."""
    return size * _length(text, bold)


def stretch(text: Text) -> float:
    """Return the factor by which a text's letters are widened."""
    return text.width / (text.size * _length(text.text, text.bold, text.typeface)) if text.width else 1.0


def text_box(text: Text) -> Box:
    """Return the left, top, right and bottom of the room that a text takes."""
    width = text.width or text_width(text.text, text.size, text.bold)
    start = -width * BEFORE_ANCHOR[text.align]
    above, below = text.size * ASCENT, text.size * DESCENT
    if text.tilt:
        corners = (complex(x, y) for x in (start, start + width) for y in (-above, below))
        turned = [corner * complex(math.cos(text.tilt), math.sin(text.tilt)) for corner in corners]
        xs, ys = [text.x + each.real for each in turned], [text.y + each.imag for each in turned]
        return min(xs), min(ys), max(xs), max(ys)
    if text.upward:
        return text.x - above, text.y - start - width, text.x + below, text.y - start
    return text.x + start, text.y - above, text.x + start + width, text.y + below


def text_start(text: Text) -> tuple[float, float]:
    """Return where a text's baseline begins."""
    back = (text.width or text_width(text.text, text.size, text.bold)) * BEFORE_ANCHOR[text.align]
    if text.tilt:
        return text.x - back * math.cos(text.tilt), text.y - back * math.sin(text.tilt)
    return (text.x, text.y + back) if text.upward else (text.x - back, text.y)


def shortened(text: str, size: float, width: float, bold: bool = False) -> str:
    """Return the text, cut to this width with an ellipsis if it is wider."""
    if text_width(text, size, bold) <= width:
        return text
    used = text_width("…", size, bold)
    for count, letter in enumerate(text):
        used += text_width(letter, size, bold)
        if used > width:
            return text[:count].rstrip() + "…"
    return text


def length_text(metres: float, imperial: bool) -> str:
    """Return millimetres, or feet and inches to the nearest quarter."""
    metres += 1e-6  # so that noise decides no tie, and like lengths read alike
    if not imperial:
        return str(round(metres * 1000))
    feet, quarters = divmod(round(metres / FOOT * 48), 48)
    inches, rest = divmod(quarters, 4)
    return f"{feet}'-{inches}{f' {Fraction(rest, 4)}' if rest else ''}\""


def figure_text(metres: float, imperial: bool) -> str:
    """Return a dimension's figure. Under a foot, it has the inches alone."""
    return re.sub(r"^0'-(0 )?", "", text) if (text := length_text(metres, imperial)).startswith("0'") else text


def sill_and_head(sill: float, head: float, imperial: bool) -> tuple[float, float]:
    """Return two heights rounded as they are printed, such that the sill and the printed height add up to the head."""
    step = FOOT / 48 if imperial else 0.001
    steps = round((sill + 1e-6) / step)
    return steps * step, (steps + round((head - sill + 1e-6) / step)) * step


def thickness_text(metres: float, imperial: bool) -> str:
    """Return millimetres, or inches to the nearest sixteenth."""
    if not imperial:
        return f"{metres * 1000:.{0 if metres > 0.03 else 1}f}".removesuffix(".0")  # boards are 9.5 or 12.5 thick
    inches, rest = divmod(max(round(metres / FOOT * 192), 1), 16)
    return " ".join(str(part) for part in (inches, Fraction(rest, 16)) if part) + '"'


def height_text(metres: float, imperial: bool) -> str:
    """Return a height above the project's zero, with its sign."""
    sign = "±" if abs(metres) < 0.003 else "+" if metres > 0 else "-"
    return sign + (length_text(abs(metres), True) if imperial else f"{abs(metres):.3f}")


def area_text(square_metres: float, imperial: bool) -> str:
    """Return an area with its unit."""
    return f"{square_metres / FOOT**2:.0f} ft²" if imperial else f"{square_metres:.1f} m²"
