"""Waits on real music, whose moments are worked out from its text."""

import math

import pytest

import akpy
from playdead import Character, MusicWait
from tests.playdead.stage import SIGNALS, VOICE, manner, play
from tests.rig import RATE, build_project, open_engine

PROJECT = (
    VOICE
    + """
state_group part { looping, other, same, silent }
segment intro { exit = 1 s, cue blow = 0.5 s }
segment lap { exit = 2 s, cue blow = 1.95 s, cue tick = 0.3 s, cue tick = 1.3 s, cue start = 0 s }
segment long { exit = 4 s, cue far = 3 s }
segment twin { exit = 2 s }
playlist laps { lap, loop = forever }
playlist song { intro, laps }
music_switch score by part {
    tempo = 240 bpm
    case looping: laps
    case other: playlist { long, loop = forever }
    case same: playlist twins { twin, loop = forever }
    else: nothing
    transition any -> any { at = next_bar }
    transition any -> twins { at = next_bar, into = same_time }
}
event score { play score }
event song { play song }
event intro { play intro }

character c {
    voice = v
    state_machine m {
        state calm { at cue BLOW: struck, after 5 s: bored }
        state struck { emotion = angry, at 1.96 s: afraid }
        state afraid { emotion = afraid, at 1 s: calm }
        state bored
    }
}
"""
)


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return build_project(tmp_path_factory.mktemp("music"), PROJECT, **SIGNALS)


class Game:
    def __init__(self, engine, hertz):
        self.engine, self.dt, self.frames = engine, 1 / hertz, 0

    @property
    def time(self):
        return self.frames / RATE

    def step(self, dt):
        self.engine.update()
        self.engine.render(round(dt * RATE))
        self.frames += round(dt * RATE)
        return round(dt * RATE) / RATE

    def start(self, seconds, event="score"):
        playing = self.engine.post_event(event)
        while self.time < seconds:
            self.step(self.dt)
        return playing

    def moment(self, wait):
        """Run the wait out, and return the time at which it says that it was due."""
        while not wait.update(self.step(self.dt)):
            assert self.time < 12
        return pytest.approx(self.time - wait.late, abs=0.001)


@pytest.fixture(params=[20, 144])
def game(banks, request):
    with open_engine(banks) as engine:
        yield Game(engine, request.param)


@pytest.mark.parametrize(
    ("begin", "target", "due"),
    [
        (0.0, {"time": 0.0}, 0.0),
        (0.2, {"time": 0.77}, 0.77),
        (1.0, {"time": 0.77}, 2.77),
        (1.0, {"time": 0.0}, 2.0),
        (1.0, {"time": 1.999}, 1.999),
        (1.0, {"time": 2.0}, 2.0),
        (1.0, {"cue": "Blow"}, 1.95),
        (1.0, {"cue": akpy.get_id("start")}, 2.0),
        (0.5, {"cue": "tick"}, 1.3),
        (1.5, {"cue": "tick"}, 2.3),
    ],
)
def test_it_ends_in_the_frame_that_passes_the_moment(game, begin, target, due):
    wait = MusicWait(game.start(begin), **target)
    assert game.moment(wait) == due
    assert wait.outcome == "reached" and 0 <= wait.late <= game.dt + 0.001


@pytest.mark.parametrize("stall", [1.2, 2.0, 6.5])
def test_a_frame_may_jump_over_the_wrap_or_over_whole_laps(game, stall):
    wait = MusicWait(game.start(1.0), cue="blow")
    assert wait.update(game.step(stall))
    assert game.time - wait.late == pytest.approx(1.95, abs=0.001)


def test_a_frame_may_jump_from_the_intro_to_the_second_lap(game):
    wait = MusicWait(game.start(0.7, "song"), time=1.5)
    assert wait.update(game.step(2.6))
    assert game.time - wait.late == pytest.approx(2.5, abs=0.001)


def test_a_new_wait_for_the_same_moment_takes_a_lap(game):
    playing = game.start(0.1)
    assert [game.moment(MusicWait(playing, time=0.5)) for _ in range(3)] == [0.5, 2.5, 4.5]


def test_a_chain_of_waits_misses_nothing_in_a_long_frame(game):
    playing = game.start(0.1)
    wait = MusicWait(playing, cue="tick")
    assert wait.update(game.step(3.0))
    for due in (1.3, 2.3, 3.3):
        wait = MusicWait(playing, cue="tick", after=wait)
        assert game.moment(wait) == due


