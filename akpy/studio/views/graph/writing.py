"""From an edited sheet to the few edits of its file: which boxes need a name, and where their lines go."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain, count
from pathlib import PurePosixPath

from akpy.dsl.graphs.ordering import in_order
from akpy.dsl.names import written
from akpy.studio.text import Edit
from akpy.studio.views.graph.phrases import Phrases, comments_in
from akpy.studio.views.graph.sheet import Box, Form, Sheet, Uses, Wire

INDENT = "    "

_NOUNS = {
    "add": "sum",
    "subtract": "difference",
    "multiply": "product",
    "divide": "ratio",
    "and": "both",
    "or": "either",
}
_REST_OF_LINE = re.compile(r"[^\S\n]*,?[^\S\n]*(#.*)?\n")


def stem_of(box: Box) -> str:
    """Return the word that the names which the editor gives to a box start with."""
    text = box.subject if box.form is Form.READING else _NOUNS.get(box.kind, box.kind)
    if box.kind == "wave" and box.subject:
        text = PurePosixPath(box.subject.strip('"')).stem
    stem = re.sub(r"\W+", "_", text or "").strip("_")[:40]
    return stem if stem.isidentifier() else box.form.value


def words_in(sheet: Sheet) -> set[str]:
    """Return the names that a new wire would clash with or hide."""
    words = {box.name for box in sheet.boxes if box.name and box.form is not Form.OUTPUT}
    words |= {(box.subject or "").split(" is ")[0].strip("`") for box in sheet.of_form(Form.READING)}
    return {word.lower() for word in words} | {"true", "false", "never"}


def settle(sheet: Sheet, reserved: set[str], acts: Callable[[Box], bool]) -> None:
    """Name the boxes that can no longer stand within another's text."""
    uses = sheet.uses()
    sheet.boxes = [
        box for box in sheet.boxes if box.form is not Form.READING or box.name or uses[box] or not box.was
    ]
    taken = words_in(sheet) | reserved
    for box in sheet.boxes:
        if any(isinstance(w := user.feeds[pin], Wire) and w.pin != box.bound for user, pin in uses[box]):
            box.bound = None
        if not (box.name or box.is_edge) and _needs_name(box, uses, acts):
            stem = stem_of(box)
            names = chain([stem] * (box.kind == "wave"), (f"{stem}_{number}" for number in count(1)))
            box.name = next(name for name in names if name.lower() not in taken)
            taken.add(box.name.lower())


def _needs_name(box: Box, uses: Uses, acts: Callable[[Box], bool]) -> bool:
    if not uses[box]:
        return not acts(box)
    if box.form is Form.READING:
        return False
    was_alone = box.statement is not None and box.was is not None and not box.was.name
    if len(uses[box]) > 1 or was_alone or box.form is Form.VALUE or (box.acts and not box.was):
        return True
    user, seen = box, set()
    while user not in seen and not user.name and len(uses[user]) == 1:
        seen.add(user)
        user = uses[user][0][0]
    return user is box


def statements_of(sheet: Sheet) -> list[Box]:
    uses = sheet.uses()
    return [box for box in sheet.boxes if box.name or not uses[box]]


def sources_of(box: Box) -> Iterable[Box]:
    """Yield the named boxes that the statement of a box mentions."""
    for _, wire in box.wires():
        yield from [wire.box] if wire.box.name else sources_of(wire.box)


class Lines:
    """Where a statement stands in its file."""

    def __init__(self, sheet: Sheet, box: Box) -> None:
        assert box.statement
        text, lines, line = sheet.document.text, sheet.document.lines, box.statement.first.line
        self.start, self.end = sheet.span(box.statement)
        self.line_start = sheet.document.offset(line, 1)
        self.indent = text[self.line_start : self.start]
        rest = _REST_OF_LINE.match(text, self.end)
        self.is_alone = bool(rest) and not self.indent.strip()
        self.line_end = rest.end() if rest else self.end
        self.remark = (rest and rest[1]) or ""
        while self.is_alone and lines[line - 2].lstrip().startswith("#"):
            line -= 1
        #: The start of the comments straight above it.
        self.top = sheet.document.offset(line, 1)
        self.heading = comments_in(text[self.top : self.line_start])


