"""Numbers with units, and the check that each wire has the unit that its pin expects."""

import math

from akpy.dsl.graphs.drafts import DraftNode, Feed, Link, Literal, Source
from akpy.dsl.graphs.tree import Number
from akpy.dsl.report import Fault, Report, listed
from akpy.dsl.values import digits_and_unit
from akpy.model.graphs import Constant, Type

#: For each unit, the base unit and how many of it make one of that.
_UNITS = {
    "s": ("s", 1),
    "ms": ("s", 1000),
    "Hz": ("Hz", 1),
    "kHz": ("Hz", 0.001),
    "bpm": ("Hz", 60),
    "dB": ("dB", 1),
    "st": ("st", 1),
    "cents": ("st", 100),
    "m": ("m", 1),
    "deg": ("deg", 1),
    "%": ("%", 100),
}
BY_LOWER_CASE = {name.lower(): each for name, each in _UNITS.items()}
NOUNS = {
    "s": "a time",
    "Hz": "a frequency",
    "dB": "a volume",
    "st": "a pitch",
    "m": "a distance",
    "deg": "an angle",
    "%": "a share",
}
_LARGEST = 1e30

#: The pins of built-in nodes that must agree in their unit, which a number that comes out then has too.
ALIKE = {
    **dict.fromkeys(("add", "subtract", "min", "max", "modulo", "blend"), ("a", "b")),
    **dict.fromkeys(("less", "less_or_equal", "greater", "greater_or_equal"), ("a", "b")),
    **dict.fromkeys(("equal", "not_equal", "compare"), ("a", "b")),
    **dict.fromkeys(("negate", "abs", "sample_and_hold", "smooth", "slew", "probe"), ("value",)),
    "clamp": ("value", "low", "high"),
    "select": ("if_true", "if_false"),
    "random_range": ("low", "high"),
    "sine_lfo": ("amplitude", "offset"),
    "map_range": ("to_low", "to_high"),
}
#: The pins of built-in nodes that take a plain factor.
FACTORS = ("gain", "rate")
TO_FACTOR = {"dB": "db_to_linear", "st": "semitones_to_ratio"}


def read_number(number: Number) -> Literal:
    token = number.last
    digits, written = digits_and_unit(token.text) or ("", token.text)
    if written and written.lower() not in BY_LOWER_CASE:
        raise Fault(token, f"{token} has no unit that a graph knows; use {listed(_UNITS)}")
    unit, per_base = BY_LOWER_CASE.get(written.lower(), (None, 1))
    value = float(digits) / per_base
    if not math.isfinite(value) or value > _LARGEST:
        raise Fault(token, f"{token} is out of range; keep within {_LARGEST:g}")
    is_whole = unit is None and digits.isdigit() and value <= 2**53
    # Adding zero turns -0.0 into 0.0, so that equal projects give equal bytes.
    value = (-value if number.first.text == "-" else value) + 0.0
    return Literal(Constant(value, Type.INTEGER if is_whole else Type.NUMBER), unit)


def unit_of(source: Source) -> str | None:
    """Return the unit if it is known. A bare number fits any, and so does a product or a quotient."""
    if not isinstance(source, Link):
        return source.unit if source else None
    pin = source.node.signature.output(source.pin) if source.node.signature else None
    if pin and pin.type in (Type.BOOLEAN, Type.TRIGGER):
        return None
    return pin.unit.value if pin and pin.unit else source.node.unit


def check_units(node: DraftNode, report: Report) -> None:
    """Check the feeds of a node whose sources have been checked, and give it its own unit."""
    if node.is_copy:
        return
    built_in = node.signature.name if node.signature and node.signature.is_built_in else None
    alike: tuple[str, ...] = ALIKE.get(built_in or "", ())
    for feed in node.feeds:
        given = unit_of(feed.source)
        if given is None:
            continue
        if feed.pin.unit and given != feed.pin.unit.value:
            report.error(feed.token, _wrong_unit(feed, feed.pin.unit.value, given))
        elif built_in and feed.pin.name in FACTORS and given in TO_FACTOR:
            cure = f"put it through '{TO_FACTOR[given]}(...)'"
            report.error(feed.token, f"{feed.label} takes a factor, not {NOUNS[given]} in {given}; {cure}")
        elif feed.pin.name in alike or node.signature is None:
            node.unit = node.unit or given
            if given != node.unit:
                report.error(feed.token, _wrong_unit(feed, node.unit, given))


def common_unit(numbers: list[Number]) -> str | None:
    """Return the unit of the numbers along one axis of a curve."""
    found = None
    for number in numbers:
        unit = read_number(number).unit
        found = found or unit
        if unit and unit != found:
            raise Fault(number.last, f"{number.last} has the wrong unit: expected {_described(found or '')}")
    return found


def _wrong_unit(feed: Feed, wanted: str, given: str) -> str:
    cure = "change the unit" if isinstance(feed.source, Literal) else "convert it, by a factor or a curve"
    return f"{feed.label} takes {_described(wanted)} here, not {NOUNS[given]}; {cure}"


def _described(base: str) -> str:
    return f"{NOUNS[base]} in {listed(name for name, each in _UNITS.items() if each[0] == base)}"
