"""What the review page and the study share: a guarded server, and a pan-and-zoom viewer."""

import importlib
from collections.abc import Callable
from typing import Any


def on_first_use(package: str, **homes: tuple[str, ...]) -> Callable[[str], Any]:
    """Return a package's `__getattr__` for these modules' names, so that the command's help loads no heavy library."""

    def find(name: str) -> Any:
        for module, names in homes.items():
            if name in names:
                return getattr(importlib.import_module(f".{module}", package), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
