"""The rectangle around each drawing of a sheet, and the title that belongs to it."""

from collections import defaultdict
from collections.abc import Container
from itertools import pairwise

from ifc2sheets.rectangles import Rectangle

from ...documents.text_lines import TextLine
from .ink import PageInk
from .titles import SheetText, Title, underline_of

# Shares of the page's longer side.
LOOSE_PART = 0.02  # the parts of one drawing lie this near to each other
MARGIN = 0.006  # of white around a drawing
SYMBOL = 0.045  # a block that is no longer is a mark or a bubble
SMALLEST = 0.03  # across a drawing
UNTITLED = 0.08  # the length from which a block with no title may be a drawing
FARTHEST_TITLE = 0.2  # from its drawing; a block farther away has no title
AT_TITLE = 0.05  # at this distance from a title, a block must be four times as large to be preferred
MOST_OVERLAP = 0.1  # of the smaller of two crops


def find_crops(
    ink: PageInk, sheet: SheetText, texts: list[TextLine], wanted: Container[Title]
) -> tuple[dict[Title, Rectangle], list[Rectangle]]:
    """Return the crop of each title whose drawing can be told from the others, and the crops that have no title.

    A title that is not `wanted`, as a key plan's, takes only the block next to it.
    """
    unit = max(ink.whole.width, ink.whole.height)
    rules = {title: underline_of(title, ink) for title in sheet.titles if not title.is_in_title_block}
    left_out = [*(title.box for title in rules), *rules.values()]
    found = ink.blocks(sheet.area, [line.box for line in texts], left_out)
    symbols = [block for block in found if max(block.width, block.height) <= SYMBOL * unit]
    dividers = [title.box for title in rules if title in wanted]
    blocks = [part for block in found if block not in symbols for part in _parted(block, dividers, ink, unit)]
    large = [block for block in blocks if min(block.width, block.height) > SMALLEST * unit]
    parts = defaultdict(list)
    if sheet.titles and not rules:
        parts[sheet.titles[0]] = blocks
    elif rules:
        titles_below = _are_titles_below(rules, large)
        for block in blocks:
            if title := _title_of(block, rules, titles_below, unit):
                parts[title].append(block)
    crops = {}
    for title, own in parts.items():
        rule, candidates = rules.get(title), [block for block in own if block in large]
        if rule and title not in wanted:
            nearest = sorted((_distance(block, rule), block) for block in candidates)[:1]
            candidates = [block for distance, block in nearest if distance < FARTHEST_TITLE / 2 * unit]
        if candidates:
            crops[title] = _joined(max(candidates, key=lambda block: _claim(block, rule, unit)), own, unit)
    untitled: list[Rectangle] = []
    for block in sorted(large, key=lambda block: -block.area):
        is_free = not any(_overlap(block, other) > MOST_OVERLAP for other in (*crops.values(), *untitled))
        if is_free and max(block.width, block.height) > UNTITLED * unit:
            untitled.append(_joined(block, [other for other in blocks if other not in large], unit))
    kept = {
        title: _with_margin(box, left_out + symbols, sheet.area, unit)
        for title, box in crops.items()
        if not any(_overlap(box, other) > MOST_OVERLAP for other in crops.values() if other is not box)
        and not any(box.holds(other.box) for other in rules if other is not title)
    }
    return kept, [_with_margin(box, left_out + symbols, sheet.area, unit) for box in untitled]


def without_marks(crop: Rectangle, marks: list[Rectangle], building: Rectangle) -> Rectangle:
    """Draw in a crop's sides past the marks in it, each time the side that loses least, but never into the building."""
    for mark in sorted(marks, key=building.gap):
        if crop.gap(mark) < 0:
            smaller = (
                crop._replace(left=mark.right),
                crop._replace(top=mark.bottom),
                crop._replace(right=mark.left),
                crop._replace(bottom=mark.top),
            )
            crop = max((box for box in smaller if box.holds(building)), key=lambda box: box.area, default=crop)
    return crop


