"""From an IFC file to its FileContents."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...prose import some
from ..categories import OPENINGS, category_of
from ..contents import BuildingEntry, Damage, FileContents, Product, Solid, Stated, StoreyEntry
from . import doors
from .attributes import Entity, MalformedError, linked, linked_all, number, of_class, text, unit_scale, value
from .bodies import Bodies, aspect_names, choose_body, identifier, representations
from .colours import SurfaceStyles
from .curves import Curves
from .georeference import true_north, world_to_map
from .grids import Grids
from .materials import Materials
from .parsing import ParsedFile
from .phases import leave_out_demolished
from .placements import Placements, transformed
from .relations import Relations
from .solids import Solids
from .stated import read_stated


def describe(
    path: Path,
    name: str,
    damage: Damage,
    skipped: frozenset[int],
    when_solids_known: Callable[[dict[int, Solid], int], None] | None = None,
) -> FileContents:
    """Read a file whose text `escape_text` has prepared. `name` is what messages call it.

    The products whose ids are `skipped` are left out.
    `when_solids_known` is called as early as possible, with the solids and the first id that the file leaves free.
    """
    parsed = ParsedFile(path, name)
    model = parsed.model
    reader = _Reader(model, damage)
    placement_warnings = reader.stand_in_for_spatial_placements()
    entities = [entity for kind in ("IfcElement", "IfcSpace", "IfcSite") for entity in of_class(model, kind)]
    entities = sorted((entity for entity in entities if entity.id() not in skipped), key=lambda entity: entity.id())
    free_id = model.get_max_id() + 1
    if when_solids_known:
        reader.read_bodies(entities)
        when_solids_known(reader.bodies.solids, free_id)
    products = {entity.id(): reader.product(entity) for entity in entities}
    leave_out_demolished(model, path, reader.relations, products)
    contents = FileContents(
        schema=model.schema_identifier,
        free_id=free_id,
        metres_per_unit=reader.placements.unit,
        states_unit=_unit(model, "LENGTHUNIT") is not None,
        to_map=world_to_map(model, reader.placements.unit),
        north=true_north(model),
        project_names=[name for project in of_class(model, "IfcProject")[:1] for name in _names(project)],
        buildings={
            building.id(): BuildingEntry(text(building, "GlobalId"), _names(building))
            for building in of_class(model, "IfcBuilding")
        },
        storeys=[reader.storey(storey) for storey in of_class(model, "IfcBuildingStorey")],
        grids=reader.grids.lines(),
        products=products,
        bodies=reader.bodies.bodies,
        solids=reader.bodies.solids,
        unreadable=parsed.unreadable_products(),
        syntax_warnings=parsed.warnings(),
        warnings=placement_warnings,
    )
    if circular := reader.relations.circular:
        steps = some(f"#{step}" for step in circular)
        contents.warnings.append(f"The file makes {steps} a part of itself; each is drawn as a component of its own")
    return contents


def _names(entity: Entity) -> list[str]:
    return [name for attribute in ("Name", "LongName") if (name := text(entity, attribute))]


def _only_marks_a_hole(category: str, body: Entity) -> bool:
    """Tell whether a body is that of an opening which its host's own body already has."""
    return category == "opening" and identifier(body) == "reference"


def _unit(model: Any, unit_type: str) -> Entity | None:
    """Return the project's unit of length or angle."""
    assignment = linked(next(iter(of_class(model, "IfcProject")), None), "UnitsInContext")
    return next((unit for unit in linked_all(assignment, "Units") if text(unit, "UnitType") == unit_type), None)


