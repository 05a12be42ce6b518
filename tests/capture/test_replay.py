"""A run renders again to the same samples, however its threads were timed."""

import gc
import random
import threading
import time

import numpy as np
import pytest

import akpy
from akpy.capture.reader import Capture, read_capture
from akpy.engine.capturing.listening import start_listening
from akpy.model.events import Target, TargetKind
from akpy.profiler.replay import Replay
from benchmarks.endurance.game import Game
from benchmarks.endurance.project import SIGNALS, project_text
from tests.capture.runs import assert_replays_as_recorded, fields, replayed
from tests.engine.music import test_stress as music
from tests.engine.stress import render_without_director
from tests.rig import RATE, Wav, build_project, dc, hear, noise, open_engine, plateaus, play

LIVE = {"offline": False, "device": "none"}

GRAPHS = """
parameter heard { range = -48..0 }
switch_group din by heard { -48: quiet, -20: loud }
bus metered { meter { parameter = heard } }
sound tick "a.wav" { bus = metered }
switch answer by din { continuous = true, case quiet: "b.wav" { loop = forever }, case loud: nothing }
graph gun {
    input fire: trigger
    input gain = 0.5
    let echo = wall(nearest)
    wave("a.wav", start: fire, gain: gain / (1 + echo.distance))
    post_event(tick, trigger: fire)
}
event tick { play tick }
event answer { play answer }
event gun { play gun }
"""


def busy(seconds):
    """Hold the GIL as a game does, and at times let go of it."""
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        sum(range(20_000))
    time.sleep(0)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.akcap"


@pytest.mark.parametrize(("seed", "block_size", "is_live"), [(0, 256, False), (6, 384, True)])
def test_random_play_replays_exactly(tmp_path, path, seed, block_size, is_live):
    text = project_text(seed, "codec = pcm" if is_live else None)
    banks = build_project(tmp_path, text, **SIGNALS)
    options = {
        "seed": None,
        "channels": 2,
        "block_size": block_size,
        "max_voices": 12,
        **(LIVE if is_live else {}),
    }
    with open_engine(banks, capture=path, **options) as engine:
        recording = engine.record_output(tmp_path / "heard.wav")
        Game(engine, seed, (lambda frames: busy(frames / RATE / 2)) if is_live else engine.render).run(400)
    assert_replays_as_recorded(path, recording)


