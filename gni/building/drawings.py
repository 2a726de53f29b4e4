"""Making one drawing: its projection, records, sheet and files."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ifc2sheets import records
from ifc2sheets.arrays import Floats, Shape, object_array
from ifc2sheets.errors import InputError
from ifc2sheets.model.model import Model
from ifc2sheets.projection.project import Projection, project
from ifc2sheets.records.drawn_lines import DrawnLines, write_drawn_lines
from ifc2sheets.records.schema import DrawingPart
from ifc2sheets.sheets.details.extra_sheets import ExtraSheets
from ifc2sheets.sheets.display import ON_QUESTION_IMAGE, DisplayList, Layer
from ifc2sheets.sheets.drafting.build_ups import BuildUps
from ifc2sheets.sheets.drafting.compose import compose_drawing
from ifc2sheets.sheets.drafting.grade import find_grade
from ifc2sheets.sheets.drafting.patterns.cut_faces import poche
from ifc2sheets.sheets.drafting.sheet_draft import SheetDraft
from ifc2sheets.sheets.fitting.match_lines import cut_parts, draw_match_lines
from ifc2sheets.sheets.layout.binding import DrawingInSet
from ifc2sheets.sheets.layout.key_diagrams import trace_outline
from ifc2sheets.sheets.layout.legend import legend_entries
from ifc2sheets.sheets.layout.placing import OwnSheet, place_drawing, place_pane, write_title
from ifc2sheets.sheets.layout.set_plan import Pane, PlannedSheet, SetPlan
from ifc2sheets.sheets.layout.title_block import ProjectDetails, SheetLabel
from ifc2sheets.sheets.paper import Paper
from ifc2sheets.sheets.style import Style
from ifc2sheets.sheets.views import PlannedView
from ifc2sheets.sheets.writers.cad_layers import CadLayers
from ifc2sheets.sheets.writers.pdf import PdfContent
from ifc2sheets.sheets.writers.pdf_set import POINTS_PER_MM, SetPage
from ifc2sheets.sheets.writers.png import write_png
from ifc2sheets.sheets.writers.svg import write_svg

from .options import BuildOptions
from .room_regions import room_regions
from .targets import TargetRecorder

LIGHT_BELOW_FLOOR = 0.6  # metres; on a plan, what lies deeper is drawn lightly
MOST_IN_MASK = 65535
FINEST_DEPTH_STEP = 0.001  # metres
NOTES = (Layer.ROOMS, Layer.DIMENSIONS, Layer.INTERIOR_DIMENSIONS)


@dataclass(frozen=True)
class FinishedDrawing:
    """What the building's records and its PDF need of one drawing."""

    drawing: records.Drawing
    targets: list[records.Target]
    in_set: DrawingInSet | None  # None without sheets
    warnings: list[str]
    notes: DisplayList  # its room names and dimensions
    extras: list[OwnSheet]  # the details that are made from it
    own_sheet: OwnSheet | None  # kept only for siblings, which give it their own title block


