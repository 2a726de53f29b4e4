"""The titles of the drawings on a sheet, their scales, and the sheet's own number."""

import math
import re
import statistics
from dataclasses import dataclass, field

from ifc2sheets.rectangles import Rectangle

from ...documents.tags import SHEET_NUMBER
from ...documents.text_lines import TextLine
from .ink import PageInk
from .scales import BESIDE_A_SCALE, only_scale, scale_note

NO_SCALE = re.compile(r"(?i)\W*(scale\W*)?(n\.?t\.?s\.?|not to scale)\W*")
STARTS_AS_SCALE = re.compile(r"(?i)scale\W*\d")  # a remark may follow
MENTION = re.compile(r"(?i)\bsee\b|:$|\b(in|on|of|for|to) (the )?(plan|section|elevation)")  # "Materials in section"
PICTURE = re.compile(r"(?i)\b(perspective|axonometric|isometric|3D|rendering)s?(?![a-z])")
KIND_WORDS = {
    "section": r"\b(section|schnitt|coupe)\b",
    "elevation": r"\b(elevation|elev|fa[cç]ade|ansicht)\b",
    "plan": r"\b(floor ?plan|plan|grundriss)\b",
}
# The frame of a sheet. Shares are of the page's width or height.
LONG_RULE = 0.8  # from which a line may be a side of the frame
FRAME_ZONE = 0.15  # at the left and at the top, in which the frame lies
TITLE_BLOCK_ZONE = 0.3  # at the right and at the bottom
PLAIN_TITLE = 0.05  # from a drawing to a title that nothing else tells from a note
IN_DRAWING = 0.01  # from the edge of a block of ink to a text that is a part of it
MEETS = 0.004  # by which two rules may miss each other
# Lengths in font sizes.
ABOVE_SCALE, BESIDE_SCALE = 2.2, 12.0  # from a scale note to its title
NUMBER_REACH = 3.5  # from a title to its number
LARGE = 1.25  # times the sheet's usual text, from which a line without a scale note may be a title
SAME_HEIGHT = 0.02  # the share by which two titles of one font differ
MOST_WORDS = 12  # of a title; a longer line is a note


@dataclass(eq=False)
class Title:
    """The title of one drawing."""

    text: str
    box: Rectangle
    """Around the title, its number and its scale note."""
    scale: float | None = None
    """48 for 1/4" = 1'-0"."""
    number: str | None = None
    is_in_title_block: bool = False


@dataclass
class SheetText:
    """What a sheet says about its drawings."""

    area: Rectangle
    """Inside the frame, without the title block."""
    titles: list[Title] = field(default_factory=list)
    number: str | None = None
    heading: str = ""
    """The large text of the title block."""


def kind_named(text: str) -> str | None:
    """Return the kind of drawing that a text names, if it names only one."""
    kinds = [kind for kind, pattern in KIND_WORDS.items() if re.search(pattern, text, re.IGNORECASE)]
    return kinds[0] if len(kinds) == 1 else None


def read_sheet(texts: list[TextLine], ink: PageInk) -> SheetText:
    """Find a sheet's frame, its number and its titles."""
    area, page = _drawing_area(texts, ink), ink.whole
    level = [line for line in texts if line.is_level]
    inside = [line for line in level if area.holds_point(line.box.middle)]
    outside = [line for line in level if not area.holds_point(line.box.middle)]
    numbers = [line for line in outside or level if SHEET_NUMBER.fullmatch(line.text)]
    usual_size = statistics.median([line.size for line in level] or [0])
    sheet = SheetText(area, _outside_drawings(_titles(inside, usual_size, page), ink, area, texts))
    if numbers and (largest := max(numbers, key=lambda line: line.size)).size > LARGE * usual_size:
        sheet.number = largest.text
    named = [
        line
        for line in outside
        if re.search(r"(?i)plan|elevation|section|rcp|detail|ceiling|perspective|schedule", line.text)
        and len(line.text.split()) <= MOST_WORDS
    ]
    if named:
        main = max(named, key=lambda line: line.size)
        block = [line for line in outside if line.size == main.size and line.box.gap(main.box) < main.size / 2]
        sheet.heading = " ".join(line.text for line in sorted(block, key=lambda line: line.box.top))
        if not sheet.titles and kind_named(sheet.heading) and (scale := only_scale(outside, page)):
            sheet.titles = [Title(sheet.heading, main.box, scale, is_in_title_block=True)]
    return sheet


def _drawing_area(texts: list[TextLine], ink: PageInk) -> Rectangle:
    """Return the inside of the long rules near the edges of a page, or the whole page if it has none."""
    page, meets = ink.whole, MEETS * ink.whole.width
    long = [rule for rule in ink.upright_rules if rule.height > LONG_RULE * (1 - TITLE_BLOCK_ZONE / 2) * page.height]
    wide = [rule for rule in ink.level_rules if rule.width > (1 - TITLE_BLOCK_ZONE - FRAME_ZONE) * page.width]
    # A rule of the frame starts on a long level one. The corner of a tall building does not.
    sides = [rule for rule in long if any(other.y_gap(rule._replace(bottom=rule.top)) < 2 * meets for other in wide)]
    left = max((rule.right for rule in sides if rule.right < FRAME_ZONE * page.width), default=0)
    right = min((rule.left for rule in sides if rule.left > (1 - TITLE_BLOCK_ZONE) * page.width), default=page.width)
    across = [rule for rule in wide if rule.left < left + meets and rule.right > right - meets]
    top = max((rule.bottom for rule in across if rule.bottom < FRAME_ZONE * page.height), default=0)
    bottom = min((rule.top for rule in across if rule.top > (1 - TITLE_BLOCK_ZONE) * page.height), default=page.height)
    # A title block's rule may stop short of the frame. The sheet's number then tells it from a line of the drawing.
    numbers = [line for line in texts if line.is_level and SHEET_NUMBER.fullmatch(line.text)]
    if number := max(numbers, key=lambda line: line.size, default=None):
        x, y = number.box.middle
        if x < right and y < bottom and number.size == max(line.size for line in texts):
            ys = [rule.top for rule in wide if rule.width > LONG_RULE * (right - left)]
            right = max(
                (rule.left for rule in long if (1 - TITLE_BLOCK_ZONE) * page.width < rule.left < x), default=right
            )
            bottom = max((top for top in ys if (1 - FRAME_ZONE) * page.height < top < y and x < right), default=bottom)
    return Rectangle(left, top, right, bottom)


