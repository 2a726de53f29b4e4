"""Short answers that one drawing gives. A model that misses these fails to see, whether or not it can relate."""

import random
import string
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse.csgraph import shortest_path

from ifc2sheets.arrays import Shape

from ...recipes import AreaMark, RingMark
from ...sets import Rule
from ..families.window_room import plain_rooms, rooms_of
from ..questions import Figure, as_xy, introduce, ring
from ..remembering import remembered
from ..ring_sizes import PLAIN_RADIUS
from ..sources import IN_WALLS, PlacedTarget, SourceBuilding, SourceDrawing
from .facts import Fact, ShortQuestion, ValueRange, confirmed, count_fact
from .measuring import main_drawings, measures, pixels_per_metre
from .window_counts import LEAST_GAP, any_touch
from .windows import CURTAIN_WALLS

MOST_WINDOWS = 30  # more would test patience
FEWEST_ROOMS, MOST_ROOMS = 3, 6  # that are lettered
MOST_WAYS = 40  # of one plan
FILLED = 0.8  # of an enclosure is its room, or the two are not the same thing to a reader
# Metres:
LOWEST_SILL = 0.2
NO_PASSAGE = 0.4  # nobody walks through a narrower gap between walls
THICKEST_PARTITION = 0.45
SHORTEST_SHARED_WALL = 1.2
PLAINLY_APART = 1.0


def window_count(source: SourceBuilding, rng: random.Random) -> Iterator[ShortQuestion]:
    """Ask how many windows a plan or an elevation shows, where each of them is plain to see."""
    for sheet in (*_storey_plans(source), *main_drawings(source, "elevation")):
        windows = [element for element in sheet.elements.values() if element.category == "window"]
        if not 0 < len(windows) <= MOST_WINDOWS or not _can_be_counted(sheet, windows):
            continue
        if sheet.is_plan:  # one above the cut is dashed
            of_storey = (each for each in source.components.values() if each.storey == sheet.drawing.storey)
            modelled = {each.entity_id for each in of_storey if each.category == "window"}
            if not confirmed(source, modelled == {window.entity_id for window in windows}):
                continue
        yield count_fact(source, len(windows)).question(
            "window_count",
            f"{introduce(sheet)}How many windows does it show? A window of several panes is one, and a door is none.",
            [Figure(sheet)],
            windows,
        )


def _storey_plans(source: SourceBuilding) -> list[SourceDrawing]:
    return [plan for plan in main_drawings(source, "plan") if plan.drawing.storey]


def _can_be_counted(sheet: SourceDrawing, windows: list[PlacedTarget]) -> bool:
    others = sheet.elements.values()
    if any(each.category in CURTAIN_WALLS or (each.category in IN_WALLS and each.is_misleading) for each in others):
        return False
    scale = pixels_per_metre(sheet)
    is_edge_on = not sheet.is_plan and any(window.size.min() < NO_PASSAGE * scale for window in windows)
    are_plain = all(window.entity_id in sheet.markable for window in windows)
    doors = [each for each in others if each.category == "door"]  # a window that is joined to one may be its part
    touch = any(window.outline.dwithin(door.outline, LEAST_GAP * scale) for window in windows for door in doors)
    if sheet.is_plan:
        is_unlike = all(_looks_like_a_door(door) for door in doors if door.cut)
    else:  # a window down to the floor may be taken for a door
        sills = (sheet.source.components[window.entity_id].sill for window in windows)
        is_unlike = all(sill is None or sill > LOWEST_SILL for sill in sills)
    return are_plain and is_unlike and not (is_edge_on or touch or any_touch(windows, LEAST_GAP * scale))


def _looks_like_a_door(on_plan: PlacedTarget) -> bool:
    return on_plan.entity_id in measures(on_plan.sheet.source).doors_with_symbols


class ClosedFloor(NamedTuple):
    """A piece of floor that walls, windows and doors close all round, and its room if it is just one."""

    shape: Shape
    room: PlacedTarget | None


@remembered
def _enclosures(plan: SourceDrawing) -> list[ClosedFloor]:
    if not plan.wall_parts:
        return []
    reach = NO_PASSAGE / 2 * pixels_per_metre(plan)
    columns = [each.shape for each in plan.elements.values() if each.cut and each.category in ("column", "chimney")]
    closed = shapely.union_all([plan.walls, *columns]).buffer(reach, join_style="mitre")
    outline = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(closed))))
    enclosures = []
    for shape in shapely.buffer(shapely.get_parts(outline - closed), reach, join_style="mitre"):
        rooms = [room for room in plan.rooms.values() if shape.contains(shapely.Point(room.centre))]
        is_one = len(rooms) == 1 and rooms[0].entity_id in plain_rooms(plan)
        is_filled = is_one and (shape & rooms[0].shape).area > FILLED * max(shape.area, rooms[0].shape.area)
        enclosures.append(ClosedFloor(shape, rooms[0] if is_filled else None))
    return [enclosure for enclosure in enclosures if not enclosure.shape.is_empty]


