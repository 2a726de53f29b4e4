"""From visible pieces of edges to strokes: each with a role and an owner, drawn once, and joined up."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Bools, Floats, Ints, Shapes, object_array, offsets
from .camera import Camera
from .chains import link_segments
from .hidden import stretches
from .kernels import collect, kernel
from .raster import Buffers
from .tolerances import (
    COARSE_GRID_PIXELS,
    MOST_PIECES_IN_A_PIXEL,
    OUTLINE_JUMP,
    SAME_STROKE_PIXELS,
    SHORTEST_STROKE_PIXELS,
    SNAP,
    STROKE_GAP,
)
from .tree import TreeSearch, aim, begin_search, build_tree, search

GRID_ROW = 1e8  # x + GRID_ROW × y gives each point of a grid a number of its own
SHORTEST_LINK_PIXELS = 0.4  # a stroke between two others is kept down to this length


class Role(IntEnum):
    """What a line shows, heaviest first."""

    CUT = 0  # structure that the plane cuts
    OUTLINE = 1  # structure against something far behind it
    CUT_LIGHT = 2  # anything else that the plane cuts
    SEEN = 3
    DISTANT = 4


class Strokes(NamedTuple):
    """The lines of a view."""

    lines: Shapes  # LineStrings in view space
    owner: Ints
    role: Ints


def beside(ends: Floats, buffers: Buffers, camera: Camera) -> tuple[Ints, Floats]:
    """Return the (n, 2) components and depths that show just either side of each piece's middle."""
    along = ends[:, 1, :2] - ends[:, 0, :2]
    across = along[:, ::-1] * (-1, 1) / np.hypot(*along.T)[:, None]
    middle = ends[:, :, :2].mean(1) * camera.pixels_per_metre
    pixel = np.stack([middle - across, middle + across], axis=1).astype(int)
    x, y = np.clip(pixel, 0, (camera.width - 1, camera.height - 1)).transpose(2, 0, 1)
    return buffers.owner[y, x], buffers.depth[y, x]


def roles(depth: Floats, behind: Floats, is_cut: Bools, is_border: Bools, heavy: Bools, distant: float) -> Ints:
    """Return each piece's role, from its depth and the greater of the depths beside it."""
    stands_out = is_border & heavy & (behind - depth > OUTLINE_JUMP) & ((depth < distant) | np.isinf(behind))
    conditions = [is_cut & heavy, is_cut, stands_out, depth >= distant]
    return np.select(conditions, [Role.CUT, Role.CUT_LIGHT, Role.OUTLINE, Role.DISTANT], Role.SEEN)


@kernel
def _uncovered(ends: Floats, tree: TreeSearch, margin: float, covered: Floats, out: Floats) -> int:
    """Write the stretches of each segment that no earlier segment runs along."""
    boxes, items, box, found = tree
    count = 0
    for edge in range(len(ends)):
        length = aim(box, ends, edge, margin)
        covers = 0
        for k in range(search(boxes, items, box, found)):
            other = found[k]
            start, end, off = np.inf, -np.inf, 0.0
            for tip in range(2):
                x, y = ends[other, tip, 0] - ends[edge, 0, 0], ends[other, tip, 1] - ends[edge, 0, 1]
                at = (x * box[7] - y * box[6]) / length
                start, end, off = min(start, at), max(end, at), max(off, abs(x * box[6] + y * box[7]))
            if other < edge and off <= min(margin, (end - start) * length / 4):
                covered[covers, 0], covered[covers, 1] = start, end
                covers += 1
        t = 0.0
        while t < 1:
            reach, until = t, 1.0
            for k in range(covers):
                if covered[k, 0] <= t:
                    reach = max(reach, covered[k, 1])
                else:
                    until = min(until, covered[k, 0])
            if reach == t:
                if count < len(out):
                    out[count, 0], out[count, 1], out[count, 2] = edge, t, until
                count += 1
                reach = until
            t = reach
    return count


def join(ends: Floats, owner: Ints, role: Ints, camera: Camera) -> Strokes:
    """Return the pieces as polylines. Where pieces coincide, the heaviest and then the first owner's is kept."""
    pixel = 1 / camera.pixels_per_metre
    order = np.lexsort((-np.hypot(*(ends[:, 1, :2] - ends[:, 0, :2]).T), owner, role))
    ends = ends[order]
    tree, margin, covered = begin_search(build_tree(ends)), SAME_STROKE_PIXELS * pixel, np.empty((len(ends), 2))
    rows = collect(lambda out: _uncovered(ends, tree, margin, covered, out), 2 * len(ends) + 64, 3)
    piece = rows[:, 0].astype(int)
    flat = (stretches(ends[piece], rows[:, 1:])[:, :, :2] / SNAP).round() * SNAP
    real = np.abs(flat[:, 0] - flat[:, 1]).max(1) > 0.9 * STROKE_GAP
    flat[real] = _gaps_closed(flat[real].reshape(-1, 2)).reshape(-1, 2, 2)
    real &= (flat[:, 0] != flat[:, 1]).any(1)
    source = order[piece[real]]
    return _merged(flat[real], owner[source], role[source], camera)


