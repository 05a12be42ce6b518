"""The rules of music switches. Beats are 6,000 frames long, and bars 24,000."""

import numpy as np
import pytest

from tests.engine.music.sheet import TURN, Sheet, assert_same, frames_of, moods, perform
from tests.rig import DECLICK, SHAPES, dc, hear, largest_step, noise

A, B, C, V = (noise(frames, seed=seed) / 2 for seed, frames in enumerate([96_000, 96_000, 96_000, 12_000]))
SHEET = Sheet(150 * TURN)
put, rise, fall = SHEET.put, SHEET.rise, SHEET.fall

#: A pre-entry of 4,800 frames, 48,000 from the entry to the exit, and a post-exit.
OVERLAPS = "entry = 0.1 s, exit = 1.1 s"


@pytest.fixture
def switch(make_engine):
    def make(rules, a="", b="", v="", cases="case calm: a, case tense: b, case dead: c", audio=(), **options):
        text = f"""
        state_group mood {{ calm, tense, dead, quiet }}
        switch_group place {{ forest, cave }}
        segment a "a.wav" {{ {a} }}
        segment b "b.wav" {{ {b} }}
        segment c "c.wav"
        segment v "v.wav" {{ {v} }}
        music_switch score by mood {{
            tempo = 240 bpm, meter = 4/8
            {cases}
            else: nothing
            {rules}
        }}
        event go {{ play score }}
        """
        return make_engine(text, **{"a": A, "b": B, "c": C, "v": V} | dict(audio), **options)

    return make


def played(engine, **turns):
    engine.post_event("go")
    return perform(engine, SHEET.frames, moods(engine, **turns))


def test_with_no_rule_the_entry_lands_on_the_exit_and_both_overlap(switch):
    assert_same(played(switch("", OVERLAPS, OVERLAPS), tense=9), put(A, 0) + put(B, 48_000))


@pytest.mark.parametrize("pre_entry", [True, False])
@pytest.mark.parametrize("post_exit", [True, False])
def test_the_pre_entry_and_the_post_exit_can_be_left_out(switch, pre_entry, post_exit):
    rule = f"transition a -> b {{ pre_entry = {pre_entry}, post_exit = {post_exit} }}".lower()
    old = put(A, 0) * (1 if post_exit else fall(52_800))
    new = put(B, 48_000) * (1 if pre_entry else rise(52_800 - DECLICK))
    assert_same(played(switch(rule, OVERLAPS, OVERLAPS), tense=9), old + new)


def test_a_point_too_near_for_the_pre_entry_is_skipped(switch):
    engine = switch("transition a -> b { at = next_beat }", b=OVERLAPS)
    assert_same(played(engine, tense=9), put(A, 0) * fall(18_000) + put(B, 18_000 - 4800))


def test_an_immediate_change_waits_just_long_enough(switch):
    engine = switch("transition a -> b { at = immediate, fade_out = 200 ms }", b=OVERLAPS)
    sync = 9 * TURN + 9600
    assert_same(played(engine, tense=9), put(A, 0) * fall(sync, 9600) + put(B, sync - 4800))


def test_a_point_on_the_frame_of_the_commit_is_skipped(switch):
    engine = switch("transition a -> b { at = next_cue }", a="cue x = 64 ms, cue y = 1 s")
    assert_same(played(engine, tense=3), put(A, 0) * fall(48_000) + put(B, 48_000))


@pytest.mark.parametrize(
    ("out_ms", "in_ms", "sync"),
    [(0, 0, 24_000), (100, 0, 24_000), (50, -50, 24_000), (300, 200, 24_000), (-250, 0, 48_000)],
)
def test_offsets_place_the_end_of_a_fade_out_and_the_start_of_a_fade_in(switch, out_ms, in_ms, sync):
    fades = f"fade_out = 100 ms, fade_out_offset = {out_ms} ms, fade_in = 200 ms, fade_in_offset = {in_ms} ms"
    engine = switch(f"transition a -> b {{ at = next_bar, into = same_time, {fades} }}")
    expected = put(A, 0) * fall(sync + 48 * out_ms, 4800) + put(B, 0) * rise(sync + 48 * in_ms, 9600)
    assert_same(played(engine, tense=9), expected, 2e-3)


