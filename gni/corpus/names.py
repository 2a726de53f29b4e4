"""Which files are models, which of them make one building, and what each building is called."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

SUFFIXES = (".ifc", ".ifczip")
ARCHITECTURE = ("arc", "arch", "ark", "architecture", "architectural", "architektur")
STRUCTURE = ("str", "struc", "struct", "structure", "structural", "tragwerk")
SEPARATORS = "-_. "
DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")  # names that Windows keeps for itself
LONGEST_NAME = 120  # bytes


def is_model(path: PurePosixPath) -> bool:
    is_litter = any(part.startswith((".", "~$")) or part == "__MACOSX" for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not is_litter


def folder_name(text: str) -> str:
    """Return a name that every file system takes."""
    letters = (one if one.isprintable() and one not in '<>:"/\\|?*' else "-" for one in text)
    name = unicodedata.normalize("NFC", "".join(letters)).encode()[:LONGEST_NAME].decode(errors="ignore").strip(". ")
    return f"_{name}" if not name or DEVICES.match(name) else name


def buildings_among(paths: Iterable[PurePosixPath], prefix: str = "") -> dict[str, list[PurePosixPath]]:
    """Return each building's files by its id. Files of one name in several folders are told apart by the folders."""
    found = _paired(sorted(paths))
    uses = Counter(name.casefold() for name, _ in found)
    buildings: dict[str, list[PurePosixPath]] = {}
    taken = set()
    for name, files in found:
        if uses[name.casefold()] > 1:
            name = "-".join(dict.fromkeys((*files[0].parent.parts, name)))
        unique, number = folder_name(prefix + name), 1
        while unique.casefold() in taken:
            number += 1
            unique = f"{folder_name(prefix + name)[: LONGEST_NAME // 5]}-{number}"
        taken.add(unique.casefold())
        buildings[unique] = files
    return buildings


def _paired(paths: list[PurePosixPath]) -> list[tuple[str, list[PurePosixPath]]]:
    """Join an architecture file and a structure file whose paths differ in nothing else."""
    alike: dict[tuple[str, ...], dict[str, list[PurePosixPath]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        parts = [_without_discipline(part) for part in (*path.parent.parts, path.stem)]
        discipline = next((discipline for _, discipline in reversed(parts) if discipline), "")
        alike[tuple(re.sub(r"[\W_]+", " ", rest.casefold()) for rest, _ in parts if rest)][discipline].append(path)
    buildings = []
    for files in alike.values():
        first = files["architecture"] or files[""]
        if len(first) == len(files["structure"]) == 1:
            pair = [first.pop(), files["structure"].pop()]
            names = (_without_discipline(part)[0] for part in (pair[0].stem, *reversed(pair[0].parent.parts)))
            buildings.append((next(filter(None, names), "building"), pair))
        buildings += [(path.stem, [path]) for single in files.values() for path in single]
    return buildings


def _without_discipline(name: str) -> tuple[str, str]:
    """Return `Villa_ARC_v2` as `Villa_v2` and `architecture`."""
    for word in reversed(list(re.finditer(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))):
        if word[0].lower() in ARCHITECTURE + STRUCTURE and not re.match(r"[^\W\d_A-Za-z]", name[word.end() :]):
            rest = (name[: word.start()].rstrip(SEPARATORS) + name[word.end() :]).strip(SEPARATORS)
            return rest, "architecture" if word[0].lower() in ARCHITECTURE else "structure"
    return name, ""
