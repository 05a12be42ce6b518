"""What a node's function says about it: pins, state, and what else it wants to be given."""

import ctypes
import inspect
import math
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from attrs import evolve, frozen

from akpy.graph.pins import FEEDBACK, ON_START, Given, Pin, Unit, common_type
from akpy.mixer.layout import Record
from akpy.model.errors import AkError
from akpy.model.graphs import Type

#: The name of an output that stands alone.
VALUE = "value"

_PLAIN_TYPES = {float: Type.NUMBER, int: Type.INTEGER, bool: Type.BOOLEAN}
_TYPE_NAMES = "float, int, bool, Trigger or Signal"


class Subject(Enum):
    """What the names in `GraphNode.subject` are."""

    OBJECT = "audio object"
    EVENT = "event"
    PARAMETER = "parameter"
    SWITCH = "switch group and value"
    STATE = "state group and value"
    INPUT = "input"
    MESSAGE = "message"
    LABEL = "label"
    SIDE = "side"
    MATERIAL = "material"

    @property
    def length(self) -> int:
        return 2 if self in (Subject.SWITCH, Subject.STATE) else 1


SIDES = ("nearest", "front", "right", "back", "left")


@frozen(cache_hash=True)
class Signature:
    name: str
    function: Callable[..., Any]
    #: The function's parameters, in order.
    parameters: tuple[Pin | Given, ...]
    outputs: tuple[Pin, ...]
    #: The output that the node stands for when none is named.
    default_output: str | None
    returns_tuple: bool = False
    state: tuple[Pin, ...] = ()
    choices: tuple[Type, ...] = ()  # of its generic type
    subject: Subject | None = None
    port: type[Record] | None = None
    is_built_in: bool = False

    @property
    def inputs(self) -> tuple[Pin, ...]:
        return tuple(each for each in self.parameters if isinstance(each, Pin))

    @property
    def takes_points(self) -> bool:
        return Given.POINTS in self.parameters

    @property
    def takes_time_step(self) -> bool:
        return Given.TIME_STEP in self.parameters

    @property
    def runs_per_frame(self) -> bool:
        return any(pin.type is Type.SIGNAL for pin in (*self.inputs, *self.outputs))

    def input(self, name: str) -> Pin | None:
        return next((pin for pin in self.inputs if pin.name == name.lower()), None)

    def output(self, name: str) -> Pin | None:
        return next((pin for pin in self.outputs if pin.name == name.lower()), None)

    def generic_type(self, sources: Sequence[Type]) -> Type | None:
        """Return the generic type for these wires into its generic inputs, or None if they do not fit."""
        if not sources and Type.NUMBER in self.choices:
            return Type.NUMBER
        return common_type(self.choices, sources)

    def specialised(self, generic: Type) -> "Signature":
        """Return the signature with `generic` in place of its generic type."""

        def fixed(each: Any) -> Any:
            return evolve(each, type=generic) if isinstance(each, Pin) and each.type is None else each

        return evolve(
            self,
            parameters=tuple(map(fixed, self.parameters)),
            outputs=tuple(map(fixed, self.outputs)),
            state=tuple(map(fixed, self.state)),
            choices=(),
        )


def refusal(function: Callable[..., Any], reason: str, place: tuple[str, int] | None = None) -> AkError:
    path, line = place or (function.__code__.co_filename, function.__code__.co_firstlineno)
    return AkError(f"{path}:{line}: the node `{function.__name__}` {reason}")


def read_signature(function: Callable[..., Any]) -> Signature:
    if not inspect.isfunction(function):
        raise AkError(f"@node goes on a plain function, not on {function!r}")
    return _Reader(function).read()


