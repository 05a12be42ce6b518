"""Imported containers and dialogue events. The sounds a, b and c hold 0.1, 0.2 and 0.4."""

import numpy as np
import pytest

from akpy.builder import check
from tests.rig import dc, hear, plateaus, play, steps
from tests.wwise.importer.wwu import event, item, ref, rtpc, slot, sound

GO = event("go", "box")
SURFACE = item("SwitchGroup", "surface", *(item("Switch", name) for name in ("grass", "metal", "water")))
MOOD = item("StateGroup", "mood", item("State", "None"), item("State", "tense"))
SPEED = item("GameParameter", "speed", InitialValue=0)
ABC = [sound(name) for name in "abc"]


def picks(engine, count):
    return [round(float(play(engine, 600)[300]), 3) for _ in range(count)]


def item_refs(names):
    return "".join(ref(name, "ItemRef") for name in names)


def sequence(order, children=ABC, **options):
    playlist = f"<Playlist>{item_refs(order)}</Playlist>"
    return item("RandomSequenceContainer", "box", *children, more=playlist, RandomOrSequence=0, **options)


def switch(cases, default=None, behaviours=(), is_older=False, group="surface", children=ABC, **options):
    groupings = "".join(
        f"<Grouping>{ref(value, 'SwitchRef')}<ItemList>{item_refs(names)}</ItemList></Grouping>"
        for value, names in cases.items()
    )
    settings = "".join(
        f'<GroupingBehavior><PropertyList><Property Name="{name}" Value="{value}"/></PropertyList>'
        f"{item_refs(child)}</GroupingBehavior>"
        for child, name, value in behaviours
    )
    info = f"<GroupingBehaviorList>{settings}</GroupingBehaviorList><GroupingList>{groupings}</GroupingList>"
    refs = {
        "SwitchGroupOrStateGroup": ref(group),
        **({"DefaultSwitchOrState": ref(default)} if default else {}),
    }
    if is_older:
        info, refs = ref(group, "GroupRef") + ref(default, "DefaultSwitchRef") + info, {}
    return item(
        "SwitchContainer", "box", *children, refs=refs, more=f"<GroupingInfo>{info}</GroupingInfo>", **options
    )


def track(*rows, **options):
    """Each row is a child, alone or with its two edges and the mode of both."""
    written = ""
    for name, *edges in rows:
        sides = "".join(
            f"<{side}EdgePos>{at}</{side}EdgePos><{side}FadingMode>{edges[2]}</{side}FadingMode>"
            for side, at in zip(("Left", "Right"), edges, strict=False)
        )
        info = f"<CrossfadingInfo>{sides}</CrossfadingInfo>" if edges else ""
        written += f"<BlendTrackAssoc>{ref(name, 'ItemRef')}{info}</BlendTrackAssoc>"
    refs = {"LayerCrossFadeControlInput": ref("speed")}
    return item(
        "BlendTrack", refs=refs, more=f"<BlendTrackAssocList>{written}</BlendTrackAssocList>", **options
    )


def blend(*tracks, **options):
    return item(
        "BlendContainer", "box", *ABC, more=f"<BlendTrackList>{''.join(tracks)}</BlendTrackList>", **options
    )


def test_weights_give_the_chances(imported, engine_of):
    children = sound("a", Weight=100), sound("b", Weight=25), sound("c", Inclusion=False)
    box = item("RandomSequenceContainer", "box", *children, RandomAvoidRepeating=False)
    heard = picks(engine_of(imported(box, GO, **steps(400))), 200)
    assert set(heard) == {0.1, 0.2}
    assert heard.count(0.1) == pytest.approx(160, abs=18)


def test_a_shuffle_plays_each_before_any_again(imported, engine_of):
    box = item("RandomSequenceContainer", "box", *ABC, NormalOrShuffle=0)
    heard = picks(engine_of(imported(box, GO, **steps(400))), 18)
    assert all(sorted(heard[at : at + 3]) == [0.1, 0.2, 0.4] for at in range(0, 18, 3))


@pytest.mark.parametrize("form", ["ItemRef", "ObjectRef", "PlaylistSlot"])
def test_a_sequence_follows_its_playlist_and_holds_the_rest(imported, engine_of, form):
    entries = [ref(n) if form == "ObjectRef" else slot(form, "PlaylistObject", n) for n in "bab"]
    box = item(
        "RandomSequenceContainer", "box", *ABC, lists={"Playlist": entries}, RandomOrSequence=0, Volume=-20
    )
    box = sequence("bab", Volume=-20) if form == "ItemRef" else box
    result = imported(box, GO, event("spare", "c"), **steps(400))
    engine = engine_of(result)
    assert picks(engine, 4) == [0.02, 0.01, 0.02, 0.02]
    assert play(engine, 600, "spare")[300] == pytest.approx(0.04)
    assert not result.notes


