"""Making lengths that a model's author meant to be alike read alike, so that no 399 stands opposite a 400."""

import numpy as np

from ...display import Layer
from ...lettering import figure_text
from ..sheet_draft import SheetDraft
from .chains import THICKEST

# Metres.
ROUND = 0.05
NEARLY_ROUND = 0.00105  # models are drawn by hand; a length that is this near to a multiple of ROUND is meant as one
ALIKE = 0.0008  # a length that is this near to another's figure may share it


def settle_figures(draft: SheetDraft) -> None:
    """Give each figure of a plan the roundest reading of any length that is like its own.

    The sizes of openings and the thicknesses of walls stay as the schedules and the notes give them.
    """
    dimensions, imperial = draft.content.dimensions, draft.paper.imperial
    if not dimensions:
        return
    ends = np.array([each.ends for each in dimensions])
    lengths = np.hypot(*(ends[:, 1] - ends[:, 0]).T) / draft.per_metre
    rounded = np.rint(lengths / ROUND) * ROUND
    is_round = (np.abs(rounded - lengths) < NEARLY_ROUND) & (not imperial)
    readings = np.unique(np.where(is_round, rounded, lengths.round(6 if imperial else 3)))
    first, last = np.searchsorted(readings, np.add.outer(np.where(is_round, rounded, lengths), (-ALIKE, ALIKE))).T
    gaps = draft.view.wall_cut.gaps if draft.view.wall_cut else ()
    openings = [draft.model.openings[number] for number in gaps]
    widths = {figure_text(size[0], imperial) for each in openings for size in (each.size, each.hole) if size}
    for k in np.flatnonzero((last - first > 1) | (is_round & (np.abs(rounded - lengths) > 0.0004))).tolist():
        dimension, figure = dimensions[k], dimensions[k].figure
        is_inner = dimension.layer is Layer.INTERIOR_DIMENSIONS
        if figure is None or figure.text in widths or (is_inner and (lengths[k] < THICKEST or draft.kept_notes)):
            continue
        texts = [figure_text(length, imperial) for length in readings[first[k] : last[k]].tolist()]
        roundest = min(texts, key=lambda text: (len(text.rstrip("0")), not text.endswith("5"), text))
        if len(roundest) <= len(figure.text) + (not imperial):  # it must fit into its place
            dimensions[k] = dimension._replace(figure=figure._replace(text=roundest))
