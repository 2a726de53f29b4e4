"""Exact hidden-line removal: each edge is clipped against the triangles in front of it.

What is left is judged by the surfaces on its two sides. If they are flush and of one kind, it is a seam or a
facet line, and is dropped. This needs no shared vertices, so it holds across elements and for untidy meshes.

That slows down where thousands of faces crowd a few pixels. There `sampled_pieces` judges by the depth buffer instead,
to within a pixel, at the same cost for any density.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .clip import Edges
from .kernels import collect, helper, inlined, kernel
from .mesh import SHARP, area_vectors, lengths
from .raster import Buffers
from .tolerances import COS_FLUSH, COS_SMOOTH, GROW, PROBE, SNAP, TOUCH
from .tree import BoxTree, TreeSearch, aim, begin_search, build_tree, search

NO_LINE, CORNER, BORDER = 0, 1, 2  # a border has a surface on one side only
EDGE_ON = 1e-3
SAME_SLOPE = 0.02
STEPS_PER_PIXEL = 2
SLACK_PIXELS = 0.3  # how far an edge may lie behind all the pixels around it, as in a shallow groove
JUMP_PIXELS = 2.0  # a greater difference in depth between neighbouring pixels is a step, and no slope


class Surfaces(NamedTuple):
    """The triangles that can hide an edge."""

    triangles: Floats  # (n, 3, 3)
    planes: Floats  # (n, 4): the unit normal, away from the viewer, and the offset along it
    sides: Floats  # (n, 3, 3): on the drawing, each side's unit normal, inward, and the offset along it
    part: Ints
    group: Ints  # flush faces of one group have no line between them; -1 is no group
    tree: BoxTree


class Pieces(NamedTuple):
    """The visible stretches of edges."""

    ends: Floats  # (n, 2, 3)
    edge: Ints
    kind: Ints  # CORNER or BORDER


def surfaces(triangles: Floats, part: Ints, group: Ints) -> Surfaces:
    """Prepare (n, 3, 3) triangles in view space for hiding edges. `group` is each one's seam group."""
    normals = area_vectors(triangles)
    areas = lengths(normals)
    along = np.roll(triangles[:, :, :2], -1, axis=1) - triangles[:, :, :2]
    side_lengths = np.hypot(along[:, :, 0], along[:, :, 1])
    facing = np.abs(normals[:, 2])
    keep = (facing > EDGE_ON * areas) & (facing > np.maximum.reduce([*side_lengths.T]) * SNAP / 4)
    triangles, turn = triangles[keep], np.sign(normals[keep, 2])
    normals = normals[keep] * (turn / areas[keep])[:, None]
    inward = along[keep][:, :, ::-1] * (-1, 1) * (turn[:, None] / side_lengths[keep])[:, :, None]
    return Surfaces(
        triangles,
        np.column_stack([normals, np.einsum("ij,ij->i", normals, triangles[:, 0])]),
        np.dstack([inward, np.einsum("ijk,ijk->ij", inward, triangles[:, :, :2])]),
        part[keep].astype(np.int64),
        group[keep].astype(np.int64),
        build_tree(triangles),
    )


@inlined
def _inside(sides: Floats, face: int, x: float, y: float, dx: float, dy: float, grow: float) -> tuple[float, float]:
    """Return the stretch, from 0 to 1, of a segment that lies in a triangle grown by `grow`."""
    start, end = 0.0, 1.0
    for k in range(3):
        inset = sides[face, k, 0] * x + sides[face, k, 1] * y - sides[face, k, 2] + grow
        rate = sides[face, k, 0] * dx + sides[face, k, 1] * dy
        if rate > 0:
            start = max(start, -inset / rate)
        elif rate < 0:
            end = min(end, -inset / rate)
        elif inset < 0:
            end = -1.0
    return start, end


@inlined
def _extent(
    triangles: Floats, face: int, x: float, y: float, dx: float, dy: float, length: float
) -> tuple[float, float]:
    """Return the stretch of a segment that a triangle lies beside. Its corners, if grown, would reach far beyond."""
    first, last = np.inf, -np.inf
    for corner in range(3):
        at = (triangles[face, corner, 0] - x) * dx + (triangles[face, corner, 1] - y) * dy
        first, last = min(first, at), max(last, at)
    return (first / length - GROW) / length, (last / length + GROW) / length


@inlined
def _behind(planes: Floats, face: int, x: float, y: float, z: float) -> float:
    """Return how far a point lies behind a face's plane."""
    distance: float = planes[face, 0] * x + planes[face, 1] * y + planes[face, 2] * z - planes[face, 3]
    return distance


