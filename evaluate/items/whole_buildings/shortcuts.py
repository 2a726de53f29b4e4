"""What guessers score on the buildings suite from one crude property of each picture, without seeing its form."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image

from ifc2sheets.arrays import Floats
from ifc2sheets.runtime.progress import Progress
from ifc2sheets.runtime.workers import thread_pool

from ...sets import Guess, Item
from ..audit.checks import guess_of
from ..images.whole_pictures import SMALL_SIZE
from ..questions import Question
from .archetypes import LABELS
from .likeness import amount_of_detail

Properties: TypeAlias = dict[str, Floats]  # of one picture, by the name of the clue
COLOUR_BINS = 8  # for each channel
DARK = 128  # of 255; what is darker counts as ink
CHANCE = 1 / len(LABELS)


def measure_shortcuts(folder: Path, items: list[Item], questions: list[Question], progress: Progress) -> list[Guess]:
    """Return each guesser's score on each family. The guessers read the set's own image files."""
    families = defaultdict(list)
    with thread_pool() as pool:
        measured = pool.map(lambda item: [_properties(folder / image) for image in item.images], items)
        for done, (question, pictures) in enumerate(zip(questions, measured, strict=True), 1):
            families[question.family].append((question, _scores(pictures, LABELS.index(str(question.answer)))))
            progress("Trying shortcuts", done, len(items))
    guesses = []
    for family, scored in sorted(families.items()):
        asked, scores = zip(*scored, strict=True)
        accuracies = {clue: np.mean([score[clue] for score in scores], axis=0).max() for clue in scores[0]}
        accuracies |= {"kind of picture": _best_kind(asked), "letter": _best_letter(asked)}
        its_items = [item for item in items if item.family == family]
        guesses += [guess_of(its_items, clue, float(accuracy)) for clue, accuracy in accuracies.items()]
    return guesses


def _properties(path: Path) -> Properties:
    with Image.open(path) as image:
        image.draft("RGB", SMALL_SIZE)  # a JPEG is much quicker to read at a quarter of its size
        red, green, blue = (np.asarray(band) // (256 // COLOUR_BINS) for band in image.split())
        grey = image.convert("L")
    bins = ((red * COLOUR_BINS + green) * np.uint16(COLOUR_BINS) + blue).ravel()
    levels = np.array(grey.histogram()) / len(bins)
    return {
        "colours": np.bincount(bins, minlength=COLOUR_BINS**3) / len(bins),
        "brightness": np.array([levels @ np.arange(256)]),
        "ink": np.array([levels[:DARK].sum()]),
        "detail": np.array([amount_of_detail(grey)]),
        "file size": np.log([path.stat().st_size]),
    }


def _scores(pictures: list[Properties], answer: int) -> dict[str, tuple[float, float]]:
    """Return for each clue the score of taking the choice nearest to the other pictures, and of taking the farthest."""
    references, choices = pictures[: -len(LABELS)], pictures[-len(LABELS) :]
    scores = {}
    for clue in pictures[0]:
        others = np.array([picture[clue] for picture in references or choices])
        distances = np.array([np.abs(others - choice[clue]).sum() for choice in choices]).round(9)
        scores[clue] = (_share(distances == distances.min(), answer), _share(distances == distances.max(), answer))
    return scores


def _share(picked: Iterable[bool], answer: int) -> float:
    """Return the score of a guesser that takes any one of the picked choices."""
    picks = list(picked)
    return picks[answer] / sum(picks) if any(picks) else CHANCE


def _best_kind(questions: Iterable[Question]) -> float:
    """Return the score of always picking one kind of picture, such as the render, for the best such kind."""
    choices = [
        ([picture.kind for picture in question.pictures[-len(LABELS) :]], LABELS.index(str(question.answer)))
        for question in questions
    ]
    return max(
        float(np.mean([_share((kind == picked for kind in kinds), answer) for kinds, answer in choices]))
        for picked in {kind for kinds, _ in choices for kind in kinds}
    )


def _best_letter(questions: Iterable[Question]) -> float:
    answers = Counter(question.answer for question in questions)
    return max(answers.values()) / answers.total()
