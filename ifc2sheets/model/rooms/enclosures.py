"""What walls enclose on a floor, and what lies under and over an area."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints, Shape, Shapes, Words, groups, object_array
from ...projection.camera import DOWNWARD, PLAN_FLIP, Camera
from ...projection.caps import cut
from ...projection.piercing import pierce
from ...projection.project import Scene
from ..categories import WALLS
from ..floors.storeys import NEAR_FLOOR
from ..floors.surfaces import Floors
from ..openings.opening import Opening

BARRIERS = (*WALLS, "column", "chimney", "plate", "member")
COVERS = ("slab", "roof", "covering")
LESSER_COVERS = ("window", "panel", "plate", "curtain_wall", "stair", "ramp", "proxy")  # such as a glass roof
# Metres above the floor. The low cut passes under windows that were never modelled in their openings.
CUT_HEIGHTS = (0.303, 1.203)
UPSTAND = 0.053  # the foot of a wall gives its line under glazing that reaches from there to the ceiling
LINTEL_HEIGHTS = (2.203, 2.503)  # the wall above a doorway closes it, whether or not it has a door
WIDEST_CRACK = 0.12  # a gap between walls that does not join two rooms
SMALLEST_ROOM = 1.0  # square metres
NARROWEST_ROOM = 0.6
SAME_SHARE = 0.6  # of an area, past which a part of it is the same room
PROBE_GRID = np.array([(x, y) for x in np.linspace(0, 1, 9)[1:-1] for y in np.linspace(0, 1, 9)[1:-1]])
LOWEST_CEILING = 1.5
LOWEST_DOOR_HEAD = 2.0  # a proxy lower than this is furniture, and no roof
NEAR_REACH = 6.0  # most floors and ceilings lie this near, so the rest is searched only for what is left
COVERED_SHARE = 0.4  # of an area; less is a court under eaves
STEPS_INTO_ROOM = np.array([0.1, 0.25, 0.45, 0.7])  # from the middle of a window or door
ALONG_OUTLINE, ALONG_WALL = (np.arange(24) + 0.5) / 24, 0.15  # where an outline is tried, and how near a wall must be
LEAST_STANDING_SHARE, TALL_SHARE = 0.3, 0.7  # of a room's outline


class Fabric(NamedTuple):
    """The components among which rooms are sought."""

    scene: Scene
    category: Words
    bounds: Floats
    openings: dict[int, Opening]
    floors: Floors
    top: float  # of the building; what runs on above it is a shaft, and no roof


class Surroundings(NamedTuple):
    """For each of some areas, heights in the building's frame."""

    floor: Floats  # the floor under most of it, or minus infinity
    highest_floor: Floats
    ceiling: Floats  # its highest ceiling, or infinity if it is open to the sky
    headroom: Floats  # the usual height of the first slab above the level
    is_roofed: Bools  # it lies under a slab or a roof, and not only under a ceiling


