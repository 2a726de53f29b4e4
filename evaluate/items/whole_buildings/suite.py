"""The buildings suite: four-choice questions about which pictures show the same building."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ifc2sheets.prose import some

from ..questions import Question, in_turn
from ..sampling import QuestionSample
from .archetypes import ARCHETYPES, LABELS, prompt_for
from .catalogue import PictureCatalogue
from .grouping import PictureChooser

LOOK_BITS = 48  # enough for no two pictures of a set to get the same look


def whole_buildings(sample: QuestionSample) -> None:
    """Add questions of each archetype in turn to the sample."""
    wanted = sample.wanted(ARCHETYPES)
    catalogue = PictureCatalogue(sample.sources, sample.embedding, sample.progress)
    for building, copies in catalogue.copies.items():
        if len(copies) > 1 and building == min(copies):
            sample.note(f"These seem to be one building, so no item shows two of them: {', '.join(sorted(copies))}")
    if without_views := catalogue.without_views:
        sample.note(f"There are no perspectives of {some(without_views)}: build with --renders, or import photographs")
    uses_in_set = Counter[int]()
    sample.take_each(
        in_turn(_family_questions(family, sample, catalogue, uses_in_set) for family in wanted),
        "there are no more groups of similar pictures from different buildings that are drawn in one style",
    )
    sample.name_the_missing(ARCHETYPES)


def _family_questions(
    family: str, sample: QuestionSample, catalogue: PictureCatalogue, uses_in_set: Counter[int]
) -> Iterator[Question]:
    buildings = [source.id for source in sample.shuffled(family) if source.id in catalogue.usable_buildings]
    chooser = PictureChooser(catalogue, ARCHETYPES[family], buildings, sample.rng(family, "pictures"))
    rng, uses_in_family = sample.rng(family, "places and looks"), Counter[int]()
    for references, answer, others in chooser.questions():
        place = _least_used_place(uses_in_family, uses_in_set, rng)
        choices = [*others[:place], answer, *others[place:]]
        building = (references or others)[0].building_id
        yield Question(
            family=family,
            building_id=building,
            prompt=prompt_for(references, choices),
            figures=(),
            pictures=tuple(replace(picture, look=rng.getrandbits(LOOK_BITS)) for picture in (*references, *choices)),
            choices=LABELS,
            answer=LABELS[place],
            note=answer.kind if family == "odd_mixed" else None,
            other_buildings=tuple(sorted({picture.building_id for picture in choices} - {building})),
        )


def _least_used_place(uses_in_family: Counter[int], uses_in_set: Counter[int], rng: random.Random) -> int:
    """Return the place for an answer that its family, and then the set, has used least. Count this use."""
    place = min(range(len(LABELS)), key=lambda place: (uses_in_family[place], uses_in_set[place], rng.random()))
    uses_in_family[place] += 1
    uses_in_set[place] += 1
    return place
