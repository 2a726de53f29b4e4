"""Level lines, and the dimensions between them, on sections and elevations."""

import functools

import numpy as np

from ....model.heights import SAME_HEIGHT
from ....model.model import Model
from ....model.names import storey_title
from ...display import DisplayList, Layer, Pen, PlacedSymbol, Symbol, Text
from ...lettering import CAP_HEIGHT, SMALLEST_SIZE, height_text, shortened, text_box, text_width
from ..sheet_draft import SheetDraft
from ..upright.earth import REACH
from .strings import LIFT, draw_string

FINISHED = "FFL"  # finished floor level: it marks a floor that does not lie at its storey's stated height
NO_TOP = ("railing", "stair", "furniture", "equipment", "landscape")  # these may stand on the top of a building
NAMED_TOPS = ("roof", "chimney", "wall", "slab")
THICKEST_CAP = 0.3  # metres
LEADING = 1.15
# Millimetres on paper.
CROWDED = 7.0  # two levels that are closer have no room for lettering between them
LONGEST_NAME = 36.0
NAMES_END = REACH + 2  # left of the building, clear of the earth
MARK_WIDTH, MARK_HEIGHT = 3.4, 2.6
CLEARANCE = 2.0  # between a level line and the building
LOWEST_TOP = 8.0  # above the highest floor; a lower top gets no level of its own
STOREYS_AT, OVERALL_AT = 15.5, 21.5  # right of the building


@functools.cache
def level_mark(pen: Pen) -> Symbol:
    """Return a triangle that stands on its point, with one half filled."""
    content, left, right = DisplayList(), (-MARK_WIDTH / 2, -MARK_HEIGHT), (MARK_WIDTH / 2, -MARK_HEIGHT)
    content.stroke(Layer.LEVELS, pen, [(0, 0), left, right, (0, 0)])
    content.fill(Layer.LEVELS, 0, [(0, 0), left, (0, -MARK_HEIGHT)])
    return Symbol("Level mark", content)


def draw_levels(draft: SheetDraft) -> None:
    """Name each floor's level at the left, and dimension the storeys at the right."""
    model, imperial = draft.model, draft.paper.imperial
    zero = model.levels[0].z - model.levels[0].height
    floors = sorted(
        (z, level_name(draft, name), name in level.off_datum) for level in model.levels for name, z in level.floors()
    )
    top = building_top(model)
    if (top - floors[-1][0]) * draft.per_metre > LOWEST_TOP:
        floors.append((top, draft.style.words(_name_of_top(draft, top)), False))
    (left, _), (right, _) = draft.building.tolist()
    rows = [
        (
            name,
            height_text(z - zero, imperial) + (f" {draft.style.words(FINISHED)}" if is_off_datum else ""),
            draft.y_of(z),
        )
        for z, name, is_off_datum in floors
    ]
    if draft.style.shows(Layer.LEVELS):
        widest = max(text_width(text, draft.style.lettering.level) for row in rows for text in row[:2])
        x = left - NAMES_END - min(widest, LONGEST_NAME)
        heights = [np.inf, *(y for *_, y in rows), -np.inf]
        for (name, figure, y), below, above in zip(rows, heights, heights[2:], strict=False):
            _write_level(draft, name, figure, x, y, (y - above > CROWDED, below - y > CROWDED))
        for *_, y in rows:
            _draw_level_line(draft, x - MARK_WIDTH - 1, y)
    stops = [y for *_, y in reversed(rows)]
    draw_string(draft, stops, 1, right + STOREYS_AT, 1)
    if len(stops) > 2:
        ends = [min(draft.y_of(top), stops[0]), stops[-1]]
        draw_string(draft, ends, 1, right + OVERALL_AT, 1, witnesses=dict.fromkeys(ends, OVERALL_AT - STOREYS_AT))


def level_name(draft: SheetDraft, name: str) -> str:
    """Return a storey's name as the title of its plan has it."""
    return draft.style.words.name(storey_title(name))


