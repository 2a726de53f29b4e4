"""Every command and its Python function, at a usual size and at ten times that."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from .documents import write_annotations, write_paper
from .instant_server import instant_server
from .measure import Cost, heading, measure, row
from .synthetic import write_block

SEED = 31  # of the generated buildings; nothing was tuned to them
TIMES = 10
EVALUATE, NATURAL, EXPORT = "ifc2sheets.evaluate", "ifc2sheets.natural", "ifc2sheets.export"


class Step(NamedTuple):
    """One job, which may use what the earlier ones left in the working folder."""

    size: str
    command: str
    module: str
    call: str  # in which `m` is the module
    prepare: Callable[[Path], None] = lambda folder: None


def steps(times: int, url: str) -> Iterator[Step]:
    """Yield the jobs at a multiple of their usual size."""
    storeys, buildings, items, figures = 2 * times, 2 * times, 32 * times, 2 * times
    server, asking = f"--model instant --base-url {url}", f"m.RunOptions(base_url='{url}')"
    of_storeys, of_buildings, of_items = f"{storeys} storeys", f"{buildings} buildings", f"{items} items"
    yield Step(
        of_storeys,
        "build block.ifc -o block",
        "ifc2sheets.gni",
        "m.build('block.ifc', 'block')",
        lambda folder: write_block(folder / "block.ifc", 4, 2, storeys),
    )
    yield Step(
        of_storeys,
        "review block --pdf contact.pdf",
        "ifc2sheets.review",
        "m.write_contact_sheet('block', 'contact.pdf')",
    )
    yield Step(
        f"{times} page",
        f"pages block/sheets.pdf --pages 1-{times} -o pages",
        NATURAL,
        f"m.write_pages('block/sheets.pdf', 'pages', '1-{times}')",
    )
    yield Step(
        of_storeys,
        "import block/sheets.pdf marks -o imported",
        NATURAL,
        "m.import_drawings('block/sheets.pdf', 'marks', 'imported')",
        lambda folder: write_annotations(folder / "block", folder / "marks"),
    )
    yield Step(
        f"{figures} figures",
        "figures paper.pdf -o figures",
        NATURAL,
        "m.extract_figures('paper.pdf', 'figures')",
        lambda folder: write_paper(folder / "block", folder / "paper.pdf", figures),
    )
    yield Step(
        of_buildings,
        f"generate --count {buildings} --seed {SEED} -o models",
        "ifc2sheets.gni.generate",
        f"m.generate({buildings}, 'models', seed={SEED})",
    )
    yield Step(
        of_buildings,
        "corpus models --no-sheets -o corpus",
        "ifc2sheets.gni.corpus",
        "from ifc2sheets.evaluate import supply; from ifc2sheets.gni import BuildOptions; "
        "m.build_corpus('models', 'corpus', None, BuildOptions(sheets=False), supply=supply)",
    )
    yield Step(
        of_items,
        f"items corpus --suite categorical --count {items} -o set",
        EVALUATE,
        f"m.make_items('corpus', 'set', 'categorical', count={items})",
    )
    yield Step(
        f"{items // 8} items",
        f"items corpus --suite short-answer --count {items // 8} -o short",
        EVALUATE,
        f"m.make_items('corpus', 'short', 'short-answer', count={items // 8})",
    )
    yield Step(of_items, "vary set --with text=none -o varied", EVALUATE, "m.vary('set', 'varied', {'text': 'none'})")
    yield Step(of_items, f"run set {server} -o run", EVALUATE, f"m.run_model('set', 'instant', 'run', {asking})")
    yield Step(of_items, "score set run -o scores", EVALUATE, "m.score('set', 'run', 'scores')")
    yield Step(of_items, "tables scores -o tables", EVALUATE, "m.make_tables(['scores'], 'tables')")
    yield Step(of_items, "verify tables", "ifc2sheets.records", "m.verify('tables')")
    yield Step(of_items, "screen set --model random -o screened", EVALUATE, "m.screen('set', 'random', 'screened')")
    yield Step(
        f"{figures} figures",
        f"compose figures {server} -o composed",
        EVALUATE,
        f"m.compose('figures', 'instant', 'composed', asking={asking})",
    )
    yield Step(
        of_buildings,
        "control corpus --model random --count 4 -o control",
        EVALUATE,
        "m.control('corpus', 'random', 'control', count=4)",
    )
    yield Step(
        of_items,
        f"study set:{items // 2} --status -o study",
        f"{EVALUATE}.study",
        f"m.create_study([m.SetSample('set', {items // 2})], 'study')",
    )
    for size, source, formats in (
        (of_items, "set", "chat huggingface inspect"),
        (of_buildings, "corpus", "coco geometry"),
    ):
        for name in formats.split():
            command = f"export {source} --format {name} -o {name}"
            yield Step(size, command, EXPORT, f"m.export_to('{source}', '{name}', '{name}')")
    yield Step(
        f"{items // 2} items",
        f"export corpus --format chat --count {items // 2} -o training",
        EXPORT,
        f"m.export_to('corpus', 'chat', 'training', m.ExportOptions(count={items // 2}))",
    )


def _as_command(step: Step, folder: Path) -> Cost:
    return measure("-m", "ifc2sheets", *step.command.split(), folder=folder)


def _as_function(step: Step, folder: Path) -> Cost:
    return measure("-c", f"import {step.module} as m; {step.call}", folder=folder)


def _name(step: Step) -> str:
    if step.command.endswith("training"):
        return "a training set"
    words = step.command.split()
    chosen = [f"{word} {words[place + 1]}" for place, word in enumerate(words) if word in ("--suite", "--format")]
    return f"`{' '.join([words[0], *chosen])}`"


def commands(models: Path, work: Path) -> None:
    """A command and its function run side by side, each in its own folder. Their times include Python's start."""
    heading("job", "usual size", "CPU s", "as a function", "ten times: CPU s", "as a function", "GB", "growth")
    with instant_server() as url, ThreadPoolExecutor(2) as pool:
        for pair in zip(steps(1, url), steps(TIMES, url), strict=True):
            costs: list[Cost] = []
            for times, step in zip((1, TIMES), pair, strict=True):
                folders = [work / "commands" / f"{way}-{times}" for way in ("command", "function")]
                for folder in folders:
                    folder.mkdir(parents=True, exist_ok=True)
                    step.prepare(folder)
                running = pool.submit(_as_command, step, folders[0]), pool.submit(_as_function, step, folders[1])
                costs += (each.result() for each in running)
            seconds = [cost.cpu_seconds for cost in costs]
            growth = max(seconds[2] / seconds[0], seconds[3] / seconds[1])
            row(_name(pair[0]), pair[0].size, *seconds, max(cost.gigabytes for cost in costs), growth)
