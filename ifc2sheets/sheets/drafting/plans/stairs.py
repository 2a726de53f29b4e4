"""The arrow along a stair or a ramp, from the plan's own floor, marked UP or DN."""

from itertools import pairwise

import numpy as np
import shapely

from ....arrays import Floats, Shape
from ....model.floors.ramps import LEAST_RISE, is_ramp
from ....model.floors.stairs import LANDING, MOST_RISE, ramp_steps, walking_line
from ...display import Layer, Text, arc, perpendicular
from ...lettering import CAP_HEIGHT, SMALLEST_SIZE, text_box
from ..sheet_draft import SheetDraft

# Metres.
HALF_TREAD = 0.14
WIDEST_RAIL = 0.08
ON_THE_FLOOR = 0.02  # a tread that is no higher is a part of the floor
WIDEST_FLIGHT = 4.0
SAMPLE_STEP = 0.05  # along a walking line, to find where it is hidden
# Millimetres on paper.
HEAD, HEAD_SPREAD = 2.0, 0.35  # the length of the arrow's head, and its half width as a share of that
SHORTEST_ARROW = 3.0
START_RING = 0.5
BESIDE_ARROW, SLOPE_PLACES = 1.0, np.array([[0.5], [0.3], [0.7]])
WOBBLE = 0.3  # a walking line that strays less from straight is drawn straight
ZIGZAG = np.array([(-0.9, 0), (-0.3, 1.2), (0.3, -1.2), (0.9, 0)])
WORD_PLACES = np.array([(ahead, aside) for ahead in (2.4, 4.5) for aside in (0, 3, -3)])  # from the first riser


def draw_stair_arrows(draft: SheetDraft) -> None:
    """Draw the way up and the way down on each stair and ramp that a plan shows."""
    assert draft.view.level is not None
    model, shown = draft.model, draft.projection.shown
    floor, cut = model.levels[draft.view.level].z + ON_THE_FLOOR, -draft.view.camera.corner[2]
    is_climbed = model.of("stair", "ramp")[shown.component]
    floors = np.array([z for level in model.levels for _, z in level.floors()])
    is_high = np.ptp(model.bounds[shown.component, :, 2], axis=1) > 2 * LEAST_RISE
    for k in np.flatnonzero(model.of("slab")[shown.component] & is_high).tolist():
        ground = model.ground.near(model.bounds[shown.component[k], :, :2]).max()
        is_climbed[k] = is_ramp(model.triangles(shown.component[k]), floors, float(ground))
    for number, region in zip(shown.component[is_climbed], shown.region[is_climbed], strict=True):
        treads, entity = model.treads.get(int(number)), model.drawn[number].entity_id
        outlines, heights = (treads.outlines, treads.heights) if treads else ([], [])
        steps, slope = (treads.steps, None) if treads and len(heights) > 1 else ramp_steps(model.triangles(number))
        # Handrails and gaps may interrupt the region; the line is drawn across them.
        visible = shapely.buffer(draft.from_pixels(region), WIDEST_RAIL * draft.per_metre, quad_segs=2)
        covers = [(z, outline) for z, outline in zip(heights, outlines, strict=True) if z < cut]
        up = _unbroken(steps[(steps[:, 2] > floor) & (steps[:, 2] < cut)])
        goes_on = len(heights) > 1 and len(up) > 2 and (steps[:, 2] >= cut).any()
        for word, run in (
            ("UP", up[:-1] if goes_on and _break_line(draft, up, visible, entity) else up),
            ("DN", _unbroken(steps[steps[:, 2] <= floor][::-1])),
        ):
            if len(run) > 1 and (path := _in_view(draft, walking_line(run), visible, covers)) is not None:
                _arrow(draft, path, word, entity)
                if slope:
                    _write_slope(draft, path, slope)


