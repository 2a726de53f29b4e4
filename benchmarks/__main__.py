"""The benchmarks. Each prints a table for docs/performance.md."""

import os
import statistics
import tempfile
from pathlib import Path

import click

from .first_release import both, both_builds, released
from .measure import Cost, command, heading, measure, row

HOUSE = Path(__file__).parents[1] / "examples" / "house.ifc"
COMPARED = ("ac20-fzk-haus", "duplex-apartment", "nibs-office", "ac20-institute-var-2")
COPIES_FOR_500_MB = 44
BESIDE_RELEASE = ("build, s", "GB", "first release, s", "GB")
INSTITUTE, INSTITUTE_SIZE = "ac20-institute-var-2.ifc", (50.0, 15.0)


def _beside_release(now: Cost, then: Cost) -> tuple[float, ...]:
    return now.seconds, now.gigabytes, then.seconds, then.gigabytes


def peer(models: Path, work: Path) -> None:
    heading("model", *BESIDE_RELEASE, "IfcOpenShell's SVG, s", "times faster than the release", "than IfcOpenShell")
    ratios = []
    for name in COMPARED:
        now, then = both_builds(models / f"{name}.ifc", work, repeats=11)
        theirs = measure("-m", "benchmarks.peers", "draw", models / f"{name}.ifc")
        ratios.append((then.seconds / now.seconds, theirs.seconds / now.seconds))
        row(name, *_beside_release(now, then), theirs.seconds, *ratios[-1])
    row("geometric mean", *[""] * 5, *map(statistics.geometric_mean, zip(*ratios, strict=True)))


def dense(models: Path, work: Path) -> None:
    from .synthetic import write_block

    write_block(work / "fittings.ifc", 5, 3, 1, fittings=10)
    command("build", work / "fittings.ifc", "-o", work / "now")  # compiles the kernel that only dense models need
    heading("model", *BESIDE_RELEASE, "only meshing with ifclite-geom, s")
    for name, model in (
        ("rwth-digitalhub", models / "rwth-digitalhub.ifc"),
        ("a block with 3 million triangles of fittings", work / "fittings.ifc"),
    ):
        meshing = measure("-m", "benchmarks.peers", "ifclite", model)
        row(name, *_beside_release(*both_builds(model, work, repeats=1)), meshing.seconds)


def growth(models: Path, work: Path) -> None:
    from .synthetic import write_stack

    heading("copies", "MB of IFC", *BESIDE_RELEASE)
    for copies in (2, 8):
        write_stack(model := work / "stack.ifc", models / INSTITUTE, copies, INSTITUTE_SIZE)
        row(str(copies), f"{model.stat().st_size / 1e6:.0f}", *_beside_release(*both_builds(model, work, repeats=1)))


def largest(models: Path, work: Path) -> None:
    from .synthetic import write_stack

    heading("copies", "MB of IFC", "build, s", "GB")
    write_stack(model := work / "stack.ifc", models / INSTITUTE, COPIES_FOR_500_MB, INSTITUTE_SIZE, towers=2)
    cost = command("build", model, "-o", work / "largest")
    row(str(COPIES_FOR_500_MB), f"{model.stat().st_size / 1e6:.0f}", cost.seconds, cost.gigabytes)


def start(models: Path, work: Path) -> None:
    heading("command", "s")
    empty = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=work)}
    for name in ("the example house, first run", "the example house, later runs"):
        row(name, command("build", HOUSE, "-o", work / "house", environment=empty).seconds)
    row("`ifc2sheets --help`", command("--help", repeats=3).seconds)


def items(models: Path, work: Path) -> None:
    heading("command", "CPU s", "first release, CPU s", "times faster", "MB an item", "first release, MB")
    all_models = sorted(models.glob("*.ifc"))
    for model in all_models:
        command("build", model, "-o", work / "built-now" / model.stem)
        released(work, "build", model, "-o", work / "built-then" / model.stem)
    for name, chosen in (("all sample models", all_models), ("ac20-institute-var-2", [models / INSTITUTE])):
        arguments: list[str | Path] = [
            "items",
            *(work / "built-{}" / model.stem for model in chosen),
            "--suite",
            "categorical",
        ]
        now, then = both(work, [*arguments, "-o", work / "set-{}"], repeats=3)
        sizes = (_megabytes_an_item(work / folder) for folder in ("set-now", "set-then"))
        row(f"`items` of {name}", *_cpu_beside_release(now, then), *sizes)
    costs = both(work, ["run", work / "set-{}", "--model", "random", "-o", work / "run-{}"], repeats=1)
    row("`run --model random` on that set", *_cpu_beside_release(*costs), "", "")


def _cpu_beside_release(now: Cost, then: Cost) -> tuple[float, ...]:
    return now.cpu_seconds, then.cpu_seconds, then.cpu_seconds / now.cpu_seconds


def _megabytes_an_item(item_set: Path) -> float:
    count = len((item_set / "items.jsonl").read_bytes().splitlines())
    return sum(image.stat().st_size for image in (item_set / "images").iterdir()) / 1e6 / count


def corpus(models: Path, work: Path) -> None:
    heading("all sample models", "s")
    builds = (command("build", model, "-o", work / "apart" / model.stem) for model in sorted(models.glob("*.ifc")))
    row("`build`, one after another", sum(cost.seconds for cost in builds))
    row("`corpus`", command("corpus", models, "-o", work / "corpus").seconds)


def renders(models: Path, work: Path) -> None:
    command("build", HOUSE, "-o", work / "house", "--renders")  # compiles their kernels
    heading("with `--renders`", "build, s", "build, GB")
    for model in (HOUSE, models / "rwth-digitalhub.ifc"):
        cost = command("build", model, "-o", work / "rendered", "--renders")
        row(model.stem, cost.seconds, cost.gigabytes)


def review(models: Path, work: Path) -> None:
    from .reviewing import time_review

    heading("reviewing ac20-institute-var-2", "s")
    command("build", models / INSTITUTE, "-o", work / "reviewed")
    for name, seconds in time_review(work / "reviewed").items():
        row(name, seconds)


TABLES = {table.__name__: table for table in (peer, dense, growth, largest, start, items, renders, review, corpus)}


@click.command()
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--samples", envvar="IFC2SHEETS_SAMPLES", default="../shared", type=click.Path(exists=True))
def main(tables: tuple[str, ...], samples: str) -> None:
    """Print the named tables, or all. SAMPLES/models holds the models of the `samples` manifest."""
    print(f"{os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as work:
        command("build", HOUSE, "-o", Path(work, "house"))  # compiles the kernels
        for name in tables or TABLES:
            TABLES[name](Path(samples, "models"), Path(work))


main()
