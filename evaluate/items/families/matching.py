"""The families that ask whether rings mark the same element: in two drawings, and in three."""

import functools
import random
from collections.abc import Iterator
from typing import TypeAlias

from ..changes import changed_ids, shows_its_change
from ..crossing import crossed_group
from ..framing import QuestionDesign
from ..questions import Block, Figure, Question, in_turn, introduce, noun, ring
from ..ring_sizes import has_space_for_a_ring
from ..sources import SourceBuilding, SourceDrawing
from .cuts import cut_line
from .negatives import Couple, Sightings, can_be_told_apart, couples
from .symmetry import can_relate

Views: TypeAlias = tuple[SourceDrawing, ...]  # the plan comes first


def pairs(source: SourceBuilding) -> list[Views]:
    """Return each plan with each section or elevation that a reader can relate to it."""
    others = source.of("elevation", "section")
    return [(plan, other) for plan in source.plans for other in others if can_relate(plan, other)]


def triples(source: SourceBuilding) -> list[Views]:
    """Return each plan with each section and each elevation that a reader can relate to it."""
    related = pairs(source)
    return [
        (plan, section, elevation)
        for plan, section in related
        for other_plan, elevation in related
        if other_plan is plan and (section.drawing.kind, elevation.drawing.kind) == ("section", "elevation")
    ]


def shared(views: Views, categories: tuple[str, ...], rng: random.Random) -> list[Sightings]:
    """Return, shuffled, each element of these categories that can be ringed in all the views."""
    in_all_views = (
        tuple(view.markable[entity_id] for view in views)
        for entity_id, element in views[0].markable.items()
        if element.category in categories and all(entity_id in view.markable for view in views)
    )
    found = [sightings for sightings in in_all_views if all(map(has_space_for_a_ring, sightings))]
    rng.shuffle(found)
    return found


def element_matching(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[Block]:
    """Yield a group for each couple of like elements that show on one plan, and in a section or an elevation."""
    return _matching("element_matching", pairs(source), rng, design)


def tri_view(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[Block]:
    """Yield a group for each couple of like elements that show on one plan, in a section and in an elevation."""
    return _matching("tri_view", triples(source), rng, design)


def matching_with_siblings(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[Block]:
    """Yield the groups of `element_matching`, and then its couples again in the siblings whose drawings differ.

    The changed opening itself is never ringed. Its new place would be seen with its partner only once, so the partner's
    true match would recur in the set and its false ones would not.
    """
    own = []
    for couple in _couples(pairs(source), rng, design):
        own.append(couple)
        yield _group("element_matching", couple, design)
    for in_a_view in (True, False):  # a change beside the rings matters more than one elsewhere on the plan
        again = (_in_sibling(sibling, rng.sample(own, len(own)), in_a_view) for sibling in source.siblings)
        yield from (_group("element_matching", couple, design) for couple in in_turn(again))


def _in_sibling(sibling: SourceBuilding, own: list[Couple], in_a_view: bool) -> Iterator[Couple]:
    """Yield the couples of which all four items show the sibling's change: in a view, or only on the plan."""
    for couple in own:
        on_plan = shows_its_change(sibling, couple.first[0].sheet.id)
        in_views = [shows_its_change(sibling, seen[1].sheet.id) for seen in (couple.first, couple.second)]
        if any(in_views) == in_a_view and (on_plan or all(in_views)):
            first, second = _seen_in(sibling, couple.first), _seen_in(sibling, couple.second)
            if first and second and can_be_told_apart(again := couple._replace(first=first, second=second)):
                yield again


def _seen_in(sibling: SourceBuilding, element: Sightings) -> Sightings | None:
    """Return a sibling's sightings of an element that it leaves alone, if they can still be asked about."""
    entity_id, names = element[0].entity_id, [seen.sheet.id for seen in element]
    if entity_id in changed_ids(sibling) or not all(name in sibling.sheets for name in names):
        return None
    plan, view = (sibling.sheets[name] for name in names)
    if entity_id not in plan.markable or entity_id not in view.markable or not can_relate(plan, view):
        return None
    sightings = (plan.markable[entity_id], view.markable[entity_id])
    return sightings if all(map(has_space_for_a_ring, sightings)) else None


def _matching(family: str, all_views: list[Views], rng: random.Random, design: QuestionDesign) -> Iterator[Block]:
    return (_group(family, couple, design) for couple in _couples(all_views, rng, design))


def _couples(all_views: list[Views], rng: random.Random, design: QuestionDesign) -> Iterator[Couple]:
    def elements_of(tier: tuple[str, ...]) -> list[Sightings]:
        return [sightings for views in all_views for sightings in shared(views, tier, rng)]

    def have_one_prompt(first: Sightings, second: Sightings) -> bool:
        """A published plan may have the cut of one section and lack that of another."""
        return len({cut_line(*(seen.sheet for seen in element))[1] for element in (first, second)}) == 1

    return couples(elements_of, rng, design, have_one_prompt)


def _group(family: str, couple: Couple, design: QuestionDesign) -> Block:
    ask = functools.partial(_question, family, couple)
    return crossed_group(couple.first, couple.second, ask, design, couple.kind, couple.note)


def _question(family: str, couple: Couple, own: Sightings, other: Sightings) -> Question:
    ringed = couple.ringed(own, other)
    plan, *others = sheets = [element.sheet for element in ringed]
    blue_line, about_line = cut_line(plan, *others)
    what, rings = noun(ringed[0]), "the two rings" if len(ringed) == 2 else "all three rings"
    return Question(
        family=family,
        building_id=plan.source.parent.id,
        prompt=f"{introduce(*sheets)}{about_line}In each image a red ring is centred on a {what}. "
        f"Do {rings} mark one and the same physical {what}?",
        figures=(
            Figure(plan, (*blue_line, ring(ringed[0]))),
            *(Figure(element.sheet, (ring(element),)) for element in ringed[1:]),
        ),
        targets=ringed,
    )
