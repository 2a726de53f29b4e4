"""A bounding-box tree. Unlike a grid, it stays fast where dense fittings crowd a few pixels."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .kernels import helper

CELLS = 32767  # along each axis; four such numbers fit in one of 64 bits


class BoxTree(NamedTuple):
    """A complete binary tree in one array: node n has the children 2n and 2n + 1; the second half are leaves."""

    boxes: Floats  # (2 × leaves, 6): least x, y, z, then greatest
    items: Ints  # the item at each leaf


class TreeSearch(NamedTuple):
    """A tree, and the arrays that a kernel needs to `search` it."""

    boxes: Floats
    items: Ints
    box: Floats
    found: Ints


def begin_search(tree: BoxTree) -> TreeSearch:
    """Return a search whose box is all zeros, so that it asks for no nearness to a line."""
    return TreeSearch(*tree, np.zeros(10), np.empty(len(tree.boxes), np.int64))


def _spread(bits: Ints) -> Ints:
    """Put three zeros between each two bits."""
    for shift, mask in ((24, 0xFF000000FF), (12, 0xF000F000F000F), (6, 0x303030303030303), (3, 0x1111111111111111)):
        bits = (bits | bits << shift) & mask
    return bits


def build_tree(corners: Floats) -> BoxTree:
    """Index triangles (n, 3, 3) or segments (n, 2, 3)."""
    low = np.minimum(np.minimum(corners[:, 0], corners[:, 1]), corners[:, -1])
    high = np.maximum(np.maximum(corners[:, 0], corners[:, 1]), corners[:, -1])
    # In the order of all four sides, boxes of like size go together, so that no large face swells a box of small ones.
    sides = np.vstack([low[:, :2].T, high[:, :2].T])
    sides -= sides.min(1, initial=np.inf, keepdims=True)
    cells = (sides * (CELLS / max(sides.max(initial=0), 1e-6))).astype(np.int64)
    order = np.argsort((8, 4, 2, 1) @ _spread(cells), stable=True)
    leaves = 1 << max(len(corners) - 1, 1).bit_length()
    boxes = np.empty((2 * leaves, 6))
    boxes[:, :3], boxes[:, 3:] = np.inf, -np.inf
    boxes[leaves : leaves + len(corners)] = np.hstack([low, high])[order]
    while leaves > 1:
        left, right = boxes[leaves : 2 * leaves : 2], boxes[leaves + 1 : 2 * leaves : 2]
        boxes[leaves // 2 : leaves, :3] = np.minimum(left[:, :3], right[:, :3])
        boxes[leaves // 2 : leaves, 3:] = np.maximum(left[:, 3:], right[:, 3:])
        leaves //= 2
    return BoxTree(boxes, order)


@helper
def search(boxes: Floats, items: Ints, box: Floats, found: Ints) -> int:
    """Put into `found` the items that meet a box and lie near a line, and return their number.

    `box` holds least x, y, z, greatest x, y, z, then the line's unit normal and offset, and the distance allowed.
    """
    left, top, near, right, bottom, far = box[0], box[1], box[2], box[3], box[4], box[5]
    normal_x, normal_y, offset, distance = box[6], box[7], box[8], box[9]
    leaves = len(boxes) >> 1
    # `found` first serves as a queue of nodes. Taken level by level, they need no branch that the processor can miss.
    found[0], head, tail = 1, 0, 1
    while head < tail and found[head] < leaves:
        first_child = 2 * found[head]
        head += 1
        for side in range(2):
            at = np.uint64(first_child + side)  # an unsigned index needs no test of whether it counts from the end
            x0, y0, z0, x1, y1, z1 = boxes[at, 0], boxes[at, 1], boxes[at, 2], boxes[at, 3], boxes[at, 4], boxes[at, 5]
            off = normal_x * (x0 + x1) + normal_y * (y0 + y1) - 2 * offset
            is_near = abs(off) <= abs(normal_x) * (x1 - x0) + abs(normal_y) * (y1 - y0) + 2 * distance
            found[np.uint64(tail)] = at
            tail += (x0 <= right) & (x1 >= left) & (y0 <= bottom) & (y1 >= top) & (z0 <= far) & (z1 >= near) & is_near
    for k in range(tail - head):
        found[k] = items[found[head + k] - leaves]
    return tail - head


@helper
def aim(box: Floats, ends: Floats, edge: int, margin: float) -> float:
    """Set `box` to search around a segment at any depth, and return the segment's length on the drawing."""
    ax, ay, bx, by = ends[edge, 0, 0], ends[edge, 0, 1], ends[edge, 1, 0], ends[edge, 1, 1]
    length = ((bx - ax) * (bx - ax) + (by - ay) * (by - ay)) ** 0.5
    box[0], box[1], box[2] = min(ax, bx) - margin, min(ay, by) - margin, -np.inf
    box[3], box[4], box[5] = max(ax, bx) + margin, max(ay, by) + margin, np.inf
    box[6], box[7] = (ay - by) / length, (bx - ax) / length
    box[8], box[9] = box[6] * ax + box[7] * ay, margin
    return float(length)
