"""The shapes of a set while proposals are added to them: a proposal never repeats or undoes a person's work."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import shapely

from ifc2sheets.arrays import Floats, Shape
from ifc2sheets.rectangles import XY, Rectangle

from ..annotations.labels import DRAWINGS, LINES, OPENINGS, Label, parse
from ..annotations.shapes import Canvas, DrawnShape, Form
from ..documents.sheets import Sheets
from ..geometry import corners
from ..interpret.layout import DrawingCrop, lay_out
from ..mistakes import Findings

UPRIGHT = 0.99  # of the upright rectangle around it, which a shape fills if it is one
SAME_AREA = 0.4  # of the smaller of two shapes, which they share if they stand for one thing
SAME_LINE = 0.03  # of its length, by which a line's ends may have been moved


class Worksheet:
    """Takes the proposals whose place and label are free."""

    def __init__(self, existing: list[DrawnShape], offered: list[DrawnShape], sheets: Sheets) -> None:
        """`offered` are earlier proposals. A person may have deleted one, and then it must not come back."""
        self.existing, self.sheets = existing, sheets
        self.proposed: list[DrawnShape] = []
        self.replaced: dict[DrawnShape, DrawnShape] = {}
        """For some new shapes, the existing proposal whose place they take."""
        self._present, self._offered = _by_page(existing), _by_page(offered)
        self._names = {label.key for shape in (*existing, *offered) if (label := parse(shape.text))}

    @property
    def shapes(self) -> list[DrawnShape]:
        """The existing shapes and the new ones."""
        gone = set(self.replaced.values())
        return [shape for shape in self.existing if shape not in gone] + self.proposed

    def crops(self) -> list[DrawingCrop]:
        """Return the drawings with their marks. The import reports mistakes; here they only cost proposals."""
        return [crop for crop in lay_out(self.shapes, self.sheets, Findings()) if crop.mark.geometry is not None]

    def is_free(self, word: str, area: Shape, page: int) -> bool:
        """Return whether nothing like this stands at a place, or has been deleted from it."""
        label = Label(word, "")
        return not any(_is_same_place(label, area, *other) for other in self._present[page] + self._offered[page])

    def take_back(self, shapes: set[DrawnShape]) -> None:
        """Forget some of the new shapes."""
        self.proposed = [shape for shape in self.proposed if shape not in shapes]
        self.replaced = {new: old for new, old in self.replaced.items() if new not in shapes}
        self._present = _by_page(self.shapes)

    def unused_name(self, start: str) -> str:
        """Return the first of W1, W2, ... that no shape has had."""
        number = 1
        while f"{start}{number}".casefold() in self._names:
            number += 1
        return f"{start}{number}"

    def add_area(
        self, label: Label, area: Shape, page: int, within: Rectangle, instead_of: DrawnShape | None = None
    ) -> Label | None:
        """Propose a rectangle or a polygon in the drawing `within`. Return the label that now stands at its place."""
        if instead_of:
            return self._rename(instead_of, label, within)
        if area.area >= UPRIGHT * area.envelope.area:
            return self._add(label, "rectangle", corners(*area.bounds), page, within)
        return self._add(label, "polygon", area.exterior.coords[:-1], page, within)

    def _rename(self, old: DrawnShape, label: Label, within: Rectangle) -> Label | None:
        if any(_is_named(label, within, *other) for other in self._present[old.page] + self._offered[old.page]):
            return None
        shape = replace(old, text=str(label), canvas=Canvas(old.page))
        self.proposed.append(shape)
        self.replaced[shape] = old
        self._present[old.page].append((label, _geometry(shape)))
        return label

    def add_line(self, label: Label, ends: Floats, page: int, within: Rectangle) -> bool:
        """Propose a line, and return whether it is new."""
        count = len(self.proposed)
        self._add(label, "line", ends.tolist(), page, within)
        return len(self.proposed) > count

    def _add(self, label: Label, form: Form, points: Iterable[XY], page: int, within: Rectangle) -> Label | None:
        plain = tuple((float(x), float(y)) for x, y in points)
        shape = DrawnShape(str(label), form, plain, Canvas(page), is_proposed=True, page=page)
        place = _geometry(shape)
        for other, other_place in self._present[page]:
            if _is_same_place(label, place, other, other_place):
                return other
        for other, other_place in self._present[page] + self._offered[page]:
            if _is_same_place(label, place, other, other_place) or _is_named(label, within, other, other_place):
                return None
        self.proposed.append(shape)
        self._present[page].append((label, place))
        self._names.add(label.key)
        return label


def _by_page(shapes: list[DrawnShape]) -> defaultdict[int, list[tuple[Label, Shape]]]:
    by_page = defaultdict(list)
    for shape in shapes:
        if shape.points and (label := parse(shape.text)):
            by_page[shape.page].append((label, _geometry(shape)))
    return by_page


def _geometry(shape: DrawnShape) -> Shape:
    if shape.form in ("rectangle", "polygon") and len(shape.points) > 2:
        return shapely.make_valid(shapely.Polygon(shape.points))
    return shapely.MultiPoint(shape.points).convex_hull


def _is_named(label: Label, within: Rectangle, other: Label, other_place: Shape) -> bool:
    return (other.word, other.key) == (label.word, label.key) and other_place.intersects(shapely.box(*within))


def _is_same_place(label: Label, place: Shape, other: Label, other_place: Shape) -> bool:
    """A person may have renamed a proposal, or turned a window into a door, or a section into an elevation."""
    words = {label.word, other.word}
    if len(words) > 1 and not (words <= set(OPENINGS) or words <= set(DRAWINGS)):
        return False
    if not shapely.dwithin(place, other_place, SAME_LINE * place.length):
        return False
    if label.word in LINES:
        return label.word != "look" and bool(place.hausdorff_distance(other_place) < SAME_LINE * place.length)
    if not other_place.area:
        return bool(place.intersects(other_place))
    return bool((place & other_place).area > SAME_AREA * min(place.area, other_place.area))
