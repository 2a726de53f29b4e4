"""The evaluator's commands."""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from ifc2sheets.progress import on_screen

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
SUITES = ("matching-control", "categorical", "grounding", "grid", "buildings", "short-answer")
MODEL_HELP = "Its name at the endpoint; random; constant; or python:module.function."


def _fields(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        try:
            if text.lstrip().startswith("{"):
                fields |= json.loads(text)
            else:
                fields[name.strip()] = json.loads(value.lower() if value.lower() in ("true", "false") else value)
        except ValueError:
            if not equals or any(part.lstrip().startswith(("{", "[")) for part in (text, value)):
                raise click.BadParameter(f"{text!r} is neither NAME=VALUE nor a JSON object") from None
            fields[name.strip()] = value
    return fields


def _with(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


_choosing = _with(
    click.option("--seed", default=0, help="The same seed gives the same set."),
    click.option("--reviewed-only", is_flag=True, help="Use only targets that a reviewer has accepted."),
)
_asking = _with(
    click.option("--base-url", metavar="URL", help="Of an OpenAI-compatible endpoint.  [default: OpenAI's]"),
    click.option("--api-key-env", default="OPENAI_API_KEY", metavar="NAME", help="The variable that holds the key."),
    click.option("--extra", multiple=True, metavar="NAME=VALUE", callback=_fields, help="A request field. Repeatable."),
    click.option("--max-side", default=2048, help="Larger images are shrunk to this many pixels."),
    click.option("--concurrency", type=int, help="Requests at once.  [default: 4; for a function, 1]"),
    click.option("--timeout", default=300.0, help="Seconds to wait for one reply."),
)


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


@click.command()
@click.argument("buildings", nargs=-1, required=True, type=PATH, metavar="DIR...")
@click.option("--suite", required=True, type=click.Choice(SUITES, case_sensitive=False))
@click.option("-o", "--output", required=True, type=PATH, metavar="SET")
@click.option("--count", type=int, help="Items a building (matching-control), targets (grounding, grid), or items.")
@click.option("--paired", is_flag=True, help="Ask each question with text, without, and with layers hidden.")
@click.option("--embedding", metavar="MODEL", help="For buildings: a pretrained image model, by hub name or folder.")
@_choosing
def items(buildings: tuple[Path, ...], output: Path, suite: str, **settings: Any) -> None:
    """Make an item set from building folders or a corpus.

    For short-answer, DIR may instead be a CSV or JSON Lines table of your own questions.
    """
    from .items import make_items
    from .tables import as_text, set_table

    with on_screen() as progress:
        made = make_items(buildings, output, suite, progress=progress, **settings)
    _warn(made.about.notes)
    sheets = output / "contact-sheets"
    click.echo(f"Made {len(made.items)} items in {output}" + f"; check them in {sheets}" * sheets.is_dir() + "\n")
    click.echo(as_text([set_table(made.about)]), nl=False)


@click.command()
@click.argument("item_set", type=PATH, metavar="SET")
@click.option("--model", required=True, metavar="NAME", help=MODEL_HELP)
@click.option("-o", "--output", required=True, type=PATH, metavar="RUN")
@_asking
@click.option(
    "--coordinates",
    type=click.Choice(["thousandths", "pixels"], case_sensitive=False),
    default="thousandths",
    help="What the model gives points in.",
)
@click.option("--show", default="all", metavar="all|none|N", help="Send no images, or only the Nth.")
@click.option("--trial", default=0, help="Tells repeated runs apart, and seeds the random baseline.")
@click.option("--correct", is_flag=True, help="Ask once more for each unusable reply, into a separate overlay.")
@click.option("--dry-run", is_flag=True, help="Count the requests and the images' sizes, and send nothing.")
def run(item_set: Path, model: str, output: Path, **settings: Any) -> None:
    """Ask a model each item of a set.

    The same command again asks only for what is missing or failed in transport.
    """
    from .runner import RunOptions, run_model

    with on_screen() as progress:
        summary = run_model(item_set, model, output, RunOptions(**settings), progress=progress)
    if settings["dry_run"]:
        sizes = summary.image_sizes
        pixels = sum(width * height * count for (width, height), count in sizes.items())
        click.echo(f"Would send {summary.requests} requests with {sizes.total()} images, {pixels / 1e6:.0f} megapixels")
        for (width, height), count in sizes.most_common():
            click.echo(f"  {count:>6} of {width} x {height}")
    elif summary.unanswered:
        raise click.ClickException(f"{summary.unanswered} of {summary.items} items got no reply; run this again")
    else:
        click.echo(f"Asked {summary.requests} of {summary.items} items; {output} is complete")


@click.command()
@click.argument("item_set", type=PATH, metavar="SET")
@click.argument("runs", nargs=-1, required=True, type=PATH, metavar="RUN...")
@click.option("--json", "form", flag_value="json", help="Print JSON.")
@click.option("--csv", "form", flag_value="csv", help="Print CSV.")
@click.option("--latex", "form", flag_value="latex", help="Print LaTeX tables.")
@click.option("-o", "--output", type=PATH, help="Also write a folder with all three, and an HTML report.")
def score(item_set: Path, runs: tuple[Path, ...], form: str | None, output: Path | None) -> None:
    """Score runs, or bare responses files, against their set."""
    from . import scoring, tables

    scores = scoring.score(item_set, runs, output)
    _warn(scores["warnings"])
    forms = {"json": scoring.as_json, "csv": tables.as_csv, "latex": tables.as_latex}
    click.echo(forms[form](scores) if form else tables.as_text(tables.all_tables(scores)), nl=False)
    if output:
        click.echo(f"Open {output / 'report.html'}", err=True)


@click.command()
@click.argument("buildings", nargs=-1, required=True, type=PATH, metavar="DIR...")
@click.option("--model", "models", required=True, multiple=True, metavar="NAME", help=f"{MODEL_HELP} Repeatable.")
@click.option("-o", "--output", required=True, type=PATH, metavar="OUT")
@click.option("--count", default=200, help="Items a building.")
@_choosing
@_asking
def control(buildings: tuple[Path, ...], models: tuple[str, ...], output: Path, **settings: Any) -> None:
    """Run the strict-visible Matching control: items, run and score at once."""
    from . import matching_control, tables
    from .runner import RunOptions

    choosing = {name: settings.pop(name) for name in ("count", "seed", "reviewed_only")}
    with on_screen() as progress:
        options = RunOptions(**settings)
        scores = matching_control.control(buildings, models, output, options, progress=progress, **choosing)
    _warn(scores["warnings"])
    click.echo(tables.as_text([tables.control_table(scores), tables.replies_table(scores)]))
    click.echo(f"Open {output / 'scores' / 'report.html'}")
    sys.exit(bool(scores["unanswered"]))


@click.command()
@click.argument("item_set", type=PATH, metavar="SET")
@click.option("--model", "models", required=True, multiple=True, metavar="NAME", help=f"{MODEL_HELP} Repeatable.")
@click.option("-o", "--output", required=True, type=PATH, metavar="NEW_SET")
@click.option("--runs", type=PATH, help="Where the trials are kept.  [default: NEW_SET-trials]")
@click.option("--trials", type=int, help="A model, with all images.  [default: 8 in all, shared among the models]")
@click.option("--blind-trials", default=4, help="A model, with no image.")
@click.option("--one-image-trials", default=2, help="A model, with each of the first three images alone.")
@click.option("--too-easy", default=0.5, help="Drop an item that is solved in more than this share of the trials.")
@click.option("--drop-unsolved", is_flag=True, help="Also drop the items that no trial solved.")
@click.option("--dry-run", is_flag=True, help="Count the requests, and send nothing.")
@_asking
def screen(item_set: Path, models: tuple[str, ...], output: Path, runs: Path | None, **settings: Any) -> None:
    """Drop a set's items that leak or are too easy, and label the rest by difficulty."""
    from . import screening, tables
    from .runner import RunOptions

    names = ("trials", "blind_trials", "one_image_trials", "too_easy", "drop_unsolved")
    rules = screening.ScreenOptions(**{name: settings.pop(name) for name in names})
    with on_screen() as progress:
        done = screening.screen(item_set, models, output, rules, RunOptions(**settings), runs=runs, progress=progress)
    if done.item_set is None:
        click.echo(f"Would send {done.requests} requests")
        return
    _warn(done.item_set.about.notes)
    click.echo(f"Kept {len(done.item_set.items)} of {len(done.verdicts)} items in {output}\n")
    click.echo(tables.as_text([screening.verdict_table(done.verdicts)]), nl=False)
