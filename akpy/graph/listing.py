"""What a graph's generated code does, as text for people."""

from collections.abc import Mapping

from akpy.graph.pins import Given, Pin
from akpy.graph.plan import DONE, Call, Operand, Plan, Slot, plan_graph
from akpy.model.graphs import Constant, Graph, Type


def listing(graph: Graph, costs: Mapping[str, float] | None = None) -> str:
    """Return a line for each call, in the order of a step. `costs` are seconds by the node's name.

    It needs no compiler. Inputs that are left at their defaults are not shown.
    """
    plan = plan_graph(graph)
    names = _Names(plan)
    inputs = (f"{each.name}: {each.default.type.value} = {_constant(each.default)}" for each in graph.inputs)
    lines = [f"def {graph.key}({', '.join(inputs)}):"]
    lines.append(f"    # {len(plan.calls)} calls a step, and {len(plan.initial):,} bytes for each instance")
    for call in plan.calls:
        cost = f"  # {costs[call.node.name] * 1e9:,.1f} ns" if costs and call.node.name in costs else ""
        lines.append(f"    {_statement(call, names)}{cost}")
    lines += [
        f"    {names.slots[slot]} = {names.of(each)}" for slot, each in plan.stores if slot in names.slots
    ]
    return "\n".join(lines) + "\n"


class _Names:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.slots = {slot: f"outputs.{name}" for name, slot in plan.outputs.items()} | {DONE: "done"}
        for call in plan.calls:
            for pin, operand in zip(call.signature.inputs, call.arguments, strict=True):
                if pin.is_feedback and isinstance(operand, Slot):
                    self.slots[operand] = f"feedback.{call.node.name}"

    def of(self, operand: Operand) -> str:
        if isinstance(operand, Constant):
            return _constant(operand)
        if isinstance(operand, Slot):
            return self.slots.get(operand, "on_start")
        call = self._plan.calls[operand.call]
        return call.node.name if len(call.signature.outputs) == 1 else f"{call.node.name}.{operand.pin}"


def _constant(constant: Constant) -> str:
    if constant.type in (Type.BOOLEAN, Type.TRIGGER):
        return str(bool(constant.value))
    return f"{constant.value:.12g}"


def _statement(call: Call, names: _Names) -> str:
    node, signature = call.node, call.signature
    written = {each.pin.lower(): each.source for each in node.connections}
    operands = dict(zip(signature.inputs, call.arguments, strict=True))
    arguments = [repr(name) for name in node.subject]
    for each in signature.parameters:
        if isinstance(each, Pin) and (each.name in written or each.default is None or each.follows_start):
            source = written.get(each.name)
            operand = source if isinstance(source, Constant) else operands[each]
            arguments.append(f"{each.name}={names.of(operand)}")
        elif each is Given.POINTS:
            points = (f"({point.x:g}, {point.y:g}, {point.shape.name.lower()})" for point in node.points)
            arguments.append(f"points=[{', '.join(points)}]")
        elif each is Given.STATE:
            arguments.append("state")
        elif each is Given.TIME_STEP:
            arguments.append("real_time_step" if node.real_time else "time_step")
    text = f"{signature.name}({', '.join(arguments)})"
    if signature.runs_per_frame:
        text = f"[{text} for each frame]"
    return f"{node.name} = {text}" if signature.outputs else text