class _Reader:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._generic: TypeVar | None = None
        self._state: tuple[Pin, ...] = ()
        self._port: type[Record] | None = None

    def read(self) -> Signature:
        function = self._function
        if not function.__name__.isidentifier():
            raise refusal(function, "has no name; write it with `def`")
        hints = self._hints(function)
        declared = inspect.signature(function).parameters.values()
        parameters = tuple(self._parameter(each, hints) for each in declared)
        if "return" not in hints:
            raise refusal(function, "does not say what it returns; add `-> float`, or another type")
        result = hints["return"]
        returns_tuple = isinstance(result, type) and issubclass(result, tuple) and hasattr(result, "_fields")
        if returns_tuple:
            outputs = tuple(self._pin(name, hint) for name, hint in self._hints(result).items())
        else:
            outputs = () if result is type(None) else (self._pin(VALUE, result),)
        for pins in ([each for each in parameters if isinstance(each, Pin)], outputs):
            if len({pin.name for pin in pins}) < len(pins):
                raise refusal(function, "has pins that differ only in letter case; rename one")
        constraints = self._generic.__constraints__ if self._generic else ()
        choices = tuple(self._pin("its type variable", hint).type or Type.NUMBER for hint in constraints)
        return Signature(
            function.__name__.lower().rstrip("_"),
            function,
            parameters,
            outputs,
            outputs[0].name if outputs else None,
            returns_tuple,
            self._state,
            choices,
            port=self._port,
        )

    def _hints(self, declaration: Any) -> dict[str, Any]:
        try:
            return get_type_hints(declaration, include_extras=True)
        except (NameError, AttributeError, TypeError, SyntaxError) as error:
            reason = f"has an annotation that cannot be read ({error}); define it above, in the module itself"
            raise refusal(self._function, reason) from None

    def _parameter(self, parameter: inspect.Parameter, hints: dict[str, Any]) -> Pin | Given:
        name = parameter.name
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise refusal(self._function, f"takes any number of `{name}`; give each input a parameter")
        if name not in hints:
            raise refusal(self._function, f"gives `{name}` no type; annotate it as {_TYPE_NAMES}")
        hint = hints[name]
        if given := next((mark for mark in _marks(hint) if isinstance(mark, Given)), None):
            return given
        if isinstance(hint, type) and issubclass(hint, Record):
            self._port = hint
            return Given.PORT
        if name == "state":
            self._state = self._fields(get_origin(hint) or hint)
            return Given.STATE
        pin = self._pin(name, hint)
        return pin if parameter.default is parameter.empty else self._with_default(pin, parameter.default)

    def _fields(self, state: Any) -> tuple[Pin, ...]:
        hints = self._hints(state) if isinstance(state, type) else {}
        if not hints:
            reason = "needs a class with annotated fields as the type of `state`, such as `phase: float = 0`"
            raise refusal(self._function, reason)
        return tuple(
            evolve(self._with_default(self._pin(name, hint), getattr(state, name, 0)), name=name)
            for name, hint in hints.items()
        )

    def _pin(self, name: str, hint: Any) -> Pin:
        marks = _marks(hint)
        base = get_args(hint)[0] if marks else hint
        unit = next((mark for mark in marks if isinstance(mark, Unit)), None)
        kind = None
        if isinstance(base, TypeVar) and base.__constraints__ and self._generic in (None, base):
            self._generic = base
        elif isinstance(base, type) and base in _PLAIN_TYPES:
            kind = next((mark for mark in marks if isinstance(mark, Type)), _PLAIN_TYPES[base])
        else:
            spelled = getattr(base, "__name__", base)
            cure = f"a pin is {_TYPE_NAMES}, several outputs are a NamedTuple, and state is named `state`"
            raise refusal(self._function, f"gives `{name}` the type {spelled}; {cure}")
        return Pin(name.lower(), kind, unit, is_feedback=FEEDBACK in marks)

    def _with_default(self, pin: Pin, default: Any) -> Pin:
        if not isinstance(default, int | float) or not fits(default, pin.type or Type.NUMBER):
            wanted = (pin.type or Type.NUMBER).value
            raise refusal(self._function, f"gives `{pin.name}` the default {default!r}, which is no {wanted}")
        return evolve(pin, default=float(default), follows_start=default is ON_START)


def fits(value: float, kind: Type) -> bool:
    """Say whether a constant is one of its type's values."""
    if kind in (Type.BOOLEAN, Type.TRIGGER):
        return value in (0, 1)
    if kind is Type.INTEGER:
        return abs(value) <= 2**53 and value == int(value)
    return abs(value) < 1e308 and math.isfinite(ctypes.c_float(value).value if kind is Type.SIGNAL else value)


def _marks(hint: Any) -> tuple[Any, ...]:
    return get_args(hint)[1:] if get_origin(hint) is Annotated else ()