def test_a_sequence_turns_round(imported, engine_of):
    engine = engine_of(imported(sequence("abc", RestartBeginningOrBackward=0), GO, **steps(400)))
    assert picks(engine, 5) == [0.1, 0.2, 0.4, 0.2, 0.1]


@pytest.mark.parametrize(
    ("kind", "frames", "middle"),
    [(0, 7200, 0.15), (4, 7200, 0.3 * np.sqrt(0.5)), (1, 12_000, 0.1), (2, 9600, 0.1), (3, 7200, 0.3)],
)
def test_transitions(imported, engine_of, kind, frames, middle):
    transition = {"": True, "Type": kind, "Value": 0.05}
    options = {f"PlayMechanismSpecialTransitions{name}": value for name, value in transition.items()}
    box = sequence("ab", PlayMechanismStepOrContinuous=0, **options)
    heard = play(engine_of(imported(box, GO, **steps(4800))), 13_000)
    assert np.flatnonzero(heard)[-1] == pytest.approx(frames, abs=3)
    assert heard[3600] == pytest.approx(middle, abs=0.003)


def test_a_continuous_container_loops_twice_by_default(imported, engine_of):
    options = {"PlayMechanismLoop": True, "PlayMechanismInfiniteOrNumberOfLoops": 0}
    box = sequence("ab", PlayMechanismStepOrContinuous=0, **options)
    assert plateaus(play(engine_of(imported(box, GO, **steps(600))), 3000)) == [0.1, 0.2, 0.1, 0.2, 0]


@pytest.mark.parametrize(
    ("order", "others", "line"),
    [
        (["s_1", "s_2"], [], '"../Originals/SFX/s_*.wav"'),
        (["s_2", "s_1"], [], '"../Originals/SFX/s_2.wav"'),
        (["s_1", "s_2"], [sound("s_3")], '"../Originals/SFX/s_2.wav"'),
        (["s_1", "s_2"], [event("one", "s_2")], 'sound s_2 "../Originals/SFX/s_2.wav"'),
    ],
)
def test_a_glob_stands_only_for_exactly_its_files_in_their_order(imported, order, others, line):
    box = sequence(order, [sound("s_1"), sound("s_2")])
    result = imported(box, *others, **{f"s_{n}": dc(10) for n in (1, 2, 3)})
    assert line in result.text
    assert ("*" in result.text) == ("*" in line)
    assert not result.counts.left_out


@pytest.mark.parametrize("is_older", [False, True])
def test_a_switch_plays_all_that_is_assigned_and_its_default_until_set(imported, engine_of, is_older):
    box = switch({"grass": "ab", "metal": "b"}, default="metal", is_older=is_older)
    result = imported(SURFACE, box, GO, **steps(400))
    engine = engine_of(result)
    heard = picks(engine, 1)
    for value in "grass", "metal", "water":
        engine.set_switch("surface", value)
        heard += picks(engine, 1)
    assert heard == [0.2, 0.3, 0.2, 0]
    assert not result.notes and not check(result.folder)


def test_the_state_none_plays_the_default(imported, engine_of):
    box = switch({"tense": "c"}, default="tense", group="mood")
    assert picks(engine_of(imported(MOOD, box, GO, **steps(400))), 1) == [0.4]


@pytest.mark.parametrize(("continues", "position"), [(True, 6000), (False, 3000)])
@pytest.mark.parametrize("metal", ["a", "ab"])
def test_a_child_of_two_switches_restarts_unless_it_continues(
    imported, engine_of, continues, position, metal
):
    box = switch(
        {"grass": "a", "metal": metal}, "grass", [("a", "ContinuePlay", continues)], SwitchBehavior=1
    )
    engine = engine_of(imported(SURFACE, box, GO, a=np.arange(10_000) / 10_000, b=dc(10, 0.0), c=dc(10)))
    play(engine, 3000)
    engine.set_switch("surface", "metal")
    assert hear(engine, 3000)[-1] * 10_000 == pytest.approx(position, abs=260)


