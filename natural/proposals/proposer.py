"""Proposing all the shapes of a set, beside those that a person has already drawn or corrected."""

import re
from collections import defaultdict
from dataclasses import dataclass

import shapely

from ifc2sheets.prose import some
from ifc2sheets.rectangles import Rectangle
from ifc2sheets.runtime.progress import Progress, silent

from ..annotations.labels import LINES, OPENINGS, Label
from ..annotations.shapes import DrawnShape
from ..documents.sheets import Sheets
from ..interpret.extents import check_against_walls
from ..interpret.layout import lay_out
from ..interpret.targets import AnnotatedBuilding
from ..mistakes import Findings
from ..text import quoted
from .line_labels import ViewTier
from .opening_labels import add_openings, add_unpaired, is_unpaired, take_marked
from .reading.drawings import SheetDrawing
from .room_labels import RoomLabeller
from .survey.pages import Survey
from .survey.scales import METRES_PER_INCH
from .survey.storeys import storeys_among
from .tying.lines import lies_outside
from .tying.pairing import pair_openings
from .tying.sides import ratio_of_scales
from .worksheet import Worksheet

NO_STOREY = re.compile(r"(?i)\b(roof|foundation|footing)s?\b")  # such plans do not show the walls of rooms
MOST_LISTED = 50  # drawings in one reason


@dataclass(frozen=True)
class ProposedShapes:
    """What one round proposes, in the units of the sheets."""

    new: list[DrawnShape]
    withdrawn: list[DrawnShape]
    """The untouched, unpaired openings of an earlier round that are now among the new ones, under a plan's name."""
    reasons: list[str]
    """Why a page or a drawing got few proposals, or none."""


def propose(
    sheets: Sheets,
    pages: list[int],
    existing: list[DrawnShape],
    offered: list[DrawnShape],
    progress: Progress = silent,
    scale: float | None = None,
) -> ProposedShapes:
    """Return new shapes for these pages.

    They build on the `existing` shapes and use their names. Nothing that was `offered` before is proposed again.
    `scale` serves the drawings that state none.
    """
    worksheet, reasons = Worksheet(existing, offered, sheets), list[str]()
    survey = Survey(sheets, scale, reasons)
    found = survey.find_drawings(pages, progress)
    for section in (drawing for drawing in found if drawing.kind == "section"):
        if lies_outside(section, _plans(found), [drawing for drawing in found if drawing.kind != "plan"]):
            section.label = Label("elevation", section.label.name)
    for drawing in found:
        worksheet.add_area(drawing.label, shapely.box(*drawing.box), drawing.page, drawing.box)
    crops = {
        survey.drawing_in(crop.mark.label, crop.mark.shape.page, Rectangle(*crop.mark.geometry.bounds)): crop
        for crop in worksheet.crops()
    }
    plans, views = _plans(list(crops)), [drawing for drawing in crops if drawing.kind != "plan"]
    storeys = storeys_among(plans)
    unsure = [view for view in views if not (view.is_scale_stated and all(plan.is_scale_stated for plan in storeys))]
    if (ratio := ratio_of_scales(storeys, [view for view in unsure if view.kind == "elevation"])) != 1:
        for view in unsure:
            view.rescale(ratio)
    for done, drawing in enumerate([*plans, *views]):
        progress("Finding windows and doors", done, len(plans) + len(views))
        take_marked(drawing, crops[drawing], worksheet)
    rooms = RoomLabeller(worksheet)
    rooms.add_plans(storeys)
    for section in (view for view in views if view.kind == "section"):
        rooms.add_section(section)
    progress("Tying the views to the plans", 0, 0)
    sights = ViewTier(worksheet, plans, views).tie()
    pairs = pair_openings({view: [sight for sight in seen if sight.plan in storeys] for view, seen in sights.items()})
    add_openings(worksheet, storeys, views, pairs)
    _drop_what_the_import_would_question(worksheet, survey)
    add_unpaired(worksheet, views)
    reasons += _reasons(worksheet, [drawing for drawing in (*storeys, *views) if drawing.page in pages], bool(plans))
    if again := [
        f"{quoted(plan.label)} (page {plan.page})" for plan in plans if plan not in storeys and plan.page in pages
    ]:
        reasons.append(
            f"{some(again, MOST_LISTED)}: it seems to show another plan's storey, so it gets only lines. "
            'If it does not, number the storeys, as in "plan level 2", and propose again'
        )
    new = [shape for shape in worksheet.proposed if shape.page in pages]
    return ProposedShapes(new, [old for shape, old in worksheet.replaced.items() if shape in new], reasons)


