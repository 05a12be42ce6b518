"""A designer saves while the game runs. The game makes no call for it."""

from itertools import pairwise

import numpy as np
import pytest

import akpy
from playdead import Character, SceneChange, VoiceSequencer
from tests.engine.reload.desk import Desk
from tests.playdead.stage import FOLEY, SIGNALS, VOICE, hits, manner, play
from tests.rig import RATE, dc

WALK = "animation walk { frames = 30, loop = true, 5: custom tap, 20: custom scuff }"
WORLD = """
world w { scene s { start = tap, stop = scuff, savepoint p } }
event prepare_spawn_p { play thud }, event spawn_p { play thud }
"""


@pytest.fixture
def stage(tmp_path):
    """Give `stage(items, more)`: a desk whose engine raises its errors, and its spawned character."""
    desks = []

    def make(items, more="", voice=VOICE, **options):
        text = f"{FOLEY}{voice}character c {{\n{items}\n}}\n{more}event last {{ play tap }}\n"
        desks.append(desk := Desk(tmp_path / "project", text, on_error=None, **SIGNALS))
        character = Character(desk.engine.game_object(), "c", **options)
        character.spawn((0, 0))
        return desk, character

    yield make
    for desk in desks:
        desk.engine.close()


@pytest.mark.parametrize(
    ("old", "new", "frames"),
    [
        ("20: custom scuff", "20: custom scuff, 10: custom thud, 12: custom thud", [5, 12, 20, 5, 10]),
        ("5: custom tap", "15: custom tap", [5, 20]),
        ("20: custom scuff", "8: custom scuff", [5, 8, 5, 8]),
        ("30, loop = true, 5: custom tap, 20:", "8, loop = true, 5: custom tap, 7:", [5, *[7, 5] * 4, 7]),
    ],
)
def test_each_event_fires_once_in_the_lap_of_an_edit(stage, old, new, frames):
    fired = []
    desk, character = stage(WALK, on_event=fired.append)
    character.animation.play("walk")
    before = play(desk.engine, [character], 10 / 30)
    desk.edit(old, new)
    after = play(desk.engine, [character], 31 / 30)
    assert [event.frame for event in fired] == frames
    assert len(hits(before)) + len(hits(after)) == len(frames)


def test_the_previous_key_and_wetness_stay_under_new_rules(stage):
    matrix = "matrix {\n| | a | b |\n| any | none | tap |\n| a | | scuff |\n}"
    desk, character = stage(f"surfaces = surface, wetness {{ parameter = wet, puddle: 80 % }}\n{matrix}")
    character.matrix.play("a")
    character.surface = "puddle"
    character.surface = "moss"
    desk.save(desk.text.replace("| scuff |", "| thud |").replace("80 %", "80 %, moss: 50 %, drying = 1 s"))
    character.matrix.play("b")
    assert hits(play(desk.engine, [character], 0.1)) == [0.125]
    assert character.wetness.value == pytest.approx(0.7)
    play(desk.engine, [character], 0.5)
    assert character.game_object.get_rtpc("wet") == 50


def test_boxes_that_change_move_come_and_go(stage):
    applied = []
    desk, character = stage(
        "voice = v, box a { x = -1 m .. 1 m, emotion = afraid }", on_direction=applied.append
    )
    for old, new, heard in [
        ("emotion = afraid", "emotion = angry", "angry"),
        ("-1 m .. 1 m", "2 m .. 3 m", "calm"),
        ("box a", "box b { x = 0 m .. 1 m, emotion = afraid, kill_delay = forever }, box a", "afraid"),
        ("box b { x = 0 m .. 1 m, emotion = afraid, kill_delay = forever }, ", "", "calm"),
    ]:
        desk.edit(old, new)
        assert manner(play(desk.engine, [character], 0.6)) == heard
    assert [direction.name for direction in applied] == ["a", "b"]


def test_a_machine_keeps_its_state_and_timer_or_starts_over(stage):
    machine = (
        "state_machine m { state a { on go: b }, state b { after 9 s: z }, state z { emotion = angry } }"
    )
    desk, character = stage(f"voice = v, {machine}")
    character.director.send("go")
    play(desk.engine, [character], 0.5)
    desk.edit("after 9 s", "emotion = afraid, after 1 s")
    assert manner(play(desk.engine, [character], 0.45)) == "afraid"
    assert character.director.state("m") == "b"
    play(desk.engine, [character], 0.1)
    assert character.director.state("m") == "z"
    desk.save(desk.text.replace(": z }, state z", ": y }, state y"))
    assert manner(play(desk.engine, [character], 0.6)) == "calm"
    assert character.director.state("m") == "a"


