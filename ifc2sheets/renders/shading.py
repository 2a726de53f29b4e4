"""The colour of one sample: sky, a lit surface, and glass before either."""

import math
from typing import NamedTuple

from ..arrays import Floats
from ..projection.kernels import inlined
from .light import LitView, normal_and_depth, openness_at, ray_through
from .vectors import Row, Vector, add_scaled, dot, mix, product, row_of, scaled

# All of these were set by eye, so that white walls keep their edges and dark ones their form.
SUNLIGHT = (0.88, 0.79, 0.64)
SKYLIGHT, GROUNDLIGHT = (0.55, 0.62, 0.75), (0.55, 0.54, 0.52)
ROOMLIGHT = (0.93, 0.91, 0.87)
ZENITH, HAZE = (0.24, 0.44, 0.80), (0.78, 0.84, 0.90)
SKY_DEPTH, SKY_HALFWAY = 1.3, 0.35  # how blue the sky gets, and the sine of the height at which it is half as blue
HAZE_DEPTH = 500.0  # metres at which the ground is half haze
GROUND_LEVELLING = 0.7  # how far the ground's normals are turned upward: a slope should show, but hardly its facets

# The light in a closed corner, and what full openness adds to it.
CORNER_OUTSIDE, OPEN_OUTSIDE = 0.28, 0.72
CORNER_INSIDE, OPEN_INSIDE = 0.3, 0.7
SKY_NEAR_SUN = 0.1  # the sky is this much brighter on the sun's side
# Room light comes more from the sun's side and less onto the floor, so that no two sides of a room are alike.
ROOM_BRIGHTNESS, ROOM_SUN_SIDE, ROOM_FLOOR_DIMMING = 0.96, 0.22, 0.06
SUN_INSIDE = 1.3  # a patch of sun must stand out from a well lit floor
# The eye adapts to a dark room, so finishes are scaled by (floor + gain × sum of reflectances) ** power.
ADAPTATION_FLOOR, ADAPTATION_GAIN, ADAPTATION_POWER = 0.2, 0.3, -0.45

LEAST_TINT, TINT_BY_OPACITY = 0.1, 0.25
# What glass lets through, mirrors when seen square on, and mirrors in addition at a glancing angle.
# By day a window is darker than its wall from outside, and bright from inside.
GLASS_INSIDE, GLASS_OUTSIDE = (1.1, 0.06, 0.2), (0.36, 0.11, 0.4)
MIRRORED_BLUE = 0.4  # the share of the zenith's colour in a reflection, so that glass looks like glass


class Face(NamedTuple):
    """What a sample shows."""

    number: int  # -1 for nothing
    plane: Row
    colour: Row


@inlined
def face_of(planes: Floats, colours: Floats, number: int) -> Face:
    """Return a face of the scene."""
    return Face(number, row_of(planes, number), row_of(colours, number))


@inlined
def _sky(direction: Vector) -> Vector:
    height = max(direction[2], 0.0) / math.sqrt(dot(direction, direction))
    return mix(HAZE, ZENITH, SKY_DEPTH * height / (height + SKY_HALFWAY))


@inlined
def _lit_surface(view: LitView, face: Face, normal: Vector, depth: float, openness: float, in_sun: bool) -> Vector:
    is_ground = view.first_ground <= face.number
    if is_ground:
        normal = mix(normal, (0.0, 0.0, 1.0), GROUND_LEVELLING)
    toward_sun, finish = dot(normal, view.sun), face.colour[:3]
    if view.indoors and not is_ground:
        sun_side = normal[0] * view.sun[0] + normal[1] * view.sun[1]
        brightness = ROOM_BRIGHTNESS + ROOM_SUN_SIDE * sun_side - ROOM_FLOOR_DIMMING * normal[2]
        light = scaled(ROOMLIGHT, brightness * (CORNER_INSIDE + OPEN_INSIDE * openness))
        lightness = ADAPTATION_FLOOR + ADAPTATION_GAIN * (finish[0] + finish[1] + finish[2])
        finish = scaled(finish, lightness**ADAPTATION_POWER)
    else:
        light = mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * normal[2])
        light = scaled(light, (1 + SKY_NEAR_SUN * toward_sun) * (CORNER_OUTSIDE + OPEN_OUTSIDE * openness))
    if in_sun:
        light = add_scaled(light, SUNLIGHT, max(toward_sun, 0.0) * (SUN_INSIDE if view.indoors else 1.0))
    colour = product(light, finish)
    return mix(colour, HAZE, depth / (depth + HAZE_DEPTH)) if is_ground else colour


@inlined
def _through_glass(view: LitView, pane: Face, ray: Vector, behind: Vector) -> Vector:
    normal, _ = normal_and_depth(pane.plane, view.eye, ray)
    tint = pane.colour[:3]
    tint = mix((1.0, 1.0, 1.0), scaled(tint, 1 / max(tint)), LEAST_TINT + TINT_BY_OPACITY * pane.colour[3])
    slope = dot(normal, ray)
    glancing = (1 + slope / math.sqrt(dot(ray, ray))) ** 3
    transmitted, mirrored, mirrored_glancing = GLASS_INSIDE if view.indoors else GLASS_OUTSIDE
    reflection = mix(_sky(add_scaled(ray, normal, -2 * slope)), ZENITH, MIRRORED_BLUE)
    return mix(product(behind, scaled(tint, transmitted)), reflection, mirrored + mirrored_glancing * glancing)


@inlined
def shade(view: LitView, probes: Floats, face: Face, pane: Face, row: int, column: int, in_sun: bool) -> Vector:
    """Return the light from one sample."""
    ray = ray_through(view, row, column)
    if face.number < 0:
        colour = _sky(ray)
    else:
        normal, depth = normal_and_depth(face.plane, view.eye, ray)
        openness = openness_at(probes, row, column, add_scaled(view.eye, ray, depth), normal, depth)
        colour = _lit_surface(view, face, normal, depth, openness, in_sun)
    return _through_glass(view, pane, ray, colour) if pane.number >= 0 else colour
