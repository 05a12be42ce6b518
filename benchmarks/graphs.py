"""How long a graph takes to compile, and what a crowd of them costs the audio thread."""

import time
from collections.abc import Iterator

import akpy
from akpy.bank import read_bank, read_init
from akpy.graph.program import Program
from akpy.model.graphs import Graph
from benchmarks.figures import Figure
from benchmarks.projects import RATE, built, noises

INSTANCES = 1000

#: A bird that sings now and then, more when all is calm, and falls silent at gunfire.
BIRD = """
parameter wind { range = 0..1 }
graph bird {
    let shot = receive(gunfire).trigger
    let fear = envelope(start: shot, attack: 10 ms, decay: 8 s, sustain: 0).value
    let calm = smooth(clamp(1 - fear - wind / 2), 1 s)
    let turn = timer(random_range(20 s, 60 s), wait_first: true)
    let sway = sine_lfo(0.3 Hz, 0.2)
    let near = curve(distance_to_listener) { 0 m: 0 dB, 50 m: -40 dB }
    let pitch = sample_and_hold(random_range(-2, 2), turn) + sway
    wave("0.wav", start: gate(turn, calm > 0.5 and not is_first_person), gain: db_to_linear(near) * calm,
         rate: semitones_to_ratio(pitch), lowpass: 4000 + 12000 * sqrt(calm))
    probe("songs", counter(turn))
}
event bird { play bird }
"""

_STAGE = "let w{next} = smooth(clamp(w{n} * 0.5 + sine_lfo({next} Hz)))"
CHAIN = "\n".join(
    [
        "graph chain {\nlet w0 = distance_to_listener + time * 2",
        *(_STAGE.format(n=n, next=n + 1) for n in range(19)),
        'wave("0.wav", gain: w19)\n}\nevent chain { play chain }',
    ]
)


def measure() -> Iterator[Figure]:
    with built(BIRD + CHAIN, noises(1, RATE // 2)) as banks:
        objects = read_bank(banks / "main.bnk", read_init(banks / "Init.bnk"), {}).objects
        bird, chain = objects["bird"], objects["chain"]
        assert isinstance(bird, Graph) and isinstance(chain, Graph)
        # The first also loads the nodes, or compiles them if they are not in the cache.
        Program(chain)
        seconds = min(_compile_seconds(chain) for _ in range(5))
        yield Figure(f"compiling a graph of {len(chain.nodes)} nodes", 1e3 * seconds, "ms", at_most=100)

        with akpy.Engine(banks, offline=True, seed=1) as engine:
            engine.load_bank("main")
            for index in range(INSTANCES):
                engine.post_event("bird", at=7 * index, position=(index % 50, 0, 0))
            start = time.thread_time()
            engine.update()
            posting = time.thread_time() - start
            # By then they sing as often as they ever will.
            engine.render(40 * RATE)
            share = min(_render_seconds(engine) for _ in range(10))
    name = f"{INSTANCES:,} instances of a graph of {len(bird.nodes)} nodes"
    yield Figure(name, 100 * share, "% of a core", at_most=5)
    yield Figure("posting one of them", 1e6 * posting / INSTANCES, "µs")


def _compile_seconds(graph: Graph) -> float:
    start = time.thread_time()
    Program(graph)
    return time.thread_time() - start


def _render_seconds(engine: akpy.Engine) -> float:
    start = time.thread_time()
    engine.render(RATE)
    return time.thread_time() - start
