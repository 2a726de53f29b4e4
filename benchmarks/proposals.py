"""How right and how complete the proposals of `pages --propose` are: `python -m benchmarks.proposals FOLDER`.

The folder holds the drawing sets, at any depth. Each has a model-labelled reference in `references/`, which for the
worked example adds to its manifest. The first round is scored as it stands. An annotator is then simulated, who
deletes the wrong proposals, draws what the plans lack and the lines that were asked for, and proposes again.
"""

import json
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import click
import pymupdf
import shapely

from ifc2sheets.arrays import Shape
from ifc2sheets.natural.annotations.labels import DRAWINGS, LINES, OPENINGS
from ifc2sheets.natural.annotations.shapes import DrawnShape
from ifc2sheets.natural.documents.sheets import Sheets
from ifc2sheets.natural.proposals.opening_labels import UNPAIRED
from ifc2sheets.natural.proposals.proposer import propose
from ifc2sheets.natural.sources import open_sheets

from .found_openings import LEAST_OVERLAP, MANIFESTS, PLAN_REACH, POINTS_PER_METRE, references_in
from .measure import heading, row
from .slips import drawn_shape

LEAST_ROOM_OVERLAP = 0.75  # intersection over union
LEAST_CROP_OVERLAP = 0.7  # of the smaller of two crops
LINE_ERROR = 0.03  # of a line's length
SCAN_DPI = 150
NAMES = "names that link a view to a plan"
Pairs = dict[DrawnShape, DrawnShape]  # each proposal that is in the right place, and its shape in the reference
Counts = defaultdict[str, Counter[str]]


def word_of(shape: DrawnShape) -> str:
    """Return the word of a shape's label."""
    return str(shape.text.split()[0])


def name_of(shape: DrawnShape) -> str:
    """Return the name in a shape's label."""
    return str(shape.text.partition(" ")[2])


def geometry_of(shape: DrawnShape) -> Shape:
    """Return a shape's points, line or area."""
    kinds = {"point": shapely.MultiPoint, "line": shapely.LineString}
    return shapely.make_valid(kinds.get(shape.form, shapely.Polygon)(shape.points))


def _group_of(shape: DrawnShape) -> str:
    word = word_of(shape)
    groups = {"crops": DRAWINGS, "cuts and facades": ("cut", "facade"), "openings": OPENINGS, "rooms": ("room",)}
    return next((group for group, words in groups.items() if word in words), "other elements")


