"""Putting the set together: the cover, the sheets of drawings and the schedules, each with its title block."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...model.model import Model
from ..display import DisplayList
from ..paper import Paper
from ..style import Style
from ..views import PlannedView
from ..wording import SheetWords
from ..writers.pdf import PdfContent
from ..writers.pdf_set import PagePart, SetPage
from .cover import draw_cover, index_table, project_table, revision_tables
from .key_diagrams import ViewOutline, key_tables, part_tables
from .legend import LegendEntries, legend_tables
from .perspective import Perspective
from .placing import PlacedDrawing
from .schedule_sheets import draw_schedules
from .set_plan import Pane, SetPlan
from .sheet_notes import draw_panel, notes_table
from .title_block import ProjectDetails, SheetLabel, draw_title_block

COVER = SheetLabel("A0.1", "Cover")
SCHEDULE_SERIES = "A4"
LONGEST_LIST_OF_TITLES = 44  # characters; with longer titles, a sheet is named for the kinds of its drawings


class DrawingInSet(NamedTuple):
    """What the set needs of a finished drawing."""

    view: PlannedView
    panes: list[tuple[PlacedDrawing, PdfContent]]  # the whole of it, or its parts in their order
    legend: LegendEntries
    outline: ViewOutline | None  # for the key diagrams


def schedule_pages(
    model: Model, paper: Paper, details: ProjectDetails, style: Style, views: Sequence[PlannedView]
) -> dict[SheetLabel, SetPage]:
    """Return the pages of the schedules, which end the set. They leave out the storeys that have no plan in it."""
    planned = {view.level for view in views}
    left_out = {level.name for number, level in enumerate(model.levels) if number not in planned}
    pages = {}
    for count, schedule in enumerate(draw_schedules(model, paper, style, left_out), 1):
        label = SheetLabel(f"{SCHEDULE_SERIES}.{count}", details.words(schedule.title))
        pages[label] = titled_page(label, schedule.content, [], details, paper)
    return pages


def drawing_pages(
    plan: SetPlan, details: ProjectDetails, drawings: Sequence[DrawingInSet], has_schedules: bool
) -> dict[SheetLabel, SetPage]:
    """Return the pages of the drawings, in their order."""
    paper, by_id = plan.paper, {drawing.view.drawing_id: drawing for drawing in drawings}
    outlines = [drawing.outline for drawing in drawings if drawing.outline]
    notes = notes_table(paper, f"{SCHEDULE_SERIES}.1" if has_schedules else None)
    pages = {}
    for sheet in plan.sheets:
        on_sheet, content = [by_id[pane.drawing.drawing_id] for pane in sheet.places], DisplayList()
        panes = [drawing.panes[pane.number - 1] for drawing, pane in zip(on_sheet, sheet.places, strict=True)]
        if sheet.panel:
            key = key_tables([(placed.label, by_id[placed.drawing_id].view) for placed, _ in panes], outlines)
            key = part_tables(list(sheet.places), plan.scales, outlines) + key
            legend = legend_tables([drawing.legend for drawing in on_sheet])
            draw_panel(
                content, sheet.panel, [table.worded(details.words, [1]) for table in (*key, *legend, notes)], paper
            )
        parts = [PagePart(pdf, placed.corner, placed.title) for placed, pdf in panes]
        scale, *others = {placed.paper.scale_text for placed, _ in panes}
        title = _sheet_title(list(sheet.places), details.words)
        label = SheetLabel(sheet.number, title, details.words("As noted") if others else scale, paper.name)
        pages[label] = titled_page(label, content, parts, details, paper)
    return pages


def _sheet_title(panes: list[Pane], words: SheetWords) -> str:
    """Return the titles of a sheet's drawings, or else their kinds."""
    titles = "; ".join(pane.titled(words(pane.drawing.title)) for pane in panes)
    if len(panes) == 1 or len(titles) <= LONGEST_LIST_OF_TITLES:
        return titles
    kinds = [pane.drawing.kind for pane in panes]
    named = (f"{kind}s" if kinds.count(kind) > 1 else kind for kind in dict.fromkeys(kinds))
    return words(" and ".join(named).capitalize())


def cover_page(
    model: Model,
    paper: Paper,
    details: ProjectDetails,
    drawings: Sequence[DrawingInSet],
    pages: Mapping[SheetLabel, SetPage],
    perspective: Perspective | None,
) -> SetPage:
    """Return the cover, with an index of the other pages."""
    titles = [(label, [part.title for part in page.parts if part.title]) for label, page in pages.items()]
    scales = dict.fromkeys(placed.paper.scale_text for drawing in drawings for placed, _ in drawing.panes)
    label = COVER._replace(title=details.words(COVER.title))
    tables = [index_table([(label, []), *titles], details.words), project_table(model, details, paper, scales)]
    tables += revision_tables(details)
    tables += [table.worded(details.words, [1]) for table in legend_tables([drawing.legend for drawing in drawings])]
    return titled_page(label, draw_cover(details.title, perspective, tables, paper), [], details, paper)


def titled_page(
    label: SheetLabel, content: DisplayList, drawn: list[PagePart], details: ProjectDetails, paper: Paper
) -> SetPage:
    """Return a page of drawings and other content, with its title block."""
    draw_title_block(content, details, label, paper.frame, paper.title_block, paper.enlargement)
    return SetPage(f"{label.number} {label.title}", label.number, [*drawn, PagePart(PdfContent(content))])
