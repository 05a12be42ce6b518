"""Every sync point into every kind of place, at a tempo whose beats fall between frames."""

import itertools

import pytest

from tests.engine.music.sheet import TURN, Sheet, assert_same, frames_of, moods, perform
from tests.rig import Wav, build_project, noise, open_engine

BEAT = 60 / 333
CHANGE = 11 * TURN

#: The seconds from the entry of the first such point after the change.
POINTS = {
    "immediate": None,
    "next_beat": 2 * BEAT,
    "next_bar": 3 * BEAT,
    "next_grid": 5 * BEAT,
    "next_cue": 0.31,
    "next_cue early": 9 * BEAT,
    "next_named_cue late": 1.21,
    "next_named_cue early": 9 * BEAT + 0.11,
    "exit": 9 * BEAT,
}
PLACES = "entry", "same_time", "named_cue drop", "cue drop", "last_exit"
CASES = list(itertools.product(POINTS, PLACES))

TEXT = """
state_group mood { calm, tense }
segment a "a.wav" {
    tempo = 333 bpm, meter = 3/4, exit = 3 bars, grid = 4 beats, grid_offset = 1 beat
    cue early = 0.11 s, cue middle = 0.31 s, cue late = 1.21 s
}
segment b "b.wav" { cue drop = 0.7 s }
""" + "".join(
    f"""
music_switch m{number} by mood {{
    case calm: playlist {{ a, loop = forever }}, case tense: b
    transition a -> b {{ at = {point}, into = {place} }}
}}
event e{number} {{ play m{number} }}
"""
    for number, (point, place) in enumerate(CASES)
)


@pytest.fixture(scope="module", params=[44_100, 48_000])
def project(request, tmp_path_factory):
    rate = request.param
    a, b = noise(int(9 * BEAT * rate), seed=1), noise(3 * rate, seed=2)
    return rate, a, b, build_project(tmp_path_factory.mktemp("points"), TEXT, a=Wav(a, rate), b=Wav(b, rate))


@pytest.mark.parametrize("block_size", [64, 256, 1024])
def test_every_transition_lands_on_its_sample(project, block_size):
    rate, a, b, banks = project
    sheet, length = Sheet(96 * TURN), 9 * BEAT * rate
    with open_engine(banks, sample_rate=rate, block_size=block_size) as engine:
        declick = engine._core.director.mixer.state.declick
        for number, (point, place) in enumerate(CASES):
            start, entries = engine.frame, []
            engine.set_state("mood", "calm")
            playing = engine.post_event(f"e{number}", on_entry=entries.append)
            heard = perform(engine, 100 * TURN, moods(engine, tense=11) | {sheet.frames: playing.stop})

            exact = POINTS[point] * rate if POINTS[point] else CHANGE
            sync = round(exact)
            turn = sync if POINTS[point] else sync + declick
            old = sheet.put(a, 0, round(length)) if exact > length + 1 else sheet.put(a, 0)
            if exact != pytest.approx(length):
                old *= sheet.fall(turn, declick)
            # A cue is picked at random, and may be the entry.
            is_dropped_in = place == "named_cue drop" or (place == "cue drop" and entries[-1].position > 0)
            if place == "same_time":
                new = sheet.put(b, round(length) if exact > length + 1 else 0)
            else:
                new = sheet.put(b, sync - round(0.7 * rate) * is_dropped_in)
            if place == "same_time" or is_dropped_in:
                new *= sheet.rise(turn - declick, declick)
            assert_same(heard[: sheet.frames], old + new, what=f"{point} into {place}")
            assert (frames_of(entries)[-1] - start, entries[-1].segment) == (sync, "b")
