"""Short answers about the heights of rooms and stairs, from a plan and a section."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ifc2sheets.arrays import Floats, object_array

from ...recipes import AreaMark
from ..changes import is_legible
from ..families.cuts import cut_line
from ..families.window_room import plain_rooms
from ..questions import Figure, introduce, ring
from ..remembering import remembered
from ..sources import PlacedTarget, SourceBuilding, SourceDrawing
from .facts import ShortQuestion, ValueRange, quantity_fact
from .measuring import edges, level_lines, main_drawings, measures, pixels_per_metre, plans_with

HEIGHT_TOLERANCE = 0.04  # each is a share of the answer
VOLUME_TOLERANCE = 0.06
RISER_TOLERANCE = 0.025  # less than one riser more or fewer would change it

FLOORS_AND_CEILINGS = ("slab", "roof", "covering", "proxy", "plate", "panel", "member")
PLUMB_LINES = 7  # across a room; their median passes over a beam or a lamp
PLUMB_START = 1.0  # metres above a room's base, which is between its floor and its ceiling

SHORTEST_TREAD = 0.1  # metres
RISERS = (0.1, 0.25)  # metres; a step outside this range is a finish, or two steps with one hidden
LEVEL_NOISE = 2.0  # pixels by which a tread may be off level, or above the floor that it reaches
FEWEST_RISERS, LEAST_SHARE_OF_RISERS = 6, 0.35  # that must show, for a reader to work out how many there are
HALF_A_RISER = 0.08  # metres; what a reader must be able to see to count steps


class _CutRoom(NamedTuple):
    """A room that a section cuts."""

    on_plan: PlacedTarget
    in_section: PlacedTarget
    modelled_height: float
    drawn_height: float

    def introduction(self) -> tuple[str, Figure]:
        """Return the sentences that introduce the two images, and the marked plan."""
        plan, section = self.on_plan.sheet, self.in_section.sheet
        line, about_line = cut_line(plan, section)
        sentences = f"{introduce(plan, section)}{about_line}One room is shaded red on the plan."
        return sentences, Figure(plan, (AreaMark.over(self.on_plan.shape), *line))


def clear_height(source: SourceBuilding, rng: random.Random) -> Iterator[ShortQuestion]:
    """Ask for a room's height. The section is shown without figures, so the scale must come from the plan."""
    for room in _cut_rooms(source):
        height = room.modelled_height
        if fact := quantity_fact(source, height, room.drawn_height, HEIGHT_TOLERANCE * height, "m"):
            introduction, plan = room.introduction()
            yield fact.question(
                "clear_height",
                f"{introduction} The section has no figures, so take its scale from the lengths on the plan. What is "
                "the room's clear height, from the floor to the ceiling and apart from any beams or fittings?",
                [plan, Figure(room.in_section.sheet, rendering="no-text")],
                [room.on_plan, room.in_section],
            )


def room_volume(source: SourceBuilding, rng: random.Random) -> Iterator[ShortQuestion]:
    """Ask for a room's volume: its area on the plan times its height in a section."""
    areas = {room.entity_id: room.area or 0 for room in source.folder.building.rooms}
    for room in _cut_rooms(source):
        height = room.modelled_height
        modelled = areas[room.on_plan.entity_id] * height
        drawn = room.on_plan.shape.area / pixels_per_metre(room.on_plan.sheet) ** 2 * room.drawn_height
        if modelled and (fact := quantity_fact(source, modelled, drawn, VOLUME_TOLERANCE * modelled, "m³")):
            introduction, plan = room.introduction()
            yield fact.question(
                "room_volume",
                f"{introduction} What is its net volume, up to the ceiling and with nothing taken off for furniture "
                "or fittings?",
                [plan, Figure(room.in_section.sheet)],
                [room.on_plan, room.in_section],
                right_heights=ValueRange.around(height, VOLUME_TOLERANCE * height),
            )


