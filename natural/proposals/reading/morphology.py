"""Growing and shrinking shapes with a square brush, which keeps the corners of walls and rooms exact.

A buffer with mitred corners comes close, but loses thin lines and leaves spikes.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from ifc2sheets.arrays import Shape

from ...documents.vectors import straight_pieces
from ...geometry import corners, turned

GRID = 0.01  # points, to which results are rounded so that slivers vanish


def _areas(shape: Shape) -> Shape:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.multipolygons(parts[shapely.area(parts) > 0])


@dataclass(frozen=True)
class SquareBrush:
    """A brush whose sides follow the main walls. Each `reach` is half of its width."""

    degrees: float = 0

    @classmethod
    def along(cls, lines: Shape) -> "SquareBrush":
        """Return the brush that is square to most of the length of some lines."""
        steps = np.diff(straight_pieces(lines), axis=1)[:, 0]
        angles = np.degrees(np.arctan2(steps[:, 1], steps[:, 0])).round(1) % 90
        values, index = np.unique(angles, return_inverse=True)
        return cls(values[np.bincount(index, np.hypot(*steps.T)).argmax()] if len(values) else 0)

    def stroke(self, lines: Shape, reach: float) -> Shape:
        """Return what the brush covers as it follows some lines."""
        square = np.array(turned(corners(-reach, -reach, reach, reach), self.degrees, (0, 0)))
        swept = ((straight_pieces(lines)[:, :, None] + square).reshape(-1, 8, 2) / GRID).round() * GRID
        hulls = shapely.convex_hull(shapely.linestrings(np.unique(swept, axis=0)))
        return _areas(shapely.set_precision(shapely.union_all(hulls), GRID)).simplify(GRID)

    def grown(self, shape: Shape, reach: float) -> Shape:
        """Return an area with a margin around it."""
        return _areas(shapely.union(shape, self.stroke(_areas(shape).boundary, reach), grid_size=GRID))

    def shrunk(self, shape: Shape, reach: float) -> Shape:
        """Return an area without a margin along its edges."""
        return _areas(shapely.difference(shape, self.stroke(_areas(shape).boundary, reach), grid_size=GRID))

    def closed(self, shape: Shape, reach: float) -> Shape:
        """Return an area with the gaps and notches filled that the brush cannot enter."""
        return self.shrunk(self.grown(shape, reach), reach)

    def opened(self, shape: Shape, reach: float) -> Shape:
        """Return the parts of an area that the brush fits in."""
        return self.grown(self.shrunk(shape, reach), reach)
