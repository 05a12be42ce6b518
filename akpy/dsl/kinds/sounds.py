"""Sounds of files, also as the paths and globs in containers, and tones, silences and external sounds."""

from typing import Any

from attrs import evolve

from akpy.dsl.fields import Block, Table, refuse_others
from akpy.dsl.kinds.languages import take_translations
from akpy.dsl.kinds.node import STORAGE, Child, Node, loops_of, object_table, read_loop_range
from akpy.dsl.names import expect_end, expect_name, written
from akpy.dsl.notes import Symbol
from akpy.dsl.report import Fault
from akpy.dsl.syntax import STRING, Token
from akpy.dsl.values import (
    FILE_TIME,
    FREQUENCY,
    PERCENTAGE,
    TIME,
    choice,
    member,
    read_fade,
    read_flag,
    read_loop,
)
from akpy.model.modulators import Wave
from akpy.model.objects import MAX_TONE_SECONDS, PULSE_WIDTHS, Colour, Mark, Silence, Sound, Sweep, Tone
from akpy.model.storage import Codec, Storage

SOUND = object_table(
    "sound",
    {
        "trim": FILE_TIME.span,
        "trim_start": FILE_TIME.fixed,
        "trim_end": FILE_TIME.fixed,
        "fade_in": read_fade,
        "fade_out": read_fade,
        "start_offset": FILE_TIME.ranged,
        "loop": read_loop_range,
        "loop_region": FILE_TIME.span,
        "loop_start": FILE_TIME.fixed,
        "loop_end": FILE_TIME.fixed,
        "loop_crossfade": TIME.fixed,
        "file_markers": read_flag,
    },
    fade="use 'fade_in' or 'fade_out'",
    delay="use 'initial_delay', or put it on the action, as in 'play name { delay = 1 s }'",
    language='name the language too, as in: language de = "de/line.wav"',
    marker="name the marker too, as in 'marker breath = 250 ms'",
    file='the path follows the name, as in: sound click "click.wav"',
)
_WAVES = {
    **{wave.value: (wave, Colour.WHITE) for wave in Wave if wave is not Wave.RANDOM},
    "noise": (Wave.RANDOM, Colour.WHITE),
    "pink_noise": (Wave.RANDOM, Colour.PINK),
    "red_noise": (Wave.RANDOM, Colour.RED),
}
_TONE = evolve(SOUND, noun="tone").extended(
    {
        "wave": choice(_WAVES),
        "frequency": FREQUENCY.between(1, 20_000).fixed,
        "end_frequency": FREQUENCY.between(1, 20_000).fixed,
        "sweep": member(Sweep),
        "pulse_width": PERCENTAGE.between(*PULSE_WIDTHS).fixed,
        "duration": TIME.between(0.001, MAX_TONE_SECONDS).fixed,
    }
)
_EXTERNAL = object_table(
    "external sound",
    {"fade_in": read_fade, "fade_out": read_fade, "loop": read_loop},
    **dict.fromkeys(SOUND.readers, "its audio is not known until the game gives it, so remove this"),
).without(STORAGE, "its audio is not in a bank, so remove this")
_SILENCE = object_table("silence", {"duration": TIME.between(0.001, TIME.high).ranged}).without(
    STORAGE, "it has no audio to store, so remove this"
)


def read_sound(node: Node) -> list[Child]:
    block = node.read_block(SOUND, lists_children=False)
    translations = take_translations(block)
    own = _playback(node, block, SOUND)
    path = _path_of(node)
    files = node.context.files.find(path)
    if node.name and len(files) > 1:
        cure = f"to play one of them, write: random {node.name.text} {{ {path} }}"
        raise Fault(path, f"a sound has one file, and {path} matches {len(files)}; {cure}")
    if translations and len(files) > 1:
        raise Fault(path, f"a translation is of one file, and {path} matches {len(files)}; list each file")
    sounds = (Sound(key=node.new_key(file), file=file, translations=translations, **own) for file in files)
    return [node.define(sound, path) for sound in sounds]


def read_tone(node: Node) -> list[Child]:
    block = node.read_block(_TONE, lists_children=False)
    node.expect_no_arguments()
    own = _playback(node, block, _TONE)
    wave, colour = block.values.get("wave", _WAVES["sine"])
    shape = block.pick("frequency", "pulse_width", "end_frequency", "sweep")
    tone = Tone(wave, seconds=block.values.get("duration", Tone().seconds), colour=colour, **shape)
    report = node.context.report
    for word in block.pick("frequency", "end_frequency") if wave is Wave.RANDOM else ():
        report.error(block.tokens[word], "noise has no frequency; filter it instead")
    if "pulse_width" in shape and wave is not Wave.SQUARE and "wave" not in block.failed:
        report.error(block.tokens["pulse_width"], "only a square has a pulse width; add 'wave = square'")
    block.require("end_frequency", "add 'end_frequency = ' and the frequency to sweep to", "sweep")
    return [node.define(Sound(key=node.new_key("tone"), file=_name_of(tone), tone=tone, **own), node.label)]