def _titles(lines: list[TextLine], usual_size: float, page: Rectangle) -> list[Title]:
    titles: dict[TextLine, Title] = {}
    for note in lines:
        scale, rest = scale_note(note.text, page)
        is_scale = rest != note.text and (not rest or STARTS_AS_SCALE.match(note.text))
        is_note = is_scale or NO_SCALE.fullmatch(note.text)
        if is_note and (line := _title_of(note, lines)):
            titles[line] = Title(line.text, Rectangle.around([line.box, note.box]), scale)
        elif scale and kind_named(rest):
            titles[note] = Title(rest, note.box, scale)
    for line in lines:
        if line not in titles and _may_be_a_title(line) and line.size > LARGE * usual_size:
            titles[line] = Title(line.text, line.box)
    for line in (line for line in lines if line not in titles and PICTURE.search(line.text)):
        titles[line] = Title(line.text, line.box)  # so that its picture is not taken for a part of a drawing
    for line, title in titles.items():
        _add_number(title, line.size, lines)
    return list(titles.values())


def _outside_drawings(titles: list[Title], ink: PageInk, area: Rectangle, texts: list[TextLine]) -> list[Title]:
    """Leave out what is lettered in a drawing, as "ELEV" is in a lift and "RAMP 1:20" on a ramp.

    Grid lines may run past a title to the next drawing. Such a title is a full one, or is lettered as a free one is.
    """
    full = [title for title in titles if title.scale and (title.number or kind_named(title.text))]
    if full == titles:
        return titles
    depth, blocks = IN_DRAWING * ink.whole.width, ink.blocks(area, [line.box for line in texts], [])
    free = [title for title in titles if not any(block.grown(-depth).holds(title.box) for block in blocks)]
    return [
        title
        for title in titles
        if title in full or any(math.isclose(title.box.height, one.box.height, rel_tol=SAME_HEIGHT) for one in free)
    ]


def _title_of(note: TextLine, lines: list[TextLine]) -> TextLine | None:
    """Return the line over a scale note or, failing that, on its left."""
    worded = [
        line for line in lines if line is not note and re.search(r"[^\W\d]{3}", BESIDE_A_SCALE.sub("", line.text))
    ]
    above = [
        line
        for line in worded
        if line.box.middle[1] < note.box.top
        and line.box.y_gap(note.box) < ABOVE_SCALE * note.size
        and line.box.x_gap(note.box) < NUMBER_REACH * note.size
    ]
    beside = [
        line
        for line in worded
        if line.box.y_gap(note.box) < 0 < note.box.left - line.box.right < BESIDE_SCALE * note.size
        and kind_named(line.text)
    ]
    return min(above or beside, key=lambda line: line.box.gap(note.box), default=None)


def _add_number(title: Title, size: float, lines: list[TextLine]) -> None:
    """Find the number on a title's left, and take it and its bubble into the title's box."""
    reach = NUMBER_REACH * size
    near = [
        line
        for line in lines
        if re.fullmatch(r"[A-Z]?\d{1,2}|[A-Z]{1,2}", line.text)
        and 0 < title.box.left - line.box.right < reach
        and line.box.y_gap(title.box) < size / 2
    ]
    if near:
        number = min(near, key=lambda line: line.box.top)
        title.number, title.box = number.text, Rectangle.around([title.box, number.box.grown(number.size / 2)])


def plain_title(crop: Rectangle, texts: list[TextLine], page: Rectangle) -> Title | None:
    """Return a text under or over a drawing that names a kind, though it has no scale and is no larger than a note."""
    reach = PLAIN_TITLE * page.width
    near = [
        line
        for line in texts
        if line.is_level
        and _may_be_a_title(line)
        and line.box.x_gap(crop) < 0
        and -reach / 2 < line.box.y_gap(crop) < reach
        and not crop.grown(-reach / 2).holds_point(line.box.middle)
    ]
    line = min(near, key=lambda line: (line.box.top < crop.middle[1], line.box.y_gap(crop)), default=None)
    return Title(line.text, line.box) if line else None


def _may_be_a_title(line: TextLine) -> bool:
    return bool(kind_named(line.text) and len(line.text.split()) <= MOST_WORDS and not MENTION.search(line.text))


def underline_of(title: Title, ink: PageInk) -> Rectangle:
    """Return the rule that is drawn through a title or just under it, or else the title's box."""
    band = title.box.grown(MEETS * ink.whole.width)
    rules = [rule for rule in ink.level_rules if rule.gap(band) < 0 and rule.left > band.left - title.box.height]
    rule = max(rules, key=lambda rule: rule.right, default=title.box)
    return rule._replace(left=title.box.left, right=max(rule.right, title.box.right))
