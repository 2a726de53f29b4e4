"""Linking segments that share ends into polylines."""

from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Bools, Floats, Ints, Shapes, offsets
from .kernels import kernel


class Chains(NamedTuple):
    """Polylines, and the segments that they are made of."""

    lines: Shapes
    entries: Ints  # in walking order, the end at which each segment is entered: 2 × segment + end
    line: Ints  # for each of those, its polyline
    last_segment: Ints  # of each polyline


@kernel
def _walk(nodes: Ints, starts: Ints, at_node: Ints, origins: Ints, used: Bools, steps: Ints, chain: Ints) -> None:
    """Link segments into chains. `steps` gets each segment's entry end (2 × segment + end) in walking order."""
    count = chains = 0
    for origin in origins:
        node = origin
        walked = False
        while True:
            best = -1
            for k in range(starts[node], starts[node + 1]):
                end = at_node[k]
                # Where several segments meet, keep to the direction of their faces.
                if not used[end >> 1] and (best < 0 or (walked and end & 1 == steps[count - 1] & 1)):
                    best = end
            if best < 0:
                break
            used[best >> 1] = True
            steps[count] = best
            chain[count] = chains
            count += 1
            walked = True
            node = nodes[best ^ 1]
            if node == origin:
                chains += 1
                walked = False
        if walked:
            chains += 1


def link_segments(ends: Floats, node_keys: Ints) -> Chains:
    """Link (n, 2, 2) segments wherever their ends have the same key in (n, 2) `node_keys`."""
    nodes = np.unique(node_keys.ravel(), return_inverse=True)[1].astype(np.int64)
    degree = np.bincount(nodes)
    origins = np.concatenate([np.flatnonzero(degree % 2), np.arange(len(degree))])  # loose ends first
    steps, chain = np.empty((2, len(ends)), np.int64)
    _walk(nodes, offsets(degree), np.argsort(nodes, kind="stable"), origins, np.zeros(len(ends), bool), steps, chain)
    points = ends.reshape(-1, 2)
    last = offsets(np.bincount(chain))[1:] - 1
    lines = shapely.linestrings(
        np.insert(points[steps], last + 1, points[steps[last] ^ 1], axis=0),
        indices=np.insert(chain, last + 1, chain[last]),
    )
    return Chains(lines, steps, chain, steps[last] >> 1)
