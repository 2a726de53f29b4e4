"""Questions from target records, model runs and scores."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .items import make_items, supply
    from .matching_control import control
    from .runner import RunOptions, RunSummary, run_model
    from .scoring import score
    from .screening import Screened, ScreenOptions, screen
    from .sets import Answer, Item, ItemSet, read_answers, read_set

# Loaded on first use, so that the command's help loads no heavy library.
_HOMES = {
    "items": ("make_items", "supply"),
    "matching_control": ("control",),
    "runner": ("RunOptions", "RunSummary", "run_model"),
    "scoring": ("score",),
    "screening": ("Screened", "ScreenOptions", "screen"),
    "sets": ("Answer", "Item", "ItemSet", "read_answers", "read_set"),
}
__all__ = [
    "Answer",
    "Item",
    "ItemSet",
    "RunOptions",
    "RunSummary",
    "ScreenOptions",
    "Screened",
    "control",
    "make_items",
    "read_answers",
    "read_set",
    "run_model",
    "score",
    "screen",
    "supply",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
