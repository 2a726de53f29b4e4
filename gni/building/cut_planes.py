"""Where sections cut: through rooms, openings and the stair, never along a wall, and never exactly on a face."""

from typing import NamedTuple

import numpy as np

from ifc2sheets.arrays import Bools, Floats, groups
from ifc2sheets.model.categories import OPENINGS, WALLS
from ifc2sheets.model.model import Model
from ifc2sheets.projection.mesh import area_vectors, lengths
from ifc2sheets.projection.tolerances import HAIR, TOUCH

# Lengths are metres.
STEP = 0.05  # between the places tried
FIRST_STEP = 0.02543  # off round lengths, so that rounding noise decides nothing
LONG_BUILDING = 40.0  # a longer building gets a second cross section
MOST_HAIRS = 7  # by how many a plane may move to get clear of faces
SMALLEST_FACE = 1e-4  # square metres; a smaller face in the plane does no harm
THICKEST_WALL = 1.2
SHORTEST_WALL_FACE = 0.65  # a shorter face is a jamb or a wall's end
NEAR_WALL, IN_WALL = 0.25, 0.06  # how close a cut runs to a wall that it crowds, and to one that it lies in
SMALLEST_WALL = 0.5  # square metres; a cut may run in less, such as a post or a handrail
JAMB_SHARE = 0.18  # of an opening's width at each side, where a cut would meet the frame and not the glass
TREAD_MARGIN, TREAD_STEP = 0.12, 0.05
ACROSS = 0.7  # the cosine past which an opening's width runs across the cut

# Each place gets points. A stair shown whole is worth about as much as the building's whole outline.
POINTS_FOR_ANY_WALL = 10.0  # a cut that misses the building is useless, whatever else it meets
POINTS_FOR_ANY_ROOM = 10.0  # so is one that shows no room
POINTS_FOR_OUTLINE = 6.0  # times the share of the building's breadth and height that the cut shows
MOST_POINTS_FOR_TREADS = 7.0  # one for each
MOST_POINTS_FOR_WINDOWS, MOST_POINTS_FOR_DOORS = 3.5, 1.5  # a cut window shows more of the construction
OPENING_SATURATION = 0.6  # the third opening adds little
COST_OFF_CENTRE, COST_OFF_CENTRE_SQUARED = 0.3, 6.0  # the first only breaks ties near the middle
COST_AT_THE_END, END_ZONE = 5.0, 0.45  # within the last twentieth, a cut shows only a gable wall
COST_NEAR_WALL, COST_IN_WALL = 0.6, 8.0  # times the logarithm of the wall's area
COST_OF_LAST_RESORT = 1000.0  # no stair or window makes up for a cut along a wall, if there is any other
SECTION_SPACING = 0.25  # of the building's length, between two sections that run the same way
RICHER_SIDE_LEAD = 0.3  # the share of the openings by which one side must lead for the view to turn to it


class SectionPlane(NamedTuple):
    """An upright cut: its direction of view in plan, and where its plane lies along that direction."""

    ahead: Floats
    depth: float


class RatedPlaces(NamedTuple):
    """The places along one axis at which a section could cut."""

    places: Floats
    points: Floats
    off_centre: Floats  # as a share of the building's length
    is_clear: Bools  # it cuts a room, and runs in no wall


def clear_of_faces(model: Model, ahead: Floats, depth: float) -> float:
    """Return a plane's depth along a direction of view, moved toward the viewer until no face lies in the plane."""
    mesh, reach = model.scene.mesh, (MOST_HAIRS + 1) * HAIR
    middles, halves = mesh.bounds.mean(1) @ ahead, (mesh.bounds[:, 1] - mesh.bounds[:, 0]) @ np.abs(ahead) / 2
    parts = np.flatnonzero(np.abs(middles - depth) < halves + reach)
    parts = parts[~model.scene.dense[parts] | model.scene.opening[model.scene.owner[parts]]]
    triangles = np.concatenate(
        [mesh.triangles(parts)[0], model.rooms.mesh.triangles(np.arange(len(model.rooms.records)))[0]]
    )
    depths = (triangles.reshape(-1, 3) @ ahead).reshape(-1, 3)  # as one product, and not one for each triangle
    near = np.flatnonzero(np.abs(depths[:, 0] - depth) < reach)
    flat = near[(np.ptp(depths[near], axis=1) < TOUCH) & (lengths(area_vectors(triangles[near])) > SMALLEST_FACE)]
    choices = depth - HAIR * np.arange(MOST_HAIRS)
    is_clear = np.abs(choices[:, None] - np.unique(depths[flat, 0])).min(1, initial=np.inf) > 2 * TOUCH
    return float(choices[is_clear.argmax()])


