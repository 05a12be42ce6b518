import gc
import weakref

import numpy as np
import pytest

from akpy.mixer.protocol import Report
from tests.rig import DECLICK, Wav, dc, fit_tone, largest_step, noise, plateaus, runs, steps, tone

LOOP = 'sound s "a.wav" { loop = forever, volume = 0 dB }\nevent go { play s }\n'
HALF = 10 ** (-6 / 20)


def across(desk, change, before=2560, after=5120):
    """Return what a loop sounds like up to a change and from there on, joined."""
    first = desk.play(before)
    change()
    return np.concatenate([first, desk.hear(after)])


def test_a_loop_takes_a_new_volume_in_place_and_without_a_click(desk):
    signal = noise(48_000)
    d = desk(LOOP, a=signal)
    heard = across(d, lambda: d.edit("0 dB", "-6 dB"))
    gain = heard / signal[: len(heard)]
    assert np.allclose(gain[:2560], 1) and np.allclose(gain[2560 + DECLICK :], HALF, atol=1e-4)
    assert largest_step(gain) < 1.1 * (1 - HALF) / DECLICK


def test_an_edit_elsewhere_changes_no_sample(desk):
    text = """
        parameter p { range = 0..1 }
        lfo wobble { frequency = 3 Hz }
        bus b { volume = -3 dB, reverb { decay = 0.3 s } }
        random r { "a.wav", "b.wav", continuous = true, loop = forever, pitch = -2 st .. 2 st }
        sound s "a.wav" { loop = forever, bus = b, lowpass = 2 kHz, volume by wobble { 0: -6 dB, 1: 0 dB } }
        sound other "b.wav" { volume = -1 dB }
        event go { play s, play r }
        event unused { play other }
    """
    edited, untouched = (desk(text, a=noise(3000), b=noise(2000, seed=1)) for _ in range(2))
    heard = across(edited, lambda: edited.edit("-1 dB }", "-2 dB }\nparameter q\nbus c"), after=20_480)
    assert np.array_equal(heard, untouched.play(len(heard)))


@pytest.mark.parametrize("storage", ["", "stream = true, ", "codec = flac, "])
def test_audio_that_is_exported_again_carries_on_from_the_same_place(desk, storage):
    old, new = (Wav(noise(400_000, seed=seed), subtype="PCM_16") for seed in (1, 2))
    d = desk(LOOP.replace("loop", storage + "loop"), a=old)
    heard = across(d, lambda: d.save(a=new), before=256_000, after=160_000)
    expected = np.tile(new.samples, 2)[256_000 + DECLICK : 416_000]
    assert np.allclose(heard[256_000 + DECLICK :], expected, atol=1e-4)
    rise = np.arange(DECLICK) / DECLICK
    blend = old.samples[256_000:][:DECLICK] * (1 - rise) + new.samples[256_000:][:DECLICK] * rise
    assert np.allclose(heard[256_000:][:DECLICK], blend, atol=1e-3)
    assert d.engine.stats().starved == 0


def test_audio_of_another_rate_length_and_channel_count_fades_in(desk):
    d = desk(LOOP, a=tone(48_000))
    stereo = np.column_stack([tone(2205, 600, 44_100)] * 2)
    heard = across(d, lambda: d.save(a=Wav(stereo, 44_100)), before=25_600, after=9856)
    assert largest_step(heard) < 0.065
    amplitude, rest = fit_tone(heard[-9600:], 600)
    assert amplitude > 0.49 and np.abs(rest).max() < 1e-3


def test_a_one_shot_that_has_become_shorter_than_its_position_ends_once(desk):
    d, ends = desk('sound s "a.wav"\nevent go { play s }', a=dc(48_000)), []
    first = d.play(25_600, on_end=ends.append)
    d.save(a=dc(100))
    heard = np.concatenate([first, d.hear(1024)])
    assert largest_step(heard) < 0.01 and not heard[-512:].any() and len(ends) == 1


