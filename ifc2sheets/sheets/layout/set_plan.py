"""The plan of the set, made before anything is drawn: each drawing's sheet and its place there.

This comes first because the marks on one drawing give the sheet numbers of the others.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from ...rectangles import Rectangle
from ..margins import Margins
from ..paper import Paper
from .packing import Size, fits, pack, spread
from .sheet_notes import panel_places
from .view_title import VIEW_TITLE_HEIGHT, VIEW_TITLE_LEAST_WIDTH

OVERLAP = 10.0  # millimetres that a part shows beyond a match line
MAIN_ELEVATIONS = 4  # those of a turned wing come after them
SERIES = {"plan": 1, "elevation": 2, "section": 3}  # the first figure of the sheet numbers


class DrawingExtent(NamedTuple):
    """What the plan of the set must know of a drawing."""

    drawing_id: str
    kind: str
    title: str
    metres: Size  # of the building in this view
    margins: Margins

    def grid_on(self, paper: Paper) -> tuple[int, int]:
        """Return the columns and rows of parts that it must be split into."""
        (left, top, right, bottom), area = self.margins, paper.drawing_area
        room = area.width - left - right, area.height - top - bottom - VIEW_TITLE_HEIGHT
        columns, rows = (max(math.ceil(self.metres[axis] * paper.per_metre / room[axis]), 1) for axis in (0, 1))
        return columns, rows

    def panes_on(self, paper: Paper) -> list["Pane"]:
        """Return the whole drawing, or else its equal parts in reading order."""
        columns, rows = self.grid_on(paper)
        width, height = self.metres[0] * paper.per_metre / columns, self.metres[1] * paper.per_metre / rows
        return [
            Pane(self, Rectangle(0, 0, width, height).moved(column * width, row * height), number, columns, rows)
            for number, (row, column) in enumerate(product(range(rows), range(columns)), 1)
        ]


class Pane(NamedTuple):
    """What of a drawing stands in one place: all of it, or a part between match lines."""

    drawing: DrawingExtent
    window: Rectangle  # on the building, in millimetres from its top left corner
    number: int  # among the drawing's parts, from 1
    columns: int
    rows: int

    @property
    def is_part(self) -> bool:
        return self.columns * self.rows > 1

    @property
    def size(self) -> Size:
        """The room that it takes with its margins and its title."""
        left, top, right, bottom = self.drawing.margins
        width = max(left + self.window.width + right, VIEW_TITLE_LEAST_WIDTH)
        return width, top + self.window.height + bottom + VIEW_TITLE_HEIGHT

    @property
    def neighbours(self) -> list[int | None]:
        """The numbers of the parts at its left, top, right and bottom."""
        row, column = divmod(self.number - 1, self.columns)
        has = column > 0, row > 0, column < self.columns - 1, row < self.rows - 1
        steps = -1, -self.columns, 1, self.columns
        return [self.number + step if is_there else None for step, is_there in zip(steps, has, strict=True)]

    def shown_from(self, corner: Iterable[float]) -> Rectangle:
        """Return what it shows, given the building's corner: its window, with margins or else an overlap."""
        left, top, right, bottom = (
            OVERLAP if neighbour else margin
            for neighbour, margin in zip(self.neighbours, self.drawing.margins, strict=True)
        )
        window = self.window.moved(*map(float, corner))
        return Rectangle(window.left - left, window.top - top, window.right + right, window.bottom + bottom)

    def titled(self, title: str) -> str:
        """Return the drawing's title, with the part's number if it is one."""
        return f"{title} ({self.number}/{self.columns * self.rows})" if self.is_part else title


class PlannedSheet(NamedTuple):
    """One sheet of drawings."""

    number: str
    page: int  # in the PDF, where page 1 is the cover
    places: dict[Pane, Rectangle]  # of each with its title
    area: Rectangle  # that the drawings share
    panel: Rectangle | None  # for a key, a legend and notes, where the drawings leave room


@dataclass(frozen=True)
class SetPlan:
    """The paper, and the sheets of drawings in their order. The cover comes before them and the schedules after."""

    paper: Paper  # at the scale of the plans
    scales: Mapping[str, int]  # of each kind of drawing
    sheets: list[PlannedSheet]

    def paper_for(self, kind: str) -> Paper:
        """Return the paper at the scale of one kind of drawing."""
        return replace(self.paper, scale=self.scales[kind])

    def panes_of(self, drawing_id: str) -> list[tuple[Pane, PlannedSheet]]:
        """Return a drawing, or its parts in their order, each with its sheet."""
        return [
            (pane, sheet) for sheet in self.sheets for pane in sheet.places if pane.drawing.drawing_id == drawing_id
        ]

    def sheet_of(self, drawing_id: str) -> PlannedSheet:
        """Return the sheet that holds a drawing, or its first part."""
        return self.panes_of(drawing_id)[0][1]


def group_panes(panes: list[Pane], paper: Paper) -> list[list[Pane]]:
    """Return the panes of each sheet, in their given order."""
    waiting = iter(panes)
    return [[next(waiting) for _ in sizes] for sizes in pack([pane.size for pane in panes], paper.drawing_area)]


def group_uprights(elevations: list[Pane], sections: list[Pane], paper: Paper) -> list[list[Pane]]:
    """Return the elevations and sections of each sheet. They share one only where that saves a sheet."""
    main = list(dict.fromkeys(pane.drawing for pane in elevations))[:MAIN_ELEVATIONS]
    # Opposite facades have one width, so this order puts them together.
    paired = sorted(elevations, key=lambda pane: -round(pane.drawing.metres[0], 1) if pane.drawing in main else 0)
    apart = group_panes(sections, paper)
    ways = [group_panes(order, paper) + apart for order in (paired, elevations)]
    return min(ways + [group_panes(order + sections, paper) for order in (paired, elevations)], key=len)


def lay_out(groups: Sequence[list[Pane]], paper: Paper) -> list[PlannedSheet]:
    """Number the sheets, and place each one's drawings."""
    sheets, counts = [], dict.fromkeys(SERIES, 0)
    for page, group in enumerate(groups, 2):
        kind, sizes = group[0].drawing.kind, [pane.size for pane in group]
        counts[kind] += 1
        splits = (split for split in panel_places(paper) if fits(sizes, split[0]))
        area, panel = next(splits, (paper.drawing_area, None))
        places = dict(zip(group, spread(sizes, area), strict=True))
        sheets.append(PlannedSheet(f"A{SERIES[kind]}.{counts[kind]}", page, places, area, panel))
    return sheets
