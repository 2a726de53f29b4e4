"""A building as the views and sheets need it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Words
from ..projection.mesh import Part
from ..projection.piercing import reach_along
from ..projection.project import Scene
from ..records import Component
from ..records.schema import Withheld
from .contents import GridLine, Product
from .floors.stairs import Treads
from .floors.storeys import Level
from .floors.surfaces import Floors
from .frame import BuildingFrame
from .heights import NamedHeight, ridge_and_eaves
from .layers import LayerFit
from .names import own_storey_titles
from .openings.opening import Opening
from .roofs import RoofFaces
from .rooms.finding import Rooms
from .site.extent import OwnExtent
from .site.ground import Ground


@dataclass(frozen=True)
class Model:
    """Lengths are metres in the building's frame. A component's number is its place in `drawn`."""

    name: str | None  # None where the file has only placeholders
    frame: BuildingFrame
    extent: Floats  # (2, 3): the box that the sheets show
    framed: Bools  # the components that set that box in plan
    own: OwnExtent
    cropped: Bools  # the parts of the site that run off the sheets, so that they do not set the scale
    scene: Scene
    drawn: list[Component]
    left_out: list[Component]
    category: Words
    bounds: Floats  # (components, 2, 3)
    products: list[Product]  # what the file says of each component
    part_makers: list[Product]  # the element that each of the scene's parts comes from
    part_layers: dict[int, LayerFit]  # of the parts that can be drawn in layers
    part_styles: list[str | None]  # the name of each part's own material, or else of its surface style
    part_is_glass: Bools
    doubts: dict[int, str]  # why a component is never strict-visible, as its targets' reason
    openings: dict[int, Opening]  # of each window, door and panel
    levels: list[Level]
    roof_levels: list[NamedHeight]  # the author's storeys above the highest floor
    floors: Floors
    rooms: Rooms
    ground: Ground
    grids: list[GridLine]
    north: Floats  # a unit vector in plan
    imperial: bool
    withheld: list[Withheld]
    warnings: list[str]
    coloured: list[Part]  # the scene's parts before welding, if colours were asked for

    @cached_property
    def plan_extent(self) -> Floats:
        """The extent with the swings of doors that open outward, so that dimension strings stand clear of them."""
        points = [*self.extent]
        for opening in self.openings.values():
            if (door := opening.hung) and opening.operation and "SWING" in (opening.operation.kind or ""):
                tips = [np.add(leaf.hinge, (0, side * abs(leaf.reach))) for leaf in door.leaves for side in leaf.sides]
                points += [np.append(tip, opening.centre[2]) for tip in door.placed(np.array(tips))]
        return np.array([np.min(points, 0), np.max(points, 0)]).round(4)

    @cached_property
    def roofs(self) -> RoofFaces:
        """The faces of the roofs, and of the coverings that may lie on them."""
        return RoofFaces(self.scene, self.of("roof", "covering"))

    @cached_property
    def ridge_and_eaves(self) -> list[NamedHeight]:
        """Those of the pitched roofs."""
        return ridge_and_eaves(self.roofs, self.of("roof", "covering"))

    @cached_property
    def own_names(self) -> frozenset[str]:
        """The names of storeys and rooms that are in our words, and not the author's."""
        storeys = [name for level in self.levels for name in (level.name, *level.storey_names)]
        names = own_storey_titles([*storeys, *(each.name for each in self.roof_levels)])
        names |= {level.name for level in self.levels if level.inferred}
        return frozenset(names | {room.name for room in self.rooms.records if room.inferred and room.name})

    @cached_property
    def treads(self) -> dict[int, Treads]:
        """Those of each stair."""
        return {stair: Treads(self.triangles(stair)) for stair in np.flatnonzero(self.of("stair")).tolist()}

    def without_site(self) -> "Model":
        """Return the model with sheets that fit the building itself."""
        low, high = self.own.box[:, :2]
        framed = self.framed & ((self.bounds[:, 0, :2] >= low) & (self.bounds[:, 1, :2] <= high)).all(1)
        return replace(self, extent=self.own.box, framed=framed, cropped=self.framed & ~framed)

    def of(self, *categories: str) -> Bools:
        """Tell which components are of these categories."""
        if categories not in self._known:
            self._known[categories] = np.isin(self.category, categories)
        return self._known[categories].copy()

    @cached_property
    def _known(self) -> dict[tuple[str, ...], Bools]:
        return {}

    def triangles(self, component: int) -> Floats:
        """Return a component's (n, 3, 3) triangles."""
        first, last = np.searchsorted(self.scene.owner, (component, component + 1))
        return self.scene.mesh.triangles(np.arange(first, last))[0]

    def box_along(self, axes: Floats, with_swings: bool = False) -> Floats:
        """Return the (2, 3) corners of what the sheets show, along the rows of `axes`."""
        if (key := (axes.tobytes(), with_swings)) not in self._boxes:
            points = extent = self.plan_extent if with_swings else self.extent
            if np.abs(axes).max(1).min() <= 1 - 1e-9:
                points = self.scene.mesh.points(self.scene.parts_of(self.framed))
                points.clip(*extent, out=points)
            self._boxes[key] = reach_along(points @ axes.T, np.eye(3))
        return self._boxes[key].copy()

    @cached_property
    def _boxes(self) -> dict[tuple[bytes, bool], Floats]:
        return {}
