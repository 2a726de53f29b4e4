"""Choosing the two like elements of one storey that take each other's place in a crossed group.

An ordinary couple lies in one drawing. An aligned one lies on two facades, at the same place in their elevations: each
lines up with the other's place on the plan as well as with its own.
"""

import functools
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from ifc2sheets.rectangles import XY

from ...sets import NegativeKind
from ..crossing import in_mix
from ..framing import QuestionDesign, can_share_a_frame
from ..questions import as_xy
from ..remembering import remembered
from ..sources import TIERS, PlacedTarget, SourceDrawing
from .symmetry import face_different_ways

Sightings: TypeAlias = tuple[PlacedTarget, ...]  # one element in each of some views; the plan comes first

LIKE_SIZE = 1.6  # the greatest ratio of widths, and of heights, between the two elements
# Shares of the drawing's long side:
LINE_WIDTH = 0.004  # added to sizes before they are compared, since thin things all look alike
TOO_CLOSE = 0.012  # between centres; a reader cannot be sure of a smaller distance
TOUCHING_GAP = 0.0025  # between outlines, or a tenth of the element's width if that is more
UNLIKE_COST = 0.3  # elements that are barely alike in size count as this much further apart
ALIGNED_WITHIN = (0.02, 0.05)  # of the elevation's width and height
SAME_FORMAT = 1.08  # the greatest ratio of widths, and of heights, between two elevations whose elements can be aligned
# By the number of drawings, those that a no may take from the other element. Of three, each can be the odd one.
SWAPS: dict[int, list[tuple[int, ...]]] = {2: [(1,)], 3: [(1,), (2,), (1, 2)]}


class Couple(NamedTuple):
    """Two elements for one group, the numbers of the drawings in which they are swapped, and how they lie."""

    first: Sightings
    second: Sightings
    swapped: tuple[int, ...]
    kind: NegativeKind
    note: str

    def ringed(self, own: Sightings, other: Sightings) -> Sightings:
        """Return the sightings of one element, with those of the other in the drawings that are swapped."""
        return tuple(other[number] if number in self.swapped else seen for number, seen in enumerate(own))


@remembered
def log_size(target: PlacedTarget) -> tuple[float, float]:
    """Return the logarithms of the width and height that it seems to have. On a plan only its length counts."""
    size = np.full(2, target.length) if target.sheet.is_plan else target.size
    width, height = np.log(size / target.sheet.long_side + LINE_WIDTH).tolist()
    return width, height


def unlikeness(first: PlacedTarget, second: PlacedTarget) -> float:
    """Return how much two sizes differ: 0 if they are equal, and 1 if they are only just alike."""
    return max(abs(a - b) for a, b in zip(log_size(first), log_size(second), strict=True)) / math.log(LIKE_SIZE)


def are_too_near(first: PlacedTarget, second: PlacedTarget) -> bool:
    """Tell whether two elements of a drawing may read as one: one modeller makes two of what another makes one."""
    long_side = first.sheet.long_side
    gap = max(TOUCHING_GAP * long_side, first.size.min() / 10, second.size.min() / 10)
    return math.dist(first.centre, second.centre) <= TOO_CLOSE * long_side or first.outline.dwithin(second.outline, gap)


def are_aligned(plan: SourceDrawing, first: PlacedTarget, second: PlacedTarget) -> bool:
    """Tell whether two elements lie at the same place in the elevations of two sides of a plan that have one format."""
    if not _show_other_sides(plan, first.sheet, second.sheet) or not _have_one_format(first.sheet, second.sheet):
        return False
    (x, y), (other_x, other_y) = _place(first), _place(second)
    return abs(x - other_x) <= ALIGNED_WITHIN[0] and abs(y - other_y) <= ALIGNED_WITHIN[1]


def _are_in_one_view(plan: SourceDrawing, first: PlacedTarget, second: PlacedTarget) -> bool:
    return first.sheet is second.sheet


def _are_on_other_sides(plan: SourceDrawing, first: PlacedTarget, second: PlacedTarget) -> bool:
    return _show_other_sides(plan, first.sheet, second.sheet)


# How the two elements lie, by the note of their noes. Each kind uses up its first way before its second.
RELATIONS = {
    "aligned": {"other facade": are_aligned},
    "ordinary": {"same drawing": _are_in_one_view, "other side": _are_on_other_sides},
}


