"""`studio.player` does the same in its own engine and in a game that the test starts."""

import numpy as np
import pytest

import akpy
from akpy.capture.reader import Capture
from tests.rig import dc
from tests.studio.playing import Game, until

TEXT = """
    parameter power { range = 0..1, default = 1 }
    switch_group ground { grass, metal }
    state_group mood { calm, tense, transition = 0 s }
    attenuation near { volume by distance { 0 m: 0 dB, 10 m: -96 dB } }
    bus sfx
    sound hum "a.wav" {
        bus = sfx, loop = forever, attenuation = near
        volume by power { 0: -96 dB, 1: 0 dB }
        when mood is tense { volume = -20 dB }
    }
    switch step by ground { case grass: "b.wav", case metal: "c.wav" }
    graph meter {
        input level = 0.5
        let twice = multiply(level, 2)
        wave("a.wav", start: on_start, stop: on_stop, loop: true, gain: twice)
    }
    trigger hit
    segment brass "b.wav" { tempo = 120 bpm, meter = 4/4 }
    segment bed "a.wav" { tempo = 120 bpm, meter = 4/4 }
    playlist score { bed, loop = forever, stinger hit: brass }
    event music { play score }
    event go { play hum }
    event walk { play step }
    event measure { play meter }
"""
SIGNALS = {"a": dc(9600, 0.4), "b": dc(9600, 0.1), "c": dc(480, 0.2)}


@pytest.fixture(params=["own", "game"])
def stage(request, player, project, ears, tmp_path):
    """Give a function that returns what is heard now, once the player is ready."""
    project(TEXT, **SIGNALS)
    if request.param == "own":
        player.inventory()
        yield ears(player.engine)
    else:
        with Game(tmp_path, TEXT, **SIGNALS) as game:
            player.attach(address=game.engine.studio_address)
            yield ears(game.engine)


def test_what_is_posted_follows_syncs_place_and_mutes(player, stage):
    playing = player.post("go")
    stage.wait_for(0.4)
    player.set_parameter("power", 0.5)
    stage.wait_for(0.2)
    player.place(right=3, ahead=4)
    stage.wait_for(0.1)
    player.set_state("mood", "tense")
    stage.wait_for(0.01)
    live = until(lambda: (live := player.state())["meters"] and live["voices"] and live)
    assert (live["parameters"], live["states"]) == ({"power": 0.5}, {"mood": "tense"})
    assert [(post["id"], post["event"]) for post in live["posts"]] == [(playing, "go")]
    assert live["voices"][0]["key"] == "hum"
    until(
        lambda: (player.state()["meters"] or {}).get("sfx", {}).get("peak") == pytest.approx([0.01], rel=0.01)
    )

    player.set_parameter("power", None)
    stage.wait_for(0.02)
    player.mute("bus", "sfx")
    stage.wait_for(0)
    player.clear_mutes()
    stage.wait_for(0.02)
    player.stop(playing)
    stage.wait_for(0)
    assert [(each["reach"], each["gains"][24]) for each in player.attenuations("go")] == [(10, 0.5)]


def test_an_object_is_played_by_its_key_and_follows_the_switch(player, stage):
    player.set_switch("ground", "metal")
    player.post("step", "object")
    until(lambda: stage.has(0.2))
    grass = next(
        each["key"]
        for each in player.inventory()["objects"]
        if each["label"] == "b.wav" and each["parent"] == "step"
    )
    player.post(grass)
    until(lambda: stage.has(0.1))
    with pytest.raises(akpy.AkError, match="did you mean 'step'"):
        player.post("stpe")


def test_a_trigger_brings_a_stinger(player, stage):
    player.post("music")
    stage.wait_for(0.4)
    player.trigger("hit")
    until(lambda: stage.has(0.5))


def test_a_graph_is_recorded_takes_inputs_and_stays_readable_after_its_end(player, stage):
    player.record_graph("meter")
    playing = player.post("measure", inputs={"level": 0.25})
    stage.wait_for(0.2)
    first = player.graph_recording()
    assert (first["playingId"], first["isRunning"], set(first["values"]["twice.value"])) == (
        playing,
        True,
        {0.5},
    )
    player.set_graph_input(playing, "level", 0.125)
    stage.wait_for(0.1)
    player.stop_all()
    until(lambda: not player.graph_recording()["isRunning"])
    later = player.graph_recording(int(first["steps"][-1]), first["serial"])
    assert np.array_equal(later["steps"], first["steps"][-1] + 1 + np.arange(len(later["steps"])))
    assert later["values"]["twice.value"][-1] == 0.25


def test_the_own_engine_plays_what_no_event_does_and_hears_each_edit(player, project, ears):
    file = project('sound lone "a.wav" { loop = forever }', **SIGNALS)
    assert player.engine is None
    player.post("lone")
    heard = ears(player.engine)
    heard.wait_for(0.4)
    file.write_text(
        'sound lone "a.wav" { loop = forever, volume = -20 dB }\nsound new "b.wav" { loop = forever }'
    )
    player._workspace.touch("test.ak")
    player.post("new")
    heard.wait_for(0.14)


def test_the_own_engine_says_what_keeps_it_from_playing(player, project, tmp_path):
    project('sound lone "missing.wav"')
    with pytest.raises(akpy.AkError, match="the project has errors"):
        player.post("lone")
    file = project('sound lone "a.wav"', **SIGNALS)
    (file.parent / "a.wav").rename(tmp_path / "a.wav")
    (file.parent / "a.wav").symlink_to(tmp_path / "a.wav")
    with pytest.raises(akpy.AkError, match=r"outside the project|has errors"):
        player.post("lone")

    project('sound lone "a.wav"', **SIGNALS)
    player.options["device"] = "a device that no machine has"
    player.post("lone")
    assert player._status["silence"]


def test_a_game_is_found_watched_and_left_as_it_was(player, project, ears, tmp_path):
    project(TEXT, **SIGNALS)
    with Game(tmp_path, TEXT, **SIGNALS) as game:
        heard, theirs = ears(game.engine), game.engine.post_event("measure")
        (found,) = [each for each in player.games() if each["banks"] == str(game.banks)]
        assert game.engine.studio_address.split("/")[1] not in str(found)
        player.attach(found["id"])
        player.record_graph("meter")
        assert until(player.graph_recording)["playingId"] == theirs.id
        player.post("go")
        player.solo("object", "hum")
        player.set_parameter("power", 0.25)
        heard.wait_for(0.1)
        player.detach()
        heard.wait_for(0.4)
        player.attach(found["id"])
    until(lambda: player._status["fault"] and player._status["source"] == "own")
    assert str(game.banks) not in str(player.games())


def test_a_live_capture_arrives_whole_and_ends_with_its_source(player, stage):
    parts, capture = [], Capture()
    player.stream_capture(parts.append)
    playing = player.post("go")
    stage.wait_for(0.4)

    def posts():
        while parts:
            capture.feed(parts.pop(0))
        return capture.header and capture.rows("post", playing=playing)

    assert until(lambda: list(posts() or ()))[0]["event"] == "go"
    player.detach()
    assert parts[-1] is None and not capture.fault
