"""The sheets' own words, which a style may replace, so that a set can be in another language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

GAP = "{}"  # in a phrase, for a name or a figure


@dataclass(frozen=True)
class SheetWords:
    """What to write for each English phrase. A phrase that is missing stays in English."""

    phrases: Mapping[str, str] = field(default_factory=dict)
    own_names: frozenset[str] = frozenset()  # of storeys and rooms, where we made them up

    @cached_property
    def _with_gaps(self) -> list[tuple[re.Pattern[str], str]]:
        """The longest come first, as "Section {}" also matches "Section {}, with inner facade"."""
        english = sorted((phrase for phrase in self.phrases if GAP in phrase), key=len, reverse=True)
        return [(re.compile("(.+)".join(map(re.escape, each.split(GAP)))), self.phrases[each]) for each in english]

    def __call__(self, english: str) -> str:
        """Return one of the sheets' own phrases, with whatever stands in its gaps. Never pass a user's text."""
        if english in self.phrases:
            return self.phrases[english]
        for pattern, phrase in self._with_gaps:
            if match := pattern.fullmatch(english):
                return "".join(map("".join, zip(phrase.split(GAP), (*map(self.name, match.groups()), ""), strict=True)))
        return english

    def name(self, name: str) -> str:
        """Return the name of a storey or a room. Only one that we made up is a phrase, such as "Room {}"."""
        return self(name) if name in self.own_names else name


ENGLISH = SheetWords()