def couples(
    elements_of: Callable[[tuple[str, ...]], list[Sightings]],
    rng: random.Random,
    design: QuestionDesign,
    are_fair: Callable[[Sightings, Sightings], bool] = lambda first, second: True,
) -> Iterator[Couple]:
    """Yield couples of the elements that `elements_of` gives for each tier of categories. None is in two couples."""
    taken: set[Sightings] = set()

    @functools.cache
    def with_their_peers(tier: tuple[str, ...]) -> list[tuple[Sightings, list[Sightings]]]:
        elements, peers = elements_of(tier), defaultdict(list)
        rng.shuffle(elements)
        for element in elements:
            peers[element[0].sheet, element[0].category].append(element)
        return [(element, peers[element[0].sheet, element[0].category]) for element in elements]

    def best_couple(first: Sightings, peers: list[Sightings], kind: NegativeKind, note: str) -> Couple | None:
        free, lie_so = [peer for peer in peers if peer not in taken], RELATIONS[kind][note]
        for swapped in rng.sample(SWAPS[len(first)], len(SWAPS[len(first)])):
            like = [
                peer
                for peer in free
                if all(lie_so(first[0].sheet, first[k], peer[k]) and unlikeness(first[k], peer[k]) < 1 for k in swapped)
            ]
            like = [peer for peer in like if not _a_title_may_tell(first, peer)]
            for second in sorted(like, key=lambda peer: _cost(first[swapped[-1]], peer[swapped[-1]])):
                couple = Couple(first, second, swapped, kind, note)
                if can_be_told_apart(couple) and are_fair(first, second) and _claim(couple, design):
                    return couple
        return None

    def of_kind(kind: NegativeKind) -> Iterator[Couple]:
        for tier in TIERS:
            for note in RELATIONS[kind]:
                for first, peers in with_their_peers(tier):
                    if first not in taken and (couple := best_couple(first, peers, kind, note)):
                        taken.update((couple.first, couple.second))
                        yield couple

    return in_mix(design.negatives, of_kind)


def _a_title_may_tell(first: Sightings, second: Sightings) -> bool:
    """Two elements in different views are told apart by a title that names one view's side."""
    return any(
        one.sheet is not other.sheet and "place" in (*one.sheet.drawing.may_tell, *other.sheet.drawing.may_tell)
        for one, other in zip(first, second, strict=True)
    )


@remembered
def _place(target: PlacedTarget) -> XY:
    return as_xy(target.centre / target.sheet.size)


def _cost(first: PlacedTarget, second: PlacedTarget) -> float:
    """Near elements of one size are the hardest to tell apart, and their frame needs the least paper."""
    return math.dist(_place(first), _place(second)) + UNLIKE_COST * unlikeness(first, second)


def can_be_told_apart(couple: Couple) -> bool:
    """Tell whether a reader can see which of a couple each ring marks."""
    first, second = couple.first, couple.second
    if are_too_near(first[0], second[0]):
        return False
    for number in couple.swapped:
        if not can_share_a_frame([first[number], second[number]]):
            return False
        for ringed, meant in ((first[number], second[0]), (second[number], first[0])):
            right = ringed.sheet.elements.get(meant.entity_id)
            if right and (are_too_near(ringed, right) or _are_stacked(ringed, right)):
                return False
    return True


def _are_stacked(first: PlacedTarget, second: PlacedTarget) -> bool:
    """A plan does not show which of two things in one line of sight is the higher."""
    return bool(abs(first.centre[0] - second.centre[0]) <= TOO_CLOSE * first.sheet.long_side)


def _claim(couple: Couple, design: QuestionDesign) -> bool:
    in_views = list(enumerate(zip(couple.first, couple.second, strict=True)))[1:]
    return design.partners.claim(
        swapped=[both for number, both in in_views if number in couple.swapped],
        shown=[seen for number, both in in_views if number not in couple.swapped for seen in both],
    )


@remembered
def _show_other_sides(plan: SourceDrawing, first: SourceDrawing, second: SourceDrawing) -> bool:
    facades = [plan.lines[sheet.id] for sheet in (first, second) if sheet.id in plan.lines]
    are_facades = len(facades) == 2 and all(line.target.kind == "facade" and line.allowed for line in facades)
    return are_facades and face_different_ways(*facades)


@remembered
def _have_one_format(first: SourceDrawing, second: SourceDrawing) -> bool:
    return bool(np.abs(np.log(first.size / second.size)).max() < np.log(SAME_FORMAT))
