"""The built-in nodes that are one or two instructions, which would cost less than a call."""

from akpy.graph.signatures import Signature
from akpy.model.graphs import Type

# In the instructions, `{0}` is the first input, `{type}` the last one's type, and `{last}` the result of
# the instruction before. Of a pair, the first is for numbers and the second for all else.
_LESS, _GREATER = ("fcmp olt", "icmp slt"), ("fcmp ogt", "icmp sgt")
_BINARY = {
    "add": ("fadd", "add"),
    "subtract": ("fsub", "sub"),
    "multiply": ("fmul", "mul"),
    "divide": ("fdiv", ""),
    "less": _LESS,
    "less_or_equal": ("fcmp ole", "icmp sle"),
    "greater": _GREATER,
    "greater_or_equal": ("fcmp oge", "icmp sge"),
    "equal": ("fcmp oeq", "icmp eq"),
    "not_equal": ("fcmp une", "icmp ne"),
    "and": ("", "and"),
    "or": ("", "or"),
    "xor": ("", "xor"),
}
_EXTREMES = {"min": _LESS, "max": _GREATER}
_OTHERS = {
    "negate": ("fneg double {0}", "sub i64 0, {0}"),
    "not": ("", "xor i1 {0}, true"),
    "select": ("select i1 {0}, {type} {1}, {type} {2}",) * 2,
    "gate": ("", "select i1 {1}, i64 {0}, i64 0"),
}

#: Those that can make a number that is not finite out of numbers that are.
CAN_FAULT = frozenset({"add", "subtract", "multiply", "divide"})


def is_inline(signature: Signature) -> bool:
    is_listed = any(signature.name in table for table in (_BINARY, _EXTREMES, _OTHERS))
    return is_listed and signature.is_built_in and not signature.runs_per_frame


def instructions_of(signature: Signature) -> list[str]:
    name, variant = signature.name, signature.inputs[-1].type is not Type.NUMBER
    if name in _BINARY:
        return [_BINARY[name][variant] + " {type} {0}, {1}"]
    if name in _EXTREMES:
        return [_EXTREMES[name][variant] + " {type} {1}, {0}", "select i1 {last}, {type} {1}, {type} {0}"]
    return [_OTHERS[name][variant]]
