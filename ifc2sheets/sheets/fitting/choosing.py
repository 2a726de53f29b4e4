"""Choosing the paper and each kind's scale together, so that the drawings fill their sheets."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import dropwhile, product
from statistics import geometric_mean
from typing import NamedTuple

from ...errors import InputError
from ..layout.set_plan import SERIES, DrawingExtent, Pane, SetPlan, group_panes, group_uprights, lay_out
from ..paper import ANSI, ARCH, ISO, ORIENTATIONS, PAPER_SIZES, SCALES, STEPS_BETWEEN, Paper, parse_paper, scale_text

# The scale that is usual for a drawing is the first of these at which it fits that paper. Metric, and imperial.
USUAL = {
    False: {50: "A2", 100: "A1", 200: "A0", 500: "A0", 1000: "A0", 2000: "A0"},
    True: {48: "ARCH C", 96: "ARCH D", 192: "ARCH E", 384: "ARCH E", 768: "ARCH E", 1536: "ARCH E"},
}
# No drawing is smaller than usual, but a house may go down to these. A plan has to hold the names of small rooms.
SMALLEST_FOR_HOUSES = {
    False: {"plan": 75, "elevation": 100, "section": 100},
    True: {"plan": 64, "elevation": 96, "section": 96},
}
MOST_OVER_PLANS = 2  # times as large as the plans, for the other kinds
SCALES_TRIED = 3  # for elevations and for sections on each paper, from the largest that fits
MOST_PARTS = 24  # of one drawing
FULLEST = 0.75  # the most of their sheets that elevations and sections can be hoped to fill
INKED_MARGIN = 20.0  # millimetres around a building that its dimensions fill
# A layout's merit is the share of its sheets that it fills, times one of these for each of its drawbacks.
LARGER_PAPER = 0.72  # for each size up: it is less handy, and its lettering looks smaller
PORTRAIT = 0.65
STEP_BETWEEN = 0.93  # a scale such as 1:75, which fewer readers are used to
OTHER_SCALE = 0.96  # for each scale past the first
HALF_SIZE = 0.85  # for each halving of the scale
TWICE_THE_PARTS = 0.5
ALONE = 0.7  # if every elevation and section takes a sheet to itself, on any but the smallest paper


class _SetLayout(NamedTuple):
    """One way to put the drawings on sheets."""

    paper: Paper
    scales: dict[str, int]
    groups: list[list[Pane]]  # of each sheet
    merit: float


def usual_scale(drawings: Sequence[DrawingExtent], imperial: bool) -> int:
    """Return the scale at which an office would draw a building of this size, whole."""
    usual = USUAL[imperial]
    papers = (Paper.named(name, way, scale, imperial) for scale, name in usual.items() for way in ORIENTATIONS)
    return next((paper.scale for paper in papers if _parts(drawings, paper) == 1), max(usual))


def plan_set(
    drawings: Sequence[DrawingExtent], imperial: bool, scales: Mapping[str, int] | None = None, paper: str | None = None
) -> SetPlan:
    """Lay out the drawings on the user's paper and at the user's `scales`, by kind, and choose what is not given.

    A drawing that fits no paper is split. Raises InputError, which says what would fit, if that takes too many parts.
    """
    name, orientation = parse_paper(paper) if paper else (None, None)
    kinds = {kind: [drawing for drawing in drawings if drawing.kind == kind] for kind in SERIES}
    given, (_, _, least_legible, too_small, *_) = dict(scales or {}), USUAL[imperial]
    if not name and "plan" not in given and usual_scale(kinds["plan"], imperial) == too_small:
        given["plan"] = least_legible
    names = [name] if name else list(ARCH if imperial else ISO)[1:]  # the smallest is used only on request
    ways = [orientation] if orientation else ORIENTATIONS
    papers = [Paper.named(each, way, 1, imperial) for each in names for way in ways]

    def parts(paper: Paper) -> int:
        return max((_parts(kinds[kind], replace(paper, scale=scale)) for kind, scale in given.items()), default=1)

    if (fewest := min(map(parts, papers))) > MOST_PARTS:
        raise InputError(_too_many_parts(kinds, given, min(papers, key=parts)))
    usual = {kind: usual_scale(each, imperial) for kind, each in kinds.items()}
    best, best_merit = None, 0.0
    for each in (each for each in papers if parts(each) <= (1 if fewest == 1 else MOST_PARTS)):
        handicap = LARGER_PAPER ** names.index(each.name) * (1 if each.is_landscape else PORTRAIT)
        ladders = {kind: SCALES[imperial] if name else _ladder(kind, usual, given, each) for kind in kinds}
        for layout in _layouts(kinds, each, given, ladders, best_merit / handicap):
            if layout.merit * handicap > best_merit:
                best, best_merit = layout, layout.merit * handicap
    if best is None:
        width, height = max(drawing.metres for drawing in drawings)
        raise InputError(f"No standard scale puts a drawing of {width:,.0f} × {height:,.0f} m on {names[-1]}")
    return SetPlan(replace(best.paper, scale=best.scales["plan"]), best.scales, lay_out(best.groups, best.paper))


def _parts(drawings: Sequence[DrawingExtent], paper: Paper) -> int:
    """Return the number of parts of the drawing that is split most."""
    return max((math.prod(drawing.grid_on(paper)) for drawing in drawings), default=1)


def _ladder(kind: str, usual: Mapping[str, int], given: Mapping[str, int], paper: Paper) -> list[int]:
    """Return the scales near the usual one. Only a sheet that is as handy as a house's may have a larger one."""
    for_houses, handy = next(iter(USUAL[paper.imperial].items()))
    is_handy = max(paper.size) <= max(PAPER_SIZES[handy])
    largest = for_houses if is_handy else min(usual["plan"], usual[kind], *given.values())
    smallest = max(usual[kind], SMALLEST_FOR_HOUSES[paper.imperial][kind], given.get("plan", 0))
    is_last_resort = paper.name == [*USUAL[paper.imperial].values()][-1]
    return [scale for scale in SCALES[paper.imperial] if largest <= scale and (scale <= smallest or is_last_resort)]


