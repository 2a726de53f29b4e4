"""Framing questions so that their marks and image sizes do not tell the answer.

All drawings of a building share one scale, so in whole drawings the marks of a yes line up and those of a no do not.
Here a question is framed together with its alternatives: the same question with each other possible answer. They all
get the same image sizes and the same marks in the same places, and only the drawing beneath lies differently. The
blank paper around the drawings is cropped away.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ifc2sheets.arrays import Floats
from ifc2sheets.rectangles import XY

from ..recipes import ImageFrame, ImageMark, LineMark, RingMark
from ..sets import Framing, NegativeChoice
from .images.painting import LINE_REACH, RING_REACH
from .partners import Partners
from .questions import Figure, Question, as_xy
from .ring_sizes import LEGIBLE_RADIUS, ring_radius
from .sources import PlacedTarget, SourceDrawing

LONGEST_KEPT = 3600  # pixels; a drawing up to this size is not resampled, which would blur it and take time
SHRUNK_SIDE = 3072  # pixels; a larger drawing is shrunk to this
MOST_GROWTH = 1.5  # of a drawing's long side; in a larger image, the drawing is too small once a model shrinks it
# Of each side, by what is sought. Lines lie in few places of a plan, so they must wander over four times the distance
# that PCK@.05 allows. Points lie all over it, and need only enough to blur the rows in which windows usually are.
SPARE_PAPER = {"point": 0.1, "line": 0.25}


@dataclass(frozen=True)
class QuestionDesign:
    """The options that every family of one set follows, and what its groups have swapped so far."""

    negatives: NegativeChoice = "mixed"
    framing: Framing = "twin"
    partners: Partners = field(default_factory=Partners)

    def framed_group(self, group: Sequence[Question]) -> list[Question]:
        """Return a crossed group with its frames. Only the images that differ between a yes and its no are twins."""
        columns = []
        for figures in zip(*(question.figures for question in group), strict=True):
            if self.framing == "whole":
                columns.append([frame_whole(figure) for figure in figures])
            elif figures[0] == figures[1]:
                columns.append([frame_cropped(figure) for figure in figures])
            else:
                columns.append(_frame_alike(figures, [0] * len(figures)))
        return [replace(question, figures=row) for question, row in zip(group, zip(*columns, strict=True), strict=True)]

    def framed(
        self, alternatives: Sequence[Question], plan_turns: Sequence[int] = (), wander: random.Random | None = None
    ) -> list[Question]:
        """Return the alternatives with their frames.

        `plan_turns` gives the quarter turns of each one's plan. With `wander`, the last image gets spare paper and its
        drawing lies there at random, so that no place in it is a good guess for a point.
        """
        columns = list(zip(*(question.figures for question in alternatives), strict=True))
        framed_columns = []
        for figures in columns:
            turns = plan_turns if plan_turns and figures[0].sheet.is_plan else [0] * len(figures)
            if self.framing == "twin":
                spare = SPARE_PAPER[alternatives[0].answer_type] if wander and figures is columns[-1] else 0
                share_before = (wander.random(), wander.random()) if wander and spare else (0, 0)
                framed_columns.append(_frame_alike(figures, turns, spare, share_before))
            else:
                framed_columns.append(list(map(frame_whole, figures, turns)))
        rows = zip(*framed_columns, strict=True)
        return [replace(question, figures=figures) for question, figures in zip(alternatives, rows, strict=True)]


class Unframed(QuestionDesign):
    """The design for questions that are only counted. Frames change no count, and take most of the time."""

    def framed_group(self, group: Sequence[Question]) -> list[Question]:
        return list(group)

    def framed(
        self, alternatives: Sequence[Question], plan_turns: Sequence[int] = (), wander: random.Random | None = None
    ) -> list[Question]:
        return list(alternatives)


def frame_whole(figure: Figure, turns: int = 0) -> Figure:
    """Return a figure whose image is the whole drawing, with paper added only where a mark would be cut off."""
    return _frame_alike([figure], [turns], crops=False)[0]


def frame_cropped(figure: Figure) -> Figure:
    """Return a figure whose image is its drawing without the blank paper around it."""
    return _frame_alike([figure], [0])[0]


def can_share_a_frame(targets: Sequence[PlacedTarget]) -> bool:
    """Tell whether rings on these targets can come to one place in an image that is not too large for them."""
    scales = np.array([[drawing_scale(target.sheet)] for target in targets])
    centres = np.array([target.centre for target in targets]) * scales
    sizes = np.array([target.sheet.size for target in targets]) * scales
    long_side = (centres.max(0) + (sizes - centres).max(0)).max()  # before any crop, so the same in every style
    radius = min(ring_radius(target) * drawing_scale(target.sheet) for target in targets)
    return bool(long_side <= MOST_GROWTH * sizes.max() and radius >= LEGIBLE_RADIUS * long_side)


def drawing_scale(sheet: SourceDrawing) -> float:
    """Return the factor by which a drawing is shrunk in its images."""
    return 1.0 if sheet.long_side <= LONGEST_KEPT else SHRUNK_SIDE / sheet.long_side


def _frame_alike(
    figures: Sequence[Figure], turns: Sequence[int], spare: float = 0, share_before: XY = (0, 0), crops: bool = True
) -> list[Figure]:
    """Return the figures in frames of one size, with their pivots in one place.

    `spare` is the share of paper to add along each axis, of which `share_before` lies to the left and above.
    """
    boxes = [figure.sheet.content_box if crops else np.array([(0, 0), figure.sheet.size]) for figure in figures]
    frames = list(map(_frame_around_pivot, figures, turns, boxes))
    marks = _with_equal_sizes([figure.marks for figure in figures], frames)
    drawn = np.vstack([frame.to_image(box) for frame, box in zip(frames, boxes, strict=True)])
    covered = drawn
    for _ in range(2):  # marks are sized by the image, which grows to hold them
        long_side = np.ptp(covered, axis=0).max() * (1 + spare)
        marked = (_reach(mark, frame, long_side) for frame, row in zip(frames, marks, strict=True) for mark in row)
        covered = np.vstack([drawn, *marked])
    size = np.ptp(covered, axis=0)
    low, size = covered.min(0) - spare * size * share_before, size * (1 + spare)
    width, height = np.ceil(size.round(3)).astype(int).tolist()
    return [
        replace(
            figure,
            marks=row,
            frame=frame.model_copy(update={"width": width, "height": height, "offset": as_xy(frame.offset - low)}),
        )
        for figure, frame, row in zip(figures, frames, marks, strict=True)
    ]


def _frame_around_pivot(figure: Figure, turns: int, box: Floats) -> ImageFrame:
    """Return a frame, as yet without a size, that takes the figure's pivot to (0, 0)."""
    drawing = figure.sheet.drawing
    frame = ImageFrame(
        width=1,
        height=1,
        drawing_size=(drawing.width, drawing.height),
        scale=drawing_scale(figure.sheet),
        turns=turns % 4,
    )
    return frame.model_copy(update={"offset": as_xy(-frame.to_image(_pivot(figure, box)))})