class Enclosure:
    """The walls, windows and doors of one level, in plan. Each part is worked out when it is first needed."""

    def __init__(self, fabric: Fabric, floor: float, next_floor: float) -> None:
        self.fabric, self.floor, self.next_floor = fabric, floor, next_floor

    @cached_property
    def areas(self) -> Shapes:
        """The enclosed areas that are large enough for a room, from the top left of the plan."""
        areas = _between(self._closed, self.inside)
        # What only bulkheads enclose is a porch, or the ground under an overhang.
        areas = areas[_shares_along(areas, self._low + self._at_cut) > LEAST_STANDING_SHARE]
        bottoms = self.fabric.bounds[:, 0, 2]
        is_hanging = (self.fabric.category == "wall") & (bottoms > self.floor + CUT_HEIGHTS[0])
        if (is_hanging & (bottoms < min(self.floor + LINTEL_HEIGHTS[-1], self.next_floor - NEAR_FLOOR))).any():
            # A bulkhead or a dormer's cheek may part two rooms, but takes no floor from one.
            closed = _joined(self._low + self._cut_at_plan(~is_hanging) + self._lintels(~is_hanging))
            whole = _between(closed, _filled(closed))
            outer, inner = shapely.STRtree(shapely.point_on_surface(areas)).query(whole, "contains")
            is_same = (np.bincount(outer)[outer] == 1) & (
                shapely.area(areas[inner]) > SAME_SHARE * shapely.area(whole[outer])
            )
            areas[inner[is_same]] = whole[outer[is_same]]
        return object_array(sorted(areas, key=lambda area: (-round(area.bounds[3], 1), round(area.bounds[0], 1))))

    @cached_property
    def inside(self) -> Shape:
        """The walls, with all that they enclose."""
        return _filled(self._closed)

    def behind_parapet(self, areas: Shapes) -> Bools:
        """Tell which areas are open to the outside above a low wall, as a balcony is."""
        is_open = _shares_along(areas, self._high) < 1
        if is_open.any():
            attic = self._cut(np.isin(self.fabric.category, ("roof", "slab", "proxy")), CUT_HEIGHTS[1])
            within = shapely.intersection(areas[is_open], _filled(_joined(self._high + attic)))
            is_open[is_open] = shapely.area(within) < LEAST_STANDING_SHARE * shapely.area(areas[is_open])
        return is_open

    def has_tall_walls(self, areas: Shapes) -> Bools:
        """Tell which areas are walled to above a door's head, unlike a terrace within its parapet."""
        height = LINTEL_HEIGHTS[0]
        pieces = self._cut(np.isin(self.fabric.category, BARRIERS), height) + self._gaps(height, height)
        return _shares_along(areas, pieces) > TALL_SHARE

    def has(self, category: str, areas: Shapes) -> Bools:
        """Tell which areas have a door, or a window."""
        return np.asarray(self.beside(category, areas).any((0, 1)))

    def beside(self, category: str, areas: Shapes) -> Bools:
        """Tell for each of the level's doors or windows, each of its two sides and each area, whether it lies there."""
        own = [each for number, each in self._openings(0, LOWEST_DOOR_HEAD) if self.fabric.category[number] == category]
        middles = np.array([each.centre[:2] for each in own]).reshape(-1, 1, 1, 2)
        ways = np.array([(-each.across, each.across) for each in own]).reshape(-1, 2, 1, 2)
        places = middles + ways * STEPS_INTO_ROOM[:, None]
        place, area = shapely.STRtree(areas).query(shapely.points(places.reshape(-1, 2)), "intersects")
        opening, side, step = np.unravel_index(place, places.shape[:3])
        steps = np.full((len(own), 2, len(areas)), np.inf)
        np.minimum.at(steps, (opening, side, area), step)
        return np.asarray(np.isfinite(steps) & (steps == steps.min(2, keepdims=True, initial=np.inf)))

    @cached_property
    def _low(self) -> list[Shape]:
        category, tops = self.fabric.category, self.fabric.bounds[:, 1, 2]
        is_tall = (category == "wall") & (tops > self.floor + LOWEST_DOOR_HEAD)
        return self._cut(np.isin(category, BARRIERS), CUT_HEIGHTS[0]) + self._cut(is_tall, UPSTAND)

    @cached_property
    def _at_cut(self) -> list[Shape]:
        return self._cut_at_plan(np.ones(len(self.fabric.category), bool))

    @cached_property
    def _high(self) -> list[Shape]:
        """What a plan cuts, and the lintels over it."""
        return self._at_cut + self._lintels(np.ones(len(self.fabric.category), bool))

    @cached_property
    def _closed(self) -> Shape:
        return _joined(self._low + self._high)

    def _cut_at_plan(self, chosen: Bools) -> list[Shape]:
        return self._gaps(*CUT_HEIGHTS) + self._cut(chosen & np.isin(self.fabric.category, BARRIERS), CUT_HEIGHTS[1])

    def _lintels(self, chosen: Bools) -> list[Shape]:
        bottoms, tops = self.fabric.bounds[:, :, 2].T
        is_upstairs = (bottoms > self.floor + CUT_HEIGHTS[1]) & (tops > self.next_floor + CUT_HEIGHTS[1])
        walls = chosen & (self.fabric.category == "wall") & ~is_upstairs
        heights = [height for height in LINTEL_HEIGHTS if self.floor + height < self.next_floor - 0.05]
        return [piece for height in heights for piece in self._cut(walls, height)]

    def _cut(self, components: Bools, height: float) -> list[Shape]:
        scene, parts = self.fabric.scene, self.fabric.scene.parts_of(components)
        is_fitting = scene.dense[parts] & (self.fabric.category[scene.owner[parts]] == "proxy")
        caps = cut(scene.mesh, parts[~is_fitting], Camera.at_depth(DOWNWARD, -self.floor - height))
        return list(shapely.transform(np.concatenate([caps.polygons, caps.lines]), lambda points: points * PLAN_FLIP))

    def _openings(self, low: float, high: float) -> list[tuple[int, Opening]]:
        return [
            (number, each)
            for number, each in self.fabric.openings.items()
            if each.upright and each.bottom < self.floor + high and each.top > self.floor + low + 0.01
        ]

    def _gaps(self, low: float, high: float) -> list[Shape]:
        corners = [opening.corners() for _, opening in self._openings(low, high)]
        return list(shapely.polygons(np.reshape(corners, (-1, 4, 2))))


def _joined(pieces: list[Shape]) -> Shape:
    """Return the pieces as one, grown so that the cracks between them close."""
    distinct = object_array(list(dict(zip(shapely.to_wkb(object_array(pieces)), pieces, strict=True)).values()))
    return shapely.union_all(shapely.buffer(distinct, WIDEST_CRACK / 2, join_style="mitre"))


