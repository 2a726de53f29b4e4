"""One string of dimensions, along the paper's x or y, or along a turned wall."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Shapes
from ....model.openings.sizes import SAME, Span
from ....rectangles import Box
from ...display import Dimension, Layer, Text
from ...lettering import CAP_HEIGHT, SMALLEST_SIZE, figure_text, text_box, text_width
from ..labels import around
from ..sheet_draft import SheetDraft

OBSTACLES = ("stair", "ramp", "column", "chimney")
SHORTEST = 0.04  # metres; a corner that is closer to another stop gets none of its own
# Millimetres on paper.
SHORTEST_ON_PAPER = 0.9
FIRST_STRING, STRING_SPACING = 8.4, 6.2  # from the building, and from each other
WITNESS = 4.0  # the length of a witness line, up to the dimension line
LIFT = 0.85  # from a dimension line to its figure
CLEAR_OF_TICKS = 0.7
PAST_TICKS = 0.4  # the further lift of a figure that is wider than its span
SLIDES: tuple[float, ...] = (0, -3, 3, -6, 6, -10, 10)  # of a figure from the middle of its span
OFF_FITTINGS, BESIDE_THICKNESS = (0, -0.25, 0.25, -0.5, 0.5, -1, 1), 3.0  # such slides in shares; what they leave free
DROP = LIFT + PAST_TICKS + SMALLEST_SIZE * CAP_HEIGHT  # from a line to the baseline of a figure under it
SLANT_STEP, TILTED_CORE = 0.8, 0.55  # the boxes that stand for a slanting line and for a tilted figure


class StringLine(NamedTuple):
    """Where a string runs: along x (axis 0) or y, at `at` on the other axis. The two axes may be turned."""

    axis: int
    at: float
    outward: int = 0  # along the other axis, from what it measures; with 0 it has no witness lines
    turn: float = 0.0  # radians, up to an eighth of a circle each way

    def point(self, along: float, across: float | None = None) -> tuple[float, float]:
        """Return a place on the paper, which by default is on the line."""
        x, y = _point(along, self.at if across is None else across, self.axis)
        if not self.turn:
            return x, y
        cosine, sine = math.cos(self.turn), math.sin(self.turn)
        return x * cosine - y * sine, x * sine + y * cosine

    def places(self, points: Floats) -> Floats:
        """Return how far along and across the line's axis some points of the paper lie."""
        cosine, sine = math.cos(self.turn), math.sin(self.turn)
        turned: Floats = points @ np.array([(cosine, -sine), (sine, cosine)]) if self.turn else points
        return turned[..., ::-1] if self.axis else turned

    def text(self, layer: Layer, words: str, along: float, across: float, size: float) -> Text:
        """Return a text that runs with the line, and reads from below or from the right."""
        if self.turn:
            return Text(layer, words, *self.point(along, across), size, tilt=self.turn - self.axis * math.pi / 2)
        return Text(layer, words, *self.point(along, across), size, upward=bool(self.axis))


def line_along(direction: Floats) -> StringLine:
    """Return a line through the origin that runs in a direction of the paper."""
    angle = math.atan2(direction[1], direction[0])
    quarters = round(angle / (math.pi / 2))
    return StringLine(quarters % 2, 0.0, turn=round(angle - quarters * math.pi / 2, 7))


def draw_string(
    draft: SheetDraft,
    stops: list[float],
    axis: int,
    at: float,
    outward: int,
    layer: Layer = Layer.DIMENSIONS,
    witnesses: Mapping[float, float] | None = None,
) -> None:
    """Dimension between rising `stops` along the paper's x (axis 0) or y, on a line at `at` on the other axis.

    The witness lines come from the side that is opposite to `outward`. With 0 there are none.
    `witnesses` gives the lengths of those that are not as long as usual, by their stops.
    """
    draw_spans(draft, StringLine(axis, at, outward), spans_between(draft, stops), layer, witnesses)


