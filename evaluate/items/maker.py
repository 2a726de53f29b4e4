"""Making an item set from building folders."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import JsonValue

from ifc2sheets.arguments import AnyPath, as_paths, as_tuple, check_range
from ifc2sheets.errors import InputError
from ifc2sheets.folders.caveats import Caveat, building_caveats
from ifc2sheets.folders.replacing import check_replaceable, staged
from ifc2sheets.records import read_building
from ifc2sheets.records.copies import group_copies
from ifc2sheets.runtime.progress import Progress, silent

from ..sets import (
    KIND,
    WHOLE_FRAMING_WARNING,
    About,
    Framing,
    Guess,
    Item,
    ItemSet,
    NegativeChoice,
    read_set,
    write_set,
)
from .audit import checks as audit
from .audit.guessers import measure_baselines
from .entries import SetEntry, entries_of, opaque_id
from .framing import QuestionDesign, Unframed
from .images.files import remove_images, write_images
from .sampling import QuestionSample
from .short_answers.suite import short_answer_supply
from .short_answers.user_tables import load_items
from .sources import SourceBuilding, read_sources
from .suite_list import FRAMINGS, NEGATIVE_CHOICES, SUITES
from .suites import CATEGORICAL, GEOMETRIC

MOST_COUNT = 1_000_000
SHUFFLES = 8
FAIR_CLUES = ("ruler",)  # to measure the drawing is a fair way to answer
FEWEST_WHOLE_BUILDINGS = 4  # one for each choice


def make_items(
    buildings: AnyPath | Sequence[AnyPath],
    output: AnyPath,
    suite: str,
    *,
    count: int | None = None,
    seed: int = 0,
    paired: bool = False,
    reviewed_only: bool = False,
    embedding: str | None = None,
    negatives: NegativeChoice = "mixed",
    framing: Framing = "twin",
    families: str | Iterable[str] | Mapping[str, int | None] = (),
    building_share: float | None = None,
    progress: Progress = silent,
) -> ItemSet:
    """Make a suite's questions from building folders or a corpus folder, audit them, and write them as a set.

    `count` is items a building for `matching-control`, targets for `grounding` and `grid`, and items for the others.
    `families` names the only families to make; as a mapping it gives each a count of its own, or None for a part of
    `count`. `building_share` is the most of a family that may come from one building.

    `negatives` chooses the kind of each no. With `framing="whole"` the images are whole drawings, whose marks give
    many answers away. `paired` asks each question with text, without, and with layers hidden. Rejected targets are
    never used, and with `reviewed_only` only accepted ones are. `embedding` names a pretrained image model for
    `buildings`. For `short-answer`, `buildings` may instead be one table of people's own questions.

    A family that the audit can guess is left out. The set's `about.notes` holds warnings.
    Raises InputError, with nothing written, if no item can be made.
    """
    paths, folder, design = as_paths(buildings), Path(output), QuestionDesign(negatives, framing)
    counts = dict(families) if isinstance(families, Mapping) else dict.fromkeys(as_tuple(families))
    _check_suite_options(suite, design, paired, embedding, building_share)
    for name, number in {"count": count, **{f"the count of {name}": counts[name] for name in counts}}.items():
        check_range(name, number, 1, MOST_COUNT, optional=True)
    check_replaceable(folder, KIND)
    if suite == "short-answer" and any(path.is_file() for path in paths):
        if len(paths) > 1 or count or counts or reviewed_only:
            raise InputError(
                "A table of questions is loaded alone and whole, with no --count, --family or --reviewed-only"
            )
        load_items(paths[0], folder, progress)
        return read_set(folder)

    sources = read_sources(paths, reviewed_only, progress)
    _check_sources(sources, suite, reviewed_only)
    count = count or SUITES[suite].default_count
    sample = QuestionSample(sources, count, str(seed), paired, embedding, progress, design, counts, building_share)
    _choose_questions(sample, suite, reviewed_only)
    options: dict[str, JsonValue] = {"count": count, "seed": seed, "paired": paired, "reviewed_only": reviewed_only}
    if_given = {"embedding": embedding, "families": counts, "building_share": building_share}
    about = About(
        suite=suite,
        source_kind=sources[0].origin().source.kind,
        options=options | {name: value for name, value in if_given.items() if value},
        framing=framing if SUITES[suite].is_framed else None,
        negatives=negatives if SUITES[suite].has_negatives else None,
        buildings=[source.origin() for source in sources],
        copies=group_copies(source.path for source in sources),
        notes=sample.notes,
    )
    _write_fair_families(folder, sample, about)
    return read_set(folder)


def _check_suite_options(
    suite: str, design: QuestionDesign, paired: bool, embedding: str | None, building_share: float | None
) -> None:
    named = (("suite", suite, SUITES), ("framing", design.framing, FRAMINGS))
    for noun, value, known in (*named, ("kind of negatives", design.negatives, NEGATIVE_CHOICES)):
        if value not in known:
            raise InputError(f"No {noun} is named {value!r}; choose from: {', '.join(known)}")
    if paired and not SUITES[suite].can_be_paired:
        raise InputError(f"Only matching-control and categorical can be paired, not {suite}; see `ifc2sheets vary`")
    if design.negatives != "mixed" and not SUITES[suite].has_negatives:
        raise InputError(f"The {suite} suite has no yes-or-no items of two kinds, so --negatives has nothing to choose")
    if embedding and suite != "buildings":
        raise InputError(f"Only the buildings suite uses an embedding, not {suite}")
    if building_share is not None and (suite == "matching-control" or not SUITES[suite].is_framed):
        raise InputError(f"The {suite} suite has its own rule for each building, so it takes no --building-share")
    check_range("building share", building_share, 0.01, 1, optional=True)


def _check_sources(sources: list[SourceBuilding], suite: str, reviewed_only: bool) -> None:
    if not sources:
        raise InputError("Name at least one building folder")
    if suite in ("matching-control", "short-answer", "coordination") and not sources[0].is_ifc:
        raise InputError(f"{suite} is made from IFC buildings; for published ones, use --suite categorical")
    if suite == "buildings" and len(sources) < FEWEST_WHOLE_BUILDINGS:
        raise InputError(f"The buildings suite needs four or more buildings, not {len(sources)}")
    if suite == "buildings" and reviewed_only:
        raise InputError("The buildings suite marks no targets, so --reviewed-only has nothing to choose from")


def _choose_questions(sample: QuestionSample, suite: str, reviewed_only: bool) -> None:
    sample.progress("Choosing questions", 0, 0)
    for source in sample.sources:
        if source.left_out:
            sample.note(f"{source.id} is left out: {source.left_out}")
    SUITES[suite].fill(sample)
    if not sample.blocks:
        reasons = sample.notes[:2]
        if reviewed_only:
            reasons.insert(0, "--reviewed-only takes only what `ifc2sheets review` has accepted")
        raise InputError(". ".join([f"No {suite} items can be made", *reasons]))


def _write_fair_families(output: Path, sample: QuestionSample, about: About) -> None:
    """Draw the sample's questions, audit them, and write the set without each family that the guessers can answer."""
    suite = SUITES[about.suite]
    blocks = entries_of(sample.blocks, salt=opaque_id(about.model_dump_json(exclude={"caveats"})))
    entries, order_guesses = _shuffled([entry for block in blocks for entry in block], sample.rng("order"))
    if fault := next(audit.faults(entries), None):
        raise InputError(f"The set fails its audit, so nothing was written: {fault}")
    with staged(output, KIND) as folder:
        write_images(folder, [[entry.images for entry in block] for block in blocks], sample.progress)
        items, questions = [entry.item for entry in entries], [entry.question for entry in entries]
        guesses = measure_baselines(folder, entries, sample.progress, suite.has_ruler) if suite.is_framed else []
        guesses += suite.measure_shortcuts(folder, items, questions, sample.progress)
        reasons: list[str] = []
        if about.framing == "whole":  # chosen to compare with the paper, whose items can be guessed too
            reasons.append(WHOLE_FRAMING_WARNING)
        while about.framing != "whole" and (leaks := list(filter(_is_a_leak, guesses + order_guesses))):
            reasons += (
                f"{guess.family} is left out, as it can be guessed from {guess.clue} ({guess.accuracy:.0%})"
                for guess in leaks
            )
            if not (blocks := _without_families(folder, blocks, leaks)):
                raise InputError(f"No item is left: {reasons[0]}; add other buildings, or try another --seed")
            entries, order_guesses = _shuffled([entry for block in blocks for entry in block], sample.rng("order"))
            keys = {name for entry in entries for name in (entry.item.key, entry.item.family)}
            guesses = [guess for guess in guesses if guess.family in keys]
        about.notes, about.guesses = about.notes + reasons, guesses + order_guesses
        about.caveats = list(_caveats(sample.sources, entries))
        siblings = _siblings_shown(entries)
        about.siblings = [sibling.origin() for sibling in siblings]
        parents = [source.path for source in (*sample.sources, *siblings)]
        write_set(folder, about, [entry.item for entry in entries], [entry.answer for entry in entries], parents)


