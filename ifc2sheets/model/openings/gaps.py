"""The gap in the wall where a plan cuts a window, door or panel. On a plan, that gap is what a reader sees of it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Bools, Floats, Shapes, offsets, ranges
from ...projection.camera import DOWNWARD, PLAN_FLIP, Camera
from ...projection.caps import cut, segments
from ..model import Model
from .holes import OUTWARD, THICKEST_WALL, is_reveal
from .opening import Opening

JAMBS = ("wall", "curtain_wall", "column", "chimney", "member", "roof", "proxy")
SOLID = ("wall", "beam", "slab", "column", "chimney")  # where one is cut within a gap, a reader sees no gap
MOST_JAMB_FACES = 500  # a proxy with more is a fitting, and no wall

# Lengths are metres. Jambs are sought on these lines beside the frame's middle, which sills and handles may shift.
PROBE_LINES = np.array([0, -0.03, 0.03, -0.07, 0.07, -0.12, 0.12, -0.18, 0.18, -0.26, 0.26]) + 0.00013
INTO_JAMB = 0.02
WIDEST_CAVITY = 0.12  # between two leaves of one wall
THINNEST_GAP = 0.08  # given to frameless glass and thin partitions, which a reader still sees as an opening
ON_THE_FACE = 0.06  # a door this close before an uncut wall is stuck on it


class Gap(NamedTuple):
    """A rectangle in the building's frame, from jamb to jamb and from face to face."""

    centre: Floats  # (2,)
    along: Floats  # the unit direction of its width
    width: float
    depth: float

    @property
    def axes(self) -> Floats:
        return np.array([self.along, (-self.along[1], self.along[0])])

    def corners(self) -> Floats:
        half = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (self.width / 2, self.depth / 2)
        result: Floats = self.centre + half @ self.axes
        return result


@dataclass(frozen=True)
class WallCut:
    """The walls at one height, in the building's frame."""

    z: float
    walls: Shapes  # the cut faces of walls and curtain walls
    gaps: dict[int, Gap]  # by component
    walled: set[int]  # the windows, doors and panels that no gap lets through


def cut_walls(model: Model, z: float) -> WallCut:
    """Cut the walls at a height, and find the gap of each upright window, door and panel there."""
    scene = model.scene
    parts = scene.parts_of(model.of(*JAMBS, *SOLID))
    is_fitting = model.of("proxy")[scene.owner[parts]] & (np.diff(scene.mesh.face_starts)[parts] > MOST_JAMB_FACES)
    caps = cut(scene.mesh, parts[~is_fitting], Camera.at_depth(DOWNWARD, -z))
    polygons = shapely.orient_polygons(shapely.transform(caps.polygons, lambda points: points * PLAN_FLIP))
    category = model.category[scene.owner[caps.part]]
    result = WallCut(z, polygons[(category == "wall") | (category == "curtain_wall")], {}, set())
    openings = {number: each for number, each in model.openings.items() if each.upright and each.bottom < z < each.top}
    if not openings:
        return result
    rings, polygon_of_ring = shapely.get_rings(polygons, return_index=True)
    edges, ring = segments(rings)
    edge_starts = offsets(np.bincount(polygon_of_ring[ring], minlength=len(polygons)))
    is_solid = np.isin(category, SOLID) & (category != "wall")
    kinds = np.array([category == "wall", is_solid, np.isin(category, JAMBS)])[:, polygon_of_ring[ring]]
    centres = np.array([each.centre[:2] for each in openings.values()])
    reach = np.array([each.width / 2 for each in openings.values()])[:, None] + THICKEST_WALL / 2
    which, near = shapely.STRtree(polygons).query(shapely.box(*(centres - reach).T, *(centres + reach).T))
    starts = np.searchsorted(which, np.arange(len(openings) + 1))
    for k, (number, opening) in enumerate(openings.items()):
        rows = ranges(edge_starts, near[starts[k] : starts[k + 1]])
        axes = np.array([opening.along, opening.across])
        local = (edges[rows].reshape(-1, 2) - opening.centre[:2]) @ axes.T
        if gap := _gap(opening, local.reshape(-1, 2, 2), kinds[:, rows]):
            result.gaps[number] = gap
        else:
            result.walled.add(number)
    return result