def test_a_new_loop_region_holds_for_a_loop_that_plays(desk):
    d = desk(LOOP, a=np.repeat([0.1, 0.2, 0.3], 4800))
    d.play(10_240)
    d.edit("loop =", "loop_end = 0.2 s, loop =")
    assert plateaus(d.hear(12_800))[-3:] == [0.1, 0.2, 0.1]


def test_taking_away_the_loop_lets_the_sound_end(desk):
    d = desk(LOOP, a=dc(4800))
    d.play(10_240)
    d.edit("loop = forever, ", "")
    assert runs(d.hear(10_240)) == [(0.5, 4160), (0.0, 6080)] and d.playing.done


def test_a_new_curve_reads_the_value_that_the_game_object_has(desk):
    d = desk("parameter p { range = 0..1 }\n" + LOOP, a=dc(4800))
    boy = d.engine.game_object()
    boy.set_rtpc("p", 0.5)
    boy.post_event("go")
    d.hear(512)
    d.edit("volume = 0 dB", "volume by p { 0: -96 dB, 1: 0 dB }")
    assert plateaus(d.hear(1024)) == [0.25] and boy.get_rtpc("p") == 0.5


def test_a_value_that_was_drawn_goes_when_its_range_does(desk):
    d = desk(LOOP.replace("0 dB", "-20 dB .. -10 dB"), a=dc(4800))
    assert d.play(512)[0] < 0.16
    d.edit("-20 dB .. -10 dB", "-6 dB")
    assert d.hear(1024)[-1] == pytest.approx(0.5 * HALF, abs=1e-4)


def test_what_actions_have_set_outlasts_a_reload(desk):
    d = desk(LOOP + "event duck { set volume s = -6 dB }", a=dc(4800))
    d.play(512)
    d.play(512, "duck")
    d.edit("volume = 0 dB", "volume = -6 dB")
    assert d.hear(1024)[-1] == pytest.approx(0.5 * HALF**2, abs=1e-4)


def test_effects_are_added_changed_and_removed_without_a_click(desk):
    d = desk(LOOP, a=tone(4800))
    parts = [d.play(2560)]
    for old, new in [("0 dB", "0 dB, eq { peak { frequency = 480 Hz, gain = -6 dB } }"), ("-6 dB", "-12 dB")]:
        d.edit(old, new)
        parts.append(d.hear(5120))
    d.save(LOOP)
    parts.append(d.hear(5120))
    levels = [fit_tone(part[-2000:], 480)[0] for part in parts]
    assert levels == pytest.approx([0.5, 0.5 * HALF, 0.5 * HALF**2, 0.5], abs=1e-3)
    assert largest_step(np.concatenate(parts)) < 0.034


def test_a_sound_that_is_moved_into_a_group_inherits_from_it(desk):
    signal = noise(48_000)
    d = desk(LOOP, a=signal)
    moved = 'group g { volume = -6 dB, sound s "a.wav" { loop = forever } }\nevent go { play s }\n'
    assert np.allclose(across(d, lambda: d.save(moved))[3000:], HALF * signal[3000:7680], atol=1e-4)


def test_a_paused_loop_comes_back_changed(desk):
    d = desk(LOOP, a=dc(4800))
    d.play(512)
    d.playing.pause()
    d.hear(1024)
    d.edit("0 dB", "-6 dB", a=dc(4800, 0.2))
    assert not d.hear(512).any()
    d.playing.resume()
    heard = d.hear(1024)
    assert heard.max() == heard[-1] == pytest.approx(0.2 * HALF, abs=1e-4)


def test_a_loop_that_is_deleted_stops_and_its_audio_is_freed(desk):
    other = 'sound t "b.wav"\nevent other { play t }\n'
    d, ends = desk(LOOP + other, a=dc(48_000), b=dc(10)), []
    first = d.play(512, on_end=ends.append)
    d.save(other)
    assert largest_step(np.concatenate([first, d.hear(1024)])) < 0.01
    gc.collect()
    assert len(ends) == 1 and d.engine.stats().media_bytes == 40