@dataclass
class Reference:
    """The true shapes of a set. An optional one may be proposed or not."""

    shapes: list[DrawnShape]
    optional: set[DrawnShape]
    scale: float

    @classmethod
    def read(cls, path: Path) -> "Reference":
        """Read a reference, with the manifest of its name if there is one."""
        files = [json.loads(file.read_text("utf-8")) for file in (path, MANIFESTS / path.name) if file.exists()]
        listed = {
            drawn_shape(shape["label"], shape["form"], shape["points"], shape["page"]): shape.get("optional")
            for file in files
            for shape in file["annotations"]
            if not shape["label"].startswith(("look", "blank"))
        }
        return cls(list(listed), {shape for shape, is_optional in listed.items() if is_optional}, files[0]["scale"])

    def crop_of(self, shape: DrawnShape) -> DrawnShape | None:
        """Return the true drawing that is nearest to a shape."""
        crops = [crop for crop in self.shapes if crop.page == shape.page and word_of(crop) in DRAWINGS]
        return min(crops, key=lambda crop: geometry_of(crop).distance(geometry_of(shape).centroid), default=None)

    def kind_of(self, shape: DrawnShape) -> str:
        """Return the row in which a shape is counted."""
        group, crop = _group_of(shape), self.crop_of(shape)
        if group not in ("openings", "rooms"):
            return group
        return f"{group} {'on plans' if not crop or word_of(crop) == 'plan' else f'in {word_of(crop)}s'}"

    def is_in_place(self, proposal: DrawnShape, wanted: DrawnShape) -> bool:
        """Return whether a proposal lies on a true shape of its group."""
        place, true = geometry_of(proposal), geometry_of(wanted)
        if word_of(wanted) not in OPENINGS and word_of(wanted) != word_of(proposal):
            return False
        if word_of(wanted) in LINES:
            return bool(place.hausdorff_distance(true) < LINE_ERROR * true.length)
        if word_of(wanted) in DRAWINGS:  # it must hold all its openings, and none of another drawing's
            openings = (shape for shape in self.shapes if shape.page == wanted.page and word_of(shape) in OPENINGS)
            is_whole = all(place.covers(geometry_of(one)) == true.covers(geometry_of(one)) for one in openings)
            return is_whole and (place & true).area > LEAST_CROP_OVERLAP * min(place.area, true.area)
        if self.kind_of(wanted) == "openings on plans":
            return bool(place.dwithin(true.centroid, PLAN_REACH * POINTS_PER_METRE / self.scale))
        least = LEAST_ROOM_OVERLAP if word_of(wanted) == "room" else LEAST_OVERLAP
        return bool((place & true).area >= least * (place | true).area)

    def pair(self, proposed: list[DrawnShape]) -> Pairs:
        """Pair proposals with true shapes by their places, one to one."""
        left, pairs = defaultdict[tuple[int, str], dict[DrawnShape, Shape]](dict), Pairs()
        for wanted in sorted(self.shapes, key=self.optional.__contains__):
            left[wanted.page, _group_of(wanted)][wanted] = geometry_of(wanted)
        for proposal in proposed:
            place, candidates = geometry_of(proposal), left[proposal.page, _group_of(proposal)]
            near = (wanted for wanted, true in candidates.items() if true.dwithin(place, place.length / 4))
            if match := next((wanted for wanted in near if self.is_in_place(proposal, wanted)), None):
                pairs[proposal] = match
                del candidates[match]
        return pairs

    def gives_a_name(self, shape: DrawnShape) -> bool:
        """Return whether a shape is a crop or a thing on a plan, and no line or sighting that repeats such a name."""
        crop = self.crop_of(shape)
        return word_of(shape) in DRAWINGS or (word_of(shape) not in LINES and word_of(crop or shape) == "plan")

    def misnamed(self, pairs: Pairs) -> set[DrawnShape]:
        """Return the proposals in the right place whose name stands for another thing."""
        meaning = {
            (word_of(proposal), name_of(proposal)): name_of(wanted)
            for proposal, wanted in pairs.items()
            if self.gives_a_name(proposal)
        }
        named_by = {"cut": "section", "facade": "elevation"}
        return {
            proposal
            for proposal, wanted in pairs.items()
            if not (self.gives_a_name(proposal) or name_of(proposal).startswith(UNPAIRED) or wanted in self.optional)
            and meaning.get((named_by.get(word_of(proposal), word_of(proposal)), name_of(proposal))) != name_of(wanted)
        }

    def count(self, proposed: list[DrawnShape], counts: Counts) -> list[DrawnShape]:
        """Add one round's numbers to `counts`, by kind of shape, and return the wrong proposals."""
        proposed = self.counted(proposed)
        pairs, on_plans = self.pair(proposed), {name_of(shape) for shape in self.shapes if self.gives_a_name(shape)}
        misnamed = self.misnamed(pairs)
        for wanted in (shape for shape in self.shapes if shape not in self.optional):
            counts[self.kind_of(wanted)].update(wanted=1)
            counts[NAMES].update(wanted=self._is_a_sighting(wanted) and name_of(wanted) in on_plans)
        for proposal in (shape for shape in proposed if pairs.get(shape) not in self.optional):
            is_link = self._is_a_sighting(proposal) and not name_of(proposal).startswith(UNPAIRED)
            is_right = proposal in pairs and (word_of(proposal) in OPENINGS or proposal not in misnamed)
            counts[self.kind_of(proposal)].update(proposed=1, right=is_right)
            counts[NAMES].update(proposed=is_link, right=is_link and is_right and proposal not in misnamed)
            if is_right and word_of(proposal) in OPENINGS:
                told = word_of(proposal) == word_of(pairs[proposal])
                counts["windows told from doors"].update(proposed=1, wanted=1, right=told)
        return [shape for shape in proposed if shape not in pairs or shape in misnamed]

    def counted(self, proposed: list[DrawnShape]) -> list[DrawnShape]:
        """Leave out the kinds of shape of which the reference has none."""
        kinds = {(self.kind_of(shape), word_of(shape) == "cut") for shape in self.shapes}
        return [
            one for one in proposed if word_of(one) != "look" and (self.kind_of(one), word_of(one) == "cut") in kinds
        ]

    def _is_a_sighting(self, shape: DrawnShape) -> bool:
        return word_of(shape) in OPENINGS and not self.gives_a_name(shape)


