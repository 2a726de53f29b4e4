"""Pairing the openings of the plans with those of the views, one to one.

Like storeys fit a view at several heights. Two openings are paired only if all the good fits that keep the storeys in
their order agree on it.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import TypeAlias

import numpy as np
import shapely

from ifc2sheets.arrays import Floats
from ifc2sheets.rectangles import Rectangle

from ..reading.drawings import SheetDrawing
from ..reading.pixels import DOUBTFUL, SeenOpening
from ..reading.walls import THICKEST_WALL
from ..survey.names import STOREY, storey_rank
from .fits import Fit, PlanInView
from .sights import Sight

# Lengths are in metres of the building.
SIDE_ERROR = 0.08  # between a jamb on the plan and a rectangle's side in the view
HEIGHTS = {"window": (0.35, 3.2), "door": (1.7, 3.2), "column": (1.7, 6.0)}
CUT_OVER_FLOOR = 0.8, 1.6
BETWEEN_CUTS = 1.0  # of two plans; a split level lies half a storey up
BESIDE_VIEW = 0.3  # of a crop's width, within which its level marks stand
SAME_HEIGHT = 0.6  # of the taller of two boxes around one opening, which they share
# Merits, in which one opening in its place counts 1.
LEAST_MERIT = 1.0
RIVAL_HEIGHT = 0.5, 0.25  # a fit that falls short of the best by less leaves doubt: a merit, and a share of the best
LATER_PLAN = 1.3  # times the merit of an earlier one, from which it gets a storey that both need
TELLS_ORDER = 1.0  # by which two plans must fit the views better one way up than the other
Pair: TypeAlias = tuple[SeenOpening, SeenOpening]  # on a plan, and in a view
PlanPair: TypeAlias = tuple[SheetDrawing, SheetDrawing]
Fits: TypeAlias = dict[PlanInView, list[Fit]]


def pair_openings(sights: dict[SheetDrawing, list[Sight]]) -> list[Pair]:
    """Return the pairs that are certain, given how each view sees the plans."""
    for view, seen in sights.items():
        _add_drawn_boxes(view, seen)
    fits = [
        {fitted: _fits(fitted) for fitted in (PlanInView(sight, view) for sight in seen)}
        for view, seen in sights.items()
    ]
    over = _order_of_plans(fits)
    return [pair for of_view in fits for pair in _agreed_pairs(_in_order(_good_storeys(of_view), over))]


def _add_drawn_boxes(view: SheetDrawing, sights: list[Sight]) -> None:
    """On a vector drawing, the rectangle at an opening's place is more exact than the finder's box, and more sure."""
    assert view.metre
    for sight in sights if view.content.vectors.paths else []:
        best = max(PlanInView(sight, view).best_fits(), key=lambda fit: fit.merit)
        for opening, span in zip(sight.openings, (sight.spans + best.shift) * view.metre, strict=True):
            for box in _boxes_at(view, span, opening.word) if opening.is_sure else []:
                drawn = SeenOpening(opening.word, shapely.box(*box), DOUBTFUL)
                found = [other for other in view.openings if other.is_at(drawn.outline)]
                if not found:
                    view.openings.append(drawn)
                elif all(_is_rough_copy(other, box) for other in found):
                    found[0].outline = drawn.outline
                    view.openings[:] = [other for other in view.openings if other not in found[1:]]


def _boxes_at(view: SheetDrawing, span: Floats, word: str) -> list[Rectangle]:
    """Return the rectangles between two places or, where a section cuts an opening, the gaps in its wall."""
    assert view.metre
    if np.ptp(span) < THICKEST_WALL * view.metre and word != "column":
        gaps = view.heavy_lines.walls.gaps if view.heavy_lines else []
        boxes = [Rectangle(*gap.outline.bounds) for gap in gaps if abs(gap.across[1]) > abs(gap.across[0])]
        if boxes := [box for box in boxes if span[0] < box.middle[0] < span[1]]:
            return boxes
    lowest, highest = np.multiply(HEIGHTS[word], view.metre)
    return view.linework.rectangles(span[0], span[1], SIDE_ERROR * view.metre, (lowest, highest))


def _is_rough_copy(found: SeenOpening, box: Rectangle) -> bool:
    """A rectangle that is far taller or lower holds a transom too, or only a sash."""
    own = Rectangle(*found.outline.bounds)
    return not found.shape and -own.y_gap(box) > SAME_HEIGHT * max(own.height, box.height)


def _fits(fitted: PlanInView) -> list[Fit]:
    """Return the fits at the height of the plan's level mark if there is a good one, and else those at all heights."""
    fits = fitted.best_fits()
    if (floor := _floor_level(fitted.sight.plan, fitted.view)) is None:
        return fits
    on_floor = [fit for fit in fits if CUT_OVER_FLOOR[0] < floor - fit.height < CUT_OVER_FLOOR[1]]
    return on_floor if any(fit.merit > fitted.merit / 2 for fit in on_floor) else fits


