"""Working something out once for a drawing or a target. A cache of the module would keep whole buildings alive."""

import functools
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

Owner = TypeVar("Owner")
Result = TypeVar("Result")
Others = TypeVarTuple("Others")


def remembered(function: Callable[[Owner, *Others], Result]) -> Callable[[Owner, *Others], Result]:
    """Keep a function's results in its first argument, so that they go when that goes."""
    name = f"{function.__module__}.{function.__name__}"

    @functools.wraps(function)
    def recall(owner: Owner, *others: *Others) -> Result:
        try:
            known: Result = owner.__dict__[name][others]
        except KeyError:
            known = owner.__dict__.setdefault(name, {})[others] = function(owner, *others)
        return known

    return recall
