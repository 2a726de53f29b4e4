"""Tones and patterns on what a view sees: glass, facades and roofs."""

import math
from collections import defaultdict
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import shapely

from ....arrays import Bools, Floats, Ints, Shape, Shapes, groups, object_array
from ....projection import raster
from ....projection.clip import Faces, clip, gather_faces
from ....projection.mesh import area_vectors, cross, lengths
from ....projection.regions import regions
from ....projection.tolerances import TOUCH
from ...display import UPRIGHT_AXES, Hatch, Layer, Swatch
from ...materials import FLOOR_KINDS, legend_name, material_kind
from ...style import WHITE, Infill, Pattern, Pen
from ..build_ups import CLADDINGS, MASONRY, UPRIGHT
from ..sheet_draft import SheetDraft
from .cut_faces import polygons_in

GLASS = "glass"
CLAD = ("wall", "chimney", "column", "footing", "covering")  # the categories whose upright faces get a pattern
COATS = ("plaster", "paint")  # most inner walls have one too, so only a facade shows it
ROOFED = ("roof", "covering")
FLAT = 0.9986  # the z of a unit normal 3° from upright; a flatter roof has no courses to draw
SIDE = 0.7  # the cosine between a face and its part's layers, above which it is a side and no edge
EDGE_ON = 0.1  # the cosine between a face and the view, below which its pattern would be a smear
NORMAL_STEPS = 50  # faces whose normals agree to one step in this many share a hatch
NARROWEST_PANE = 0.18  # metres; the faces of a frame are narrower
PANE = np.array([[(-1, 1, -1), (1, 1, -1), (1, 1, 1)], [(-1, 1, -1), (1, 1, 1), (-1, 1, 1)]])  # the back of a box
SMALLEST_AREA = 0.5  # square millimetres on paper
CLOSEST_LINES = 0.9  # millimetres on paper; closer ones print as a tone
CLOSEST_JOINTS = 1.05  # with closer courses, the joints across them are left out
ROOF_STEP = 2  # pixels
BAND_ROWS = 256  # painted at once, because a copy of all the view's depths would add a quarter to its memory


class SeenSurface(NamedTuple):
    """All that shows of one material, facing one way."""

    kind: str
    name: str  # of the material, or empty
    normal: Floats  # in the building's frame
    polygons: Shapes  # on paper
    along: tuple[float, float] = (1.0, 0.0)  # of a level surface: where its pattern's x axis goes


def visible_faces(draft: SheetDraft, parts: Ints) -> Faces:
    """Return the faces of some parts in view space, cut back to the depths that the view shows."""
    camera = draft.view.camera
    faces = gather_faces(draft.model.scene.mesh, parts, camera)
    faces, _ = clip(faces, faces.points[:, 2])
    return faces if camera.far is None else clip(faces, camera.far - faces.points[:, 2])[0]


