"""The family that asks which of four nearby sections is cut on a line. Each of the four is the answer once."""

import random
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..families.cuts import PLAIN_DIFFERENCE, Cut, has_known_walls
from ..families.registration import are_parallel, is_another_cut
from ..framing import QuestionDesign
from ..questions import Block, Figure, Question, introduce
from ..remembering import remembered
from ..sources import OPENINGS, PlacedTarget, SourceBuilding

CHOICES = ("2", "3", "4", "5")  # the numbers of the sections' images
NEARBY = 6  # the four are among this many parallel cuts in a row
TOLD_BY = (*OPENINGS, "stair")


def nearby_sections(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[Block]:
    """Yield four parallel sections with each one's line, on each plan that tells them apart.

    A section is in one four only, or its line would be known as the one that all its fours have in common.
    """
    cuts = {
        plan: {name: line for name, line in plan.lines.items() if name in source.sheets and _is_usable(line)}
        for plan in rng.sample(source.plans, len(source.plans))
    }
    fours = [four for lines in cuts.values() for four in _parallel_fours(list(lines.values()))]
    if not fours:
        source.remark("no four parallel sections can be told apart; `build --sections N` draws more")
    taken: set[str] = set()
    for names in sorted(fours, key=fours.count, reverse=True):
        if taken and len(taken) + len(names) > len(source.of("section")) / 2:  # the other families need some
            return
        sections = [source.sheets[name] for name in names]
        if taken.isdisjoint(names) and design.partners.claim([(sheet, (names, sheet)) for sheet in sections]):
            taken.update(names)
            for lines in cuts.values():
                if set(names) <= set(lines) and _can_be_told_apart([lines[name] for name in names]):
                    yield _block([lines[name] for name in rng.sample(names, len(names))], design)


def _is_usable(line: PlacedTarget) -> bool:
    return line.target.kind == "section_cut" and line.allowed and has_known_walls(line)


def _parallel_fours(lines: list[PlacedTarget]) -> list[tuple[str, ...]]:
    """Return the ids of each four nearby cuts that a reader can tell apart. Those that look one way come first."""
    fours = []
    for first in lines:
        looks = Cut.of(first).looks
        ahead = looks * np.sign(looks[np.abs(looks).argmax()])  # the same for cuts that look opposite ways
        beyond = [line for line in lines if are_parallel(first, line) and (line.centre - first.centre) @ ahead > 1]
        beyond.sort(key=lambda line: (line.centre - first.centre) @ ahead)
        fours += [[first, *others] for others in combinations(beyond[: NEARBY - 1], len(CHOICES) - 1)]
    fours.sort(key=lambda four: -np.abs(sum(Cut.of(line).looks for line in four)).sum().round())
    return [tuple(sorted(line.entity_id for line in four)) for four in fours if _can_be_told_apart(four)]


def _can_be_told_apart(lines: list[PlacedTarget]) -> bool:
    return all(_differ(first, second) for first, second in combinations(lines, 2))


@remembered
def _differ(first: PlacedTarget, second: PlacedTarget) -> bool:
    """Tell whether two cuts cross other walls, or whether one section shows on this storey what the other lacks."""
    if _shows_more(first, second) or _shows_more(second, first):
        return True
    return is_another_cut(Cut.of(first), second) and is_another_cut(Cut.of(second), first)


def _shows_more(line: PlacedTarget, other_line: PlacedTarget) -> bool:
    plan = line.sheet
    section, other = (plan.source.sheets[each.entity_id] for each in (line, other_line))
    seen = [each for name, each in section.markable.items() if each.category in TOLD_BY and name in plan.markable]
    rivals = [each for name, each in other.elements.items() if name in plan.elements]
    return any(
        not any(
            (rival.category, rival.cut) == (each.category, each.cut)
            and abs(_across(rival) - _across(each)) < PLAIN_DIFFERENCE
            for rival in rivals
        )
        for each in seen
    )


def _across(element: PlacedTarget) -> float:
    """Return where a section shows an element, from 0 at its left wall to 1 at its right."""
    left, right = element.sheet.wall_box[:, 0]
    return float((element.centre[0] - left) / (right - left))


def _block(lines: list[PlacedTarget], design: QuestionDesign) -> Block:
    plan = lines[0].sheet
    sections = [plan.source.sheets[line.entity_id] for line in lines]
    figures = [Figure(section, rendering="no-text") for section in sections]  # the rooms' names would tell
    questions = [
        Question(
            family="nearby_sections",
            building_id=plan.source.id,
            prompt=f"{introduce(plan, *sections)}Which of the sections is cut along the red line on the plan, looking "
            "the way of the arrows? Give the number of its image.",
            figures=(Figure(plan, (Cut.of(line).mark(),)), *figures),
            choices=CHOICES,
            answer=choice,
            targets=tuple(lines),
        )
        for choice, line in zip(CHOICES, lines, strict=True)
    ]
    return [design.framed([question])[0] for question in questions]  # the sections' order is random, so no frame tells
