"""docs/limits.md has the code's numbers, and past each comes a refusal."""

import logging
import pkgutil
import re

import numpy as np
import pytest

import akpy
from tests.dsl.projects import load, only
from tests.rig import hear
from tests.shared import ROOT

#: In the order of the page.
CONSTANTS = """
dsl.source:MAX_SOURCE_BYTES dsl.names:MAX_NAME_LENGTH dsl.braces:MAX_NESTING model.objects:MAX_DEPTH
dsl.disk:MAX_GLOBBED_FILES dsl.kinds.switches:MAX_GROUPS model.effects:MAX_EFFECTS model.objects:MAX_AT_ONCE
model.events:MAX_SOUNDS_OF_A_POST model.events:MAX_ACTIONS model.events:MAX_POST_DEPTH
dsl.graphs.statements:MAX_NESTING dsl.graphs.expressions:MAX_DEPTH model.graphs:MAX_NODES
model.graphs:MAX_COPIED_NODES
bank.audio.recording:MAX_AUDIO_BYTES model.media:MAX_CHANNELS bank.audio.recording:MAX_SOURCE_RATE
bank.audio.recording:MAX_PARTS
bank.container:MAX_HEAD_BYTES bank.container:MAX_CHUNKS bank.media:MAX_DECODED_BYTES
bank.rules.mixing:MAX_BUS_DEPTH
capture.reader:MAX_CAPTURE_BYTES capture.chunks:MAX_COMPRESSED_BYTES
wwise.importer.markup:MAX_FILE_BYTES wwise.importer.markup:MAX_TAGS wwise.importer.markup:MAX_DEPTH
wwise.importer.project:MAX_OBJECT_DEPTH
engine.commands:MAX_WAITING engine.director:MAX_GAME_OBJECTS engine.tracks:MAX_PLANNED_FOR_A_POST
engine.tracks:MAX_PLANNED engine.graphs.programs:_MOST_CHOICES
"""

REFUSALS = {
    "a large text": "this file is over 16 MiB",
    "deep braces": "nest too deeply",
    "deep objects": "objects nest more than 64 deep",
    "a wide blend": "starts 8192 sounds at once",
    "a wide event": "'go' starts 409600 sounds",
    "many actions": "actions, with those of the events that it posts",
    "deep posts": "post each other more than 64 deep",
    "deep expressions": "too long or too deep",
    "a large graph": "more than 4,096 nodes",
    "a large audio file": '"a.wav" holds more than 2 GiB',
    "a long compressed file": "holds more than 2 GiB",
    "many chunks": "more than 10,000 chunks",
    "many markers": "more than 10,000 markers",
    "many damaged pages": "more than 10,000 damaged pages",
    "a large bank head": "over 64 MiB besides its audio",
    "many bank chunks": "more than 256 chunks",
    "deep JSON": "not valid JSON",
    "deep buses": "'b128' nests too deeply",
    "a bank that unpacks hugely": "decodes over 4 GiB",
    "a large section": "unpacks to more than 16 MiB",
    "a large capture": "unpacks to over 2 GiB",
    "overlapping arrays": "arrays overlap",
    "a large work unit": "unit.wwu is over 256 MiB",
    "many tags": "over 4,000,000 XML tags",
    "deep XML": "nested more than 400 deep",
    "deep Wwise objects": "nested more than 100 deep",
}

#: Reaching these takes seconds. The benchmark does that, and the tests below lower the limits.
SLOW = {
    "many globs",
    "many copied nodes",
    "many commands",
    "many game objects",
    "many posts",
    "a swarm of containers",
}

LOOP = 'sound a "a.wav" { loop = forever }\nevent go { play a }\nevent halt { stop a }'
LEVEL = np.full(480, 1 / 64)


def test_the_page_has_the_numbers_of_the_code():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\|[^|]+\| ([\d,]+) ?(MiB|GiB|) \|", page, re.MULTILINE)
    stated = [int(number.replace(",", "")) << {"": 0, "MiB": 20, "GiB": 30}[unit] for number, unit in cells]
    assert stated == [pkgutil.resolve_name(f"akpy.{name}") for name in CONSTANTS.split()]


def test_past_each_limit_comes_a_refusal_within_the_caps():
    pytest.importorskip("resource")
    from benchmarks.limits import CASES, refusals

    assert CASES.keys() == REFUSALS.keys() | SLOW
    messages = {case: message for case, (message, _) in refusals(REFUSALS).items()}
    assert {case: messages[case] for case, words in REFUSALS.items() if words not in messages[case]} == {}


