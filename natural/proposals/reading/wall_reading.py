"""Reading a vector plan or section: its walls, its rooms, its outline, and its windows and doors.

No PDF says which pen draws the walls, and often several do. So each heavy pen is tried, and their findings are merged.
"""

from dataclasses import dataclass
from functools import cached_property

import shapely

from ifc2sheets.arrays import Shape
from ifc2sheets.rectangles import XY, Rectangle

from ...documents.page_content import PageContent
from ...documents.vectors import PageVectors
from ...interpret.extents import OUTDOORS
from .openings import find_swings, shut_leaves, word_of_gap
from .rooms import NamedSpace, RoomName, overlaps, rooms_in
from .walls import CutWalls, wall_pens

ENCLOSED = 0.5  # of a plan's room names, which its footprint must hold
STRAY_WALLS = 0.1  # of the walls' area, which chimneys and posts outside the footprint may have


@dataclass(frozen=True)
class WallReading:
    """What the heavy lines of a drawing show."""

    walls: CutWalls
    rooms: list[NamedSpace]
    footprint: Shape
    """Empty if the walls enclose no building."""
    openings: list[tuple[str, Shape]]
    """The word and the outline of each window and door of a plan."""
    indoors: list[XY]
    """Where the names of the rooms inside the building are lettered."""

    @cached_property
    def is_closed(self) -> bool:
        """Whether the footprint holds all lettered rooms or, with none, most walls. If not, it lacks a part."""
        if self.footprint.is_empty:
            return False
        if self.indoors:
            return all(shapely.contains_xy(self.footprint, *xy) for xy in self.indoors)
        return bool((self.walls.solids - self.footprint).area < STRAY_WALLS * self.walls.solids.area)


def read_walls(
    content: PageContent, box: Rectangle, names: list[RoomName], metre: float, is_section: bool
) -> WallReading | None:
    """Read the drawing in a box, or return None if it has no lines. `metre` is a metre's length in points."""
    paths = content.vectors.inside(box)
    vectors = PageVectors(paths)
    swings = [] if is_section else find_swings(paths, metre)
    indoors = [name.box.middle for name in names if not OUTDOORS.search(name.text)]
    readings, spaces_of = [], {}
    for pen in wall_pens(paths):
        walls = CutWalls(vectors, pen, metre, is_section)
        spaces_of[walls] = spaces = walls.spaces(shut_leaves(swings, walls))
        readings.append(
            WallReading(walls, rooms_in(spaces, names, [], metre, []), walls.footprint(spaces), [], indoors)
        )
    if not readings:
        return None
    footprint = _footprint(readings, indoors)
    for reading in [] if is_section else readings:
        for gap in reading.walls.gaps:
            if word := word_of_gap(gap, swings, content.vectors, footprint, metre):
                reading.openings.append((word, gap.outline))
    walls = max(readings, key=lambda reading: len(reading.openings) or len(reading.rooms)).walls
    rooms, openings = _merged_rooms(readings), _merged_openings(readings)
    doors = [outline for word, outline in openings if word == "door"]
    indoor_spaces = [space for space in spaces_of[walls] if footprint.contains(space.point_on_surface())]
    rooms = rooms_in(indoor_spaces, names, doors, metre, rooms)
    return WallReading(walls, rooms, footprint, openings, indoors)


def _footprint(readings: list[WallReading], indoors: list[XY]) -> Shape:
    """Return the footprint that holds the most rooms, of the heaviest such pen. Lighter pens also draw decks."""
    footprints = [reading.footprint for reading in readings if reading.footprint]
    counts = [sum(shapely.contains_xy(footprint, *place) for place in indoors) for footprint in footprints]
    if not counts or max(counts) < ENCLOSED * len(indoors):
        return shapely.Polygon()
    return footprints[counts.index(max(counts))]


def _overlaps(shape: Shape, others: list[Shape]) -> bool:
    return any(overlaps(shape, other) for other in others)


def _merged_rooms(readings: list[WallReading]) -> list[NamedSpace]:
    """Keep the spaces that have one name before those that have two, and a heavy pen's before a light one's."""
    kept: list[NamedSpace] = []
    for names, area in sorted((room for reading in readings for room in reading.rooms), key=lambda room: len(room[0])):
        if not _overlaps(area, [other for _, other in kept]):
            kept.append((names, area))
    return kept


def _merged_openings(readings: list[WallReading]) -> list[tuple[str, Shape]]:
    kept: list[tuple[str, Shape]] = []
    for reading in sorted(readings, key=lambda reading: -len(reading.openings)):
        kept += [opening for opening in reading.openings if not _overlaps(opening[1], [other for _, other in kept])]
    return kept
