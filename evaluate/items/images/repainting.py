"""Giving each picture of an item a look of its own, chosen at random and without regard to the building.

Pictures are painted in the planes that a JPEG stores, which is several times as quick as in red, green and blue.
"""

import colorsys
import functools
import random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ifc2sheets.arrays import Floats

from .pixels import Pixels, looked_up
from .tones import GROUND, SKY, SUBJECT

# Each pair of numbers is a range from which a value is drawn.
SKIES = (  # the colour at the top, and at the horizon
    ((95, 145, 215), (205, 222, 238)),  # clear
    ((150, 190, 230), (232, 238, 244)),  # pale
    ((150, 156, 168), (222, 222, 222)),  # overcast
    ((90, 102, 124), (178, 184, 190)),  # stormy
    ((112, 122, 180), (246, 196, 156)),  # evening
    ((150, 186, 204), (250, 232, 186)),  # morning
)
GROUNDS = (
    (116, 146, 88),  # grass
    (84, 112, 82),  # dark grass
    (182, 170, 118),  # dry grass
    (142, 116, 92),  # earth
    (162, 160, 156),  # paving
    (102, 104, 110),  # asphalt
    (226, 230, 236),  # snow
)
COLOUR_SPREAD = 16  # levels of 255 by which each channel of those colours may vary
SHADOW = (0.55, 0.8)  # the ground's brightness in shade
# The lightness of the subject's darkest, middle and lightest tones. They never overlap, so light and shade keep
# their order, and windows stay darker than walls.
LIGHTNESS = ((0.04, 0.26), (0.4, 0.68), (0.78, 0.96))
SATURATION = (0.03, 0.28)
HUE_SPREAD = 0.15  # of the colour circle, between those tones; more looks like a false-colour image
DEEPEST_SHADE = (0.05, 0.28)  # light falls unevenly over the picture, as under clouds
LIGHT_PATCHES = (4, 3)

DRAWING_SIZE = (0.72, 1.0)  # of the frame
INK, PAPER = (0, 70), (218, 255)  # grey levels
LINE_WEIGHT = (0.9, 2.6)  # a power of the paper's whiteness: a higher one makes thin lines darker

# From red, green and blue to a JPEG's brightness, blueness and redness. The last two count from NEUTRAL.
TO_PLANES = np.array([(0.299, 0.587, 0.114), (-0.168736, -0.331264, 0.5), (0.5, -0.418688, -0.081312)])
NEUTRAL = 128
ROWS_SHADED_ALIKE = 4  # the shade changes by less than a level over these


class Planes(NamedTuple):
    """A picture's brightness, and its colour at half the width and height."""

    brightness: Pixels
    blueness: Pixels
    redness: Pixels

    def reduced(self, factor: int) -> Image.Image:
        """Return it as an image that is smaller by an even factor."""
        step = factor // 2
        colour = (Image.fromarray(plane[::step, ::step].copy()) for plane in (self.blueness, self.redness))
        return Image.merge("YCbCr", [Image.fromarray(self.brightness).reduce(factor), *colour]).convert("RGB")


def repainted_view(tones: Pixels, rng: random.Random) -> Planes:
    """Return a perspective with new colours, light, sky and ground, from the result of `tones_of`."""
    ground = _varied(rng.choice(GROUNDS), rng)
    regions = [
        _gradient(_subject_colours(rng), len(SUBJECT)),
        _gradient([ground * rng.uniform(*SHADOW), ground], len(GROUND)),
        _gradient([_varied(colour, rng) for colour in rng.choice(SKIES)], len(SKY)),
    ]
    palette = TO_PLANES @ np.vstack(regions).clip(0, 255).T + [[0], [NEUTRAL], [NEUTRAL]]
    brightness, blueness, redness = palette.round().clip(0, 255).astype(np.uint8)
    fewer_tones = tones[::2, ::2].copy()  # tones of different regions cannot be averaged
    lit = looked_up(brightness, tones).reshape(-1, ROWS_SHADED_ALIKE, tones.shape[1]) * _uneven_light(tones.shape, rng)
    lit >>= 8
    return Planes(
        lit.astype(np.uint8).reshape(tones.shape), *(looked_up(of, fewer_tones) for of in (blueness, redness))
    )


def _varied(colour: tuple[int, int, int], rng: random.Random) -> Floats:
    brighter = rng.uniform(-COLOUR_SPREAD, COLOUR_SPREAD)
    return np.array([channel + brighter + rng.uniform(-COLOUR_SPREAD, COLOUR_SPREAD) / 2 for channel in colour])


def _subject_colours(rng: random.Random) -> list[Floats]:
    main_hue, colours = rng.random(), []
    for lightness in LIGHTNESS:
        hue = (main_hue + rng.uniform(-HUE_SPREAD, HUE_SPREAD)) % 1
        colours.append(255 * np.array(colorsys.hls_to_rgb(hue, rng.uniform(*lightness), rng.uniform(*SATURATION))))
    return colours


def _gradient(colours: list[Floats], steps: int) -> Floats:
    """Return (steps, 3) colours that pass evenly through the given ones."""
    return np.asarray(_blends(len(colours), steps) @ colours)


@functools.cache
def _blends(values: int, steps: int) -> Floats:
    """Return how much of each of some values goes into each step of an even passage through them."""
    blends: Floats = (1 - np.abs(np.linspace(0, values - 1, steps)[:, None] - np.arange(values))).clip(0)
    return blends


@functools.cache
def _spread(patches: int, pixels: int) -> NDArray[np.float32]:
    """Return (patches, pixels) weights that spread a row of patches smoothly."""
    return np.asarray(Image.fromarray(np.eye(patches, dtype="f4")).resize((pixels, patches), Image.Resampling.BICUBIC))


def _uneven_light(shape: tuple[int, ...], rng: random.Random) -> NDArray[np.uint16]:
    """Return how many 256ths of the light fall on each pixel of each band of rows."""
    deepest, (columns, rows) = rng.uniform(*DEEPEST_SHADE), LIGHT_PATCHES
    patches = np.array([[256 * (1 - rng.uniform(0, deepest)) for _ in range(columns)] for _ in range(rows)], "f4")
    light = _spread(rows, shape[0] // ROWS_SHADED_ALIKE).T @ patches @ _spread(columns, shape[1])
    return np.asarray(np.minimum(light, 256), np.uint16)[:, None]


def reprinted_drawing(ink: Pixels, size: tuple[int, int], rng: random.Random) -> Planes:
    """Return a grey drawing at another size in the middle of a frame, with other ink, paper and weight of line."""
    share, darkest, paper = rng.uniform(*DRAWING_SIZE), rng.uniform(*INK), rng.uniform(*PAPER)
    greys = (darkest + (paper - darkest) * np.linspace(0, 1, 256) ** rng.uniform(*LINE_WEIGHT)).round().astype(np.uint8)
    height, width = (max(round(share * side), 1) for side in ink.shape)
    smaller = Image.fromarray(ink).resize((width, height), Image.Resampling.HAMMING)
    frame, left, top = np.full(size[::-1], greys[-1]), (size[0] - width) // 2, (size[1] - height) // 2
    frame[top : top + height, left : left + width] = np.asarray(smaller.point(greys.tolist()))
    no_colour = np.full((size[1] // 2, size[0] // 2), NEUTRAL, np.uint8)
    return Planes(frame, no_colour, no_colour)
