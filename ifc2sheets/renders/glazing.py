"""Panes for the windows that were modelled as bare frames."""

import numpy as np
import shapely

from ..arrays import Floats, Ints, object_array
from ..model.model import Model
from ..projection.caps import triangulate
from ..projection.mesh import area_vectors


def missing_panes(model: Model, glazed: Ints) -> tuple[Floats, Ints]:
    """Return triangles that span each upright window that is not among the glazed components, and their owners."""
    panes, owners = [np.zeros((0, 3, 3))], []
    for number in np.setdiff1d(np.flatnonzero(model.of("window")), glazed).tolist():
        opening = model.openings.get(number)
        if opening is None or not opening.upright:
            continue
        axes = np.array([[*opening.along, 0], [0, 0, 1], [*opening.across, 0]])
        local = model.triangles(number) @ axes.T
        facing = np.abs(area_vectors(local)[:, 2])
        hull = shapely.convex_hull(shapely.multipoints(local[:, :, :2].reshape(-1, 2))).buffer(-0.01, quad_segs=1)
        if facing.any() and not hull.is_empty:
            corners = triangulate(object_array([hull]))[0]
            depth = np.average(local[:, :, 2].mean(1), weights=facing)  # amid the frame, however far a sill projects
            panes.append(np.dstack([corners, np.full(corners.shape[:2], depth)]) @ axes)
            owners += [number] * len(corners)
    return np.concatenate(panes), np.array(owners, int)
