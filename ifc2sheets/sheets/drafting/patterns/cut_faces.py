"""Filling what a view cuts of the structure, layer by layer and material by material."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from ....arrays import Floats, Shape, Shapes, groups, object_array
from ....projection.project import Projection, Scene
from ....projection.tolerances import SNAP
from ...display import Fill, Hatch, Layer, Lines, Swatch
from ...materials import PLAIN, legend_name, material_kind
from ..build_ups import BuildUp
from ..sheet_draft import SheetDraft

THINNEST_LAYER = 0.35  # millimetres on paper; the lines on its two sides would fill a thinner one
LEAST_OVERLAP = 0.005  # metres, each way, for two cut faces to count as overlapping
LEAST_TILT = 0.2  # the sine between the cut and a part's layers; flatter, the cut runs inside one layer
FAR = 1e3  # metres, beyond any cut face
OPENING = ""  # in place of a kind of material, for a window or door that lies within the structure


def poche(projection: Projection, scene: Scene) -> Shape:
    """Return all cut structure as one shape in view space, less the windows and doors that lie in it."""
    polygons, owner = projection.caps.polygons, projection.cap_owner
    merged = _merged(polygons[scene.structure[owner]])
    openings = polygons[scene.opening[owner]]
    shapely.prepare(merged)
    sunk = shapely.contains(merged, shapely.point_on_surface(openings))
    if sunk.any():
        merged = shapely.difference(merged, shapely.union_all(openings[sunk], grid_size=SNAP), grid_size=SNAP)
    return shapely.MultiPolygon(list(polygons_in(_within_image(merged, projection))))


def polygons_in(shapes: Shape | Shapes) -> Shapes:
    """Return the polygons of some shapes, without the lines and points that overlays leave."""
    parts: Shapes = shapely.get_parts(shapes)
    return parts[np.flatnonzero(shapely.area(parts) > 0)]


def _merged(polygons: Shapes) -> Shape:
    """Return polygons as one shape with no hairlines between them. Snapping once at the end costs far less."""
    return shapely.set_precision(shapely.disjoint_subset_union_all(polygons), SNAP)


def _within_image(shapes: Shape | Shapes, projection: Projection) -> Shape | Shapes:
    size = np.array([projection.camera.width, projection.camera.height]) / projection.camera.pixels_per_metre
    boxes = shapely.bounds(shapes).reshape(-1, 4)
    is_outside = (boxes[:, :2] < 0).any() or (boxes[:, 2:] > size).any()
    return shapely.intersection(shapes, shapely.box(0, 0, *size)) if is_outside else shapes


def draw_cut_faces(draft: SheetDraft) -> None:
    """Fill the poché, and draw a fine line where one material meets another."""
    if draft.poche.is_empty:
        return
    style, content, whole = draft.style, draft.content, shapely.get_parts(draft.cut_structure)
    areas = {PLAIN: whole}
    with draft.optional("the hatches of its materials"):
        areas = _areas_by_kind(draft)
    # One fill under all, so that no white hairline shows between two materials.
    commonest = next(iter(areas), PLAIN)
    ground = style.cut[commonest]
    content.paint(Layer.CUT_FILL, Swatch(ground._replace(pattern=None), style.pens.cut_pattern), whole)
    for kind, polygons in areas.items():
        infill = style.cut[kind]
        content.legend[f"{legend_name(kind)}, cut"] = Swatch(infill, style.pens.cut_pattern)
        if infill.tone != ground.tone:
            content.fills.append(Fill(Layer.CUT_FILL, infill.tone, polygons))
        if infill.pattern:
            content.hatches.append(Hatch(Layer.CUT_PATTERNS, style.pens.cut_pattern, infill.pattern, polygons))
        if kind != commonest:  # its neighbours' outlines are all that it needs
            content.lines.append(Lines(Layer.CUT_PATTERNS, style.pens.cut_pattern, _outlines(polygons)))


def _outlines(polygons: Shapes) -> Shapes:
    lines: Shapes = shapely.get_parts(shapely.boundary(polygons))
    return lines


def _areas_by_kind(draft: SheetDraft) -> dict[str, Shapes]:
    """Return, on paper, the polygons of each kind of material that the style tells apart.

    The kind with the longest outline comes first. It is not outlined or filled, so its pieces are not merged.
    """
    model, caps, owner = draft.model, draft.projection.caps, draft.projection.cap_owner
    is_plan = draft.view.kind == "plan"
    is_filled = model.scene.structure & ~model.of("stair", "ramp") if is_plan else model.scene.structure
    rows = np.flatnonzero(is_filled[owner])
    pieces: list[tuple[str, Shape]] = []
    for part, faces in groups(caps.part[rows]):
        polygons = caps.polygons[rows[faces]]
        if is_plan and model.category[model.scene.owner[part]] == "roof":  # in layers, it would read as a wall
            pieces += [("roof", polygon) for polygon in polygons]
        else:
            pieces += _in_layers(draft, draft.build_ups[part], polygons)
    if len(kinds := {kind for kind, _ in pieces}) < 2:
        return {kind: shapely.get_parts(draft.cut_structure) for kind in kinds}
    openings = [(OPENING, polygon) for polygon in caps.polygons[model.scene.opening[owner]]]
    kept = _without_overlaps(openings + pieces)[len(openings) :]
    polygons, source = shapely.get_parts(object_array([shape for _, shape in kept]), return_index=True)
    is_face = shapely.area(polygons) > 0
    names, of_kind = np.unique(np.array([kind for kind, _ in kept])[source[is_face]], return_inverse=True)
    polygons, areas = polygons[is_face], dict[str, Shapes]()
    for number in np.argsort(-np.bincount(of_kind, shapely.length(polygons)), kind="stable").tolist():
        own = polygons[of_kind == number]
        if len(own := polygons_in(_within_image(_merged(own) if areas else own, draft.projection))):
            areas[str(names[number])] = draft.scaled(own)
    return areas


def _in_layers(draft: SheetDraft, build_up: BuildUp, polygons: Shapes) -> Iterator[tuple[str, Shape]]:
    """Split one part's cut faces into the layers that the scale can show."""
    camera, kinds, faces = draft.view.camera, [_drawn_kind(draft, build_up.core)], list[float]()
    if not build_up.layers:
        yield from ((kinds[0], polygon) for polygon in polygons)
        return
    gradient = camera.axes[:2] @ build_up.normal
    if (tilt := math.hypot(*gradient)) > LEAST_TILT:
        places = (build_up.faces - camera.corner @ camera.axes @ build_up.normal) / tilt
        kinds, faces = _visible_layers(draft, build_up.layers, places.tolist()) or (kinds, faces)
    if len(kinds) == 1:
        yield from ((kinds[0], polygon) for polygon in polygons)
        return
    bands = _bands(gradient / tilt, np.array([faces[0] - FAR, *faces, faces[-1] + FAR]))
    for kind, shapes in zip(kinds, shapely.intersection(bands[:, None], polygons), strict=True):
        yield from ((kind, shape) for shape in shapes)


