"""Enlarged plans of the stairs and the wet rooms: which to draw, and drawing them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, Shape, Shapes, object_array
from ...model.model import Model
from ...model.names import storey_title
from ...model.risers import stair_figures
from ...projection.tolerances import SNAP
from ...rectangles import Rectangle
from ..display import Layer, Text
from ..drafting.compose import draw_fabric
from ..drafting.dimensions.spot_levels import draw_floor_levels
from ..drafting.plans.notes import draw_plan_notes
from ..drafting.plans.room_labels import label_rooms
from ..drafting.sheet_draft import SheetDraft
from ..drafting.tags import tag_openings
from ..lettering import CAP_HEIGHT, SMALLEST_SIZE
from ..paper import Paper
from ..part_names import fixture_name
from ..views import PlannedView
from ..wording import SheetWords
from .callouts import draw_frame
from .enlarged_dimensions import ROOM_FOR_STRINGS, dimension_enlarged_plan
from .extra import Detail, Regions, focused, on_paper, rooms_within, shown_rows, take_window

SCALES = {False: (20, 25, 50), True: (24, 32, 48)}  # if imperial
LEAST_ENLARGEMENT = 1.5
MOST_PLANS = 3
FEW_STOREYS = 3  # a set with no more gets one plan less, and so stays quick to make
VOID_PROBES = np.array([(x, y) for x in (0.15, 0.5, 0.85) for y in (0.15, 0.5, 0.85)])  # as shares of a stair's box
MOST_SPREAD = 2.0  # how many times the area of two neighbours their joint plan may take
LONGEST_NAMES = 24  # characters, of the rooms in a title
WET_FIXTURES = ("WC", "Urinal", "Bidet", "Bath", "Shower")  # a basin or a sink may stand in any room
WET_NAMES = re.compile(
    r"bath|toilet|\bwc\b|\bw\.c\b|restroom|\brr\b|washroom|lavatory|shower|powder|en.?suite|\bbad(e?zimmer|kamer)?\b"
    r"|dusch|sanit[aä]i?r|salle d(e bain|'eau)|\bsdb\b|douche|\bba[ñn]o\b|\baseo\b|\bbagno\b"
    r"|сануз|ванн|туалет|душев|с/у"
)
# Metres.
AROUND = 0.55  # what is shown around a room or a stair, which takes in its walls
SWING = 1.0  # a door this far outside may swing into the picture
NEIGHBOURS = 2 * AROUND + 0.2  # rooms and stairs that are this near share a plan, as their callouts would cross
LONGEST_SIDE = 9.0
INDOORS = 0.15  # a stair that is farther from every room is a garden's
LARGEST_WET_ROOM = 40.0  # square metres; a larger room with a bath in it is something else, or several rooms
LEAST_CLIMB, AT_THE_FLOOR = 1.2, 0.5
ALIKE = 0.15  # two plans whose sizes agree to within about this repeat each other
LEAST_SHOWN = 0.6  # the share of a room that must be in the picture for it to be named
NUMBER_INSET = 0.16  # from a tread's end to its number
SAME_HEIGHT = 0.03


class _Subject(NamedTuple):
    """Stairs and wet rooms that lie together on one storey."""

    box: Rectangle  # in the building's frame
    rooms: tuple[int, ...] = ()
    climbs: tuple[str, ...] = ()  # "up" for each stair that starts here, and "down" for each that arrives
    fixtures: int = 0

    @property
    def look(self) -> tuple[object, ...]:
        """What a mirrored or turned copy has in common with it."""
        sides = sorted(round(side / ALIKE) for side in (self.box.width, self.box.height))
        return *sides, len(self.rooms), self.fixtures, *(() if self.rooms else sorted(set(self.climbs)))


@dataclass(frozen=True, kw_only=True)
class EnlargedPlan(Detail):
    """A piece of a storey's plan."""

    window: Rectangle
    rooms: tuple[str, ...]  # the `entity_id` of each wet room

    def draw(self, parent: SheetDraft, rooms: Regions) -> SheetDraft:
        wide = focused(parent, self.window.grown(SWING), self.paper)
        draw_fabric(wide, {})
        draft, model = focused(wide, self.window, self.paper), parent.model
        take_window(draft, wide.content)
        pieces = rooms_within(rooms, self.window)
        whole = {number: piece for number, piece in pieces.items() if piece.area > LEAST_SHOWN * rooms[number].area}
        wet = [piece for number, piece in pieces.items() if model.rooms.records[number].entity_id in self.rooms]
        inner = shapely.box(*self.window.grown(-AROUND + SAME_HEIGHT))
        own = _stairs_inside(draft, inner)
        stairs = [_number_treads(draft, stair) for stair in own]
        # Of stairs over each other, which may differ a little, the upper one is measured.
        upper = [
            each
            for k, each in enumerate(stairs)
            if not any((each & other).area > each.area / 2 for other in stairs[:k])
        ]
        dimension_enlarged_plan(draft, wet, upper)
        label_rooms(draft, whole)
        if draft.style.shows(Layer.NUMBERS):
            tag_openings(draft)
        shown = draft.projection.shown  # the note of a stair of which only a corner shows would seem to be the room's
        is_noted = ~model.of("stair")[shown.component] | np.isin(shown.component, own)
        draft.projection = replace(draft.projection, shown=shown_rows(shown, is_noted))
        draw_plan_notes(draft)
        draw_floor_levels(draft, whole or pieces)
        draw_frame(draft, on_paper(self.window, self.paper))
        return draft


