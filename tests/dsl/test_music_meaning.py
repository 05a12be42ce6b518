"""What the text of music means."""

from fractions import Fraction

import pytest

from akpy.model.curves import Fade, Point
from akpy.model.music import (
    NOTHING,
    Cue,
    Entry,
    Into,
    Jump,
    MusicClip,
    Rule,
    Segment,
    Sync,
    SyncPoint,
    Take,
    Timing,
    TrackKind,
)
from akpy.model.storage import Codec, Storage
from tests.dsl.projects import clean

MOOD = "state_group mood { calm, tense }\n"


def clips_of(objects, track):
    return [[(objects[clip.sound].file, clip.at) for clip in take.clips] for take in objects[track].takes]


def test_a_path_stands_for_a_track_with_a_clip_that_inherits_its_storage(tmp_path):
    objects = clean(tmp_path, 'group g { stream = true, playlist p { codec = flac, "*.wav" } }').objects
    segments = [objects[entry.child] for entry in objects["p"].entries]
    assert [clips_of(objects, each.tracks[0]) for each in segments] == [[[(f"{n}.wav", 0)]] for n in "abc"]
    track = objects[segments[0].tracks[0]]
    sound = objects[track.children[0]]
    assert (sound.parent, track.parent, segments[0].parent) == (track.key, segments[0].key, "p")
    assert sound.storage == Storage(Codec.FLAC, stream=True)


def test_counts_start_at_the_entry_for_exit_and_cues_and_times_never_do(tmp_path):
    text = """segment s {
        tempo = 60 bpm, meter = 6/8, entry = 1 beat, exit = 2 bars, cue late = 1 bar 2 beats, cue early = 1 s
        track t { "a.wav" { at = 1 bar, pan over time { 0 s: 0 %, 2 beats: 100 % } } }
    }"""
    objects = clean(tmp_path, text).objects
    segment, clip = objects["s"], objects["t"].takes[0].clips[0]
    assert (segment.entry, segment.exit, clip.at) == (0.5, 6.5, 3)
    assert segment.cues == (Cue("early", 1), Cue("late", 4.5))
    assert clip.automation[0].points == (Point(0, 0), Point(1, 1))


def test_an_hour_of_bars_does_not_drift(tmp_path):
    segment = clean(tmp_path, "segment s { tempo = 133 bpm, entry = 1 beat, exit = 1 bar }").objects["s"]
    loops = 3600 * 133 // 240
    assert abs(Fraction(segment.exit - segment.entry) - Fraction(240, 133)) * loops * 48_000 < 1e-6


def test_a_tempo_that_measured_a_position_stays_with_the_segment(tmp_path):
    text = """playlist p {
        tempo = 90 bpm, grid = 2 bars, segment counted { exit = 3 beats }, segment timed { exit = 1 s }
        playlist { meter = 3/8, segment waltz { track { "a.wav" { at = 1 bar } }, grid = 1 bar } }
    }"""
    objects = clean(tmp_path, text).objects
    assert objects["p"].timing == Timing(90, None, 8)
    assert (objects["counted"].timing, objects["counted"].exit) == (Timing(90, (4, 4)), 2)
    assert objects["timed"].timing == Timing()
    assert objects["waltz"].timing == Timing(90, (3, 8), 1.5)


def test_a_cue_that_rounding_puts_past_the_exit_lies_on_it(tmp_path):
    text = "segment s { tempo = 300 bpm, entry = 100 ms, exit = 300 ms, cue end = 1 beat }"
    assert clean(tmp_path, text).objects["s"].cues == (Cue("end", 0.3),)


def test_each_kind_of_track_has_its_takes(tmp_path):
    text = """segment s {
        track plain { "a.wav", "b.wav" { at = 1 s } }
        random track any_one { "[ab].wav", take { "a.wav", sound named "c.wav" { at = 2 s } }, nothing }
        sequence track in_turn { named, nothing }
        switch track chosen by mood { else: "a.wav", case tense: take { "[bc].wav" }, fade_in = 1 s }
    }"""
    objects = clean(tmp_path, MOOD + text).objects
    a, b, c = (("a.wav", 0), ("b.wav", 0), ("c.wav", 0))
    assert [objects[key].kind for key in objects["s"].tracks] == list(TrackKind)
    assert clips_of(objects, "plain") == [[a, ("b.wav", 1)]]
    assert clips_of(objects, "any_one") == [[a], [b], [a, ("c.wav", 2)], []]
    assert objects["in_turn"].takes == (Take((MusicClip("named"),)), Take())
    assert clips_of(objects, "chosen") == [[b, c], [a]]
    assert [objects["chosen"].choose([state]) for state in ("calm", "tense")] == [1, 0]
    assert objects["chosen"].fades.fade_in == Fade(1)


