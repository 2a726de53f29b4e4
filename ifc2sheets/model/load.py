"""From IFC files to one Model."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import Bools, Floats, Words
from ..errors import InputError
from ..projection.mesh import Part
from ..projection.project import Scene
from ..projection.welding import weld
from ..records.corrections import Corrections
from ..runtime.progress import Progress, silent
from . import categories, components, repairs
from .alignment import align_files
from .components import FoundComponent
from .contents import BuildingEntry, FileContents, GridLine
from .floors.storeys import DeclaredStorey, find_levels, level_at, level_of_floor
from .floors.surfaces import Floors
from .frame import BuildingFrame, main_direction
from .heights import roof_levels
from .intake.sources import IfcSource
from .layers import fit_layers
from .meshing.assembly import ProductMesh
from .meshing.whole_file import read_file
from .model import Model
from .names import opening_tags, real_name
from .openings.measuring import measure_openings
from .openings.pieces import gather_pieces
from .recognition import recognise_untyped
from .risers import miscounted_stairs
from .rooms.enclosures import Fabric
from .rooms.finding import find_rooms
from .rooms.prisms import footprint_of, raised
from .rooms.settling import settle_openings
from .rooms.spaces import Space, room_record
from .site import sorting as site
from .site.extent import own_extent
from .site.ground import find_ground
from .twins import mark_twins
from .withheld import withheld_warnings

IMPERIAL_UNITS = (0.0254, 0.3048, 0.9144)  # metres in an inch, a foot and a yard
DENSE_FACES = 1500  # a fitting with more is never a floor or a ceiling, and is slow to search
NO_ROOMS = ("EXTERNAL", "GFA")  # the types of space that the author says are outdoors, or a floor's whole area


@dataclass
class _LoadedFile:
    """What one file holds, in world metres."""

    contents: FileContents
    meshes: dict[int, ProductMesh]
    found: list[FoundComponent]
    buildings: set[int] | None = None  # those that are drawn, if the user chose

    def holds(self, building: int | None) -> bool:
        return self.buildings is None or building in self.buildings

    def parts_of(self, category: str) -> list[Part]:
        return [
            part
            for step, mesh in self.meshes.items()
            if self.contents.products[step].category == category
            for part in mesh.parts
        ]


def load(
    sources: Sequence[IfcSource],
    building: str | None = None,
    progress: Progress = silent,
    coloured: bool = False,
    corrections: Corrections | None = None,
    when_meshed: Callable[[int], None] = lambda faces: None,
) -> Model:
    """Read the files of one building, and close them. `building` picks one IfcBuilding by name or GlobalId."""
    try:
        read = [read_file(source, progress, coloured) for source in sources]
    finally:
        for source in sources:
            source.close()
    when_meshed(sum(len(part.faces) for _, meshes in read for mesh in meshes.values() for part in mesh.parts))
    return model_of(sources, read, building, progress, coloured, corrections)


def model_of(
    sources: Sequence[IfcSource],
    read: list[tuple[FileContents, dict[int, ProductMesh]]],
    building: str | None,
    progress: Progress = silent,
    coloured: bool = False,
    corrections: Corrections | None = None,
) -> Model:
    """Make the model of files that have been read. Their products and meshes are moved and corrected in place."""
    align_files([source.path.name for source in sources], read)
    progress("Finding storeys and rooms", 0, 0)
    corrections = corrections or Corrections()
    if not (corrections.element or corrections.storey):
        return _interpret(sources, read, building, coloured, corrections)
    # Tags follow from the categories and storeys, and must mean what they meant to the person who corrects them.
    uncorrected = _interpret(sources, read, building, False, Corrections()).drawn
    warnings = repairs.correct_elements(corrections.element, [contents for contents, _ in read], uncorrected)
    model = _interpret(sources, read, building, coloured, corrections)
    repairs.keep_tags(model.drawn, uncorrected)
    model.warnings.extend(warnings)
    return model


def _interpret(
    sources: Sequence[IfcSource],
    read: list[tuple[FileContents, dict[int, ProductMesh]]],
    building: str | None,
    coloured: bool,
    corrections: Corrections,
) -> Model:
    """Make one model of what was read. This may be done twice, so it must leave the products and meshes as they are."""
    files = [_LoadedFile(*file, components.gather(number, *file)) for number, file in enumerate(read)]
    found = [component for file in files for component in file.found]
    warnings = [warning for file in files for warning in file.contents.warnings]
    warnings += components.fault_warnings(found) + components.settle_identities(found)
    name = _choose_building(files, building, warnings)
    drawn = [component for component in found if component.drawn]
    if not drawn:
        cause = "none of its elements can be meshed" if found else "no element has a 3D body"
        raise InputError(f"{', '.join(str(source.path) for source in sources)} has no geometry to draw: {cause}")
    leaves = set(map(id, gather_pieces(drawn)))
    found, drawn = ([each for each in group if id(each) not in leaves] for group in (found, drawn))
    recognise_untyped(drawn)
    frame, extent, drawn, bounds, framed = _fit_frame(drawn)
    category = np.array([component.category for component in drawn], "U32")
    scene = _scene(drawn, category)
    warnings += mark_twins(drawn, bounds)

    spaces = _spaces(files, frame, extent)
    declared = _declared_storeys(files, frame, spaces, drawn, bounds)
    room_floors = np.array([(space.bottom, space.footprint.area) for space in spaces]).reshape(-1, 2)
    makers = [maker for component in drawn for maker in component.makers]
    floors = Floors(scene, category, makers)
    levels, level_warnings = find_levels(declared, scene, category, bounds, floors, room_floors, frame.origin[2])
    levels, unmatched = repairs.correct_levels(corrections.storey, levels, [file.contents for file in files])
    hole_of = partial(_hole_of, files=files, frame=frame)
    openings, sizes_withheld = measure_openings(drawn, scene, category, frame, floors, hole_of)
    fabric = Fabric(scene, category, bounds, openings, floors, float(extent[1, 2]))
    rooms, withheld, room_warnings = find_rooms(spaces, levels, fabric)
    unmatched += repairs.correct_rooms(corrections.room, rooms.records)

    terrain = [part for component in found if component.record.reason == site.TERRAIN for part in component.parts]
    terrain += [part for file in files for part in file.parts_of("site")]
    walls = framed & np.isin(category, categories.WALLS)
    outermost = scene.mesh.points(scene.parts_of(walls if walls.any() else framed))[:, :2]
    ground = find_ground(weld([frame.place(part) for part in terrain]), floors, levels, outermost, fabric.top)
    planting = [each for each in found if each.record.reason == site.APART and each.category == "landscape"]
    ground = replace(ground, planting=np.reshape([frame.box_of(each.parts) for each in planting], (-1, 2, 3)))
    north = frame.axes[:2, :2] @ files[0].contents.north
    parts = [part for component in drawn for part in component.parts]
    layers, layers_withheld = fit_layers(drawn, scene, frame)
    model = Model(
        name=name,
        frame=frame,
        extent=extent,
        framed=framed,
        own=own_extent(fabric, rooms, extent, framed),
        cropped=np.zeros(len(drawn), bool),
        scene=scene,
        drawn=[component.record for component in drawn],
        left_out=[component.record for component in found if not component.drawn],
        category=category,
        bounds=bounds,
        products=[component.product for component in drawn],
        part_makers=makers,
        part_layers=layers,
        part_styles=[part.style for part in parts],
        part_is_glass=np.array([part.is_glass for part in parts]),
        doubts={},
        openings=openings,
        levels=levels,
        roof_levels=roof_levels(declared, levels, fabric.top),
        floors=floors,
        rooms=rooms,
        ground=ground,
        grids=[GridLine(line.name, frame.from_world(line.points)) for file in files for line in file.contents.grids],
        north=north / np.hypot(*north),
        imperial=any(math.isclose(files[0].contents.metres_per_unit, unit, rel_tol=1e-3) for unit in IMPERIAL_UNITS),
        withheld=sizes_withheld + withheld + layers_withheld,
        warnings=warnings + level_warnings + room_warnings + unmatched,
        coloured=parts if coloured else [],
    )
    settle_openings(model, drawn, spaces)
    _complete_records(model, drawn)
    model.withheld.extend(miscounted_stairs(model))
    model.warnings.extend(withheld_warnings(model.withheld, model.drawn))
    return model


def _building_name(building: BuildingEntry) -> str:
    return next(iter(building.names), building.global_id or "")


def _choose_building(files: list[_LoadedFile], wanted: str | None, warnings: list[str]) -> str | None:
    """Exclude the components of the buildings that are not wanted, and return the name for the sheets."""
    every = [building for file in files for building in file.contents.buildings.values()]
    named = every[:1]
    if wanted is not None:
        folded = wanted.strip().casefold()
        named = [each for each in every if each.global_id == wanted or folded in map(str.casefold, each.names)]
        if not named:
            choices = ", ".join(map(_building_name, every)) or "none"
            raise InputError(f"No building is named {wanted!r}; the buildings are: {choices}")
    for file in files:
        buildings = file.contents.buildings
        homes = [(component, home) for component in file.found if (home := component.product.building) is not None]
        if wanted is not None:
            file.buildings = {step for step, building in buildings.items() if building in named}
            for component, home in homes:
                if component.drawn and not file.holds(home):
                    component.exclude(f"it belongs to the building {_building_name(buildings[home])}")
        elif len(buildings) > 1:
            filled = [buildings[home] for home in dict.fromkeys(home for _, home in homes)]
            named = filled if len(filled) == 1 else []
            if len(filled) > 1:
                warnings.append(
                    f"Several buildings ({', '.join(map(_building_name, filled))}): the largest is drawn, with those "
                    f"within {site.WIDEST_GAP:g} m of it; --building NAME draws one alone"
                )
    names = [name for building in named[:1] for name in building.names]
    return real_name([*names, *reversed(files[0].contents.project_names)])  # a project's Name is often its number


def _fit_frame(drawn: list[FoundComponent]) -> tuple[BuildingFrame, Floats, list[FoundComponent], Floats, Bools]:
    """Exclude what is not the building, and move the rest into its frame.

    Return the frame, the building's box in it, the components that remain, their boxes, and which of them set the box.
    """
    walls = [component for component in drawn if component.category in categories.WALLS]
    turned = BuildingFrame(main_direction([part for component in walls or drawn for part in component.parts]))
    bounds = np.array([turned.box_of(component.parts) for component in drawn])
    extent, framed = site.sort_out(drawn, bounds)
    frame, bounds = BuildingFrame(turned.angle, extent[0]), (bounds - extent[0]).round(4)
    # By place, not by id or order in the file, so that another export of one design gives the same drawings.
    ranks = [categories.precedence(component.category) for component in drawn]
    order = np.lexsort([*bounds.round(3)[:, ::-1].reshape(-1, 6).T, ranks])
    order = order[[drawn[k].drawn for k in order]]
    for k in order.tolist():
        drawn[k].parts[:] = map(frame.place, drawn[k].parts)
    return frame, (extent - extent[0]).round(4), [drawn[k] for k in order], bounds[order], framed[order]


def _scene(drawn: list[FoundComponent], category: Words) -> Scene:
    owner = np.repeat(np.arange(len(drawn)), [len(component.parts) for component in drawn])
    mesh = weld([part for component in drawn for part in component.parts], (category[owner] == "roof").tolist())
    return Scene(
        mesh,
        owner,
        np.array([categories.SEAM_GROUPS.get(name, -1) for name in category.tolist()]),
        np.isin(category, categories.STRUCTURE),
        np.isin(category, categories.INFILLS),
        (np.diff(mesh.face_starts) > DENSE_FACES) & ~np.isin(category, categories.STRUCTURE)[owner],
    )


def _spaces(files: list[_LoadedFile], frame: BuildingFrame, extent: Floats) -> list[Space]:
    """Return the spaces in the building."""
    spaces: dict[str, Space] = {}
    for number, file in enumerate(files):
        products = [product for product in file.contents.products.values() if product.category == "space"]
        storeys = {storey.step: storey.name for storey in file.contents.storeys}
        uses = Counter(product.global_id for product in products)
        uses.update(component.record.entity_id for component in file.found)
        for product in products:
            mesh = file.meshes.get(product.step)
            volume = mesh.parts[0] if mesh and mesh.parts else raised(product.footprint)
            if volume is None or not file.holds(product.building) or product.predefined_type in NO_ROOMS:
                continue
            volume = frame.place(volume)
            low, high = volume.vertices.min(0), volume.vertices.max(0)
            if (low < extent[1]).all() and (high > extent[0]).all():
                global_id = product.global_id
                entity_id = global_id if global_id and uses[global_id] == 1 else f"{global_id or ''}#{product.step}"
                heights, storey = (float(low[2]), float(high[2])), storeys.get(product.storey or 0)
                space = Space(
                    room_record(entity_id, product), volume, footprint_of(volume), *heights, number, product, storey
                )
                spaces.setdefault(entity_id, space)
    return list(spaces.values())


def _declared_storeys(
    files: list[_LoadedFile],
    frame: BuildingFrame,
    spaces: list[Space],
    drawn: list[FoundComponent],
    bounds: Floats,
) -> list[DeclaredStorey]:
    bases = defaultdict(list)
    for space in spaces:
        bases[space.file, space.product and space.product.storey].append(space.bottom)
    for component, base in zip(drawn, bounds[:, 0, 2].tolist(), strict=True):
        if component.category in ("wall", "door", "column"):
            bases[component.record.file, component.product.storey].append(base)
    return [
        DeclaredStorey(
            storey.name,
            [z - frame.origin[2] for z in storey.heights],
            storey.elevation,
            np.array(bases[number, storey.step]),
        )
        for number, file in enumerate(files)
        for storey in file.contents.storeys
        if file.holds(storey.building)
    ]


def _hole_of(component: FoundComponent, files: list[_LoadedFile], frame: BuildingFrame) -> Floats | None:
    """Return the triangles of the IfcOpeningElement that a component fills, if it has any."""
    mesh = files[component.record.file].meshes.get(component.product.fills or 0)
    if mesh is None or not mesh.parts:
        return None
    return np.concatenate([frame.from_world(part.vertices)[part.faces] for part in mesh.parts])


def _complete_records(model: Model, drawn: list[FoundComponent]) -> None:
    """Fill in each component's storey, box and doubt, and number the windows and doors."""
    level = level_at(model.levels, model.bounds[:, 0, 2]).tolist()
    of_room = dict(zip((room.entity_id for room in model.rooms.records), model.rooms.level.tolist(), strict=True))
    of_floor = level_of_floor(model.levels, np.array([opening.floor for opening in model.openings.values()])).tolist()
    for (number, opening), own in zip(model.openings.items(), of_floor, strict=True):
        if opening.upright and model.category[number] in categories.OPENINGS:
            beside = [of_room[room] for room in model.drawn[number].rooms or ()]
            level[number] = min(beside, key=lambda other: abs(other - own), default=own)
    for number, (component, box) in enumerate(zip(drawn, model.bounds.reshape(-1, 6) + 0, strict=True)):
        component.record.storey, component.record.bounds = model.levels[level[number]].name, tuple(box.tolist())
        if component.doubt:
            model.doubts[number] = component.doubt

    def reading_order(number: int) -> tuple[int, float, float]:
        x, y, _ = model.openings[number].centre.round(1).tolist()
        return level[number], -y, x

    numbers = sorted(np.flatnonzero(model.of(*categories.OPENINGS)).tolist(), key=reading_order)
    tags = opening_tags(model.category[numbers].tolist(), [model.products[number].mark for number in numbers])
    for number, tag in zip(numbers, tags, strict=True):
        model.drawn[number].tag = tag
