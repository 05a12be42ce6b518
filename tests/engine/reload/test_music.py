import numpy as np
import pytest

from tests.rig import DECLICK, dc, largest_step, noise, plateaus, runs, steps

LOOP = """
segment a "a.wav" { tempo = 120 bpm }
segment b "b.wav"
playlist song { a, loop = forever }
event go { play song }
event other { play b }
"""


def test_a_new_volume_leaves_the_music_where_it_is(desk):
    signal = noise(48_000)
    d = desk(LOOP, a=signal, b=dc(480))
    d.play(25_600)
    d.edit("120 bpm", "120 bpm, volume = -6.0206 dB")
    assert np.allclose(d.hear(48_000)[DECLICK:], 0.5 * np.roll(signal, -25_600)[DECLICK:], atol=1e-5)


def test_a_segment_that_is_exported_again_keeps_its_time_and_its_beats(desk):
    new, beats, entries = noise(48_000, seed=2), [], []
    d = desk(LOOP, a=noise(48_000), b=dc(480))
    d.play(25_600, on_beat=beats.append, on_entry=entries.append)
    d.save(a=new)
    assert np.allclose(d.hear(48_000)[DECLICK:], np.roll(new, -25_600)[DECLICK:], atol=1e-6)
    assert [beat.frame for beat in beats] == [0, 24_000, 48_000, 72_000]
    assert [entry.frame for entry in entries] == [0, 48_000] and d.playing.segment().count == 2


def test_a_new_cue_and_tempo_are_reported_within_the_same_pass(desk):
    d, cues, beats = desk(LOOP, a=dc(48_000), b=dc(480)), [], []
    first = d.play(2560, on_cue=cues.append, on_beat=beats.append)
    d.edit("120 bpm", "240 bpm, cue hit = 0.4 s")
    assert np.allclose(np.concatenate([first, d.hear(25_600)]), 0.5, atol=1e-6)
    assert [cue.frame for cue in cues] == [19_200] and [beat.frame for beat in beats] == [0, 12_000, 24_000]


def test_a_playlist_goes_on_by_its_new_entries(desk):
    d = desk(LOOP, **steps(4800))
    d.play(2560)
    d.edit("{ a,", "{ a, b { loop = 2 },")
    assert runs(d.hear(16_640)) == [(0.1, 2240), (0.2, 9600), (0.1, 4800)]


def test_a_segment_that_is_deleted_gives_way_to_the_start_of_the_music(desk):
    d = desk(LOOP, **steps(4800))
    first = d.play(2560)
    d.save('segment b "b.wav"\nplaylist song { b, loop = forever }\nevent go { play song }')
    heard = np.concatenate([first, d.hear(12_800)])
    assert plateaus(heard) == [0.1, 0.2] and not d.playing.done


def test_a_switch_follows_its_new_cases_by_its_new_rules(desk):
    text = """
        state_group mood { calm, tense }
        segment a "a.wav" { tempo = 120 bpm }
        segment b "b.wav"
        music_switch score by mood { case calm: a, case tense: b }
        event go { play score }"""
    d = desk(text, **steps(96_000))
    d.play(2560)
    d.edit("calm: a, case tense: b", "calm: b, case tense: a, transition any -> any { at = next_beat }")
    heard = d.hear(25_600)
    assert plateaus(heard) == [0.1, 0.2] and np.argmax(heard > 0.15) == 24_000 - 2560


def test_music_that_had_no_speed_takes_one_and_loses_it_again(desk):
    d = desk(LOOP, a=dc(48_000), b=dc(480))
    first = d.play(2560)
    for old, new, speed in [("120 bpm", "120 bpm, speed = 200 %", 2), (", speed = 200 %", "", 1)]:
        d.edit(old, new)
        assert largest_step(np.concatenate([first, first := d.hear(1024)])) < 0.01
        before = d.playing.segment().position
        d.hear(4800)
        assert d.playing.segment().position - before == pytest.approx(0.1 * speed)
        first = d.hear(320)


def test_music_that_is_deleted_stops(desk):
    d = desk(LOOP, **steps(480))
    d.play(2560)
    d.save('segment b "b.wav"\nevent other { play b }')
    assert not d.hear(2560)[DECLICK:].any() and d.playing.done


def test_a_switch_track_follows_its_group_as_a_reload_takes_its_old_takes_away(desk, caplog):
    text = """
        switch_group g { x, y }
        segment s { exit = 1 s, switch track by g { case x: "a.wav", case y: "b.wav" } }
        event go { play s }"""
    d = desk(text, **steps(48_000))
    d.play(2560)
    d.save(text.replace("b.wav", "c.wav").replace("track by", "track renamed by"))
    d.engine.set_switch("g", "y")
    assert plateaus(d.hear(2560))[-1] == 0.4 and not caplog.records


def test_a_seek_just_after_its_segment_is_deleted_goes_into_the_one_that_takes_over(desk, caplog):
    signal = noise(48_000)
    d = desk(LOOP, a=dc(48_000), b=signal)
    d.play(2560)
    d.save('segment b "b.wav" { entry = 0.1 s }\nplaylist song { b, loop = forever }\nevent go { play song }')
    d.playing.seek(0.4)
    heard = d.hear(4800)
    assert not caplog.records
    assert np.argmax(np.correlate(signal, heard[2400:])) == pytest.approx(24_000 + 2400, abs=2 * DECLICK)
