"""Where to stand to see the whole building."""

import math

import numpy as np

from ..arrays import Floats
from ..model.model import Model
from ..projection.camera import horizontal_axes
from .lens import HEIGHT, WIDTH, Lens
from .stage import NOT_ARCHITECTURE, Stage

EYE_HEIGHT = 1.6
FIELD_OF_VIEW = 52.0
# Degrees from square on to a long side. No two are opposite, which would give twin views of a symmetric building.
BEARINGS = (-44, 14, 56, 124, 166, 228)
FILL = 0.86  # of the picture's width or height
LOWEST_HORIZON, HIGHEST_HORIZON = 0.88, 0.62  # from the top of the picture
LOW = 0.4  # metres; paving and terraces may run out of the picture


def spread_directions(count: int) -> Floats:
    """Return unit vectors spread evenly over the sphere."""
    z, turn = 1 - (2 * np.arange(count) + 1) / count, np.arange(count) * math.pi * (3 - math.sqrt(5))
    return np.column_stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z])


def exterior_lenses(model: Model, stage: Stage) -> list[Lens]:
    outline = _outline(model, stage)
    length, width = np.ptp(outline[:, :2], axis=0).round(2)
    square_on = 90 if length >= width else 180
    return [_framing(outline, math.radians(square_on + bearing), stage) for bearing in BEARINGS]


def _outline(model: Model, stage: Stage) -> Floats:
    """Return the outermost points of what stands above the ground, and the points on the ground below them."""
    points = model.scene.mesh.points(model.scene.parts_of(~model.of(*NOT_ARCHITECTURE)))
    points = np.clip(points, *model.extent) if len(points) else model.extent
    standing = points[:, 2] > stage.ground.marks[:, 2].min() + LOW
    points = points[standing] if standing.any() else points
    points = points[np.unique([(points @ way).argmax() for way in spread_directions(400)])]
    feet = np.column_stack([points[:, :2], stage.ground.height(points[:, :2])])
    return np.vstack([np.maximum(points, feet), feet])


def _framing(outline: Floats, heading: float, stage: Stage) -> Lens:
    """Step back from where the building fills the picture's width until its height fits too."""
    right, _, ahead = horizontal_axes((math.cos(heading), math.sin(heading)))
    across, along = outline @ right, outline @ ahead
    half_width = math.tan(math.radians(FIELD_OF_VIEW) / 2)
    height = 2 * half_width * HEIGHT / WIDTH
    slope = half_width * FILL
    while True:
        # The eye is where the two lines of this slope that touch the building's sides meet.
        a, b = (across - slope * along).max(), (across + slope * along).min()
        back = min((b - a) / (2 * slope), along.min() - 2 * half_width / slope)
        eye = right * (a + b) / 2 + ahead * back
        eye[2] = stage.ground.height(eye[None, :2])[0] + EYE_HEIGHT
        rises = (outline[:, 2] - eye[2]) / (along - back)
        middle = (rises.max() + rises.min()) / 2
        rise = float(np.clip(middle, (HIGHEST_HORIZON - 0.5) * height, (LOWEST_HORIZON - 0.5) * height))
        if np.abs(rises - rise).max() <= FILL * height / 2:
            return Lens(eye, heading, FIELD_OF_VIEW, rise, float((along.min() + along.max()) / 2 - back))
        slope *= 0.98
