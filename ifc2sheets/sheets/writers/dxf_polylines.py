"""DXF polylines, written as text. They are most of a drawing's entities, and ezdxf is several times slower."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

APPLICATION = "IFC2SHEETS"  # under which the extended data holds each component's id
GROUP_CODES = {"paperspace": 67, "layer": 8, "linetype": 6, "lineweight": 370, "true_color": 420}
STAND_IN = re.compile(r"\n  0\nPOINT\n  5\n(\w+)(?:\n(?!  0\n).*\n.*)*")  # up to the next entity


class Polylines:
    """The polylines of one document. A POINT keeps the place of each batch in the painting order."""

    def __init__(self) -> None:
        self._batches: dict[str, str] = {}  # by the handle of their POINT

    def add(self, space: Any, lines: Iterable[tuple[list[list[float]], dict[str, Any], str]]) -> None:
        """Add lines to a space or block. Each has its points, its attributes and its component's id, if any."""
        stand_in, next_handle, entities = space.add_point((0, 0)).dxf, space.doc.entitydb.next_handle, []
        start = f"\n330\n{stand_in.owner}\n100\nAcDbEntity" + _tags(("paperspace", 1)) * stand_in.paperspace
        for points, attributes, component in lines:
            is_ring = len(points) > 3 and points[0] == points[-1]
            corners = [f"\n 10\n{x}\n 20\n{y}" for x, y in points[: len(points) - is_ring]]
            entities.append(
                f"\n  0\nLWPOLYLINE\n  5\n{next_handle()}{start}{_tags(*attributes.items())}"
                f"\n100\nAcDbPolyline\n 90\n{len(corners)}\n 70\n{is_ring:d}{''.join(corners)}"
                + (component and f"\n1001\n{APPLICATION}\n1000\n{component}")
            )
        self._batches[stand_in.handle] = "".join(entities)

    def put_into(self, document: str) -> str:
        """Return the text of the document with the polylines in their places."""
        return STAND_IN.sub(lambda point: self._batches[point[1]], document)


@cache
def _tags(*attributes: tuple[str, Any]) -> str:
    values = dict(attributes)
    return "".join(f"\n{code:3}\n{values[name]}" for name, code in GROUP_CODES.items() if name in values)
