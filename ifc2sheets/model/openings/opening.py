"""The one account of a window, door or panel. Plans, schedules, records and short answers all read it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...arrays import Floats
from .doors import DoorOperation, HungDoor

MOST_ASLANT = 65  # degrees from square on
SAME_SIZE = 0.002  # metres by which a hole may differ from its window or door, and count as the same


@dataclass(frozen=True)
class Opening:
    """Its box is the place that it fills in its wall, turned as the wall is. Trim, shutters and tracks lie outside."""

    centre: Floats  # (3,)
    along: Floats  # (2,): the unit direction of its width, in plan
    width: float
    depth: float
    height: float
    upright: bool  # false for a skylight
    ajar: bool = False  # its leaf is modelled open
    size: tuple[float, float] | None = None  # width and height without trim, in its own plane; None where in doubt
    corner: Floats = field(default_factory=lambda: np.zeros(2))  # where that size starts: along and up from `centre`
    hole: tuple[float, float] | None = None  # the width and height of the hole in the wall, where that is known
    floor: float = 0.0  # the height of the floor on which one stands there
    room_sides: tuple[bool, bool] = (False, False)  # whether a room lies behind it, and ahead of it along `across`
    operation: DoorOperation | None = None
    hung: HungDoor | None = None  # a door's leaves, where the model tells how they hang

    @cached_property
    def across(self) -> Floats:
        return np.array([-self.along[1], self.along[0]])

    @property
    def axes(self) -> Floats:
        """Rows: along, across and up."""
        x, y = self.along.tolist()
        return np.array([[x, y, 0], [-y, x, 0], [0, 0, 1]])

    @property
    def other_hole(self) -> tuple[float, float] | None:
        """Its hole, where that is known and has not its own size."""
        differs = self.hole and self.size and np.abs(np.subtract(self.hole, self.size)).max() > SAME_SIZE
        return self.hole if differs else None

    def is_sliver(self, ahead: Floats) -> bool:
        """Tell whether a view in this direction shows it too much from its side, or from above, to be recognised."""
        return bool(self.upright and abs(self.across @ ahead[:2]) < np.cos(np.radians(MOST_ASLANT)))

    def corners(self) -> Floats:
        """Return the (4, 2) corners of its box in plan."""
        half = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (self.width / 2, self.depth / 2)
        result: Floats = self.centre[:2] + half @ np.array([self.along, self.across])
        return result

    @cached_property
    def bottom(self) -> float:
        return float(self.centre[2]) - self.height / 2

    @cached_property
    def top(self) -> float:
        return float(self.centre[2]) + self.height / 2

    @property
    def sill(self) -> float | None:
        """The height above the floor at which its size starts. A hole that goes on below the floor does not count."""
        start = float(self.centre[2] + self.corner[1])
        return max(start, min(self.bottom, self.floor)) - self.floor if self.upright else None

    @property
    def head(self) -> float | None:
        """The height above the floor at which its size ends."""
        return (
            float(self.centre[2] + self.corner[1]) + self.size[1] - self.floor if self.upright and self.size else None
        )
