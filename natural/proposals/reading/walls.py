"""The walls that a plan or a section cuts, found from its heavy lines and dark fills."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ifc2sheets.arrays import Floats, Shape, object_array

from ...documents.vectors import PageVectors, VectorPath, segments_of
from ...interpret.fitting import right_of
from .morphology import SquareBrush

# Lengths are in metres of the building.
THICKEST_WALL = 0.5  # two heavy lines this near to each other are the faces of one wall
THINNEST_WALL = 0.06  # anything thinner is a line
LINE_WIDTH = 0.006  # that a single line is given, so that it still bounds a room
SHORTEST_RUN = 0.45  # heavy lines that join no others and are shorter are dashes, ticks and arrows
SMOOTHING = 0.015  # by which lines that are meant to meet may miss each other
NARROWEST_GAP = 0.45  # a narrower one is a duct or a flaw of the drawing
WIDEST_GAP = 5.0  # between two ends of walls, as for a garage door
WIDEST_DOOR = 1.3  # from the end of a wall to the side of another
HIGHEST_DOOR = 3.0  # from a lintel to the floor, in a section
NARROWEST_WING = 1.6  # chimneys and piers that stand out from a facade are narrower
SQUARE_CORNER = math.cos(math.radians(25))
MAIN_PART = 0.2  # of the largest enclosed part; smaller ones are sheds and symbols
MOST_HEAVY = 0.5  # of all the length of line; with more, a pen is not the heavy one
MOST_PENS = 4  # that are tried; each costs a reading of the whole drawing
MOST_PATHS = 20_000  # heavy ones in a drawing; more are a hatch pattern
BESIDE_WALL = 0.08  # by which a window's frame may stand out from its wall
FEWEST_PANE_LINES = 3  # a sill's two edges and the glass; a threshold has two
SPANNING = 0.7  # of a gap's width, which such a line covers
SAME_LINE = 0.1  # points between two pieces of one such line
SLIVER = 0.01  # of a gap's area, which it may share with another


def wall_pens(paths: list[VectorPath]) -> list[float]:
    """Return the pen widths from which on a line may be a cut wall's, the heaviest first."""
    lengths = Counter[float]()
    for path in paths:
        if path.pen is not None and not path.is_dashed:
            lengths[math.floor(path.pen * 100) / 100] += round(path.line.length)
    pens = sorted(lengths, reverse=True)
    shares = np.cumsum([lengths[pen] for pen in pens]) / max(lengths.total(), 1)
    heavy = [pen for pen, share in zip(pens, shares, strict=True) if share <= MOST_HEAVY] or [math.inf]  # only fills
    return sorted(sorted(heavy, key=lengths.__getitem__)[-MOST_PENS:], reverse=True)


@dataclass(frozen=True, eq=False)
class WallGap:
    """A stretch where a wall stops and goes on: a window, a door or a passage."""

    jamb: Floats
    """(2, 2): the two corners of the wall's end at which it starts."""
    across: Floats
    """From that jamb to the other."""

    @cached_property
    def outline(self) -> Shape:
        """From jamb to jamb, and from face to face."""
        return shapely.Polygon([*self.jamb, *(self.jamb[::-1] + self.across)])

    @property
    def width(self) -> float:
        """The distance between the jambs."""
        return math.hypot(*self.across)

    @property
    def middle(self) -> Floats:
        """The middle of its outline."""
        middle: Floats = self.jamb.mean(axis=0) + self.across / 2
        return middle

    @property
    def normal(self) -> Floats:
        """A unit vector that leads through the wall."""
        return right_of(self.across / self.width)

    @property
    def half_depth(self) -> float:
        """Half of the wall's thickness."""
        return math.dist(*self.jamb) / 2

    def is_glazed(self, vectors: PageVectors, metre: float) -> bool:
        """Return whether several lines run from jamb to jamb, one of them between the wall's faces."""
        near = vectors.near(self.outline, BESIDE_WALL * metre)
        segments = segments_of([path for path in near if path.pen is not None and not path.is_dashed]) - self.middle
        offsets = segments @ self.normal
        places = np.clip(segments @ self.across / self.width, -self.width / 2, self.width / 2)
        in_wall = np.abs(offsets[:, 0]) < self.half_depth + BESIDE_WALL * metre
        is_along = (np.ptp(offsets, axis=1) < SAME_LINE) & in_wall
        rows, row = np.unique((offsets[is_along, 0] / SAME_LINE).round() * SAME_LINE, return_inverse=True)
        spanning = rows[np.bincount(row, np.ptp(places[is_along], axis=1), len(rows)) > SPANNING * self.width]
        return len(spanning) >= FEWEST_PANE_LINES and bool((np.abs(spanning) < self.half_depth - SAME_LINE).any())