@dataclass(frozen=True)
class DrawingSet:
    """What all of a building's drawings share."""

    building_id: str
    model: Model
    options: BuildOptions
    views: list[PlannedView]
    spans: dict[tuple[str, str], Floats]
    plan: SetPlan
    details: ProjectDetails
    folder: Path
    style: Style
    extras: ExtraSheets

    @cached_property
    def build_ups(self) -> BuildUps:
        """The materials of the structure, which every drawing needs."""
        return BuildUps(self.model)

    def make(self, view: PlannedView, like: FinishedDrawing | None = None) -> FinishedDrawing:
        """Draw one view, write its files, and return its records. Notes in rooms stay where they are in `like`."""
        draft = self._begin(view)
        if like:
            draft.kept_notes = like.notes
            draft.lettered = {target.entity_id: target.lettered for target in like.targets if target.lettered}
        recorder, rooms = TargetRecorder(self.building_id, draft, self.options), room_regions(draft)
        targets = recorder.elements() + recorder.rooms(rooms)
        if view.level is not None:
            targets += recorder.lines(self.views, self.spans)
        anchors = np.array([target.anchor for target in targets if target.strict]).reshape(-1, 2)
        compose_drawing(draft, self.views + self.extras.stepped_views, rooms, anchors, self.options.sheets)
        extras = self.extras.draw_details(draft, rooms)
        placed = place_drawing(draft, self.plan)
        if self.options.sheets:
            draw_match_lines(draft, self.plan)
            parts = cut_parts(draft, self.plan)
            write_title(draft, placed)
        for target in targets:
            target.lettered = draft.lettered.get(target.entity_id)

        drawing, flat = self._record(draft), draft.content.flattened()
        pdf = PdfContent(flat)
        images = pdf.images(drawing.width, drawing.height, 1 / draft.per_pixel)
        names = (drawing.image, drawing.image_no_text, drawing.mask)
        for name, pixels in zip(names, (*images, self._mask(draft.projection)), strict=True):
            write_png(self.folder / str(name), pixels)
        write_drawn_lines(self.folder / str(drawing.lines), _question_lines(flat, draft.per_pixel))
        if self.options.depth:
            drawing.depth, (values, drawing.depth_step) = f"depths/{view.drawing_id}.png", _depth_map(draft.projection)
            write_png(self.folder / drawing.depth, values)
        in_set, own_sheet = None, None
        if self.options.sheets:
            x, y = draft.place(np.zeros(2))[0].tolist()
            own_sheet = OwnSheet(placed, draft.content, flat, (x, y), view.kind == "plan")
            for own in (own_sheet, *extras):
                self.write_sheet(own)
            panes = [(place, PdfContent(content)) for place, content in parts] or [(placed, pdf)]
            in_set = DrawingInSet(view, panes, legend_entries(draft.content), trace_outline(view, draft.projection))
        return FinishedDrawing(
            drawing,
            targets,
            in_set,
            draft.warnings,
            draft.content.where(NOTES.__contains__),
            extras,
            own_sheet if self.options.edits else None,
        )

    def write_sheet(self, own: OwnSheet) -> None:
        """Write a drawing's own SVG and DXF."""
        name = own.placed.drawing_id
        write_svg(self.folder / "sheets" / f"{name}.svg", own.placed.trimmed(own.flat, self.details))
        if self.options.dxf:
            from ifc2sheets.sheets.writers.dxf import write_dxf

            sheet = own.placed.alone(own.content, self.details)
            layers = CadLayers({each.entity_id: each.category for each in self.model.drawn}, own.is_plan)
            write_dxf(self.folder / "sheets" / f"{name}.dxf", sheet, own.origin, self.plan.paper.imperial, layers)

    def extra_pages(self, finished: list[FinishedDrawing]) -> dict[SheetLabel, SetPage]:
        """Draw and write the stepped sections, and return the pages of all extra drawings."""

        def begin(view: PlannedView, paper: Paper) -> tuple[SheetDraft, dict[int, Shape]]:
            draft = replace(self._begin(view), paper=paper)
            return draft, room_regions(draft)

        stepped = self.extras.draw_stepped(begin, self.model)
        for own in stepped:
            self.write_sheet(own)
        return self.extras.pages([extra for drawing in finished for extra in drawing.extras] + stepped, self.details)

    def _begin(self, view: PlannedView) -> SheetDraft:
        """Project the view, and return a draft on which nothing is drawn yet."""
        model, scene, distant = self.model, self.model.scene, None
        if view.level is not None:
            level = model.levels[view.level]
            distant = -view.camera.corner[2] - level.z + level.drop + LIGHT_BELOW_FLOOR
        if view.kind == "plan":  # a stair is broken off at the cut, not filled
            scene = replace(scene, structure=scene.structure & ~model.of("stair", "ramp"))
        projection = project(scene, view.camera, view.included, distant)
        grade = None if view.kind == "plan" else find_grade(model, view, projection)
        paper = self.plan.paper_for(view.kind)
        style = self.style.with_room(paper.roominess)
        return SheetDraft(model, view, projection, paper, poche(projection, scene), grade, style, self.build_ups)

    def _mask(self, projection: Projection) -> Any:
        shown = projection.shown.component
        if len(shown) > MOST_IN_MASK:
            raise InputError(f"{len(shown):,} components show in one drawing, past the limit of {MOST_IN_MASK:,}")
        values = np.zeros(len(self.model.drawn) + 1, ">u2")  # the last answers for the background
        values[shown] = np.arange(1, len(shown) + 1)
        return np.repeat(values[projection.runs.owner], projection.runs.length).reshape(projection.owner.shape)

    def _record(self, draft: SheetDraft) -> records.Drawing:
        view, camera, name = draft.view, draft.view.camera, draft.view.drawing_id
        matrix = camera.frame_to_pixel() @ self.model.frame.matrix() + 0
        omitted = [self.model.drawn[number].entity_id for number in np.flatnonzero(~view.included)]
        parts = [_part_record(draft, pane, sheet) for pane, sheet in self.plan.panes_of(name)]
        return records.Drawing(
            drawing_id=name,
            kind=view.kind,
            title=view.title,
            supplementary=view.supplementary,
            storey=None if view.level is None else self.model.levels[view.level].name,
            image=f"images/{name}.png",
            image_no_text=f"images/{name}.no-text.png",
            mask=f"masks/{name}.png",
            lines=f"lines/{name}.npz",
            width=camera.width,
            height=camera.height,
            view=records.View(world_to_pixel=matrix.tolist(), far=camera.far, omitted=omitted),
            sheet=view.sheet,
            page=parts[0].page,
            scale=draft.paper.scale,
            crop=parts[0].crop if len(parts) == 1 else None,
            parts=parts if len(parts) > 1 else [],
        )


