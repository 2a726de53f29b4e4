"""Going through the pages of a set for its drawings, their kinds, their names and their scales."""

from collections import Counter
from dataclasses import replace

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
from .names import label_of, may_be_the_building, name_in, names_other_things
from .scales import METRES_PER_INCH, only_scale, scale_of_bar
from .titles import SheetText, Title, kind_named, plain_title, read_sheet

LARGEST_USUAL_SCALE = 40  # details are drawn larger, and so is a house on a large sheet
SMALLEST_BUILDING = 7.0  # metres along the crop of such a house
ROUGH_FACE = 0.1  # metres by which the finder's walls wobble
DIMENSIONS = 1.0  # metres more around a plan, for its nearest dimensions
LIKE_PLAN = 0.5  # of the length of a titled plan; a smaller one with no title is a key plan
MANY_DETAILS = 3  # titles of other things, from which a sheet is not searched for untitled drawings
SAME_DRAWING = 0.5  # of the smaller of two crops, which they share


class Survey:
    """Finds the drawings of a set. Why a title or a page gets none is added to `reasons`."""

    def __init__(self, sheets: Sheets, scale: float | None, reasons: list[str]) -> None:
        """`scale` serves the drawings that state none."""
        self.sheets, self.scale, self.reasons = sheets, scale, reasons
        self.drawings: list[SheetDrawing] = []
        self._blocks: list[SheetDrawing] = []  # whose title is missing or names no kind
        self._enlarged: dict[SheetDrawing, str] = {}  # with their titles
        self._title_boxes: dict[int, list[Rectangle]] = {}
        self._other_titles: dict[int, str] = {}  # one for each page

    def find_drawings(self, pages: list[int], progress: Progress) -> list[SheetDrawing]:
        """Return the plans, sections and elevations on these pages, each with a name of its own."""
        for done, page in enumerate(pages):
            progress("Finding drawings", done, len(pages))
            self._read_page(page)
        self._add_enlarged()
        self._correct_for_reduction()
        left_out = self._add_blocks(progress)
        with_drawings = {drawing.page for drawing in self.drawings}
        if others := sorted(self._other_titles.keys() - with_drawings):
            self.reasons.append(
                f"Page {some(map(str, others), len(others))}: no title names a plan, section or elevation of the whole "
                f"building, only {some(quoted(self._other_titles[page]) for page in others)}"
            )
        if unknown := Counter(block.page for block in left_out if block.page not in others):
            self.reasons.append(
                f"Page {some(map(str, unknown), len(unknown))}: no title and no windows show a plan, section or "
                f"elevation in {counted(unknown.total(), 'block')} of ink. If one is, draw its crop and propose again"
            )
        plans = [drawing for drawing in self.drawings if drawing.kind == "plan"]
        for done, plan in enumerate(plans):
            progress("Reading plans", done, len(plans))
            if not plan.building.is_empty:
                _tighten(plan, self._title_boxes[plan.page])
        self.drawings.sort(key=lambda drawing: (drawing.page, drawing.number or "", drawing.box.top, drawing.box.left))
        _name_apart(self.drawings)
        return self.drawings

    def _add_enlarged(self) -> None:
        """An enlarged plan shows a part of the building, unless the set has no other plan."""
        has_plans = any(drawing.kind == "plan" for drawing in self.drawings)
        for drawing, title in self._enlarged.items():
            if _length(drawing) > SMALLEST_BUILDING and not (has_plans and drawing.kind == "plan"):
                self.drawings.append(drawing)
            else:
                self._other_titles.setdefault(drawing.page, title)

    def _add_blocks(self, progress: Progress) -> list[SheetDrawing]:
        """Add the blocks that look like drawings, and return the others."""
        square = list(filter(is_square_on, self._blocks))
        self._give_scales(self.drawings, square)
        least = LIKE_PLAN * min((_length(plan) for plan in self.drawings if plan.kind == "plan"), default=0)
        left_out = []
        for done, block in enumerate(self._blocks):
            progress("Looking at untitled drawings", done, len(self._blocks))
            found = identified(block) if block in square else None
            if found and (found.kind != "plan" or _length(found) > least):
                self.drawings.append(found)
            else:
                left_out.append(block)
        return left_out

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
            for drawing in (*self.drawings, *self._blocks):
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
        self._title_boxes[page] = [title.box for title in sheet.titles]
        is_other_sheet = names_other_things(sheet.heading)
        if not (labels or unclear) and (sheet.titles or is_other_sheet):
            self._other_titles[page] = sheet.titles[0].text if sheet.titles else sheet.heading
            if is_other_sheet or len(sheet.titles) >= MANY_DETAILS:
                return
        crops, untitled = find_crops(ink, sheet, texts, [*labels, *unclear])
        if lost := [quoted(title.text) for title in labels if title not in crops]:
            self.reasons.append(f"Page {page}: {some(lost)} cannot be told from what lies around it; draw its crop")
        elif not (crops or untitled or page in self._other_titles):
            self.reasons.append(f"Page {page}: it has no block of ink as large as a drawing")
        of_sheet, boxes = self._scale_of_sheet(page), [*crops.values(), *untitled]
        free = [line for line in texts if not any(box.holds(line.box) for box in self._title_boxes[page])]
        plain = [(plain_title(box, free, ink.whole), box) for box in untitled]
        if len(boxes) == 1 and plain and not plain[0][0] and kind_named(sheet.heading):
            plain = [(Title(sheet.heading, boxes[0]), boxes[0])]
        for title, box in [*crops.items(), *plain]:
            label = label_of(title, sheet.heading) if title else None
            scale = title.scale if title in crops and title and any(one.scale for one in sheet.titles) else of_sheet
            others = [other for other in boxes if other != box]
            drawing = self._drawing(label or Label("plan", name_in(title)), page, box, scale, title, sheet, others)
            if scale and scale < LARGEST_USUAL_SCALE and (label or sheet.titles):
                self._enlarged |= {drawing: title.text} if label and title else {}
            elif label and ((title and title.scale) or is_square_on(drawing, is_titled=title in crops)):
                self.drawings.append(drawing)
            elif title is None or title in unclear:
                self._blocks.append(drawing)
            elif label:
                self.reasons.append(f"Page {page}: {quoted(title.text)} stands by a perspective; draw its crop")
            else:
                self._other_titles.setdefault(page, title.text)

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


def _length(drawing: SheetDrawing) -> float:
    return max(drawing.box.width, drawing.box.height) / drawing.metre if drawing.metre else 0


def _tighten(plan: SheetDrawing, titles: list[Rectangle]) -> None:
    """The lines of a plan's marks and dimensions enclose much paper. Its walls tell how much of that can go."""
    middles = {tuple(mark.middle) for mark in plan.marks}
    names = {line.name for line in plan.grid_lines}
    tags = [tag for tag in plan.content.tags if tag.middle in middles or (tag.is_round and tag.text in names)]
    plan.box = without_marks(plan.box, titles + [arrow_box(tag, plan.content) for tag in tags], plan.occupied)
    if plan.footprint and plan.metre and not plan.content.lines:  # its marks cannot be told, and lie far out
        near = shapely.box(*plan.occupied.grown(DIMENSIONS * plan.metre))
        plan.box = Rectangle(*(shapely.box(*plan.box) & near).bounds)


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
