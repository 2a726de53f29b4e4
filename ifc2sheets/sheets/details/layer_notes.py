"""The layers on the wall section: a line between each two, and a list of them with a dot in each."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, Shape, groups
from ...projection.tolerances import SNAP
from ...rectangles import Rectangle
from ..cropping import LINE, POLYGON, within
from ..display import Layer, Lines, Text, arc, perpendicular
from ..drafting.dimensions.strings import draw_string
from ..drafting.patterns.cut_faces import FAR, LEAST_TILT
from ..drafting.sheet_draft import SheetDraft
from ..layout.paragraphs import at_most, wrapped
from ..lettering import CAP_HEIGHT, text_width, thickness_text
from ..materials import is_placeholder, material_title
from .wall_places import is_square, material_names

HEADINGS = {"wall": "Wall", "roof": "Roof", "slab": "Slab", "covering": "Finish", "footing": "Footing", "beam": "Beam"}
LEADING = 1.3  # as a share of the font size
MOST_LINES = 3  # for one name
# Millimetres on paper.
DOT = 0.35
BEFORE_TEXT, KNEE = 12.0, 3.0  # past the picture's edge
BETWEEN_NOTES = 3.0
CLEAR = 4.0  # between a leader and what it runs along
THINNEST_ACROSS, LEAST_LENGTH = 0.5, 2.0  # of a piece that gets a note
PROBES = np.array([0.5, 0.7, 0.3, 0.85, 0.15, 0.93, 0.07])  # along a piece
STEPS_CLEAR = (1, 2, 4)  # from a floor to the level part of its leader, in multiples of CLEAR
SAMPLES = (np.arange(24) + 0.5) / 24  # along each leg of a leader
STRUCTURE_COST, CROWDING_COST = 10.0, 100.0  # in millimetres of leader


class Bands(NamedTuple):
    """The stretches of y on paper that a broken drawing shows, and by how much each has moved to close up."""

    spans: list[tuple[float, float]]
    shifts: list[float]

    @classmethod
    def closed_up(cls, spans: list[tuple[float, float]], gap: float) -> "Bands":
        """Return the spans with this gap between each two."""
        return cls(spans, np.cumsum([0, *(above[1] + gap - below[0] for above, below in pairwise(spans))]).tolist())

    def shift_at(self, y: float) -> float | None:
        """Return by how much a place has moved, or None if it is left out."""
        return next((shift for (top, foot), shift in zip(*self, strict=True) if top <= y <= foot), None)


class CutPart(NamedTuple):
    """What shows of one part's cut face."""

    part: int
    shape: Shape  # on paper
    across: Floats | None  # the unit direction on paper in which its layers follow each other, if it shows any
    faces: Floats  # along that


class _Note(NamedTuple):
    heading: str
    rows: list[tuple[str, str]]  # each layer's thickness and name
    dots: Floats  # (n, 2), in the order of the rows
    path: Floats  # of the leader, up to the edge of the picture


def cut_pieces(draft: SheetDraft) -> Iterator[CutPart]:
    """Yield the cut structure. Where parts overlap, the one that comes first shows, as in the hatching."""
    caps, camera, scene = draft.projection.caps, draft.view.camera, draft.model.scene
    rows, taken = np.flatnonzero(scene.structure[draft.projection.cap_owner]), list[Shape]()
    for part, faces in groups(caps.part[rows]):
        shape = shapely.union_all(caps.polygons[rows[faces]], grid_size=SNAP)
        over = [other for other, meets in zip(taken, shapely.intersects(shape, taken), strict=True) if meets]
        taken.append(shape)
        shape = shapely.difference(shape, shapely.union_all(over), grid_size=SNAP) if over else shape
        build_up = draft.build_ups[part]
        gradient = camera.axes[:2] @ build_up.normal
        if build_up.layers and (tilt := float(np.hypot(*gradient))) > LEAST_TILT:
            places = (build_up.faces - camera.corner @ camera.axes @ build_up.normal) / tilt
            yield CutPart(part, draft.scaled(shape), gradient / tilt, places * draft.per_metre)
        else:
            yield CutPart(part, draft.scaled(shape), None, np.zeros(0))


def draw_layer_lines(draft: SheetDraft, pieces: list[CutPart]) -> None:
    """Draw where each two layers meet, also where they have one hatch or are too thin for any."""
    for piece in pieces:
        if piece.across is not None:
            along = np.outer((-1, 1), perpendicular(piece.across)) * FAR * draft.per_metre
            lines = shapely.linestrings(piece.faces[1:-1, None, None] * piece.across + along)
            inside = within(shapely.intersection(lines, piece.shape), shapely.box(*draft.building.ravel()), LINE)[0]
            draft.content.lines.append(Lines(Layer.CUT_PATTERNS, draft.style.pens.cut_pattern, inside))