def _part_record(draft: SheetDraft, pane: Pane, sheet: PlannedSheet) -> DrawingPart:
    """Return what a sheet shows of a drawing's image, and where."""
    size = np.array([draft.view.camera.width, draft.view.camera.height])
    pixels = np.clip(np.reshape(pane.shown_from(draft.building[0]), (2, 2)) / draft.per_pixel, 0, size)
    crop = (pixels * draft.per_pixel + place_pane(draft, pane, sheet).corner) * POINTS_PER_MM
    return DrawingPart(
        sheet=sheet.number,
        page=sheet.page,
        pixels=tuple(pixels.round(3).ravel().tolist()),
        crop=tuple(crop.round(3).ravel().tolist()),
    )


def _question_lines(flat: DisplayList, per_pixel: float) -> DrawnLines:
    """Return the lines of the question image. Those of hatches are left out, as they only fill an area."""
    batches = [batch for batch in flat.lines if batch.layer in ON_QUESTION_IMAGE]
    lines, counts = (
        np.concatenate([object_array([]), *(each.lines for each in batches)]),
        [len(b.lines) for b in batches],
    )
    layers, layer = np.unique(np.array([batch.layer.value for batch in batches], str), return_inverse=True)
    numbers = {"": 0}
    owner = [numbers.setdefault(name, len(numbers)) for batch in batches for name in batch.entities or ()]
    return DrawnLines(
        points=(shapely.get_coordinates(lines) / per_pixel).round(2).astype("<f4"),
        counts=shapely.get_num_coordinates(lines).astype("<u4"),
        layer=np.repeat(layer, counts).astype("u1"),
        entity=np.array(owner, "<u4"),
        layers=np.strings.encode(layers),
        entities=np.array([name.encode() for name in numbers]),
    )


def _depth_map(projection: Projection) -> tuple[Any, float]:
    """Return a view's depths as 16-bit values, and the metres of one step."""
    is_seen = projection.owner >= 0
    depth = np.where(is_seen, projection.depth, 0).clip(0)
    step = FINEST_DEPTH_STEP * max(math.ceil(depth.max() / FINEST_DEPTH_STEP / (MOST_IN_MASK - 1)), 1)
    return (np.rint(depth / step) + is_seen).astype(">u2"), step
