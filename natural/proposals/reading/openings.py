"""Telling which gaps in a plan's walls are doors and which are windows."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely

from ifc2sheets.arrays import Floats, Shape

from ...documents.vectors import PageVectors, VectorPath, points_of
from .walls import BESIDE_WALL, CutWalls, WallGap

# Lengths are in metres of the building.
NARROWEST_LEAF, WIDEST_LEAF = 0.4, 1.4  # from a closet's door to a hospital's
AT_JAMB = 0.17  # from a hinge, or from the end of a swing, to the wall
OUTSIDE = 0.3  # beyond a wall's face, where it is tested whether that side is outdoors
WIDEST_WINDOW = 4.0  # a wider one is a curtain wall or a garage door
ROUNDNESS = 0.01  # of its radius, by which a swing may stray from a circle
LEAST_SWING, MOST_SWING = math.radians(20), math.radians(185)
LEAF_SHARES = (0.7, 1.1)  # of a gap's width, which its leaves fill
FEWEST_ARC_POINTS = 4  # any three lie on a circle


@dataclass(frozen=True)
class DoorSwing:
    """The arc of a door's leaf."""

    hinge: Floats
    radius: float
    ends: Floats


def find_swings(paths: list[VectorPath], metre: float) -> list[DoorSwing]:
    """Return the open paths that are arcs of the size of a door's."""
    swings = []
    for line in _joined_strokes(paths):
        if not NARROWEST_LEAF * LEAST_SWING < line.length / metre < WIDEST_LEAF * (MOST_SWING + 2):
            continue
        points = _without_leaf(shapely.get_coordinates(line), metre)
        if len(points) < FEWEST_ARC_POINTS:
            continue
        local = points - points[0]
        solution = np.linalg.lstsq(np.column_stack([2 * local, np.ones(len(local))]), (local**2).sum(axis=1))[0]
        radii = np.hypot(*(local - solution[:2]).T)
        radius = float(radii.mean())
        if NARROWEST_LEAF < radius / metre < WIDEST_LEAF and radii.std() < ROUNDNESS * radius:
            sweep = np.hypot(*np.diff(points, axis=0).T).sum() / radius
            if LEAST_SWING < sweep < MOST_SWING:
                swings.append(DoorSwing(points[0] + solution[:2], radius, points[[0, -1]]))
    return swings


def _joined_strokes(paths: list[VectorPath]) -> list[Shape]:
    """Return the stroked lines. Some programs write each piece of an arc as a path, so those are joined."""
    runs: list[list[list[float]]] = []
    for points in points_of([path for path in paths if path.pen is not None]):
        if runs and len(points) == 2 and runs[-1][-1] in points:
            runs[-1].append(points[1 - points.index(runs[-1][-1])])
        else:
            runs.append(points)
    return [shapely.LineString(run) for run in runs if len(run) > 2]


def _without_leaf(points: Floats, metre: float) -> Floats:
    """Return the longest run of short pieces, since the leaf is often drawn in one path with its arc."""
    long_pieces = np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > NARROWEST_LEAF * metre)
    return max(np.split(points, long_pieces + 1), key=len)


def shut_leaves(swings: list[DoorSwing], walls: CutWalls) -> list[Shape]:
    """Return each door's leaf as it lies when shut. That closes a room where the jambs are too ornate to pair."""
    leaves = []
    for swing in swings:
        if any(_swings_in(swing, gap, walls.metre) and _is_door(gap, swings, walls.metre) for gap in walls.gaps):
            continue
        for end in swing.ends:
            reach = (end - swing.hinge) / swing.radius * AT_JAMB * walls.metre
            on_wall = shapely.dwithin(shapely.points([swing.hinge, end]), walls.solids, AT_JAMB * walls.metre)
            along_wall = walls.solids.dwithin(shapely.Point((swing.hinge + end) / 2), AT_JAMB * walls.metre)
            if on_wall.all() and not along_wall:
                leaf = shapely.LineString([swing.hinge - reach, end + reach])
                leaves.append(leaf.buffer(BESIDE_WALL / 2 * walls.metre, cap_style="flat"))
    return leaves


def _swings_in(swing: DoorSwing, gap: WallGap, metre: float) -> bool:
    jambs = shapely.linestrings([gap.jamb, gap.jamb + gap.across])
    is_hinged = shapely.dwithin(jambs, shapely.Point(swing.hinge), AT_JAMB * metre).any()
    shuts_in_gap = shapely.dwithin(shapely.points(swing.ends), gap.outline, AT_JAMB * metre).any()
    return bool(is_hinged and shuts_in_gap and swing.radius < LEAF_SHARES[1] * gap.width)


def _is_door(gap: WallGap, swings: list[DoorSwing], metre: float) -> bool:
    """Return whether a leaf fills a gap, or two leaves do. An arc beside a wider gap may be a stair's walking line."""
    leaves = [swing for swing in swings if _swings_in(swing, gap, metre)]
    pairs = (pair for pair in combinations(leaves, 2) if math.dist(pair[0].hinge, pair[1].hinge) > gap.width / 2)
    widths = [leaf.radius for leaf in leaves] + [first.radius + second.radius for first, second in pairs]
    return any(LEAF_SHARES[0] < width / gap.width < LEAF_SHARES[1] for width in widths)


def word_of_gap(
    gap: WallGap, swings: list[DoorSwing], vectors: PageVectors, footprint: Shape, metre: float
) -> str | None:
    """Return "door" for a gap with a swing, "window" for a glazed gap in an outer wall, and else None."""
    if _is_door(gap, swings, metre):
        return "door"
    sides = gap.middle + np.outer((1, -1), gap.normal) * (gap.half_depth + OUTSIDE * metre)
    is_in_outer_wall = shapely.contains_xy(footprint, *sides.T).sum() == 1
    return (
        "window" if is_in_outer_wall and gap.width <= WIDEST_WINDOW * metre and gap.is_glazed(vectors, metre) else None
    )
