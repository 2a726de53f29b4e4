"""Finding the real floors: the storeys that the geometry bears out, and floors that no storey names."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Words
from ..projection.mesh import area_vectors
from ..projection.project import Scene
from .categories import WALLS
from .components import ancestor
from .files import Entity, label
from .placements import placement

LEAST_HEIGHT = 2.0  # metres between floors
LEAST_SPLIT = 1.0
NEAR_FLOOR = 0.45
STANDING_HEIGHT = 1.25  # a floor has something on it that a plan's cut passes through
HEADROOM = 1.8


@dataclass(frozen=True)
class Level:
    name: str
    z: float  # in the building's frame
    height: float  # above the project's zero, as the sheets give it
    inferred: bool = False


@dataclass(frozen=True)
class Declared:
    """A storey as a file gives it, with each height that the file could mean, most likely first."""

    name: str
    heights: list[float]
    elevation: float | None
    bases: Floats  # where its walls, doors and rooms start


def declared_storeys(
    storeys: list[Entity], standing: list[tuple[Entity, float]], unit: float, origin_z: float
) -> list[Declared]:
    """Read one file's storeys. `standing` has its walls, doors and rooms, each with the height of its base."""
    bases: dict[int, list[float]] = {storey.id(): [] for storey in storeys}
    for entity, base in standing:
        if (storey := ancestor(entity, "IfcBuildingStorey")) is not None and storey.id() in bases:
            bases[storey.id()].append(base)
    declared = []
    for storey in storeys:
        own, building = placement(storey, unit), placement(ancestor(storey, "IfcBuilding"), unit)
        elevation = storey.Elevation * unit if isinstance(storey.Elevation, int | float) else None
        heights = [] if own is None else [own[2, 3]]
        if elevation is not None:
            heights += [elevation + (0 if building is None else building[2, 3]), elevation]
        name = label(storey, "Name") or label(storey, "LongName") or "Unnamed storey"
        declared.append(Declared(name, [z - origin_z for z in heights], elevation, np.array(bases[storey.id()])))
    return declared


class _Evidence:
    """What the geometry says about a height."""

    def __init__(self, scene: Scene, category: Words, bounds: Floats, room_bases: Floats) -> None:
        walls = np.isin(category, (*WALLS, "column"))
        self.uprights = bounds[walls if walls.any() else category != "slab"]
        self.enclosure = np.concatenate([self.uprights, bounds[category == "roof"]])
        self.in_use = np.concatenate([bounds[category == "door", 0, 2], room_bases])
        self.ceilings = bounds[np.isin(category, ("slab", "roof")), 1, 2]
        triangles, part = scene.mesh.triangles(scene.parts_of(category == "slab"))
        areas = area_vectors(triangles)
        top = scene.mesh.bounds[part, 1, 2]
        on_top = (np.abs(areas[:, :2]).max(1, initial=0) < 0.03 * np.abs(areas[:, 2])) & (
            triangles[:, :, 2].min(1, initial=np.inf) > top - 0.05
        )
        self.floor_z, self.floor_area = top[on_top], np.abs(areas[on_top, 2])
        self.footprint = float(np.ptp(bounds[:, :, :2].reshape(-1, 2), axis=0).prod())

    def floor(self, z: float, within: float = NEAR_FLOOR) -> float:
        return float(self.floor_area[np.abs(self.floor_z - z) < within].sum())

    def users(self, z: float, within: float = NEAR_FLOOR) -> int:
        return int((np.abs(self.in_use - z) < within).sum())

    def wall_length(self, z: float, height: float, starting: bool = False) -> float:
        boxes = self.uprights
        crossing = (boxes[:, 0, 2] < z + STANDING_HEIGHT - 0.1) & (boxes[:, 1, 2] > z + height)
        crossing &= (np.abs(boxes[:, 0, 2] - z) < NEAR_FLOOR) | (not starting)
        return float(np.hypot(*(boxes[crossing, 1, :2] - boxes[crossing, 0, :2]).T).sum())

    def is_floor(self, z: float) -> bool:
        cut = z + STANDING_HEIGHT
        if not ((self.enclosure[:, 0, 2] < cut) & (self.enclosure[:, 1, 2] > cut)).any():
            return False
        if self.users(z) and self.wall_length(z, STANDING_HEIGHT) + (self.ceilings > z + HEADROOM).sum():
            return True
        # With no door or room, parapets round a flat roof and gables above a ceiling do not make a storey.
        if self.floor(z):
            return self.wall_length(z, HEADROOM) > 0
        is_bare = not (np.abs(self.floor_z - z) < LEAST_HEIGHT).any()
        return is_bare and self.wall_length(z, HEADROOM + 0.2, starting=True) > 0.25 * self.wall_length(z, HEADROOM) > 0

    def strength(self, z: float) -> tuple[int, float, float]:
        users = sum(self.users(z, within) for within in (0.012, 0.06, NEAR_FLOOR))
        return users, round(self.floor(z, 0.06) + self.floor(z), 2), -z

    def is_split_level(self, z: float, other: float) -> bool:
        """Tell whether two near heights each have a floor in use, whose doors the other's plan would miss."""
        in_use = (self.users(one) >= 2 and self.floor(one) > 0.1 * self.footprint for one in (z, other))
        return abs(z - other) > LEAST_SPLIT and all(in_use)