def write_layer_notes(
    draft: SheetDraft,
    whole: SheetDraft,
    pieces: list[CutPart],
    frame: Rectangle,
    bands: Bands,
    column: tuple[float, float],
) -> None:
    """List each different build-up of `whole` once, between the picture's inner edge and the far side of a column."""
    inward, notes = 1 if column[1] > column[0] else -1, dict[object, _Note]()
    shown = [(piece, part) for piece in pieces for part in _in_bands(piece.shape, frame, bands)]
    for piece, shape in sorted(shown, key=lambda pair: -round(pair[1].area, 1)):
        category, rows = str(whole.model.category[whole.model.scene.owner[piece.part]]), _rows(whole, piece)
        if (
            category not in HEADINGS
            or not rows
            or (key := (category, *rows)) in notes
            or (category, *rows[::-1]) in notes
        ):
            continue
        shift = bands.shift_at(shape.centroid.y) or 0.0
        used = [note.path[-1, 1] - shift for note in notes.values()]
        if (path := _leader(whole, shape, category == "wall", column[0], inward, used)) is not None:
            rows, dots = _in_order(piece, shape, path, rows, category == "wall", inward)
            notes[key] = _Note(HEADINGS[category], rows, np.add(dots, (0, shift)), np.add(path, (0, shift)))
            if category == "wall" and is_square(whole.model, piece.part, whole.view):
                _dimension_wall(draft, shape, float(path[0, 1]), shift)
    top, bottom = bands.spans[0][0], bands.spans[-1][1] + bands.shifts[-1]
    _write_column(draft, list(notes.values()), column, top, bottom)


def _in_bands(shape: Shape, frame: Rectangle, bands: Bands) -> list[Shape]:
    windows = (shapely.box(frame.left, top, frame.right, bottom) for top, bottom in bands.spans)
    parts = [part for window in windows for part in within(shapely.get_parts(shape), window, POLYGON)[0]]
    return [part for part in parts if part.length > 2 * LEAST_LENGTH and 2 * part.area > THINNEST_ACROSS * part.length]


def _rows(draft: SheetDraft, piece: CutPart) -> list[tuple[str, str]]:
    """Return the layers in their own order, or the one material, as far as the model names them."""
    names = material_names(draft.build_ups, draft.model, piece.part)
    if not names or (piece.across is None and len(names) > 1):  # the cut runs inside one of its layers
        return []
    sizes = [thickness_text(size, draft.paper.imperial) for size in draft.build_ups[piece.part].thicknesses]
    titles = [draft.style.words("Unnamed") if is_placeholder(name) else name for name in map(material_title, names)]
    return list(zip(sizes or [""] * len(titles), titles, strict=True))


def _leader(
    draft: SheetDraft, shape: Shape, is_wall: bool, edge: float, inward: int, used: list[float]
) -> Floats | None:
    """Return the best leader through a piece: level through a wall, and else plumb and then level."""
    left, top, right, bottom = shape.bounds
    if is_wall:
        ys = top + PROBES * (bottom - top)
        paths = np.stack([np.column_stack([np.full(len(ys), x), ys]) for x in (left if inward > 0 else right, edge)], 1)
    else:
        xs = (left + PROBES * (right - left)) if inward > 0 else (right - PROBES * (right - left))
        plumbs = shapely.linestrings(np.stack([np.column_stack([xs, np.full(len(xs), y)]) for y in (top, bottom)], 1))
        met = shapely.intersection(plumbs, shape)
        spans = shapely.bounds(met[(shapely.get_num_points(met) > 1)]).tolist()
        ways = [
            (x, start, end + way * CLEAR * step)
            for x, a, _, b in spans
            for start, end, way in ((b, a, -1), (a, b, 1))
            for step in STEPS_CLEAR
        ]
        if not ways:
            return None
        paths = np.array([[(x, start), (x, y), (edge, y)] for x, start, y in ways])
    # The lengths inside of shapes are sampled, which costs far less than cutting the lines.
    points = paths[:, :-1, None] + np.diff(paths, axis=1)[:, :, None] * SAMPLES[:, None]
    steps = np.linalg.norm(np.diff(paths, axis=1), axis=2)[:, :, None] / len(SAMPLES)
    shapely.prepare(shape)
    is_own, is_solid = (
        shapely.contains_xy(each, points[..., 0], points[..., 1]) for each in (shape, draft.cut_structure)
    )
    nearest = np.abs(paths[:, -1, 1:] - used).min(1, initial=np.inf)
    costs = STRUCTURE_COST * (steps * (is_solid & ~is_own)).sum((1, 2)) + CROWDING_COST * (nearest < CLEAR - 0.1)
    if is_wall:  # where it has its whole thickness
        own = is_own.sum((1, 2))
        costs += CROWDING_COST * (own.max() - own)
    else:
        costs += np.abs(paths[:, 1, 1] - paths[:, 0, 1]) / CLEAR
    best: Floats = paths[costs.round().argmin()]
    return best if shape.intersection(shapely.LineString(best[:2])).length else None


