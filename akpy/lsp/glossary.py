"""What each property means, and what holds without it. Units and ranges come from the checker's tables."""

from akpy.dsl.fields import Table
from akpy.dsl.kinds.effects import UNITS, WORDS
from akpy.model.effects import KNOBS, MODES, EffectKind

_TO_SILENCE = "The fade to silence: a time, and perhaps a shape."
_FROM_SILENCE = "The fade from silence: a time, and perhaps a shape."

#: The meaning and the default of each property, wherever `_IN_BLOCK` does not say otherwise.
_ANYWHERE = {
    "all_pauses": ("Whether one resume ends all pauses, instead of the last.", "`false`"),
    "at": ("The position at which the clip starts, or the sync point that music waits for.", ""),
    "attack": ("How quickly it answers a rising level.", ""),
    "attenuation": ("How it changes with distance and direction.", "inherited, else `none`"),
    "avoid_repeat": ("How many of the latest picks are left out of the next.", "`1`"),
    "blend_in": ("How far in from the low end it reaches full volume.", "the overlap with its neighbour"),
    "blend_out": ("How far in from the high end it leaves full volume.", "the overlap with its neighbour"),
    "builtin": ("What the engine measures, in place of a value from the game.", "none"),
    "bus": ("The bus that it plays on.", "inherited, else `master`"),
    "bypassed": ("Whether the effect starts turned off.", "`false`"),
    "carry_over": ("Whether a stinger that finds no sync point waits for the next segment.", "`true`"),
    "ceiling": ("The level that the output never exceeds.", ""),
    "codec": ("How the bank stores the audio.", "inherited, else `pcm`"),
    "comeback": ("Where a virtual voice is when it returns.", "inherited, else `elapsed`"),
    "continuous": (
        "Whether it plays its children one after another, instead of one for each play.",
        "`false`",
    ),
    "cooldown": ("The time after one play in which another is dropped.", "`0 s`"),
    "crossfade": ("How long the items overlap; `linear` after it keeps the amplitude constant.", "none"),
    "damping": ("How much sooner high frequencies die away.", ""),
    "decay": ("The time in which it falls by 60 dB.", ""),
    "default": ("The value until the game sets one.", "the low end of the range"),
    "delay": ("The time to wait before it starts.", "`0 s`"),
    "depth": ("How far it swings.", "`100 %`"),
    "discard": ("Which voice loses at the limit, among equal priorities.", "`oldest`"),
    "distance_priority": ("Added to the priority in proportion to distance.", "`0`"),
    "doppler": ("How strongly movement shifts the pitch.", "`0 %`"),
    "drive": ("The gain into the distortion.", ""),
    "dry": ("The level of the unchanged sound. On an auxiliary bus it is silent unless given.", ""),
    "dry_volume": ("The level on the way to its bus, which its sends do not get.", "`0 dB`"),
    "duration": ("How long it lasts.", "`1 s`"),
    "effect": ("The name of the effect to act on.", "all of the target's"),
    "effects": ("Drops the inherited effects.", "inherited"),
    "end_frequency": ("The frequency that the tone sweeps to.", "no sweep"),
    "entry": ("Where the segment's first beat lies.", "`0 s`"),
    "except": ("An object or bus that `all` spares. Repeat it for several.", "none"),
    "exit": ("Where the next segment's entry lands.", "the end of the last clip"),
    "fade": ("The time of the change, and perhaps its shape. It begins after the delay.", "none"),
    "fade_in": (_FROM_SILENCE, "none"),
    "fade_in_offset": ("Moves the fade in from the sync point.", "`0 s`"),
    "fade_out": (_TO_SILENCE, "none"),
    "fade_out_offset": ("Moves the fade out from the sync point.", "`0 s`"),
    "fall": ("The time that smoothing takes downwards.", "at once"),
    "feedback": ("The share of the output that goes round again.", ""),
    "file_markers": ("Whether the markers in its file count.", "`true`"),
    "frequency": ("The frequency at which it works.", ""),
    "gain": ("The level that it adds.", ""),
    "game_sends": ("Whether it also follows the sends of its game object.", "inherited, else `false`"),
    "grid": ("The bars or beats between the points of `next_grid`.", "inherited, else `4 bars`"),
    "grid_offset": (
        "The bars or beats from the entry to the grid's first point.",
        "inherited, else `0 beats`",
    ),
    "highpass": ("Cuts what lies below this frequency. Of several, the highest holds.", "off"),
    "hold": ("How long a peak stands before it falls.", ""),
    "ignore_parent_limits": (
        "Leaves it out of the limits of the objects above, but not of buses.",
        "`false`",
    ),
    "initial_delay": ("The time to wait before it starts. Several add up.", "`0 s`"),
    "inner": ("The whole opening within which the cone changes nothing.", "`90 deg`"),
    "into": ("The place in the destination that lands on the sync point.", "`entry`"),
    "knee": ("The width of the bend at the threshold.", ""),
    "limit": ("The most voices that may sound at once.", "none"),
    "limit_scope": ("Whether the limit counts over all game objects, or for each.", "`global`"),
    "look_ahead": ("How early it sees a peak. The sound is delayed by as much.", ""),
    "loop": ("How often it plays.", "`1`"),
    "loop_crossfade": ("How long the end of the loop overlaps its start.", "`0 s`"),
    "loop_end": ("Where the part that repeats ends.", "the file's loop points, else the end"),
    "loop_region": ("The part that repeats.", "the file's loop points, else all"),
    "loop_start": ("Where the part that repeats starts.", "the file's loop points, else the start"),
    "lowpass": ("Cuts what lies above this frequency. Of several, the lowest holds.", "off"),
    "meter": ("The beats in a bar, over the note of a beat.", "inherited, else `4/4`"),
    "mix": ("The share of the output that has the effect.", ""),
    "mode": ("Which form of the effect it is.", ""),
    "order": ("Whether the entries play in turn or by chance.", "`sequence`"),
    "outer": ("The whole opening outside which the cone acts in full.", "`245 deg`"),
    "over_limit": ("What becomes of the voice that loses at the limit.", "`kill`"),
    "pan": ("From left at -100 % to right at 100 %. Several add up.", "`0 %`"),
    "parameter": ("The parameter that the meter sets.", ""),
    "phase": ("Where in its cycle it starts.", "`0 deg`"),
    "ping_pong": ("Whether it turns round at the ends.", "`false`"),
    "pitch": ("Plays it higher and faster, or lower and slower. Several add up.", "`0 st`"),
    "post_exit": ("Whether what follows the source's exit plays.", "`true`"),
    "pre_delay": ("The time before the reverberation begins.", ""),
    "pre_entry": ("Whether what precedes the destination's entry plays.", "`true`"),
    "priority": ("The higher one wins at a limit.", "inherited, else `50`"),
    "probability": ("The chance that it plays at all.", "`100 %`"),
    "pulse_width": ("The share of a square's cycle that is high.", "`50 %`"),
    "q": ("Higher is narrower.", ""),
    "quality": ("Trades size for fidelity, in vorbis, opus and mp3.", "inherited, else `50 %`"),
    "range": ("The values of the track's parameter at which it sounds.", "all"),
    "ratio": ("How many dB above the threshold go in for each one that comes out.", ""),
    "recovery": ("The time of quiet before the fade up.", "`1 s`"),
    "relative": ("Whether the value is added to what earlier actions have set.", "`false`"),
    "release": ("How quickly it answers a falling level.", ""),
    "restart": ("With `false`, the next play starts after the item that was interrupted.", "`true`"),
    "rise": ("The time that smoothing takes upwards.", "at once"),
    "scope": ("Whether it acts on the posting game object, or on all.", "`object`"),
    "sends": ("Drops the inherited sends.", "inherited"),
    "shuffle": ("Whether every child plays before any comes again.", "`false`"),
    "size": ("How far apart the reflections are.", ""),
    "smoothing": ("`slew` moves at a steady rate, and `filter` slows as it nears the target.", "none"),
    "speed": ("Plays the music faster or slower, in time with itself.", "`100 %`"),
    "spread": ("How far apart the channels are in the cycle.", ""),
    "start": ("The segment with which a destination playlist starts.", "`first`"),
    "start_offset": ("Where it starts to play, counted from the trimmed start.", "`0 s`"),
    "step": ("Whether each visit plays only `loop` entries, and the next carries on.", "`false`"),
    "stops": ("Whether its end stops the sound.", "`true`"),
    "stream": ("Whether it plays from the bank's file, instead of from memory.", "inherited, else `false`"),
    "sustain": ("The level that holds until the release.", "`100 %`"),
    "sustain_time": ("Releases it after this long.", "only a `release` action does"),
    "sweep": ("How the frequency moves to `end_frequency`.", "`octaves`"),
    "tempo": ("Quarter notes in a minute, whatever the meter.", "inherited, else `120 bpm`"),
    "threshold": ("The level from which it acts.", ""),
    "time": ("The time between repeats.", ""),
    "to": ("Where to jump: a time, or a share of the length.", ""),
    "to_marker": ("Whether it goes on to the nearest marker.", "`false`"),
    "transition": ("The time that a change of state takes.", "`1 s`"),
    "trigger_rate": ("The time from each item's start to the next one's.", "none"),
    "trim": ("The part of the file to keep.", "all"),
    "trim_end": ("Where the part to keep ends, counted from the start of the file.", "the end"),
    "trim_start": ("Where the part to keep starts.", "`0 s`"),
    "voice_volume": ("Added to each voice on the bus or below it, and so to their sends.", "`0 dB`"),
    "volume": ("The level; -96 dB and below is silence. Several add up.", "`0 dB`"),
    "wave": ("The shape of each cycle.", "`sine`"),
    "weight": ("Its chance of being picked, beside that of its siblings.", "`1`"),
    "wet": ("The level of what the effect adds. On an auxiliary bus it is 0 dB unless given.", ""),
    "when_inaudible": ("What a voice does that is too quiet to hear.", "inherited, else `virtual`"),
    "window": ("The length of the pieces that it shifts.", ""),
}

