"""The family that asks for the line on a plan where a section is cut, or where an elevation's facade lies."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from ...recipes import LineMark
from ..framing import QuestionDesign
from ..questions import Figure, Question, as_xy, in_turn, introduce
from ..remembering import remembered
from ..sources import IN_WALLS, WALLS, PlacedTarget, SourceBuilding, SourceDrawing
from .candidates import MOST_CANDIDATES, SoughtTarget
from .cuts import Cut, crossings_differ, has_known_walls
from .registration import are_parallel, can_be_asked, is_another_cut, lines_of
from .symmetry import can_relate, face_different_ways

PLACED_WITHIN = 0.06  # of the plan's depth: how closely a section must show where it is cut, to be asked for freely
SAME_WIDTH = 1.04  # the greatest ratio between a facade's length on the plan and the width of the elevation's walls
# Shares of the plan's long side:
LEAST_SPACING = 0.04  # between parallel candidates, so that each has room for its letter
STAND_OFF = 0.016  # a facade's candidate lies this far outside the wall, so that the openings stay clear
SOUGHT = {"section_cut": "line along which the section is cut", "facade": "line of the facade that the elevation shows"}
ENDS = {
    "section_cut": "It runs between the outermost wall faces that it crosses.",
    "facade": "It lies on the wall face nearest the viewer, and spans the full width of all the walls.",
}
PUBLISHED_ENDS = "It runs from one side of the building to the other."


def section_or_facade_line(
    source: SourceBuilding, rng: random.Random, design: QuestionDesign
) -> Iterator[SoughtTarget]:
    """Yield cuts and facades in turn."""
    streams = [_cuts(source, rng, design), _facades(source, rng, design)]
    return in_turn(rng.sample(streams, len(streams)))


def _cuts(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[SoughtTarget]:
    for line, section in lines_of(source, "section_cut", rng):
        if not _shows_its_place(line):
            source.remark(f"{section.id} would look the same if cut elsewhere on a plan")
        elif line in (rivals := _cuts_that_differ(line.sheet)) and len(rivals) > 1:
            marks = [Cut.of(rival).mark(arrows=False) for rival in rivals]
            yield _sought([_question(rival, marks) for rival in rivals], rivals.index(line), rng, design)


@remembered
def _shows_its_place(line: PlacedTarget) -> bool:
    """Tell whether a section differs from every section that is cut well away from it."""
    if not has_known_walls(line):
        return False
    cut = Cut.of(line)
    crossings, far = cut.crossings(detail=True), PLACED_WITHIN * np.abs(cut.looks) @ line.sheet.size
    distant = (cut.moved(shift) for shift in cut.sweep() if abs(shift) > far)
    walls = cut.crossings()  # they alone tell most cuts apart, in a fifth of the time
    return all(
        crossings_differ(walls, side.crossings()) or crossings_differ(crossings, side.crossings(detail=True))
        for other in distant
        for side in (other, other.reversed())
    )


@remembered
def _cuts_that_differ(plan: SourceDrawing) -> list[PlacedTarget]:
    """Return the cuts of a plan that can be asked for. Only they are candidates, so each is as likely."""
    chosen: list[PlacedTarget] = []
    for line in _usable_lines(plan, "section_cut"):
        if _shows_its_place(line) and all(_are_plainly_two(line, other) for other in chosen):
            chosen.append(line)
    return chosen[:MOST_CANDIDATES]


def _are_plainly_two(first: PlacedTarget, second: PlacedTarget) -> bool:
    _, ahead = Cut.of(first).along_and_ahead(second.centre)
    if are_parallel(first, second) and abs(ahead) < LEAST_SPACING * first.sheet.long_side:
        return False
    return all(
        is_another_cut(side, other)
        for line, other in ((first, second), (second, first))
        for side in (Cut.of(line), Cut.of(line).reversed())  # candidates have no arrows
    )


def _usable_lines(plan: SourceDrawing, kind: str) -> list[PlacedTarget]:
    return [line for line in plan.lines.values() if line.target.kind == kind and can_be_asked(line)]


def _facades(source: SourceBuilding, rng: random.Random, design: QuestionDesign) -> Iterator[SoughtTarget]:
    for line, _ in lines_of(source, "facade", rng):
        if line in (rivals := _facades_that_differ(line.sheet)) and len(rivals) > 1:
            marks = [_beside_the_wall(rival) for rival in rivals]
            yield _sought([_question(rival, marks) for rival in rivals], rivals.index(line), rng, design)


@remembered
def _facades_that_differ(plan: SourceDrawing) -> list[PlacedTarget]:
    """Return the main facades of a plan that can be asked for. Only they are candidates, so each is as likely."""
    chosen: list[PlacedTarget] = []
    for line in _usable_lines(plan, "facade"):
        elevation = plan.source.sheets[line.entity_id]
        if elevation.drawing.supplementary or not can_relate(plan, elevation):
            continue
        if not _spans_the_elevation(line, elevation):
            plan.source.remark(f"the walls of {plan.id} are narrower than those that {elevation.id} shows")
        elif all(face_different_ways(line, other) for other in chosen):
            chosen.append(line)
    return chosen


def _spans_the_elevation(facade: PlacedTarget, elevation: SourceDrawing) -> bool:
    """Tell whether a facade on a plan is as wide as the walls of the elevation, which shows all storeys."""
    if not (elevation.pixels_per_metre and facade.sheet.pixels_per_metre):
        return True  # the annotator drew it for this elevation
    walls = [element.shape for element in elevation.elements.values() if element.category in (*WALLS, *IN_WALLS)]
    left, _, right, _ = shapely.total_bounds(walls) if walls else (0, 0, 0, 0)
    widths = ((right - left) / elevation.pixels_per_metre, facade.shape.length / facade.sheet.pixels_per_metre)
    return bool(max(widths) <= SAME_WIDTH * min(widths))


def _beside_the_wall(facade: PlacedTarget) -> LineMark:
    ends = shapely.get_coordinates(facade.shape) - Cut.of(facade).looks * STAND_OFF * facade.sheet.long_side
    return LineMark(ends=(as_xy(ends[0]), as_xy(ends[1])))


def _question(line: PlacedTarget, candidates: Sequence[LineMark]) -> Question:
    plan, kind = line.sheet, line.target.kind
    drawing = plan.source.sheets[line.entity_id]
    start, end = map(as_xy, shapely.get_coordinates(line.shape))
    about_ends = ENDS[kind] if plan.source.is_ifc else PUBLISHED_ENDS
    return Question(
        family="section_or_facade_line",
        building_id=plan.source.id,
        prompt=f"{introduce(drawing, plan)}Give the two ends, in image 2, of the {SOUGHT[kind]}. {about_ends}",
        figures=(Figure(drawing), Figure(plan, tuple(candidates), has_letters_at_ends=kind == "section_cut")),
        answer_type="line",
        choices=None,
        answer=(start, end),
        answer_image=1,
        targets=(line,),
        note=kind,
    )


def _sought(alternatives: list[Question], right: int, rng: random.Random, design: QuestionDesign) -> SoughtTarget:
    question = design.framed(alternatives, wander=random.Random(rng.random()))[right]
    opening = introduce(*(figure.sheet for figure in question.figures))
    choice_prompt = f"{opening}Which lettered line in image 2 is the {SOUGHT[question.targets[0].target.kind]}?"
    return SoughtTarget(question, len(alternatives), right, choice_prompt)
