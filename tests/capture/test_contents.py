"""What an engine writes into its capture."""

import gc
import json
import logging
import math

import numpy as np
import pytest

import akpy
import playdead
from akpy.capture.reader import Capture, read_capture
from akpy.engine.capturing.listening import start_listening, stop_listening
from tests.capture.runs import fields
from tests.cli import command
from tests.rig import RATE, Wav, build_project, dc, hear, noise, play

SYNCS = """
switch_group ground { grass, metal, water }
state_group mood { calm, tense, transition = 500 ms }
parameter wet { range = 0..1 }
"""
GO = 'sound a "a.wav"\nevent go { play a }'


@pytest.fixture
def run(make_engine, tmp_path):
    """Give `run(text, ...)`, which returns an engine and a function that closes it and reads its capture."""

    def begin(text, **keywords):
        engine = make_engine(SYNCS + text, capture=tmp_path / "run.akcap", **keywords)
        return engine, lambda: engine.close() or read_capture(tmp_path / "run.akcap")

    return begin


def test_calls_are_written_at_their_commit_with_their_arguments(run):
    engine, finish = run('sound a "a.wav"\nevent go { play a, set mood = tense, set wet = 1 }', a=dc(9000))
    boy = engine.game_object("boy")
    boy.set_position((1, 2, 3))
    engine.render(512)
    boy.set_switch("GROUND", "metal")
    boy.set_rtpc("wet", 7, over=0.5)
    boy.post_event("go", at=600).stop(0.25)
    hear(engine, 256)
    engine.suspend()
    capture = finish()
    assert fields(capture, "call", "frame call object playing name text x y") == [
        (0, "load_bank", 0, 0, "main", "", 0, 0),
        (512, "set_position", 2, 0, "", "", 1, 2),
        (512, "set_switch", 2, 0, "ground", "metal", 0, 0),
        (512, "set_rtpc", 2, 0, "wet", "", 7, 0.5),
        (512, "post_event", 2, 1, "go", "", 600, 0),
        (512, "stop", 0, 1, "", "", 0.25, 0),
        (768, "suspend", 0, 0, "", "", 0, 0),
    ]
    assert fields(capture, "object", "object name") == [(1, "default"), (2, "boy")]
    assert fields(capture, "parameter", "frame object value seconds") == [(512, 2, 1, 0.5), (600, 2, 1, 0)]
    assert fields(capture, "switch", "object group value") == [(2, "ground", "metal")]
    assert fields(capture, "state", "frame value seconds") == [(600, "tense", 0.5)]


@pytest.mark.parametrize("manner", ["", "continuous = true"])
def test_a_choice_has_the_values_that_were_read_and_the_picks(run, manner):
    text = f"""
    switch step by ground / mood {{ {manner}\ncase metal / any: sequence feet {{ "a.wav", "b.wav" }} }}
    event go {{ play step }}"""
    engine, finish = run(text, a=dc(100), b=dc(100))
    engine.set_switch("ground", "metal")
    play(engine, 256), play(engine, 256)
    capture = finish()
    assert json.loads(capture.rows("choice", playing=2)[0]["why"]) == [
        {"object": "step", "kind": "switch", "reads": {"ground": "metal", "mood": "calm"}},
        {"object": "feet", "kind": "sequence", "pick": 2, "of": 2},
        {"object": "b.wav", "kind": "sound"},
    ]
    started = fields(capture, "voice", "playing sound path", change="started")
    assert started == fields(capture, "choice", "playing sound path")


def test_each_silence_has_its_reason(run):
    text = """
    sound a "a.wav"
    switch step by ground { case grass: nothing }
    switch bed by ground { continuous = true, case grass: a }
    event cool { play a, cooldown = 1 s }
    event one { play a, limit = 1 }
    event rare { play a { probability = 0 % } }
    event late { play a { delay = 1 s } }
    event step { play step }
    event bed { play bed }"""
    engine, finish = run(text, a=dc(600))
    for event in ("cool", "cool", "one", "one", "rare", "step"):
        engine.post_event(event)
    late = engine.post_event("late")
    hear(engine, 256)
    engine.set_switch("ground", "water")
    play(engine, 256, "step"), play(engine, 256, "bed")
    late.stop()
    hear(engine, 1024)
    assert fields(finish(), "silence", "playing subject reason") == [
        (2, "cool", "cooldown"),
        (4, "one", "event limit"),
        (5, "a", "probability"),
        (6, "step", "nothing"),
        (8, "step", "no case"),
        (9, "bed", "no case"),
        (7, "a", "cancelled"),
    ]