def test_each_child_of_a_continuous_switch_has_its_fades(imported, engine_of):
    box = switch({"grass": "a", "metal": "c"}, "grass", [("c", "FadeInTime", 0.1)], SwitchBehavior=1)
    engine = engine_of(imported(SURFACE, box, GO, **steps(9600)))
    assert play(engine, 1024)[-1] == pytest.approx(0.1)
    engine.set_switch("surface", "metal")
    assert hear(engine, 2400)[-1] == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(("mode", "between"), [("Automatic", 0.3 * np.sqrt(0.5)), ("None", 0.3)])
def test_a_track_cross_fades_and_other_children_always_play(imported, engine_of, mode, between):
    box = blend(track(("a", 0, 60, mode), ("b", 40, 100, mode), EnableCrossFading=True))
    engine = engine_of(imported(SPEED, box, GO, **steps(400)))
    for speed, level in (10, 0.1), (50, between), (90, 0.2):
        engine.set_rtpc("speed", speed)
        assert picks(engine, 1) == pytest.approx([level + 0.4], abs=0.002)


def test_the_curves_of_a_track_reach_only_its_children(imported, engine_of):
    lists = {"RTPC": [rtpc("Volume", "speed", (0, -20), (100, 0))]}
    result = imported(SPEED, blend(track("c", lists=lists), track("a")), GO, **steps(400))
    assert picks(engine_of(result), 1) == [0.34]
    assert result.counts.imported["BlendTrack"] == 2


def test_no_edges_are_refused(imported):
    draws = np.random.default_rng(0).choice([-50, 0, 10, 10.000001, 33.3333333, 50, 70, 100, 1e9], (40, 3, 2))
    rows = ([(name, *edges, "Automatic") for name, edges in zip("abc", each, strict=True)] for each in draws)
    result = imported(SPEED, blend(*(track(*each, EnableCrossFading=True) for each in rows)), **steps(10))
    assert result.counts.imported["BlendTrack"] == 40
    assert not check(result.folder)


@pytest.mark.parametrize("kind", ["RandomSequenceContainer", "SwitchContainer", "BlendContainer"])
def test_an_empty_container_plays_nothing(imported, engine_of, kind):
    result = imported(item(kind, "box"), GO)
    assert not play(engine_of(result), 600).any()
    assert result.counts.share == 1 and not check(result.folder)


@pytest.mark.parametrize("is_older", [False, True])
def test_a_dialogue_event_plays_the_best_match_with_what_it_inherits(imported, engine_of, is_older):
    paths = {"a": ("grass", "mood"), "b": ("grass", "tense"), "c": ("surface", "mood")}
    entries = "".join(
        f"<Entry><Path>{''.join(ref(each, 'PathElementRef') for each in path)}</Path>"
        f"<AudioNodeInfo>{ref(name, 'AudioNodeRef')}</AudioNodeInfo></Entry>"
        for name, path in paths.items()
    )
    arguments = ref("surface", "ArgumentRef") + ref("mood", "ArgumentRef")
    older = f"<ArgumentList>{arguments}</ArgumentList><EntryList>{entries}</EntryList>"
    lists = {
        "Arguments": [ref("surface"), slot("ArgumentsSlot", "Argument", "mood")],
        "Entries": [
            item(
                "MultiSwitchEntry",
                refs={"AudioNode": ref(name)},
                lists={"EntryPath": [ref(path[0]), slot("EntryPathSlot", "EntryPathObject", path[1])]},
            )
            for name, path in paths.items()
        ],
    }
    dialogue = item("DialogueEvent", "go", **({"more": older} if is_older else {"lists": lists}))
    lines = item("ActorMixer", "lines", *ABC[:2], item("ActorMixer", "loud", ABC[2], Volume=20), Volume=-20)
    result = imported(SURFACE, MOOD, lines, dialogue, **steps(400))
    engine = engine_of(result)
    heard = picks(engine, 1)
    engine.set_switch("surface", "grass")
    heard += picks(engine, 1)
    engine.set_state("mood", "tense")
    assert heard + picks(engine, 1) == [0.4, 0.01, 0.02]
    assert "Left out\n" not in result.report and not check(result.folder)


def test_children_may_be_named_like_words_of_the_language(imported):
    words = ["and", "or", "by", "case", "else", "child", "track", "when", "loop", "continuous", "send"]
    words += ["group", "silence", "tone", "random", "sound"]
    children = [sound(word, "a.wav") for word in words]
    assert not imported(sequence(words * 2, children), a=dc(10)).notes
    box = switch(
        {"grass": words, "metal": words[::-1], "water": ["and"]}, children=children, SwitchBehavior=1
    )
    assert not imported(SURFACE, box, a=dc(10)).notes
