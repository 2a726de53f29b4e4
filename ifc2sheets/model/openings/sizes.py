"""An opening's size without trim, from three witnesses: what the file states, the hole in the wall, and the body.

Coordinates are the opening's own: along its wall, across it, and up. Lengths are metres.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...projection.mesh import area_vectors, lengths
from .holes import OUTWARD

Size = tuple[float, float]
Span = tuple[float, float]

SAME = 0.0015  # lengths that differ less are one length, rounded in two ways
FITTING_JOINT = 0.03  # at each side, by which a frame is made smaller than its hole or its nominal size
THINNEST_FRAME = 0.005  # the depth of a face that counts as the side of a frame
NEAR_CORNER = 0.006  # a frame's corner lies this near to where its nominal size puts it
LEAST_FRAME_SHARE = 0.5  # of its place; a smaller rectangle within a body is one pane of it
WIDEST_KERB = 0.25  # by which a skylight's flashing and kerb exceed its size
WRONG_UNITS = (1, 1000, 0.001)  # some exporters state millimetres in a file of metres, or the reverse
FAR_BETTER = 0.2  # in the logarithm of the lengths, by which another reading must fit to displace the plain one
NAMED_SIZE = re.compile(r'(?<![\d.,])(\d{2,5})("?) ?(?:mm)? ?[xX×] ?(\d{2,5})(?![\d.,])')


class Witnesses(NamedTuple):
    """What the geometry shows. A box is (2, 3), and NaN at a side that is not known."""

    triangles: Floats
    body: Floats
    hole: Floats
    clear: Floats  # the hole where it is narrowest
    place: Floats  # the part of the hole that the body fills


def filled_place(body: Floats, hole: Floats) -> Floats:
    """Return the box of the body within its hole, with the joint around it."""
    place = np.where((hole - body) * OUTWARD <= FITTING_JOINT + SAME, hole, body)
    place[:, 1] = body[:, 1]
    return place


def as_meant(stated: Sequence[Size], measured: Size) -> list[Size]:
    """Return the stated sizes, with width and height in their places and in metres where an exporter mixed them up."""

    def misfit(size: Size) -> float:
        return sum(abs(math.log(given / max(own, SAME))) for given, own in zip(size, measured, strict=True) if given)

    def best_reading(size: Size) -> Size:
        if misfit(size) <= FAR_BETTER:
            return size
        readings = [(a * unit, b * unit) for unit in WRONG_UNITS for a, b in (size, size[::-1])]
        return min(readings, key=lambda each: misfit(each) + FAR_BETTER * (each != size))

    return list(map(best_reading, stated))


def is_same_size(first: Size, second: Size) -> bool:
    """Tell whether two sizes differ only by rounding."""
    return abs(first[0] - second[0]) <= SAME and abs(first[1] - second[1]) <= SAME


def named_sizes(name: str) -> list[Size]:
    """Return the sizes in a type's name, such as `6000 x 1500` or `36" x 84"`."""
    return [
        (int(width) * unit, int(height) * unit)
        for width, inches, height in NAMED_SIZE.findall(name)
        for unit in [0.0254 if inches else 0.001]
    ]


def sized_spans(seen: Witnesses, stated: Sequence[Size]) -> tuple[Span | None, Span | None]:
    """Return where the width and the height start and end; each is None if nothing bears out what is stated of it."""
    found = []
    for width, height in stated:
        across, up = _borne_out(seen, 0, width), _borne_out(seen, 2, height)
        if width < seen.place[1, 0] - seen.place[0, 0] - FITTING_JOINT and (
            inner := _corners_within(seen, width, height)
        ):
            return inner
        if across and up:
            return across, up
        found.append((across, up))
    across, up = (
        next((spans[k] for spans in found if spans[k]), None) or _nominal(seen, 2 * k, [s[k] for s in stated if s[k]])
        for k in (0, 1)
    )
    return across, up


def _borne_out(seen: Witnesses, axis: int, length: float) -> Span | None:
    """Return what has a stated length: of the width (axis 0) or the height (2)."""
    body, place = _span(seen.body, axis), _span(seen.place, axis)
    for box in (seen.hole, seen.clear):
        start, end = _span(box, axis)
        hole = body[0] if math.isnan(start) else start, body[1] if math.isnan(end) else end
        if not (math.isnan(start) and math.isnan(end)) and _is_as_long(hole, length):
            return hole
    if _is_as_long(body, length):  # exporters state the whole body's extent where they know no better
        return body if _reaches_into_wall(seen, axis) else place
    return place if _is_as_long(place, length) else _frame_span(seen, axis, length)


