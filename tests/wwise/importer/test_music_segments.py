import numpy as np
import pytest

from tests.engine.music.sheet import Sheet, assert_same, click, clicks_in, frames_of, moods, perform
from tests.rig import SHAPES, Wav, dc, fit_tone, hear, noise, plateaus, play, steps
from tests.wwise.importer.scores import (
    MS,
    clip,
    file,
    lane,
    piece,
    playlist,
    reasons,
    row,
    rows,
    rule,
    segment,
    states,
    switches,
    track,
)
from tests.wwise.importer.wwu import event, item, ref, rtpc

forms = pytest.mark.parametrize("old", [False, True], ids=["newer", "older"])
A = noise(100 * MS)


@pytest.fixture
def hearing(imported, engine_of):
    """Give `hearing(frames, *items, NAME=signal)`, which plays the object named `music`."""

    def make(frames, *items, **signals):
        result = imported(event("go", "music"), *items, **signals)
        return play(engine_of(result), frames), result

    return make


def alone(*clips, sources="a", exit=500):
    return segment("music", track(sources, lane(*clips)), exit=exit)


@forms
def test_a_simple_segment_takes_the_short_form(imported, old):
    result = imported(piece("a", 100, old=old), a=A)
    assert result.text == 'segment a "../Originals/SFX/a.wav"\n'
    assert result.counts.imported == {"MusicSegment": 1, "MusicTrack": 1, "MusicClip": 1}
    assert not result.notes


@forms
def test_cues_land_on_their_frames_and_are_counted_where_they_fall_on_beats(imported, engine_of, old):
    clock = {"Tempo": 300, "TimeSignatureUpper": 3, "TimeSignatureLower": 8}  # a beat is 100 ms
    cues = [("late", 433), ("", 200), ("outside", 50)]
    music = segment("music", exit=800, entry=100, cues=cues, old=old, **clock)
    result, calls = imported(music, event("go", "music")), []
    play(engine_of(result), 800 * MS, on_cue=calls.append, on_end=calls.append)
    assert frames_of(calls) == [100 * MS, 333 * MS, 700 * MS]
    for written in ("entry = 1 beat", "exit = 2 bars 1 beat", "cue unnamed = 1 beat", "cue late = 433 ms"):
        assert written in result.text
    assert reasons(result) == ["akpy has no cue before the entry or after the exit"]


def test_only_a_segment_that_overrides_the_clock_has_its_own(imported, engine_of):
    children = segment("a", exit=400, Tempo=60), segment("b", exit=500, Tempo=240, OverrideClockSettings=True)
    music, beats = playlist("music", rows(row("a"), row("b")), *children, Tempo=300), []
    play(engine_of(imported(music, event("go", "music"))), 1000 * MS, on_beat=beats.append)
    assert frames_of(beats) == [time * MS for time in (0, 200, 400, 650)]


@pytest.mark.parametrize(
    ("grid", "written"),
    [
        ({"GridFrequencyPreset": 51, "GridOffsetPreset": 53}, "grid = 2 bars, grid_offset = 1 beat"),
        ({"GridFrequencyPreset": 62, "TimeSignatureLower": 8}, "meter = 4/8, grid = 3 beats"),
        ({"GridFrequencyPreset": 59}, "grid = 0.666666667 beats"),
        ({"GridOffsetPreset": 1, "GridOffsetCustom": 125}, "grid_offset = 0.25 beats"),
    ],
)
def test_grid_presets_become_bars_and_beats(imported, grid, written):
    assert f"{{ {written}, exit = 30 ms }}" in imported(segment("music", exit=30, **grid)).text


@pytest.mark.parametrize(
    ("at", "begin", "end"),
    [(20, 0, 100), (20, 30, 70), (-10, 0, 100), (130, -130, 60), (0, 40, 370), (-100, 120, 150), (0, 0, 300)],
)
def test_a_clip_shows_a_window_on_its_repeating_source(hearing, at, begin, end):
    heard, result = hearing(500 * MS, alone(clip("a", end, begin, at)), a=Wav(A, loop=(100, 200)))
    time = np.arange(500 * MS) - at * MS
    assert_same(heard, np.where((time >= begin * MS) & (time < end * MS), A[time % len(A)], 0))
    assert not result.notes


def test_a_source_is_trimmed_and_scaled_before_it_repeats(hearing):
    source = file("a", TrimBegin=0.02, TrimEnd=0.06, VolumeOffset=-6)
    heard, _ = hearing(200 * MS, alone(clip("a", 130, 10), sources=[source]), a=A)
    kept = np.tile(A[20 * MS : 60 * MS], 4)[10 * MS : 130 * MS]
    assert_same(heard, Sheet(200 * MS).put(kept, 10 * MS) * 10 ** (-6 / 20))