def _layouts(
    kinds: Mapping[str, list[DrawingExtent]],
    paper: Paper,
    given: Mapping[str, int],
    ladders: Mapping[str, Sequence[int]],
    to_beat: float,
) -> Iterator[_SetLayout]:
    """Yield the layouts on one paper that may beat a merit. A scale that is not given comes from its kind's ladder."""

    def fitting(kind: str) -> list[int]:
        if kind in given:
            return [given[kind]]
        return list(dropwhile(lambda scale: _parts(kinds[kind], replace(paper, scale=scale)) > 1, ladders[kind]))

    @cache
    def panes(kind: str, scale: int) -> list[Pane]:
        return [pane for drawing in kinds[kind] for pane in drawing.panes_on(replace(paper, scale=scale))]

    between = STEPS_BETWEEN[paper.imperial]
    for plan_scale in fitting("plan"):
        plans = group_panes(panes("plan", plan_scale), paper)
        near = (
            [scale for scale in scales if scale * MOST_OVER_PLANS >= plan_scale][:SCALES_TRIED] or scales[-1:]
            for scales in map(fitting, ("elevation", "section"))
        )
        pairs = list(product(*near))
        # A section has more to show than an elevation, so it is not drawn smaller.
        for elevation, section in [pair for pair in pairs if pair[0] >= pair[1]] or pairs:
            scales = {"plan": plan_scale, "elevation": elevation, "section": section}
            parts = max(pane.columns * pane.rows for each in scales.items() for pane in panes(*each))
            merit = _drawbacks(scales, between, parts) * math.sqrt(_filled(plans, paper))
            if merit * math.sqrt(FULLEST) > to_beat:
                uprights = group_uprights(panes("elevation", elevation), panes("section", section), paper)
                merit *= math.sqrt(_filled(uprights, paper)) * _for_lone_drawings(uprights, paper)
                yield _SetLayout(paper, scales, plans + uprights, merit)
        if plan_scale not in between:
            break


def _filled(groups: list[list[Pane]], paper: Paper) -> float:
    """Return the share of a sheet that is filled. In this mean, full sheets do not make up for an empty one."""
    inked = [sum(pane.window.grown(INKED_MARGIN).area for pane in group) for group in groups]
    return geometric_mean(inked) / paper.drawing_area.area if groups else 1.0


def _for_lone_drawings(groups: list[list[Pane]], paper: Paper) -> float:
    if not groups or max(paper.size) <= max(ARCH["ARCH B"]):
        return 1.0
    return float(ALONE ** (sum(len(group) == 1 for group in groups) / len(groups)))


def _drawbacks(scales: Mapping[str, int], between: Sequence[int], parts: int) -> float:
    different = set(scales.values())
    halvings = (math.log2(scales["plan"]) + sum(map(math.log2, scales.values()))) / 4  # the plans count twice
    return float(
        OTHER_SCALE ** (len(different) - 1)
        * STEP_BETWEEN ** len(different.intersection(between))
        * HALF_SIZE**halvings
        * TWICE_THE_PARTS ** math.log2(parts)
    )


def _too_many_parts(kinds: Mapping[str, list[DrawingExtent]], given: Mapping[str, int], paper: Paper) -> str:
    at_scales = ((drawing, replace(paper, scale=scale)) for kind, scale in given.items() for drawing in kinds[kind])
    drawing, paper = max(at_scales, key=lambda pair: _parts([pair[0]], pair[1]))
    alike, imperial = kinds[drawing.kind], paper.imperial
    series = next((series for series in (ISO, ARCH, ANSI) if paper.name in series), ARCH)
    smaller = [each for each in SCALES[imperial] if _parts(alike, replace(paper, scale=each)) <= MOST_PARTS]
    larger = [Paper.named(name, ORIENTATIONS[0], paper.scale, imperial) for name in series]
    remedies = [f"{scale_text(scale, imperial)} on {paper.name}" for scale in smaller[:1]]
    remedies += [each.scale_on_paper for each in larger if _parts(alike, each) <= MOST_PARTS][:1]
    return (
        f"{paper.scale_text} does not fit on {paper.name}: {drawing.title!r} would be split into "
        f"{_parts([drawing], paper):,} parts, past the limit of {MOST_PARTS}. "
    ) + (f"{' or '.join(remedies)} would fit" if remedies else "No standard scale would fit")
