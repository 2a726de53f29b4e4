"""Rays among the triangles, for shadows, for the light of the sky and for trying out viewpoints."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..projection.kernels import as_flag, as_index, inlined, kernel
from .vectors import Vector

LEAF_FACES = 4  # a node with no more faces is not split
DEEPEST = 64  # levels of the tree, which is the size of the stack that a ray needs
BINS = 12  # places along each axis among which a split is chosen
LOWER_SIDE, UPPER_SIDE = BINS, BINS + 1  # two further rows, for the boxes on each side of a split
FACES_SAMPLED = 512  # enough to choose a split
NARROWEST_SPLIT = 1e-5  # metres
EDGE_OVERLAP = 1e-7  # of a triangle's size, so that no ray slips between two neighbours


class RayTree(NamedTuple):
    """A bounding-box tree, split by surface area. Unlike the projection's, it serves rays in any direction."""

    triangles: Floats  # (F, 3, 3)
    boxes: Floats  # (nodes, 6): least x, y, z, then greatest
    links: Ints  # (nodes, 2): the first of two children and 0, or a leaf's start in `order` and its length
    order: Ints


@inlined
def _clear_box(boxes: Floats, row: int) -> None:
    for axis in range(3):
        boxes[row, axis], boxes[row, axis + 3] = np.inf, -np.inf


@inlined
def _grow_box(boxes: Floats, row: int, others: Floats, other: int) -> None:
    for axis in range(3):
        boxes[row, axis] = min(boxes[row, axis], others[other, axis])
        boxes[row, axis + 3] = max(boxes[row, axis + 3], others[other, axis + 3])


@inlined
def _half_surface(boxes: Floats, row: int) -> float:
    x, y, z = boxes[row, 3] - boxes[row, 0], boxes[row, 4] - boxes[row, 1], boxes[row, 5] - boxes[row, 2]
    return float(x * y + y * z + z * x)


@inlined
def _best_split(face_boxes: Floats, start: int, end: int, bins: Floats, tally: Floats) -> tuple[int, float]:
    """Return the axis, or -1, and twice the place at which to divide these boxes by their centres.

    `bins` and `tally` are scratch space: a box for each bin, and its count and the cost of all that lies below it.
    """
    best_cost, best_axis, best_place = np.inf, -1, 0.0
    step = (end - start) // FACES_SAMPLED + 1
    for axis in range(3):
        low, high = np.inf, -np.inf
        for k in range(start, end, step):
            low, high = (
                min(low, face_boxes[k, axis] + face_boxes[k, axis + 3]),
                max(high, face_boxes[k, axis] + face_boxes[k, axis + 3]),
            )
        if high - low < NARROWEST_SPLIT:
            continue
        for row in range(BINS + 2):
            _clear_box(bins, row)
            tally[row, 0] = 0
        for k in range(start, end, step):
            row = min(int((face_boxes[k, axis] + face_boxes[k, axis + 3] - low) / (high - low) * BINS), BINS - 1)
            _grow_box(bins, row, face_boxes, k)
            tally[row, 0] += 1
        count = 0.0
        for row in range(BINS - 1):
            _grow_box(bins, LOWER_SIDE, bins, row)
            count += tally[row, 0]
            tally[row, 1] = count * _half_surface(bins, LOWER_SIDE)
        count = 0.0
        for row in range(BINS - 1, 0, -1):
            _grow_box(bins, UPPER_SIDE, bins, row)
            count += tally[row, 0]
            cost = tally[row - 1, 1] + count * _half_surface(bins, UPPER_SIDE)
            if cost < best_cost:
                best_cost, best_axis, best_place = cost, axis, low + (high - low) * row / BINS
    return best_axis, best_place


@kernel
def _build_nodes(
    face_boxes: Floats, order: Ints, boxes: Floats, links: Ints, depths: Ints, bins: Floats, tally: Floats
) -> int:
    """Split each node in turn, sorting the faces as it goes. Return the number of nodes."""
    node, count = 0, 1
    while node < count:
        start, end = as_index(links[node, 0]), as_index(links[node, 0] + links[node, 1])
        _clear_box(boxes, node)
        for k in range(start, end):
            _grow_box(boxes, node, face_boxes, k)
        if end - start > LEAF_FACES and depths[node] < DEEPEST - 1:
            axis, place = _best_split(face_boxes, start, end, bins, tally)
            middle = start
            for k in range(start, end if axis >= 0 else start):
                if face_boxes[k, axis] + face_boxes[k, axis + 3] < place:
                    order[k], order[middle] = order[middle], order[k]
                    for column in range(6):
                        face_boxes[k, column], face_boxes[middle, column] = (
                            face_boxes[middle, column],
                            face_boxes[k, column],
                        )
                    middle += 1
            if not start < middle < end:
                middle = (start + end) // 2
            links[node, 0], links[node, 1] = count, 0
            links[count, 0], links[count, 1] = start, middle - start
            links[count + 1, 0], links[count + 1, 1] = middle, end - middle
            depths[count] = depths[count + 1] = depths[node] + 1
            count += 2
        node += 1
    return count


def build_tree(triangles: Floats) -> RayTree:
    """Index (n, 3, 3) triangles in single precision; there must be at least one."""
    a, b, c = triangles.transpose(1, 0, 2)
    face_boxes = np.hstack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])
    order, most_nodes = np.arange(len(face_boxes), dtype=np.int32), 2 * len(face_boxes)
    boxes, links = np.empty((most_nodes, 6), np.float32), np.zeros((most_nodes, 2), np.int32)
    links[0, 1] = len(face_boxes)
    bins, tally = np.empty((BINS + 2, 6), np.float32), np.empty((BINS + 2, 2))
    count = _build_nodes(face_boxes, order, boxes, links, np.zeros(most_nodes, np.uint8), bins, tally)
    return RayTree(triangles, boxes[:count], links[:count], order)


