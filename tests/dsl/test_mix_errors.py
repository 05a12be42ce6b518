"""Each fault in a mix gives one message, in the right place, with its cause or cure."""

import pytest

from akpy.model.effects import MAX_EFFECTS
from akpy.model.objects import MAX_DEPTH
from tests.dsl.projects import check_fault, clean, load, only

PRELUDE = """languages { en, de }
state_group mood { calm, tense }
parameter p
parameter far { builtin = distance }
lfo wobble, envelope swell
bus sfx, aux_bus hall { reverb }
sound click "a.wav"
group all_of_it { random pick { click } }
"""

# A § stands where the caret must point.
IN_A_SOUND = [
    ("bus = §hall", "write 'send hall'"),
    ("§send = -6 dB", "name the auxiliary bus too"),
    ("send §sfx = -6 dB", "only an auxiliary bus takes sends"),
    ("send §hal", "did you mean 'hall'?"),
    ("send hall, send §hall", "already a send"),
    ("send hall = -6 dB §.. 0 dB", "give one value"),
    ("send hall { §pitch = 1 st }", "it takes volume"),
    ("§sends = none, send hall", "remove 'sends = none'"),
    ("attenuation = §nome", "did you mean 'none'?"),
    ("priority = §101", "from 0 to 100"),
    ("limit = §0", "from 1 to 100000"),
    ("§discard = newest", "add 'limit = '"),
    ("when_inaudible = §virtal", "did you mean 'virtual'?"),
    ("§quality = 50 %", "no effect on pcm"),
    ("codec = §aac, quality = 50 %", "expected pcm, flac, vorbis, opus or mp3"),
    ("§delay = 1 s", "use 'initial_delay'"),
    ("§range = 0..1", "track of a blend"),
    ("pitch by wobble { 0: 0 st, §100: 1 st }", "from 0 to 1"),
    ("pitch by §woble { 0: 0 st }", "did you mean 'wobble'?"),
    ("reverb { decay = §31 s }", "from 0 s to 30 s"),
    ("reverb { §decai = 1 s }", "did you mean 'decay'?"),
    ("reverb { §size by p { 0: 50 % } }", "cannot follow a curve"),
    ("reverb { when mood is tense { §size = 50 % } }", "has no property 'size'"),
    ("reverb { wet by p { 0: 0 dB }, §wet by far { 0: 0 dB } }", "already a curve of 'wet' by 'p'"),
    ("distortion { mode = §warm }", "expected soft, hard or fold"),
    ("§eq", "needs a band"),
    ("eq { §gain = 1 dB }", "belongs to a band"),
    ("eq { §bell }", "expected a band: peak, "),
    ("eq { notch { §gain = 1 dB } }", "only peak, low_shelf and high_shelf have one"),
    ("effect §hall", "that is the name of a bus"),
    ("limiter, " * MAX_EFFECTS + "§limiter, limiter", "room for 32"),
    ('language §en = "b.wav"', "the sound's own file"),
    ('language §fr = "b.wav"', "no language named 'fr'"),
    ('language de = "b.wav", language §de = "c.wav"', "already has a file"),
    ('language de = §"*.wav"', "matches 3"),
    ("§language de", "expected a form such as"),
]

IN_AN_EVENT = [
    ("play §all_of_it", "is a group"),
    ("§seek click", "needs a place to go"),
    ("seek click { to = §5 }", "a share in %, or a time"),
    ("mute §all", "does not take 'all'"),
    ("set volume §all = 0 dB", "does not take 'all'"),
    ("set §volume = 0 dB", "'set volume name = ...'"),
    ("set §pitch sfx = 1 st", "only the volume of a bus"),
    ("set volume sfx = 0 dB { §scope = object }", "the same for all game objects"),
    ("set lowpass click = 1 kHz { §relative = true }", "filters do not add up"),
    ("set §far = 1", "the engine sets 'far'"),
    ("set §wobble = 1", "the name of a modulator"),
    ("reset parameter §far", "the engine sets 'far'"),
    ("reset §p", "expected volume, pitch"),
    ("reset volume click { §except = sfx }", "only for 'reset volume all'"),
    ("reset playlist §click", "no history"),
    ("reset playlist pick { §scope = object }", "share the history"),
    ("bypass §click", "declares no effects"),
    ("bypass hall { effect = §echo }", "use reverb"),
    ("post §e", "cycle: e -> e"),
    ("stop all, §scope = global", "an action has its own"),
    ("stop all, §cooldwon = 1 s", "did you mean 'cooldown'?"),
]