@pytest.mark.parametrize("shape", ["log3", "s_curve", "exp1"])
def test_fades_have_their_shapes(switch, shape):
    rule = f"transition a -> b {{ at = next_bar, fade_out = 100 ms {shape}, fade_in = 100 ms {shape} }}"
    heard = played(switch(rule), tense=9)
    quarters = np.array([1200, 2400, 3600])
    assert 1 - heard[19_200 + quarters] / A[19_200 + quarters] == pytest.approx(SHAPES[shape], abs=2e-3)
    assert heard[24_000 + quarters] / B[quarters] == pytest.approx(SHAPES[shape], abs=2e-3)


def test_long_fades_run_on_over_the_segments_of_playlists(switch):
    cases = "case calm: playlist { v, loop = forever }, case tense: playlist { c, loop = forever }"
    rule = "transition v -> any { fade_out = 600 ms, fade_in = 600 ms }"
    engine = switch(rule, cases=cases, audio={"c": B[:12_000]})
    old = put(np.tile(V, 9), 0) * fall(48_000, 28_800)
    assert_same(played(engine, tense=9), old + put(np.tile(B[:12_000], 9), 48_000) * rise(48_000, 28_800))


def test_a_long_fade_lies_over_the_fades_within_a_playlist(switch):
    song = "playlist { v, loop = forever, transition v -> v { fade_out = 50 ms, fade_in = 50 ms } }"
    rule = "transition v -> v { fade_out = 600 ms, fade_in = 600 ms }"
    heard = played(switch(rule, cases=f"case calm: {song}, case tense: {song}"), tense=9)
    starts = range(0, SHEET.frames, 12_000)
    passes = [put(V, start) * (rise(start, 2400) if start not in (0, 48_000) else 1) for start in starts]
    ended = [each * fall(start + 12_000, 2400) for each, start in zip(passes, starts, strict=True)]
    old, new = (sum(ended[:3]) + passes[3]) * fall(48_000, 28_800), sum(ended[4:]) * rise(48_000, 28_800)
    assert_same(heard, old + new)


def test_a_transition_segment_plays_in_between(switch):
    engine = switch("transition a -> b { at = next_bar, via v }", b=OVERLAPS, v="entry = 50 ms, exit = 0.2 s")
    expected = put(A, 0) * fall(24_000) + put(V, 24_000 - 2400) + put(B, 24_000 + 7200 - 4800)
    assert_same(played(engine, tense=9), expected)


def test_a_transition_segment_has_fades_of_its_own(switch):
    via = "via v { fade_in = 50 ms, fade_out = 20 ms }"
    engine = switch(f"transition a -> b {{ at = next_bar, fade_out = 100 ms, fade_in = 200 ms, {via} }}")
    bridge = put(V, 24_000) * rise(24_000, 2400) * fall(36_000, 960)
    expected = put(A, 0) * fall(24_000, 4800) + bridge + put(B, 36_000) * rise(36_000, 9600)
    assert_same(played(engine, tense=9), expected)


def test_a_change_during_a_transition_segment_waits_for_its_destination(switch):
    engine = switch("transition any -> any { at = next_beat }, transition a -> b { at = next_bar, via v }")
    expected = put(A, 0) * fall(24_000) + put(V, 24_000) + put(B, 36_000) * fall(42_000) + put(C, 42_000)
    assert_same(played(engine, tense=9, dead=25), expected)


