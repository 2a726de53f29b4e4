"""What the window, door and room schedules say."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...model.model import Model
from ...model.names import storey_title
from ...model.openings.leaves import kind_of_operation
from ...model.openings.opening import Opening
from ...model.twins import COINCIDES
from ...prose import in_natural_order
from ...records import Room
from ..lettering import area_text, length_text, sill_and_head
from ..wording import ENGLISH, SheetWords
from .tables import SheetTable, TableColumn, TableRow

FIGURES = ("Width", "Height", "Sill", "Head", "Area")  # the columns that are aligned at their end
OWN_WORDS = ("Operation", "Remarks")  # the columns that do not hold the model's text
# An IfcDoorTypeOperationEnum value holds one of these words. The first that it holds counts.
OPERATIONS = {
    "DOUBLE_SWING": "Swings both ways",
    "SWING": "Hinged",
    "SLIDING": "Sliding",
    "FOLDING": "Folding",
    "REVOLVING": "Revolving",
    "ROLLINGUP": "Rolls up",
    "LIFTING": "Lifting",
}


def schedule_tables(
    model: Model,
    imperial: bool,
    type_marks: Mapping[int, str],
    left_out: Collection[str] = (),
    words: SheetWords = ENGLISH,
) -> list[SheetTable]:
    """Return the schedules that have something to list. `type_marks` names the drawn type of each window and door."""
    tables = [_openings(model, category, imperial, type_marks, left_out, words) for category in ("window", "door")]
    return [table for table in (*tables, _rooms(model, imperial, left_out, words)) if table]


def in_order_of_tags(model: Model, category: str, left_out: Collection[str] = ()) -> list[int]:
    """Return the numbers of the windows, or of the doors, but for those on the storeys that are `left_out`."""
    numbers = [k for k in np.flatnonzero(model.of(category)).tolist() if model.drawn[k].storey not in left_out]
    return sorted(numbers, key=lambda k: in_natural_order(model.drawn[k].tag or ""))


def type_name(model: Model, number: int) -> str:
    """Return what the model calls the type of a window or door."""
    product = model.products[number]
    return product.type_name or product.name or ""


def _openings(
    model: Model,
    category: str,
    imperial: bool,
    type_marks: Mapping[int, str],
    left_out: Collection[str],
    words: SheetWords,
) -> SheetTable | None:
    rooms = {room.entity_id: _room_name(room, words) for room in model.rooms.records if room.name}
    entries = defaultdict(list)
    for number in in_order_of_tags(model, category, left_out):
        record, opening, mark = model.drawn[number], model.openings[number], model.products[number].mark
        entry = {
            "Tag": record.tag or "",
            "Author's mark": mark if mark and mark != record.tag else "",
            "Type": type_marks.get(number, ""),
            "Description": type_name(model, number),
        }
        entry["Width"], entry["Height"] = size_texts(opening, imperial)
        if category == "door":
            entry["Operation"] = _operation(opening)
        else:
            sill, head = opening.sill, opening.head
            if sill is not None and head is not None:
                sill, head = sill_and_head(sill, head, imperial)
            entry["Sill"], entry["Head"] = _signed_length(sill, imperial), _signed_length(head, imperial)
        is_twin = model.doubts.get(number, "").startswith(f"identity: {COINCIDES}")
        entry["Remarks"] = "Modelled twice" if is_twin else _remark(opening, imperial)
        entry["Room"] = " / ".join(sorted(rooms[room] for room in record.rooms or () if room in rooms))
        entries[record.storey].append(entry)
    headings = (
        "Tag",
        "Author's mark",
        "Type",
        "Description",
        "Width",
        "Height",
        "Sill",
        "Head",
        "Operation",
        "Room",
        "Remarks",
    )
    notes = [f"Sizes are{'' if imperial else ' in mm,'} without trim."]
    if category == "window":
        notes.append("Sill and head are above the floor on which one stands there.")
    return _by_storey(
        model,
        words,
        f"{category.capitalize()} schedule",
        headings,
        entries,
        [TableRow((note,), "note") for note in notes],
    )


def size_texts(opening: Opening, imperial: bool) -> tuple[str, str]:
    """Return an opening's width and height as the sheets give them, or nothing where they are withheld."""
    return (
        (length_text(opening.size[0], imperial), length_text(opening.size[1], imperial)) if opening.size else ("", "")
    )


