"""The public names are all in the manual, and refuse wrong arguments in words."""

import re

import pytest

import akpy
import playdead
from tests.shared import ROOT
from tests.system.surface import python_names

SPAWNS = "event prepare_spawn_gate { stop all }\nevent spawn_gate { stop all }"


def test_every_public_name_member_and_parameter_is_documented():
    text = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("playdead", "playdead-voice"))
    prose = re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE)
    documented = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", prose))))
    facts = [fact.partition(" = ")[0] for fact in python_names() if fact.startswith("playdead.")]
    names = {word for fact in facts for word in re.findall(r"[a-zA-Z]\w*", fact)}
    assert names >= set(playdead.__all__)
    assert names - documented == set()


@pytest.fixture
def body(cast):
    return cast("voice = v", "world w { scene yard { savepoint gate } }\n" + SPAWNS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda body: playdead.Character(body.engine, "c"), r"what engine.game_object\(\) returns"),
        (lambda body: playdead.Matrix("c", body), r"what engine.game_object\(\) returns"),
        (lambda body: playdead.Character(body, "c", on_event=1), "on_event must be a function"),
        (lambda body: playdead.Character(body, "c", on_direction=1), "on_direction must be a function"),
        (lambda body: playdead.Character(body, "c").update(None), "dt must be a number"),
        (lambda body: playdead.VoiceDirector(body, "c", voice="v"), "must be a playdead.VoiceSequencer"),
        (lambda body: playdead.SceneChange(body, "w"), "needs the akpy.Engine"),
        (lambda body: playdead.SceneChange(body.engine, "w", character="c"), "must be a playdead.Character"),
    ],
)
def test_a_wrong_argument_is_refused_at_the_call(body, call, message):
    with pytest.raises(akpy.AkError, match=message):
        call(body)


@pytest.mark.parametrize("arguments", [{"scene": "yrad"}, {"position": (1,)}])
def test_a_spawn_that_is_refused_leaves_the_character_breathing(body, arguments):
    character = playdead.Character(body, "c")
    character.spawn()
    with pytest.raises(akpy.AkError):
        character.spawn(**arguments)
    assert (character.is_alive, character.voice.mode) == (True, "continuous")
