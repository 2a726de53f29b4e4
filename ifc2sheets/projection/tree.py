"""A bounding-box tree. Unlike a grid, it stays fast where dense fittings crowd a few pixels."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .kernels import helper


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
    return TreeSearch(*tree, np.zeros(10), np.empty(len(tree.items), np.int64))


def _spread(bits: Ints) -> Ints:
    for shift, mask in ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
        bits = (bits | bits << shift) & mask
    return bits


def build_tree(corners: Floats) -> BoxTree:
    """Index triangles (n, 3, 3) or segments (n, 2, 3)."""
    low = np.minimum(np.minimum(corners[:, 0], corners[:, 1]), corners[:, -1])
    high = np.maximum(np.maximum(corners[:, 0], corners[:, 1]), corners[:, -1])
    centre = (low + high)[:, :2] / 2
    span = max(float(np.abs(centre).max(initial=0)), 1e-6)
    cell = ((centre / span + 1) * 32767).astype(np.int64)
    # Shapes of like size go together, so that one large face does not swell the boxes of many small ones.
    size = np.clip(np.log2((high - low)[:, :2] / span + 1e-9) / 3 + 4, 0, 3).astype(np.int64)
    order = np.argsort(
        (size[:, 0] * 4 + size[:, 1]) << 32 | _spread(cell[:, 0]) << 1 | _spread(cell[:, 1]), stable=True
    )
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
    count = 0
    node = 1
    while True:
        at = np.uint64(node)  # an unsigned index needs no test of whether it counts from the end
        x0, y0, z0, x1, y1, z1 = boxes[at, 0], boxes[at, 1], boxes[at, 2], boxes[at, 3], boxes[at, 4], boxes[at, 5]
        off = normal_x * (x0 + x1) + normal_y * (y0 + y1) - 2 * offset
        is_near = abs(off) <= abs(normal_x) * (x1 - x0) + abs(normal_y) * (y1 - y0) + 2 * distance
        # With `and`, the processor would guess wrongly at each of these in turn.
        meets = (x0 <= right) & (x1 >= left) & (y0 <= bottom) & (y1 >= top) & (z0 <= far) & (z1 >= near) & is_near
        if meets and node < leaves:
            node *= 2
            continue
        if meets:
            found[count] = items[node - leaves]
            count += 1
        node += 1
        node //= node & -node  # up past every node that was a second child
        if node == 1:
            return count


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
