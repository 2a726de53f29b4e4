"""Taking the few triangles around one opening from all those of the walls."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, offsets
from ...projection.kernels import collect, kernel
from ...projection.mesh import Mesh
from ...projection.piercing import reach_along

USUAL_MOST = 256  # triangles around an opening
NO_TURN = np.eye(3)


class BoxedTriangles(NamedTuple):
    """Triangles in groups, each with its box. A box is (2, 3): its least and greatest corner."""

    triangles: Floats
    starts: Ints
    boxes: Floats

    @classmethod
    def of_parts(cls, mesh: Mesh, parts: Ints) -> "BoxedTriangles":
        """Return each of these parts as a group."""
        return cls(mesh.triangles(parts)[0], offsets(np.diff(mesh.face_starts)[parts]), mesh.bounds[parts])

    @classmethod
    def as_one(cls, triangles: Floats) -> "BoxedTriangles":
        """Return these triangles as one group."""
        return cls(triangles, offsets([len(triangles)]), box_around(triangles)[None])

    def near(self, box: Floats) -> Floats:
        """Return the triangles whose boxes overlap a box."""
        return self.turned(box, np.zeros(3), NO_TURN, box)

    def turned(self, box: Floats, origin: Floats, axes: Floats, local_box: Floats) -> Floats:
        """Return, along other axes, the triangles of the groups that overlap a box, if they overlap a box there."""
        rows: Floats = collect(lambda out: _turn(*self, box, origin, axes, local_box, out), USUAL_MOST, 9)
        return rows.reshape(-1, 3, 3)


def box_around(triangles: Floats) -> Floats:
    """Return the box of some triangles."""
    return reach_along(triangles.reshape(-1, 3), NO_TURN)


@kernel
def _turn(
    triangles: Floats,
    starts: Ints,
    boxes: Floats,
    box: Floats,
    origin: Floats,
    axes: Floats,
    local_box: Floats,
    out: Floats,
) -> int:
    count = 0
    for group in range(len(boxes)):
        overlaps = True
        for axis in range(3):
            overlaps &= (boxes[group, 0, axis] < box[1, axis]) & (boxes[group, 1, axis] > box[0, axis])
        for face in range(starts[group], starts[group + overlaps]):
            is_near = True
            for axis in range(3):
                is_before_end = is_past_start = False
                for corner in range(3):
                    along = 0.0
                    for k in range(3):
                        along += (triangles[face, corner, k] - origin[k]) * axes[axis, k]
                    is_before_end |= along < local_box[1, axis]
                    is_past_start |= along > local_box[0, axis]
                    if count < len(out):
                        out[count, 3 * corner + axis] = along
                is_near &= is_before_end & is_past_start
            count += is_near
    return count
