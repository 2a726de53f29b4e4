"""What one drawing shows: its windows and doors, its walls and its rooms, in the unit of the sheets."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ifc2sheets.arrays import Ints, Shape
from ifc2sheets.rectangles import Rectangle

from ...annotations.labels import Label
from ...annotations.shapes import DrawnShape
from ...documents.sheets import ImageExtent, Sheets
from ...documents.vectors import straight_pieces
from ...finder import PIXELS_PER_METRE, SURE, find

DOUBTFUL = 0.3  # the confidence from which another drawing may confirm an opening
SAME_OPENING = 0.3  # of the smaller of two shapes, which they share
# Lengths are in metres of the building.
SHORTEST_WALL = 1.5  # shorter solids are posts and symbols
BREAK = 0.6  # in an outer wall, which does not open the building
NARROWEST_WING = 1.6  # chimneys and piers that stand out from a facade are narrower
ENCLOSED = 0.85  # of the openings, which a footprint must hold
STRAY_WALLS = 0.5  # of the area of the walls outside a footprint to that inside, from which it lacks a part
MAIN_PART = 0.2  # of the largest enclosed part; smaller ones are sheds and symbols
EDGE = 24  # grey levels between neighbouring pixels
SQUARE_TO_PAGE = math.radians(0.3)
SAME_AXIS = math.radians(4)
OTHER_AXES = 0.2  # of the length of the walls, from which a turned wing may have elevations of its own


@dataclass(eq=False)
class SeenOpening:
    """A window or a door in one drawing, or a column, which is paired likewise."""

    word: str
    outline: Shape
    confidence: float = 1
    label: Label | None = None
    """Its name, once it has one."""
    shape: DrawnShape | None = None
    """The shape that already marks it."""

    @property
    def is_sure(self) -> bool:
        """Whether it is proposed though no other drawing confirms it."""
        return self.confidence >= SURE

    def is_at(self, other: Shape) -> bool:
        """Return whether another shape, which may be a point, marks the same place."""
        if not (self.outline.area and other.area):
            return bool(self.outline.intersects(other))
        return bool((self.outline & other).area > SAME_OPENING * min(self.outline.area, other.area))


class PixelReading:
    """What the finder sees in a crop."""

    def __init__(self, sheets: Sheets, page: int, box: Rectangle, metre: float, kind: str) -> None:
        """`metre` is the length on the sheet of a metre of the building."""
        self.metre, self.extent = metre, ImageExtent.around(page, box, PIXELS_PER_METRE[kind] / metre)
        self.grey = sheets.pixels(self.extent, in_grey=True)
        self._found = find(self.grey, self.extent.scale * metre, kind, least_confidence=DOUBTFUL)
        self.openings = [
            SeenOpening(category, self._on_sheet(polygon), confidence)
            for category, polygon, confidence in self._found.openings
        ]

    def _on_sheet(self, shape: Shape) -> Shape:
        return shapely.transform(shape, lambda points: (points + self.extent.pixels[:2]) / self.extent.scale)

    @cached_property
    def walls(self) -> Shape:
        """The walls that the drawing cuts, with their gaps filled."""
        parts = shapely.get_parts(self._on_sheet(self._found.walls))
        return shapely.multipolygons(parts[2 * shapely.minimum_bounding_radius(parts) > SHORTEST_WALL * self.metre])

    @cached_property
    def spaces(self) -> list[Shape]:
        """The spaces that walls and openings enclose."""
        return [self._on_sheet(room.polygon) for room in self._found.rooms]

    @property
    def indoor_share(self) -> float:
        """The share of the crop that shows the inside of rooms."""
        return self._found.indoor_share

    @cached_property
    def upright_edges(self) -> Ints:
        """For each row and column of pixels, how many rows above it have an upright edge there."""
        is_edge = np.abs(np.diff(self.grey.astype(np.int16), axis=1, append=self.grey[:, -1:])) > EDGE
        counts: Ints = np.pad(is_edge | np.roll(is_edge, 1, axis=1), ((1, 0), (0, 0))).cumsum(axis=0, dtype=np.int16)
        return counts


def footprint_of(walls: Shape, openings: list[Shape], metre: float) -> Shape | None:
    """Return what some walls enclose, without chimneys, or None if they leave much of the building open."""
    joined = walls.buffer(BREAK / 2 * metre, join_style="mitre", mitre_limit=2)
    filled = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(joined))))
    reach = NARROWEST_WING / 2 * metre
    inner = filled.buffer(-reach - BREAK / 2 * metre, join_style="mitre")
    parts = shapely.get_parts(inner.buffer(reach, join_style="mitre") & filled)
    footprint = shapely.union_all(parts[shapely.area(parts) > MAIN_PART * shapely.area(parts).max(initial=0)])
    inside = (walls & footprint).area
    holds_openings = sum(footprint.dwithin(opening, BREAK * metre) for opening in openings) >= ENCLOSED * len(openings)
    return footprint if holds_openings and walls.area - inside < STRAY_WALLS * inside else None


def axes_of(walls: Shape) -> list[float]:
    """Return the angle to which most of some walls are square, in radians, and those of large turned wings."""
    steps = np.diff(straight_pieces(shapely.boundary(shapely.get_parts(walls))), axis=1)[:, 0] @ (1, 1j)
    turns, lengths = (steps / np.abs(steps)) ** 4, np.abs(steps)  # walls at right angles have one turn
    least, angles = OTHER_AXES * lengths.sum(), list[float]()
    while len(turns):
        longest = turns[np.argsort(-lengths)[:50], None]
        is_along = np.abs(np.angle(turns / longest)) < 4 * SAME_AXIS
        along = is_along[(is_along @ lengths).argmax()]
        if angles and lengths[along].sum() < least:
            break
        angle = float(np.angle(turns[along] @ lengths[along] ** 2)) / 4
        angles.append(angle if abs(angle) > SQUARE_TO_PAGE else 0)
        turns, lengths = turns[~along], lengths[~along]
    return angles
