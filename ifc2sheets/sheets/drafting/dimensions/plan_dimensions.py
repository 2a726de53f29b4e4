"""The strings around a plan: to the outer openings, to the corners, and overall. They follow that storey's walls."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from ....arrays import Floats
from ....model.openings.gaps import WallCut
from ....model.openings.sizes import Span
from ....rectangles import Box
from ...display import Layer
from ..sheet_draft import SheetDraft
from .facades import LEAST_JOG, FacadeFace, Profile, corners_between, faces_of, profile_of
from .outlines import roof_box, scheduled_jambs, wall_edges
from .strings import (
    FIRST_STRING,
    STRING_SPACING,
    WITNESS,
    StringLine,
    draw_spans,
    draw_string,
    least_span,
    obstacles,
    spans_between,
    stops_of,
    strip,
)
from .wall_faces import SQUARE, WallFaces
from .wings import dimension_courts, dimension_wings

# Millimetres on paper.
LAST_STRING = FIRST_STRING + 2 * STRING_SPACING
FIGURE_ROOM = 3.0
WIDEST_STEP_OVER = 20.0  # strings stand outside of eaves and steps that reach no further than this from the walls
RECESSED_STRINGS = FIRST_STRING + np.array([0, 4, 8, 12, 16])  # the distances tried from a facade that is set back
LEAST_RECESS = 16.0  # a facade that lies this far behind the outer strings gets a string of its own
SHORTEST_RECESS = 30.0  # the string of a shorter one would be lost among those of its neighbours
LABEL_COST = 8  # a label in the way of such a string is as bad as this length of lines
LONGEST_WITNESS = 60.0  # a longer witness line would cross too much of the plan
BESIDE_STOP = 0.3  # a wall or a swing this close to a witness line stops it


class _Side(NamedTuple):
    """One side of a plan. Its strings run along the paper's x (axis 0) or y."""

    axis: int
    outward: int  # along the other axis
    profile: Profile  # its depths are places on the other axis, times `-outward`
    swings: Floats  # (n, 3): where each door's symbol starts and ends along the axis, and its least depth


def dimension_plan(draft: SheetDraft, faces: WallFaces) -> Floats:
    """Draw up to three strings on each side of a plan, and return the (2, 2) box that they stand around."""
    if (wall_cut := draft.view.wall_cut) is None:
        _dimension_roof(draft)
        return draft.building
    gaps = draft.gap_corners[draft.model.own.members[list(wall_cut.gaps)]]
    wall_cut = replace(
        wall_cut, gaps={number: gap for number, gap in wall_cut.gaps.items() if draft.model.own.members[number]}
    )
    if not len(walls := wall_edges(draft, gaps)):
        return draft.building
    edges = np.concatenate([np.stack([gaps, np.roll(gaps, -1, axis=1)], axis=2).reshape(-1, 2, 2), walls])
    shape = np.concatenate([np.repeat(np.arange(len(gaps)), 4), np.full(len(walls), -1)])
    box = np.clip([edges.min((0, 1)), edges.max((0, 1))], *draft.building)
    swings = shapely.bounds(draft.lines_on(Layer.SWINGS)).reshape(-1, 2, 2)
    clear, in_the_way = _clear_box(draft, box, swings), obstacles(draft)
    wing_strings = dimension_wings(draft, faces, in_the_way)
    barred = shapely.bounds(in_the_way).reshape(-1, 2, 2)
    outer_strings, measured = [], set[int]()
    for axis in (0, 1):
        for end, outward in enumerate((-1, 1)):
            profile = profile_of(edges[:, :, [axis, 1 - axis]] * (1, -outward), shape)
            if len(profile.shape):  # a lone sheet that is seen edge-on has no length to measure
                reaches = np.column_stack([swings[:, :, axis], swings[:, end, 1 - axis] * -outward])
                side, ends = _Side(axis, outward, profile, reaches), (float(box[0, axis]), float(box[1, axis]))
                edge = _past(side, ends, float(clear[end, 1 - axis]), np.vstack([barred, wing_strings]))
                clear[end, 1 - axis] = np.clip(edge, *draft.building[:, 1 - axis])
                facades, seen = faces_of(profile, draft.per_metre), _outer_jambs(draft, side, wall_cut, gaps)
                measured.update(seen)
                jambs = _dimension_recesses(draft, side, facades, [*seen.values()], float(clear[end, 1 - axis]), barred)
                outer_strings.append((side, ends, jambs, corners_between(facades, draft.per_metre), edge))
    dimension_courts(draft, faces, measured, in_the_way)
    for outer in outer_strings:  # last, so that their witness lines avoid the other figures
        _dimension_side(draft, *outer)
    return clear