def join_coarsely(ends: Floats, owner: Ints, role: Ints, camera: Camera) -> Strokes:
    """Return a great many short pieces as polylines, without the detail that is finer than a pixel."""
    cell = COARSE_GRID_PIXELS / camera.pixels_per_metre
    tips = np.rint(ends[:, :, :2] / cell)
    first, second = (tips[:, :, 0] + tips[:, :, 1] * GRID_ROW).T
    low, high, long = np.minimum(first, second), np.maximum(first, second), np.flatnonzero(first != second)
    order = long[np.lexsort((owner[long], role[long], low[long], high[long]))]
    kept = order[(np.diff(low[order], prepend=np.nan) != 0) | (np.diff(high[order], prepend=np.nan) != 0)]
    pixel = np.floor((tips[kept, 0] + tips[kept, 1]) / 2 * COARSE_GRID_PIXELS) @ (1, GRID_ROW)
    order = np.argsort(pixel, kind="stable")
    place_in_pixel = np.arange(len(order)) - np.searchsorted(pixel[order], pixel[order])
    kept = kept[order[place_in_pixel < MOST_PIECES_IN_A_PIXEL]]
    if not len(kept):
        return Strokes(object_array([]), owner[kept], role[kept])
    tips, owner, role = tips[kept], owner[kept], role[kept]
    node = np.unique((tips @ (1, GRID_ROW)).ravel(), return_inverse=True)[1].reshape(-1, 2)
    chains = link_segments(tips * cell, node + node.size * (owner * len(Role) + role).astype(np.int64)[:, None])
    return _finished(chains.lines, owner[chains.last_segment], role[chains.last_segment], camera, COARSE_GRID_PIXELS)


def _merged(segments: Floats, owner: Ints, role: Ints, camera: Camera) -> Strokes:
    """Link (n, 2, 2) segments, which are in order of role and owner, wherever their ends are equal."""
    if not len(segments):
        return Strokes(object_array([]), owner, role)
    keys, bundle = np.unique(role * (owner.max() + 1) + owner, return_inverse=True)
    merged = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(segments), indices=bundle))
    role, owner = np.divmod(keys, owner.max() + 1)
    return _finished(merged, owner, role, camera, SAME_STROKE_PIXELS / 2)


def _finished(linked: Shapes, owner: Ints, role: Ints, camera: Camera, straightening_pixels: float) -> Strokes:
    """Cut lines at the image's edge, drop the specks, and straighten the rest."""
    pixel = 1 / camera.pixels_per_metre
    size = camera.width * pixel, camera.height * pixel
    lines, source = shapely.get_parts(shapely.clip_by_rect(linked, 0, 0, *size), return_index=True)
    keep = _not_stray(lines, pixel)
    straight = shapely.simplify(lines[keep], straightening_pixels * pixel, preserve_topology=False)
    return Strokes(straight, owner[source[keep]], role[source[keep]])


def _gaps_closed(tips: Floats) -> Floats:
    """Move together the loose ends that clipping has left a hair apart, so that a curve's facets join up."""
    _, node, degree = np.unique((tips / SNAP).round() @ (1, GRID_ROW), return_inverse=True, return_counts=True)
    loose = np.flatnonzero(degree[node] == 1)
    for shift in (0.1, 0.433, 0.767):  # two near points share a cell in at least one of three staggered grids
        cells = np.floor(tips[loose] / (3 * STROKE_GAP) + shift) @ (1, GRID_ROW)
        _, first, cell = np.unique(cells, return_index=True, return_inverse=True)
        tips[loose] = tips[loose[first[cell]]]
    return tips


def _not_stray(lines: Shapes, pixel: float) -> Bools:
    """Tell which lines are long enough to see, or are a link between other lines."""
    length = shapely.length(lines)
    starts = offsets(shapely.get_num_points(lines))
    tips = shapely.get_coordinates(lines)[np.concatenate([starts[:-1], starts[1:] - 1])]
    _, node, degree = np.unique((tips / SNAP).round() @ (1, GRID_ROW), return_inverse=True, return_counts=True)
    linked = (degree[node] > 1).reshape(2, -1).all(0) & ~shapely.is_closed(lines)
    keep: Bools = length >= np.where(linked, SHORTEST_LINK_PIXELS, SHORTEST_STROKE_PIXELS) * pixel
    return keep