class _Reader:
    def __init__(self, model: Any, damage: Damage) -> None:
        self.model, self.relations, self.damage = model, Relations(model), damage
        self.placements = Placements(unit_scale(_unit(model, "LENGTHUNIT")), damage.faults)
        self.curves = Curves(self.placements, unit_scale(_unit(model, "PLANEANGLEUNIT")))
        self.grids = Grids(model, self.placements, self.curves)
        self.placements.on_grid = self.grids.locate
        styles = SurfaceStyles(model)
        solids = Solids(self.placements, self.curves, bool(of_class(model, "IfcBSplineCurve")))
        self.bodies = Bodies(self.placements, solids, styles, aspect_names(model))
        self.materials = Materials(styles, self.placements)
        self._lineages: dict[str, list[str]] = {}
        self._shapes: dict[int, tuple[list[Entity], Entity | None]] = {}

    def stand_in_for_spatial_placements(self) -> list[str]:
        """Replace the unusable placements of sites, buildings and storeys, on which all else depends; and say so."""
        warnings = []
        for kind in ("IfcSite", "IfcBuilding", "IfcBuildingStorey"):
            for entity in of_class(self.model, kind):
                if (placement := linked(entity, "ObjectPlacement", "IfcObjectPlacement")) is None:
                    continue
                try:
                    self.placements.in_world(placement)
                except MalformedError as error:
                    height = (number(entity, "Elevation") or 0) * self.placements.unit
                    whole = linked(self.relations.wholes.get(entity.id()), "ObjectPlacement", "IfcObjectPlacement")
                    self.placements.stand_in(placement, whole, height)
                    warnings.append(
                        f"The place of the {kind} #{entity.id()} is unknown, because {error}; it is drawn unmoved"
                        f" and unturned, at a height of {height:g} m, which may be wrong"
                    )
        return warnings

    def _lineage(self, entity: Entity) -> list[str]:
        """Return an entity's class and the classes above it."""
        if entity.is_a() not in self._lineages:
            names, declaration = [], entity.declaration
            while declaration is not None:
                names.append(declaration.name())
                declaration = declaration.supertype()
            self._lineages[entity.is_a()] = names
        return self._lineages[entity.is_a()]

    def _shapes_and_body(self, entity: Entity) -> tuple[list[Entity], Entity | None]:
        if entity.id() not in self._shapes:
            shapes = representations(entity)
            self._shapes[entity.id()] = shapes, choose_body(shapes)
        return self._shapes[entity.id()]

    def read_bodies(self, entities: list[Entity]) -> None:
        """Read the products' bodies ahead of all else about them."""
        for entity in entities:
            with suppress(MalformedError):  # `product` meets it again, and records it
                _, body = self._shapes_and_body(entity)
                if body is not None and not _only_marks_a_hole(category_of(self._lineage(entity), None), body):
                    self.bodies.add(body)

    def product(self, entity: Entity) -> Product:
        step, relations = entity.id(), self.relations
        element_type, whole = relations.types.get(step), relations.wholes.get(step)
        predefined = text(entity, "PredefinedType")
        if predefined in doors.UNSTATED:
            predefined = text(element_type, "PredefinedType")
        material = relations.materials.get(step) or relations.materials.get(element_type.id() if element_type else 0)
        use = self.materials.of(material, None)
        with suppress(MalformedError):  # `_read_geometry` meets it again, and records it
            use = self.materials.of(material, self._shapes_and_body(entity)[1]) if use.layering else use
        product = Product(
            step,
            entity.is_a(),
            category_of(self._lineage(entity), predefined),
            text(entity, "GlobalId"),
            text(entity, "Name"),
            long_name=text(entity, "LongName"),
            type_name=text(element_type, "Name") or text(entity, "ObjectType"),
            predefined_type=predefined or text(entity, "InteriorOrExteriorSpace"),
            whole=whole.id() if whole is not None and whole.is_a("IfcElement") else None,
            storey=relations.ancestor(step, "IfcBuildingStorey"),
            building=relations.ancestor(step, "IfcBuilding"),
            voids=relations.voids.get(step, []),
            fills=opening.id() if (opening := relations.filled.get(step)) is not None else None,
            colour=use.colour,
            materials=use.names,
            constituents=use.constituents,
            layering=use.layering,
        )
        if product.category in OPENINGS:
            sets = doors.property_sets(entity)
            product.mark = doors.authors_mark(entity, sets)
            product.stated = Stated(sizes=doors.stated_sizes(entity, sets, self.placements.unit))
        if product.category in ("space", "stair"):
            product.stated = read_stated(self.model, entity)
        if value(entity, "GlobalId") is None and value(entity, "Representation") is None:
            product.fault = f"the line of #{step} cannot be read"
        try:
            self._read_geometry(entity, element_type, product)
        except MalformedError as error:
            product.body, product.fault = None, str(error)
        return product

    def _read_geometry(self, entity: Entity, element_type: Entity | None, product: Product) -> None:
        if entity.id() in self.damage.faults:
            raise MalformedError(self.damage.faults[entity.id()])
        shapes, body = self._shapes_and_body(entity)
        depends_on = body if body is not None else linked(entity, "Representation")
        if depends_on is not None and depends_on.id() in self.damage.faults:
            raise MalformedError(self.damage.faults[depends_on.id()])
        if product.category == "door":
            product.door = doors.read_door(entity, element_type, shapes, body, self.placements, self.curves)
        if product.category == "window":
            product.sashes = doors.read_sashes(element_type, body, self.placements)
        if body is None:
            with suppress(MalformedError):  # a whole has no body to lose, but its placement says how it is turned
                product.placement = self.placements.of_product(entity)
                if product.category == "space":
                    outlines = [shape for shape in shapes if identifier(shape) == "footprint"]
                    items = [item for shape in outlines[:1] for item in linked_all(shape, "Items")]
                    runs = [points for item in items for points in self.curves.runs(item)]
                    product.footprint = [transformed(points, product.placement) for points in runs]
            return
        if _only_marks_a_hole(product.category, body):
            return
        product.placement = self.placements.of_product(entity)
        product.body, product.doubt = self.bodies.add(body), self.damage.doubts.get(body.id())

    def _height(self, product: Entity) -> float | None:
        try:
            return float(self.placements.of_product(product)[2, 3]) if linked(product, "ObjectPlacement") else None
        except MalformedError:
            return None

    def storey(self, storey: Entity) -> StoreyEntry:
        building = self.relations.ancestor(storey.id(), "IfcBuilding")
        heights = [] if (height := self._height(storey)) is None else [height]
        if (elevation := number(storey, "Elevation")) is not None:
            elevation *= self.placements.unit
            base = None if building is None else self._height(self.model.by_id(building))
            heights += [elevation + (base or 0), elevation]
        name = next(iter(_names(storey)), "Unnamed storey")
        return StoreyEntry(storey.id(), name, building, heights, elevation, text(storey, "GlobalId"))
