"""Running a network: from a drawing's pixels to maps of what is where."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifc2sheets.arrays import Floats
from ifc2sheets.runtime.workers import worker_count

PIXELS_PER_METRE = {"plan": 50, "elevation": 32, "section": 32}
NETWORK_OF = {"plan": "plans", "elevation": "views", "section": "views"}
SHIPPED = Path(__file__).parent
FINE, CELL, COARSEST = 2, 4, 32  # pixels to a place in the maps, to a cell that votes for a box, and to the last level
MAP_COUNT = 4
BOX_MARGIN = 5.0  # pixels around each box, so that two votes for one thin gap overlap well
TILE, OVERLAP = 1536, 160  # pixels; a large drawing is read in tiles, which bounds the memory
PAPER_QUANTILE, DARKEST_PAPER = 0.9, 160  # a scan's paper is as light as that share of it, but no darker than this


class FinderMaps(NamedTuple):
    """What a network says. The first four are chances, at one place for every FINE pixels."""

    opening: Floats
    door: Floats  # that an opening there is a door
    wall: Floats
    indoors: Floats
    reach: Floats  # (4, rows, columns): from each cell to the left, top, right and bottom of its opening's box


def ink_of(grey: NDArray[np.uint8]) -> Floats:
    """Return a network's input, which is 0 on paper and 1 on black."""
    paper = max(DARKEST_PAPER, np.quantile(grey[::5, ::5], PAPER_QUANTILE))
    return np.maximum(1 - grey / np.float32(paper), 0)


@functools.cache
def _session(path: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = worker_count()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])


def read_maps(grey: NDArray[np.uint8], kind: str, weights: Path = SHIPPED) -> FinderMaps:
    """Run the network for this kind of drawing on a picture at its resolution. The maps may run a little past it."""
    session = _session(weights / f"{NETWORK_OF[kind]}.onnx")
    ink = np.pad(ink_of(grey), [(0, -side % COARSEST) for side in grey.shape])
    height, width = ink.shape
    maps = np.empty((MAP_COUNT, height // FINE, width // FINE), np.float32)
    reach = np.empty((4, height // CELL, width // CELL), np.float32)
    for top in range(0, height, TILE):
        for left in range(0, width, TILE):
            y, x = max(0, top - OVERLAP), max(0, left - OVERLAP)
            tile = np.ascontiguousarray(ink[None, None, y : top + TILE + OVERLAP, x : left + TILE + OVERLAP])
            for whole, part, step in zip((maps, reach), session.run(None, {"ink": tile}), (FINE, CELL), strict=True):
                kept = part[0, :, (top - y) // step :, (left - x) // step :][:, : TILE // step, : TILE // step]
                whole[:, top // step : (top + TILE) // step, left // step : (left + TILE) // step] = kept
    opening, door, wall, indoors = 0.5 + 0.5 * np.tanh(maps / 2)
    return FinderMaps(opening, door, wall, indoors, reach)
