"""Building folders as the families of questions need them: what may be marked, and where."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ifc2sheets.arrays import Floats, Ints, Shape
from ifc2sheets.errors import InputError
from ifc2sheets.folders.opening import open_folder
from ifc2sheets.records import BuildingFolder, Component, Drawing, Target, read_building
from ifc2sheets.records.building import folders_in, sibling_folders
from ifc2sheets.records.copies import split_key
from ifc2sheets.records.corrections import APPLIED
from ifc2sheets.records.lock import LOCK, sha256
from ifc2sheets.records.reviews import Reviews, read_reviews
from ifc2sheets.records.schema import Edit
from ifc2sheets.runtime.progress import Progress, silent

from ..sets import BuildingOrigin

OPENINGS = ("window", "door")
IN_WALLS = (*OPENINGS, "panel")  # the elements that fill a gap in a wall
# The categories that can be marked, in the order in which they are used. Each is drawn with its whole outline, which
# walls and slabs are not: they run into each other.
TIERS = (OPENINGS, ("panel",), ("stair", "ramp", "column", "chimney"), ("furniture",))
MARKABLE = frozenset(category for tier in TIERS for category in tier)
WALLS = ("wall", "curtain_wall")
BARE_FRAME = 0.6  # of its outline; a window that covers less is a frame through which one sees
OPEN_PANES = 0.1  # so is one whose holes take more of its outline, however broad its surround is
MISLEADING = ("buried", "walled", "doubtful")  # the reasons for which a reader would not take an element for what it is
TOUCHING = 2.0  # pixels; shapes that are closer than this are drawn as one
SQUARE = 8  # pixels a side; a hairline still darkens a square of this size
HAIRLINE_DARKNESS = 40  # of 255, for a square; figures and marks make it darker
CONTENT_MARGIN = 0.008  # of the long side, so that no line seems to be cut off
MOST_HELD = 50  # buildings; of more, only those that a set draws on are kept in memory
WIDEST_DOORWAY = 1.5  # metres; a gap up to this wide still encloses a room
LEAST_ENCLOSED = 0.1  # of the area that the walls spread over. A building encloses over half, and a fragment nothing


@dataclass(frozen=True, eq=False)
class PlacedTarget:
    """A target in its drawing. Lengths and places are in the drawing's pixels."""

    sheet: "SourceDrawing"
    target: Target
    category: str
    allowed: bool  # no reviewer has rejected it, and no evidence contradicts it

    @property
    def entity_id(self) -> str:
        """The id that is the same for this thing in all drawings."""
        return self.target.entity_id

    @cached_property
    def shape(self) -> Shape:
        """The region in which it shows, or the point or line that stands for it."""
        return shapely.from_geojson(self.target.geometry.model_dump_json())

    @cached_property
    def outline(self) -> Shape:
        """What a reader takes it to be: its gap in the wall if it has one, or else its shape."""
        opening = self.target.opening
        return shapely.from_geojson(opening.model_dump_json()) if opening else self.shape

    @cached_property
    def centre(self) -> Floats:
        """The point that questions mark and seek."""
        if self.target.opening:
            return np.array(self.outline.centroid.coords[0]).round(2)
        is_faced = self.category in OPENINGS and self.cut is False and self.target.strict
        if is_faced:
            whole = self.shape.convex_hull
            filled = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(self.shape)))
            holes = np.nansum(shapely.area(filled)) - self.shape.area
            if self.shape.area < BARE_FRAME * whole.area or holes > OPEN_PANES * whole.area:
                return np.array(whole.centroid.coords[0]).round(2)  # with no glass, its anchor lies on a jamb
        return np.array(self.target.anchor)

    @cached_property
    def size(self) -> Floats:
        """The width and height of its outline; 0 for a point."""
        left, top, right, bottom = self.outline.bounds
        return np.array([right - left, bottom - top])

    @cached_property
    def length(self) -> float:
        """Its longest side. On a plan it may lie at any angle."""
        return 2 * float(shapely.minimum_bounding_radius(self.outline)) if self.sheet.is_plan else max(self.size)

    @property
    def cut(self) -> bool | None:
        """Whether the drawing's cut plane passes through it; None if that is not known."""
        return self.target.visibility.cut if self.target.visibility else None

    @property
    def is_misleading(self) -> bool:
        """Whether a reader may take it for something else, or miss it, however much of it is in view."""
        visibility = self.target.visibility
        return visibility is not None and (visibility.reason or "").startswith(MISLEADING)


