"""Naming the windows and doors of the plans, and those of the views after them."""

from collections import defaultdict
from collections.abc import Iterable

from ifc2sheets.rectangles import Rectangle

from ..annotations.labels import OPENINGS, Label, parse
from ..annotations.shapes import DrawnShape
from ..interpret.layout import DrawingCrop
from .reading.drawings import SheetDrawing
from .reading.pixels import SeenOpening
from .tying.pairing import Pair
from .worksheet import Worksheet

UNPAIRED = "unpaired "  # starts the name of an opening in a view that no plan's was found for
LOWEST_DOOR = 1.9  # metres


def take_marked(drawing: SheetDrawing, crop: DrawingCrop, worksheet: Worksheet) -> None:
    """Put what is already marked in the place of what was found there, and forget what a person has deleted."""
    marked = [
        SeenOpening(mark.label.word, mark.geometry, 1, None if is_unpaired(mark.shape) else mark.label, mark.shape)
        for mark in crop.marks_of(*OPENINGS, "column")
    ]
    drawing.openings[:] = marked + [
        opening for opening in drawing.openings if worksheet.is_free(opening.word, opening.outline, drawing.page)
    ]


def is_unpaired(shape: DrawnShape) -> bool:
    """Return whether a shape is an untouched proposal that has no partner on a plan."""
    label = parse(shape.text)
    return shape.is_proposed and label is not None and label.key.startswith(UNPAIRED)


def _in_order(openings: Iterable[SeenOpening]) -> list[SeenOpening]:
    return sorted(openings, key=lambda opening: [round(edge) for edge in opening.outline.bounds])


def add_openings(worksheet: Worksheet, plans: list[SheetDrawing], views: list[SheetDrawing], pairs: list[Pair]) -> None:
    """Number the plans' openings afresh, since their tags are codes of types, and name the views' after them."""
    in_views, on_plan = defaultdict(list), {}
    for own, seen in pairs:
        if own.is_sure or seen.is_sure:
            in_views[own].append(seen)
            on_plan[seen] = own
    metre_of = {opening: view.metre or 1 for view in views for opening in view.openings}
    for plan in plans:
        for opening in _in_order(one for one in plan.openings if not one.label and (one.is_sure or in_views[one])):
            word = _word_of(opening, [(one, metre_of[one]) for one in in_views[opening]])
            named = (one.label for one in in_views[opening] if one.label and not one.label.key.startswith(UNPAIRED))
            label = next(named, None) or Label(word, worksheet.unused_name(word[0].upper()))
            opening.label = worksheet.add_area(Label(label.word, label.name), opening.outline, plan.page, plan.box)
    for view in views:
        for opening in _in_order(one for one in view.openings if not one.label and one in on_plan):
            if partner := on_plan[opening].label:
                worksheet.add_area(
                    Label(partner.word, partner.name), opening.outline, view.page, view.box, opening.shape
                )


def _word_of(on_plan: SeenOpening, in_views: list[tuple[SeenOpening, float]]) -> str:
    """A door with no arc looks like a window on a plan. Each opening in a view comes with that view's metre."""
    seen = [(one, Rectangle(*one.outline.bounds).height / metre) for one, metre in in_views if one.is_sure]
    if on_plan.word == "window" and any(one.word == "door" and height > LOWEST_DOOR for one, height in seen):
        return "door"
    is_low = seen and all(one.word == "window" and height < LOWEST_DOOR for one, height in seen)
    return "window" if on_plan.word == "door" and on_plan.confidence < 1 and is_low else on_plan.word


def add_unpaired(worksheet: Worksheet, views: list[SheetDrawing]) -> None:
    """Propose the openings of the views that have got no name from a plan."""
    for view in views:
        for opening in _in_order(opening for opening in view.openings if opening.is_sure and not opening.shape):
            worksheet.add_area(
                Label(opening.word, worksheet.unused_name(UNPAIRED)), opening.outline, view.page, view.box
            )
