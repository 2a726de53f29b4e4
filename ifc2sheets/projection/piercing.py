"""Measuring along lines: where they pierce triangles, such as floors and ceilings, and how far points reach."""

import numpy as np

from ..arrays import Floats, Ints
from .kernels import collect, inlined, kernel
from .tree import TreeSearch, begin_search, build_tree, search

EDGE_TOLERANCE = 1e-9  # a line through the edge that two triangles share meets both, and never neither


@inlined
def depth_at(triangles: Floats, face: int, x: float, y: float, axes: tuple[int, int, int]) -> float:
    """Return where a line along the last of three axes meets a triangle, or infinity."""
    i, j, k = axes
    ax, ay, az = triangles[face, 0, i], triangles[face, 0, j], triangles[face, 0, k]
    ux, uy = triangles[face, 1, i] - ax, triangles[face, 1, j] - ay
    vx, vy = triangles[face, 2, i] - ax, triangles[face, 2, j] - ay
    area = ux * vy - uy * vx
    s, t = ((x - ax) * vy - (y - ay) * vx) / area, (ux * (y - ay) - uy * (x - ax)) / area
    is_met = (abs(area) >= 1e-10) & (s >= -EDGE_TOLERANCE) & (t >= -EDGE_TOLERANCE) & (s + t <= 1 + EDGE_TOLERANCE)
    depth: float = az + s * (triangles[face, 1, k] - az) + t * (triangles[face, 2, k] - az)
    return depth if is_met else np.inf


@kernel
def _pierce(triangles: Floats, places: Floats, tree: TreeSearch, out: Floats) -> int:
    boxes, items, box, found = tree
    box[2], box[5] = -np.inf, np.inf
    count = 0
    for place in range(len(places)):
        x, y = places[place, 0], places[place, 1]
        box[0] = box[3] = x
        box[1] = box[4] = y
        for k in range(search(boxes, items, box, found)):
            depth = depth_at(triangles, found[k], x, y, (0, 1, 2))
            if depth < np.inf:
                if count < len(out):
                    out[count, 0], out[count, 1], out[count, 2] = place, found[k], depth
                count += 1
    return count


def pierce(triangles: Floats, places: Floats) -> tuple[Ints, Ints, Floats]:
    """Return where lines along z through (n, 2) places meet (m, 3, 3) triangles: the place, the triangle and the z."""
    triangles, places = np.ascontiguousarray(triangles, float), np.ascontiguousarray(places, float)
    tree = begin_search(build_tree(triangles))
    rows = collect(lambda out: _pierce(triangles, places, tree, out), 8 * len(places) + 64, 3)
    return rows[:, 0].astype(int), rows[:, 1].astype(int), rows[:, 2]


def least_at(count: int, place: Ints, values: Floats) -> Floats:
    """Return the least value at each of `count` places, or infinity where there is none."""
    least = np.full(count, np.inf)
    np.minimum.at(least, place, values)
    return least


@kernel
def _reach(points: Floats, axes: Floats, box: Floats) -> None:
    for axis in range(len(axes)):
        x, y, z, least, greatest = axes[axis, 0], axes[axis, 1], axes[axis, 2], np.inf, -np.inf
        for k in range(len(points)):
            along = x * points[k, 0] + y * points[k, 1] + z * points[k, 2]
            least, greatest = min(least, along), max(greatest, along)
        box[0, axis], box[1, axis] = least, greatest


def reach_along(points: Floats, axes: Floats) -> Floats:
    """Return the least and the greatest coordinate of (n, 3) points along each of (m, 3) axes, as (2, m)."""
    box = np.empty((2, len(axes)))
    _reach(np.require(points, float, ["C", "W"]), np.require(axes, float, ["C", "W"]), box)
    return box