def _remark(opening: Opening, imperial: bool) -> str:
    if opening.size is None:
        return "Size in doubt"
    if opening.other_hole:  # the plan shows the hole
        return "Wall opening " + " × ".join(length_text(length, imperial) for length in opening.other_hole)
    return "" if opening.upright else "Sloping"


def _signed_length(metres: float | None, imperial: bool) -> str:
    if metres is None:
        return ""
    text = length_text(abs(metres), imperial)
    return f"-{text}" if metres < 0 and text != length_text(0, imperial) else text


def _operation(door: Opening) -> str:
    kind = kind_of_operation(door)
    words = next((words for key, words in OPERATIONS.items() if key in kind), "")
    is_pair = len(door.hung.leaves) == 2 if door.hung else kind.startswith(("DOUBLE_DOOR", "DOUBLE_PANEL"))
    return f"{words}, pair" if words and is_pair else words


def _room_name(room: Room, words: SheetWords) -> str:
    name = words.name(room.name or "")
    return f"{room.number} {name}" if room.number and room.number not in name.split() and room.number != name else name


def _rooms(model: Model, imperial: bool, left_out: Collection[str], words: SheetWords) -> SheetTable | None:
    rooms = [room for room in model.rooms.records if room.storey not in left_out]
    tags = defaultdict(list)
    for category in ("window", "door"):
        for number in in_order_of_tags(model, category):
            for entity_id in model.drawn[number].rooms or ():
                tags[category, entity_id].append(model.drawn[number].tag or "")
    entries = defaultdict(list)
    for room in sorted(rooms, key=lambda room: in_natural_order(_room_name(room, words))):
        entries[room.storey].append(
            {
                "Number": room.number if room.number and room.number != room.name else "",
                "Name": words.name(room.name or "Unnamed"),
                "Area": area_text(room.area, imperial) if room.area else "",
                "Windows": ", ".join(tags["window", room.entity_id]),
                "Doors": ", ".join(tags["door", room.entity_id]),
            }
        )
    notes = []
    if any(room.inferred for room in rooms):
        notes.append(TableRow(("Where the model has no spaces, rooms are found from the walls.",), "note"))
    areas = [room.area for room in rooms if room.area is not None]
    total: dict[str, str] | None = {"Name": "Total", "Area": area_text(sum(areas), imperial)}
    if len(areas) < len(rooms):
        notes.append(TableRow(("An area is left out where a room's shape contradicts its stated area.",), "note"))
        total = None
    return _by_storey(
        model, words, "Room schedule", ("Number", "Name", "Area", "Windows", "Doors"), entries, notes, total
    )


def _by_storey(
    model: Model,
    words: SheetWords,
    title: str,
    headings: Sequence[str],
    entries: Mapping[str | None, list[dict[str, str]]],
    notes: list[TableRow],
    total: dict[str, str] | None = None,
) -> SheetTable | None:
    """Return a table with a group of rows for each storey, and only the columns that hold something."""
    filled = {heading for storey in entries.values() for entry in storey for heading, text in entry.items() if text}
    headings = [heading for heading in headings if heading in filled]
    if not headings:
        return None
    order = {level.name: place for place, level in enumerate(model.levels)}
    rows = []
    for storey in sorted(entries, key=lambda name: order.get(name or "", len(order))):
        rows.append(TableRow((words.name(storey_title(storey or "No storey")),), "group"))
        rows += [TableRow(tuple(entry.get(heading, "") for heading in headings)) for entry in entries[storey]]
    if total:
        rows.append(TableRow(tuple(total.get(heading, "") for heading in headings), "total"))
    columns = [TableColumn(heading, "end" if heading in FIGURES else "start") for heading in headings]
    return SheetTable(title, columns, rows + notes)
