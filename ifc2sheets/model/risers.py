"""The height of each stair's risers, checked against the number that the file states."""

from typing import NamedTuple

import numpy as np
import shapely

from ..records.schema import Withheld
from .model import Model

EVEN, EVEN_SHARE = 0.006, 0.8  # metres by which risers may vary and still have one height; the share that must
FEWEST_STEPS, FEWEST_GOINGS = 5, 2
# Metres.
FINISH = 0.05  # by which a floor's finish may change the first or the last riser
SAME_GOING, SHORTEST_GOING = 0.002, 0.1


def riser_height(model: Model, stair: int) -> float | None:
    """Return the height of a stair's risers, if it has enough of them and they are even."""
    rises = np.diff(model.treads[stair].heights)
    if len(rises) < FEWEST_STEPS or (np.abs(rises - np.median(rises)) < EVEN).mean() < EVEN_SHARE:
        return None
    return round(float(np.median(rises)), 4)


def miscounted_stairs(model: Model) -> list[Withheld]:
    """Return the stairs whose steps do not bear out any number of risers that the file states."""
    withheld = []
    for stair in np.flatnonzero(model.of("stair")).tolist():
        first, last = np.searchsorted(model.scene.owner, (stair, stair + 1))
        makers = {maker.step: maker.stated.riser_counts for maker in model.part_makers[first:last]}
        flights = [counts for counts in makers.values() if counts]
        stated = list(model.products[stair].stated.riser_counts)
        # A flight may give its own number, or that of its whole stair.
        stated += [sum(map(min, flights)), max(map(max, flights))] if flights else []
        if stated and riser_height(model, stair):
            found = len(model.treads[stair].faces)
            # The last riser may end at the floor above, and a plate may lie under the first.
            if all(abs(count - found) > 1 for count in stated):
                reason = f"it has {found} treads, but the file states {stated[0]} risers"
                withheld.append(Withheld(subject=model.drawn[stair].entity_id, value="riser", reason=reason))
    return withheld


class StairFigures(NamedTuple):
    """What a plan says of a stair, in metres."""

    riser: float
    risers: int | None  # how many, if it runs from one floor to another
    going: float | None  # of its straight flights


def stair_figures(model: Model, stair: int) -> StairFigures | None:
    """Return a stair's figures, unless its risers are uneven or withheld."""
    is_withheld = any(each.subject == model.drawn[stair].entity_id for each in model.withheld)
    if is_withheld or (riser := riser_height(model, stair)) is None:
        return None
    heights, outlines = model.treads[stair].heights, model.treads[stair].outlines
    floors = np.array([z for level in model.levels for _, z in level.floors()])
    # Each end of a stair is a floor, or else one riser short of it.
    foot, head = (floors[np.abs(floors - z).argmin()] for z in (heights[0] - riser / 2, heights[-1] + riser / 2))
    count = round((head - foot) / riser)
    is_whole = abs(head - foot - count * riser) < FINISH and len(heights) - 1 <= count <= len(heights) + 1
    is_whole &= np.ptp(np.diff(heights)) < FINISH
    strides = np.diff(shapely.get_coordinates(shapely.centroid(outlines)), axis=0)
    is_straight = np.hypot(*np.diff(strides, axis=0).T) < SAME_GOING
    goings = np.hypot(*strides[1:][is_straight].T)
    has_going = len(goings) >= FEWEST_GOINGS and np.ptp(goings) < EVEN and goings.min() > SHORTEST_GOING
    return StairFigures(riser, count if is_whole else None, round(float(np.median(goings)), 4) if has_going else None)