def _parted(block: Rectangle, titles: list[Rectangle], ink: PageInk, unit: float) -> list[Rectangle]:
    """Split a block in which grid lines or level lines join several titled drawings."""
    over = sorted(title for title in titles if title.x_gap(block) < 0)
    inner = block.grown(-UNTITLED * unit)
    under = [title for title in over if abs(title.top - block.bottom) < AT_TITLE * unit]
    for title in (title for title in over if under and inner.top < title.top < inner.bottom):
        halves = block._replace(bottom=title.top), block._replace(top=title.bottom)
        return [part for half in halves for part in _parted(half, titles, ink, unit)]
    between = [(a.middle[0], b.middle[0]) for a, b in pairwise(under) if a.x_gap(b) > UNTITLED * unit / 2]
    gaps = [ink.emptiest_column(block._replace(left=max(a, block.left), right=min(b, block.right))) for a, b in between]
    edges = [block.left, *(x for x in gaps if inner.left < x < inner.right), block.right]
    return [block._replace(left=left, right=right) for left, right in pairwise(edges)]


def _are_titles_below(rules: dict[Title, Rectangle], drawings: list[Rectangle]) -> bool:
    """Titles are under their drawings, unless the sheet starts with a title and ends with a drawing."""
    heights = [rule.middle[1] for rule in rules.values()]
    middles = [drawing.middle[1] for drawing in drawings]
    return not (middles and min(heights) < min(middles) and max(heights) < max(middles))


def _distance(block: Rectangle, rule: Rectangle) -> float:
    """A title starts at its drawing's left, so one that starts beyond a block is the next drawing's."""
    sideways = rule.left - block.middle[0] if rule.left > block.middle[0] else block.left - rule.right
    return max(rule.y_gap(block), 0) + max(sideways, 0)


def _title_of(block: Rectangle, rules: dict[Title, Rectangle], titles_below: bool, unit: float) -> Title | None:
    on_side = [title for title, rule in rules.items() if (rule.middle[1] > block.middle[1]) == titles_below]
    nearest = min(on_side, key=lambda title: _distance(block, rules[title]), default=None)
    return None if nearest and len(rules) > 1 and _distance(block, rules[nearest]) > FARTHEST_TITLE * unit else nearest


def _claim(block: Rectangle, rule: Rectangle | None, unit: float) -> float:
    return block.area / (1 + (_distance(block, rule) if rule else 0) / (AT_TITLE * unit)) ** 2


def _joined(box: Rectangle, blocks: list[Rectangle], unit: float) -> Rectangle:
    """Return a block with the loose parts around it, but not the legends and tables farther away."""
    while near := [block for block in blocks if not box.holds(block) and box.gap(block) < LOOSE_PART * unit]:
        box = Rectangle.around([box, *near])
    return box


def _overlap(first: Rectangle, second: Rectangle) -> float:
    return max(-first.x_gap(second), 0) * max(-first.y_gap(second), 0) / min(first.area, second.area)


def _with_margin(box: Rectangle, left_out: list[Rectangle], area: Rectangle, unit: float) -> Rectangle:
    """Return a box with a margin that stops at the frame, and at the titles and marks around it."""
    grown, core, inside = box.grown(MARGIN * unit), box.grown(-MARGIN * unit / 2), area.grown(-MARGIN * unit / 3)
    near = [other for other in left_out if other.gap(grown) < 0]
    return Rectangle(
        max(grown.left, inside.left, *(other.right for other in near if other.right <= core.left)),
        max(grown.top, inside.top, *(other.bottom for other in near if other.bottom <= core.top)),
        min(grown.right, inside.right, *(other.left for other in near if other.left >= core.right)),
        min(grown.bottom, inside.bottom, *(other.top for other in near if other.top >= core.bottom)),
    )
