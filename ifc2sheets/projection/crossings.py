"""The lines where surfaces pass through each other, as a beam enters a wall with no hole cut for it."""

import numpy as np

from ..arrays import Floats
from .clip import Edges
from .hidden import Surfaces
from .kernels import MOST_GUESSED_ROWS, collect, inlined, kernel
from .mesh import SHARP
from .tolerances import TOUCH
from .tree import TreeSearch, begin_search, search

LEAST_OVERLAP = 1e-7  # metres that one face's box must reach into another's; above the noise of rounding


@inlined
def _pierce(triangles: Floats, face: int, planes: Floats, other: int, points: Floats, row: int) -> bool:
    """Write to two rows where a face's sides cross another's plane. Return whether it truly passes through."""
    least, most = np.inf, -np.inf
    for k in range(3):
        points[4, k] = -planes[other, 3]
        for axis in range(3):
            points[4, k] += planes[other, axis] * triangles[face, k, axis]
        least, most = min(least, points[4, k]), max(most, points[4, k])
    if least > -TOUCH or most < TOUCH:
        return False
    for k in range(3):
        following = (k + 1) % 3
        if (points[4, k] > 0) != (points[4, following] > 0):
            share = points[4, k] / (points[4, k] - points[4, following])
            for axis in range(3):
                start = triangles[face, k, axis]
                points[row, axis] = start + share * (triangles[face, following, axis] - start)
            row += 1
    return True


@kernel
def _cross(
    triangles: Floats, planes: Floats, bounds: Floats, sizes: Floats, tree: TreeSearch, points: Floats, out: Floats
) -> int:
    boxes, items, box, found = tree
    count = 0
    for face in items:
        if sizes[face] < 1:
            continue
        for axis in range(3):  # shrunk, so that the many faces that only touch this one are not found
            box[axis], box[3 + axis] = bounds[face, axis] + LEAST_OVERLAP, bounds[face, 3 + axis] - LEAST_OVERLAP
            box[6 + axis] = planes[face, axis]
        box[9], box[10] = planes[face, 3], LEAST_OVERLAP - TOUCH
        for k in range(search(boxes, items, box, found)):
            other = found[k]
            if other <= face and sizes[other] >= 1:
                continue
            if not (
                _pierce(triangles, face, planes, other, points, 0)
                and _pierce(triangles, other, planes, face, points, 2)
            ):
                continue
            # Both stretches lie on the planes' common line; the crossing is their overlap.
            squared = start = end = 0.0
            for axis in range(3):
                along = points[1, axis] - points[0, axis]
                squared += along * along
                start += along * (points[2, axis] - points[0, axis])
                end += along * (points[3, axis] - points[0, axis])
            start, end = max(min(start, end) / squared, 0.0), min(max(start, end) / squared, 1.0)
            if start < end:
                if count < len(out):
                    for axis in range(3):
                        along = points[1, axis] - points[0, axis]
                        out[count, axis] = points[0, axis] + start * along
                        out[count, 3 + axis] = points[0, axis] + end * along
                    out[count, 6], out[count, 7] = face, other
                count += 1
    return count


def crossings(faces: Surfaces, smallest: float) -> Edges:
    """Return where faces cross, but for pairs that are both smaller than `smallest`."""
    bounds = faces.tree.item_boxes
    sizes = np.maximum(bounds[:, 3] - bounds[:, 0], bounds[:, 4] - bounds[:, 1]) / smallest
    arguments = faces.triangles, faces.planes, bounds, sizes, begin_search(faces.tree), np.empty((5, 3))
    rows = collect(lambda out: _cross(*arguments, out), MOST_GUESSED_ROWS, 8)
    part = faces.part[rows[:, 6:].astype(int)].max(1, initial=0)
    return Edges(rows[:, :6].reshape(-1, 2, 3), part, np.full(len(rows), SHARP))
