"""The upper face of the terrain: its contours and its edges. Lengths are metres in the building's frame."""

import numpy as np
import shapely

from ...arrays import Floats, Shapes, groups, object_array
from ...model.site.ground import Ground
from ...projection.mesh import area_vectors, lengths

STEEPEST = 0.05  # the z of the unit normal, below which a face is a side of the terrain
SAME_HEIGHT = 0.002
ABOVE_LEVEL = 1e-4  # a contour is traced this much too high, so that a terrace at its very height has no stray lines
DECIMALS = 4


def terrain_faces(ground: Ground, low: Floats, high: Floats) -> Floats:
    """Return the (n, 3, 3) triangles that one would see from above, near a box in plan."""
    triangles = ground.terrain.triangles(np.arange(len(ground.terrain.bounds)))[0]
    triangles = triangles[((triangles[:, :, :2].max(1) > low) & (triangles[:, :, :2].min(1) < high)).all(1)]
    areas = area_vectors(triangles)
    triangles = triangles[np.abs(areas[:, 2]) > STEEPEST * lengths(areas)]
    middles = triangles.mean(1)
    upper = triangles[middles[:, 2] > ground.heights(middles[:, :2]) - SAME_HEIGHT]
    # A surface is often modelled with both its sides.
    once: Floats = upper[np.sort(np.unique(upper.mean(1).round(DECIMALS), axis=0, return_index=True)[1])]
    return once


def contours(triangles: Floats, levels: Floats) -> dict[int, Shapes]:
    """Return the lines in plan along which triangles have each of some rising heights, by its index."""
    by_height = np.take_along_axis(triangles, np.argsort(triangles[:, :, 2], axis=1)[:, :, None], axis=1)
    heights = levels + ABOVE_LEVEL
    face, level = np.nonzero((by_height[:, :1, 2] < heights) & (heights <= by_height[:, 2:, 2]))
    (low, middle, high), z = by_height[face].transpose(1, 0, 2), heights[level, None]

    def between(start: Floats, end: Floats) -> Floats:
        points: Floats = start + (end - start) * (z - start[:, 2:]) / (end - start)[:, 2:]
        return points[:, :2]

    is_low = z <= middle[:, 2:]
    short = between(np.where(is_low, low, middle), np.where(is_low, middle, high))
    ends = np.stack([between(low, high), short], axis=1)
    return {number: _joined(ends[rows]) for number, rows in groups(level)}


def edges(triangles: Floats) -> Shapes:
    """Return the lines in plan at which a surface ends, or steps."""
    corners, corner = np.unique(triangles.reshape(-1, 3).round(DECIMALS) + 0, axis=0, return_inverse=True)
    sides = np.sort(corner.reshape(-1, 3)[:, [(0, 1), (1, 2), (2, 0)]].reshape(-1, 2))
    sides, uses = np.unique(sides @ (len(corners), 1), return_counts=True)
    return _joined(corners[np.column_stack(np.divmod(sides[uses == 1], len(corners))), :2])


def _joined(ends: Floats) -> Shapes:
    if not len(ends):
        return object_array([])
    lines: Shapes = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(ends.round(DECIMALS))))
    return lines
