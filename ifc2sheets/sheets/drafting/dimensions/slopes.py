"""Roof slopes: an arrow down each plane of a roof plan, and a triangle over each plane that is seen edge-on."""

import numpy as np
import shapely

from ....arrays import Bools, Floats, groups
from ....projection.mesh import area_vectors, lengths
from ...display import Layer, Text, perpendicular
from ...lettering import CAP_HEIGHT, text_box, text_width
from ..free_places import LabelArea
from ..labels import box_of
from ..patterns.surfaces import NORMAL_STEPS, SeenSurface, visible_faces
from ..sheet_draft import SheetDraft
from .strings import LIFT

FLATTEST, STEEPEST = np.radians([1, 80])
NEARLY_FLAT = 0.1  # of rise over run
EDGE_ON = 0.002  # the cosine between a roof and the view, below which its slope shows at its true angle
LEAST_SHARE = 0.12  # of the sloping roof that shows; a smaller plane is a facet of a curve, or a small dormer
ON_THE_ROOF = 0.05  # metres
# Millimetres on paper.
ARROW, ARROW_HEAD = 9.0, 1.8
TRIANGLE, ABOVE_ROOF = 6.0, 1.8
SHORTEST_SLOPE = 15.0
INTO_ROOF = 0.4
FACES_TRIED = 16  # of each plane, the largest
PLACES_TRIED = (0.5, 0.3, 0.7)  # along each of their edges
UP_AND_RIGHT = (1, -1.1)  # the side of an arrow on which its figure goes; uneven, so that 45° is no tie


def slope_text(normal: Floats, imperial: bool) -> str:
    """Return a plane's slope as inches of rise in a foot, as degrees, or as a percentage if it is nearly flat."""
    rise = float(np.hypot(normal[0], normal[1]) / abs(normal[2]))
    if imperial:
        return f"{round(rise * 48) / 4:g}:12"
    return f"{round(rise * 100, 1):g}%" if rise < NEARLY_FLAT else f"{round(np.degrees(np.arctan(rise)), 1):g}°"


def _is_sloping(up: Floats) -> Bools:
    is_sloping: Bools = (up < np.cos(FLATTEST)) & (up > np.cos(STEEPEST))
    return is_sloping


def draw_slope_arrows(draft: SheetDraft, surfaces: list[SeenSurface]) -> None:
    """Point down each sloping plane of a roof plan, or each that faces the viewer. A curve has no one slope."""
    size, roofs, camera = draft.style.lettering.dimension, draft.model.roofs, draft.view.camera
    for surface in (surface for surface in surfaces if _is_sloping(surface.normal[2])):
        down = surface.normal[:2] * (1, -1) / np.hypot(*surface.normal[:2])
        if draft.view.kind != "plan":
            if abs(surface.normal @ camera.axes[0]) > EDGE_ON or surface.normal @ camera.axes[2] > 0:
                continue
            down = np.array([0.0, 1.0])
        text = slope_text(surface.normal, draft.paper.imperial)
        text_half = np.array([text_width(text, size), size]) / 2
        side = perpendicular(down) * (1 if perpendicular(down) @ UP_AND_RIGHT > 0 else -1)
        aside = side * (np.abs(side) @ text_half + 1)
        half = np.maximum(np.abs(down) * ARROW / 2, np.abs(aside) + text_half) + 0.5
        areas = shapely.area(surface.polygons)
        for polygon in surface.polygons[areas > LEAST_SHARE * areas.sum()]:
            if (place := LabelArea(draft, polygon).free_place(half, may_cross=True)) is None:
                continue
            column, row = (place.centre / draft.per_pixel).astype(int)
            point = (
                np.append(place.centre / draft.per_metre, draft.projection.depth[row, column]) + camera.corner
            ) @ camera.axes
            (face,), (z,) = roofs.top_at(point[None, :2])
            if draft.view.kind != "plan" and not abs(z - point[2]) < ON_THE_ROOF:
                continue  # another roof lies above it
            if face < 0 or roofs.is_curved[face] or not _is_sloping(roofs.normals[face, 2]):
                continue
            figure = slope_text(roofs.normals[face], draft.paper.imperial)  # one surface may hold near slopes
            tip, (x, y) = place.centre + down * ARROW / 2, place.centre + aside
            barbs = tip - down * ARROW_HEAD + np.outer((1, -1), side) * ARROW_HEAD / 4
            draft.content.stroke(Layer.SLOPES, draft.style.pens.mark, np.array([tip - down * ARROW, tip]))
            draft.content.fill(Layer.SLOPES, 0, np.vstack([tip, barbs]))
            draft.labels.write(Text(Layer.SLOPES, figure, x, y + size * CAP_HEIGHT / 2, size))
            draft.labels.take(box_of([place.centre - half, place.centre + half]))


