"""A drawing's scale: from its note or from a scale bar."""

import re
import unicodedata
from collections import defaultdict
from fractions import Fraction

import numpy as np

from ifc2sheets.rectangles import Rectangle

from ...documents.text_lines import TextLine
from ...geometry import POINTS_PER_INCH

METRES_PER_INCH = 0.0254
POINTS_PER_METRE = POINTS_PER_INCH / METRES_PER_INCH
INCH, FOOT = r"""(?:["”]|['\u2019′]{2}|(?i:in)\b\.?)""", r"(?:['\u2019′]|(?i:ft)\b\.?)"  # ″ is read as two ′
IMPERIAL_SCALE = rf"(?:(\d+)[- ])?(\d+/[1-9]\d*|\d+(?= ?{INCH})) ?{INCH}? ?= ?(\d+) ?{FOOT}(?: ?-? ?0 ?{INCH})?"
METRIC_SCALE = r"(?:(?<![\d:])1 ?:|(?i:scale|[ée]ch(?:elle)?)\W{1,3}1 ?/(?=\d+0\b)) ?([1-9]\d{0,3})(?![\d:])"
SCALE = re.compile(rf"(?:{IMPERIAL_SCALE}|{METRIC_SCALE})(?: ?\(?(?i:@|at|on)? ?A([0-4])\b)?")
BEFORE_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")  # or 1½ would be read as 11/2
BESIDE_A_SCALE = re.compile(r"(?i)scale|ma(ß|ss)stab|[ée]chelle|\bM\b|[:()/,;]")
A0_LENGTH = 1.189 * POINTS_PER_METRE  # each next size of paper is shorter by the root of two
SAME_PAPER = 0.05  # by which a page's length may differ from its paper's
BAR_FIGURE = re.compile(r"(\d+(?:[.,]\d+)?) ?(m|mm|ft|['\u2019′])?(?:-0\")?")
BAR_UNIT = re.compile(r"(?i)\b(?:(mm)|(m|met(?:er|re)s?)|feet|ft)\b|['\u2019′]")
FEWEST_BAR_FIGURES = 3
BAR_ERROR = 0.04  # of a bar's length, by which a figure may stand off its place; a unit shifts the last
USUAL_SCALES = (48, 50, 64, 96, 100, 192, 200)
NEAR_USUAL = 0.019  # under half the step from 48 to 50


def scale_note(text: str, page: Rectangle) -> tuple[float | None, str]:
    """Return the scale that a text states for a page of this size, and the rest of the text.

    "1:50 @ A3 / 1:25 @ A1" is 1:50 on an A3 page. On other paper of the A series, the scale grows with the page.
    """
    plain = unicodedata.normalize("NFKC", BEFORE_FRACTION.sub(" ", text)).replace("\N{FRACTION SLASH}", "/")
    matches = list(SCALE.finditer(plain))
    if not matches:
        return None, text
    scales = set()
    paper = 2 * np.log2(A0_LENGTH / max(page.width, page.height))
    is_a_series = abs(2 ** ((paper - round(paper)) / 2) - 1) < SAME_PAPER
    for match in [match for match in matches if is_a_series and match[5] == str(round(paper))] or matches:
        if match[4]:
            scale = float(match[4])
        else:
            inches = int(match[1] or 0) + Fraction(match[2])
            scale = float(12 * int(match[3]) / inches) if inches else 0
        scales.add(round(scale * 2 ** ((round(paper) - int(match[5])) / 2), 1) if match[5] and is_a_series else scale)
    rest = " ".join(BESIDE_A_SCALE.sub(" ", SCALE.sub(" ", plain)).split())
    return (scales.pop() or None) if len(scales) == 1 else None, rest


def only_scale(lines: list[TextLine], page: Rectangle) -> float | None:
    """Return the scale that these texts state, unless they state none or several."""
    scales = {scale for line in lines if (scale := scale_note(line.text, page)[0])}
    return scales.pop() if len(scales) == 1 else None


def scale_of_bar(lines: list[TextLine]) -> float | None:
    """Return the scale of a row of figures that starts at 0, is spaced as they grow, and names a unit."""
    rows = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.box.left):
        if line.is_level and (figure := BAR_FIGURE.fullmatch(line.text)):
            rows[round(line.box.bottom)].append((line, float(figure[1].replace(",", "."))))
    scales = []
    for row in (row for row in rows.values() if len(row) >= FEWEST_BAR_FIGURES and row[0][1] == 0):
        values, xs = np.array([(value, line.box.middle[0]) for line, value in row]).T
        around = Rectangle.around(line.box for line, _ in row).grown(3 * row[0][0].size)
        unit = BAR_UNIT.search(" ".join(re.sub(r"\d", " ", line.text) for line in lines if line.box.gap(around) < 0))
        if unit and (np.diff(values) > 0).all():
            step, start = np.polyfit(values, xs, 1)
            if np.abs(start + step * values - xs).max() < BAR_ERROR * np.ptp(xs):
                scales.append(_usual(POINTS_PER_METRE * (0.001 if unit[1] else 1 if unit[2] else 0.3048) / step))
    return scales[0] if scales and max(scales) < (1 + BAR_ERROR) * min(scales) else None


def _usual(scale: float) -> float:
    return float(next((usual for usual in USUAL_SCALES if abs(scale / usual - 1) < NEAR_USUAL), scale))