def _floor_level(plan: SheetDrawing, view: SheetDrawing) -> float | None:
    """Return the height of the level mark that has a plan's name. Its text stands on the level's line."""
    assert view.metre
    box, reach, rank = view.box, BESIDE_VIEW * view.box.width, storey_rank(plan.label.name)
    marks = [
        line
        for line in view.content.lines_in(box._replace(left=box.left - reach, right=box.right + reach))
        if line.text.casefold() == plan.label.key
        or (rank is not None and STOREY.fullmatch(line.text) and storey_rank(line.text) == rank)
    ]
    if not marks or np.ptp([line.box.bottom for line in marks]) > marks[0].size:
        return None
    return marks[0].box.bottom / view.metre


def _order_of_plans(fits: list[Fits]) -> set[PlanPair]:
    """Return the pairs of plans of which the first lies over the second: by their names, or else by the views."""
    evidence = defaultdict[PlanPair, float](float)
    for of_view in fits:
        for first, second in permutations(of_view, 2):
            upper, lower = (np.array([(fit.height, fit.merit) for fit in of_view[one]]) for one in (first, second))
            is_over = upper[:, 0, None] + BETWEEN_CUTS < lower[:, 0]
            evidence[first.sight.plan, second.sight.plan] += (upper[:, 1, None] + lower[:, 1])[is_over].max(initial=0)
    over = set()
    for first_plan, second_plan in evidence:
        first_rank, second_rank = storey_rank(first_plan.label.name), storey_rank(second_plan.label.name)
        if first_rank is not None and second_rank is not None:
            is_upper = first_rank > second_rank
        else:
            is_upper = evidence[first_plan, second_plan] > evidence[second_plan, first_plan] + TELLS_ORDER
        if is_upper:
            over.add((first_plan, second_plan))
    # Like storeys keep the order of their pages, if all that can be told of the order agrees with it.
    if len(ways := {upper.page > lower.page for upper, lower in over if upper.page != lower.page}) == 1:
        over |= {(one, other) for one, other in evidence if one.page != other.page and (one.page > other.page) in ways}
    return over


@dataclass(eq=False)
class _Storey:
    """The fits that pair the same openings, and the heights between which they cut the view."""

    pairs: dict[SeenOpening, SeenOpening]
    top: float
    bottom: float
    merit: float

    @property
    def named(self) -> int:
        """The number of its pairs that already have one name."""
        return sum(
            bool(own.label and seen.label and own.label.key == seen.label.key) for own, seen in self.pairs.items()
        )

    def fits_over(self, other: "_Storey") -> bool:
        """Return whether one plan may lie here and another there. A tall window may show on both."""
        shared = set(self.pairs.values()) & set(other.pairs.values())
        return self.top + BETWEEN_CUTS < other.bottom and 2 * len(shared) <= min(len(self.pairs), len(other.pairs))

    def allows(self, on_plan: SeenOpening, in_view: SeenOpening) -> bool:
        """Return whether it gives neither of two openings another partner."""
        return self.pairs[on_plan] is in_view if on_plan in self.pairs else in_view not in self.pairs.values()


Storeys: TypeAlias = dict[SheetDrawing, list[_Storey]]  # for each plan, the best first


def _good_storeys(fits: Fits) -> Storeys:
    good = {}
    for fitted, found in fits.items():
        storeys, best = dict[frozenset[Pair], _Storey](), max(fit.merit for fit in found)
        for fit in sorted(found, key=lambda fit: -fit.merit):
            if fit.merit > (1 - RIVAL_HEIGHT[1]) * best - RIVAL_HEIGHT[0] and (pairs := fitted.pairs(fit)):
                storey = storeys.setdefault(frozenset(pairs.items()), _Storey(pairs, fit.height, fit.height, fit.merit))
                storey.top, storey.bottom = min(storey.top, fit.height), max(storey.bottom, fit.height)
        if storeys and best > LEAST_MERIT:
            most = max(storey.named for storey in storeys.values())
            good[fitted.sight.plan] = [storey for storey in storeys.values() if storey.named == most]
    return good


def _in_order(storeys: Storeys, over: set[PlanPair]) -> Storeys:
    """Leave out the storeys that give another plan no place. Of two plans that need one storey, the worse goes."""

    def possible(plan: SheetDrawing, other: SheetDrawing, among: Storeys) -> list[_Storey]:
        may_be_over, may_be_under = (other, plan) not in over, (plan, other) not in over
        return [
            own
            for own in among[plan]
            if any(
                (may_be_over and own.fits_over(its)) or (may_be_under and its.fits_over(own)) for its in among[other]
            )
        ]

    storeys = dict(storeys)
    for first, second in combinations(sorted(storeys, key=lambda plan: plan.page), 2):
        if first in storeys and second in storeys and not possible(first, second, storeys):
            del storeys[first if storeys[second][0].merit > LATER_PLAN * storeys[first][0].merit else second]
    left = dict(storeys)
    for _, (first, second) in product(storeys, permutations(storeys, 2)):
        left[first] = possible(first, second, left)
        if not left[first]:
            return storeys  # the view has too few storeys, and nothing tells which plan it lacks
    return left


def _agreed_pairs(storeys: Storeys) -> list[Pair]:
    found = [
        pair for good in storeys.values() for pair in good[0].pairs.items() if all(one.allows(*pair) for one in good)
    ]
    uses = Counter(in_view for _, in_view in found)
    return [(on_plan, in_view) for on_plan, in_view in found if uses[in_view] == 1]