def test_it_times_out_and_stays_so(game):
    playing = game.start(0.0)
    wait = MusicWait(playing, time=1.0, timeout=0.52)
    assert game.moment(wait) == 0.52
    assert wait.update(game.step(1.0)) and wait.outcome == "timeout"


def test_a_pause_holds_the_moment_back_but_not_the_time_out(game):
    playing = game.start(0.5)
    wait, hasty = MusicWait(playing, time=1.0), MusicWait(playing, time=1.0, timeout=1.0)
    playing.pause()
    paused = game.step(2.0)
    assert not wait.update(paused)
    assert hasty.update(paused) and hasty.outcome == "timeout"
    playing.resume()
    assert game.moment(wait).expected == pytest.approx(3.0, abs=0.02)


def test_it_ends_when_the_music_stops(game):
    playing = game.start(0.5)
    wait = MusicWait(playing, time=1.0)
    playing.stop()
    assert game.moment(wait).expected < 0.7
    assert wait.outcome == "stopped"


def test_a_moment_just_before_the_music_ends_is_reached(game):
    wait = MusicWait(game.start(0.1, "intro"), time=0.999)
    assert game.moment(wait) == 0.999
    assert wait.outcome == "reached"


@pytest.mark.parametrize(("lengths", "due"), [({}, 0.5), ({"min_loop": 1.5}, 2.95), ({"max_loop": 1.0}, 0.5)])
def test_only_loops_of_the_right_length_count(game, lengths, due):
    assert game.moment(MusicWait(game.start(0.0, "song"), cue="blow", **lengths)) == due


def test_a_loop_that_is_too_long_never_counts(game):
    wait = MusicWait(game.start(0.0), time=0.5, max_loop=1.9, timeout=3)
    assert (game.moment(wait), wait.outcome) == (3.0, "timeout")


@pytest.mark.parametrize(
    ("part", "target", "due"),
    [
        ("other", {"time": 0.999}, 0.999),
        ("other", {"time": 1.3}, 2.3),
        ("other", {"cue": "far"}, 4.0),
        ("other", {"time": 0.1}, 1.1),
        ("same", {"time": 0.1}, 2.1),
        ("same", {"time": 1.3}, 1.3),
    ],
)
def test_what_a_transition_skips_does_not_pass(game, part, target, due):
    wait = MusicWait(game.start(0.5), **target)
    game.engine.set_state("part", part)
    assert game.moment(wait).expected == pytest.approx(due, abs=0.011)


def test_a_moment_on_which_a_transition_falls_is_reached(game):
    playing = game.start(0.5)
    wait = MusicWait(playing, time=1.0)
    game.engine.set_state("part", "silent")
    assert (game.moment(wait), wait.outcome) == (1.0, "reached")


def test_it_waits_through_silence(game):
    game.engine.set_state("part", "silent")
    wait = MusicWait(game.start(0.0), time=0.25)
    assert not wait.update(game.step(1.0))
    game.engine.set_state("part", "looping")
    assert game.moment(wait).expected == pytest.approx(1.25, abs=0.02)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "a time or a cue"),
        ({"time": 1, "cue": "blow"}, "a time or a cue"),
        ({"time": -1}, "time must be 0 or more"),
        ({"time": math.nan}, "finite"),
        ({"cue": 1.5}, "a name or its ID"),
        ({"time": 1, "timeout": "soon"}, "timeout must be"),
        ({"time": 1, "min_loop": 3, "max_loop": 2}, "swap"),
        ({"time": 1, "playing": "score"}, "the handle that post_event returned"),
    ],
)
def test_a_wrong_call_says_so(banks, options, message):
    with open_engine(banks) as engine, pytest.raises(akpy.AkError, match=message):
        MusicWait(**{"playing": engine.post_event("score")} | options)


def test_a_state_machine_follows_the_music_and_falls_back_on_time(game):
    character = Character(game.engine.game_object(), "c")
    character.spawn()
    character.director.music = playing = game.engine.post_event("score")
    hertz = round(1 / game.dt)
    heard = [manner(play(game.engine, [character], seconds, hertz)) for seconds in (1.9, 0.8, 0.9, 1.1)]
    assert heard == ["calm", "afraid", "calm", "afraid"]
    character.spawn()
    playing.stop()
    play(game.engine, [character], 5.2, hertz)
    assert character.director.state("m") == "bored"
