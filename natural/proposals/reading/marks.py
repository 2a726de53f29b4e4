"""The marks on a drawing that tie it to others: section and elevation marks, and grid lines."""

import math
import re
from dataclasses import dataclass

import numpy as np
import shapely

from ifc2sheets.arrays import Floats
from ifc2sheets.rectangles import Rectangle

from ...documents.page_content import PageContent
from ...documents.tags import SHEET_NUMBER, Tag
from ...documents.vectors import segments_of

# Lengths are in widths of a mark's bubble.
ARROW_REACH = 0.6  # from the bubble
LOPSIDED = 0.12  # by which the middle of the dark fills must lie off the bubble's to show a direction
LINE_REACH = 1.2  # from the bubble to the first dash of its line
THROUGH_MIDDLE = 0.06  # by which that line may miss the bubble's middle
GRID_LENGTH = 4.0  # of a grid line, whereas a tag's leader is short
LINE_SEARCH = 10.0  # around a bubble, within which the dashes of its line are added up
SQUARE = math.sin(math.radians(12))  # between a line and an arrow's side, or between an arrow and an edge of the page
PARALLEL = math.cos(math.radians(1))  # between two dashes of one line
IN_LINE = 1.0  # points by which the bubbles at the two ends of a grid line may miss it
GRID_NAME = re.compile(r"[A-Z]{1,2}(\.\d)?|\d{1,2}(\.\d)?")
LETTER = re.compile(r"([A-Z]|\d{1,2})['′]?")


@dataclass(frozen=True)
class ViewMark:
    """A mark with an arrow, which names a section or an elevation."""

    number: str | None
    sheet: str | None
    middle: Floats
    looks: Floats
    """The unit vector in which the arrow points."""
    has_line: bool
    """Whether a line runs through it, square to the arrow, as a section's cut does."""


def sheet_key(number: str) -> str:
    """Return what is compared of a sheet's number: "A-301" and "A301" are one sheet."""
    return re.sub(r"[ .-]", "", number).casefold()


def _arrow(box: Rectangle, content: PageContent) -> shapely.Geometry:
    fills = [path.area for path in content.vectors.inside(box.grown(ARROW_REACH * box.width)) if path.is_dark]
    return shapely.union_all(fills)


def arrow_box(tag: Tag, content: PageContent) -> Rectangle:
    """Return the box around a bubble and its arrow."""
    arrow = _arrow(tag.box, content)
    return Rectangle.around([tag.box, arrow.bounds]) if arrow else tag.box


def find_view_marks(content: PageContent) -> list[ViewMark]:
    """Return the marks of a page that have a filled arrow."""
    marks = []
    for tag in content.tags:
        number, sheet = _reference(tag, content)
        arrow, middle = _arrow(tag.box, content) - tag.outline, np.array(tag.middle)
        if not (number or sheet) or not arrow.area:
            continue
        offset = np.array(arrow.centroid.coords[0]) - middle
        if math.hypot(*offset) < LOPSIDED * tag.box.width:
            continue
        looks = offset / math.hypot(*offset)
        lines = [along for along, _ in _lines_through(tag, content) if abs(along @ looks) < SQUARE]
        if lines:  # the line gives the angle more exactly than the arrow does
            normal = np.array([-lines[0][1], lines[0][0]])
            looks = normal * np.sign(normal @ looks)
        elif np.abs(looks).min() < SQUARE:
            looks = looks.round()
        marks.append(ViewMark(number, sheet and sheet_key(sheet), middle, looks, bool(lines)))
    return marks


def _reference(tag: Tag, content: PageContent) -> tuple[str | None, str | None]:
    """Return the drawing's number and the sheet's. Revit puts an elevation's number outside the bubble."""
    if tag.is_reference:
        return tag.lines[0].text, tag.lines[1].text
    if letter := LETTER.fullmatch(tag.text):
        return letter[1], None
    if not SHEET_NUMBER.fullmatch(tag.text):
        return None, None
    around = content.lines_in(tag.box.grown(LINE_REACH * tag.box.width))
    numbers = [line.text for line in around if line not in tag.lines and LETTER.fullmatch(line.text)]
    return numbers[0] if len(numbers) == 1 else None, tag.text


def _lines_through(tag: Tag, content: PageContent) -> list[tuple[Floats, float]]:
    """Return the direction and length of each line, whole or dashed, that runs out from a bubble's middle."""
    width = tag.box.width
    strokes = [
        path
        for path in content.vectors.near(tag.outline, LINE_SEARCH * width)
        if path.pen is not None and path.fill is None
    ]
    segments = segments_of(strokes) - tag.middle
    steps = segments[:, 1] - segments[:, 0]
    lengths = np.hypot(*steps.T)
    directions = steps / lengths[:, None]
    misses = np.abs(segments[:, 0, 0] * directions[:, 1] - segments[:, 0, 1] * directions[:, 0])
    distances = np.hypot(*segments.transpose(2, 0, 1))
    aims = (misses < THROUGH_MIDDLE * width) & (distances.max(axis=1) > ARROW_REACH * width)
    starts = np.flatnonzero(aims & (distances.min(axis=1) < (0.5 + LINE_REACH) * width))
    found = []
    for start in starts[np.argsort(-lengths[starts])]:
        is_parallel = np.abs(directions @ directions[start]) > PARALLEL
        found.append((directions[start], float(lengths[aims & is_parallel].sum())))
    return found


@dataclass(frozen=True)
class DrawnGridLine:
    """A structural grid's line, through its bubble."""

    name: str
    middle: Floats
    along: Floats


def find_grid_lines(
    content: PageContent, around: Rectangle, box: Rectangle, others: list[Rectangle]
) -> list[DrawnGridLine]:
    """Return the grid lines of the drawing in a box. A name on several lines is a type's tag, and is left out."""
    found = []
    for tag in content.tags_in(around):
        is_own = all(box.gap(tag.box) <= other.gap(tag.box) for other in others)
        if is_own and tag.is_round and GRID_NAME.fullmatch(tag.text) and not _arrow(tag.box, content):
            long = [along for along, length in _lines_through(tag, content) if length > GRID_LENGTH * tag.box.width]
            found += [DrawnGridLine(tag.text, np.array(tag.middle), along) for along in long[:1]]

    def is_same_line(first: DrawnGridLine, second: DrawnGridLine) -> bool:
        return bool(abs((second.middle - first.middle) @ (-first.along[1], first.along[0])) < IN_LINE)

    single = [line for line in found if all(is_same_line(line, other) for other in found if other.name == line.name)]
    grid = list({line.name: line for line in single}.values())
    return grid if len(grid) > 1 else []  # a lone bubble on a line is a title's number
