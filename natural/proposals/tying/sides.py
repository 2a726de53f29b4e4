"""From which side an elevation sees the plans, where no mark or grid tells it."""

import math

import numpy as np
from scipy.optimize import linear_sum_assignment

from ifc2sheets.arrays import Floats

from ...interpret.fitting import right_of
from ..reading.drawings import SheetDrawing
from .fits import PlanInView
from .lines import SAME_DIRECTION
from .sights import Sight, sight_of

RATIOS = 1, 2, 1 / 2, 3 / 2, 2 / 3, 4 / 3, 3 / 4  # between the usual scales
MOST_COMPARED = 4  # plans, and elevations, from which that ratio is found
# Merits, in which one opening in its place counts 1.
LEAST_MERIT = 2.0
CONTESTED = 3  # times the usual lead, which a side needs that another elevation takes too
LEAD = 1.5, 0.15  # by which the best side must beat the next: a merit, and a share of its own


def _lead(merit: float) -> float:
    return max(LEAD[0], LEAD[1] * merit)


def choose_sides(
    plans: list[SheetDrawing], elevations: list[SheetDrawing], known: dict[SheetDrawing, Floats]
) -> dict[SheetDrawing, Floats]:
    """Return the direction of each elevation, beyond the `known` ones, whose side is certain.

    Of two sides that fit alike, an elevation takes the one that no other elevation needs.
    """
    plans = [plan for plan in plans if plan.axes]
    unknown = [view for view in elevations if view not in known and view.pixels]
    if not plans or not unknown:
        return {}
    sides, sights = _all_sides(plans)
    merits = np.array([_merits(view, sights) for view in unknown])
    best = merits.max(axis=1, keepdims=True)
    is_taken = np.array([any(looks @ other > SAME_DIRECTION for other in known.values()) for looks in sides])
    # A side that two elevations prefer may only have been read better than its twin.
    is_contested = (np.bincount(merits.argmax(axis=1), minlength=len(sides)) + is_taken > 1)[
        merits.argmax(axis=1), None
    ]
    is_possible = (merits > best - np.vectorize(_lead)(best) * np.where(is_contested, CONTESTED, 1)) & (
        merits > LEAST_MERIT
    )
    is_certain = is_possible.sum(axis=1) == 1
    is_taken |= is_possible[is_certain].any(axis=0)
    chosen = {
        view: sides[row.argmax()] for view, row, certain in zip(unknown, merits, is_certain, strict=True) if certain
    }
    rest = np.flatnonzero(~is_certain & is_possible.any(axis=1))
    for row, side in _by_exclusion(np.where(is_possible & ~is_taken, merits, 0)[rest]).items():
        chosen[unknown[rest[row]]] = sides[side]
    return chosen


def _all_sides(plans: list[SheetDrawing]) -> tuple[Floats, list[list[Sight]]]:
    axes = max(plans, key=lambda plan: plan.walls.area).axes
    angles = [angle + turn * math.pi / 2 for angle in axes for turn in range(4)]
    sides = np.array([(math.cos(angle), math.sin(angle)) for angle in angles]).round(12)
    return sides, [[sight_of(plan, plan.squared(looks)) for plan in plans] for looks in sides]


def _merits(view: SheetDrawing, sights: list[list[Sight]], ratio: float = 1) -> list[float]:
    return [sum(PlanInView(sight, view, ratio).merit for sight in side) for side in sights]


def ratio_of_scales(plans: list[SheetDrawing], elevations: list[SheetDrawing]) -> float:
    """Return how much larger some elevations are drawn than they were taken to be."""
    plans, elevations = [plan for plan in plans if plan.axes], [view for view in elevations if view.pixels]
    if not plans or not elevations:
        return 1
    sights = _all_sides(plans[:MOST_COMPARED])[1]
    merits = [sum(max(_merits(view, sights, ratio)) for view in elevations[:MOST_COMPARED]) for ratio in RATIOS]
    return RATIOS[int(np.argmax(merits))] if max(merits) > merits[0] + _lead(max(merits)) else 1


def _by_exclusion(merits: Floats) -> dict[int, int]:
    """Give each row a column of its own, and return those without which the whole would be clearly worse."""
    rows, columns = linear_sum_assignment(merits, maximize=True)
    chosen = {}
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        without = merits.copy()
        without[row, column] = 0
        loss = merits[rows, columns].sum() - without[linear_sum_assignment(without, maximize=True)].sum()
        if loss > _lead(merits[row, column]):
            chosen[row] = column
    return chosen


def choose_look(view: SheetDrawing, cuts: dict[SheetDrawing, Floats]) -> dict[SheetDrawing, Floats]:
    """Return the direction of a section on each plan that has the two ends of its cut, if that is certain."""
    normals = {plan: right_of((end - start) / math.dist(start, end)) for plan, (start, end) in cuts.items()}
    first = next(iter(normals.values()))
    ways = [{plan: sign * np.sign(normal @ first) * normal for plan, normal in normals.items()} for sign in (1, -1)]
    merits = [
        sum(PlanInView(sight_of(plan, looks, cuts[plan][0] @ looks), view).merit for plan, looks in way.items())
        for way in ways
    ]
    is_certain = max(merits) > LEAST_MERIT and np.ptp(merits) > _lead(max(merits))
    return ways[int(np.argmax(merits))] if is_certain else {}


def is_turned(plan: SheetDrawing, sides: dict[SheetDrawing, Floats]) -> bool:
    """Return whether a plan fits these elevations clearly better if it is turned, as one on a full sheet may be."""
    views = {view: looks for view, looks in sides.items() if view.pixels}
    merits = []
    for _ in range(4):
        merits.append(sum(PlanInView(sight_of(plan, looks), view).merit for view, looks in views.items()))
        views = {view: right_of(looks) for view, looks in views.items()}
    return max(merits) > max(merits[0], LEAST_MERIT) + 2 * _lead(max(merits))
