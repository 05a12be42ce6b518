import logging

import pytest

import akpy
from tests.rig import dc, hear, plateaus, steps

SYNCS = """
parameter p { range = 0..100, default = 10 }
switch_group g { x, y }
state_group mood { calm, tense, transition = 0 s }
sound s "a.wav" { loop = forever, when mood is tense { volume = -6.0206 dB } }
event go { play s }
"""


def test_new_events_and_game_syncs_can_be_used_at_once(desk):
    d = desk(SYNCS, **steps(1000))
    d.edit("event go", 'switch_group h { u, v }\nswitch c by h { case u: s, case v: "b.wav" }\nevent go')
    d.save(d.text + "event more { play c }")
    d.engine.set_switch("h", "v")
    assert plateaus(d.play(1000, "more")) == [0.2] and not d.errors


def test_values_stay_when_their_groups_grow(desk):
    d = desk(SYNCS, a=dc(1000))
    boy = d.engine.game_object()
    boy.set_switch("g", "y")
    boy.set_rtpc("p", 70)
    d.engine.set_state("mood", "tense")
    d.play(512)
    d.save(SYNCS.replace("{ x,", "{ w, x,").replace("{ calm,", "{ sleepy, calm,"))
    assert (boy.get_switch("g"), boy.get_rtpc("p"), d.engine.get_state("mood")) == ("y", 70, "tense")
    assert plateaus(d.hear(512)) == [0.25]
    d.engine.set_state("mood", "sleepy")
    assert plateaus(d.hear(1024)) == [0.5]


def test_values_that_no_longer_fit_fall_back(desk):
    d = desk(SYNCS.replace("tense,", "tense, mad,"), a=dc(1000))
    boy = d.engine.game_object()
    boy.set_switch("g", "y")
    boy.set_rtpc("p", 70)
    d.engine.set_state("mood", "mad")
    d.hear(256)
    d.save(SYNCS.replace("x, y", "x, z").replace("0..100, default = 10", "0..50, default = 20"))
    assert (boy.get_switch("g"), boy.get_rtpc("p"), d.engine.get_state("mood")) == ("x", 50, "calm")
    assert d.engine.get_rtpc("p") == 20


def test_a_post_that_was_made_before_the_reload_plays_the_new_version(desk):
    d = desk(SYNCS, **steps(1000))
    d.engine.pause_updates()
    d.engine.post_event("go")
    d.write(SYNCS.replace("a.wav", "b.wav"))
    d.until(lambda: d.engine._core.reloader._ready)
    assert d.engine.reloads == 0
    d.engine.resume_updates()
    assert plateaus(d.hear(512)) == [0.2]


def test_a_broken_save_is_reported_each_time_and_the_last_good_version_plays_on(desk):
    d = desk(SYNCS, a=dc(1000))
    d.play(512)
    for _ in range(2):
        d.write(SYNCS.replace("loop = forever", "loop = forevr"))
        d.until(lambda: d.errors)
        assert "test.ak:5:" in str(d.errors.pop())
        assert plateaus(d.hear(512)) == [0.5]
        d.save(SYNCS)


def test_without_on_error_a_broken_save_is_logged(desk, caplog):
    d = desk(SYNCS, a=dc(1000), on_error=None)
    d.write(SYNCS + "event other { play nothing_at_all }")
    d.until(lambda: caplog.records)
    assert caplog.records[0].levelno == logging.ERROR and "nothing_at_all" in caplog.text
    caplog.clear()


def test_a_bank_that_is_loaded_later_is_of_the_latest_edition(desk):
    d = desk(SYNCS, banks=(), **steps(1000))
    d.edit("a.wav", "c.wav")
    d.engine.load_bank("main")
    assert plateaus(d.play(512)) == [0.4]


def test_a_bank_that_is_removed_stops_and_its_events_name_their_new_bank(desk):
    d = desk(SYNCS, a=dc(1000))
    d.play(512)
    d.save(SYNCS + "bank other { go }")
    assert not d.hear(1024)[256:].any() and d.playing.done
    d.engine.post_event("go")
    assert "load_bank('other')" in str(d.errors[0])


def test_an_engine_follows_banks_that_are_built_again(desk, tmp_path):
    d = desk(SYNCS, **steps(1000))
    akpy.build(d.folder, tmp_path / "banks")
    d.engine.close()
    d.engine = akpy.Engine(tmp_path / "banks", offline=True, channels=1, watch=True)
    d.engine.load_bank("main")
    d.play(512)
    d.write(SYNCS.replace("a.wav", "b.wav"))
    akpy.build(d.folder, tmp_path / "banks")
    d.until(lambda: d.engine.reloads)
    assert plateaus(hear(d.engine, 1024)) == [0.2]


def test_a_live_engine_reloads_on_its_own_thread(desk):
    d, starts = desk(SYNCS, offline=False, device="none", **steps(1000)), []
    d.save(SYNCS + 'sound t "b.wav"\nevent more { play t }')
    d.engine.post_event("more", on_start=starts.append).wait(10)
    assert [start.sound for start in starts] == ["t"]


def test_a_project_that_is_broken_from_the_start_raises(tmp_path):
    (tmp_path / "test.ak").write_text("event go { play missing }")
    with pytest.raises(akpy.AkError, match=r"test\.ak:1:17"):
        akpy.Engine(tmp_path, offline=True, watch=True)
