"""Two engines that play side by side, and the account of all that they were asked and gave back."""

import gc
import logging
import time
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np

import akpy
from akpy.engine.instances import Instance
from akpy.engine.scopes import Scope
from akpy.engine.tracks import Track
from benchmarks.endurance.game import Game
from benchmarks.endurance.project import BANKS, SIGNALS, project_text
from benchmarks.endurance.show import Show
from benchmarks.endurance.witness import COUNTED, Witness
from benchmarks.projects import RATE
from benchmarks.remains import remains

#: All that a run counts to show that it took place.
FEATURES = [
    *COUNTED,
    *("beats", "markers", "lines in English", "lines in German"),
    *("playdead directions", "playdead waits for a cue", "scene changes", "hot reloads"),
]

#: Hot reloads go round this many versions of the project.
EDITIONS = 6

_SHOW = Path(__file__).with_name("show.ak")
_PATIENCE_SECONDS = 60
_NOT_FINITE, _NOT_ONCE = "samples that are not finite", "posts whose end came other than once"


class Player:
    """One engine with the show on it. It counts its faults into `faults`."""

    def __init__(self, engine: akpy.Engine, counts: Counter[str], faults: Counter[str]) -> None:
        self.engine, self._counts, self._faults = engine, counts, faults
        self._unended: set[int] = set()
        self.games: list[Game | Show] = []

    def begin_show(self, seed: int) -> Show:
        self.games.append(show := Show(self.engine, seed, self.advance, self._counts))
        return show

    def advance(self, frames: int) -> None:
        samples = self.engine.render(frames)
        self._faults[_NOT_FINITE] += samples.size - int(np.count_nonzero(np.isfinite(samples)))

    def settle(self) -> None:
        """Tick off the end callbacks that have come, and forget the posts."""
        for game in self.games:
            self._unended.update(post.id for post in game.posts)
            self._counts["posts"] += len(game.posts)
            for end in game.ends:
                self._faults[_NOT_ONCE] += end.playing_id not in self._unended
                self._unended.discard(end.playing_id)
            game.posts.clear()
            game.ends.clear()

    def end(self) -> None:
        """Stop all sound, unload every bank, and count what is left."""
        self.engine.stop_all()
        for game in self.games:
            game.wind_down()
        for _ in range(4):
            self.engine.update()
            self.advance(RATE // 2)
        self.engine.update()
        self.settle()
        self.games.clear()
        self._faults[_NOT_ONCE] += len(self._unended)
        self._unended.clear()
        self._faults.update({f"left: {name}": count for name, count in remains(self.engine).items()})


class Run(logging.Handler):
    """The restless engine has all that a game can do to it, watches its project, and is captured.

    The steady one plays only the show, from built banks, so its music and ambience last the whole run.
    """

    def __init__(self, folder: Path, seed: int) -> None:
        super().__init__(logging.ERROR)
        self.counts: Counter[str] = Counter()
        self.faults = Counter({_NOT_FINITE: 0, _NOT_ONCE: 0, "errors logged": 0})
        self._seed, self._dice, self._project = seed, Random(seed), folder / "project"
        self._project.mkdir()
        for name, signal in SIGNALS.items():
            signal.write(self._project / f"{name}.wav")
        text = self._write(0)
        akpy.build(self._project, folder / "banks")
        logging.getLogger("akpy").addHandler(self)
        restless = akpy.Engine(
            self._project, offline=True, seed=seed, max_voices=16, watch=True, capture=folder / "run.akcap"
        )
        steady = akpy.Engine(folder / "banks", offline=True, seed=seed)
        self._restless, self._steady = (Player(each, self.counts, self.faults) for each in (restless, steady))
        self._witness = Witness(restless, self.counts)
        self._witness.learn(text)
        self._handles = _count_handles()
        self._steady_show = self._steady.begin_show(seed)

    @property
    def seconds(self) -> float:
        return self._steady.engine.frame / RATE

    def emit(self, record: logging.LogRecord) -> None:
        # A reload may give an external sound to a post that was made without its audio.
        if "was given no audio" not in record.getMessage():
            self.faults["errors logged"] += 1
            logging.StreamHandler().emit(record)

    def play_round(self, until: float, editions: int) -> None:
        """Play a scene in each of the first `editions`, and leave the restless engine empty."""
        player, dice, start = self._restless, self._dice, self.seconds
        for bank in BANKS:
            player.engine.load_bank(bank)
        game = Game(player.engine, dice.getrandbits(32), player.advance)
        player.games.append(game)
        show = player.begin_show(dice.getrandbits(32))
        for scene in range(1, editions + 1):
            end = start + (until - start) * scene / editions
            while self.seconds < end:
                self._play_scene(game, show, min(self.seconds + dice.uniform(5, 30), end))
            if editions > 1:
                self._reload(scene % editions)
        player.end()

    def finish(self) -> None:
        """End the steady engine's show too, count the handles that are left, and close both engines."""
        self._steady.end()
        del self._steady_show
        engines = self._restless.engine, self._steady.engine
        self.faults["left: handles"] += _count_handles() - self._handles
        self.faults["chains of effects that ran away"] += sum(each.stats().contained for each in engines)
        for engine in engines:
            engine.close()
        logging.getLogger("akpy").removeHandler(self)

    def _play_scene(self, game: Game, show: Show, end: float) -> None:
        dice, restless, steady = self._dice, self._restless, self._steady
        show.change_scene()
        self._steady_show.change_scene()
        # The share of the frames in which the random game has a burst of calls.
        unrest = dice.choice([0.01, 0.1, 0.4])
        while self.seconds < end:
            if dice.random() < unrest:
                game.run(dice.randrange(8))
            frames = dice.choice([800, 1600, 4000])
            behind = max(restless.engine.frame + frames - steady.engine.frame, 0)
            for player, its_show, step in (restless, show, frames), (steady, self._steady_show, behind):
                its_show.update(step / RATE)
                player.engine.update()
                player.advance(step)
        self.counts["markers"] += sum(isinstance(each, akpy.MarkerInfo) for each in game.others)
        game.others.clear()
        self._witness.read()
        restless.settle()
        steady.settle()

    def _reload(self, edition: int) -> None:
        """No sound passes meanwhile, so the run does not depend on how long the build takes."""
        engine = self._restless.engine
        count, deadline = engine.reloads, time.monotonic() + _PATIENCE_SECONDS
        self._witness.learn(self._write(edition))
        while engine.reloads == count:
            if time.monotonic() > deadline:
                raise RuntimeError("the edited project was not reloaded")
            time.sleep(0.005)
            engine.update()
        self.counts["hot reloads"] += 1

    def _write(self, edition: int) -> str:
        show = _SHOW.read_text(encoding="utf-8").replace("200 bpm", f"{200 + 10 * edition} bpm")
        text = f"{show}\n{project_text(EDITIONS * self._seed + edition)}"
        draft = self._project / "draft"
        draft.write_text(text, encoding="utf-8")
        draft.replace(self._project / "project.ak")
        return text


def _count_handles() -> int:
    gc.collect()
    kinds = akpy.Playing, akpy.GameObject, Instance, Track, Scope
    return sum(issubclass(type(each), kinds) for each in gc.get_objects())
