"""Cutting a piece out of a drawing, and moving it. Hatches, arcs, dimensions and symbols stay what they are."""

import numpy as np
import shapely

from ..arrays import Floats, Ints, Shape, Shapes
from ..rectangles import Box, Rectangle
from .display import Arc, DisplayList, Lines, Text, arc, arc_lines
from .lettering import text_box

LINE, POLYGON = 1, 2  # the dimensions of shapes


def cropped(content: DisplayList, box: Box) -> DisplayList:
    """Return what lies in a box, of a list that is not flattened.

    Lines and areas end at its edge. A text or a symbol goes whole to the side that has its middle. A dimension stays
    only if both its ends are inside, as a part of it would show a wrong figure.
    """
    frame, window, piece = Rectangle(*box), shapely.box(*box), DisplayList(legend=content.legend)
    cut_arcs: list[Arc] = []
    for each in content.arcs:
        is_inside = window.covers(shapely.linestrings(arc(np.array(each.centre), each.radius, each.start, each.sweep)))
        (piece.arcs if is_inside else cut_arcs).append(each)
    for batch in content.lines + arc_lines(cut_arcs):
        lines, source = within(batch.lines, window, LINE)
        if len(lines):
            entities = batch.entities and [batch.entities[row] for row in source.tolist()]
            piece.lines.append(Lines(batch.layer, batch.pen, lines, entities))
    fills = (each._replace(polygons=within(each.polygons, window, POLYGON)[0]) for each in content.fills)
    hatches = (each._replace(polygons=within(each.polygons, window, POLYGON)[0]) for each in content.hatches)
    piece.fills, piece.hatches = [f for f in fills if len(f.polygons)], [h for h in hatches if len(h.polygons)]
    piece.texts = [text for text in content.texts if frame.holds_point(Rectangle(*text_box(text)).middle)]
    piece.symbols = [symbol for symbol in content.symbols if frame.holds_point(symbol.at)]
    piece.dimensions = [each for each in content.dimensions if all(map(frame.holds_point, each.ends.tolist()))]
    return piece


def within(shapes: Shapes, window: Shape, dimension: int) -> tuple[Shapes, Ints]:
    """Return the pieces of the shapes that lie in a rectangle, and the shape that each comes from."""
    boxes, limits = shapely.bounds(shapes).reshape(-1, 4), window.bounds
    near = np.flatnonzero(((boxes[:, :2] <= limits[2:]) & (boxes[:, 2:] >= limits[:2])).all(1))
    pieces = shapes[near]
    if (crosses := ((boxes[near, :2] < limits[:2]) | (boxes[near, 2:] > limits[2:])).any(1)).any():
        if dimension == POLYGON:
            pieces[crosses] = shapely.intersection(shapely.make_valid(pieces[crosses]), window)
        else:
            pieces[crosses] = shapely.clip_by_rect(pieces[crosses], *limits)
    while (shapely.get_type_id(pieces) > shapely.GeometryType.POLYGON).any():  # some are collections
        pieces, source = shapely.get_parts(pieces, return_index=True)
        near = near[source]
    is_kept = (shapely.area(pieces) if dimension == POLYGON else shapely.length(pieces)) > 0
    return pieces[is_kept], near[is_kept]


def moved(content: DisplayList, right: float, down: float) -> DisplayList:
    """Return the same drawing in another place."""
    shift = np.array([right, down])

    def shapes(old: Shapes) -> Shapes:
        new: Shapes = shapely.transform(old, lambda points: points + shift)
        return new

    def point(old: tuple[float, float] | Floats) -> tuple[float, float]:
        return old[0] + right, old[1] + down

    def text(old: Text) -> Text:
        return old._replace(x=old.x + right, y=old.y + down)

    return DisplayList(
        fills=[each._replace(polygons=shapes(each.polygons)) for each in content.fills],
        lines=[each._replace(lines=shapes(each.lines)) for each in content.lines],
        texts=list(map(text, content.texts)),
        hatches=[each._replace(polygons=shapes(each.polygons), origin=point(each.origin)) for each in content.hatches],
        arcs=[each._replace(centre=point(each.centre)) for each in content.arcs],
        dimensions=[
            each._replace(
                ends=each.ends + shift, origins=each.origins + shift, figure=each.figure and text(each.figure)
            )
            for each in content.dimensions
        ],
        symbols=[each._replace(at=point(each.at)) for each in content.symbols],
        segments=[each._replace(ends=each.ends + shift) for each in content.segments],
        legend=content.legend,
    )


def joined(*contents: DisplayList) -> DisplayList:
    """Return several drawings as one."""
    whole = DisplayList()
    for content in contents:
        for name, items in vars(content).items():
            if name == "legend":
                whole.legend |= items
            else:
                getattr(whole, name).extend(items)
    return whole