def test_breaths_of_another_length_follow_without_a_gap(stage):
    breaths = []
    desk, character = stage("voice = v", on_breath=breaths.append)
    play(desk.engine, [character], 0.1)
    desk.save(calm_out=dc(RATE // 2, 0.07))
    heard = play(desk.engine, [character], 1.3)
    assert [breath.frame / RATE for breath in breaths] == [0, 0.25, 0.75, 1]
    assert [breath.duration for breath in breaths] == [0.25, 0.5, 0.25, 0.5]
    assert heard[: RATE * 13 // 20] == pytest.approx(np.repeat([-0.01, 0.07], [RATE * 3 // 20, RATE // 2]))


def test_a_run_keeps_its_beat_and_its_exhaustion(stage):
    steps = "0: footstep run { foot = right }, 10: footstep run { foot = left }"
    run = f"matrix {{\n| | run |\n| any | none |\n}}\nanimation run {{ frames = 20, loop = true, {steps} }}"
    breaths = []
    desk, character = stage(f"voice = v\n{run}", on_breath=breaths.append)
    character.animation.play("run")
    play(desk.engine, [character], 9)
    intensity, count = character.voice.intensity, len(breaths)
    desk.save(hard_in=dc(RATE, -0.04), hard_out=dc(RATE, 0.04))
    play(desk.engine, [character], 3)
    gaps = [(b.frame - a.frame) / RATE for a, b in pairwise(breaths[count - 1 :])]
    assert gaps == pytest.approx([2 / 3] * len(gaps), abs=0.03) and len(gaps) >= 4
    assert character.voice.mode == "rhythmic" and character.voice.intensity > intensity > 60


def test_a_voice_alone_finds_new_switches_and_parameters(stage):
    plain = """switch_group v_direction { inhale, exhale }\nevent v { play v }\nsound v "calm_out.wav"\n"""
    desk, _ = stage("", voice=plain)
    voice = VoiceSequencer(desk.engine.game_object(), "v")
    voice.start()
    voice.intensity_clamp = (90, 100)
    assert manner(play(desk.engine, [voice], 0.3)) == "calm"
    desk.edit(plain, VOICE.removeprefix("\nuse playdead"))
    assert manner(play(desk.engine, [voice], 0.6)) == "hard"
    desk.save(desk.text.replace("angry }", "angry, grim }").replace("soft / angry", "soft / grim"))
    voice.intensity_clamp, voice.emotion = (0, 10), "grim"
    assert manner(play(desk.engine, [voice], 0.6)) == "angry"


def test_a_character_gets_a_voice_and_then_another(stage):
    other = 'switch_group u_direction { inhale, exhale }\nevent u { play u }\nsound u "hard_out.wav"\n'
    desk, character = stage("surfaces = surface", other)
    desk.edit("surfaces = surface", "voice = v")
    assert manner(play(desk.engine, [character], 0.3)) == "calm"
    desk.edit("voice = v", "voice = u")
    assert manner(play(desk.engine, [character], 0.6)) == "hard"


def test_what_is_removed_plays_on_and_is_told_once(stage, caplog):
    desk, character = stage(f"surfaces = surface, wetness {{ puddle: 80 % }}\n{WALK}")
    desk.save(desk.text.replace(WALK, "").replace("puddle: 80 %", "").replace("puddle, ", ""))
    characters = [character, Character(desk.engine.game_object(), "c")]
    for each in characters:
        each.animation.play("walk")
        each.surface = "puddle"
    assert hits(play(desk.engine, characters, 1)) == [1, 0.5]
    assert character.wetness.value == 0.8
    assert ["animation 'walk'" in caplog.messages[0], "surface 'puddle'" in caplog.messages[1]] == [True] * 2
    assert len(caplog.messages) == 2
    with pytest.raises(akpy.AkError, match="unknown animation"):
        character.animation.play("fly")


def test_a_game_outlives_the_removal_of_everything(stage, caplog):
    desk, character = stage(f"voice = v, configuration f {{ emotion = afraid }}\n{WALK}", WORLD)
    scenes, whole = SceneChange(desk.engine, "w", character=character), desk.text
    play(desk.engine, [character], 0.1)
    desk.save('sound tap "tap.wav"\nevent tap { play tap }\nevent other { play tap }')
    for _ in range(2):
        with scenes.spawn("p"):
            pass
        character.animation.play("walk")
        character.director.apply("f")
        assert hits(play(desk.engine, [character], 1)[RATE // 8 :]) == [0.5]
    assert len(set(caplog.messages)) == len(caplog.messages) and "last good data" in caplog.text
    desk.save(whole)
    assert manner(play(desk.engine, [character], 0.6)) == "afraid"


def test_the_scene_stays_and_ends_by_its_new_rules(stage):
    desk, _ = stage("", WORLD)
    scenes = SceneChange(desk.engine, "w")
    with scenes.spawn("p"):
        pass
    assert hits(desk.hear(512)) == [0.625]
    desk.edit("start = tap, stop = scuff", "stop = thud")
    assert scenes.scene == "s" and not desk.hear(512).any()
    with scenes.spawn("p"):
        pass
    assert hits(desk.hear(512)) == [0.25]
