"""Small scenes whose captures are known."""

from akpy.capture.reader import read_capture
from akpy.profiler.analysis.run import Run
from tests.rig import RATE, build_project, dc, hear, open_engine

PROJECT = """
switch_group surface { grass, metal, water }
state_group mood { calm, tense }
parameter nearness { range = 0..1, default = 1 }
attenuation near { volume by distance { 0 m: 0 dB, 10 m: -96 dB } }
bus sfx

sound left "short.wav"
sound right "short.wav" { volume = -6 dB, bus = sfx }
switch footstep by surface { case grass: sequence feet { left, right } }
sound hum "long.wav" { bus = sfx, attenuation = near, volume by nearness { 0: -96 dB, 1: 0 dB } }
sound shot "long.wav" { limit = 1 }
sound polite "long.wav" { limit = 1, discard = newest }
sound wide "wide.wav"
sound drip "short.wav" { stream = true }
sound rain "long.wav" { stream = true }

event step { play footstep }
event hum { play hum }
event shot { play shot }
event polite { play polite }
event wide { play wide }
event drip { play drip }
event rain { play rain }
event alert { play left, cooldown = 2 s }
event never { play left { probability = 0 % } }
"""


def build(folder, text=PROJECT):
    return build_project(folder, text, short=dc(RATE // 10), long=dc(RATE), wide=dc((RATE // 2, 2), 0.25))


class Scene:
    """An engine that is captured. `wait` takes whole blocks of 10 ms, so that times are round."""

    def __init__(self, banks, path):
        self.path = path
        self.engine = open_engine(banks, capture=path, block_size=480)
        self.boy = self.engine.game_object("boy")

    def wait(self, seconds):
        return hear(self.engine, round(seconds * RATE))

    def end(self):
        self.engine.close()
        return Run(read_capture(self.path))


def shoot(banks, path, shots, event="step"):
    """After half a second, `shots` shots 0.1 s apart, of which each steals the last. It lasts 3 s."""
    scene = Scene(banks, path)
    scene.boy.post_event(event)
    scene.wait(0.5)
    for _ in range(shots):
        scene.boy.post_event("shot")
        scene.wait(0.1)
    scene.wait(2.5 - 0.1 * shots)
    return scene.end()
