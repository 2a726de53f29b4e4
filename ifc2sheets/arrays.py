"""Names for array types, and the index arithmetic that several modules need."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Words: TypeAlias = NDArray[np.str_]
Shape: TypeAlias = Any  # a shapely geometry
Shapes: TypeAlias = NDArray[Any]


def offsets(counts: Ints | list[int]) -> Ints:
    """Return where each of the runs with these lengths starts, and where the last one ends."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, dtype=np.int64, out=starts[1:])
    return starts


def ranges(starts: Ints, chosen: Ints) -> Ints:
    """Return the indices of the chosen runs, one run after another."""
    counts = starts[chosen + 1] - starts[chosen]
    ends = offsets(counts)
    indices: Ints = np.arange(ends[-1]) + np.repeat(starts[chosen] - ends[:-1], counts)
    return indices


def numbers_from(first: Ints | int, count: Ints) -> tuple[Ints, Ints]:
    """Return `count` whole numbers from each `first`, and before them the row that each comes from."""
    row = np.repeat(np.arange(len(count)), count)
    return row, np.arange(len(row)) + (first - offsets(count)[:-1])[row]


def groups(labels: Ints) -> list[tuple[int, Ints]]:
    """Return each label, in rising order, with the indices that hold it."""
    if not len(labels):
        return []
    order = labels.argsort(kind="stable")
    in_order = labels[order]
    starts = [0, *((in_order[1:] != in_order[:-1]).nonzero()[0] + 1).tolist()]
    members = [order[start:end] for start, end in zip(starts, [*starts[1:], len(order)], strict=True)]
    return list(zip(in_order[starts].tolist(), members, strict=True))


def object_array(items: list[Any]) -> Shapes:
    """Return a flat array of the items, even if they are sequences themselves."""
    array = np.empty(len(items), object)
    array[:] = items
    return array
