"""Runs a demo, whole or frame by frame."""

from contextlib import closing, contextmanager

from demos import boy
from demos.boy.game import Game
from demos.journal import Journal
from demos.output import Output


def run(banks, demo=boy, **options):
    demo.run(banks, **{"out": None, "trace": None, "seed": 1, "plot": None, "play": False} | options)


@contextmanager
def offline_game(banks, kind=Game):
    with (
        Output(banks, out=None, seed=1, fallback=None, offline=True) as output,
        closing(kind(output.engine, Journal(output.engine))) as game,
    ):
        yield game, output


def place(game, x):
    game.boy.reset(x)
    game.character.set_position((x, game.boy.y), teleport=True)


def fields(game, kind, field):
    return [entry[field] for entry in game.journal.trace.entries(kind)]