def _in_view(draft: SheetDraft, line: Floats, visible: Shape, covers: list[tuple[float, Shape]]) -> Floats | None:
    """Return, on paper, the first stretch of a walking line that shows. The stair's own upper steps may hide it."""
    along = np.append(0, np.hypot(*np.diff(line[:, :2], axis=0).T).cumsum())
    stops = np.union1d(along, np.arange(0, along[-1], SAMPLE_STEP))
    x, y, z = (np.interp(stops, along, column) for column in line.T)
    points = draft.place(np.column_stack([x, y]))
    shows = shapely.contains_xy(visible, *points.T)
    for height, outline in covers:
        shows &= (z > height - MOST_RISE) | ~shapely.contains_xy(outline, x, y)
    for first, last in np.flatnonzero(np.diff(shows, prepend=False, append=False)).reshape(-1, 2):
        if (stops[last - 1] - stops[first]) * draft.per_metre > SHORTEST_ARROW:
            return np.asarray(shapely.get_coordinates(shapely.LineString(points[first:last]).simplify(WOBBLE)))
    return None


def _write_slope(draft: SheetDraft, path: Floats, slope: float) -> None:
    """Write a ramp's slope beside its arrow's longest stretch."""
    start, end = max(pairwise(path), key=lambda ends: np.hypot(*(ends[1] - ends[0])))
    text, is_upward = f"{round(100 * slope, 1):g}%", bool(abs(end[1] - start[1]) > abs(end[0] - start[0]))
    places = start + SLOPE_PLACES * (end - start) - ((BESIDE_ARROW, 0) if is_upward else (0, BESIDE_ARROW))
    draft.labels.write_first_free(
        Text(Layer.STAIRS, text, x, y, SMALLEST_SIZE, upward=is_upward) for x, y in places.tolist()
    )


def _unbroken(steps: Floats) -> Floats:
    """Return the steps up to the first rise that nobody could climb."""
    breaks = np.flatnonzero(np.abs(np.diff(steps[:, 2])) > MOST_RISE)
    return steps[: breaks[0] + 1] if len(breaks) else steps


def _break_line(draft: SheetDraft, steps: Floats, visible: Shape, entity: str) -> bool:
    """Draw the zigzag, slantwise across the last tread below the cut, and tell whether there was room."""
    before, last = draft.place(steps[-2:, :2])
    if not (going := float(np.hypot(*(last - before)))) or steps[-1, 3] > LANDING * np.median(steps[:, 3]):
        return False
    ahead = (last - before) / going
    half_width = min(steps[-1, 3] / (2 * going / draft.per_metre), WIDEST_FLIGHT / 2) * draft.per_metre
    if half_width < ZIGZAG[-1, 0] or not visible.intersects(shapely.Point(last)):
        return False
    local = np.vstack([(-half_width, -going / 2), ZIGZAG, (half_width, going / 2)])
    path = last + local @ np.array([perpendicular(ahead), ahead])
    if len(
        pieces := shapely.get_parts(shapely.line_merge(shapely.LineString(path) & visible))
    ):  # on a winder it would pass the newel
        path = shapely.get_coordinates(max(pieces, key=shapely.length))
    draft.content.stroke(Layer.STAIRS, draft.style.pens.mark, path, entity=entity)
    return True


def _arrow(draft: SheetDraft, path: Floats, word: str, entity: str) -> None:
    back, out = (vector / np.hypot(*vector) for vector in (path[-2] - path[-1], path[0] - path[1]))
    barb = HEAD_SPREAD * perpendicular(back)
    head = path[-1] + HEAD * np.array([back + barb, (0, 0), back - barb])
    draft.content.stroke(Layer.STAIRS, draft.style.pens.note, path, head, arc(path[0], START_RING), entity=entity)
    foot = path[0] + out * HALF_TREAD * draft.per_metre + (0, SMALLEST_SIZE * CAP_HEIGHT / 2)
    places = foot + WORD_PLACES @ np.array([out, perpendicular(out)])
    if text := draft.labels.first_free(Text(Layer.STAIRS, word, x, y, SMALLEST_SIZE) for x, y in places.tolist()):
        draft.labels.take(text_box(text), is_lettered=True)  # the English word's room, so that no style moves a name
        draft.content.texts.append(text._replace(text=draft.style.words(word)))
