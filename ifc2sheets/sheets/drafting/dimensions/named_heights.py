"""The heights that only the sheets give: ridge, eaves, the author's roof levels, ceilings and the grade."""

from collections import defaultdict
from itertools import islice

import numpy as np
import shapely

from ....arrays import Floats, Shape
from ....model.heights import SAME_HEIGHT, NamedHeight
from ....projection.piercing import pierce
from ....rectangles import Box
from ...display import Layer, PlacedSymbol, Text
from ...lettering import CAP_HEIGHT, SMALLEST_SIZE, height_text, shortened, text_box, text_width
from ...margins import UPRIGHT_SHEET
from ..sheet_draft import SheetDraft
from .levels import CLEARANCE, LONGEST_NAME, MARK_HEIGHT, MARK_WIDTH, NAMES_END, building_top, level_mark, level_name
from .strings import LIFT, OBSTACLES, draw_string

SLIDE = 3.0  # millimetres between the places that are tried for a name
PLUMBS = np.array([0.15, 0.85, 0.25, 0.75, 0.33, 0.67, 0.42, 0.58, 0.5])  # across a room; its name has the middle
MOST_TRIES = 4
BESIDE_PLUMB, HALF_FIGURE = 4.0, 4.0  # millimetres, for a clear height's figure
# Metres.
CLEAR_HEIGHTS = (1.8, 30.0)
FLAT_FOR = 0.35  # to each side of a clear height, so that it ends on no beam, step or slope
OFF_THE_CUT = 0.1
ON_THE_FLOOR = 0.03


def draw_named_heights(draft: SheetDraft, rooms: dict[int, Shape]) -> None:
    """Name heights at the left, and in a section give the rooms' clear heights. `rooms` are regions in view space."""
    if not draft.style.shows(Layer.HEIGHTS):
        return
    model = draft.model
    ceilings = _draw_clear_heights(draft, rooms) if draft.view.kind == "section" else []
    own = [NamedHeight(draft.style.words(name), z) for name, z in (*model.ridge_and_eaves, *_grade(draft), *ceilings)]
    named = [building_top(model), *(z for level in model.levels for _, z in level.floors())]
    sizes = dict.fromkeys((draft.style.lettering.note, SMALLEST_SIZE))
    for name, z in (*((level_name(draft, name), z) for name, z in model.roof_levels), *own):
        is_new = all(abs(z - other) > SAME_HEIGHT for other in named) and z < model.extent[1, 2] + SAME_HEIGHT
        if is_new and any(_write_height(draft, name, z, size) for size in sizes):
            named.append(z)


def _grade(draft: SheetDraft) -> list[NamedHeight]:
    """Return the height of the terrain at the building's left end. An assumed ground has none."""
    if draft.grade is None or not draft.grade.modelled:
        return []
    y = np.interp(draft.building[0, 0] / draft.per_metre, *draft.grade.points.T)
    return [NamedHeight("Grade", float(-y - draft.view.camera.corner[1]))]


def _write_height(draft: SheetDraft, name: str, z: float, size: float) -> bool:
    """Write a name and its height on a line that runs toward the building, and tell whether there was room."""
    lowest, y = draft.model.levels[0], draft.y_of(z)
    words = f"{shortened(name, size, LONGEST_NAME)} {height_text(z - lowest.z + lowest.height, draft.paper.imperial)}"
    left, width = float(draft.building[0, 0]), text_width(words, size)
    levels = shapely.bounds(draft.lines_on(Layer.LEVELS, Layer.HEIGHTS)).tolist()
    for x in np.arange(left - NAMES_END - width, left - UPRIGHT_SHEET.left + MARK_WIDTH + 2, -SLIDE).tolist():
        mark = x - MARK_WIDTH - 1, y - MARK_HEIGHT, x - 1, y
        choices = (Text(Layer.HEIGHTS, words, x, at, size, "start") for at in (y - LIFT, y + LIFT + size * CAP_HEIGHT))
        clear = (each for each in choices if not _meets_level(levels, text_box(each)) and _stands_apart(draft, each))
        if not draft.labels.is_lettered(mark) and (text := draft.labels.first_free(clear)):
            draft.labels.write(text)
            draft.labels.take(mark, is_lettered=True)
            symbol, start = level_mark(draft.style.pens.note), (x - MARK_WIDTH / 2 - 1, y)
            draft.content.symbols.append(PlacedSymbol(Layer.HEIGHTS, symbol, start))
            draft.content.stroke(Layer.HEIGHTS, draft.style.pens.note, [(mark[0], y), (x + width, y)])
            rest = draft.labels.broken(np.array([(x + width, y), (left - CLEARANCE / 2, y)]))
            draft.content.stroke(Layer.HEIGHTS, draft.style.pens.grid, *rest)
            return True
    return False


def _stands_apart(draft: SheetDraft, text: Text) -> bool:
    """Tell whether no other figure follows so closely that the two would be read as one."""
    _, top, right, bottom = text_box(text)
    return not draft.labels.is_lettered((right, top, right + SLIDE / 2, bottom))


