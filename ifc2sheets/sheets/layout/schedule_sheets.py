"""Laying out the schedules, and under them the elevations of the window and door types."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...model.model import Model
from ...rectangles import Rectangle
from ..display import DisplayList
from ..lettering import SMALLEST_SIZE
from ..paper import Paper, scale_text
from ..style import Style
from .opening_types import TypeElevations, type_elevations
from .packing import fits, height_in_rows, spread
from .paragraphs import LINE_SPACING
from .schedules import OWN_WORDS, schedule_tables
from .tables import (
    ROW_PADDING,
    TITLE_HEIGHT,
    SheetTable,
    TablePart,
    column_height,
    draw_column,
    draw_heading,
    flow_tables,
)

MARGIN = 7.0  # millimetres on A3; it grows with the paper
TEXT_SIZES = (4.4, 3.9, 3.4, 2.9, SMALLEST_SIZE)  # the largest that needs no further sheet is used
# Columns of one height are sought in steps. One may be this much taller than the mean, if it keeps its table whole.
HEIGHT_STEP, WHOLE_TABLE_ALLOWANCE = 1.1, 1.3
WIDEST_TYPE_GAP = 15.0  # millimetres between two rows of types
TYPE_SCALES = {False: (20, 25, 50, 100, 200), True: (24, 32, 48, 96, 192)}  # metric and imperial
GOOD_TYPE_SCALES = 3  # the others are hard to read, so the types would rather have a sheet of their own


class ScheduleSheet(NamedTuple):
    """One sheet of schedules, without its title block."""

    title: str
    content: DisplayList


class _Flow(NamedTuple):
    """The tables in columns, several of which stand side by side on a sheet."""

    size: float
    column_width: float
    sheets: list[list[list[TablePart]]]


def draw_schedules(model: Model, paper: Paper, style: Style, left_out: Collection[str] = ()) -> list[ScheduleSheet]:
    """Return the sheets of schedules, without the storeys that are `left_out`. With nothing to list, there are none."""
    elevations = type_elevations(model, style, paper.imperial, left_out)
    tables = schedule_tables(model, paper.imperial, elevations.marks, left_out, style.words)
    if not tables:
        return []
    subjects = {style.words(table.title): table.title.removesuffix(" schedule") for table in tables}
    tables = [
        table.worded(style.words, [k for k, column in enumerate(table.columns) if column.heading in OWN_WORDS])
        for table in tables
    ]
    gap = MARGIN * paper.enlargement
    area = paper.drawing_area.grown(-gap)
    flows = list(_flows(tables, area, gap))

    def beside_tables(flow: _Flow) -> tuple[Rectangle, int] | None:
        """Return where on the last sheet of tables the types fit, and at what scale."""
        feet = [area.top + column_height(parts) * flow.size + gap for parts in flow.sheets[-1]]
        corners = [  # under all the columns, under all but the first, and so on
            area._replace(left=area.left + first * (flow.column_width + gap), top=max(feet[first:], default=area.top))
            for first in range(len(feet) + 1)
        ]
        return _largest_fit(elevations, corners, flow.size, scales[:GOOD_TYPE_SCALES])

    scales = TYPE_SCALES[paper.imperial]
    flow = next(filter(beside_tables, flows), flows[0])
    sheets = []
    for columns in flow.sheets:
        sheets.append(ScheduleSheet(_sheet_title(columns, subjects), DisplayList()))
        for index, parts in enumerate(columns):
            draw_column(sheets[-1].content, parts, area.left + index * (flow.column_width + gap), area.top, flow.size)
    if not elevations.types:
        return sheets
    if fit := beside_tables(flow):
        _draw_types(sheets[-1].content, elevations, *fit, flow.size)
    elif fit := _largest_fit(elevations, [area], flow.size, scales):
        sheets.append(ScheduleSheet("Window and door types", DisplayList()))
        _draw_types(sheets[-1].content, elevations, *fit, flow.size)
    return sheets


def _sheet_title(columns: list[list[TablePart]], subjects: dict[str, str]) -> str:
    *others, last = dict.fromkeys(subjects[part.table.title] for column in columns for part in column)
    return (f"{', '.join(others)} and {last} schedules" if others else f"{last} schedule").capitalize()


def _flows(tables: list[SheetTable], area: Rectangle, gap: float) -> Iterator[_Flow]:
    """Yield the layouts that take the fewest sheets, from the largest lettering to the smallest."""
    wanted = max(sum(table.wanted_widths) for table in tables)
    least_height = sum(len(table.rows) for table in tables) * (LINE_SPACING + ROW_PADDING)

    def columns_on_a_sheet(size: float) -> int:
        return max(int((area.width + gap) / (wanted * size + gap)), 1)

    def laid_out(size: float) -> _Flow:
        count = columns_on_a_sheet(size)
        width = (area.width + gap) / count - gap
        columns = flow_tables(tables, width / size, area.height / size, keep_whole=False)
        if len(columns) <= count:
            return _levelled(tables, size, width, count, area.height)
        return _Flow(size, width, [columns[first : first + count] for first in range(0, len(columns), count)])

    smallest = laid_out(TEXT_SIZES[-1])
    for size in TEXT_SIZES[:-1]:
        needs_more_sheets = least_height * size > len(smallest.sheets) * columns_on_a_sheet(size) * area.height
        if wanted * size <= area.width and not needs_more_sheets:
            flow = laid_out(size)
            if len(flow.sheets) <= len(smallest.sheets):
                yield flow
    yield smallest


def _levelled(tables: list[SheetTable], size: float, width: float, count: int, height: float) -> _Flow:
    """Return tables that fit one sheet in columns of about one height, and unbroken where that costs little."""
    (whole,) = flow_tables(tables, width / size, math.inf, keep_whole=False)
    limit = column_height(whole) / count
    while limit < height / size:
        for keep_whole, allowance in ((True, WHOLE_TABLE_ALLOWANCE), (False, 1)):
            columns = flow_tables(tables, width / size, min(limit * allowance, height / size), keep_whole)
            if len(columns) <= count:
                return _Flow(size, width, [columns])
        limit *= HEIGHT_STEP
    return _Flow(size, width, [flow_tables(tables, width / size, height / size, keep_whole=False)])


def _below_heading(area: Rectangle, size: float) -> Rectangle:
    return area._replace(top=area.top + TITLE_HEIGHT * size)


def _largest_fit(
    elevations: TypeElevations, areas: list[Rectangle], size: float, scales: tuple[int, ...]
) -> tuple[Rectangle, int] | None:
    """Return the largest of these scales at which all types fit one of the areas, after that area."""
    tries = ((area, scale) for scale in scales for area in areas)
    return next(
        ((area, scale) for area, scale in tries if fits(elevations.sizes(scale), _below_heading(area, size))), None
    )


def _draw_types(content: DisplayList, elevations: TypeElevations, area: Rectangle, scale: int, size: float) -> None:
    title = f"Window and door types, scale {scale_text(scale, elevations.imperial)}"
    draw_heading(content, elevations.style.words(title), area.left, area.top, area.width, size)
    sizes, area = elevations.sizes(scale), _below_heading(area, size)
    area = area._replace(bottom=min(area.bottom, area.top + height_in_rows(sizes, area.width, WIDEST_TYPE_GAP)))
    for index, place in enumerate(spread(sizes, area)):
        elevations.draw(content, index, place, scale)
