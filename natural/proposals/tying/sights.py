"""What a plan says that a section or an elevation must show: which openings, and which upright edges."""

from dataclasses import dataclass

import numpy as np
import shapely

from ifc2sheets.arrays import Floats

from ...documents.vectors import straight_pieces
from ...interpret.fitting import right_of, spans_along
from ..reading.drawings import SheetDrawing
from ..reading.pixels import SeenOpening

# Lengths are in metres of the building.
STEP = 0.05  # between two lines of sight
RECESS = 0.3  # in front of an opening, within which nothing hides it
WALL_DEPTH = 0.9  # likewise, if it is solid all the way, as its own wall is and a closet is not
ON_WAY = np.linspace(0.1, 0.9, 5)[:, None]  # shares of that way
CORNER = 0.35  # the step in depth that a view draws as an edge
AT_CUT = 0.08  # from a cut to an opening that it passes through
POINT_WIDTH = 0.4  # that is looked at around an opening that a person marked with a point
IN_SIGHT = 0.5  # of an opening's width
FACING = 0.8  # of its depth along the view, from which an opening's width shows that it faces the viewer


@dataclass(frozen=True, eq=False)
class Sight:
    """A plan as a viewer sees it. Places run to the viewer's right, in metres from the sheet's corner."""

    plan: SheetDrawing
    looks: Floats
    openings: list[SeenOpening]
    spans: Floats
    """(n, 2): where each opening starts and ends."""
    edges: Floats
    """The corners of the walls, and the faces of those that are cut."""


def sight_of(plan: SheetDrawing, looks: Floats, cut: float | None = None) -> Sight:
    """Look at a plan from outside or, for a section, from this depth along `looks`."""
    assert plan.metre
    axes = np.column_stack([right_of(looks), looks]) / plan.metre
    closed = [opening.outline for opening in plan.openings if opening.is_sure and opening.outline.area]
    solids = shapely.get_parts(shapely.get_parts([plan.walls, *closed]))
    pieces = straight_pieces(shapely.boundary(solids[shapely.area(solids) > 0])) @ axes
    viewer = -np.inf if cut is None else cut / plan.metre
    xs, front = _nearest_depths(pieces, viewer)
    outlines = [opening.outline for opening in plan.openings]
    spans, depths = (spans_along(outlines, axis) for axis in axes.T)
    solid, seen = shapely.union_all(shapely.buffer(solids, RECESS / 3 * plan.metre, quad_segs=1)), []
    shapely.prepare(solid)
    for index, ((start, end), (near, far)) in enumerate(zip(spans, depths, strict=True)):
        rays = np.abs(xs - (start + end) / 2) < max(end - start, POINT_WIDTH) / 2
        before = np.minimum(front[rays], near)
        on_way = np.stack(np.broadcast_arrays(xs[rays], before + ON_WAY * (near - before)), axis=-1) @ np.linalg.inv(
            axes
        )
        is_own_wall = shapely.contains_xy(solid, on_way[..., 0], on_way[..., 1]).all(axis=0) & (
            before > near - WALL_DEPTH
        )
        is_clear = not rays.any() or np.mean(is_own_wall | (before > near - RECESS)) >= IN_SIGHT
        is_cut = near - AT_CUT < viewer < far + AT_CUT
        if is_cut or (far > viewer and end - start >= FACING * (far - near) and is_clear):
            seen.append(index)
    edges = _corners(xs, front) if cut is None else _faces_at(pieces, viewer)
    return Sight(plan, looks, [plan.openings[index] for index in seen], spans[seen], edges)


def _nearest_depths(pieces: Floats, viewer: float) -> tuple[Floats, Floats]:
    """Return lines of sight, and how far ahead each first meets a wall."""
    if not len(pieces):
        return np.empty(0), np.empty(0)
    xs = np.arange(pieces[:, :, 0].min() - 1.5 * STEP, pieces[:, :, 0].max() + 2 * STEP, STEP)
    front = np.full(len(xs), np.inf)
    for (x0, y0), (x1, y1) in pieces[pieces[:, :, 1].max(axis=1) > viewer].tolist():
        across = slice(*np.searchsorted(xs, sorted((x0, x1))))
        if across.start < across.stop:
            depths = y0 + (xs[across] - x0) * (y1 - y0) / (x1 - x0)
            front[across] = np.minimum(front[across], np.where(depths > viewer, depths, np.inf))
    return xs, front


def _corners(xs: Floats, front: Floats) -> Floats:
    steps = np.flatnonzero(np.abs(np.diff(np.minimum(front, 1e6))) > CORNER)
    return _apart(xs[steps] + STEP / 2, 4 * STEP)


def _faces_at(pieces: Floats, viewer: float) -> Floats:
    ahead = pieces[:, :, 1] - viewer
    (x0, x1), (y0, y1) = (values[ahead.prod(axis=1) < 0].T for values in (pieces[:, :, 0], ahead))
    return _apart(np.sort(x0 + (x1 - x0) * y0 / (y0 - y1)), STEP)


def _apart(places: Floats, least: float) -> Floats:
    """Return one place for each run of near ones, since a wall that is nearly square to the view gives many."""
    runs = np.split(places, np.flatnonzero(np.diff(places) > least) + 1)
    return np.array([run.mean() for run in runs if len(run)])
