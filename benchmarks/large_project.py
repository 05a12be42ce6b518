"""Generates a game's project, of as many areas as are asked for.

An area is one bank, with 50 events, 200 sounds and 10 MB of audio in 200 different files.
"""

import wave
from collections.abc import Iterator
from pathlib import Path

import numpy as np

RATE = 48_000
EVENTS_PER_AREA = 50
SOUNDS_PER_AREA = 200

_SURFACES = ("grass", "gravel", "metal", "water")
_PROPS = 25
_LINES = 14

_SHARED = f"""\
switch_group surface {{ {", ".join(_SURFACES)} }}
state_group mood {{ calm, tense }}
parameter intensity {{ range = 0..100 }}
parameter wetness {{ range = 0..1 }}
attenuation near {{ volume by distance {{ 0 m: 0 dB, 30 m: -96 dB }} }}
attenuation far {{ volume by distance {{ 0 m: 0 dB, 200 m: -96 dB }} }}

bus world {{
    volume = -12 dB
    bus steps {{ volume = -3 dB }}
    bus props {{ volume = -2 dB }}
    bus ambience {{ when mood is tense {{ volume = -6 dB }} }}
}}
bus dialogue {{ volume = -9 dB }}
bus music {{ volume = -15 dB }}
"""


def generate(folder: Path, areas: int) -> None:
    folder.mkdir(parents=True)
    (folder / "mix.ak").write_text(_SHARED, encoding="utf-8")
    for number in range(areas):
        area = area_name(number)
        home = folder / area
        (home / "audio").mkdir(parents=True)
        # Each area also plays a prop of the first, so that references cross files and banks share audio.
        borrowed = f"{area_name(0)}_prop_{number % _PROPS}"
        texts = {"props": _props(area), "scene": _scene(area), "events": _events(area, borrowed)}
        for name, lines in texts.items():
            (home / f"{name}.ak").write_text("\n".join(lines) + "\n", encoding="utf-8")
        random = np.random.default_rng(number)
        for name, seconds, channels in _recordings():
            record(home / "audio" / f"{name}.wav", seconds * random.uniform(0.9, 1.1), channels, random)


def area_name(number: int) -> str:
    return f"area{number:02}"


def events_of(area: str) -> list[str]:
    names = [*(f"prop_{index}" for index in range(_PROPS)), *(f"line_{index}" for index in range(_LINES))]
    names += ["walk", "run", "bed", "machine", "alarm", "music", "crash", "chatter", "calm", "tense", "leave"]
    return [f"do_{area}_{name}" for name in names]


def record(path: Path, seconds: float, channels: int, random: np.random.Generator) -> None:
    """Write a decaying note with some noise, which no other file has."""
    time = np.arange(round(seconds * RATE), dtype=np.float32) / RATE
    note = 6000 * np.sin(time * random.uniform(600, 6000)) * (1 - time / seconds)
    samples = note.astype(np.int16)[:, None] + random.integers(-200, 200, (len(time), channels), np.int16)
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.tobytes())


def _recordings() -> Iterator[tuple[str, float, int]]:
    """Yield the name, the seconds and the channels of each file."""
    for gait in ("walk", "run"):
        yield from ((f"{gait}_{surface}_{take}", 0.2, 1) for surface in _SURFACES for take in range(7))
    yield from ((f"prop_{index}_{take}", 0.33, 1) for index in range(_PROPS) for take in range(5))
    yield from ((f"line_{index}", 1.0, 1) for index in range(_LINES))
    yield from [("bed", 8, 2), ("theme", 9, 2), ("crank", 1, 1), ("idle", 2, 1), ("alarm", 1, 1)]


def _props(area: str) -> Iterator[str]:
    for index in range(_PROPS):
        yield f"random {area}_prop_{index} {{"
        yield "    bus = props, attenuation = near, limit = 4"
        yield f"    pitch = -{index % 3 + 1} st .. 1 st"
        yield "    volume by intensity { 0: -9 dB, 50: -3 dB, 100: 0 dB }"
        for take in range(5):
            name = f"prop_{index}_{take}"
            yield f'    sound {area}_{name} "audio/{name}.wav" {{ volume = -{take} dB }}'
        yield "}"


def _scene(area: str) -> Iterator[str]:
    for gait in ("walk", "run"):
        yield f"switch {area}_{gait} by surface {{"
        yield "    bus = steps, attenuation = near"
        yield "    lowpass by wetness { 0: 20 kHz, 1: 2 kHz }"
        for surface in _SURFACES:
            yield f'    case {surface}: random {{ "audio/{gait}_{surface}_*.wav", avoid_repeat = 2 }}'
        yield "}"
    yield f"group {area}_lines {{"
    yield "    bus = dialogue, priority = 90, codec = vorbis"
    yield from (f'    sound {area}_line_{index} "audio/line_{index}.wav"' for index in range(_LINES))
    yield f"""}}
sequence {area}_chatter {{ {area}_line_0, {area}_line_1, {area}_line_2, continuous = true }}
sound {area}_bed "audio/bed.wav" {{ bus = ambience, loop = forever, stream = true }}
sequence {area}_machine {{ "audio/crank.wav", "audio/idle.wav", continuous = true, attenuation = far }}
segment {area}_theme "audio/theme.wav" {{ tempo = 120 bpm, exit = 8 s, codec = flac, stream = true }}
playlist {area}_music {{ {area}_theme, loop = forever, bus = music }}
graph {area}_alarm {{
    bus = props
    let wobble = sine_lfo(frequency: 3 Hz, amplitude: 2)
    let body = wave("audio/alarm.wav", start: on_start, stop: on_stop, rate: semitones_to_ratio(wobble))
    done when body.all_voices_done
}}"""


def _events(area: str, borrowed: str) -> Iterator[str]:
    special = {
        "crash": f"play {area}_prop_0, play {borrowed} {{ delay = 50 ms, probability = 50 % }}",
        "calm": "set state mood = calm",
        "tense": "set state mood = tense",
        "leave": f"stop {area}_bed {{ fade = 2 s }}, stop {area}_music {{ fade = 2 s }}",
    }
    for event in events_of(area):
        name = event.removeprefix(f"do_{area}_")
        yield f"event {event} {{ {special.get(name, f'play {area}_{name}')} }}"
    yield f"bank {area} {{"
    yield from (f"    {event}" for event in events_of(area))
    yield "}"