def find_surfaces(draft: SheetDraft, buried: Shape) -> list[SeenSurface]:
    """Return the glass, the facades and the roofs that show above the ground."""
    model, scene, shown = draft.model, draft.model.scene, draft.projection.shown
    is_shown = np.zeros(len(model.drawn), bool)
    is_shown[shown.component] = True
    is_window = is_shown & model.of("window") & (draft.view.kind != "plan")
    is_clad = model.of(*ROOFED) if draft.view.kind == "plan" else model.of(*CLAD, *ROOFED)
    parts = np.flatnonzero(is_shown[scene.owner] & (model.part_is_glass | (is_window | is_clad)[scene.owner]))
    if not len(parts):
        return []
    faces = visible_faces(draft, parts)
    triangles = faces.points[faces.corners]
    areas = area_vectors(triangles)
    sizes = lengths(areas)
    facing = np.flatnonzero(np.abs(areas[:, 2]) > EDGE_ON * sizes)
    triangles, part, areas, sizes = triangles[facing], faces.part[facing], areas[facing], sizes[facing]
    owner, is_glass = scene.owner[part], model.part_is_glass[part]
    is_framed = is_window[owner]
    is_glass[is_framed] = _are_panes(triangles[is_framed], sizes[is_framed], owner[is_framed], is_glass[is_framed])
    labels, rows = np.where(is_glass, 0, -1).astype(np.int32), np.flatnonzero(~is_glass & ~is_framed)
    normals = areas[rows] / sizes[rows, None] * -np.sign(areas[rows, 2:])  # toward the viewer
    labels[rows], keys = _labelled(draft, part[rows], normals @ draft.view.camera.axes)

    unglazed = is_window.copy()
    unglazed[scene.owner[model.part_is_glass]] = False
    panes, regions_of = _missing_panes(draft, np.flatnonzero(unglazed)), defaultdict(list)
    # A pattern's lines end under the outlines, so its region need not be as exact as a tone's, and can cost far less.
    is_plain = np.array([draft.style.surfaces.get(kind, Infill()).tone == WHITE for kind, _, _ in keys])
    is_plain[0] = False
    whole = _in_one_pattern(draft, owner, labels, is_plain)
    for label, members in groups(whole[shown.component]):
        if label > 0:
            regions_of[label].append(draft.from_pixels(shown.region[members]))
    chosen = (labels >= 0) & (whole[owner] < 0)
    is_coarse = chosen & is_plain[labels] & model.of("roof")[owner]
    exact = np.vstack([triangles[chosen & ~is_coarse], panes])
    exact_labels = np.append(labels[chosen & ~is_coarse], np.zeros(len(panes), np.int32))
    for painted in ((exact, exact_labels, 1), (triangles[is_coarse], labels[is_coarse], ROOF_STEP)):
        for label, region in zip(*_regions_in_view(draft, *painted), strict=True):
            regions_of[label].append(object_array([region]))
    found = []
    for label, shapes in sorted(regions_of.items()):
        polygons = above_ground(shapely.get_parts(np.concatenate(shapes)), buried)
        if len(polygons := polygons[shapely.area(polygons) > SMALLEST_AREA]):
            found.append(SeenSurface(*keys[label], polygons))
    return found


def above_ground(polygons: Shapes, buried: Shape) -> Shapes:
    """Return the pieces of some polygons that the earth does not hide."""
    if buried.is_empty or not (is_low := shapely.intersects(buried, polygons)).any():
        return polygons
    return np.append(polygons[~is_low], polygons_in(shapely.difference(polygons[is_low], buried)))


def _are_panes(triangles: Floats, areas: Floats, owner: Ints, is_glass: Bools) -> Bools:
    """Tell which faces of windows are glass: those that are marked so, and the broad ones that cover those.

    Where none of a window's solids is marked, all its broad faces are its panes.
    """
    sides = triangles - triangles[:, (1, 2, 0)]
    broad = np.flatnonzero(
        ~is_glass & (4 * areas**2 > NARROWEST_PANE**2 * np.einsum("ijk,ijk->ij", sides, sides).max(1))
    )
    is_pane = is_glass.copy()
    for number, members in groups(owner[broad]):
        glass, middles = triangles[is_glass & (owner == number), :, :2], triangles[broad[members], :, :2].mean(1)
        is_over = ((middles > glass.min((0, 1))) & (middles < glass.max((0, 1)))).all(1) if len(glass) else True
        is_pane[broad[members]] = is_over
    return is_pane


def _missing_panes(draft: SheetDraft, windows: Ints) -> Floats:
    """Return, in view space, two triangles behind each window. They show only where one sees through empty sashes."""
    camera, panes = draft.view.camera, list[Floats]()
    for opening in (draft.model.openings[number] for number in windows.tolist()):
        if opening.upright and not opening.ajar and abs(ahead := opening.across @ camera.axes[2, :2]) > EDGE_ON:
            half = np.array([opening.width, np.sign(ahead) * opening.depth, opening.height]) / 2
            panes.append(camera.to_view(opening.centre + PANE * half @ opening.axes))
    found = np.reshape(panes, (-1, 3, 3))
    return np.asarray(found[found[:, :, 2].min(1) > 0])  # a section may cut a window


