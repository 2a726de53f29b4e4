"""Where the ground is. Sections, elevations, the cover and the renders all read this one account."""

from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...projection.mesh import Mesh
from ...projection.piercing import least_at, pierce
from ..floors.storeys import HEADROOM, LEAST_HEIGHT, Level
from ..floors.surfaces import Floors

# Metres out from a wall at which the ground is sought. Terrain often has a hole, a little wider than the building.
STEPS_OUT = np.array([0.15, 0.5, 1.0, 2.0, 4.0])
STEP_IN, THICKEST_PAD = 0.7, 0.6
AROUND = (np.arange(96) + 0.5) / 96  # where the ground is sought, along the way round the outermost walls
LEAST_KNOWN = 0.15  # the share of that way that must have terrain; less is not this building's site


@dataclass(frozen=True)
class Ground:
    """The terrain, and the level that stands in for it where the model has none. Heights are in the frame."""

    terrain: Mesh
    floors: Floors
    assumed: float  # the lowest part of the ground floor
    rim: Floats  # (n, 3): points on the terrain around the outermost walls; none if the terrain tells nothing
    planting: Floats = field(default_factory=lambda: np.zeros((0, 2, 3)))  # the boxes of what grows apart on the site

    @property
    def is_modelled(self) -> bool:
        return len(self.rim) > 0

    def heights(self, places: Floats) -> Floats:
        """Return the top of the terrain at (n, 2) places, or NaN where there is none."""
        place, _, z = pierce(self.terrain.triangles(np.arange(len(self.terrain.bounds)))[0], places)
        heights = -least_at(len(places), place, -z)
        return np.where(np.isfinite(heights), heights, np.nan)

    def before(self, places: Floats, outward: Floats) -> Floats:
        """Return the terrain's height just outside of (n, 2) places on a facade, or NaN where there is none."""
        if not len(self.terrain.faces):
            return np.full(len(places), np.nan)
        probes = places[:, None] + STEPS_OUT[:, None] * np.reshape(outward, (-1, 1, 2))
        heights = self.heights(probes := probes.reshape(-1, 2))
        heights[self.is_floored(probes, heights) & self._is_covered(probes, heights)] = np.nan  # dug out for a cellar
        heights = heights.reshape(len(places), len(STEPS_OUT))
        nearest: Floats = heights[np.arange(len(places)), np.isfinite(heights).argmax(1)]
        return nearest

    def is_floored(self, places: Floats, heights: Floats) -> Bools:
        """Tell where a floor lies on the terrain, whose heights are given."""
        return np.asarray(self.floors.under(places, np.nan_to_num(heights) + THICKEST_PAD) > heights - THICKEST_PAD)

    def _is_covered(self, places: Floats, heights: Floats) -> Bools:
        return np.asarray(self.floors.under(places, np.nan_to_num(heights) + 2 * LEAST_HEIGHT) > heights + HEADROOM)

    def near(self, places: Floats) -> Floats:
        """Return the height of the ground where it meets the building nearest to each of (n, 2) places."""
        if not self.is_modelled:
            return np.full(len(places), self.assumed)
        return np.asarray(self.rim[((places[:, None] - self.rim[:, :2]) ** 2).sum(2).argmin(1), 2])


def find_ground(terrain: Mesh, floors: Floors, levels: list[Level], walls: Floats, top: float) -> Ground:
    """Return the ground around some (n, 2) points of the walls. Terrain above the building's `top` is a mistake."""
    floor = min(levels, key=lambda level: abs(level.height))
    ground = Ground(terrain, floors, floor.z - floor.drop, np.zeros((0, 3)))
    if not len(terrain.faces):
        return ground
    outline = shapely.normalize(shapely.multipoints(walls).convex_hull.buffer(0.001, quad_segs=1)).exterior  # clockwise
    places, ahead = (
        shapely.get_coordinates(shapely.line_interpolate_point(outline, AROUND + step, normalized=True))
        for step in (0, 1e-4)
    )
    outward = (ahead - places)[:, ::-1] * (-1, 1)
    outward /= np.hypot(*outward.T)[:, None]
    heights, within = ground.before(places, outward), places - STEP_IN * outward
    inside = ground.heights(within)  # terrain often ends at the wall round its plot
    heights = np.where(np.isnan(heights) & ~ground.is_floored(within, inside), inside, heights)
    if (known := heights < top).mean() < LEAST_KNOWN:
        return ground
    return replace(ground, rim=np.column_stack([places, heights])[known])
