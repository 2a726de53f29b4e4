"""A bounding-box tree. Unlike a grid, it stays fast where dense fittings crowd a few pixels."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .kernels import helper, kernel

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


def build_tree(corners: Floats) -> BoxTree:
    """Index triangles (n, 3, 3) or segments (n, 2, 3)."""
    item_boxes, keys = np.empty((len(corners), 6)), np.empty(len(corners), np.int64)
    _measure(np.require(corners, float, ["C", "W"]), item_boxes, np.full(4, np.inf), keys)
    leaves = 1 << max(len(corners) - 1, 1).bit_length()
    tree = BoxTree(np.empty((2 * leaves, 6)), np.argsort(keys, stable=True))
    _fill_nodes(item_boxes, tree.items, tree.boxes)
    return tree


@kernel
def _measure(corners: Floats, boxes: Floats, least: Floats, keys: Ints) -> None:
    """Write each item's box, and its place along a Morton curve through the four sides of the boxes.

    In that order boxes of like size go together, so that no large face swells a box of small ones.
    """
    last, spread = corners.shape[1] - 1, 1e-6
    for item in range(len(corners)):
        for axis in range(3):
            a, b, c = corners[item, 0, axis], corners[item, 1, axis], corners[item, last, axis]
            boxes[item, axis], boxes[item, axis + 3] = min(a, b, c), max(a, b, c)
        for side in range(4):
            least[side] = min(least[side], boxes[item, side + side // 2])
    for item in range(len(corners)):
        for side in range(4):
            spread = max(spread, boxes[item, side + side // 2] - least[side])
    for item in range(len(corners)):
        keys[item] = 0
        for side in range(4):
            cell = int((boxes[item, side + side // 2] - least[side]) * (CELLS / spread))
            keys[item] = keys[item] << 1 | _spread_bits(cell)


@helper
def _spread_bits(bits: int) -> int:
    """Put three zeros between each two bits."""
    bits = (bits | bits << 24) & 0xFF000000FF
    bits = (bits | bits << 12) & 0xF000F000F000F
    bits = (bits | bits << 6) & 0x303030303030303
    return (bits | bits << 3) & 0x1111111111111111


@kernel
def _fill_nodes(item_boxes: Floats, items: Ints, boxes: Floats) -> None:
    leaves = len(boxes) // 2
    for node in range(len(boxes) - 1, 0, -1):
        for axis in range(3):
            if node < leaves:
                least = min(boxes[2 * node, axis], boxes[2 * node + 1, axis])
                greatest = max(boxes[2 * node, axis + 3], boxes[2 * node + 1, axis + 3])
            elif node - leaves < len(items):
                least, greatest = item_boxes[items[node - leaves], axis], item_boxes[items[node - leaves], axis + 3]
            else:
                least, greatest = np.inf, -np.inf
            boxes[node, axis], boxes[node, axis + 3] = least, greatest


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
