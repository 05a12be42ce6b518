import math
import threading

import pytest

import akpy
from tests.rig import Wav, dc, hear, play, steps

MARKED = Wav(dc(4800), markers=[(0, "first"), (1000, "early"), (3001, "late")])


def sound(properties=""):
    return f'sound s "s.wav" {{ {properties} }}\nevent go {{ play s }}'


@pytest.mark.parametrize("block_size", [64, 1024])
@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ("", [(0, "first"), (1000, "early"), (3001, "late")]),
        ("volume = -96 dB", [(0, "first"), (1000, "early"), (3001, "late")]),
        ("pitch = 12 st", [(0, "first"), (500, "early"), (1501, "late")]),
        ("pitch = -12 st", [(0, "first"), (2000, "early"), (6002, "late")]),
        ("trim = 10 ms .. 50 ms", [(520, "early")]),
        ("start_offset = 30 ms", [(1561, "late")]),
        ("loop = 2, trim_end = 50 ms", [(0, "first"), (1000, "early"), (2400, "first"), (3400, "early")]),
        (
            "loop = 2, loop_region = 10 ms .. 30 ms",
            [(0, "first"), (1000, "early"), (1960, "early"), (3961, "late")],
        ),
        (
            "loop = 2, loop_region = 10 ms .. 25 ms, loop_crossfade = 5 ms",
            [(0, "first"), (1000, "early"), (1720, "early"), (3721, "late")],
        ),
    ],
)
def test_markers_come_with_the_frame_on_which_they_are_heard(make_engine, properties, expected, block_size):
    markers = []
    play(
        make_engine(sound(properties), s=MARKED, block_size=block_size),
        10_000,
        at=77,
        on_marker=markers.append,
    )
    assert [(marker.frame - 77, marker.name) for marker in markers] == expected
    assert all(marker.id == akpy.get_id(marker.name) for marker in markers)


@pytest.mark.parametrize(
    ("properties", "rate", "duration"),
    [
        ("", 48_000, 0.1),
        ("", 24_000, 0.2),
        ("pitch = 12 st", 48_000, 0.05),
        ("lowpass = 50 Hz", 48_000, 0.1),
        ("loop = 3, loop_region = 0 ms .. 50 ms", 48_000, 0.2),
        ("trim_start = 20 ms, start_offset = 30 ms", 48_000, 0.05),
        ("pitch = 48 st", 48_000, 0.1 / 8),
    ],
)
def test_start_and_end_give_exact_frames_and_the_duration(make_engine, properties, rate, duration):
    engine, calls = make_engine(sound(properties), s=Wav(dc(4800), rate=rate)), []
    playing = engine.post_event("go", at=333, on_start=calls.append, on_end=calls.append)
    hear(engine, 20_000)
    assert calls == [
        akpy.StartInfo(333, playing.id, "s", pytest.approx(duration)),
        akpy.EndInfo(333 + round(duration * 48_000), playing.id),
    ]


def test_an_endless_loop_starts_once_and_has_no_duration(make_engine):
    starts = []
    play(make_engine(sound("loop = forever"), s=dc(100)), 1000, on_start=starts.append)
    assert [start.duration for start in starts] == [math.inf]


def test_each_sound_of_a_post_starts_and_the_post_ends_once(make_engine):
    text = """sequence s { "a.wav", nothing, "b.wav", continuous = true }
    sound c "c.wav"
    event go { play s, play c { delay = 1 ms } }"""
    calls = []
    play(make_engine(text, **steps(100)), 1000, on_start=calls.append, on_end=calls.append)
    seen = [(call.frame, getattr(call, "sound", "end")) for call in calls]
    assert seen == [(0, "a.wav"), (48, "c"), (100, "b.wav"), (200, "end")]


@pytest.mark.known_fault
def test_callbacks_run_only_in_update_and_on_its_thread(make_engine):
    engine, threads = make_engine(sound(), s=dc(100)), []
    engine.post_event("go", on_end=lambda _: threads.append(threading.current_thread()))
    engine.update()
    engine.render(1000)
    assert not threads
    updater = threading.Thread(target=engine.update)
    updater.start()
    updater.join()
    assert threads == [updater]


@pytest.mark.known_fault
def test_a_callback_that_raises_or_posts_stops_nothing(make_engine, caplog):
    engine, ended = make_engine(sound("volume = -60 dB"), s=dc(100), max_voices=1000), []

    def on_end(end):
        ended.append(end.playing_id)
        if end.playing_id == 10:
            raise ValueError("the game's fault")
        if end.playing_id == 20:
            engine.post_event("go", on_end=on_end)

    for _ in range(1000):
        engine.post_event("go", on_end=on_end)
    hear(engine, 256)
    assert hear(engine, 256)[0] == pytest.approx(0.0005)
    assert sorted(ended) == list(range(1, 1002))
    assert "the game's fault" in caplog.text
    caplog.clear()


def test_closing_the_engine_ends_every_post_once(make_engine):
    engine, ends = make_engine(sound("loop = forever"), s=dc(100)), []
    playing = engine.post_event("go", on_end=ends.append)
    following = engine.post_event("go", after=playing, on_end=ends.append)
    hear(engine, 512)
    uncommitted = engine.post_event("go", on_end=ends.append)
    engine.close()
    engine.close()
    assert ends == [akpy.EndInfo(512, post.id) for post in (playing, following, uncommitted)]
    assert playing.done and following.done and uncommitted.done
    assert engine.stats().media_bytes == engine.stats().real_voices == 0