def _meets_level(lines: list[Box], box: Box) -> bool:
    return any(
        top < box[3] and bottom > box[1] and left < box[2] and right > box[0] for left, top, right, bottom in lines
    )


def _draw_clear_heights(draft: SheetDraft, regions: dict[int, Shape]) -> list[NamedHeight]:
    """Dimension each height from a floor to a flat ceiling once. Return each storey's ceiling, if it has only one."""
    rooms, spans, done = draft.model.rooms, set(), set()
    ceilings = defaultdict(set)
    for number in sorted(regions, key=lambda number: -regions[number].area):
        left, top, right, _ = regions[number].bounds
        floor = draft.y_of(rooms.floor[number]) / draft.per_metre
        if (
            not rooms.has_floor[number]
            or regions[number].is_empty
            or (like := (round(top, 2), round(floor, 2))) in done
        ):
            continue
        if found := _place_for_height(draft, left + PLUMBS * (right - left), floor):
            at, span = found
            if span not in spans:
                draw_string(draft, [y * draft.per_metre for y in span], 1, at, 0, Layer.HEIGHTS)
            spans.add(span)
            done.add(like)
            ceilings[int(rooms.level[number])].add(float(-span[0] - draft.view.camera.corner[1]))
    return [NamedHeight("Ceiling", *heights) for heights in ceilings.values() if len(heights) == 1]


def _place_for_height(draft: SheetDraft, places: Floats, floor: float) -> tuple[float, tuple[float, float]] | None:
    """Return an x on paper where a clear height meets no label and few lines, and its span in view space."""
    x, y = places * draft.per_metre, floor * draft.per_metre
    boxes = shapely.box(x - BESIDE_PLUMB, y - CLEAR_HEIGHTS[0] * draft.per_metre, x + 1, y - 1)
    order = np.argsort(draft.crossings(boxes), kind="stable").tolist()
    lower = y - CLEAR_HEIGHTS[0] * draft.per_metre
    for k in islice((k for k in order if draft.labels.is_free((x[k], lower, x[k], y))), MOST_TRIES):
        if span := _clear_span(draft, float(places[k]), floor):
            whole, middle = (x[k], span[0] * draft.per_metre, x[k], y), sum(span) / 2 * draft.per_metre
            has_room = draft.labels.is_free((x[k] - BESIDE_PLUMB, middle - HALF_FIGURE, x[k], middle + HALF_FIGURE))
            if has_room and not draft.labels.is_lettered(whole) and not _meets_obstacle(draft, whole):
                return float(x[k]), span
    return None


def _meets_obstacle(draft: SheetDraft, line: Box) -> bool:
    """Tell whether an upright line runs over a stair or a post."""
    x, top, _, bottom = (max(round(each / draft.per_pixel), 0) for each in line)
    owners = draft.projection.owner[top + 2 : bottom - 2, x : x + 1]
    return bool(draft.model.of(*OBSTACLES)[owners[owners >= 0]].any())


def _clear_span(draft: SheetDraft, x: float, floor: float) -> tuple[float, float] | None:
    """Return the y of the ceiling and of the floor in view space, if the cut shows both flat around this x."""
    spans, edges = [], draft.poche_edges
    for at in (x - FLAT_FOR, x, x + FLAT_FOR):
        crossed = edges[(edges[:, 0, 0] < at) != (edges[:, 1, 0] < at)]
        (x0, y0), (x1, y1) = crossed.transpose(1, 2, 0)
        met = np.sort(y0 + (y1 - y0) * (at - x0) / (x1 - x0))
        met = met[(met < floor + ON_THE_FLOOR) & (met > floor - CLEAR_HEIGHTS[1])]
        above, below = met[met < floor - ON_THE_FLOOR], met[met >= floor - ON_THE_FLOOR]
        if not len(above) or not len(below) or floor - above[-1] < CLEAR_HEIGHTS[0]:
            return None
        spans.append((round(float(above[-1]), 5), round(float(below[0]), 5)))
    is_flat = np.ptp(spans, axis=0).max() < SAME_HEIGHT and _is_level_across(draft, x, spans[1][0])
    return spans[1] if is_flat else None


def _is_level_across(draft: SheetDraft, x: float, ceiling: float) -> bool:
    """Tell whether a ceiling is level before and behind the cut too. A roof that is cut lengthwise only looks so."""
    camera, projection = draft.view.camera, draft.projection
    owners = projection.cap_owner[shapely.intersects_xy(projection.caps.polygons, x, ceiling - SAME_HEIGHT)]
    if not len(owners):
        return False
    (point,) = camera.to_frame(np.array([(x, ceiling)]))
    places = point[:2] + np.outer((-OFF_THE_CUT, OFF_THE_CUT), camera.axes[2, :2])
    place, _, z = pierce(np.concatenate([draft.model.triangles(owner) for owner in owners.tolist()]), places)
    return len(set(place[np.abs(z - point[2]) < SAME_HEIGHT].tolist())) == len(places)