def test_globs_that_stand_for_too_many_sounds_give_one_error(tmp_path, monkeypatch):
    monkeypatch.setattr("akpy.dsl.disk.MAX_GLOBBED_FILES", 6)
    error = only(load(tmp_path, "".join(f'random r{n} {{ "*.wav" }}\n' for n in range(5))))
    assert error.place.line == 3 and "globs stand for more than 6 sounds" in error.message


def test_graphs_that_copy_too_many_nodes_give_one_error(tmp_path, monkeypatch):
    monkeypatch.setattr("akpy.dsl.graphs.expressions.MAX_COPIED_NODES", 2)
    users = "".join(f"graph g{n} {{ output v = one() }}\n" for n in range(5))
    error = only(load(tmp_path, users + "graph one { output v = sine_lfo(frequency: 1 Hz) }"))
    assert error.place.line == 3 and "copy more than 2 nodes" in error.message


@pytest.fixture
def short_queue(monkeypatch):
    for module in "commands", "core", "objects":
        monkeypatch.setattr(f"akpy.engine.{module}.MAX_WAITING", 3)


def test_a_full_queue_raises_and_keeps_what_it_has(make_engine, short_queue):
    engine = make_engine(LOOP, a=LEVEL)
    for _ in range(3):
        engine.post_event("go")
    for call in engine.stop_all, lambda: engine.post_event("go"):
        with pytest.raises(akpy.AkError, match=r"3 commands are waiting.*update\(\)"):
            call()
    assert hear(engine, 100) == pytest.approx(3 / 64, abs=1e-4)


def test_a_full_queue_tells_a_shipped_game_once_and_ends_its_posts(make_engine, short_queue):
    errors, ends = [], []
    engine = make_engine(LOOP, a=LEVEL, on_error=errors.append)
    posts = [engine.post_event("go", on_end=ends.append) for _ in range(5)]
    engine.stop_all()
    engine.update()
    assert [post.done for post in posts] == [False] * 3 + [True] * 2
    assert (len(errors), len(ends)) == (1, 2)


def test_a_full_queue_does_not_leave_an_unloaded_bank_playing(make_engine, short_queue):
    engine = make_engine(LOOP, a=LEVEL, on_error=id)
    posts = [engine.post_event("go") for _ in range(3)]
    engine.unload_bank("main")
    assert not hear(engine, 2000)[-100:].any() and all(post.done for post in posts)


def test_dropping_a_game_object_makes_room_for_another(make_engine, monkeypatch):
    monkeypatch.setattr("akpy.engine.director.MAX_GAME_OBJECTS", 4)
    engine = make_engine(LOOP, a=LEVEL)
    objects = [engine.game_object() for _ in range(3)]
    with pytest.raises(akpy.AkError, match="4 game objects already"):
        engine.game_object()
    objects.pop()
    assert engine.game_object("new").name == "new"


def test_too_many_posts_end_at_once_and_a_stop_still_works(make_engine, monkeypatch, caplog):
    monkeypatch.setattr("akpy.engine.actions.MAX_PLANNED_FOR_A_POST", 4)
    engine, ends = make_engine(LOOP, a=LEVEL), []
    with caplog.at_level(logging.ERROR, "akpy"):
        for _ in range(9):
            engine.post_event("go", on_end=ends.append)
        assert hear(engine, 100) == pytest.approx(4 / 64, abs=1e-4)
    assert len(ends) == 5 and ["no more are started" in each.message for each in caplog.records] == [True]
    engine.post_event("halt")
    assert not hear(engine, 2000)[-100:].any() and len(ends) == 9


@pytest.mark.parametrize("most", [30, 300])
def test_containers_that_multiply_are_stopped_and_other_sound_goes_on(make_engine, monkeypatch, most):
    for module in "tracks", "containers":
        monkeypatch.setattr(f"akpy.engine.{module}.MAX_PLANNED", most)
    swarm = 'sequence x0 { "b.wav", continuous = true, loop = forever }\nevent swarm { play x4 }\n'
    swarm += "".join(f"blend x{n + 1} {{ x{n}, x{n} }}\n" for n in range(4))
    errors = []
    engine = make_engine(swarm + LOOP, a=LEVEL, b=LEVEL, on_error=errors.append)
    engine.post_event("go")
    post = engine.post_event("swarm")
    assert hear(engine, 2000)[-100:] == pytest.approx(1 / 64, abs=1e-4)
    assert post.done and ["no more are started" in str(error) for error in errors] == [True]
    assert len(engine._core.director.stage.subjects) == 1