def adjoining_rooms(source: SourceBuilding, rng: random.Random) -> Iterator[ShortQuestion]:
    """Ask which of some lettered rooms share a wall with a shaded one. Doubtful cases get no letter."""
    for plan in _storey_plans(source):
        rooms, scale = [each.room for each in _enclosures(plan) if each.room], pixels_per_metre(plan)
        for room in rooms:
            distances = {other: room.shape.distance(other.shape) / scale for other in rooms if other is not room}
            nearest = sorted(distances, key=distances.__getitem__)
            beside = [
                other for other in nearest if distances[other] < THICKEST_PARTITION and _share_a_wall(room, other)
            ]
            apart = [other for other in nearest if distances[other] > PLAINLY_APART]
            beside = rng.sample(beside, min(len(beside), MOST_ROOMS // 2))
            lettered = beside + apart[: MOST_ROOMS - len(beside)]
            if not (beside and apart) or len(lettered) < FEWEST_ROOMS:
                continue
            rng.shuffle(lettered)
            letters = tuple(string.ascii_uppercase[: len(lettered)])
            answer = ", ".join(letter for letter, other in zip(letters, lettered, strict=True) if other in beside)
            yield Fact(source, answer, Rule(form="letters"), ValueRange.of_name(answer)).question(
                "adjoining_rooms",
                f"{introduce(plan)}One room is shaded red, and lettered red rings mark others. Which of those share a "
                "wall with the shaded room? Give all their letters.",
                [Figure(plan, (AreaMark.over(room.shape), *map(_ring_in, lettered)), letters=letters)],
                [*lettered, room],
            )


@remembered
def _ring_in(room: PlacedTarget) -> RingMark:
    """Ring a room where it is widest, as the centre of a crooked hall lies against a wall."""
    widest, radius = shapely.maximum_inscribed_circle(room.shape, 1), PLAIN_RADIUS * room.sheet.long_side
    if ring(room).radius >= min(radius, widest.length - 1):
        return ring(room)
    return RingMark(centre=as_xy(np.round(widest.coords[0], 2)), radius=min(radius, widest.length))


def _share_a_wall(room: PlacedTarget, other: PlacedTarget) -> bool:
    scale = pixels_per_metre(room.sheet)
    facing = other.shape.boundary & room.shape.buffer(THICKEST_PARTITION * scale, join_style="mitre")
    return bool(facing.length >= (SHORTEST_SHARED_WALL + 2 * THICKEST_PARTITION) * scale)  # round two corners, too


def doors_on_the_way(source: SourceBuilding, rng: random.Random) -> Iterator[ShortQuestion]:
    """Ask for the fewest doors between two rooms, where the plan and the model agree on what each door joins."""
    for plan in _storey_plans(source):
        enclosures = _enclosures(plan)
        doors = [each for each in plan.elements.values() if each.category == "door" and each.cut]
        if not doors or not all(door.entity_id in plan.markable for door in doors):
            continue
        sides = [_sides(door, enclosures) for door in doors]
        if not confirmed(source, all(_model_agrees(*both, enclosures) for both in zip(doors, sides, strict=True))):
            continue
        if not all(_looks_like_a_door(door) for door, side in zip(doors, sides, strict=True) if len(side) == 2):
            continue
        joined = np.zeros((len(enclosures), len(enclosures)))
        for side in (side for side in sides if len(side) == 2):
            joined[side[0], side[1]] = 1
        counts = shortest_path(joined, directed=False)
        rooms = {number: each.room for number, each in enumerate(enclosures) if each.room}
        ways = [both for both in combinations(rooms, 2) if np.isfinite(counts[both])]
        for start, end in rng.sample(ways, min(len(ways), MOST_WAYS)):
            yield count_fact(source, int(counts[start, end])).question(
                "doors_on_the_way",
                f"{introduce(plan)}Red rings mark two rooms. What is the fewest number of doors through which one "
                "passes from the one to the other, staying indoors on this storey? A double door is one.",
                [Figure(plan, (_ring_in(rooms[start]), _ring_in(rooms[end])))],
                [*doors, rooms[start], rooms[end]],
            )


def _sides(door: PlacedTarget, enclosures: list[ClosedFloor]) -> list[int]:
    """Return the numbers of the enclosures that lie along a door's gap, and do not only touch its jambs."""
    zone = door.outline.buffer(LEAST_GAP * pixels_per_metre(door.sheet))
    least_area = LEAST_GAP * pixels_per_metre(door.sheet) * door.length / 4
    return [number for number, each in enumerate(enclosures) if (zone & each.shape).area > least_area]


def _model_agrees(door: PlacedTarget, sides: list[int], enclosures: list[ClosedFloor]) -> bool:
    rooms = [door.sheet.rooms[name] for name in rooms_of(door) if name in door.sheet.rooms]
    places = shapely.points(np.reshape([room.centre for room in rooms], (-1, 2)))
    modelled = [number for number, each in enumerate(enclosures) if shapely.contains(each.shape, places).any()]
    # A room that no enclosure holds is open to the outside on the plan, so a way through it would be missed.
    is_enclosed = all(any(each.shape.contains(place) for each in enclosures) for place in places)
    return is_enclosed and modelled == sides