@pytest.mark.parametrize("length", [400, 150], ids=["in one piece", "across repeats"])
def test_manual_fades_have_their_lengths_and_shapes(hearing, length):
    fades = {"FadeInDuration": 0.1, "FadeInShape": 9, "FadeOutDuration": 0.2}
    heard, result = hearing(400 * MS, alone(clip("a", 400, **fades)), a=dc(length * MS, 1.0))
    assert heard[[25 * MS, 50 * MS, 75 * MS]] == pytest.approx(SHAPES["exp3"], abs=0.03)
    assert 1 - heard[[250 * MS, 300 * MS, 350 * MS]] == pytest.approx(SHAPES["sine_recip"], abs=0.03)
    assert not result.notes


def test_automatic_fades_cross_where_clips_overlap(hearing):
    automatic = {"FadeInMode": 0, "FadeOutMode": 0}
    clips = clip("b", 100, at=60, **automatic), clip("a", 100, **automatic)
    heard, _ = hearing(160 * MS, alone(*clips, sources="ab"), **steps(100 * MS, "ab"))
    angle = Sheet(160 * MS).rise(60 * MS, 40 * MS) * np.pi / 2
    assert_same(heard, 0.1 * np.cos(angle) + 0.2 * np.sin(angle), 1e-3)


def test_automation_runs_along_the_time_of_the_source(hearing):
    curves = {"Volume": [(0, -200), (0.4, 0)], "Lowpass": [(0, 0), (0.4, 0)]}
    heard, result = hearing(400 * MS, alone(clip("a", 400, 100, -50, curves)), a=dc(250 * MS, 1.0))
    assert heard[[100 * MS, 250 * MS, 300 * MS]] == pytest.approx([0.375, 0.75, 0.875], abs=0.02)
    assert "lowpass" not in result.text