def test_rules_lead_from_and_to_nothing(switch):
    engine = switch("""
        transition nothing -> any { fade_in = 100 ms }
        transition any -> nothing { at = next_bar, fade_out = 200 ms, fade_out_offset = 200 ms }""")
    first = put(A, 0) * rise(0, 4800) * fall(33_600, 9600)
    assert_same(played(engine, quiet=9, tense=50), first + put(B, 50 * TURN) * rise(50 * TURN, 4800))


def test_a_switch_lives_on_after_its_segment_and_with_nothing(switch):
    engine = switch("", cases="case tense: v, case dead: c")
    assert_same(played(engine, tense=5, dead=40), put(V, 5 * TURN) + put(C, 40 * TURN))
    assert engine.stats().instances == 1


def test_the_last_rule_that_matches_holds(switch):
    engine = switch("""
        transition a -> b { at = immediate }
        transition any -> b or c { at = next_bar }
        transition c -> b { at = next_beat }""")
    assert_same(played(engine, tense=9), put(A, 0) * fall(24_000) + put(B, 24_000))


def test_a_newer_change_replaces_one_that_has_not_begun(switch):
    engine = switch("transition a -> b { at = next_bar }, transition a -> c { at = next_beat }")
    assert_same(played(engine, tense=2, dead=9), put(A, 0) * fall(12_000) + put(C, 12_000))


def test_going_back_soon_enough_leaves_no_trace(switch):
    cases = "case calm: playlist { v, c }, case tense: b"
    engine = switch("transition any -> any { fade_out = 50 ms }", cases=cases)
    assert_same(played(engine, tense=2, calm=5), put(V, 0) + put(C, 12_000))


def test_a_transition_that_has_begun_is_completed(switch):
    engine = switch("transition any -> any { at = next_bar, fade_out = 200 ms }")
    expected = put(A, 0) * fall(24_000, 9600) + put(B, 24_000) * fall(48_000, 9600) + put(A, 48_000)
    assert_same(played(engine, tense=2, calm=20), expected)


@pytest.mark.parametrize("is_set_first", [True, False])
def test_a_change_in_the_commit_of_the_post_decides_the_start(switch, is_set_first):
    engine = switch("transition a -> b { at = next_bar }", a=OVERLAPS)
    calls = [lambda: engine.set_state("mood", "tense"), lambda: engine.post_event("go")]
    for call in calls if is_set_first else calls[::-1]:
        call()
    assert_same(hear(engine, SHEET.frames), put(B, 0))


@pytest.mark.parametrize("restart", [True, False])
def test_a_change_to_the_same_child_restarts_it_only_if_asked(switch, restart):
    rules = f"restart = {restart}, transition any -> any {{ at = next_bar }}".lower()
    expected = put(A, 0) * fall(24_000) + put(A, 24_000) if restart else put(A, 0)
    assert_same(played(switch(rules, cases="case calm or tense: a"), tense=9), expected)


def test_a_nested_switch_has_its_own_rules(switch):
    inner = "music_switch by place { case forest: a, case cave: c, transition any -> any { at = next_beat } }"
    engine = switch("transition any -> any { at = next_bar }", cases=f"case calm: {inner}, case tense: b")
    engine.post_event("go")
    script = {9 * TURN: lambda: engine.set_switch("place", "cave")} | moods(engine, tense=20)
    expected = put(A, 0) * fall(12_000) + put(C, 12_000) * fall(36_000) + put(B, 36_000)
    assert_same(perform(engine, SHEET.frames, script), expected)


def test_the_case_with_the_fewest_wildcards_plays(make_engine):
    text = """
    state_group mood { calm, tense }
    switch_group place { forest, cave }
    music_switch score by mood / place {
        case any / any: segment "a.wav", case tense / cave: segment "c.wav", case tense / any: segment "b.wav"
        transition any -> any { at = next_beat }
    }
    event go { play score }
    """
    engine = make_engine(text, a=A, b=B, c=C)
    engine.post_event("go")
    script = moods(engine, tense=9) | {30 * TURN: lambda: engine.set_switch("place", "cave")}
    expected = put(A, 0) * fall(24_000) + put(B, 24_000) * fall(48_000) + put(C, 48_000)
    assert_same(perform(engine, SHEET.frames, script), expected)