def _in_one_pattern(draft: SheetDraft, owner: Ints, labels: Ints, is_plain: Bools) -> Ints:
    """Return the label of each wall that shows one pattern all over, or -1. Its region then needs no painting."""
    shown, count = draft.projection.shown, len(draft.model.drawn)
    lowest, highest = np.full(count, len(is_plain), np.int32), np.full(count, -1, np.int32)
    np.minimum.at(lowest, owner, labels)
    np.maximum.at(highest, owner, labels)
    is_whole = (lowest == highest) & (highest > 0) & is_plain[highest] & draft.model.of("wall")
    is_whole[shown.component[shown.is_cut]] = False
    return np.where(is_whole, highest, -1)


def _labelled(draft: SheetDraft, part: Ints, normals: Floats) -> tuple[Ints, list[tuple[str, str, Floats]]]:
    """Return a number for each face, or -1, and each number's kind, material and normal. Number 0 is kept for glass."""
    keys: list[tuple[str, str, Floats]] = [(GLASS, "", np.zeros(3))]
    numbers: dict[tuple[object, ...], int] = {}
    steps = np.rint(normals * NORMAL_STEPS).astype(np.int64)
    planes = part * (4 * NORMAL_STEPS) ** 3 + steps @ (4 * NORMAL_STEPS) ** np.arange(3)
    _, first, plane = np.unique(planes, return_index=True, return_inverse=True)
    plane_labels = np.full(len(first), -1, np.int32)
    for index, row in enumerate(first.tolist()):
        normal = normals[row]
        if finish := _finish(draft, int(part[row]), normal):
            if (key := (finish, *steps[row].tolist())) not in numbers:
                numbers[key] = len(keys)
                keys.append((*finish, normal))
            plane_labels[index] = numbers[key]
    return plane_labels[plane], keys


def _finish(draft: SheetDraft, part: int, normal: Floats) -> tuple[str, str] | None:
    """Return the kind and the name of the material on a face, if it is a facade's or a roof's."""
    category, rise = draft.model.category[draft.model.scene.owner[part]], float(normal[2])
    if not (category in ROOFED and rise > UPRIGHT / 2) and (category not in CLAD or abs(rise) > UPRIGHT):
        return None
    name = draft.build_ups[part].finish_toward(normal, SIDE)
    kind = material_kind(name)
    if category in ROOFED and rise > UPRIGHT / 2:
        kind = "tile" if kind in MASONRY else kind  # in several languages one word means both brick and tile
        if kind in ("tile", "shingle", "metal") and normal[2] < FLAT:
            return kind, name
        is_wanted = draft.view.level is None or "roof" in draft.style.surfaces  # for its slope, or for its tone
        return ("roof", name) if category == "roof" and is_wanted else None
    is_clad = kind in (*CLADDINGS, "concrete", "timber") and kind in draft.style.surfaces
    if (kind == "metal" and category != "wall") or not (is_clad or draft.view.kind == "elevation"):
        return None
    maker = draft.model.part_makers[part]
    is_mixed = len(maker.materials) > 1 and draft.model.part_styles[part] != draft.build_ups[part].core
    is_side = abs(draft.build_ups[part].normal @ normal) > SIDE
    if draft.view.kind == "section" and (is_mixed or draft.build_ups[part].layers) and not is_side:
        return None  # its cladding does not run on indoors
    if is_clad:
        return kind, name
    kind = kind if kind in COATS and kind in draft.style.surfaces else "wall"
    return (kind, name) if kind in draft.style.surfaces else None


