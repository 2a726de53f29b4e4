"""Room names and areas, placed inside the room and clear of its lines."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ....arrays import Floats, Shape, object_array
from ....records import Room
from ...display import Layer, Text
from ...lettering import SMALLEST_SIZE, area_text, shortened, text_box, text_width
from ..free_places import AROUND, LabelArea
from ..sheet_draft import SheetDraft

# As shares of the name's font size.
AREA_SIZE = 0.8
LEADING = 1.15
BASELINE = 0.87  # below the top of a row
PADDING = 0.15  # millimetres around a label
LONGEST_NAME = 90.0  # millimetres
FEWEST_LETTERS = 4  # of a shortened name, with its ellipsis
MOST_ROWS = 4
WIDEST_STEP = 1.5  # between two sizes of a name; past it, there is a size between them
# What each departure from the best label costs. Smaller lettering is better than lettering across lines, and the
# whole name is better than a stand-in, however it is written.
SMALLER_COST, BREAK_COST, CROSSING_COST, NO_AREA_COST, NO_NAME_COST = 1.5, 0.3, 2.5, 3.0, 20.0
TURN_COSTS = {"plan": 1.2, "section": 4.0}  # a section has an up, so a turned name looks wrong there
MOST_CROSSINGS = 10  # more lines under a label make it no worse


class _Layout(NamedTuple):
    cost: float
    rows: list[tuple[str, float]]  # each row's text and size
    upward: bool


def label_rooms(draft: SheetDraft, regions: dict[int, Shape]) -> None:
    """Label the rooms, given their regions in view space."""
    if not regions:
        return
    shown = draft.projection.shown
    # A label hides the lines behind it, and a question may ask about a window or door. A door may be all
    # that a section shows of a corridor, so a label may stand within it.
    windows, doors = (shown.region[draft.model.of(category)[shown.component]] for category in ("window", "door"))
    barred = shapely.STRtree(draft.from_pixels(np.concatenate([windows, shapely.boundary(doors)])))
    records = draft.model.rooms.records
    numbers, shapes = (
        [k for k in regions if records[k].name],
        object_array([regions[k] for k in regions if records[k].name]),
    )
    if not numbers:
        return
    shapes = draft.scaled(shapes)
    # Most names fit in the middle of their room on one row, and looking at all of those at once costs far less.
    best = [next(_layouts(draft, records[number], 0)) for number in numbers]
    centres, halves = shapely.get_coordinates(shapely.centroid(shapes)), np.array([_half(each) for each in best])
    corners = np.hstack([centres - halves, centres + halves])
    boxes = shapely.box(*corners.T)
    fits = shapely.contains(shapes, boxes) & (((corners + AROUND - shapely.bounds(shapes)) * AROUND) <= 0).all(1)
    fits &= draft.crossings(shapely.box(*(corners + AROUND).T), with_overhead=True) == 0
    fits[barred.query(boxes, "intersects")[0]] = False
    for k in np.argsort(shapely.area(shapes), kind="stable").tolist():  # small rooms have the least choice
        room = records[numbers[k]]
        is_plain = fits[k] and draft.labels.is_free(tuple(corners[k].tolist()))
        if found := (centres[k], best[k]) if is_plain else _search(draft, room, shapes[k], barred):
            _label(draft, room, *found)


def _wrapped(name: str) -> list[list[str]]:
    """Return a name on one row, on two, and with a row for each word."""
    joiner = " " if " " in name else ""
    words = name.split() if joiner else name.replace("/", "/ ").replace("-", "- ").split()
    if len(words) < 2:
        return [[name]]
    halves = ([joiner.join(words[:k]), joiner.join(words[k:])] for k in range(1, len(words)))
    choices = [[name], min(halves, key=lambda pair: max(map(len, pair)))]
    return [*choices, words] if 2 < len(words) <= MOST_ROWS else choices


def _layouts(draft: SheetDraft, room: Room, longest: float) -> Iterator[_Layout]:
    name, turn_cost = shortened(room.name or "", SMALLEST_SIZE, LONGEST_NAME), TURN_COSTS[draft.view.kind]
    is_plan, lettering = draft.view.kind == "plan", draft.style.lettering
    is_own = draft.view.level is not None and room.storey == draft.model.levels[draft.view.level].name
    area = area_text(room.area, draft.paper.imperial) if room.area and is_own else None  # a void has no floor area
    largest = lettering.room if is_plan else lettering.dimension
    choices = [(0.0, largest, area), (SMALLER_COST, SMALLEST_SIZE, area)]
    if largest > WIDEST_STEP * SMALLEST_SIZE:
        choices.insert(1, (SMALLER_COST / 2, (largest + SMALLEST_SIZE) / 2, area))
    if area:
        choices.append((SMALLER_COST + NO_AREA_COST, SMALLEST_SIZE, None))
    wrappings = _wrapped(name)
    for cost, size, second in choices:
        below = [(second, max(size * AREA_SIZE, SMALLEST_SIZE))] if second else []
        for breaks, lines in enumerate(wrappings):
            rows = [(line, size) for line in lines] + below
            yield _Layout(cost + BREAK_COST * breaks, rows, False)
            if cost >= SMALLER_COST:
                yield _Layout(cost + BREAK_COST * breaks + turn_cost, rows, True)
    # The schedule gives the name that belongs to a number.
    stand_ins = [room.number] if room.number and room.number != room.name else []
    if len(short := shortened(name, SMALLEST_SIZE, longest - 1)) >= FEWEST_LETTERS:
        stand_ins.append(short)
    for rank, text in enumerate(stand_ins):
        yield _Layout(NO_NAME_COST + 2 * rank * turn_cost, [(text, SMALLEST_SIZE)], False)
        yield _Layout(NO_NAME_COST + (2 * rank + 1) * turn_cost, [(text, SMALLEST_SIZE)], True)


def _half(layout: _Layout) -> tuple[float, float]:
    width, height = max(text_width(*row) for row in layout.rows) / 2 + PADDING, _height(layout) / 2 + PADDING
    return (height, width) if layout.upward else (width, height)


def _search(draft: SheetDraft, room: Room, region: Shape, openings: shapely.STRtree) -> tuple[Floats, _Layout] | None:
    """Return the place and the layout of a room's label that cost least."""
    left, top, right, bottom = region.bounds
    area = LabelArea(draft, region, openings)
    best: tuple[float, Floats, _Layout] | None = None
    for layout in sorted(_layouts(draft, room, max(right - left, bottom - top)), key=lambda layout: layout.cost):
        if best and layout.cost >= best[0]:
            break
        width, height = _half(layout)
        if 2 * width > right - left or 2 * height > bottom - top:
            continue
        if place := area.free_place(np.array([width, height]), may_cross=layout.cost >= SMALLER_COST):
            cost = layout.cost + (CROSSING_COST + min(place.crossings / MOST_CROSSINGS, 1) if place.crossings else 0)
            if best is None or cost < best[0]:
                best = cost, place.centre, layout
    return best[1:] if best else None