def _between(closed: Shape, inside: Shape) -> Shapes:
    """Return the areas between some joined pieces that are large enough for a room."""
    areas = shapely.buffer(shapely.get_parts(inside - closed), WIDEST_CRACK / 2, join_style="mitre")
    areas = shapely.simplify(shapely.transform(areas, lambda points: points.round(4)), 0.002)
    areas = areas[shapely.area(areas) > SMALLEST_ROOM]
    return np.asarray(areas[~shapely.is_empty(shapely.buffer(areas, -NARROWEST_ROOM / 2))])


def _filled(shape: Shape) -> Shape:
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(shape))))


def _shares_along(areas: Shapes, pieces: list[Shape]) -> Floats:
    """Return the share of each area's outline that runs along some of the pieces."""
    places = shapely.line_interpolate_point(shapely.boundary(areas)[:, None], ALONG_OUTLINE, normalized=True)
    is_near = np.zeros(places.size, bool)
    is_near[shapely.STRtree(pieces).query(places.ravel(), "dwithin", ALONG_WALL)[0]] = True
    return np.asarray(is_near.reshape(places.shape).mean(1))


def probes_in(areas: Shapes) -> tuple[Floats, Ints]:
    """Return places spread over each area, and the area of each place."""
    boxes = np.nan_to_num(shapely.bounds(areas)).reshape(-1, 2, 1, 2)
    places = (boxes[:, 0] + PROBE_GRID * (boxes[:, 1] - boxes[:, 0])).reshape(-1, 2)
    area = np.repeat(np.arange(len(areas)), len(PROBE_GRID))
    shapely.prepare(areas)
    inside = shapely.contains_xy(areas[area], *places.T)
    middles, with_middle = shapely.get_coordinates(shapely.point_on_surface(areas), return_index=True)
    return np.vstack([places[inside], middles]), np.concatenate([area[inside], with_middle])


def surroundings(areas: Shapes, bases: Floats, fabric: Fabric) -> Surroundings:
    """Look up and down from areas, each at the height of its base."""
    if not len(areas):
        return Surroundings(bases, bases, bases, bases, np.zeros(0, bool))
    scene, category, mesh = fabric.scene, fabric.category, fabric.scene.mesh
    places, area = probes_in(areas)
    floors = fabric.floors.under(places, bases[area] + CUT_HEIGHTS[1])
    is_lesser = np.isin(category, LESSER_COVERS) & (fabric.bounds[:, 1, 2] < fabric.top + 0.01)
    parts = scene.parts_of(np.isin(category, COVERS) | is_lesser)
    parts = parts[~scene.dense[parts] & (mesh.bounds[parts, 1, 2] > bases.min())]
    is_near = np.isin(category, COVERS)[scene.owner[parts]] & (mesh.bounds[parts, 0, 2] < bases.max() + NEAR_REACH)
    ceilings, roofs, headrooms = np.full((3, len(places)), np.inf)
    for chosen, lowest in ((parts[is_near], LOWEST_CEILING), (parts[~is_near], LOWEST_DOOR_HEAD)):
        if (bare := np.flatnonzero(np.isinf(roofs))).size:
            triangles, part = mesh.triangles(chosen[_hold_any(mesh.bounds[chosen], places[bare])])
            hit, face, z = pierce(triangles, places[bare])
            place, kind = bare[hit], category[scene.owner[part[face]]]
            height, is_open = z - bases[area[place]], np.isinf(ceilings[place])
            for least, counts, values in (
                (ceilings, (height > lowest) & is_open, z),
                (roofs, (height > lowest) & np.isin(kind, ("slab", "roof")), z),
                (headrooms, (height >= CUT_HEIGHTS[1]) & (kind == "slab"), height),
            ):
                np.minimum.at(least, place[counts], values[counts])
    rows = []
    for _, mine in groups(area):
        middle, enough = len(mine) // 2, COVERED_SHARE * len(mine)
        below, covered = np.sort(floors[mine]), ceilings[mine][np.isfinite(ceilings[mine])]
        over = covered.max() if len(covered) > enough else np.inf
        rows.append(
            (below[middle], below[-1], over, np.sort(headrooms[mine])[middle], np.isfinite(roofs[mine]).sum() > enough)
        )
    floor, highest_floor, ceiling, headroom, is_roofed = np.array(rows).T
    return Surroundings(floor, highest_floor, ceiling, headroom, is_roofed > 0)


def _hold_any(boxes: Floats, places: Floats) -> Bools:
    """Tell which boxes have one of the places between their sides in x, and one in y."""
    x, y = np.sort(places.T)
    left, bottom, _, right, top, _ = boxes.reshape(-1, 6).T
    holds_x = x.searchsorted(left) < x.searchsorted(right, "right")
    return np.asarray(holds_x & (y.searchsorted(bottom) < y.searchsorted(top, "right")))
