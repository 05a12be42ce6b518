import weakref

import numpy as np
import pytest

from tests.rig import dc, fit_tone, largest_step, noise, plateaus, rms, tone

LOOP = '\nsound s "a.wav" { loop = forever, bus = b }\nevent go { play s }\n'
HALF = 10 ** (-6 / 20)


def test_a_bus_takes_a_new_volume_under_the_players_slider(desk):
    d = desk("bus b { volume = 0 dB }" + LOOP, a=dc(4800))
    d.engine.bus("b").set_volume(0.5)
    first = d.play(512)
    d.edit("0 dB", "-6.0206 dB")
    heard = np.concatenate([first, d.hear(1024)])
    assert plateaus(heard) == [0.25, 0.125] and largest_step(heard) < 0.001


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("bus = b", "bus = quiet"),
        ("bus b\nbus quiet { volume = -6 dB }", "bus quiet { volume = -6 dB, bus b }"),
        ("bus b\n", "bus b { eq { peak { frequency = 480 Hz, gain = -6 dB } } }\n"),
        ("bus b\n", "bus b\nbus master { eq { peak { frequency = 480 Hz, gain = -6 dB } } }\n"),
    ],
)
def test_a_loop_follows_its_bus_through_any_change_without_a_click(desk, old, new):
    d = desk("bus b\nbus quiet { volume = -6 dB }" + LOOP, a=tone(4800))
    first = d.play(2560)
    d.edit(old, new)
    heard = np.concatenate([first, d.hear(5120)])
    assert np.allclose(heard[-2000:], HALF * tone(len(heard))[-2000:], atol=2e-3)
    assert largest_step(heard) < 0.033


def test_a_slider_and_a_set_action_outlast_the_replacement_of_their_bus(desk):
    d = desk("bus b" + LOOP + "event lower { set volume bus b = -6.0206 dB }", a=dc(4800))
    d.engine.bus("b").set_volume(0.5)
    d.play(512, "lower")
    d.play(512)
    d.edit("bus b\n", "bus b { eq { peak { gain = 0 dB } } }\n")
    assert np.allclose(d.hear(1024), 0.125, atol=1e-4)


def test_the_tail_of_a_replaced_reverb_rings_out_and_its_bus_is_then_dropped(desk):
    text = 'bus b { reverb { decay = 0.4 s } }\nsound s "a.wav" { bus = b }\nevent go { play s }'
    edited, untouched = desk(text, a=noise(480)), desk(text, a=noise(480))
    edited.play(5120)
    edited.edit("0.4 s", "0.5 s")
    tail = edited.hear(96_000)
    assert rms(tail[:4800]) > 1e-4 and np.array_equal(tail, untouched.play(101_120)[5120:])
    edited.edit("0.5 s", "0.6 s")
    edited.hear(256)
    edited.edit("0.6 s", "0.7 s")
    assert edited.engine._core.director.mixer.state.bus_count == 4


def test_the_games_sends_reach_an_auxiliary_bus_that_is_replaced(desk):
    text = "bus b\naux_bus room { eq { peak { frequency = 480 Hz, gain = 0 dB } } }" + LOOP
    d = desk(text.replace("loop =", "game_sends = true, loop ="), a=tone(4800))
    boy = d.engine.game_object()
    boy.set_sends({"room": 1.0}, dry=0.0)
    boy.post_event("go", position=(0, 0, 0))
    d.hear(512)
    d.edit("gain = 0 dB", "gain = -6 dB")
    assert fit_tone(d.hear(5120)[-2000:], 480)[0] == pytest.approx(0.5 * HALF, abs=1e-3)
    d.save("bus b" + LOOP)
    assert not d.hear(5120)[-2000:].any()


