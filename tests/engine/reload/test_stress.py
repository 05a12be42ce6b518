"""Random edits under random play."""

import contextlib
import random
import time

import numpy as np
import pytest

import akpy
from tests.engine.reload.designer import (
    ACTIONS,
    BANKS,
    BUSES,
    EVENTS,
    FILES,
    GROUPS,
    INPUTS,
    VALUES,
    Designer,
    swell,
)
from tests.engine.reload.desk import Desk
from tests.rig import RATE, free_voice_slots, largest_step

_MOST_POSTS = 5


class Session:
    """A game and a designer, who know nothing of each other."""

    def __init__(self, folder, seed, **options):
        self.designer, self.dice = Designer(seed), random.Random(seed)
        files = {name: swell(f"{seed} {name}") for name in FILES}
        self.desk = Desk(folder, self.designer.text(), **files, **options)
        self.engine, self.is_offline = self.desk.engine, options.get("offline", True)
        self.objects = [self.engine.game_object(), self.engine.game_object()]
        self.posts, self.ends, self.heard = [], [], []

    def run(self, turns):
        for _ in range(turns):
            self.play(self.dice.randrange(6))
            if self.dice.random() < 0.6:
                self.listen(256 * self.dice.choice([0, 1, 2, 10, 30, 100]))
            self.edit()
            self.listen(256 * self.dice.choice([0, 1, 2, 10, 30]))
        self.resume_updates()
        self.engine.stop_all()
        self.listen(RATE)

    def play(self, calls):
        for _ in range(calls):
            # What the game asks for may be gone, or have become something else.
            with contextlib.suppress(akpy.AkError):
                self.act()

    def edit(self):
        desk, count = self.desk, self.engine.reloads
        files, text = self.designer.edit(), self.designer.text()
        if files or text != desk.text:
            # Its last line shows that this very version has arrived.
            version = f"v{count}"
            desk.write(text.replace("last { line }", f"last {{ {version} }}"), **files)
            desk.text = text
            if self.engine.updates_paused:
                self.play_on_unaware()
            desk.until(lambda: self.engine.get_state("last") == version or self.faults())
            assert not self.faults(), self.faults()

    def play_on_unaware(self):
        for _ in range(3):
            time.sleep(0.01)
            self.engine.update()
        self.play(5)
        self.resume_updates()

    def resume_updates(self):
        while self.engine.updates_paused:
            self.engine.resume_updates()

    def replace(self, game_object, closes):
        self.objects[self.objects.index(game_object)] = self.engine.game_object()
        if closes:
            game_object.close()

    def has_begun(self, playing):
        """A sound that is moved before its start begins there at its full level, which is a step."""
        tracks = playing._instance.tracks
        return bool(tracks) and all(track.record.heard for track in tracks)

    def faults(self):
        return [error for error in self.desk.errors if "error:" in str(error) or ".bnk" in str(error)]

    def listen(self, frames):
        if self.is_offline:
            self.heard.append(self.desk.hear(frames))
        else:
            self.engine.update()
            time.sleep(frames / RATE / 8)

    def act(self):
        dice, engine = self.dice, self.engine
        owner, roll = dice.choice(self.objects), dice.randrange(100)
        live = [each for each in self.posts if not each.done]
        if roll < 25 or not live:
            if len(live) >= _MOST_POSTS:
                live[0].stop(fade=0.01)
            heeded = dict.fromkeys(["on_start", "on_marker", "on_beat", "on_cue"][: dice.randrange(5)], id)
            name = dice.choice(EVENTS)
            if owner.has_event(name):
                place = dice.choice([None, None, (3, 0, 0)])
                after = dice.choice([None] * 5 + live[:1])
                self.posts.append(
                    owner.post_event(name, after=after, position=place, on_end=self.ends.append, **heeded)
                )
            else:
                engine.load_bank(dice.choice(BANKS), on_loaded=dice.choice([None, id]))
            return
        playing, group, value = dice.choice(live), dice.choice(GROUPS), dice.choice(VALUES)
        acts = [
            lambda: owner.post_event(dice.choice(ACTIONS)),
            lambda: owner.set_switch(group, value),
            lambda: engine.set_state(group, value),
            lambda: dice.choice([owner, engine, playing]).set_rtpc(dice.choice(INPUTS), dice.random(), 0.1),
            lambda: owner.set_position((dice.uniform(0, 15), 0, 1)),
            lambda: owner.set_sends({dice.choice(BUSES): 0.3}),
            lambda: engine.bus(dice.choice(BUSES)).set_volume(dice.random()),
            lambda: engine.post_trigger("hit"),
            lambda: self.replace(owner, dice.random() < 0.5),
            lambda: engine.set_graph_debugging(dice.random() < 0.1),
            lambda: engine.load_bank(dice.choice(BANKS), on_loaded=dice.choice([None, id])),
            lambda: playing.set_input("level", dice.random()),
            lambda: playing.seek(dice.choice([0, 0.05, 0.3]) * self.has_begun(playing)),
            *(engine.pause_updates, engine.resume_updates),
            lambda: (playing.position(), playing.segment(), playing.probe("level"), engine.stats()),
            lambda: playing.stop(dice.choice([0, 0.3])),
            *(playing.pause, playing.resume, playing.resume),
        ]
        dice.choice(acts)() if roll < 98 else engine.unload_bank(dice.choice(BANKS))

    def check_that_nothing_is_left(self):
        director = self.engine._core.director
        self.desk.until(lambda: self.is_offline or len(self.ends) == len(self.posts))
        assert sorted(end.playing_id for end in self.ends) == [playing.id for playing in self.posts]
        if self.is_offline:
            assert (self.engine.stats().instances, director.stage.subjects, director.stage.listening) == (
                0,
                {},
                {},
            )
            assert 2 * free_voice_slots(director.mixer) == director.mixer.state.roster_size


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_never_fail_click_or_leak(tmp_path, caplog, seed):
    session = Session(tmp_path / "project", seed)
    with session.engine:
        session.run(25)
        session.check_that_nothing_is_left()
    heard = np.concatenate(session.heard)
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
    assert largest_step(heard) < 0.015 and heard.any()


def test_random_edits_on_a_device(tmp_path, caplog):
    session = Session(tmp_path / "project", 3, offline=False, device="none")
    with session.engine:
        session.run(15)
        session.check_that_nothing_is_left()
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