def _real_height(storey: Declared, evidence: _Evidence) -> float | None:
    """Return the stated height that the storey's contents bear out, else the height of those contents."""
    support = [int((np.abs(storey.bases - z) < NEAR_FLOOR).sum()) for z in storey.heights]
    if any(support):
        return storey.heights[support.index(max(support))]
    fitting = [z for z in storey.heights if evidence.is_floor(z)]
    if not len(storey.bases):
        return fitting[0] if fitting else None
    contents = float(Counter(storey.bases.round(3).tolist()).most_common(1)[0][0])
    return next((z for z in fitting if abs(z - contents) < LEAST_HEIGHT), contents)


def find_levels(
    declared: list[Declared],
    scene: Scene,
    category: Words,
    bounds: Floats,
    room_bases: Floats,
    origin_z: float,
) -> tuple[list[Level], list[str]]:
    """Return the floors that get a plan, lowest first, and warnings."""
    evidence = _Evidence(scene, category, bounds, room_bases)
    placed = [(storey, z) for storey in declared if (z := _real_height(storey, evidence)) is not None]
    placed = [(storey, round(z, 4)) for storey, z in placed if evidence.is_floor(z)]
    placed.sort(key=lambda pair: (evidence.strength(pair[1]), len(pair[0].bases)), reverse=True)
    chosen: list[tuple[Declared | None, float]] = []

    def is_clear(z: float) -> bool:
        return all(abs(z - other) >= LEAST_HEIGHT for _, other in chosen)

    for storey, z in placed:
        if all(abs(z - other) >= LEAST_HEIGHT or evidence.is_split_level(z, other) for _, other in chosen):
            chosen.append((storey, z))
    has_slabs = len(evidence.floor_z) > 0
    guesses = np.unique(np.concatenate([evidence.floor_z, evidence.uprights[:, 0, 2]]).round(4)).tolist()
    for z in sorted(guesses, key=evidence.strength, reverse=True):
        wide = evidence.floor(z) > (0.2 if chosen else 0.02) * evidence.footprint
        in_use = evidence.users(z) > 0 and (evidence.floor(z) > 0 or not has_slabs or not chosen)
        if is_clear(z) and (wide or in_use or not (has_slabs or placed)) and evidence.is_floor(z):
            chosen.append((None, z))
    if not chosen:
        lowest = evidence.uprights if len(evidence.uprights) else bounds
        chosen.append((None, float(lowest[:, 0, 2].min())))
    chosen.sort(key=lambda pair: pair[1])

    zeros = [z - storey.elevation for storey, z in chosen if storey and storey.elevation is not None]
    # Elevations that disagree with the geometry cannot give the zero; the world's does if it is at the building.
    at_building = abs(chosen[0][1] + origin_z) < 30
    zero = zeros[0] if zeros and np.ptp(zeros) < 0.01 else -origin_z if at_building else chosen[0][1]
    levels, used = [], Counter[str]()
    for number, (source, z) in enumerate(chosen, 1):
        name = source.name if source else f"Floor {number}"
        used[name] += 1
        levels.append(Level(name if used[name] == 1 else f"{name} ({used[name]})", z, z - zero, source is None))
    return levels, _warnings(declared, chosen, levels)


def _warnings(declared: list[Declared], chosen: list[tuple[Declared | None, float]], levels: list[Level]) -> list[str]:
    warnings = []
    names = {storey.name for storey, _ in chosen if storey}
    if skipped := list(dict.fromkeys(storey.name for storey in declared if storey.name not in names)):
        warnings.append(f"No plan for {', '.join(skipped)}: only a datum, or under 2 m from another storey")
    inferred = [level.name for level in levels if level.inferred]
    inferred += [
        storey.name
        for storey, z in chosen
        if storey and (not len(storey.bases) or all(abs(z - stated) > 0.01 for stated in storey.heights))
    ]
    if inferred:
        warnings.append(
            f"Plans inferred from the floors, as no storey with contents stands there: {', '.join(inferred)}"
        )
    return warnings
