"""Putting one drawing together. What is drawn earlier has the first choice of places for its labels."""

import numpy as np

from ...arrays import Floats, Shape
from ..display import DisplayList, Layer
from ..views import PlannedView
from .backing import back_crossed_texts
from .dimensions.chains import draw_chains
from .dimensions.figures import settle_figures
from .dimensions.heights import draw_sills_and_heads
from .dimensions.levels import draw_levels
from .dimensions.named_heights import draw_named_heights
from .dimensions.plan_dimensions import dimension_plan
from .dimensions.slopes import draw_slope_arrows, draw_slope_triangles
from .dimensions.spot_levels import draw_floor_levels
from .dimensions.strings import take_figure, take_line
from .dimensions.wall_faces import wall_faces
from .grids import draw_grids
from .labels import around
from .linework import draw_building
from .patterns.cut_faces import draw_cut_faces
from .patterns.floors import find_floors
from .patterns.shadows import draw_shadows
from .patterns.surfaces import SeenSurface, draw_surfaces, find_surfaces
from .plans.doors import draw_doors
from .plans.marks import draw_view_marks
from .plans.notes import draw_plan_notes, draw_section_notes
from .plans.overhead import draw_overhead
from .plans.panes import draw_missing_panes, draw_window_symbols
from .plans.room_labels import label_rooms
from .plans.stairs import draw_stair_arrows
from .sheet_draft import SheetDraft
from .tags import tag_openings
from .typefaces import set_typeface
from .upright.earth import NO_EARTH, draw_earth, find_earth
from .upright.hinges import draw_hinge_marks
from .upright.notes import draw_notes

ANCHOR_CLEARANCE = 0.5  # millimetres


def compose_drawing(
    draft: SheetDraft, views: list[PlannedView], rooms: dict[int, Shape], anchors: Floats, for_sheet: bool = True
) -> None:
    """Draw one view: all of it for a sheet, or else what its question image shows.

    `rooms` are regions in view space; labels keep off `anchors`, which are pixels.
    """
    for anchor in (anchors * draft.per_pixel).tolist():
        draft.labels.take(around(anchor, ANCHOR_CLEARANCE))
    surfaces, buried = draw_fabric(draft, rooms)
    dimensioned = _annotate_for_questions(draft, rooms)
    # What follows is not on the question image, so it comes last and moves nothing that is.
    draw_grids(draft)  # only the bubbles are labels; the lines are on the question image too
    if for_sheet:
        draw_view_marks(draft, views, dimensioned)
        _annotate_for_sheets(draft, rooms, surfaces, buried)
    draft.content.keep(draft.style.shows)
    back_crossed_texts(draft.content)
    set_typeface(draft.content, draft.style.habits)


def draw_fabric(draft: SheetDraft, rooms: dict[int, Shape]) -> tuple[list[SeenSurface], Shape]:
    """Draw the building itself. Return the surfaces that show, and where it is buried."""
    earth, replaced = NO_EARTH, np.zeros(len(draft.projection.strokes.owner), bool)
    surfaces: list[SeenSurface] = []
    with draft.optional("the ground"):
        earth = find_earth(draft, rooms)
        draw_earth(draft, earth)
    with draft.optional("the patterns of facades, roofs and floors"):
        surfaces = find_surfaces(draft, earth.buried) + find_floors(draft)
        draw_surfaces(draft, surfaces)
    with draft.optional("the shadows"):
        draw_shadows(draft, earth.buried)
    with draft.optional("the doors' symbols"):
        replaced = draw_doors(draft)
    draw_cut_faces(draft)
    draw_building(draft, replaced, earth.buried)
    if draft.view.level is not None:
        draw_missing_panes(draft)
        draw_window_symbols(draft)
        with draft.optional("what is overhead"):
            draw_overhead(draft)
        with draft.optional("the stairs' arrows"):
            draw_stair_arrows(draft)
    return surfaces, earth.buried


def _annotate_for_questions(draft: SheetDraft, rooms: dict[int, Shape]) -> Floats:
    """Write names, dimensions and levels, and return the box that the dimensions stand around."""
    if draft.kept_notes:
        draft.labels.write(*(text for text in draft.kept_notes.texts if text.layer is Layer.ROOMS))
    else:
        label_rooms(draft, rooms)  # first, because the targets say which names fit, and must not depend on the style
    if draft.view.kind != "plan":
        draw_levels(draft)
        return draft.building
    faces = wall_faces(draft)
    dimensioned = dimension_plan(draft, faces)
    if draft.kept_notes:
        _repeat_room_dimensions(draft, draft.kept_notes)
    elif draft.view.level is not None:
        draw_chains(draft, faces, rooms)
    settle_figures(draft)
    return dimensioned


def _repeat_room_dimensions(draft: SheetDraft, notes: DisplayList) -> None:
    for dimension in (each for each in notes.dimensions if each.layer is Layer.INTERIOR_DIMENSIONS):
        draft.content.dimensions.append(dimension)
        take_line(draft, *map(tuple, dimension.ends.tolist()))
        if dimension.figure:
            take_figure(draft, dimension.figure)


def _annotate_for_sheets(
    draft: SheetDraft, rooms: dict[int, Shape], surfaces: list[SeenSurface], buried: Shape
) -> None:
    if draft.view.kind != "plan":  # before the tags, which have more places to go to than a clear height has
        with draft.optional("the named heights"):
            draw_named_heights(draft, rooms)
    if draft.style.shows(Layer.NUMBERS):
        tag_openings(draft)
    if draft.view.level is not None:
        with draft.optional("the floor's level"):
            draw_floor_levels(draft, rooms)
        with draft.optional("the notes of stairs and fixtures"):
            draw_plan_notes(draft, surfaces)
    elif draft.view.kind == "plan":
        draw_slope_arrows(draft, surfaces)
    else:
        draw_sills_and_heads(draft)
        draw_slope_triangles(draft)
        draw_slope_arrows(draft, surfaces)
        with draft.optional("the hinge marks"):
            draw_hinge_marks(draft, surfaces)
        with draft.optional("the notes of materials"):
            draw_notes(draft, buried)
            if draft.view.kind == "section":
                draw_section_notes(draft)