def test_a_loop_that_becomes_another_kind_of_object_plays_on_as_that(desk):
    d = desk(LOOP, **steps(4800))
    blend = 'blend s { "b.wav" { loop = forever }, "c.wav" { loop = forever } }\nevent go { play s }\n'
    heard = across(d, lambda: d.save(blend))
    assert plateaus(heard) == [0.1, 0.6] and largest_step(heard) < 0.003 and not d.playing.done
    d.playing.stop()
    assert not d.hear(1024)[DECLICK:].any() and d.playing.done


def test_many_exports_leave_only_the_last_in_memory(desk):
    d = desk(LOOP, a=dc(4800))
    d.play(512)
    for level in (0.1, 0.2, 0.3):
        d.save(a=dc(4800, level))
        d.hear(512)
    gc.collect()
    assert d.engine.stats().media_bytes == 4 * 4800


@pytest.mark.parametrize(
    "kind", ['sound s "a.wav" { loop = forever, ', 'playlist s { "a.wav", loop = forever, ']
)
def test_an_effect_that_is_edited_does_not_echo_its_own_start(desk, kind):
    d = desk(kind + "lowpass = 20 kHz }\nevent go { play s }", a=dc(48_000))
    first = d.play(2560)
    d.edit("20 kHz", "20 kHz, delay { time = 30 ms, wet = -6 dB }")
    heard = np.concatenate([first, d.hear(4800)])
    assert heard[-1] > 0.7 and largest_step(heard) < 0.005


def test_a_marker_that_is_on_its_way_when_its_audio_is_replaced_is_dropped(desk):
    d, markers = desk('sound s "a.wav"\nevent go { play s }', a=Wav(dc(9600), markers=[(100, "m")])), []
    d.play(512, on_marker=markers.append)
    d.save(a=dc(9600))
    (item,) = d.playing._instance.tracks[0].items.values()
    item.notice(Report.MARKER, 512, 0.0)
    d.hear(512)
    assert [marker.frame for marker in markers] == [100]


def test_the_fade_that_a_seek_leaves_behind_keeps_its_old_audio(desk):
    d = desk('sound s "a.wav"\nevent go { play s }', a=dc(48_000, 0.5), block_size=64)
    d.play(640)
    (item,) = d.playing._instance.tracks[0].items.values()
    old = weakref.ref(item.clip)
    del item
    # The voice ends at once, and the fade outlasts it.
    d.playing.seek(47_990 / 48_000)
    d.hear(64)
    d.save(a=dc(48_000, 0.25))
    d.hear(64)
    gc.collect()
    assert old() is not None
    assert np.allclose(d.hear(512), np.maximum(1 - np.arange(128, 640) / DECLICK, 0) / 2, atol=0.005)
    d.engine.update()
    gc.collect()
    assert d.playing.done and old() is None


def test_effects_that_start_while_their_replacement_is_on_its_way_last_for_their_tail(desk):
    text = 'sound s "a.wav" { delay { time = 100 ms } }\nevent go { play s { delay = 10 ms } }'
    d = desk(text, a=dc(100, 0.25))
    d.play(256)
    (item,) = d.playing._instance.tracks[0].items.values()
    old = weakref.ref(item.chain)
    del item
    with d.late_batches():
        d.edit("100 ms", "200 ms")
        d.hear(1024)
    d.hear(1024)
    gc.collect()
    assert old() is not None
    assert d.hear(4800).any()


def test_a_waiting_sound_takes_new_audio_and_then_new_effects_within_one_block(desk):
    d = desk('sound s "a.wav" { volume = 0 dB }\nevent go { play s { delay = 100 ms } }', a=dc(2400, 0.5))
    d.play(256)
    with d.late_batches():
        d.save(a=dc(1200, 0.25))
        d.edit("volume = 0 dB", "compressor { threshold = 0 dB }")
    assert np.count_nonzero(np.abs(d.hear(9600) - 0.25) < 1e-4) == 1200
