"""Fitting the layers that a file states for each wall, slab and roof to its shape."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..projection.mesh import area_vectors, lengths
from ..projection.piercing import reach_along
from ..projection.project import Scene
from ..records.schema import Withheld
from .categories import STRUCTURE
from .components import FoundComponent
from .contents import Layering
from .frame import BuildingFrame

SAME_THICKNESS = 0.0015  # metres between the sum of the layers and the shape, as each is rounded
THICKNESS_SLACK = 0.15  # the share by which they may differ for the layers still to be drawn, in proportion
# Shares fit any thickness, so the shape must show itself to be a flat wall or slab.
THICKEST, FLAT = 1.0, 0.9999  # metres; the cosine between most of its faces' normals


class LayerFit(NamedTuple):
    """Where an element's layers lie, in the building's frame."""

    layering: Layering
    normal: Floats  # across the layers, either way
    stated: Floats | None  # the way in which the file says that they follow each other
    ends: tuple[float, float]  # of the shape along `normal`
    face: Floats  # a point on its largest face
    agrees: bool  # whether the stated thicknesses add up to the shape's, so that they may be printed


def fit_layers(
    drawn: list[FoundComponent], scene: Scene, frame: BuildingFrame
) -> tuple[dict[int, LayerFit], list[Withheld]]:
    """Return the fit of each part that can be drawn in layers, and the thicknesses that are withheld."""
    fits: dict[int, LayerFit] = {}
    withheld: dict[str, Withheld] = {}
    rows = enumerate((component, maker) for component in drawn for maker in component.makers)
    for _, group in groupby(rows, lambda row: id(row[1][1])):
        parts, ((component, maker), *_) = zip(*group, strict=True)
        # Revit gives a roof's layers to the IfcRoof, and its shape to a slab within it.
        holder = maker if maker.materials else component.product
        if (layering := holder.layering) is None or len(layering.layers) < 2 or component.category not in STRUCTURE:
            continue
        triangles = scene.mesh.triangles(np.array(parts))[0]
        areas = area_vectors(triangles)
        if not (sizes := lengths(areas)).any():
            continue
        stated, placement = None, holder.placement
        if layering.direction and placement is not None:
            stated = frame.axes @ placement[:3, :3] @ layering.direction
        normal = areas[sizes.argmax()] / sizes.max()
        total = sum(layer.thickness for layer in layering.layers)
        ways = np.array([normal] if stated is None else [stated, normal])
        ends = reach_along(triangles.reshape(-1, 3), ways).T.tolist()
        # A short wall's largest face may be its end, and a sloping roof is often extruded straight up.
        normal, (first, last) = min(zip(ways, ends, strict=True), key=lambda each: abs(each[1][1] - each[1][0] - total))
        measured, face = last - first, triangles[sizes.argmax()].sum(0) / 3
        agrees = not layering.are_shares and abs(measured - total) < SAME_THICKNESS
        if layering.are_shares:
            does_fit = measured < THICKEST and sizes[np.abs(areas @ normal) > FLAT * sizes].sum() > sizes.sum() / 2
        else:
            does_fit = abs(measured - total) <= THICKNESS_SLACK * total
        if does_fit:
            fits |= dict.fromkeys(parts, LayerFit(layering, normal, stated, (first, last), face, agrees))
        if not agrees and not layering.are_shares:
            reason = f"its layers add up to {total * 1000:.0f} mm, and its shape measures {measured * 1000:.0f} mm"
            subject = component.record.entity_id
            withheld[subject] = Withheld(subject=subject, value="layer thicknesses", reason=reason)
    return fits, list(withheld.values())
