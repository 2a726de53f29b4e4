"""One view of a scene: cut faces, lines and the ID buffer, all from the same triangles."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Bools, Floats, Ints, groups
from . import raster, strokes
from .camera import Camera
from .candidates import front_faces, line_edges, may_show
from .caps import Caps, segments
from .clip import Edges
from .crossings import crossings
from .hidden import BORDER, sampled_pieces, surfaces, visible_pieces
from .mesh import BATCH_FACES, LOOSE, SHARP, Mesh
from .regions import PixelRuns, find_runs
from .shown import Shown, measure_shown
from .tolerances import COARSE_GRID_PIXELS, SNAP
from .viewed import ViewContents, on_cut_plane, view_contents

CUT_STRUCTURE = 1 << 20  # the seam group of all cut structure, which is drawn as one
DISTANT_BEYOND = 3.0  # metres behind the view's median depth
DEPTH_SAMPLE_STEP = 8  # pixels between the samples for that median
SMALLEST_CROSSING_PIXELS = 2
REVEAL_PIXELS = 1.5  # how far outside a window's region an edge may lie, and still be its outline
# A fitting is fine if it has this many faces, and this many for each pixel of its box on the drawing.
FINE_FACES, FINE_FACES_PER_PIXEL = 200, 0.05
MOST_EXACT_FINE_FACES = 60_000  # in one view; the exact method takes about 0.2 s for them


@dataclass(frozen=True)
class Scene:
    """A mesh whose parts belong to components. Both are in order of precedence."""

    mesh: Mesh
    owner: Ints  # each part's component
    seam_group: Ints  # each component's; flush faces of one group have no line between them; -1 is no group
    structure: Bools  # each component: it is filled where cut, and outlined
    opening: Bools  # each component: the lines around it are its own, even where they are edges of a reveal
    dense: Bools  # each part: it is a fitting of many faces, which searches for floors and ceilings pass over

    def parts_of(self, components: Bools) -> Ints:
        """Return the parts of the marked components."""
        return np.flatnonzero(components[self.owner])


@dataclass(frozen=True)
class Projection:
    """All that a view shows. Caps and strokes are in view space, and the rest in pixels."""

    camera: Camera
    caps: Caps
    cap_owner: Ints
    strokes: strokes.Strokes
    owner: Ints  # the ID buffer
    depth: Floats
    shown: Shown
    runs: PixelRuns  # of the ID buffer


class _Lines(NamedTuple):
    """Visible stretches of edges."""

    ends: Floats  # (n, 2, 3)
    owner: Ints
    is_cut: Bools
    is_border: Bools


def project(scene: Scene, camera: Camera, included: Bools, distant: float | None = None) -> Projection:
    """Draw the included components. Lines deeper than `distant` are light; by default that follows the view."""
    contents = view_contents(scene.mesh, scene.parts_of(included), camera)
    buffers, test = raster.paint(contents, scene.owner, camera)
    runs = find_runs(buffers.owner)
    shown = measure_shown(contents, scene.owner, buffers.owner, runs)
    distant = _usual_depth(buffers.depth) + DISTANT_BEYOND if distant is None else distant

    shows = may_show(contents, test)
    is_fine = _too_fine_for_exact_lines(scene, contents, shows)
    lines = _exact_lines(scene, contents, contents.parts[shows & ~is_fine], test, camera)
    fine_strokes = []
    if is_fine.any():
        lines = _clear_of(scene.owner[contents.parts[is_fine]], lines, scene, buffers, camera)
        fine_strokes = [_fine_strokes(scene, contents, contents.parts[is_fine], buffers, test, camera, distant)]
    neighbours, behind = strokes.beside(lines.ends, buffers, camera)
    owner = np.where(lines.is_cut, lines.owner, _framed_opening(lines, neighbours, shown, scene, camera))
    depth = lines.ends[:, :, 2].mean(1)
    role = strokes.roles(depth, behind.max(1), lines.is_cut, lines.is_border, scene.structure[owner], distant)
    joined = zip(strokes.join(lines.ends, owner, role, camera), *fine_strokes, strict=True)
    all_strokes = strokes.Strokes(*map(np.concatenate, joined))
    return Projection(camera, contents.caps, scene.owner[contents.caps.part], all_strokes, *buffers, shown, runs)


def _usual_depth(depth: Floats) -> float:
    sample = depth[::DEPTH_SAMPLE_STEP, ::DEPTH_SAMPLE_STEP]
    sample = sample[np.isfinite(sample) & (sample > 0)]
    return float(np.median(sample)) if len(sample) else np.inf


def _too_fine_for_exact_lines(scene: Scene, contents: ViewContents, shows: Bools) -> Bools:
    """Tell which of a view's parts get their lines from the depth buffer. In an ordinary building none does."""
    faces, owner = np.diff(scene.mesh.face_starts)[contents.parts], scene.owner[contents.parts]
    pixels = np.ptp(contents.boxes[:, :, :2], axis=1).prod(1)
    is_fitting = ~scene.structure[owner] & ~scene.opening[owner]
    is_fine: Bools = shows & is_fitting & (faces > FINE_FACES) & (faces > FINE_FACES_PER_PIXEL * pixels)
    return is_fine if faces[is_fine].sum() > MOST_EXACT_FINE_FACES else np.zeros_like(is_fine)


