"""The records of a building folder. Pixels have x right and y down, from the image's top left corner."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, JsonValue, model_validator

from ..rectangles import XY, Box
from .base import FORMAT, Record, RelativePath

Row: TypeAlias = tuple[float, float, float, float]
Ring: TypeAlias = Annotated[list[XY], Field(min_length=4)]
Change: TypeAlias = Literal["moved", "widened", "raised", "removed", "added", "swapped", "reversed"]
DrawingKind: TypeAlias = Literal["plan", "section", "elevation"]
TargetKind: TypeAlias = Literal["element", "room", "section_cut", "facade"]


class Point(Record):
    type: Literal["Point"] = "Point"
    coordinates: XY


class LineString(Record):
    type: Literal["LineString"] = "LineString"
    coordinates: tuple[XY, XY]


class Polygon(Record):
    """A GeoJSON polygon in pixels."""

    type: Literal["Polygon"] = "Polygon"
    coordinates: list[Ring]


class MultiPolygon(Record):
    """A GeoJSON multipolygon in pixels."""

    type: Literal["MultiPolygon"] = "MultiPolygon"
    coordinates: list[list[Ring]]


Geometry: TypeAlias = Annotated[Point | LineString | Polygon | MultiPolygon, Field(discriminator="type")]


class SourceFile(Record):
    """A file that a building was made from."""

    name: str
    sha256: str


class Source(Record):
    """Where a building comes from, and on what terms."""

    kind: Literal["ifc", "published"]
    files: list[SourceFile]
    url: str | None = None
    licence: str | None = None
    attribution: str | None = None
    redistributable: bool | None = None


class View(Record):
    """How a drawing was projected from the model."""

    world_to_pixel: tuple[Row, Row, Row]
    """Takes (x, y, z, 1) in the IFC's world metres to (pixel x, pixel y, metres beyond the cut plane)."""
    far: float | None = None
    """The greatest depth drawn."""
    omitted: list[str] = []
    """The components that this drawing leaves out."""


class DrawingPart(Record):
    """A part of a drawing that is split over sheets."""

    sheet: str
    page: int
    pixels: tuple[float, float, float, float]
    """The left, top, right and bottom of what it shows of the image. Neighbours overlap."""
    crop: tuple[float, float, float, float]
    """The same rectangle on its page, in points."""


class Drawing(Record):
    """One plan, section or elevation."""

    drawing_id: str
    kind: DrawingKind
    title: str | None = None
    storey: str | None = None
    """The name of the storey that a plan shows, as in `storeys`; null for a roof plan."""
    supplementary: bool = False
    """True for a view that was added for openings that the others miss. It need not follow the main walls."""
    proposed: bool = False
    """True if `pages --propose` made its crop and its name, and nobody changed them."""
    may_tell: list[Literal["place", "names"]] = []
    """What a mark that may remain in a published drawing gives away, so that no question asks it. `place` is where a
    section or an elevation lies, or on a plan where its cuts lie. `names` is which element is which."""
    image: RelativePath
    """The drawing as a question shows it."""
    image_no_text: RelativePath | None
    """The same without text; null where text cannot be removed."""
    image_layers_hidden: RelativePath | None = None
    """The same with named layers of a published drawing hidden."""
    mask: RelativePath | None = None
    """A 16-bit PNG in which each pixel holds the `mask_value` of the element that shows there, or 0."""
    lines: RelativePath | None = None
    """The lines of the image with their layers and components, as arrays of NumPy."""
    depth: RelativePath | None = None
    """With `--depth`, a 16-bit PNG of each pixel's depth in steps, plus 1. It is 0 where nothing shows."""
    depth_step: float | None = None
    """The metres of one step."""
    width: int = Field(gt=0)
    height: int = Field(gt=0)
    view: View | None = None
    """Null for a published drawing."""
    sheet: str | None = None
    """The sheet's number."""
    page: int | None = None
    """The page, from 1, in `sheets.pdf` or in the published set."""
    scale: float | None = None
    """100 for a sheet at 1:100."""
    crop: tuple[float, float, float, float] | None = None
    """The image's left, top, right and bottom on its page as shown: in points, or in pixels on a scan."""
    parts: list[DrawingPart] = []
    """Only where it is split over sheets. Then `crop` is null, and `sheet` and `page` are those of its first part."""


