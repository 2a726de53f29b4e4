"""Giving each face the colour of the item that it came from, so that a window's frame and glass differ."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..arrays import Ints
from ..projection.mesh import Part
from . import bodies
from .files import Entity, IfcFile
from .meshers import Meshes
from .placements import MALFORMED
from .sources import with_ifclite
from .styles import DEEPEST_MAPPING, NO_COLOUR, Colour, Styles, within

SAME_FACE = 0.001  # metres between centres


def colour_parts(file: IfcFile, text: bytes, meshes: Meshes) -> None:
    """Fill in the `colours` of each element's part. No triangle changes."""
    styles = Styles(file)
    copies = _Copies(file, styles)
    pieces: dict[int, dict[int, Colour]] = {}
    for element in meshes.with_body:
        part = meshes.parts.get(element.id())
        if part is None or not element.is_a("IfcElement"):
            continue
        colours = np.broadcast_to(np.array(NO_COLOUR, np.uint8), (len(part.faces), 4))
        with suppress(*MALFORMED):
            body, plain = bodies.choose_body(bodies.representations(element)), styles.of_element(element)
            leaves = list(_leaves(body, styles, plain))
            distinct = list(dict.fromkeys(colour for _, colour in leaves))
            colours = np.broadcast_to(np.array(max(distinct, key=lambda one: one[3]), np.uint8), colours.shape)
            if len(distinct) > 1 and part.items is not None:
                of_item = {one.id(): colour for item, colour in leaves for one in within(item)}
                items, item = np.unique(part.items, return_inverse=True)
                colours = np.array([of_item.get(step, plain) for step in items.tolist()], np.uint8)[item]
            elif len(distinct) > 1:
                pieces[element.id()] = {copies.element(element, body, plain, one): one for one in distinct}
        meshes.parts[element.id()] = part._replace(colours=colours)
    if pieces:
        meshed = with_ifclite(copies.added_to(text), {step for own in pieces.values() for step in own}).parts
        for step, own in pieces.items():
            if found := [(meshed[copy], colour) for copy, colour in own.items() if copy in meshed]:
                meshes.parts[step] = _matched(meshes.parts[step], found)


def _leaves(shape: Entity, styles: Styles, inherited: Colour, depth: int = 0) -> Iterator[tuple[Entity, Colour]]:
    for item in shape.Items:
        colour = styles.of_item(item) or inherited
        if not item.is_a("IfcMappedItem"):
            yield item, colour
        elif depth < DEEPEST_MAPPING:
            yield from _leaves(item.MappingSource.MappedRepresentation, styles, colour, depth + 1)


class _Copies:
    """ifclite-geom does not tell a face's item. So it meshes copies of an element that hold one colour each."""

    def __init__(self, file: IfcFile, styles: Styles) -> None:
        self.styles, self.first = styles, file.model.get_max_id() + 1
        self.lines: list[str] = []
        self.shapes: dict[tuple[int, Colour, Colour], int | None] = {}

    def element(self, element: Entity, body: Entity, plain: Colour, colour: Colour) -> int:
        shape = self._add(f"IFCPRODUCTDEFINITIONSHAPE($,$,(#{self._shape(body, plain, colour, 0)}))")
        placement = f"#{element.ObjectPlacement.id()}" if element.ObjectPlacement else "$"
        rest = ",$" * (len(element) - 7)
        copy = self._add(f"{element.is_a().upper()}('{len(self.lines):022}',$,$,$,$,{placement},#{shape}{rest})")
        for relation in element.HasOpenings:
            self._add(f"IFCRELVOIDSELEMENT('{len(self.lines):022}',$,$,$,#{copy},#{relation[5].id()})")
        return copy

    def added_to(self, text: bytes) -> bytes:
        end = text.rfind(b"ENDSEC")
        return b"".join([text[:end], "".join(self.lines).encode(), text[end:]])

    def _add(self, entity: str) -> int:
        step: int = self.first + len(self.lines)
        self.lines.append(f"#{step}={entity};\n")
        return step

    def _shape(self, shape: Entity, inherited: Colour, wanted: Colour, depth: int) -> int | None:
        key = (shape.id(), inherited, wanted)
        if key not in self.shapes:
            kept = []
            for item in shape.Items:
                colour = self.styles.of_item(item) or inherited
                if not item.is_a("IfcMappedItem"):
                    kept += [item.id()] * (colour == wanted)
                elif depth < DEEPEST_MAPPING:
                    origin, mapped = item.MappingSource
                    if inner := self._shape(mapped, colour, wanted, depth + 1):
                        source = self._add(f"IFCREPRESENTATIONMAP(#{origin.id()},#{inner})")
                        kept.append(self._add(f"IFCMAPPEDITEM(#{source},#{item.MappingTarget.id()})"))
            kind = "".join(filter(str.isalnum, shape.RepresentationType or "Brep"))
            items = ",".join(f"#{step}" for step in kept)
            line = f"IFCSHAPEREPRESENTATION(#{shape.ContextOfItems.id()},'Body','{kind}',({items}))"
            self.shapes[key] = self._add(line) if kept else None
        return self.shapes[key]


def _keys(part: Part) -> Ints:
    """Return a number for each face that follows from its centre."""
    cells = np.rint(part.vertices[part.faces].mean(1) / SAME_FACE + 0.137).astype(np.int64)
    keys: Ints = cells @ np.array([1, 1 << 21, 1 << 42])
    return keys


def _matched(part: Part, pieces: list[tuple[Part, Colour]]) -> Part:
    """Colour a part's faces as those of the pieces. Faces come item by item, so one with no match follows the last."""
    keys = np.concatenate([_keys(piece) for piece, _ in pieces])
    colours = np.repeat([colour for _, colour in pieces], [len(piece.faces) for piece, _ in pieces], axis=0)
    order, own = np.argsort(keys, kind="stable"), _keys(part)
    match = order[np.minimum(np.searchsorted(keys, own, sorter=order), len(keys) - 1)]
    found = keys[match] == own
    if not found.any():
        return part
    last = np.maximum.accumulate(np.where(found, np.arange(len(own)), found.argmax()))
    return part._replace(colours=colours[match[last]].astype(np.uint8))