def test_a_duck_that_is_down_moves_to_its_new_depth_and_recovers(desk):
    text = "bus b\nbus voice { duck b { volume = -6.0206 dB, fade_out = 10 ms, fade_in = 10 ms } }" + LOOP
    d = desk(text + 'sound v "v.wav" { bus = voice }\nevent talk { play v }', a=dc(4800), v=dc(9600, 0.0))
    d.play(512)
    assert d.play(2560, "talk")[-1] == pytest.approx(0.25, abs=1e-4)
    d.edit("-6.0206 dB", "-12.0412 dB")
    heard = d.hear(96_000)
    assert plateaus(heard, shortest=1000) == [0.125, 0.5] and heard[:4800].max() < 0.2501


def test_a_sound_in_space_takes_its_new_attenuation(desk):
    text = "bus b\nattenuation far { volume by distance { 0 m: 0 dB, 20 m: -96 dB } }" + LOOP
    d = desk(text.replace("loop =", "attenuation = far, loop ="), a=dc(4800))
    assert plateaus(d.play(512, position=(0, 0, 10))) == [0.25]
    d.edit("20 m", "40 m")
    assert plateaus(d.hear(1024)) == [0.375]


def test_a_new_limit_holds_for_what_plays(desk):
    d = desk("bus b" + LOOP, a=dc(4800, 0.1))
    for _ in range(3):
        d.play(256)
    d.edit("loop =", "limit = 2, loop =")
    assert plateaus(d.hear(1024)) == [0.2]


def test_a_modulator_runs_on_with_its_new_settings(desk):
    text = "bus b\nlfo m { wave = square, frequency = 5 Hz, depth = 100 % }" + LOOP
    d = desk(text.replace("loop =", "volume by m { 0: -96 dB, 1: 0 dB }, loop ="), a=dc(4800))
    assert d.play(6400)[-1] == 0
    d.edit("100 %", "50 %")
    assert plateaus(d.hear(9600), shortest=1000) == [0.125, 0.375, 0.125]


def test_a_loop_takes_up_a_modulator_that_is_new(desk):
    d = desk("bus b" + LOOP, a=dc(4800))
    d.play(512)
    d.edit("event", "lfo m { wave = square, frequency = 5 Hz }\nevent")
    d.edit("loop =", "volume by m { 0: -96 dB, 1: 0 dB }, loop =")
    assert plateaus(d.hear(12_800), shortest=1000) == [0.5, 0.0, 0.5]


def test_a_paused_sounds_bus_outlasts_reloads_between_two_blocks_and_no_longer(desk):
    d = desk('bus b0\nsound s "a.wav" { bus = b0, loop = forever }\nevent go { play s }', a=dc(480))
    d.play(512)
    d.playing.pause()
    d.hear(1024)
    first_bus = weakref.ref(d.engine._core.director.buses.strands["b0"])
    for number in range(3):
        d.edit(f"b{number}", f"b{number + 1}")
    assert first_bus()
    d.playing.resume()
    assert plateaus(d.hear(2048)) == [0.5]
    d.edit("b3", "b4")
    d.hear(512)
    assert not first_bus()


def test_a_meter_that_is_removed_keeps_its_cell_while_its_bus_rings_out(desk):
    d = desk("parameter level { range = -48..0 }\nbus b { meter { parameter = level } }" + LOOP, a=dc(480))
    d.play(2560)
    cell = weakref.ref(d.engine._core.director.syncs.game.values["level"].cell)
    d.edit("meter { parameter = level }", "volume = 0 dB")
    assert plateaus(d.hear(1024)) == [0.5] and d.engine.get_rtpc("level") == -48
    assert cell()


def test_a_bus_stays_until_the_mixer_has_heard_of_its_replacement(desk):
    text = """
        bus b { delay { time = 100 ms } }
        sound s "a.wav" { bus = b }
        event go { play s { delay = 20 ms } }
    """
    d = desk(text, a=dc(100, 0.25))
    d.play(256)
    with d.late_batches():
        d.edit("100 ms", "200 ms")
        d.hear(256)
        d.edit("200 ms", "300 ms")
        assert d.hear(1024).any()
    d.engine.update()
    assert d.hear(4800).any()
