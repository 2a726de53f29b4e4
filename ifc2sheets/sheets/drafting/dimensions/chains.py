"""Chains of dimensions through a plan's rooms and partitions: each clear width, and each wall's thickness.

Many parallel lines are cut into cells at the faces of the walls. The unbroken run of cells that measures the most
rooms is drawn first, and so on until no room is left that can be measured.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ....arrays import Bools, Floats, Ints, Shape, Shapes, numbers_from, object_array
from ....model.openings.gaps import WIDEST_CAVITY
from ....model.openings.sizes import SAME, Span
from ....projection.caps import segments
from ...display import Layer
from ..sheet_draft import SheetDraft
from .strings import LIFT, StringLine, draw_spans, line_along, obstacles, take_line
from .wall_faces import SKEW, WallFaces, wall_behind

MOST_TURNS = 4  # of wings, beside the main directions
LEAST_SHARE = 0.6  # of a room's extent; a shorter cell lies in a niche
# What a room that is measured is worth, and each thing that makes a chain worse.
WALL_GAIN, FITTING_COST, DISTANCE_COST = 0.1, 0.25, 0.004
# Metres.
THICKEST = 1.0  # a line that is longer in a wall runs along it
SHORTEST_FACE = 0.35  # a shorter one is a wall's end, or a pier
SHORTEST_WING = 3.0  # of a wing's longest wall
# Millimetres on paper.
FROM_THE_WALL = np.array([5, 7, 9.5, 12, 16, 21])
LINE_STEP = 1.0
SHORTEST_ROOM = 9.0
ROOM_FOR_FITTINGS = 25.0  # in a narrower room, the figure would hide a fitting that the line runs over
SAME_WALL = 0.2
OFF_FACE = 0.6  # what lies this near to a face that is measured is not in the way
APART = 7.0  # two chains
SLANT_PIECE = 4.0  # a slanting face is in the way as boxes of this size


class _Chain(NamedTuple):
    line: StringLine
    spans: list[Span]
    walls: set[Span]  # those of them that are thicknesses


class _Cells(NamedTuple):
    """The stretches between one face and the next, line by line."""

    at: Floats
    start: Floats
    end: Floats
    is_wall: Bools
    is_open: Bools  # it can be drawn
    fittings: Ints  # how many lie under it


def draw_chains(draft: SheetDraft, faces: WallFaces, regions: dict[int, Shape]) -> None:
    """Measure the rooms from wall to wall in each direction that walls have. `regions` are in view space."""
    if not regions or not len(faces.ends) or not draft.style.shows(Layer.INTERIOR_DIMENSIONS):
        return
    rooms, (barred, fittings) = draft.scaled(object_array(list(regions.values()))), _in_the_way(draft)
    tree, chains = shapely.STRtree(rooms), list[_Chain]()
    outer = np.array([each.ends for each in draft.content.dimensions]).reshape(-1, 2, 2)
    for turn in _turns(draft, faces):
        boxes = [_boxes(StringLine(0, 0, turn=turn), shapes) for shapes in (rooms, barred, fittings)]
        for axis in (0, 1):
            frame = StringLine(axis, 0, turn=turn)
            room_boxes, *others = (each[:, :, ::-1] if axis else each for each in boxes)
            given = frame.places(outer)
            given = given[np.abs(given[:, 0, 1] - given[:, 1, 1]) < SAME_WALL, :, 0]
            chains += _chosen(frame, _cells(draft, frame, faces, room_boxes, *others), tree, room_boxes, given)
    for line, spans, _ in chains:  # first all lines, so that no figure stands on a later one
        for start, end in spans:
            take_line(draft, line.point(start), line.point(end))
    for line, spans, walls in chains:
        draw_spans(draft, line, spans, Layer.INTERIOR_DIMENSIONS, walls=walls)


def _turns(draft: SheetDraft, faces: WallFaces) -> list[float]:
    """Return the angles of the pairs of directions in which walls run."""
    turns = [0.0]
    rows = np.flatnonzero(faces.are_turned() & (faces.lengths > SHORTEST_WING * draft.per_metre))
    for normal in faces.normals[rows[np.argsort(-faces.lengths[rows], kind="stable")]]:
        turn = line_along(normal).turn
        if len(turns) <= MOST_TURNS and all(abs(np.sin(2 * (turn - other))) > 2 * SKEW for other in turns):
            turns.append(turn)
    return turns


def _in_the_way(draft: SheetDraft) -> tuple[Shapes, Shapes]:
    """Return, on paper, what no chain may cross, and the fittings that it should keep off."""
    barred = [obstacles(draft), shapely.polygons(draft.gap_corners), draft.lines_on(Layer.SWINGS, Layer.STAIRS)]
    barred.append(shapely.box(*draft.labels.lettered().T))
    return np.concatenate(barred), shapely.box(*draft.fitting_boxes)


def _boxes(frame: StringLine, shapes: Shapes) -> Floats:
    """Return the (n, 2, 2) corners of the shapes' boxes along a line's axes."""
    turned = shapely.transform(shapes, frame.places) if frame.turn else shapes
    return np.asarray(shapely.bounds(turned)).reshape(-1, 2, 2)


def _cells(
    draft: SheetDraft, frame: StringLine, faces: WallFaces, rooms: Floats, barred: Floats, fittings: Floats
) -> _Cells:
    """Cut lines beside the rooms' walls at each face. The other arguments are (n, 2, 2) boxes along the frame."""
    per_metre, above = draft.per_metre, draft.style.lettering.dimension + LIFT
    wanted = np.append(rooms[:, :1, 1] + FROM_THE_WALL, rooms[:, 1:, 1] - FROM_THE_WALL + above / 2)
    lines = (np.unique(np.rint(wanted / LINE_STEP)) + 0.01) * LINE_STEP  # never exactly through a corner
    ends, normals = frame.places(faces.ends), frame.places(faces.normals)
    first, last = np.searchsorted(lines, np.sort(ends[:, :, 1])).T
    face, line = numbers_from(first, last - first)
    start, run = ends[face, 0], ends[face, 1] - ends[face, 0]
    place = start[:, 0] + run[:, 0] * (lines[line] - start[:, 1]) / run[:, 1]
    order = np.lexsort((place, line))
    face, line, place = face[order], line[order], place[order]
    # The two leaves of a cavity wall are one wall.
    is_cavity = (normals[face[:-1], 0] > 0) & (np.diff(line) == 0) & (np.diff(place) < WIDEST_CAVITY * per_metre)
    kept = ~np.append(is_cavity, False) & ~np.append(False, is_cavity) if len(face) else np.zeros(0, bool)
    face, line, place = face[kept], line[kept], place[kept]

    is_flat = np.ptp(ends[:, :, 0], axis=1) < SAME * per_metre
    is_stop = (is_flat & (faces.lengths > SHORTEST_FACE * per_metre))[face]
    points = _on_paper(frame, place[is_stop], lines[line[is_stop]])
    is_stop[is_stop] = wall_behind(draft, points, faces.normals[face[is_stop]]) >= 0
    is_wall, lengths = normals[face[:-1], 0] < 0, np.diff(place)
    is_open = is_stop[:-1] & is_stop[1:] & (np.diff(line) == 0)
    is_open &= np.where(is_wall, lengths < THICKEST * per_metre, lengths > SHORTEST_ROOM)

    width = 2 * (np.abs(ends[:, :, 0]).max() + SLANT_PIECE) + 1
    keys, inset = line * width + place, np.minimum(lengths / 3, OFF_FACE)

    def under(boxes: Floats, reach: float) -> Ints:
        """Count the boxes that meet each cell, or its figure's side as far as `reach`."""
        first, last = np.searchsorted(lines, boxes[:, :, 1] + (-LIFT, reach)).T
        box, met = numbers_from(first, last - first)
        lows, highs = (np.sort(met * width + boxes[box, end, 0].clip(-width / 2, width / 2)) for end in (0, 1))
        return np.asarray(np.searchsorted(lows, keys[1:] - inset) - np.searchsorted(highs, keys[:-1] + inset))

    is_slanting = np.ptp(ends, axis=1).min(1) > SLANT_PIECE
    pieces = segments(shapely.segmentize(shapely.linestrings(ends[is_slanting]), SLANT_PIECE))[0]
    # Faces that lie along the line are in its way, also within a wall: it would then run along another.
    is_open &= under(np.sort(np.vstack([ends[~is_slanting & ~is_flat], pieces]), axis=1), above) == 0
    is_open &= under(barred, above) == 0
    covered = under(fittings, above)
    is_open &= is_wall | (covered == 0) | (lengths > ROOM_FOR_FITTINGS)
    return _Cells(lines[line[:-1]], place[:-1], place[1:], is_wall, is_open, covered)


