"""Imported sounds: their properties, edits, languages and kinds of source."""

import numpy as np
import pytest

from akpy.builder import check
from tests.rig import RATE, Wav, dc, decibels, fit_tone, hear, plateaus, play, tone
from tests.wwise.importer.wwu import Raw, curve, event, guid, item, randomized, ref, rtpc, sound, source

RAMP = np.arange(4800) / 4800
SPEED = item("GameParameter", "speed", InitialValue=0)
MOOD = item("StateGroup", "mood", item("State", "None"), item("State", "tense"), DefaultTransitionTime=0)


def state_offsets(tag="CustomState", **values):
    custom = f"<CustomState>{ref('tense', 'StateRef')}{item(tag, **values)}</CustomState>"
    return f"<StateInfo><CustomStateList>{custom}</CustomStateList></StateInfo>"


def edited(signal_name="a", sound_properties=(), **edits):
    return item("Sound", "s", source(f"{signal_name}.wav", **edits), **dict(sound_properties))


def plugin(identity, sound_properties=(), lists=None, company=0, **properties):
    attributes = f'PluginName="Thing" CompanyID="{company}" PluginID="{identity}"'
    inner = item("SourcePlugin", attributes=attributes, lists=lists, **properties)
    return item("Sound", "s", inner, **dict(sound_properties)), event("go", "s")


def level_of(samples, hz):
    return fit_tone(samples, hz)[0]


def test_volumes_add_down_the_hierarchy(imported, engine_of):
    inner = item("Sound", "a", source("a.wav", VolumeOffset=-1), Volume=-4, MakeUpGain=2)
    result = imported(item("ActorMixer", "mixer", inner, Volume=-6), event("go", "a"), a=dc(2000))
    assert decibels(play(engine_of(result), 1000)[500] / 0.5) == pytest.approx(-9, abs=0.01)


def test_pitch_and_initial_delay(imported, engine_of):
    result = imported(sound("a", Pitch=1200, InitialDelay=0.01), event("go", "a"), a=tone(9600, hz=500))
    heard = play(engine_of(result), 4000)
    assert not heard[:470].any()
    assert level_of(heard[1000:], 1000) == pytest.approx(0.5, abs=0.01)


def test_a_randomizer_is_an_offset_from_the_value(imported, engine_of):
    engine = engine_of(imported(sound("a", Volume=randomized(-6, -3, 1)), event("go", "a"), a=dc(400)))
    levels = [decibels(play(engine, 600)[300] / 0.5) for _ in range(40)]
    assert -9.01 < min(levels) < -8 and -6 < max(levels) < -4.99


@pytest.mark.parametrize(("behaviour", "hz"), [(0, 1922), (1, 7000)])
def test_filter_values_add_unless_the_project_keeps_the_highest(imported, engine_of, behaviour, hz):
    settings = f'<PropertyList><Property Name="FilterBehavior" Value="{behaviour}"/></PropertyList>'
    mixer = item("ActorMixer", "mixer", sound("a", Lowpass=30), Lowpass=15)
    result = imported(mixer, event("go", "a"), settings=settings, a=tone(9600, hz=hz))
    assert decibels(level_of(play(engine_of(result), 6000)[2000:], hz) / 0.5) == pytest.approx(-3, abs=0.2)
    assert "most closed" not in result.report


def test_a_fixed_filter_under_a_changing_one_is_reported(imported):
    lists = {"RTPC": [rtpc("Lowpass", "speed", (0, 0), (100, 50))]}
    result = imported(SPEED, item("ActorMixer", "mixer", sound("a", Lowpass=30), lists=lists), a=dc(10))
    assert "most closed" in result.report


@pytest.mark.parametrize("is_older", [False, True])
def test_a_curve_moves_the_volume(imported, engine_of, is_older):
    points = (0, -12), (100, 0)
    older = item("RTPC", refs={"ControlInput": ref("speed")}, more=curve(*points))
    options = (
        {"Volume": Raw(f"<RTPCList>{older}</RTPCList>")}
        if is_older
        else {"lists": {"RTPC": [rtpc("Volume", "speed", *points)]}}
    )
    engine = engine_of(imported(SPEED, sound("a", **options), event("go", "a"), a=dc(2000)))
    engine.set_rtpc("speed", 50)
    assert decibels(play(engine, 1000)[800] / 0.5) == pytest.approx(-6, abs=0.2)