def building_top(model: Model) -> float:
    """Return the height of the highest part of the building, or else of its highest floor."""
    tops = model.bounds[model.framed & ~model.of(*NO_TOP), 1, 2]
    highest_floor = max(z for level in model.levels for _, z in level.floors())
    return float(tops[tops < model.extent[1, 2] + 0.001].max(initial=highest_floor))  # a shaft may run on past it


def _name_of_top(draft: SheetDraft, top: float) -> str:
    """Return what the highest part of the building is."""
    if any(name == "Ridge" and abs(z - top) < SAME_HEIGHT for name, z in draft.model.ridge_and_eaves):
        return "Ridge"
    model = draft.model
    low, high = model.bounds[:, 0], model.bounds[:, 1]
    there = np.flatnonzero(model.framed & (np.abs(high[:, 2] - top) < SAME_HEIGHT))
    categories = set(model.category[there].tolist())
    if not categories.intersection(NAMED_TOPS):
        if any(number in model.openings and not model.openings[number].upright for number in there.tolist()):
            return "Top of skylight"
        for cap in there[(high - low)[there, 2] < THICKEST_CAP]:  # a cap or a coping counts to what it lies on
            is_under = (low[:, :2] < high[cap, :2]).all(1) & (high[:, :2] > low[cap, :2]).all(1)
            is_under &= (high[:, 2] > low[cap, 2] - SAME_HEIGHT) & model.of("chimney", "wall")
            categories.update(model.category[is_under].tolist())
    return next((f"Top of {category}" for category in NAMED_TOPS if category in categories), "Top")


def _write_level(draft: SheetDraft, name: str, figure: str, x: float, y: float, is_free: tuple[bool, bool]) -> None:
    """Write a level's name over its line and its height under it, or both on the side where no other level is near."""
    lettering, mark = draft.style.lettering, level_mark(draft.style.pens.note)
    draft.content.symbols.append(PlacedSymbol(Layer.LEVELS, mark, (x - MARK_WIDTH / 2 - 1, y)))
    size = lettering.level if text_width(name, lettering.level) <= LONGEST_NAME else SMALLEST_SIZE
    over, under, row = y - LIFT, y + LIFT + lettering.dimension * CAP_HEIGHT, LEADING * max(size, lettering.dimension)
    name_at, figure_at = {(True, False): (over - row, over), (False, True): (under, under + row)}.get(
        is_free, (over, under)
    )
    texts = [
        Text(Layer.LEVELS, shortened(name, size, LONGEST_NAME), x, name_at, size, "start"),
        Text(Layer.LEVELS, figure, x, figure_at, lettering.dimension, "start"),
    ]
    if all(draft.labels.is_free(text_box(text)) for text in texts):  # half a label would be read with another's half
        draft.labels.write(*texts)


def _draw_level_line(draft: SheetDraft, start: float, y: float) -> None:
    """Draw a level's line from both sides up to the building, or up to the earth where it is that low."""
    (left, _), (right, _) = draft.building.tolist()
    first, last = left, right
    if draft.grade is not None and y > draft.grade.points[:, 1].min() * draft.per_metre - 1:
        first, last = left - REACH + 1, right + REACH - 1
    else:
        top, bottom = (max(round(edge / draft.per_pixel), 0) for edge in (y - 1, y + 1))
        if len(columns := np.flatnonzero((draft.projection.owner[top:bottom] >= 0).any(0))):
            first, last = np.clip(columns[[0, -1]] * draft.per_pixel, left, right).tolist()
    for ends in ((start, first - CLEARANCE), (last + CLEARANCE, right + STOREYS_AT)):
        draft.content.stroke(Layer.LEVELS, draft.style.pens.grid, [(x, y) for x in ends])
    draft.labels.take((left, y, first - CLEARANCE, y))
    draft.labels.take((last + CLEARANCE, y, right, y))