def _exact_lines(scene: Scene, contents: ViewContents, parts: Ints, test: raster.DepthTest, camera: Camera) -> _Lines:
    triangles, part, is_cap = front_faces(contents.faces, parts, test)
    owner, far_trace = scene.owner[part], contents.far_trace
    seam_group = np.where(is_cap, np.where(scene.structure[owner], CUT_STRUCTURE, -1), scene.seam_group[owner])
    front = surfaces(triangles, part, seam_group)
    at_far_end = np.isin(far_trace.part, parts)
    candidates = [
        _cut_edges(contents.caps),
        line_edges(scene.mesh, contents.faces, parts, camera.reach, test),
        crossings(front, SMALLEST_CROSSING_PIXELS / camera.pixels_per_metre),
        # These close the outline of what the view's depth cuts off.
        Edges(far_trace.ends[at_far_end], far_trace.part[at_far_end], np.full(at_far_end.sum(), LOOSE)),
    ]
    edges = Edges(*map(np.concatenate, zip(*candidates, strict=True)))
    long = np.flatnonzero(_is_drawn(edges.ends))
    pieces = visible_pieces(Edges(edges.ends[long], edges.part[long], edges.kind[long]), front)
    real = _is_drawn(pieces.ends)
    edge = long[pieces.edge[real]]
    is_cut = edge < len(candidates[0].part)
    return _Lines(pieces.ends[real], scene.owner[edges.part[edge]], is_cut, pieces.kind[real] == BORDER)


def _clear_of(components: Ints, lines: _Lines, scene: Scene, buffers: raster.Buffers, camera: Camera) -> _Lines:
    """Return the stretches of the lines that these components do not hide."""
    hides = np.isin(np.arange(len(scene.structure)), components)
    ends, line = sampled_pieces(lines.ends, np.zeros(len(lines.ends), bool), buffers, camera.pixels_per_metre, hides)
    return _Lines(ends, lines.owner[line], lines.is_cut[line], lines.is_border[line])


def _fine_strokes(
    scene: Scene,
    contents: ViewContents,
    parts: Ints,
    buffers: raster.Buffers,
    test: raster.DepthTest,
    camera: Camera,
    distant: float,
) -> strokes.Strokes:
    cell, everything = COARSE_GRID_PIXELS / camera.pixels_per_metre, np.ones_like(scene.structure)

    def shown_pieces(some: Ints) -> tuple[Floats, Ints]:
        edges = line_edges(scene.mesh, contents.faces, some, camera.reach, test, cell)
        ends, edge = sampled_pieces(edges.ends, edges.kind == LOOSE, buffers, camera.pixels_per_metre, everything)
        return ends, scene.owner[edges.part[edge]]

    batches = groups(np.cumsum(np.diff(scene.mesh.face_starts)[parts]) // BATCH_FACES)
    ends, owner = map(np.concatenate, zip(*(shown_pieces(parts[rows]) for _, rows in batches), strict=True))
    role = np.where((ends[:, 0, 2] + ends[:, 1, 2]) / 2 < distant, strokes.Role.SEEN, strokes.Role.DISTANT)
    return strokes.join_coarsely(ends, owner, role, camera)


def _is_drawn(ends: Floats) -> Bools:
    """Tell which segments are more than a point on the drawing."""
    is_long: Bools = np.hypot(*(ends[:, 1, :2] - ends[:, 0, :2]).T) > SNAP
    return is_long


def _cut_edges(caps: Caps) -> Edges:
    rings, polygon = shapely.get_rings(caps.polygons, return_index=True)
    ends, line = segments(np.concatenate([rings, caps.lines]))
    part = np.concatenate([caps.part[polygon], caps.line_part])[line]
    return Edges(on_cut_plane(ends), part, np.full(len(part), SHARP))


def _framed_opening(lines: _Lines, neighbours: Ints, shown: Shown, scene: Scene, camera: Camera) -> Ints:
    """Return each line's owner, having given to a window or door the edges of the reveal that runs around it."""
    boxes = np.full((len(scene.opening) + 1, 4), np.nan)  # the last row answers for the background
    framed, owner = scene.opening[shown.component], lines.owner
    boxes[shown.component[framed]] = shapely.bounds(shown.region[framed]) + REVEAL_PIXELS * np.array([-1, -1, 1, 1])
    points = lines.ends[:, :, :2] * camera.pixels_per_metre
    for other in neighbours.T:
        within = ((points >= boxes[other, None, :2]) & (points <= boxes[other, None, 2:])).all((1, 2))
        owner = np.where(within & (scene.seam_group[owner] >= 0), other, owner)
    return owner
