"""Each fault gives one message, in the right place, with its cause or cure."""

import pytest

from akpy.model.objects import MAX_DEPTH
from tests.dsl.projects import check_fault, clean, load, only

PRELUDE = """switch_group surface { grass, metal }
state_group mood { calm, tense }
parameter wet { range = 0..1 }
switch_group damp by wet { 0: dry, 0.5: soaked }
bus sfx
sound click "a.wav"
"""

# A § stands where the caret must point.
IN_A_SOUND = [
    ("§volme = 1 dB", "a sound has no property 'volme'; did you mean 'volume'?"),
    ("volume = §-3", "needs a unit: expected a volume in dB, such as '-3 dB'"),
    ("volume = §0.5", "or '-6 dB' for a factor of 0.5"),
    ("volume = §1", "or '0 dB' for a factor of 1"),
    ("pitch = §3 Hz", "wrong unit: expected a pitch in st or cents"),
    ("volume by §distance { 0 m: 0 dB, 9 m: -96 dB }", "move this curve into an attenuation"),
    ("fade_in = 2 §seconds", "expected a time in s or ms"),
    ("volume = §-3,5 dB", "decimal comma; write -3.5"),
    ("lowpass = §2,000 Hz", "write 2.000 (or 2000)"),
    ("lowpass = 2 §000 Hz", "a number has no spaces"),
    ("volume by wet { §0,5: 0 dB, 1: 0 dB }", "decimal comma"),
    ("volume = §1e999 dB", "from -200 dB to 96 dB"),
    ("volume = §nan", "expected a volume in dB"),
    ("pan = §101 %", "from -100 % to 100 %"),
    ("pitch = §1 st .. -1 st", "write '-1 st .. 1 st'"),
    ("pitch = 0 st §... 1 st", "two dots"),
    ("volume §= ", "expected a value after '='"),
    ("volume§: 1 dB", "write 'volume = 1 dB'"),
    ("volume §1 dB", "write 'volume = 1 dB'"),
    ("volume = 1 dB §pitch = 1 st", "expected a comma or a new line before 'pitch'"),
    ("volume = 1 dB§; pitch = 1 st", "not by semicolons"),
    ("volume = 1 dB, §volume = 2 dB", "already set on line 7"),
    ("loop = §0", "'forever' or a count from 1 to 32767"),
    ("loop = §1.5", "whole number"),
    ("§loop_region = 1 s .. 2 s", "add 'loop = forever'"),
    ("§lop = forever, loop_region = 1 s .. 2 s", "did you mean 'loop'?"),
    ("trim = 1 s .. 2 s, §trim_end = 1 s", "cannot be combined with 'trim'"),
    ("trim_start = 2 s, §trim_end = 1 s", "must be later than 'trim_start'"),
    ("fade_in = 1 s §constant", "only for curves"),
    ("fade_in = 1 s §exp33", "did you mean 'exp3'?"),
    ("§weight = 2", "children of a random container"),
    ("bus = §sfxx", "no bus named 'sfxx'; did you mean 'sfx'?"),
    ("volume by §wett { 0: 0 dB }", "did you mean 'wet'?"),
    ("volume by wet { 1: 0 dB, §0: 1 dB }", "must rise"),
    ("§volume by wet", "needs points"),
    ("pan by wet { 0: 0 % }, §pan by wet { 0: 0 % }", "already a curve"),
    ("when mood is §tens { volume = 1 dB }", "did you mean 'tense'?"),
    ("when §surface is grass { volume = 1 dB }", "the name of a switch group"),
    ("when mood is tense { volume = 1 dB §.. 2 dB }", "give one value"),
]

