"""Naming the rooms of the plans, and finding the same rooms in the sections by their lettering."""

from collections import Counter, defaultdict

import numpy as np
import shapely

from ifc2sheets.arrays import Floats, Shape

from ..annotations.labels import Label
from .reading.drawings import SheetDrawing
from .reading.rooms import RoomName
from .worksheet import Worksheet

LOWEST_ROOM = 1.9  # metres
WIDER_IN_SECTION = 1.1  # times a room's longer side; a wider space has run into the next room


class RoomLabeller:
    """Proposes the rooms of the plans first, and then those of the sections."""

    def __init__(self, worksheet: Worksheet) -> None:
        self.worksheet = worksheet
        self._labels_of_lettering: defaultdict[str, list[Label]] = defaultdict(list)
        self._on_plans: frozenset[str] = frozenset()
        self._longer_side: dict[Label, float] = {}

    def add_plans(self, plans: list[SheetDrawing]) -> None:
        """Give each room a name of its own: its lettering, and its number or a count where that repeats."""
        self._on_plans = frozenset(name.text.casefold() for plan in plans for name in plan.room_names)
        found = [(plan, names, area) for plan in plans for names, area in plan.rooms]
        repeats = Counter(_joined(names).casefold() for _, names, _ in found)
        seen = Counter[str]()
        for plan, names, area in found:
            text = _joined(names)
            is_repeated = repeats[text.casefold()] > 1
            number = names[0].number if names else None
            if is_repeated and number:
                text += f" {number}"
            seen[text.casefold()] += 1
            if seen[text.casefold()] > 1 or (is_repeated and not number):
                text += f" ({seen[text.casefold()]})"
            if label := self.worksheet.add_area(Label("room", text), area, plan.page, plan.box):
                self._longer_side[label] = float(max(_size(area, plan)))
                for lettering in {key for name in names for key in (name.text.casefold(), _numbered(name))}:
                    self._labels_of_lettering[lettering].append(label)

    def add_section(self, section: SheetDrawing) -> None:
        """Propose the spaces whose lettering fits exactly one room of the plans, and no other space of the section."""
        section.known_rooms = self._on_plans
        rooms = [room for room in section.rooms if room[0]] if self._longer_side and section.room_names else []
        candidates = [[self._labels_of_lettering[_numbered(name)] for name in names] for names, _ in rooms]
        uses = Counter(label for lists in candidates for label in {label for labels in lists for label in labels})
        for lists, (names, area) in zip(candidates, rooms, strict=True):
            unmatched = (name for name, labels in zip(names, lists, strict=True) if not labels)
            if any(name.text.casefold() in self._on_plans for name in unmatched):
                continue  # the space runs on into another room of the plans
            labels = {label for labels in lists for label in labels}
            if len(labels) == 1 and max(map(len, lists)) == 1 and uses[label := labels.pop()] == 1:
                width, height = _size(area, section)
                if height >= LOWEST_ROOM and width <= WIDER_IN_SECTION * self._longer_side[label]:
                    self.worksheet.add_area(label, area, section.page, section.box)


def _size(area: Shape, drawing: SheetDrawing) -> Floats:
    """Return a shape's width and height in metres."""
    size: Floats = np.ptp(shapely.get_coordinates(area), axis=0) / drawing.metre
    return size


def _joined(names: list[RoomName]) -> str:
    return " and ".join(name.text for name in names) or "Unnamed"


def _numbered(name: RoomName) -> str:
    return f"{name.text} {name.number or ''}".strip().casefold()
