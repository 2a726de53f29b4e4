"""The strings around an enlarged plan: of fixtures and flights, then of walls and openings, then of the whole."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, Shape
from ...model.openings.sizes import Span
from ...projection.caps import segments
from ..display import Layer
from ..drafting.dimensions.figures import settle_figures
from ..drafting.dimensions.strings import StringLine, draw_spans, draw_string, spans_between, stops_of, strip
from ..drafting.patterns.cut_faces import polygons_in
from ..drafting.sheet_draft import SheetDraft
from ..part_names import fixture_name

CENTRED = ("WC", "Urinal", "Bidet", "Basin")  # a plumber sets these out by their middles
MOST_STRINGS = 3  # on one side
ACROSS_ROOM = np.array([0.25, 0.75, 0.15, 0.85, 0.35, 0.65, 0.07, 0.93, 0.5])  # where a string is tried, as shares
# Millimetres on paper.
FIRST_STRING, STRING_SPACING = 6.0, 6.5
ROOM_FOR_STRINGS = FIRST_STRING + (MOST_STRINGS - 1) * STRING_SPACING + 4
# Metres.
SQUARE = 0.001  # by which the ends of an edge may differ, and it still runs along an axis
SHORTEST_FACE = 0.2
AT_THE_WALL, BESIDE_STAIR = 0.03, 0.15
NEAR_SIDE = 0.6  # what ends farther from a side is dimensioned on another
AGAINST_WALL = 0.25


class _CrossEdges(NamedTuple):
    """Edges that run across one axis of the paper, in view space."""

    at: Floats
    spans: Floats  # (n, 2), along the other axis

    @classmethod
    def among(cls, ends: Floats, axis: int) -> "_CrossEdges":
        runs = np.ptp(ends, axis=1)
        ends = ends[(runs[:, axis] < SQUARE) & (runs[:, 1 - axis] > SHORTEST_FACE)]
        return cls(ends[:, :, axis].mean(1), np.sort(ends[:, :, 1 - axis]))

    def near(self, side: int, edge: float) -> Floats:
        """Return where those lie that reach one side of the plan."""
        places: Floats = self.at[np.abs(self.spans[:, side] - edge) < NEAR_SIDE]
        return places


def dimension_enlarged_plan(draft: SheetDraft, rooms: list[Shape], stairs: list[Shape]) -> None:
    """Dimension wet rooms and stairs, which are shapes in view space. Those that are turned get no strings."""
    reaches = [AT_THE_WALL] * len(rooms) + [BESIDE_STAIR] * len(stairs)
    # A room may end where its author chose, so only the walls around it are measured.
    beside = shapely.buffer([*rooms, *stairs], reaches, join_style="mitre")
    around = [segments(shapely.get_parts(each))[0] for each in draft.poche.simplify(SQUARE / 2).boundary & beside]
    flights = [segments(shapely.get_rings(polygons_in(stair.simplify(SQUARE / 2))))[0] for stair in stairs]
    if len(ends := np.concatenate([np.zeros((0, 2, 2)), *around, *flights])):
        for axis in (0, 1):
            walls, steps = (
                _CrossEdges.among(np.concatenate(around), axis),
                [_CrossEdges.among(each, axis) for each in flights],
            )
            drawn = _dimension_axis(draft, axis, ends, walls, steps)
            for room, its_walls in zip(rooms, around, strict=False):
                _dimension_room(draft, axis, room, _CrossEdges.among(its_walls, axis), drawn)
    settle_figures(draft)


def _rounded(draft: SheetDraft, stops: list[float]) -> set[Span]:
    return {(round(start, 1), round(end, 1)) for start, end in spans_between(draft, stops)}


def _dimension_axis(
    draft: SheetDraft, axis: int, ends: Floats, walls: _CrossEdges, stairs: list[_CrossEdges]
) -> set[Span]:
    """Draw each string on the first side that it suits, as near as the others let it. Return what is measured."""
    drawn, faces, per_metre = set[Span](), _CrossEdges.among(ends, axis), draft.per_metre
    for side, outward, edge in ((0, -1, ends[:, :, 1 - axis].min()), (1, 1, ends[:, :, 1 - axis].max())):
        rows, on_side = [list[Span]() for _ in range(MOST_STRINGS)], set[Span]()
        for stops in _strings(draft, axis, side, float(edge), walls, stairs):
            first, last = stops[0], stops[-1]
            taken = [k for k, row in enumerate(rows) if any(start < last and first < end for start, end in row)]
            if (spans := _rounded(draft, stops)) - drawn and (row := max(taken, default=-1) + 1) < MOST_STRINGS:
                at = float(draft.building[side, 1 - axis]) + outward * (FIRST_STRING + row * STRING_SPACING)
                # Each witness line runs up to the face that it measures.
                starts = (faces.spans[np.abs(faces.at - stop / per_metre) < SQUARE, side] for stop in stops)
                reaches = [float(np.abs((each if len(each) else edge) * per_metre - at).min()) for each in starts]
                new = [span for span in spans_between(draft, stops) if _rounded(draft, list(span)) - on_side]
                draw_spans(draft, StringLine(axis, at, outward), new, witnesses=dict(zip(stops, reaches, strict=True)))
                on_side |= spans
                rows[row].append((first, last))
                drawn |= spans
    return drawn


def _dimension_room(draft: SheetDraft, axis: int, room: Shape, walls: _CrossEdges, drawn: set[Span]) -> None:
    """Measure across a room from wall to wall where that crosses least, unless a string has its size."""
    if not len(walls.at) or np.ptp(walls.at) < SHORTEST_FACE:
        return
    ends = walls.at.min(), walls.at.max()
    if not _rounded(draft, stops := np.multiply(ends, draft.per_metre).tolist()) - drawn:
        return
    places = walls.spans.min() + ACROSS_ROOM * np.ptp(walls.spans)
    for end in ends:
        first, last = walls.spans[np.abs(walls.at - end) < SQUARE].T
        places = places[((first < places[:, None]) & (places[:, None] < last)).any(1)]
    corners = np.reshape(
        [strip(axis, (ends[0] + AT_THE_WALL, ends[1] - AT_THE_WALL), (at, at)) for at in places], (-1, 2, 2)
    )
    if (is_inside := shapely.covers(room, lines := shapely.linestrings(corners))).any():
        at = float(places[is_inside][draft.crossings(draft.scaled(lines[is_inside])).argmin()])
        draw_string(draft, stops, axis, at * draft.per_metre, 0, Layer.INTERIOR_DIMENSIONS)
        drawn |= _rounded(draft, stops)


def _strings(
    draft: SheetDraft, axis: int, side: int, edge: float, walls: _CrossEdges, stairs: list[_CrossEdges]
) -> Iterator[list[float]]:
    """Yield the stops of the strings of one side, on paper, the finest first."""
    per_metre, corners = draft.per_metre, walls.near(side, edge) * draft.per_metre
    if middles := _mark_fixtures(draft, axis, side, edge):
        first = max(corners[corners < min(middles)].tolist(), default=min(middles))
        last = min(corners[corners > max(middles)].tolist(), default=max(middles))
        yield stops_of(draft, (first, last), [*middles, *corners.tolist()])
    for stair in (each for each in stairs if len(each.at)):
        its_edge = float(stair.spans.max() if side else stair.spans.min())
        if abs(its_edge - edge) < np.ptp(draft.building[:, 1 - axis]) / per_metre / 2 - NEAR_SIDE:
            ends = float(stair.at.min()) * per_metre, float(stair.at.max()) * per_metre
            yield stops_of(draft, ends, (stair.near(side, its_edge) * per_metre).tolist())
    if len(walls.at) and np.ptp(walls.at) > SHORTEST_FACE:
        ends, gaps = (float(walls.at.min()) * per_metre, float(walls.at.max()) * per_metre), draft.gap_corners
        is_along = np.abs(gaps[:, 1, 1 - axis] - gaps[:, 0, 1 - axis]) < SQUARE * per_metre
        is_here = np.abs(gaps[:, :, 1 - axis] / per_metre - edge).min(1) < AGAINST_WALL
        openings = [(min(gap), max(gap)) for gap in gaps[is_along & is_here, :, axis].tolist()]
        yield stops_of(draft, ends, corners.tolist(), openings)
        yield list(ends)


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
