"""The suites: which families each holds, how many of each, and in which cells each question is asked."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from .families import grounding, matching, registration, window_room
from .questions import Block, Question, T, in_turn
from .sources import Source

Family = Callable[[Source, random.Random], Iterator[T]]
CATEGORICAL: list[Family[Block]] = [
    matching.element_matching,
    registration.section_registration,
    registration.elevation_direction,
    matching.tri_view,
    window_room.window_room,
]
GEOMETRIC: list[Family[grounding.Sought]] = [
    grounding.cross_view_point,
    grounding.section_or_facade_line,
    grounding.tri_view_point,
    grounding.room_or_window,
]
RENDERINGS = ("text", "no-text", "layers-hidden")
Cells = list[Question]  # one question, in each way that it is asked


@dataclass
class Draw:
    """One seeded draw of questions."""

    sources: list[Source]
    count: int
    seed: str
    paired: bool
    blocks: list[list[Cells]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def rng(self, *names: str) -> random.Random:
        return random.Random("/".join((self.seed, *names)))

    def stream(self, family: Family[T], sources: list[Source] | None = None) -> Iterator[T]:
        sources = sources or self.rng(family.__name__).sample(self.sources, len(self.sources))
        return in_turn(family(source, self.rng(source.id, family.__name__)) for source in sources)

    def take(self, blocks: Iterable[Block]) -> int:
        """Add whole blocks, as pairs if asked, up to the count. Return the number of items added."""
        taken = 0
        for block in blocks:
            cells = [_renderings(one, RENDERINGS) if self.paired else [one] for one in block]
            if self.paired and (len(cells[0]) < 2 or len({len(own) for own in cells}) > 1):
                self.note("Drawings whose text cannot be removed are left out of the pairs")
            elif taken + (size := sum(map(len, cells))) <= self.count:
                self.blocks.append(cells)
                taken += size
            if taken > self.count - 2:
                break
        return taken

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def short(self, who: str, got: int, unit: str, sources: list[Source], cause: str) -> None:
        remarks = list(dict.fromkeys(remark for source in sources for remark in source.remarks))
        self.note(f"{who} {got} {unit}, not {self.count}: {'; '.join([cause, *remarks[:6]])}")

    def name_the_missing(self, families: Iterable[str]) -> None:
        present = {block[0][0].family for block in self.blocks}
        if missing := [name for name in families if name not in present]:
            self.note(f"No items of {', '.join(missing)}")


def _renderings(question: Question, wanted: Iterable[str], cell: str = "{}") -> Cells:
    return [
        replace(
            question,
            cell=cell.format(rendering),
            figures=tuple(replace(figure, rendering=rendering) for figure in question.figures),
        )
        for rendering in wanted
        if all(figure.sheet.image(rendering) for figure in question.figures)
    ]


def matching_control(draw: Draw) -> None:
    for source in draw.sources:
        taken = draw.take(draw.stream(matching.element_matching, [source]))
        if taken < draw.count:
            cause = "no more strict-visible elements show on a plan and in another drawing"
            cause = "the same and the different come in pairs" if taken == draw.count - 1 else cause
            draw.short(f"{source.id} gives", taken, "items", [source], cause)


def categorical(draw: Draw) -> None:
    streams = [draw.stream(family) for family in CATEGORICAL]
    if (taken := draw.take(_evenly(streams))) < draw.count:
        cause = "no more balanced questions fit or can be made"
        draw.short("The set has", taken, "items", draw.sources, cause)
    draw.name_the_missing(family.__name__ for family in CATEGORICAL)


def _evenly(streams: list[Iterator[Block]]) -> Iterator[Block]:
    """Yield always from the stream that has given the fewest questions."""
    given = dict.fromkeys(streams, 0)
    while given:
        stream = min(given, key=given.__getitem__)
        if block := next(stream, None):
            given[stream] += len(block)
            yield block
        else:
            del given[stream]


def _targets(draw: Draw) -> list[grounding.Sought]:
    def distinct(stream: Iterator[grounding.Sought]) -> Iterator[grounding.Sought]:
        for one in stream:
            if (key := (one.free.prompt, one.free.things)) not in seen:
                seen.add(key)
                yield one

    seen: set[object] = set()
    targets = list(islice(in_turn(distinct(draw.stream(family)) for family in GEOMETRIC), draw.count))
    if len(targets) < draw.count:
        draw.short("The set has", len(targets), "targets", draw.sources, "no more can be marked beyond doubt")
    if any(not figure.sheet.image("no-text") for one in targets for figure in one.free.figures):
        draw.note("Drawings whose text cannot be removed have no cells without text")
    return targets


def grounding_suite(draw: Draw) -> None:
    rng, uses = draw.rng("labels"), Counter[tuple[object, ...]]()
    for one in _targets(draw):
        cells = _renderings(one.free, RENDERINGS[:2], "free-{}")
        for rendering in RENDERINGS[:2]:
            size = len(one.wrong) + 1
            group = (one.free.family, rendering, size)
            label = min(range(size), key=lambda k: (uses[*group, k], rng.random()))
            uses[*group, label] += 1
            cells += _renderings(one.among_candidates(label, rng), [rendering], "candidates-{}")
        draw.blocks.append([cells])
    draw.name_the_missing(family.__name__ for family in GEOMETRIC)


def grid(draw: Draw) -> None:
    for one in _targets(draw):
        *given, last = one.free.figures
        ruled = replace(one.free, figures=(*given, replace(last, grid=True)))
        cells = _renderings(one.free, RENDERINGS[:2], "free-{}") + _renderings(ruled, RENDERINGS[:2], "free-{}-grid")
        draw.blocks.append([cells])
    draw.name_the_missing(family.__name__ for family in GEOMETRIC)


# Each suite, with its default count.
SUITES: dict[str, tuple[Callable[[Draw], None], int]] = {
    "matching-control": (matching_control, 200),
    "categorical": (categorical, 500),
    "grounding": (grounding_suite, 200),
    "grid": (grid, 200),
}
