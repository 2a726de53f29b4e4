"""What a file says of units, north, grids and placements."""

import math
from dataclasses import dataclass

import ifcopenshell.util.unit
import numpy as np

from ..arrays import Floats
from ..projection.mesh import cross
from . import bodies
from .files import Entity, IfcFile, label

# What IfcOpenShell's helpers raise where a reference is missing or of the wrong kind.
MALFORMED = (AttributeError, IndexError, RuntimeError, TypeError, ValueError)
DEEPEST_PLACEMENT = 64


@dataclass(frozen=True)
class GridLine:
    name: str
    points: Floats  # (n, 3)


def metres_per_unit(file: IfcFile) -> float:
    try:
        return float(ifcopenshell.util.unit.calculate_unit_scale(file.model))
    except MALFORMED:
        return 1.0


def is_imperial(unit: float) -> bool:
    return any(math.isclose(unit, length, rel_tol=1e-3) for length in (0.0254, 0.3048, 0.9144))


def placement(product: Entity, unit: float) -> Floats | None:
    """Return the 4 × 4 matrix from a product's coordinates in metres to the world's, if it has a usable one."""
    matrix = np.eye(4)
    try:
        link = product.ObjectPlacement
        for _ in range(DEEPEST_PLACEMENT):
            matrix = _local_matrix(link.RelativePlacement, unit) @ matrix
            if (link := link.PlacementRelTo) is None:
                return matrix
    except MALFORMED:
        pass
    return None


def is_circular(product: Entity) -> bool:
    """Tell whether a product, or an opening in it, is placed relative to itself."""
    openings = [relation.RelatedOpeningElement for relation in getattr(product, "HasOpenings", None) or ()]
    links = [getattr(one, "ObjectPlacement", None) for one in (product, *openings)]
    for _ in range(DEEPEST_PLACEMENT):
        if not (links := [getattr(link, "PlacementRelTo", None) for link in links if link is not None]):
            return False
    return True


def _local_matrix(axes: Entity, unit: float) -> Floats:
    """Read an IfcAxis2Placement. IfcOpenShell's helper costs more than meshing the door whose place it gives."""
    matrix = np.eye(4)
    matrix[:3, 3] = [length * unit for length in (*axes.Location.Coordinates, 0)[:3]]
    up, forward = getattr(axes, "Axis", None), axes.RefDirection
    if up or forward:
        z = np.array(up.DirectionRatios if up else (0, 0, 1), float)
        z /= math.hypot(*z)
        x = np.array((*forward.DirectionRatios, 0)[:3] if forward else (1, 0, 0) if abs(z[0]) < 1 else (0, 1, 0), float)
        x -= z * (x @ z)
        if not math.hypot(*x) > 1e-9:
            raise ValueError("parallel axes")
        x /= math.hypot(*x)
        matrix[:3, :3] = np.array([x, cross(z[None], x[None])[0], z]).T
    return matrix


def true_north(file: IfcFile) -> tuple[float, float]:
    """Return the direction of north in the world's plan: from the map conversion, else the context, else +y."""
    for conversion in file.model.by_type("IfcMapConversion") if file.model.schema != "IFC2X3" else ():
        if conversion.XAxisOrdinate:
            return float(conversion.XAxisOrdinate), float(conversion.XAxisAbscissa or 0)
    for context in file.model.by_type("IfcGeometricRepresentationContext", include_subtypes=False):
        ratios = getattr(context.TrueNorth, "DirectionRatios", None) or ()
        if len(ratios) >= 2 and any(ratios[:2]):
            east, north, *_ = map(float, ratios)
            return east, north
    return 0.0, 1.0


def grid_lines(file: IfcFile, unit: float) -> list[GridLine]:
    lines = []
    for grid in file.model.by_type("IfcGrid"):
        matrix = placement(grid, unit)
        matrix = np.eye(4) if matrix is None else matrix
        for axis in (*(grid.UAxes or ()), *(grid.VAxes or ()), *(grid.WAxes or ())):
            points = _curve_points(getattr(axis, "AxisCurve", None), unit)
            if len(points) >= 2 and np.ptp(points[:, :2], axis=0).any():
                lines.append(GridLine(label(axis, "AxisTag") or "", points @ matrix[:3, :3].T + matrix[:3, 3]))
    return lines


def outline_curves(space: Entity, unit: float) -> list[Floats]:
    """Return, in world metres, the (n, 3) curves of a space's footprint."""
    matrix = placement(space, unit)
    shapes = [
        shape for shape in bodies.representations(space) if label(shape, "RepresentationIdentifier") == "FootPrint"
    ]
    if matrix is None or not shapes:
        return []
    curves = (curve for item in shapes[0].Items or () for curve in getattr(item, "Elements", None) or [item])
    runs = (_curve_points(curve, unit) for curve in curves)
    return [points @ matrix[:3, :3].T + matrix[:3, 3] for points in runs if len(points) >= 2]


def _curve_points(curve: Entity, unit: float) -> Floats:
    try:
        if curve.is_a("IfcPolyline"):
            return np.array([[length * unit for length in (*point.Coordinates, 0)[:3]] for point in curve.Points])
        from ifcopenshell import geom

        return np.array(geom.create_shape(geom.settings(), curve).verts).reshape(-1, 3)
    except MALFORMED:
        return np.zeros((0, 3))
