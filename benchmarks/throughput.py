"""Many buildings and many items: corpora, the cost of an item, and a cluster."""

import os
import shutil
from pathlib import Path

from ifc2sheets.records.lock import read_lock

from .instant_server import instant_server
from .measure import command, heading, measure, row

SMALL_BYTES = 12e6
SMALLEST_REAL_CASE = 1e6  # bytes; the other cases are made up
WITH_RENDERS = ("ac20-fzk-haus", "ac20-institute-var-2", "duplex-apartment", "nibs-office", "udk-multizone")
GENERATED_VARIABLE = "BENCHMARK_BUILDINGS"
ON_CLUSTER, ITEMS_ON_CLUSTER = 12, 600


def _gathered(models: list[Path], folder: Path) -> Path:
    folder.mkdir()
    for model in models:
        shutil.copy(model, folder)
    return folder


def small_real_models(samples: Path) -> list[Path]:
    """Return the samples' real models of up to 12 MB."""
    cases = [path for path in samples.glob("cases/*.ifc") if path.stat().st_size > SMALLEST_REAL_CASE]
    real = (*samples.glob("models/*.ifc"), *samples.glob("more/models/*.ifc"), *cases)
    return [path for path in real if path.stat().st_size < SMALL_BYTES]


def corpus(models: Path, work: Path) -> None:
    chosen = small_real_models(models.parent)
    folder, files = _gathered(chosen, work / "small"), []
    heading(f"{len(chosen)} small real models", "s", "CPU s", "GB")
    for options in ((), ("--no-sheets",)):
        output = work / f"corpus{''.join(options)}"
        row(f"`{' '.join(['corpus', *options])}`", *command("corpus", folder, "-o", output, *options))
        files.append(
            {(each.name, *file) for each in output.glob("buildings/*") for file in read_lock(each).files.items()}
        )
    print(f"\n{len(files[1] & files[0]):,} of the {len(files[1]):,} files without sheets have the same bytes.")


def thousand(models: Path, work: Path) -> None:
    count, memory = int(os.environ.get(GENERATED_VARIABLE, 1000)), list[int]()
    heading(
        f"{count:,} generated buildings", "minutes", "CPU s a building", "GB in each quarter of the time", "MB each"
    )
    for output, arguments in (
        (work / "generated", ("generate", "--count", str(count))),
        (work / "thousand", ("corpus", "--no-sheets", str(work / "generated"))),
    ):
        memory.clear()
        cost = measure("-m", "ifc2sheets", *arguments, "-o", output, memory=memory, sample_every_s=0.5)
        quarters = (memory[len(memory) * part // 4 : len(memory) * (part + 1) // 4] for part in range(4))
        peaks = ", ".join(f"{max(quarter, default=0) / 1e9:.2f}" for quarter in quarters)
        stored = sum(path.stat().st_size for path in output.rglob("*") if path.is_file())
        row(f"`{arguments[0]}`", cost.seconds / 60, cost.cpu_seconds / count, peaks, stored / 1e6 / count)


def per_item(models: Path, work: Path) -> None:
    folder = _gathered([models / f"{name}.ifc" for name in WITH_RENDERS], work / "five")
    command("corpus", folder, "--no-sheets", "--renders", "-o", buildings := work / "rendered five")
    heading("command", "items", "CPU s an item")

    def timed(name: str, item_set: Path, *arguments: str | Path) -> None:
        cost = command(*arguments)
        count = len((item_set / "items.jsonl").read_bytes().splitlines())
        row(f"`{name}`", str(count), f"{cost.cpu_seconds / count:.3f}")

    marked, whole = work / "marked", work / "whole"
    timed(
        "items --suite categorical",
        marked,
        "items",
        buildings,
        "--suite",
        "categorical",
        "--count",
        "200",
        "-o",
        marked,
    )
    with instant_server() as url:
        for trials in (1, 3):
            asking = ("--model", "instant", "--base-url", url, "--trials", str(trials))
            timed(f"run --trials {trials}", marked, "run", marked, *asking, "-o", work / f"trials {trials}")
    timed("export --format chat", marked, "export", marked, "--format", "chat", "-o", work / "chat")
    timed("vary --with look=scanned", marked, "vary", marked, "--with", "look=scanned", "-o", work / "scanned")
    timed("items --suite buildings", whole, "items", buildings, "--suite", "buildings", "-o", whole)


def cluster(models: Path, work: Path) -> None:
    from distributed import LocalCluster

    command("generate", "--count", str(ON_CLUSTER), "--seed", "1", "-o", generated := work / "for the cluster")
    heading("job", "`--jobs 2`, s", "two Dask workers, s", "files that differ")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        ways = {"cores": ("--jobs", "2"), "dask": ("--scheduler", local.scheduler_address)}
        for name, output, arguments in (
            (
                f"`corpus --no-sheets` of {ON_CLUSTER} generated buildings",
                "corpus",
                ("corpus", generated, "--no-sheets"),
            ),
            (
                f"a training set of {ITEMS_ON_CLUSTER} items from them",
                "training",
                ("export", work / "dask" / "corpus", "--format", "chat", "--count", str(ITEMS_ON_CLUSTER)),
            ),
        ):
            costs = [command(*arguments, *options, "-o", work / way / output) for way, options in ways.items()]
            first, second = (read_lock(work / way / output).files.items() for way in ways)
            row(name, *(cost.seconds for cost in costs), f"{len(first - second)} of {len(first):,}")
