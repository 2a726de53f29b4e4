"""From maps to openings. Each cell in an opening votes for its box, and an opening is a box on which many agree."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage

from ifc2sheets.arrays import Floats, Ints, Shape

from .maps import BOX_MARGIN, CELL, FINE, FinderMaps

LEAST_CHANCE = 0.25  # of a cell that votes
SAME_BOX = 0.55  # the overlap, as intersection over union, of two votes for one opening
LEAST_VOTES = 4
MOST_LEADERS = 200  # votes that are tried as the one with which most others agree
ONE_OPENING = 0.5  # the share of the smaller of two groups' boxes that lies in the other
LEAST_SAY = 0.25  # a group with a smaller share of another's votes does not widen its box
MOST_SHARED = 0.4  # of an opening's area, with one that is surer
SQUARE_WITHIN = np.radians(5)  # a gap that is turned by less is square to the page


class VotedOpening(NamedTuple):
    """An opening, in the pixels that the network saw."""

    is_door: bool
    polygon: Shape
    confidence: float


def count_votes(maps: FinderMaps, may_turn: bool) -> list[VotedOpening]:
    """Return the openings, surest first. On a plan they may be turned."""
    ratio, (_, rows, columns) = CELL // FINE, maps.reach.shape
    chance = maps.opening.reshape(rows, ratio, columns, ratio).max((1, 3))
    patches, _ = ndimage.label(chance > LEAST_CHANCE, np.ones((3, 3)))
    found = []
    for number, window in enumerate(ndimage.find_objects(patches), 1):
        row, column = np.nonzero(patches[window] == number)
        row, column = row + window[0].start, column + window[1].start
        middles = (np.stack([column, row], 1) + 0.5) * CELL
        reach = maps.reach[:, row, column].T
        boxes = np.hstack([middles - reach[:, :2], middles + reach[:, 2:]])
        for voters, box in _joined(list(_agreements(boxes, chance[row, column]))):
            found.append(_voted(maps, row[voters], column[voters], box, may_turn))
    found = sorted((each for each in found if each.polygon.area > 0), key=lambda each: -each.confidence)
    polygons, kept = np.array([each.polygon for each in found], object), np.ones(len(found), bool)
    for later, surer in sorted(shapely.STRtree(polygons).query(polygons).T.tolist()):
        if surer < later and kept[surer]:
            shared = (polygons[later] & polygons[surer]).area
            kept[later] &= shared < MOST_SHARED * min(polygons[later].area, polygons[surer].area)
    return [each for each, is_kept in zip(found, kept, strict=True) if is_kept]


def _overlaps(some: Floats, others: Floats) -> Floats:
    sides = np.minimum(some[:, None, 2:], others[:, 2:]) - np.maximum(some[:, None, :2], others[:, :2])
    shared = sides.clip(0).prod(2)
    areas = [(boxes[:, 2:] - boxes[:, :2]).prod(1) for boxes in (some, others)]
    overlaps: Floats = shared / (areas[0][:, None] + areas[1] - shared)
    return overlaps


def _agreements(boxes: Floats, chance: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Yield each group of votes that agree, and their box without its margin."""
    left = np.arange(len(boxes))
    while len(left) >= LEAST_VOTES:
        leaders = boxes[left[:: 1 + len(left) // MOST_LEADERS]]
        overlaps = _overlaps(leaders, boxes[left])
        closeness = (overlaps - SAME_BOX).clip(0) * chance[left]
        best = closeness.sum(1).argmax()
        if (agrees := overlaps[best] > SAME_BOX).sum() < LEAST_VOTES:
            return
        box = np.average(boxes[left], 0, closeness[best])
        yield left[agrees], box + BOX_MARGIN * np.array([1, 1, -1, -1])
        left = left[~agrees]


def _joined(groups: list[tuple[Ints, Floats]]) -> list[tuple[Ints, Floats]]:
    """Join groups whose boxes overlap. The cells at each end of a long opening place the far end too near."""
    joined: list[tuple[Ints, Floats]] = []
    for voters, box in groups:  # the largest come first
        for k, (others, other) in enumerate(joined):
            shared = (np.minimum(box[2:], other[2:]) - np.maximum(box[:2], other[:2])).clip(0).prod()
            if shared > ONE_OPENING * min((each[2:] - each[:2]).prod() for each in (box, other)):
                whole = np.hstack([np.minimum(box[:2], other[:2]), np.maximum(box[2:], other[2:])])
                joined[k] = np.append(others, voters), whole if len(voters) > LEAST_SAY * len(others) else other
                break
        else:
            joined.append((voters, box))
    return joined


def _voted(maps: FinderMaps, rows: Ints, columns: Ints, box: Floats, may_turn: bool) -> VotedOpening:
    ratio = CELL // FINE
    down, across = np.indices((ratio, ratio)).reshape(2, -1)
    y, x = (rows[:, None] * ratio + down).ravel(), (columns[:, None] * ratio + across).ravel()
    chance, points = maps.opening[y, x], (np.stack([x, y], 1) + 0.5) * FINE
    is_door = np.average(maps.door[y, x], weights=chance) > 0.5
    polygon = shapely.box(*box) if (box[2:] > box[:2]).all() else shapely.Polygon()
    if may_turn:
        weights = chance**3  # doubtful places around a gap would thicken it
        spread, axes = np.linalg.eigh(np.cov(points.T, aweights=weights))
        if np.abs(axes).min() > np.sin(SQUARE_WITHIN) and spread[1] > 3 * spread[0]:
            # An even rectangle has the variance of a twelfth of its side's square.
            half = np.sqrt(3 * spread) * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
            polygon = shapely.Polygon(np.average(points, 0, weights) + half @ axes.T)
    inside = shapely.contains_xy(polygon, *points.T)
    places = max(polygon.area / FINE**2, inside.sum(), 1)
    # Both must hold: the network is sure of the places that voted, and they fill the shape that they voted for.
    sureness = float(np.average(chance, weights=chance))
    return VotedOpening(bool(is_door), polygon, sureness * float(np.sqrt(chance[inside].sum() / places)))
