"""The cover: the project's name, a perspective, the index of sheets, facts about the project, and the legend."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...model.model import Model
from ...rectangles import Rectangle
from ..display import DisplayList, Layer, Text
from ..lettering import area_text
from ..paper import Paper
from ..wording import SheetWords
from .paragraphs import LINE_SPACING, fitted
from .perspective import Perspective
from .tables import (
    HEAVY_PEN,
    SheetTable,
    TableColumn,
    TablePart,
    TableRow,
    column_height,
    draw_column,
    flow_tables,
    list_text_size,
)
from .title_block import ProjectDetails, SheetLabel

# Millimetres on A3. They grow with the paper.
MARGIN, TITLE_BAND, TITLE_SIZE = 7.0, 24.0, 14.0
LEAST_COLUMN_WIDTH = 21  # ems
LONGEST_INDEX = 24  # rows; in a longer index, a run of sheets in one series shares a row
SPLIT_PENALTY = 0.75  # a table is broken only if the picture would else shrink to this share
BAND_STEPS = 12  # the heights that are tried for the tables under the perspective


class _Arrangement(NamedTuple):
    picture: Rectangle
    tables: Rectangle
    columns: list[list[TablePart]]
    column_width: float

    def merit(self, perspective: Perspective | None) -> float:
        parts = [part for column in self.columns for part in column]
        splits = sum(part.title != part.table.title for part in parts)
        return (perspective.scale_in(self.picture) if perspective else 1) * SPLIT_PENALTY**splits


def index_table(sheets: Sequence[tuple[SheetLabel, list[str]]], words: SheetWords) -> SheetTable:
    """Return the index, given each sheet with the titles of its drawings."""
    rows = [(label.number, "; ".join(titles) or label.title) for label, titles in sheets]
    if len(rows) > LONGEST_INDEX:
        series = [list(run) for _, run in groupby(rows, key=lambda row: row[0].partition(".")[0])]
        rows = [row for run in series for row in (run if len(run) <= LONGEST_INDEX // 4 else [_as_range(run, words)])]
    return SheetTable("Sheet index", [TableColumn(), TableColumn()], [TableRow(row) for row in rows]).worded(words)


def _as_range(rows: list[tuple[str, str]], words: SheetWords) -> tuple[str, str]:
    first, last = rows[0][1].split("; ")[0], rows[-1][1].split("; ")[-1]
    return words(f"{rows[0][0]} to {rows[-1][0]}"), first if first == last else words(f"From {first} to {last}")


def project_table(model: Model, details: ProjectDetails, paper: Paper, scales: Iterable[str]) -> SheetTable:
    """Return the facts about the project. Those that are not known are left out."""
    area = sum(room.area or 0 for room in model.rooms.records)
    facts = {
        "Note": details.edit_notice,
        "Address": details.address,
        "Client": details.client,
        "Author": details.author,
        "Date": details.date,
        "Revision": details.revision,
        "Storeys": len(model.levels),
        "Room area": area_text(area, paper.imperial) if area else "",
        "Windows": int(model.of("window").sum()),
        "Doors": int(model.of("door").sum()),
        "Scale": details.words(f"{', '.join(scales)} on {paper.name}"),
        "Units": details.words("Feet and inches" if paper.imperial else "Dimensions in mm, levels in m"),
        "Model": details.files,
        "Credit": details.terms,
    }
    rows = [TableRow((name, str(value))) for name, value in facts.items() if value]
    return SheetTable("Project", [TableColumn(), TableColumn()], rows).worded(details.words, [0])


def revision_tables(details: ProjectDetails) -> list[SheetTable]:
    """Return the whole list of revisions, if there is one. A title block has room only for the last few."""
    rows = [TableRow(("", note)) for note in details.revision_notes]
    return [SheetTable("Revisions", [TableColumn(), TableColumn()], rows).worded(details.words)] if rows else []


def draw_cover(title: str, perspective: Perspective | None, tables: list[SheetTable], paper: Paper) -> DisplayList:
    """Return the cover without its title block."""
    content, area, margin = DisplayList(), paper.drawing_area, MARGIN * paper.enlargement
    band = area._replace(bottom=area.top + TITLE_BAND * paper.enlargement)
    lines, size = fitted(title, TITLE_SIZE * paper.enlargement, band.width - 2 * margin, band.height - margin / 2, True)
    for row, line in enumerate(lines):
        baseline = (band.top + band.bottom) / 2 + ((row - len(lines) / 2) * LINE_SPACING + 1) * size
        content.texts.append(Text(Layer.TITLE, line, (band.left + band.right) / 2, baseline, size, bold=True))
    content.stroke(Layer.TITLE, HEAVY_PEN, [(band.left, band.bottom), (band.right, band.bottom)])

    body = area._replace(top=band.bottom).grown(-margin)
    size = list_text_size(paper)
    chosen = max(_arrangements(tables, body, size, margin), key=lambda arrangement: arrangement.merit(perspective))
    for index, parts in enumerate(chosen.columns):
        draw_column(
            content, parts, chosen.tables.left + index * (chosen.column_width + margin), chosen.tables.top, size
        )
    if perspective and chosen.picture.height > 2 * margin:
        perspective.draw(content, chosen.picture.grown(-margin / 2))
    return content


def _arrangements(tables: list[SheetTable], body: Rectangle, size: float, gap: float) -> Iterator[_Arrangement]:
    """Yield the tables in bands of several heights along the foot, and then in columns at the right."""
    count = max(int((body.width + gap) / (LEAST_COLUMN_WIDTH * size + gap)), 1)
    width = (body.width + gap) / count - gap
    for step in range(2, BAND_STEPS + 1):
        height, is_last = body.height * step / BAND_STEPS / size, step == BAND_STEPS
        columns = flow_tables(tables, width / size, height, keep_whole=not is_last)
        if len(columns) <= count or is_last:
            columns, spread = columns[:count], width
            wider = (body.width + gap) / len(columns) - gap
            if len(widened := flow_tables(tables, wider / size, height, keep_whole=not is_last)) == len(columns):
                columns, spread = widened, wider
            top = body.bottom - max(map(column_height, columns)) * size
            yield _Arrangement(body._replace(bottom=top - gap), body._replace(top=top), columns, spread)
    columns = flow_tables(tables, width / size, body.height / size, keep_whole=True)
    if len(columns) < count:
        left = body.right + gap - len(columns) * (width + gap)
        yield _Arrangement(body._replace(right=left - gap), body._replace(left=left), columns, width)