def _stairs_inside(draft: SheetDraft, inner: Shape) -> list[int]:
    """Return the stairs that lie wholly in a shape of view space, the highest first."""
    model, shown = draft.model, draft.projection.shown.component
    stairs = shown[model.of("stair")[shown]]
    stairs = stairs[np.argsort(-model.bounds[stairs, 0, 2], kind="stable")]
    boxes = draft.view.camera.boxes(model.bounds[stairs])[:, :, :2].reshape(-1, 4)
    return list(stairs[shapely.covers(inner, shapely.box(*boxes.T))].tolist())


def _number_treads(draft: SheetDraft, stair: int) -> Shape:
    """Number the treads that show, from the stair's foot. Return what all its treads cover, in view space."""
    model, camera, treads = draft.model, draft.view.camera, draft.model.treads[stair]
    outlines = shapely.transform(object_array(treads.outlines), camera.plan_to_view)
    if (figures := stair_figures(model, stair)) and figures.risers and draft.style.shows(Layer.NOTES):
        heights, floors = np.array(treads.heights), np.array([z for level in model.levels for _, z in level.floors()])
        foot = floors[np.abs(floors - heights[0] + figures.riser / 2).argmin()]
        places = _toward_ends(outlines)
        columns, rows = (places * camera.pixels_per_metre).clip(0, (camera.width - 1, camera.height - 1)).astype(int).T
        shows = np.abs(draft.projection.depth[rows, columns].T + heights[:, None] + camera.corner[2]) < SAME_HEIGHT
        baselines = np.add(places * draft.per_metre, (0, SMALLEST_SIZE * CAP_HEIGHT / 2))
        for z, its_places, is_seen in zip(heights.tolist(), baselines, shows, strict=True):
            if number := round((z - foot) / figures.riser):
                texts = (Text(Layer.NOTES, str(number), x, y, SMALLEST_SIZE) for x, y in its_places[is_seen].tolist())
                draft.labels.write_first_free(texts)
    return shapely.union_all(outlines, grid_size=SNAP / 10)


