"""Which rooms each window and door opens into, from geometry alone."""

import numpy as np
import shapely

from ...arrays import Floats, Ints, groups
from ...projection.mesh import Mesh
from ...projection.piercing import pierce
from ...projection.tolerances import TOUCH
from ..openings.holes import OUTWARD
from ..openings.nearby import BoxedTriangles
from ..openings.opening import Opening
from .finding import Rooms

REACHES = (0.03, 0.15, 0.3, 0.45, 0.6, 0.8)  # metres from an opening's face at which a room may start
WITHIN_WALL = 1  # the last of those that may still lie in the opening's own wall
PLACES_ALONG = (-0.25, 0, 0.25)  # as shares of its width
SHARED_HEIGHT = 0.3  # the share of its height that must lie within a room's
LOWEST_SKYLIGHT = 0.9  # above its room's floor; a space on the roof around it is not its room
SKYLIGHT_DROP = 2.5  # the deepest light well
# The triangles of the front and the back of a box, in half sizes along it, across it and up.
BOTH_FACES = np.array([[(-1, y, -1), (1, y, 1), (x, y, -x)] for x in (-1, 1) for y in (-1, 1)])
BAND_HEIGHT = 6.0  # openings are taken in bands of this height, so that a tower's are not tried against all its floors


def rooms_beside(openings: list[Opening], rooms: Rooms, mesh: Mesh, walls: Ints) -> list[tuple[list[int], list[int]]]:
    """Return for each opening the rooms behind it and those ahead of it, the likeliest first.

    A skylight has the room below it on both sides. `walls` are the parts of the mesh that a room may lie behind.
    """
    found: list[tuple[list[int], list[int]]] = [([], []) for _ in openings]
    if not openings or not rooms.records:
        return found
    centres, alongs = np.array([each.centre for each in openings]), np.array([each.along for each in openings])
    widths, depths, heights, uprights = np.array([(o.width, o.depth, o.height, o.upright) for o in openings]).T
    outward = (depths[:, None] / 2 + REACHES) * uprights[:, None]
    sideways = (widths[:, None] * PLACES_ALONG)[:, None, :, None, None] * alongs[:, None, None, None]
    across = np.array([-1, 1])[:, None, None, None] * (alongs[:, ::-1] * (-1, 1))[:, None, None, None]
    probes = centres[:, None, None, None, :2] + sideways + outward[:, None, None, :, None] * across
    probe, room = _rooms_at(probes.reshape(len(openings), -1, 2), centres[:, 2], heights, rooms)
    number, side, place, reach = np.unravel_index(probe, probes.shape[:4])
    middle, height, upright = centres[number, 2], heights[number], uprights[number]
    floor, ceiling = rooms.mesh.bounds[room, :, 2].T
    overlap = np.minimum(middle + height / 2, ceiling) - np.maximum(middle - height / 2, floor)
    beneath = (floor < middle - LOWEST_SKYLIGHT) & (middle - height / 2 - ceiling < SKYLIGHT_DROP)
    fits = np.where(upright, overlap > SHARED_HEIGHT * np.minimum(height, ceiling - floor), beneath)
    # A space that reaches into the wall, a little past the opening, lies on its other side.
    pair = np.unique(number * len(rooms.records) + room, return_inverse=True)[1]
    farthest = np.full((len(pair), 2), -1)
    np.maximum.at(farthest, (pair, side), reach)
    fits &= (farthest[pair, side] > WITHIN_WALL) | (farthest[pair, 1 - side] <= WITHIN_WALL)
    # A room that starts at a distance may lie behind another wall, as it does beyond a closet that has no space.
    barriers = _barriers(mesh, walls, centres, alongs, np.column_stack([widths, depths, heights]) / 2)
    nearest_reach = np.full((len(openings), 2), len(REACHES))
    np.minimum.at(nearest_reach, (number[fits], side[fits]), reach[fits])
    next_walls = np.full((len(openings), 2, len(PLACES_ALONG)), np.inf)
    for k in np.flatnonzero(((nearest_reach > 0) & (nearest_reach < len(REACHES))).any(1) & (uprights > 0)).tolist():
        next_walls[k] = _next_walls(openings[k], barriers)
    fits &= outward[number, reach] < next_walls[number, side, place]
    # Where spaces overlap, as a flat's does its rooms', the smallest is the room.
    order = np.lexsort((shapely.area(rooms.footprints)[room], np.where(upright, reach, -floor.round(1))))
    level = np.where(upright, rooms.level[room], 0)
    first_met: dict[tuple[int, ...], tuple[int, int, float]] = {}
    for *key, hit_room, hit_reach, shared in np.column_stack([number, side, place, level, room, reach, overlap])[
        order[fits[order]]
    ].tolist():
        first_met.setdefault(tuple(map(int, key)), (int(hit_room), int(hit_reach), shared))
    nearest: dict[tuple[int, int], int] = {}
    votes: dict[tuple[int, int], dict[int, float]] = {}
    for (opening, opening_side, *_), (hit_room, hit_reach, shared) in first_met.items():
        if hit_reach <= nearest.setdefault((opening, opening_side), hit_reach) + 1:  # others lie behind a partition
            tally = votes.setdefault((opening, opening_side), {})
            tally[hit_room] = tally.get(hit_room, 0) + abs(shared)
    for (opening, opening_side), tally in votes.items():
        found[opening][opening_side].extend(sorted(tally, key=tally.__getitem__, reverse=True))
    return found


