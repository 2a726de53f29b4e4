"""Where the wall section is taken: the end of a section at which an outer wall shows most of how it is built."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints, Shapes, groups
from ...model.model import Model
from ...model.openings.sizes import Span
from ...projection.caps import cut, segments
from ...projection.mesh import area_vectors, lengths
from ...projection.piercing import least_at, pierce
from ...rectangles import Rectangle
from ..cropping import POLYGON, within
from ..drafting.build_ups import BuildUps
from ..materials import is_placeholder, material_title
from ..views import PlannedView

MOST_SECTIONS = 3  # that are searched
SQUARE = 0.9995  # the cosine between a wall's normal and the paper; cut aslant, it would seem thicker than it is
# Metres.
THICKEST_WALL, LOWEST_WALL = 0.9, 0.3
AT_THE_ROOM = 0.25
INSIDE, LEAST_OUTSIDE, MOST_OUTSIDE = 0.8, 0.45, 1.3  # what is shown to each side of the wall
BEYOND = 0.25  # past the eaves, the top and the foot
SHORTEST_BREAK, BESIDE_BREAK = 0.1, 0.18
PLUMB = 0.001
LOWEST_ROOF = 2.0  # above the lowest floor
OFF_THE_CUT, LEVEL = 0.1, 0.01
POINTS_FOR_LAYERS, POINTS_FOR_WINDOW, POINTS_FOR_HEIGHT = 4.0, 2.0, 4.0
COST_OF_SCREEN = 3.0  # behind another wall, it may be a lining, or the wall of a duct
COST_OF_STAIR = 2.0  # there no floor meets the wall
POINTS_FOR_ROOF, POINTS_FOR_EAVES = 3.0, 2.0  # at a gable, the layers of the roof are cut aslant


class WallPlace(NamedTuple):
    """An outer wall in the view space of a section."""

    section: PlannedView
    inward: int  # 1 if the rooms are at its right, or else -1
    window: Rectangle
    changes: Floats  # (n, 2): the stretches of y in which the cut is more than plumb lines


class _Candidate(NamedTuple):
    points: float
    section: PlannedView
    inward: int
    span: tuple[float, float]  # of the wall


def find_wall(model: Model, views: Sequence[PlannedView]) -> WallPlace | None:
    """Return the best outer wall whose layers or material the model names, if a section cuts one."""
    sections = [view for view in views if view.kind == "section" and not view.supplementary][:MOST_SECTIONS]
    build_ups = BuildUps(model)
    candidates = [each for section in sections for each in _candidates(model, build_ups, section)]
    if not candidates:
        return None
    _, section, inward, (left, right) = max(candidates, key=lambda each: round(each.points, 3))
    camera, scene = section.camera, model.scene
    left, right = (left - MOST_OUTSIDE, right + INSIDE) if inward > 0 else (left - INSIDE, right + MOST_OUTSIDE)
    parts = scene.parts_of(section.included & (scene.structure | scene.opening))
    across = camera.boxes(scene.mesh.bounds[parts])[:, :, 0]
    top, bottom = model.box_along(camera.axes)[:, 1] - camera.corner[1]
    caps = cut(scene.mesh, parts[(across[:, 1] > left) & (across[:, 0] < right)], camera)
    faces, source = within(caps.polygons, shapely.box(left, top, right, bottom), POLYGON)
    box, spare = Rectangle(*shapely.total_bounds(faces).tolist()).grown(BEYOND), MOST_OUTSIDE - LEAST_OUTSIDE
    if inward > 0:
        window = box._replace(left=float(np.clip(box.left, left, left + spare)), right=right)
    else:
        window = box._replace(left=left, right=float(np.clip(box.right, right - spare, right)))
    return WallPlace(section, inward, window, _changes(model, faces, scene.owner[caps.part[source]]))


def _changes(model: Model, faces: Shapes, owner: Ints) -> Floats:
    """Return the stretches of y of the edges that are not plumb. Of a window or door, only its foot and top count."""
    is_opening = model.scene.opening[owner]
    ends = segments(shapely.get_rings(faces[~is_opening]))[0]
    limits = [shapely.total_bounds(faces[is_opening][rows])[1::2] for _, rows in groups(owner[is_opening])]
    return np.concatenate(
        [np.sort(ends[np.ptp(ends[:, :, 0], axis=1) > PLUMB, :, 1]), np.repeat(limits, 2).reshape(-1, 2)]
    )


def _candidates(model: Model, build_ups: BuildUps, section: PlannedView) -> Iterator[_Candidate]:
    """Yield the wall beyond the outermost room at each end of each storey."""
    camera, scene, rooms = section.camera, model.scene, model.rooms
    spaces = cut(rooms.mesh, np.arange(len(rooms.records)), camera)
    caps = cut(scene.mesh, scene.parts_of(model.of("wall") & ~model.cropped), camera)
    walls, spans = shapely.bounds(caps.polygons).reshape(-1, 4), shapely.bounds(spaces.polygons).reshape(-1, 4)
    is_wall = (walls[:, 2] - walls[:, 0] < THICKEST_WALL) & (walls[:, 3] - walls[:, 1] > LOWEST_WALL)
    windows, stairs = (_crossed(model, section, category) for category in ("window", "stair"))
    storeys = [spans[rows] for _, rows in groups(rooms.level[spaces.part])]
    ends = np.array([(boxes[:, 0].min(), boxes[:, 2].max()) for boxes in storeys]).reshape(-1, 2)
    places = [(side, end) for side in (0, 1) for end in np.unique(ends[:, side].round(2)).tolist()]
    if not places:
        return
    covers = _covers(model, section, np.array([end + (1 - 2 * side) * AT_THE_ROOM for side, end in places]))
    for (side, end), is_covered, is_eaves in zip(places, *covers, strict=True):
        is_outer = np.abs(ends[:, side] - end) < AT_THE_ROOM
        top, bottom = np.concatenate([storeys[k] for k in np.flatnonzero(is_outer)])[:, 1::2].T
        is_there = is_wall & (walls[:, 0] - AT_THE_ROOM < end) & (end < walls[:, 2] + AT_THE_ROOM)
        rows = np.flatnonzero(is_there & (walls[:, 1] < bottom.max()) & (walls[:, 3] > top.min()))
        parts = np.unique(caps.part[rows]).tolist()
        names = [material_names(build_ups, model, part) for part in parts]
        if any(names) and all(is_square(model, part, section) for part in parts):
            left, right = float(walls[rows, 0].min()), float(walls[rows, 2].max())
            points = POINTS_FOR_HEIGHT * is_outer.sum() / len(model.levels)
            points += POINTS_FOR_LAYERS * np.mean([len(each) > 1 for each in names])
            points += POINTS_FOR_WINDOW * np.tanh(((windows[:, 0] < right) & (windows[:, 1] > left)).sum())
            points += POINTS_FOR_ROOF * is_covered + POINTS_FOR_EAVES * is_eaves
            outside = (left - walls[:, 2], walls[:, 0] - right)[side]
            is_screen = (
                (outside > 0)
                & (outside < MOST_OUTSIDE)
                & (walls[:, 1] < bottom.max())
                & (walls[:, 3] > top.min() + LOWEST_ROOF / 2)
            )
            points -= COST_OF_SCREEN * (is_wall & is_screen).any()
            points -= COST_OF_STAIR * ((stairs[:, 0] < right + INSIDE) & (stairs[:, 1] > left - INSIDE)).any()
            yield _Candidate(float(points), section, 1 - 2 * side, (left, right))


def _crossed(model: Model, section: PlannedView, category: str) -> Floats:
    """Return the (n, 2) spans along a section of the components of one category that it cuts."""
    boxes = section.camera.boxes(model.bounds[model.of(category)])
    return boxes[(boxes[:, 0, 2] < 0) & (boxes[:, 1, 2] > 0), :, 0]


def _covers(model: Model, section: PlannedView, places: Floats) -> tuple[Bools, Bools]:
    """Tell at which places along a section a roof or slab is cut, and where the highest is cut along its slope."""
    camera, scene = section.camera, model.scene
    parts = scene.parts_of(model.of("roof", "slab"))
    depths = camera.boxes(scene.mesh.bounds[parts])[:, :, 2]
    triangles = scene.mesh.triangles(parts[(depths[:, 0] < 0) & (depths[:, 1] > 0)])[0]
    points = camera.to_frame(np.column_stack([places, np.zeros(len(places))]))[:, :2]
    probes = (points[:, None] + np.outer((-OFF_THE_CUT, OFF_THE_CUT), camera.axes[2, :2])).reshape(-1, 2)
    probe, _, z = pierce(triangles, probes)
    tops = -least_at(len(probes), probe, -z).reshape(-1, 2)
    is_high = tops.min(1) > model.levels[0].z + LOWEST_ROOF
    return is_high, is_high & (np.ptp(np.nan_to_num(tops, neginf=0), axis=1) < LEVEL)


def material_names(build_ups: BuildUps, model: Model, part: int) -> list[str]:
    """Return the names of a part's layers, or of its one material; none unless the model tells what lies where."""
    build_up, maker = build_ups[part], model.part_makers[part]
    is_mixed = bool(maker.layering and len(maker.layering.layers) > 1) and build_up.core != model.part_styles[part]
    only = build_up.core or (maker.materials[0] if len(maker.materials) == 1 else "")
    names = list(build_up.layers) or [only] * (not is_mixed)
    return [] if all(is_placeholder(material_title(name)) for name in names) else names


