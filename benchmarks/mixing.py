"""The public `render` beside OpenAL Soft and pygame.mixer: the same looping voices, on one thread."""

import importlib.util
from collections.abc import Iterator

from benchmarks import openal
from benchmarks.figures import Figure
from benchmarks.loops import COST, VOICES, Loops, costs

#: Name, whether pitched, whether filtered, and how many times as fast as OpenAL Soft akpy must be.
CASES = (
    ("unpitched", False, False, 2.5),
    ("pitched", True, False, 2.5),
    ("pitched, low-pass", True, True, 4),
)


def measure() -> Iterator[Figure]:
    if openal.load_library():
        yield from beside_openal()
    else:
        print(f"  {openal.MISSING}")
    if importlib.util.find_spec("pygame"):
        yield from _beside_pygame()
    else:
        print("  pygame is not installed; the extra `play` brings it")


def beside_openal() -> Iterator[Figure]:
    for name, is_pitched, is_filtered, target in CASES:
        loops = Loops(VOICES, is_pitched, is_filtered)
        with loops.playing() as render, loops.peer() as peer:
            loops.play(peer)
            own, peers = costs([(render, VOICES), (peer.render, VOICES)])
            loops.check_peer(peer)
        yield Figure(f"{name}: akpy", own, COST)
        yield Figure(f"{name}: OpenAL {peer.version.split(maxsplit=1)[1]}", peers, COST)
        yield Figure(f"{name}: akpy's speed", peers / own, "times OpenAL Soft's", at_least=target)


def _beside_pygame() -> Iterator[Figure]:
    """pygame.mixer has neither pitch nor filters, and runs freely, so the two cannot take turns."""
    from benchmarks import sdl

    loops = Loops()
    with loops.playing() as render:
        (own,) = costs([(render, VOICES)])
    peers = sdl.cost_of(loops)
    yield Figure(f"unpitched: pygame.mixer, with SDL_mixer {sdl.VERSION}", peers, COST)
    yield Figure("unpitched: akpy's speed", peers / own, "times pygame's", at_least=1)
