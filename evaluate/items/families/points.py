"""The families that ask for a point: an element that is ringed in other drawings, or the room of a ringed window.

Targets are gathered in groups whose members are each other's candidates. Each member is the answer once, with the same
prompt and the same marks in the same places, so that nothing but the drawings tells which it is. In an aligned group
the members have rivals on other facades, which line up with their rings as well as they do themselves.
"""

import functools
import math
import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, combinations, islice
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely

from ...recipes import RingMark
from ...sets import NegativeKind
from ..crossing import in_mix
from ..framing import QuestionDesign, can_share_a_frame
from ..questions import Figure, Question, as_xy, in_turn, introduce, noun, ring
from ..remembering import remembered
from ..ring_sizes import ring_radius
from ..sources import IN_WALLS, TIERS, PlacedTarget, SourceBuilding, SourceDrawing
from .candidates import MOST_CANDIDATES, SoughtTarget
from .cuts import Cut, cut_line
from .matching import Views, pairs, shared, triples
from .negatives import LIKE_SIZE, are_aligned, are_too_near, log_size, unlikeness
from .window_room import lit_rooms, plans_and_elevations

FEWEST_CANDIDATES = 3
FEWEST_PUBLISHED = 2  # annotators seldom mark three like elements that all show in the same drawings
ROOMS_TO_A_WINDOW = 4  # in room_or_window, as in the CrossProjection paper
ENCLOSED = 0.8  # of a room's edge must lie at walls, or its centre cannot be read from the plan
EDGE_SAMPLES = 100
RING_TO_SPACING = 0.42  # the greatest radius, as a share of the distance between two candidates; rings then stay apart
# Shares of the drawing's long side:
AT_A_WALL = 0.006
OFF_CENTRE = 0.015  # as in an L-shaped room or a frame with no pane: nobody would take such an anchor for the centre
LEAST_SPACING = 0.02  # between candidates, so that each has room for its letter
SAME_DEPTH = 0.01  # a group's rings are equally far from the blue line within this, or that would tell them apart


class Search(NamedTuple):
    """What is ringed, and what is sought."""

    given: tuple[PlacedTarget, ...]
    sought: PlacedTarget

    @property
    def sheets(self) -> list[SourceDrawing]:
        """The drawings, in the order of the images."""
        return [target.sheet for target in (*self.given, self.sought)]

    @property
    def plan(self) -> SourceDrawing:
        """The plan among them."""
        return next(sheet for sheet in self.sheets if sheet.is_plan)

    @property
    def is_from_outside(self) -> bool:
        """Whether only an elevation is given, so that the target may be on any side of the plan."""
        return [seen.sheet.drawing.kind for seen in self.given] == ["elevation"]


Group: TypeAlias = list[Search]