def _regions_in_view(draft: SheetDraft, in_view: Floats, labels: Ints, step: int) -> tuple[list[int], Shapes]:
    """Return the labels that show, and their regions on paper, by painting their faces against the view's depths.

    Of every `step` pixels, only the rows and columns that the faces touch are painted, closed up into a smaller image.
    """
    if not len(labels):
        return [], object_array([])
    depth, scale = draft.projection.depth[::step, ::step], draft.view.camera.pixels_per_metre / step
    centring = 0.5 - 0.5 / step  # so that each pixel has its middle where its depth was taken
    triangles = in_view * (scale, scale, 1) + (centring, centring, 0)
    columns, rows = (_close_up(triangles[:, :, axis], size) for axis, size in enumerate(depth.shape[::-1]))
    if not len(columns) or not len(rows):
        return [], object_array([])
    painted = _painted(triangles, labels, depth, rows, columns)
    if step == 1 and labels.any() and draft.view.kind != "plan":
        _keep_openings_clear(draft, painted, rows, columns)
    shown, shapes = regions(painted)
    # A stretch has a blank pixel at each end, so no corner lies where two stretches meet.
    shifts = [np.append(kept, kept[-1] + 1) - np.arange(len(kept) + 1) for kept in (columns, rows)]

    def opened(places: Floats) -> Floats:
        x, y = places.astype(int).T
        return np.asarray((places + np.column_stack([shifts[0][x], shifts[1][y]]) - centring) * step * draft.per_pixel)

    return shown.tolist(), shapely.transform(shapes, opened)


def _close_up(places: Floats, size: int) -> Ints:
    """Return the pixels along one axis that (n, 3) corners span, and move the corners as if no others were there."""
    first = (np.minimum(np.minimum(*places.T[:2]), places[:, 2]) - 1).clip(0, size).astype(int)
    last = (np.maximum(np.maximum(*places.T[:2]), places[:, 2]) + 3).clip(0, size).astype(int)
    is_kept = np.cumsum(np.bincount(first, minlength=size + 1) - np.bincount(last, minlength=size + 1)) > 0
    places -= (np.cumsum(~is_kept) - ~is_kept)[first, None]
    return np.flatnonzero(is_kept)


def _painted(triangles: Floats, labels: Ints, depth: Floats, rows: Ints, columns: Ints) -> Ints:
    """Return for some rows and columns of pixels the label of the face that lies at their depth, or -1."""
    painted = np.full((len(rows), len(columns)), -1, np.int32)
    first_row, last_row = triangles[:, :, 1].min(1), triangles[:, :, 1].max(1)
    stretches = _stretches(columns)
    depths = np.empty((min(BAND_ROWS, len(rows)), len(columns)), depth.dtype)
    for top in range(0, len(rows), BAND_ROWS):
        band = slice(top, top + BAND_ROWS)
        in_band = (last_row > band.start) & (first_row < band.stop)
        for (upper, lower, down), (left, right, across) in product(_stretches(rows[band]), stretches):
            depths[upper:lower, left:right] = depth[down, across]
        buffers = raster.Buffers(painted[band], depths[: len(rows[band])])
        points = triangles[in_band].reshape(-1, 3) - (0, top, 3 * TOUCH)
        raster.paint_over(points, np.arange(len(points), dtype=np.int32).reshape(-1, 3), labels[in_band], buffers)
    return painted


def _stretches(pixels: Ints) -> list[tuple[int, int, slice]]:
    """Return where each unbroken stretch of some pixels starts and ends among them, and which pixels it has."""
    edges = [0, *(np.flatnonzero(pixels[1:] - pixels[:-1] > 1) + 1).tolist(), len(pixels)]
    return [(start, end, slice(pixels[start], pixels[end - 1] + 1)) for start, end in pairwise(edges)]


def _keep_openings_clear(draft: SheetDraft, labels: Ints, rows: Ints, columns: Ints) -> None:
    """Take a wall's label off any window or door that is flush with it."""
    shown, owner = draft.projection.shown, draft.projection.owner
    is_opening = draft.model.scene.opening[shown.component]
    boxes = shapely.bounds(shown.region[is_opening]).reshape(-1, 4)
    spans = np.hstack([np.searchsorted(columns, boxes[:, ::2]), np.searchsorted(rows, boxes[:, 1::2])])
    for number, (x0, x1, y0, y1) in zip(shown.component[is_opening].tolist(), spans.tolist(), strict=True):
        if (inside := labels[y0:y1, x0:x1]).max(initial=0) > 0:
            inside[(inside > 0) & (owner[rows[y0:y1, None], columns[x0:x1]] == number)] = -1


