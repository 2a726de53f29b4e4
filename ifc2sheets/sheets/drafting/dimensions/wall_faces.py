"""The straight faces of what a plan cuts, between which chains and the strings of turned wings measure."""

from typing import NamedTuple

import numpy as np
import shapely

from ....arrays import Bools, Floats, Ints
from ....projection.caps import segments
from ....projection.tolerances import SNAP
from ..sheet_draft import SheetDraft

SKEW = 0.007  # radians; a length that is measured so far aslant is right to half a millimetre in 20 m
SQUARE = float(np.cos(SKEW))
WALL_LIKE = ("wall", "covering")  # a lining is a part of its wall
INTO_WALL = 0.8  # pixels behind a face, where its component is looked up


class WallFaces(NamedTuple):
    """The edges of a plan's cut structure, on paper."""

    ends: Floats  # (n, 2, 2)
    lengths: Floats
    normals: Floats  # (n, 2): unit vectors, out of the structure

    def are_turned(self) -> Bools:
        """Tell which run along neither axis of the paper."""
        return np.asarray(np.abs(self.normals).max(1, initial=0) < SQUARE)


def wall_faces(draft: SheetDraft) -> WallFaces:
    """Return the faces, each from corner to corner."""
    polygons = shapely.get_parts(
        shapely.simplify(draft.cut_structure, 2 * SNAP * draft.per_metre, preserve_topology=False)
    )
    ends, _ = segments(shapely.get_rings(shapely.orient_polygons(polygons)))
    runs = ends[:, 1] - ends[:, 0]
    lengths = np.hypot(*runs.T)
    return WallFaces(ends, lengths, runs[:, ::-1] * (1, -1) / lengths[:, None])


def wall_behind(draft: SheetDraft, points: Floats, normals: Floats) -> Ints:
    """Return the building's own wall behind each of some points on faces, or -1 where something else is cut."""
    owner = draft.owner_at(points - normals * INTO_WALL * draft.per_pixel)
    is_wall = draft.model.of(*WALL_LIKE) & draft.model.own.members
    return np.where((owner >= 0) & is_wall[owner], owner, -1)
