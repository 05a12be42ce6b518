"""Each fault in a graph gives one message, in its place, with its cure."""

import pytest

from tests.dsl.projects import check_fault, load

OTHERS = """
parameter speed
switch_group surface { grass, metal }
switch_group both { on }
state_group both { on }
lfo wobble
sound click "a.wav"
external line
sequence steps { click }
random endless { click, continuous = true }
random mixed { click, steps }
event bang { play click }
graph scale { input value, input wait = 1 s, input n: integer = 1, output scaled = delay(value) * n }
"""


def check(folder, statements, message, severity="error"):
    text = f"{OTHERS}graph g {{\n    {statements}\n    volume = -3 dB\n}}\nevent e {{ play g }}"
    check_fault(folder, text, message, severity)


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("let a = max§(1, 2\n    output x = a", "this '(' is never closed"),
        ("output x = max§(1, abs(2)", "this '(' is never closed"),
        ("output x = max(1, 2)§)", "this ')' closes nothing"),
        ("let a = curve(1) §{ 0: 1\n    output x = a", "this '{' is never closed"),
        ('wave(§"a.wav, gain: 1)', "a quote on this line is never closed"),
        ("wave(§'a.wav')", 'straight double quotes: "a.wav"'),
        ("output x = 1 §+", "expected a value after '+'"),
        ("output x = max(1 §2)", "expected a comma or ')'"),
        ("output x = §0,5", "decimal comma; write 0.5"),
        ("output x = 2 §seconds", "'seconds' is not a unit"),
        ("output x = §2 bars", "has no unit that a graph knows"),
        ("output x = §1e99", "out of range"),
        ("output x = speed §% 2", "modulo(a, b)"),
        ("output x = true §&& false", "write 'and'"),
        ("output x = speed §= 1", "write '=='"),
        ("output x = 0 §.. 1", "random_range"),
        ("output x = 1 §// why", "a comment starts with '#'"),
        ("output x = 0 < speed §< 1", "cannot be chained"),
        ("output x = max(a §= 1, b: 2)", "write 'a: value'"),
        ("§a = sine_lfo()\n    output x = a", "write 'let a = ...'"),
        ("let my §wire = 1", "needs backticks"),
        ("§done speed > 1", "expected 'done when'"),
        ("§sine_lfo() + 1", "nothing takes this value"),
        ("output x = " + "(" * 48 + "§(1" + ")" * 49, "too long or too deep"),
        ("§done when true\n{ volume = 0 dB }", "takes no block"),
        ("§click", "expected 'let', 'input', 'output', 'done when', a call or a property"),
        ("wave(click), §loop = forever", "loop: true"),
        ("wave(click, loop: §forever)", "a wave repeats with 'loop: true'"),
        ("wave(click, start: §1 s)", "timer makes a trigger"),
    ],
)
def test_syntax(tmp_path, statements, message):
    check(tmp_path, statements, message)


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("output x = §sine_lof(speed) + 1", "did you mean 'sine_lfo'? If it is one of the game's own"),
        ("output x = §doppelganger().a", "'--nodes MODULE'"),
        ("output x = §scael(1)", "did you mean 'scale'?"),
        ("§click()", "write 'wave(click)'"),
        ("output x = §sped", "did you mean 'speed'?"),
        ("output x = §noise", "call it"),
        ("output x = §surface", "test it"),
        ("output x = §wobble", "is a modulator"),
        ("output x = 1, output y = §x", "is an output"),
        ('output x = §"a.wav"', "a path is not a value"),
        ("output x = sine_lfo(§frequncy: 1)", "has no input 'frequncy'; did you mean 'frequency'?"),
        ("output x = timer(§intervl: 1)", "did you mean 'interval'?"),
        ("output x = scale(1, §zzz: 1)", "it has value, wait and n"),
        ("output x = §timer()", "needs a value for 'interval'"),
        ("output x = §scale()", "needs a value for 'value'"),
        ("output x = abs(1, §2)", "takes only value"),
        ("output x = abs(1, §value: 2)", "already given"),
        ("output x = max(a: 1, §2)", "follows a named one"),
        ("done when wave(click).§all_done", "did you mean 'all_voices_done'?"),
        ("let w = wave(click), done when §w", "say which output"),
        ("output x = post_event(bang§)", "gives no value"),
        ("let a = 1, output x = a.§b", "has no pins"),
        ("let a = 1, let §A = 2, output x = a", "already declared on line 15 (names ignore letter case)"),
        ("input a, let §a = 2", "already declared"),
        ("output x = 1, output §x = 2", "already declared"),
        ("done when true, §done when false", "join them with 'or'"),
        ("output x = surface is §metl", "did you mean 'metal'?"),
        ("output x = §both is on", "write 'switch both' or 'state both'"),
        ("output x = wall(§lef).angle", "did you mean 'left'?"),
        ("post_event(§bnag)", "did you mean 'bang'?"),
        ("§wave()", "takes what it plays first"),
        ("wave(§gain: 1)", "takes what it plays first"),
        ('wave(§"missing.wav")', "missing.wav"),
        ("wave(§steps)", "and 'steps' is an object of another kind"),
        ("wave(§g)", "is an object of another kind"),
        ("wave(§mixed)", "holds an object of another kind"),
        ("wave(§endless)", "is a continuous container"),
        ("wave(§line)", "is an external sound"),
        ("output x = §curve(1)", "a curve needs points"),
        ("output x = §abs(1) { 0: 1 }", "takes no points"),
        ("output x = curve(1) { 1: 0, §1: 1 }", "must rise"),
        ("output x = curve(1) { 0: 0 §exp, 1: 1 }", "did you mean"),
        ("output x = sine_lfo(real_time: §1)", "write true or false"),
        ("input a: §numbr, output x = a and true", "did you mean 'number'?"),
        ("input a: integer = §1.5", "not an integer"),
        ("input a: trigger = §true", "remove it"),
        ("input a = §speed", "a default is fixed"),
    ],
)
def test_names_and_pins(tmp_path, statements, message):
    check(tmp_path, statements, message)


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("wave(click, start: §speed > 1)", "takes a trigger, not a boolean; rising_edge"),
        ("done when §speed", "'done when' takes a boolean, not a number"),
        ("output x = 1 §+ true", "not an integer and a boolean"),
        ("output x = §speed and true", "'and' takes a boolean"),
        ("output x = counter(on_start, wrap: §1.5)", "takes an integer, not a number"),
        ("output x = scale(§on_start)", "'value' of 'scale' takes a number, not a trigger"),
        ("output x = scale(1, n: §speed)", "takes an integer"),
        ("wave(click, gain: §noise().white)", "peak makes a number"),
        ("output x = §wall(left).angle is metal", "'is' tests a group or a material"),
        ("wave(click, start: select(true, §nope, never))", "no wire"),
        ("output x = sine_lfo(§3 s)", "takes a frequency in Hz, kHz or bpm here, not a time"),
        ("let f = -(2 s + time), output x = sine_lfo(§f)", "not a time; convert it"),
        ("wave(click, gain: §-6 dB)", "db_to_linear"),
        ("wave(click, rate: §sine_lfo(amplitude: 2 st))", "semitones_to_ratio"),
        ("output x = distance_to_listener < §5 s", "takes a distance in m here"),
        ("output x = scale(1, wait: §5 m)", "takes a time"),
        ("output x = curve(§time) { 0 m: 1, 5 m: 0 }", "takes a distance"),
        ("output x = curve(1) { 0 m: 1, §5 s: 0 }", "wrong unit"),
        ("let a = b + 1, let b = §a * 2, output x = a", "cycle: a -> b -> a; put 'delay(...)'"),
        ("let a = b, let b = §a, output x = a", "cycle: a -> b -> a"),
        ("let speed = §speed + 1, output x = speed", "write 'parameter speed'"),
        ("let a = delay(1, initial: §a), output x = a", "depends on itself"),
        ("output x = §g()", "uses itself, in a cycle: g -> g"),
    ],
)
def test_types_units_and_cycles(tmp_path, statements, message):
    check(tmp_path, statements, message)


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("let §idle = sine_lfo(), let heard = wave(click), let shown = probe(p, 1)", "nothing uses 'idle'"),
        ("let §sum = delay(sum) + 1", "nothing uses 'sum'"),
        ("output x = §receive(gunfire)", "no graph sends the message 'gunfire'; add 'send(gunfire)'"),
        ("send(Gunfire), output x = §receive(gunfier)", "did you mean 'gunfire'?"),
        ("§scale(1)", "has no effect here"),
        ("output x = abs(1, §real_time: true)", "does not move with time"),
        ("output x = curve(1) { 0: 0, 1: 1 §sine }", "last point"),
    ],
)
def test_warnings(tmp_path, statements, message):
    check(tmp_path, statements, message, "warning")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph §g", "has no nodes"),
        ("graph §g\n    let a = max(1, 2)\n    output x = a\n}", "expected '{'"),
        ("graph g §{\n    output x = max(1, 2)\nevent e { play g }", "never closed"),
        ("graph a { output x = b() }\ngraph b { output x = §a() }\ngraph c { a() }", "a -> b -> a"),
        ('graph a { output x = §nope }\ngraph b { wave("a.wav", a(), gain: a()) }', "no wire"),
        ('graph g { wave("a.wav"), volume = §0,5 dB }', "decimal comma"),
        ('graph g { wave("a.wav") }\nsound §my-click "a.wav"', "needs backticks"),
    ],
)
def test_whole_graphs(tmp_path, text, message):
    check_fault(tmp_path, text, message)


def test_graphs_that_double_at_each_level_are_stopped(tmp_path):
    levels = [f"graph g{n} {{ output x = g{n - 1}() + {'§' * (n == 12)}g{n - 1}() }}" for n in range(1, 40)]
    check_fault(tmp_path, "\n".join(["graph g0 { output x = time }", *levels]), "more than 4,096 nodes")


def test_one_run_reports_every_fault(tmp_path):
    text = """graph g {
        let a = max(1, 2
        let b = sine_lof(frequency: nope)
        let c = c + a + b
        wave("a.wav", start: 1, gian: c, lowpass: 3 s)
        done when 4
    }"""
    assert [each.place.line for each in load(tmp_path, text).diagnostics] == [2, 3, 3, 4, 5, 5, 5, 6]
