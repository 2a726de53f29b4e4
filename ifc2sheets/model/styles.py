"""The colours that a file gives to representation items and to materials."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeAlias

import ifcopenshell.util.element
import numpy as np

from .files import Entity, IfcFile, label
from .placements import MALFORMED

Colour: TypeAlias = tuple[int, int, int, int]  # sRGB and opacity, in bytes

NO_COLOUR: Colour = (0, 0, 0, 0)
OPAQUE = 230  # of 255; exporters give solid things a trace of transparency
GLASS: Colour = (170, 200, 210, 60)
GLASS_NAME = re.compile(r"(?<![a-z])(glass?|glazing|verglasung|verre|vitrage|vidrio|vetro)(?![a-z])", re.IGNORECASE)
NOT_CLEAR = re.compile(r"fib|wool|woll|foam|schaum|laine|insul", re.IGNORECASE)
# Revit exports these for a material that was never given a look.
PLACEHOLDER_GREYS = ((127, 127, 127, 255), (128, 128, 128, 255))
PLACEHOLDER_ROOF = ("Default Roof", (0, 127, 0, 255))
DEEPEST_MAPPING = 8


class Styles:
    """A malformed style is no style: a colour is never worth a failed build."""

    def __init__(self, file: IfcFile) -> None:
        self._of_style: dict[int, Colour | None] = {}
        self._of_item: dict[int, Colour] = {}
        self._of_material: dict[int, Colour] = {}
        self._has_styled_faces = False
        for styled in file.model.by_type("IfcStyledItem"):
            with suppress(*MALFORMED):
                if styled.Item is not None and (colour := self._first(styled.Styles)):
                    self._of_item.setdefault(styled.Item.id(), colour)
                    self._has_styled_faces |= styled.Item.is_a("IfcFace")
        for colours in file.model.by_type("IfcIndexedColourMap") if file.model.schema != "IFC2X3" else ():
            with suppress(*MALFORMED):
                commonest = colours.Colours.ColourList[np.bincount(colours.ColourIndex).argmax() - 1]
                self._of_item.setdefault(colours.MappedTo.id(), _in_bytes(*commonest, colours.Opacity or 1))
        for definition in file.model.by_type("IfcMaterialDefinitionRepresentation"):
            with suppress(*MALFORMED):
                styles = [
                    style for shape in definition.Representations for item in shape.Items for style in item.Styles
                ]
                if colour := self._first(styles):
                    self._of_material.setdefault(definition.RepresentedMaterial.id(), colour)

    def of_item(self, item: Entity) -> Colour | None:
        """Return the colour of an item, else that of the solid which it was cut from, its shell or most faces."""
        with suppress(*MALFORMED):
            for one in within(item):
                if colour := self._of_item.get(one.id()):
                    return colour
                if self._has_styled_faces and one.is_a("IfcConnectedFaceSet"):
                    return Counter(self._of_item.get(face.id()) for face in one.CfsFaces).most_common(1)[0][0]
        return None

    def of_element(self, element: Entity) -> Colour:
        """Return the colour of an element's or its type's material: of several, the first that is opaque."""
        with suppress(*MALFORMED):
            materials = filter(None, ifcopenshell.util.element.get_materials(element))
            colours = [self._of_material.get(one.id()) or (GLASS if _is_glass(one) else None) for one in materials]
            return min(filter(None, colours), key=lambda colour: 0 < colour[3] < OPAQUE, default=NO_COLOUR)
        return NO_COLOUR

    def _first(self, styles: list[Entity]) -> Colour | None:
        for style in styles:
            for one in style.Styles if style.is_a("IfcPresentationStyleAssignment") else [style]:
                if one.is_a("IfcSurfaceStyle"):
                    if one.id() not in self._of_style:
                        self._of_style[one.id()] = _surface_colour(one)
                    if colour := self._of_style[one.id()]:
                        return colour
        return None


def within(item: Entity) -> Iterator[Entity]:
    """Yield an item, and then the things inside it on which exporters put its style."""
    seen = {item.id()}
    yield item
    while item.is_a("IfcBooleanResult") and item.FirstOperand.id() not in seen:
        item = item.FirstOperand
        seen.add(item.id())
        yield item
    if item.is_a("IfcManifoldSolidBrep"):
        yield item.Outer
    elif item.is_a("IfcShellBasedSurfaceModel"):
        yield from item.SbsmBoundary
    elif item.is_a("IfcFaceBasedSurfaceModel"):
        yield from item.FbsmFaces


def _is_glass(entity: Entity) -> bool:
    name = label(entity, "Name") or ""
    return bool(GLASS_NAME.search(name) and not NOT_CLEAR.search(name))


def _surface_colour(style: Entity) -> Colour | None:
    for shading in style.Styles:
        if shading.is_a("IfcSurfaceStyleShading"):
            rgb, clear = shading.SurfaceColour, getattr(shading, "Transparency", None)
            if clear is None:  # IFC2X3's plain shading cannot state it
                clear = 1 - GLASS[3] / 255 if _is_glass(style) else 0
            colour = _in_bytes(rgb.Red, rgb.Green, rgb.Blue, 1 - clear)
            return NO_COLOUR if colour in PLACEHOLDER_GREYS or (style.Name, colour) == PLACEHOLDER_ROOF else colour
    return None


def _in_bytes(*shares: float) -> Colour:
    red, green, blue, opacity = (round(255 * min(max(share, 0), 1)) for share in shares)
    return red, green, blue, max(opacity, 1)