def edits_of(sheet: Sheet, moved: Iterable[Box] = (), elsewhere: str = "") -> list[Edit]:
    """The statements of `moved` take the comments above them along, into the new text `elsewhere`."""
    text, phrases, gone = sheet.document.text, Phrases(sheet), set(moved)
    standing = {box: phrases.statement(box) for box in statements_of(sheet)}
    before, after = _places(sheet, list(standing), gone)
    if not sheet.roots:
        return _into_empty(sheet, [standing[box] for box in after[None]])
    spare = Counter(comments_in("\n".join([*standing.values(), elsewhere])))
    edits: list[Edit] = []
    rescued: list[str] = []
    for box in sheet.roots:
        at, own = Lines(sheet, box), standing.get(box)
        start, end = at.start, at.end
        if at.is_alone and own is None:
            start, end = at.top if box in gone else at.line_start, at.line_end
        held = Counter(comments_in(text[start:end]))
        lost = list((held - spare).elements())
        spare -= held
        above, below = ([standing[each] for each in side.get(box, ())] for side in (before, after))
        if at.is_alone:
            edits += [
                Edit(at.top, at.top, _as_lines(above, at.indent)),
                Edit(min(start, at.line_start), min(start, at.line_start), _as_lines(lost, at.indent)),
                Edit(start, end, own or ""),
                Edit(at.line_end, at.line_end, _as_lines(below, at.indent)),
            ]
            continue
        rescued += lost
        new = ", ".join([*above, *([own] if own else []), *below])
        if not new and (comma := re.compile(r"[^\S\n]*,[^\S\n]*").match(text, end)):
            end = comma.end()
        elif not new and (comma := re.search(r",[^\S\n]*$", at.indent)):
            start = max(at.line_start + comma.start(), *(edit.end for edit in edits), 0)
        edits.append(Edit(start, end, new))
    top = sheet.document.offset(sheet.items[-1].first.line, 1)
    edits.append(Edit(top, top, _as_lines(rescued, "")))
    return [edit for edit in edits if text[edit.start : edit.end] != edit.text]


def _as_lines(texts: Iterable[str], indent: str) -> str:
    return "".join(f"{indent}{text}\n" for text in texts)


Places = dict[Box | None, list[Box]]


def _places(sheet: Sheet, standing: list[Box], gone: set[Box]) -> tuple[Places, Places]:
    """Put each new statement before the first that uses it, or else after the last of its like."""
    before: Places = {}
    after: Places = {None: []}
    new = [box for box in standing if not box.statement]
    placed: set[Box] = set()

    def with_sources(boxes: Iterable[Box]) -> list[Box]:
        def waiting(box: Box) -> Iterable[tuple[Box, None]]:
            return ((each, None) for each in sources_of(box) if each in new and each not in placed)

        found = [box for box in in_order(boxes, waiting, lambda *_: None) if box in new and box not in placed]
        placed.update(found)
        return found

    def put(box: Box, like: list[Box]) -> None:
        side, anchor = (
            (after, like[-1]) if like else (before, sheet.roots[0]) if sheet.roots else (after, None)
        )
        side.setdefault(anchor, []).extend(with_sources([box]))

    for box in new:
        if box.form is Form.INPUT:
            put(box, [each for each in sheet.roots if each.form is Form.INPUT])
    for root in sheet.roots:
        if root in standing:
            before.setdefault(root, []).extend(with_sources([root]))
    skipped = {Form.DONE: (), Form.OUTPUT: (Form.DONE,)}
    for box in new:
        later = skipped.get(box.form, (Form.OUTPUT, Form.DONE))
        outputs = [each for each in sheet.roots if each.form is box.form is Form.OUTPUT]
        like = [each for each in sheet.roots if each in gone] or outputs
        put(box, like or [each for each in sheet.roots if each.form not in later])
    return before, after


def _into_empty(sheet: Sheet, statements: list[str]) -> list[Edit]:
    document, head = sheet.document, sheet.items[-1].head
    indent = re.split(r"\S", document.lines[head[0].line - 1])[0]
    lines, end = _as_lines(statements, indent + INDENT), document.span(head[-1])[1]
    if sheet.items[-1].block is None:
        return [Edit(end, end, f" {{\n{lines}{indent}}}")]
    close = closing_brace(document.text, end)
    start = len(document.text[:close].rstrip(" \t"))
    return [Edit(start, close, ("" if document.text[start - 1] == "\n" else "\n") + lines + indent)]


def closing_brace(text: str, start: int) -> int:
    """Return where the first block after `start` closes, or the end of the text."""
    depth = 0
    for match in re.compile(r'"[^"\n]*"|`[^`\n]*`|#.*|[{}]').finditer(text, start):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if match[0] == "}" and not depth:
            return match.start()
    return len(text)


def new_graph(name: str, lines: Iterable[str]) -> str:
    return f"graph {written(name)} {{\n{_as_lines(lines, INDENT)}}}\n"
