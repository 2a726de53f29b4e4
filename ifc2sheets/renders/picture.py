"""From a scene and a camera to pixels."""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..projection.kernels import as_flag, as_index, inlined, kernel
from .camera import HEIGHT, SAMPLES, WIDTH, PerspectiveCamera, faces_seen
from .light import LitView, empty_probes, measure_light, normal_and_depth, ray_through, toward_sun
from .palette import GAMMA
from .rays import RayTree, cast, new_stack, trace
from .scene import RenderScene
from .shading import face_of, shade
from .vectors import add_scaled, dot, row_of

SUN_HEIGHT = math.radians(38)
# Degrees left of the view's direction. The sun that lights most of what is in view is taken.
SUNS_OUTSIDE, SUNS_INSIDE = (128, -128), (50, -50, 105, -105)
SUN_TRIAL_GRID = (64, 48)  # rays with which each sun is tried
SUN_TRIAL_OFFSET = 0.01  # metres before a surface at which those rays turn toward the sun
SHADE_REACH_OUTSIDE, SHADE_REACH_INSIDE = 3.0, 1.6  # metres

EDGE_SHADE, GLASS_EDGE_SHADE = 0.2, 0.6  # the brightness of a hairline
FLUSH, FLUSH_PER_METRE = 0.004, 0.0004  # metres between faces that make no step; more with depth, as errors grow
COS_CREASE = math.cos(math.radians(24))  # the facets of a curved surface meet at a smaller angle

LEVELS, BRIGHTEST = 4096, 2  # steps of linear light in the tone curve, and the light at its end
HIGHLIGHT, HIGHLIGHT_SOFTNESS = 0.6, 0.45  # above this light the curve flattens, so that sunlit white keeps its edges


def _tone_curve() -> Ints:
    """Return the sRGB byte for each level of light."""
    light = (np.arange(LEVELS) + 0.5) * BRIGHTEST / LEVELS
    flattened = HIGHLIGHT + (1 - HIGHLIGHT) * np.tanh((light - HIGHLIGHT) / HIGHLIGHT_SOFTNESS)
    return np.rint(255 * np.where(light < HIGHLIGHT, light, flattened) ** (1 / GAMMA)).astype(np.uint8)


TONES = _tone_curve()


def render(scene: RenderScene, camera: PerspectiveCamera, indoors: bool) -> Ints:
    """Return the (HEIGHT, WIDTH, 3) sRGB bytes of a view."""
    faces, panes = faces_seen(camera, scene.tree.triangles, scene.first_glass)
    view = LitView(
        first_ground=scene.first_ground,
        first_glass=scene.first_glass,
        eye=tuple(camera.eye.tolist()),
        pixel_to_ray=tuple(map(tuple, camera.pixel_to_ray().tolist())),
        sun=tuple(_best_sun(scene, camera, SUNS_INSIDE if indoors else SUNS_OUTSIDE).tolist()),
        shade_reach=SHADE_REACH_INSIDE if indoors else SHADE_REACH_OUTSIDE,
        indoors=indoors,
    )
    stack, probes = new_stack(), empty_probes()
    sunlit, pixels = np.zeros((HEIGHT, WIDTH), np.uint8), np.empty((HEIGHT, WIDTH, 3), np.uint8)
    _despeckle(view, scene.planes, faces)
    measure_light(view, scene.tree, scene.planes, stack, faces, probes, sunlit)
    _shade_pixels(view, scene.tree, scene.planes, scene.colours, stack, faces, panes, probes, sunlit, pixels)
    return pixels


def _sun_direction(camera: PerspectiveCamera, degrees_left: float) -> Floats:
    turn, level = camera.heading + math.radians(degrees_left), math.cos(SUN_HEIGHT)
    return np.array([level * math.cos(turn), level * math.sin(turn), math.sin(SUN_HEIGHT)])


def _best_sun(scene: RenderScene, camera: PerspectiveCamera, choices: tuple[int, ...]) -> Floats:
    rays = camera.rays(*SUN_TRIAL_GRID).reshape(-1, 3)
    faces, depths = cast(scene.tree, camera.eye, rays)
    on_building = (faces >= 0) & (faces < scene.first_ground)
    points = camera.eye + rays[on_building] * (depths[on_building, None] - SUN_TRIAL_OFFSET)
    normals = scene.planes[faces[on_building], :3]

    def light_received(sun: Floats) -> float:
        unshaded = cast(scene.tree, points, sun, scene.first_glass)[0] < 0
        return round(float(np.abs(normals @ sun) @ unshaded), 1)  # rounded, so that equal suns tie on every machine

    return max((_sun_direction(camera, degrees) for degrees in choices), key=light_received)


@inlined
def _is_background(view: LitView, face: int) -> bool:
    return face < 0 or view.first_ground <= face < view.first_glass


