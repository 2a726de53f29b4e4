"""Finding the rectangle that a view draws between two given places, such as the frame of a window."""

from collections import defaultdict

import numpy as np

from ifc2sheets.arrays import Floats
from ifc2sheets.rectangles import Rectangle

from ...documents.vectors import VectorPath, segments_of

STRAIGHT = 0.15  # points by which a level or upright line may slope, and by which two pieces of one line may differ
MEETS = 1.5  # points by which two lines may miss each other at a corner
SPANNING = 0.85  # of a rectangle's width, which its top and its bottom must cover


def _whole_lines(segments: Floats) -> Floats:
    """Return (n, 3): the x, top and bottom of each upright line, with its pieces joined."""
    upright = segments[np.ptp(segments[:, :, 0], axis=1) < STRAIGHT]
    columns = defaultdict(list)
    for x, top, bottom in np.column_stack([upright[:, 0, 0], np.sort(upright[:, :, 1], axis=1)]).tolist():
        columns[round(x / STRAIGHT)].append((top, bottom, x))
    lines: list[list[float]] = []
    for pieces in columns.values():
        first = len(lines)
        for top, bottom, x in sorted(pieces):
            if len(lines) > first and top <= lines[-1][2] + STRAIGHT:
                lines[-1][2] = max(lines[-1][2], bottom)
            else:
                lines.append([x, top, bottom])
    return np.array(lines).reshape(-1, 3)


class ViewLinework:
    """The upright and the level lines of a section or an elevation."""

    def __init__(self, paths: list[VectorPath]) -> None:
        segments = segments_of([path for path in paths if path.pen is not None and not path.is_dashed])
        self.upright, self.level = _whole_lines(segments), _whole_lines(segments[:, :, ::-1])

    def rectangles(self, left: float, right: float, error: float, heights: tuple[float, float]) -> list[Rectangle]:
        """Return the closed rectangles whose sides are near these places, from the top down.

        Of rectangles that lie in each other, such as a casing, a frame and a sash, the one that fits best is kept.
        """
        lefts, rights = (self.upright[np.abs(self.upright[:, 0] - x) <= error].tolist() for x in (left, right))
        found = []
        for x0, left_top, left_bottom in lefts:
            for x1, right_top, right_bottom in rights:
                box = Rectangle(x0, max(left_top, right_top), x1, min(left_bottom, right_bottom))
                if x0 < x1 and heights[0] <= box.height <= heights[1] and self._is_closed(box):
                    found.append(box)
        kept: list[Rectangle] = []
        for box in sorted(found, key=lambda box: (round(abs(box.left - left) + abs(box.right - right)), -box.height)):
            if all(box.y_gap(other) >= 0 for other in kept):
                kept.append(box)
        return sorted(kept, key=lambda box: box.top)

    def _is_closed(self, box: Rectangle) -> bool:
        covered = np.minimum(self.level[:, 2], box.right) - np.maximum(self.level[:, 1], box.left)
        heights = self.level[covered >= SPANNING * box.width, 0]
        return all((np.abs(heights - y) <= MEETS).any() for y in (box.top, box.bottom))

    def left_edges(self, width: float, least_height: float, error: float) -> list[float]:
        """Return the x of each tall line that has another this far to its right, as a building's two corners do."""
        tall = np.unique(self.upright[self.upright[:, 2] - self.upright[:, 1] >= least_height, 0].round(1))
        return [x for x in tall.tolist() if (np.abs(tall - x - width) <= error).any()]
