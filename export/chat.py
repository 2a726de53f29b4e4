"""An item set as conversations for fine-tuning."""

from collections import defaultdict
from itertools import chain
from pathlib import Path

from ifc2sheets.evaluate.exports.reasons import EXPLAINERS, reason_for
from ifc2sheets.evaluate.items.sources import SourceBuilding, geometry_hash
from ifc2sheets.evaluate.running.options import DEFAULT_MAX_SIDE
from ifc2sheets.evaluate.sets import KIND
from ifc2sheets.folders.opening import ancestors_of
from ifc2sheets.prose import counted, some
from ifc2sheets.records import read_building
from ifc2sheets.records.lock import write_lock
from ifc2sheets.runtime.progress import Progress

from .cards import set_contents, write_card
from .conversations import METADATA, as_line, conversation, settings_of, write_indexes
from .options import ExportOptions, ExportSummary
from .set_splits import Exported, write_splits


def write_conversations(
    source: Path, folder: Path, options: ExportOptions, summary: ExportSummary, progress: Progress
) -> None:
    """Write `train.jsonl`, `validation.jsonl` and `test.jsonl`, with their images, into an empty folder."""
    settings = settings_of(options, DEFAULT_MAX_SIDE)
    exported = write_splits(source, folder, options, summary, progress, settings)
    reasons = _reasons(exported, summary.warnings, progress)
    for split, rows in exported.rows.items():
        with (folder / split / METADATA).open("wb") as file:
            for row in rows:
                file.write(as_line(conversation(row.request, row.answer, reasons.get(row.item.item_id), settings)))
        write_lock(folder / split, KIND)
    write_indexes(folder, {split: [split] for split in exported.rows})
    write_card(folder, "chat.md", set_contents(exported), settings=settings, within="")


def _reasons(exported: Exported, warnings: list[str], progress: Progress) -> dict[str, str | None]:
    """Return the items' reasons, from those of the set's building folders that still have the set's drawings."""
    if exported.parent.about.variant.get("images", "full") != "full":  # blank or wrong images show no reason
        return {}
    waiting = defaultdict(list)
    for row in chain(*exported.rows.values()):
        if row.item.family in EXPLAINERS and row.answer.recipes:
            waiting[row.answer.building_id].append(row)
    shapes = {origin.building_id: origin.geometry_sha256 for origin in exported.parent.about.buildings}
    reasons: dict[str, str | None] = {}
    needless = {origin.lock_sha256 for origin in exported.parent.about.buildings if origin.building_id not in waiting}
    builds = [
        build for build in ancestors_of(exported.parent.path).buildings if waiting and build.sha256 not in needless
    ]
    for done, build in enumerate(builds):
        progress("Finding reasons", done, len(builds))
        folder = read_building(build.path)
        if (name := folder.building.building_id) in waiting and shapes.get(name) == geometry_hash(folder):
            source = SourceBuilding(folder)
            reasons |= {row.item.item_id: reason_for(row.item, row.answer, source) for row in waiting.pop(name)}
    if waiting:
        count = counted(sum(map(len, waiting.values())), "item")
        warnings.append(f"No reason is taught for {count}, as the folders of {some(waiting)} have moved or changed")
    return reasons