@inlined
def _is_edge(view: LitView, planes: Floats, face: int, other: int, row: int, column: int) -> bool:
    """Tell whether two faces that meet at a sample make a crease, a step or an outline."""
    if _is_background(view, face) and _is_background(view, other):
        return False
    if face < 0 or other < 0:
        return True
    ray = ray_through(view, row, column)
    normal, depth = normal_and_depth(row_of(planes, face), view.eye, ray)
    other_normal, other_depth = normal_and_depth(row_of(planes, other), view.eye, ray)
    step = abs(depth - other_depth) * min(abs(dot(normal, ray)), abs(dot(other_normal, ray)))
    return dot(normal, other_normal) < COS_CREASE or step > FLUSH + FLUSH_PER_METRE * min(depth, other_depth)


@kernel
def _despeckle(view: LitView, planes: Floats, faces: Ints) -> None:
    """Cover the single samples at which a hidden face reaches a surface, as the top of a floor reaches the facade."""
    for row in range(1, faces.shape[0] - 1):
        for column in range(1, faces.shape[1] - 1):
            face = as_index(faces[row, column])
            for down, right in ((1, 0), (0, 1)):
                before, after = as_index(faces[row - down, column - right]), as_index(faces[row + down, column + right])
                if before != face and after != face and min(before, after, face) >= 0:
                    ray = ray_through(view, row, column)
                    depth = normal_and_depth(row_of(planes, face), view.eye, ray)[1]
                    surface_depth = normal_and_depth(row_of(planes, before), view.eye, ray)[1]
                    if abs(depth - surface_depth) < FLUSH and not _is_edge(view, planes, before, after, row, column):
                        faces[row, column] = before


@inlined
def _has_even_sun(sunlit: Ints, y: int, x: int) -> bool:
    """Tell whether a pixel and its four neighbours are all in the sun, or all in the shade."""
    upright = sunlit[max(y - 1, 0), x] + sunlit[min(y + 1, HEIGHT - 1), x]
    return bool(upright + sunlit[y, max(x - 1, 0)] + sunlit[y, min(x + 1, WIDTH - 1)] == 4 * as_index(sunlit[y, x]))


@inlined
def _shows_one_face(faces: Ints, panes: Ints, top: int, left: int) -> bool:
    """Tell whether a pixel's samples, and the next ones below and to the right, all show the same face and pane."""
    differences = 0
    for row in range(top, min(top + SAMPLES + 1, faces.shape[0])):
        for column in range(left, min(left + SAMPLES + 1, faces.shape[1])):
            differences |= (faces[row, column] ^ faces[top, left]) | (panes[row, column] ^ panes[top, left])
    return differences == 0


@kernel
def _shade_pixels(
    view: LitView,
    tree: RayTree,
    planes: Floats,
    colours: Floats,
    stack: Ints,
    faces: Ints,
    panes: Ints,
    probes: Floats,
    sunlit: Ints,
    pixels: Ints,
) -> None:
    """Shade a pixel once for each face in it, or once for each sample where a shadow ends."""
    for y in range(HEIGHT):
        for x in range(WIDTH):
            top, left = y * SAMPLES, x * SAMPLES
            row, column = top + SAMPLES // 2, left + SAMPLES // 2
            centre_face, centre_pane = as_index(faces[row, column]), as_index(panes[row, column])
            seen, glass = face_of(planes, colours, centre_face), face_of(planes, colours, centre_pane)
            total = centre = shade(view, probes, seen, glass, row, column, sunlit[y, x] > 0)
            even_sun = _has_even_sun(sunlit, y, x)
            if not (even_sun and _shows_one_face(faces, panes, top, left)):
                total, colour, last_face, last_pane = (0.0, 0.0, 0.0), centre, centre_face, centre_pane
                for sample in range(SAMPLES**2):
                    row, column = top + sample // SAMPLES, left + sample % SAMPLES
                    face, pane = as_index(faces[row, column]), as_index(panes[row, column])
                    if even_sun and face == centre_face and pane == centre_pane:
                        colour = centre
                    elif not even_sun or face != last_face or pane != last_pane:
                        seen, glass = face_of(planes, colours, face), face_of(planes, colours, pane)
                        in_sun, start = toward_sun(view, seen.plane, ray_through(view, row, column))
                        if in_sun and face >= 0:
                            in_sun = (
                                trace(tree, stack, start, view.sun, np.inf, view.first_glass, as_flag(False))[0] < 0
                            )
                        colour = shade(view, probes, seen, glass, row, column, in_sun)
                    last_face, last_pane, brightness = face, pane, 1.0
                    # A sample with an edge just below it or to its right is part of a hairline.
                    for j, i in ((min(row + 1, len(faces) - 1), column), (row, min(column + 1, faces.shape[1] - 1))):
                        if faces[j, i] != face and _is_edge(view, planes, face, as_index(faces[j, i]), row, column):
                            brightness = EDGE_SHADE
                        elif panes[j, i] != pane and _is_edge(view, planes, pane, as_index(panes[j, i]), row, column):
                            brightness = min(brightness, GLASS_EDGE_SHADE)
                    total = add_scaled(total, colour, brightness / SAMPLES**2)
            for channel in range(3):
                pixels[y, x, channel] = TONES[min(max(int(total[channel] * (LEVELS / BRIGHTEST)), 0), LEVELS - 1)]
