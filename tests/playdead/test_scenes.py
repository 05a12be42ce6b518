import numpy as np
import pytest

import akpy
from playdead import Character, SceneChange
from tests.playdead.stage import FOLEY, SIGNALS, VOICE, hits, manner, play
from tests.rig import DECLICK, build_project, dc, hear

WORLD = """
world w {
    death = thud, start = everywhere
    scene cave { bank = cave, start = play_drone, start = play_wind, stop = stop_wind, savepoint mouth }
    scene hill { bank = hill, start = birds, savepoint top }
}

sound drone "drone.wav" { loop = forever }
sound wind "wind.wav" { loop = forever }
sound birds "birds.wav"
sound grain "grain.wav"
event play_drone { play drone }, event play_wind { play wind }, event stop_wind { stop wind }
event birds { play birds }, event grain { play grain }
bank cave { play_drone }
bank hill { birds }

event everywhere { play scuff }
event prepare_spawn_mouth { play scuff }, event spawn_mouth { play thud }
event prepare_spawn_top { play tap }, event spawn_top { play tap }

character c {
    voice = v, surfaces = surface
    wetness { puddle: 100 % }
    matrix {
        |      | idle | walk  |
        | any  | none | tap   |
        | idle |      | scuff |
    }
    box between { x = 4 m .. 5 m, emotion = angry, kill_delay = forever }
    box summit { x = 9 m .. 11 m, scene = hill, emotion = afraid }
    state_machine m { state a { on go: b }, state b }
}
"""

DRONE, WIND, BIRDS, GRAIN = 2**-7, 2**-8, 2**-5, 2**-14


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    signals = {"drone": dc(100, DRONE), "wind": dc(100, WIND), "birds": dc(1, BIRDS), "grain": dc(1, GRAIN)}
    return build_project(tmp_path_factory.mktemp("scenes"), FOLEY + VOICE + WORLD, **SIGNALS, **signals)


@pytest.fixture
def engine(banks):
    with akpy.Engine(banks, offline=True, seed=1, channels=1, max_voices=1024) as engine:
        engine.load_bank("main")
        yield engine


@pytest.fixture
def scenes(engine):
    """A game that has been in the cave for a while."""
    scenes = SceneChange(engine, "w")
    with scenes.spawn("mouth"):
        pass
    assert hear(engine, 1024)[0] == DRONE + WIND + 0.25 + 0.125
    return scenes


def test_death_and_the_fade_out_are_each_heard_with_no_update(engine, scenes):
    scenes.death()
    assert hits(engine.render(512)[:, 0] - DRONE - WIND) == [0.125]
    scenes.prepare_spawn("top")
    assert hits(engine.render(512)[:, 0] - DRONE - WIND) == [0.5]


def test_sound_carries_on_through_the_load_and_all_changes_on_one_sample(engine, scenes):
    with scenes.spawn("top"):
        engine.post_event("birds")
        assert (hear(engine, 96_000) == DRONE + WIND).all()
    after = engine.render(1024)[:, 0]
    # The old scene's two loops ramp down together from that same sample.
    after[0] -= 2 * BIRDS + 0.25 + 0.5
    assert after[:DECLICK] == pytest.approx((DRONE + WIND) * np.linspace(1, 0, DECLICK), abs=1e-4)
    assert not after[DECLICK:].any()
    assert scenes.scene == "hill"
    with pytest.raises(akpy.AkError, match="not loaded"):
        engine.post_event("play_drone")


def test_a_scene_that_follows_itself_starts_afresh(engine, scenes):
    for _ in range(3):
        with scenes.spawn("mouth"):
            pass
        assert (hear(engine, 1024)[DECLICK:] == DRONE + WIND).all()


