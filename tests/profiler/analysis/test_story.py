"""Why a post played, and why it cannot be heard."""

import pytest

from akpy import AkError
from akpy.model.events import Target, TargetKind
from akpy.profiler.analysis.story import story_of
from akpy.wwise import AkActionOnEventType_Pause, AkActionOnEventType_Stop
from akpy.wwise import AkSoundEngine as Ak
from tests.profiler.analysis.scenes import Scene, build


def told(scene, playing, part="unheard"):
    scene.wait(1.5)
    return [line.text for line in getattr(story_of(scene.end(), playing.id), part)]


def test_a_play_is_traced_from_the_call_through_switch_and_pick(scene):
    scene.boy.set_switch("surface", "metal")
    scene.wait(0.25)
    scene.boy.set_switch("surface", "grass")
    scene.boy.post_event("step")
    scene.wait(0.25)
    second = scene.boy.post_event("step")
    scene.wait(0.5)
    story = story_of(scene.end(), second.id)
    assert [(line.time, line.text) for line in story.played] == [
        (0.5, "The game posted step on boy."),
        (0.5, "The switch footstep read surface as grass (set at 0:00.250)."),
        (0.5, "The sequence container feet went on to number 2 of 2."),
        (0.5, "right was chosen."),
        (0.5, "right started on the bus sfx, at -6.0 dB."),
    ]
    assert [line.text for line in story.unheard] == ["Nothing in the capture keeps it from being heard."]


def test_a_switch_without_a_case(scene):
    scene.boy.set_switch("surface", "water")
    assert told(scene, scene.boy.post_event("step")) == [
        "The switch footstep has no case when surface is water."
    ]


def test_a_cooldown(scene):
    scene.boy.post_event("alert")
    assert told(scene, scene.boy.post_event("alert")) == [
        "The event alert was dropped, as its cooldown had not passed."
    ]


def test_a_probability(scene):
    assert told(scene, scene.boy.post_event("never")) == ["The play of left was left out by its probability."]


@pytest.mark.parametrize(
    ("quieten", "culprit"),
    [
        (lambda scene: scene.boy.set_rtpc("nearness", 0), "Its own volume"),
        (lambda scene: scene.boy.set_position((0, 0, 20)), "Its distance of 20.0 m"),
        (lambda scene: scene.engine.bus("sfx").set_volume(0), "Its bus sfx"),
    ],
)
def test_a_virtual_voice_names_the_gain_that_did_it(scene, quieten, culprit):
    playing = scene.boy.post_event("hum")
    scene.wait(0.2)
    quieten(scene)
    [text] = told(scene, playing)
    assert text.startswith(f"hum went virtual: it is below the volume threshold of -80 dB. {culprit}")
    assert ("the game set the volume of sfx to 0" in text) == ("bus" in culprit)


def test_a_faint_voice(scene):
    scene.engine.bus("sfx").set_volume(0.001)
    scene.wait(0.1)
    [text] = told(scene, scene.boy.post_event("hum"))
    assert text.startswith("hum is mixed, but at -60.0 dB. Its bus sfx, with those above it, gives -60.0 dB")


def test_a_stolen_voice(scene):
    first = scene.boy.post_event("shot")
    scene.wait(0.2)
    scene.boy.post_event("shot")
    assert told(scene, first) == ["shot was stolen: it lost to other voices at the limit of shot."]


def test_a_voice_over_a_limit(scene):
    scene.boy.post_event("polite")
    scene.wait(0.2)
    assert told(scene, scene.boy.post_event("polite")) == [
        "polite was not let in: it lost to other voices at the limit of polite."
    ]


def test_a_pause_and_a_stop(scene):
    playing = scene.boy.post_event("shot")
    scene.wait(0.2)
    playing.pause()
    scene.wait(0.2)
    playing.stop()
    assert told(scene, playing) == [
        "The game paused this post.",
        "shot was paused.",
        "The game stopped this post.",
        "shot was stopped.",
    ]


def test_calls_that_aim_at_what_an_event_plays(scene):
    Ak.Init(scene.engine)
    playing = scene.boy.post_event("shot")
    for event, action, whom in (
        ("hum", AkActionOnEventType_Stop, {}),
        ("shot", AkActionOnEventType_Stop, {"go": "girl"}),
        ("shot", AkActionOnEventType_Pause, {"playingID": playing.id}),
        ("shot", AkActionOnEventType_Stop, {"go": scene.boy}),
    ):
        scene.wait(0.1)
        Ak.ExecuteActionOnEvent(event, action, **whom)
    scene.wait(0.1)
    Ak.Term()
    assert told(scene, playing) == [
        "The game paused shot in this post.",
        "shot was paused.",
        "The game stopped shot on boy.",
        "shot was stopped.",
    ]


def test_a_muted_bus(scene):
    scene.engine._core.director.mutes.set([Target(TargetKind.BUS, "sfx")], [])
    scene.wait(0.1)
    [text] = told(scene, scene.boy.post_event("hum"))
    assert text.startswith("The bus sfx put out nothing while hum played. It is muted")


def test_a_starved_stream(scene):
    playing = scene.boy.post_event("rain")
    scene.wait(0.2)
    # Offline no stream is late, so the record is written for it.
    scene.engine._core.director.syncs.recorder.sheet.put("stream", 9600, playing.id, "rain", "starved")
    assert told(scene, playing) == ["A stream starved while rain played: reading or decoding fell behind."]


def test_of_a_long_post_only_what_is_near_is_told(tmp_path):
    text = """random drips { "short.wav", continuous = true, loop = forever, delay = 100 ms }
        event go { play drips }"""
    scene = Scene(build(tmp_path, text), tmp_path / "run.akcap")
    playing = scene.boy.post_event("go")
    scene.wait(30)
    starts = [line.time for line in story_of(scene.end(), playing.id, 20).played if "started" in line.text]
    assert starts and all(abs(time - 20) < 2 for time in starts)


def test_an_unknown_post(scene):
    with pytest.raises(AkError, match="does not hold the post 99"):
        story_of(scene.end(), 99)