class CutWalls:
    """The walls of one drawing, if its walls are drawn with a given pen or a heavier one."""

    def __init__(self, vectors: PageVectors, pen: float, metre: float, is_section: bool) -> None:
        """`metre` is the length on the page, in points, of a metre of the building."""
        self.vectors, self.metre, self.is_section = vectors, metre, is_section
        paths = vectors.paths
        heavy = [path.line for path in paths if (path.pen or 0) >= pen and not path.is_dashed and path.fill is None]
        heavy += [path.line for path in paths if path.fill is not None and ((path.pen or 0) >= pen or path.is_dark)]
        lines = self._without_dashes(heavy if len(heavy) <= MOST_PATHS else [])
        reach = THICKEST_WALL / 2 * metre
        self.brush = SquareBrush.along(lines)
        self.linework = self.brush.shrunk(self.brush.stroke(lines, reach), reach - LINE_WIDTH / 2 * metre)
        """All the heavy lines, with the space between the faces of each wall filled."""
        self.solids = self.brush.opened(self.linework, THINNEST_WALL / 2 * metre).simplify(SMOOTHING * metre)

    def _without_dashes(self, lines: list[Shape]) -> Shape:
        pieces = object_array(lines)
        widened = shapely.buffer(pieces, SMOOTHING * self.metre, cap_style="square", join_style="bevel")
        touching = shapely.get_parts(shapely.union_all(widened))
        is_long = 2 * shapely.minimum_bounding_radius(touching) > SHORTEST_RUN * self.metre
        is_ring = shapely.get_num_interior_rings(touching) > 0  # a short pier between two windows
        kept = shapely.STRtree(pieces).query(touching[is_long | is_ring], "intersects")[1]
        return pieces[np.unique(kept)]

    def _ends(self) -> list[tuple[Floats, Floats]]:
        """Return the two corners of each end of a wall, and the unit vector that points out of it."""
        ends = []
        for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(self.solids))):
            corners = shapely.get_coordinates(ring)
            edges = np.diff(corners, axis=0)
            lengths = np.hypot(*edges.T)
            along = edges / np.maximum(lengths, 1e-9)[:, None]
            outward = along[:, ::-1] * (1, -1)
            arrives = (np.roll(along, 1, axis=0) * outward).sum(axis=1) > SQUARE_CORNER
            leaves = (np.roll(along, -1, axis=0) * outward).sum(axis=1) < -SQUARE_CORNER
            is_short = lengths <= THICKEST_WALL * self.metre
            ends += [
                (corners[index : index + 2], outward[index]) for index in np.flatnonzero(arrives & leaves & is_short)
            ]
        return ends

    @cached_property
    def gaps(self) -> list[WallGap]:
        """The gaps from the end of a wall to another end, or, if short or glazed, to the side of another wall."""
        ends = self._ends()
        jambs = shapely.STRtree(object_array([shapely.LineString(corners) for corners, _ in ends]))
        to_side = (HIGHEST_DOOR if self.is_section else WIDEST_DOOR) * self.metre
        gaps: list[WallGap] = []
        for corners, outward in ends:
            if self.is_section and abs(outward[1]) < SQUARE_CORNER:
                continue  # only the gaps in walls matter, not those in floors
            start = corners.mean(axis=0)
            ray = shapely.LineString(
                [start + outward * THINNEST_WALL * self.metre, start + outward * WIDEST_GAP * self.metre]
            )
            hits = shapely.get_coordinates(ray & self.solids)
            if not len(hits):
                continue
            width = float(((hits - start) @ outward).min())
            meets_an_end = len(jambs.query(shapely.Point(start + outward * width), "dwithin", SMOOTHING * self.metre))
            gap = WallGap(corners, outward * width)
            if width >= NARROWEST_GAP * self.metre and (
                meets_an_end or width <= to_side or self._is_corner_window(gap)
            ):
                gaps.append(gap)
        kept: list[WallGap] = []
        for gap in sorted(gaps, key=lambda gap: gap.width):  # each is found from both ends, and two may cross
            if not any((gap.outline & other.outline).area > SLIVER * gap.outline.area for other in kept):
                kept.append(gap)
        return kept

    def _is_corner_window(self, gap: WallGap) -> bool:
        """Return whether a gap is glazed, goes on from a wall and not from a post, and is no strip of floor boards."""
        backward = -gap.across / gap.width * self.metre
        behind = shapely.LineString(gap.jamb.mean(axis=0) + np.outer((THICKEST_WALL, WIDEST_GAP), backward))
        if not (self.solids.intersects(behind) and gap.is_glazed(self.vectors, self.metre)):
            return False
        step = gap.normal * 2 * (gap.half_depth + BESIDE_WALL * self.metre)
        return not any(
            WallGap(gap.jamb + side, gap.across).is_glazed(self.vectors, self.metre) for side in (step, -step)
        )

    def spaces(self, closures: list[Shape]) -> list[Shape]:
        """Return the spaces that the walls enclose once their gaps, and these lines too, are closed."""
        plugs = [gap.outline for gap in self.gaps] + closures
        sealed = shapely.union_all(
            [self.linework, *shapely.buffer(object_array(plugs), SMOOTHING * self.metre, join_style="mitre")]
        )
        return [shapely.Polygon(ring) for part in shapely.get_parts(sealed) if part.area for ring in part.interiors]

    def footprint(self, spaces: list[Shape]) -> Shape:
        """Return the outline of the building around these spaces, without its chimneys. It may be empty."""
        whole = self.brush.closed(
            shapely.union_all([self.solids, *spaces, *(gap.outline for gap in self.gaps)]), THINNEST_WALL * self.metre
        )
        filled = shapely.union_all([shapely.Polygon(part.exterior) for part in shapely.get_parts(whole)])
        reach = NARROWEST_WING / 2 * self.metre
        # The brush cannot enter the sharp corner of a slanting wall, and a mitred buffer can.
        with_corners = filled.buffer(-reach, join_style="mitre").buffer(reach, join_style="mitre") & filled
        parts = shapely.get_parts(self.brush.opened(filled, reach) | with_corners)
        areas = shapely.area(parts)
        return shapely.union_all(parts[areas > MAIN_PART * areas.max(initial=0)])
