"""The plans, sections and elevations of a set, and what can be read from each of them alone."""

import math
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
import shapely
from shapely.affinity import rotate

from ifc2sheets.arrays import Floats, Shape
from ifc2sheets.rectangles import Rectangle

from ...annotations.labels import Label
from ...documents.page_content import PageContent
from ...documents.sheets import Sheets
from .marks import DrawnGridLine, ViewMark, find_grid_lines, find_view_marks, sheet_key
from .pixels import SAME_AXIS, PixelReading, SeenOpening, axes_of, footprint_of
from .rectangles import ViewLinework
from .rooms import NamedSpace, RoomName, find_room_names, rooms_in
from .wall_reading import WallReading, read_walls

AROUND_CROP = 0.3  # of a crop's longer side, within which its marks and the bubbles of its grid lines lie
AROUND_WALLS = 0.8  # metres
WOBBLE = 0.3  # metres by which the finder may miss a wall's face
LEAST_WALLS = 1.0  # square metres of a run of walls; an opening that is near none is a part of a symbol
ENCLOSING = 2.0  # times their own area, which walls around a room fill
MOST_ROOF = 0.35  # of a footprint; if more lies beyond the finder's walls, the finder has missed some
LETTERED, NO_RECTANGLE = 0.15, 0.95  # of a tag, which its text fills, and of its box, which its outline fills
SIZES = 2.0, 200.0  # metres along a crop; outside these, its scale is wrong or it shows no building