def _drawn_kind(draft: SheetDraft, name: str) -> str:
    kind = material_kind(name)
    return kind if kind in draft.style.cut else PLAIN


def _visible_layers(
    draft: SheetDraft, names: tuple[str, ...], places: list[float]
) -> tuple[list[str], list[float]] | None:
    """Return the kinds of the layers that are thick enough to draw, and the places between them."""
    kinds: list[str] = []
    between, last_end = [], 0.0
    for name, start, end in zip(names, places, places[1:], strict=False):
        if (end - start) * draft.per_metre < THINNEST_LAYER:
            continue
        if (kind := _drawn_kind(draft, name)) not in kinds[-1:]:
            between.append((last_end + start) / 2)
            kinds.append(kind)
        last_end = end
    return (kinds, between[1:]) if kinds else None


def _bands(across: Floats, places: Floats) -> Shapes:
    """Return long strips side by side, whose edges lie at these distances from the origin along `across`."""
    along = np.array([-across[1], across[0]]) * FAR
    starts, ends = np.outer(places[:-1], across), np.outer(places[1:], across)
    strips: Shapes = shapely.polygons(np.stack([starts - along, starts + along, ends + along, ends - along], axis=1))
    return strips


def _without_overlaps(pieces: list[tuple[str, Shape]]) -> list[tuple[str, Shape]]:
    """Where two materials overlap, as a wall that runs into a slab does, keep the one that comes first."""
    kinds, shapes = np.array([kind for kind, _ in pieces]), object_array([shape for _, shape in pieces])
    later, earlier = shapely.STRtree(shapes).query(shapes)
    boxes = shapely.bounds(shapes)
    shared = np.minimum(boxes[later, 2:], boxes[earlier, 2:]) - np.maximum(boxes[later, :2], boxes[earlier, :2])
    clashes = (earlier < later) & (kinds[earlier] != kinds[later]) & (shared.min(1) > LEAST_OVERLAP)
    result = list(pieces)
    for number, pairs in groups(later[clashes]):
        covering = shapely.union_all(polygons_in(shapes[earlier[clashes][pairs]]), grid_size=SNAP)
        covered = shapely.multipolygons(polygons_in(shapes[number]))
        result[number] = pieces[number][0], shapely.difference(covered, covering, grid_size=SNAP)
    return result
