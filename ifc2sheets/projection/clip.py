"""The triangles and edges of some parts in view space, and what a plane leaves of them."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, offsets, ranges
from .camera import Camera
from .mesh import Mesh


class Faces(NamedTuple):
    """Triangles in view space."""

    points: Floats  # (V, 3)
    corners: Ints  # (F, 3)
    part: Ints  # (F,)


class Edges(NamedTuple):
    """Segments in view space that may become lines."""

    ends: Floats  # (E, 2, 3)
    part: Ints
    kind: Ints


class Trace(NamedTuple):
    """Where a plane crosses faces: one segment a face, directed by the face's winding."""

    ends: Floats  # (S, 2, 3)
    nodes: Ints  # (S, 2), equal where two segments end on the same mesh edge
    part: Ints


def gather_faces(mesh: Mesh, parts: Ints, camera: Camera) -> Faces:
    """Return the faces of these parts in view space."""
    counts = mesh.face_starts[parts + 1] - mesh.face_starts[parts]
    first_points = offsets(mesh.vertex_starts[parts + 1] - mesh.vertex_starts[parts])[:-1].astype(np.int32)
    corners = mesh.faces.take(ranges(mesh.face_starts, parts), axis=0) + np.repeat(first_points, counts)[:, None]
    return Faces(camera.to_view(mesh.points(parts)), corners, np.repeat(parts.astype(np.int32), counts))


def clip(faces: Faces, distance: Floats) -> tuple[Faces, Trace]:
    """Keep what lies at a positive distance from a plane, given that distance for each point."""
    points, corners, part = faces
    if (distance > 0).all():
        return faces, Trace(np.empty((0, 2, 3)), np.empty((0, 2), np.int64), part[:0])
    inside = (distance > 0)[corners]
    count = inside[:, 0].astype(np.int8) + inside[:, 1] + inside[:, 2]  # far quicker than a sum along so short an axis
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
        (corners.compress(count == 3, axis=0), part[count == 3]),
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
