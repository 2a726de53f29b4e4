"""The size and the resolution of each drawing's image."""

import math
from dataclasses import replace

import numpy as np

from ifc2sheets.arrays import Floats
from ifc2sheets.errors import InputError
from ifc2sheets.model.model import Model
from ifc2sheets.projection.camera import Camera
from ifc2sheets.sheets.fitting.choosing import plan_set, usual_scale
from ifc2sheets.sheets.layout.placing import sheet_margins
from ifc2sheets.sheets.layout.set_plan import DrawingExtent, SetPlan
from ifc2sheets.sheets.margins import PLAN_IMAGE, UPRIGHT_IMAGE
from ifc2sheets.sheets.paper import Paper
from ifc2sheets.sheets.views import PlannedView

from .options import BuildOptions

LEAST_LONG_SIDE = 2000  # pixels
LEAST_PIXELS_PER_MM = 6  # of paper, for the smallest lettering to be legible
MOST_LONG_SIDE = 20_000
MOST_PIXELS = 160_000_000
# For small openings and for lettering, the resolution rises up to these, which keep a large building's images usable.
MOST_PIXELS_PER_METRE_FOR_OPENINGS, MOST_USABLE_PIXELS = 100, 40_000_000
PIXEL_SLACK = 1.07  # so that no verdict hangs on where the pixels' edges fall
FACING = 0.9  # the cosine above which an opening faces the viewer


def at_largest_scale(model: Model, imperial: bool) -> Model:
    """Return the model with its site cropped, if garden walls would otherwise cost the building its usual scale."""

    def scale_of(box: Floats) -> int:
        x, y, z = np.ptp(box, axis=0).tolist()
        sizes = (("plan", (x, y)), ("elevation", (x, z)), ("section", (y, z)))
        return usual_scale([DrawingExtent(kind, kind, "", size, sheet_margins(kind)) for kind, size in sizes], imperial)

    if (model.own.box == model.extent).all() or scale_of(model.own.box) == scale_of(model.extent):
        return model
    return model.without_site()


def frame_views(
    model: Model, views: list[PlannedView], options: BuildOptions, imperial: bool
) -> tuple[list[PlannedView], SetPlan]:
    """Give each view its sheet and its image."""
    boxes = [model.box_along(view.camera.axes, with_swings=view.kind == "plan") for view in views]
    drawings = [
        DrawingExtent(
            view.drawing_id,
            view.kind,
            view.title,
            tuple(np.ptp(box, axis=0)[:2].tolist()),
            sheet_margins(view.kind, bool(model.grids)),
        )
        for view, box in zip(views, boxes, strict=True)
    ]
    plan = plan_set(drawings, imperial, options.scales, options.paper)
    framed = [
        replace(
            view,
            camera=_camera(model, view, box, plan.paper_for(view.kind), options),
            sheet=plan.sheet_of(view.drawing_id).number,
        )
        for view, box in zip(views, boxes, strict=True)
    ]
    return framed, plan


def _camera(model: Model, view: PlannedView, box: Floats, paper: Paper, options: BuildOptions) -> Camera:
    margins = np.array(PLAN_IMAGE if view.kind == "plan" else UPRIGHT_IMAGE) / paper.per_metre
    low, high = box[0, :2] - margins[:2], box[1, :2] + margins[2:]
    size = high - low
    usable = min(math.sqrt(MOST_USABLE_PIXELS / size.prod()), MOST_LONG_SIDE / size.max() - 1)
    ceiling = min(MOST_PIXELS_PER_METRE_FOR_OPENINGS, usable)
    needs = _needs_of_openings(model, view, options)
    wanted = (
        options.pixels_per_metre,
        LEAST_LONG_SIDE / size.max(),
        min(LEAST_PIXELS_PER_MM * paper.per_metre, usable),
        needs[needs <= ceiling].max(initial=0),
    )
    scale = math.ceil(round(max(wanted), 6))
    width, height = np.ceil((size * scale).round(6)).astype(int).tolist()
    if max(width, height) > MOST_LONG_SIDE or width * height > MOST_PIXELS:
        raise InputError(
            f"{view.title} spans {box[1, 0] - box[0, 0]:,.0f} × {box[1, 1] - box[0, 1]:,.0f} m and would be "
            f"{width:,} × {height:,} pixels, past the limit of {MOST_LONG_SIDE:,} a side and {MOST_PIXELS:,} in all"
        )
    return Camera(view.camera.axes, np.array([*low, view.camera.corner[2]]), view.camera.far, scale, width, height)


def _needs_of_openings(model: Model, view: PlannedView, options: BuildOptions) -> Floats:
    """Return the pixels per metre at which each window and door of a view is large enough to be strict-visible."""
    if view.wall_cut is not None:
        sizes = [(gap.width, gap.depth) for gap in view.wall_cut.gaps.values()]
    else:
        facing = (each for each in model.openings.values() if abs(each.across @ view.camera.axes[2, :2]) > FACING)
        sizes = [(opening.width, opening.height) for opening in facing]
    short, long = np.sort(np.array(sizes).reshape(-1, 2), axis=1).T + 1e-9
    needs: Floats = PIXEL_SLACK * np.maximum(options.min_length / long, 2 * options.min_inset / short).round(3)
    return needs