def _barriers(mesh: Mesh, walls: Ints, centres: Floats, alongs: Floats, halves: Floats) -> BoxedTriangles:
    """Return the walls, and the front and back of every opening, as those close the holes in the walls."""
    sides = np.zeros((len(centres), 3, 3))
    sides[:, 0, :2], sides[:, 1, :2] = alongs * halves[:, :1], alongs[:, ::-1] * (-1, 1) * halves[:, 1:2]
    sides[:, 2, 2] = halves[:, 2]
    closing = centres[:, None, None] + BOTH_FACES @ sides[:, None]
    triangles, starts, boxes = BoxedTriangles.of_parts(mesh, walls)
    return BoxedTriangles(
        np.concatenate([triangles, closing.reshape(-1, 3, 3)]),
        np.append(starts, starts[-1] + len(BOTH_FACES) * np.arange(1, len(centres) + 1)),
        np.concatenate([boxes, centres[:, None] + OUTWARD * halves[:, None, [0, 0, 2]]]),
    )


def _next_walls(opening: Opening, barriers: BoxedTriangles) -> list[list[float]]:
    """Return how far behind and ahead of an opening's middle, at each place along it, the next wall starts."""
    reach = opening.width / 2 + opening.depth / 2 + REACHES[-1]
    box, on_lines = opening.centre + OUTWARD * (reach, reach, 0), OUTWARD * (opening.width, TOUCH, np.inf)
    triangles = barriers.turned(box, opening.centre, opening.axes[[0, 2, 1]], on_lines)
    places, _, depths = pierce(triangles, np.array([(share * opening.width, 0) for share in PLACES_ALONG]) + 0.00013)
    faces: list[list[set[float]]] = [[set() for _ in PLACES_ALONG] for _ in range(2)]
    for place, depth in zip(places.tolist(), depths.round(3).tolist(), strict=True):
        if abs(depth) > opening.depth / 2 + REACHES[0]:
            faces[depth > 0][place].add(abs(depth))
    # A lone face is that of its own wall, where no hole was cut.
    return [[min(met) if len(met) > 1 else np.inf for met in side] for side in faces]


def _rooms_at(probes: Floats, middles: Floats, heights: Floats, rooms: Rooms) -> tuple[Ints, Ints]:
    """Pair (openings, n, 2) probes, by their flat index, with the rooms around them that lie near their height."""
    floors, ceilings = rooms.mesh.bounds[:, :, 2].T
    flat_index, pairs = np.arange(probes.size // 2).reshape(probes.shape[:2]), []
    for _, band in groups(np.floor(middles / BAND_HEIGHT).astype(int)):
        bottom, top = (middles[band] - heights[band] / 2).min(), (middles[band] + heights[band] / 2).max()
        near = np.flatnonzero((ceilings > bottom - SKYLIGHT_DROP) & (floors < top))
        points = shapely.points(probes[band].reshape(-1, 2))
        probe, room = shapely.STRtree(rooms.footprints[near]).query(points, "intersects")
        pairs.append((flat_index[band].ravel()[probe], near[room]))
    probe, room = map(np.concatenate, zip(*pairs, strict=True))
    return probe, room
