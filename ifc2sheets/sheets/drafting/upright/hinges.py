"""The hinge marks of sashes and door leaves: two dashed lines that meet at the side on which one hangs."""

import numpy as np
import shapely

from ....arrays import Floats, Shape, Shapes
from ....model.contents import Sashes
from ....model.openings.opening import Opening
from ...display import Layer
from ..patterns.cut_faces import polygons_in
from ..patterns.surfaces import GLASS, SeenSurface
from ..sheet_draft import SheetDraft

# For each IfcWindowPanelOperationEnum value, the ways from a sash's middle to its hinges: along its own x, and down.
HINGES = {
    "SIDEHUNGLEFTHAND": [(-1, 0)],
    "SIDEHUNGRIGHTHAND": [(1, 0)],
    "TILTANDTURNLEFTHAND": [(-1, 0), (0, 1)],
    "TILTANDTURNRIGHTHAND": [(1, 0), (0, 1)],
    "TOPHUNG": [(0, -1)],
    "BOTTOMHUNG": [(0, 1)],
}
ORDERS = (("LEFT", "MIDDLE", "RIGHT"), ("TOP", "MIDDLE", "BOTTOM"))  # along those two axes
WHOLLY_IN_VIEW = 0.9
SQUARE_ON = 0.9  # the cosine between a window's width and the paper's
RECTANGULAR = 0.95  # the share of its box that a sash fills
HIGHEST_LEAF, DOOR_HEAD = 2.6, 0.05  # metres; a higher door may have a fanlight, and nothing tells where its leaf ends
DASH = (1.2, 0.7)  # millimetres


def draw_hinge_marks(draft: SheetDraft, surfaces: list[SeenSurface]) -> None:
    """Mark the sashes of each window that faces the viewer, where its panes match the panels that the model states."""
    model, shown = draft.model, draft.projection.shown
    glass = next((each.polygons for each in surfaces if each.kind == GLASS), None)
    if not draft.style.shows(Layer.HINGES):
        return
    panes, pen = shapely.STRtree([] if glass is None else glass), draft.style.pens.swing._replace(dash=DASH)
    is_whole = (draft.in_view > WHOLLY_IN_VIEW) & ~shown.is_cut & model.scene.opening[shown.component]
    for row in np.flatnonzero(is_whole).tolist():
        product, entity = model.products[shown.component[row]], model.drawn[shown.component[row]].entity_id
        if marks := _leaf_marks(draft, model.openings[shown.component[row]]):
            draft.content.stroke(Layer.HINGES, pen, *marks, entity=entity)
        if glass is None or product.sashes is None or product.placement is None:
            continue
        own_x = (model.frame.axes @ product.placement[:3, :3] @ product.sashes.mapping)[:, 0]
        rightward = float(draft.view.camera.axes[0] @ own_x / np.linalg.norm(own_x))
        if abs(rightward) < SQUARE_ON:
            continue
        region, flip = draft.from_pixels(shown.region[row]), np.array([np.sign(rightward), 1])
        own = polygons_in(shapely.intersection(glass[panes.query(region, "intersects")], region))
        for operation, sash in _matched(product.sashes, own, flip):
            low, high = np.reshape(sash.bounds, (2, 2))
            for way in np.reshape(HINGES.get(operation, []), (-1, 2)) * flip if _is_rectangle(sash) else ():
                corners = np.array([way[::-1] - way, way, -way[::-1] - way])
                path = (low + high) / 2 + corners * (high - low) / 2
                draft.content.stroke(Layer.HINGES, pen, path, entity=entity)


def _leaf_marks(draft: SheetDraft, door: Opening) -> list[Floats]:
    """Return the mark of each shut leaf of a swinging door that faces the viewer."""
    if not (door.hung and door.operation and "SWING" in (door.operation.kind or "")) or door.ajar:
        return []
    if door.height > HIGHEST_LEAF or abs(door.along @ draft.view.camera.axes[0, :2]) < SQUARE_ON:
        return []
    bottom, top, marks = draft.y_of(door.bottom), draft.y_of(door.top - DOOR_HEAD), []
    for leaf in door.hung.leaves:
        hinge, edge = draft.place(door.hung.placed(leaf.hinge + np.array([(0, 0), (leaf.reach, 0)])))[:, 0]
        marks.append(np.array([(edge, top), (hinge, (top + bottom) / 2), (edge, bottom)]))
    return marks


def _is_rectangle(sash: Shape) -> bool:
    return bool(sash.convex_hull.area > RECTANGULAR * sash.envelope.area)


def _matched(sashes: Sashes, panes: Shapes, flip: Floats) -> list[tuple[str, Shape]]:
    """Return each panel's operation with its glass, or nothing where it cannot be told which is which."""
    if len(sashes.panels) == 1 and len(panes):
        return [(sashes.panels[0][0], shapely.multipolygons(panes))]
    operations = {position: operation for operation, position in sashes.panels}
    if not len(panes) == len(operations) == len(sashes.panels):
        return []
    middles = shapely.get_coordinates(shapely.centroid(panes)) * flip
    for axis, order in enumerate(ORDERS):
        if operations.keys() <= set(order) and np.ptp(middles, axis=0).argmax() == axis:
            in_order = [operations[position] for position in order if position in operations]
            return list(zip(in_order, panes[np.argsort(middles[:, axis])], strict=True))
    return []
