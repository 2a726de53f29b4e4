"""The benchmarks. Each prints a table for docs/reference/performance.md."""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

import click

from .commands import commands
from .measure import command, heading, measure, median, row
from .throughput import cluster, corpus, per_item, thousand

HOUSE = Path(__file__).parents[1] / "examples" / "house.ifc"
COMPARED = ("ac20-fzk-haus", "duplex-apartment", "nibs-office", "ac20-institute-var-2")
COPIES_FOR_500_MB = 44
INSTITUTE, INSTITUTE_SIZE = "ac20-institute-var-2.ifc", (50.0, 15.0)


def _build(model: Path, work: Path, *options: str, repeats: int = 1) -> tuple[float, float]:
    costs = []
    for _ in range(repeats):
        shutil.rmtree(work / "built", ignore_errors=True)  # some disks take a tenth of a small build to remove it
        costs.append(command("build", model, "-o", work / "built", *options))
    cost = median(costs)
    return cost.seconds, cost.gigabytes


def peer(models: Path, work: Path) -> None:
    heading("model", "build, s", "GB", "IfcOpenShell's SVG, s", "times faster", "`--dxf`, times as long")
    ratios = []
    for name in COMPARED:
        seconds, gigabytes = _build(models / f"{name}.ifc", work, repeats=7)
        theirs = measure("-m", "benchmarks.peers", "draw", models / f"{name}.ifc")
        with_dxf, _ = _build(models / f"{name}.ifc", work, "--dxf", repeats=3)
        ratios.append(theirs.seconds / seconds)
        row(name, seconds, gigabytes, theirs.seconds, ratios[-1], with_dxf / seconds)
    row("geometric mean", "", "", "", statistics.geometric_mean(ratios), "")


def dense(models: Path, work: Path) -> None:
    from .synthetic import write_block

    write_block(work / "fittings.ifc", 5, 3, 1, fittings=10)
    _build(work / "fittings.ifc", work)  # compiles the kernel that only dense models need
    heading("model", "build, s", "GB", "only meshing with ifclite-geom, s", "times as long")
    chosen = {"rwth-digitalhub": models / "rwth-digitalhub.ifc"}
    chosen |= {path.stem: path for path in models.parent.rglob("janesville-restaurant.ifc")}  # it is in no manifest
    for name, model in (*chosen.items(), ("a block with 3 million triangles of fittings", work / "fittings.ifc")):
        (seconds, gigabytes), meshing = _build(model, work), measure("-m", "benchmarks.peers", "ifclite", model)
        row(name, seconds, f"{gigabytes:.2f}", meshing.seconds, seconds / meshing.seconds)


def growth(models: Path, work: Path) -> None:
    from .synthetic import write_stack

    heading("copies", "MB of IFC", "build, s", "GB")
    for copies in (2, 8):
        write_stack(model := work / "stack.ifc", models / INSTITUTE, copies, INSTITUTE_SIZE)
        row(str(copies), f"{model.stat().st_size / 1e6:.0f}", *_build(model, work))


def largest(models: Path, work: Path) -> None:
    from .synthetic import write_stack

    heading("copies", "MB of IFC", "build, s", "GB")
    write_stack(model := work / "stack.ifc", models / INSTITUTE, COPIES_FOR_500_MB, INSTITUTE_SIZE, towers=2)
    row(str(COPIES_FOR_500_MB), f"{model.stat().st_size / 1e6:.0f}", *_build(model, work))


def start(models: Path, work: Path) -> None:
    heading("command", "s")
    empty = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=work)}
    for name in ("the example house, first run", "the example house, later runs"):
        row(name, command("build", HOUSE, "-o", work / "house", environment=empty).seconds)
    row("`ifc2sheets --help`", command("--help", repeats=3).seconds)


def items(models: Path, work: Path) -> None:
    heading("command", "CPU s", "MB an item")
    all_models = sorted(models.glob("*.ifc"))
    for model in all_models:
        command("build", model, "-o", work / "all" / model.stem)
    for name, chosen in (("all sample models", all_models), ("ac20-institute-var-2", [models / INSTITUTE])):
        buildings = (work / "all" / model.stem for model in chosen)
        cost = command("items", *buildings, "--suite", "categorical", "-o", work / "set", repeats=3)
        row(f"`items` of {name}", cost.cpu_seconds, _megabytes_an_item(work / "set"))
    cost = command("run", work / "set", "--model", "random", "-o", work / "run")
    row("`run --model random` on that set", cost.cpu_seconds, "")


def _megabytes_an_item(item_set: Path) -> float:
    count = len((item_set / "items.jsonl").read_bytes().splitlines())
    return sum(image.stat().st_size for image in (item_set / "images").iterdir()) / 1e6 / count


def renders(models: Path, work: Path) -> None:
    command("build", HOUSE, "-o", work / "house", "--renders")  # compiles their kernels
    heading("model", "build, s", "with `--renders`, s", "GB", "times as long")
    for model, repeats in ((HOUSE, 3), (models / "rwth-digitalhub.ifc", 1)):
        plain, _ = _build(model, work, repeats=repeats)
        seconds, gigabytes = _build(model, work, "--renders", repeats=repeats)
        row(model.stem, plain, seconds, gigabytes, seconds / plain)


def review(models: Path, work: Path) -> None:
    from .reviewing import time_review

    heading("reviewing ac20-institute-var-2", "s")
    command("build", models / INSTITUTE, "-o", work / "reviewed")
    for name, seconds in time_review(work / "reviewed").items():
        row(name, seconds)


OF_ONE_BUILD = (peer, dense, growth, largest, start, renders, review)
TABLES = {table.__name__: table for table in (*OF_ONE_BUILD, items, per_item, corpus, cluster, commands, thousand)}


@click.command()
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--samples", envvar="IFC2SHEETS_SAMPLES", default="../shared", type=click.Path(exists=True))
def main(tables: tuple[str, ...], samples: str) -> None:
    """Print the named tables, or all. SAMPLES/models holds the models of the `samples` manifest."""
    print(f"{os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as work:
        command("build", HOUSE, "-o", Path(work, "house"))  # compiles the kernels
        for name in tables or TABLES:
            TABLES[name](Path(samples, "models").absolute(), Path(work))


if __name__ == "__main__":  # Dask's workers import this module
    main()
