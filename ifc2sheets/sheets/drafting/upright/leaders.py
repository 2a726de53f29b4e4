"""Placing a note above or below a section or an elevation, with an upright leader to what it names."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ....arrays import Floats, Shapes, numbers_from
from ....projection.caps import segments
from ...display import Layer, Text, arc
from ...lettering import CAP_HEIGHT, shortened, text_width
from ...margins import UPRIGHT_SHEET
from ..labels import box_of
from ..sheet_draft import SheetDraft
from .earth import BAND

LEADING = 1.2  # as a share of the font size
# Millimetres on paper.
LONGEST_ROW = 80.0
ABOVE_ROOF = (4.0, 9.0, 14.0, 19.0)  # the gaps that are tried between the building and a note
BELOW_EARTH = (1.5, 6.0, 10.5)
SHOULDER, AFTER_SHOULDER = 1.8, 0.6  # the level end of a leader, and the gap between that and its text
DOT = 0.4
DEEPEST_DOT = 5.0  # how far a leader runs into its material
AROUND_DOT = 1.0  # of a surface; nearer to its edge, a reader could not tell which side is meant
PLUMB_SPACING, MOST_PLUMBS = 8.0, 16  # of the upright lines on which a leader is tried, across one piece
# In millimetres of leader: for each line that it crosses, and for each millimetre from the drawing's middle.
CROSSING_COST, OFF_CENTRE_COST = 2.0, 0.05
LEADERS_AT_ONCE = 32  # the best is mostly among the first, of several hundred


class Note(NamedTuple):
    """A note that is to be written."""

    rows: tuple[str, ...]
    pieces: Shapes  # on paper: where its leader may end
    is_roof: bool  # then it never stands below the building
    is_narrow: bool  # a cut face or a slender part, in which its leader may end near an edge


def write_note(draft: SheetDraft, note: Note, openings: shapely.STRtree) -> None:
    """Write a note where its leader is short, crosses few lines, and passes none of the `openings`."""
    size = draft.style.lettering.note
    rows = [shortened(row.upper(), size, LONGEST_ROW) for row in note.rows]
    if not len(note.pieces):
        return
    dots, tops = _dots(note), _tops(draft, len(rows) * size * LEADING, note.is_roof)
    if not len(dots) or not tops:
        return
    starts = np.repeat(dots, len(tops), axis=0)
    knees = np.column_stack([starts[:, 0], np.tile(tops, len(dots)) + size * LEADING / 2])
    middle = draft.building[:, 0].mean()
    lengths = np.abs(knees[:, 1] - starts[:, 1])
    costs = lengths + OFF_CENTRE_COST * np.abs(starts[:, 0] - middle)
    if note.is_narrow:  # within a wall, a leader would be lost in the hatching
        costs += lengths * shapely.contains_xy(draft.cut_structure, *(starts + knees).T / 2)
    for index in _cheapest_first(draft, np.stack([starts, knees], axis=1), costs, openings):
        if not draft.labels.is_lettered(box_of([starts[index], knees[index]], SHOULDER)):
            for side in (1, -1) if starts[index, 0] > middle else (-1, 1):
                if _write_if_free(draft, rows, starts[index], knees[index], side):
                    return


def _cheapest_first(draft: SheetDraft, leaders: Floats, costs: Floats, openings: shapely.STRtree) -> Iterator[int]:
    """Yield the leaders that pass no opening, by their cost with crossings. Those are counted only as far as needed."""
    order = np.argsort(costs, kind="stable")
    waiting: list[tuple[float, int]] = []
    for start in range(0, len(order), LEADERS_AT_ONCE):
        batch, later = order[start : start + LEADERS_AT_ONCE], order[start + LEADERS_AT_ONCE :]
        lines = shapely.linestrings(leaders[batch])
        blocked = openings.query(lines, "intersects")[0]
        batch, lines = np.delete(batch, blocked), np.delete(lines, blocked)
        waiting += zip((costs[batch] + CROSSING_COST * draft.crossings(lines)).tolist(), batch.tolist(), strict=True)
        waiting.sort(reverse=True)
        while waiting and (not len(later) or waiting[-1][0] < costs[later[0]]):
            yield waiting.pop()[1]


def _dots(note: Note) -> Floats:
    """Return places well inside a note's pieces, near their tops and near their feet."""
    rings, piece = shapely.get_rings(note.pieces, return_index=True)
    (edges, ring), (left, _, right, _) = segments(rings), shapely.bounds(note.pieces).T
    steps = (right - left) / np.minimum(((right - left) / PLUMB_SPACING).astype(int) + 1, MOST_PLUMBS)
    # In these units, a piece's upright lines lie at whole numbers.
    places = (edges[:, :, 0] - left[piece[ring], None]) / steps[piece[ring], None] - 0.5
    first, last = np.ceil(np.sort(places)).astype(int).T
    edge, plumb = numbers_from(first, last - first)
    share = (plumb - places[edge, 0]) / (places[edge, 1] - places[edge, 0])
    y, owner = edges[edge, 0, 1] + share * (edges[edge, 1, 1] - edges[edge, 0, 1]), piece[ring[edge]]
    top, foot = np.lexsort((y, plumb, owner)).reshape(-1, 2).T
    top, foot = (each[y[foot] - y[top] > 2 * DOT] for each in (top, foot))
    x, owner = left[owner[top]] + (plumb[top] + 0.5) * steps[owner[top]], np.tile(owner[top], 2)
    inset = np.minimum((y[foot] - y[top]) / 2, DEEPEST_DOT)
    dots = np.column_stack([np.tile(x, 2), np.append(y[top] + inset, y[foot] - inset)])
    if note.is_narrow:
        return dots
    shapely.prepare(note.pieces)
    around = shapely.box(*(dots - AROUND_DOT).T, *(dots + AROUND_DOT).T)
    return np.asarray(dots[shapely.contains(note.pieces[owner], around)])


