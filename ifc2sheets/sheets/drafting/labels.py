"""Keeping labels off each other and off the points that questions mark."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

import numpy as np
import shapely

from ...arrays import Floats
from ...rectangles import Box
from ..display import DisplayList, Text
from ..lettering import text_box

CELL = 40.0  # millimetres a side, of the grid in which boxes are looked up
PADDING = 0.25  # millimetres between two labels
LINE_GAP = 0.8  # millimetres between a label and the end of a line that is broken for it


def around(centre: Iterable[float], radius: float) -> Box:
    """Return the box around a circle."""
    x, y = centre
    return x - radius, y - radius, x + radius, y + radius


def box_of(points: Floats | list[Floats], margin: float = 0.0) -> Box:
    """Return the box around some points."""
    xs, ys = zip(*np.asarray(points).tolist(), strict=True)
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


class Labels:
    """The boxes that are taken on one drawing."""

    def __init__(self, content: DisplayList) -> None:
        self._content = content
        self._taken: dict[tuple[int, int], list[Box]] = defaultdict(list)
        self._lettered: dict[tuple[int, int], list[Box]] = defaultdict(list)

    @staticmethod
    def _cells(left: float, top: float, right: float, bottom: float) -> Iterable[tuple[int, int]]:
        x, y, last_x, last_y = int(left // CELL), int(top // CELL), int(right // CELL), int(bottom // CELL)
        return ((x, y),) if (x, y) == (last_x, last_y) else product(range(x, last_x + 1), range(y, last_y + 1))

    def _meets(self, box: Box, boxes: dict[tuple[int, int], list[Box]]) -> bool:
        left, top, right, bottom = box[0] - PADDING, box[1] - PADDING, box[2] + PADDING, box[3] + PADDING
        for cell in self._cells(left, top, right, bottom):
            for other in boxes.get(cell, ()):
                if left < other[2] and right > other[0] and top < other[3] and bottom > other[1]:
                    return True
        return False

    def take(self, box: Box, is_lettered: bool = False) -> None:
        """Keep later labels out of a box. Later lines are broken where they cross a lettered one."""
        for cell in self._cells(*box):
            self._taken[cell].append(box)
            if is_lettered:
                self._lettered[cell].append(box)

    def is_free(self, box: Box) -> bool:
        """Tell whether a box keeps clear of all that is taken."""
        return not self._meets(box, self._taken)

    def is_lettered(self, box: Box) -> bool:
        """Tell whether a box meets any text."""
        return self._meets(box, self._lettered)

    def lettered(self) -> Floats:
        """Return the (n, 4) boxes of all texts."""
        return np.array(sorted({box for boxes in self._lettered.values() for box in boxes})).reshape(-1, 4)

    def write(self, *texts: Text) -> None:
        """Add texts to the drawing, whatever is there."""
        for text in texts:
            self.take(text_box(text), is_lettered=True)
            self._content.texts.append(text)

    def first_free(self, choices: Iterable[Text]) -> Text | None:
        """Return the first choice that collides with nothing."""
        return next((text for text in choices if self.is_free(text_box(text))), None)

    def write_first_free(self, choices: Iterable[Text]) -> Text | None:
        """Write the first choice that collides with nothing, and return it."""
        if text := self.first_free(choices):
            self.write(text)
        return text

    def broken(self, path: Floats) -> list[Floats]:
        """Return the pieces of a line that strike through no text."""
        if not self.is_lettered(reach := box_of(path, LINE_GAP)):
            return [path]
        boxes = np.array(sorted({box for cell in self._cells(*reach) for box in self._lettered.get(cell, ())}))
        boxes = boxes.reshape(-1, 4)
        boxes = boxes[((boxes[:, :2] < reach[2:]) & (boxes[:, 2:] > reach[:2])).all(1)]
        gaps = shapely.union_all(shapely.box(*(boxes + np.array([-1, -1, 1, 1]) * LINE_GAP).T))
        pieces = shapely.get_parts(shapely.difference(shapely.LineString(path), gaps))
        return [shapely.get_coordinates(piece) for piece in pieces if piece.length > 2 * LINE_GAP]
