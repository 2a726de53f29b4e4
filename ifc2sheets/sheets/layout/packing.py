"""Packing rectangles on sheets, in rows and in their given order. Lengths are millimetres."""

from collections.abc import Sequence
from typing import TypeAlias

from ...rectangles import Rectangle

Size: TypeAlias = tuple[float, float]


def pack(sizes: Sequence[Size], area: Rectangle) -> list[list[Size]]:
    """Share the sizes evenly among as few sheets as can be. Each must fit alone."""
    fewest = len(_fill_sheets(sizes, area, len(sizes)))
    least = -(-len(sizes) // max(fewest, 1))  # on the fullest sheet
    tries = (_fill_sheets(sizes, area, most) for most in range(least, len(sizes) + 1))
    return next((sheets for sheets in tries if len(sheets) == fewest), [])


def fits(sizes: list[Size], area: Rectangle) -> bool:
    """Tell whether all the rectangles fit on one sheet."""
    return not sizes or (
        max(width for width, _ in sizes) <= area.width
        and _gap_between_rows(_rows(sizes, area.width, len(sizes)), area) >= 0
    )


def height_in_rows(sizes: list[Size], width: float, gap: float) -> float:
    """Return the height of full rows of this width, with a gap above, between and below them."""
    return gap + sum(_height(row) + gap for row in _rows(sizes, width, len(sizes)))


def _fill_sheets(sizes: Sequence[Size], area: Rectangle, most_on_a_sheet: int) -> list[list[Size]]:
    sheets: list[list[Size]] = []
    for size in sizes:
        if sheets and len(sheets[-1]) < most_on_a_sheet and fits([*sheets[-1], size], area):
            sheets[-1].append(size)
        else:
            sheets.append([size])
    return sheets


def _arrangements(sizes: list[Size], area: Rectangle) -> list[list[list[Size]]]:
    """Return the ways to break the sizes into rows that fit the area."""
    ways = (_rows(sizes, area.width, most_in_a_row) for most_in_a_row in range(1, len(sizes) + 1))
    return [rows for rows in ways if _gap_between_rows(rows, area) >= 0]


def _rows(sizes: list[Size], width: float, most_in_a_row: int) -> list[list[Size]]:
    rows: list[list[Size]] = [[]]
    for size in sizes:
        if rows[-1] and (len(rows[-1]) == most_in_a_row or _width([*rows[-1], size]) > width):
            rows.append([])
        rows[-1].append(size)
    return rows


def _width(row: list[Size]) -> float:
    return sum(width for width, _ in row)


def _height(row: list[Size]) -> float:
    return max(height for _, height in row)


def _gap_between_rows(rows: list[list[Size]], area: Rectangle) -> float:
    return (area.height - sum(map(_height, rows))) / (len(rows) + 1)


def _gap_in_row(row: list[Size], area: Rectangle) -> float:
    return (area.width - _width(row)) / (len(row) + 1)


def spread(sizes: list[Size], area: Rectangle) -> list[Rectangle]:
    """Place one sheet's rectangles with equal gaps, in the rows that leave no gap wider than it must be."""

    def widest_gap(rows: list[list[Size]]) -> float:
        return max(_gap_between_rows(rows, area), *(_gap_in_row(row, area) for row in rows))

    rows = min(_arrangements(sizes, area), key=widest_gap)
    places, bottom = [], area.top
    for row in rows:
        bottom += _gap_between_rows(rows, area) + _height(row)
        right = area.left
        for width, height in row:
            right += _gap_in_row(row, area) + width
            places.append(Rectangle(right - width, bottom - height, right, bottom))
    return places
