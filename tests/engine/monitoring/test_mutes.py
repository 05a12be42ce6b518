import pytest

from akpy.model.events import Target, TargetKind
from tests.engine.reload.desk import Desk
from tests.rig import DECLICK, dc, hear, largest_step, play

TEXT = """
    aux_bus hall
    bus sfx { bus steps }
    bus ui { send hall = 0 dB }
    group boy { sound a "a.wav" { bus = steps, loop = forever, when_inaudible = kill } }
    sound b "b.wav" { bus = sfx, loop = forever, send hall = 0 dB }
    sound c "c.wav" { bus = ui, loop = forever }
    event go { play a, play b, play c }
    event unmute { unmute a }"""

#: All are heard twice but `a`, as the hall has no effect.
SIGNALS = {"a": dc(500, 0.1), "b": dc(500, 0.01), "c": dc(500, 0.001)}


def choose(engine, muted="", soloed=""):
    def targets(names):
        kinds = (TargetKind.OBJECT, TargetKind.BUS)
        return [Target(kinds[name not in ("a", "b", "c", "boy")], name) for name in names.split()]

    director = engine._core.director
    director.direct([(director.mutes.set, (targets(muted), targets(soloed)))])


@pytest.mark.parametrize(
    ("muted", "soloed", "level"),
    [
        *(("a", "", 0.022), ("boy", "", 0.022), ("b", "", 0.102), ("sfx", "", 0.002), ("hall", "", 0.111)),
        *(("master", "", 0), ("", "boy", 0.1), ("", "b", 0.02), ("", "steps c", 0.102), ("", "ui", 0.002)),
        *(("", "hall", 0.011), ("a", "sfx", 0.02), ("", "master", 0.122)),
    ],
)
def test_mute_and_solo_fade_what_they_should_and_bring_it_back(make_engine, muted, soloed, level):
    engine = make_engine(TEXT, **SIGNALS)
    assert play(engine, 512)[-1] == pytest.approx(0.122)
    choose(engine, muted, soloed)
    engine.post_event("unmute")
    samples = hear(engine, 1024)
    assert samples[DECLICK:] == pytest.approx(level, abs=1e-6)
    choose(engine)
    back = hear(engine, 1024)
    assert back[DECLICK:] == pytest.approx(0.122)
    assert largest_step([0.122, *samples, *back]) < 3 * 0.122 / DECLICK


def test_a_muted_sound_starts_silent(make_engine):
    engine = make_engine(TEXT, **SIGNALS)
    choose(engine, "boy ui")
    assert play(engine, 512) == pytest.approx(0.02)


def test_mutes_hold_through_a_reload_that_replaces_their_bus(tmp_path):
    desk = Desk(tmp_path / "project", TEXT, **SIGNALS)
    with desk.engine as engine:
        choose(engine, "a hall")
        play(engine, 512)
        desk.edit("aux_bus hall", "aux_bus echo\naux_bus hall { send echo = 0 dB }")
        assert hear(engine, 2048) == pytest.approx(0.011, abs=1e-6)
        assert engine.reloads == 1
