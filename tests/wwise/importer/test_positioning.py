import numpy as np
import pytest

from tests.rig import RATE, dc, decibels, hear, play
from tests.wwise.importer.wwu import Raw, curve, event, item, ref, rtpc, sound

STEADY = dc(RATE, 0.5)
CENTRE = 0.5 * 0.5**0.5
NEWER = {"3DSpatialization": 1}


def usage(tag, drawn=None, use="Custom"):
    info = f'<CurveUsageInfo Platform="Linked" CurveToUse="{use}">{drawn or ""}</CurveUsageInfo>'
    return f"<{tag}Usage>{info}</{tag}Usage>"


def attenuation(name="", *usages, **options):
    """Half the amplitude is left at 10 units."""
    dry = usage("VolumeDry", curve((0, 0), (20, -200), flags=3))
    more = f"<CurveUsageInfoList>{dry}{''.join(usages)}</CurveUsageInfoList>"
    return item("Attenuation", name, more=more, RadiusMax=20, **options)


def panner(**options):
    return f"<PositioningInfo>{item('Panner', **options)}</PositioningInfo>"


@pytest.fixture
def from_the_right(imported, engine_of):
    def render(*things, **options):
        engine = engine_of(imported(*things, event("go", "a"), a=STEADY, **options), channels=2)
        return pytest.approx(tuple(play(engine, 4800, position=(10, 0, 0))[-1]), abs=0.003)

    return render


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        (NEWER, (0, 0.25)),
        ({**NEWER, "EnableAttenuation": False}, (0, 0.5)),
        ({**NEWER, "ListenerRelativeRouting": False}, (CENTRE, CENTRE)),
        ({**NEWER, "3DPosition": 2}, (CENTRE, CENTRE)),
        ({}, (CENTRE / 2, CENTRE / 2)),
        ({"PositioningType": 1}, (0, 0.25)),
        ({"PositioningType": 1, "Spatialization": 0}, (CENTRE / 2, CENTRE / 2)),
        ({"PositioningType": 0}, (CENTRE, CENTRE)),
    ],
    ids=str,
)
def test_each_form_of_positioning(from_the_right, properties, expected):
    assert from_the_right(sound("a", refs={"Attenuation": attenuation()}, **properties)) == expected


@pytest.mark.parametrize(("overrides", "expected"), [(False, (0, 0.25)), (True, (CENTRE, CENTRE))])
def test_a_child_is_positioned_as_its_parent_unless_it_overrides(from_the_right, overrides, expected):
    child = sound("a", OverridePositioning=overrides)
    group = item("ActorMixer", "group", child, refs={"Attenuation": ref("far")}, **NEWER)
    assert from_the_right(attenuation("far"), group) == expected


@pytest.mark.parametrize("switch", [{"SpeakerPanning": 1}, {"EnablePanner": True}], ids=str)
def test_an_overriding_pan_replaces_the_one_above(from_the_right, switch):
    child = sound("a", OverridePositioning=True, more=panner(PanX=-50), **switch)
    group = item("ActorMixer", "group", child, more=panner(PanX=30), **switch)
    assert from_the_right(group) == (0.5 * np.cos(np.pi / 8), 0.5 * np.sin(np.pi / 8))


def test_a_pan_follows_its_curve(from_the_right):
    more = panner(lists={"RTPC": [rtpc("PanX", "p", (0, 100), (50, -100))]})
    assert from_the_right(item("GameParameter", "p"), sound("a", SpeakerPanning=1, more=more)) == (0.5, 0)


@pytest.mark.parametrize(
    ("use", "drawn", "expected"),
    [("UseVolumeDry", None, -6), ("None", None, 0), ("Custom", curve((0, 0), (20, -40)), -20)],
    ids=["as the dry volume", "none", "its own"],
)
def test_sends_follow_their_curve(imported, engine_of, use, drawn, expected):
    refs = {"Attenuation": attenuation("", usage("VolumeWetUser", drawn, use)), "UserAuxSend0": ref("wet")}
    sent = sound("a", refs=refs, OutputBusVolume=-200, **NEWER)
    engine = engine_of(imported(item("AuxBus", "wet"), sent, event("go", "a"), a=STEADY))
    assert decibels(play(engine, 4800, position=(0, 0, 10))[-1] / 0.5) == pytest.approx(expected, abs=0.2)


def test_a_cone_lowers_a_sound_that_faces_away(imported, engine_of):
    refs = {"Attenuation": attenuation(ConeUse=True, ConeAttenuation=-14)}
    engine = engine_of(imported(sound("a", refs=refs, **NEWER), event("go", "a"), a=STEADY))
    emitter = engine.game_object("emitter")
    emitter.set_position((0, 0, 10), front=(0, 0, 1))
    emitter.post_event("go")
    assert decibels(hear(engine, 4800)[-1] / 0.5) == pytest.approx(-20, abs=0.1)


def test_the_projects_curves_of_obstruction_and_occlusion_hold(imported, engine_of):
    def volume(cause, is_on):
        drawn = curve((0, 0), (100, -200), flags=3)
        chosen = f'<PlatformCurve Platform="Linked" EnableCurve="{is_on}">{drawn}</PlatformCurve>'
        return f'<ObsOccCurve CurveXType="{cause}" CurveYType="Volume">{chosen}</ObsOccCurve>'

    curves = volume("Obstruction", "true") + volume("Occlusion", "false")
    settings = f"<EnvironmentalSettings><ObsOccCurves>{curves}</ObsOccCurves></EnvironmentalSettings>"
    engine = engine_of(imported(sound("a"), event("go", "a"), settings=settings, a=STEADY))
    emitter = engine.game_object("emitter")
    emitter.set_obstruction(0.75)
    emitter.set_occlusion(1)
    emitter.post_event("go")
    assert hear(engine, 9600)[-1] == pytest.approx(0.125, abs=0.002)


@pytest.mark.parametrize(("default", "expected"), [(0, (CENTRE, CENTRE)), (1, (0, 0.5))])
def test_a_curve_of_the_positioning_type_holds_at_its_default(from_the_right, default, expected):
    older = item("RTPC", refs={"ControlInput": ref("p")}, more=curve((0, 0), (1, 1)))
    chosen = sound(
        "a", PositioningType=Raw(f"<ValueList><Value>1</Value></ValueList><RTPCList>{older}</RTPCList>")
    )
    assert from_the_right(item("GameParameter", "p", InitialValue=default), chosen) == expected
