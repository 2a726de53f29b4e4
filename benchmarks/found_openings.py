"""How many windows and doors the finder alone sees in published sets: `python -m benchmarks.found_openings FOLDER`.

The folder holds the drawing sets, at any depth. The crops and the scale come from the model-labelled references.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
import pymupdf
import shapely
from numpy.typing import NDArray

from ifc2sheets.arrays import Shape

from .measure import heading, row

REFERENCES, MANIFESTS = Path(__file__).parent / "references", Path(__file__).parents[1] / "data_manifests"
POINTS_PER_METRE = 72 / 0.0254
LEAST_OVERLAP = 0.5  # intersection over union, in a view
PLAN_REACH = 0.15  # metres from the middle of a true opening to a found one, on a plan
Found = list[tuple[str, Shape]]


@dataclass(frozen=True)
class LabelledDrawing:
    """A plan or an elevation in grey, with its openings in pixels. An optional one may be found or not."""

    name: str
    kind: str
    grey: NDArray[np.uint8]
    pixels_per_metre: float
    wanted: Found
    optional: Found

    def count(self, found: Found) -> Counter[str]:
        """Pair what was found with the reference, one to one."""
        left, counts = list(self.wanted), Counter(wanted=len(self.wanted))
        for word, shape in found:
            if true := next((true for true in left if self._is_on(shape, true[1])), None):
                left.remove(true)
                counts.update(found=1, right=1, right_word=int(word == true[0]))
            elif not any(other.contains(shape.centroid) for _, other in self.optional):
                counts.update(found=1)
        return counts

    def _is_on(self, shape: Shape, true: Shape) -> bool:
        if self.kind == "plan":
            return bool(shape.dwithin(true.centroid, PLAN_REACH * self.pixels_per_metre))
        return bool((shape & true).area >= LEAST_OVERLAP * (shape | true).area)


def labelled_drawings(pdf: Path, reference: Path, resolution: Callable[[str], float]) -> Iterator[LabelledDrawing]:
    """Render the plans and elevations that have openings, each kind at its `resolution` in pixels a metre."""
    stated, example = json.loads(reference.read_text("utf-8")), MANIFESTS / reference.name
    shapes = stated["annotations"] + (json.loads(example.read_text("utf-8"))["annotations"] if example.exists() else [])
    for crop in shapes:
        kind = crop["label"].split()[0]
        if kind not in ("plan", "elevation"):
            continue
        box, zoom = shapely.Polygon(crop["points"]), resolution(kind) * stated["scale"] / POINTS_PER_METRE
        corner, openings = np.floor(np.multiply(box.bounds[:2], zoom)), {True: Found(), False: Found()}
        for shape in (shape for shape in shapes if shape["page"] == crop["page"]):
            word, points = shape["label"].split()[0], np.array(shape["points"])
            if word in ("window", "door") and box.covers(shapely.MultiPoint(points)):
                place = shapely.MultiPoint(points * zoom - corner).convex_hull
                openings[shape.get("optional", False)].append((word, place))
        if openings[False]:
            with pymupdf.open(pdf) as document:
                drawn = document[crop["page"] - 1].get_pixmap(
                    matrix=pymupdf.Matrix(zoom, zoom), clip=box.bounds, colorspace="gray", annots=False
                )
            grey = np.frombuffer(drawn.samples, np.uint8).reshape(drawn.height, drawn.width)
            yield LabelledDrawing(crop["label"], kind, grey, resolution(kind), openings[False], openings[True])


def references_in(more: tuple[Path, ...], folder: Path) -> list[tuple[Path, Path]]:
    """Return each drawing set in a folder that has a reference, with that reference."""
    paths = [*sorted(REFERENCES.glob("*.json")), *more]
    return [(pdf, path) for path in paths for pdf in folder.rglob(f"{path.stem}.pdf")]


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--reference", "more", multiple=True, type=click.Path(exists=True, path_type=Path), help="Of another set."
)
def main(folder: Path, more: tuple[Path, ...]) -> None:
    """Print the finder's precision and recall for each drawing set that has a reference."""
    from ifc2sheets.natural.finder import PIXELS_PER_METRE, find

    heading("set", "drawings", "right, of those found", "found, of the reference", "told window from door")
    for pdf, reference in references_in(more, folder):
        totals = {"plan": Counter[str](), "elevation": Counter[str]()}
        for drawing in labelled_drawings(pdf, reference, PIXELS_PER_METRE.__getitem__):
            found = find(drawing.grey, drawing.pixels_per_metre, drawing.kind).openings
            totals[drawing.kind].update(drawing.count([(opening.category, opening.polygon) for opening in found]))
        for kind, total in totals.items():
            shares = (f"{total['right']} of {total[whole]}" for whole in ("found", "wanted"))
            row(pdf.stem, f"{kind}s", *shares, f"{total['right_word']} of {total['right']}")


if __name__ == "__main__":
    main()
