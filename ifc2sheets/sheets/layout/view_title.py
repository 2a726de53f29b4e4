"""What stands under each drawing: its title and scale, a scale bar, and on a plan the north arrow."""

import numpy as np

from ...arrays import Floats
from ...rectangles import Rectangle
from ..display import DisplayList, Layer, Pen, Text, arc, perpendicular
from ..drafting.sheet_draft import SheetDraft
from ..lettering import CAP_HEIGHT, FOOT, SMALLEST_SIZE, length_text, shortened, text_width
from ..paper import Paper
from .paragraphs import fitted

VIEW_TITLE_HEIGHT, VIEW_TITLE_LEAST_WIDTH = 15.0, 130.0  # millimetres
RULE_BELOW_TOP, TITLE_ABOVE_RULE, NOTE_BELOW_RULE, BAR_BELOW_RULE, FIGURES_BELOW_BAR = 6.0, 1.8, 4.0, 1.5, 2.8
TEXT_GAP = 2.0
PADDING = 4.0  # at each side, so that the titles of neighbours stand apart
TITLE_SIZE, NOTE_SIZE, LETTER_SIZE = 5.0, 2.8, 4.2
MOST_GROWTH = 1.3  # of those on large paper, within the same strip
BUBBLE_RADIUS, NORTH_RADIUS = 5.0, 4.5
NORTH_ARROW = np.array([(0, 1), (0.55, -0.83), (0, -0.4), (-0.55, -0.83)])  # its corners in a unit circle
NORTH_ROOM = 20.0  # the width of the north arrow, with its letter on any side
RULE_PEN, FINE_PEN = Pen(0.5), Pen(0.2)
BAR_DIVISIONS, BAR_HEIGHT = 4, 1.2
SHORTEST_DIVISION = 7.0  # millimetres; it has room for a figure at each end
BAR_UNIT_ROOM = 8.0  # for the unit's name after the bar
METRE_STEPS, FOOT_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20), (0.5, 1, 2, 4, 8, 16, 32, 64)


def draw_view_title(draft: SheetDraft, label: str, strip: Rectangle, title: str = "") -> None:
    """Draw in a strip of the drawing's own coordinates. `label` is what the marks on other drawings call it."""
    content, view, words = draft.content, draft.view, draft.style.words
    left, right, rule = strip.left + PADDING, strip.right - PADDING, strip.top + RULE_BELOW_TOP
    if view.kind == "plan":
        north = view.camera.axes[:2, :2] @ draft.model.north
        _draw_north_arrow(content, np.array([right - NORTH_ROOM / 2, rule]), north)
        right -= NORTH_ROOM
    growth = min(draft.paper.enlargement, MOST_GROWTH)
    radius, note_size, letter_size = BUBBLE_RADIUS * growth, NOTE_SIZE * growth, LETTER_SIZE * growth
    centre = np.array([left + radius, rule])
    content.stroke(Layer.TITLE, FINE_PEN, arc(centre, radius))
    content.stroke(Layer.TITLE, RULE_PEN, [(left + 2 * radius, rule), (right, rule)])
    start = left + 2 * radius + TEXT_GAP
    (title,), size = fitted(title or words(view.title), TITLE_SIZE * growth, right - start, 0, bold=True)
    bar_start = _draw_scale_bar(content, draft.paper, right, rule + BAR_BELOW_RULE)
    notes = [words(note) for note in (f"Scale {draft.paper.scale_text}", *_cut_height_note(draft))]
    room = bar_start - start - TEXT_GAP
    note = ". ".join(notes) if text_width(". ".join(notes), note_size) < room else shortened(notes[0], note_size, room)
    content.texts += [
        Text(Layer.TITLE, label, centre[0], rule + letter_size * CAP_HEIGHT / 2, letter_size, bold=True),
        Text(Layer.TITLE, title, start, rule - TITLE_ABOVE_RULE, size, "start", bold=True),
        Text(Layer.TITLE, note, start, rule + NOTE_BELOW_RULE * growth, note_size, "start"),
    ]


def _cut_height_note(draft: SheetDraft) -> list[str]:
    if draft.view.level is None:
        return []
    height = -draft.view.camera.corner[2] - draft.model.levels[draft.view.level].z
    unit = "" if draft.paper.imperial else " mm"
    return [f"Cut {length_text(height, draft.paper.imperial)}{unit} above the floor"]


def _draw_scale_bar(content: DisplayList, paper: Paper, right: float, top: float) -> float:
    """Draw a bar of round lengths that ends at `right`, and return where it starts."""
    metres, unit, steps = (FOOT, "ft", FOOT_STEPS) if paper.imperial else (1.0, "m", METRE_STEPS)
    per_unit = metres * paper.per_metre
    step = next(step for step in steps if step * per_unit >= SHORTEST_DIVISION)
    stops = (right - BAR_UNIT_ROOM + np.arange(-BAR_DIVISIONS, 1) * step * per_unit).tolist()
    bottom = top + BAR_HEIGHT
    content.stroke(Layer.SCALE_BAR, FINE_PEN, Rectangle(stops[0], top, stops[-1], bottom).outline())
    blocks = (Rectangle(stops[k], top, stops[k + 1], bottom).outline() for k in range(0, BAR_DIVISIONS, 2))
    content.fill(Layer.SCALE_BAR, 0, *blocks)
    for count, stop in enumerate(stops):
        figure = f"{count * step:g} {unit}" if count == BAR_DIVISIONS else f"{count * step:g}"
        start = stop - text_width(f"{count * step:g}", SMALLEST_SIZE) / 2
        content.texts.append(Text(Layer.SCALE_BAR, figure, start, bottom + FIGURES_BELOW_BAR, SMALLEST_SIZE, "start"))
    return float(stops[0])


def _draw_north_arrow(content: DisplayList, centre: Floats, north: Floats) -> None:
    """Draw a half-filled arrow in a circle, with an N beyond its tip."""
    tip, left_wing, notch, right_wing = centre + NORTH_ARROW @ np.array([perpendicular(north), north]) * NORTH_RADIUS
    content.stroke(Layer.NORTH, FINE_PEN, arc(centre, NORTH_RADIUS), np.array([tip, left_wing, notch, right_wing, tip]))
    content.fill(Layer.NORTH, 0, np.array([tip, left_wing, notch]))
    x, y = (centre + north * (NORTH_RADIUS + TEXT_GAP)).tolist()
    content.texts.append(Text(Layer.NORTH, "N", x, y + NOTE_SIZE * CAP_HEIGHT / 2, NOTE_SIZE, bold=True))
