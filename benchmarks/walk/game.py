"""A dot walks across the window for a second. With `--record FILE` its sound goes there, as raw floats."""

import sys
from pathlib import Path

import pygame

import akpy
import benchmarks.walk.nodes  # noqa: F401
import playdead
from akpy.native.processors import processor

HERE = Path(__file__).parent


def show_progress(fraction: float) -> None:
    pygame.event.pump()
    screen.fill("white", (0, 110, 320 * fraction, 20))
    pygame.display.flip()


pygame.display.init()
screen, clock = pygame.display.set_mode((320, 240)), pygame.Clock()
akpy.prepare(on_progress=show_progress)

recording, sound = Path(sys.argv[2]) if sys.argv[1:2] == ["--record"] else None, bytearray()
with akpy.Engine(HERE / "banks", offline=bool(recording), seed=1) as engine:
    engine.load_bank("main")
    engine.post_event("begin", on_start=lambda info: print("sounding", flush=True))
    girl = playdead.Character(engine.game_object("girl"), "girl")
    girl.spawn((0, 0))
    girl.animation.play("walk")
    for frame in range(60):
        pygame.event.pump()
        girl.update(1 / 60)
        engine.update()
        screen.fill("black")
        pygame.draw.circle(screen, "white", (5 * frame, 120), 8)
        pygame.display.flip()
        if recording:
            sound += engine.render(800).tobytes()
        else:
            clock.tick(60)
if recording:
    recording.write_bytes(sound)
    print(processor().name)
