"""Choosing each product's one 3D body: left alone, a mesher may take a clearance volume, or two bodies."""

import re

from .files import Entity, label

BODY_NAMES = ("body", "facetation", "body-fallback")
NEVER_BODIES = ("annotation", "axis", "box", "boundingbox", "clearance", "cog", "footprint", "lighting", "profile")
NOT_SPATIAL = ("annotation2d", "boundingbox", "curve", "curve2d", "curve3d", "fillarea", "geometriccurveset", "point")
# It starts with a literal, which is found many times faster than an id; the id is then read backward.
PRODUCT_SHAPE = re.compile(rb"IFCPRODUCTDEFINITIONSHAPE\s*\((?:'[^']*'|[^;'])*;")
ITS_ID = re.compile(rb"#(\d+)\s*=\s*$")


def representations(product: Entity) -> list[Entity]:
    return list(filter(None, getattr(product.Representation, "Representations", None) or ()))


def _name(shape: Entity) -> str:
    return (label(shape, "RepresentationIdentifier") or "body").lower()


def _is_spatial(shape: Entity) -> bool:
    return (label(shape, "RepresentationType") or "").lower() not in NOT_SPATIAL


def choose_body(shapes: list[Entity]) -> Entity | None:
    """Return the first Body in a model context, else in any context, else a solid under another name."""
    spatial = [shape for shape in shapes if _is_spatial(shape) and _name(shape) not in NEVER_BODIES]
    if len(spatial) > 1:
        spatial.sort(key=lambda shape: (_name(shape) not in BODY_NAMES, _in_drawing_context(shape)))
    if spatial and (_name(spatial[0]) in BODY_NAMES or not _in_drawing_context(spatial[0])):
        return spatial[0] if _name(spatial[0]) in BODY_NAMES or _has_volume(spatial[0]) else None
    return None


def _in_drawing_context(shape: Entity) -> bool:
    return getattr(shape.ContextOfItems, "TargetView", None) not in (None, "MODEL_VIEW")


def _has_volume(shape: Entity) -> bool:
    return any(not item.is_a("IfcGeometricSet") and not item.is_a("IfcCurve") for item in items(shape))


def has_rival(shapes: list[Entity], body: Entity) -> bool:
    """Tell whether a mesher could take another of these representations for a body."""
    return any(shape.id() != body.id() and _is_spatial(shape) for shape in shapes)


def items(shape: Entity, depth: int = 0) -> list[Entity]:
    """Return a representation's items, with mapped ones replaced by what they map."""
    found = []
    for item in shape.Items or ():
        if not item.is_a("IfcMappedItem"):
            found.append(item)
        elif depth < 8 and (mapped := getattr(item.MappingSource, "MappedRepresentation", None)):
            found += items(mapped, depth + 1)
    return found


def keep_only(text: bytes, body_by_shape: dict[int, int]) -> bytes:
    """Return the STEP text with each named IfcProductDefinitionShape holding its body alone."""

    def rewrite(match: re.Match[bytes]) -> bytes:
        step = ITS_ID.search(text, max(match.start() - 64, 0), match.start())
        body = step and body_by_shape.get(int(step[1]))
        return b"IFCPRODUCTDEFINITIONSHAPE($,$,(#%d));" % body if body else match[0]

    return PRODUCT_SHAPE.sub(rewrite, text)
