"""A stepped section: parallel cuts side by side, each of which holds for one stretch of the drawing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...arrays import Shape
from ...model.model import Model
from ...projection.camera import Camera
from ...rectangles import Rectangle
from ..cropping import cropped
from ..display import DisplayList, Layer
from ..drafting.compose import draw_fabric
from ..drafting.dimensions.heights import draw_sills_and_heads
from ..drafting.dimensions.levels import draw_levels
from ..drafting.dimensions.named_heights import draw_named_heights
from ..drafting.grids import draw_grids
from ..drafting.plans.room_labels import label_rooms
from ..drafting.sheet_draft import SheetDraft
from ..drafting.tags import tag_openings
from ..drafting.upright.notes import draw_notes
from ..margins import UPRIGHT_IMAGE, UPRIGHT_SHEET
from ..paper import SCALES, Paper
from ..views import PlannedView
from .extra import Extra, Regions, focused, rooms_within, take_over

PIXELS_PER_MM, LEAST_PIXELS_PER_METRE = 6, 40  # as for the question images
PAST_BUILDING = 5.0  # millimetres, of the line at a step

Begin = Callable[[PlannedView, Paper], tuple[SheetDraft, Regions]]


class _Run(NamedTuple):
    """One stretch of a stepped section."""

    draft: SheetDraft
    rooms: Regions
    buried: Shape
    fabric: DisplayList


@dataclass(frozen=True, kw_only=True)
class SteppedSection(Extra):
    """No one matrix gives depths from its cut, so it has no image or targets."""

    view: PlannedView  # its camera cuts where the first run does

    def draw(self, begin: Begin, model: Model) -> SheetDraft:
        """Return the drawing without its title. `begin` projects a view of the model."""
        camera = self.view.camera
        assert self.view.steps is not None
        starts, _, depths = camera.to_view(np.pad(self.view.steps, ((0, 0), (0, 1)))).T.tolist()
        stops = [0, *starts, camera.width / camera.pixels_per_metre]
        runs = [self._run(begin, model, *each) for each in zip([0, *depths], pairwise(stops), strict=True)]
        draft = _as_one([run.draft for run in runs], stops)
        for run in runs:
            take_over(draft, run.fabric)
            run.draft.content, run.draft.labels = draft.content, draft.labels
        (top, bottom), pens = draft.building[:, 1].tolist(), draft.style.pens
        steps = ([(x * draft.per_metre, y) for y in (top - PAST_BUILDING, bottom + PAST_BUILDING)] for x in starts)
        draft.content.stroke(Layer.CUT, pens.mark._replace(dash=pens.grid.dash), *steps)
        for run in runs:
            label_rooms(run.draft, run.rooms)
        draw_levels(draft)
        draw_grids(draft)
        for run in runs if draft.style.shows(Layer.NUMBERS) else ():
            tag_openings(run.draft)
        richest = max(runs, key=lambda run: run.draft.poche.area)
        richest.draft.grade = draft.grade  # which is named at the left end
        draw_sills_and_heads(richest.draft)
        with draft.optional("the named heights"):
            draw_named_heights(richest.draft, richest.rooms)
        with draft.optional("the notes of materials"):
            draw_notes(richest.draft, richest.buried)
        return draft

    def _run(self, begin: Begin, model: Model, depth: float, span: tuple[float, float]) -> _Run:
        """Cut the whole building at one depth, and keep the stretch between two steps."""
        camera, (left, right) = self.view.camera, span
        camera = replace(camera, corner=np.add(camera.corner, (0, 0, depth)))
        whole, rooms = begin(replace(self.view, camera=camera, included=~model.of("landscape")), self.paper)
        _, buried = draw_fabric(whole, rooms)
        window = Rectangle(left, 0, right, camera.height / camera.pixels_per_metre)
        draft, seen = focused(whole, window, self.paper), whole.projection
        draft.building = whole.building
        draft.projection = replace(
            draft.projection, owner=seen.owner.copy(), depth=seen.depth.copy()
        )  # they may be reused
        strip = self.box._replace(left=left * draft.per_metre, right=right * draft.per_metre)
        return _Run(draft, rooms_within(rooms, window), buried, cropped(whole.content, strip))


def _as_one(runs: list[SheetDraft], stops: list[float]) -> SheetDraft:
    """Return an empty draft that knows where each run shows the building, so that the level lines stop there."""
    first = runs[0]
    columns = np.rint(np.multiply(stops, first.view.camera.pixels_per_metre)).astype(int).tolist()
    owner = np.hstack([run.projection.owner[:, a:b] for run, (a, b) in zip(runs, pairwise(columns), strict=True)])
    return replace(first, projection=replace(first.projection, owner=owner), content=DisplayList())


def plan_stepped_section(model: Model, view: PlannedView, paper: Paper) -> SteppedSection:
    """Frame a stepped section at the scale of the other sections, or at the largest smaller one that fits a sheet."""
    low, high = model.box_along(view.camera.axes)[:, :2]
    for scale in (paper.scale, *(each for each in SCALES[paper.imperial] if each > paper.scale)):
        own = replace(paper, scale=scale)
        image, sheet = np.array(UPRIGHT_IMAGE), np.array(UPRIGHT_SHEET) * (-1, -1, 1, 1)
        resolution = max(PIXELS_PER_MM * own.per_metre, LEAST_PIXELS_PER_METRE)
        size = (high - low) * own.per_metre
        width, height = np.ceil((size + image[:2] + image[2:]) / own.per_metre * resolution).astype(int).tolist()
        corner = np.append(low - image[:2] / own.per_metre, view.camera.corner[2])
        section = SteppedSection(
            drawing_id=view.drawing_id,
            title=view.title,
            paper=own,
            box=Rectangle(*(np.concatenate([image[:2], image[:2] + size]) + sheet).tolist()),
            label=view.letter,
            view=replace(view, camera=Camera(view.camera.axes, corner, None, resolution, width, height)),
        )
        if section.fits:
            break
    return section
