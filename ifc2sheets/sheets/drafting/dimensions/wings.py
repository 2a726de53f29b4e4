"""The strings along each facade that those around a plan cannot measure: it is turned, or faces a court."""

from collections.abc import Container, Iterator
from itertools import product

import numpy as np
import shapely

from ....arrays import Bools, Floats, Ints, Shapes
from ....model.openings.sizes import Span
from ...display import Layer, perpendicular
from ..sheet_draft import SheetDraft
from .outlines import gables, scheduled_jambs
from .strings import (
    FIRST_STRING,
    LIFT,
    STRING_SPACING,
    WITNESS,
    StringLine,
    draw_spans,
    line_along,
    spans_between,
    stops_of,
)
from .wall_faces import SQUARE, WallFaces, wall_behind

# Metres.
SHORTEST_PIER = 0.25
SHORTEST_BLANK = 2.5  # a shorter face without openings may be a facet of a curve
SAME_FACE = 0.005
WIDEST_JOINT = 0.15  # between a wall's end and the gap of its window or door
REVEAL = 0.2  # by which a gap may stop short of its wall's face
# Millimetres on paper.
SHORTEST_STRING = 9.0
DISTANCES = FIRST_STRING + np.arange(0, 24, 4)  # that are tried from a facade
PAST_BUILDING = 15.0  # a string that reached further would leave no room for those around the plan


def dimension_wings(draft: SheetDraft, faces: WallFaces, obstacles: Shapes) -> Floats:
    """Measure each turned facade to its jambs and its corners. Return the (n, 2, 2) box around each string."""
    assert draft.view.wall_cut is not None
    return _dimension_facades(draft, faces, faces.are_turned(), draft.view.wall_cut.gaps, obstacles)


def dimension_courts(draft: SheetDraft, faces: WallFaces, measured: Container[int], obstacles: Shapes) -> None:
    """Measure the facades with outer openings that the strings around the plan could not see."""
    assert draft.view.wall_cut is not None
    model, gaps = draft.model, draft.view.wall_cut.gaps
    is_left = [
        number not in measured and model.category[number] != "panel" and sum(model.openings[number].room_sides) == 1
        for number in gaps
    ]
    if any(is_left) and draft.style.habits.dimension_strings > 1:
        apart = faces.ends.reshape(-1, 1, 2) - draft.gap_corners[is_left].reshape(-1, 2)
        is_near = (np.abs(apart).max(2) < REVEAL * draft.per_metre).reshape(len(faces.ends), -1).any(1)
        left = {number for number, is_one in zip(gaps, is_left, strict=True) if is_one}
        _dimension_facades(draft, faces, ~faces.are_turned(), left, obstacles, is_near)


def _dimension_facades(
    draft: SheetDraft,
    faces: WallFaces,
    is_chosen: Bools,
    openings: Container[int],
    obstacles: Shapes,
    is_seed: Bools | None = None,
) -> Floats:
    """Measure the runs of chosen faces, or only those that hold a seed and one of the openings."""
    model, boxes, needs_opening = draft.model, [], is_seed is not None
    is_seed = is_chosen & (faces.lengths > SHORTEST_PIER * draft.per_metre) & (True if is_seed is None else is_seed)
    if not is_seed.any() or not draft.style.shows(Layer.DIMENSIONS):
        return np.zeros((0, 2, 2))
    rows = np.flatnonzero(is_chosen)
    rows = rows[np.argsort(-faces.lengths[rows], kind="stable")]
    owner = wall_behind(draft, faces.ends[rows].mean(1), faces.normals[rows])
    rooms = shapely.transform(model.rooms.footprints[model.rooms.level == draft.view.level], draft.place)
    is_outer = owner >= 0
    before = faces.ends[rows].mean(1) + faces.normals[rows] * WITNESS
    is_outer[shapely.STRtree(rooms).query(shapely.points(before), "intersects")[0]] = False
    if not is_seed[rows := rows[is_outer]].any():
        return np.zeros((0, 2, 2))
    outer = WallFaces(*(each[rows] for each in faces))
    barred = shapely.STRtree(
        [*rooms, *obstacles, *draft.lines_on(Layer.SWINGS), *shapely.get_parts(draft.cut_structure)]
    )
    is_gable = gables(draft, np.bincount(owner[is_outer], minlength=len(model.drawn)) > 0)[owner[is_outer]]
    for line, ends, jambs, members in _facades(draft, outer, is_seed[rows], openings):
        if jambs or not needs_opening:
            # Where a gable's cut ends depends on the cut's height, so it has no corners to measure.
            boxes += _dimension_facade(draft, line, None if is_gable[members].any() else ends, jambs, barred)
    return np.array(boxes).reshape(-1, 2, 2)