def _on_paper(frame: StringLine, along: Floats, across: Floats) -> Floats:
    points: Floats = np.column_stack([along, across]) @ np.array([frame.point(1, 0), frame.point(0, 1)])
    return points


def _chosen(
    frame: StringLine, cells: _Cells, rooms: shapely.STRtree, room_boxes: Floats, given: Floats
) -> Iterator[_Chain]:
    """Yield the chains of one direction. No span comes twice, or is `given`."""
    rows = np.flatnonzero(cells.is_open & ~cells.is_wall)
    middles = _on_paper(frame, (cells.start[rows] + cells.end[rows]) / 2, cells.at[rows])
    found, number = rooms.query(shapely.points(middles), "intersects")
    room = np.full(len(cells.at), -1)
    room[rows[found]] = number
    kept = np.flatnonzero(cells.is_open & (cells.is_wall | (room >= 0)))
    at, start, end, fittings = cells.at[kept], cells.start[kept], cells.end[kept], cells.fittings[kept]
    is_wall, is_open, room = cells.is_wall[kept], cells.is_open[kept], room[kept]
    keys = np.rint(start / SAME_WALL) + 1j * np.rint(end / SAME_WALL)
    _, span = np.unique(keys, return_inverse=True)
    is_open &= ~np.isin(keys, np.rint(given / SAME_WALL) @ (1, 1j))
    low, high = room_boxes[room, 0], room_boxes[room, 1]
    distance = np.minimum(at - low[:, 1], high[:, 1] - at)
    share = np.minimum((end - start) / (high[:, 0] - low[:, 0]), 1)
    worth = share - FITTING_COST * np.minimum(fittings, 2) - DISTANCE_COST * np.minimum(distance, FROM_THE_WALL[-1])
    is_wanted, is_new = ~is_wall & (share > LEAST_SHARE), np.ones(len(kept), bool)
    is_first = np.diff(kept, prepend=-2) != 1
    while (is_wanted := is_wanted & is_open).any():
        # A chain ends where it would repeat a length, so that none has a hole.
        run = np.cumsum(is_first | ~is_open)
        gains = np.bincount(run, np.where(is_wanted, worth, WALL_GAIN * (is_wall & is_open)))
        best = run[is_wanted][gains[run[is_wanted]].argmax()]
        wanted = np.flatnonzero(is_wanted & (run == best))
        chain = np.flatnonzero((run == best) & is_open)
        chain = chain[(chain >= wanted[0] - 1) & (chain <= wanted[-1] + 1)]
        chain = chain[is_wall[chain] | ((chain >= wanted[0]) & (chain <= wanted[-1]))]
        spans = list(zip(start[chain].tolist(), end[chain].tolist(), strict=True))
        walls = {each for each, is_one in zip(spans, is_wall[chain].tolist(), strict=True) if is_one}
        yield _Chain(frame._replace(at=float(at[chain[0]])), spans, walls)
        is_given = np.bincount(span[chain], minlength=len(kept))[span] > 0
        is_wanted &= np.bincount(room[is_given & is_wanted], minlength=len(room_boxes))[room] == 0
        is_new &= ~is_given
        is_near = (np.abs(at - at[chain[0]]) < APART) & (start < spans[-1][1]) & (end > spans[0][0])
        is_open &= is_new & ~is_near