def is_square(model: Model, part: int, section: PlannedView) -> bool:
    """Tell whether a section cuts a wall at right angles."""
    areas = area_vectors(model.scene.mesh.triangles(np.array([part]))[0])
    sizes = lengths(areas)
    return bool(sizes[np.abs(areas @ section.camera.axes[0]) > SQUARE * sizes].sum() > sizes.sum() / 3)


def bands_of(place: WallPlace, floors: list[float], room: float, gap: float) -> list[Span]:
    """Return the stretches of y that are drawn, so that they take `room` metres with a `gap` at each break.

    The longest stretches in which nothing changes go first. Where that is not enough, whole bands go; and where the
    foot and the top alone are too high, there are none. `floors` has the y of each floor, the most important first.
    """
    _, top, _, bottom = place.window
    events = np.concatenate([place.changes, np.repeat([top, bottom, *floors], 2).reshape(-1, 2).clip(top, bottom)])
    events = events[np.argsort(events[:, 0])]
    starts, stops = np.maximum.accumulate(events[:-1, 1]) + BESIDE_BREAK, events[1:, 0] - BESIDE_BREAK
    is_long = stops - starts > gap + SHORTEST_BREAK
    edges = np.concatenate([[top], np.column_stack([starts, stops])[is_long].ravel(), [bottom]]).tolist()
    bands: list[Span] = list(zip(edges[::2], edges[1::2], strict=True))

    def spare() -> float:
        return room - sum(last - first for first, last in bands) - gap * (len(bands) - 1)

    def worth(band: Span) -> tuple[int, float]:
        return max((len(floors) - k for k, y in enumerate(floors) if band[0] <= y <= band[1]), default=0), -band[0]

    plain = set(pairwise(edges[1:-1]))
    while spare() < 0 and len(bands) > 2:
        bands.remove(min(bands[1:-1], key=worth))
    if spare() < 0:
        return []
    # What room is left closes the shortest breaks again, and then lengthens the bands at the others.
    while breaks := [(b[0] - a[1], k) for k, (a, b) in enumerate(pairwise(bands))]:
        length, k = min(breaks)
        if length - gap > spare():
            break
        bands[k : k + 2] = [(bands[k][0], bands[k + 1][1])]
    simple = [k for k, (a, b) in enumerate(pairwise(bands)) if (a[1], b[0]) in plain]
    share = spare() / max(2 * len(simple), 1)
    for k in simple:
        (first, last), (next_first, next_last) = bands[k : k + 2]
        bands[k : k + 2] = [(first, last + share), (next_first - share, next_last)]
    return bands
