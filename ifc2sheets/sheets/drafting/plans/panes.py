"""What a plan adds to a modelled window: a line for missing glass, and the lines of a style's symbol."""

import numpy as np
import shapely

from ...display import Layer
from ..sheet_draft import SheetDraft

THICKEST_PANE = 0.05  # metres; a window that is one thicker piece is a plain block
BLOCK_SHARE = 0.95  # of its box, that such a block fills
FRAME_SHARE = 0.5  # of its width; where its pieces span less, it is a bare frame
SILL_REACH = 0.06  # metres, by which a sill stands out from the wall and past the jambs


def draw_missing_panes(draft: SheetDraft) -> None:
    """Draw a line along the middle of each window on a plan that is a plain block or a bare frame."""
    model, camera = draft.model, draft.view.camera
    for number, faces in draft.cut_openings.items():
        if model.category[number] != "window":
            continue
        opening = model.openings[number]
        axes = np.array([opening.along, opening.across])
        corners, face = shapely.get_coordinates(faces, return_index=True)
        local = camera.to_frame(corners)[:, :2] @ axes.T
        low, high = local.min(0), local.max(0)
        width, depth = high - low
        is_block = len(faces) == 1 and faces[0].area > BLOCK_SHARE * width * depth and depth > THICKEST_PANE
        starts = np.searchsorted(face, np.arange(len(faces)))
        spans = np.maximum.reduceat(local[:, 0], starts) - np.minimum.reduceat(local[:, 0], starts)
        if is_block or spans.sum() < FRAME_SHARE * width:
            pane = draft.place(np.array([(low[0], low[1] + depth / 2), (high[0], low[1] + depth / 2)]) @ axes)
            draft.content.stroke(Layer.GLAZING, draft.style.pens.glazing, pane, entity=model.drawn[number].entity_id)


def draw_window_symbols(draft: SheetDraft) -> None:
    """Close each cut window's gap along both faces of the wall, and add a sill outside, where the style says so."""
    symbol, model, wall_cut = draft.style.habits.windows, draft.model, draft.view.wall_cut
    if symbol == "modelled" or wall_cut is None:
        return
    for number, gap in wall_cut.gaps.items():
        if model.category[number] != "window" or number not in draft.cut_openings:
            continue
        corners, (behind, ahead) = gap.corners(), model.openings[number].room_sides
        paths = [corners[:2], corners[2:]]
        if symbol == "sill" and behind != ahead:
            along, across = gap.width / 2 + SILL_REACH, gap.depth / 2
            sill = np.array([(-along, 0), (-along, SILL_REACH), (along, SILL_REACH), (along, 0)]) + np.array(
                [0, across]
            )
            paths.append(gap.centre + sill * (1, 1 if behind else -1) @ gap.axes)
        entity = model.drawn[number].entity_id
        draft.content.stroke(Layer.GLAZING, draft.style.pens.glazing, *map(draft.place, paths), entity=entity)