@dataclass(eq=False)
class SourceDrawing:
    """A drawing with its targets, each under its entity_id."""

    source: "SourceBuilding"
    drawing: Drawing
    elements: dict[str, PlacedTarget] = field(default_factory=dict)
    rooms: dict[str, PlacedTarget] = field(default_factory=dict)
    lines: dict[str, PlacedTarget] = field(default_factory=dict)  # the cuts and facades on a plan

    @property
    def id(self) -> str:
        """The drawing_id."""
        return self.drawing.drawing_id

    @property
    def is_plan(self) -> bool:
        """Whether it is a plan, of a storey or of the roof."""
        return self.drawing.kind == "plan"

    @property
    def size(self) -> Floats:
        """Its width and height in pixels."""
        return np.array([self.drawing.width, self.drawing.height], float)

    @property
    def long_side(self) -> int:
        """The larger of its width and height. Thresholds are shares of this, as readers see the drawing whole."""
        return max(self.drawing.width, self.drawing.height)

    @property
    def pixels_per_metre(self) -> float | None:
        """Its resolution; None for a published drawing."""
        return math.hypot(*self.drawing.view.world_to_pixel[0][:3]) if self.drawing.view else None

    def image(self, rendering: str) -> Path | None:
        """Return its image with `text`, `no-text` or `layers-hidden`, if it has that one."""
        drawing = self.drawing
        names = {"text": drawing.image, "no-text": drawing.image_no_text, "layers-hidden": drawing.image_layers_hidden}
        return self.source.folder.path / name if (name := names[rendering]) else None

    @property
    def description(self) -> str:
        """What a prompt calls it."""
        if not self.is_plan:
            return {"section": "a section", "elevation": "an elevation, seen from outside"}[self.drawing.kind]
        name, storeys = self.drawing.storey, [storey.name for storey in self.source.folder.building.storeys]
        if name is None:
            return "the roof plan"
        if name in storeys and len(storeys) > 1:
            place = f"storey {storeys.index(name) + 1} of {len(storeys)}, counted upward"
            return f'the plan of the storey "{name}" ({place})'
        return f'the plan of the storey "{name}"'

    @cached_property
    def wall_parts(self) -> list[Shape]:
        """The walls that a plan cuts, and the elements that fill their gaps; empty if no walls are recorded."""
        cut = [element for element in self.elements.values() if element.cut]
        if not any(element.category in (*WALLS, "panel") for element in cut):
            return []
        return [element.outline for element in cut if element.category in (*WALLS, *IN_WALLS)]

    @cached_property
    def walls(self) -> Shape:
        """The `wall_parts` as one shape."""
        if not self.wall_parts:
            return shapely.Polygon()
        return shapely.union_all(shapely.buffer(self.wall_parts, TOUCHING, join_style="mitre"))

    @cached_property
    def darkness(self) -> NDArray[np.uint8]:
        """How much darker than the paper it is, in grey levels, for each square of SQUARE pixels."""
        with Image.open(self.source.folder.path / self.drawing.image) as image:
            greys = np.asarray(ImageOps.autocontrast(image.convert("L")).reduce(SQUARE))
        darkness: NDArray[np.uint8] = greys.max() - greys
        return darkness

    @cached_property
    def content_box(self) -> Floats:
        """The top left and bottom right corners of all that it carries, with a narrow margin."""
        columns, rows = _rows_with_content(self.darkness.T), _rows_with_content(self.darkness)
        if not (len(rows) and len(columns)):
            return np.array([(0, 0), self.size])
        ink = SQUARE * np.array([(columns[0], rows[0]), (columns[-1] + 1, rows[-1] + 1)])
        marked = [target.shape for target in (*self.rooms.values(), *self.lines.values(), *self.elements.values())]
        corners = np.vstack([ink, np.reshape(shapely.bounds(marked), (-1, 2))])
        if self.source.is_ifc and not self.is_plan:  # only some styles write heights there, and a frame must suit all
            corners = np.vstack([corners, (self.drawing.width, ink[0, 1])])
        margin = CONTENT_MARGIN * self.long_side
        box: Floats = np.clip([corners.min(0) - margin, corners.max(0) + margin], 0, self.size).round()
        return box

    @cached_property
    def wall_box(self) -> Floats:
        """The same corners of its walls, or the `content_box` if no walls are recorded."""
        in_view = [element.shape for element in self.elements.values() if element.category in (*WALLS, "panel")]
        walls = self.wall_parts if self.is_plan else in_view
        return np.reshape(shapely.total_bounds(walls), (2, 2)) if walls else self.content_box

    @cached_property
    def markable(self) -> dict[str, PlacedTarget]:
        """The elements that a reader can recognise beyond doubt."""
        return {entity_id: element for entity_id, element in self.elements.items() if self._is_markable(element)}

    def _is_markable(self, element: PlacedTarget) -> bool:
        if not (element.allowed and element.target.strict and element.category in MARKABLE):
            return False
        if element.category in IN_WALLS:  # what a plan sees below its cut may belong to the storey beneath
            return not self.is_plan or element.cut is not False
        if element.category in ("column", "chimney") and element.cut:  # cut structure that touches is drawn as one
            return self.is_plan and not self.walls.intersects(element.shape)
        return True