def test_voices_say_why_they_are_not_heard(run):
    text = """
    attenuation near { volume by distance { 0 m: 0 dB, 10 m: -96 dB } }
    bus sfx { volume = -6 dB }
    sound hum "a.wav" { loop = forever, limit = 1, attenuation = near, volume = -3 dB, bus = sfx }
    event go { play hum }"""
    engine, finish = run(text, a=dc(600))
    fan = engine.game_object("fan")
    fan.post_event("go")
    for x in (0, 50, 0):
        fan.set_position((x, 0, 0))
        hear(engine, 2560)
    play(engine, 2560)
    capture = finish()
    assert fields(capture, "voice", "change reason limit", playing=1, object=2, sound="hum", bus="sfx") == [
        ("started", "", ""),
        ("virtual", "threshold", ""),
        ("real", "", ""),
        ("stolen", "limit", "hum"),
        ("ended", "stop", ""),
    ]
    start, virtual, *_ = fields(capture, "voice", "level own_level bus_level distance", playing=1)
    assert start == pytest.approx((-9, -3, -6, 0), abs=0.01)
    assert virtual[3] == 50
    assert capture.table("level", end=2560, bus="sfx")["peak"].max() == pytest.approx(
        0.5 * 10 ** (-9 / 20), 0.01
    )
    assert capture.table("status")["stolen_voices"][-1] == 1


def test_a_transition_of_music_says_when_it_is_due(run):
    text = """
    segment slow "a.wav" { tempo = 240 bpm }
    segment fast "a.wav"
    music_switch score by mood { case calm: slow, case tense: fast, transition any -> any { at = next_bar } }
    event go { play score }"""
    engine, finish = run(text, a=dc(2 * RATE))
    play(engine, 2560)
    engine.set_state("mood", "tense")
    hear(engine, RATE)
    capture = finish()
    assert fields(capture, "music", "frame source destination due rule") == [
        (0, "", "slow", 0, ""),
        (2560, "slow", "fast", RATE, "at next_bar"),
    ]
    assert json.loads(capture.rows("choice")[-1]["why"])[0]["reads"] == {"mood": "tense"}


