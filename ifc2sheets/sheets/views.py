"""A drawing that is to be made."""

from dataclasses import dataclass
from typing import Literal

from ..arrays import Bools, Floats
from ..model.openings.gaps import WallCut
from ..projection.camera import Camera
from .wording import SheetWords


@dataclass(frozen=True)
class PlannedView:
    """One plan, section or elevation. It gets its scale, its sheet and its image's size when the set is laid out."""

    drawing_id: str
    kind: Literal["plan", "section", "elevation"]
    title: str
    camera: Camera
    included: Bools  # for each component
    level: int | None = None  # of a storey's plan
    wall_cut: WallCut | None = None  # of a storey's plan
    letter: str = ""  # in its mark on the other drawings
    supplementary: bool = False
    sheet: str = ""
    steps: Floats | None = None  # of a stepped section: (n, 2) points in plan where its later runs begin, left to right

    def mark(self, words: SheetWords) -> str:
        """Return its letter. That of an elevation is a point of the compass, which depends on the language."""
        return words(self.letter) if self.kind == "elevation" else self.letter
