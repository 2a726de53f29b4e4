"""A bounding-box tree. Unlike a grid, it stays fast where dense fittings crowd a few pixels."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .kernels import as_index, helper, kernel

CELLS = 32767  # along each axis; four such numbers fit in one of 64 bits
CHILDREN = 16  # of a node; vector instructions test them together, twice as fast as a binary tree is searched
QUERY_SIZE = 11  # the numbers in the `box` of a search


class BoxTree(NamedTuple):
    """A complete tree in one array: node n has the children from 16n + 1 on. The nodes past `boxes` are leaves."""

    boxes: Floats  # (nodes, 6, 16): each child's least x, y, z, then its greatest
    items: Ints  # the item at each leaf
    item_boxes: Floats  # (items, 6)


class TreeSearch(NamedTuple):
    """A tree, and the arrays that a kernel needs to `search` it."""

    boxes: Floats
    items: Ints
    box: Floats
    found: Ints


def begin_search(tree: BoxTree) -> TreeSearch:
    """Return a search whose box is all zeros, so that it asks for no nearness to a plane."""
    return TreeSearch(tree.boxes, tree.items, np.zeros(QUERY_SIZE), np.empty(len(tree.boxes) * CHILDREN + 2, np.int64))


def build_tree(corners: Floats) -> BoxTree:
    """Index triangles (n, 3, 3) or segments (n, 2, 3)."""
    item_boxes, keys = np.empty((len(corners), 6)), np.empty(len(corners), np.int64)
    _measure(np.require(corners, float, ["C", "W"]), item_boxes, np.full(4, np.inf), keys)
    boxes = np.empty((len(corners) // (CHILDREN - 1) + 1, 6, CHILDREN))
    boxes[:, :3], boxes[:, 3:] = np.inf, -np.inf
    tree = BoxTree(boxes, np.argsort(keys, stable=True), item_boxes)
    _fill_nodes(*tree)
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
def _fill_nodes(boxes: Floats, items: Ints, item_boxes: Floats) -> None:
    for node in range(len(boxes) + len(items) - 1, 0, -1):
        parent, place = (node - 1) // CHILDREN, (node - 1) % CHILDREN
        for side in range(6):
            if node >= len(boxes):
                bound = item_boxes[items[node - len(boxes)], side]
            else:
                bound = boxes[node, side, 0]
                for child in range(1, CHILDREN):
                    bound = min(bound, boxes[node, side, child]) if side < 3 else max(bound, boxes[node, side, child])
            boxes[parent, side, place] = bound


@helper
def search(boxes: Floats, items: Ints, box: Floats, found: Ints) -> int:
    """Put into `found` the items that meet a box and lie near a plane, and return their number.

    `box` holds least x, y, z, greatest x, y, z, then the plane's unit normal and offset, and the distance allowed.
    If that is negative, an item must reach so far beyond the plane on both sides.
    """
    left, top, near, right, bottom, far = box[0], box[1], box[2], box[3], box[4], box[5]
    normal_x, normal_y, normal_z, offset, distance = box[6], box[7], box[8], box[9], box[10]
    # `found` first serves as a queue of nodes. Taken level by level, they need no branch that the processor can miss.
    found[0], head, tail = 0, 0, 1
    while head < tail and found[head] < len(boxes):
        at, hits = np.uint64(found[head]), 0  # an unsigned index needs no test of whether it counts from the end
        for k in range(CHILDREN):
            x0, y0, z0 = boxes[at, 0, k], boxes[at, 1, k], boxes[at, 2, k]
            x1, y1, z1 = boxes[at, 3, k], boxes[at, 4, k], boxes[at, 5, k]
            off = normal_x * (x0 + x1) + normal_y * (y0 + y1) + normal_z * (z0 + z1) - 2 * offset
            reach = abs(normal_x) * (x1 - x0) + abs(normal_y) * (y1 - y0) + abs(normal_z) * (z1 - z0)
            meets = (x0 <= right) & (x1 >= left) & (y0 <= bottom) & (y1 >= top) & (z0 <= far) & (z1 >= near)
            hits |= as_index(meets & (abs(off) <= reach + 2 * distance)) << k
        first_child, head = CHILDREN * found[head] + 1, head + 1
        for k in range(CHILDREN):
            found[np.uint64(tail)] = first_child + k
            tail += hits >> k & 1
    for k in range(tail - head):
        found[k] = items[np.uint64(found[np.uint64(head + k)] - len(boxes))]
    return tail - head


@helper
def aim(box: Floats, ends: Floats, edge: int, margin: float) -> float:
    """Set `box` to search around a segment at any depth, and return the segment's length on the drawing."""
    ax, ay, bx, by = ends[edge, 0, 0], ends[edge, 0, 1], ends[edge, 1, 0], ends[edge, 1, 1]
    length = ((bx - ax) * (bx - ax) + (by - ay) * (by - ay)) ** 0.5
    box[0], box[1], box[2] = min(ax, bx) - margin, min(ay, by) - margin, -np.inf
    box[3], box[4], box[5] = max(ax, bx) + margin, max(ay, by) + margin, np.inf
    box[6], box[7] = (ay - by) / length, (bx - ax) / length
    box[9], box[10] = box[6] * ax + box[7] * ay, margin
    return float(length)
