import os
import sys

import numpy as np
import pytest

import akpy
from akpy.engine.output import affinity
from benchmarks.sink import wait_until
from tests.cli import command
from tests.device.fake import Card
from tests.rig import build_project, dc, open_engine, tone


@pytest.fixture
def cards(fake):
    return fake(
        Card("Speakers (Realtek)", host="MME"),
        Card("Headphones", host="MME"),
        Card("Headphones Pro", host="MME"),
        Card("Speakers (Realtek)", host="Windows WASAPI"),
        Card("Phone", host="Windows WASAPI", channels=1),
    ).cards


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return build_project(
        tmp_path_factory.mktemp("choice"), 'sound s "s.wav"\nevent go { play s }', s=tone(4800)
    )


def used(cards):
    return [index for index, card in enumerate(cards) if card.blocks]


@pytest.mark.parametrize(
    ("device", "index"),
    [
        (None, 0),
        (3, 3),
        ("REALTEK", 0),
        ("headphones", 1),
        ("es pro", 2),
        ("speakers wasapi", 3),
        ("phone", 4),
    ],
)
def test_a_device_is_chosen_by_number_or_part_of_its_name(cards, banks, device, index):
    open_engine(banks, offline=False, device=device).close()
    assert used(cards) == [index]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "tuba"}, r"no output device 'tuba'. Choose one of 0: 'Speakers \(Realtek\)', 1: "),
        ({"device": 9}, "no output device 9"),
        ({"device": "head"}, "fits several output devices: 1: 'Headphones', 2: 'Headphones Pro'. Give more"),
        ({"device": "phone", "channels": 2}, "'Phone' with 2 channels .Invalid number of channels"),
        ({"device": " "}, "device must be a number or part of a name"),
        ({"device": 1.5}, "device must be a number or part of a name"),
        ({"audio_core": -1}, "audio_core must be from 0"),
    ],
)
def test_a_wrong_choice_is_refused_with_its_cure(cards, banks, options, message):
    with pytest.raises(akpy.AkError, match=message):
        open_engine(banks, offline=False, **options)


@pytest.mark.parametrize(("device", "index"), [("PRO", 2), ("1", 1)])
def test_akpy_play_takes_a_device(cards, banks, capsys, device, index):
    assert command.akpy(capsys, "play", banks, "go", "--device", device)[0] == 0
    assert used(cards) == [index]
    assert cards[index].heard().max() > 0.35


def test_akpy_play_refuses_an_unknown_device_and_one_that_it_would_not_use(cards, banks, capsys, tmp_path):
    status, _, err = command.akpy(capsys, "play", banks, "go", "--device", "tuba")
    assert (status, "2: 'Headphones Pro'" in err) == (1, True)
    assert command.akpy(capsys, "play", banks, "go", "--device", "1", "--out", tmp_path / "a.wav")[0] == 2


@pytest.mark.parametrize(
    ("host", "order"),
    [
        ("ALSA", [1, 2, 3, 4]),
        ("ALSA", [1, 2, 5, 6, 3, 4]),
        ("ALSA", [1, 2, 5, 6, 3, 4, 7, 8]),
        ("Windows WASAPI", [1, 2, 3, 4, 5, 6, 7, 8]),
    ],
)
def test_surround_channels_reach_a_device_in_its_own_order(fake, make_engine, host, order):
    (card,) = fake(Card(host=host)).cards
    signal = np.column_stack([dc(480, level / 16) for level in sorted(order)])
    engine = make_engine('sound s "s.wav"\nevent go { play s }', s=signal, offline=False, channels=len(order))
    engine.post_event("go").wait()
    engine.close()
    assert (16 * card.heard().max(axis=0)).tolist() == order


def test_stereo_plays_on_a_surround_device_of_wasapi(fake, banks):
    (card,) = fake(Card(host="Windows WASAPI", channels=8)).cards
    with akpy.Engine(banks):
        wait_until(lambda: card.blocks, "the device to play")
    assert card.heard().shape[1] == 2


@pytest.mark.skipif(sys.platform != "linux", reason="reads the affinity as Linux gives it")
def test_the_audio_thread_alone_is_pinned_and_again_after_a_wake(fake, banks):
    (card,), cores = fake(Card()).cards, os.sched_getaffinity(0)
    if len(cores) < 2:
        pytest.skip("needs two cores")
    with open_engine(banks, offline=False, audio_core=max(cores)) as engine:
        for _ in range(2):
            wait_until(lambda: card.thread and os.sched_getaffinity(card.thread) == {max(cores)}, "the pin")
            engine.suspend()
            wait_until(lambda: not sys.modules["sounddevice"].streams, "the release")
            card.thread = None
            engine.wake()
    assert os.sched_getaffinity(0) == cores


@pytest.mark.parametrize("system", [sys.platform, "darwin"])
def test_a_pin_that_cannot_be_had_gives_one_warning_and_sound_plays(fake, banks, caplog, monkeypatch, system):
    monkeypatch.setattr(affinity, "sys", type("System", (), {"platform": system}))
    (card,) = fake(Card()).cards
    with open_engine(banks, offline=False, audio_core=1023) as engine:
        engine.post_event("go").wait()
        wait_until(lambda: caplog.messages, "the warning")
    (warning,) = caplog.messages
    assert ("has no effect" if system == "darwin" else "cannot be pinned to core 1023") in warning
    assert card.heard().max() == 0.5
