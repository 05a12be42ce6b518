import pytest

from tests.rig import RATE, dc, decibels, hear, play
from tests.wwise.importer.test_buses import in_state
from tests.wwise.importer.wwu import curve, event, item, ref, rtpc, sound

STEADY = dc(RATE * 3, 1.0)


def rule(start, end, time, is_shared=False):
    ends = ref(start, "StartState") + ref(end, "EndState")
    return f"<Transition>{ends}<Time>{time}</Time><IsShared>{str(is_shared).lower()}</IsShared></Transition>"


def mood(*rules, **options):
    states = item("State", "calm"), item("State", "None")
    return item(
        "StateGroup", "mood", *states, more=f"<TransitionList>{''.join(rules)}</TransitionList>", **options
    )


@pytest.mark.parametrize(
    ("group", "there", "back"),
    [
        (mood(), 1, 1),
        (mood(rule("None", "calm", 0.5), DefaultTransitionTime=0.4), 0.5, 0.4),
        (mood(rule("calm", "None", 0.5, is_shared=True), rule("calm", "gone", 9)), 0.5, 0.5),
        (mood(rule("calm", "None", 0.5, is_shared=True), rule("None", "calm", 0.8)), 0.8, 0.5),
    ],
    ids=["default", "one way", "both ways", "both ways and one of its own"],
)
def test_a_state_changes_in_the_time_of_its_transition(imported, engine_of, group, there, back):
    things = group, sound("a", more=in_state("calm", Volume=-20)), event("go", "a")
    engine = engine_of(imported(*things, a=STEADY))
    assert play(engine, 1024)[-1] == pytest.approx(1)
    engine.set_state("mood", "calm")
    assert decibels(hear(engine, RATE * 11 // 10)[RATE // 5]) == pytest.approx(-4 / there, abs=0.4)
    engine.set_state("mood", "None")
    assert decibels(hear(engine, RATE // 5)[-1]) == pytest.approx(-20 + 4 / back, abs=0.4)


@pytest.mark.parametrize(
    ("smoothing", "expected"),
    [
        ({}, 1),
        ({"RTPCRamping": 1}, 0.75),
        ({"RTPCRamping": 1, "SlewRateUp": 20}, 0.6),
        ({"RTPCRamping": 2}, 1),
        ({"RTPCRamping": 2, "FilterTimeUp": 2}, 1 - 0.5 * 0.005**0.25),
    ],
    ids=str,
)
def test_a_parameter_starts_at_50_and_rises_as_it_is_smoothed(imported, engine_of, smoothing, expected):
    follower = sound("a", lists={"RTPC": [rtpc("Volume", "p", (0, -200), (100, 0), flags=3)]})
    engine = engine_of(
        imported(item("GameParameter", "p", **smoothing), follower, event("go", "a"), a=STEADY)
    )
    assert play(engine, 1024)[-1] == pytest.approx(0.5, abs=0.001)
    engine.set_rtpc("p", 100)
    assert hear(engine, RATE // 2)[-1] == pytest.approx(expected, abs=0.01)


def test_a_built_in_parameter_in_percent_is_scaled(imported, engine_of):
    follower = sound("a", lists={"RTPC": [rtpc("Volume", "p", (0, 0), (100, -200), flags=3)]})
    result = imported(item("GameParameter", "p", BindToBuiltInParam=6), follower, event("go", "a"), a=STEADY)
    engine = engine_of(result)
    emitter = engine.game_object("emitter")
    emitter.set_occlusion(0.5)
    emitter.post_event("go")
    usual = (1 + 10 ** (-12 / 20)) / 2  # akpy's own curve, as this project has none
    assert hear(engine, 9600)[-1] == pytest.approx(0.5 * usual, abs=0.005)


def test_a_parameter_drives_a_switch_group(imported):
    steps = curve((0, 0, "Constant"), (10, 2, "Constant"), (100, 2))
    more = f"<SwitchOnRTPC>{ref('speed', 'GameParameterRef')}{steps}</SwitchOnRTPC>"
    gait = item(
        "SwitchGroup", "gait", item("Switch", "walk"), item("Switch", "run"), UseGameParameter=True, more=more
    )
    result = imported(item("GameParameter", "speed"), gait, item("Trigger", "hit"))
    assert "switch_group gait by speed { 0: None, 10: run, 101: walk }" in result.text
    assert result.counts.share == 1
