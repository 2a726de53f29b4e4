"""What a sheet holds besides its pixels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from ifc2sheets.rectangles import XY, Rectangle

from .circles import Circle, find_circles
from .tags import Tag, find_tags
from .text_lines import TextLine
from .vectors import PageVectors

UPRIGHT: XY = 1, 0  # the direction in which level text is read
SIDEWAYS = 0.7  # of a drawing's letters; on an upright drawing only some dimensions run up the page
FEWEST_LETTERS = 20  # to tell which way is up


@dataclass
class PageContent:
    """The text and the paths of a page. Both are empty for a scan."""

    lines: list[TextLine] = field(default_factory=list)
    read_vectors: Callable[[], PageVectors] = field(default=lambda: PageVectors([]))

    @cached_property
    def vectors(self) -> PageVectors:
        """The paths, which take far longer to read than the text."""
        return self.read_vectors()

    @cached_property
    def circles(self) -> list[Circle]:
        """The circles that have the size of a symbol."""
        return find_circles(self.vectors)

    @cached_property
    def tags(self) -> list[Tag]:
        """The short texts that have an outline around them."""
        return find_tags(self.lines, self.vectors, self.circles)

    def lines_in(self, box: Rectangle) -> list[TextLine]:
        """Return the lines whose middle is in a box."""
        return [line for line in self.lines if box.holds_point(line.box.middle)]

    def tags_in(self, box: Rectangle) -> list[Tag]:
        """Return the tags whose middle is in a box."""
        return [tag for tag in self.tags if box.holds_point(tag.middle)]

    def reading_direction(self, box: Rectangle) -> XY:
        """Return the direction in which the words in a box are read: `UPRIGHT` unless the drawing is turned."""
        return reading_direction_of(self.lines_in(box)) or reading_direction_of(self.lines) or UPRIGHT


def reading_direction_of(lines: list[TextLine]) -> XY | None:
    """Return the direction in which most of a text is read, or None if there is too little of it to tell."""
    letters = [_direction(line) for line in lines for letter in line.text if letter.isalpha()]
    if len(letters) < FEWEST_LETTERS:
        return None
    usual = max(set(letters), key=letters.count)
    return usual if letters.count(usual) >= SIDEWAYS * len(letters) else UPRIGHT


def _direction(line: TextLine) -> XY:
    return UPRIGHT if line.is_slanted else (round(line.direction[0]), round(line.direction[1]))
