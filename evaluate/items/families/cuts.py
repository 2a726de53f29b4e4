"""Lines across a plan where a section is cut, and whether a reader can tell two of them apart."""

from typing import NamedTuple, TypeAlias

import numpy as np
import shapely

from ifc2sheets.arrays import Floats, Shape, object_array

from ...recipes import LineMark
from ..questions import as_xy
from ..remembering import remembered
from ..sources import IN_WALLS, TOUCHING, PlacedTarget, SourceDrawing

Crossings: TypeAlias = dict[str, Floats]  # for each kind of thing, places from 0 at the left wall to 1 at the right

PLAIN_DIFFERENCE = 0.05  # of the cut's length; a reader who compares by eye sees a wall that is this far off
SWEEP_STEPS = 60
# Shares of the plan's long side:
OVERSHOOT = 0.035  # how far a drawn cut runs past the building
READING_ERROR = 0.006  # how far off a reader may take the line to lie
ROOMS_MARKED = 0.7  # of a published cut must run through marked rooms, before their edges can stand for its walls
ABOUT_BLUE_LINE = "The blue line on the plan is where the section cuts; it looks the way of the blue arrows. "


def right_of(looks: Floats) -> Floats:
    """Return the direction of the viewer's right hand on a plan, where y runs down."""
    return np.array([-looks[1], looks[0]])


class Cut(NamedTuple):
    """An endless line across a plan, with a direction of view."""

    plan: SourceDrawing
    through: Floats
    looks: Floats

    @classmethod
    def of(cls, line: PlacedTarget) -> "Cut":
        """Return the line of a `section_cut` or `facade` target."""
        return cls(line.sheet, line.centre, np.array(line.target.direction))

    def reversed(self) -> "Cut":
        """Return the same line, looking the other way."""
        return self._replace(looks=-self.looks)

    def moved(self, pixels: float) -> "Cut":
        """Return a parallel line that lies further ahead."""
        return self._replace(through=self.through + self.looks * pixels)

    def ends(self) -> Floats:
        """Return its ends just beyond the building, so that no line's length tells where it came from."""
        right = right_of(self.looks)
        reach, margin = (_corners(self.plan) - self.through) @ right, OVERSHOOT * self.plan.long_side
        ends: Floats = self.through + np.outer((reach.min() - margin, reach.max() + margin), right)
        return ends

    def mark(self, arrows: bool = True) -> LineMark:
        """Return the red line that shows it."""
        start, end = map(as_xy, self.ends())
        return LineMark(ends=(start, end), looks=as_xy(self.looks) if arrows else None)

    def sweep(self) -> Floats:
        """Return even moves, in pixels, that take it over the whole building."""
        reach = (_corners(self.plan) - self.through) @ self.looks
        return np.linspace(reach.min(), reach.max(), SWEEP_STEPS + 2)[1:-1]

    def crossings(self, detail: bool = False) -> Crossings:
        """Return where it crosses walls and, with `detail`, openings and stairs. It is empty outside the building."""
        found = {}
        for kind in ("wall", *IN_WALLS, "stair") if detail else ("wall",):
            (start, end), (start_ahead, end_ahead) = self.along_and_ahead(edges_of(self.plan, kind))
            crosses = (start_ahead < 0) != (end_ahead < 0)
            share = start_ahead[crosses] / (start_ahead - end_ahead)[crosses]
            found[kind] = np.sort(start[crosses] + share * (end - start)[crosses])
        walls = found["wall"]
        if len(walls) < 2 or walls[-1] - walls[0] < 1:
            return {}
        return {kind: (places - walls[0]) / (walls[-1] - walls[0]) for kind, places in found.items()}

    def along_and_ahead(self, points: Floats) -> tuple[Floats, Floats]:
        """Return how far to the viewer's right, and how far ahead of the line, (..., 2) points lie."""
        offsets = points - self.through
        return offsets @ right_of(self.looks), offsets @ self.looks


def crossings_differ(first: Crossings, second: Crossings) -> bool:
    """Tell whether one of two cuts plainly crosses something that the other does not."""
    if not first or not second:
        return bool(first or second)
    gaps = (np.abs(first[kind][:, None] - second[kind]) for kind in first)
    return any(gap.min(axis, initial=1).max(initial=0) > PLAIN_DIFFERENCE for gap in gaps for axis in (0, 1))


def is_plainly_false(false_cut: Cut, true_cut: Cut) -> bool:
    """Tell whether a cut crosses other walls than the true one, even if the reader takes either to lie a little off."""
    error = READING_ERROR * true_cut.plan.long_side
    for false_shift, true_shift in ((0, 0), (-error, 0), (error, 0), (0, -error), (0, error)):
        crossings = false_cut.moved(false_shift).crossings()
        if not crossings or not crossings_differ(crossings, true_cut.moved(true_shift).crossings()):
            return False
    return True


def has_known_walls(line: PlacedTarget) -> bool:
    """Tell whether the records say which walls a section's cut crosses. A published plan may have few rooms marked."""
    if line.sheet.walls.is_empty:
        in_rooms = sum(line.shape.intersection(room.shape).length for room in line.sheet.rooms.values())
        if in_rooms < ROOMS_MARKED * line.shape.length:
            return False
    return bool(Cut.of(line).crossings())


def cut_line(plan: SourceDrawing, *others: SourceDrawing) -> tuple[tuple[LineMark, ...], str]:
    """Return the blue line and the sentence that show where a section among the others is cut, as any plan does."""
    for other in others:
        if other.drawing.kind == "section" and other.id in plan.lines:
            return (_blue_line(plan.lines[other.id]),), ABOUT_BLUE_LINE
    return (), ""


@remembered
def _blue_line(line: PlacedTarget) -> LineMark:
    return Cut.of(line).mark().model_copy(update={"colour": "blue"})


@remembered
def _corners(plan: SourceDrawing) -> Floats:
    """Return the corners of a convex outline of the building."""
    if plan.wall_parts:
        shapes = [*plan.wall_parts, *(room.shape for room in plan.rooms.values())]
    else:
        shapes = [target.shape for target in (*plan.lines.values(), *plan.rooms.values(), *plan.elements.values())]
    corners: Floats = shapely.get_coordinates(shapely.GeometryCollection(shapes).convex_hull)
    return corners


@remembered
def edges_of(plan: SourceDrawing, kind: str) -> Floats:
    """Return the (2, n, 2) starts and ends of the edges of a plan's walls, or of its elements of one category."""
    shapes: list[Shape]
    if kind == "wall":  # a published plan has no walls on record, so the edges of its rooms stand for them
        shapes = [room.shape for room in plan.rooms.values()] if plan.walls.is_empty else [plan.walls]
    else:
        elements = (
            element for element in plan.elements.values() if element.category == kind and not element.is_misleading
        )
        shapes = [element.outline.convex_hull for element in elements if element.cut is not False or kind == "stair"]
    rings = shapely.get_rings(shapely.get_parts(shapely.simplify(object_array(shapes), TOUCHING)))
    points, ring_of_point = shapely.get_coordinates(rings, return_index=True)
    edges: Floats = np.stack([points[:-1], points[1:]])[:, ring_of_point[:-1] == ring_of_point[1:]]
    return edges
