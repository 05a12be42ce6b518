"""The kinds of node that this process knows. Any thread may use it."""

from collections.abc import Callable
from typing import Any, TypeVar

from attrs import evolve

from akpy.graph.pins import Given
from akpy.graph.signatures import Signature, Subject, read_signature, refusal

F = TypeVar("F", bound=Callable[..., Any])

#: The nodes that operators and conversions stand for.
_OPERATORS = frozenset(
    {
        *("add", "subtract", "multiply", "divide", "modulo", "negate", "and", "or", "not", "to_signal"),
        *("less", "less_or_equal", "greater", "greater_or_equal", "equal", "not_equal", "output"),
    }
)

_built_in: dict[str, Signature] = {}
_custom: dict[str, Signature] = {}


def node(function: F) -> F:
    """Make a typed function a kind of node, under its own name. It stays a plain function too.

    Running its module again replaces it, for the graphs that are compiled from then on.
    """
    signature = read_signature(function)
    is_special = any(pin.is_feedback for pin in signature.inputs)
    if is_special or {Given.PORT, Given.POINTS, Given.NAME_ID} & set(signature.parameters):
        raise refusal(function, "takes a parameter that only built-in nodes can have")
    taken = built_in_nodes().get(signature.name)
    if taken and (taken.port or taken.subject or taken.name in _OPERATORS):
        raise refusal(function, "has the name of a built-in node that cannot be replaced; rename it")
    earlier = _custom.get(signature.name)
    if earlier and earlier.function.__module__ != function.__module__:
        raise refusal(function, f"is also defined in {earlier.function.__module__}; rename one of them")
    _custom[signature.name] = signature
    return function


def built_in(subject: Subject | None = None, *, has_default_output: bool = True) -> Callable[[F], F]:
    def register(function: F) -> F:
        signature = evolve(read_signature(function), subject=subject, is_built_in=True)
        if not has_default_output:
            signature = evolve(signature, default_output=None)
        _built_in[signature.name] = signature
        return function

    return register


def built_in_nodes() -> dict[str, Signature]:
    from akpy.graph.nodes import arithmetic, logic, readings, shaping, sounds, synthesis, timing  # noqa: F401

    return dict(_built_in)


def known_nodes() -> dict[str, Signature]:
    """Return all kinds by their lower-case names.

    A game's node wins over a built-in one, so that a later release cannot take its name.
    """
    return built_in_nodes() | _custom


def forget_module(module: str) -> None:
    """Drop the nodes of a module that is about to be run again, as it may no longer have them all."""
    for name, signature in _custom.copy().items():
        if signature.function.__module__ == module:
            del _custom[name]
