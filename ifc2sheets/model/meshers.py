"""Meshing: ifclite-geom for speed, and IfcOpenShell for what it missed or evidently got wrong."""

import os
from dataclasses import dataclass, field
from typing import Literal

import ifclite_geom
import numpy as np

from ..progress import Progress
from ..projection.mesh import Part, area_vectors, lengths
from . import bodies
from .files import Entity, IfcFile

Mesher = Literal["auto", "ifcopenshell"]
TORN_RESIDUAL = 1e-3  # the share of a closed mesh's vector area that may fail to cancel
SURFACES = ("IfcShellBasedSurfaceModel", "IfcFaceBasedSurfaceModel", "IfcTessellatedFaceSet", "IfcSurface")
MOST_FACES_REMESHED = 5000  # of a body that lists its own faces, which a second mesher would only repeat
FARTHEST = 1e8  # metres


@dataclass
class Meshes:
    parts: dict[int, Part] = field(default_factory=dict)  # by STEP id, in world metres
    notes: dict[int, str] = field(default_factory=dict)
    with_body: list[Entity] = field(default_factory=list)


def mesh_products(file: IfcFile, products: list[Entity], mesher: Mesher, progress: Progress) -> Meshes:
    """Mesh each product's body. One that cannot be meshed is in `with_body` and not in `parts`."""
    meshes, chosen, contested = Meshes(), {}, {}
    for product in products:
        shapes = bodies.representations(product)
        if (body := bodies.choose_body(shapes)) is not None:
            meshes.with_body.append(product)
            chosen[product.id()] = body
            if bodies.has_rival(shapes, body):
                contested[product.Representation.id()] = body.id()
    faults: dict[int, str | None] = dict.fromkeys(chosen)
    if mesher == "auto":
        meshes.parts = _with_ifclite(bodies.keep_only(file.text, contested), set(chosen))
        faults = {}
        for product in meshes.with_body:
            part = meshes.parts.get(product.id())
            fault = "empty" if part is None else _fault(part)
            if fault and (part is None or _worth_remeshing(product, chosen[product.id()], part)):
                faults[product.id()] = fault
    # Copies of one type share a fault. One of them shows whether the second mesher does better.
    family = {step: _family(file.model.by_id(step), chosen[step]) if step in meshes.parts else step for step in faults}
    first = {key: step for step, key in reversed(family.items())}

    def remesh(steps: list[int]) -> None:
        for step, part in _with_ifcopenshell(file, {step: chosen[step] for step in steps}, progress).items():
            if step not in meshes.parts or not _fault(part):
                meshes.parts[step] = part
                if faults[step]:
                    meshes.notes[step] = f"repaired: meshed again with IfcOpenShell, as its mesh was {faults[step]}"

    remesh(sorted(first.values()))
    remesh([step for step, key in family.items() if step != first[key] and first[key] in meshes.notes])
    for step, fault in faults.items():
        if fault and step in meshes.parts:
            meshes.notes.setdefault(step, f"its mesh is {fault}")
    return meshes


def _family(product: Entity, body: Entity) -> object:
    if getattr(product, "HasOpenings", None):
        return product.id()
    return tuple(item.id() for item in bodies.items(body))


def _part(vertices: bytes, faces: bytes) -> Part | None:
    part = Part(np.frombuffer(vertices, "<f8").reshape(-1, 3), np.frombuffer(faces, "<i4").reshape(-1, 3))
    return part if len(part.faces) and np.abs(part.vertices).max() < FARTHEST else None


def _with_ifclite(text: bytes, steps: set[int]) -> dict[int, Part]:
    try:
        elements = ifclite_geom.geometry_data_buffers(text, ids=steps)["elements"]
    except RuntimeError:
        return {}  # IfcOpenShell then takes every element, and each one's notes say so
    parts = {step: _part(element["vertices"], element["faces"]) for step, element in elements.items()}
    return {step: part for step, part in parts.items() if part is not None and step in steps}


def _fault(part: Part) -> str | None:
    triangles = (part.vertices - part.vertices[0])[part.faces]
    areas = area_vectors(triangles)
    total = lengths(areas).sum()
    if total == 0:
        return "empty"
    if np.abs(areas.sum(0)).max() > TORN_RESIDUAL * total:
        return "torn open"
    return "inside out" if np.vdot(areas, triangles[:, 0]) < -1e-6 * total else None


def _worth_remeshing(product: Entity, body: Entity, part: Part) -> bool:
    """Tell a mesher's mistake from a surface that was modelled open."""
    if getattr(product, "HasOpenings", None):
        return True
    items = bodies.items(body)
    if len(part.faces) > MOST_FACES_REMESHED and any(item.is_a("IfcManifoldSolidBrep") for item in items):
        return False
    return not any(item.is_a(kind) for item in items for kind in SURFACES)


def _with_ifcopenshell(file: IfcFile, body_by_step: dict[int, Entity], progress: Progress) -> dict[int, Part]:
    if not body_by_step:
        return {}
    import ifcopenshell.geom

    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    settings.set("no-normals", True)
    products = [file.model.by_id(step) for step in body_by_step]
    for product in products:
        product.Representation.Representations = [body_by_step[product.id()]]
    found: dict[int, Part | None] = {}
    try:
        for shape in ifcopenshell.geom.iterator(settings, file.model, os.cpu_count() or 1, include=products):
            found[shape.id] = _part(shape.geometry.verts_buffer, shape.geometry.faces_buffer)
            progress("Meshing with IfcOpenShell", len(found), len(products))
    except RuntimeError:
        pass  # the rest are tried one by one
    for product in products:
        if product.id() not in found:  # the iterator also passes over bodies in a plan context
            try:
                shape = ifcopenshell.geom.create_shape(settings, product, body_by_step[product.id()])
            except RuntimeError:
                continue
            found[product.id()] = _part(shape.geometry.verts_buffer, shape.geometry.faces_buffer)
    return {step: part for step, part in found.items() if part is not None and _fault(part) != "empty"}