def test_probes_are_written_as_they_change(run):
    engine, finish = run(
        'graph g { probe("twice", wet * 2), wave("a.wav", start: on_start) }\nevent go { play g }', a=dc(RATE)
    )
    engine.post_event("go")
    for wet in (0.25, 0.25, 0.5):
        engine.set_rtpc("wet", wet)
        hear(engine, RATE // 10)
    assert fields(finish(), "probe", "playing graph name value") == [
        (1, "g", "twice", 0.5),
        (1, "g", "twice", 1),
    ]


def test_banks_list_their_sounds(run):
    text = 'sound a "a.wav" { stream = true }\nrandom r { "b.wav" }\nevent go { play a, play r }'
    engine, finish = run(text, a=Wav(noise(RATE, 2), subtype="PCM_16"), b=dc(RATE // 2))
    engine.unload_bank("main")
    engine.update()
    capture = finish()
    assert fields(capture, "bank", "bank change") == [
        ("Init", "loaded"),
        ("main", "loaded"),
        ("main", "unloaded"),
    ]
    assert sorted(fields(capture, "sound", "sound seconds channels bytes is_streamed")) == [
        ("a", 1, 2, 4 * RATE, True),
        ("b.wav", 0.5, 1, 2 * RATE, False),
    ]


def test_an_error_that_repeats_is_written_once_a_second(run):
    engine, finish = run(GO, a=dc(10), on_error=id)
    for _ in range(15):
        play(engine, RATE // 10, "gp")
    assert (
        fields(finish(), "message", "severity text") == [("error", "unknown event 'gp'; use one of 'go'")] * 2
    )


def test_the_game_has_channels_of_its_own(run):
    engine, finish = run(GO, a=dc(10))
    hear(engine, 256)
    engine.note("health", np.float32(0.5), at=100, hits=(hits := [1]), boss=np.True_)
    hits.append(2)
    engine.note("level", "yard")
    capture = finish()
    engine.note("late")
    health, level = fields(capture, "channel", "frame channel details value")
    assert health == (100, "health", {"hits": "[1]", "boss": True}, 0.5)
    assert (level[:3], math.isnan(level[3])) == ((256, "level", {"value": "yard"}), True)


def test_a_voice_writes_steps_breaths_phases_and_clamps(run):
    text = 'switch_group v_direction { inhale, exhale }\nsound a "a.wav"\nevent v { play a }'
    (engine, finish), breaths = run(text, a=dc(RATE // 4)), []
    voice = playdead.VoiceSequencer(engine.game_object("boy"), "v", on_breath=breaths.append)
    voice.start()
    voice.intensity_clamp = voice.intensity_clamp = 20, 60
    for frame in range(200):
        if frame % 20 == 0:
            voice.footstep("left" if frame % 40 else "right", "run")
        voice.update(1 / 60)
        hear(engine, 800)
    capture = finish()
    assert fields(capture, "channel", "details", channel="clamp") == [
        ({"who": "boy", "low": 20, "high": 60},)
    ]
    assert [row["details"]["foot"] for row in capture.rows("channel", channel="step")] == [
        "right",
        "left",
    ] * 5
    assert fields(capture, "channel", "frame value", channel="breath") == [
        (b.frame, b.intensity) for b in breaths
    ]
    phases = capture.table("channel", channel="phase")["value"]
    assert (len(breaths) > 4, len(phases) > 4, np.abs(phases).max() <= 0.5) == (True, True, True)


@pytest.mark.parametrize("has_file", [False, True])
def test_someone_who_joins_late_learns_how_things_stand(make_engine, tmp_path, has_file):
    text = SYNCS + 'sound hum "a.wav" { loop = forever }\nevent go { play hum }'
    engine = make_engine(text, a=dc(600), capture=tmp_path / "run.akcap" if has_file else None)
    boy = engine.game_object("boy")
    boy.set_switch("ground", "metal"), boy.set_rtpc("wet", 0.5), engine.set_state("mood", "tense")
    first = boy.post_event("go")
    hear(engine, 2560)
    received = []
    start_listening(engine._core, received.append)
    hear(engine, 2560)
    first.stop()
    play(engine, 2560)
    engine._core.director.syncs.recorder.writer.flush()
    stop_listening(engine._core, received.append)
    assert (engine._core.director.syncs.recorder is not None) == has_file
    (capture := Capture()).feed(b"".join(received))
    assert fields(capture, "object", "object name") == [(1, "default"), (2, "boy")]
    assert fields(capture, "switch", "object value") + fields(capture, "state", "value") == [
        (2, "metal"),
        ("tense",),
    ]
    assert fields(capture, "parameter", "object name value") == [(2, "wet", 0.5)]
    assert fields(capture, "choice", "playing sound") == [(1, "hum"), (2, "hum")]
    assert fields(capture, "sound", "sound") == [("hum",)]
    voices = fields(capture, "voice", "playing object sound change")
    assert sorted(each for each in voices if each[3] != "real") == [
        (1, 2, "hum", "ended"),
        (1, 2, "hum", "started"),
        (2, 1, "hum", "started"),
    ]


def test_a_capture_changes_no_sample_and_keeps_no_engine_alive(tmp_path):
    banks, heard = build_project(tmp_path, GO, a=noise(RATE)), []
    for path in (None, tmp_path / "run.akcap"):
        engine = akpy.Engine(banks, offline=True, capture=path)
        engine.load_bank("main")
        heard.append(play(engine, RATE))
    del engine
    gc.collect()
    assert np.array_equal(*heard)
    assert read_capture(tmp_path / "run.akcap").is_whole


def test_a_file_that_cannot_be_written_is_refused(make_engine, tmp_path):
    with pytest.raises(akpy.AkError, match=r"run\.akcap cannot be written: No such file"):
        make_engine(GO, a=dc(10), capture=tmp_path / "nowhere" / "run.akcap")


@pytest.mark.parametrize("plays", [3, 0])
def test_a_full_disk_is_reported_once_even_at_the_close_and_the_game_plays_on(run, caplog, plays):
    engine, _ = run(GO, a=dc(256))
    writer = engine._core.director.syncs.recorder.writer

    class Full:
        close = writer._file.close

        def write(self, data):
            raise OSError(28, "No space left on device")

    writer._file = Full()
    for _ in range(plays):
        assert play(engine, 512)[0] == 0.5
        writer.flush()
    engine.close()
    [error] = [record.message for record in caplog.records if record.levelno == logging.ERROR]
    assert error.endswith("run.akcap ends here: No space left on device")


def test_play_writes_a_capture(tmp_path, capsys):
    banks = build_project(tmp_path, 'sound a "a.wav"\nevent go { play a }', a=dc(600))
    path = tmp_path / "run.akcap"
    assert command.akpy(capsys, "play", banks, "a", "--out", tmp_path / "a.wav", "--capture", path)[0] == 0
    assert fields(read_capture(path), "voice", "sound change") == [("a", "started"), ("a", "ended")]
