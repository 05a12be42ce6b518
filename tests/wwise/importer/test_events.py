"""Actions and banks, in the forms of Wwise before and after 2017."""

import numpy as np
import pytest

import akpy
from tests.rig import RATE, dc, decibels, fit_tone, hear, plateaus, play, steps, tone
from tests.wwise.importer.test_effects import GAIN, effect, slots
from tests.wwise.importer.wwu import action, event, guid, item, randomized, ref, sound

STOP, STOP_ALL, MUTE, UNMUTE, PAUSE, RESUME = 2, 3, 4, 5, 7, 9


def loop(name, **options):
    return sound(name, IsLoopingEnabled=True, **options)


def older(kind, *targets, scope="One", is_global=False, more="", **properties):
    elements = "".join(f'<Element ID="{guid(f"at {name}")}">{ref(name)}</Element>' for name in targets)
    attributes = f'Type="{kind}" Scope="{scope}" Global="{str(is_global).lower()}"'
    more += f"<ElementList>{elements}</ElementList>"
    return item("Action", attributes=attributes, more=more, **properties)


def level_after(engine, name, poster=None):
    (poster or engine).post_event(name)
    return round(float(hear(engine, 2000)[-1]), 4)


@pytest.mark.parametrize(
    "start",
    [
        action("a", Delay=0.1, FadeTime=0.2, FadeInCurve=8, FadeOutCurve=0),
        older("Play", "a", Delay=0.1, FadeTime=0.2, FadeCurve=8),
    ],
    ids=["newer", "older"],
)
def test_a_play_has_its_delay_and_its_fade(imported, engine_of, start):
    engine = engine_of(imported(loop("a"), event("go", start), a=dc(480)))
    heard = play(engine, RATE // 2)
    assert not heard[:4800].any()
    assert heard[4800 + 4800] == pytest.approx(0.5 * 0.5**3, abs=0.002)
    assert heard[4800 + 9600 + 300] == pytest.approx(0.5)


def test_a_stop_fades_along_the_curve_for_going_out(imported, engine_of):
    stop = action("a", STOP, FadeTime=0.2, FadeInCurve=0, FadeOutCurve=8)
    engine = engine_of(imported(loop("a"), event("go", "a"), event("halt", stop), a=dc(480)))
    play(engine, 512)
    heard = play(engine, RATE // 4, "halt")
    assert heard[4800] == pytest.approx(0.5 * (1 - 0.5**3), abs=0.002)
    assert not heard[9700:].any()


def test_a_play_has_its_probability(imported, engine_of):
    engine = engine_of(imported(sound("a"), event("go", action("a", Probability=25)), a=dc(100)))
    assert 70 < sum(play(engine, 256).any() for _ in range(400)) < 130


@pytest.mark.parametrize(
    ("halt", "left"),
    [
        (action("a", STOP), 0.5),
        (action("a", STOP, Scope=1), 0.4),
        (action(None, STOP_ALL), 0.3),
        (action(None, STOP_ALL, Scope=1), 0),
        (older("Stop", "a", "b"), 0.3),
        (older("Stop", "a", is_global=True), 0.4),
        (older("Stop", "a", scope="AllExcept", is_global=True), 0.2),
        (
            item(
                "Action",
                lists={"Exceptions": [item("ActionException", refs={"Target": ref("b")})]},
                ActionType=STOP_ALL,
                Scope=1,
            ),
            0.4,
        ),
    ],
)
def test_a_stop_reaches_what_its_scope_and_exceptions_say(imported, engine_of, halt, left):
    result = imported(loop("a"), loop("b"), event("go", "a", "b"), event("halt", halt), **steps(480, "ab"))
    engine = engine_of(result)
    one, other = engine.game_object(), engine.game_object()
    one.post_event("go")
    assert level_after(engine, "go", other) == 0.6
    assert level_after(engine, "halt", one) == left
    assert result.counts.share == 1


def test_pauses_mutes_and_posts(imported, engine_of):
    kinds = {"pause": PAUSE, "resume": RESUME, "mute": MUTE, "unmute": UNMUTE}
    events = [event(name, action("a", kind)) for name, kind in kinds.items()]
    events += [event("go", "a"), event("relay", action("go", 41))]
    events.append(event("resume_fully", action("a", RESUME, MasterResume=True)))
    engine = engine_of(imported(loop("a"), *events, a=dc(480)))
    order = [
        "relay",
        "pause",
        "pause",
        "resume",
        "resume",
        "mute",
        "unmute",
        "pause",
        "pause",
        "resume_fully",
    ]
    assert [level_after(engine, name) for name in order] == [0.5, 0, 0, 0, 0.5, 0, 0.5, 0, 0, 0.5]


def test_a_seek_goes_to_a_time_a_share_or_a_random_place(imported, engine_of):
    seeks = {
        "time": {"SeekType": 1, "SeekTime": 0.25},
        "share": {"SeekPercent": 50},
        "random": {"SeekPercent": randomized(60, 0, 20)},
    }
    events = [event(name, "a", action("a", 36, **options)) for name, options in seeks.items()]
    engine = engine_of(imported(sound("a"), *events, a=np.linspace(0, 1, RATE, endpoint=False)))

    def start_of(name):
        engine.stop_all()
        hear(engine, 1024)
        return play(engine, 1024, name)[1000] - 1000 / RATE

    assert start_of("time") == pytest.approx(0.25, abs=1e-3)
    assert start_of("share") == pytest.approx(0.5, abs=1e-3)
    drawn = [start_of("random") for _ in range(20)]
    assert 0.6 <= min(drawn) < 0.67 < 0.73 < max(drawn) <= 0.8


def test_game_syncs_are_set(imported, engine_of):
    chosen = f"<SetItemParam>{ref('mood', 'Group')}{ref('calm', 'GroupItem')}</SetItemParam>"
    result = imported(
        item("StateGroup", "mood", item("State", "None"), item("State", "calm"), item("State", "tense")),
        item("SwitchGroup", "floor", item("Switch", "wood"), item("Switch", "stone")),
        item("GameParameter", "speed"),
        event("go", action("tense", 22), action("stone", 23), action("speed", 38, GameParameterValue=70)),
        event("back", older("SetState", scope="All", more=chosen), action("speed", 39)),
    )
    engine = engine_of(result)
    boy = engine.game_object()
    level_after(engine, "go", boy)
    assert (engine.get_state("mood"), boy.get_switch("floor"), boy.get_rtpc("speed")) == (
        "tense",
        "stone",
        70,
    )
    assert engine.get_rtpc("speed") == 50
    level_after(engine, "back", boy)
    assert (engine.get_state("mood"), boy.get_rtpc("speed")) == ("calm", 50)
    assert "Left out:" not in result.text and not result.notes


def test_volumes_are_set_added_to_and_reset(imported, engine_of):
    engine = engine_of(
        imported(
            item("Bus", "sfx"),
            loop("a", Volume=-6, refs={"OutputBus": ref("sfx")}),
            event("go", "a"),
            event("set", action("a", 12, Volume=-10)),
            event("add", action("a", 12, Volume=-4, AbsoluteOrRelative=1)),
            event("lower", action("sfx", 11, Volume=-3)),
            event("reset", action("a", 16), action("sfx", 14)),
            a=dc(480, 1.0),
        )
    )
    levels = [level_after(engine, name) for name in ("go", "set", "set", "add", "lower", "reset")]
    assert decibels(np.array(levels)) == pytest.approx([-6, -16, -16, -20, -23, -6], abs=0.02)


@pytest.mark.parametrize("target", ["a", "sfx"])
def test_filters_and_pitch_are_set_on_objects_and_on_buses(imported, engine_of, target):
    own = {name: {"Lowpass": 15} if name == target else {} for name in ("a", "sfx")}
    engine = engine_of(
        imported(
            item("Bus", "sfx", **own["sfx"]),
            loop("a", refs={"OutputBus": ref("sfx")}, **own["a"]),
            event("go", "a"),
            event("muffle", action(target, 26, Lowpass=30, Scope=1)),
            event("raise", action(target, 27, Scope=1), action(target, 13, Pitch=1200, Scope=1)),
            a=tone(RATE, 1922),
        )
    )
    engine.post_event("go")
    # 15 and 30 make 45, which is a cutoff of 1,922 Hz.
    assert decibels(fit_tone(play(engine, 9600, "muffle")[4800:], 1922)[0] / 0.5) == pytest.approx(-3, abs=1)
    assert fit_tone(play(engine, 9600, "raise")[4800:], 3844)[0] == pytest.approx(0.5, abs=0.01)


def test_a_bypass_acts_on_the_slots_that_it_names(imported, engine_of):
    def gain(volume):
        plugin = 'PluginName="Wwise Gain" CompanyID="0" PluginID="139"'
        return item("Effect", attributes=plugin, FullBandGain=volume)

    engine = engine_of(
        imported(
            loop("a", refs={"Effect0": gain(-6), "Effect1": gain(-12)}),
            event("go", "a"),
            event("second", action("a", 24, BypassEffect=False, BypassEffect1=True)),
            event("both", action("a", 24)),
            event("neither", action("a", 25)),
            a=dc(480, 1.0),
        )
    )
    levels = [level_after(engine, name) for name in ("go", "second", "both", "neither")]
    assert decibels(np.array(levels)) == pytest.approx([-18, -6, 0, -18], abs=0.02)


def test_the_bypasses_of_wwise_2023_act_on_one_slot_or_on_all(imported, engine_of):
    orders = {
        "second": action("a", 50, EffectSlot=1),
        "second_back": action("a", 51, EffectSlot=1),
        "both": action("a", 53),
        "first_on": action("a", 50, BypassFlag=False),
        "as_authored": action("a", 56),
    }
    played = loop("a", lists=slots(effect(GAIN, FullBandGain=-6), effect(GAIN, FullBandGain=-12)))
    events = [event(name, order) for name, order in orders.items()]
    engine = engine_of(imported(played, event("go", "a"), *events, a=dc(480, 1.0)))
    levels = [level_after(engine, name) for name in ("go", *orders)]
    assert decibels(np.array(levels)) == pytest.approx([-18, -6, -18, 0, -6, -18], abs=0.02)


def test_an_object_and_a_bus_of_one_name_are_told_apart(imported, engine_of):
    engine = engine_of(
        imported(
            item("Bus", "a", key="the bus"),
            loop("a"),
            loop("b", refs={"OutputBus": ref("the bus")}),
            event("go", "a", "b"),
            event("halt", action("the bus", STOP)),
            **steps(480, "ab"),
        )
    )
    assert [level_after(engine, name) for name in ("go", "halt")] == [0.3, 0.1]


def test_an_action_whose_target_is_gone_gets_a_marked_stand_in(imported, engine_of):
    result = imported(sound("a"), event("go", "gone", "a"), event("halt", action("gone", STOP)), a=dc(480))
    assert result.text.count("silence gone") == 1
    assert "PLACEHOLDER" in result.text
    assert "Its target is not in the project, so a silent one stands in" in result.report
    assert result.counts.dangling == {"Action": 2} and result.counts.imported["Action"] == 1
    assert plateaus(play(engine_of(result), 1000)) == [0.5, 0]


def test_the_target_of_an_older_action_keeps_its_name(imported):
    twin = item("ActorMixer", "cat", sound("a", key="the other"))
    result = imported(twin, item("ActorMixer", "dog", sound("a")), event("go", older("Play", "a")))
    assert "event go { play a }" in result.text and "sound cat_a " in result.text


@pytest.mark.parametrize(
    ("impossible", "reason"),
    [
        (action("a", 20), "akpy has no action for Wwise's 'enable state'"),
        (action("a", 99), "akpy has no action for Wwise's 'type 99'"),
        (action(None), "t has no target"),
        (action("gone", 22), "ts target is not in the project"),
        (action("a", 41), "akpy cannot aim this action at a Sound"),
        (action("a", 24), "ts target has no such effect in akpy"),
        (action("b"), "he project excludes its target"),
    ],
)
def test_an_action_that_cannot_be_imported_leaves_a_comment_and_a_line(imported, impossible, reason):
    result = imported(sound("a"), sound("b", Inclusion=False), event("go", impossible, "a"), a=dc(480))
    assert reason in result.report
    assert "# Left out:" in result.text and "play a" in result.text
    assert result.counts.left_out == {"Action": 1}


def test_a_bank_that_excludes_a_switch_is_reported(imported):
    rules = f"<GameSyncExclusionList>{ref('wood', 'GameSyncRef')}</GameSyncExclusionList>"
    assert "of all switches and states" in imported(item("SoundBank", "level", more=rules)).report


def test_a_bank_has_the_events_that_its_rules_come_to(imported, tmp_path):
    def rules(tag, *names, mask=7):
        listed = "".join(ref(name).replace("/>", f' Filter="{mask}"/>') for name in names)
        return f"<{tag}>{listed}</{tag}>"

    result = imported(
        sound("a"),
        item("Folder", "level", event("one", "a"), item("Folder", "deep", event("two", "a"), event("three"))),
        event("four", "a"),
        item(
            "SoundBank",
            "Level 1",
            more=rules("ObjectInclusionList", "level") + rules("ObjectExclusionList", "three"),
        ),
        item("SoundBank", "Media", more=rules("ObjectInclusionList", "one", mask=4)),
        a=dc(480),
    )
    akpy.build(result.folder, tmp_path / "banks")
    held = {}
    for bank in ("Level 1", "Media", "main"):
        with akpy.Engine(tmp_path / "banks", offline=True) as engine:
            engine.load_bank(akpy.get_id(bank))
            held[bank] = list(filter(engine.game_object().has_event, ("one", "two", "three", "four")))
    assert held == {"Level 1": ["one", "two"], "Media": [], "main": ["three", "four"]}