def cross_view_point(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[SoughtTarget]:
    """Yield the elements that are ringed in one drawing and sought in another."""
    return _elements("cross_view_point", pairs(source), rng, design)


def tri_view_point(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[SoughtTarget]:
    """Yield the elements that are ringed in two drawings and sought in a third."""
    return _elements("tri_view_point", triples(source), rng, design)


def room_or_window(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[SoughtTarget]:
    """Yield the windows that are ringed in an elevation. Mostly their room is sought on the plan, else they are."""
    lit = [found for plan, elevation in plans_and_elevations(source, rng) for found in lit_rooms(plan, elevation, rng)]
    room_searches = (Search((outside,), room) for _, outside, room in lit if _is_enclosed(room))
    rooms = _ask_all("room_or_window", room_searches, rng, design)
    windows = _ask_all("room_or_window", (Search((outside,), on_plan) for on_plan, outside, _ in lit), rng, design)
    rooms_until_a_window = rng.randint(0, ROOMS_TO_A_WINDOW)  # so that buildings that give only a few also give windows
    while batch := list(chain(islice(rooms, rooms_until_a_window), islice(windows, 1))):
        yield from batch
        rooms_until_a_window = ROOMS_TO_A_WINDOW
    yield from rooms


def _elements(
    family: str, all_views: list[Views], rng: random.Random, design: QuestionDesign
) -> Iterator[SoughtTarget]:
    for tier in TIERS:
        searches = (
            Search(tuple(other for other in sightings if other is not sought), sought)
            for views in all_views
            for sightings in shared(views, tier, rng)
            for sought in sightings
        )
        yield from _ask_all(family, searches, rng, design)


def _ask_all(
    family: str, searches: Iterable[Search], rng: random.Random, design: QuestionDesign
) -> Iterator[SoughtTarget]:
    """Yield one target of each group, then a second of each, and so on."""
    comparable: dict[Hashable, list[Search]] = defaultdict(list)
    for search in searches:
        if _has_one_centre(search.sought) and not _is_one_of_a_stack(search):
            comparable[_what_a_group_shares(search)].append(search)

    @functools.cache
    def groups_of(key: Hashable) -> dict[NegativeKind, list[Group]]:
        return _groups_by_kind(comparable[key])

    def of_key(key: Hashable, kind: NegativeKind) -> Iterator[SoughtTarget]:
        groups = groups_of(key)[kind]
        yield from in_turn(_ask_each(family, group, rng, design) for group in rng.sample(groups, len(groups)))

    keys = rng.sample(list(comparable), len(comparable))
    yield from in_mix("mixed", lambda kind: in_turn(of_key(key, kind) for key in keys))


def _what_a_group_shares(search: Search) -> Hashable:
    """Return what must be equal for two searches to look alike. Only the elevations that they give may differ."""
    plan = search.plan
    drawings = tuple(sheet if sheet.drawing.kind != "elevation" else None for sheet in search.sheets[:-1])
    depths = tuple(
        round(Cut.of(plan.lines[sheet.id]).along_and_ahead(target.centre)[1].item() / (SAME_DEPTH * plan.long_side))
        for target in search.given
        for sheet in search.sheets
        if target.sheet is plan and sheet.drawing.kind == "section" and sheet.id in plan.lines
    )
    return search.sought.sheet, search.sought.category, drawings, depths


def _groups_by_kind(searches: list[Search]) -> dict[NegativeKind, list[Group]]:
    """Gather the aligned rivals first. Two that find no other two take the nearest search as their third."""
    aligned = _groups(_aligned_rivals(searches))
    taken = set(chain(*aligned))
    others = [search for search in searches if search not in taken]
    for group in (group for group in aligned if len(group) < FEWEST_CANDIDATES):
        others.sort(key=lambda search: math.dist(search.given[0].centre, group[0].given[0].centre))
        if third := next((search for search in others if _can_join(search, group)), None):
            others.remove(third)
            group.append(third)
    by_kind: dict[NegativeKind, list[Group]] = {"aligned": aligned, "ordinary": _groups([other] for other in others)}
    fewest = FEWEST_CANDIDATES if searches[0].plan.source.is_ifc else FEWEST_PUBLISHED
    return {kind: [group for group in groups if len(group) >= fewest] for kind, groups in by_kind.items()}


def _aligned_rivals(searches: list[Search]) -> Iterator[Group]:
    """Yield the searches whose rings lie at one place in the elevations of different sides."""
    waiting = [search for search in searches if search.is_from_outside]
    while waiting:
        rivals = [waiting.pop()]
        for other in list(waiting):
            if all(_are_rivals(rival, other) for rival in rivals) and _can_join(other, rivals):
                rivals.append(other)
                waiting.remove(other)
        if len(rivals) > 1:
            yield rivals


def _are_rivals(first: Search, second: Search) -> bool:
    seen = first.given[0], second.given[0]
    return first.is_from_outside and are_aligned(first.plan, *seen) and unlikeness(*seen) < 1


def _groups(parts: Iterable[Group]) -> list[Group]:
    """Gather searches whose rings lie near each other, and if possible are of like size. Each part stays together."""

    def order(part: Group) -> tuple[float, ...]:
        ringed = part[0].given[0]
        return max(log_size(ringed)) // math.log(LIKE_SIZE), *(ringed.centre / ringed.sheet.size)

    def has_room(group: Group, part: Group) -> bool:
        return len(group) + len(part) <= MOST_CANDIDATES and all(_can_join(search, group) for search in part)

    groups: list[Group] = []
    for part in sorted(parts, key=order):
        if group := next((group for group in groups if has_room(group, part)), None):
            group += part
        else:
            groups.append(list(part))
    return groups


def _can_join(search: Search, group: Group) -> bool:
    sought, spacing = search.sought, LEAST_SPACING * search.sought.sheet.long_side
    if any(math.dist(sought.centre, member.sought.centre) < spacing for member in group):
        return False
    if sought.category != "room" and any(are_too_near(member.sought, sought) for member in group):
        return False
    return all(map(can_share_a_frame, zip(*(member.given for member in (search, *group)), strict=True)))


def _has_one_centre(target: PlacedTarget) -> bool:
    middle = np.reshape(target.outline.bounds, (2, 2)).mean(0)
    return math.dist(target.centre, middle) <= OFF_CENTRE * target.sheet.long_side


def _is_one_of_a_stack(search: Search) -> bool:
    """Tell whether only the height of the plan's cut, which no reader knows, tells it from one above or below."""
    sought = search.sought
    if sought.sheet.is_plan or sought.category not in IN_WALLS or len(search.given) > 1:
        return False
    return any(
        abs(other.centre[0] - sought.centre[0]) < sought.size[0] / 2
        and abs(other.centre[1] - sought.centre[1]) < sought.size[1] + other.size[1]
        for other in _cut_by_no_plan(sought.sheet, sought.category)
    )


@remembered
def _cut_by_no_plan(sheet: SourceDrawing, category: str) -> list[PlacedTarget]:
    plans = sheet.source.plans
    return [
        element
        for entity_id, element in sheet.markable.items()
        if element.category == category
        and not any(entity_id in plan.elements and plan.elements[entity_id].cut is not False for plan in plans)
    ]


@remembered
def _is_enclosed(room: PlacedTarget) -> bool:
    plan = room.sheet
    if plan.walls.is_empty:  # a published plan has no walls on record
        return True
    shares = (np.arange(EDGE_SAMPLES) + 0.5) / EDGE_SAMPLES
    places = shapely.line_interpolate_point(room.shape.boundary, shares, normalized=True)
    shapely.prepare(plan.walls)
    return bool(shapely.dwithin(plan.walls, places, AT_A_WALL * plan.long_side).mean() > ENCLOSED)


def _ask_each(family: str, group: Group, rng: random.Random, design: QuestionDesign) -> Iterator[SoughtTarget]:
    """Yield the members of a group in random order, so that each is as likely to be asked as any other."""
    spacing = min(math.dist(first.sought.centre, second.sought.centre) for first, second in combinations(group, 2))
    radius = min(RING_TO_SPACING * spacing, *(ring_radius(member.sought) for member in group))
    candidates = tuple(RingMark(centre=as_xy(member.sought.centre), radius=radius) for member in group)
    plan = group[0].plan
    blue_line, about_line = cut_line(plan, *group[0].sheets)
    what, image_count = noun(group[0].given[0]), len(group[0].sheets)
    if image_count == 2:
        rings = f"In image 1 a red ring is centred on a {what}. "
    else:
        rings = f"In images 1 and 2 red rings are centred on one and the same {what}. "
    opening = introduce(*group[0].sheets) + about_line + rings
    sought = "the room that it belongs to" if group[0].sought.category == "room" else f"that same {what}"

    def question(member: Search) -> Question:
        marks = [*((ring(target),) for target in member.given), candidates]
        return Question(
            family=family,
            building_id=plan.source.id,
            prompt=f"{opening}Point to the centre of {sought} in image {image_count}.",
            figures=tuple(
                Figure(sheet, (*blue_line, *rings) if sheet is plan else rings)
                for sheet, rings in zip(member.sheets, marks, strict=True)
            ),
            answer_type="point",
            choices=None,
            answer=as_xy(member.sought.centre),
            answer_image=image_count - 1,
            targets=(*member.given, member.sought),
            negative="aligned" if any(_are_rivals(member, other) for other in group) else "ordinary",
            note=member.sought.category,
        )

    choice_prompt = f"{opening}Which of the lettered rings in image {image_count} marks {sought}?"
    alternatives = [question(member) for member in group]
    for right in rng.sample(range(len(group)), len(group)):
        # Each is framed anew, so that the answers of a group do not lie in the same few places of their images.
        framed = design.framed(alternatives, wander=random.Random(rng.random()))
        yield SoughtTarget(framed[right], len(group), right, choice_prompt)