ERRORS = [
    ("§character girl", "a 'use' line for the extension that has it"),
    ("§evnt go { play click }", "did you mean 'event'?"),
    *((f'sound s "a.wav" {{ {line} }}', message) for line, message in IN_A_SOUND),
    ('§sond s "a.wav"\nevent e { play s }', "did you mean 'sound'?"),
    ("sound s §“a.wav”", "curly quotes"),
    ("sound s §'a.wav'", "single quotes"),
    ("sound s §a.wav", "double quotes"),
    ('sound s §"a.wav { volume = 1 dB }\nevent e { play s }', "never closed"),
    ('random r { "a.wav, "b.wav§" }', "never closed"),
    ('sound §my-s "a.wav"', "needs backticks: `my-s`"),
    ('sound §9mm "a.wav"\nevent e { play `9mm` }', "needs backticks: `9mm`"),
    ('sound §`` "a.wav"', "from 1 to 200 characters"),
    ("§// note", "starts with '#'"),
    ("§/* one\ntwo */ bus b", "starts with '#'"),
    ("bus b §\u00a9", "U+00A9 COPYRIGHT SIGN"),
    ('sound s "a.wav" §{\n    volume = 1 dB\n\nevent e { play s }', "never closed"),
    ('sound s "a.wav" §{ volume = 1 dB\nevent e { play s }', "never closed"),
    ('sound s §"a.wav"\n    volume = 1 dB\n}\nevent e { play s }', "expected '{'"),
    ("switch_group g a, b §}\nswitch s by g { case a or b: click }", "closes nothing"),
    ("bus a { }§}", "closes nothing"),
    ("bus a { } §bus b\nevent e { stop b }", "expected a comma or a new line"),
    ('sound §CLICK "a.wav"', "main.ak:6 (names ignore letter case)"),
    ('random r { sound §click "a.wav" }', "already declared"),
    ("bus british, bus §bucconidae", "same ID"),
    ("switch_group g { british, §bucconidae }", "same ID"),
    ("state_group g { a, §A }", "already declared"),
    ('switch_group g by wet { 0: a, 1: §"a" }', "double quotes are for paths"),
    ("state_group g { a, b, transition a -> §c = 1 s }", "use a or b"),
    ("parameter p { §default = 101 }", "outside the range of 'p', 0 .. 100"),
    ("parameter p { range = §5..5 }\nevent e { set p = 500 }", "greater end"),
    ("parameter p { §rise = 1 s }", "add 'smoothing = slew'"),
    ("parameter p { §smoothing = slew }", "'rise = 1 s'"),
    ("bus b { §pan = 1 % }", "set it on the sounds"),
    ("bus b { bus §master }", "feeds no other bus"),
    ("random r { §clik }", "did you mean 'click'?"),
    ("random r { click, §shuffle }", "write 'shuffle = true'"),
    ('random r { "a.wav" §"b.wav" }', "split by commas"),
    ("random r { click { §volume = 1 dB } }", "set it in the declaration"),
    ("random r { §sequnce s { click } }\nevent e { play s }", "did you mean 'sequence'?"),
    ("random r { click, §loop = forever }", "add 'continuous = true'"),
    ("sequence r { click, §restart = false }", "add 'continuous = true'"),
    ("sequence r { click, continuous = false, §crossfade = 1 s }", "add 'continuous = true'"),
    ("sequence r { click, continuous = true, delay = 1 s, §crossfade = 1 s }", "keep one"),
    ("sequence r { click, continuous = true, trigger_rate = §0 s }", "from 0.001 s"),
    ("random r { §r }", "cycle: r -> r"),
    ("random a { b }\nsequence b { random { §a } }", "cycle: a -> b -> a"),
    ('sound s §"*.wav"', 'random s { "*.wav" }'),
    ('switch s by surface { else: §"*.wav" }', 'random { "*.wav" }'),
    ("switch s by §surfac { case grass: click }", "did you mean 'surface'?"),
    ("switch s by surface { case §gras: click }", "did you mean 'grass'?"),
    ("switch s by surface { case grass, §metal: click }", "joined by 'or'"),
    ("switch s by surface / mood { case §grass: click }", "each group of this switch: surface / mood"),
    ("switch s by surface { case any: click, §case any: click }", "same case"),
    ("switch s by surface { else: click, §else: click }", "already has an 'else'"),
    ("switch s by surface { else: click, §fade_in = 1 s }", "add 'continuous = true'"),
    ("switch_group mood { x }\nswitch s by §mood { else: click }", "write 'switch mood' or 'state mood'"),
    ("bus click\nevent e { stop §click }", "write 'object click' or 'bus click'"),
    ("event e { §plya click }", "did you mean 'play'?"),
    ('event e { play §"a.wav" }', "by name"),
    ("event e { play click, §delay = 1 s }", "they follow an action"),
    ("event e { play click { probability = §0.5 } }", "expected a share in %"),
    ("event e { break click { §fade = 1 s } }", "use 'stop' to fade out"),
    ("event e { stop click { §except = sfx } }", "only for 'stop all'"),
    ("event e { stop all { except = click, §bus sfx } }", "'except =' before each"),
    ("event e { set §damp = dry }", "follows the parameter 'wet'"),
    ("event e { set wet = §2 }", "outside the range"),
    ("event e { set mood = calm { §fade = 1 s } }", "'transition'"),
    ("event step { play click }\nbank b { §stepp }", "did you mean 'step'?"),
    *(
        (f"event e {{ play click }}\nbank §{name} {{ e }}", cause)
        for name, cause in [("init", "Init.bnk"), ("aux", "device"), ("`../x`", "'/'"), ("`a.`", "dot")]
    ),
]

