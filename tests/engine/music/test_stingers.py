"""Stingers, over music that is silent. Beats are 24,000 frames long, and the segment 2.5 s."""

import pytest

import akpy
from tests.engine.music.sheet import TURN, click, clicks_in, frames_of, moods, perform
from tests.rig import RATE, dc, hear, play


@pytest.fixture
def music(make_engine):
    def make(stinger="", sting="", own="", loop="forever"):
        text = f"""
        state_group mood {{ calm, tense }}
        trigger hit
        trigger other
        segment sting "a.wav" {{ {sting} }}
        segment loud "b.wav"
        segment bed {{ exit = 2.5 s, cue x = 0.7 s, {own} }}
        playlist song {{ bed, loop = {loop}, stinger hit: sting {{ {stinger} }} }}
        music_switch score by mood {{
            case calm: song, case tense: segment {{ exit = 9 s }}
            transition any -> any {{ at = next_beat }}
        }}
        event go {{ play song }}
        event score {{ play score }}
        event hit {{ trigger hit }}
        event hit_later {{ trigger hit {{ delay = 100 ms }} }}
        event hit_all {{ trigger hit {{ scope = global }} }}
        """
        return make_engine(text, a=click(9600, 0.1), b=click(9600, 0.4))

    return make


def stung(engine, *turns, **options):
    engine.post_event("go", **options)
    script = {turn * TURN: lambda: engine.post_trigger("hit") for turn in turns}
    return list(clicks_in(perform(engine, 6 * RATE, script)))


@pytest.mark.parametrize(
    ("at", "frame"),
    [
        ("immediate", 9 * TURN),
        ("next_beat", 24_000),
        ("next_bar", 96_000),
        ("next_cue", 33_600),
        ("next_named_cue x", 33_600),
        ("exit", 120_000),
    ],
)
def test_a_stinger_lands_on_its_point(music, at, frame):
    assert stung(music(f"at = {at}"), 9) == [frame]


def test_a_point_too_near_for_the_pre_entry_is_skipped(music):
    assert stung(music("at = next_beat", "entry = 100 ms"), 20) == [48_000 - 4800]


def test_triggers_for_one_point_play_once_and_a_cooldown_counts_from_it(music):
    assert stung(music("at = next_beat"), 3, 9, 30) == [24_000, 48_000]
    assert stung(music("at = next_beat, cooldown = 1 s"), 3, 30, 60, 72) == [24_000, 96_000]


@pytest.mark.parametrize(("carry_over", "expected"), [("true", [153_600]), ("false", [])])
def test_with_no_point_left_it_waits_for_the_next_segment_or_is_dropped(music, carry_over, expected):
    assert stung(music(f"at = next_named_cue, carry_over = {carry_over}"), 50) == expected


def test_the_stinger_nearest_to_the_segment_holds_and_other_triggers_do_nothing(music):
    engine = music(own="stinger hit: loud")
    play(engine, TURN)
    engine.post_trigger("other")
    engine.post_trigger(akpy.get_id("hit"))
    assert clicks_in(hear(engine, RATE)) == {0: 0.4}
    with pytest.raises(akpy.AkError, match="hit"):
        engine.post_trigger("hitt")


def test_a_trigger_reaches_its_own_game_object_unless_it_is_global(music):
    engine = music()
    band = engine.game_object()
    band.post_event("go")
    assert clicks_in(play(engine, 10 * TURN, "hit")) == {}
    assert clicks_in(play(engine, 10 * TURN, "hit_all")) == {0: 0.1}
    band.post_event("hit_later")
    assert clicks_in(hear(engine, 10 * TURN)) == {4800: 0.1}


def test_a_trigger_in_the_commit_of_the_post_plays(music):
    assert stung(music(), 0) == [0]


def test_a_stinger_reports_only_its_cues(music):
    cues, entries, beats = [], [], []
    stung(music(sting="cue y = 50 ms"), 9, on_cue=cues.append, on_entry=entries.append, on_beat=beats.append)
    assert [(cue.frame, cue.segment) for cue in cues[:2]] == [(9 * TURN + 2400, "sting"), (33_600, "bed")]
    assert {info.segment for info in entries + beats} == {"bed"}


def test_a_stinger_rings_on_past_the_end_of_the_music(music):
    ends = []
    assert stung(music("at = exit", loop=1), 9, on_end=ends.append) == [120_000]
    assert frames_of(ends) == [129_600]


def test_a_stinger_stops_with_its_music(make_engine):
    text = 'trigger hit\nsegment s "a.wav"\nsegment bed { exit = 9 s, stinger hit: s }\nevent go { play bed }'
    engine = make_engine(text, a=dc(RATE))
    playing = engine.post_event("go")
    heard = perform(engine, RATE, {TURN: lambda: engine.post_trigger("hit"), 2 * TURN: playing.stop})
    assert (heard[2 * TURN], heard[2 * TURN + 256 :].any(), playing.done) == (0.5, False, True)


def test_a_stinger_meets_a_transition_on_their_common_beat(music):
    engine = music("at = next_beat")
    engine.post_event("score")
    script = moods(engine, tense=5) | {9 * TURN: lambda: engine.post_trigger("hit")}
    assert list(clicks_in(perform(engine, RATE, script))) == [24_000]
