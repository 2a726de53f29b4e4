"""A building as the views and sheets need it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Words
from ..projection.mesh import Mesh
from ..projection.project import Scene
from ..records import Component
from .doors import DoorOperation
from .frame import Frame
from .openings import Opening
from .placements import GridLine
from .rooms import Rooms
from .storeys import Level


@dataclass(frozen=True)
class Model:
    """Lengths are metres in the building's frame. A component's number is its place in `drawn`."""

    name: str | None
    frame: Frame
    extent: Floats  # (2, 3): the box that the sheets show
    scene: Scene
    drawn: list[Component]
    left_out: list[Component]
    category: Words
    bounds: Floats  # (components, 2, 3)
    doubts: dict[int, str]  # why a component's identity is not certain
    openings: dict[int, Opening]
    doors: dict[int, DoorOperation]
    levels: list[Level]
    rooms: Rooms
    terrain: Mesh
    grids: list[GridLine]
    north: Floats  # a unit vector in plan
    imperial: bool
    warnings: list[str]

    def of(self, *categories: str) -> Bools:
        return np.isin(self.category, categories)

    def triangles(self, component: int) -> Floats:
        first, last = np.searchsorted(self.scene.owner, (component, component + 1))
        return self.scene.mesh.triangles(np.arange(first, last))[0]