def _name_of(tone: Tone) -> str:
    """Make up a file name that only equal tones share."""
    name = f"tone`{tone.wave.value}`{tone.frequency!r} Hz`{tone.seconds!r} s"
    if tone.colour is not Colour.WHITE:
        name += f"`{tone.colour.value}"
    if tone.pulse_width != Tone().pulse_width:
        name += f"`width {tone.pulse_width!r}"
    if tone.end_frequency:
        name += f"`{tone.sweep.value} to {tone.end_frequency!r} Hz"
    return name


def read_external(node: Node) -> list[Child]:
    block = node.read_block(_EXTERNAL, lists_children=False)
    node.expect_no_arguments()
    refuse_others(block, _EXTERNAL)
    if node.name is None:
        raise Fault(node.label, "an external sound needs a name, by which the game gives it audio")
    own = block.pick("fade_in", "fade_out", "loop")
    return [node.define(Sound(key=node.new_key("external"), file="", **node.shared, **own), node.label)]


def read_silence(node: Node) -> list[Child]:
    block = node.read_block(_SILENCE, lists_children=False)
    node.expect_no_arguments()
    refuse_others(block, _SILENCE)
    silence = Silence(key=node.new_key("silence"), **node.shared, **block.pick("duration"))
    return [node.define(silence, node.label)]


def _playback(node: Node, block: Block, table: Table) -> dict[str, Any]:
    """Return the model's arguments for a sound whose audio is in the bank, but for the audio itself."""
    marks = _take_marks(block)
    refuse_others(block, table)
    looping = ("loop_region", "loop_start", "loop_end", "loop_crossfade")
    block.require("loop", "add 'loop = forever' or a count", *looping)
    return (
        node.shared
        | {"storage": storage_of(node, block)}
        | {"marks": marks, "has_file_markers": block.values.get("file_markers", True)}
        | block.pick("fade_in", "fade_out", "start_offset", "loop_crossfade")
        | loops_of(block)
        | _stretch(block, "trim", "trim_start", "trim_end")
        | _stretch(block, "loop_region", "loop_start", "loop_end")
    )


def _take_marks(block: Block) -> tuple[Mark, ...]:
    context, marks = block.context, []
    for item in block.take(lambda item: item.word(0) == "marker" and len(item.head) > 1):
        with context.report:
            name = expect_name(item.head[1], "a marker")
            if not item.is_linked_by("=") or item.block is not None:
                raise Fault(item.first, f"expected a form such as 'marker {written(name.text)} = 250 ms'")
            expect_end(item.head, 2)
            if notes := context.report.notes:
                notes.symbols[name] = Symbol("marker", name.text.lower(), None)
            marks.append(Mark(name.text, FILE_TIME.fixed(context, item.tail)))
    return tuple(marks)


def storage_of(node: Node, block: Block) -> Storage:
    if node.storage.codec not in (Codec.PCM, Codec.FLAC):
        return node.storage
    if "quality" in block.values and "codec" not in block.failed:
        message = f"'quality' has no effect on {node.storage.codec.value}; add 'codec = vorbis', opus or mp3"
        node.context.report.error(block.tokens["quality"], message)
    # A quality that is inherited and unused must not make two equal sounds differ.
    return evolve(node.storage, quality=Storage().quality)


def _path_of(node: Node) -> Token:
    if not node.arguments or node.arguments[0].type != STRING:
        token = node.arguments[0] if node.arguments else node.label
        is_spaced = len(node.arguments) > 1 and node.arguments[-1].type == STRING
        cure = "; a name with spaces needs backticks" if is_spaced else ', as in: sound click "click.wav"'
        raise Fault(token, f"expected the path of the audio file in double quotes{cure}")
    with node.context.report:
        expect_end(node.arguments, 1)
    return node.arguments[0]


def _stretch(block: Block, both: str, start: str, end: str) -> dict[str, Any]:
    """Read a stretch of the file, which is given either as a range or by one or both of its ends."""
    block.at_most_one(both, start)
    block.at_most_one(both, end)
    if both in block.values:
        return {start: block.values[both].low, end: block.values[both].high}
    ends = block.pick(start, end)
    if end in ends and ends[end] <= ends.get(start, 0):
        message = f"'{end}' must be later than '{start}'; both count from the start of the file"
        block.context.report.error(block.tokens[end], message)
        return {}
    return ends