def spans_between(draft: SheetDraft, stops: Iterable[float]) -> list[Span]:
    """Return the stretches between rising stops that have a length."""
    same = SAME * draft.per_metre
    return [(start, end) for start, end in pairwise(stops) if end - start > same]


def draw_spans(
    draft: SheetDraft,
    line: StringLine,
    spans: list[Span],
    layer: Layer = Layer.DIMENSIONS,
    witnesses: Mapping[float, float] | None = None,
    walls: Container[Span] = (),
) -> None:
    """Dimension some stretches of a line. The figures of those that are `walls` stand beside them."""
    if not spans or not draft.style.shows(layer):
        return
    pens, witnesses, mark = draft.style.pens, witnesses or {}, draft.style.habits.dimension_ends
    starts, ends = zip(*spans, strict=True)
    origins = {stop: line.at - witnesses.get(stop, WITNESS) * line.outward for stop in (*starts, *ends)}
    for span in sorted(spans, key=lambda span: (span in walls, span[0] - span[1])):  # the long ones choose first
        start, end = span
        free_end = -1 if start not in ends else 1 if end not in starts else 0
        places = _beside_wall if span in walls else _figures
        if figure := next(places(draft, line, layer, span, free_end), None):
            take_figure(draft, figure)
        points = np.array([line.point(start), line.point(end), *(line.point(stop, origins[stop]) for stop in span)])
        draft.content.dimensions.append(
            Dimension(layer, pens.dimension, pens.tick, points[:2], points[2:], figure, mark)
        )
    take_line(draft, line.point(min(starts)), line.point(max(ends)))
    for stop, origin in origins.items() if line.outward else ():
        take_line(draft, line.point(stop), line.point(stop, origin))


def take_figure(draft: SheetDraft, figure: Text) -> None:
    """Keep later labels and lines off a figure."""
    for box in _room_of(figure, figure.size / 2):
        draft.labels.take(box, is_lettered=True)


def take_line(draft: SheetDraft, start: tuple[float, float], end: tuple[float, float]) -> None:
    """Keep later labels off a line. A slanting one is taken piece by piece, as its box would cover too much."""
    (x, y), run, rise = start, end[0] - start[0], end[1] - start[1]
    count = int(min(abs(run), abs(rise)) / SLANT_STEP) + 1
    for k in range(count):
        along = x + run * k / count, x + run * (k + 1) / count
        draft.labels.take(strip(0, along, (y + rise * k / count, y + rise * (k + 1) / count)))


def obstacles(draft: SheetDraft) -> Shapes:
    """Return, on paper, what no string may run through: stairs, ramps, posts and chimneys."""
    shown = draft.projection.shown
    return draft.from_pixels(shown.region[draft.model.of(*OBSTACLES)[shown.component]])


def least_span(draft: SheetDraft) -> float:
    """Return how near to another stop, on paper, a corner may have its own."""
    return max(SHORTEST * draft.per_metre, SHORTEST_ON_PAPER)


def stops_of(draft: SheetDraft, ends: Span, corners: Iterable[float], openings: Iterable[Span] = ()) -> list[float]:
    """Return the stops of a string between two ends, such that each figure over an opening is its whole width.

    So a corner gives way to an opening that it lies in or very near, and so does the later of two that overlap.
    """
    same, least = SAME * draft.per_metre, least_span(draft)
    first, last = ends
    kept = [(first, first)]
    for start, end in sorted(openings):
        if start > kept[-1][1] - same and end < last + same:
            kept.append((start, end))
    kept.append((last, last))
    stops, corners = [], sorted(corners)
    for (_, start), (end, _) in pairwise(kept):
        stops.append(start)
        for corner in corners:
            if stops[-1] + least < corner < end - least:
                stops.append(corner)
        stops.append(end)
    return stops


def strip(axis: int, along: tuple[float, float], across: tuple[float, float]) -> Box:
    """Return the box between two places along an axis of the paper, and two across it."""
    xs, ys = (across, along) if axis else (along, across)
    return min(xs), min(ys), max(xs), max(ys)


