"""The `corpus` command."""

import sys
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from ifc2sheets.gni.building.options import BuildOptions
from ifc2sheets.gni.corpus.options import SINGLE_BUILDING_OPTIONS, CorpusOptions, parse_duration, parse_memory

from ..runtime.progress import on_screen, print_warnings
from .build import build, build_options


@click.command()
@click.argument("source", metavar="MANIFEST_OR_FOLDER")
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), metavar="DIR", help="The folder to write."
)
@click.option(
    "--only",
    multiple=True,
    metavar="NAME",
    help="Build only the building with this id or file name. A * matches any text. Can be repeated.",
)
@click.option("-j", "--jobs", type=int, help="How many buildings to build at once.  [default: one for each core]")
@click.option("--time-limit", default="30m", metavar="TIME", help="The longest time that one building may take.")
@click.option(
    "--memory-limit",
    metavar="SIZE",
    help="The most memory that one building may use, such as 8GB.  [default: 3/4 of the machine's memory]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Build on the Dask cluster whose scheduler has this address.")
@click.option(
    "--cache",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where downloaded models are kept.  [default: your user account's cache folder]",
)
def corpus(source: str, output: Path, time_limit: str, memory_limit: str | None, **settings: Any) -> None:
    """Fetch and build many models, and index them.

    Give a folder or zip archive of IFC files, a manifest file, or the name of an included manifest: gni or samples.
    If you run the command again, it builds only what is missing or out of date. It exits with 1 if a building failed.
    """
    from ifc2sheets.gni.corpus.builder import build_corpus

    options = CorpusOptions(
        time_limit=parse_duration(time_limit),
        memory_limit=None if memory_limit is None else parse_memory(memory_limit),
        **{name: settings.pop(name) for name in ("only", "jobs", "scheduler", "cache")},
    )
    for_each_building = build_options(**settings)
    with on_screen() as progress:
        summary = build_corpus(source, output, options, for_each_building, supply=_supply, progress=progress)
    print_warnings(summary.warnings)
    for name, cause in sorted(summary.failed.items()):
        click.echo(f"Failed: {name}: {cause}", err=True)
    click.echo(f"{len(summary.built)} built, {len(summary.kept)} up to date, {len(summary.failed)} failed in {output}")
    click.echo(f"Open {output / 'index.html'}")
    sys.exit(1 if summary.failed else 0)


def _supply(building: Path) -> dict[str, int]:
    """Only the workers count items, so only they load the evaluator."""
    from ifc2sheets.evaluate import supply

    return supply(building)


_BUILD_OPTION_NAMES = {option.name for option in fields(BuildOptions)} - set(SINGLE_BUILDING_OPTIONS)
corpus.params += [option for option in build.params if option.name in _BUILD_OPTION_NAMES]
