"""The text of a box. Whatever an edit has not touched is copied from the file, with its spacing."""

import re
from collections.abc import Iterable, Sequence

from akpy.dsl.graphs import tree
from akpy.dsl.graphs.expressions import INFIX, PREFIX
from akpy.dsl.graphs.statements import COMPARISON, LEVELS, NOT, SIGN
from akpy.dsl.names import written
from akpy.graph.signatures import VALUE, Subject
from akpy.studio.views.graph.reading import bound_arguments, core_of, is_own_label
from akpy.studio.views.graph.sheet import DEFAULT, Box, Form, Point, Sheet, Wire

LINE_LENGTH = 110
SYMBOLS = {kind: symbol for table in (INFIX, PREFIX) for symbol, kind in table.items()}

_ATOM = SIGN + 1
_COMMENT = re.compile(r'"[^"\n]*"|`[^`\n]*`|(#.*)')


def comments_in(text: str) -> list[str]:
    return [comment for comment in _COMMENT.findall(text) if comment]


def spelled(name: str) -> str:
    """Return a wire's name so that it cannot pass for an operator."""
    return f"`{name}`" if name.lower() in (*LEVELS, "not") else written(name)


class Phrases:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet

    def statement(self, box: Box) -> str:
        old, name = box.statement, spelled(box.name or "")
        if box.form is Form.INPUT:
            if (
                isinstance(old, tree.Input)
                and box.was
                and (box.subject, box.feeds) == (box.was.subject, box.was.feeds)
            ):
                return self._spliced(old, self._renaming(box, old))
            kind = f": {box.subject}" if box.subject else ""
            return f"input {name}{kind}" + (f" = {box.feeds[DEFAULT]}" if DEFAULT in box.feeds else "")
        if box.form in (Form.VALUE, Form.OUTPUT, Form.DONE):
            value = self._feed(box, VALUE, 0)
        elif isinstance(old, tree.Let) and box.origin and box.was and box.bound == box.was.bound:
            value = self._spliced(old.value, [(box.origin, self._expression(box))])
        else:
            value = self._nested(box, 0) + (f".{written(box.bound)}" if box.bound else "")
        if isinstance(old, tree.Let | tree.Output | tree.Done):
            return self._spliced(old, [*self._renaming(box, old), (old.value, value)])
        if box.form is Form.DONE:
            return f"done when {value}"
        return f"{'output' if box.form is Form.OUTPUT else 'let'} {name} = {value}" if box.name else value

    def _renaming(self, box: Box, old: tree.Statement) -> list[tuple[tree.Part, str]]:
        if isinstance(old, tree.Let | tree.Input | tree.Output) and box.name and old.name.text != box.name:
            return [(tree.Part(old.name, old.name), spelled(box.name))]
        return []

    def _feed(self, box: Box, pin: str, floor: int) -> str:
        """`floor` is how tightly the text must bind."""
        feed, old = box.feeds[pin], box.written.get(pin)
        if old and box.was and box.was.feeds.get(pin) == feed:
            if isinstance(feed, str):
                return self._sheet.text(old)
            source, was = feed.box, feed.box.was
            if was and (source.name, source.bound) == (was.name, was.bound):
                inner = [] if source.name else [(core_of(old)[0], self._expression(source))]
                return self._spliced(old, inner)
        if isinstance(feed, str):
            return feed
        source = feed.box
        is_plain = source.bound or feed.pin in (source.signature.default_output, "")
        text = spelled(source.name) if source.name else self._nested(source, floor)
        return text if is_plain else f"{text}.{written(feed.pin)}"

    def _nested(self, box: Box, floor: int) -> str:
        text, level = self._expression(box), _level(box)
        # Outside brackets, a line that starts with an operator would be a statement of its own.
        is_broken_up = level < _ATOM and re.search(r"\n\s*([-+*/<>=!]|(and|or|is)\b)", text)
        return f"({text})" if level < floor or is_broken_up else text

    def _expression(self, box: Box) -> str:
        if box.form is Form.CALL:
            return self._call(box)
        if box.origin and self._is_untouched(box) and not self._is_negated(box.origin):
            return self._sheet.text(box.origin)
        if box.form is Form.OPERATOR:
            return self._operation(box)
        if box.form is Form.TEST:
            return f"{self._feed(box, 'a', COMPARISON + 1)} is {box.subject}"
        return box.subject or ""

    def _is_untouched(self, box: Box) -> bool:
        was = box.was
        return (
            was is not None
            and (box.feeds, box.subject, box.points) == (was.feeds, was.subject, was.points)
            and all(self._is_same_source(wire.box) for _, wire in box.wires())
        )

    def _is_same_source(self, box: Box) -> bool:
        is_named_alike = box.was is not None and (box.name, box.bound) == (box.was.name, box.was.bound)
        return is_named_alike and (bool(box.name) or self._is_untouched(box))

    def _is_negated(self, origin: tree.Expression) -> bool:
        """In `mood is not tense`, the text of the test holds the word of another box."""
        if not isinstance(origin, tree.Test):
            return False
        start, end = self._sheet.span(origin.subject)[1], self._sheet.document.span(origin.last)[0]
        return "not" in self._sheet.document.text[start:end].lower().split()

    def _operation(self, box: Box) -> str:
        level, symbol, origin = _level(box), SYMBOLS[box.kind], box.origin
        pins = [pin.name for pin in box.signature.inputs]
        floors = (level + (level == COMPARISON), level + 1) if len(pins) == 2 else (level + (symbol == "-"),)
        if isinstance(origin, tree.Operation) and not self._is_negated(origin.operands[0]):
            texts = [self._feed(box, pin, floor) for pin, floor in zip(pins, floors, strict=True)]
            return self._spliced(origin, zip(origin.operands, _unsigned(symbol, texts), strict=True))
        first = box.feeds[pins[0]]
        if symbol == "not" and isinstance(first, Wire) and _is_test(first.box) and not first.box.name:
            return " is not ".join(self._expression(first.box).rsplit(" is ", 1))
        texts = [self._feed(box, pin, floor) for pin, floor in zip(pins, floors, strict=True)]
        if len(texts) == 2:
            return f" {symbol} ".join(texts)
        return f"not {texts[0]}" if symbol == "not" else f"-{_unsigned(symbol, texts)[0]}"

    def _call(self, box: Box) -> str:
        call = box.origin if isinstance(box.origin, tree.Call) else None
        old = bound_arguments(call, box.signature) if call else []
        # The pins that an argument without a name would go to, for as long as one may follow.
        free = [pin.name.lower() for pin in box.signature.inputs]
        kept: list[tuple[tree.Part, str | None]] = []
        for pin, argument in old:
            text = box.subject if pin is None else self._feed(box, pin, 0) if pin in box.feeds else None
            if pin and text:
                if argument.label or pin.startswith("#"):
                    text, free = self._spliced(argument, [(argument.value, text)]), []
                elif free[:1] == [pin]:
                    del free[0]
                else:
                    text, free = f"{written(pin)}: {text}", []
            kept.append((argument, text))
        added = []
        for pin in sorted(box.feeds.keys() - dict(old).keys(), key=lambda pin: _position(box, pin)):
            declared, text = box.input(pin), self._feed(box, pin, 0)
            is_next = free[:1] == [pin] and declared is not None and declared.default is None
            free = free[1:] if is_next else []
            added.append(text if is_next else f"{written(pin)}: {text}")
        if box.subject and None not in dict(old):
            texts = [text for _, text in kept if text] + added
            is_short = not call or is_own_label(call, box.signature)
            if not (is_short and box.signature.subject is Subject.LABEL and texts == [box.subject]):
                texts.insert(0, box.subject)
            kept, added = [(argument, None) for argument, _ in kept], texts
        if not call:
            points = f" {{ {', '.join(map(_point, box.points))} }}" if box.points else ""
            return f"{written(box.kind)}({', '.join(added)}){points}"
        return self._rewritten(box, call, kept, added)

    def _rewritten(
        self, box: Box, call: tree.Call, kept: list[tuple[tree.Part, str | None]], added: list[str]
    ) -> str:
        text, (start, end) = self._sheet.document.text, self._sheet.span(call)
        if kept:
            first, last = self._sheet.span(kept[0][0])[0], self._sheet.span(kept[-1][0])[1]
        else:
            first = last = text.index("(", self._sheet.document.span(call.first)[1]) + 1
        arguments, rest = self._listed(kept, added), text[last:end]
        if not arguments:
            rest = re.sub(r"^\s*,", "", rest)
        if box.was and box.points != box.was.points:
            texts = [_point(point) for point in box.points]
            if rows := call.points:
                points = self._listed(_matched(rows, box.was.points, box.points, self._sheet), [])
                rest = (
                    text[last : self._sheet.span(rows[0])[0]]
                    + points
                    + text[self._sheet.span(rows[-1])[1] : end]
                )
            else:
                rest = f") {{ {', '.join(texts)} }}"
        return text[start:first] + arguments + rest

    def _listed(self, kept: Sequence[tuple[tree.Part, str | None]], added: list[str]) -> str:
        """Join new texts by what stood between their parts. None is for a part that has gone."""
        text, spans = self._sheet.document.text, [self._sheet.span(part) for part, _ in kept]
        result, gap = "", ""
        for index, (_, new) in enumerate(kept):
            after = text[spans[index][1] : spans[index + 1][0]] if index + 1 < len(kept) else ", "
            if new is not None:
                result, gap = result + gap + new, after
            elif result and "\n" in after and "\n" not in gap and "#" not in after:
                gap = after
        if not (result and added):
            return result or ", ".join(added)
        first, last = kept[0][0].first, kept[-1][0].first
        lines = self._sheet.document.lines
        indent = re.sub(r"\S", " ", lines[first.line - 1][: first.column - 1])
        if last.line > first.line:
            indent = re.split(r"\S", lines[last.line - 1])[0]
        line, more = lines[kept[-1][0].last.line - 1], ", ".join(added)
        is_column = len({part.first.line for part, _ in kept}) == len(kept) > 1
        wraps = (is_column or len(line) + len(more) + 2 > LINE_LENGTH) and not comments_in(line)
        return f"{result},\n{indent}{more}" if wraps else f"{result}, {more}"

    def _spliced(self, whole: tree.Part, parts: Iterable[tuple[tree.Part, str]]) -> str:
        text, (done, end) = self._sheet.document.text, self._sheet.span(whole)
        result = ""
        for part, new in parts:
            start, stop = self._sheet.span(part)
            result = _joined(_joined(result, text[done:start]), new)
            done = stop
        return _joined(result, text[done:end])


