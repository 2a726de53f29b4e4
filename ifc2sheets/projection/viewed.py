"""The faces of one view, as the kernels read them: whole parts straight from the mesh, and cut parts as clipped."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, offsets
from .camera import Camera
from .caps import Caps, fill, triangulate
from .clip import Trace, clip, gather_faces
from .kernels import inlined
from .mesh import Mesh


class ViewedFaces(NamedTuple):
    """Nothing of a whole part is copied, so a view costs no memory for what it cannot see."""

    vertices: Floats
    faces: Ints
    vertex_starts: Ints
    face_starts: Ints
    to_view: Floats  # 3 × 4
    to_pixels: Floats  # the pixels per metre, and then a shift in x and in y
    is_clipped: Bools  # each part: the cut plane or the view's far end passes through it
    clipped_points: Floats  # in view space
    clipped: Ints  # (n, 3) of those, by part: its cut faces, and then what is left of its own faces
    clipped_starts: Ints
    is_cap: Bools  # each clipped triangle


class ViewContents(NamedTuple):
    """What lies between a view's cut plane and its far end."""

    parts: Ints
    boxes: Floats  # (parts, 2, 3): x and y in pixels, and the depth in metres
    faces: ViewedFaces
    caps: Caps
    far_trace: Trace  # where the far end cuts things off


def view_contents(mesh: Mesh, parts: Ints, camera: Camera) -> ViewContents:
    """Return those of the parts that lie within a view's depth, with their faces."""
    boxes = camera.boxes(mesh.bounds[parts]) * (camera.pixels_per_metre, camera.pixels_per_metre, 1)
    within = (boxes[:, 1, 2] > 0) & (boxes[:, 0, 2] < camera.reach)
    parts, boxes = parts[within], boxes[within]
    is_clipped = np.zeros(len(mesh.bounds), bool)
    is_clipped[parts] = (boxes[:, 0, 2] <= 0) | (boxes[:, 1, 2] >= camera.reach)
    faces = gather_faces(mesh, np.flatnonzero(is_clipped), camera)
    faces, trace = clip(faces, faces.points[:, 2])
    faces, far_trace = clip(faces, camera.reach - faces.points[:, 2])
    caps = fill(trace, mesh)
    cap_triangles, polygon = triangulate(caps.polygons)
    part = np.concatenate([caps.part[polygon], faces.part])
    order = np.argsort(part, kind="stable")
    cap_corners = np.arange(3 * len(polygon), dtype=np.int32).reshape(-1, 3) + len(faces.points)
    corners = np.concatenate([cap_corners, faces.corners]).take(order, axis=0)
    points = np.concatenate([faces.points, on_cut_plane(cap_triangles).reshape(-1, 3)])
    del faces  # a plan may cut a million faces of fittings
    viewed = ViewedFaces(
        mesh.vertices,
        mesh.faces,
        mesh.vertex_starts,
        mesh.face_starts,
        np.ascontiguousarray(np.column_stack([camera.axes, -camera.corner]), float),
        np.array([camera.pixels_per_metre, 0, 0], float),
        is_clipped,
        points,
        corners,
        offsets(np.bincount(part, minlength=len(is_clipped))),
        order < len(cap_triangles),
    )
    return ViewContents(parts, boxes, viewed, caps, far_trace)


def on_cut_plane(points: Floats) -> Floats:
    """Return points of the drawing with a depth of 0."""
    return np.concatenate([points, np.zeros((*points.shape[:-1], 1))], axis=-1)


@inlined
def face_range(viewed: ViewedFaces, part: int) -> tuple[int, int]:
    """Return the numbers of a part's first face, and of the one after its last, for `load_face`."""
    starts = viewed.clipped_starts if viewed.is_clipped[part] else viewed.face_starts
    return starts[part], starts[part + 1]


@inlined
def load_vertex(viewed: ViewedFaces, vertex: int, points: Floats, row: int) -> None:
    """Write a vertex of the mesh to a row of `points`, in view space."""
    x, y, z, matrix = viewed.vertices[vertex, 0], viewed.vertices[vertex, 1], viewed.vertices[vertex, 2], viewed.to_view
    for axis in range(3):
        points[row, axis] = matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2] * z + matrix[axis, 3]


@inlined
def load_face(viewed: ViewedFaces, part: int, face: int, corners: Floats) -> None:
    """Write a face to (3, 3) `corners`, with x and y in pixels and the depth in metres."""
    for corner in range(3):
        if viewed.is_clipped[part]:
            for axis in range(3):
                corners[corner, axis] = viewed.clipped_points[np.uint64(viewed.clipped[face, corner]), axis]
        else:
            load_vertex(viewed, viewed.vertex_starts[part] + viewed.faces[face, corner], corners, corner)
        for axis in range(2):
            corners[corner, axis] = corners[corner, axis] * viewed.to_pixels[0] + viewed.to_pixels[1 + axis]
