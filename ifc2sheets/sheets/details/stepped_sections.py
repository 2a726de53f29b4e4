"""A stepped section: parallel cuts side by side, each of which holds for one stretch of the drawing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import shapely

from ...model.model import Model
from ...projection.camera import Camera
from ...rectangles import Rectangle
from ..cropping import cropped
from ..display import Layer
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


@dataclass(frozen=True, kw_only=True)
class SteppedSection(Extra):
    """No one matrix gives depths from its cut, so it has no image or targets."""

    view: PlannedView  # its camera cuts where the first run does

    def draw(self, begin: Begin, model: Model) -> SheetDraft:
        """Return the drawing without its title. `begin` projects a view of the model."""
        camera, everything = self.view.camera, ~model.of("landscape")
        assert self.view.steps is not None
        steps = camera.to_view(np.pad(self.view.steps, ((0, 0), (0, 1))))
        stops, height = (
            [0, *steps[:, 0].tolist(), camera.width / camera.pixels_per_metre],
            camera.height / camera.pixels_per_metre,
        )
        runs = []
        for depth, (left, right) in zip([0, *steps[:, 2].tolist()], pairwise(stops), strict=True):
            own = replace(camera, corner=camera.corner + np.array([0, 0, depth]))
            whole, rooms = begin(replace(self.view, camera=own, included=everything), self.paper)
            _, buried = draw_fabric(whole, rooms)
            window = Rectangle(left, 0, right, height)
            run = focused(whole, window, self.paper)
            run.building = whole.building
            # The next projection paints over these.
            run.projection = replace(
                run.projection, owner=run.projection.owner.copy(), depth=run.projection.depth.copy()
            )
            strip = self.box._replace(left=left * run.per_metre, right=right * run.per_metre)
            runs.append((run, rooms_within(rooms, window), buried, cropped(whole.content, strip)))
        first = runs[0][0]
        for run, _, _, fabric in runs:
            run.content, run.labels = first.content, first.labels
            take_over(first, fabric)
        (_, top), (_, bottom) = first.building.tolist()
        for x in (stop * first.per_metre for stop in stops[1:-1]):
            pen = first.style.pens.grid._replace(width=first.style.pens.mark.width, grey=0)
            first.content.stroke(Layer.CUT, pen, [(x, top - PAST_BUILDING), (x, bottom + PAST_BUILDING)])
        for run, rooms, _, _ in runs:
            label_rooms(run, rooms)
        whole = _as_one([run for run, *_ in runs], stops)
        draw_levels(whole)
        draw_grids(whole)
        for run, *_ in runs:
            if run.style.shows(Layer.NUMBERS):
                tag_openings(run)
        widest, rooms, buried, _ = max(runs, key=lambda each: each[0].poche.area)
        draw_sills_and_heads(widest)
        widest.grade = first.grade  # the grade is named at the left end
        draw_named_heights(widest, rooms)
        draw_notes(widest, buried)
        return first


def _as_one(runs: list[SheetDraft], stops: list[float]) -> SheetDraft:
    """Return a draft that knows where each run shows the building, so that the level lines stop there."""
    first = runs[0]
    columns = np.rint(np.multiply(stops, first.view.camera.pixels_per_metre)).astype(int).tolist()
    owner = np.hstack([run.projection.owner[:, a:b] for run, (a, b) in zip(runs, pairwise(columns), strict=True)])
    whole = replace(
        first, projection=replace(first.projection, owner=owner), poche=shapely.union_all([run.poche for run in runs])
    )
    whole.labels = first.labels
    return whole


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