def _is_a_leak(guess: Guess) -> bool:
    return audit.beats_luck(guess) and guess.clue not in FAIR_CLUES


def _without_families(folder: Path, blocks: list[list[SetEntry]], leaks: list[Guess]) -> list[list[SetEntry]]:
    """Return the blocks that have no item of a family that leaks, and remove the images of the others."""
    families = {guess.family.partition("/")[0] for guess in leaks}
    kept, dropped = [], list[Item]()
    for block in blocks:
        if families.isdisjoint(entry.item.family for entry in block):
            kept.append(block)
        else:
            dropped += (entry.item for entry in block)
    remove_images(folder, dropped)
    return kept


def _siblings_shown(entries: list[SetEntry]) -> list[SourceBuilding]:
    used = {figure.sheet.source for entry in entries for figure in entry.question.figures}
    used |= {target.sheet.source for entry in entries for target in entry.question.targets}
    return sorted((source for source in used if source.is_sibling), key=lambda source: source.id)


def _caveats(sources: list[SourceBuilding], entries: list[SetEntry]) -> Iterator[Caveat]:
    """Yield the caveats of the buildings and targets that the items use."""
    shown = {name for entry in entries for name in (entry.answer.building_id, *entry.answer.other_buildings)}
    used = {target_id for entry in entries for target_id in entry.answer.target_ids}
    for source in (source for source in sources if source.id in shown):
        targets = (target for target in source.folder.targets if target.target_id in used)
        yield from building_caveats(source.folder.building, targets)


