"""The family that asks whether a window in an elevation belongs to a room on a plan."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import shapely

from ...recipes import AreaMark
from ..crossing import crossed_group
from ..framing import QuestionDesign
from ..questions import Block, Figure, Question, introduce, ring
from ..remembering import remembered
from ..sources import TOUCHING, PlacedTarget, SourceBuilding, SourceDrawing
from .matching import Views, pairs, shared
from .negatives import Couple, Sightings, couples

MOST_OVERLAP = 0.1  # of a room's area; with more it is a whole flat or a void, and not a room that a reader would name
WALL_DEPTH = 0.035  # of the plan's long side: how far from its room a window may lie


class LitRoom(NamedTuple):
    """A window on a plan and in an elevation, and its only room on that plan."""

    on_plan: PlacedTarget
    outside: PlacedTarget
    room: PlacedTarget


@remembered
def plain_rooms(plan: SourceDrawing) -> dict[str, PlacedTarget]:
    """Return the rooms that may be asked about and that overlap no others."""
    rooms = [room for room in plan.rooms.values() if room.shape.area]
    tree = shapely.STRtree([room.shape for room in rooms])

    def overlap(room: PlacedTarget) -> float:
        with_itself = shapely.area(shapely.intersection(tree.geometries[tree.query(room.shape)], room.shape)).sum()
        return float(with_itself / room.shape.area - 1)

    return {room.entity_id: room for room in rooms if room.allowed and overlap(room) < MOST_OVERLAP}


def rooms_of(window: PlacedTarget) -> list[str]:
    """Return the ids of the rooms that a window opens into."""
    component = window.sheet.source.components.get(window.entity_id)
    return (component.rooms or []) if component else []


def lit_rooms(plan: SourceDrawing, elevation: SourceDrawing, rng: random.Random) -> list[LitRoom]:
    """Return, shuffled, each window that shows in both drawings and has exactly one room."""
    found = []
    for on_plan, outside in shared((plan, elevation), ("window",), rng):
        room_ids = [room_id for room_id in rooms_of(on_plan) if room_id in plan.rooms]
        room = plain_rooms(plan).get(room_ids[0]) if len(room_ids) == 1 else None
        if room and room.shape.distance(on_plan.outline) < WALL_DEPTH * plan.long_side:
            found.append(LitRoom(on_plan, outside, room))
    return found


def plans_and_elevations(source: SourceBuilding, rng: random.Random) -> list[Views]:
    """Return, shuffled, each plan with each elevation that a reader can relate to it."""
    found = [views for views in pairs(source) if views[1].drawing.kind == "elevation"]
    rng.shuffle(found)
    return found


def window_room(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[Block]:
    """Yield a group for each couple of like windows of two rooms."""
    for first, second, couple in room_couples(source, rng, design):
        yield crossed_group(first, second, _question, design, couple.kind, couple.note)


def room_couples(
    source: SourceBuilding, rng: random.Random, design: QuestionDesign
) -> Iterator[tuple[LitRoom, LitRoom, Couple]]:
    """Yield two windows of one storey, of which each is plainly not of the other's room, and the couple they form."""
    lit: dict[Sightings, LitRoom] = {
        (found.on_plan, found.outside): found
        for plan, elevation in plans_and_elevations(source, rng)
        for found in lit_rooms(plan, elevation, rng)
    }

    def are_of_two_rooms(first: Sightings, second: Sightings) -> bool:
        return _is_plainly_not_of(lit[first], lit[second].room) and _is_plainly_not_of(lit[second], lit[first].room)

    for couple in couples(lambda tier: list(lit) if "window" in tier else [], rng, design, are_of_two_rooms):
        yield lit[couple.first], lit[couple.second], couple


def _is_plainly_not_of(window: LitRoom, room: PlacedTarget) -> bool:
    outline = window.on_plan.outline
    return bool(room.shape.distance(outline) > window.room.shape.distance(outline) + TOUCHING)


def _question(own: LitRoom, other: LitRoom) -> Question:
    room, window = own.room, other.outside
    return Question(
        family="window_room",
        building_id=room.sheet.source.id,
        prompt=f"{introduce(room.sheet, window.sheet)}One room is shaded red on the plan, and a red ring is centred "
        "on a window in the elevation. Is that a window of that room?",
        figures=(Figure(room.sheet, (AreaMark.over(room.shape),)), Figure(window.sheet, (ring(window),))),
        targets=(room, window),
    )