@pytest.mark.parametrize("tag", ["CustomState", "State"])
def test_a_state_adds_its_offsets(imported, engine_of, tag):
    offsets = state_offsets(tag, Volume=-4, MakeUpGain=-2)
    result = imported(MOOD, sound("a", more=offsets), event("go", "a"), a=dc(9000))
    engine = engine_of(result)
    assert play(engine, 1000)[-1] == pytest.approx(0.5)
    engine.set_state("mood", "tense")
    assert decibels(hear(engine, 2000)[-1] / 0.5) == pytest.approx(-6, abs=0.01)
    assert not result.counts.left_out


@pytest.mark.parametrize(("is_global", "voices"), [(0, 2), (1, 1)])
def test_a_limit_is_for_each_game_object_unless_global(imported, engine_of, is_global, voices):
    limited = sound("a", UseMaxSoundPerInstance=True, MaxSoundPerInstance=1, IsGlobalLimit=is_global)
    engine = engine_of(imported(limited, event("go", "a"), a=dc(9000, 0.1)))
    for name in "one", "two":
        emitter = engine.game_object(name)
        emitter.post_event("go")
        emitter.post_event("go")
    assert hear(engine, 3000)[-1] == pytest.approx(0.1 * voices)


def test_only_an_override_changes_priority_virtual_behaviour_and_codec(imported):
    def conversion(name, identity):
        codec = item("ConversionPlugin", attributes=f'PluginID="{identity}"', QualityFactor=7)
        info = f'<ConversionPluginInfo Platform="Windows">{codec}</ConversionPluginInfo>'
        return item("Conversion", name, more=f"<ConversionPluginInfoList>{info}</ConversionPluginInfoList>")

    plain = {"refs": {"Conversion": ref("plain")}}
    overrides = dict.fromkeys(("OverridePriority", "OverrideVirtualVoice", "OverrideConversion"), True)
    children = sound("a", Priority=10, BelowThresholdBehavior=3, **plain), sound("b", **overrides, **plain)
    mixer = item(
        "ActorMixer", "m", *children, refs={"Conversion": ref("small")}, Priority=80, BelowThresholdBehavior=1
    )
    result = imported(conversion("plain", 1), conversion("small", 4), mixer, a=dc(10), b=dc(10))
    group, _, rest = " ".join(result.text.replace(",", "").split()).partition(" sound a ")
    assert group.endswith("{ priority = 80 when_inaudible = kill codec = vorbis quality = 70 %")
    assert rest.count("{") == 1
    assert "{ priority = 50 when_inaudible = virtual codec = pcm }" in rest
    assert not result.notes


def test_a_trim_and_a_counted_loop_with_its_region(imported, engine_of):
    looping = {"IsLoopingEnabled": True, "IsLoopingInfinite": False, "LoopCount": 3}
    edits = {"TrimBegin": 0.01, "TrimEnd": 0.05, "OverrideWavLoop": True, "LoopBegin": 0.02, "LoopEnd": 0.03}
    heard = play(engine_of(imported(edited("a", looping, **edits), event("go", "s"), a=RAMP)), 3500)
    expected = np.concatenate([RAMP[480:960], *[RAMP[960:1440]] * 3, RAMP[1440:2400]])
    assert heard[300:2600] == pytest.approx(expected[300:2600], abs=1e-5)
    assert not heard[len(expected) + 300 :].any()


@pytest.mark.parametrize(("overrides", "frames"), [(False, 4800 + 1000), (True, 2 * 4800)])
def test_an_override_with_unset_points_loops_the_whole_file(imported, engine_of, overrides, frames):
    looping = {"IsLoopingEnabled": True, "IsLoopingInfinite": False}
    s = edited("a", looping, OverrideWavLoop=overrides, LoopBegin=-0.001, LoopEnd=-0.001)
    result = imported(s, event("go", "s"), a=Wav(dc(4800), loop=(1000, 2000)))
    assert np.count_nonzero(play(engine_of(result), 11_000)) == pytest.approx(frames, abs=2)


