"""Each fault in music gives one diagnostic, where a § stands."""

import pytest

from tests.dsl.projects import check_fault, load

KNOWN = """state_group mood { calm, tense }, trigger hit, parameter danger, lfo wobble
segment a "a.wav" { cue blow = 1 s }, segment b "b.wav", segment other "c.wav", sound click "a.wav"
"""


def switch(text):
    return f"music_switch m by mood {{ case calm: a, case tense: playlist p {{ b }}\n{text} }}"


def track(text):
    return f"segment s {{ track {{ {text} }} }}"


ERRORS = [
    ('segment s "a.wav" { exit = 2 s, cue x = §3 s }', "lies after the exit, at 2 s"),
    ('segment s "a.wav" { entry = 2 s, cue x = §1 s }', "lies before the entry, at 2 s"),
    ('segment s "a.wav" { entry = 2 s, exit = §1 s }', "at least 10 ms after the entry"),
    ('segment s "a.wav" { exit = §9 ms }', "at least 10 ms after the entry"),
    ('segment s "a.wav" { tempo = §0 bpm, exit = 4 bars }', "from 1 bpm to 400 bpm"),
    ('segment s "a.wav" { tempo = §120 }', "needs a unit"),
    ('segment s "a.wav" { meter = §0/4 }', "cannot have '0' beats"),
    ('segment s "a.wav" { meter = 4/§3 }', "not the note of a beat"),
    ('segment s "a.wav" { meter = §4 }', "such as '4/4'"),
    ('segment s "a.wav" { exit = §4 bars }', "needs a tempo"),
    ('segment s "a.wav" { tempo = 1 bpm, exit = §9999 bars }', "out of range"),
    ('segment s "a.wav" { exit = 4 bars §1 s }', "give one position"),
    ('segment s "a.wav" { grid = §2 s }', "expected bars or beats"),
    ('segment s "a.wav" { grid = §0 bars }', "out of range"),
    ('segment s "a.wav" { §cue = 1 s }', "name the cue too"),
    ('segment s "a.wav" { §loop = forever }', "loop it in a playlist"),
    ('segment s "a.wav" { §pitch = 1 st }', "use 'speed'"),
    ('segment s "a.wav" { §pitch by danger { 0: 1 st } }', "use 'speed'"),
    ('segment s "a.wav" { when mood is calm { §pitch = 1 st } }', "use 'speed'"),
    ('segment s "a.wav" { §comeback = resume }', "keeps its time"),
    ('segment s "a.wav" { speed = §0 % }', "from 25 % to 400 %"),
    ('segment s "a.wav" { speed by §wobble { 0: 50 % } }', "use a parameter"),
    ('segment s §"*.wav"', "playlist {"),
    ('segment s { §"a.wav" }', "'track { ... }' around clips"),
    (track('"a.wav" { §loop = forever }'), "no endless loop"),
    (track('"a.wav" { §start_offset = 1 s }'), "use 'trim_start'"),
    (track('"a.wav" { §pitch = 1 st }'), "use 'speed'"),
    (track('"a.wav" { §initial_delay = 1 s }'), "with 'at'"),
    (track('"a.wav" { §pitch over time { 0 s: 1 st } }'), "use 'speed'"),
    (track('"a.wav", §volume over time { 0 s: 0 dB }'), "belongs to a clip"),
    (track('"a.wav", §initial_delay = 1 s'), "with 'at'"),
    (track("external §line"), "is external"),
    (track('§random { "a.wav" }'), "use a 'random track'"),
    (track('§take { "a.wav" }'), "there is no take here"),
    (track('"a.wav", §nothing'), "adds nothing"),
    ('sound hum "a.wav" { loop = forever }\n' + track("§hum"), "no endless loop"),
    (
        'segment s { switch track by mood { else: "a.wav", at = next_cue §blow } }',
        "no segment here has a cue",
    ),
    ('segment s { track t { "a.wav" } }\nevent e { play §t }', "plays only with its segment"),
    ('segment s { track t { "a.wav" } }\nevent e { stop §t }', "use 'mute'"),
    ('segment s { track t { "a.wav" } }\nplaylist p { §t }', "plays only with its segment"),
    ("event e { set §pitch a = 1 st }", "music has no pitch"),
    ('playlist p { "a.wav", group { §sound s "a.wav" } }', "a group in music holds only"),
    ("playlist p { §click }", "only segments and playlists"),
    ("playlist p { §music_switch by mood { else: a } }", "only segments and playlists"),
    ("playlist p { a, §nothing }", "segment { exit"),
    ("playlist p { a { §weight = 2 }, b }", "order = random"),
    ("playlist p { a, §shuffle = true }", "order = random"),
    ('playlist p { §"a.wav" { initial_delay = 1 s } }', "no 'initial_delay'"),
    ("playlist p { a, playlist { §p } }", "in a cycle"),
    ("playlist p { a, transition a -> a { §at = next_bar } }", "use a music switch"),
    ("playlist p { a, transition a -> a { §into = same_time } }", "use a music switch"),
    ("playlist p { a, transition a -> a { §start = next } }", "use a music switch"),
    ("playlist p { a, transition a -> §nothing }", "in a music switch"),
    ("playlist p { a, §gone, transition a -> b }", "no audio object named 'gone'"),
    ("music_switch m by mood { else: §click }", "only segments, playlists and music switches"),
    ("§music_switch by mood { else: a }", "expected a name"),
    (switch("transition §gone -> any"), "no audio object named 'gone'"),
    (switch("transition any -> §other"), "not in this container"),
    (switch("transition §m -> any"), "not in this container"),
    (switch("§transition any { at = exit }"), "expected a rule such as"),
    (switch("transition a or §any -> b"), "write it alone"),
    (switch("transition any -> any { at = §next_bars }"), "did you mean 'next_bar'"),
    (switch("transition any -> any { at = next_bar §blow }"), "takes the name of a cue"),
    (switch("transition any -> any { at = next_cue §blew }"), "did you mean 'blow'"),
    (switch("transition p -> a { at = next_named_cue §blow }"), "no segment here has a cue"),
    (switch("transition a -> p { into = named_cue §blow }"), "no segment here has a cue"),
    (switch("transition any -> p { start = §a }"), "not in the destination"),
    (switch("transition any -> p { start = §p }"), "not a segment"),
    (switch("transition any -> any { via §p }"), "only a segment"),
    (switch("transition any -> any { via a, §via b }"), "keep one"),
    (switch("transition any -> any { fade_in_offset = §61 s }"), "from -60 s to 60 s"),
    (switch("stinger hit: a, stinger §hit: b"), "already has a stinger"),
    (switch("stinger §hat: a"), "did you mean 'hit'"),
    (switch("stinger hit: §p"), "only a segment"),
    (switch("§stinger hit"), "expected a form such as"),
    ('segment s "a.wav" { stinger hit: §s }', "in a cycle"),
    ("event e { trigger §miss }", "no trigger named"),
    ("trigger t { §volume = 0 dB }", "nothing but its name"),
]
WARNINGS = [
    ("playlist p { a { loop = forever }, §b, a }", "loops for ever"),
    ("playlist p { playlist { playlist { a, loop = forever } }, §b }", "loops for ever"),
    ("playlist §p { a { weight = 2 }, b, order = random }", "whatever their weights"),
    ("music_switch §m by mood { case calm: a }", "is silent for 'tense'"),
    ('segment s { §switch track by mood { case calm: "a.wav" } }', "is silent for 'tense'"),
    (switch("transition p -> a { at = §next_named_cue }"), "named cue to wait for"),
]


@pytest.mark.parametrize(("text", "message"), ERRORS)
def test_an_error_has_its_place_and_cure(tmp_path, text, message):
    check_fault(tmp_path, KNOWN + text, message)


@pytest.mark.parametrize(("text", "message"), WARNINGS)
def test_a_warning_has_its_place_and_cure(tmp_path, text, message):
    check_fault(tmp_path, KNOWN + text, message, "warning")


def test_one_run_finds_them_all(tmp_path):
    text = """music_switch m by mood {
        case calm: segment s "a.wav" { exit = 2 s, cue x = 3 s }
        case tense: playlist { "a.wav" { entry = 2 s, exit = 1 s }
            "b.wav" { tempo = 0 bpm }
            playlist { loop = forever } }
        transition gone -> any
        transition other -> any
    }"""
    lines = [each.place.line for each in load(tmp_path, KNOWN + text).diagnostics]
    assert lines == [4, 5, 6, 7, 8, 9]
