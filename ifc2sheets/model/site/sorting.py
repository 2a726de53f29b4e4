"""Telling the building from its site, so that the sheets fit the building."""

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints, Words
from ...projection.mesh import area_vectors, lengths
from ..categories import FABRIC, WALLS
from ..components import FoundComponent

TERRAIN = "terrain: it gives the ground line and hides nothing"
APART = "it stands apart from the building"
LOOSE = ("proxy", "furniture", "equipment", "earthworks")  # on the site, these are its cars, benches and lamps
MAY_BE_GROUND = ("proxy", "landscape", "earthworks")

# Lengths are metres.
WIDEST_GAP = 15.0  # between parts of one building
TOUCHING = 0.3
NEARBY = 3.0  # a loose thing before a facade, and wholly this close to it, is a screen and not a tree
WIDEST_APRON = 10.0  # how far a slab or beam may reach past the walls and still count toward the sheet
WALL_WEIGHT = 10  # a wall says this many times more about where the building is than a roof or stair of its size
SMALLEST_TERRAIN = 20.0  # square metres
NARROWEST_PLOT = 2.0  # an untyped plate that reaches less far past the walls is a ground slab
HIGHEST_MOUND_BASE = 3.5  # above the building's lowest point, as a cellar reaches below the ground
HIGHEST_GROUND = 1.5  # above the lower doors; an open surface higher up is a roof or canopy
LYING_SHARE = 0.3  # of an open surface's area, what it must cover in plan to be ground
SLENDER = 1.5  # a riser, mast or pile is narrower than this
SHAFT_PROPORTION = 4  # a wider duct, or the wall of a shaft, is this many times higher than it is wide
LARGEST_BOXES = 32  # in plan, these few hold most of the others, which then need not be joined
LEAST_OVERSHOOT, OVERSHOOT_SHARE = 4.0, 0.5  # past both, of the building's height, it does not set the frame


def sort_out(drawn: list[FoundComponent], bounds: Floats) -> tuple[Floats, Bools]:
    """Exclude terrain and what stands apart. Return the box that the sheets must show, and what sets it."""
    category = np.array([component.category for component in drawn])
    usable = category != "terrain"
    core, out_of_height = _core(category, bounds, usable)
    box = _hull(bounds[core])

    reach = np.maximum(box[0, :2] - bounds[:, 0, :2], bounds[:, 1, :2] - box[1, :2]).max(1)
    oversize = reach > WIDEST_APRON
    terrain = ~usable | _open_ground(drawn, category, bounds, box) | _is_mound(category, bounds, box, oversize)
    terrain[core] = False
    over_building: Bools = np.all((bounds[:, 1, :2] > box[0, :2]) & (bounds[:, 0, :2] < box[1, :2]), axis=1)
    fitting = np.union1d(np.flatnonzero(~terrain & ~oversize & ~out_of_height & (category != "landscape")), core)
    island = _clusters(bounds[fitting], TOUCHING)
    gap = np.maximum(box[0, :2] - bounds[:, 1, :2], bounds[:, 0, :2] - box[1, :2])
    anchored = (over_building | ((reach < NEARBY) & (gap.min(1) < 0)) | ~np.isin(category, LOOSE))[fitting]
    framed = np.zeros(len(drawn), bool)
    framed[fitting[np.isin(island, island[anchored])]] = True
    kept = framed | (over_building & ~out_of_height)
    for component, is_terrain, is_kept in zip(drawn, terrain, kept, strict=True):
        if is_terrain:
            component.exclude(TERRAIN)
        elif not is_kept:
            component.exclude(APART)
    extent = _hull(bounds[framed])
    extent[:, 2] = _hull(bounds[framed & ~_runs_on(category, bounds, framed)])[:, 2]
    extent[0, 2] = min(extent[0, 2], bounds[kept & ~terrain & (category == "slab"), 0, 2].min(initial=np.inf))
    return extent, framed


def _core(category: Words, bounds: Floats, usable: Bools) -> tuple[Ints, Bools]:
    """Return the walls, roofs and the like of the largest group, and tell what lies far above or below them."""
    choices = (np.isin(category, FABRIC) & (category != "slab"), category == "slab", usable, np.ones_like(usable))
    core = np.flatnonzero(next(choice for choice in choices if choice.any()))
    size = bounds[core, 1] - bounds[core, 0]
    weight = (
        np.hypot(size[:, 0], size[:, 1]) * (size[:, 2] + 0.1) * np.where(np.isin(category[core], WALLS), WALL_WEIGHT, 1)
    )
    # A large slab links what stands on it, as it does the columns of a hall.
    linking = np.union1d(core, np.flatnonzero(np.isin(category, ("slab", "beam"))))
    island = _clusters(bounds[linking], WIDEST_GAP)[np.searchsorted(linking, core)]
    in_plan = island == np.bincount(island, weight).argmax()
    layer = _layers(bounds, usable | ~usable.any())
    out_of_height = layer != np.bincount(layer[core[in_plan]], weight[in_plan]).argmax()
    return core[in_plan & ~out_of_height[core]], out_of_height


