"""The room that a drawing's dimensions and marks need around the building."""

from typing import NamedTuple


class Margins(NamedTuple):
    """Millimetres around the building."""

    left: float
    top: float
    right: float
    bottom: float


PLAN_IMAGE = Margins(24, 24, 24, 24)
UPRIGHT_IMAGE = Margins(52, 12, 24, 12)
PLAN_SHEET = Margins(48, 48, 48, 48)
PLAN_SHEET_WITHOUT_GRID = Margins(40, 40, 40, 40)
UPRIGHT_SHEET = Margins(54, 30, 28, 24)
