"""The reviewer's visibility check: a page, a contact sheet, and decisions by name."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .contact_sheet import write_contact_sheet
    from .desk import Desk
    from .page import review_server

__all__ = ["Desk", "review_server", "write_contact_sheet"]
_MODULES = {"Desk": "desk", "review_server": "page", "write_contact_sheet": "contact_sheet"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command's help loads no heavy library."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_MODULES[name]}", __name__), name)