WARNINGS = [
    ("switch §s by surface / mood { case grass / any: click, case any / calm: click }", "'metal / tense'"),
    ("switch s by surface { case grass or metal: click, §case metal: click }", "never plays"),
    ("random §r { click { weight = 9 }, nothing }", "set 'avoid_repeat = 0'"),
    ("random r { click, continuous = true, §scope = object }", "only for step play"),
    ("sequence s { click, continuous = true, restart = false, §scope = global }", "only for step play"),
    ('sound s "a.wav" { pan by wet { 0: 0 %, §100: 0 % } }', "outside the range of 'wet'"),
    ('sound s "a.wav" { pan by wet { 0: 0 %, 1: 0 % §sine } }', "last point"),
    ("event §e { }", "does nothing"),
    ("bank §b", "is empty"),
]


@pytest.mark.parametrize(
    ("severity", "text", "message"),
    [*(("error", *row) for row in ERRORS), *(("warning", *row) for row in WARNINGS)],
)
def test_one_fault_gives_one_message(tmp_path, severity, text, message):
    check_fault(tmp_path, PRELUDE + text, message, severity)


def test_a_diagnostic_shows_the_line_and_a_caret(tmp_path):
    diagnostic = only(load(tmp_path, "bus b {\r\n\tvolume = 3\r\n}\r\n"))
    heading, line, caret = str(diagnostic).split("\n")
    assert heading.startswith(f"{tmp_path / 'main.ak'}:2:11: error: '3' needs a unit")
    assert (line, caret) == ("\tvolume = 3", "\t         ^")


def test_one_run_reports_every_error_and_keeps_the_sounds(tmp_path):
    text = """sound one "a.wav" { volume = = 3 dB, pich = 1 st }
random two { "missing.wav", "b.wav", nobody }
sound three "c.wav" {
    lowpass = 2,5 kHz
event e { play one, play two, play three, play four }
"""
    loaded = load(tmp_path, text)
    assert [each.place.line for each in loaded.diagnostics] == [1, 1, 2, 2, 3, 4, 5]
    files = {each.file: key for key, each in loaded.project.objects.items() if hasattr(each, "file")}
    assert sorted(files) == ["a.wav", "b.wav", "c.wav"]
    place = loaded.places[files["b.wav"]]
    assert place.text[place.column - 1 :].startswith('"b.wav"')


def test_a_missing_brace_is_suspected_even_when_a_later_one_is_surplus(tmp_path):
    text = "bus a {\n    volume = 1 dB\n\nevent e { stop a }}\nbank b { e }"
    assert "or a '}' before this line" in only(load(tmp_path, text)).message


def chain(depth):
    return "".join(f"random r{n} {{ r{n + 1} }}\n" for n in range(1, depth)) + f'sound r{depth} "a.wav"'


def nest(depth):
    return "random r { " + "random { " * (depth - 2) + '"a.wav" { pan = 0 % }' + " }" * (depth - 1)


@pytest.mark.parametrize("form", [chain, nest])
def test_objects_nest_to_the_limit_and_no_further(tmp_path, form):
    clean(tmp_path, form(MAX_DEPTH))
    assert "more than 64 deep" in only(load(tmp_path, form(MAX_DEPTH + 1))).message
    assert "64" in load(tmp_path, form(3000)).diagnostics[0].message


def test_a_silent_combination_is_found_among_astronomically_many(tmp_path):
    values = ", ".join(f"v{n}" for n in range(20))
    groups = [f"g{n}" for n in range(16)]
    text = "".join(f"switch_group {group} {{ {values} }}\n" for group in groups)
    text += f"switch s by {' / '.join(groups)} {{ case {'any / ' * 15}v0: nothing }}"
    assert "v0 / v1'" in only(load(tmp_path, text), "warning").message


def test_a_number_with_the_wrong_unit_is_not_offered_with_the_right_one(tmp_path):
    assert "50 dB" not in only(load(tmp_path, 'sound a "a.wav" { volume = 50 % }')).message
