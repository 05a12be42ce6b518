"""`python -m benchmarks.live.game BANKS` plays 256 voices under a game thread that never rests."""

import gc
import json
import sys
import threading
import time
from pathlib import Path

import numpy as np
import soundfile

import akpy
from benchmarks.live.tone import sine

VOICES = 256
HEAP_OBJECTS = 2_000_000
FRAME_SECONDS, COLLECTION_SECONDS = 1 / 60, 1.0

_TEXT = """
attenuation field { volume by distance { 0 m: 0 dB, 100 m: -12 dB } }
parameter force
group world {
    attenuation = field, volume = -48 dB, volume by force { 0: -3 dB, 100: 0 dB }
    sound hum_0 "48000.wav" { loop = forever }
    sound hum_1 "44100.wav" { loop = forever }
    sound hum_2 "32000.wav" { loop = forever }
    sound hum_3 "44100.wav" { loop = forever, lowpass = 8 kHz }
    sound blip "blip.wav"
}
event hum_0 { play hum_0 }
event hum_1 { play hum_1 }
event hum_2 { play hum_2 }
event hum_3 { play hum_3 }
event blip { play blip }
"""


def build(folder: Path) -> Path:
    """Three in four voices are resampled, and one in four is also filtered."""
    for rate in (48_000, 44_100, 32_000):
        soundfile.write(folder / f"{rate}.wav", 0.9 * sine(rate), rate)
    soundfile.write(folder / "blip.wav", 0.9 * sine()[:9600] * np.hanning(9600), 48_000)
    (folder / "live.ak").write_text(_TEXT, encoding="utf-8")
    akpy.build(folder, folder / "banks")
    return folder / "banks"


class Game:
    """In each frame it moves every voice, sets a parameter and posts a one-shot."""

    def __init__(self, engine: akpy.Engine) -> None:
        self._engine, self._frame = engine, 0
        engine.load_bank("main")
        self._things = [engine.game_object() for _ in range(VOICES)]
        for index, thing in enumerate(self._things):
            thing.post_event(f"hum_{index % 4}")

    def update(self) -> None:
        self._frame += 1
        angles = np.arange(VOICES) + self._frame / 100
        places = 10 * np.column_stack([np.sin(angles), np.zeros(VOICES), np.cos(angles)])
        self._engine.set_positions(self._things, places)
        thing = self._things[self._frame % VOICES]
        thing.set_rtpc("force", self._frame % 100, over=0.1)
        thing.post_event("blip")
        self._engine.update()


def main(banks: str) -> None:
    """Say when it plays, and once the input is closed, what it found."""
    heap = [[number] for number in range(HEAP_OBJECTS)]
    listener = threading.Thread(target=sys.stdin.read)
    listener.start()
    with akpy.Engine(banks, max_voices=2 * VOICES) as engine:
        game = Game(engine)
        while engine.stats().real_voices < VOICES:
            game.update()
            time.sleep(FRAME_SECONDS)
        print("playing", flush=True)
        fewest, pauses, collected = 2 * VOICES, [], time.monotonic()
        while listener.is_alive():
            frame_end = time.monotonic() + FRAME_SECONDS
            game.update()
            fewest = min(fewest, engine.stats().real_voices)
            while time.monotonic() < frame_end:
                heap[-1] = [sum(range(1000))]
            if (now := time.monotonic()) > collected + COLLECTION_SECONDS:
                gc.collect()
                pauses.append((collected := time.monotonic()) - now)
        print(json.dumps([fewest, engine.stats().underruns, len(pauses), max(pauses)]))


if __name__ == "__main__":
    main(sys.argv[1])