def _past(side: _Side, ends: Span, edge: float, barred: Floats) -> float:
    """Move a side's edge outward until its strings run through none of some (n, 2, 2) boxes."""
    is_beside = (barred[:, 0, side.axis] < ends[1]) & (barred[:, 1, side.axis] > ends[0])
    edge *= side.outward
    for near, far in sorted(np.sort(barred[is_beside, :, 1 - side.axis] * side.outward).tolist()):
        if near < edge + LAST_STRING + FIGURE_ROOM and far > edge + FIRST_STRING - WITNESS:
            edge = far
    return edge * side.outward


def _dimension_roof(draft: SheetDraft) -> None:
    if (box := roof_box(draft)) is None:
        return
    for axis in (0, 1):
        for end, outward in enumerate((-1, 1)):
            at, stops = draft.building[end, 1 - axis] + FIRST_STRING * outward, box[:, axis].tolist()
            reach = min(abs(at - box[end, 1 - axis]) - (FIRST_STRING - WITNESS), LONGEST_WITNESS)
            draw_string(draft, stops, axis, at, outward, witnesses=dict.fromkeys(stops, reach))


def _dimension_side(
    draft: SheetDraft, side: _Side, ends: Span, jambs: list[Span], corners: list[float], edge: float
) -> None:
    """Draw the strings of one side, outside of `edge`. Each has fewer stops than the one before."""
    fine, coarse, overall = stops_of(draft, ends, corners, jambs), stops_of(draft, ends, corners), list(ends)
    strings: list[list[float]] = []
    for stops in ([overall], [fine, overall], [fine, coarse, overall])[draft.style.habits.dimension_strings - 1]:
        if not strings or len(stops) < len(strings[-1]):
            strings.append(stops)
    farthest = draft.building[int(side.outward > 0), 1 - side.axis] * side.outward + LAST_STRING  # within the image
    first = min(edge * side.outward + FIRST_STRING, farthest - (len(strings) - 1) * STRING_SPACING) * side.outward
    reaches = _witnesses(draft, side, sorted({*fine, *coarse}), first)
    # The outer strings come first. Each length and each witness line belongs to the outermost that has it.
    measured: set[Span] = set()
    for tier, stops in reversed(list(enumerate(strings))):
        spans = [span for span in spans_between(draft, stops) if span not in measured]
        witnessed = {stop for span in measured for stop in span}
        witnesses = {
            stop: 0 if stop in witnessed else reaches.get(stop, WITNESS) + tier * STRING_SPACING for stop in stops
        }
        line = StringLine(side.axis, float(first + tier * STRING_SPACING * side.outward), side.outward)
        draw_spans(draft, line, spans, witnesses=witnesses)
        measured.update(spans)


def _dimension_recesses(
    draft: SheetDraft, side: _Side, faces: list[FacadeFace], jambs: list[Span], edge: float, barred: Floats
) -> list[Span]:
    """Measure the openings of each facade that is set far back in a string before it. Return the other jambs."""
    for face in faces:
        (start, end), depth = face.places, min(face.depths)
        within = [pair for pair in jambs if start < sum(pair) / 2 < end]
        is_square = max(face.depths) - depth < LEAST_JOG * draft.per_metre
        is_before = (side.swings[:, 0] < end) & (side.swings[:, 1] > start)
        depth = side.swings[is_before, 2].min(initial=depth)  # its string stands clear of doors that open outward
        recess = depth + edge * side.outward
        if (
            not within
            or draft.style.habits.dimension_strings == 1
            or not is_square
            or recess < LEAST_RECESS
            or end - start < SHORTEST_RECESS
        ):
            continue
        places = (depth - RECESSED_STRINGS[recess >= RECESSED_STRINGS]) * -side.outward
        strips = [strip(side.axis, (start + 1, end - 1), (at - WITNESS, at + 1)) for at in places]
        costs = [
            np.inf
            if ((barred[:, 0] < box[2:]) & (barred[:, 1] > box[:2])).all(1).any()
            else round(_ink_length(draft, box)) + (LABEL_COST if draft.labels.is_lettered(box) else 0)
            for box in strips
        ]
        if min(costs) == np.inf:
            continue
        first, last, least = min(map(min, within)), max(map(max, within)), least_span(draft)
        ends = start if start < first - least else first, end if end > last + least else last
        stops, at = stops_of(draft, ends, (), within), float(places[np.argmin(costs)])
        draw_string(draft, stops, side.axis, at, side.outward, witnesses=_witnesses(draft, side, stops, at))
        jambs = [pair for pair in jambs if pair not in within]
    return jambs


