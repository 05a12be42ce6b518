"""Small changes to bytes, lists and trees of values, which favour the edges of each range."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import cache
from random import Random
from typing import Any, TypeVar, get_args

import attrs

T = TypeVar("T")

INTEGERS = [
    *(-2, 3, 5, 7, 9, 100, 1000, 48_000, 100_000, -(2**31), -(2**63), 10**30),
    *(2**bits + step for bits in (0, 3, 4, 6, 8, 10, 12, 15, 16, 30, 31, 32, 53, 63) for step in (-1, 0, 1)),
    -1,
]
FLOATS = [
    *(0.0, -0.0, 5e-324, 1e-300, 1e-38, 1e-9, 1e-6, 1 / 48_000, 0.001, 0.01, 0.021, 0.5, 0.999999, 1.0, 2.0),
    *(16.0, 24.0, 48.0, 60.0, 96.0, 100.0, 400.0, 3600.0, 20_000.0, 86_400.0, 1e6, 1e9, 1e12, 1e30, 1e308),
    *(-1e-9, -0.01, -1.0, -48.0, -96.0, -200.0, -3600.0, -1e9, -1e30),
]
NOT_FINITE = [math.nan, math.inf, -math.inf]
TEXTS = ["", " ", ".", "..", "a/b", "*", "`", '"', "\\", "\0", "\n", "\ud800", "İ", "ß", "²", "{}", "x" * 300]

Trail = tuple[Any, ...]


def count_of_changes(rng: Random) -> int:
    return rng.choice((1, 1, 1, 1, 2, 2, 3, 5))


def changed_list(rng: Random, items: Sequence[T], others: Sequence[T] = ()) -> list[T]:
    """Drop, repeat, move or replace an item or a few."""
    result, others = list(items), others or items
    if not others:
        return result
    start = rng.randint(0, max(len(result) - 1, 0))
    run = slice(start, start + rng.choice((1, 1, 1, 2, 5)))
    match rng.randrange(7):
        case 0:
            del result[run]
        case 1:
            result[run] *= rng.choice((2, 2, 2, 3, 5, 9, 70))
        case 2:
            moved, result[run] = result[run], []
            place = rng.randint(0, len(result))
            result[place:place] = moved
        case 3:
            result[start : start + 1] = [rng.choice(others)]
        case 4:
            del result[start:]
        case _:
            result.insert(rng.randint(0, len(result)), rng.choice(others))
    return result


def changed_bytes(rng: Random, data: bytes) -> bytes:
    if not data or rng.random() < 0.2:
        return bytes(changed_list(rng, data, range(256)))
    # Headers stand at the start.
    place = rng.randrange(min(len(data), rng.choice((24, 64, len(data)))))
    width = rng.choice((1, 1, 2, 2, 4, 4, 8))
    place -= place % min(width, 2)
    old = int.from_bytes(data[place : place + width], "little")
    new: int = rng.choice(
        (rng.choice(INTEGERS), old + rng.randint(-4, 4), old ^ 1 << rng.randrange(8 * width))
    )
    return (data[:place] + (new % (1 << 8 * width)).to_bytes(width, "little") + data[place + width :])[
        : len(data)
    ]


class Donors(defaultdict[Any, list[Any]]):
    """The values that some trees have in each field, by its class and name, or by its key."""

    def __init__(self, trees: Iterable[Any] = ()) -> None:
        found = defaultdict[Any, dict[str, Any]](dict)
        for tree in trees:
            for _, field, value in _places(tree):
                found[field][repr(value)] = value
        super().__init__(list, {field: list(values.values()) for field, values in found.items()})

    def __reduce__(self) -> Any:
        return Donors, (), None, None, iter(self.items())


def changed_tree(rng: Random, tree: T, donors: Donors, *, keeps_types: bool = True) -> T:
    """Change one value among attrs classes, dicts, lists and tuples: also one that has its default."""
    places = list(_places(tree))
    if not places:
        return tree
    trail, field, value = rng.choice(places)
    if not keeps_types and rng.random() < 0.5:
        new = rng.choice([None, True, 0, -1, 1.5, "", [], {}, [value], {"": value}, *NOT_FINITE, 10**400])
    elif isinstance(value, str) and rng.random() < 0.8:
        new = rng.choice([other for _, _, other in places if isinstance(other, str)])
    else:
        new = _other_value(rng, field, value, donors)
    return _replaced(tree, trail, new)  # type: ignore[no-any-return]


def other_number(rng: Random, value: float) -> float:
    if isinstance(value, int):
        return rng.choice((rng.choice(INTEGERS), rng.randrange(8), value + 1, value - 1, 2 * value))
    return rng.choice((*rng.choices(FLOATS, k=3), value * 10 ** rng.uniform(-2, 2), -value))


def _other_value(rng: Random, field: Any, value: Any, donors: Donors) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, Enum):
        return rng.choice(list(type(value)))
    if isinstance(value, int | float):
        return other_number(rng, value)
    if isinstance(value, str):
        return rng.choice([*TEXTS, value.upper(), *donors[field][:8]])
    if isinstance(value, bytes):
        return changed_bytes(rng, value)
    if isinstance(value, dict):
        return dict(changed_list(rng, list(value.items())))
    if isinstance(value, list | tuple) and rng.random() < 0.7:
        return type(value)(changed_list(rng, value, donors[field, "item"] if rng.random() < 0.7 else ()))
    if value is None and field in _optional_numbers(field[0] if isinstance(field, tuple) else None):
        return other_number(rng, _optional_numbers(field[0])[field])
    return rng.choice(donors[field] or [None])


@cache
def _optional_numbers(cls: Any) -> dict[Any, float]:
    fields = attrs.fields(cls) if attrs.has(cls) else ()
    return {
        (cls, each.name): kind(1) for each in fields for kind in (int, float) if kind in get_args(each.type)
    }


def _places(tree: Any, trail: Trail = (), field: Any = None) -> Iterator[tuple[Trail, Any, Any]]:
    if isinstance(tree, list | tuple):
        parts = [(index, (field, "item"), item) for index, item in enumerate(tree)]
    elif isinstance(tree, dict):
        parts = [(key, key, item) for key, item in tree.items()]
    else:
        names = [each.name for each in getattr(tree, "__attrs_attrs__", ())]
        parts = [(name, (type(tree), name), getattr(tree, name)) for name in names]
    for step, inner, value in parts:
        yield (*trail, step), inner, value
        if not isinstance(value, str | int | float | None):
            yield from _places(value, (*trail, step), inner)


def _replaced(tree: Any, trail: Trail, new: Any) -> Any:
    if not trail:
        return new
    step, rest = trail[0], trail[1:]
    if isinstance(tree, dict):
        return tree | {step: _replaced(tree[step], rest, new)}
    if isinstance(tree, list | tuple):
        return type(tree)([*tree[:step], _replaced(tree[step], rest, new), *tree[step + 1 :]])
    return attrs.evolve(tree, **{step: _replaced(getattr(tree, step), rest, new)})
