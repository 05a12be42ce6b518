"""Which files exist, and how each becomes 16-bit samples."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from attrs import frozen
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.signal import resample_poly

from authoring.synthesis import forest, props, rifle, score, steps, surroundings, water
from authoring.synthesis.boy_voice import BREATHS
from authoring.synthesis.breath import breathe
from authoring.synthesis.signals import RATE, Signal, opened_at_zero, seeded

Recipe = Callable[[Generator], Signal]

# The boy has little above 16 kHz, and ships inside the wheel.
_BOY_RATE = 32_000
_GAITS = ("sneak", "walk", "jog", "run")
# These keep the foot under water; the others slap its surface.
_WADED = ("sneak", "walk", "takeoff", "brake", "land_hard")


@frozen
class Clip:
    path: str  # under `authoring`; it is also the seed
    recipe: Recipe
    rate: int = RATE
    loop: bool = False

    def render(self) -> NDArray[np.int16]:
        sound = self.recipe(seeded(self.path))
        if self.rate != RATE:
            sound = resample_poly(sound, self.rate, RATE, padtype="wrap" if self.loop else "constant")
        if self.loop:
            sound = opened_at_zero(sound)
        if np.abs(sound).max() >= 0.99:
            raise ValueError(f"{self.path} would clip; lower its level")
        # Resampling leaves a little ripple at the ends.
        sound[[0, -1]] = 0
        return np.rint(sound * 32768).astype(np.int16)


def clips() -> list[Clip]:
    return [*_forest(), *_boy(), *_shockwave(), *_range()]


def _forest() -> Iterator[Clip]:
    walk = steps.GESTURES["walk"]
    recipes: dict[str, Recipe] = {"click": forest.click, "crank": forest.crank, "idle": forest.idle}
    recipes |= {f"grass_{take}": partial(steps.step, steps.GRASS, walk) for take in (1, 2, 3, 4)}
    recipes |= {foot: partial(steps.step, steps.METAL, walk) for foot in ("left", "right")}
    recipes |= {f"bird_{take}": partial(forest.bird, *song) for take, song in enumerate(forest.SONGS, 1)}
    for name, recipe in recipes.items():
        yield Clip(f"forest/audio/{name}.wav", recipe)
    yield Clip("forest/audio/wind.wav", partial(props.wind, 2.5), loop=True)


def _boy() -> Iterator[Clip]:
    for name, breath in BREATHS.items():
        yield from _takes(f"voice/{name}", partial(breathe, breath))
    for name, gesture in steps.GESTURES.items():
        depth = steps.WADING if name in _WADED else steps.SHALLOWS
        count = 4 if name in _GAITS else 3
        for folder, surface in (("concrete", steps.CONCRETE), ("dirt", steps.DIRT), ("water", depth)):
            yield from _takes(f"steps/{folder}/{name}", partial(steps.step, surface, gesture), count)
    yield from _takes("foley/wet", water.wet_step, 4)
    yield from _takes("foley/cloth", props.cloth, 4)
    yield from _takes("foley/splash", water.splash)
    yield from _takes("foley/body_fall", props.body_fall)
    yield from _takes("world/guard_step", props.guard_step)
    yield from _takes("world/torch", props.torch)
    yield from _takes("world/crate_scrape", props.crate_scrape, loop=True)
    yield Clip("boy/audio/world/wind.flac", partial(props.wind, 45.0), _BOY_RATE, loop=True)


def _shockwave() -> Iterator[Clip]:
    """Each has the lowest rate that holds its sound."""
    parts: dict[str, tuple[Recipe, int]] = {
        "drone": (score.drone, 8000),
        "pulse": (score.pulse, 8000),
        "toll": (score.toll, 8000),
        "swell": (score.swell, 16_000),
        "blast_1": (score.blast, 24_000),
        "blast_2": (score.blast, 24_000),
    }
    parts |= {f"chord_{name}": (partial(score.chord, notes), 8000) for name, notes in score.CHORDS.items()}
    parts |= {f"bell_{name}": (partial(score.bell, note), 16_000) for name, note in score.BELLS.items()}
    for name, (recipe, rate) in parts.items():
        yield Clip(f"shockwave/audio/{name}.flac", recipe, rate)


def _range() -> Iterator[Clip]:
    several: dict[str, tuple[Recipe, int, int]] = {
        "rifle/crack": (rifle.crack, 4, RATE),
        "rifle/body": (rifle.body, 4, 24_000),
        "rifle/mechanism": (rifle.mechanism, 3, 32_000),
        "rifle/far": (rifle.far, 3, 16_000),
        "rifle/casing": (rifle.casing, 3, 32_000),
        "birds/wings": (surroundings.wings, 2, 16_000),
        "birds/alarm": (partial(forest.bird, *surroundings.ALARM), 2, 24_000),
    }
    for material in surroundings.MATERIALS:
        is_dull = material in (surroundings.metal, surroundings.wood, surroundings.concrete)
        several[f"materials/{material.__name__}"] = material, 3, 16_000 if is_dull else 24_000
    for name, surface in (("concrete", steps.CONCRETE), ("dirt", steps.DIRT)):
        several[f"steps/{name}"] = partial(steps.step, surface, steps.GESTURES["jog"]), 4, 32_000
    for name, place in rifle.PLACES.items():
        for length, rounds in (("short", 1), ("long", 8)):
            several[f"tails/{name}_{length}"] = partial(rifle.tail, place, rounds), 2, 16_000
    for name, (recipe, count, rate) in several.items():
        for take in range(1, count + 1):
            yield Clip(f"range/audio/{name}_{take}.flac", recipe, rate)
    for take, song in enumerate(surroundings.SONGS, 1):
        yield Clip(f"range/audio/birds/song_{take}.flac", partial(forest.bird, *song), 24_000)


def _takes(name: str, recipe: Recipe, count: int = 3, *, loop: bool = False) -> Iterator[Clip]:
    for take in range(1, count + 1):
        yield Clip(f"boy/audio/{name}_{take}.flac", recipe, _BOY_RATE, loop)