def _pivot(figure: Figure, box: Floats) -> Floats:
    """Return the point that alternatives have in common: the first ring, else the first line, else the middle."""
    rings = (np.array(mark.centre) for mark in figure.marks if isinstance(mark, RingMark))
    lines = (np.mean(mark.ends, axis=0) for mark in figure.marks if isinstance(mark, LineMark))
    return next(rings, next(lines, box.mean(0)))


def _with_equal_sizes(rows: list[tuple[ImageMark, ...]], frames: list[ImageFrame]) -> list[tuple[ImageMark, ...]]:
    """Return each figure's marks, with each ring as small and each line as long as in any of the alternatives."""
    columns: list[Sequence[ImageMark]] = []
    for marks in zip(*rows, strict=True):
        if isinstance(marks[0], RingMark):
            columns.append(_smallest_rings(marks, frames))
        elif isinstance(marks[0], LineMark):
            columns.append(_longest_lines(marks, frames))
        else:
            columns.append(marks)
    return list(zip(*columns, strict=True)) if columns else rows


def _smallest_rings(rings: Sequence[RingMark], frames: list[ImageFrame]) -> list[RingMark]:
    radius = min(ring.radius * frame.scale for ring, frame in zip(rings, frames, strict=True))
    return [
        RingMark(centre=ring.centre, radius=radius / frame.scale) for ring, frame in zip(rings, frames, strict=True)
    ]


def _longest_lines(lines: Sequence[LineMark], frames: list[ImageFrame]) -> list[LineMark]:
    """Lengthen lines that lie on one another in the image until their ends meet."""
    in_image = np.array([frame.to_image(line.ends) for line, frame in zip(lines, frames, strict=True)])
    direction = in_image[0, 1] - in_image[0, 0]
    lengthened = []
    places = in_image @ direction
    for line, (start, end) in zip(lines, places, strict=True):
        shares = (np.array([places.min(), places.max()]) - start) / (end - start)
        first, last = line.ends[0] + np.outer(shares, np.subtract(line.ends[1], line.ends[0]))
        lengthened.append(line.model_copy(update={"ends": (as_xy(first), as_xy(last))}))
    return lengthened


def _reach(mark: ImageMark, frame: ImageFrame, long_side: float) -> Floats:
    """Return points around all that is painted for a mark, with its arrows and its letter."""
    if isinstance(mark, RingMark):
        points, margin = frame.to_image([mark.centre]), mark.radius * frame.scale + RING_REACH * long_side
    elif isinstance(mark, LineMark):
        points, margin = frame.to_image(mark.ends), LINE_REACH * long_side
    else:
        return np.empty((0, 2))  # a room lies inside its drawing
    return np.vstack([points - margin, points + margin])