def draw_surfaces(draft: SheetDraft, surfaces: list[SeenSurface]) -> None:
    """Give each surface the tone and the pattern of its material."""
    content, pens = draft.content, draft.style.pens
    for surface in surfaces:
        if not (infill := draft.style.surfaces.get(surface.kind)):
            continue
        is_glass, pen = (
            surface.kind == GLASS,
            pens.floor_pattern if surface.kind in FLOOR_KINDS else pens.surface_pattern,
        )
        content.paint(
            Layer.GLASS if is_glass else Layer.TONES, Swatch(infill._replace(pattern=None), pen), surface.polygons
        )
        in_legend = UPRIGHT_AXES * draft.per_metre / 1000
        if infill.pattern:
            enlargement = _enlargement(infill.pattern, in_legend)
            axes = (in_legend if is_glass else _pattern_axes(draft, surface)) * enlargement
            in_legend = in_legend * enlargement
            _hatch(draft, surface, pen, _thinned(infill.pattern, axes), axes)
            infill = infill._replace(pattern=_thinned(infill.pattern, in_legend))
        content.legend[legend_name(surface.kind)] = Swatch(infill, pen, in_legend)


def _hatch(draft: SheetDraft, surface: SeenSurface, pen: Pen, pattern: Pattern, axes: Floats) -> None:
    x, y = draft.place(np.zeros(2), draft.model.levels[0].z)[0].tolist()  # so that courses meet at the corners
    draft.content.hatches.append(Hatch(Layer.SURFACES, pen, pattern, surface.polygons, axes, (x, y)))


def _pattern_axes(draft: SheetDraft, surface: SeenSurface) -> Floats:
    """Return where on paper a millimetre goes that runs level along a surface, and one that runs up it."""
    normal, run = surface.normal, float(np.hypot(*surface.normal[:2]))
    level = np.array([-normal[1] / run, normal[0] / run, 0]) if normal[2] < FLAT else np.array([*surface.along, 0])
    axes: Floats = (
        np.vstack([level, cross(normal[None], level[None])]) @ draft.view.camera.axes[:2].T * draft.per_metre / 1000
    )
    return axes


def _spacings(pattern: Pattern, axes: Floats) -> list[float]:
    (a, b), (c, d) = axes.tolist()
    ways = ((math.cos(math.radians(each.angle)), math.sin(math.radians(each.angle))) for each in pattern.rulings)
    stretches = [math.hypot(x * a + y * c, x * b + y * d) for x, y in ways]
    return [each.spacing * abs(a * d - b * c) / along for each, along in zip(pattern.rulings, stretches, strict=True)]


def _enlargement(pattern: Pattern, axes: Floats) -> int:
    """Return 2 where a pattern can keep its joints only at twice its size. Without them, brick reads as siding."""
    return 2 if CLOSEST_JOINTS / 2 <= min(_spacings(pattern, axes)) < CLOSEST_JOINTS else 1


def _thinned(pattern: Pattern, axes: Floats) -> Pattern:
    """Return a pattern as a drafter simplifies it at a small scale: first the joints go, then some of the courses."""
    if min(spacings := _spacings(pattern, axes)) >= CLOSEST_JOINTS:
        return pattern
    pairs = list(zip(pattern.rulings, spacings, strict=True))
    courses = [(ruling, spacing) for ruling, spacing in pairs if not ruling.dash] or pairs
    rulings = [
        ruling._replace(spacing=ruling.spacing * float(np.ceil(CLOSEST_LINES / spacing))) for ruling, spacing in courses
    ]
    return Pattern(pattern.name, tuple(rulings))