def _ink_length(draft: SheetDraft, box: Box) -> float:
    """Return the length of the lines in a box. Their number would not tell eaves that run along it from a crossing."""
    lines = draft.all_ink.geometries[draft.all_ink.query(shapely.box(*box))]
    return float(shapely.length(shapely.clip_by_rect(lines, *box)).sum())


def _witnesses(draft: SheetDraft, side: _Side, stops: list[float], at: float) -> dict[float, float]:
    """Return the lengths at which witness lines end before the wall, or before a door that opens outward."""
    places, (starts, ends, swing_depths) = np.array(stops)[:, None], side.swings.T
    before, after = side.profile.stretch_at(places + np.array([-BESIDE_STOP, BESIDE_STOP])).T
    to_wall = np.minimum(side.profile.depths[before, 1], side.profile.depths[after, 0]) - (FIRST_STRING - WITNESS)
    is_met = (starts - BESIDE_STOP < places) & (places < ends + BESIDE_STOP)
    to_swing = np.where(is_met, swing_depths, np.inf).min(1, initial=np.inf) - 1
    lengths = np.minimum(to_wall, to_swing) + at * side.outward
    return {
        stop: length
        for stop, length in zip(stops, lengths.tolist(), strict=True)
        if WITNESS < length < LONGEST_WITNESS
        and not draft.labels.is_lettered(strip(side.axis, (stop, stop), (at, at - length * side.outward)))
    }


def _clear_box(draft: SheetDraft, walls: Floats, swings: Floats) -> Floats:
    """Return the box that the strings stand outside of: the walls, their door swings, and what lies close by."""
    shown, outward = draft.projection.shown, np.array([-1, -1, 1, 1])
    seen = shapely.bounds(shown.region).reshape(-1, 4) * draft.per_pixel
    is_cut_roof = shown.is_cut & draft.model.of("roof")[shown.component]
    optional = np.vstack([seen[~is_cut_roof], shapely.bounds(draft.lines_on(Layer.OVERHEAD)).reshape(-1, 4)])
    reaches = (optional - walls.ravel()) * outward
    steps = (seen[draft.model.of("stair", "ramp")[shown.component]] - walls.ravel()) * outward
    needed = (np.vstack([seen[is_cut_roof], swings.reshape(-1, 4)]) - walls.ravel()) * outward
    reach = np.vstack(
        [np.where(reaches < WIDEST_STEP_OVER, reaches, 0), steps * (steps < 2 * WIDEST_STEP_OVER), needed]
    ).max(0, initial=0)
    clear: Floats = np.clip((walls.ravel() + reach * outward).reshape(2, 2), *draft.building)
    return clear


def _outer_jambs(draft: SheetDraft, side: _Side, wall_cut: WallCut, gaps: Floats) -> dict[int, Span]:
    """Return, by component, the jambs of the openings that show from one side, and have no room on that side."""
    places = gaps[:, :, side.axis]
    nearest = side.profile.shape[side.profile.stretch_at(places.mean(1))]
    outward = draft.view.camera.axes[1 - side.axis, :2] * side.outward
    jambs = {}
    for k, number in enumerate(wall_cut.gaps):
        if nearest[k] == k and draft.model.category[number] != "panel":
            opening = draft.model.openings[number]
            facing = opening.across @ outward
            if abs(facing) > SQUARE and not opening.room_sides[int(facing > 0)]:
                first, last = sorted(draft.place(scheduled_jambs(opening, wall_cut.gaps[number]))[:, side.axis])
                jambs[number] = float(first), float(last)
    return jambs
