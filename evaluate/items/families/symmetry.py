"""Whether a reader can tell which side of a plan an elevation shows.

Two sides are twins unless one has a landmark that the other lacks: something that the plan and the elevation both show,
such as a window, a porch or a step in the wall. Shares are of the facade's length.
"""

import functools
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely

from ..remembering import remembered
from ..sources import IN_WALLS, PlacedTarget, SourceDrawing
from .cuts import Cut, edges_of

SAME_PLACE = 0.025  # a reader who compares by eye does not see a smaller shift
OTHER_LENGTH = 1.25  # the ratio at which the lengths alone tell two facades apart
OTHER_SIDE = 0.5  # the cosine under which two facades face different ways
FREE_STANDING = ("stair", "ramp", "column", "chimney", "railing")
PORCH_PARTS = ("slab", "roof")  # landmarks only outside the walls
MOSTLY_IN_VIEW = 0.5  # of its area
THINNEST = 0.004  # of the elevation's long side; anything thinner, such as a window seen from its edge, is one line
PROFILE_SAMPLES = 200
SLIGHT_STEP = 0.02  # the depth of a step in the wall that a reader may notice
PLAIN_STEP = 0.04  # the depth of one that every reader notices


class Landmark(NamedTuple):
    """Something on one side of a plan. Its ends are measured from the facade's middle, as seen from outside."""

    kind: str
    left: float
    right: float
    is_plain: bool  # every reader sees it. Only these tell two sides apart, but any may be a counterpart


def can_relate(plan: SourceDrawing, other: SourceDrawing) -> bool:
    """Tell whether a reader can know from where a section or an elevation sees this plan."""
    if "names" in other.drawing.may_tell:
        plan.source.remark(f"a tag in {other.id} may name its elements")
        return False
    if other.id not in plan.lines:  # an annotator need not draw the lines
        return not plan.source.is_ifc
    if other.drawing.kind == "section":  # `cut_line` shows it
        return plan.lines[other.id].allowed
    if other.id in twin_facades(plan):
        plan.source.remark(f"symmetry: {other.id} fits two sides of a plan")
        return False
    return True


def face_different_ways(first: PlacedTarget, second: PlacedTarget) -> bool:
    """Tell whether two facades are different sides of the building."""
    return bool(Cut.of(first).looks @ Cut.of(second).looks < OTHER_SIDE)


@remembered
def twin_facades(plan: SourceDrawing) -> frozenset[str]:
    """Return the ids of the elevations whose side of this plan looks like another side."""
    facades = [line for line in plan.lines.values() if line.target.kind == "facade" and line.shape.length]
    landmarks = functools.cache(lambda facade: _element_landmarks(facade) + _wall_steps(facade))
    twins = set()
    for first, second in combinations(facades, 2):
        lengths = (first.shape.length, second.shape.length)
        if not face_different_ways(first, second) or max(lengths) > OTHER_LENGTH * min(lengths):
            continue
        if _all_recur(landmarks(first), landmarks(second)) and _all_recur(landmarks(second), landmarks(first)):
            twins |= {first.entity_id, second.entity_id}
    return frozenset(twins)


def _all_recur(landmarks: list[Landmark], others: list[Landmark]) -> bool:
    return all(
        any(
            other.kind == kind and abs(other.left - left) < SAME_PLACE and abs(other.right - right) < SAME_PLACE
            for other in others
        )
        for kind, left, right, is_plain in landmarks
        if is_plain
    )


def _element_landmarks(facade: PlacedTarget) -> list[Landmark]:
    plan, line = facade.sheet, Cut.of(facade)
    elevation = plan.source.all_sheets[facade.entity_id]
    inside = _inside_the_walls(plan)
    landmarks = []
    for entity_id, element in plan.elements.items():
        if entity_id not in elevation.elements or not _can_be_a_landmark(element, inside):
            continue
        along, _ = line.along_and_ahead(shapely.get_coordinates(element.outline))
        left, right = along.min() / facade.shape.length, along.max() / facade.shape.length
        kind = "window" if element.category == "panel" else element.category  # both are glass to a reader
        is_plain = element.allowed and not element.is_misleading and _is_plain(elevation.elements[entity_id])
        landmarks.append(Landmark(kind, left, right, is_plain))
    return landmarks


@remembered
def _inside_the_walls(plan: SourceDrawing) -> shapely.Geometry:
    return plan.walls.convex_hull


def _can_be_a_landmark(element: PlacedTarget, inside_the_walls: shapely.Geometry) -> bool:
    if element.category in IN_WALLS:
        return element.cut is not False
    if element.category in FREE_STANDING:  # a cut column that touches a wall is drawn as a part of it
        return not (element.cut and element.sheet.walls.intersects(element.shape))
    return element.category in PORCH_PARTS and not shapely.intersects_xy(inside_the_walls, *element.centre)


def _is_plain(seen: PlacedTarget) -> bool:
    visibility = seen.target.visibility
    if not seen.allowed or seen.is_misleading or visibility is None:
        return False
    if visibility.fraction is None:  # annotators mark only what they see plainly
        return True
    return visibility.fraction > MOSTLY_IN_VIEW and bool(seen.size.min() > THINNEST * seen.sheet.long_side)


def _wall_steps(facade: PlacedTarget) -> list[Landmark]:
    """Return the corners where the nearest wall steps forward or back. The elevation has an upright line at each."""
    if facade.sheet.walls.is_empty:
        return []
    along, ahead = Cut.of(facade).along_and_ahead(edges_of(facade.sheet, "wall"))
    along, ahead = along / facade.shape.length, ahead / facade.shape.length
    places = ((np.arange(PROFILE_SAMPLES) + 0.5) / PROFILE_SAMPLES - 0.5)[:, None]
    sample, edge = np.nonzero((along[0] < places) != (along[1] < places))
    share = (places[sample, 0] - along[0, edge]) / (along[1, edge] - along[0, edge])
    depths = ahead[0, edge] + share * (ahead[1, edge] - ahead[0, edge])
    is_main = not facade.sheet.source.all_sheets[facade.entity_id].drawing.supplementary
    in_view = is_main | (depths > -SLIGHT_STEP)  # the viewer of a courtyard's facade has walls behind them
    nearest = np.full(PROFILE_SAMPLES, 1.0)  # where no wall is met, the view goes as deep as the facade is long
    np.minimum.at(nearest, sample[in_view], depths[in_view])
    steps = np.abs(np.diff(nearest))
    return [
        Landmark("step", places[k, 0], places[k, 0], bool(steps[k] > PLAIN_STEP))
        for k in np.flatnonzero(steps > SLIGHT_STEP)
        if abs(places[k, 0]) < 0.5 - SAME_PLACE  # the building's own corners are on every side
    ]
