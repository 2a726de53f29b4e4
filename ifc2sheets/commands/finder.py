"""The `train-finder` command."""

from pathlib import Path

import click

from ..runtime.progress import on_screen


@click.command("train-finder")
@click.option("--seed", default=0, metavar="N", help="Another seed gives other buildings, styles and weights.")
@click.option("--only", type=click.Choice(["views", "plans"]), help="Train only this one of the two networks.")
@click.option(
    "--steps",
    type=click.IntRange(1),
    metavar="N",
    help="How many batches each network learns from.  [default: as for the shipped weights]",
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder in which to write views.onnx and plans.onnx.",
)
def train_finder(seed: int, only: str | None, steps: int | None, output: Path) -> None:
    """Train the networks that find windows and doors in published drawings.

    They learn from generated buildings alone. It takes about an hour on one core, and needs PyTorch.
    """
    from ifc2sheets.workflows.finder import retraining

    with on_screen() as progress:
        networks = [only] if only else list(retraining.STEPS)
        paths = retraining.train_finder(output, seed=seed, networks=networks, steps=steps, progress=progress)
    click.echo(f"Wrote {' and '.join(map(str, paths))}")
