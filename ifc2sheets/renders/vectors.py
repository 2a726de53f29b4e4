"""Arithmetic on three numbers, for kernels. A tuple costs nothing there, while an array would be allocated."""

from typing import TypeAlias

import numpy as np

from ..arrays import Floats
from ..projection.kernels import inlined

Vector: TypeAlias = tuple[float, float, float]
Row: TypeAlias = tuple[float, float, float, float]  # a plane, or a colour with its opacity


@inlined
def row_of(table: Floats, face: int) -> Row:
    """Return a face's plane or colour."""
    return (
        np.float64(table[face, 0]),
        np.float64(table[face, 1]),
        np.float64(table[face, 2]),
        np.float64(table[face, 3]),
    )


@inlined
def dot(a: Vector, b: Vector) -> float:
    """Return the dot product."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def add_scaled(a: Vector, b: Vector, factor: float) -> Vector:
    """Return a + b × factor."""
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@inlined
def mix(a: Vector, b: Vector, share: float) -> Vector:
    """Return the vector that lies this share of the way from a to b."""
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


@inlined
def scaled(a: Vector, factor: float) -> Vector:
    """Return a × factor."""
    return a[0] * factor, a[1] * factor, a[2] * factor


@inlined
def product(a: Vector, b: Vector) -> Vector:
    """Return the product of each pair of numbers, as when coloured light meets a coloured surface."""
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]
