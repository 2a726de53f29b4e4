"""The sheets of extra drawings, which end the set: planning them, drawing them, and making their pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...model.model import Model
from ...rectangles import Rectangle
from ..display import DisplayList
from ..drafting.backing import back_crossed_texts
from ..drafting.sheet_draft import SheetDraft
from ..drafting.typefaces import set_typeface
from ..layout.binding import titled_page
from ..layout.legend import legend_entries, legend_tables
from ..layout.packing import fits, spread
from ..layout.placing import OwnSheet, PlacedDrawing, along_the_foot, corner_to_centre, write_title
from ..layout.set_plan import SetPlan
from ..layout.sheet_notes import draw_panel, notes_table, panel_places
from ..layout.title_block import ProjectDetails, SheetLabel
from ..paper import Paper
from ..views import PlannedView
from ..wording import SheetWords
from ..writers.pdf import PdfContent
from ..writers.pdf_set import PagePart, SetPage
from .callouts import draw_callout
from .enlarged_plans import EnlargedPlan, plan_enlargements
from .extra import Detail, Extra, Regions
from .site_plan import plan_site
from .stepped_sections import Begin, SteppedSection, plan_stepped_section
from .wall_section import plan_wall_section

SERIES = "A5"
LONGEST_LIST_OF_TITLES = 44  # characters


class _Sheet(NamedTuple):
    number: str
    extras: list[Extra]
    area: Rectangle  # that they share
    panel: Rectangle | None


@dataclass(frozen=True)
class ExtraSheets:
    """The extra drawings of a set, each with its place."""

    sheets: Sequence[_Sheet] = ()

    def _each(self) -> Iterator[tuple[_Sheet, Extra]]:
        return ((sheet, extra) for sheet in self.sheets for extra in sheet.extras)

    @property
    def stepped_views(self) -> list[PlannedView]:
        """The stepped sections, for their marks on the plans."""
        return [replace(each.view, sheet=each.sheet) for _, each in self._each() if isinstance(each, SteppedSection)]

    def draw_details(self, parent: SheetDraft, rooms: Regions) -> list[OwnSheet]:
        """Return the details of a main drawing that is finished but for its title, and put their callouts on it."""
        drawn = []
        for sheet, detail in self._each():
            if isinstance(detail, Detail) and detail.parent == parent.view.drawing_id:
                with parent.optional(f"its detail {detail.label} on {sheet.number}"):
                    drawn.append(_finished(detail, sheet, detail.draw(parent, rooms)))
                    if detail.window:
                        draw_callout(parent, detail.window, detail)
                    set_typeface(parent.content, parent.style.habits)
        return drawn

    def draw_stepped(self, begin: Begin, model: Model) -> list[OwnSheet]:
        """Return the stepped sections."""
        return [
            _finished(each, sheet, each.draw(begin, model))
            for sheet, each in self._each()
            if isinstance(each, SteppedSection)
        ]

    def pages(self, drawn: Sequence[OwnSheet], details: ProjectDetails) -> dict[SheetLabel, SetPage]:
        """Return the pages in their order."""
        by_id, words, pages = {each.placed.drawing_id: each for each in drawn}, details.words, {}
        for sheet in self.sheets:
            if not (here := [by_id[extra.drawing_id] for extra in sheet.extras if extra.drawing_id in by_id]):
                continue
            content, paper = DisplayList(), here[0].placed.paper
            if sheet.panel:
                tables = [*legend_tables([legend_entries(each.content) for each in here]), notes_table(paper, None)]
                draw_panel(content, sheet.panel, [table.worded(words, [1]) for table in tables], paper)
            scale, *others = {each.placed.paper.scale_text for each in here}
            label = SheetLabel(sheet.number, _title(sheet, words), words("As noted") if others else scale, paper.name)
            parts = [PagePart(PdfContent(each.flat), each.placed.corner, each.placed.title) for each in here]
            pages[label] = titled_page(label, content, parts, details, paper)
        return pages


def _title(sheet: _Sheet, words: SheetWords) -> str:
    """Return the titles of a sheet's drawings, or else a word for them all."""
    titles = [
        words("Enlarged plans" if isinstance(each, EnlargedPlan) and len(sheet.extras) > 1 else each.title)
        for each in sheet.extras
    ]
    joined = "; ".join(dict.fromkeys(titles))
    return joined if len(titles) == 1 or len(joined) <= LONGEST_LIST_OF_TITLES else words("Details")


def _finished(extra: Extra, sheet: _Sheet, draft: SheetDraft) -> OwnSheet:
    (width, height), (middle, _), top = extra.size, extra.box.middle, extra.box.top
    box, title = Rectangle(middle - width / 2, top, middle + width / 2, top + height), draft.style.words(extra.title)
    corner = corner_to_centre(box, extra.place)
    if len(sheet.extras) == 1:
        box = along_the_foot(box, corner, sheet.area)
    placed = PlacedDrawing(
        extra.drawing_id, extra.label, title, sheet.number, extra.paper, box, corner, len(sheet.extras) > 1
    )
    draft.content.keep(draft.style.shows)
    back_crossed_texts(draft.content)
    set_typeface(draft.content, draft.style.habits)
    write_title(draft, placed)
    x, y = draft.place(np.zeros(2))[0].tolist()
    return OwnSheet(placed, draft.content, draft.content.flattened(), (x, y), draft.view.kind == "plan")


def plan_extras(
    model: Model, views: Sequence[PlannedView], stepped: Sequence[PlannedView], plan: SetPlan, words: SheetWords
) -> ExtraSheets:
    """Choose the extra drawings that the model supports, and lay them out on the set's paper."""
    plans, sections = plan.paper_for("plan"), plan.paper_for("section")
    extras: list[Extra] = [plan_stepped_section(model, view, sections) for view in stepped]
    extras += plan_site(model, views, plans)
    extras += plan_wall_section(model, views, sections)
    # The enlarged plans take the largest scale that loses none of them, and costs no further sheet.
    ways = [_grouped([*extras, *each], plan.paper) for each in plan_enlargements(model, views, plans, words)]
    groups = min(ways or [_grouped(extras, plan.paper)], key=lambda way: (-sum(map(len, way)), len(way)))
    return ExtraSheets([_laid_out(f"{SERIES}.{count}", group, plan.paper) for count, group in enumerate(groups, 1)])


def _grouped(extras: list[Extra], paper: Paper) -> list[list[Extra]]:
    """Put each drawing on the first sheet that has room."""
    groups: list[list[Extra]] = []
    for extra in extras:
        roomy = (each for each in groups if fits([other.size for other in (*each, extra)], paper.drawing_area))
        if group := next(roomy, None):
            group.append(extra)
        else:
            groups.append([extra])
    return groups


def _laid_out(number: str, extras: list[Extra], paper: Paper) -> _Sheet:
    sizes = [extra.size for extra in extras]
    area, panel = next((split for split in panel_places(paper) if fits(sizes, split[0])), (paper.drawing_area, None))
    placed = [
        replace(extra, label=extra.label or str(count), sheet=number, place=place)
        for count, (extra, place) in enumerate(zip(extras, spread(sizes, area), strict=True), 1)
    ]
    return _Sheet(number, placed, area, panel)