def _cut_rooms(source: SourceBuilding) -> Iterator[_CutRoom]:
    heights = measures(source).clear_heights
    for plan, section in plans_with(source, "section"):
        for room_id, on_plan in plain_rooms(plan).items():
            in_section, height = section.rooms.get(room_id), heights.get(room_id)
            if in_section and in_section.allowed and height and is_legible(section, HEIGHT_TOLERANCE * height):
                yield _CutRoom(on_plan, in_section, height, _drawn_height(in_section))


@remembered
def _edges_of_slabs(section: SourceDrawing) -> Floats:
    cut = [each.shape for each in section.elements.values() if each.cut and each.category in FLOORS_AND_CEILINGS]
    return edges(object_array(cut), noise=0)


@remembered
def _drawn_height(room: PlacedTarget) -> float:
    """Return the usual gap between what a section cuts below a room and above it."""
    left, _, right, bottom = room.shape.bounds
    scale, ((x0, x1), (y0, y1)) = pixels_per_metre(room.sheet), _edges_of_slabs(room.sheet).T
    start, gaps = bottom - PLUMB_START * scale, []
    for x in np.linspace(left, right, PLUMB_LINES + 2)[1:-1]:
        met = (x0 < x) != (x1 < x)
        y = y0[met] + (y1 - y0)[met] * (x - x0[met]) / (x1 - x0)[met]
        gaps.append(y[y > start].min(initial=np.inf) - y[y < start].max(initial=-np.inf))
    return float(np.median(gaps)) / scale


def riser_height(source: SourceBuilding, rng: random.Random) -> Iterator[ShortQuestion]:
    """Ask for a stair's risers. A section without figures gives their number, and an elevation the storey's height."""
    for plan, section in plans_with(source, "section"):
        for stair_id, modelled in measures(source).risers.items():
            on_plan, in_section = plan.markable.get(stair_id), section.elements.get(stair_id)
            elevations = [sheet for sheet in main_drawings(source, "elevation") if stair_id not in sheet.elements]
            if not (on_plan and on_plan.cut and in_section and in_section.allowed and elevations):
                continue
            drawn = _drawn_riser(in_section, str(plan.drawing.storey)) if is_legible(section, HALF_A_RISER) else None
            if drawn and (fact := quantity_fact(source, modelled, drawn, RISER_TOLERANCE * modelled, "mm")):
                elevation, (line, about_line) = rng.choice(elevations), cut_line(plan, section)
                yield fact.question(
                    "riser_height",
                    f"{introduce(plan, section, elevation)}{about_line}A red ring on the plan is centred on a stair "
                    "that climbs from that storey to the next. How high is each of its risers?",
                    [Figure(plan, (*line, ring(on_plan))), Figure(section, rendering="no-text"), Figure(elevation)],
                    [on_plan, in_section],
                )


def _drawn_riser(stair: PlacedTarget, storey: str) -> float | None:
    """Return the height between two level lines over its number of risers, if enough steps show to count them."""
    scale, levels = pixels_per_metre(stair.sheet), level_lines(stair.sheet)
    floor = levels[storey]
    floor_above = max((y for y in levels.values() if y < floor), default=None)
    if floor_above is None:
        return None
    ends = edges(stair.shape)
    run, fall = (ends[:, 1] - ends[:, 0]).T
    treads = np.unique(ends[(run > SHORTEST_TREAD * scale) & (np.abs(fall) < LEVEL_NOISE), :, 1].mean(1).round())
    steps = np.diff(treads[(treads > floor_above - LEVEL_NOISE) & (treads < floor)]) / scale
    steps = steps[(steps > RISERS[0]) & (steps < RISERS[1])]
    if len(steps) < FEWEST_RISERS:
        return None
    storey_height = (floor - floor_above) / scale
    risers = round(storey_height / steps.mean())
    return float(storey_height / risers) if len(steps) >= LEAST_SHARE_OF_RISERS * risers else None
