"""The small circles of a page, however their arcs are split into paths and whatever crosses them."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from ifc2sheets.arrays import Floats, Shape

from .vectors import PageVectors, VectorPath, points_of

SMALLEST, LARGEST = 4.0, 40.0  # points of radius: from a window's tag to a north arrow
ROUNDNESS = 0.02  # of its radius, by which an arc may stray from a circle
SAME_CIRCLE = 0.5  # points by which the middles and radii of its arcs differ
FEWEST_POINTS = 6  # the corners of a rectangle also lie on a circle
WIDEST_STEP = math.radians(40)  # between two points of an arc; a hexagon's are farther apart
SECTORS = 8  # which a whole circle all reaches; a door's swing or a rounded corner does not


@dataclass(frozen=True, eq=False)
class Circle:
    """A circle, and the paths that draw it."""

    disc: Shape
    paths: list[VectorPath]


def find_circles(vectors: PageVectors) -> list[Circle]:
    """Return the stroked circles that have the size of a symbol."""
    arcs = [(fit, points, paths) for points, paths in _runs(vectors.paths) if (fit := _fit(points)) is not None]
    if not arcs:
        return []
    tree, circles = KDTree([fit for fit, _, _ in arcs]), []
    done: set[int] = set()
    for index, (fit, _, _) in enumerate(arcs):
        if index in done:
            continue
        same = sorted(tree.query_ball_point(fit, SAME_CIRCLE))
        done.update(same)
        x, y = (np.vstack([arcs[other][1] for other in same]) - fit[:2]).T
        if len(set(np.floor(np.arctan2(y, x) / math.tau * SECTORS) % SECTORS)) == SECTORS:
            paths = [path for other in same for path in arcs[other][2]]
            circles.append(Circle(shapely.Point(fit[:2]).buffer(fit[2]), paths))
    return circles


def _runs(paths: list[VectorPath]) -> list[tuple[Floats, list[VectorPath]]]:
    """Return the points of each short stroke. Some programs write each piece of an arc as a path; those are joined."""
    runs: list[tuple[list[list[float]], list[VectorPath]]] = []
    lengths = shapely.length([path.line for path in paths]).tolist()
    for path, points, length in zip(paths, points_of(paths), lengths, strict=True):
        if path.pen is None or length >= 1.1 * math.tau * LARGEST:
            continue
        is_piece = len(points) == 2 and length < WIDEST_STEP * LARGEST / 2
        if is_piece and runs and runs[-1][0][-1] == points[0] != runs[-1][0][0]:
            runs[-1][0].append(points[1])
            runs[-1][1].append(path)
        else:
            runs.append((points, [path]))
    return [(np.array(points), pieces) for points, pieces in runs if len(points) >= FEWEST_POINTS]


def _fit(points: Floats) -> Floats | None:
    """Return the x, y and radius of the circle that some points follow, if they do."""
    local = points - points[0]
    middle = np.linalg.lstsq(np.column_stack([2 * local, np.ones(len(local))]), (local**2).sum(axis=1))[0][:2]
    radii = np.hypot(*(local - middle).T)
    radius, longest_step = radii.mean(), np.hypot(*np.diff(points, axis=0).T).max()
    if SMALLEST < radius < LARGEST and radii.std() < ROUNDNESS * radius and longest_step < WIDEST_STEP * radius:
        return np.array([*(points[0] + middle), radius])
    return None
