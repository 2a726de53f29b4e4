"""A sheet's frame and title block: a strip along its right edge, or along its foot."""

from dataclasses import dataclass
from typing import NamedTuple

from ...rectangles import Rectangle
from ..display import DisplayList, Layer, Pen, Text
from ..lettering import SMALLEST_SIZE
from ..wording import ENGLISH, SheetWords
from .logo import Logo
from .paragraphs import LINE_SPACING, at_most, fitted, wrapped

FRAME_PEN, RULE_PEN = Pen(0.7), Pen(0.25)
# Sizes in millimetres on A3. They grow with the paper.
PADDING = 2.5
CAPTION_SIZE, VALUE_SIZE, NUMBER_SIZE, PROJECT_SIZE = SMALLEST_SIZE, 3.4, 10.0, 11.0
TALLEST_VALUE = 13.0  # in the strip at the right; three lines of the usual size
LIST_SHARE = 0.12  # of the strip's height, that the list of revisions may take
PROJECT_SHARE = 0.55  # of the project's cell that its name may take; the rest is for the model's source
# The share of a title block along the foot that each cell takes, by its first field.
FOOT_SHARES = {
    "Revisions": 0.13,
    "Client": 0.16,
    "Author": 0.16,
    "Date": 0.11,
    "Revision": 0.11,
    "Scale": 0.11,
    "Sheet title": 0.17,
    "Sheet": 0.13,
}
MOST_FOOT_SHARE = 0.7  # of all those cells together, so that the project's name keeps its room
LOGO_SHARE = 0.3  # of the length of the project's cell
MOST_ADDRESS_LINES = 3
MOST_REVISIONS = 5  # the latest; the cover lists them all
EDITED = "Edited model: a window or door differs from the original design"


@dataclass(frozen=True)
class ProjectDetails:
    """What every title block of a set says. What is empty is left out."""

    title: str
    files: str  # the names of the model's files
    terms: str = ""  # who made the model, and its licence
    client: str = ""
    author: str = ""
    date: str = ""
    revision: str = ""
    revision_notes: tuple[str, ...] = ()
    address: str = ""
    logo: Logo | None = None
    is_edited: bool = False  # the model is a sibling, and no longer what its author made
    words: SheetWords = ENGLISH

    @property
    def edit_notice(self) -> str:
        return self.words(EDITED) if self.is_edited else ""


class SheetLabel(NamedTuple):
    """What one sheet's title block says of that sheet."""

    number: str
    title: str
    scale: str = ""
    paper: str = ""


class _Field(NamedTuple):
    caption: str
    value: str
    size: float = VALUE_SIZE
    is_list: bool = False  # then its value has a line for each entry

    def lines(self, enlargement: float, width: float, height: float) -> tuple[list[str], float]:
        """Return its value in lines that fit, and their size."""
        if self.is_list:
            return _latest_lines(self.value.split("\n"), width, height), SMALLEST_SIZE
        return fitted(self.value, self.size * enlargement, width, height, True)


def _latest_lines(entries: list[str], width: float, height: float) -> list[str]:
    """Return the lines of as many of a list's last entries as fit whole, or else the start of the very last."""
    room = max(int(height / (SMALLEST_SIZE * LINE_SPACING)), 1)
    lines = at_most(wrapped(entries[-1], SMALLEST_SIZE, width), room, SMALLEST_SIZE, width)
    for entry in reversed(entries[:-1]):
        if len(longer := wrapped(entry, SMALLEST_SIZE, width) + lines) > room:
            break
        lines = longer
    return lines


def draw_title_block(
    content: DisplayList,
    details: ProjectDetails,
    label: SheetLabel,
    frame: Rectangle,
    block: Rectangle,
    enlargement: float,
) -> None:
    """Draw the frame, and the title block in `block`, which lies along the frame's right edge or its foot."""
    groups = [
        [_Field("Revisions", "\n".join(details.revision_notes[-MOST_REVISIONS:]), is_list=True)],
        [_Field("Client", details.client), _Field("Author", details.author)],
        [_Field("Date", details.date), _Field("Revision", details.revision)],
        [_Field("Scale", label.scale), _Field("Paper", label.paper)],
        [_Field("Sheet title", label.title)],
        [_Field("Sheet", label.number, NUMBER_SIZE)],
    ]
    given = [fields for group in groups if (fields := [field for field in group if field.value])]
    content.stroke(Layer.TITLE, FRAME_PEN, frame.outline())
    lettering = _BlockLettering(content, details, enlargement)
    if block.height > block.width:
        content.stroke(Layer.TITLE, FRAME_PEN, [(block.left, block.top), (block.left, block.bottom)])
        lettering.fill_strip([field for group in given for field in group], block)
    else:
        content.stroke(Layer.TITLE, FRAME_PEN, [(block.left, block.top), (block.right, block.top)])
        lettering.fill_foot(given, block)


