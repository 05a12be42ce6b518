import itertools

import numpy as np
import pytest

from tests.rig import largest_step, plateaus, runs, steps

GO = "\nevent go { play c }\n"


def test_a_looping_sequence_finishes_its_sound_and_goes_on_with_the_new_list(desk):
    d = desk('sequence c { "a.wav", "b.wav", continuous = true, loop = forever }' + GO, **steps(1000))
    d.play(512)
    d.edit('"b.wav"', '"c.wav", "b.wav"')
    assert runs(d.hear(4488)) == [(0.1, 488), (0.4, 1000), (0.2, 1000), (0.1, 1000), (0.4, 1000)]


def test_a_new_transition_holds_from_the_next_join(desk):
    d = desk('sequence c { "a.wav", "b.wav", continuous = true, loop = forever }' + GO, **steps(1000))
    d.play(512)
    d.edit("loop =", "delay = 10 ms, loop =")
    assert runs(d.hear(2448)) == [(0.1, 488), (0.0, 480), (0.2, 1000), (0.0, 480)]


def test_a_child_that_is_removed_while_it_plays_gives_way_without_a_click(desk):
    d = desk('sequence c { "a.wav", "b.wav", continuous = true, loop = forever }' + GO, **steps(10_000))
    first = d.play(512)
    d.edit('"a.wav", ', "")
    heard = np.concatenate([first, d.hear(2048)])
    assert plateaus(heard) == [0.1, 0.2] and largest_step(heard[:768]) < 0.001


def test_a_shuffled_container_that_loses_children_picks_among_the_rest(desk):
    d = desk('random c { "a.wav", "b.wav", "c.wav", shuffle = true }' + GO, **steps(100))
    d.play(256)
    d.edit('"b.wav", "c.wav", ', "")
    assert {round(float(d.play(256)[0]), 3) for _ in range(4)} == {0.1}


def test_a_step_sequence_keeps_its_place_through_an_edit_of_its_level(desk):
    d = desk('sequence c { "a.wav", "b.wav", pan = 0 % }' + GO, **steps(100))
    d.play(256)
    d.edit("0 %", "50 %")
    assert plateaus(d.play(256)) == [0.2, 0.0]


def test_layers_come_and_go_in_a_blend_of_loops(desk):
    d = desk('blend c { "a.wav" { loop = forever }, "b.wav" { loop = forever } }' + GO, **steps(1000))
    first = d.play(512)
    d.edit('"b.wav"', '"c.wav"')
    heard = np.concatenate([first, d.hear(1024)])
    assert plateaus(heard) == [0.3, 0.5] and largest_step(heard) < 0.002


def test_a_continuous_switch_follows_its_new_cases(desk):
    text = """
        switch_group g { x, y }
        sound a "a.wav" { loop = forever }
        sound b "b.wav" { loop = forever }
        switch c by g { case x: a, case y: b, continuous = true }"""
    d = desk(text + GO, **steps(1000))
    d.play(512)
    d.edit("x: a, case y: b", "x: b, case y: a")
    assert plateaus(d.hear(1024)) == [0.2]


def test_a_loop_that_a_switch_chose_is_replaced_with_its_case(desk):
    text = 'switch_group g { x }\nswitch c by g { case x: "a.wav" { loop = forever } }'
    d = desk(text + GO + "event halt { stop c }", **steps(1000))
    d.play(512)
    for old, new, level in [("a", "b", 0.2), ("b", "c", 0.4)]:
        d.edit(f'"{old}.wav"', f'"{new}.wav"')
        assert plateaus(d.hear(1024)) == [level]
    assert plateaus(d.play(1024, "halt")) == [0.0] and d.engine.stats().instances == 0


LOOPS = {
    "sound": 'sound c "FILE" { loop = forever }',
    "sequence": 'sequence c { "FILE", continuous = true, loop = forever }',
    "blend": 'blend c { "FILE" { loop = forever } }',
    "playlist": 'playlist c { "FILE", loop = forever }',
    "graph": 'graph c { wave("FILE", loop: true, stop: on_stop) }',
}


def looping(kind, file):
    return LOOPS[kind].replace("FILE", file) + GO + "event halt { stop c }"


@pytest.mark.parametrize(("before", "after"), list(itertools.pairwise([*LOOPS, "sound"])))
def test_a_loop_that_becomes_another_kind_of_object_plays_on_as_that(desk, before, after):
    d, ends = desk(looping(before, "a.wav"), **steps(1000)), []
    first = d.play(512, on_end=ends.append)
    d.engine.post_event("go", after=d.playing)
    d.save(looping(after, "b.wav"))
    heard = np.concatenate([first, d.hear(4096)])
    assert plateaus(heard) == [0.1, 0.2] and largest_step(heard) < 0.001 and not ends
    assert plateaus(d.play(2048, "halt")) == [0.0] and len(ends) == 1


def test_a_paused_loop_stays_paused_as_another_kind_of_object(desk):
    d = desk(looping("sequence", "a.wav"), **steps(1000))
    d.play(512)
    d.playing.pause()
    d.hear(512)
    d.save(looping("playlist", "b.wav"))
    assert not d.hear(2048).any() and d.playing.paused
    d.playing.resume()
    assert plateaus(d.hear(2048)) == [0.2]


def test_a_post_made_while_updates_are_paused_runs_before_a_reload(desk, caplog):
    d, started = desk('sound c "a.wav"' + GO, **steps(1000)), []
    d.engine.pause_updates()
    d.write('sound other "b.wav"\nevent go { play other }\n# and no less text than before')
    d.until(lambda: d.engine._core.reloader._ready)
    d.engine.post_event("go", on_start=started.append)
    d.engine.resume_updates()
    d.engine.render(256)
    d.until(lambda: d.engine.reloads)
    assert [each.sound for each in started] == ["c"] and not caplog.records
