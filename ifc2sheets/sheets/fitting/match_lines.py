"""The parts of a drawing that is split: each is cut out of the finished drawing, and ends at match lines."""

from dataclasses import replace

import numpy as np
import shapely

from ...rectangles import Rectangle
from ..cropping import cropped, joined, moved
from ..display import DisplayList, Layer, Pen, Text
from ..drafting.dimensions.levels import MARK_WIDTH
from ..drafting.sheet_draft import SheetDraft
from ..layout.key_diagrams import OUTLINE_PEN, PART_TONE
from ..layout.placing import PlacedDrawing, place_pane, write_title
from ..layout.set_plan import OVERLAP, Pane, SetPlan
from ..lettering import CAP_HEIGHT, text_box
from ..margins import UPRIGHT_SHEET

MATCH_PEN = Pen(0.7, dash=(12, 2, 2, 2, 2, 2))
# Millimetres on paper.
LABEL_AT, LABEL_SIZE = 15.0, 3.5  # from the match line
OVERSHOOT = 20.0  # of a match line, past the building
KEY_SIDE, KEY_INSET = 15.0, 3.0
BUBBLE_AT = 23.0  # from the match line to the end of a grid line whose bubble is repeated
BUBBLE_REACH = 20.0  # from the end of a grid line, within which its bubble stands


def draw_match_lines(draft: SheetDraft, plan: SetPlan) -> None:
    """Draw the lines at which a finished drawing is split, if it is."""
    (first, _), *_ = plan.panes_of(draft.view.drawing_id)
    (left, top), (right, bottom) = draft.building.tolist()
    xs, ys = np.linspace(left, right, first.columns + 1)[1:-1], np.linspace(top, bottom, first.rows + 1)[1:-1]
    lines = [[(x, top - OVERSHOOT), (x, bottom + OVERSHOOT)] for x in xs]
    lines += [[(left - OVERSHOOT, y), (right + OVERSHOOT, y)] for y in ys]
    for line in lines:
        draft.content.stroke(Layer.MATCH_LINES, MATCH_PEN, *draft.labels.broken(np.array(line)))


def cut_parts(draft: SheetDraft, plan: SetPlan) -> list[tuple[PlacedDrawing, DisplayList]]:
    """Return each part with its place and its title, in the whole drawing's coordinates. A whole drawing has none."""
    panes = plan.panes_of(draft.view.drawing_id)
    if len(panes) == 1:
        return []
    # A dimension runs on over a match line, so it is cut like any other line.
    strings = DisplayList(dimensions=draft.content.dimensions).flattened()
    whole = joined(replace(draft.content, dimensions=[]), strings)
    numbers, parts = {pane.number: sheet.number for pane, sheet in panes}, []
    for pane, sheet in panes:
        placed, window = place_pane(draft, pane, sheet), pane.window.moved(*draft.building[0].tolist())
        neighbours, shown = pane.neighbours, pane.shown_from(draft.building[0])
        content = cropped(whole, shown)
        if neighbours[0] and draft.view.kind != "plan":
            content = joined(content, _repeated_levels(draft, shown))
        _repeat_bubbles(content, whole, shown, window)
        for side, neighbour in enumerate(neighbours):
            if neighbour:
                words = draft.style.words(f"Match line, see {numbers[neighbour]}").upper()
                content.texts.append(_label(words, window, side))
        if draft.view.kind == "plan" and not sheet.panel:
            _draw_key(content, pane, window)
        write_title(replace(draft, content=content), placed)
        parts.append((placed, content))
    return parts


def _draw_key(content: DisplayList, pane: Pane, window: Rectangle) -> None:
    """Draw the grid of parts with this one shaded, in the corner above the title, where no key plan has room."""
    width, height = window.width * pane.columns, window.height * pane.rows
    factor, margins = KEY_SIDE / max(width, height), pane.drawing.margins
    left, top = window.left - margins.left + KEY_INSET, window.bottom + margins.bottom - KEY_INSET - height * factor
    first = Rectangle(left, top, left + window.width * factor, top + window.height * factor)
    cells = [first.moved(x * first.width, y * first.height) for y in range(pane.rows) for x in range(pane.columns)]
    content.fill(Layer.TITLE, PART_TONE, cells[pane.number - 1].outline())
    content.stroke(Layer.TITLE, OUTLINE_PEN, *(cell.outline() for cell in cells))


def _label(words: str, window: Rectangle, side: int) -> Text:
    (x, y), at, lift = window.middle, window.grown(LABEL_AT)[side], LABEL_SIZE * CAP_HEIGHT / 2
    x, y = (x, at + lift) if side % 2 else (at + lift, y)
    return Text(Layer.MATCH_LINES, words, x, y, LABEL_SIZE, upward=side % 2 == 0, bold=True, backed=True)


def _repeated_levels(draft: SheetDraft, shown: Rectangle) -> DisplayList:
    """Return the levels' names, which stand left of the whole drawing, moved to the left of a later part."""
    levels, left = draft.content.where(lambda layer: layer is Layer.LEVELS), float(draft.building[0, 0])
    end = max((box[2] for box in map(text_box, levels.texts) if box[2] < left), default=left)
    names = cropped(levels, shown._replace(left=left - UPRIGHT_SHEET.left, right=end))
    start = min((symbol.at[0] - MARK_WIDTH for symbol in names.symbols), default=end)
    match_line = shown.left + OVERLAP
    return moved(names, max(match_line - LABEL_AT - LABEL_SIZE - end, match_line - UPRIGHT_SHEET.left - start), 0)


def _repeat_bubbles(content: DisplayList, whole: DisplayList, shown: Rectangle, window: Rectangle) -> None:
    """Name each grid line whose bubble lies on another part, where it leaves this one."""
    bubbles = whole.where(lambda layer: layer is Layer.BUBBLES)
    if not bubbles.symbols:
        return
    centres = np.array([bubble.at for bubble in bubbles.symbols])
    taken = [centre for centre in centres if shown.holds_point(centre)]
    radius = bubbles.symbols[0].symbol.content.arcs[0].radius
    for batch in (batch for batch in whole.lines if batch.layer is Layer.GRID):
        for line in batch.lines:
            tip = shapely.get_coordinates(line)[-1]
            k = int(np.hypot(*(centres - tip).T).argmin())
            inside, ends = (
                shapely.get_coordinates(shapely.clip_by_rect(line, *box)) for box in (shown, window.grown(BUBBLE_AT))
            )
            if not len(inside) or shown.holds_point(centres[k]) or np.hypot(*(centres[k] - tip)) > BUBBLE_REACH:
                continue
            out = (ends[-1] - ends[-2]) / np.hypot(*(ends[-1] - ends[-2]))
            centre = ends[-1] + out * radius
            if all(np.hypot(*(centre - other)) > 2 * radius for other in taken):
                taken.append(centre)
                one = moved(DisplayList(symbols=[bubbles.symbols[k]], texts=[bubbles.texts[k]]), *(centre - centres[k]))
                content.symbols += one.symbols
                content.texts += one.texts
                content.stroke(Layer.GRID, batch.pen, np.array([inside[-1], ends[-1]]))