def _point(along: float, across: float, axis: int) -> tuple[float, float]:
    return (across, along) if axis else (along, across)


def _room_of(figure: Text, half: float) -> list[Box]:
    """Return a figure's box. A tilted one's would cover its own line, so it has a row of squares instead."""
    if not figure.tilt:
        return [text_box(figure)]
    way, width = complex(math.cos(figure.tilt), math.sin(figure.tilt)), text_width(figure.text, figure.size)
    middle, count = complex(figure.x, figure.y) - 1j * way * figure.size * CAP_HEIGHT / 2, int(width / half / 2) + 1
    centres = (middle + way * (width - 2 * half) * (k / count - 0.5) for k in range(count + 1))
    return [around((each.real, each.imag), half) for each in centres]


def _is_free(draft: SheetDraft, figure: Text, may_cross: bool = False) -> bool:
    if not figure.tilt and not may_cross:
        return draft.labels.is_free(text_box(figure))
    boxes = _room_of(figure, TILTED_CORE)
    return not any(map(draft.labels.is_lettered, boxes)) if may_cross else all(map(draft.labels.is_free, boxes))


def _figures(draft: SheetDraft, line: StringLine, layer: Layer, span: Span, free_end: int) -> Iterator[Text]:
    """Yield the free places for a figure, best first: over its span, past the end of its string, or across the line.

    Outside the building, a figure would rather hide a bit of another string's witness line than be left out.
    """
    (start, end), at, may_cross = span, line.at, (False, True) if line.outward else (False,)
    text, middle = figure_text((end - start) / draft.per_metre, draft.paper.imperial), (start + end) / 2
    if layer is Layer.INTERIOR_DIMENSIONS:  # its white box would hide a fitting
        size = draft.style.lettering.dimension
        spare = (end - start - text_width(text, size)) / 2 - BESIDE_THICKNESS
        for share in OFF_FITTINGS if spare > 0 else ():
            figure = line.text(layer, text, middle + share * spare, at - LIFT, size)
            if _is_free(draft, figure) and not draft.meets_fitting(text_box(figure)):
                yield figure
    for crosses, size in product(may_cross, (draft.style.lettering.dimension, SMALLEST_SIZE)):
        spare = (end - start - text_width(text, size) - CLEAR_OF_TICKS) / 2
        for slide in SLIDES:
            if abs(slide) > spare:
                break
            if _is_free(draft, figure := line.text(layer, text, middle + slide, at - LIFT, size), crosses):
                yield figure._replace(backed=not figure.tilt) if crosses else figure
    half = text_width(text, SMALLEST_SIZE) / 2
    places = [(span[free_end > 0] + free_end * (half + 2 * CLEAR_OF_TICKS), at - LIFT)] if free_end else []
    places += [
        (middle + slide, across) for across in (at + DROP, at - LIFT - PAST_TICKS) for slide in (0, -half / 2, half / 2)
    ]
    for crosses, (along, across) in product(may_cross, places):
        figure = line.text(layer, text, along, across, SMALLEST_SIZE)
        if _is_free(draft, figure, crosses) and not draft.meets_wall(text_box(figure)):
            yield figure._replace(backed=not figure.tilt)


def _beside_wall(draft: SheetDraft, line: StringLine, layer: Layer, span: Span, free_end: int) -> Iterator[Text]:
    """Yield the free places for a wall's thickness. Within its chain, they are first on the line's other side."""
    text = figure_text((span[1] - span[0]) / draft.per_metre, draft.paper.imperial)
    reach = text_width(text, SMALLEST_SIZE) / 2 + 2 * CLEAR_OF_TICKS
    for across in (line.at - LIFT, line.at + DROP) if free_end else (line.at + DROP, line.at - LIFT):
        for side in (free_end or 1, -free_end or -1):
            figure = line.text(layer, text, span[side > 0] + side * reach, across, SMALLEST_SIZE)
            if _is_free(draft, figure) and not draft.meets_wall(text_box(figure)):
                yield figure
