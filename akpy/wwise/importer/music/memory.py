"""Keeps what has been worked out about an object, for as long as its import runs."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item

_Result = TypeVar("_Result")


def remembered(function: Callable[[Context, Item], _Result]) -> Callable[[Context, Item], _Result]:
    def new_results(context: Context) -> dict[Item, _Result]:
        return {}

    @wraps(function)
    def recall(context: Context, item: Item) -> _Result:
        results = context.single(new_results)
        if item not in results:
            results[item] = function(context, item)
        return results[item]

    return recall
