"""The strings around an enlarged plan: the middles of fixtures, then walls, flights and openings, then the whole."""

from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, Shape
from ...projection.caps import segments
from ..display import Layer
from ..drafting.dimensions.strings import draw_string, stops_of
from ..drafting.patterns.cut_faces import polygons_in
from ..drafting.sheet_draft import SheetDraft
from ..part_names import fixture_name

CENTRED = ("WC", "Urinal", "Bidet", "Basin")  # a plumber sets these out by their middles
# Millimetres on paper.
FIRST_STRING, STRING_SPACING = 6.0, 6.5
ROOM_FOR_STRINGS = FIRST_STRING + 2 * STRING_SPACING + 4
# Metres.
SQUARE = 0.001  # by which the ends of an edge may differ, and it still runs along an axis
SHORTEST_FACE = 0.2
AT_THE_WALL = 0.03
NEAR_SIDE = 0.6  # what ends farther from a side is dimensioned on another
AGAINST_WALL = 0.25


class _Faces(NamedTuple):
    """Edges that run across one axis of the paper."""

    at: Floats
    spans: Floats  # (n, 2), along the other axis


def dimension_enlarged_plan(draft: SheetDraft, rooms: list[Shape], stairs: list[Shape]) -> None:
    """Dimension wet rooms and stairs, which are shapes in view space. Those that are turned get no strings."""
    assert draft.view.wall_cut is not None
    gaps = [draft.view.camera.plan_to_view(gap.corners()) for gap in draft.view.wall_cut.gaps.values()]
    # A room may end where its author chose, so only the walls around it are measured.
    beside = shapely.union_all(shapely.buffer(rooms, AT_THE_WALL, join_style="mitre"))
    walls = shapely.get_parts(shapely.line_merge(draft.poche.simplify(SQUARE / 2).boundary & beside))
    flights = shapely.get_rings(polygons_in(shapely.simplify(stairs, SQUARE / 2)))
    ends = np.concatenate([segments(lines)[0] for lines in (walls, flights)])
    if not len(ends):
        return
    box = np.array([ends.min((0, 1)), ends.max((0, 1))])
    for axis in (0, 1):
        is_across = (np.ptp(ends[:, :, axis], axis=1) < SQUARE) & (np.ptp(ends[:, :, 1 - axis], axis=1) > SHORTEST_FACE)
        faces = _Faces(ends[is_across, :, axis].mean(1), np.sort(ends[is_across, :, 1 - axis]))
        if len(faces.at) and np.ptp(faces.at) > SHORTEST_FACE:
            _dimension_axis(draft, axis, box, faces, gaps)


def _dimension_axis(draft: SheetDraft, axis: int, box: Floats, faces: _Faces, gaps: list[Floats]) -> None:
    per_metre, drawn = draft.per_metre, list[list[float]]()
    ends = float(faces.at.min()) * per_metre, float(faces.at.max()) * per_metre
    for side, outward in ((0, -1), (1, 1)):
        edge = box[side, 1 - axis]
        corners = (faces.at[np.abs(faces.spans[:, side] - edge) < NEAR_SIDE] * per_metre).tolist()
        openings = [
            (float(gap[:, axis].min()) * per_metre, float(gap[:, axis].max()) * per_metre)
            for gap in gaps
            if abs(gap[1, 1 - axis] - gap[0, 1 - axis]) < SQUARE
            and np.abs(gap[:, 1 - axis] - edge).min() < AGAINST_WALL
        ]
        middles = _mark_fixtures(draft, axis, side, edge)
        strings = [stops_of(draft, ends, corners + middles)] if middles else []
        strings.append(stops_of(draft, ends, corners, openings))
        strings += [list(ends)] * (side == 0)
        at = float(draft.building[side, 1 - axis]) + outward * FIRST_STRING
        for stops in strings:
            if (rounded := np.round(stops, 1).tolist()) not in drawn:
                reach = abs(at - edge * per_metre)
                draw_string(draft, stops, axis, at, outward, witnesses=dict.fromkeys(stops, reach))
                drawn.append(rounded)
                at += outward * STRING_SPACING


def _mark_fixtures(draft: SheetDraft, axis: int, side: int, edge: float) -> list[float]:
    """Draw the centre line of each fixture that backs onto one side, and return where on paper these lie."""
    middles, other = [], 1 - axis
    for number in draft.projection.shown.component.tolist():
        if (name := fixture_name(draft.model, number)) in CENTRED:
            (box,) = draft.view.camera.boxes(draft.model.bounds[[number]])[:, :, :2]
            size = np.ptp(box, axis=0)
            # In a corner, its shape tells which wall it backs onto: only a basin is wider than it is deep.
            backs_on = (size[axis] > size[other]) == (name == "Basin")
            if backs_on and abs(box[side, other] - edge) < AGAINST_WALL:
                line = np.empty((2, 2))
                line[:, axis], line[:, other] = box[:, axis].mean(), (box[1 - side, other], edge)
                draft.content.stroke(Layer.DIMENSIONS, draft.style.pens.grid, line * draft.per_metre)
                middles.append(float(line[0, axis]) * draft.per_metre)
    return middles