def _shuffled(entries: list[SetEntry], rng: random.Random) -> tuple[list[SetEntry], list[Guess]]:
    """Return the entries in the order of the file: of a few shuffles, the one that hints least at the answers."""
    orders = (rng.sample(entries, len(entries)) for _ in range(SHUFFLES))
    return min(
        ((order, audit.position_guesses(order)) for order in orders),
        key=lambda tried: max((guess.accuracy - (guess.luck or 1) for guess in tried[1]), default=0),
    )


def supply(building: AnyPath) -> dict[str, int]:
    """Return how many items of each family one building folder can give; for a geometric family, how many targets."""
    source = SourceBuilding(read_building(building))

    def alone() -> QuestionSample:
        """The families of one set share partners."""
        return QuestionSample([source], MOST_COUNT, "0", paired=False, design=Unframed())

    counts = {name: sum(map(len, alone().of_building(family, source))) for name, family in CATEGORICAL.items()}
    counts |= {name: sum(1 for _ in alone().of_building(family, source)) for name, family in GEOMETRIC.items()}
    return counts | short_answer_supply(source) if source.is_ifc else counts


def matching_supply(building: AnyPath, count: int, seed: int) -> tuple[int, int]:
    """Return how many of `count` items a folder gives the Matching control by itself, and how many its siblings add."""
    source = SourceBuilding(read_building(building))
    sample = QuestionSample([source], count, str(seed), paired=False, design=Unframed())
    SUITES["matching-control"].fill(sample)
    are_added = [cells[0].figures[0].sheet.source.is_sibling for block in sample.blocks for cells in block]
    return are_added.count(False), are_added.count(True)