def test_none_of_fifty_thousand_commands_is_lost(engine):
    things = [engine.game_object() for _ in range(1000)]
    with SceneChange(engine, "w").spawn("top"):
        for round_ in range(24):
            for index, thing in enumerate(things):
                thing.set_rtpc("wet", (index + round_) % 100)
                thing.set_switch("surface", ("stone", "puddle", "moss")[(index + round_) % 3])
            assert not hear(engine, 4096).any()
        for thing in things:
            thing.set_rtpc("v_intensity", 7)
            thing.post_event("grain")
    after = engine.render(4096)[:, 0]
    assert after[0] == 1000 * GRAIN + BIRDS + 0.25 + 0.5
    assert not after[1:].any()
    for index, thing in enumerate(things):
        assert (thing.get_rtpc("wet"), thing.get_rtpc("v_intensity")) == ((index + 23) % 100, 7)
        assert thing.get_switch("surface") == ("stone", "puddle", "moss")[(index + 23) % 3]


def test_updates_resume_when_the_load_raises(engine, scenes):
    with pytest.raises(FileNotFoundError), scenes.spawn("top"):
        raise FileNotFoundError
    assert scenes.scene is None
    assert not engine.render(1024)[DECLICK:].any()
    engine.post_event("tap")
    assert hits(hear(engine, 512)) == [0.5]
    with scenes.spawn("top"):
        pass
    assert hits(hear(engine, 512)) == [round(BIRDS + 0.25 + 0.5, 4)]


def test_wrong_calls_leave_the_scene_as_it_is(engine, scenes):
    with (
        pytest.raises(akpy.AkError, match="unknown savepoint 'tip'; did you mean 'top'"),
        scenes.spawn("tip"),
    ):
        pass
    with pytest.raises(akpy.AkError, match="unknown savepoint"):
        scenes.prepare_spawn("tip")
    assert (hear(engine, 1024) == DRONE + WIND).all()
    with scenes.spawn("mouth"), pytest.raises(akpy.AkError, match="already under way"), scenes.spawn("top"):
        pass
    assert scenes.scene == "cave"


def test_a_spawn_event_that_is_not_loaded_fails_before_anything_changes(tmp_path):
    text = FOLEY + VOICE + WORLD.replace("spawn_top { play tap }\n", "spawn_top { play tap, limit = 1 }\n")
    signals = {"drone": dc(100, DRONE), "wind": dc(100, WIND), "birds": dc(1, BIRDS), "grain": dc(1, GRAIN)}
    banks = build_project(tmp_path, text + "bank far { spawn_top }", **SIGNALS, **signals)
    with akpy.Engine(banks, offline=True, channels=1) as engine:
        engine.load_bank("main")
        scenes = SceneChange(engine, "w")
        with scenes.spawn("mouth"):
            pass
        hear(engine, 1024)
        with pytest.raises(akpy.AkError, match=r"call load_bank\('far'\)"), scenes.spawn("top"):
            pytest.fail("the body has run")
        assert scenes.scene == "cave" and (hear(engine, 1024) == DRONE + WIND).all()

        engine.load_bank("far")
        with scenes.spawn("top"):
            pass
        assert hear(engine, 1024)[0] == pytest.approx(DRONE + WIND + BIRDS + 0.25 + 0.5, abs=1e-4)


def test_a_character_dies_and_respawns_afresh_without_sweeping(engine):
    applied = []
    character = Character(engine.game_object(), "c", on_direction=lambda each: applied.append(each.name))
    scenes = SceneChange(engine, "w", character=character)
    character.spawn((0, 0))
    character.surface = "puddle"
    character.matrix.choose("idle")
    character.director.send("go")
    assert manner(play(engine, [character], 0.6)) == "calm"

    scenes.death()
    character.set_position((6, 0))
    assert not play(engine, [character], 0.6)[9600:].any()
    with scenes.spawn("top", (10, 0)):
        character.set_position((0, 0))

    first = engine.render(512)[:, 0]
    assert first[:2] == pytest.approx([BIRDS + 0.25 + 0.5 - 0.02, -0.02])
    assert applied == ["m.a", "m.b", "m.a", "summit"]
    assert (character.matrix.choose("walk"), character.wetness.value) == ("tap", 0)
