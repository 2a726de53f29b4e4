"""The first release, taken from this clone's history, so that it can be measured beside the present code."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .measure import Cost, command, measure, median

COMMIT = "c663d87"
CLONE = Path(__file__).parents[1]
INSTALLED_INSIDE = ("gni", "natural", "evaluate", "data_manifests")


def released(work: Path, *arguments: str | Path) -> Cost:
    """Run a command of the first release, which is unpacked into `work` when it is first needed."""
    home = work / "first-release"
    if not home.exists():
        subprocess.run(["git", "-C", CLONE, "archive", "-o", work / "first-release.zip", COMMIT], check=True)
        shutil.unpack_archive(work / "first-release.zip", home)
        for name in INSTALLED_INSIDE:
            (home / name).rename(home / "ifc2sheets" / name)
        released(work, "build", home / "examples" / "house.ifc", "-o", home / "out")  # compiles its kernels
    return measure("-P", "-m", "ifc2sheets", *arguments, environment={"PYTHONPATH": str(home)})


def both(work: Path, arguments: Sequence[str | Path], repeats: int) -> tuple[Cost, Cost]:
    """Return the cost of a command now, and in the first release. They take turns, as the machine's speed varies.

    In the arguments, {} stands for "now" or "then".
    """
    now, then = [], []
    for _ in range(repeats):
        now.append(command(*(str(argument).replace("{}", "now") for argument in arguments)))
        then.append(released(work, *(str(argument).replace("{}", "then") for argument in arguments)))
    return median(now), median(then)


def both_builds(model: Path, work: Path, repeats: int) -> tuple[Cost, Cost]:
    """Return the cost of a build now, and in the first release."""
    return both(work, ["build", model, "-o", work / "{}"], repeats)