class Viewpoint(Record):
    """Where a render was taken from, in the IFC's world metres."""

    eye: tuple[float, float, float]
    toward: tuple[float, float, float]
    """The unit vector through the centre of the picture, whose plane is upright."""
    field_of_view: float
    """Degrees from the left edge to the right."""


class Picture(Record):
    """A perspective of the building. It has no targets."""

    picture_id: str
    role: Literal["exterior", "interior"]
    origin: Literal["render", "photograph"]
    image: RelativePath
    width: int = Field(gt=0)
    height: int = Field(gt=0)
    room: str | None = None
    """The room in which an interior was taken."""
    viewpoint: Viewpoint | None = None


class Component(Record):
    """One physical thing."""

    entity_id: str
    category: str
    status: Literal["drawn", "excluded", "failed"] = "drawn"
    reason: str | None = None
    """Why it is excluded or failed."""
    name: str | None = None
    ifc_class: str | None = None
    tag: str | None = None
    """A window's or door's number on the sheets."""
    storey: str | None = None
    """The storey at whose height it starts."""
    file: int = 0
    """Its index in `source.files`."""
    parts: list[int] = []
    """The STEP ids of the elements whose geometry it owns."""
    rooms: list[str] | None = None
    """The rooms that a window or door opens into."""
    size: XY | None = None
    """A window's or door's width and height in metres, without trim; null where it is withheld."""
    sill: float | None = None
    """Metres from the floor on which one stands to the bottom of that size; null in a roof, or where withheld."""
    bounds: tuple[float, float, float, float, float, float] | None = None
    """Least and greatest x, y and z, in metres in the building's frame."""
    notes: list[str] = []
    """What was repaired or is in doubt."""


class Room(Record):
    """A room of the building."""

    entity_id: str
    name: str | None = None
    number: str | None = None
    storey: str | None = None
    area: float | None = None
    """Floor area in square metres."""
    inferred: bool = False
    """Found from the enclosing walls, as the model has no space there."""


class Storey(Record):
    """A floor that has a plan."""

    name: str
    elevation: float
    """The floor's z in the IFC's world metres."""
    inferred: bool = False
    """Found from the floors, as the model has no usable storey there."""


class WindowMeasures(Record):
    """A window's sizes in metres."""

    width: float
    height: float
    """Over the frame."""
    facing: XY | None = None
    """The unit vector out of its rooms; null if it has none, or has them on both sides."""


class Slope(Record):
    """A point on a roof's upper face."""

    entity_id: str
    at: tuple[float, float, float]
    downhill: XY
    pitch: float
    """Degrees."""


class Measures(Record):
    """Taken on the model, in metres in the building's frame, and listed by `entity_id`."""

    windows: dict[str, WindowMeasures] = {}
    """The upright ones."""
    clear_heights: dict[str, float] = {}
    """Of the rooms whose floor and ceiling are level."""
    risers: dict[str, float] = {}
    """Of the stairs whose steps are even."""
    slopes: list[Slope] = []
    doors_with_symbols: list[str] = []
    """Those whose way of opening is known. On a plan, any other door looks much like a window."""


class Coverage(Record):
    """How many of a building's windows, or of its doors, questions can use."""

    total: int
    on_a_plan: int
    """Those that are strict-visible on some plan."""
    usable: int
    """Those that are also strict-visible in some section or elevation."""
    lost: dict[str, int]
    """The others, by cause."""


class Withheld(Record):
    """A value that no record or sheet gives, because the model leaves it in doubt."""

    subject: str
    """The `entity_id` of a component or room, or the name of a storey."""
    value: str
    """What is withheld, such as `size`."""
    reason: str


class EditInDrawing(Record):
    """How a drawing of a sibling differs from its parent's. Boxes are left, top, right and bottom in pixels."""

    drawing_id: str
    places: list[Box]
    """Where the building is drawn differently: one box, or one for each of two swapped openings."""
    dimensions: list[Box] = []
    """Where a plan's dimensions differ, because they measure the opening."""
    pixels: int
    """How many pixels differ in `places`."""
    legible: bool
    """Whether a reader can take the change from this drawing: the opening is strict-visible before and after, where
    it exists, and is seen from a side that shows the change."""
    shift: float | None = None
    """The edit's `amount` in this drawing's pixels, where it is legible."""


