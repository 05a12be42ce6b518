"""Random edits keep comments, leave other lines alone, and give the graph that was meant."""

import random
from collections import Counter

import pytest

from akpy.model.errors import AkError
from akpy.model.graphs import Constant, Type
from akpy.studio.views.graph.phrases import comments_in
from akpy.studio.views.graph.sheet import Form, Wire

HEAD = """\
# The top of the file.
parameter speed
state_group mood { calm, tense }
event bang { play g }
graph gust { input hz = 400 Hz, input kick: trigger, output air = noise() * hz, output n = counter(kick) }
"""
LAID_OUT = """\
# About g.
graph g {
    volume = -3 dB   # a property
    input level = 0.5  # of the body
    input fire: trigger

    # The clock.
    let shot   =   timer( 100ms , stop: on_stop )
    let hushed = timer(8 s, fire, repeat: false).is_running  # bound to one pin
    let heat = delay(heat) * 0.9 + select(fire, 0.1, 0)
    let `two words` = (level + 1) * -(speed / 100) -
        2 * heat  # goes on
    let body = wave("a.wav",  # the file
                    start: shot,  # each round
                    gain: min(`two words`, 1),
                    enabled: not(hushed) and mood is not tense)
    let fall = curve(distance_to_listener) {
        0 m: 0 dB log1  # near
        20 m: -12 dB
    }
    wave("a.wav", gate(shot, wall(left).material is not metal), gain: db_to_linear(fall)), probe(heat)
    output(gust(300 Hz, shot))  # a graph as a node
    output loud = level
    done when body.all_voices_done  # the end
    # The last word.
}
"""
ONE_LINE = (
    'graph g { input x = 1, let a = x * 2, wave("a.wav", gain: a + a), done when time > 1 s }  # brief\n'
)
TAIL = "\n# The bottom.\nevent other { stop g }\n"

KINDS = [
    *[(kind, []) for kind in ("add", "subtract", "multiply", "negate", "not", "and", "or", "less", "select")],
    *[
        (kind, [])
        for kind in ("timer", "delay", "curve", "gust", "time", "noise", "let", "done when", "output:")
    ],
    ("wave", ["a.wav"]),
    ("probe", ["seen"]),
    ("post_event", ["bang"]),
    ("is", ["wood"]),
    ("parameter", ["speed"]),
    ("state_is", ["mood", "calm"]),
    ("input:", ["trigger"]),
    ("input:", ["number"]),
]


def change(draw, editor, number):
    """Make one change, and return its name and the boxes that it names."""
    boxes = editor.sheet.boxes
    box, other = draw.choice(boxes), draw.choice(boxes)
    pin = draw.choice(box.signature.inputs) if box.signature.inputs else None
    name = draw.choice(
        ["add"] * 2 + ["wire"] * 12 + ["unwire", "constant", "rename", "delete", "collapse", "points"]
    )
    if name == "add":
        return name, [editor.add(*draw.choice(KINDS))]
    if name == "wire" and pin and other.signature.outputs:
        editor.wire(other, draw.choice(other.signature.outputs).name, box, pin.name)
    elif name == "unwire" and pin:
        editor.unwire(box, pin.name)
    elif name == "constant" and pin and pin.type is Type.NUMBER:
        editor.set_constant(box, pin.name, draw.choice(["3", "-0.25", ""]))
    elif name == "rename":
        editor.rename(box, draw.choice([f"n{number}", f"name {number}", "not"]))
    elif name == "delete" and len(boxes) > 8:
        editor.delete([box])
    elif name == "collapse":
        chosen = draw.sample(boxes, min(4, len(boxes)))
        editor.collapse(chosen, f"part{number}")
        return name, chosen
    elif name == "points" and (curves := [each for each in boxes if each.points]):
        box = draw.choice(curves)
        editor.set_points(box, [(str(x), "1", "") for x in range(draw.randint(1, 4))])
    else:
        raise AkError("nothing to do")
    return name, [box, other] if name == "wire" else [box]


def meaning(sheet):
    """Each statement as nested tuples, whatever its spacing, brackets and order of arguments."""

    def of_box(box):
        feeds = sorted((pin, of_feed(feed)) for pin, feed in box.feeds.items())
        return repr((box.form, box.kind, box.name, box.subject, box.points, feeds))

    def of_feed(feed):
        return f"{feed.box.name or of_box(feed.box)}.{feed.pin}" if isinstance(feed, Wire) else feed

    uses = sheet.uses()
    return sorted(of_box(box) for box in sheet.boxes if box.name or not uses[box])


def effects(graph):
    """What the compiled graph does, without the names of its nodes."""

    def of_source(source, depth):
        if isinstance(source, Constant):
            return source
        return (source.pin, of_node(graph.nodes[source.node], depth - 1)) if depth else None

    def of_node(node, depth):
        subject = [name.rpartition("`")[2] for name in node.subject]
        return (
            node.kind,
            subject,
            node.points,
            [(e.pin, of_source(e.source, depth)) for e in node.connections],
        )

    acting = [
        of_node(node, 7) for node in graph.nodes if node.kind in ("wave", "probe", "output", "post_event")
    ]
    edges = [of_source(source, 7) for source in (graph.done, *(e.source for e in graph.outputs)) if source]
    return sorted(map(repr, acting)), edges


def lines_left_alone(sheet, named):
    """The lines of all statements but those that hold a named box, take a wire from one, or share a line."""
    near = set(named)
    for box in sheet.roots + sheet.boxes:
        feeds = [feed.box for feed in (box.was.feeds.values() if box.was else ()) if isinstance(feed, Wire)]
        near |= {box} if set(feeds) & set(named) else set()
    parts = [box.statement or box.origin for box in near if box.was]
    busy, heading = set(), sheet.items[-1].first.line
    for root in sheet.roots:
        lines = range(root.statement.first.line, root.statement.last.line + 1)
        is_shared = (
            sum(each.statement.first.line == lines[0] for each in sheet.roots) > 1 or lines[0] == heading
        )
        if is_shared or any(part.first.line in lines for part in parts):
            busy.update(lines)
    stored = sheet.document.data.splitlines(keepends=True)
    return [line for number, line in enumerate(stored, 1) if number not in busy]


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_change_only_what_they_must(desk, seed):
    draw, text = random.Random(seed), HEAD + (LAID_OUT if seed % 3 else ONE_LINE) + TAIL
    project = desk(text.replace("\n", "\r\n") if seed % 2 else text)
    assert project.errors == []
    done = Counter()
    while done.total() < 25:
        editor, before, compiled = project.editor(), project.document, project.library.graphs["g"]
        try:
            name, named = change(draw, editor, done.total())
        except AkError:
            continue
        done[name] += 1
        text = project.save(editor)
        story = f"{name} {[box.kind for box in named]}\n{before.text}\n{text}"

        assert Counter(comments_in(text)) == Counter(comments_in(before.text)), story
        assert meaning(project.library.sheet("g")) == meaning(editor.sheet), story
        assert not project.library.sheet("g").of_form(Form.BROKEN), story
        if name in ("wire", "add", "rename", "collapse"):
            assert project.errors == [], story
        if name in ("rename", "collapse") and not any(box.is_edge for box in named):
            assert effects(project.library.graphs["g"]) == effects(compiled), story
        if name != "collapse":
            remaining = iter(project.document.data.splitlines(keepends=True))
            assert all(line in remaining for line in lines_left_alone(editor.sheet, named)), story
        if project.errors:
            project.load(before.data)
    assert done["wire"] > 3