def _in_order(
    piece: CutPart, shape: Shape, path: Floats, rows: list[tuple[str, str]], is_wall: bool, inward: int
) -> tuple[list[tuple[str, str]], Floats]:
    """Return the rows from the outside in or from the top down, and a dot for each layer that the leader passes."""
    start, end = path[:2]
    direction = (end - start) / np.hypot(*(end - start))
    if piece.across is None or abs(rate := float(piece.across @ direction)) < LEAST_TILT:
        inside = max(shapely.get_parts(shapely.LineString(path[:2]) & shape), key=shapely.length)
        return rows, shapely.get_coordinates(inside.centroid)
    dots = start + np.outer(((piece.faces[:-1] + piece.faces[1:]) / 2 - start @ piece.across) / rate, direction)
    is_reversed = piece.across @ ((inward, 0) if is_wall else (0, 1)) < 0
    return rows[::-1] if is_reversed else rows, dots[shapely.intersects_xy(shape, *dots.T)]


def _dimension_wall(draft: SheetDraft, shape: Shape, y: float, shift: float) -> None:
    """Give a wall's thickness near its leader, where its two faces are plumb."""
    left, _, right, _ = shape.bounds
    for at in (y - 2 * CLEAR, y + 2 * CLEAR):
        if shape.covers(shapely.box(left + 0.01, at - CLEAR, right - 0.01, at + 1)):
            draw_string(draft, [left, right], 0, at + shift, 0)
            return


def _write_column(draft: SheetDraft, notes: list[_Note], column: tuple[float, float], top: float, foot: float) -> None:
    """Write the notes one under another, each as near to its leader as the others let it be. The first matter most."""
    (edge, far), size, pen = column, draft.style.lettering.note, draft.style.pens.note
    inward, row_height = 1 if far > edge else -1, size * LEADING
    figures = max((text_width(f"{figure}  ", size) for note in notes for figure, _ in note.rows if figure), default=0)
    width = abs(far - edge) - BEFORE_TEXT - figures
    blocks, room = [], foot - top
    for note in notes:
        lines = [
            (figure if count == 0 else "", line)
            for figure, name in note.rows
            for count, line in enumerate(at_most(wrapped(name.upper(), size, width), MOST_LINES, size, width))
        ]
        if (height := (len(lines) + 1) * row_height + BETWEEN_NOTES) <= room:
            blocks.append((note, lines, height))
            room -= height
    blocks.sort(key=lambda block: block[0].path[-1, 1])
    tops, reached = [], top + row_height
    for note, _, height in blocks:
        tops.append(max(float(note.path[-1, 1]), reached))
        reached = tops[-1] + height
    reached = foot + row_height
    for row, (_, _, height) in reversed(list(enumerate(blocks))):
        tops[row] = reached = min(tops[row], reached - height)
    widest = figures + max((text_width(line, size) for _, lines, _ in blocks for _, line in lines), default=0)
    left = edge + BEFORE_TEXT if inward > 0 else edge - BEFORE_TEXT - widest
    for (note, lines, _), y in zip(blocks, tops, strict=True):
        heading = draft.style.words(note.heading).upper()
        end = left + text_width(heading, size, bold=True) if inward > 0 else left
        knees = [(edge + inward * KNEE, note.path[-1, 1]), (edge + inward * (BEFORE_TEXT - 1), y), (end, y)]
        first = note.dots[np.hypot(*(note.dots - note.path[0]).T).argmin()] if len(note.dots) else note.path[0]
        draft.content.stroke(Layer.NOTES, pen, np.vstack([first, note.path[1:], knees]))
        draft.content.fill(Layer.NOTES, 0, *(arc(dot, DOT) for dot in _apart(note.dots)))
        draft.labels.write(Text(Layer.NOTES, heading, left, y - size * (1 - CAP_HEIGHT), size, "start", bold=True))
        for count, (figure, line) in enumerate(lines, 1):
            baseline = y + count * row_height
            draft.labels.write(
                Text(Layer.NOTES, line, left + figures * any(f for f, _ in lines), baseline, size, "start")
            )
            if figure:
                draft.labels.write(
                    Text(Layer.NOTES, figure, left + figures - text_width("  ", size), baseline, size, "end")
                )


def _apart(dots: Floats) -> list[Floats]:
    """Leave out the dots that would run into the one before, as in a membrane."""
    kept: list[Floats] = []
    for dot in dots:
        if not kept or np.hypot(*(dot - kept[-1])) > 2 * DOT:
            kept.append(dot)
    return kept
