"""Making an item set from building folders."""

import hashlib
import os
import random
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import shapely

from ifc2sheets.errors import InputError
from ifc2sheets.progress import Progress, silent
from ifc2sheets.records import read_building
from ifc2sheets.records.staging import check_replaceable, staged

from . import audit
from .contact_sheets import write_contact_sheets
from .marks import as_png, render
from .questions import Figure, Question
from .sets import KIND, About, Answer, Guess, Item, ItemSet, read_set, write_set
from .sources import Source, read_sources
from .suites import CATEGORICAL, GEOMETRIC, SUITES, Draw

AnyPath = str | os.PathLike[str]
MOST_COUNT = 1_000_000
MOST_DRAWS = 6
MOST_SHUFFLES = 40


class Placed(NamedTuple):
    question: Question
    block: int
    number: int  # shared by the cells of one question


def as_paths(paths: AnyPath | Sequence[AnyPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def make_items(
    buildings: AnyPath | Sequence[AnyPath],
    output: AnyPath,
    suite: str,
    *,
    count: int | None = None,
    seed: int = 0,
    paired: bool = False,
    reviewed_only: bool = False,
    progress: Progress = silent,
) -> ItemSet:
    """Make a suite's questions from building folders or a corpus folder, audit them, and write them as a set.

    `count` is items a building for `matching-control`, targets for `grounding` and `grid`, and items for the others.
    `paired` asks each question with text, without, and with layers hidden. Rejected targets are never used, and with
    `reviewed_only` only accepted ones are. The set's `about.notes` says why it holds fewer items than were asked for.
    Raises InputError, with nothing written, if no item can be made.
    """
    if suite not in SUITES:
        raise InputError(f"No suite is named {suite!r}; choose from: {', '.join(SUITES)}")
    count = SUITES[suite][1] if count is None else count
    if not 1 <= count <= MOST_COUNT:
        raise InputError(f"count must be from 1 to {MOST_COUNT:,}, not {count}")
    if paired and suite not in ("matching-control", "categorical"):
        raise InputError(f"Only matching-control and categorical can be paired; {suite} has its own cells")
    check_replaceable(Path(output), KIND)
    progress("Reading buildings", 0, 0)
    sources = read_sources(as_paths(buildings), reviewed_only)
    if not sources:
        raise InputError("Name at least one building folder")
    if suite == "matching-control" and not sources[0].is_ifc:
        raise InputError("matching-control is for IFC buildings; for published ones, use --suite categorical")
    progress("Choosing questions", 0, 0)
    placed, guesses, notes = _draw(sources, suite, count, seed, paired)
    if not placed:
        unreviewed = ["--reviewed-only takes only what `ifc2sheets review` has accepted"] * reviewed_only
        raise InputError(". ".join([f"No {suite} items can be made", *unreviewed, *notes[:2]]))
    about = About(
        suite=suite,
        source_kind=sources[0].folder.building.source.kind,
        options={"count": count, "seed": seed, "paired": paired, "reviewed_only": reviewed_only},
        buildings=[source.origin() for source in sources],
        notes=notes,
        guesses=guesses,
    )
    items, answers = _records(placed, about)
    questions = [one.question for one in placed]
    if faults := audit.faults(items, answers, questions):
        raise InputError(f"The set fails its audit, so nothing was written: {faults[0]}")
    with staged(Path(output), KIND) as folder:
        _write_images(folder, items, questions, progress)
        write_set(folder, about, items, answers, [source.folder.path for source in sources])
    return read_set(output)


def _draw(
    sources: list[Source], suite: str, count: int, seed: int, paired: bool
) -> tuple[list[Placed], list[Guess], list[str]]:
    """Return questions in the order of the file. They are drawn again while a blind guesser beats chance."""
    for attempt in range(MOST_DRAWS):
        draw = Draw(sources, count, f"{seed}/{attempt}", paired)
        SUITES[suite][0](draw)
        numbered = enumerate((k, cells) for k, block in enumerate(draw.blocks) for cells in block)
        placed = [Placed(question, block, number) for number, (block, cells) in numbered for question in cells]
        placed, guesses = _ordered(placed, draw.rng("order"))
        if not (leaks := [guess for guess in guesses if guess.accuracy > guess.luck]):
            break
    notes = [f"{source.id} is left out: a reviewer rejected it" for source in sources if not source.sheets]
    notes += [f"Not at chance: {one.family} can be guessed from {one.clue} ({one.accuracy:.0%})" for one in leaks]
    return placed, guesses, notes + draw.notes


def _ordered(placed: list[Placed], rng: random.Random) -> tuple[list[Placed], list[Guess]]:
    """Shuffle, and again while the order happens to hint at the answers."""
    tries = []
    for _ in range(max(1, min(MOST_SHUFFLES, 20_000 // max(len(placed), 1)))):
        order = rng.sample(placed, len(placed))
        guesses = audit.guesses([one.question for one in order], [one.block for one in order], ["position"])
        worst = max(((one.accuracy - one.chance) / (one.luck - one.chance) for one in guesses), default=0)
        tries.append((worst, order))
        if worst < 0.25:
            break
    order = min(tries, key=lambda one: one[0])[1]
    return order, audit.guesses([one.question for one in order], [one.block for one in order])


def _records(placed: list[Placed], about: About) -> tuple[list[Item], list[Answer]]:
    # Ids tell nothing, and differ between sets, so replies to one set cannot be scored on another.
    salt = hashlib.sha256(about.model_dump_json().encode()).hexdigest()
    items, answers = [], []
    for place, (question, _, number) in enumerate(placed):
        item_id = hashlib.sha256(f"{salt}/{place}".encode()).hexdigest()[:14]
        items.append(
            Item(
                item_id=item_id,
                family=question.family,
                cell=question.cell,
                prompt=question.prompt,
                images=[f"images/{item_id}-{k}.png" for k in range(1, len(question.figures) + 1)],
                answer_type=question.answer_type,
                choices=question.choices and list(question.choices),
                answer_image=question.answer_image,
            )
        )
        answers.append(
            Answer(
                item_id=item_id,
                building_id=question.building_id,
                answer=question.answer,
                target_ids=[thing.target.target_id for thing in question.things],
                question_id=f"q{number + 1}",
                note=question.note,
                region=question.region and shapely.geometry.mapping(question.region),
                rule=question.rule,
                other_buildings=list(question.other_buildings),
            )
        )
    return items, answers


def _write_images(folder: Path, items: list[Item], questions: list[Question], progress: Progress) -> None:
    names: dict[Figure, list[str]] = defaultdict(list)
    for item, question in zip(items, questions, strict=True):
        for name, figure in zip(item.images, question.figures, strict=True):
            names[figure].append(name)

    def write(figure: Figure) -> None:
        data = as_png(render(figure))
        for name in names[figure]:
            (folder / name).write_bytes(data)

    (folder / "images").mkdir()
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        sheets = pool.submit(write_contact_sheets, folder, items, questions)
        # Drawing by drawing, so that each is read once.
        order = sorted(names, key=lambda figure: str(figure.sheet.image(figure.rendering)))
        for done, _ in enumerate(pool.map(write, order), 1):
            progress("Drawing the questions", done, len(order))
        sheets.result()
    finally:
        pool.shutdown(cancel_futures=True)


def supply(building: AnyPath) -> dict[str, int]:
    """Return how many items of each family one building folder can give; for a geometric family, how many targets."""
    draw = Draw([Source(read_building(building))], MOST_COUNT, "0/0", False)
    counts = {family.__name__: sum(map(len, draw.stream(family))) for family in CATEGORICAL}
    return counts | {family.__name__: sum(1 for _ in draw.stream(family)) for family in GEOMETRIC}