def _nominal(seen: Witnesses, axis: int, stated: list[float]) -> Span | None:
    """Return a stated length that is within a joint of the modelled one; or, with none stated, the modelled one."""
    start, end = _span(seen.place, axis)
    for length in stated:
        if abs(spare := length - (end - start)) <= FITTING_JOINT:
            return (start - spare / 2, end + spare / 2) if axis == 0 else (start, end + spare)
    return None if stated else (start, end)


def _corners_within(seen: Witnesses, width: float, height: float) -> tuple[Span, Span] | None:
    """Return a rectangle of this size with the body's own upper corners, and on one of its edges.

    That is how a frame stands in a stone surround, whose sloping sill leaves it no lower corners.
    """
    middle, points = float(seen.place[:, 0].mean()), seen.triangles.reshape(-1, 3).round(4)
    heads = np.unique(points[np.abs(np.abs(points[:, 0] - middle) - width / 2) < NEAR_CORNER, 2])
    levels = np.unique(points[:, 2])
    misfits = np.abs(heads - levels[:, None] - height).min(1, initial=np.inf).round(4)
    starts = levels[(misfits < NEAR_CORNER) & (misfits == misfits.min())].tolist()
    if not starts or (np.array([width, height]) < LEAST_FRAME_SHARE * np.ptp(seen.place, axis=0)[::2]).any():
        return None
    return (middle - width / 2, middle + width / 2), (starts[-1], starts[-1] + height)


def _span(box: Floats, axis: int) -> Span:
    return float(box[0, axis]), float(box[1, axis])


def _is_as_long(span: Span, length: float) -> bool:
    return abs(span[1] - span[0] - length) < SAME


def _reaches_into_wall(seen: Witnesses, axis: int) -> bool:
    """Tell whether what lies beyond the hole is a frame behind a rebate, and not trim on the wall's face."""
    a, b, c = seen.triangles.transpose(1, 0, 2)
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    in_wall = (high[:, 1] > seen.hole[0, 1] + FITTING_JOINT) & (low[:, 1] < seen.hole[1, 1] - FITTING_JOINT)
    return bool(in_wall.any()) and _is_as_long(
        _span(seen.body, axis), high[in_wall, axis].max() - low[in_wall, axis].min()
    )


def _frame_span(seen: Witnesses, axis: int, length: float) -> Span | None:
    """Return two faces of the body that lie this far apart, as the sides of a frame within its surround do."""
    start, end = _span(seen.place, axis)
    if length < LEAST_FRAME_SHARE * (end - start):
        return None
    vectors = area_vectors(seen.triangles)
    areas = lengths(vectors)
    square = np.abs(vectors[:, axis]) > 0.9999 * areas
    places, plane = np.unique(seen.triangles[square, 0, axis].round(4), return_inverse=True)
    least = THINNEST_FRAME * LEAST_FRAME_SHARE * np.ptp(seen.place[:, 2 - axis])
    places, areas = np.append(places, (start, end)), np.append(np.bincount(plane, areas[square]), (least, least))
    places, areas = places[areas >= least], areas[areas >= least]
    first, last = np.nonzero(np.abs(places - places[:, None] - length) < SAME)
    off_middle = np.abs(places[first] + places[last] - start - end) / 2
    merit = np.minimum(areas[first], areas[last]) * (off_middle < (FITTING_JOINT if axis == 0 else length / 4))
    if not merit.any():
        return None
    found = float(places[first[merit.round(6).argmax()]])
    return found, found + length


def sloping_size(measured: Size, stated: Sequence[Size]) -> Size | None:
    """Return a skylight's size in its own plane, or None if the file contradicts it."""

    def fits(length: float, own: float) -> bool:
        return -FITTING_JOINT < own - length < WIDEST_KERB

    for size in stated:
        if any(all(map(fits, size, own)) for own in (measured, measured[::-1])):
            return size
    # Exporters take a skylight for an upright window, so one of their two lengths is its rise or its thickness.
    is_borne_out = any(fits(length, own) for size in stated for length in size for own in measured)
    return measured if is_borne_out or not stated else None
