"""The colour of each face: the model's, else one for its kind of thing."""

import numpy as np

from ..arrays import Bools, Floats, Ints, offsets
from ..model.model import Model
from ..model.styles import GLASS, OPAQUE
from ..projection.mesh import area_vectors, lengths

PLAIN = (200, 198, 192)
WHITE = (232, 228, 218, 255)
FLOOR = (188, 182, 172)
GROUND = (146, 155, 128)
BY_CATEGORY = {
    "wall": WHITE[:3],
    "covering": (236, 234, 228),
    "column": (214, 211, 204),
    "slab": FLOOR,
    "roof": (122, 116, 114),
    "window": (236, 236, 232),
    "door": (160, 126, 92),
    "stair": (182, 166, 144),
    "railing": (96, 98, 102),
    "curtain_wall": (110, 114, 118),
    "member": (150, 146, 140),
    "furniture": (190, 164, 130),
    "equipment": (226, 228, 230),
    "footing": (168, 166, 160),
}
NARROWEST_PANE = 0.2  # metres; frames are narrower
DARKEST, LIGHTEST = 0.04, 0.82  # no real finish reflects less or more, and black or white would hide the form
SATURATION = 0.85


def face_colours(model: Model, triangles: Floats) -> Ints:
    """Return sRGB and opacity, in bytes, for the triangles of `model.coloured`."""
    colours = np.concatenate([part.colours for part in model.coloured if part.colours is not None])
    part_starts = offsets([len(part.faces) for part in model.coloured])
    starts = part_starts[np.searchsorted(model.scene.owner, np.arange(len(model.drawn) + 1))]
    top = model.bounds[:, 1, 2] - 0.002
    for number, category in enumerate(model.category.tolist()):
        faces = slice(starts[number], starts[number + 1])
        own, default = colours[faces], (*BY_CATEGORY.get(category, PLAIN), 255)
        bare = own[:, 3] == 0
        own[bare] = default
        clear = own[:, 3] < OPAQUE
        if category == "window" and not clear.any():
            own[_panes(triangles[faces])] = GLASS
        elif category == "window" and clear.all() and (panes := _panes(triangles[faces])).any():
            own[~panes] = default
        elif category in ("curtain_wall", "plate") and bare.all():
            own[_panes(triangles[faces])] = GLASS
        elif category == "slab":  # its underside is a ceiling, and its edge is part of the facade
            normals = area_vectors(triangles[faces])
            own[bare & (normals[:, 2] < 0.5 * lengths(normals)) & (triangles[faces, :, 2].min(1) < top[number])] = WHITE
    return colours


def _panes(triangles: Floats) -> Bools:
    """Tell which faces lie in a broad surface that looks the way that most of the whole does."""
    normals = area_vectors(triangles.astype(float))
    areas = np.maximum(lengths(normals), 1e-12)
    normals /= areas[:, None]
    longest = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(1)
    broad = 2 * areas > NARROWEST_PANE * longest
    if not broad.any():
        return np.zeros(len(triangles), bool)
    facing = normals[np.where(broad, areas, 0).argmax()]
    broad &= (np.abs(normals @ facing) > 0.3) | (2 * areas > 2.5 * NARROWEST_PANE * longest)  # not a deep lining
    parallel, plane = np.abs(normals @ facing) > 0.999, np.rint(triangles[:, 0] @ facing / 0.001)
    panes: Bools = broad | (parallel & np.isin(plane, plane[broad & parallel]))
    return panes


def reflectances(colours: Ints) -> Floats:
    """Return linear RGB and opacity, from 0 to 1."""
    shares = colours.astype(np.float32) / 255
    linear = shares[:, :3] ** 2.2
    grey = linear @ np.array([[0.2126], [0.7152], [0.0722]], np.float32)
    shares[:, :3] = DARKEST + (LIGHTEST - DARKEST) * (grey + SATURATION * (linear - grey))
    return shares