def crossings(edges: Floats, lines: Floats, axis: int) -> tuple[Floats, Floats]:
    """Cross (n, 2, 2) edges of anticlockwise rings with lines that run along an axis, at these places on the other.

    Return (lines, n) arrays: where each crossing is, and 1 on entering a ring, -1 on leaving, or 0 with no crossing.
    """
    start, end = edges[:, 0, 1 - axis] - lines[:, None], edges[:, 1, 1 - axis] - lines[:, None]
    signs = ((start > 0).astype(float) - (end > 0)) * (-1 if axis else 1)
    share = start / np.where(signs == 0, 1, start - end)
    return edges[:, 0, axis] + share * (edges[:, 1, axis] - edges[:, 0, axis]), signs


def runs_inside(places: Floats, signs: Floats, bridged: float) -> list[list[float]]:
    """Return the stretches of one line that lie inside any ring, joined across gaps of up to `bridged`."""
    runs: list[list[float]] = []
    depth = 0.0
    crossed = signs != 0
    for place, sign in sorted(zip(places[crossed].tolist(), signs[crossed].tolist(), strict=True)):
        if depth == 0 and (not runs or place - runs[-1][1] > bridged):
            runs.append([place, place])
        runs[-1][1] = place
        depth += sign
    return runs


def _gap(opening: Opening, edges: Floats, kinds: Bools) -> Gap | None:
    """Return an opening's gap, or None if it is filled.

    The edges are in its own coordinates. `kinds` tells which are of walls, of other solids, and of possible jambs.
    """
    half, (walls, solids, edges) = opening.width / 2, (edges[is_of_kind] for is_of_kind in kinds)
    places, signs = crossings(edges, PROBE_LINES, 0)
    is_inside = (signs * (places < 0)).sum(1) != 0
    # On each line, how far the first thing is to the left and to the right.
    ahead = places * OUTWARD[:, None]
    distances = ahead.min(2, where=(signs != 0) & (ahead > 0), initial=np.inf)
    is_jamb = is_reveal(distances, half) & ~is_inside
    best = int(is_jamb.sum(0).argmax())
    sides = [side for side in (0, 1) if is_jamb[side, best]]
    thickness = max(min(opening.depth, THICKEST_WALL), THINNEST_GAP)
    back, front = -thickness / 2, thickness / 2
    if sides:
        behind_jambs = np.array([(distances[side, best] + INTO_JAMB) * (2 * side - 1) for side in sides])
        faces = [_run_around(*line, PROBE_LINES[best]) for line in zip(*crossings(edges, behind_jambs, 1), strict=True)]
        wall_back, wall_front = max(run[0] for run in faces), min(run[1] for run in faces)
        if 0 < wall_front - wall_back < THICKEST_WALL:  # else both jambs are walls that run the other way
            back, front = wall_back, wall_front
    in_wall = (back < PROBE_LINES) & (front > PROBE_LINES)
    in_wall[best] = True
    left, right = (distances[side, is_jamb[side] & in_wall].min() if side in sides else half for side in (0, 1))
    middle, width = (right - left) / 2, left + right
    slack = 0 if len(sides) == 2 else ON_THE_FACE
    lines, third = middle + np.array([0, -0.25, 0.25]) * width, (front - back) / 3
    middle_is_walled, *sides_are_walled = _filled(walls, lines, back - slack, front + slack)
    # A post in the middle of a wide door leaves it a door.
    if middle_is_walled or all(sides_are_walled) or sum(_filled(solids, lines, back + third, front - third)) > 1:
        return None
    centre = opening.centre[:2] + middle * opening.along + (back + front) / 2 * opening.across
    return Gap(centre, opening.along, float(width), max(float(front - back), THINNEST_GAP))


def _filled(edges: Floats, lines: Floats, back: float, front: float) -> list[bool]:
    """Tell on which lines across a gap cut faces reach between two depths."""
    if not len(edges):
        return [False] * len(lines)
    return [
        any(start < front and end > back for start, end in runs_inside(*line, 0))
        for line in zip(*crossings(edges, lines, 1), strict=True)
    ]


def _run_around(places: Floats, signs: Floats, place: float) -> list[float]:
    """Return the two faces of the wall that holds a place on a line across it."""
    runs = runs_inside(places, signs, WIDEST_CAVITY)
    return next((run for run in runs if run[0] <= place <= run[1]), [-np.inf, np.inf])
