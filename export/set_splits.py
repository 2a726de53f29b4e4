"""An item set as one set for each split, without the items that may not be exported."""

from collections.abc import Collection
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from ifc2sheets.errors import InputError
from ifc2sheets.evaluate.copies import copies_in, split_keys
from ifc2sheets.evaluate.opening import open_set
from ifc2sheets.evaluate.running.prompts import Request, RequestImage, make_request
from ifc2sheets.evaluate.running.runs import Settings
from ifc2sheets.evaluate.running.shrinking import as_file
from ifc2sheets.evaluate.sets import Answer, Item, ItemSet, read_answers, write_set
from ifc2sheets.folders.caveats import Caveat
from ifc2sheets.hashes import short_hash
from ifc2sheets.records import Source
from ifc2sheets.runtime.progress import Progress
from ifc2sheets.runtime.workers import thread_pool

from .options import ExportOptions, ExportSummary
from .sharing import permitted
from .splitting import SPLITS, split

UNKNOWN = Source(kind="published", files=[])  # of a building that `set.json` does not list
UNCHANGED_IMAGES = Settings(set_digest="", model="")
MOST_THREADS = 8  # each holds a few whole images
HASH_LETTERS = 20  # in an image's name; enough that no two images share them


class Row(NamedTuple):
    """One exported item."""

    item: Item  # with its images' new names
    answer: Answer
    request: Request  # as a run would send it


class Exported(NamedTuple):
    """What `write_splits` wrote."""

    parent: ItemSet
    rows: dict[str, list[Row]]  # by split
    sources: dict[str, Source]


def shown_by(answer: Answer) -> list[str]:
    """Return each building that an item shows, with the one that it asks about first."""
    return [answer.building_id, *answer.other_buildings]


def caveats_of(item_set: ItemSet, buildings: Collection[str]) -> list[Caveat]:
    """Return the set's caveats, but for those of other buildings, of which an export must tell nothing."""
    return [caveat for caveat in item_set.about.caveats or () if caveat.building_id in (None, *buildings)]


def write_splits(
    path: Path,
    folder: Path,
    options: ExportOptions,
    summary: ExportSummary,
    progress: Progress,
    settings: Settings = UNCHANGED_IMAGES,
) -> Exported:
    """Write each split that has items as an item set of its own, which `run` and `score` take.

    The images and prompts are those that a run with these `settings` would send.
    """
    parent = open_set(path)
    summary.warnings.extend(parent.warnings)
    answers = read_answers(parent)
    copies = copies_in(parent, summary.warnings)
    parts = _items_by_split(parent, answers, copies, options, summary.warnings)
    exported = Exported(parent, {}, {})
    origins = {origin.building_id: origin for origin in parent.about.buildings}
    for name, items in parts.items():
        (folder / name / "images").mkdir(parents=True)
        requests = [make_request(parent.path, item, settings) for item in items]
        images = {image.path: image for request in requests for image in request.images}
        new_names = {}
        with thread_pool(MOST_THREADS) as pool:
            written = pool.map(_write_image, images.values(), repeat(folder / name))
            for done, (old, new) in enumerate(zip(images, written, strict=True), 1):
                progress(f"Exporting the images of {name}", done, len(images))
                new_names[old] = new
        renamed = (
            item.model_copy(update={"images": [new_names[parent.path / old] for old in item.images]}) for item in items
        )
        rows = exported.rows[name] = [
            Row(item, answers[item.item_id], replace(request, item=item))
            for item, request in zip(renamed, requests, strict=True)
        ]
        shown = sorted({building for row in rows for building in shown_by(row.answer)})
        shown_origins = [origins[building] for building in shown if building in origins]
        shown_copies = [names for group in copies if len(names := sorted(set(group) & set(shown))) > 1]
        about = parent.about.model_copy(
            update={
                "buildings": shown_origins,
                "copies": shown_copies,
                "notes": [],
                "caveats": caveats_of(parent, shown),
                "guesses": [],
                "parent": parent.digest,
            }
        )
        write_set(folder / name, about, [row.item for row in rows], [row.answer for row in rows], ())
        for building in shown:
            exported.sources[building] = origins[building].source if building in origins else UNKNOWN
        summary.counts[name], summary.buildings[name] = len(rows), shown
    return exported


def _items_by_split(
    parent: ItemSet, answers: dict[str, Answer], copies: list[list[str]], options: ExportOptions, warnings: list[str]
) -> dict[str, list[Item]]:
    shown = {item.item_id: set(shown_by(answers[item.item_id])) for item in parent.items}
    known = {origin.building_id: origin.source for origin in parent.about.buildings}
    used = {name: known.get(name, UNKNOWN) for name in sorted(set().union(*shown.values()))}
    sources = permitted(used, options, warnings)
    items = [item for item in parent.items if shown[item.item_id] <= sources.keys()]
    if not items:
        raise InputError("Nothing may be exported: each item shows a building that may not be redistributed")
    # A building with no items may still tie two others together, by sharing a file with each.
    splits = split(known | sources, split_keys(parent, warnings), options, warnings, copies)
    parts = {
        name: [item for item in items if all(splits[building] == name for building in shown[item.item_id])]
        for name in SPLITS
    }
    if not (kept := sum(map(len, parts.values()))):
        raise InputError("Each item shows buildings of different splits; choose others, or use --test-share 1")
    lost = {
        "a building that is left out": len(parent.items) - len(items),
        "buildings of both splits; --test-share 1 keeps them": len(items) - kept,
    }
    warnings += [f"Left out: {count:,} of the items, which show {what}" for what, count in lost.items() if count]
    return {name: in_split for name, in_split in parts.items() if in_split}


def _write_image(image: RequestImage, folder: Path) -> str:
    """Name an image by its hash, so that equal ones are stored once."""
    data = as_file(image.path, image.size, image.format)
    name = f"images/{short_hash(data, digits=HASH_LETTERS)}.{'png' if image.format == 'PNG' else 'jpg'}"
    (folder / name).write_bytes(data)
    return name