def test_live_music_replays_exactly(tmp_path, path):
    text = music.TEXT.replace("STORAGE", "codec = pcm").replace("SPEED", music.HURRIED)
    audio = {
        name: music.swell(frames)
        for name, frames in {"a": 24_000, "b": 15_000, "c": 36_000, "long": 3 * RATE}.items()
    }
    dice = random.Random(1)
    with open_engine(build_project(tmp_path, text, **audio), capture=path, **LIVE) as engine:
        recording = engine.record_output(tmp_path / "heard.wav")
        playing = engine.post_event("go", on_beat=id)
        engine.post_event("medley", at=RATE // 4)
        calls = [
            lambda: engine.set_state("mood", dice.choice(["calm", "tense", "dead"])),
            lambda: engine.set_switch("place", dice.choice(["forest", "cave"])),
            lambda: engine.set_rtpc("danger", dice.uniform(0, 100), over=0.2),
            lambda: engine.post_trigger("hit"),
            lambda: playing.seek(dice.random()),
            lambda: engine.post_event("pause"),
            playing.segment,
        ]
        for _ in range(100):
            dice.choice(calls)()
            engine.update()
            time.sleep(dice.choice([0, 0.005, 0.03]))
    assert_replays_as_recorded(path, recording)
    assert len(read_capture(path).table("music")) > 3


def test_graphs_meters_threads_and_dropped_objects_replay_exactly(tmp_path, path):
    banks = build_project(tmp_path, GRAPHS, a=noise(2000), b=noise(3000, seed=1) / 4)
    with akpy.Engine(banks, capture=path, block_size=384, **LIVE) as engine:
        recording, loaded = engine.record_output(tmp_path / "heard.wav"), []
        engine.load_bank("main", on_loaded=loaded.append)
        while not loaded:
            engine.update()
        engine.game_object().get_switch("din")
        engine.post_event("answer")
        gun = engine.post_event("gun", inputs={"gain": 0.8})
        madder = akpy.Madder(engine, lambda origin, *_: (abs(origin[0]), "brick"))
        other = threading.Timer(0.2, lambda: engine.game_object().post_event("tick"))
        other.start()
        for frame in range(60):
            engine.listener.set_position((frame / 20, 0, 0), front=(1, 0, frame))
            madder.update()
            if frame % 15 == 5:
                gun.set_input("fire")
                engine.game_object("passing").post_event("tick")
                engine.set_time_scale(frame / 30)
                gc.collect(0)
            if frame == 50:
                director = engine._core.director
                director.direct([(director.mutes.set, ([Target(TargetKind.OBJECT, "answer")], []))])
            engine.update()
            time.sleep(0.01)
        other.join()
    assert_replays_as_recorded(path, recording)
    assert ("passing",) in fields(read_capture(path), "object", "name", change="freed")


MIX = """
parameter p { range = 0..1 }
switch_group side { left, right }
sound a "a.wav"
sound b "b.wav"
event first { play a }
event second { play b }
"""


def capture_a_run(folder, path):
    banks = build_project(folder, MIX, a=dc(1000, 0.5), b=dc(1000, 0.25))
    with open_engine(banks, capture=path) as engine:
        heard = []
        for event in ("first", "second", "second", "first"):
            engine.set_rtpc("p", 1)
            engine.set_switch("side", "right")
            engine.note("lap", 1, event=event)
            heard.append(play(engine, 2048, event))
    return np.concatenate(heard)


def test_other_banks_give_a_new_mix_and_skip_what_is_gone(tmp_path, path):
    capture_a_run(tmp_path / "old", path)
    text = 'switch_group side { left }\nsound a "a.wav"\nevent first { play a }\nbank moved { first }'
    banks = build_project(tmp_path / "new", text, a=dc(500, 0.125))
    samples, replay = replayed(path, banks, capture_to=tmp_path / "new.akcap")
    expected = np.zeros(8192, np.float32)
    expected[:500] = expected[6144:6644] = 0.125
    assert np.array_equal(samples[:, 0], expected)
    assert replay.doubts == ["these banks are not the captured ones: Init, main; only the calls are replayed"]
    assert [warning.split(";")[0] for warning in replay.warnings] == [
        "load_bank is skipped: unknown bank 'main'",
        "set_rtpc is skipped: unknown parameter 'p'",
        "set_switch is skipped: unknown value of 'side', 'right'",
        "post_event is skipped: unknown event 'second'",
    ]
    again = read_capture(tmp_path / "new.akcap")
    assert fields(again, "voice", "frame playing", change="started") == [(0, 1), (6144, 4)]
    assert fields(again, "channel", "frame") == [(0,), (2048,), (4096,), (6144,)]


def test_other_audio_alone_counts_as_other_banks(tmp_path, path):
    capture_a_run(tmp_path, path)
    build_project(tmp_path, MIX, a=dc(1000, 0.1), b=dc(1000, 0.25))
    samples, replay = replayed(path)
    assert plateaus(samples[:, 0]) == [0.1, 0, 0.25, 0, 0.25, 0, 0.1, 0]
    assert replay.calls_only
    assert "not the captured ones: main;" in replay.doubts[0]


def test_a_cut_off_capture_replays_as_far_as_it_goes(tmp_path, path):
    with open_engine(build_project(tmp_path, MIX, a=noise(RATE), b=dc(10)), capture=path) as engine:
        heard = play(engine, 256 * 100, "first")
        engine._core.director.syncs.recorder.writer.flush()
        size = path.stat().st_size
        play(engine, 1000, "second")
    path.write_bytes(path.read_bytes()[: size + 9])
    samples, replay = replayed(path)
    assert np.array_equal(samples[:, 0], heard[: -RATE // 10])
    assert replay.doubts == [f"{path} ends at 0.5 s: the chunk at byte {size} is cut off"]


def test_sounds_that_end_just_before_the_cut_leave_the_replay_exact(tmp_path, path):
    banks = build_project(tmp_path, 'sound a "a.wav"\nevent go { play a }', a=noise(300))
    with open_engine(banks, capture=path) as engine:
        heard = np.concatenate([play(engine, 512) for _ in range(30)])
        engine._core.director.syncs.recorder.writer.flush()
        data = path.read_bytes()
    path.write_bytes(data)
    samples, replay = replayed(path)
    assert np.array_equal(samples[:, 0], heard[: -RATE // 10])
    assert replay.doubts == [f"{path} ends at 0.3 s: its engine was not closed"]


def test_a_hot_reload_is_named_and_the_calls_are_replayed(tmp_path, path):
    build_project(tmp_path, MIX, a=dc(1000, 0.5), b=dc(1000))
    project = tmp_path / "project"
    with akpy.Engine(project, offline=True, watch=True, channels=1, capture=path) as engine:
        engine.load_bank("main")
        play(engine, 2048, "first")
        (project / "test.ak").write_text(MIX.replace('"a.wav"', '"a.wav" { volume = -20 dB }'))
        deadline = time.monotonic() + 30
        while not engine.reloads and time.monotonic() < deadline:
            engine.update()
        play(engine, 2048, "first")
    samples, replay = replayed(path)
    assert plateaus(samples[:, 0]) == [0.05, 0, 0.05, 0]
    assert replay.doubts[0] == "there was a hot reload at 0.0 s; only the calls are replayed"


def test_a_project_that_has_changed_unseen_goes_over_to_the_calls(tmp_path, path):
    text = 'sequence s { "a.wav", "b.wav", continuous = true }\nevent go { play s }'
    build_project(tmp_path, text, a=dc(1000, 0.5), b=dc(1000, 0.25))
    with akpy.Engine(tmp_path / "project", offline=True, watch=True, channels=1, capture=path) as engine:
        engine.load_bank("main")
        play(engine, 4096), play(engine, 4096)
    (tmp_path / "project" / "test.ak").write_text('sound s "b.wav"\nevent go { play s }')
    samples, replay = replayed(path)
    assert plateaus(samples[:, 0]) == [0.25, 0, 0.25, 0]
    assert ["watched a project" in replay.doubts[0], "went another way" in replay.doubts[1]] == [True, True]


def test_a_watched_project_with_all_its_sources_in_subfolders_is_replayed(tmp_path, path):
    build_project(tmp_path / "game", 'sound s "a.wav"\nevent go { play s }', a=dc(1000, 0.5))
    (tmp_path / "sounds").mkdir()
    (tmp_path / "game" / "project").rename(tmp_path / "sounds" / "level")
    with akpy.Engine(tmp_path / "sounds", offline=True, watch=True, channels=1, capture=path) as engine:
        engine.load_bank("main")
        play(engine, 2048)
    assert plateaus(replayed(path)[0][:, 0]) == [0.5, 0]


def test_a_starved_stream_is_named(tmp_path, path):
    text = 'sound s "a.wav" { stream = true }\nevent go { play s }'
    with open_engine(
        build_project(tmp_path, text, a=Wav(noise(6 * RATE), subtype="PCM_16")), capture=path
    ) as engine:
        play(engine, 256)
        render_without_director(engine, 5 * RATE)
        hear(engine, 256)
    assert fields(read_capture(path), "stream", "sound change") == [("s", "opened"), ("s", "starved")]
    assert "a stream starved" in Replay(read_capture(path)).doubts[0]


def test_what_cannot_be_replayed_says_why(tmp_path, path):
    capture_a_run(tmp_path, path)
    with pytest.raises(akpy.AkError, match="are not there"):
        Replay(read_capture(path), tmp_path / "nowhere")
    with pytest.raises(akpy.AkError, match="give the new one another name"):
        Replay(read_capture(path), capture_to=path)
    with open_engine(tmp_path / "banks") as engine:
        start_listening(engine._core, (joined := Capture()).feed)
    with pytest.raises(akpy.AkError, match="began while the game ran"):
        Replay(joined)
