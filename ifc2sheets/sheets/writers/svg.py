"""The SVG writer: a group for each layer, and each component's id on its lines."""

import math
from html import escape
from itertools import groupby
from pathlib import Path

import shapely

from ..display import Fill, Lines, Pen, Segments, Sheet, Text, hundredths, path_text
from ..lettering import FONT_NAMES, text_box

SEPARATOR = "|"


def _grey(level: float) -> str:
    return "#" + f"{round(level * 255):02x}" * 3


def _pen(pen: Pen) -> str:
    dash = f' stroke-dasharray="{" ".join(f"{length * 100:g}" for length in pen.dash)}"' if pen.dash else ""
    return f'fill="none" stroke="{_grey(pen.grey)}" stroke-width="{pen.width * 100:g}"{dash}'


def _fill(fill: Fill) -> str:
    rings = path_text(shapely.get_rings(fill.polygons), "M%d %d", "L%d %d")
    return f'<path fill="{_grey(fill.grey)}" fill-rule="evenodd" d="{rings}"/>\n'


def _segments(segments: Segments) -> str:
    path = "M%d %dL%d %d" * len(segments.ends) % hundredths(segments.ends)
    return f'<path {_pen(segments.pen)} stroke-linecap="butt" d="{path}"/>\n'


def _lines(lines: Lines) -> str:
    paths = path_text(lines.lines, "M%d %d", "L%d %d", SEPARATOR).split(SEPARATOR)[1:]
    elements = []
    for entity, pairs in groupby(zip(lines.entities or [""] * len(paths), paths, strict=True), lambda pair: pair[0]):
        identity = f' data-entity-id="{escape(entity)}"' if entity else ""
        elements.append(f'<path{identity} d="{"".join(path for _, path in pairs)}"/>\n')
    return f"<g {_pen(lines.pen)}>\n{''.join(elements)}</g>\n"


def _backing(text: Text) -> str:
    left, top, right, bottom = (round(length * 100) for length in text_box(text))
    return f'<rect x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" fill="#fff"/>\n'


def _text(text: Text) -> str:
    x, y = round(text.x * 100), round(text.y * 100)
    degrees = -90 if text.upward else math.degrees(text.tilt)
    turn = f' transform="rotate({degrees:.5g} {x} {y})"' if degrees else ""
    weight = ' font-weight="bold"' if text.bold else ""
    style = f'font-size="{text.size * 100:.0f}" text-anchor="{text.align}"{weight}{turn}'
    if text.width:
        style += f'{FONT_NAMES[text.typeface].svg} textLength="{text.width * 100:.0f}" lengthAdjust="spacingAndGlyphs"'
    return f'{_backing(text) if text.backed else ""}<text x="{x}" y="{y}" {style}>{escape(text.text)}</text>\n'


def write_svg(path: Path, sheet: Sheet) -> None:
    """Write a sheet at its true size. One unit is a hundredth of a millimetre."""
    (width, height), (x, y) = sheet.size, sheet.corner
    left, top, across, down = (round(length * 100) for length in (-x, -y, width, height))
    page = f"{left} {top} {across} {down}"
    parts = [
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" '
        f'width="{width:g}mm" height="{height:g}mm" viewBox="{page}" font-family="Helvetica, Arial, sans-serif" '
        f'stroke-linecap="round" stroke-linejoin="round">\n<title>{escape(f"{sheet.number} {sheet.title}")}</title>\n'
        f'<rect x="{left}" y="{top}" width="{across}" height="{down}" fill="#fff"/>\n'
    ]
    for layer, content in sheet.content.flattened().by_layer().items():
        name = layer.value.lower().replace(" ", "-")
        parts.append(f'<g id="{name}" inkscape:groupmode="layer" inkscape:label="{layer.value}">\n')
        parts += [*map(_fill, content.fills), *map(_segments, content.segments), *map(_lines, content.lines)]
        parts += [*map(_text, content.texts), "</g>\n"]
    path.write_bytes("".join([*parts, "</svg>\n"]).encode())
