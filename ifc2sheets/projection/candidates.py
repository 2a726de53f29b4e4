"""The parts, faces and edges of a view that the depth buffer cannot rule out."""

import math

import numpy as np

from ..arrays import Bools, Floats, Ints
from .clip import Edges
from .kernels import MOST_GUESSED_ROWS, collect, helper, kernel
from .mesh import SMOOTH, Mesh
from .raster import DepthTest, is_hidden, is_hidden_between
from .tolerances import SNAP
from .viewed import ViewContents, ViewedFaces, face_range, load_face, load_vertex


@kernel
def _test_boxes(boxes: Floats, test: DepthTest, shows: Bools) -> None:
    for k in range(len(boxes)):
        shows[k] = not is_hidden(test, boxes[k, 0, 0], boxes[k, 0, 1], boxes[k, 1, 0], boxes[k, 1, 1], boxes[k, 0, 2])


def may_show(contents: ViewContents, test: DepthTest) -> Bools:
    """Tell for each part of a view whether any of it may show, if only as a line."""
    shows = np.empty(len(contents.parts), bool)
    _test_boxes(contents.boxes, test, shows)
    return shows


@kernel
def _front_faces(viewed: ViewedFaces, parts: Ints, test: DepthTest, corners: Floats, out: Floats) -> int:
    count = 0
    for part in parts:
        first, last = face_range(viewed, part)
        for face in range(first, last):
            load_face(viewed, part, face, corners)
            ux, uy = corners[1, 0] - corners[0, 0], corners[1, 1] - corners[0, 1]
            is_edge_on = ux * (corners[2, 1] - corners[0, 1]) == uy * (corners[2, 0] - corners[0, 0])
            if is_edge_on or is_hidden_between(test, corners, 0, 1, 2):
                continue
            if count < len(out):
                for k in range(9):
                    out[count, k] = corners[k // 3, k % 3] / (1.0 if k % 3 == 2 else viewed.to_pixels[0])
                out[count, 9], out[count, 10] = part, viewed.is_clipped[part] and viewed.is_cap[face]
            count += 1
    return count


def front_faces(viewed: ViewedFaces, parts: Ints, test: DepthTest) -> tuple[Floats, Ints, Bools]:
    """Return the (n, 3, 3) faces in view space that may show, the part of each, and whether it is a cut face."""
    rows = collect(lambda out: _front_faces(viewed, parts, test, np.empty((3, 3)), out), MOST_GUESSED_ROWS, 11)
    return rows[:, :9].reshape(-1, 3, 3), rows[:, 9].astype(int), rows[:, 10] > 0


@helper
def _side(points: Floats, corner: int, length: float) -> int:
    """Return on which side of the edge from point 0 to point 1 a corner lies: -1, 1, or 0 if in line with it."""
    dx, dy = points[1, 0] - points[0, 0], points[1, 1] - points[0, 1]
    turn = dx * (points[corner, 1] - points[0, 1]) - dy * (points[corner, 0] - points[0, 0])
    return 0 if abs(turn) <= length * SNAP / 100 else 1 if turn > 0 else -1


@kernel
def _line_edges(
    viewed: ViewedFaces,
    edges: Ints,
    starts: Ints,
    parts: Ints,
    far: float,
    cell: float,
    test: DepthTest,
    points: Floats,
    out: Floats,
) -> int:
    count, scale = 0, viewed.to_pixels[0]
    for part in parts:
        for edge in range(starts[part], starts[part + 1]):
            for k in range(2):
                load_vertex(viewed, viewed.vertex_starts[part] + edges[edge, k], points, k)
            x0, y0, z0, x1, y1, z1 = points[0, 0], points[0, 1], points[0, 2], points[1, 0], points[1, 1], points[1, 2]
            if cell and np.rint(x0 / cell) == np.rint(x1 / cell) and np.rint(y0 / cell) == np.rint(y1 / cell):
                continue
            length = math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
            if length <= SNAP or max(z0, z1) <= 0 or min(z0, z1) >= far:
                continue
            if edges[edge, 4] == SMOOTH:
                for k in range(2, 4):
                    load_vertex(viewed, viewed.vertex_starts[part] + edges[edge, k], points, k)
                if _side(points, 2, length) == -_side(points, 3, length):  # no silhouette
                    continue
            left, top, right, bottom = (
                min(x0, x1) * scale,
                min(y0, y1) * scale,
                max(x0, x1) * scale,
                max(y0, y1) * scale,
            )
            if is_hidden(test, left, top, right, bottom, min(z0, z1)):
                continue
            for end in range(2 if count < len(out) else 0):
                move = 0.0 if z0 == z1 else (min(max(points[end, 2], 0.0), far) - points[end, 2]) / (z1 - z0)
                for axis in range(3):
                    out[count, 3 * end + axis] = points[end, axis] + move * (points[1, axis] - points[0, axis])
                out[count, 6], out[count, 7] = part, edges[edge, 4]
            count += 1
    return count


def line_edges(mesh: Mesh, viewed: ViewedFaces, parts: Ints, far: float, test: DepthTest, cell: float = 0.0) -> Edges:
    """Return the creases, borders and silhouettes that may show, cut back to depths from 0 to `far`.

    Given the `cell` of a grid, an edge is left out if both its ends round to one point of that.
    """
    arguments = viewed, mesh.edges, mesh.edge_starts, parts, far, cell, test, np.empty((4, 3))
    rows = collect(lambda out: _line_edges(*arguments, out), MOST_GUESSED_ROWS, 8)
    return Edges(rows[:, :6].reshape(-1, 2, 3), rows[:, 6].astype(int), rows[:, 7].astype(int))