def clear_of_walls(model: Model, outward: Floats, place: float, least: float, most: float) -> float:
    """Return the place between two limits along a direction that is nearest to one, and lies in the least wall."""
    axis = int(np.abs(outward).argmax())
    if abs(outward[axis]) < 1:  # few walls run as a turned facade does
        return place
    choices = place + STEP * np.arange(min(np.ceil((least - place) / STEP), 0), max((most - place) // STEP, 0) + 1)
    places = np.sort(choices * outward[axis])
    in_wall = np.maximum(_wall_area_along(model, axis, places, IN_WALL), SMALLEST_WALL)
    return float(places[np.lexsort((np.abs(places * outward[axis] - place).round(4), in_wall))[0]] * outward[axis])


def place_sections(model: Model) -> list[SectionPlane]:
    """Return a long section and a cross section, and for a long building a second cross section."""
    sizes = np.ptp(_box_of_walls(model), axis=0)[:2]
    sections: list[SectionPlane] = []
    for axis in np.argsort(sizes.round(2), kind="stable").tolist():
        places, points, off_centre, is_clear = rate_places(model, axis)
        points -= COST_OFF_CENTRE_SQUARED * off_centre**2 + COST_OFF_CENTRE * off_centre
        points[~is_clear] -= COST_OF_LAST_RESORT
        for _ in range(2 if sections and sizes[axis] > LONG_BUILDING else 1):
            place = round(float(places[points.round(6).argmax()]), 3)
            sign = _richer_side(model, axis, place)
            sections.append(SectionPlane(np.eye(2)[axis] * sign + 0, sign * place))
            points[np.abs(places - place) < SECTION_SPACING * sizes[axis]] = -np.inf
    return sections


def rate_places(model: Model, axis: int) -> RatedPlaces:
    """Give points to each place along an axis at which a section could cut."""
    low, high = _box_of_walls(model)[:, axis]
    places = np.arange(low + FIRST_STEP, high, STEP) if high - low > STEP else np.array([(low + high) / 2])
    off_centre = np.abs(places - (low + high) / 2) / max(high - low, STEP)
    outline, rooms = _outline_points(model, axis, places), _room_points(model, axis, places)
    in_wall = _wall_area_along(model, axis, places, IN_WALL)
    points = _opening_points(model, axis, places) + _stair_points(model, axis, places) + outline + rooms
    points -= np.where(off_centre > END_ZONE, COST_AT_THE_END, 0)
    points -= COST_NEAR_WALL * np.log1p(_wall_area_along(model, axis, places, NEAR_WALL))
    points -= COST_IN_WALL * np.log1p(in_wall)
    is_clear = (in_wall < SMALLEST_WALL) & (outline > 0) & ((rooms > 0) | (not rooms.any()))
    return RatedPlaces(places, points, off_centre, is_clear)


def _box_of_walls(model: Model) -> Floats:
    walls = model.bounds[model.of(*WALLS) & model.own.members]
    walls = walls if len(walls) else model.bounds
    box: Floats = np.clip([walls[:, 0].min(0), walls[:, 1].max(0)], *model.extent)
    return box


def _sum_over_spans(places: Floats, low: Floats, high: Floats, weights: Floats | float = 1.0) -> Floats:
    """Return at each place the sum of the weights of the spans that hold it."""
    first, last = np.searchsorted(places, low), np.searchsorted(places, high)
    weights = np.where(last > first, weights, 0.0)
    steps = np.bincount(first, weights, len(places) + 1) - np.bincount(last, weights, len(places) + 1)
    return np.cumsum(steps)[:-1].round(6)


def _opening_points(model: Model, axis: int, places: Floats) -> Floats:
    crossed = [number for number, opening in model.openings.items() if abs(opening.along[axis]) > ACROSS]
    low, high = model.bounds[crossed][:, :, axis].T
    margin, is_door = JAMB_SHARE * (high - low), model.category[crossed] == "door"
    windows, doors = (_sum_over_spans(places, low + margin, high - margin, chosen) for chosen in (~is_door, is_door))
    window_points = MOST_POINTS_FOR_WINDOWS * np.tanh(OPENING_SATURATION * windows)
    points: Floats = window_points + MOST_POINTS_FOR_DOORS * np.tanh(OPENING_SATURATION * doors)
    return points


def _stair_points(model: Model, axis: int, places: Floats) -> Floats:
    """The more treads a cut passes through, the better it shows the stair."""
    points = np.zeros(len(places))
    for number in np.flatnonzero(model.of("stair")).tolist():
        triangles = model.triangles(number)
        lying = triangles[np.ptp(triangles[:, :, 2], axis=1) < 0.01]
        low, high = lying[:, :, axis].min(1, initial=np.inf), lying[:, :, axis].max(1, initial=-np.inf)
        treads = np.zeros(len(places))
        for _, faces in groups(np.rint(lying[:, 0, 2] / TREAD_STEP).astype(int)):
            treads += _sum_over_spans(places, low[faces] + TREAD_MARGIN, high[faces] - TREAD_MARGIN) > 0
        points = np.maximum(points, np.minimum(treads, MOST_POINTS_FOR_TREADS))
    return points


def _outline_points(model: Model, axis: int, places: Floats) -> Floats:
    walls = np.unique(model.bounds[model.of(*WALLS, "column") & model.own.members], axis=0)
    first, last = np.searchsorted(places, walls[:, 0, axis], "right"), np.searchsorted(places, walls[:, 1, axis])
    least, most = np.full((len(places), 3), np.inf), np.full((len(places), 3), -np.inf)
    for start, end, (low, high) in zip(first.tolist(), last.tolist(), walls, strict=True):
        np.minimum(least[start:end], low, out=least[start:end])
        np.maximum(most[start:end], high, out=most[start:end])
    shares = (np.maximum(most - least, 0) / np.maximum(np.ptp(model.extent, axis=0), 0.1))[:, [1 - axis, 2]].prod(1)
    points: Floats = POINTS_FOR_OUTLINE * shares + np.where(shares > 0, POINTS_FOR_ANY_WALL, 0)
    return points


def _room_points(model: Model, axis: int, places: Floats) -> Floats:
    low, high = model.rooms.mesh.bounds[:, :, axis].T
    return np.where(_sum_over_spans(places, low + NEAR_WALL, high - NEAR_WALL) > 0, POINTS_FOR_ANY_ROOM, 0.0)


def _wall_area_along(model: Model, axis: int, places: Floats, clearance: float) -> Floats:
    """Return the square metres of wall that a cut at each place would run along. Columns and the like count half."""
    parts = model.scene.parts_of(model.of(*WALLS, *OPENINGS, "panel", "column", "beam", "railing", "chimney", "member"))
    boxes, is_wall = model.scene.mesh.bounds[parts], model.of(*WALLS)[model.scene.owner[parts]]
    size = boxes[:, 1] - boxes[:, 0]
    is_thin = (size[:, axis] < THICKEST_WALL) & (size[:, axis] <= 1.01 * size[:, 1 - axis])
    low, high = boxes[is_thin, :, axis].T
    areas = (np.where(is_wall, 1, 0.5) * size[:, 1 - axis] * size[:, 2])[is_thin]
    along = _sum_over_spans(places, low - clearance, high + clearance, areas)
    # A wall that turns corners has a wide box, so its faces are looked at one by one.
    triangles, _ = model.scene.mesh.triangles(parts[~is_thin & is_wall])
    vectors = area_vectors(triangles)
    is_long = np.ptp(triangles[:, :, 1 - axis], axis=1) > SHORTEST_WALL_FACE
    facing = (np.abs(vectors[:, axis]) > 0.98 * lengths(vectors)) & is_long
    spans, reach = triangles[facing, :, axis], max(clearance, 0.2)  # a cut between a wall's two faces is near both
    return along + _sum_over_spans(places, spans.min(1) - reach, spans.max(1) + reach, lengths(vectors[facing]))


def _richer_side(model: Model, axis: int, place: float) -> int:
    """Look toward the side with more windows and doors that face the viewer."""
    facing = [opening for opening in model.openings.values() if abs(opening.along[axis]) < ACROSS]
    lead = sum(np.sign(opening.centre[axis] - place) for opening in facing)
    return -1 if lead < -RICHER_SIDE_LEAD * len(facing) else 1
