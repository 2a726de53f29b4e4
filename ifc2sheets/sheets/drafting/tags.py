"""The tags of windows and doors, which the schedules refer to."""

import functools
import math
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats
from ...rectangles import Box
from ..display import DisplayList, Layer, Pen, PlacedSymbol, Symbol, Text, arc
from ..lettering import CAP_HEIGHT, text_width
from ..style import WHITE
from .sheet_draft import SheetDraft

LEAST_IN_VIEW = 0.25  # the share of a window or door that must show, for it to be tagged
WHOLLY_IN_VIEW = 0.95
SMALLEST_TAGGED = 1.5  # millimetres each way, in a section or an elevation
HALF_HEIGHT = 0.72  # of a tag's outline, as a share of its font size
GAPS = np.array([0.7, 1.6, 3, 4.6, 6.5])  # millimetres between an opening and its tag, nearest first
FAR_GAPS = np.array([3, 6, 9, 13])  # from its middle, for a tag on a leader
AROUND = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
UPRIGHT_SLIT = 4  # how many times higher than wide
# The places by the box of a window, a door and a slit: the way from its middle, and the gap, or 0 for a place in it.
_ABOVE, _BELOW = [(0, -1, 0.7), (0, -1, 1.6)], [(0, 1, 0.7), (0, 1, 1.6)]
_BESIDE, _FURTHER, _INSIDE = [(1, 0, 0.7), (-1, 0, 0.7)], [(1, 0, 3), (-1, 0, 3)], [(0, -0.4, 0), (0, 0.4, 0)]
BY_BOX = np.array(
    [
        [*_ABOVE, *_BELOW, *_BESIDE, *_INSIDE],
        [*_ABOVE, *_INSIDE, *_BESIDE, *_INSIDE],  # under a door is another storey
        [*_BESIDE, *_FURTHER, *_ABOVE, *_BELOW],
    ]
)
SLIDES = np.array([0, -0.8, 0.8])  # along the wall, in shares of the tag's half width


class _Tag(NamedTuple):
    text: str
    category: str
    choices: Floats  # (n, 4): the boxes that it could take, best first
    middle: Floats  # of its opening


@functools.cache
def _outline(category: str, width: int, size: float, pen: Pen) -> Symbol:
    """Return a hexagon for a window, or a rounded box for a door."""
    height, content = HALF_HEIGHT * size, DisplayList()
    end = np.array([width / 2 - height, 0])
    if category == "window":
        half = np.array([(height / 2, -height), (height, 0), (height / 2, height)]) + end
    else:
        half = arc(end, height, -np.pi / 2, np.pi)[::2]
    ring = np.vstack([half, -half, half[:1]])
    content.fill(Layer.NUMBERS, WHITE, ring)
    content.stroke(Layer.NUMBERS, pen, ring)
    return Symbol(f"{category.capitalize()} tag {width}", content)


def tag_openings(draft: SheetDraft) -> None:
    """Write each window's and door's number beside it, where there is room."""
    model, size = draft.model, draft.style.lettering.tag
    boxes = {number: box for number, box in _tagged(draft).items() if model.drawn[number].tag}
    if not boxes:
        return
    texts = {number: model.drawn[number].tag or "" for number in boxes}
    widths = [math.ceil(text_width(text, size) + HALF_HEIGHT * size) for text in texts.values()]
    halves, numbers = np.column_stack([widths, np.full(len(widths), 2 * HALF_HEIGHT * size)]) / 2, np.array(list(boxes))
    in_gap, tags, crowded = np.array([box is None for box in boxes.values()]), [], []
    for rows, beside in ((in_gap, _beside_gaps), (~in_gap, _beside_boxes)):
        if rows.any():
            places, middles = beside(draft, {number: boxes[number] for number in numbers[rows].tolist()}, halves[rows])
            choices = np.concatenate([places - halves[rows, None], places + halves[rows, None]], axis=2)
            for number, own, middle in zip(numbers[rows].tolist(), choices, middles, strict=True):
                tags.append(_Tag(texts[number], str(model.category[number]), own, middle))
    # Most tags fit at their first choice, and looking at all of those at once costs far less.
    first_crossings = _crossings(draft, np.array([tag.choices[0] for tag in tags]).reshape(-1, 4))
    for tag, crossed in zip(tags, first_crossings, strict=True):
        first = tuple(tag.choices[0].tolist())
        if place := first if not crossed and draft.labels.is_free(first) else _best_place(draft, tag.choices):
            _draw_tag(draft, tag, place)
        else:
            crowded.append(tag)
    for tag in crowded:  # last, so that they take no other tag's usual place
        _draw_with_leader(draft, tag)


def _draw_with_leader(draft: SheetDraft, tag: _Tag) -> None:
    """Draw a tag farther off, with a line to its opening."""
    half = (tag.choices[0, 2:] - tag.choices[0, :2]) / 2
    places = tag.middle + (FAR_GAPS[:, None, None] + half) * AROUND
    choices = np.concatenate([places - half, places + half], axis=2).reshape(-1, 4)
    if box := _best_place(draft, choices):
        leader = np.array([tag.middle, np.clip(tag.middle, box[:2], box[2:])])
        draft.content.stroke(Layer.NUMBERS, draft.style.pens.note, *draft.labels.broken(leader))
        _draw_tag(draft, tag, box)


def _draw_tag(draft: SheetDraft, tag: _Tag, box: Box) -> None:
    left, top, right, bottom = box
    x, y, size = (left + right) / 2, (top + bottom) / 2, draft.style.lettering.tag
    symbol = _outline(tag.category, round(right - left), size, draft.style.pens.note)
    draft.content.symbols.append(PlacedSymbol(Layer.NUMBERS, symbol, (x, y)))
    draft.content.texts.append(Text(Layer.NUMBERS, tag.text, x, y + size * CAP_HEIGHT / 2, size))
    draft.labels.take(box, is_lettered=True)