class Edit(Record):
    """The one change by which a sibling differs from its parent."""

    parent: str
    """The parent's `building_id`."""
    change: Change
    entity_id: str
    """The window or door. Only the parent has one that is removed, and only the sibling one that is added."""
    category: Literal["window", "door"]
    other_id: str | None = None
    """The one that it is swapped with, or that it is a copy of."""
    amount: float | None = None
    """Metres by which it is moved along its wall, widened about its middle, or raised."""
    shows: list[EditInDrawing] = []
    """The drawings that differ. Every other drawing has the same images as its parent's."""


class Siblings(Record):
    """What `--edits` made of a building."""

    folders: list[RelativePath]
    editable: int
    """How many of the windows and doors can be edited."""
    not_editable: dict[str, int]
    """The others, by cause."""
    dropped: dict[str, int]
    """The siblings that failed their check, by cause."""


class Building(Record):
    """The contents of `building.json`."""

    format: int = FORMAT
    building_id: str
    name: str | None = None
    source: Source
    drawings: list[Drawing]
    pictures: list[Picture] = []
    components: list[Component]
    rooms: list[Room] = []
    storeys: list[Storey] = []
    world_to_frame: tuple[Row, Row, Row] | None = None
    """Takes (x, y, z, 1) in world metres to the building's frame, whose axes follow the main walls."""
    measures: Measures | None = None
    """Null for a published building."""
    coverage: dict[str, Coverage] | None = None
    """For `window` and `door`; null for a published building."""
    units: Literal["metric", "imperial"] | None = None
    """Of the figures on the drawings; null for a published building."""
    options: dict[str, JsonValue] = {}
    """The options that made this folder, the strict-visible thresholds among them."""
    edit: Edit | None = None
    """Only in a sibling."""
    siblings: Siblings | None = None
    """Only in a building that was built with `--edits`."""
    withheld: list[Withheld] = []
    warnings: list[str] = []


class Visibility(Record):
    """How well an element shows in a drawing, and whether it may be asked about."""

    fraction: float | None = Field(ge=0, le=1)
    """The share in view of the area that it would cover alone; null when annotated."""
    strict: bool
    reason: str | None = None
    """Why it is not strict-visible."""
    cut: bool | None = None
    """True if the cut plane passes through it, false if it is only seen beyond."""
    hidden_by: str | None = None
    """The component that hides most of what is hidden."""


class Target(Record):
    """One thing in one drawing: a line of `targets.jsonl`."""

    target_id: str
    building_id: str
    drawing_id: str
    kind: TargetKind
    entity_id: str
    """Equal across drawings for one thing. For a line on a plan, the `drawing_id` that it stands for."""
    category: str | None = None
    geometry: Geometry
    """GeoJSON in pixels: the visible region, a marked point, or a line's two ends."""
    anchor: XY
    """The region's centroid where that is well inside it, else the nearest point that is."""
    opening: Polygon | None = None
    """For a window, door or panel that a plan cuts, its gap in the wall. Questions mark and seek its middle."""
    direction: XY | None = None
    """For a line on a plan, the unit vector in which the viewer looks."""
    visibility: Visibility | None = None
    mask_value: int | None = None
    lettered: str | None = None
    """A room's name, where a drawing from IFC has it in full and large enough to read."""
    inferred: bool = False
    origin: Literal["ifc", "manual", "model-labelled", "proposed"]
    """`proposed` is a shape or a direction that `pages --propose` made, and that nobody changed."""

    @model_validator(mode="after")
    def _has_what_its_kind_needs(self) -> Self:
        is_line = self.kind in ("section_cut", "facade")
        if is_line != (self.geometry.type == "LineString") or (is_line and self.direction is None):
            raise ValueError("a section_cut or facade, and nothing else, is a LineString with a direction")
        if self.kind == "element" and self.visibility is None:
            raise ValueError("an element needs a visibility")
        return self

    @property
    def strict(self) -> bool:
        """Whether it is strict-visible."""
        return self.visibility is not None and self.visibility.strict

    @property
    def doubtful(self) -> bool:
        """Whether other evidence contradicts it. No question uses such a target, whatever its kind."""
        return self.visibility is not None and (self.visibility.reason or "").startswith("doubtful")
