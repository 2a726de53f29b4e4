"""The figures of the finder's model card that `found_openings` does not give: `python -m benchmarks.finder`.

They are those for spoilt copies of the published sets, and for our own drawings of other people's models.
"""

import io
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import shapely
from PIL import Image, ImageFilter

from ifc2sheets.arrays import Shape
from ifc2sheets.natural.finder import PIXELS_PER_METRE, find
from ifc2sheets.natural.finder.maps import SHIPPED
from ifc2sheets.records import read_building

from .found_openings import Found, LabelledDrawing, labelled_drawings, references_in
from .measure import heading, row

MOST_PIXELS = 2_000_000  # of a drawing that is counted, so that no large building outweighs all others
SAME_ROOM = 0.7  # intersection over union


def scanned(drawing: LabelledDrawing) -> LabelledDrawing:
    """Return a drawing as a poor scan has it: blurred, on grey paper, with noise, and as a JPEG."""
    blurred = np.asarray(Image.fromarray(drawing.grey).filter(ImageFilter.GaussianBlur(0.6)))
    noisy = 30 + blurred * 0.78 + np.random.default_rng(0).normal(0, 5, blurred.shape)
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(stored := io.BytesIO(), "JPEG", quality=50)
    return replace(drawing, grey=np.asarray(Image.open(stored)))


def built_drawings(folder: Path) -> Iterator[tuple[LabelledDrawing, list[Shape]]]:
    """Yield the drawings of a building folder that have openings, each with its rooms."""
    built = read_building(folder)
    for drawing in built.building.drawings:
        if not drawing.view or (drawing.kind == "plan" and not drawing.storey):
            continue
        shrink = PIXELS_PER_METRE[drawing.kind] / float(np.linalg.norm(drawing.view.world_to_pixel[0][:3]))
        openings, rooms = {True: Found(), False: Found()}, []
        for target in (each for each in built.targets if each.drawing_id == drawing.drawing_id):
            shape = shapely.from_geojson((target.opening or target.geometry).model_dump_json())
            shape = shapely.affinity.scale(shape, shrink, shrink, origin=(0, 0))
            if target.kind == "room":
                rooms.append(shape)
            elif target.category in ("window", "door", "panel"):
                openings[target.strict and target.category != "panel"].append((target.category, shape.convex_hull))
        size = round(drawing.width * shrink), round(drawing.height * shrink)
        if openings[True] and size[0] * size[1] < MOST_PIXELS:
            with Image.open(folder / drawing.image) as image:
                grey = np.asarray(image.convert("L").resize(size, Image.Resampling.BOX))
            scale = PIXELS_PER_METRE[drawing.kind]
            yield LabelledDrawing(drawing.drawing_id, drawing.kind, grey, scale, openings[True], openings[False]), rooms


def _count(drawing: LabelledDrawing, rooms: list[Shape], weights: Path, error: float = 1.0) -> Counter[str]:
    started = time.process_time()
    found = find(drawing.grey, drawing.pixels_per_metre * error, drawing.kind, weights=weights)
    counts = Counter(microseconds=int((time.process_time() - started) * 1e6), pixels=drawing.grey.size)
    counts.update(drawing.count([(opening.category, opening.polygon) for opening in found.openings]))
    for room in rooms:
        overlaps = ((room & each.polygon).area / (room | each.polygon).area for each in found.rooms)
        counts.update(rooms=1, rooms_found=int(max(overlaps, default=0) >= SAME_ROOM))
    return counts


@click.command()
@click.option("--sets", type=click.Path(exists=True, path_type=Path), help="The folder of the drawing sets.")
@click.option(
    "--reference", "more", multiple=True, type=click.Path(exists=True, path_type=Path), help="Of another set."
)
@click.option("--weights", default=SHIPPED, type=click.Path(exists=True, path_type=Path), help="From train-finder.")
@click.argument("buildings", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(sets: Path | None, more: tuple[Path, ...], weights: Path, buildings: tuple[Path, ...]) -> None:
    """Print precision and recall on the published sets as they are and spoilt, and on building folders."""
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    ways: dict[str, Callable[[LabelledDrawing], Counter[str]]] = {
        "as published": lambda drawing: _count(drawing, [], weights),
        "scanned": lambda drawing: _count(scanned(drawing), [], weights),
        "shown a fifth too small": lambda drawing: _count(drawing, [], weights, 1.25),
        "shown a quarter too large": lambda drawing: _count(drawing, [], weights, 0.8),
    }
    for pdf, reference in references_in(more, sets) if sets else ():
        for drawing in labelled_drawings(pdf, reference, PIXELS_PER_METRE.__getitem__):
            for way, count in ways.items():
                totals[way, drawing.kind].update(count(drawing))
    for folder in buildings:
        for drawing, rooms in built_drawings(folder):
            totals["built", drawing.kind].update(_count(drawing, rooms, weights))
    heading("drawings", "kind", "right, of those found", "found, of the true", "rooms found", "CPU s a megapixel")
    for (way, kind), total in totals.items():
        shares = (f"{total['right']} of {total[whole]}" for whole in ("found", "wanted"))
        rooms_found = f"{total['rooms_found']} of {total['rooms']}" if total["rooms"] else ""
        row(way, kind, *shares, rooms_found, f"{total['microseconds'] / total['pixels']:.2f}")


if __name__ == "__main__":
    main()
