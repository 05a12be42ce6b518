"""Runs a demo: by its script or in its window, on the device or into files."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

import akpy

from .body import Controls
from .journal import Journal
from .output import Output, check_writable, needing_extra
from .story import Story

G = TypeVar("G", bound=Story)
G_contra = TypeVar("G_contra", bound=Story, contravariant=True)

Plotter = Callable[[Path, NDArray[np.float32], int, Journal], None]


class Player(Protocol[G_contra]):
    def steer(self, game: G_contra) -> Iterator[Controls]: ...

    def close(self) -> None: ...


class Demo(NamedTuple, Generic[G]):
    """`window` and `plotter` import what they return, as each needs an extra."""

    name: str
    game: Callable[[akpy.Engine, Journal], G]
    script: Callable[[G], Iterator[Controls]]
    window: Callable[[], Player[G]]
    plotter: Callable[[], Plotter]
    fade_seconds: float

    def run(
        self,
        banks: Path,
        *,
        out: Path | None,
        trace: Path | None,
        seed: int | None,
        plot: Path | None,
        play: bool,
    ) -> None:
        """Play on the device, or render for `out` and `plot`."""
        for path in (out, trace, plot):
            check_writable(path)
        if plot:
            if plot.suffix.lower() != ".png":
                raise akpy.AkError(f"{plot} would be a PNG file; give it a name that ends in .png")
            with needing_extra("plot", "matplotlib"):
                draw_plot = self.plotter()

        with ExitStack() as stack:
            direct = self.script
            if play:
                with needing_extra("play", "pygame-ce"):
                    direct = stack.enter_context(closing(self.window())).steer
            fallback = Path(f"{self.name}.wav")
            output = Output(
                banks, out=out, seed=seed, fallback=fallback, offline=bool(plot), interactive=play
            )
            stack.enter_context(output)
            journal = Journal(output.engine)
            with closing(self.game(output.engine, journal)) as game:
                perform(game, direct(game), output)
            output.fade_out(self.fade_seconds)

        if trace:
            journal.trace.write(trace)
        if plot:
            draw_plot(plot, output.samples(), output.engine.sample_rate, journal)


def perform(game: Story, player: Iterable[Controls], output: Output) -> None:
    """The game loop: one frame for each of the player's moves."""
    dt = 0.0
    for controls in player:
        game.update(controls, dt)
        dt = output.end_frame()