@dataclass(frozen=True)
class _BlockLettering:
    content: DisplayList
    details: ProjectDetails
    enlargement: float

    @property
    def padding(self) -> float:
        return PADDING * self.enlargement

    @property
    def caption_height(self) -> float:
        return CAPTION_SIZE * LINE_SPACING

    def fill_strip(self, fields: list[_Field], block: Rectangle) -> None:
        """Stack the fields from the bottom, and write the project's name upward in what they leave."""
        bottom, width = block.bottom, block.width - 2 * self.padding
        for field in reversed(fields):
            height = block.height * LIST_SHARE if field.is_list else TALLEST_VALUE * self.enlargement
            lines, size = field.lines(self.enlargement, width, height)
            top = bottom - self.caption_height - len(lines) * size * LINE_SPACING - self.padding
            self._write_field(field, lines, size, block.left + self.padding, top + self.padding / 2)
            self.content.stroke(Layer.TITLE, RULE_PEN, [(block.left, top), (block.right, top)])
            bottom = top
        self._write_project(block._replace(bottom=bottom).grown(-self.padding), upward=True)

    def fill_foot(self, groups: list[list[_Field]], block: Rectangle) -> None:
        """Give each group a cell from the right, and the project's name what they leave."""
        right = block.right
        per_share = block.width * min(1, MOST_FOOT_SHARE / sum(FOOT_SHARES[fields[0].caption] for fields in groups))
        for fields in reversed(groups):
            cell = block._replace(left=right - FOOT_SHARES[fields[0].caption] * per_share, right=right)
            self.content.stroke(Layer.TITLE, RULE_PEN, [(cell.left, cell.top), (cell.left, cell.bottom)])
            height = (cell.height - self.padding) / len(fields)
            for row, field in enumerate(fields):
                width, room = cell.width - 2 * self.padding, height - self.caption_height
                lines, size = field.lines(self.enlargement, width, room)
                top = cell.top + self.padding / 2 + row * height
                self._write_field(field, lines, size, cell.left + self.padding, top)
            right = cell.left
        self._write_project(block._replace(right=right).grown(-self.padding), upward=False)

    def _write_field(self, field: _Field, lines: list[str], size: float, x: float, top: float) -> None:
        caption = self.details.words(field.caption).upper()
        self.content.texts.append(Text(Layer.TITLE, caption, x, top + CAPTION_SIZE, CAPTION_SIZE, "start"))
        for row, line in enumerate(lines):
            baseline = top + self.caption_height + size * (1 + row * LINE_SPACING)
            self.content.texts.append(Text(Layer.TITLE, line, x, baseline, size, "start", bold=not field.is_list))

    def _draw_logo(self, logo: Logo, cell: Rectangle, upward: bool) -> Rectangle:
        """Draw the logo at the top or the left of the project's cell, and return the rest of the cell."""
        width, height = logo.size
        if upward:
            end = cell.top + min(cell.width * height / width, cell.width, cell.height * LOGO_SHARE)
            logo.draw(self.content, cell._replace(bottom=end))
            return cell._replace(top=end + 2 * self.padding)
        end = cell.left + min(cell.height * width / height, cell.width * LOGO_SHARE)
        logo.draw(self.content, cell._replace(right=end))
        return cell._replace(left=end + self.padding)

    def _write_project(self, cell: Rectangle, upward: bool) -> None:
        details = self.details
        if details.logo:
            cell = self._draw_logo(details.logo, cell, upward)
        length, depth = (cell.height, cell.width) if upward else (cell.width, cell.height)
        given = details.edit_notice, details.address, details.words(f"Model: {details.files}"), details.terms
        notes = [note for note in given if note]
        line = SMALLEST_SIZE * LINE_SPACING
        further = min(len(wrapped(details.address, SMALLEST_SIZE, length)), MOST_ADDRESS_LINES) - 1
        further = max(min(further, int(depth / line) - len(notes) - 2), 0)  # the name keeps the room of two lines
        room = min(depth * PROJECT_SHARE, depth - (len(notes) + further) * line)
        lines, size = fitted(details.title, PROJECT_SIZE * self.enlargement, length, room, True)
        rows = [(words, size, True) for words in lines]
        share = (depth - len(lines) * size * LINE_SPACING - further * line) / len(notes) + 1e-6
        for note in notes:
            room = share + further * line * (note == details.address)
            lines, size = fitted(note, SMALLEST_SIZE * self.enlargement, length, room, note == details.edit_notice)
            rows += [(words, size, note == details.edit_notice) for words in lines]
        offset = (depth - sum(size for _, size, _ in rows) * LINE_SPACING) / 2
        for words, size, bold in rows:
            if upward:
                x, y = cell.left + offset + size, cell.middle[1]
            else:
                x, y = cell.left, cell.top + offset + size
            text = Text(Layer.TITLE, words, x, y, size, "middle" if upward else "start", upward=upward, bold=bold)
            self.content.texts.append(text)
            offset += size * LINE_SPACING
