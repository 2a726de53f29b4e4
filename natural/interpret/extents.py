"""Checking that a cut or a facade runs between the outermost walls, by the shapes and the lines of its plan."""

import functools
import re
from collections.abc import Callable

import numpy as np
import shapely

from ifc2sheets.arrays import Floats, Shape
from ifc2sheets.prose import some

from ..annotations.labels import OPENINGS
from ..documents.sheets import Sheets
from ..documents.vectors import PageVectors, segments_of, straight_pieces
from ..mistakes import Findings
from ..text import quoted
from .fitting import right_of, spans_along
from .layout import DrawingCrop, Mark
from .view_lines import ViewLine

OUTDOORS = re.compile(r"(?i)patio|porch|deck|terra[cs]|balcon|balkon|veranda|loggia|carport|court|garden|yard")
# Shares of the line's length.
SLACK = 0.06  # by which a sill, a bay or a hasty shape may stand out
SHORTEST_WALL = 0.1  # a shorter heavy stroke is a dash or a tick
WALLS_BEFORE = 0.75  # three wall faces that run on toward the viewer for a quarter of it
LEAST_OF_BUILDING = 1 / 3  # of the building's width along it; a cut through one wing is seldom shorter


def check_extents(lines: list[ViewLine], findings: Findings) -> None:
    """Doubt the facades that lie inside the building, and the lines that end inside it."""
    for line in lines:
        if line.direction is None or line.mark.doubt or not line.plan.storey:
            continue
        marks = line.plan.marks_of("room", *OPENINGS)
        indoors = [mark for mark in marks if not mark.doubt and not OUTDOORS.search(mark.label.name)]
        if indoors and (problem := _problem(line, indoors)):
            _doubt(line, problem, findings)


def check_against_walls(
    lines: list[ViewLine], sheets: Sheets, seen_walls: Callable[[DrawingCrop], Shape], findings: Findings
) -> None:
    """Doubt the lines past which a plan's walls go on, though nothing is marked there.

    `seen_walls` gives the walls of a plan whose pens do not tell them, as a scan's.
    """
    seen_walls = functools.cache(seen_walls)
    for line in lines:
        if line.direction is None or line.mark.doubt or not line.plan.storey:
            continue
        faces = _heavy_strokes(line, sheets.content(line.plan.mark.shape.page).vectors)
        if faces is None:
            faces = straight_pieces(shapely.boundary(shapely.get_parts(seen_walls(line.plan))))
        if problem := _walls_past(line, faces):
            _doubt(line, problem, findings)


def _doubt(line: ViewLine, problem: str, findings: Findings) -> None:
    line.mark.doubt = problem
    findings.warn(line.mark.shape, f"{problem}; draw it between the outermost wall faces. No question uses it")


def _heavy_strokes(line: ViewLine, vectors: PageVectors) -> Floats | None:
    """The walls' pen is the heaviest at the line's ends, if the plan has lighter ones."""
    drawn, length = line.mark.geometry, line.mark.geometry.length
    paths = [path for path in vectors.inside(line.plan.mark.geometry.bounds) if path.pen and not path.is_dashed]
    at_ends = set(vectors.near(drawn.boundary, SLACK * length))
    pen = max((path.pen or 0 for path in paths if path in at_ends), default=0)
    if not pen or all((path.pen or 0) >= pen for path in paths):
        return None
    return segments_of([path for path in paths if (path.pen or 0) >= pen])


def _walls_past(line: ViewLine, faces: Floats) -> str | None:
    assert line.direction is not None
    drawn, length = line.mark.geometry, line.mark.geometry.length
    pieces = (faces - drawn.centroid.coords[0]) / length
    across, ahead = np.sort(pieces @ right_of(line.direction)), np.sort(pieces @ line.direction)
    toward_viewer = (np.ptp(ahead, axis=1) > SHORTEST_WALL) & (np.ptp(across, axis=1) < SLACK * np.ptp(ahead, axis=1))
    across, ahead = across[toward_viewer, 0], ahead[toward_viewer]
    crosses = (ahead[:, 0] < 0) & (ahead[:, 1] > 0)
    if line.drawing.kind == "section":
        width = np.ptp([-0.5, 0.5, *across[crosses]])
        return f"it spans only {1 / width:.0%} of the walls in its way" if width > 2 else None
    before = (np.abs(across) < 0.5 + SLACK) & (ahead[:, 0] < -SHORTEST_WALL)
    is_joined = (before & (ahead[:, 1] > -SHORTEST_WALL)).any()
    if is_joined and np.ptp(np.minimum(ahead[before], 0), axis=1).sum() > WALLS_BEFORE and not _holds_openings(line):
        return "it lies inside the building, whose walls go on toward the viewer"
    return None


def _holds_openings(facade: ViewLine) -> bool:
    """Whether its elevation shows an opening that lies in it. Then what stands before it is another wing."""
    in_view, drawn = {mark.label.key for mark in facade.drawing.marks_of(*OPENINGS)}, facade.mark.geometry
    shown = (mark for mark in facade.plan.marks_of(*OPENINGS) if mark.label.key in in_view)
    return any(drawn.dwithin(mark.geometry, SLACK * drawn.length) for mark in shown)


def _problem(line: ViewLine, marks: list[Mark]) -> str | None:
    assert line.direction is not None
    drawn, right = line.mark.geometry, right_of(line.direction)
    middle, length = np.array(drawn.centroid.coords[0]), drawn.length
    shapes = [mark.geometry for mark in marks]
    across = (spans_along(shapes, right) - middle @ right) / length
    ahead = (spans_along(shapes, line.direction) - middle @ line.direction) / length
    is_room = np.array([mark.label.word == "room" for mark in marks])
    far = line.plan.mark.geometry.length
    plane = shapely.LineString([middle - far * right, middle + far * right])
    whole = shapely.GeometryCollection(shapes).convex_hull
    if line.drawing.kind == "section":
        past_ends = plane - drawn.buffer(SLACK * length)
        beyond, width = is_room & shapely.intersects(shapes, past_ends), (plane & whole).length
    else:
        in_view = {mark.label.key for mark in line.drawing.marks_of(*OPENINGS)}
        shown = ~is_room & [mark.label.key in in_view for mark in marks]
        depths = np.where(is_room, ahead[:, 0], ahead[:, 1])  # an opening's shape may take in its swing
        before = (depths < -SLACK) & (across[:, 0] < 0.5) & (across[:, 1] > -0.5)
        if _holds_openings(line):
            before &= shown | (is_room & shapely.intersects(shapes, drawn))
        if before.any():
            return f"it lies inside the building, behind {_listed(marks, before.tolist())}"
        beyond, width = shown & (np.abs(across.mean(axis=1)) > 0.5 + SLACK), np.ptp(across) * length
    if beyond.any():
        return f"it ends short of {_listed(marks, beyond.tolist())}"
    return f"it spans only {length / width:.0%} of the building" if length < LEAST_OF_BUILDING * width else None


def _listed(marks: list[Mark], chosen: list[bool]) -> str:
    return some(quoted(mark.label) for mark, is_chosen in zip(marks, chosen, strict=True) if is_chosen)