def _facades(
    draft: SheetDraft, faces: WallFaces, is_left: Bools, wanted: Container[int]
) -> Iterator[tuple[StringLine, Span, list[Span], Ints]]:
    """Yield each straight run of faces and openings: its line, its ends, the jambs in it, and its faces."""
    assert draft.view.wall_cut is not None
    per_metre, openings, gaps = draft.per_metre, draft.model.openings, draft.view.wall_cut.gaps
    corners, numbers = draft.gap_corners, np.array(list(gaps), int)
    along = (corners[:, 1] - corners[:, 0]) / np.hypot(*(corners[:, 1] - corners[:, 0]).T)[:, None]
    while is_left.any():
        seed = int(is_left.argmax())
        line = line_along(perpendicular(faces.normals[seed]))
        places, outward = line.places(faces.ends), int(np.sign(line.places(faces.normals[seed])[1]))
        line = line._replace(at=float(places[seed, :, 1].mean()), outward=outward)
        in_line = (np.abs(places[:, :, 1] - line.at) < SAME_FACE * per_metre).all(1)
        members = np.flatnonzero(in_line & (faces.normals @ faces.normals[seed] > 0))
        holes = line.places(corners)
        is_in_face = np.abs(((holes[:, :, 1] - line.at) * outward).max(1, initial=-np.inf)) < REVEAL * per_metre
        is_in_face &= np.abs(along @ perpendicular(faces.normals[seed])) > SQUARE
        stretches = np.sort(np.vstack([places[members, :, 0], holes[is_in_face, :2, 0]]))
        start, end = _run_through(stretches, float(places[seed, :, 0].mean()), WIDEST_JOINT * per_metre)
        middles = places[members, :, 0].mean(1)
        members = members[(start < middles) & (middles < end)]
        is_left[members] = is_left[seed] = False
        here = [
            each for each in numbers[is_in_face].tolist() if each in wanted and draft.model.category[each] != "panel"
        ]
        pairs = [
            sorted(line.places(draft.place(scheduled_jambs(openings[each], gaps[each])))[:, 0].tolist())
            for each in here
        ]
        yield line, (start, end), [(a, b) for a, b in pairs if start < (a + b) / 2 < end], members


def _run_through(stretches: Floats, place: float, joint: float) -> Span:
    """Return the ends of the unbroken run of (n, 2) stretches that holds a place."""
    start, end = -np.inf, -np.inf
    for first, last in sorted(stretches.tolist()):
        if first > end + joint:
            if end > place:
                break
            start = first
        end = max(end, last)
    return start, end


def _dimension_facade(
    draft: SheetDraft, face: StringLine, corners: Span | None, jambs: list[Span], barred: shapely.STRtree
) -> list[Floats]:
    """Draw the strings of one facade, and return their boxes. One stops short of a corner that leaves it no room."""
    count, choices = draft.style.habits.dimension_strings, [corners] if corners else []
    if jambs := jambs if count > 1 else []:
        first, last = min(map(min, jambs)), max(map(max, jambs))
        choices += [(corners[0], last), (first, corners[1])] if corners else []
        choices.append((first, last))
    shortest = max(SHORTEST_STRING, 0 if jambs else SHORTEST_BLANK * draft.per_metre)
    for ends, distance in product(choices, DISTANCES.tolist()):
        line = face._replace(at=face.at + distance * face.outward)
        if ends[1] - ends[0] < shortest or not _is_clear(draft, line, ends, barred):
            continue
        stops, reach, lines = stops_of(draft, ends, (), jambs), distance - (FIRST_STRING - WITNESS), [line]
        spans, witnesses = spans_between(draft, stops), dict.fromkeys(stops, reach)
        overall = line._replace(at=line.at + STRING_SPACING * face.outward)
        if line.turn and len(spans) > 1 and ends == corners and _is_clear(draft, overall, ends, barred):
            draw_spans(draft, overall, [ends], witnesses=dict.fromkeys(ends, reach + STRING_SPACING))
            witnesses |= dict.fromkeys(ends, 0)
            lines.append(overall)
        draw_spans(draft, line, spans, witnesses=witnesses)
        return [np.sort([each.point(stop) for stop in ends], axis=0) for each in lines]
    return []


def _is_clear(draft: SheetDraft, line: StringLine, ends: Span, barred: shapely.STRtree) -> bool:
    start, end, above = ends[0] + 1, ends[1] - 1, line.at - LIFT - draft.style.lettering.dimension
    band = np.array([line.point(start), line.point(end), line.point(end, above), line.point(start, above)])
    is_inside = (band[:2] > draft.building[0] - PAST_BUILDING) & (band[:2] < draft.building[1] + PAST_BUILDING)
    shape = shapely.polygons(band)
    if not is_inside.all() or len(barred.query(shape, "intersects")):
        return False
    return not shapely.intersects(shape, shapely.box(*draft.labels.lettered().T)).any()
