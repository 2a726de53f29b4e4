"""What the finder sees in one drawing."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from ifc2sheets.arrays import Bools, Floats, Shape
from ifc2sheets.errors import InputError

from .maps import FINE, PIXELS_PER_METRE, SHIPPED, FinderMaps, read_maps
from .votes import count_votes

SURE = 0.6
MOST_PIXELS = 100_000_000  # at the network's resolution, which is a plan of 200 by 200 metres
LEAST_ROOM, LEAST_WALL = 0.5, 0.05  # square metres
CRACK = 0.35  # metres; a break in a wall that is no wider does not join two rooms
LEAST_WALLED = 0.85  # of a room's outline; a porch has less
LEAST_BARRIER = 0.3  # the chance of a wall that parts two rooms


class FoundOpening(NamedTuple):
    """On a plan, the gap in the wall from jamb to jamb. In a view, an upright rectangle around the frame."""

    category: Literal["window", "door"]
    polygon: Shape
    confidence: float


class FoundRoom(NamedTuple):
    """A space that walls and openings close."""

    polygon: Shape
    confidence: float


@dataclass(frozen=True)
class FoundShapes:
    """All shapes are in the pixels of the picture that was given."""

    openings: list[FoundOpening]  # surest first
    _maps: FinderMaps
    _stretch: Floats  # the picture's pixels to one of the network's, across and down
    _places_per_metre: float
    _is_plan: bool

    @cached_property
    def walls(self) -> Shape:
        """The cut walls with their gaps filled, and in a section all cut structure."""
        parts = shapely.get_parts(_traced(self._maps.wall > 0.5))
        return self._placed(
            shapely.MultiPolygon(list(parts[shapely.area(parts) > LEAST_WALL * self._places_per_metre**2]))
        )

    @cached_property
    def rooms(self) -> list[FoundRoom]:
        """The spaces between the walls, surest first."""
        maps, side = self._maps, int(CRACK * self._places_per_metre) | 1
        barrier = (np.maximum(maps.wall, maps.opening) if self._is_plan else maps.wall) > LEAST_BARRIER
        closed = ndimage.minimum_filter(ndimage.maximum_filter(barrier, side), side)
        spaces, _ = ndimage.label(np.pad(~closed, 1, constant_values=True))
        # Where a wall was missed, a space runs out of the building. It then ends where the network says outdoors.
        free = ~closed & ((spaces[1:-1, 1:-1] > 1) | (maps.indoors > 0.5))
        spaces, rooms = ndimage.label(ndimage.maximum_filter(ndimage.minimum_filter(free, side), side))[0], []
        by_wall = ndimage.maximum_filter(closed, side)
        for number, window in enumerate(ndimage.find_objects(spaces), 1):
            space = spaces[window] == number
            walled = by_wall[window][space & ~ndimage.binary_erosion(space)].mean()
            if space.sum() > LEAST_ROOM * self._places_per_metre**2 and walled > LEAST_WALLED:
                outline = shapely.Polygon(max(shapely.get_parts(_traced(space)), key=shapely.area).exterior)
                polygon = self._placed(outline, (window[1].start, window[0].start))
                rooms.append(FoundRoom(polygon, float(walled * maps.indoors[window][space].mean())))
        return sorted(rooms, key=lambda room: -room.confidence)

    @property
    def indoor_share(self) -> float:
        """The share of the picture that is inside rooms, closed or not. It tells a section from an elevation."""
        return float(np.mean(self._maps.indoors > 0.5))

    def _placed(self, shape: Shape, corner: tuple[int, int] = (0, 0)) -> Shape:
        return shapely.transform(shapely.simplify(shape, 1.0), lambda points: (points + corner) * FINE * self._stretch)


def _traced(mask: Bools) -> Shape:
    """Return the area of a mask's pixels."""
    rows, ends = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    return shapely.union_all(shapely.box(ends[::2], rows[::2], ends[1::2], rows[::2] + 1))


def find(
    grey: NDArray[np.uint8], pixels_per_metre: float, kind: str, least_confidence: float = SURE, weights: Path = SHIPPED
) -> FoundShapes:
    """Find what one "plan", "elevation" or "section" shows. Its scale may be off by a quarter."""
    scale = PIXELS_PER_METRE[kind] / pixels_per_metre
    width, height = (max(1, round(side * scale)) for side in grey.shape[::-1])
    if width * height > MOST_PIXELS:
        across, down = (side / pixels_per_metre for side in grey.shape[::-1])
        raise InputError(f"At its scale this {kind} is {across:,.0f} by {down:,.0f} m, which is too large to search")
    picture = Image.fromarray(grey) if grey.size else Image.new("L", (1, 1), "white")
    maps = read_maps(np.asarray(picture.resize((width, height), Image.Resampling.HAMMING)), kind, weights)
    stretch, page = np.divide(picture.size, (width, height)), shapely.box(0, 0, width, height)
    openings = [
        FoundOpening("door" if is_door else "window", shapely.transform(polygon, lambda points: points * stretch), sure)
        for is_door, polygon, sure in count_votes(maps, may_turn=kind == "plan")
        if sure >= least_confidence and page.contains(polygon.centroid)
    ]
    return FoundShapes(openings, maps, stretch, PIXELS_PER_METRE[kind] / FINE, kind == "plan")