@inlined
def distance_to_face(triangles: Floats, face: int, start: Vector, direction: Vector) -> float:
    """Return how far along a ray a triangle lies, or infinity. This is the method of Möller and Trumbore."""
    ax, ay, az = np.float64(triangles[face, 0, 0]), np.float64(triangles[face, 0, 1]), np.float64(triangles[face, 0, 2])
    ux, uy, uz = triangles[face, 1, 0] - ax, triangles[face, 1, 1] - ay, triangles[face, 1, 2] - az
    vx, vy, vz = triangles[face, 2, 0] - ax, triangles[face, 2, 1] - ay, triangles[face, 2, 2] - az
    px, py, pz = (
        direction[1] * vz - direction[2] * vy,
        direction[2] * vx - direction[0] * vz,
        direction[0] * vy - direction[1] * vx,
    )
    scale = 1 / (ux * px + uy * py + uz * pz)
    sx, sy, sz = start[0] - ax, start[1] - ay, start[2] - az
    u = (sx * px + sy * py + sz * pz) * scale
    qx, qy, qz = sy * uz - sz * uy, sz * ux - sx * uz, sx * uy - sy * ux
    v = (direction[0] * qx + direction[1] * qy + direction[2] * qz) * scale
    distance = (vx * qx + vy * qy + vz * qz) * scale
    is_inside = (u >= -EDGE_OVERLAP) & (v >= -EDGE_OVERLAP) & (u + v <= 1 + EDGE_OVERLAP)
    return float(distance) if is_inside & (distance > 0) else np.inf


@inlined
def _distance_to_box(boxes: Floats, node: int, start: Vector, inverse: Vector, reach: float) -> float:
    """Return how far along a ray it enters a box, or infinity."""
    x0, x1 = (boxes[node, 0] - start[0]) * inverse[0], (boxes[node, 3] - start[0]) * inverse[0]
    y0, y1 = (boxes[node, 1] - start[1]) * inverse[1], (boxes[node, 4] - start[1]) * inverse[1]
    z0, z1 = (boxes[node, 2] - start[2]) * inverse[2], (boxes[node, 5] - start[2]) * inverse[2]
    near = max(max(min(x0, x1), min(y0, y1)), max(min(z0, z1), 0.0))
    far = min(min(max(x0, x1), max(y0, y1)), min(max(z0, z1), reach))
    return float(near) if near <= far + 1e-9 else np.inf


@inlined
def trace(
    tree: RayTree, stack: Ints, start: Vector, direction: Vector, reach: float, face_limit: int, nearest: bool
) -> tuple[int, float]:
    """Return a face below `face_limit` that a ray meets within reach, or -1, and its distance.

    Unless `nearest` is set, any such face will do. The last one that did is then tried first, as it may well do again.
    """
    triangles, boxes, links, order = tree
    last = as_index(stack[DEEPEST])
    distance = np.inf if nearest or last < 0 else distance_to_face(triangles, last, start, direction)
    if distance < reach:
        return last, distance
    inverse = (1 / (direction[0] + 1e-30), 1 / (direction[1] + 1e-30), 1 / (direction[2] + 1e-30))
    found, node, waiting = -1, 0, 0
    while True:
        first, count = as_index(links[node, 0]), as_index(links[node, 1])
        if count == 0:
            left, right = (
                _distance_to_box(boxes, first, start, inverse, reach),
                _distance_to_box(boxes, first + 1, start, inverse, reach),
            )
            if min(left, right) < np.inf:
                node = first + 1 if right < left else first
                if max(left, right) < np.inf:
                    stack[waiting] = first if right < left else first + 1
                    waiting += 1
                continue
        for k in range(first, first + count):
            if order[k] < face_limit:
                distance = distance_to_face(triangles, as_index(order[k]), start, direction)
                if distance < reach:
                    found, reach = as_index(order[k]), distance
        if waiting == 0 or (found >= 0 and not nearest):
            stack[DEEPEST] = last if nearest else found
            return found, reach
        waiting -= 1
        node = int(stack[waiting])


@kernel
def _cast(tree: RayTree, stack: Ints, rays: Floats, face_limit: int, found: Ints, distances: Floats) -> None:
    for k in range(len(rays)):
        start, direction = (rays[k, 0], rays[k, 1], rays[k, 2]), (rays[k, 3], rays[k, 4], rays[k, 5])
        found[k], distances[k] = trace(tree, stack, start, direction, np.inf, face_limit, as_flag(True))


def new_stack() -> Ints:
    """Return the scratch space that `trace` needs, with a last place for the face that it found last."""
    return np.full(DEEPEST + 1, -1, np.int64)


def cast(tree: RayTree, starts: Floats, directions: Floats, face_limit: int | None = None) -> tuple[Ints, Floats]:
    """Return the first face on each ray, or -1, and its distance in lengths of `directions`. The arrays broadcast."""
    rays = np.concatenate(np.broadcast_arrays(starts, directions), axis=-1, dtype=float)
    found, distances = np.empty(rays.shape[:-1], np.int64), np.empty(rays.shape[:-1])
    face_limit = len(tree.order) if face_limit is None else face_limit
    _cast(tree, new_stack(), np.ascontiguousarray(rays.reshape(-1, 6)), face_limit, found.ravel(), distances.ravel())
    return found, distances