ERRORS = [
    *((f'sound s "a.wav" {{ {line} }}', message) for line, message in IN_A_SOUND),
    *((f"event e {{ {line} }}", message) for line, message in IN_AN_EVENT),
    ("§delay = 1 s", "outside any declaration"),
    ("§languages { fr }", "already declared at"),
    ("lfo §P", "same name or ID as the parameter 'p'"),
    ("lfo l { frequency = §51 Hz }", "from 0 Hz to 50 Hz"),
    ("lfo l { §pulse_width = 10 % }", "add 'wave = square'"),
    ("timer t { scope = §global }", "expected sound or playing"),
    ("switch_group g by §wobble { 0: a }", "the name of a modulator"),
    ("parameter q { builtin = distance, §smoothing = slew, rise = 1 s }", "cannot be combined"),
    ("bus b { volume by §swell { 0: 0 dB } }", "a bus cannot follow it"),
    ("bus b { send hall { volume by §swell { 0: 0 dB } } }", "a bus cannot follow it"),
    ("delay d { time by swell { 0: 1 s } }\nbus b { effect §d }", "a bus cannot follow it"),
    ("bus b { §meter }", "needs a parameter"),
    ("bus b { meter { parameter = §far } }", "the engine sets 'far'"),
    ("parameter q { range = -9..0 }\ntone t { §meter { parameter = q } }", "a meter measures a bus"),
    ("bus b { limit = 1, §limit_scope = object }", "always counts over all"),
    ("bus b { duck §b }", "its own sound"),
    ("bus b { bus c { duck §master } }", "its own sound"),
    ("bus b { duck sfx, duck §sfx }", "already ducks"),
    ("bus b { duck sfx { volume = §6 dB } }", "from -96 dB to 0 dB"),
    ("bus b { §duck sfx = -6 dB }", "expected a form"),
    ("bus b { hdr, bus c { bus d { §hdr } } }", "'d' feeds 'b', which has 'hdr' too"),
    ("bus b { hdr, §hdr }", "already stands"),
    ("§aux_bus master", "write 'bus master'"),
    ("aux_bus a { §bus b }", "only others of its kind"),
    ("aux_bus a { §duck sfx }", "no voice plays on it"),
    ("aux_bus a { §lowpass = 1 kHz }", "filter its mix with"),
    ("aux_bus a { send §a }", "cycle: a -> a"),
    ("aux_bus a { send §b, aux_bus b }", "in a cycle"),
    ("bus master { send §hall }", "in a cycle"),
    ("bus b { send §b }", "only an auxiliary bus"),
    (
        "aux_bus a, aux_bus b, aux_bus c, aux_bus d\ntone t { send a, send b, send c, send d, §send hall }",
        "for 4",
    ),
    ("attenuation a { volume by distance { §5: 0 dB } }", "a distance in m"),
    ("attenuation a { volume by §p { 5 m: 0 dB } }", "write 'volume by distance'"),
    ("attenuation a { §volume = 0 dB }", "give it a curve"),
    ("attenuation a { send by distance { 0 m: 0 dB }, §send by distance { 0 m: 0 dB } }", "already a curve"),
    ("attenuation a { cone { §inner = 300 deg } }", "wider than 'outer' (245 deg)"),
    ("attenuation a { doppler = §1001 % }", "to 1000 %"),
    ("occlusion { volume by amount { §100: 0 dB } }", "from 0 to 1"),
    ("group g { §click }", "only declarations with a name"),
    ('group g { §random { "a.wav" } }', "only declarations with a name"),
    ("switch_group h { x }\nswitch s by h { else: §group g { tone t } }", "cannot be a container's child"),
    ("random r { §all_of_it }", "is a group"),
    ("group g { random r { §g } }", "is a group"),
    ('random r { §"*.wav" { language de = "b.wav" } }', "list each file"),
    ("random r { §external { loop = 2 } }", "needs a name"),
    ("external x { §trim_end = 1 s }", "not known until the game gives it"),
    ("external x { §stream = true }", "not in a bank"),
    ("silence s { duration = §0 s }", "from 0.001 s"),
    ("tone t { duration = §61 s }", "to 60 s"),
    ("tone t { wave = noise, §frequency = 1 kHz }", "noise has no frequency"),
    ("blend b { click, §nothing }", "adds nothing"),
    ("blend b { §track p { click } }", "'track by parameter"),
    ("blend b { track by §wobble { click } }", "the name of a modulator"),
    ("blend b { track by p { click, §volume = 1 dB } }", "set this on the blend"),
    ("blend b { track by p { §click { blend_in = 1 } } }", "add 'range = low .. high'"),
    (
        "blend b { track by p { §click { range = 0..9, blend_in = 5, blend_out = 5 } } }",
        "up to 5, but out from 4",
    ),
    ("random r { §track by p { click } }", "belongs directly in a blend"),
    ("blend b { track by p { §b } }", "cycle: b -> b"),
    (f"blend a {{ {'click, ' * 65} }}\nblend §b {{ {'a, ' * 64} }}\nrandom c {{ b }}", "starts 4160 sounds"),
    (
        f"event a {{ {'stop all, ' * 64} }}\nevent §b {{ {'post a, ' * 64} }}\nevent c {{ post b }}",
        "runs 4160",
    ),
]

WARNINGS = [
    ("bus b { meter { parameter = §p } }", "cannot go below 0"),
    ("blend b { track by p { §click { range = 0..101 } } }", "outside the range of 'p'"),
]


@pytest.mark.parametrize(
    ("severity", "text", "message"),
    [*(("error", *row) for row in ERRORS), *(("warning", *row) for row in WARNINGS)],
    ids=lambda value: value[:70],
)
def test_one_fault_gives_one_message(tmp_path, severity, text, message):
    check_fault(tmp_path, PRELUDE + text, message, severity)


def test_a_cycle_of_posts_is_shown_in_the_order_of_posting(tmp_path):
    message = only(load(tmp_path, "event a { post b }, event b { post c }, event c { post a }")).message
    assert any(way in message for way in ("a -> b -> c -> a", "b -> c -> a -> b", "c -> a -> b -> c"))


def groups(depth):
    return "".join(f"group g{n} {{ " for n in range(1, depth)) + "tone t" + " }" * (depth - 1)


def posts(depth):
    return (
        "".join(f"event e{n} {{ post e{n + 1} }}\n" for n in range(1, depth))
        + f"event e{depth} {{ stop all }}"
    )


@pytest.mark.parametrize("form", [groups, posts])
def test_groups_and_posts_nest_to_the_limit_and_no_further(tmp_path, form):
    clean(tmp_path, form(MAX_DEPTH))
    assert "more than 64 deep" in only(load(tmp_path, form(MAX_DEPTH + 1))).message