@pytest.mark.parametrize(
    ("shapes", "rising", "falling"),
    [({}, 0.383, 0.924), ({"FadeInShape": 9, "FadeOutShape": 6}, 0.0156, 0.854)],
)
def test_fades_have_the_shapes_of_the_source_editor(imported, engine_of, shapes, rising, falling):
    s = edited(FadeInDuration=0.1, FadeOutDuration=0.1, **shapes)
    heard = play(engine_of(imported(s, event("go", "s"), a=dc(9600, 1.0))), 9600)
    assert (heard[1200], heard[6000]) == pytest.approx((rising, falling), abs=0.01)


@pytest.mark.parametrize("files", [{}, {"a": Wav(dc(4800), loop=(1000, 2000))}])
def test_no_times_are_refused(imported, files):
    times = [-1e9, -0.001, 0, 1e-7, 0.0125, 0.03, 0.030001, 0.0999999, 0.1, 7, 1e9]
    names = "TrimBegin", "TrimEnd", "LoopBegin", "LoopEnd", "CrossfadeDuration", "FadeInDuration"
    draws = np.random.default_rng(0).choice(times, (150, len(names)))
    sources = [
        source("a.wav", OverrideWavLoop=n % 2, **dict(zip(names, row, strict=True)))
        for n, row in enumerate(draws)
    ]
    sounds = [item("Sound", f"s{n}", each, IsLoopingEnabled=True) for n, each in enumerate(sources)]
    assert imported(*sounds, **files).counts.imported["Sound"] == 150


@pytest.mark.parametrize("is_older", [False, True])
def test_manual_markers_replace_those_of_the_file(imported, engine_of, is_older):
    marker = item("PluginInnerObject" if is_older else "Marker", Label="a word", Time=0.05)
    older = f'<PluginInnerObjectList><List Name="Markers">{marker}</List></PluginInnerObjectList>'
    options = {"more": older} if is_older else {"lists": {"Markers": [marker]}}
    s = edited(MarkerInputMode=2, **options)
    engine = engine_of(imported(s, event("go", "s"), a=Wav(dc(4800), markers=[(100, "own")])))
    seen = []
    play(engine, 4800, on_marker=seen.append)
    assert [(each.name, each.frame) for each in seen] == [("a word", 2400)]


def test_the_active_source_of_the_platform_plays_and_alone_is_copied(imported, engine_of):
    choices = [("a", "Linked"), ("b", "Windows"), ("c", "Mac")]
    active = "".join(f'<ActiveSource ID="{guid(key)}" Platform="{name}"/>' for key, name in choices)
    sources = [source(f"{key}.wav", key=key) for key in "abc"]
    s = item("Sound", "s", *sources, more=f"<ActiveSourceList>{active}</ActiveSourceList>")
    result = imported(s, event("go", "s"), a=dc(900, 0.1), b=dc(900, 0.2), c=dc(900, 0.4))
    assert plateaus(play(engine_of(result), 600)) == [0.2]
    assert [path.name for path in result.folder.rglob("*.wav")] == ["b.wav"]


def test_each_language_plays_all_of_its_own_file(imported, engine_of):
    settings = (
        '<LanguageList><Language Name="French(Canada)"/><Language Name="SFX"/><Language Name="en"/>'
        '</LanguageList><PropertyList><Property Name="DefaultLanguage" Value="en"/></PropertyList>'
    )
    s = item("Sound", "s", source("a.wav", "French(Canada)"), source("a.wav", "en", TrimEnd=0.01))
    files = {
        "Originals/Voices/en/a.wav": dc(900, 0.1),
        "Originals/Voices/French(Canada)/a.wav": dc(2000, 0.2),
    }
    result = imported(s, event("go", "s"), settings=settings, files=files)
    assert "languages { en, `French(Canada)` }" in result.text
    assert "that its languages share" in result.report
    assert play(engine_of(result), 400)[-1] == pytest.approx(0.1)
    assert play(engine_of(result, language="French(Canada)"), 1500)[-1] == pytest.approx(0.2)