def _tops(draft: SheetDraft, height: float, is_roof: bool) -> list[float]:
    """Return where the top of a note of this height may be: above the building, or below the earth."""
    (_, top), (_, bottom) = draft.building.tolist()
    ground = bottom if draft.grade is None else draft.grade.points[:, 1].max() * draft.per_metre
    earth = min(max(ground, bottom), bottom + BAND) + BAND
    tops = [top - gap - height for gap in ABOVE_ROOF] + ([] if is_roof else [earth + gap for gap in BELOW_EARTH])
    return [y for y in tops if top - UPRIGHT_SHEET.top < y < bottom + UPRIGHT_SHEET.bottom - height]


def _write_if_free(draft: SheetDraft, rows: list[str], dot: Floats, knee: Floats, side: int) -> bool:
    """Write a note to the right (1) or the left of its leader's knee, and tell whether there was room."""
    size, (x, y) = draft.style.lettering.note, knee.tolist()
    width, top = max(text_width(row, size) for row in rows), y - size * LEADING / 2
    left = x + SHOULDER + AFTER_SHOULDER if side > 0 else x - SHOULDER - AFTER_SHOULDER - width
    first, last = draft.building[:, 0] + (-UPRIGHT_SHEET.left, UPRIGHT_SHEET.right)
    if not (
        first < left < last - width
        and draft.labels.is_free((left, top, left + width, top + len(rows) * size * LEADING))
    ):
        return False
    draft.content.stroke(Layer.NOTES, draft.style.pens.note, np.array([dot, knee, (x + side * SHOULDER, y)]))
    draft.content.fill(Layer.NOTES, 0, arc(dot, DOT))
    draft.labels.take(box_of([dot, knee], DOT), is_lettered=True)
    for row, text in enumerate(rows):
        baseline = y + size * (CAP_HEIGHT / 2 + row * LEADING)
        draft.labels.write(
            Text(
                Layer.NOTES,
                text,
                x + side * (SHOULDER + AFTER_SHOULDER),
                baseline,
                size,
                "start" if side > 0 else "end",
            )
        )
    return True