def _tagged(draft: SheetDraft) -> dict[int, Floats | None]:
    """Return the openings that get a tag, each with its box, or with None if it stands in a gap of a plan."""
    model, shown, cut = draft.model, draft.projection.shown, draft.view.wall_cut
    boxes = shapely.bounds(shown.region).reshape(-1, 4) * draft.per_pixel
    sizes, chosen = boxes[:, 2:] - boxes[:, :2], model.scene.opening[shown.component]
    if cut is None:
        chosen &= np.where(shown.is_cut, sizes[:, 1], sizes.min(1)) > SMALLEST_TAGGED
        # What one sees only through an empty sash gets no tag, as that would stand on the nearer window.
        near = boxes[model.scene.opening[shown.component]]
        for k in np.flatnonzero(chosen & ~shown.is_cut & (draft.in_view < WHOLLY_IN_VIEW)).tolist():
            chosen[k] = not ((near[:, :2] < boxes[k, :2]) & (near[:, 2:] > boxes[k, 2:])).all(1).any()
        rows, ahead = np.flatnonzero(chosen & (draft.in_view > LEAST_IN_VIEW)).tolist(), draft.view.camera.axes[2]
        rows = [k for k in rows if shown.is_cut[k] or not model.openings[shown.component[k]].is_sliver(ahead)]
        return {int(shown.component[k]): boxes[k] for k in rows}
    storey = model.levels[draft.view.level or 0].name
    seen = zip(shown.component[chosen].tolist(), boxes[chosen], strict=True)
    others = {number: box for number, box in seen if model.drawn[number].storey == storey} | draft.high_windows
    return dict.fromkeys(cut.gaps) | {number: box for number, box in others.items() if number not in cut.gaps}


def _beside_gaps(draft: SheetDraft, chosen: dict[int, Floats | None], halves: Floats) -> tuple[Floats, Floats]:
    """Return (n, k, 2) places on both sides of each gap, and the gaps' middles.

    The first places are outside a window, or away from a door's swing.
    """
    assert draft.view.wall_cut is not None
    gaps, openings = [draft.view.wall_cut.gaps[k] for k in chosen], [draft.model.openings[k] for k in chosen]
    middles, along = (
        draft.place(np.array([gap.centre for gap in gaps])),
        np.array([gap.along for gap in gaps]) * (1, -1),
    )
    out, (behind, ahead) = along[:, ::-1] * (1, -1), np.array([each.room_sides for each in openings]).T[:, :, None]
    inward = np.where(behind != ahead, np.where(ahead, out, -out), draft.building.mean(0) - middles)
    for row, opening in enumerate(openings):
        if opening.operation:
            inward[row] = opening.operation.axes[1, :2] * (1, -1)
    out = np.where((out * inward).sum(1, keepdims=True) > 0, -out, out)
    reaches = np.array([gap.depth for gap in gaps]) / 2 * draft.per_metre + (np.abs(out) * halves).sum(1)
    distances = np.hstack([reaches[:, None] + GAPS, -reaches[:, None] - GAPS])
    slides = (halves[:, :1] * SLIDES)[:, None, :, None] * along[:, None, None]
    places = middles[:, None, None] + distances[:, :, None, None] * out[:, None, None] + slides
    return places.reshape(len(gaps), -1, 2), middles


def _beside_boxes(draft: SheetDraft, boxes: dict[int, Floats | None], halves: Floats) -> tuple[Floats, Floats]:
    """Return (n, k, 2) places around and in each opening's box, best first, and the boxes' middles."""
    corners, numbers = np.array(list(boxes.values())), np.array(list(boxes))
    middles, sizes = (corners[:, :2] + corners[:, 2:]) / 2, corners[:, 2:] - corners[:, :2]
    is_slit = sizes[:, 1] > UPRIGHT_SLIT * sizes[:, 0]  # a section cuts it, or a plan shows it in a wall
    ways = BY_BOX[np.where(is_slit, 2, draft.model.of("door")[numbers])]
    outside = (sizes / 2 + halves)[:, None] + ways[:, :, 2:]
    places = middles[:, None] + ways[:, :, :2] * np.where(ways[:, :, 2:] > 0, outside, sizes[:, None] / 2)
    under = draft.owner_at(places.reshape(-1, 2)).reshape(len(numbers), -1)
    is_own = (under == numbers[:, None]) | (under < 0) | ~draft.model.scene.opening[under]
    # On another opening a tag would be read as that one's, so the first good place stands in for such a place.
    first = np.where(is_own.any(1)[:, None], places[np.arange(len(numbers)), is_own.argmax(1)], middles)
    return np.where(is_own[:, :, None], places, first[:, None]), middles


def _crossings(draft: SheetDraft, corners: Floats) -> Floats:
    """Return how many lines each of (n, 4) boxes meets, or infinity if it meets cut structure."""
    boxes = shapely.box(*corners.T)
    return np.where(shapely.intersects(draft.cut_structure, boxes), np.inf, draft.crossings(boxes))


def _best_place(draft: SheetDraft, choices: Floats) -> Box | None:
    """Return the first free box that meets no line, or else the free one that meets the fewest."""
    crossings = _crossings(draft, choices)
    ranked = choices[np.argsort(crossings, kind="stable")[: np.isfinite(crossings).sum()]]
    return next((box for box in map(tuple, ranked.tolist()) if draft.labels.is_free(box)), None)