def draw_slope_triangles(draft: SheetDraft) -> None:
    """Give the slope of each roof whose upper edge shows against the sky, or against something else."""
    model, camera, shown = draft.model, draft.view.camera, draft.projection.shown.component
    is_roof = model.of("roof")
    faces = visible_faces(draft, np.flatnonzero(np.isin(model.scene.owner, shown[is_roof[shown]])))
    triangles = faces.points[faces.corners]
    areas = area_vectors(triangles)
    sizes = lengths(areas)
    normals = areas / np.maximum(sizes, 1e-12)[:, None] * np.where(areas[:, 1:2] > 0, -1, 1)  # upward, where y is down
    rows = np.flatnonzero((np.abs(normals[:, 2]) < EDGE_ON) & _is_sloping(-normals[:, 1]))
    total, is_roof = sizes[rows].sum(), np.append(is_roof, False)
    for _, members in groups(np.rint(np.arcsin(normals[rows, 0]) * 4 * NORMAL_STEPS).astype(int)):
        plane = rows[members]
        if sizes[plane].sum() < LEAST_SHARE * total:
            continue
        plane = plane[np.argsort(-sizes[plane], kind="stable")[:FACES_TRIED]]
        middle = (triangles[plane[0]].mean(0) + camera.corner) @ camera.axes
        if model.roofs.is_curved[model.roofs.top_at(middle[None, :2])[0]].any():
            continue
        up = normals[plane[0], :2]
        corners = triangles[plane, :, :2] * draft.per_metre
        ends = np.take_along_axis(corners, np.argsort(corners[:, :, 0], axis=1)[:, [0, 2], None], axis=1)
        ends = ends[np.hypot(*(ends[:, 1] - ends[:, 0]).T) > SHORTEST_SLOPE]
        places = np.concatenate([ends[:, 0] + share * (ends[:, 1] - ends[:, 0]) for share in PLACES_TRIED])
        is_top = (
            is_roof[draft.owner_at(places - up * INTO_ROOF)] & ~is_roof[draft.owner_at(places + up * ABOVE_ROOF / 2)]
        )
        places = places[is_top]
        text = slope_text(normals[plane[0]] @ camera.axes, draft.paper.imperial)
        for place in places[np.argsort(-(places @ up).round(), kind="stable")]:
            if _triangle(draft, place + up * ABOVE_ROOF, up, text):
                break


def _triangle(draft: SheetDraft, middle: Floats, up: Floats, text: str) -> bool:
    """Draw a right triangle whose long side follows the roof, if there is room for it."""
    along = perpendicular(up) * TRIANGLE / 2
    high, low = sorted((middle - along, middle + along), key=lambda point: point[1])
    corner, size = np.array([low[0], high[1]]), draft.style.lettering.dimension
    label = Text(Layer.SLOPES, text, (corner[0] + high[0]) / 2, corner[1] - LIFT, size)
    outline = np.array([high, corner, low, high])
    shapes = np.array([shapely.Polygon(outline), shapely.box(*text_box(label))])
    if draft.crossings(shapes).any() or not (
        draft.labels.is_free(box_of(outline)) and draft.labels.write_first_free([label])
    ):
        return False
    draft.content.stroke(Layer.SLOPES, draft.style.pens.note, outline)
    draft.labels.take(box_of(outline))
    return True