def test_the_game_gives_audio_under_the_name_of_the_external_source(imported, engine_of):
    sounds = [
        item("Sound", name, item("ExternalSource", inner, key=f"{name} source"), Volume=volume)
        for name, inner, volume in [("near", "line", 0), ("far", "line", -20), ("same", "same", 0)]
    ]
    engine = engine_of(imported(*sounds, event("go", "near", "far", "same")))
    given = {"line": dc(900, 0.1).astype(np.float32), "same": dc(900, 0.4).astype(np.float32)}
    assert play(engine, 600, sources=given)[-1] == pytest.approx(0.1 + 0.01 + 0.4)


def test_the_sine_plugin_at_its_defaults(imported, engine_of):
    heard = play(engine_of(imported(*plugin(100))), RATE + 2000)
    assert decibels(level_of(heard[1000 : RATE - 1000], 440)) == pytest.approx(-12, abs=0.05)
    assert not heard[RATE + 300 :].any()


def test_the_tone_generator_follows_its_envelope(imported, engine_of):
    times = dict.fromkeys(("AttackTime", "DecayTime", "SustainTime", "ReleaseTime"), 0.1)
    heard = play(
        engine_of(imported(*plugin(102, DurMode=1, WaveGain=0, SustainLevel=-6.02, **times))), 21_000
    )
    peaks = [np.abs(heard[at - 24 : at + 24]).max() for at in range(2400, 21_000, 2400)]
    assert peaks == pytest.approx([0.5, 1, 0.75, 0.5, 0.5, 0.5, 0.25, 0], abs=0.02)


def test_the_tone_generator_sweeps(imported, engine_of):
    heard = play(engine_of(imported(*plugin(102, SweepFreq=True, StopFreq=3000, FixDur=0.2))), 9600)
    assert np.count_nonzero(np.diff(heard > 0)) / 2 == pytest.approx(0.2 * 2000, abs=2)


def test_synth_one_mixes_its_oscillators_for_ever(imported, engine_of):
    patch = plugin(148, BaseFrequency=500, Osc2Transpose=1200, Osc2Level=-18, OutputLevel=-2)
    heard = play(engine_of(imported(*patch)), RATE + 4800)[-9600:]
    assert [decibels(level_of(heard, hz)) for hz in (500, 1000)] == pytest.approx([-8, -20], abs=0.05)


def test_a_source_and_its_sound_may_follow_one_parameter(imported, engine_of):
    own = {"lists": {"RTPC": [rtpc("Pitch", "speed", (0, 1200), (100, 0))]}}
    lists = {"RTPC": [rtpc("BaseFrequency", "speed", (0, 300), (100, 2000))]}
    heard = play(engine_of(imported(SPEED, *plugin(148, own, lists))), 6000)
    assert level_of(heard[1200:], 600) == pytest.approx(1, abs=0.02)


def test_the_silence_plugin_takes_its_time(imported, engine_of):
    silence, _ = plugin(101, Length=0.05)
    playlist = f"<Playlist>{ref('s', 'ItemRef')}{ref('a', 'ItemRef')}</Playlist>"
    options = {"RandomOrSequence": 0, "PlayMechanismStepOrContinuous": 0}
    both = item("RandomSequenceContainer", "both", silence, sound("a"), more=playlist, **options)
    heard = play(engine_of(imported(both, event("go", "both"), a=dc(900))), 3000)
    assert np.flatnonzero(heard)[0] == pytest.approx(2400, abs=2)


@pytest.mark.parametrize(("company", "counted"), [(0, "left_out"), (256, "third_party")])
def test_another_plugin_is_a_marked_placeholder(imported, company, counted):
    result = imported(*plugin(119, company=company))
    assert "# PLACEHOLDER: in Wwise it played Thing.\nsilence s" in result.text
    assert getattr(result.counts, counted) == {"Sound": 1}
    assert not check(result.folder)