class SourceBuilding:
    """One building. If it is left out of all questions, `left_out` says why and it has no `sheets`."""

    def __init__(
        self, folder: BuildingFolder, reviewed_only: bool = False, parent: "SourceBuilding | None" = None
    ) -> None:
        self.folder, self.path, self.id = folder, folder.path, folder.building.building_id
        self.is_ifc, self.reviewed_only = folder.building.source.kind == "ifc", reviewed_only
        self.parent: SourceBuilding = parent or self  # its items count for this, whose reviews hold for it too
        self._origin: BuildingOrigin | None = None
        self.remarks: dict[str, None] = {}  # why it supplies fewer items than it might, in the order found
        self.left_out = None
        if self.reviews.building_rejected:
            self.left_out = "a reviewer rejected it"
        elif self.reviews.corrections:
            self.left_out = "a reviewer has corrected it, so build it again"
        elif self.is_ifc and not parent and not any(map(_encloses_rooms, self._all_plans())):
            self.left_out = "it is only a fragment, whose walls enclose no rooms"

    def put_away(self) -> None:
        """Free its records, of some 10 MB, until they are next needed. No question may hold one of its drawings yet."""
        self._origin = self.origin()
        for sheet in self.__dict__.get("all_sheets", {}).values():
            sheet.__dict__.clear()  # they and their targets hold each other
        for name in ("folder", "reviews", "components", "all_sheets", "sheets"):
            self.__dict__.pop(name, None)

    @cached_property
    def folder(self) -> BuildingFolder:
        """Its records."""
        return read_building(self.path)

    @cached_property
    def reviews(self) -> Reviews:
        """What reviewers have decided on it."""
        return read_reviews(self.folder)

    @cached_property
    def components(self) -> dict[str, Component]:
        """Its components, by entity_id."""
        return {component.entity_id: component for component in self.reviews.components()}

    @cached_property
    def all_sheets(self) -> dict[str, SourceDrawing]:
        """Its drawings, by drawing_id."""
        sheets = {drawing.drawing_id: SourceDrawing(self, drawing) for drawing in self.folder.building.drawings}
        for target in self.folder.targets:
            self._place(sheets[target.drawing_id], target, self._allows(target) and not target.doubtful)
        return sheets

    @cached_property
    def sheets(self) -> dict[str, SourceDrawing]:
        """Those of its drawings that questions may show."""
        if self.left_out:
            return {}
        used = self.parent.sheets if self.is_sibling else self.all_sheets
        return {name: self.all_sheets[name] for name in used if name not in self.reviews.unused_drawings}

    def _all_plans(self) -> Iterator[SourceDrawing]:
        return (sheet for sheet in self.all_sheets.values() if sheet.is_plan)

    def _allows(self, target: Target) -> bool:
        if self.is_sibling:
            sheet = self.parent.all_sheets[target.drawing_id]
            for of_its_kind in (sheet.elements, sheet.rooms, sheet.lines):
                if target.entity_id in of_its_kind:
                    return of_its_kind[target.entity_id].allowed and self.reviews.allows(target)
        return self.reviews.allows(target, self.reviewed_only)

    @property
    def is_sibling(self) -> bool:
        """Whether it was read as one of a building's `siblings`."""
        return self.parent is not self

    @property
    def edit(self) -> Edit:
        """How a sibling differs from its parent."""
        assert self.folder.building.edit
        return self.folder.building.edit

    @cached_property
    def siblings(self) -> list["SourceBuilding"]:
        """Its edited siblings that questions may show. Its own lock covers their files."""
        paths = [] if self.left_out else sibling_folders(self.folder)
        read = (SourceBuilding(read_building(path), self.reviewed_only, self) for path in paths)
        return [sibling for sibling in read if not sibling.left_out]

    def _place(self, sheet: SourceDrawing, target: Target, allowed: bool) -> None:
        component = self.components.get(target.entity_id)
        category = target.category or (component.category if component else target.kind)
        of_its_kind = {"element": sheet.elements, "room": sheet.rooms}.get(target.kind, sheet.lines)
        of_its_kind[target.entity_id] = PlacedTarget(sheet, target, category, allowed)

    def of(self, *kinds: str) -> list[SourceDrawing]:
        """Return the drawings of these kinds that questions may show."""
        return [sheet for sheet in self.sheets.values() if sheet.drawing.kind in kinds]

    @property
    def plans(self) -> list[SourceDrawing]:
        """The plans of the storeys."""
        plans = self.of("plan")
        return [plan for plan in plans if plan.drawing.storey is not None] or plans

    def remark(self, text: str) -> None:
        """Note a reason why it supplies fewer items. The reasons are shown if a set falls short."""
        self.remarks[text] = None

    def origin(self) -> BuildingOrigin:
        """Return what a set records about it."""
        lock, corrections = self.path / LOCK, self.path / APPLIED
        return self._origin or BuildingOrigin(
            building_id=self.id,
            source=self.folder.building.source,
            lock_sha256=sha256(lock) if lock.is_file() else None,
            reviews_sha256=self.reviews.sha256,
            corrections_sha256=sha256(corrections) if corrections.is_file() else None,
            geometry_sha256=geometry_hash(self.folder),
            split_key=split_key(self.folder.building),
        )


