"""The proposals for sheets whose truth is exact: `python -m benchmarks.proposals_on_builds BUILDING...`.

`pages --propose` reads the pages of each `sheets.pdf` that have recorded drawings, as it would read an architect's set.
Nobody corrects anything. A proposal is right if it lies on a target of its kind. A name is right if it is that
target's in every drawing.
"""

import tempfile
from collections import Counter
from pathlib import Path

import click
import numpy as np
import shapely
from shapely.geometry import shape as geometry_from

from ifc2sheets.natural.annotations.labels import OPENINGS
from ifc2sheets.natural.annotations.shapes import Form
from ifc2sheets.natural.geometry import corners
from ifc2sheets.natural.proposals.proposer import propose
from ifc2sheets.natural.sources import open_sheets
from ifc2sheets.records import BuildingFolder, read_building

from .measure import heading
from .proposals import Counts, Reference, print_counts, scanned
from .slips import drawn_shape

WORD_OF_KIND = {"section_cut": "cut", "facade": "facade"}


def reference_of(folder: BuildingFolder) -> Reference:
    """Move the targets from their images to their sheets. An opening that is not in clear view is optional."""
    drawings = {drawing.drawing_id: drawing for drawing in folder.building.drawings if drawing.crop and drawing.page}
    reference = Reference([], set(), next(one.scale or 1 for one in drawings.values() if one.kind == "plan"))
    for drawing in drawings.values():
        assert drawing.crop and drawing.page
        label, (corner, far) = f"{drawing.kind} {drawing.drawing_id}", np.reshape(drawing.crop, (2, 2))
        reference.shapes.append(drawn_shape(label, "rectangle", corners(*drawing.crop), drawing.page))
        for target in (target for target in folder.targets if target.drawing_id == drawing.drawing_id):
            word = WORD_OF_KIND.get(target.kind, target.category or "")
            if word not in (*OPENINGS, "room", *WORD_OF_KIND.values()):
                continue
            shape = geometry_from((target.opening or target.geometry).model_dump())
            if shape.area:
                shape = (
                    shape.convex_hull if word in OPENINGS else max(shapely.get_parts(shape), key=shapely.area)
                ).exterior
            points = corner + shapely.get_coordinates(shape) * (far - corner) / (drawing.width, drawing.height)
            form: Form = "line" if target.direction else "polygon"
            reference.shapes.append(drawn_shape(f"{word} {target.entity_id}", form, points, drawing.page))
            if word in OPENINGS and not target.strict:
                reference.optional.add(reference.shapes[-1])
    return reference


@click.command()
@click.argument("buildings", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--scan", is_flag=True, help="Turn the pages into pictures first.")
def main(buildings: tuple[Path, ...], scan: bool) -> None:
    """Print the precision and the recall of the proposals for these building folders."""
    counts = Counts(Counter)
    for path in buildings:
        reference = reference_of(read_building(path))
        with tempfile.TemporaryDirectory() as temporary:
            sheets = open_sheets([scanned(path / "sheets.pdf", Path(temporary)) if scan else path / "sheets.pdf"])
            proposed = propose(sheets, sorted({shape.page for shape in reference.shapes}), [], []).new
        wrong = reference.count(proposed, counts)
        click.echo(f"{path.name}: wrong are {', '.join(f'{shape.text} ({shape.page})' for shape in wrong) or 'none'}")
    heading("set", "shapes", "right, of those proposed", "proposed, of those in clear view")
    print_counts("all", counts)


if __name__ == "__main__":
    main()
