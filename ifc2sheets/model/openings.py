"""Which way each window and door faces, and which rooms it opens into, from geometry alone."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..arrays import Floats
from ..projection.mesh import area_vectors, lengths
from .rooms import Rooms

REACHES = (0.03, 0.15, 0.3, 0.45, 0.6, 0.8)  # metres from an opening's face at which a room may start
DEEPEST_FRAME = 0.55
LOWEST_SKYLIGHT = 0.9  # above its room's floor; a space on the roof around it is not its room
SKYLIGHT_DROP = 2.5  # the deepest light well


@dataclass(frozen=True)
class Opening:
    centre: Floats  # (3,)
    along: Floats  # (2,): the unit direction of its width, in plan
    width: float
    depth: float
    height: float
    upright: bool  # false for a skylight

    @property
    def across(self) -> Floats:
        return np.array([-self.along[1], self.along[0]])


def measure(triangles: Floats, stated: tuple[Floats, float] | None = None) -> Opening:
    """Measure a window or door. `stated` is the direction and the length of its width, if the model gives them."""
    normals = area_vectors(triangles)
    areas = lengths(normals)
    largest = np.argsort(-areas, kind="stable")[:24]
    choices = normals[largest] / np.maximum(areas[largest], 1e-12)[:, None]
    points = triangles.reshape(-1, 3)
    # It faces the way in which it is thinnest, unless it is narrower than its wall is thick.
    thickness = np.ptp(choices @ points.T, axis=1) + (areas[largest] < 0.05 * areas.max())
    facing = choices[thickness.round(3).argmin()]
    if stated is not None and abs(stated[0][2]) < 0.01 and abs(np.ptp(points @ stated[0]) - stated[1]) < 0.2:
        across = np.array([-stated[0][1], stated[0][0], 0])
        is_skylight = abs(facing[2]) > 0.3 and (abs(facing[2]) < 0.99 or np.ptp(points @ across) > DEEPEST_FRAME)
        if not is_skylight and np.abs(choices @ across).max() > 0.999:
            facing = across
    flat = facing[:2] if np.hypot(*facing[:2]) > 0.05 else np.array([0.0, 1.0])
    along = np.array([flat[1], -flat[0]]) / np.hypot(*flat)
    along *= 1 if along @ (1, 0.5) > 0 else -1
    axes = np.array([[*along, 0], [-along[1], along[0], 0], [0, 0, 1]])
    local = axes @ points.T
    low, high = local.min(1), local.max(1)
    width, depth, height = (high - low).tolist()
    return Opening((low + high) / 2 @ axes, along, width, depth, height, abs(facing[2]) < 0.3)


def rooms_beside(openings: list[Opening], rooms: Rooms) -> list[list[str]]:
    """Return, for each opening, the first room on each side of it, or the room below a skylight."""
    if not openings or not rooms.records:
        return [[] for _ in openings]
    shares = np.array([-0.25, 0, 0.25])
    probes = np.empty((len(openings), 2, 3, len(REACHES), 2))  # opening, side, place along it, reach
    for k, opening in enumerate(openings):
        out = np.outer((-1, 1), opening.depth / 2 + np.array(REACHES)) * opening.upright
        sideways = (shares * opening.width)[None, :, None, None] * opening.along
        probes[k] = opening.centre[:2] + sideways + out[:, None, :, None] * opening.across
    probe, room = shapely.STRtree(rooms.footprints).query(shapely.points(probes.reshape(-1, 2)), "intersects")
    number, side, place, reach = np.unravel_index(probe, probes.shape[:4])
    middle, height, upright = np.array([(o.centre[2], o.height, o.upright) for o in openings])[number].T
    floor, ceiling = rooms.mesh.bounds[room, :, 2].T
    overlap = np.minimum(middle + height / 2, ceiling) - np.maximum(middle - height / 2, floor)
    beneath = (floor < middle - LOWEST_SKYLIGHT) & (middle - height / 2 - ceiling < SKYLIGHT_DROP)
    fits = np.where(upright, overlap > 0.3 * np.minimum(height, ceiling - floor), beneath)
    # Where spaces overlap, as a flat's does its rooms', the smallest is the room.
    order = np.lexsort((shapely.area(rooms.footprints)[room], np.where(upright, reach, -floor.round(1))))
    first: dict[tuple[int, int, int, int], int] = {}
    for k in order[fits[order]]:
        first.setdefault((number[k], side[k], place[k], rooms.level[room[k]] if upright[k] else 0), k)
    nearest: dict[tuple[int, int], int] = {}
    for (opening_number, opening_side, _, _), k in first.items():
        nearest.setdefault((opening_number, opening_side), reach[k])
    found: list[set[str]] = [set() for _ in openings]
    for k in first.values():
        if reach[k] <= nearest[number[k], side[k]] + 1:  # farther ones lie behind a partition or a corner
            found[number[k]].add(rooms.records[room[k]].entity_id)
    return [sorted(names) for names in found]