@forms
def test_stepping_tracks_play_one_sub_track_at_a_time(hearing, old):
    def lanes(*names):
        return [lane(*(clip(each, 20) for each in name), old=old) for name in names]

    tracks = [
        track("ab", *lanes("a", "", "ab"), old=old, MusicTrackType=2),
        track("cd", *lanes("c", "d"), old=old, MusicTrackType=1),
    ]
    music = playlist("music", rows(row("s", LoopCount=4)), segment("s", *tracks, exit=20))
    heard, _ = hearing(80 * MS, music, **steps(20 * MS, "abcd"))
    levels = np.round(heard[10 * MS :: 20 * MS] * 10).astype(int)
    assert list(levels % 4) == [1, 0, 3, 1]
    assert list(levels // 4) in ([1, 2, 1, 2], [2, 1, 2, 1])


def test_a_switch_track_starts_on_its_default_and_changes_on_its_sync_point(imported, engine_of):
    lanes = lane(clip("a", 600), value="x"), lane(clip("b", 600), value="y"), lane(clip("c", 600), value="y")
    refs = {"SwitchGroupOrStateGroup": ref("mood"), "DefaultSwitchOrState": ref("x")}
    fades = {"SourceFadeOut": {"FadeTime": 0.05, "FadeOffset": 0.05}, "DestinationFadeIn": {"FadeTime": 0.1}}
    layers = track("abc", *lanes, refs=refs, rules=[rule(ExitSourceAt=3, fades=fades)], MusicTrackType=3)
    music = segment("music", layers, exit=600, Tempo=300)
    result = imported(states("mood", "None", "x", "y"), music, event("go", "music"), **steps(600 * MS))
    engine, sheet = engine_of(result), Sheet(500 * MS)
    engine.post_event("go")
    heard = perform(engine, sheet.frames, moods(engine, y=1))
    # A take that starts in the middle of its clips is also ramped in.
    coming = sheet.rise(200 * MS, 100 * MS) * sheet.rise(200 * MS)
    assert_same(heard, 0.1 * sheet.fall(250 * MS, 50 * MS) + 0.6 * coming, 1e-3)
    assert not result.notes


def test_a_switch_track_plays_its_default_until_the_switch_is_set(hearing):
    lanes = lane(clip("a", 50), value="x"), lane(clip("b", 50), value="y")
    refs = {"SwitchGroupOrStateGroup": ref("side"), "DefaultSwitchOrState": ref("y")}
    music = segment("music", track("ab", *lanes, refs=refs, MusicTrackType=3), exit=50)
    assert plateaus(hearing(50 * MS, switches("side", "x", "y"), music, **steps(50 * MS))[0]) == [0.2]


@pytest.mark.parametrize("depth", [96, 108])
def test_a_state_brings_in_a_silent_track(imported, engine_of, depth):
    offset = f"<CustomState>{ref('x', 'StateRef')}{item('CustomState', Volume=depth)}</CustomState>"
    more = f"<StateInfo><CustomStateList>{offset}</CustomStateList></StateInfo>"
    music = segment("music", track("a", lane(clip("a", 100)), more=more, Volume=-depth), exit=100)
    engine = engine_of(imported(states("mood", "None", "x"), music, event("go", "music"), a=dc(100 * MS)))
    engine.post_event("go")
    assert plateaus(perform(engine, 100 * MS, moods(engine, x=1)), 500) == pytest.approx([0, 0.5], abs=0.002)


def test_speeds_from_a_property_a_curve_and_a_state_multiply(imported, engine_of):
    offset = f"<CustomState>{ref('x', 'StateRef')}{item('CustomState', PlaybackSpeed=0.5)}</CustomState>"
    speeds = {
        "PlaybackSpeed": 2,
        "lists": {"RTPC": [rtpc("PlaybackSpeed", "pace", (0, 1), (100, 4))]},
        "more": f"<StateInfo><CustomStateList>{offset}</CustomStateList></StateInfo>",
    }
    syncs, ends = (states("mood", "None", "x"), item("GameParameter", "pace")), []
    engine = engine_of(imported(*syncs, segment("music", exit=500, **speeds), event("go", "music")))
    engine.set_state("mood", "x")
    hear(engine, 1024)
    play(engine, 300 * MS, on_end=ends.append)
    assert frames_of(ends) == [pytest.approx(1024 + 200 * MS, abs=1)]


def test_an_event_cue_posts_on_its_frame(hearing):
    cue = item("MusicEventCue", refs={"PostEventTarget": ref("flash")}, PlayAt=130)
    music = segment("music", track("", lane(cue)), exit=200)
    heard, result = hearing(200 * MS, music, event("flash", "a"), piece("a", 20), a=click(20 * MS))
    assert clicks_in(heard) == {130 * MS: 0.5}
    assert not result.notes


def test_missing_audio_and_midi_keep_their_time(hearing):
    midi = track([item("MidiFileSource", "tune")], lane(item("MusicClipMidi", EndTrimOffset=70)))
    children = piece("gone", 90_000, exit=133.5), segment("midi", midi, exit=70), piece("a", 20)
    music = playlist("music", rows(row("gone"), row("midi"), row("a")), *children)
    heard, result = hearing(300 * MS, music, a=click(20 * MS))
    assert clicks_in(heard) == {203.5 * MS: 0.5}
    assert result.counts.left_out == {"MusicClipMidi": 1}
    assert "PLACEHOLDER" in result.text


def test_plug_ins_give_tones_and_silence_for_as_long_as_their_clips(hearing):
    def plugin(name, number, **properties):
        return item(
            "SourcePlugin", f"{name}.wav", attributes=f'CompanyID="0" PluginID="{number}"', **properties
        )

    sources = [plugin("a", 100, SineFrequency=500, SineGain=-6), plugin("b", 101), plugin("c", 119)]
    clips = clip("b", 50), clip("a", 100, at=50), clip("c", 50, at=150)
    heard, result = hearing(200 * MS, alone(*clips, sources=sources))
    assert not heard[: 50 * MS].any()
    assert fit_tone(heard[50 * MS : 150 * MS], 500)[0] == pytest.approx(0.5, abs=0.02)
    assert not heard[150 * MS :].any()
    assert (result.counts.imported["MusicClip"], result.counts.left_out) == (2, {"MusicClip": 1})


def test_a_streamed_track_streams(imported):
    music = segment("music", track("a", lane(clip("a", 100)), IsStreamingEnabled=True), exit=100)
    assert 'a.wav" { stream = true }' in imported(music, a=A).text


@pytest.mark.parametrize("number", [-1e11, -0.001, 0, 0.001, 1e11])
@pytest.mark.parametrize("signals", [{"a": A}, {}], ids=["present", "missing"])
def test_odd_numbers_give_text_that_akpy_takes(imported, number, signals):
    curves = {"Volume": [(number, -5, "Exp3"), (0.05, number)], "Highpass": [(number, number)]}
    clips = [
        clip("a", 100, at=number, curves=curves),
        clip("a", number, FadeInDuration=number),
        clip("a", 100, number, FadeOutDuration=number),
        clip("a", number, number - 50, 100 - number if number > 0 else 0),
    ]
    clock = dict.fromkeys(("Tempo", "TimeSignatureUpper", "TimeSignatureLower", "GridOffsetCustom"), number)
    trimmed = [file("b", TrimBegin=number), file("c", TrimEnd=number)]
    tracks = track("a", lane(*clips)), track(trimmed, lane(clip("b", 10), clip("c", 10)))
    first = segment("first", *tracks, exit=number, cues=[("x", number)], GridOffsetPreset=1, **clock)
    second = segment("second", exit=5, entry=number, PlaybackSpeed=number)
    assert imported(first, second, **signals, b=A, c=A).counts.imported["MusicSegment"] == 2
