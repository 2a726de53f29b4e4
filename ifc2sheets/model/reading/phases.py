"""Which elements a file says are demolished."""

import mmap
import re
from pathlib import Path
from typing import Any

from ..contents import Product
from .attributes import Entity, as_text, linked_all, text, unwrapped, value
from .parsing import LONGEST_LINE_START, entity_before
from .relations import Relations

DEMOLISHED = "the file says that it is demolished"
# Reading every property would double the time, so the text is searched for these first.
STEMS = (b"DEMOLI", b"moli", b"b(?:bruch|gebrochen)", b"lopen'")
STATUS_NAME = re.compile(r"(renovation|umbau|renovatie)?\W*status|.tat de r.novation", re.IGNORECASE)
STATUS = re.compile(r"(to be )?demolish(ed)?|abbruch|(. )?d.molir?|(te )?slopen", re.IGNORECASE)
PHASE_NAME = re.compile(r"phase (demolished|abgebrochen|de d.molition)", re.IGNORECASE)  # Revit's
NO_PHASE = re.compile(r"none|keine|aucune?|-1", re.IGNORECASE)


def leave_out_demolished(model: Any, path: Path, relations: Relations, products: dict[int, Product]) -> None:
    """Mark what is demolished, with its parts and what stands in it. A building that is wholly so is left as it is."""
    said = _said_to_be_demolished(model, path)
    if not said:
        return
    said |= {step for step, element_type in relations.types.items() if element_type.id() in said}
    hosts = {void: step for step, product in products.items() for void in product.voids}

    def is_gone(product: Product | None) -> bool:
        return product is not None and (product.step in said or is_gone(products.get(product.whole or 0)))

    if any(product.category == "wall" and not is_gone(product) for product in products.values()):
        for product in products.values():
            if is_gone(product) or is_gone(products.get(hosts.get(product.fills or 0, 0))):
                product.left_out = DEMOLISHED


def _said_to_be_demolished(model: Any, path: Path) -> set[int]:
    """Return the ids of the products and types that have such a property."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        places = [match.start() for stem in STEMS for match in re.finditer(stem, content)]
        lines = (content[max(place - LONGEST_LINE_START, 0) : place] for place in places)
        starts = [entity_before(line, len(line)) for line in lines]
    said = set()
    for step in {int(start[1]) for start in starts if start and b"IFCPROPERTY" in start[0].upper()}:
        try:
            stated = model.by_id(step)
        except RuntimeError:  # its line cannot be read
            continue
        for properties in model.get_inverse(stated) if _says_demolished(stated) else ():
            for user in model.get_inverse(properties):
                said |= {each.id() for each in linked_all(user, "RelatedObjects") or [user]}
    return said


def _says_demolished(stated: Entity) -> bool:
    name, chosen = text(stated, "Name") or "", linked_all(stated, "EnumerationValues")
    said = as_text(value(chosen[0], "wrappedValue") if len(chosen) == 1 else unwrapped(stated, "NominalValue"))
    if PHASE_NAME.fullmatch(name):
        return bool(said and not NO_PHASE.fullmatch(said))
    return bool(said and STATUS_NAME.fullmatch(name) and STATUS.fullmatch(said))