def _plans(drawings: list[SheetDrawing]) -> list[SheetDrawing]:
    return [drawing for drawing in drawings if drawing.kind == "plan" and not NO_STOREY.search(drawing.label.name)]


def _drop_what_the_import_would_question(worksheet: Worksheet, survey: Survey) -> None:
    """Repeat the import's checks until no new proposal is a mistake or is contradicted. The plans' things go last."""
    while True:
        findings = Findings()
        crops = lay_out(worksheet.shapes, survey.sheets, findings)
        check_against_walls(AnnotatedBuilding.of(crops, findings).lines, survey.sheets, survey.walls_in, findings)
        questioned = {mark.shape for crop in crops for mark in crop.marks if mark.doubt}
        questioned = questioned.union(shape for shape, _ in findings.mistakes).intersection(worksheet.proposed)
        if not questioned:
            return
        on_plans = {
            mark.shape for crop in crops if crop.kind == "plan" for mark in crop.marks if mark.label.word not in LINES
        }
        worksheet.take_back(questioned - on_plans or questioned)


def _reasons(worksheet: Worksheet, drawings: list[SheetDrawing], has_plans: bool) -> list[str]:
    """Say why drawings have no window or door, or no line on a plan."""
    crops = {crop.mark.label: crop for crop in worksheet.crops()}
    lines = {(mark.label.word, mark.label.key) for crop in crops.values() for mark in crop.marks_of(*LINES)}
    with_reason = defaultdict(list)
    if drawings and not any(drawing.is_scale_stated for drawing in drawings):
        first = drawings[0]
        if first.metre and (inch := first.sheets.inch(first.page)):
            guessed = f"about 1:{inch / METRES_PER_INCH / first.metre:.0f}"
            reason = f"no note or bar states the scale. Its openings suggest {guessed}; if that is wrong, use --scale"
            with_reason[reason].append(f"{quoted(first.label)} (page {first.page})")
    for drawing in (drawing for drawing in drawings if drawing.label in crops):
        openings, key = crops[drawing.label].marks_of(*OPENINGS), drawing.label.key
        if drawing.pixels is None:
            reason = "no note, bar or door tells a likely scale. Give it, as in --scale 100"
        elif drawing.kind != "plan" and not has_plans:
            reason = "these pages have no plan to tie it to"
        elif drawing.kind == "elevation" and ("facade", key) not in lines:
            reason = (
                "the side from which it sees the plans is not certain. Draw its facade on one plan, and propose again"
            )
        elif drawing.kind == "section" and ("cut", key) not in lines:
            reason = "no mark tells where it cuts the plans. Draw its cut, and propose again"
        elif drawing.kind == "section" and ("look", key) not in lines and ("look", f"section {key}") not in lines:
            reason = "the way in which it looks is not certain. Draw its look, and propose again"
        elif not openings:
            reason = "no window or door was found in it. Draw any that it has, and propose again"
        elif all(is_unpaired(mark.shape) for mark in openings):
            reason = "its openings fit no plan for certain. Give one on each storey its name there, and propose again"
        else:
            continue
        with_reason[reason].append(f"{quoted(drawing.label)} (page {drawing.page})")
    return [f"{some(names, MOST_LISTED)}: {reason}" for reason, names in with_reason.items()]
