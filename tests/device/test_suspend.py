import random
import time
import warnings

import numpy as np
import pytest

import akpy
from tests.device.fake import Card
from tests.device.listening import run_until
from tests.rig import DECLICK, RATE, dc, free_voice_slots, hear, largest_step, noise, play

LOOP = 'sound s "s.wav" { loop = forever }\nevent go { play s }'
FADE_IN = np.arange(1, DECLICK + 1) / DECLICK
FADE_OUT = 1 - FADE_IN


def test_offline_it_fades_out_stands_still_and_goes_on_from_the_next_sample(make_engine):
    source = noise(4000)
    engine = make_engine(LOOP, s=source)
    play(engine, 1000)
    engine.suspend()
    engine.suspend()
    out = np.concatenate([hear(engine, frames) for frames in (100, 0, 1, 299)])
    assert out == pytest.approx(np.pad(source[1000:1256] * FADE_OUT, (0, 144)), abs=1e-7)
    frame = engine.frame
    assert not hear(engine, RATE).any()
    assert engine.frame == frame
    engine.wake()
    back = np.concatenate([hear(engine, frames) for frames in (100, 900)])
    assert back == pytest.approx(source[1255:2255] * np.pad(FADE_IN, (0, 744), "edge"), abs=1e-7)


def test_commands_wait_for_the_first_update_after_the_wake_and_give_no_warning(make_engine):
    engine, starts = make_engine(LOOP, s=dc(480)), []
    engine.post_event("go", on_start=starts.append)
    engine.render(RATE - 1000)
    engine.suspend()
    with warnings.catch_warnings(action="error"):
        assert not hear(engine, 2 * RATE).any()
        engine.wake()
        assert not engine.render(2000).any()
    assert starts == []
    assert hear(engine, 1000)[-1] == 0.5


def test_a_suspension_and_a_pause_of_updates_end_separately(make_engine):
    engine = make_engine(LOOP, s=dc(480))
    engine.suspend()
    assert not engine.updates_paused
    engine.pause_updates()
    engine.pause_updates()
    engine.wake()
    engine.resume_updates()
    assert engine.updates_paused
    assert not play(engine, 1000).any()
    engine.resume_updates()
    assert not engine.updates_paused
    assert hear(engine, 1000)[-1] == 0.5


def test_a_device_is_released_and_sound_goes_on_where_it_stopped_without_a_click(fake, make_engine):
    library = fake(card := Card())
    rising = np.linspace(0.25, 0.5, 30 * RATE)
    engine = make_engine(LOOP, s=rising, offline=False)
    engine.post_event("go")
    run_until(engine, lambda: card.blocks and card.blocks[-1].all())
    engine.suspend()
    run_until(engine, lambda: not library.streams)
    frame, seconds = engine.frame, card.seconds
    time.sleep(0.1)
    assert engine.frame == frame
    engine.wake()
    run_until(engine, lambda: card.seconds > seconds + 0.1 and card.blocks[-1].all())
    engine.close()

    heard = card.heard()[:, 0]
    heard = heard[heard.nonzero()[0][0] :]
    assert largest_step(heard) < 0.002
    sounding = heard[heard != 0][:-DECLICK]
    is_faded = sounding != rising[: len(sounding)].astype(np.float32)
    assert np.count_nonzero(is_faded) == 2 * (DECLICK - 1)


def test_with_no_device_time_stands_still_too_and_wait_refuses(make_engine):
    engine = make_engine('sound s "s.wav"\nevent go { play s }', s=dc(480), offline=False, device="none")
    engine.suspend()
    playing = engine.post_event("go")
    with pytest.raises(akpy.AkError, match=r"suspended; call wake\(\)"):
        playing.wait()
    time.sleep(0.1)
    frame = engine.frame
    time.sleep(0.1)
    assert engine.frame == frame
    engine.wake()
    assert playing.wait(20)


def test_closing_while_suspended_ends_every_post(fake, make_engine):
    library, ends = fake(Card()), []
    engine = make_engine(LOOP, s=dc(480), offline=False)
    engine.post_event("go", on_end=ends.append)
    engine.update()
    engine.suspend()
    engine.post_event("go", on_end=ends.append)
    engine.close()
    assert (len(ends), library.streams) == (2, [])
    with pytest.raises(akpy.AkError, match="closed"):
        engine.wake()


@pytest.mark.known_fault
@pytest.mark.parametrize("offline", [True, False], ids=["offline", "on a device"])
def test_ten_thousand_plays_pauses_stops_and_suspensions_leave_every_slot_free(fake, make_engine, offline):
    library = fake(card := Card())
    text = "".join(
        f'sound s{n} "s.wav" {{ pitch = {n} st, loop = {n + 1} }}\nevent e{n} {{ play s{n} }}\n'
        for n in range(5)
    )
    engine = make_engine(text + LOOP, s=dc(2400), offline=offline, max_voices=16)
    draw, ends = random.Random(4), []
    posts = [engine.post_event("go", on_end=ends.append)]
    for count in range(10_000):
        operation = draw.choice(["play", "play", "pause", "resume", "stop", "suspend", "wake"])
        if operation == "play":
            posts.append(engine.post_event(f"e{draw.randrange(5)}", on_end=ends.append))
        else:
            getattr(engine if operation in ("suspend", "wake") else draw.choice(posts[-20:]), operation)()
        engine.update()
        if offline:
            engine.render(draw.randrange(300))
        elif count % 500 == 0:
            engine.suspend()
            run_until(engine, lambda: not library.streams)
        elif count % 10 == 0:
            time.sleep(0.001)

    engine.wake()
    engine.stop_all()
    mixer = engine._core.director.mixer
    if offline:
        hear(engine, 4800)
    else:
        run_until(engine, lambda: len(ends) == len(posts) and not engine.stats().real_voices)
        frame = engine.frame
        run_until(engine, lambda: engine.frame > frame + 4800)
    stats = engine.stats()
    assert (len(ends), stats.instances, stats.real_voices, stats.virtual_voices) == (len(posts), 0, 0, 0)
    assert free_voice_slots(mixer) == mixer.voice_slots
    if offline:
        assert play(engine, 1000)[-1] == 0.5
    else:
        engine.post_event("go")
        run_until(engine, lambda: (card.blocks[-1] == 0.5).all())
