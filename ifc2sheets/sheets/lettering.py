"""The size of text, and how lengths, areas and heights are written."""

import functools
import threading
from fractions import Fraction
from typing import Any

import pymupdf

MUPDF = threading.RLock()  # MuPDF may be used by one thread at a time
CAP_HEIGHT = 0.72  # as a share of the font size
FOOT = 0.3048


@functools.cache
def font(bold: bool) -> Any:
    """Return Helvetica, which falls back to MuPDF's own fonts for other scripts."""
    return pymupdf.Font("hebo" if bold else "helv")


@functools.cache
def _advance(letter: str, bold: bool) -> float:
    with MUPDF:
        return float(font(bold).glyph_advance(ord(letter)))


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(letter, bold) for letter in text)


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
    if not imperial:
        return str(round(metres * 1000))
    feet, quarters = divmod(round(metres / FOOT * 48), 48)
    inches, rest = divmod(quarters, 4)
    return f"{feet}'-{inches}{f' {Fraction(rest, 4)}' if rest else ''}\""


def height_text(metres: float, imperial: bool) -> str:
    sign = "±" if abs(metres) < 0.003 else "+" if metres > 0 else "-"
    return sign + (length_text(abs(metres), True) if imperial else f"{abs(metres):.3f}")


def area_text(square_metres: float, imperial: bool) -> str:
    return f"{square_metres / FOOT**2:.0f} ft²" if imperial else f"{square_metres:.1f} m²"
