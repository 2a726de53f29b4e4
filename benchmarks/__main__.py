"""The benchmarks. Each prints a table for docs/performance.md."""

import os
import statistics
import tempfile
from pathlib import Path

import click

from .measure import command, heading, measure, row

HOUSE = Path(__file__).parents[1] / "examples" / "house.ifc"
COMPARED = ("ac20-fzk-haus", "duplex-apartment", "nibs-office", "ac20-institute-var-2")


def peer(models: Path, work: Path) -> None:
    heading("model", "build, s", "build, GB", "IfcOpenShell's SVG, s", "times faster")
    ratios = []
    for name in COMPARED:
        ours = command("build", models / f"{name}.ifc", "-o", work / name, repeats=3)
        theirs = measure("-m", "benchmarks.peers", "draw", models / f"{name}.ifc")
        ratios.append(theirs.seconds / ours.seconds)
        row(name, *ours, theirs.seconds, ratios[-1])
    row("geometric mean", "", "", "", statistics.geometric_mean(ratios))


def dense(models: Path, work: Path) -> None:
    from .synthetic import write_block

    write_block(work / "fittings.ifc", 5, 3, 1, fittings=10)
    heading("model", "build, s", "build, GB", "only meshing with", "s")
    for name, model, meshers in (
        ("rwth-digitalhub", models / "rwth-digitalhub.ifc", ("opencascade", "opencascade-world")),
        ("3 million triangles of fittings", work / "fittings.ifc", ("ifclite",)),
    ):
        ours = command("build", model, "-o", work / "dense", repeats=3)
        for mesher in meshers:
            row(name, *ours, mesher, measure("-m", "benchmarks.peers", mesher, model).seconds)


def growth(models: Path, work: Path) -> None:
    from .synthetic import write_block

    heading("rooms", "build, s", "build, GB")
    for bays, rows, storeys in ((10, 4, 2), (20, 8, 5)):
        write_block(work / "block.ifc", bays, rows, storeys)
        row(str(bays * rows * storeys), *command("build", work / "block.ifc", "-o", work / "block"))


def start(models: Path, work: Path) -> None:
    heading("command", "s")
    empty = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=work)}
    for name in ("the example house, first run", "the example house, later runs"):
        row(name, command("build", HOUSE, "-o", work / "house", environment=empty).seconds)
    row("`ifc2sheets --help`", command("--help", repeats=3).seconds)


def items(models: Path, work: Path) -> None:
    heading("ac20-institute-var-2", "s")
    folder = work / "institute"
    row("build", command("build", models / "ac20-institute-var-2.ifc", "-o", folder, repeats=3).seconds)
    made = command("items", folder, "--suite", "matching-control", "-o", work / "set", repeats=3)
    row("200 Matching items", made.seconds)


def corpus(models: Path, work: Path) -> None:
    heading("all sample models", "s")
    builds = (command("build", model, "-o", work / "apart" / model.stem) for model in sorted(models.glob("*.ifc")))
    row("`build`, one after another", sum(cost.seconds for cost in builds))
    row("`corpus`", command("corpus", models, "-o", work / "corpus").seconds)


def renders(models: Path, work: Path) -> None:
    command("build", HOUSE, "-o", work / "house", "--renders")  # compiles their kernels
    heading("with `--renders`", "build, s", "build, GB")
    for model in (HOUSE, models / "rwth-digitalhub.ifc"):
        row(model.stem, *command("build", model, "-o", work / "rendered", "--renders"))


def review(models: Path, work: Path) -> None:
    from .reviewing import time_review

    heading("reviewing ac20-institute-var-2", "s")
    command("build", models / "ac20-institute-var-2.ifc", "-o", work / "reviewed")
    for name, seconds in time_review(work / "reviewed").items():
        row(name, seconds)


TABLES = {table.__name__: table for table in (peer, dense, growth, start, items, renders, review, corpus)}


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