def _runs_on(category: Words, bounds: Floats, framed: Bools) -> Bools:
    """Tell which slender things run on far above or below the walls, floors and roofs, as shafts and piles do."""
    size = bounds[:, 1] - bounds[:, 0]
    breadth = size[:, :2].max(1)
    is_slender = (breadth < SLENDER) | (category == "equipment")
    is_slender |= (size[:, 2] > SHAFT_PROPORTION * breadth) & (category != "roof")
    shell = framed & np.isin(category, (*WALLS, "roof", "slab")) & ~is_slender
    if not (shell & np.isin(category, WALLS)).any():  # columns on one slab are all there is to show
        return np.zeros(len(shell), bool)
    bottom, top = _hull(bounds[shell])[:, 2]
    overshoot = np.maximum(bottom - bounds[:, 0, 2], bounds[:, 1, 2] - top)
    result: Bools = is_slender & (overshoot > max(LEAST_OVERSHOOT, OVERSHOOT_SHARE * (top - bottom)))
    return result


def _clusters(bounds: Floats, gap: float) -> Ints:
    """Label boxes so that those within `gap` of each other, in plan, share a label."""
    corners = np.hstack([np.floor((bounds[:, 0, :2] - gap / 2) * 10), np.ceil((bounds[:, 1, :2] + gap / 2) * 10)])
    corners, box_of = np.unique(corners, axis=0, return_inverse=True)
    boxes = shapely.box(*corners.T)
    largest = corners[np.argsort(shapely.area(boxes))[-LARGEST_BOXES:], None]
    meets_one = ((corners[:, :2] < largest[..., 2:]) & (corners[:, 2:] > largest[..., :2])).all(2).any(0)
    if meets_one.all() and shapely.union_all(shapely.box(*largest[:, 0].T)).geom_type == "Polygon":
        return np.zeros(len(bounds), int)  # as in most buildings, whose floors link all else
    is_within = ((corners[:, :2] > largest[..., :2]) & (corners[:, 2:] < largest[..., 2:])).all(2).any(0)
    islands = shapely.get_parts(shapely.union_all(boxes[~is_within]))
    island, box = shapely.STRtree(shapely.centroid(boxes)).query(islands, "intersects")
    labels = np.zeros(len(boxes), int)
    labels[box] = island
    return labels[box_of.ravel()]


def _layers(bounds: Floats, linking: Bools) -> Ints:
    """Label boxes so that those with no wide gap in height between them share a label."""
    low, high = bounds[linking, :, 2][np.argsort(bounds[linking, 0, 2])].T
    starts = low[1:][low[1:] > np.maximum.accumulate(high)[:-1] + WIDEST_GAP]
    return np.searchsorted(starts, bounds[:, 0, 2], "right")


def _hull(bounds: Floats) -> Floats:
    return np.array([bounds[:, 0].min(0), bounds[:, 1].max(0)])


def _is_mound(category: Words, bounds: Floats, box: Floats, oversize: Bools) -> Bools:
    """Tell which untyped solids lie under the whole building, and reach far past it or well past all its sides."""
    margin = np.minimum(box[0, :2] - bounds[:, 0, :2], bounds[:, 1, :2] - box[1, :2]).min(1)
    beneath = (margin >= 0) & (bounds[:, 0, 2] <= box[0, 2] + HIGHEST_MOUND_BASE)
    is_plot = (margin > NARROWEST_PLOT) & (bounds[:, 1, 2] < box[1, 2] - HIGHEST_GROUND)
    result: Bools = beneath & (oversize | is_plot) & np.isin(category, MAY_BE_GROUND)
    return result


def _open_ground(drawn: list[FoundComponent], category: Words, bounds: Floats, box: Floats) -> Bools:
    """Tell which untyped components are large, open, lying surfaces near the building's foot."""
    size = bounds[:, 1] - bounds[:, 0]
    doors = bounds[category == "door", 0, 2]
    foot = max(box[0, 2], np.median(doors) if len(doors) else -np.inf) + HIGHEST_GROUND
    ground = np.isin(category, MAY_BE_GROUND) & (size[:, 0] * size[:, 1] > SMALLEST_TERRAIN) & (bounds[:, 0, 2] < foot)
    for k in np.flatnonzero(ground):
        areas = area_vectors(drawn[k].triangles())
        ground[k] = abs(areas[:, 2].sum()) > LYING_SHARE * lengths(areas).sum()
    return ground