def _joined(left: str, right: str) -> str:
    """Keep two words apart that brackets once did, as in `not(a)`."""
    return f"{left} {right}" if re.fullmatch(r"\w\w", left[-1:] + right[:1]) else left + right


def _unsigned(symbol: str, texts: list[str]) -> list[str]:
    """A minus before a number would be its sign, and the node would be gone."""
    is_sign = symbol == "-" and len(texts) == 1 and re.match(r"[-+.0-9]", texts[0])
    return [f"({texts[0]})"] if is_sign else texts


def _matched(
    rows: Sequence[tree.CurvePoint], old: Sequence[Point], new: Sequence[Point], sheet: Sheet
) -> list[tuple[tree.Part, str | None]]:
    """Put the new points into the places of the old, so that those which stay keep their lines."""
    spellings = {point: sheet.text(row) for point, row in zip(old, rows, strict=True)}
    texts: list[str | None] = [spellings.get(point) or _point(point) for point in new]
    at = next((i for i, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), len(new))
    at, extra = min(at, len(old) - 1), len(new) - len(old)
    if extra > 0:
        is_column = rows[0].first.line != rows[-1].first.line
        joint = "\n" + " " * (rows[at].first.column - 1) if is_column else ", "
        texts[at : at + extra + 1] = [joint.join(filter(None, texts[at : at + extra + 1]))]
    texts[at:at] = [None] * -extra
    return list(zip(rows, texts, strict=True))


def _point(point: Point) -> str:
    return f"{point[0]}: {point[1]} {point[2]}".strip()


def _position(box: Box, pin: str) -> int:
    names = [each.name.lower() for each in box.signature.inputs]
    return [*names, pin].index(pin)


def _is_test(box: Box) -> bool:
    return box.form is Form.TEST or (box.form is Form.READING and box.kind.endswith("_is"))


def _level(box: Box) -> int:
    if box.form is not Form.OPERATOR:
        return COMPARISON if _is_test(box) else _ATOM
    return {"not": NOT, "negate": SIGN}.get(box.kind) or LEVELS[SYMBOLS[box.kind]]
