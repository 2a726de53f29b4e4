"""Placing a finished drawing: on its sheet of the set, and on the paper of its own SVG and DXF."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...rectangles import Rectangle
from ..display import DisplayList, Sheet
from ..drafting.sheet_draft import SheetDraft
from ..margins import PLAN_SHEET, PLAN_SHEET_WITHOUT_GRID, UPRIGHT_SHEET, Margins
from ..paper import BORDER, TITLE_FOOT, Paper
from .set_plan import Pane, PlannedSheet, SetPlan
from .title_block import ProjectDetails, SheetLabel, draw_title_block
from .view_title import VIEW_TITLE_HEIGHT, draw_view_title

LEAST_FOOT_WIDTH = 260.0  # millimetres, for a title block along the foot to have room for all its fields
FOOT_CLEARANCE = 2.0  # millimetres between the frame and a title that runs along it
SLACK = 0.01  # millimetres of rounding


class _Mount(NamedTuple):
    """Paper with a frame and a title block, in the paper's coordinates."""

    size: tuple[float, float]
    block: Rectangle
    enlargement: float


@dataclass(frozen=True)
class PlacedDrawing:
    """Where one drawing lies in the set."""

    drawing_id: str
    label: str  # what the marks on other drawings call it
    title: str
    number: str  # of its sheet
    paper: Paper
    box: Rectangle  # the drawing with its title, in its own coordinates
    corner: tuple[float, float]  # where its origin lies on its sheet
    shares_sheet: bool

    def trimmed(self, content: DisplayList, details: ProjectDetails) -> Sheet:
        """Return the drawing on the set's paper if it has a sheet to itself, or else on paper that is cut to fit."""
        return self._cut_to_fit(content, details) if self.shares_sheet else self.alone(content, details)

    def _cut_to_fit(self, content: DisplayList, details: ProjectDetails) -> Sheet:
        width = max(self.box.width, LEAST_FOOT_WIDTH) + 2 * BORDER
        height = self.box.height + TITLE_FOOT + 2 * BORDER
        frame = Rectangle(0, 0, width, height).grown(-BORDER)
        block = frame._replace(top=frame.bottom - TITLE_FOOT)
        mount = _Mount((width, height), block, 1.0)
        return self._mounted(content, details, mount, frame._replace(bottom=block.top), "")

    def alone(self, content: DisplayList, details: ProjectDetails) -> Sheet:
        """Return the drawing in the middle of a sheet of the set's paper, or of larger paper if it must be."""
        paper = self.paper
        if self.box.width > paper.drawing_area.width + SLACK or self.box.height > paper.drawing_area.height + SLACK:
            return self._cut_to_fit(content, details)
        mount = _Mount(paper.size, paper.title_block, paper.enlargement)
        return self._mounted(content, details, mount, paper.drawing_area, paper.name)

    def _mounted(
        self, content: DisplayList, details: ProjectDetails, mount: _Mount, area: Rectangle, paper_name: str
    ) -> Sheet:
        x, y = corner_to_centre(self.box, area)
        framed = content.where(lambda _: True)  # a copy, as the set's PDF has a title block of its own
        frame = Rectangle(0, 0, *mount.size).grown(-BORDER)
        label = SheetLabel(self.number, self.title, self.paper.scale_text, paper_name)
        draw_title_block(framed, details, label, frame.moved(-x, -y), mount.block.moved(-x, -y), mount.enlargement)
        return Sheet(self.drawing_id, self.number, self.title, self.paper.scale, mount.size, (x, y), framed)


class OwnSheet(NamedTuple):
    """What a drawing's SVG and DXF hold, but for the title block."""

    placed: PlacedDrawing
    content: DisplayList
    flat: DisplayList
    origin: tuple[float, float]  # of the building's frame
    is_plan: bool


def sheet_margins(kind: str, has_grid: bool = True) -> Margins:
    """Return the room that the dimensions and marks of a plan, section or elevation need on its sheet."""
    return UPRIGHT_SHEET if kind != "plan" else PLAN_SHEET if has_grid else PLAN_SHEET_WITHOUT_GRID


def place_drawing(draft: SheetDraft, plan: SetPlan) -> PlacedDrawing:
    """Return a drawing's place in the set. One that is split has none as a whole, and is mounted only by itself."""
    (pane, sheet), *others = plan.panes_of(draft.view.drawing_id)
    placed = place_pane(draft, pane, sheet)
    if not others:
        return placed
    box = _own_box(draft, pane._replace(window=Rectangle.around([pane.window, others[-1][0].window])))
    return replace(placed, title=draft.style.words(draft.view.title), box=box, shares_sheet=True)


def place_pane(draft: SheetDraft, pane: Pane, sheet: PlannedSheet) -> PlacedDrawing:
    """Return where a drawing, or a part of it, lies on its sheet."""
    view, box, area = draft.view, _own_box(draft, pane), sheet.area
    corner = corner_to_centre(box, sheet.places[pane])
    if len(sheet.places) == 1:
        box = along_the_foot(box, corner, area)
    label = view.mark(draft.style.words) or str(list(sheet.places).index(pane) + 1)
    title = pane.titled(draft.style.words(view.title))
    return PlacedDrawing(view.drawing_id, label, title, sheet.number, draft.paper, box, corner, len(sheet.places) > 1)


def along_the_foot(box: Rectangle, corner: tuple[float, float], area: Rectangle) -> Rectangle:
    """Return the box of a drawing that has a sheet to itself, so that its title runs along the sheet's foot."""
    return area.grown(-min(FOOT_CLEARANCE, (area.height - box.height) / 2)).moved(-corner[0], -corner[1])


def _own_box(draft: SheetDraft, pane: Pane) -> Rectangle:
    """Return the room that a pane takes, in its drawing's coordinates."""
    window, margins, (width, height) = pane.window.moved(*draft.building[0].tolist()), pane.drawing.margins, pane.size
    middle, top = (window.left - margins.left + window.right + margins.right) / 2, window.top - margins.top
    return Rectangle(middle - width / 2, top, middle + width / 2, top + height)


def write_title(draft: SheetDraft, placed: PlacedDrawing) -> None:
    """Write a finished drawing's title under it."""
    draw_view_title(draft, placed.label, placed.box._replace(top=placed.box.bottom - VIEW_TITLE_HEIGHT), placed.title)


def corner_to_centre(box: Rectangle, area: Rectangle) -> tuple[float, float]:
    """Return the shift that puts a box in the middle of an area, in the hundredths that the writers use."""
    x, y = (np.subtract(area.middle, box.middle)).round(2).tolist()
    return x, y