def work_by_hand(sheets: Sheets, first: list[DrawnShape], reference: Reference) -> Counter[str]:
    """Correct the first round, propose again, and return how many shapes were drawn, renamed and deleted in all."""
    pairs = reference.pair(reference.counted(first))
    misnamed = reference.misnamed(pairs)
    kept = [
        shape if name_of(shape).startswith(UNPAIRED) else replace(shape, text=true.text)
        for shape, true in pairs.items()
    ]
    missing = [shape for shape in reference.shapes if shape not in {*pairs.values(), *reference.optional}]
    drawn = [shape for shape in missing if reference.gives_a_name(shape) or word_of(shape) == "cut"]
    facades = {shape.text: shape for shape in missing if word_of(shape) == "facade"}
    drawn += [shape for text, shape in facades.items() if all(other.text != text for other in kept)]
    offered = [replace(shape, text=word_of(shape)) for shape in first if word_of(shape) not in LINES]
    second = propose(sheets, list(range(1, len(sheets.names) + 1)), kept + drawn, offered)
    whole = [shape for shape in kept if shape not in second.withdrawn] + drawn + reference.counted(second.new)
    last = reference.pair(whole)
    names = {name_of(shape) for shape in reference.shapes if reference.gives_a_name(shape)}
    unnamed = [shape for shape, true in last.items() if shape.text != true.text and name_of(true) in names]
    miscalled = {shape for shape, true in pairs.items() if word_of(shape) != word_of(true)}
    return Counter(
        drawn=len(drawn) + len(set(reference.shapes) - {*last.values(), *reference.optional}),
        renamed=len(misnamed | miscalled) + sum(last[shape] not in reference.optional for shape in unnamed),
        deleted=len(reference.counted(first)) - len(pairs) + len(whole) - len(last),
    )


def scanned(pdf: Path, folder: Path) -> Path:
    """Return a copy of a PDF whose pages are grey pictures, with no text and no paths."""
    with pymupdf.open(pdf) as document, pymupdf.open() as copy:
        for page in document:
            picture = page.get_pixmap(dpi=SCAN_DPI, colorspace="gray").tobytes("jpeg", jpg_quality=70)
            copy.new_page(-1, page.rect.width, page.rect.height).insert_image(page.rect, stream=picture)
        copy.save(folder / pdf.name)
    return folder / pdf.name


def print_counts(name: str, counts: Counts) -> None:
    """Print a row for each kind of shape."""
    for kind, count in sorted(counts.items()):
        row(name, kind, f"{count['right']} of {count['proposed']}", f"{count['right']} of {count['wanted']}")


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--reference", "more", multiple=True, type=click.Path(exists=True, path_type=Path), help="Of another set."
)
@click.option("--scan", is_flag=True, help="Turn the pages into pictures first.")
def main(folder: Path, more: tuple[Path, ...], scan: bool) -> None:
    """Print the precision and the recall of the proposals for each drawing set that has a reference."""
    heading("set", "shapes", "right, of those proposed", "proposed, of the reference")
    for pdf, path in references_in(more, folder):
        with tempfile.TemporaryDirectory() as temporary:
            sheets, reference = open_sheets([scanned(pdf, Path(temporary)) if scan else pdf]), Reference.read(path)
            first, counts = propose(sheets, list(range(1, len(sheets.names) + 1)), [], []).new, Counts(Counter)
            reference.count(first, counts)
            print_counts(pdf.stem, counts)
            work = ", ".join(f"{count} {what}" for what, count in work_by_hand(sheets, first, reference).items())
            row(pdf.stem, "by hand", work, f"of {len(reference.shapes) - len(reference.optional)}")


if __name__ == "__main__":
    main()
