"""Choosing what the sheets call a building, and each of its windows and doors."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count, pairwise

# Words that templates and exporters put there, in the languages of the common tools.
FILLER_WORDS = re.compile(
    r"default|unnamed|untitled|undefined|unknown|none|null|new|my|the|enter|here|name|number|no|nr|title|status|ifc|id"
    r"|proje[ck]t\w*|projet|proyecto|progetto|projeto|building|site|model|template|file|cube|mesh|of|de|du|del|di"
    r"|geb.{1,2}ude(name)?|b.timent|edif.cio|gebouw|byggnad|bygning|budynek|nom|nombre|nome|naam|num.ro|nummer"
    r"|standard|neues?|unbenannt|проект\w*|здание|номер|наименование|项目\w*|建筑\w*|プロジェクト\w*",
    re.IGNORECASE,
)
WORD = re.compile(r"(?:[^\W\d_]|\ufffd)+")
# What exporters leave in a name: a GUID, a path, or the name of a template or model file.
TECHNICAL = re.compile(r"[0-9a-f]{8}[-_]?[0-9a-f]{4}[-_]?[0-9a-f]{4}|^[a-z]:[\\/]|^/\w+/|\.(rte|tpl)$", re.IGNORECASE)
MODEL_SUFFIX = re.compile(r"\.(ifc|ifczip|rvt|pln|skp|dwg|fcstd|blend)$", re.IGNORECASE)
# In a file's name: one or two letters, letters with no vowel, or a few letters among figures.
INITIALS = re.compile(r"[a-z]{1,2}|[b-df-hj-np-tv-xz]+|[a-z]{1,3}\d\w*")
SHORT_WORDS = re.findall(r"\w+", "al am an at by da de di do dr du el en et im in la le mr mt my no of on st to up zu")
PLAN_PREFIX = re.compile(r"^(floor ?plan|plan|grundriss)\b[ :]*(?=\S)(?:- )?", re.IGNORECASE)
STOREY_NUMBER = re.compile(r"(?<![\d.,])(?:(?<!\w)[-−])?\d{1,2}(?![.,]?\d)")  # not a height, such as 2700 or +2.70
GROUND_FLOOR = re.compile(r"\bground|erdgescho|\beg\b|rez.de|\brdc\b|begane|planta baja|piano terra", re.IGNORECASE)
LONGEST_TAG = 6  # characters; a longer mark does not fit a tag on a plan


def is_placeholder(name: str) -> bool:
    """Tell whether a name holds only figures and filler, as "0001" and "Project Number" do."""
    if TECHNICAL.search(name):
        return True
    return all(
        FILLER_WORDS.fullmatch(word) or (len(word) == 1 and word.isascii())
        for word in WORD.findall(MODEL_SUFFIX.sub("", name))
    )


def real_name(names: Iterable[str]) -> str | None:
    """Return the first name that is no placeholder."""
    return next((name for name in names if not is_placeholder(name)), None)


def sheet_title(name: str | None, file_stem: str) -> str:
    """Return the building's name as words, or else its file's: `town-hall_east` gives "Town Hall East"."""
    if name:
        return " ".join(MODEL_SUFFIX.sub("", name).replace("_", " ").split())
    words = re.split(r"[\s_]+|(?<=\D)-|-(?=\D)", file_stem)
    return " ".join(_as_in_a_title(word) for word in words if word) or file_stem


def _as_in_a_title(word: str) -> str:
    if not word.islower():
        return word
    return word.upper() if INITIALS.fullmatch(word) and word not in SHORT_WORDS else word.capitalize()


def storey_title(name: str) -> str:
    """Return a storey's name for a plan's title: "0" is "Level 0", and "Floor Plan_1st Floor" is "1st Floor"."""
    words = " ".join(name.replace("_", " ").split())
    words = PLAN_PREFIX.sub("", words) or words or name
    return words if WORD.search(words) else f"Level {words}"


def own_storey_titles(names: Iterable[str]) -> set[str]:
    """Return the titles that have a word of ours, because their storeys' names have none."""
    return {title for name in names if (title := storey_title(name)).startswith("Level ") and "Level" not in name}


def storey_numbers(names: Sequence[str], heights: Sequence[float]) -> list[str]:
    """Return how the numbers of each storey's rooms begin, given the storeys from the lowest up. "B1" is a basement.

    They follow the figures in the storeys' names if those rise, and else count from the floor nearest to height zero.
    """
    stated = {
        k: int(found[0].replace("−", "-")) for k, name in enumerate(names) if (found := STOREY_NUMBER.search(name))
    }
    stated |= {k: 0 for k, name in enumerate(names) if k not in stated and GROUND_FLOOR.search(name)}
    ground = min(range(len(names)), key=lambda k: abs(heights[k]))
    numbers = [k - ground for k in range(len(names))]
    if stated:
        nearest = (min(stated, key=lambda other: (abs(other - k), other)) for k in range(len(names)))
        named = [stated[other] + k - other for k, other in enumerate(nearest)]
        if all(lower < upper for lower, upper in pairwise(named)):
            numbers = named
    return [f"B{-number}" if number < 0 else str(number) for number in numbers]


def opening_tags(categories: Sequence[str], marks: Sequence[str | None]) -> list[str]:
    """Return a tag for each window and door: the author's mark if it is short and its own, or else W1, D1 and so on.

    Revit numbers doors and windows apart, so where a mark is in both series, each bare number gets a W or a D.
    """
    letters = [category[0].upper() for category in categories]
    wanted = [mark if mark and len(mark) <= LONGEST_TAG else "" for mark in marks]
    series = {(letter, mark) for letter, mark in zip(letters, wanted, strict=True) if mark}
    if len(series) > len({mark for _, mark in series}):
        wanted = [letter + mark if mark.isdigit() else mark for letter, mark in zip(letters, wanted, strict=True)]
    uses = Counter(mark.upper() for mark in wanted)
    numbers = {letter: count(1) for letter in letters}
    return [
        mark
        if mark and uses[mark.upper()] == 1
        else next(tag for number in numbers[letter] if (tag := f"{letter}{number}") not in uses)
        for letter, mark in zip(letters, wanted, strict=True)
    ]
