"""From a seed to the finder's weights."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ifc2sheets.errors import InputError
from ifc2sheets.runtime.progress import Progress, silent

from .luck import Luck

STEPS = {"views": 12_000, "plans": 15_000}
STEPS_FOR_A_BUILDING = 50


def train_finder(
    output: str | Path,
    *,
    seed: int = 0,
    networks: Sequence[str] = tuple(STEPS),
    steps: int | None = None,
    progress: Progress = silent,
) -> list[Path]:
    """Train the networks one after another, and return their files. Neither depends on the other."""
    if not (find_spec("torch") and find_spec("onnx")):
        raise InputError("Training needs PyTorch and ONNX: install ifc2sheets with its extra, as in '.[training]'")
    from .batches import batches, painter
    from .network import onnx_of
    from .training import train_network

    Path(output).mkdir(parents=True, exist_ok=True)
    paths = [Path(output, f"{name}.onnx") for name in networks]
    for name, path in zip(networks, paths, strict=True):
        count = steps or STEPS[name]
        paint = painter(name, seed, 1 + count // STEPS_FOR_A_BUILDING, progress)
        supply = batches(paint, Luck(f"{seed}/{name}"), may_turn=name == "plans")
        path.write_bytes(onnx_of(train_network(supply, seed, count, name, progress)))
    return paths
