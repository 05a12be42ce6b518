"""Fake devices that go away and come back."""

import pytest

from akpy.engine.output import device, portaudio
from tests.device.fake import Card
from tests.device.listening import run_until
from tests.rig import RATE, fit_tone, largest_step, tone

PROJECT = """
sound loop "s.wav" { loop = forever }
sound once "s.wav" { volume = -96 dB }
event go { play loop }
event once { play once }
"""


@pytest.fixture
def errors():
    return []


@pytest.fixture
def start(make_engine, errors, monkeypatch):
    monkeypatch.setattr(device, "_FIRST_RETRY_SECONDS", 0.02)
    monkeypatch.setattr(device, "_LAST_RETRY_SECONDS", 0.05)

    def start(**options):
        engine = make_engine(
            PROJECT, s=tone(4800), **{"offline": False, "on_error": errors.append, **options}
        )
        engine.post_event("go")
        return engine

    return start


def assert_tone_returns(engine, card):
    run_until(engine, lambda: card.seconds > 0.3)
    heard = card.heard()[:, 0]
    amplitude, rest = fit_tone(heard[-card.rate // 10 :], 480, card.rate)
    assert amplitude == pytest.approx(0.5, abs=1e-3)
    assert abs(rest).max() < 1e-4
    assert (heard[0], largest_step(heard) < 0.037) == (pytest.approx(0, abs=0.002), True)


@pytest.mark.known_fault
def test_a_device_that_dies_and_returns_at_another_rate_is_reported_once(fake, start, errors):
    library = fake(first := Card())
    engine = start()
    run_until(engine, lambda: first.seconds > 0.1)
    first.is_plugged = False
    run_until(engine, lambda: library.starts > 4)
    assert engine.post_event("once").wait(20)
    library.cards.append(second := Card(rate=44_100))
    assert_tone_returns(engine, second)
    assert [str(error)[:28] for error in errors] == ["the audio device has stopped"]
    assert engine.sample_rate == RATE

    run_until(engine, lambda: second.seconds > 0.8)
    second.is_plugged = False
    run_until(engine, lambda: len(errors) == 2)


def test_a_stream_goes_on_after_a_loss_and_a_suspension(fake, make_engine, errors):
    library = fake(first := Card())
    text = 'sound s "s.wav" { stream = true, loop = forever }\nevent go { play s }'
    engine = make_engine(text, s=tone(9 * RATE), offline=False, on_error=errors.append)
    playing = engine.post_event("go")
    playing.seek(4)
    run_until(engine, lambda: playing.position() > 4.05)
    first.is_plugged = False
    run_until(engine, lambda: errors)
    engine.suspend()
    library.cards.append(second := Card())
    engine.wake()
    assert_tone_returns(engine, second)
    assert (len(errors), playing.position() > 4.3) == (1, True)


def test_without_on_error_a_loss_is_logged(fake, start, caplog):
    fake(card := Card())
    engine = start(on_error=None)
    card.is_plugged = False
    run_until(engine, lambda: caplog.messages)
    assert "sound returns with the device" in caplog.messages[0]


def test_a_device_that_was_missing_at_the_start_is_taken_when_it_comes(fake, start, errors):
    library = fake(speakers := Card())
    engine = start(device="headphones")
    run_until(engine, lambda: library.starts > 2)
    library.cards.append(headphones := Card("USB Headphones"))
    assert_tone_returns(engine, headphones)
    assert (len(errors), speakers.blocks) == (1, [])


def test_a_device_chosen_by_number_is_found_again_under_another(fake, start, errors):
    library = fake(Card(), first := Card("USB"), other := Card("HDMI"))
    engine = start(device=1)
    first.is_plugged = False
    run_until(engine, lambda: library.starts > 2)
    library.cards.append(second := Card("USB"))
    assert_tone_returns(engine, second)
    assert other.blocks == []


@pytest.mark.known_fault
@pytest.mark.parametrize("moment", ["closing", "reopening"])
def test_calls_and_time_go_on_while_portaudio_hangs(fake, start, errors, moment):
    library = fake(first := Card())
    engine = start()
    if moment == "reopening":
        first.is_plugged = False
        run_until(engine, lambda: library.starts > 1)
    library.answers.clear()
    first.is_plugged = False
    run_until(engine, lambda: library.is_hanging)
    engine.suspend()
    engine.wake()
    assert engine.post_event("once").wait(20)
    library.cards.append(second := Card())
    library.answers.set()
    assert_tone_returns(engine, second)
    assert len(errors) == 1


@pytest.mark.parametrize("fate", ["gone", "hung"])
def test_a_device_that_fails_during_a_suspension_is_reported_at_the_wake(
    fake, start, errors, monkeypatch, fate
):
    library = fake(card := Card())
    engine = start()
    engine.suspend()
    run_until(engine, lambda: not library.streams)
    card.is_plugged = False
    if fate == "hung":
        monkeypatch.setattr(portaudio, "HUNG_SECONDS", 0.1)
        library.answers.clear()
    engine.wake()
    assert engine.post_event("once").wait(20)
    assert len(errors) == 1
    library.answers.set()


@pytest.mark.parametrize("owner", ["engine", "game"])
def test_looking_for_a_device_does_not_close_the_streams_of_others(fake, start, errors, owner):
    library = fake(Card())
    engine = start(device="usb")
    run_until(engine, lambda: library.starts > 2)
    with portaudio._library.lock:
        if owner == "engine":
            other = start()
        else:
            other = library.OutputStream("output", samplerate=RATE, blocksize=64, device=0, channels=2)
    library.cards.append(usb := Card("USB"))
    end = engine.frame + RATE // 3
    run_until(engine, lambda: engine.frame > end)
    assert (len(library.streams), len(errors)) == (1, 1)
    other.close()
    assert_tone_returns(engine, usb)
