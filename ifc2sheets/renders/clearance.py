"""Whether a camera has room at a point."""

import math

import numpy as np

from ..arrays import Floats
from ..model.model import Model
from ..projection.mesh import cross, lengths

UP = np.array([0, 0, 1.0])


def spread_directions(count: int) -> Floats:
    """Return unit vectors spread evenly over the sphere."""
    z, turn = 1 - (2 * np.arange(count) + 1) / count, np.arange(count) * math.pi * (3 - math.sqrt(5))
    return np.column_stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z])


def is_in_solid(model: Model, point: Floats) -> bool:
    """Tell whether a part winds round a point or, if its faces disagree about their sides, mostly encloses it."""
    mesh = model.scene.mesh
    for part in np.flatnonzero(((mesh.bounds[:, 0] < point) & (point < mesh.bounds[:, 1])).all(1) & mesh.solid):
        a, b, c = (mesh.triangles(np.array([part]))[0] - point).transpose(1, 0, 2)
        volume = (a * cross(b, c)).sum(1)
        if mesh.oriented[part]:
            la, lb, lc = lengths(a), lengths(b), lengths(c)
            spread = la * lb * lc + (a * b).sum(1) * lc + (b * c).sum(1) * la + (c * a).sum(1) * lb
            inside = abs(np.arctan2(volume, spread).sum()) > math.pi
        else:
            sides = np.array([cross(u, v) @ spread_directions(9).T for u, v in ((a, b), (b, c), (c, a))])
            inside = np.mean((sides * volume[:, None] > 0).all(0).sum(0) % 2) > 0.5
        if inside:
            return True
    return False
