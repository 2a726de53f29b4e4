"""Going through the pages of a set for its drawings, their kinds, their names and their scales."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import shapely

from ifc2sheets.arrays import Shape
from ifc2sheets.prose import counted, some
from ifc2sheets.rectangles import Rectangle
from ifc2sheets.runtime.progress import Progress

from ...annotations.labels import Label
from ...documents.page_content import UPRIGHT, reading_direction_of
from ...documents.sheets import Sheets
from ...interpret.layout import DrawingCrop
from ...text import quoted
from ..reading.drawings import SheetDrawing
from ..reading.marks import arrow_box
from .crops import find_crops, without_marks
from .guessing import guess_metre, identified, is_square_on, reduction_of
from .ink import PageInk
from .names import NOT_THE_BUILDING, label_of, may_be_the_building, name_in
from .scales import METRES_PER_INCH, only_scale, scale_of_bar
from .titles import SheetText, Title, read_sheet

LARGEST_USUAL_SCALE = 40  # details are drawn larger, and so is a house on a large sheet
SMALLEST_BUILDING = 7.0  # metres along the crop of such a house
ROUGH_FACE = 0.1  # metres by which the finder's walls wobble
DIMENSIONS = 1.0  # metres more around a plan, for its nearest dimensions
SAME_DRAWING = 0.5  # of the smaller of two crops, which they share


@dataclass(frozen=True)
class _Block:
    """A drawing whose title is missing or names no kind. Its label is not known yet."""

    drawing: SheetDrawing
    title: Title | None

    @cached_property
    def is_square_on(self) -> bool:
        return is_square_on(self.drawing)


class Survey:
    """Finds the drawings of a set. Why a title or a page gets none is added to `reasons`."""

    def __init__(self, sheets: Sheets, scale: float | None, reasons: list[str]) -> None:
        """`scale` serves the drawings that state none."""
        self.sheets, self.scale, self.reasons = sheets, scale, reasons
        self.drawings: list[SheetDrawing] = []
        self._blocks: list[_Block] = []
        self._title_boxes: dict[int, list[Rectangle]] = {}
        self._enlarged: dict[SheetDrawing, str] = {}  # with their titles
        self._of_other_things: dict[int, list[str]] = {}

    def find_drawings(self, pages: list[int], progress: Progress) -> list[SheetDrawing]:
        """Return the plans, sections and elevations on these pages, each with a name of its own."""
        for done, page in enumerate(pages):
            progress("Finding drawings", done, len(pages))
            self._read_page(page)
        kinds = {drawing.kind for drawing in self.drawings}
        for drawing, title in self._enlarged.items():
            if drawing.kind not in kinds and max(drawing.box.width, drawing.box.height) > SMALLEST_BUILDING * (
                drawing.metre or 0
            ):
                self.drawings.append(drawing)
            else:
                self._of_other_things.setdefault(drawing.page, []).append(title)
        self._correct_for_reduction()
        blocks = [block.drawing for block in self._blocks if block.is_square_on]
        self._give_scales(self.drawings, blocks)
        has_plans, left_out = any(drawing.kind == "plan" for drawing in self.drawings), Counter[int]()
        for done, block in enumerate(self._blocks):
            progress("Looking at untitled drawings", done, len(self._blocks))
            found = identified(block.drawing) if block.is_square_on else None
            # A set that gives its plans titles has the others for something else, as on its cover.
            if found and not (found.kind == "plan" and has_plans and block.title is None):
                self.drawings.append(found)
            else:
                left_out[block.drawing.page] += 1
        with_drawings = {drawing.page for drawing in self.drawings}
        if others := {
            page: titles for page, titles in sorted(self._of_other_things.items()) if page not in with_drawings
        }:
            self.reasons.append(
                f"Page {some(map(str, others), len(others))}: no title names a plan, section or elevation of the whole "
                f"building, only {some(quoted(titles[0]) for titles in others.values())}"
            )
        if left_out:
            self.reasons.append(
                f"Page {some(map(str, left_out), len(left_out))}: no title and no windows show a plan, section or "
                f"elevation in {counted(left_out.total(), 'block')} of ink. If one is, draw its crop and propose again"
            )
        for plan in (drawing for drawing in self.drawings if drawing.kind == "plan" and not drawing.building.is_empty):
            plan.box = without_marks(plan.box, _titles_and_marks(plan, self._title_boxes[plan.page]), plan.occupied)
            if plan.footprint and plan.metre and not plan.content.lines:  # its marks cannot be told, and lie far out
                plan.box = Rectangle(
                    *(shapely.box(*plan.box) & shapely.box(*plan.occupied.grown(DIMENSIONS * plan.metre))).bounds
                )
        self.drawings.sort(key=lambda drawing: (drawing.page, drawing.number or "", drawing.box.top, drawing.box.left))
        _name_apart(self.drawings)
        return self.drawings

    def drawing_in(self, label: Label, page: int, box: Rectangle) -> SheetDrawing:
        """Return the drawing in a crop, with the name and the box that a person may have given it."""
        for drawing in (drawing for drawing in self.drawings if drawing.page == page):
            shared = max(-box.x_gap(drawing.box), 0) * max(-box.y_gap(drawing.box), 0)
            if (label, box) == (drawing.label, drawing.box):
                return drawing
            if shared > SAME_DRAWING * max(box.area, drawing.box.area) or box.holds(drawing.box):
                return replace(drawing, label=label, box=box)
        sheet = read_sheet(self.sheets.content(page).lines, PageInk(self.sheets, page))
        others = [drawing.box for drawing in self.drawings if drawing.page == page and drawing.box.gap(box) > 0]
        drawing = self._drawing(label, page, box, self._scale_of_sheet(page), None, sheet, others)
        self._give_scales([drawing], [])
        return drawing

    def walls_in(self, crop: DrawingCrop) -> Shape:
        """Return the walls that the finder sees in the crop of a plan, with straight faces."""
        plan = self.drawing_in(crop.mark.label, crop.mark.shape.page, Rectangle(*crop.mark.geometry.bounds))
        return plan.pixels.walls.simplify(ROUGH_FACE * plan.pixels.metre) if plan.pixels else shapely.Polygon()

    def _correct_for_reduction(self) -> None:
        """Sets are often printed on smaller paper than their scale notes hold for."""
        if (ratio := reduction_of([one for one in self.drawings if one.kind == "plan" and one.is_scale_stated])) != 1:
            self.reasons.append(
                f"The doors are {ratio:.1f} times as large as the scale makes them, so that was corrected"
            )
            for drawing in (*self.drawings, *(block.drawing for block in self._blocks)):
                drawing.rescale(ratio)

    def _give_scales(self, drawings: list[SheetDrawing], blocks: list[SheetDrawing]) -> None:
        """A drawing that states no scale has that of the others of its kind, or of the plans."""
        for drawing in (drawing for drawing in (*drawings, *blocks) if drawing.metre is None):
            others = sorted(self.drawings, key=lambda other: (other.kind != drawing.kind, other.kind != "plan"))
            drawing.metre = next((other.metre for other in (*others, *drawings, *blocks) if other.metre), None)
            if drawing.metre is None:
                plans, views = (
                    [one for one in drawings if (one.kind == "plan") == is_plan] + blocks for is_plan in (True, False)
                )
                drawing.metre = guess_metre(plans, views)
            if drawing.metre is None:
                return

    def _read_page(self, page: int) -> None:
        texts, ink = self.sheets.content(page).lines, PageInk(self.sheets, page)
        if reading_direction_of(texts) not in (None, UPRIGHT):
            self.reasons.append(
                f"Page {page}: the text does not stand upright. Turn the page in a PDF editor, and start again"
            )
            return
        sheet = read_sheet(texts, ink)
        labels = {title: label for title in sheet.titles if (label := label_of(title, sheet.heading))}
        unclear = [title for title in sheet.titles if title not in labels and may_be_the_building(title, sheet.heading)]
        if not (labels or unclear) and (sheet.titles or NOT_THE_BUILDING.search(sheet.heading)):
            self._of_other_things[page] = [title.text for title in sheet.titles] or [sheet.heading]
            return
        self._title_boxes[page] = [title.box for title in sheet.titles]
        crops, untitled = find_crops(ink, sheet, texts)
        if lost := [quoted(title.text) for title in labels if title not in crops]:
            self.reasons.append(f"Page {page}: {some(lost)} cannot be told from what lies around it; draw its crop")
        elif not (crops or untitled):
            self.reasons.append(f"Page {page}: it has no block of ink as large as a drawing")
        of_sheet, boxes = self._scale_of_sheet(page), [*crops.values(), *untitled]
        for title, box in [*crops.items(), *((None, box) for box in untitled)]:
            label = labels.get(title) if title else None
            scale = title.scale if title and any(title.scale for title in sheet.titles) else of_sheet
            others_boxes = [other for other in boxes if other != box]
            drawing = self._drawing(
                label or Label("plan", name_in(title)), page, box, scale, title, sheet, others_boxes
            )
            if scale and scale < LARGEST_USUAL_SCALE and (label or sheet.titles):
                self._enlarged |= {drawing: title.text} if label and title else {}
            elif label and (scale or is_square_on(drawing)):
                self.drawings.append(drawing)
            elif title is None or title in unclear or label:
                self._blocks.append(_Block(drawing, title if title in unclear else None))

    def _scale_of_sheet(self, page: int) -> float | None:
        texts = self.sheets.content(page).lines
        return only_scale(texts, Rectangle(0, 0, *self.sheets.size(page))) or scale_of_bar(texts)

    def _drawing(
        self,
        label: Label,
        page: int,
        box: Rectangle,
        scale: float | None,
        title: Title | None,
        sheet: SheetText,
        others: list[Rectangle],
    ) -> SheetDrawing:
        scale, inch = scale or self.scale, self.sheets.inch(page)
        metre = inch / METRES_PER_INCH / scale if inch and scale else None
        number = title.number if title else None
        return SheetDrawing(label, self.sheets, page, box, metre, metre is not None, number, sheet.number, others)


def _titles_and_marks(plan: SheetDrawing, titles: list[Rectangle]) -> list[Rectangle]:
    middles = {tuple(mark.middle) for mark in plan.marks}
    names = {line.name for line in plan.grid_lines}
    tags = [tag for tag in plan.content.tags if tag.middle in middles or (tag.is_round and tag.text in names)]
    return titles + [arrow_box(tag, plan.content) for tag in tags]


def _name_apart(drawings: list[SheetDrawing]) -> None:
    """Name a drawing that has no name, or another's, as the marks on the plans do: "1/A3.0"."""
    seen = Counter[tuple[str, str]]()
    for drawing in drawings:
        name = drawing.label.name
        if not name or seen[drawing.kind, drawing.label.key]:
            place = "/".join(filter(None, [drawing.number, drawing.sheet or f"page {drawing.page}"]))
            name = f"{name} {place}".strip()
        seen[drawing.kind, name.casefold()] += 1
        count = seen[drawing.kind, name.casefold()]
        drawing.label = Label(drawing.kind, name if count == 1 else f"{name} ({count})")
