"""The pictures of all the buildings in a set: which may stand for a building, and which may stand beside which."""

import random
from collections import defaultdict
from collections.abc import Callable
from itertools import islice

import numpy as np

from ifc2sheets.progress import Progress

from ..plates import DRAWINGS, Plate
from ..questions import in_turn
from ..sources import OPENINGS, Sheet, Source
from .copies import find_copies
from .likeness import clusters, describe

SAME_PICTURE = 0.002  # cosine distance


def _is_telling(sheet: Sheet) -> bool:
    """Tell whether a drawing has anything to match with the outside, which a cellar's plan has not."""
    if sheet.drawing.kind != "plan" or not sheet.source.is_ifc:
        return True
    outside = {name for elevation in sheet.source.of("elevation") for name in elevation.markable}
    storeys = [storey.name for storey in sheet.source.folder.building.storeys]
    openings = [
        (storeys.index(str(plan.drawing.storey)), thing)
        for plan in sheet.source.plans
        for name, thing in plan.markable.items()
        if name in outside and thing.category in OPENINGS and plan.drawing.storey in storeys
    ]
    entrance = min((storey for storey, thing in openings if thing.category == "door"), default=0)
    return not openings or any(thing.sheet is sheet and storey >= entrance for storey, thing in openings)


def _plates(source: Source) -> list[Plate]:
    sheets = [*source.plans, *source.of("elevation", "section")]
    drawings = [
        Plate(source.id, sheet.id, sheet.drawing.kind, path)
        for sheet in sheets
        if (path := sheet.image("no-text")) and _is_telling(sheet)
    ]
    pictures = source.folder.building.pictures if source.sheets else []
    return drawings + [Plate(source.id, one.picture_id, one.role, source.folder.path / one.image) for one in pictures]


class Library:
    def __init__(self, sources: list[Source], embedding: str | None, progress: Progress) -> None:
        self.vectors = describe([plate for source in sources for plate in _plates(source)], embedding, progress)
        self.copies = find_copies([source.folder.building for source in sources])
        self._styles = {source.id: source.folder.building.options.get("style") for source in sources}
        self._of_kind: dict[str, list[Plate]] = defaultdict(list)
        self._own: dict[str, list[Plate]] = defaultdict(list)
        for plate in self.vectors:
            self._of_kind[plate.kind].append(plate)
            self._own[plate.building_id].append(plate)
        self._matrices = {kind: np.array([self.vectors[one] for one in own]) for kind, own in self._of_kind.items()}
        for plan in self._of_kind["plan"]:  # published sets have no GlobalIds, and may be saved again under any name
            for other in np.flatnonzero(self._distances(plan) < SAME_PICTURE):
                self.copies[plan.building_id].add(self._of_kind["plan"][other].building_id)

    def _distances(self, plate: Plate) -> np.ndarray:
        distances: np.ndarray = (1 - self._matrices[plate.kind] @ self.vectors[plate]).round(9)
        return distances

    def of(self, building: str, *kinds: str) -> list[Plate]:
        return [plate for plate in self._own[building] if plate.kind in kinds]

    def diverse(self, plates: list[Plate], count: int, rng: random.Random) -> list[Plate]:
        """Return the most central picture of each cluster, and then further ones in turn."""
        plates = rng.sample(plates, len(plates))
        groups = clusters(np.array([self.vectors[plate] for plate in plates])) if plates else []
        return [plates[k] for k in islice(in_turn(groups), count)]

    def nearest(self, plate: Plate, count: int, with_drawings: bool, fits: Callable[[Plate], object]) -> list[Plate]:
        """Return the most similar pictures that fit, each of another building and none of a copy."""
        found, style = [plate], self._styles[plate.building_id]
        for k in np.argsort(self._distances(plate), kind="stable"):
            other = self._of_kind[plate.kind][k]
            if (with_drawings or plate.kind in DRAWINGS) and self._styles[other.building_id] != style:
                continue
            if not any(self._is_same(other, one) for one in found) and fits(other):
                found.append(other)
                if len(found) > count:
                    break
        return found[1:]

    def _is_same(self, one: Plate, other: Plate) -> bool:
        is_copy = one.building_id in self.copies[other.building_id]
        return is_copy or bool(1 - self.vectors[one] @ self.vectors[other] < SAME_PICTURE)
