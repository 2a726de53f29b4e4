"""What all extra drawings share. They have no image and no targets, and no main drawing's place depends on them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely

from ...arrays import Bools, Ints, Shape
from ...projection.caps import Caps
from ...projection.shown import Shown
from ...projection.strokes import Strokes
from ...rectangles import Rectangle
from ..cropping import LINE, POLYGON, cropped, within
from ..display import DisplayList
from ..drafting.sheet_draft import SheetDraft
from ..layout.view_title import VIEW_TITLE_HEIGHT, VIEW_TITLE_LEAST_WIDTH
from ..paper import Paper

NOWHERE = Rectangle(0, 0, 0, 0)
Regions = dict[int, Shape]  # of the rooms that a view cuts, in its view space


@dataclass(frozen=True, kw_only=True)
class Extra:
    """An extra drawing as it is planned. It holds no component's number, so that it suits a sibling too."""

    drawing_id: str
    title: str
    paper: Paper  # with its own scale
    box: Rectangle  # the room that it takes without its title, in its own millimetres
    label: str = ""  # what its callout calls it
    sheet: str = ""
    place: Rectangle = NOWHERE  # on its sheet

    @property
    def size(self) -> tuple[float, float]:
        """The room that it takes with its title."""
        return max(self.box.width, VIEW_TITLE_LEAST_WIDTH), self.box.height + VIEW_TITLE_HEIGHT

    @property
    def fits(self) -> bool:
        """Whether a sheet has room for it."""
        (width, height), area = self.size, self.paper.drawing_area
        return width <= area.width and height <= area.height


@dataclass(frozen=True, kw_only=True)
class Detail(Extra, ABC):
    """An extra drawing that is made from a main one, while that is drawn."""

    parent: str
    window: Rectangle | None = None  # what its callout frames, in the view space of that drawing

    @abstractmethod
    def draw(self, parent: SheetDraft, rooms: Regions) -> SheetDraft:
        """Return the drawing without its title."""


def on_paper(window: Rectangle, paper: Paper) -> Rectangle:
    """Return a rectangle of view space in millimetres."""
    return Rectangle(*(edge * paper.per_metre for edge in window))


def focused(draft: SheetDraft, window: Rectangle, paper: Paper, kept: Bools | None = None) -> SheetDraft:
    """Return an empty draft of what a view shows in a window of its view space, so that it is not projected again."""
    view, old, frame = draft.view, draft.projection, shapely.box(*window)
    boxes = view.camera.boxes(draft.model.bounds)[:, :, :2]
    is_near = view.included & ((boxes[:, 1] > window[:2]) & (boxes[:, 0] < window[2:])).all(1)
    is_near = is_near if kept is None else is_near & kept

    faces = np.flatnonzero(is_near[old.cap_owner])
    polygons, source = within(old.caps.polygons[faces], frame, POLYGON)
    faces = faces[source]
    rows = np.flatnonzero(is_near[old.strokes.owner])
    lines, source = within(old.strokes.lines[rows], frame, LINE)
    strokes = Strokes(lines, old.strokes.owner[rows[source]], old.strokes.role[rows[source]])
    rows = np.flatnonzero(is_near[old.shown.component])
    pieces, source = within(old.shown.region[rows], _in_pixels(draft, window), POLYGON)
    source, whole = np.unique(source, return_inverse=True)
    shown = shown_rows(old.shown, rows[source])
    projection = replace(
        old,
        caps=Caps(polygons, old.caps.part[faces], old.caps.lines, old.caps.line_part),
        cap_owner=old.cap_owner[faces],
        strokes=strokes,
        shown=shown._replace(region=shapely.multipolygons(pieces, indices=whole)) if len(pieces) else shown,
    )
    if cut := view.wall_cut:
        centres = view.camera.plan_to_view(np.reshape([gap.centre for gap in cut.gaps.values()], (-1, 2))).tolist()
        gaps = {
            number: gap for (number, gap), at in zip(cut.gaps.items(), centres, strict=True) if window.holds_point(at)
        }
        cut = replace(cut, gaps=gaps)
    new = replace(
        draft,
        view=replace(view, included=is_near, wall_cut=cut),
        projection=projection,
        paper=paper,
        poche=shapely.MultiPolygon(list(within(shapely.get_parts(draft.poche), frame, POLYGON)[0])),
        content=DisplayList(),
        lettered={},
        kept_notes=None,
    )
    new.building = np.reshape(on_paper(window, paper), (2, 2))
    return new


def shown_rows(shown: Shown, rows: Ints | Bools) -> Shown:
    """Return some of the components that show."""
    columns: list[Any] = [column[rows] for column in shown]
    return Shown(*columns)


def _in_pixels(draft: SheetDraft, window: Rectangle) -> Shape:
    return shapely.box(*np.multiply(window, draft.view.camera.pixels_per_metre))


def rooms_within(rooms: Regions, window: Rectangle) -> Regions:
    """Return what lies in a window of each room."""
    numbers = list(rooms)
    pieces, source = within(np.array(list(rooms.values()), object), shapely.box(*window), POLYGON)
    return {numbers[row]: shapely.multipolygons(pieces[source == row]) for row in np.unique(source).tolist()}


def take_over(draft: SheetDraft, content: DisplayList) -> None:
    """Add a drawing to a draft, and keep the draft's labels off its texts."""
    for name, items in vars(content).items():
        if name == "legend":
            draft.content.legend |= items
        elif name == "texts":
            draft.labels.write(*items)
        else:
            getattr(draft.content, name).extend(items)


def take_window(draft: SheetDraft, content: DisplayList) -> None:
    """Add to a focused draft what lies in its window of a wider drawing."""
    take_over(draft, cropped(content, Rectangle(*draft.building.ravel().tolist())))
