"""The heights that a builder names: the ridge, the eaves, and the author's roof levels."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .floors.storeys import NEAR_FLOOR, DeclaredStorey, Level
from .roofs import RoofFaces

PITCHED = np.cos(np.radians([8, 75]))  # the z of a unit normal; a flatter roof has only falls, and no ridge
OPPOSITE = -0.3  # the cosine, in plan, between the ways in which two planes fall away from a ridge or a peak
LEAST_EAVES_SHARE = 0.25  # of the length of all eaves
MOST_FACES = 400  # the largest; a roof of single tiles has no planes to name
# Metres.
SAME_HEIGHT = 0.004
NARROWEST_PLANE = 0.6  # the cut end of a roof slopes too, but is narrower
ASIDE = 0.05  # from an edge, where the roof on each side of it is probed
LEAST_DROP = 0.5  # beyond eaves; a valley or the break of a mansard has less


class NamedHeight(NamedTuple):
    """A height in the building's frame."""

    name: str
    z: float


def ridge_and_eaves(roofs: RoofFaces, is_roof: Bools) -> list[NamedHeight]:
    """Return the highest ridge, and the heights that much of the eaves have. Both are of the roof's upper face."""
    sides = np.linalg.norm(roofs.triangles - np.roll(roofs.triangles, 1, axis=1), axis=2)
    longest = sides.max(1, initial=0)
    doubled = np.linalg.norm(np.cross(*(roofs.triangles[:, 1:] - roofs.triangles[:, :1]).swapaxes(0, 1)), axis=1)
    is_plane = (roofs.normals[:, 2] < PITCHED[0]) & (roofs.normals[:, 2] > PITCHED[1]) & ~roofs.is_curved
    faces = np.flatnonzero(is_plane & is_roof[roofs.owner] & (doubled > NARROWEST_PLANE * longest))
    faces = faces[np.argsort(-roofs.areas[faces], kind="stable")[:MOST_FACES]]
    if not len(faces):
        return []
    middles = roofs.triangles[faces].mean(1)
    faces = faces[roofs.top_at(middles[:, :2])[1] < middles[:, 2] + SAME_HEIGHT]
    if not len(faces):
        return []
    triangles, falls = roofs.triangles[faces], roofs.normals[faces, :2]
    falls = falls / np.hypot(*falls.T)[:, None]
    tops = triangles[:, :, 2].max(1)
    highest = falls[tops > tops.max() - SAME_HEIGHT]
    ridge = [NamedHeight("Ridge", float(tops.max()))] if (highest @ highest.T).min() < OPPOSITE else []
    return ridge + [NamedHeight("Eaves", z) for z in _eaves(roofs, triangles, falls)]


def _eaves(roofs: RoofFaces, triangles: Floats, falls: Floats) -> list[float]:
    """Return the heights of the faces' level lower edges, beyond which the roof does not go on."""
    rising = np.take_along_axis(triangles, np.argsort(triangles[:, :, 2], axis=1)[:, :, None], axis=1)
    is_level = rising[:, 1, 2] - rising[:, 0, 2] < SAME_HEIGHT
    if not is_level.any():
        return []
    edges = rising[is_level, :2]
    middles = edges.mean(1)
    is_free = roofs.top_at(middles[:, :2] + ASIDE * falls[is_level])[1] < middles[:, 2] - LEAST_DROP
    lengths: dict[float, float] = defaultdict(float)
    for start, end in edges[is_free]:
        z = next((z for z in lengths if abs(z - start[2]) < SAME_HEIGHT), float(start[2]))
        lengths[z] += float(np.linalg.norm(end - start))
    common = [z for z in lengths if lengths[z] > LEAST_EAVES_SHARE * sum(lengths.values())]
    return sorted(common or sorted(lengths, key=lengths.__getitem__)[-1:], reverse=True)


def roof_levels(declared: Sequence[DeclaredStorey], levels: Sequence[Level], top: float) -> list[NamedHeight]:
    """Return the storeys above the highest floor, if their place and their stated elevation agree."""
    zero, planned = levels[0].z - levels[0].height, {name for level in levels for name in level.storey_names}
    found = {
        storey.name: storey.heights[0]
        for storey in declared
        if storey.heights
        and storey.elevation is not None
        and abs(storey.heights[0] - zero - storey.elevation) < SAME_HEIGHT
        and levels[-1].z + NEAR_FLOOR < storey.heights[0] < top + SAME_HEIGHT
    }
    return [NamedHeight(name, z) for name, z in found.items() if name not in planned]