_STEPPING = {
    "delay": ("The silence from each item's end to the next one's start.", "none"),
    "scope": ("Whether game objects share the history of picks, or each has its own.", "`global`"),
}
_MODULATING = {"scope": ("Who shares one run of it.", "`playing`")}

#: By the noun of the table.
_IN_BLOCK = {
    "random container": _STEPPING,
    "sequence": _STEPPING,
    "switch": {"continuous": ("Whether it follows its groups while it plays.", "`false`")},
    "blend": {"continuous": ("Whether children start and stop as the parameter moves.", "`false`")},
    "tone": {"frequency": ("The pitch of the tone.", "`440 Hz`")},
    "parameter": {"range": ("The values that it can take.", "`0..100`")},
    "low-frequency oscillator": {
        "frequency": ("How many cycles it runs in a second.", "`1 Hz`"),
        "attack": ("The time in which the depth grows from 0.", "`0 s`"),
        **_MODULATING,
    },
    "envelope": {
        "attack": ("The time from 0 to 1.", "`200 ms`"),
        "decay": ("The time from 1 to `sustain`.", "`200 ms`"),
        "release": ("The time from `sustain` to 0.", "`500 ms`"),
        **_MODULATING,
    },
    "timer": _MODULATING,
    "event": {
        "limit": ("A post is dropped while this many are playing.", "none"),
        "scope": ("Whether `cooldown` and `limit` count for each game object, or over all.", "`global`"),
    },
    "duck": {
        "volume": ("How far the other bus is lowered.", "`-6 dB`"),
        "fade_out": ("The fade down.", "`500 ms`"),
        "fade_in": ("The fade up.", "`1 s`"),
    },
    "'hdr' block": {
        "threshold": ("The level above which a loud voice lowers the others.", "`0 dB`"),
        "ratio": ("How firmly the loudest voice is held to the threshold.", "`100`"),
        "release": ("The time constant with which voices come back.", "`0 s`"),
    },
    "attenuation": {
        "send": ("The level of its sends, which otherwise follow `volume`.", ""),
        "spread": ("From a point at 0 % to all round at 100 %.", ""),
    },
    "cone": {"volume": ("The level outside the outer angle.", "`-6 dB`")},
    "delay": {"lowpass": ("Darkens the repeats.", "")},
    "flanger": {"time": ("The delay round which it sweeps.", "")},
    "pitch_shifter": {"pitch": ("The shift, which leaves the speed as it is.", "")},
    "'child' block": {"restart": ("Whether it starts again when the next case plays it too.", "`false`")},
    "transition": {"at": ("The sync point in the source.", "`exit`")},
    "switch track": {"at": ("The sync point at which it changes its take.", "`immediate`")},
    "music switch": {
        "restart": ("Whether a change that leads to the same music starts it again.", "`false`")
    },
}


def explain(table: Table, name: str) -> tuple[str, str]:
    """Return the meaning and the default. Either may be empty."""
    if table.is_extensions:
        return "", ""
    meaning, default = _IN_BLOCK.get(table.noun, {}).get(name) or _ANYWHERE.get(name, ("", ""))
    if kind := EffectKind.EQ if table.noun.endswith(" band") else WORDS.get(table.noun):
        if spec := KNOBS[kind].get(name):
            default = f"`{UNITS[spec.unit].shown(round(spec.default, 3))}`"
        elif name == "mode":
            default = f"`{MODES[kind][0]}`"
    return meaning, default
