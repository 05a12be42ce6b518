import pytest
from lsprotocol import types

from tests.lsp.editor import applied

DECLARED = """
parameter speed
lfo wobble
switch_group surface { grass, `wet metal` }
switch_group shoe { boot, bare }
state_group mood { calm, tense }
trigger hit
bus music { reverb glow }
aux_bus hall
tone beep {}
tone `long beep` {}
event ring { play beep }
segment intro { exit = 2 s, cue blow = 1 s }
graph echo { input amount = 1, output level = amount }
"""


def complete(editor, text):
    editor.save("declared.ak", DECLARED)
    return editor.ask(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(**editor.type(text))).items


@pytest.mark.parametrize(
    ("text", "offered", "not_offered"),
    [
        ("‸", "sound, event, use", "character, volume"),
        ("use playdead\ncha‸", "character, world, sound", "volume"),
        ("use ‸", "playdead", "sound"),
        ("use playdead\ncharacter c {\n    ‸\n}", "voice, animation, matrix", "volume"),
        ("use playdead\nworld w { death = ‸ }", "ring", "beep"),
        ("tone t {\n    volume = 1 dB\n    fr‸", "frequency, pitch, send, reverb", "volume, shuffle"),
        ("random r { ‸ }", "shuffle, beep, sequence, nothing", "frequency, ring"),
        ("bus b { compressor { ‸ } }", "threshold, ratio", "wet, pitch"),
        ("switch s by shoe { ‸ }", "case, else, continuous", "shuffle"),
        ("tone t { wave = ‸", "sine, noise", "true, volume"),
        ("tone t { loop = ‸ }", "forever", "true"),
        ("tone t { fade_in = 1 s ‸ }", "sine, linear", "ms"),
        ("tone t { pitch = -1 st .. 3 ‸ }", "st, cents", "dB"),
        ("tone t { volume by speed { 0: -6‸ } }", "dB", "st"),
        ("tone t { bus = m‸ }", "music, master", "beep, mood"),
        ("tone t { volume by ‸\n}", "speed, wobble", "mood"),
        ("tone t { when ‸ }", "mood", "surface"),
        ("tone t { when mood is ‸ }", "calm, tense", "grass"),
        ("switch s by ‸", "surface, mood", "speed"),
        ("switch s by surface / shoe {\n    case ‸\n}", "grass, wet metal, any", "boot"),
        ("switch s by surface / shoe {\n    case grass / b‸\n}", "boot, bare", "grass"),
        ("event e { ‸ }", "play, stop, set, cooldown", "beep"),
        ("event e {\n    play ‸\nevent f { play beep }", "beep, long beep", "ring, music"),
        ("event e { post ‸ }", "ring", "beep"),
        ("event e { play beep { ‸ } }", "fade, probability", "scope"),
        ("event e { set ‸ }", "switch, volume, surface, speed", "beep"),
        ("event e { reset ‸ }", "playlist, volume", "switch"),
        ("event e { set state ‸ }", "mood", "surface"),
        ("event e { set switch shoe = ‸ }", "boot", "grass"),
        ("event e { bypass music { effect = ‸ } }", "glow", "music"),
        ("bank b { ring, ‸ }", "ring", "beep"),
        ("playlist p { intro, stinger ‸ }", "hit", "intro"),
        ("playlist p { intro, stinger hit: intro { at = next_cue ‸ } }", "blow", "hit"),
        ("graph g {\n    ‸\n}", "let, wave, echo, volume", "speed"),
        ("graph g {\n    let a = 1\n    let b = 2 * ‸\n}", "a, speed, timer, echo, on_start, mood", "volume"),
        ("graph g {\n    wave(‸\n}", "beep", "timer"),
        ("graph g {\n    wave(beep,\n        ‸\n    )\n}", "start, gain, speed", "amount"),
        ("graph g { let a = echo(‸ }", "amount", "start"),
        ("graph g { let a = wave(beep), done when a.‸ }", "all_voices_done", "timer"),
        ("graph g { let a = echo().‸ }", "level", "amount"),
        ("graph g { let a = mood is ‸ }", "calm", "timer"),
        ("graph g { let a = timer(5 m‸) }", "ms", "timer"),
        ("graph g { let a = ti‸(1 s) }", "timer, echo", "speed"),
        ("graph g { wave(beep, g‸: 1) }", "gain, start", "timer"),
        ("graph g { output o = wall(left).‸ }", "material, distance", "timer"),
        ("attenuation a { ‸ }", "volume, spread, cone, doppler", "by, pitch"),
        ("attenuation a { volume by ‸ }", "distance", "speed"),
        ("occlusion { lowpass by ‸ }", "amount", "distance"),
        ("tone t { ‸ }", "marker", "language"),
        ("segment s { random track { ‸ } }", "take, beep", "cue"),
        ("segment s { grid = 1 ‸ }", "bar, beats", "ms"),
        ("segment s { tempo = 90 bpm, exit = 1 bar 2 ‸ }", "beats", "ms"),
        ("segment s { post ring { at = 1 ‸ } }", "s, bar", "dB"),
    ],
)
def test_what_fits_is_offered(editor, text, offered, not_offered):
    labels = {item.label for item in complete(editor, text)}
    assert set(offered.split(", ")) - labels == set()
    assert labels.isdisjoint([*not_offered.split(", "), "akpy_cursor"])


@pytest.mark.parametrize("text", ["# play ‸", "event ‸", 'sound s "a.wav"‸', "tone t { priority = 5‸ }"])
def test_nothing_is_offered_where_nothing_is_known(editor, text):
    assert list(complete(editor, text)) == []


@pytest.mark.parametrize(
    ("text", "label", "result"),
    [
        ("event `🔔` { play lo‸ }", "long beep", "event `🔔` { play `long beep` }"),
        ("event e { play `long b‸` }", "long beep", "event e { play `long beep` }"),
        ("event e { play `lo‸, play `beep` }", "long beep", "event e { play `long beep`, play `beep` }"),
        ("tone t { vol‸ }", "volume", "tone t { volume =  }"),
        ("tone t { vol‸ = 1 dB }", "volume", "tone t { volume = 1 dB }"),
        ("tone t { volume = -6‸ }", "dB", "tone t { volume = -6 dB }"),
        ('sound s "my a‸', "my audio/", 'sound s "my audio/'),
        ('sound s "my audio/st‸"', "step 1.wav", 'sound s "my audio/step 1.wav"'),
    ],
)
def test_a_choice_is_written_in_its_place(editor, text, label, result):
    editor.record("my audio/step 1.wav")
    (item,) = (item for item in complete(editor, text) if item.label == label)
    assert applied(editor.text("main.ak"), [item.text_edit]) == result


def test_of_very_many_names_those_that_match_are_offered(editor):
    editor.save("many.ak", "".join(f"trigger t{number}\n" for number in range(600)))
    params = types.CompletionParams(**editor.type("event e { trigger t59‸ }"))
    found = editor.ask(types.TEXT_DOCUMENT_COMPLETION, params)
    labels = [item.label for item in found.items]
    assert (found.is_incomplete, labels[0], "t599" in labels, "t60" in labels) == (True, "t59", True, False)


def test_asking_leaves_no_trace_in_the_diagnostics(editor):
    complete(editor, "event e { play beep‸ }")
    editor.shows("main.ak")