@helper
def _judge(planes: Floats, part: Ints, group: Ints, left: int, right: int, edge_part: int, sharp: bool) -> int:
    """Return the kind of line between the faces that show on an edge's two sides."""
    if left < 0 or right < 0:
        return BORDER
    cosine = planes[left, 0] * planes[right, 0] + planes[left, 1] * planes[right, 1]
    if cosine + planes[left, 2] * planes[right, 2] < (COS_FLUSH if sharp else COS_SMOOTH):
        return CORNER
    if group[left] >= 0 and group[left] == group[right]:
        return NO_LINE
    # Within one part, a flush joint is drawn where the part itself has a crease, as around a door's leaf.
    return CORNER if part[left] != part[right] or (sharp and part[left] == edge_part) else NO_LINE


@kernel
def _remove_hidden(
    ends: Floats,
    edge_part: Ints,
    edge_kind: Ints,
    triangles: Floats,
    planes: Floats,
    sides: Floats,
    part: Ints,
    group: Ints,
    tree: TreeSearch,
    hidden: Floats,  # room for the start and end of each stretch of one edge that a face hides
    beside: Floats,  # and of each that has a face beside it: start, end, side, face, slope away from the edge
    out: Floats,
) -> int:
    boxes, items, box, found = tree
    count, last_hider = 0, -1
    for edge in range(len(ends)):
        length = aim(box, ends, edge, PROBE + GROW)
        x, y, z = ends[edge, 0, 0], ends[edge, 0, 1], ends[edge, 0, 2]
        dx, dy, dz = ends[edge, 1, 0] - x, ends[edge, 1, 1] - y, ends[edge, 1, 2] - z
        if last_hider >= 0:  # the face that hid one edge whole will often hide the next, which spares the search
            start, end = _inside(sides, last_hider, x, y, dx, dy, GROW)
            first, last = _extent(triangles, last_hider, x, y, dx, dy, length)
            behind = min(_behind(planes, last_hider, x, y, z), _behind(planes, last_hider, x + dx, y + dy, z + dz))
            if max(start, first) <= 0 and min(end, last) >= 1 and behind > TOUCH:
                continue
        box[5] = max(z, z + dz) + TOUCH
        hiders = neighbours = 0
        t = 0.0
        for k in range(search(boxes, items, box, found)):
            face = found[k]
            start, end = _inside(sides, face, x, y, dx, dy, PROBE)
            if start >= end:
                continue
            first, last = _extent(triangles, face, x, y, dx, dy, length)
            start, end = max(start, first), min(end, last)
            if start >= end:
                continue
            behind = _behind(planes, face, x, y, z)
            rate = planes[face, 0] * dx + planes[face, 1] * dy + planes[face, 2] * dz
            if abs(behind + rate * start) <= TOUCH and abs(behind + rate * end) <= TOUCH:
                for side in range(-1, 2, 2):
                    ox, oy = side * box[6], side * box[7]
                    start, end = _inside(sides, face, x + ox * PROBE, y + oy * PROBE, dx, dy, GROW)
                    beside[neighbours, 0], beside[neighbours, 1] = max(start, first), min(end, last)
                    beside[neighbours, 2], beside[neighbours, 3] = side, face
                    beside[neighbours, 4] = -(planes[face, 0] * ox + planes[face, 1] * oy) / planes[face, 2]
                    neighbours += start < end
                continue
            start, end = _inside(sides, face, x, y, dx, dy, GROW)
            start, end = max(start, first), min(end, last)
            if rate > 0:
                start = max(start, (TOUCH - behind) / rate)
            elif rate < 0:
                end = min(end, (TOUCH - behind) / rate)
            elif behind <= TOUCH:
                continue
            if start <= 0 and end >= 1:
                t, last_hider = 1.0, face
                break
            hidden[hiders, 0], hidden[hiders, 1] = start, end
            hiders += start < end

        previous = NO_LINE
        while t < 1:
            reach, until = t, 1.0
            for k in range(hiders):
                if hidden[k, 0] <= t:
                    reach = max(reach, hidden[k, 1])
                else:
                    until = min(until, hidden[k, 0])
            if reach > t:
                t, previous = reach, NO_LINE
                continue
            left = right = -1
            left_slope = right_slope = np.inf
            for k in range(neighbours):
                if beside[k, 0] > t:
                    until = min(until, beside[k, 0])
                elif beside[k, 1] > t:
                    until = min(until, beside[k, 1])
                    face, slope, on_left = int(beside[k, 3]), beside[k, 4], beside[k, 2] < 0
                    lead = (left_slope if on_left else right_slope) - slope
                    if lead > SAME_SLOPE or (lead > -SAME_SLOPE and part[face] < part[left if on_left else right]):
                        if on_left:
                            left, left_slope = face, slope
                        else:
                            right, right_slope = face, slope
            kind = _judge(planes, part, group, left, right, edge_part[edge], edge_kind[edge] == SHARP)
            if kind != NO_LINE:
                count += kind != previous
                if count <= len(out):
                    if kind != previous:
                        out[count - 1, 0], out[count - 1, 1], out[count - 1, 2] = edge, kind, t
                    out[count - 1, 3] = until
            t, previous = until, kind
    return count


