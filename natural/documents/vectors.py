"""The lines and fills on a PDF page, where the page shows them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from ifc2sheets.arrays import Floats, Shape, object_array
from ifc2sheets.rectangles import XY, Box

from ..geometry import corners

CURVE_STEPS = np.linspace(0, 1, 7)[1:, None]
BEZIER = np.hstack([(1 - CURVE_STEPS) ** (3 - power) * CURVE_STEPS**power for power in range(4)]) * (1, 3, 3, 1)
WHITE, DARK = 0.97, 0.45  # on a scale of lightness from 0 to 1


@dataclass(eq=False, slots=True)
class VectorPath:
    """One unbroken run of the pen, which has some length. Curves are replaced by short straight pieces."""

    line: Shape
    pen: float | None
    """The width of its stroke in points, or None if it is only filled."""
    is_dashed: bool
    fill: float | None
    """The lightness of its fill, or None if it has none."""

    @property
    def points(self) -> Floats:
        """The (n, 2) corners of its line."""
        points: Floats = shapely.get_coordinates(self.line)
        return points

    @property
    def area(self) -> Shape:
        """What it encloses, which is empty for a straight line."""
        points = self.points
        polygon = shapely.Polygon(points if len(points) > 2 else None)
        return shapely.make_valid(polygon, method="structure", keep_collapsed=False)

    @property
    def is_white(self) -> bool:
        """Whether it is filled white, so that it hides what is under it."""
        return self.fill is not None and self.fill >= WHITE

    @property
    def is_dark(self) -> bool:
        """Whether it is filled dark, as cut walls and arrows are."""
        return self.fill is not None and self.fill <= DARK


class PageVectors:
    """The paths of one page, with an index of where they lie."""

    def __init__(self, paths: list[VectorPath]) -> None:
        self.paths = paths
        self._tree = shapely.STRtree(object_array([path.line for path in paths]))

    def inside(self, box: Box) -> list[VectorPath]:
        """Return the paths that lie wholly in a box."""
        return [self.paths[index] for index in np.sort(self._tree.query(shapely.box(*box), "covers"))]

    def near(self, shape: Shape, distance: float) -> list[VectorPath]:
        """Return the paths that come within a distance of a shape."""
        return [self.paths[index] for index in np.sort(self._tree.query(shape, "dwithin", distance))]


def segments_of(paths: list[VectorPath]) -> Floats:
    """Return the (n, 2, 2) ends of the straight pieces of some paths."""
    return straight_pieces(object_array([path.line for path in paths]))


def points_of(paths: list[VectorPath]) -> list[list[list[float]]]:
    """Return the corners of each path as lists, far faster than one path at a time."""
    lines = object_array([path.line for path in paths])
    points, ends = shapely.get_coordinates(lines).tolist(), shapely.get_num_coordinates(lines).cumsum().tolist()
    return [points[start:end] for start, end in pairwise([0, *ends])]


def straight_pieces(lines: Shape) -> Floats:
    """Return the (n, 2, 2) ends of the straight pieces of some lines."""
    points, line = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    ends = np.stack([points[:-1], points[1:]], axis=1)[line[:-1] == line[1:]]
    with_length: Floats = ends[(ends[:, 0] != ends[:, 1]).any(axis=1)]
    return with_length


def page_vectors(page: Any) -> PageVectors:
    """Read the paths of a page that has no markups."""
    runs, styles = [], []
    for drawing in page.get_cdrawings():
        fill = min(drawing["fill"]) if drawing.get("fill") and drawing.get("fill_opacity") else None
        is_stroked = "s" in drawing["type"] and min(drawing.get("color") or (0,)) < WHITE
        style = drawing["width"] if is_stroked else None, not (drawing.get("dashes") or "[]").startswith("[]"), fill
        for run in _runs(drawing):
            runs.append(run)
            styles.append(style)
    if not runs:
        return PageVectors([])
    a, b, c, d, e, f = page.rotation_matrix
    points = np.array([point for run in runs for point in run]) @ np.array([[a, b], [c, d]]) + (e, f)
    lines = shapely.linestrings(points, indices=np.repeat(np.arange(len(runs)), list(map(len, runs))))
    # A dot is written as a line of no length. That is no valid geometry, and it bounds nothing.
    paths = zip(lines.tolist(), styles, shapely.is_valid(lines).tolist(), strict=True)
    return PageVectors([VectorPath(line, *style) for line, style, is_valid in paths if is_valid])


def _runs(drawing: dict[str, Any]) -> list[list[XY]]:
    runs: list[list[XY]] = []
    for kind, *values in drawing["items"]:
        if kind == "re":
            points = list(corners(*values[0]))
            runs.append([*points, points[0]])
        elif kind == "qu":
            runs.append([values[0][corner] for corner in (0, 1, 3, 2, 0)])
        else:
            if not runs or runs[-1][-1] != values[0]:
                runs.append([values[0]])
            runs[-1] += [values[1]] if kind == "l" else [*map(tuple, (BEZIER @ values)[:-1].tolist()), values[-1]]
    if runs and drawing.get("closePath"):
        runs[-1].append(runs[-1][0])
    return runs
