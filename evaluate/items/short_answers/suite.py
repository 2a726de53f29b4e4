"""The short-answer suite: questions whose answer is a number or a name, and mostly needs two or three drawings."""

from collections.abc import Iterator

from ..questions import in_turn
from ..sampling import Family, QuestionSample
from ..sources import SourceBuilding
from . import one_drawing, roofs, rooms, window_counts, windows
from .balance import balanced
from .facts import ShortQuestion
from .shortcuts import best_reply_share

FAMILIES: list[Family[ShortQuestion]] = [
    windows.glazing_ratio,
    windows.sill_height,
    windows.lit_room,
    window_counts.windows_facing,
    rooms.clear_height,
    rooms.room_volume,
    rooms.riser_height,
    roofs.roof_pitch,
    one_drawing.window_count,
    one_drawing.adjoining_rooms,
    one_drawing.doors_on_the_way,
]
BUILDINGS_ASKED = 100  # or one for each item, if that is more. All their questions are made before any is chosen.
WARNING_SHARE = 0.3  # for one constant reply. A count that ends within a round can leave a little over the aim.


def short_answer(sample: QuestionSample) -> None:
    """Add questions of each family in turn to the sample."""
    wanted = sample.wanted(family.__name__ for family in FAMILIES)
    usable = [source for source in sample.shuffled("short-answer") if not source.left_out]
    chosen = set(usable[: max(sample.count, *(count or 0 for count in sample.families.values()), BUILDINGS_ASKED)])
    sources = [source for source in sample.sources if source in chosen]
    sample.take_each(
        in_turn(_questions(family, sources, sample) for family in FAMILIES if family.__name__ in wanted),
        "further questions could be answered from one image, or by a usual reply; more buildings give more",
    )
    sample.name_the_missing(family.__name__ for family in FAMILIES)
    if too_few := [family for family in wanted if _has_few_answers(family, sample)]:
        sample.note(
            f"One constant reply gets more than {WARNING_SHARE:.0%} of {', '.join(too_few)}, "
            "because there are too few items with different answers"
        )


def short_answer_supply(source: SourceBuilding) -> dict[str, int]:
    """Return how many items of each family a set of this building alone can have."""
    sample = QuestionSample([source], count=0, seed="0", paired=False)
    return {family.__name__: sum(1 for _ in _questions(family, [source], sample)) for family in FAMILIES}


def _questions(
    family: Family[ShortQuestion], sources: list[SourceBuilding], sample: QuestionSample
) -> Iterator[ShortQuestion]:
    name = family.__name__
    questions = [question for source in sources for question in family(source, sample.rng(source.id, name))]
    return balanced(questions, sample.rng(name, "balance"))


def _has_few_answers(family: str, sample: QuestionSample) -> bool:
    taken = (question for block in sample.blocks for cells in block for question in cells)
    ranges = [
        question.right_values for question in taken if isinstance(question, ShortQuestion) and question.family == family
    ]
    return bool(ranges) and best_reply_share(ranges) > WARNING_SHARE
