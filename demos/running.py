"""Runs a demo: by its script or in its window, on the device or into files."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

import akpy

from .journal import Log
from .output import Output, check_writable


class Game(Protocol):
    """Each game has its own kind of controls, which its script and its window yield."""

    def update(self, controls: Any, dt: float) -> None: ...

    def close(self) -> None: ...


G = TypeVar("G", bound=Game)
G_contra = TypeVar("G_contra", bound=Game, contravariant=True)
L = TypeVar("L", bound=Log)

Plotter = Callable[[Path, NDArray[np.float32], int, L], None]


class Player(Protocol[G_contra]):
    def steer(self, game: G_contra) -> Iterator[object]: ...

    def close(self) -> None: ...


class Demo(NamedTuple, Generic[G, L]):
    """`window` and `plotter` import what they return, as each needs an extra.

    With `project`, the window plays that folder in place of the banks, and follows edits to it.
    """

    name: str
    journal: Callable[[akpy.Engine], L]
    game: Callable[[akpy.Engine, L], G]
    script: Callable[[G], Iterator[object]]
    window: Callable[[], Player[G]]
    plotter: Callable[[], Plotter[L]]
    fade_seconds: float
    project: Path | None = None

    def run(
        self,
        banks: Path,
        *,
        out: Path | None,
        trace: Path | None,
        seed: int | None,
        plot: Path | None,
        play: bool,
        capture: Path | None = None,
    ) -> None:
        """Play on the device, or render for `out` and `plot`."""
        for path in (out, trace, plot, capture):
            check_writable(path)
        if plot:
            if plot.suffix.lower() != ".png":
                raise akpy.AkError(f"{plot} would be a PNG file; give it a name that ends in .png")
            draw_plot = self.plotter()

        with ExitStack() as stack:
            direct = self.script
            if play:
                direct = stack.enter_context(closing(self.window())).steer
            watched = self.project if play else None
            output = Output(
                watched or banks,
                out=out,
                seed=seed,
                fallback=Path(f"{self.name}.wav"),
                offline=bool(plot),
                interactive=play,
                watch=bool(watched),
                capture=capture,
            )
            stack.enter_context(output)
            if watched:
                print(f"Watching {watched}")
            journal = self.journal(output.engine)
            with closing(self.game(output.engine, journal)) as game:
                perform(game, direct(game), output)
            output.fade_out(self.fade_seconds)

        if trace:
            journal.trace.write(trace)
        if plot:
            draw_plot(plot, output.samples(), output.engine.sample_rate, journal)


def perform(game: Game, player: Iterable[object], output: Output) -> None:
    """The game loop: one frame for each of the player's moves."""
    dt = 0.0
    for controls in player:
        game.update(controls, dt)
        dt = output.end_frame()