def _toward_ends(outlines: Shapes) -> Floats:
    """Return (n, 4, 2) places on each tread that are clear of the arrow along the middle, the best first."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(outlines)).reshape(-1, 5, 2)
    sides = np.diff(corners[:, :3], axis=1)
    lengths = np.linalg.norm(sides, axis=2)
    along = sides[np.arange(len(sides)), lengths.argmax(1)]
    along *= ((0.5 - NUMBER_INSET / lengths.max(1)) * np.where(along.sum(1) > 0, 1, -1))[:, None]
    middles = shapely.get_coordinates(shapely.centroid(outlines))
    places: Floats = middles[:, None] + np.array([[-1], [1], [-0.5], [0.5]]) * along[:, None]
    return places


def plan_enlargements(
    model: Model, views: Sequence[PlannedView], paper: Paper, words: SheetWords
) -> Iterator[list[EnlargedPlan]]:
    """Yield the plans of the richest stairs and wet rooms, no two alike, at each scale from the largest down."""
    storeys = [view for view in views if view.level is not None and not view.supplementary]
    chosen = _chosen(model, storeys, MOST_PLANS if len(storeys) > FEW_STOREYS else MOST_PLANS - 1)
    for scale in (each for each in SCALES[paper.imperial] if each * LEAST_ENLARGEMENT <= paper.scale):
        own = replace(paper, scale=scale)
        plans = (_planned(model, *each, number, own, words) for number, each in enumerate(chosen, 1))
        yield [plan for plan in plans if plan.fits]


def _planned(
    model: Model, view: PlannedView, subject: _Subject, number: int, paper: Paper, words: SheetWords
) -> EnlargedPlan:
    assert view.level is not None
    corners = view.camera.plan_to_view(np.reshape(subject.box, (2, 2)))
    window = Rectangle(*np.sort(corners, axis=0).ravel().tolist()).grown(AROUND)
    rooms = [model.rooms.records[room] for room in subject.rooms]
    names = list(dict.fromkeys(words("Wet room") if room.inferred or not room.name else room.name for room in rooms))
    names = [words("Stair")] * bool(subject.climbs) + (
        names if len("".join(names)) <= LONGEST_NAMES else [words("Wet rooms" if len(rooms) > 1 else "Wet room")]
    )
    return EnlargedPlan(
        drawing_id=f"enlarged-plan-{number}",
        title=f"Enlarged plan: {', '.join([*names, words.name(storey_title(model.levels[view.level].name))])}",
        paper=paper,
        box=on_paper(window, paper).grown(ROOM_FOR_STRINGS),
        parent=view.drawing_id,
        window=window,
        rooms=tuple(room.entity_id for room in rooms),
    )


def _chosen(model: Model, plans: list[PlannedView], most: int) -> list[tuple[PlannedView, _Subject]]:
    """Take the subjects that show most first, and among them a stair and a wet room before a second of either."""
    fixtures = _wet_fixtures(model)
    found = [(view, each) for view in plans for each in _together(list(_subjects(model, view, fixtures)))]
    repeats = Counter(subject.look for _, subject in found)
    waiting = list({subject.look: (view, subject) for view, subject in reversed(found)}.values())[::-1]
    chosen: list[tuple[PlannedView, _Subject]] = []

    def merit(pair: tuple[PlannedView, _Subject]) -> tuple[int, ...]:
        subject = pair[1]
        new = sum(
            bool(getattr(subject, kind)) and not any(getattr(other, kind) for _, other in chosen)
            for kind in ("rooms", "climbs")
        )
        return new, subject.fixtures + len(subject.rooms) + len(set(subject.climbs)), repeats[subject.look]

    while waiting and len(chosen) < most:
        chosen.append(waiting.pop(max(range(len(waiting)), key=lambda row: merit(waiting[row]))))
    return sorted(chosen, key=lambda pair: pair[0].level or 0)


def _wet_fixtures(model: Model) -> Floats:
    """Return the (n, 3) middles of the fixtures that make a room a wet one."""
    loose = np.flatnonzero(model.of("equipment", "furniture", "proxy")).tolist()
    middles: Floats = model.bounds[[each for each in loose if fixture_name(model, each) in WET_FIXTURES]].mean(1)
    return middles


def _subjects(model: Model, plan: PlannedView, fixtures: Floats) -> Iterator[_Subject]:
    assert plan.level is not None
    rooms, floor, (feet, tops) = model.rooms, model.levels[plan.level].z, model.bounds[:, :, 2].T
    for stair in np.flatnonzero(model.of("stair") & model.framed & (tops - feet > LEAST_CLIMB)).tolist():
        starts = feet[stair] < floor + AT_THE_FLOOR and tops[stair] > floor + LEAST_CLIMB
        arrives = feet[stair] < floor - LEAST_CLIMB and tops[stair] > floor - AT_THE_FLOOR
        box = Rectangle(*model.bounds[stair, :, :2].ravel().tolist())
        if arrives:  # unless the model has no hole for it in this floor
            places = model.bounds[stair, 0, :2] + VOID_PROBES * (box.width, box.height)
            arrives = (model.floors.under(places, floor + AT_THE_FLOOR) < floor - AT_THE_FLOOR).any()
        if (starts or arrives) and shapely.dwithin(rooms.footprints, shapely.box(*box), INDOORS).any():
            yield _Subject(box, climbs=("up",) * bool(starts) + ("down",) * bool(arrives))
    for room in np.flatnonzero(rooms.level == plan.level).tolist():
        footprint, name = rooms.footprints[room], (rooms.records[room].name or "").casefold().replace("_", " ")
        here = fixtures[(fixtures[:, 2] > rooms.floor[room] - AT_THE_FLOOR) & (fixtures[:, 2] < rooms.floor[room] + 2)]
        inside = int(shapely.contains_xy(footprint, *here[:, :2].T).sum()) if len(here) else 0
        if (inside or WET_NAMES.search(name)) and footprint.area < LARGEST_WET_ROOM:
            yield _Subject(Rectangle(*footprint.bounds), (room,), fixtures=inside)


def _together(subjects: list[_Subject]) -> list[_Subject]:
    """Join neighbours, as long as they make a plan of a handy size."""
    joined: list[_Subject] = []
    for subject in subjects:
        for other in list(joined):
            box = Rectangle.around([subject.box, other.box])
            longest = max(LONGEST_SIDE, subject.box.width, subject.box.height, other.box.width, other.box.height)
            is_handy = max(box.width, box.height) <= longest and box.area < MOST_SPREAD * (
                subject.box.area + other.box.area
            )
            if is_handy and subject.box.gap(other.box) < NEIGHBOURS:
                joined.remove(other)
                rooms, climbs = other.rooms + subject.rooms, other.climbs + subject.climbs
                subject = _Subject(box, rooms, climbs, other.fixtures + subject.fixtures)
        joined.append(subject)
    return joined
