"""Reducing a perspective to tones that keep its form and lose its colours.

The result is one byte a pixel. Each range of bytes stands for a region (the subject, the ground or the sky) from its
darkest tone to its lightest, so that a palette can paint each region anew.
"""

import numpy as np
import scipy  # loads ndimage on first use, so that the other suites never wait for it
from PIL import Image

from ifc2sheets.arrays import Bools, Floats

from .pixels import Pixels, looked_up

SUBJECT, GROUND, SKY = range(0, 160), range(160, 208), range(208, 256)

EDGE_COLUMNS = 8  # at each side of an exterior render, where only sky and ground show
SKY_TOLERANCE, GROUND_TOLERANCE = 5, 4  # levels of 255 by which they differ from the colour at the edges of their row
LEAST_GREEN = 5  # levels by which green exceeds the mean of red and blue on a render's ground, in sun or shade
MOST_GREEN_ABOVE = 0.005  # of the picture; more green above the horizon is a green building or a hill
HORIZON_STEP = 4  # levels from one row to the next; the sky changes more slowly
SHADOW = 0.6  # the tone of ground in full shade, as a share of the tone of open ground
# Ranking the tones makes light and dark buildings alike, but alone it would turn a bare wall's faint shading into
# blotches. So no level may count for more than this share of the picture.
MOST_OF_ONE_LEVEL = 0.02
LEVEL_BLUR = 8  # levels over which the counts are spread, so that a smooth wall gets no stripes


def tones_of(image: Image.Image, is_exterior_render: bool) -> Pixels:
    """Return a picture's tones. Only in an exterior render can sky and ground be told from the subject."""
    in_grey = image.convert("L")
    grey = np.asarray(in_grey)
    if not is_exterior_render:
        return looked_up(_ranked_levels(in_grey.histogram()), grey)
    horizon = _horizon(grey)
    sky, ground = _sky_and_ground([np.asarray(band) for band in image.split()], horizon)
    subject = Image.fromarray((~(sky | ground)).view(np.uint8))
    tones = looked_up(_ranked_levels(in_grey.histogram(subject)), grey).copy()
    rows = np.flatnonzero(ground.any(1))
    open_ground = np.maximum(grey[rows, :EDGE_COLUMNS].max(1), grey[rows, -EDGE_COLUMNS:].max(1)).clip(1)[:, None]
    sunlight = (grey[rows] / open_ground.astype(np.float32) - SHADOW) / (1 - SHADOW)
    tones[rows] = np.where(ground[rows], _in_range(sunlight, GROUND), tones[rows])
    np.copyto(tones, _in_range(np.arange(len(grey)) / max(horizon, 1), SKY)[:, None], where=sky)
    return tones


def _in_range(shares: Floats, levels: range) -> Pixels:
    tones: Pixels = np.rint(levels.start + shares.clip(0, 1) * (len(levels) - 1)).astype(np.uint8)
    return tones


def _ranked_levels(histogram: list[int]) -> Pixels:
    """Return the subject's tone for each of the 256 grey levels, by how many of the pixels are darker."""
    counts = scipy.ndimage.gaussian_filter1d(np.array(histogram, float), LEVEL_BLUR)
    counts = np.minimum(counts, MOST_OF_ONE_LEVEL * sum(histogram))
    return _in_range((np.cumsum(counts) - counts / 2) / max(counts.sum(), 1), SUBJECT)


def _horizon(grey: Pixels) -> int:
    """Return the first row of ground: where both edges of the picture begin to darken."""
    edges = np.maximum(grey[:, 0], grey[:, -1]).astype(int)
    return int(np.argmax(np.maximum.accumulate(edges) - edges >= HORIZON_STEP))


def _sky_and_ground(bands: list[Pixels], horizon: int) -> tuple[Bools, Bools]:
    """Find what has the colour of the picture's edges, and the shadows that adjoin it on the ground."""
    difference = np.zeros_like(bands[0])
    for band in bands:
        edges = np.maximum(band[:, :1], band[:, -1:]).repeat(band.shape[1], 1)  # a shadow may reach one of them
        np.maximum(difference, np.maximum(band, edges) - np.minimum(band, edges), out=difference)
    above = (np.arange(len(difference))[:, None] < horizon).repeat(difference.shape[1], 1)
    green = 2 * bands[1].astype(np.int16) - bands[0] - bands[2] >= 2 * LEAST_GREEN
    sky = _touching_edges(above & (difference <= SKY_TOLERANCE))
    ground = ~above & (difference <= GROUND_TOLERANCE)
    if np.count_nonzero(green & above & ~sky) < MOST_GREEN_ABOVE * sky.size:
        ground |= green & ~sky  # with more, the building would be painted as a part of the ground
    return sky, _touching_edges(ground)


def _touching_edges(mask: Bools) -> Bools:
    """Return the connected parts of a mask that reach the left or the right edge."""
    found, rows = np.zeros_like(mask), np.flatnonzero(mask.any(1))
    if len(rows):
        band = slice(rows[0], rows[-1] + 1)
        parts, count = scipy.ndimage.label(mask[band])
        kept = np.zeros(count + 1, bool)
        kept[parts[:, [0, -1]]] = True
        kept[0] = False
        found[band] = kept.take(parts)
    return found
