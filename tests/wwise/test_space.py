"""Game objects and the listener. The sound falls evenly from 0.5 at 0 m to silence at 100 m."""

import dataclasses
import gc
import weakref

import pytest

from akpy import wwise
from akpy.wwise import AkAuxSendValue, AkTransform
from akpy.wwise import AkSoundEngine as Ak
from tests.rig import dc
from tests.wwise.listening import level

PROJECT = """
attenuation even { volume by distance { 0 m: 0 dB, 100 m: -96 dB } }
aux_bus hall
obstruction { volume by amount { 0: 0 dB, 1: -96 dB }, lowpass by amount { 0: 20 kHz, 1: 20 kHz } }
occlusion { volume by amount { 0: 0 dB, 1: -96 dB }, lowpass by amount { 0: 20 kHz, 1: 20 kHz } }
sound hum "a.wav" { loop = forever, attenuation = even, game_sends = true }
event hum { play hum }
"""


@pytest.fixture
def engine(start):
    return start(PROJECT, a=dc(4096))


class Sprite:
    pass


@dataclasses.dataclass
class Unhashable:
    health: int = 3


def test_anything_is_a_game_object(engine):
    Ak.RegisterGameObj(0, "zero")
    things = [0, "boy", ("cell", 3), Sprite(), object(), Unhashable(), Unhashable(), engine.game_object()]
    for thing in things:
        assert Ak.SetObjectPosition(thing, (0, 0, 80)) == 1
        assert Ak.PostEvent("hum", thing)
    for count in range(len(things), 0, -1):
        assert level() == round(0.1 * count, 3)
        Ak.StopAll(things.pop())


def test_an_id_must_be_registered_and_its_sound_outlives_it(engine, caplog):
    assert Ak.PostEvent("hum", 7) == 0
    assert "RegisterGameObj(7)" in caplog.text
    Ak.RegisterGameObj(7)
    Ak.SetObjectPosition(7, 0, 0, 50)
    assert Ak.RegisterGameObj(7) == 1
    playing = Ak.PostEvent("hum", 7)
    assert Ak.UnregisterGameObj(7) == 1
    assert Ak.SetObjectPosition(7, 0, 0, 0) == wwise.AK_IDNotFound
    assert level() == 0.25
    Ak.StopPlayingID(playing)
    assert level() == 0


def test_an_object_that_the_game_drops_is_freed(engine):
    sprite = Sprite()
    Ak.StopPlayingID(Ak.PostEvent("hum", sprite))
    level()
    alive = weakref.ref(sprite)
    del sprite
    gc.collect()
    assert alive() is None
    assert not wwise.session.Session.current.objects._known


def test_the_default_listener_takes_its_place_and_its_turns(start):
    start(PROJECT, a=dc(4096), channels=2)
    Ak.PostEvent("hum", "boy")
    Ak.SetPosition("camera", AkTransform((0, 0, 50), (1, 0, 0), (0, 1, 0)))
    assert Ak.AddDefaultListener("camera") == 1
    assert level() == [0, 0.25]
    Ak.SetObjectPosition("camera", 0, 0, 20, -1, 0, 0, 0, 1, 0)
    assert level() == [0.4, 0]
    assert Ak.AddListener("boy", "camera") == Ak.SetListeners("boy", ["camera"], 1) == 1
    Ak.RemoveDefaultListener("camera")
    Ak.SetObjectPosition("camera", (0, 0, 90))
    assert level() == [0.4, 0]


def test_a_listener_of_akpys_own_is_followed(engine):
    camera = engine.game_object()
    Ak.SetDefaultListeners([camera], 1)
    Ak.PostEvent("hum", "boy")
    camera.set_position((0, 0, 60))
    assert level() == 0.2


def test_the_scaling_factor_stretches_the_attenuation(engine):
    Ak.SetMultiplePositions("boy", [AkTransform((0, 0, 120))], 1)
    Ak.PostEvent("hum", "boy")
    assert level() == 0
    Ak.SetScalingFactor("boy", 2)
    assert level() == 0.2
    Ak.SetScalingFactor("camera", 3)
    Ak.AddDefaultListener("camera")
    assert level() == 0.4


def test_sends_dry_gain_obstruction_and_occlusion_are_independent(engine):
    Ak.PostEvent("hum", "boy")
    Ak.SetGameObjectOutputBusVolume("boy", None, 0.4)
    Ak.SetGameObjectAuxSendValues("boy", [AkAuxSendValue(Ak.GetIDFromString("hall"), 0.8)], 1)
    assert level() == 0.6
    Ak.SetObjectObstructionAndOcclusion("boy", "camera", 1, 0.5)
    assert level() == 0.2
    Ak.SetGameObjectAuxSendValues("boy", None, 0)
    assert level() == 0


def test_what_one_listener_cannot_do_is_refused_and_changes_nothing(engine):
    Ak.AddDefaultListener("camera")
    Ak.PostEvent("hum", "boy")
    results = [
        Ak.AddDefaultListener("other"),
        Ak.SetDefaultListeners(["camera", "other"]),
        Ak.AddListener("boy", "other"),
        Ak.SetListeners("boy", []),
        Ak.RemoveListener("boy", "camera"),
        Ak.SetMultiplePositions("boy", [(0, 0, 50), (0, 0, 60)]),
        Ak.SetGameObjectOutputBusVolume("boy", "other", 0),
        Ak.Suspend(True),
    ]
    assert set(results) == {wwise.AK_NotImplemented}
    assert level() == 0.5
