import numpy as np
import pytest

from tests.rig import RATE, dc, decibels, hear, play
from tests.wwise.importer.wwu import event, item, ref, rtpc, sound

LEVEL = 0.1
LONG = dc(RATE * 2, LEVEL)


def gain(samples):
    return pytest.approx(decibels(samples[-1] / LEVEL), abs=0.05)


def on(bus, name="a", refs=None, **options):
    return sound(name, "a.wav", refs={"OutputBus": ref(bus), **(refs or {})}, **options)


def master(*children, **options):
    return item("Bus", "Master Audio Bus", *children, **options)


def in_state(state, **values):
    custom = f"<CustomState>{ref(state, 'StateRef')}{item('CustomState', **values)}</CustomState>"
    return f"<StateInfo><CustomStateList>{custom}</CustomStateList></StateInfo>"


def ducking(target, volume):
    times = "<FadeInTime>0.01</FadeInTime><FadeOutTime>0.01</FadeOutTime><FadeCurve>FadeLinear</FadeCurve>"
    duck = f"{ref(target, 'BusRef')}<DuckingParam><Volume>{volume}</Volume>{times}</DuckingParam>"
    return f"<DuckingList><DuckItem>{duck}</DuckItem></DuckingList>"


def test_bus_volume_voice_volume_curve_and_state_add_up(imported, engine_of):
    sfx = item(
        "Bus",
        "sfx",
        Volume=-2,
        lists={"RTPC": [rtpc("BusVolume", "p", (0, -4), (100, -4))]},
        more=in_state("open", BusVolume=-8),
    )
    menu = item("StateGroup", "menu", item("State", "None"), item("State", "open"), DefaultTransitionTime=0)
    things = master(sfx, BusVolume=-1), item("GameParameter", "p"), menu, on("sfx"), event("go", "a")
    engine = engine_of(imported(*things, a=LONG))
    assert gain(play(engine, 2000)) == -7
    engine.set_state("menu", "open")
    assert gain(hear(engine, 4000)) == -15
    engine.bus("Master Audio Bus").set_volume(0)
    assert hear(engine, 9600)[-1] == 0


def test_a_child_uses_its_own_routing_only_if_it_overrides(imported, engine_of):
    buses = master(item("Bus", "loud"), item("Bus", "soft", BusVolume=-12))
    children = on("loud", "a", OutputBusVolume=-9), on("loud", "b", OverrideOutput=True, OutputBusVolume=-1)
    group = item("ActorMixer", "group", *children, refs={"OutputBus": ref("soft")}, OutputBusVolume=-3)
    result = imported(buses, group, event("go", "a"), event("other", "b"), a=LONG)
    assert gain(play(engine_of(result), 2000)) == -15
    assert gain(play(engine_of(result), 2000, "other")) == -1
    assert not result.notes


def test_sends_follow_their_override_and_ignore_the_output_bus_volume(imported, engine_of):
    children = sound("a"), sound("b", "a.wav", OverrideUserAuxSends=True)
    refs = {"OutputBus": ref("Master Audio Bus"), "UserAuxSend2": ref("hall")}
    group = item("ActorMixer", "group", *children, refs=refs, UserAuxSendVolume2=-6, OutputBusVolume=-200)
    buses = master(item("AuxBus", "hall", BusVolume=-3))
    result = imported(buses, group, event("go", "a"), event("other", "b"), a=LONG)
    assert gain(play(engine_of(result), 2000)) == -9
    assert not play(engine_of(result), 2000, "other").any()


def test_game_defined_sends_reach_only_sounds_that_use_them(imported, engine_of):
    children = sound("a"), sound("b", "a.wav", OverrideGameAuxSends=True)
    group = item("ActorMixer", "group", *children, UseGameAuxSends=True)
    result = imported(master(item("AuxBus", "hall")), group, event("go", "a"), event("other", "b"), a=LONG)
    for name, expected in ("go", LEVEL / 2), ("other", 0):
        engine = engine_of(result)
        emitter = engine.game_object("emitter")
        emitter.set_sends({"hall": 0.5}, dry=0)
        emitter.post_event(name)
        assert hear(engine, 2000)[-1] == pytest.approx(expected, abs=1e-4)


def test_a_duck_lowers_its_target_no_further_than_that_allows(imported, engine_of):
    buses = master(item("Bus", "music", MaxDuckVolume=-10), item("Bus", "voice", more=ducking("music", -20)))
    line = sound("line", refs={"OutputBus": ref("voice")})
    things = buses, on("music"), line, event("go", "a", "line")
    assert gain(play(engine_of(imported(*things, a=LONG, line=np.zeros(RATE))), 4800)) == -10


def test_a_bus_keeps_its_limit_and_hdr(imported, engine_of):
    world = item(
        "Bus", "world", HdrEnable=True, HdrRatio=4, UseMaxSoundPerInstance=True, MaxSoundPerInstance=1
    )
    result = imported(master(world), on("world", Volume=12), event("go", "a", "a"), a=LONG)
    assert gain(play(engine_of(result), 4800)) == 3


def test_other_top_buses_are_mixed_in_unless_they_are_for_motion(imported, engine_of):
    device = item("AudioDevice", "rumble", attributes='PluginName="Wwise Motion"')
    buses = item("Bus", "Master Secondary Bus"), item("Bus", "pad", refs={"AudioDevice": ref("rumble")})
    sounds = on("Master Secondary Bus"), on("pad", "b")
    result = imported(device, *buses, *sounds, event("go", "a", "b"), a=LONG)
    assert gain(play(engine_of(result), 2000)) == 0
    assert "akpy has one output" in result.report and "for motion" in result.report


def test_routes_that_akpy_forbids_are_mended_and_reported(imported, engine_of):
    first = item("AuxBus", "first", item("Bus", "below"), refs={"UserAuxSend0": ref("second")})
    second = item("AuxBus", "second", refs={"UserAuxSend0": ref("below"), "UserAuxSend1": ref("gone")})
    inner = item("Bus", "inner", HdrEnable=True, more=ducking("Master Audio Bus", -6))
    buses = master(first, second, inner, BusVolume=-6, HdrEnable=True)
    result = imported(buses, on("below"), event("go", "a"), a=LONG)
    assert gain(play(engine_of(result), 2000)) == -6
    for reason in (
        "cycle of sends",
        "cannot duck",
        "under another",
        "missing or auxiliary",
        "not in the project",
    ):
        assert reason in result.report