@dataclass(eq=False)
class SheetDrawing:
    """One drawing on its sheet."""

    label: Label
    sheets: Sheets
    page: int
    box: Rectangle
    metre: float | None = None
    """The length on the sheet of a metre of the building."""
    is_scale_stated: bool = False
    """False if only the doors tell it, and then it is rough."""
    number: str | None = None
    sheet: str | None = None
    neighbours: list[Rectangle] = field(default_factory=list)
    """The other drawings on its sheet."""
    known_rooms: frozenset[str] = frozenset()
    """The names of the plans' rooms, in lower case. A section letters them with no number or area."""

    @property
    def kind(self) -> str:
        """The word of its label: plan, section or elevation."""
        return self.label.word

    @property
    def content(self) -> PageContent:
        """The text and the paths of its page."""
        return self.sheets.content(self.page)

    @cached_property
    def marks(self) -> list[ViewMark]:
        """The marks of sections and elevations that are nearer to it than to any other drawing."""
        reach = AROUND_CROP * max(self.box.width, self.box.height)
        places = ((mark, Rectangle(*mark.middle, *mark.middle)) for mark in find_view_marks(self.content))
        return [
            mark for mark, at in places if self.box.gap(at) <= min([reach, *(box.gap(at) for box in self.neighbours)])
        ]

    @cached_property
    def grid_lines(self) -> list[DrawnGridLine]:
        """The grid lines that run through it."""
        reach = AROUND_CROP * max(self.box.width, self.box.height)
        return find_grid_lines(self.content, self.box.grown(reach), self.box, self.neighbours)

    @cached_property
    def room_names(self) -> list[RoomName]:
        """The names of rooms that are lettered in it."""
        return find_room_names(self.content.lines_in(self.box), self.known_rooms)

    @cached_property
    def pixels(self) -> PixelReading | None:
        """What the finder sees. None without a likely scale."""
        if self.metre is None or not SIZES[0] < max(self.box.width, self.box.height) / self.metre < SIZES[1]:
            return None
        return PixelReading(self.sheets, self.page, self.box, self.metre, self.kind)

    @cached_property
    def heavy_lines(self) -> WallReading | None:
        """What the pens of a vector plan or section show."""
        if self.kind == "elevation" or not (self.pixels and self.metre):
            return None
        return read_walls(self.content, self.box, self.room_names, self.metre, self.kind == "section")

    @cached_property
    def linework(self) -> ViewLinework:
        """The upright and the level lines of a vector view."""
        return ViewLinework(self.content.vectors.near(shapely.box(*self.box), 0))

    @cached_property
    def openings(self) -> list[SeenOpening]:
        """Its windows and doors, doubtful ones too. What is already marked takes the place of what was found there."""
        exact = (
            [SeenOpening(*found) for found in self.heavy_lines.openings]
            if self.kind == "plan" and self.heavy_lines
            else []
        )
        seen = [one for one in self.pixels.openings if not self._is_tag(one.outline)] if self.pixels else []
        if self.kind == "plan" and self.pixels and self.metre:
            walls = shapely.get_parts(self.pixels.walls)
            walls = walls[shapely.area(walls) > LEAST_WALLS * self.metre**2]
            seen = [one for one in seen if shapely.dwithin(walls, one.outline, AROUND_WALLS * self.metre).any()]
        return exact + [opening for opening in seen if not any(opening.is_at(other.outline) for other in exact)]

    def _is_tag(self, outline: Shape) -> bool:
        """A row of tags over windows looks like their transoms. A rectangle may be a small window with a text in it."""
        texts = self.content.lines_in(Rectangle(*outline.bounds).grown(1))
        return any(line.box.area > LETTERED * outline.area for line in texts) and any(
            tag.outline.area < NO_RECTANGLE * tag.box.area and 2 * (tag.outline & outline).area > outline.area
            for tag in self.content.tags
            if outline.envelope.intersects(tag.outline)
        )

    @cached_property
    def _seen_walls(self) -> Shape:
        """The walls that the finder sees in a plan, without the edges of roofs and decks that it takes for some."""
        if not self.pixels:
            return shapely.Polygon()
        parts = shapely.get_parts(self.pixels.walls)
        holds_opening = [any(one.is_sure and part.intersects(one.outline) for one in self.openings) for part in parts]
        is_main = (shapely.area(parts) == shapely.area(parts).max(initial=0)) | np.array(holds_opening, bool)
        is_main |= shapely.area(shapely.polygons(shapely.get_exterior_ring(parts))) > ENCLOSING * shapely.area(parts)
        hull = shapely.multipolygons(parts[is_main]).convex_hull.buffer(AROUND_WALLS * self.pixels.metre)
        return shapely.multipolygons(parts[2 * shapely.area(shapely.intersection(parts, hull)) > shapely.area(parts)])

    @cached_property
    def _drawn_footprint(self) -> Shape | None:
        """What heavy pens enclose. They also draw the edges of roofs, which the finder's walls leave out."""
        if not (self.heavy_lines and self.heavy_lines.is_closed and self.metre):
            return None
        drawn, degrees = self.heavy_lines.footprint, self.heavy_lines.walls.brush.degrees
        seen = rotate(rotate(self._seen_walls, -degrees, (0, 0)).envelope, degrees, (0, 0))
        beyond = drawn - seen.buffer(WOBBLE * self.metre, join_style="mitre")
        has_more = any(shapely.contains_xy(beyond, *place) for place in self.heavy_lines.indoors) or any(
            beyond.intersects(outline) for _, outline in self.heavy_lines.openings
        )
        return drawn if has_more or not 0 < beyond.area < MOST_ROOF * drawn.area else drawn & seen

    @cached_property
    def walls(self) -> Shape:
        """The walls that a plan cuts."""
        if not (self.footprint and self.metre):
            return self._seen_walls
        if not (self.heavy_lines and self._drawn_footprint):
            return self._seen_walls & self.footprint.buffer(WOBBLE * self.metre, join_style="mitre")
        outline = self._drawn_footprint.boundary.buffer(0.01, join_style="mitre")
        return (self.heavy_lines.walls.solids & self._drawn_footprint) | outline

    @cached_property
    def footprint(self) -> Shape | None:
        """What a plan's walls enclose, without chimneys. None if they do not close."""
        outlines = [opening.outline for opening in self.openings if opening.is_sure]
        return self._drawn_footprint or (footprint_of(self._seen_walls, outlines, self.metre) if self.metre else None)

    @property
    def building(self) -> Shape:
        """The footprint or, where the walls do not close, those walls."""
        return self.footprint or self.walls

    @property
    def occupied(self) -> Rectangle:
        """The box that a plan's crop must hold: its walls, its openings and its rooms' names, with a margin."""
        shapes = [
            self.walls,
            self._seen_walls or self.walls,
            *(opening.outline for opening in self.openings if opening.is_sure),
        ]
        box = Rectangle.around([*(shape.bounds for shape in shapes), *(name.box for name in self.room_names)])
        left, top, right, bottom = box.grown(AROUND_WALLS * (self.metre or 0))
        return Rectangle(
            max(left, self.box.left), max(top, self.box.top), min(right, self.box.right), min(bottom, self.box.bottom)
        )

    @cached_property
    def rooms(self) -> list[NamedSpace]:
        """The spaces of a plan or a section, each with the names that are lettered in it."""
        if not (self.pixels and self.metre):
            return []
        doors = [opening.outline for opening in self.openings if opening.word == "door" and opening.is_sure]
        exact = self.heavy_lines.rooms if self.heavy_lines else []
        return rooms_in(self.pixels.spaces, self.room_names, doors, self.metre, exact)

    @cached_property
    def axes(self) -> list[float]:
        """The angles to which a plan's walls are square, the main one first."""
        return axes_of(self.walls)

    def rescale(self, ratio: float) -> None:
        """Take a metre to be longer by this ratio, and forget what was read at the earlier scale."""
        self.metre = self.metre and ratio * self.metre
        for name in set(vars(self)) - {own.name for own in fields(self)}:
            delattr(self, name)

    def squared(self, looks: Floats) -> Floats:
        """Return a direction turned square to this plan's walls if it nearly is, since each scan is a little askew."""
        angle = math.atan2(looks[1], looks[0])
        offsets = ((axis - angle + math.pi / 4) % (math.pi / 2) - math.pi / 4 for axis in self.axes)
        angle += next((offset for offset in offsets if abs(offset) < SAME_AXIS), 0)
        return np.array([math.cos(angle), math.sin(angle)]).round(12)


def drawing_named(mark: ViewMark, views: list[SheetDrawing]) -> SheetDrawing | None:
    """Return the one section or elevation that a mark refers to."""
    if mark.sheet is None:
        found = [view for view in views if view.kind == "section" and mark.number == view.label.name]
    else:
        on_sheet = [view for view in views if view.sheet and sheet_key(view.sheet) == mark.sheet]
        found = [view for view in on_sheet if mark.number in (view.number, view.label.name)]
        if not found and len(on_sheet) == 1 and None in (mark.number, on_sheet[0].number):
            found = on_sheet
    return found[0] if len(found) == 1 else None
