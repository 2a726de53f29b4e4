"""How alike pictures are, and which of them are the most diverse."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from ifc2sheets.arrays import Floats
from ifc2sheets.errors import InputError
from ifc2sheets.runtime.progress import Progress
from ifc2sheets.runtime.workers import thread_pool

from ..images.whole_pictures import WholePicture

Descriptor = Callable[[Image.Image], Floats]
CELL, DIRECTIONS = 32, 8  # edges are counted in cells of this many pixels a side, and in this many directions
TONE_WEIGHT = 0.5  # beside the edges, which say more about form
DETAIL_WEIGHT = 0.7  # so that the amount of detail does not set the answer apart from the other choices
EDGE_STEP = 4  # grey levels from one pixel to the next that make an edge
CLUSTER_DISTANCE = 0.25  # the cosine distance up to which ARCH-B joins pictures
DECIMALS = 9  # to which distances are rounded, so that ties are broken in the same way on every machine


def _normalised(vectors: Floats) -> Floats:
    result: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return result


def edges_and_tones(image: Image.Image) -> Floats:
    """Describe a picture by the directions of its edges in each part of the frame, its tones and its detail.

    Colour is left out, because items do not show the original colours.
    """
    grey = image.convert("L")
    down, right = np.gradient(np.asarray(grey, float))
    row, column = at_edges = np.nonzero((down != 0) | (right != 0))
    down, right = down[at_edges], right[at_edges]
    steps = np.sqrt(down**2 + right**2)
    direction = np.rint(np.arctan2(down, right) / np.pi * DIRECTIONS).astype(int) % DIRECTIONS
    rows, columns = grey.height // CELL, grey.width // CELL
    bins = (row // CELL * columns + column // CELL) * DIRECTIONS + direction
    edges = np.bincount(bins, steps, rows * columns * DIRECTIONS)
    tones = np.asarray(grey.reduce(CELL // 2), float).ravel()
    # As an angle, so that the product of two vectors falls with the ratio of their numbers of edge pixels.
    detail = np.log1p((steps > EDGE_STEP).sum())
    return np.concatenate(
        [
            _normalised(np.sqrt(edges)),
            TONE_WEIGHT * _normalised(tones - tones.mean()),
            DETAIL_WEIGHT * np.array([np.cos(detail), np.sin(detail)]),
        ]
    )


def amount_of_detail(image: Image.Image) -> float:
    """Return the logarithm of how much a picture's tone changes from one pixel to the next."""
    grey = np.asarray(image.convert("L"), np.int16)
    steps = (np.abs(grey[1:] - grey[:-1]), np.abs(grey[:, 1:] - grey[:, :-1]))
    return float(np.log1p(sum(each.sum(dtype=np.int32) / each.size for each in steps)))


def pretrained(model: str) -> Descriptor:
    """Return the pooled embedding of an image model on the Hugging Face hub or in a folder."""
    try:
        import transformers
    except ImportError:
        raise InputError("--embedding needs the extra: pip install 'ifc2sheets[embedding]'") from None
    try:
        extract = transformers.pipeline("image-feature-extraction", model=model, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(f"The embedding {model} cannot be loaded: {str(error).strip().splitlines()[0]}") from None
    return lambda image: np.ravel(extract(image.convert("RGB"), pool=True))


def describe(pictures: list[WholePicture], embedding: str | None, progress: Progress) -> dict[WholePicture, Floats]:
    """Return a unit vector for each picture. The more alike two pictures are, the nearer their product is to 1."""
    descriptor, vectors = pretrained(embedding) if embedding else edges_and_tones, {}
    with thread_pool(1 if embedding else None) as pool:
        described = pool.map(lambda picture: descriptor(picture.unpainted().small), pictures)
        for picture, vector in zip(pictures, described, strict=True):
            vectors[picture] = _normalised(vector)
            progress("Comparing pictures", len(vectors), len(pictures))
    return vectors


def clusters(vectors: Floats) -> list[list[int]]:
    """Join groups while two are near on average. Return them largest first, each from its centre outward."""
    distances, groups = 1 - vectors @ vectors.T, {index: [index] for index in range(len(vectors))}
    np.fill_diagonal(distances, np.inf)
    while distances.min() < CLUSTER_DISTANCE:
        keep, drop = sorted(divmod(int(distances.argmin()), len(vectors)))
        joined = np.average(distances[[keep, drop]], axis=0, weights=[len(groups[keep]), len(groups[drop])])
        distances[keep] = distances[:, keep] = joined
        distances[drop] = distances[:, drop] = np.inf
        groups[keep] += groups.pop(drop)
    return sorted((_from_centre(members, vectors) for members in groups.values()), key=len, reverse=True)


def _from_centre(members: list[int], vectors: Floats) -> list[int]:
    centre = vectors[members].sum(0)
    return sorted(members, key=lambda index: -round(vectors[index] @ centre, DECIMALS))
