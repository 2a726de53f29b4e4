"""The pictures of all the buildings in a set, and which of them may stand beside which."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

import numpy as np
from PIL import Image

from ifc2sheets.arrays import Floats
from ifc2sheets.records.copies import Traits, find_copies, traits_of
from ifc2sheets.runtime.progress import Progress

from ..images.whole_pictures import DRAWINGS, SMALLER_BY, WholePicture
from ..questions import in_turn
from ..sources import MOST_HELD, SourceBuilding
from .likeness import DECIMALS, amount_of_detail, clusters, describe
from .usable_pictures import faces_no_window, pictures_of

SAME_PICTURE = 0.002  # the cosine distance below which two pictures differ only as two saved copies do
LOOK_SPREAD = 0.075  # the standard deviation that new colours and light give to `amount_of_detail`
LOOKS_MEASURED, LOOKS_TRIED = 4, 200


class PictureCatalogue:
    """The usable pictures of some buildings, with how alike they are."""

    def __init__(self, sources: list[SourceBuilding], embedding: str | None, progress: Progress) -> None:
        pictures, traits = list[WholePicture](), list[Traits]()
        self.usable_buildings, self.without_views = set[str](), list[str]()
        self._styles: dict[str, object] = {}
        self._without_window: set[tuple[str, str]] = set()
        for source in sources:
            building = source.folder.building
            pictures += pictures_of(source)
            traits.append(traits_of(building))
            self._styles[source.id] = building.options.get("style")
            self._without_window |= {
                (source.id, view.picture_id) for view in building.pictures if faces_no_window(source, view)
            }
            if source.sheets:
                self.usable_buildings.add(source.id)
            if not building.pictures:
                self.without_views.append(source.id)
            if len(sources) > MOST_HELD:
                source.put_away()
        self.vectors, self.copies = describe(pictures, embedding, progress), find_copies(traits)
        self._details: dict[WholePicture, float] = {}
        self._by_kind: dict[str, list[WholePicture]] = defaultdict(list)
        self._by_building: dict[str, list[WholePicture]] = defaultdict(list)
        for picture in self.vectors:
            self._by_kind[picture.kind].append(picture)
            self._by_building[picture.building_id].append(picture)
        self._matrices = {kind: self._matrix(pictures) for kind, pictures in self._by_kind.items()}
        for plan in self._by_kind["plan"]:  # published sets have no GlobalIds, and may be saved again under any name
            for index in np.flatnonzero(self._distances(plan) < SAME_PICTURE):
                self.copies[plan.building_id].add(self._by_kind["plan"][index].building_id)

    def of(self, building: str, *kinds: str) -> list[WholePicture]:
        """Return a building's pictures of these kinds."""
        return [picture for picture in self._by_building[building] if picture.kind in kinds]

    def shows_the_outside(self, picture: WholePicture) -> bool:
        """Tell whether a picture is anything but an interior that faces no window."""
        return (picture.building_id, picture.name) not in self._without_window

    def detail_ranks(self, references: list[WholePicture], answer: WholePicture, others: list[WholePicture]) -> Floats:
        """Return how likely the answer is to be nearest to the references in detail, second, and so on."""
        details = [self._detail(picture) for picture in (*references, answer, *others)]
        shown = np.random.default_rng(0).normal(details, LOOK_SPREAD, (LOOKS_TRIED, len(details)))
        distances = np.abs(shown[:, len(references) :, None] - shown[:, None, : len(references)]).sum(2)
        return np.bincount((distances < distances[:, :1]).sum(1), minlength=len(others) + 1) / LOOKS_TRIED

    def _detail(self, picture: WholePicture) -> float:
        if picture not in self._details:  # in a few looks, as its own colours are never shown
            shown = (replace(picture, look=look).painted().brightness for look in range(LOOKS_MEASURED))
            details = [amount_of_detail(Image.fromarray(greys).reduce(SMALLER_BY)) for greys in shown]
            self._details[picture] = round(fmean(details), DECIMALS)
        return self._details[picture]

    def most_diverse(self, pictures: list[WholePicture], count: int, rng: random.Random) -> list[WholePicture]:
        """Return the most central picture of each cluster, and then further ones in turn, up to the count."""
        if not pictures:
            return []
        shuffled = rng.sample(pictures, len(pictures))
        ordered = [shuffled[index] for index in in_turn(clusters(self._matrix(shuffled)))]
        return sorted(ordered, key=self.shows_the_outside, reverse=True)[:count]

    def most_similar(
        self, picture: WholePicture, count: int, beside_drawings: bool, fits: Callable[[WholePicture], bool]
    ) -> list[WholePicture]:
        """Return up to `count` of the most similar pictures that fit, each of another building and none of a copy."""
        needs_same_style = beside_drawings or picture.kind in DRAWINGS
        found = [picture]
        for index in np.argsort(self._distances(picture), kind="stable"):
            other = self._by_kind[picture.kind][index]
            if needs_same_style and self._styles[other.building_id] != self._styles[picture.building_id]:
                continue
            if not any(self._show_one_building(other, taken) for taken in found) and fits(other):
                found.append(other)
                if len(found) > count:
                    break
        return found[1:]

    def _matrix(self, pictures: list[WholePicture]) -> Floats:
        return np.array([self.vectors[picture] for picture in pictures])

    def _distances(self, picture: WholePicture) -> Floats:
        """Return the distance to each picture of the same kind."""
        distances: Floats = (1 - self._matrices[picture.kind] @ self.vectors[picture]).round(DECIMALS)
        return distances

    def _show_one_building(self, first: WholePicture, second: WholePicture) -> bool:
        is_copy = first.building_id in self.copies[second.building_id]
        return is_copy or bool(1 - self.vectors[first] @ self.vectors[second] < SAME_PICTURE)
