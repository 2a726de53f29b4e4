"""Finding a place for a label inside an area: clear of lines and other labels, and near its middle."""

from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, Shape
from .sheet_draft import SheetDraft

CLEARANCE = 0.6  # millimetres; a line that comes closer to a label counts as crossing it
AROUND = np.array([-1, -1, 1, 1]) * CLEARANCE
FIRST_PLACES = 12
_STEPS = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4]) / 10
PLACES = np.array([(x, y) for x in _STEPS for y in _STEPS])  # from the area's middle, in shares of its size


class FreePlace(NamedTuple):
    """A place for a label."""

    centre: Floats
    crossings: int  # of the building's lines


class LabelArea:
    """An area on paper in which labels of several sizes are tried. No label may touch a shape of `barred`."""

    def __init__(self, draft: SheetDraft, shape: Shape, barred: shapely.STRtree | None = None) -> None:
        self._draft, self._shape, self._barred = draft, shape, barred
        shapely.prepare(shape)
        low, high = np.reshape(shape.bounds, (2, 2))
        offsets = PLACES * (high - low)
        self._centres = (
            shapely.get_coordinates(shape.centroid) + offsets[np.argsort(np.hypot(*offsets.T), kind="stable")]
        )
        self._room = np.minimum(self._centres - low, high - self._centres)

    def free_place(self, half: Floats, may_cross: bool = False) -> FreePlace | None:
        """Return the place for a box of this half size that is across the fewest lines, and nearest to the middle."""
        centres = self._centres[(self._room >= (half if may_cross else half + CLEARANCE)).all(1)]
        if not len(centres):
            return None
        # Most labels fit near the middle, and looking there first costs far less.
        found = self._best(centres[:FIRST_PLACES], half, may_cross)
        if len(centres) <= FIRST_PLACES or (found and not found.crossings):
            return found
        other = self._best(centres[FIRST_PLACES:], half, may_cross)
        return other if not found or (other and other.crossings < found.crossings) else found

    def _best(self, centres: Floats, half: Floats, may_cross: bool) -> FreePlace | None:
        corners = np.concatenate([centres - half, centres + half], axis=1)
        boxes = shapely.box(*corners.T)
        is_possible = shapely.contains(self._shape, boxes)
        if not is_possible.any():
            return None
        if self._barred is not None:
            is_possible[self._barred.query(boxes, "intersects")[0]] = False
        possible = np.flatnonzero(is_possible)
        crossings = self._draft.crossings(shapely.box(*(corners[possible] + AROUND).T), with_overhead=True)
        for index in np.argsort(crossings, kind="stable").tolist():
            if crossings[index] and not may_cross:
                break
            if self._draft.labels.is_free(tuple(corners[possible[index]].tolist())):
                return FreePlace(centres[possible[index]], int(crossings[index]))
        return None
