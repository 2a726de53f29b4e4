"""The triangles and edges of some parts in view space, and what a plane leaves of them."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, offsets, ranges
from .camera import Camera
from .mesh import SMOOTH, Mesh
from .tolerances import SNAP


class Faces(NamedTuple):
    points: Floats  # (V, 3)
    corners: Ints  # (F, 3)
    part: Ints  # (F,)


class Edges(NamedTuple):
    ends: Floats  # (E, 2, 3)
    part: Ints
    kind: Ints


class Trace(NamedTuple):
    """Where a plane crosses faces: one segment a face, directed by the face's winding."""

    ends: Floats  # (S, 2, 3)
    nodes: Ints  # (S, 2), equal where two segments end on the same mesh edge
    part: Ints


def _shifts(mesh: Mesh, parts: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """Return, for each face or edge of these parts, its part and where that part's gathered vertices start."""
    counts = starts[parts + 1] - starts[parts]
    first = offsets(mesh.vertex_starts[parts + 1] - mesh.vertex_starts[parts])[:-1]
    return np.repeat(parts, counts).astype(np.int32), np.repeat(first, counts).astype(np.int32)[:, None]


def gather_faces(mesh: Mesh, parts: Ints, camera: Camera) -> Faces:
    part, shift = _shifts(mesh, parts, mesh.face_starts)
    return Faces(camera.to_view(mesh.points(parts)), mesh.faces[ranges(mesh.face_starts, parts)] + shift, part)


def gather_edges(mesh: Mesh, parts: Ints) -> tuple[Ints, Ints]:
    """Return these parts' rows of `mesh.edges`, with indices into their gathered points, and each one's part."""
    part, shift = _shifts(mesh, parts, mesh.edge_starts)
    rows = mesh.edges[ranges(mesh.edge_starts, parts)]
    rows[:, :4] += shift
    return rows, part


def candidate_edges(points: Floats, rows: Ints, part: Ints, far: float) -> Edges:
    """Return the creases, borders and silhouettes, cut back to depths from 0 to `far`."""
    flat = points[:, :2]
    start = flat[rows[:, 0]]
    along = flat[rows[:, 1]] - start
    length = np.hypot(*along.T)
    sides = []
    for column in (2, 3):
        across = flat[rows[:, column]] - start
        side = along[:, 0] * across[:, 1] - along[:, 1] * across[:, 0]
        sides.append(np.sign(side) * (np.abs(side) > length * SNAP / 100))
    silhouette = (sides[0] * sides[1] >= 0) & (sides[0] != -sides[1])
    depths = points[rows[:, :2], 2]
    keep = (length > SNAP) & ((rows[:, 4] != SMOOTH) | silhouette) & (depths.max(1) > 0) & (depths.min(1) < far)
    ends, depths = points[rows[keep, :2]], depths[keep]
    rise = depths[:, 1:] - depths[:, :1]
    moves = (np.clip(depths, 0, far) - depths) / np.where(rise == 0, 1, rise)
    ends = ends + moves[:, :, None] * (ends[:, 1:] - ends[:, :1])
    return Edges(ends, part[keep], rows[keep, 4])


def clip(faces: Faces, distance: Floats) -> tuple[Faces, Trace]:
    """Keep what lies at a positive distance from a plane, given that distance for each point."""
    points, corners, part = faces
    inside = (distance > 0)[corners]
    count = inside.sum(1)
    crossing = np.flatnonzero((count == 1) | (count == 2))
    tip_inside = count[crossing] == 1
    # Turn each crossing face so that its first corner is the one alone on its side.
    tip = np.argmax(inside[crossing] == tip_inside[:, None], axis=1)
    turned = corners[crossing[:, None], (tip[:, None] + np.arange(3)) % 3]
    # From the kept end toward the lost one, so that both faces of an edge get the very same point.
    kept = np.where(tip_inside[:, None], turned[:, :1], turned[:, 1:])
    lost = np.where(tip_inside[:, None], turned[:, 1:], turned[:, :1])
    share = distance[kept] / (distance[kept] - distance[lost])
    cuts = points[kept] + share[:, :, None] * (points[lost] - points[kept])
    new = (len(points) + np.arange(2 * len(crossing), dtype=np.int32)).reshape(-1, 2)
    pieces = [
        (corners[count == 3], part[count == 3]),
        (np.column_stack([turned[:, 0], new])[tip_inside], part[crossing[tip_inside]]),
        (np.column_stack([new[:, 0], turned[:, 1:]])[~tip_inside], part[crossing[~tip_inside]]),
        (np.column_stack([new[:, 0], turned[:, 2], new[:, 1]])[~tip_inside], part[crossing[~tip_inside]]),
    ]
    nodes = kept.astype(np.int64) * len(points) + lost
    trace = Trace(
        np.where(tip_inside[:, None, None], cuts, cuts[:, ::-1]),
        np.where(tip_inside[:, None], nodes, nodes[:, ::-1]),
        part[crossing],
    )
    all_corners, all_parts = (np.concatenate(column) for column in zip(*pieces, strict=True))
    return Faces(np.concatenate([points, cuts.reshape(-1, 3)]), all_corners, all_parts), trace