def _label(draft: SheetDraft, room: Room, centre: Floats, layout: _Layout) -> None:
    # The English name has chosen the place, so that no language changes which names fit.
    name = draft.style.words.name(room.name or "")
    _write(
        draft,
        layout,
        centre[0].item(),
        centre[1].item(),
        dict(zip(_pieces(room.name or ""), _pieces(name), strict=False)),
    )
    if room.name and layout.cost < NO_NAME_COST and not any(text.endswith("…") for text, _ in layout.rows):
        draft.lettered[room.entity_id] = name


def _pieces(name: str) -> list[str]:
    """Return what a row can hold of a name that we made up, which has a word and a number."""
    return [name, *name.rpartition(" ")[::2]]


def _height(layout: _Layout) -> float:
    return sum(size for _, size in layout.rows) * LEADING


def _write(draft: SheetDraft, layout: _Layout, x: float, y: float, in_words: dict[str, str]) -> None:
    offset = -_height(layout) / 2
    for text, size in layout.rows:
        baseline, offset = offset + size * BASELINE, offset + size * LEADING
        at = (x + baseline, y) if layout.upward else (x, y + baseline)
        english = Text(Layer.ROOMS, text, *at, size, upward=layout.upward)
        draft.labels.take(text_box(english), is_lettered=True)
        draft.content.texts.append(english._replace(text=in_words.get(text, text)))
