"""Finding the folders that hold one building, or a part of it, under several names."""

import warnings
from collections.abc import Callable, Collection, Hashable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from ..arrays import Floats, Ints, numbers_from
from ..hashes import short_hash
from . import Building
from .base import read_record
from .building import BUILDING

SIZED_CATEGORIES = ("wall", "slab", "roof")
ROUNDING_OFFSET_CM = 0.01  # many sizes end in exactly half a centimetre, and must round alike in every exporter
KEY_DIGITS = 32
THUMBNAIL = (48, 48)
INK_LEVEL = 64  # of 255; fainter pixels are paper or a scan's noise
SAME_PLAN = 0.95  # thumbnails of one plan at another size or crop correlate at 0.99, and of other plans at up to 0.8


def _file_hashes(building: Building) -> set[Hashable]:
    return {file.sha256 for file in building.source.files}


def _family(building: Building) -> set[Hashable]:
    return {building.edit.parent if building.edit else building.building_id}


def _global_ids(building: Building) -> set[Hashable]:
    return {component.entity_id for component in building.components if building.source.kind == "ifc"}


def _sizes(building: Building) -> set[Hashable]:
    """Return the sizes of its walls, slabs and roofs in centimetres, which survive a turn or another exporter."""
    boxes = [part.bounds for part in building.components if part.bounds and part.category in SIZED_CATEGORIES]
    sizes = np.diff(np.reshape(boxes, (-1, 2, 3)), axis=1)[:, 0]
    return {(*sorted(size[:2]), size[2]) for size in np.rint(sizes * 100 + ROUNDING_OFFSET_CM).tolist()}


class CopyEvidence(NamedTuple):
    """Features that two buildings share only if they are copies."""

    features: Callable[[Building], set[Hashable]]
    least_share: float
    """Of the features of the building that has fewer."""
    least_count: int


EVIDENCE = (
    CopyEvidence(_file_hashes, 0, 1),
    CopyEvidence(_family, 0, 1),
    CopyEvidence(_global_ids, 0.2, 1),  # unrelated models from one template share a few
    CopyEvidence(_sizes, 0.4, 3),  # usual thicknesses and storey heights make some sizes equal by chance
)


class Traits(NamedTuple):
    """All that is needed to know a building's copies, in a few kilobytes."""

    building_id: str
    features: list[Ints]  # for each kind of evidence, as hashes that hold within this process
    plans: list[Path]  # of a published building, which has no GlobalIds, and whose PDF may have been saved again


def traits_of(building: Building, folder: Path = Path()) -> Traits:
    """Return the traits of the building in a folder."""
    features: list[Ints] = [np.fromiter(map(hash, evidence.features(building)), np.int64) for evidence in EVIDENCE]
    plans = [folder / drawing.image for drawing in building.drawings if drawing.kind == "plan"]
    return Traits(building.building_id, features, plans if building.source.kind == "published" else [])


def split_key(building: Building) -> str:
    """Return a key that a building's rebuilds and siblings share, and most of its revisions.

    It is the least hash of the GlobalIds that no edit touches, or else of its files.
    """
    fixed = [part.entity_id for part in building.components if part.category not in ("window", "door")]
    if fixed and building.source.kind == "ifc":
        return min(short_hash(name, digits=KEY_DIGITS) for name in fixed)
    return min((file.sha256 for file in building.source.files), default=building.building_id)


def find_copies(buildings: list[Traits]) -> dict[str, set[str]]:
    """Return, for each building, itself, its siblings, and those with the same file, GlobalIds or sizes."""
    copies = {building.building_id: {building.building_id} for building in buildings}
    for kind, evidence in enumerate(EVIDENCE if buildings else ()):
        sizes = np.array([len(building.features[kind]) for building in buildings])
        features = np.concatenate([building.features[kind] for building in buildings])
        order = features.argsort()
        features, holders = features[order], np.repeat(np.arange(len(buildings)), sizes)[order]
        for size, building in zip(sizes, buildings, strict=True):
            starts, ends = (features.searchsorted(building.features[kind], side) for side in ("left", "right"))
            others, shared = np.unique(holders[numbers_from(starts, ends - starts)[1]], return_counts=True)
            least = np.maximum(evidence.least_count, evidence.least_share * np.minimum(sizes[others], size))
            copies[building.building_id].update(buildings[other].building_id for other in others[shared >= least])
    return copies


def group_copies(folders: Iterable[Path]) -> list[list[str]]:
    """Return the ids in each group of two or more building folders that are copies, directly or through others."""
    return group_by_traits([traits_of(read_record(folder / BUILDING, Building), folder) for folder in folders])


def group_by_traits(buildings: list[Traits]) -> list[list[str]]:
    """Do the same for buildings that have been read."""
    related = [*find_copies(buildings).values(), *_with_the_same_plan(buildings)]
    groups = {frozenset(group) for group in join_overlapping(related).values()}
    return sorted(sorted(group) for group in groups if len(group) > 1)


def join_overlapping(groups: Iterable[Collection[str]]) -> dict[str, set[str]]:
    """Join the groups that share a member, and return the joined group of each member."""
    group_of: dict[str, set[str]] = {}
    for group in groups:
        joined = set(group).union(*(group_of.get(member, ()) for member in group))
        group_of |= dict.fromkeys(joined, joined)
    return group_of


def _with_the_same_plan(buildings: list[Traits]) -> list[set[str]]:
    published = [building for building in buildings if building.plans]
    plans = [(each.building_id, _thumbnail(path)) for each in published for path in each.plans if len(published) > 1]
    thumbnails = np.array([thumbnail for _, thumbnail in plans])
    return [
        {plans[other][0] for other in np.flatnonzero(thumbnails @ thumbnail >= SAME_PLAN)} for _, thumbnail in plans
    ]


def _thumbnail(path: Path) -> Floats:
    """Return a drawing's ink, without its margins, as a small vector of mean 0 and length 1."""
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning), Image.open(path) as image:
        ink = ImageOps.invert(image.convert("L"))
    inked_area = ink.point(lambda level: 255 if level > INK_LEVEL else 0).getbbox()
    pixels = np.asarray(ink.crop(inked_area).resize(THUMBNAIL, Image.Resampling.BICUBIC), float).ravel()
    centred: Floats = pixels - pixels.mean()
    return centred / (float(np.linalg.norm(centred)) or 1)