def test_a_loop_is_the_entrys_unless_a_playlist_declares_it(tmp_path):
    text = """playlist other { "a.wav" }
    playlist p { other { loop = 2 }, segment s "a.wav" { loop = 3 }, playlist inner { s, loop = 4 } }"""
    objects = clean(tmp_path, text).objects
    assert objects["p"].entries == (Entry("other", 2), Entry("s", 3), Entry("inner"))
    assert (objects["other"].loop, objects["inner"].loop) == (1, 4)


def test_rules_keep_their_order_and_the_spelling_of_declarations(tmp_path):
    text = """music_switch m by mood {
        transition A or nothing -> any { at = next_named_cue BLOW, into = cue blow }
        case calm: segment a "a.wav" { cue Blow = 1 s }, case tense: playlist p { segment b "b.wav" }
        transition any -> p { start = segment B }
        transition any -> any { start = next, into = last_exit }
    }"""
    assert clean(tmp_path, MOOD + text).objects["m"].rules == (
        Rule(("a", NOTHING), (), SyncPoint(Sync.NEXT_NAMED_CUE, "Blow"), Into.CUE, "Blow"),
        Rule((), ("p",), jump=Jump.SEGMENT, jump_segment="b"),
        Rule(into=Into.LAST_EXIT, jump=Jump.NEXT),
    )


def test_stingers_and_bridges_may_be_declared_in_place(tmp_path):
    text = """trigger hit
    playlist p {
        "a.wav", stinger hit: "b.wav" { at = next_bar, exit = 1 s }
        transition any -> any { via segment fill "c.wav" { post_exit = false } }
    }
    event e { play fill }"""
    objects = clean(tmp_path, text).objects
    (stinger,), (rule,) = objects["p"].stingers, objects["p"].rules
    assert (stinger.at.sync, objects[stinger.segment].exit) == (Sync.NEXT_BAR, 1)
    assert (rule.bridge.segment, rule.bridge.join.post_exit, rule.join.post_exit) == ("fill", False, True)


WORDS = (
    "track take rest segment playlist transition stinger cue via loop order by any nothing next meter random"
)


@pytest.mark.parametrize("name", WORDS.split())
def test_no_word_is_reserved(tmp_path, name):
    text = f"""music_switch m by mood {{
        case calm: playlist p {{ {name}, {name} {{ loop = 2 }} }}, case tense: segment {name} "a.wav"
        transition {name} -> {name} {{ start = {name}, via {name} }}
    }}"""
    objects = clean(tmp_path, MOOD + text).objects
    assert isinstance(objects[name], Segment)
    assert objects["p"].entries == (Entry(name), Entry(name, 2))
    (rule,) = objects["m"].rules
    assert (*rule.sources, *rule.destinations, rule.jump_segment, rule.bridge.segment) == (name,) * 4


@pytest.mark.parametrize("name", ["take", "track", "tone", "delay", "at"])
def test_a_clip_may_have_any_name(tmp_path, name):
    text = f'sound {name} "a.wav"\nsegment s {{ random track t {{ {name}, {name} {{ at = 1 s }} }} }}'
    assert clips_of(clean(tmp_path, text).objects, "t") == [[("a.wav", 0)], [("a.wav", 1)]]


def test_music_stands_in_ordinary_containers_and_a_track_takes_lasting_changes(tmp_path):
    text = """random track { segment s { track drums { "a.wav" } }, playlist { s } }
    event e { play track, mute drums, set volume drums = -3 dB }"""
    project = clean(tmp_path, text)
    assert project.objects["track"].children[0] == "s"
    assert [action.target.name for action in project.events["e"].actions[1:]] == ["drums", "drums"]