@pytest.mark.parametrize(
    ("rule", "signal", "skipped"),
    [
        ("start = first", V, 0),
        ("start = last_played", A, 0),
        ("start = next", C, 0),
        ("start = c", C, 0),
        ("into = last_exit", A, 18_000),
        ("start = last_played, into = same_time", A, 12_000),
    ],
)
def test_a_playlist_is_come_back_to_where_the_rule_says(switch, rule, signal, skipped):
    rules = f"transition any -> any {{ at = next_beat }}, transition b -> song {{ at = next_beat, {rule} }}"
    engine = switch(rules, cases="case calm: playlist song { v, a, c }, case tense: b")
    heard = played(engine, tense=25, calm=38)
    back = put(signal, 42_000 - skipped) * (rise(42_000 - DECLICK) if skipped else 1)
    expected = put(V, 0) + put(A, 12_000) * fall(30_000) + put(B, 30_000) * fall(42_000) + back
    assert_same(heard[:54_000], expected[:54_000])


def test_a_cue_is_picked_at_random(switch):
    rules = "transition any -> any { at = next_beat }, transition a -> b { at = next_beat, into = cue }"
    engine, entries = switch(rules, b="cue x = 0.5 s, cue y = 1 s"), []
    engine.post_event("go", on_entry=entries.append)
    for mood in ["calm", "tense"] * 30:
        engine.set_state("mood", mood)
        hear(engine, 7 * TURN)
    assert {entry.position for entry in entries if entry.segment == "b"} == {0, 0.5, 1}


@pytest.mark.parametrize("at", ["immediate", "next_beat"])
@pytest.mark.parametrize("fades", ["", ", fade_in = 1 ms, fade_out = 1 ms", ", fade_in = 90 ms"])
def test_no_cut_clicks_whenever_it_is_asked_for(switch, at, fades):
    # Each channel has one segment, so that a step down cannot hide behind a step up.
    swell = np.minimum(dc(24_000), np.minimum(np.arange(24_000), np.arange(24_000)[::-1]) / 1000)
    cases = "case calm: playlist { a, loop = forever }, case tense: playlist { b, loop = forever }"
    rule = f"transition any -> any {{ at = {at}, into = same_time{fades} }}"
    left, right = (np.outer(swell, side) for side in np.eye(2))
    engine = switch(rule, cases=cases, audio={"a": left, "b": right}, channels=2, block_size=16)
    engine.post_event("go")
    parts, random = [], np.random.default_rng(1)
    for mood in ["calm", "tense"] * 50:
        engine.set_state("mood", mood)
        parts.append(hear(engine, 16 * random.choice([1, 5, 40, 373, 374, 375, 1000])))
    assert largest_step(np.concatenate(parts)) < 0.01


def test_a_cut_during_a_fade_in_does_not_click(switch):
    rules = "transition nothing -> a { fade_in = 40 ms }, transition a -> nothing { at = next_cue }"
    engine = switch(rules, a="cue x = 26 ms", audio={"a": dc(9600)})
    heard = played(engine, quiet=0.5)
    assert heard.max() > 0.15
    assert largest_step(heard) < 0.002


def test_entries_are_reported_in_the_middle_too_and_exits_only_if_reached(switch):
    engine, entries, exits = switch("transition a -> b { at = next_bar, into = same_time }"), [], []
    engine.post_event("go", on_entry=entries.append, on_exit=exits.append)
    perform(engine, SHEET.frames, moods(engine, tense=9))
    assert [(e.frame, e.segment, e.bar, e.position) for e in entries] == [
        (0, "a", 1, 0),
        (24_000, "b", 2, 0.5),
    ]
    assert (frames_of(exits), exits[0].segment) == ([96_000], "b")
