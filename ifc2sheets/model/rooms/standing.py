"""The floor on which one stands at each window and door, from which its sill is measured."""

import numpy as np
import shapely

from ...arrays import Floats
from ..floors.storeys import FARTHEST_MAIN_FLOOR, LEAST_FINISH, NEAR_FLOOR, Level, level_at
from ..floors.surfaces import Floors
from ..openings.holes import OUTWARD
from ..openings.measuring import DEEPEST_FOOT
from ..openings.opening import Opening
from .finding import Rooms

STEPS_BACK = np.array([0.2, 0.45, 0.7])  # metres from an opening's face; the first may still lie in the wall
PLACES_ALONG = np.array([-0.25, 0, 0.25])  # as shares of its width


def floors_at_openings(
    openings: list[Opening], sides: list[tuple[list[int], list[int]]], rooms: Rooms, floors: Floors, levels: list[Level]
) -> Floats:
    """Return the height of the floor before each opening. `sides` has the rooms behind it and ahead of it.

    It is the floor in its room, and of two rooms the one nearer to its foot. Over a void in that floor, or where the
    model has no floor, it is the room's own level, and with no room the storey's.
    """
    if not openings:
        return np.zeros(0)
    places = _places_before(openings)
    bottoms = np.array([opening.bottom for opening in openings])
    found = floors.under(places.reshape(-1, 2), np.repeat(bottoms + DEEPEST_FOOT, places[0].size // 2))
    result = []
    for k, (beside, heights) in enumerate(zip(sides, found.reshape(places.shape[:3]), strict=True)):
        choices = [
            _usual(heights[side][shapely.contains_xy(rooms.footprints[room], *places[k, side].T)], rooms.floor[room])
            if rooms.has_floor[room]
            else _like_its_neighbours(rooms, room)
            for side in (0, 1)
            for room in beside[side][:1]
        ]
        if choices:
            result.append(min(choices, key=lambda z: abs(z - bottoms[k])))
            continue
        level = levels[int(level_at(levels, bottoms[k]))]
        choices = [z for side in heights if np.isfinite(z := _usual(side, level.z, otherwise=np.inf))]
        # With no room, what lies well below both the storey and the opening's foot is the street.
        choices = [z for z in choices if z > min(level.z, bottoms[k]) - NEAR_FLOOR]
        result.append(min(choices, key=lambda z: abs(z - level.z), default=level.z))
    return np.array(result)


def _like_its_neighbours(rooms: Rooms, room: int) -> float:
    """Return the level of a room with no floor, such as a stairwell: that of the floors beside its base, if any."""
    rises = rooms.floor[rooms.has_floor] - rooms.floor[room]
    near = np.sort(rises[np.abs(rises) < LEAST_FINISH].round(3))
    return float(rooms.floor[room] + (near[len(near) // 2] if len(near) else 0))


def _places_before(openings: list[Opening]) -> Floats:
    """Return (openings, 2, n, 2) places: those behind each opening, and those ahead of it."""
    rows = np.array([(*each.centre[:2], *each.along, each.width, each.depth, each.upright) for each in openings])
    centre, along, width, depth, upright = np.split(rows[:, None, None, None], [2, 4, 5, 6], axis=-1)
    out = (depth / 2 + STEPS_BACK[:, None, None]) * (along[..., ::-1] * (-1, 1)) * upright
    places: Floats = centre + OUTWARD[:, None, None] * out + PLACES_ALONG[:, None] * width * along
    return places.reshape(len(openings), 2, -1, 2)


def _usual(heights: Floats, level: float, otherwise: float | None = None) -> float:
    """Return the middle one of the heights that belong to a floor at this level."""
    near = np.sort(heights[heights > level - FARTHEST_MAIN_FLOOR])
    return float(near[len(near) // 2] if len(near) else level if otherwise is None else otherwise)
