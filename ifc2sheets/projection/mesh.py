"""All of a building's triangles in shared arrays, welded, with the edges that can become lines."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, ranges

SMOOTH, LOOSE, SHARP = 0, 1, 2  # a line only as a silhouette; an edge with one face; a crease
BATCH_FACES = 100_000  # bounds the temporary arrays


class Part(NamedTuple):
    """One element's triangles."""

    vertices: Floats  # (n, 3)
    faces: Ints  # (m, 3)
    colours: Ints | None = None  # (m, 4): sRGB and opacity in bytes, all 0 where the model has none; for renders
    style: str | None = None  # the name of its surface style
    is_glass: bool = False


@dataclass(frozen=True)
class Mesh:
    """Parts, one after another. Where two parts coincide, the earlier one shows."""

    vertices: Floats  # (V, 3)
    faces: Ints  # (F, 3), indices within the part
    edges: Ints  # (E, 5): both ends and the far corners of two faces, within the part; SMOOTH, LOOSE or SHARP
    vertex_starts: Ints  # (P + 1,)
    face_starts: Ints
    edge_starts: Ints
    bounds: Floats  # (P, 2, 3)
    solid: Bools  # it has an inside, to be filled where it is cut
    oriented: Bools  # neighbouring faces agree about which side is out

    def triangles(self, parts: Ints) -> tuple[Floats, Ints]:
        """Return the (n, 3, 3) corners of these parts' faces, and each face's part."""
        part = np.repeat(parts, self.face_starts[parts + 1] - self.face_starts[parts])
        faces = self.faces.take(ranges(self.face_starts, parts), axis=0) + self.vertex_starts[part, None]
        return self.vertices.take(faces, axis=0), part  # `take` copies rows several times as fast as indexing

    def points(self, parts: Ints) -> Floats:
        """Return the (n, 3) vertices of these parts."""
        return self.vertices.take(ranges(self.vertex_starts, parts), axis=0)


def area_vectors(triangles: Floats) -> Floats:
    """Return each triangle's normal, as long as its area."""
    return cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def cross(u: Floats, v: Floats) -> Floats:
    """Return the cross products of (n, 3) vectors, in a fraction of np.cross's time for small n."""
    (ux, uy, uz), (vx, vy, vz) = u.T, v.T
    result = np.empty_like(u)
    result[:, 0], result[:, 1], result[:, 2] = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    return result


def lengths(vectors: Floats) -> Floats:
    """Return the length of each row."""
    result: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return result