def stretches(ends: Floats, shares: Floats) -> Floats:
    """Return the parts of segments (n, 2, 3) between (n, 2) shares of their length."""
    return ends[:, :1] + shares[:, :, None] * (ends[:, 1:] - ends[:, :1])


def visible_pieces(edges: Edges, faces: Surfaces) -> Pieces:
    """Return the stretches of the edges that show as lines. No edge may be a mere point on the drawing."""
    arguments = (edges.ends, edges.part.astype(np.int64), edges.kind.astype(np.int64), *faces[:5])
    work = begin_search(faces.tree), np.empty((len(faces.part), 2)), np.empty((2 * len(faces.part), 5))
    rows = collect(lambda out: _remove_hidden(*arguments, *work, out), 4 * len(edges.ends) + 64, 4)
    edge = rows[:, 0].astype(int)
    return Pieces(stretches(edges.ends[edge], rows[:, 2:]), edge, rows[:, 1].astype(int))


@helper
def _shows(buffers: Buffers, x: float, y: float, z: float, pixel: float, hides: Bools, needs_step: bool) -> bool:
    """Judge a point, in pixels, by the four pixel centres around it."""
    height, width = buffers.owner.shape
    nearest, deepest, is_clear = np.inf, -np.inf, False
    for k in range(4):
        row = min(max(math.floor(y - 0.5) + k // 2, 0), height - 1)
        column = min(max(math.floor(x - 0.5) + k % 2, 0), width - 1)
        depth, owner = buffers.depth[row, column], buffers.owner[row, column]
        nearest, deepest = min(nearest, depth), max(deepest, depth)
        is_clear |= owner < 0 or not hides[owner] or depth > z - TOUCH - SLACK_PIXELS * pixel
    return is_clear and not (needs_step and deepest - nearest < JUMP_PIXELS * pixel)


@kernel
def _sample(ends: Floats, needs_step: Bools, buffers: Buffers, scale: float, hides: Bools, out: Floats) -> int:
    count = 0
    for edge in range(len(ends)):
        x, y, z = ends[edge, 0, 0] * scale, ends[edge, 0, 1] * scale, ends[edge, 0, 2]
        dx, dy, dz = ends[edge, 1, 0] * scale - x, ends[edge, 1, 1] * scale - y, ends[edge, 1, 2] - z
        steps, was_shown = 1 + int(max(abs(dx), abs(dy)) * STEPS_PER_PIXEL), False
        for step in range(steps):
            t = (step + 0.5) / steps
            is_shown = _shows(buffers, x + t * dx, y + t * dy, z + t * dz, 1 / scale, hides, needs_step[edge])
            count += is_shown and not was_shown
            if is_shown and count <= len(out):
                if not was_shown:
                    out[count - 1, 0], out[count - 1, 1] = edge, step / steps
                out[count - 1, 2] = (step + 1) / steps
            was_shown = is_shown
    return count


def sampled_pieces(
    ends: Floats, needs_step: Bools, buffers: Buffers, pixels_per_metre: float, hides: Bools
) -> tuple[Floats, Ints]:
    """Return the stretches of (n, 2, 3) edges that no component marked in `hides` covers, and the edge of each.

    An edge that `needs_step` shows only where the depth jumps across it, as it may be a mere crack in a surface.
    """
    arguments = np.ascontiguousarray(ends), needs_step, buffers, float(pixels_per_metre), hides
    rows = collect(lambda out: _sample(*arguments, out), 4 * len(ends) + 64, 3)
    edge = rows[:, 0].astype(int)
    return stretches(ends.take(edge, axis=0), rows[:, 1:]), edge