def _rows_with_content(darkness: NDArray[np.uint8]) -> Ints:
    """Return the rows that hold more than hairlines that pass through them, as grid lines do to the sheet's edge."""
    is_inked = darkness > 0
    is_wide = is_inked[:, :-2] & is_inked[:, 1:-1] & is_inked[:, 2:]  # a hairline touches at most two squares
    return np.flatnonzero(is_wide.any(1) | (darkness > HAIRLINE_DARKNESS).any(1))


def geometry_hash(folder: BuildingFolder) -> str:
    """Return a hash of what a building's drawings show and where. It is the same in every drawing style."""
    views = [
        (view.drawing_id, view.width, view.height, view.view and view.view.world_to_pixel)
        for view in folder.building.drawings
    ]
    places = [(target.drawing_id, target.entity_id, target.anchor) for target in folder.targets]
    return hashlib.sha256(repr((views, places)).encode()).hexdigest()


def _encloses_rooms(plan: SourceDrawing) -> bool:
    """Tell whether a plan shows a building, and not some loose walls."""
    if not plan.wall_parts:
        return False
    least_area = LEAST_ENCLOSED * shapely.GeometryCollection(plan.wall_parts).convex_hull.area
    if sum(room.shape.area for room in plan.rooms.values()) > least_area:
        return True
    half_doorway = WIDEST_DOORWAY / 2 * (plan.pixels_per_metre or 0)
    closed = shapely.get_parts(plan.walls.buffer(half_doorway, join_style="mitre"))
    filled = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(closed)))
    return bool(filled.buffer(-half_doorway, join_style="mitre").area - plan.walls.area > least_area)


def building_folders(paths: Iterable[Path]) -> list[Path]:
    """Return each path that is a building folder, and the building folders in each other path, such as a corpus."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not (folders := folders_in(path)):
            cause = "holds no building folder" if path.is_dir() else "is not a folder"
            raise InputError(f"{path} {cause}; make one with `ifc2sheets build` or `ifc2sheets import`")
        found |= {folder.resolve(): folder for folder in folders}
    return list(found.values())


def read_sources(paths: Iterable[Path], reviewed_only: bool, progress: Progress = silent) -> list[SourceBuilding]:
    """Read the buildings, in the order of their ids. They must be unchanged, distinct and of one kind.

    A sibling that is named beside its parent is no building of its own.
    """
    sources, siblings, folders = dict[str, SourceBuilding](), set[Path](), building_folders(paths)
    for done, path in enumerate(folders):
        progress("Reading buildings", done, len(folders))
        source = SourceBuilding(read_building(path), reviewed_only)
        open_folder(path)
        if source.id in sources:
            other = sources[source.id].path
            raise InputError(f"{other} and {path} are both {source.id!r}; make one again with --building-id")
        sources[source.id] = source
        siblings.update(sibling.resolve() for sibling in sibling_folders(source.folder))
        if len(folders) > MOST_HELD:
            source.put_away()
    if len({source.is_ifc for source in sources.values()}) > 1:
        raise InputError("A set holds one kind of source; make one from the IFC buildings and one from the published")
    return [sources[name] for name in sorted(sources) if sources[name].path.resolve() not in siblings]
