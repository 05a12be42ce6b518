"""Real projects by five authors, against values that `real.py` works out from their XML."""

import math
import runpy
from collections import Counter

import numpy as np
import pytest
import soundfile

import akpy
from akpy.dsl.formatting import format_text
from tests.rig import RATE, decibels, hear, open_engine
from tests.shared import ROOT, needs_shared
from tests.wwise.importer.real import PROJECTS, Real, value
from tests.wwise.importer.wwu import Import

pytestmark = needs_shared("wwise/projects")

#: The least that each check has to cover, so that none passes by finding nothing to check.
COVERAGE = {
    "adventure-2023": {"ids": 95},
    "gai-workshop-2023": {"ids": 23, "heard": 20, "pitches": 15, "levels": 15, "loops": 1},
    "godot-demo-2019": {"ids": 15, "heard": 3, "pitches": 5, "levels": 5},
    "gyms-2022": {"heard": 24, "pitches": 30, "levels": 30, "loops": 1},
    # Its author has turned all dialogue down by 96 dB.
    "lasercrabs-2017": {"heard": 53, "turned down": 30, "pitches": 45, "shifted": 20, "levels": 30},
}


@pytest.mark.parametrize("name", COVERAGE)
def test_a_real_project_comes_across(name, tmp_path):
    real, banks = Real(name), tmp_path / "banks"
    result = Import(PROJECTS / name, tmp_path / "project")
    assert "akpy refuses" not in result.report
    assert result.counts.share >= 0.95
    row = f"| {name} | {result.counts.imported.total()} of {result.counts.total} |"
    assert row in (ROOT / "docs" / "wwise-import.md").read_text(encoding="utf-8")
    for path in result.folder.rglob("*.ak"):
        assert format_text(text := path.read_text(encoding="utf-8")) == text

    akpy.build(result.folder, banks)
    covered = Counter(ids=check_events(real, banks))
    with open_engine(banks, channels=2, volume_threshold=-96) as engine:
        for event in real.events:
            covered += check_sound(real, engine, event)
    assert covered >= Counter(COVERAGE[name])


def check_events(real, banks):
    ids, listed = real.recorded()
    with open_engine(banks) as engine:
        assert all(engine.game_object().has_event(event.get("Name")) for event in real.events)
        assert all(engine.game_object().has_event(number) for number in ids.values())
    ours = vars(runpy.run_path(str(banks / "ids.py"))["Events"])
    assert all(ours[name.upper()] == number for name, number in ids.items())
    for bank, events in listed.items():
        with akpy.Engine(banks, offline=True) as engine:
            engine.load_bank(bank)
            assert all(map(engine.game_object().has_event, events)), bank
    return len(ids)


def check_sound(real, engine, event):
    """Hear the event once for each set of switches that leads to a file that is there."""
    covered = Counter()
    ways = {}
    for action, target in real.plays(event):
        for sound, syncs in real.reached(target):
            if any(path.exists() for _, path in real.sources(sound)):
                ways.setdefault(syncs, []).append((action, sound))
    for syncs, sounds in ways.items():
        takes = (listen(real, engine, event, syncs, attempt) for attempt in range(12))
        if all(sum(value(each, "Volume") for each in real.line(sound)) <= -96 for _, sound in sounds):
            assert np.abs(next(takes)[0]).max() < 1e-4
            covered["turned down"] = 1
            continue
        take = next((each for each in takes if np.abs(each[0]).max() > 1e-4), None)
        assert take, (event.get("Name"), [each.get("Name") for each in syncs])
        covered["heard"] = 1
        covered += check_values(real, sounds, *take)
    return covered


def listen(real, engine, event, syncs, attempt):
    """Later attempts are for random containers with missing files, and for curves that start in silence."""
    engine.stop_all()
    poster = engine.game_object()
    for parameter in real.parameters:
        if attempt >= 6 and not value(parameter, "BindToBuiltInParam"):
            low, high = value(parameter, "Min"), value(parameter, "Max", 100)
            poster.set_rtpc(parameter.get("Name"), low + (high - low) * (attempt % 3) / 2)
    for chosen in syncs:
        group = list(real.line(chosen))[1]
        if group.tag == "StateGroup":
            engine.set_state(group.get("Name"), chosen.get("Name"))
        elif not value(group, "UseGameParameter", False):
            poster.set_switch(group.get("Name"), chosen.get("Name"))
        else:
            place = list(group.find("ChildrenList")).index(chosen) + 1
            point = next(each for each in group.iter("Point") if int(each.findtext("YPos")) == place)
            poster.set_rtpc(
                group.find("SwitchOnRTPC/GameParameterRef").get("Name"), float(point.findtext("XPos"))
            )
    hear(engine, RATE // 2)
    starts = []
    playing = poster.post_event(event.get("Name"), on_start=starts.append)
    pieces = [hear(engine, RATE // 2)]
    while not playing.done and len(pieces) < 12:
        pieces.append(hear(engine, RATE // 2))
    # The values in the XML are those for the parameters' defaults.
    return np.concatenate(pieces), starts if attempt < 6 else [], playing.done


def check_values(real, sounds, samples, starts, is_done):
    """Where one sound played, compare its loop count, its pitch and its level with its file."""
    meant = [pair for pair in sounds if len(starts) == 1 and is_meant(real, starts[0].sound, pair[1])]
    if len(meant) != 1:
        return Counter()
    (action, sound), duration = meant[0], starts[0].duration
    source, path = next(real.sources(sound))
    audio, rate = soundfile.read(path, always_2d=True)
    start, end = (round(value(source, name) * rate) for name in ("TrimBegin", "TrimEnd"))
    audio = audio[max(start, 0) : end if end > 0 else None]

    passes = 1
    if value(sound, "IsLoopingEnabled", False):
        passes = math.inf if value(sound, "IsLoopingInfinite", True) else value(sound, "LoopCount", 2)
    assert (duration == math.inf) == (passes == math.inf), sound.get("Name")
    covered = Counter(loops=int(passes > 1))
    if passes == math.inf:
        assert not is_done
        return covered

    cents = 1200 * math.log2(passes * len(audio) / rate / duration)
    if pitch := real.total(sound, "Pitch"):
        assert pitch[0] - 2 <= cents <= pitch[1] + 2, sound.get("Name")
        covered += Counter(pitches=1, shifted=int(any(pitch)))
    volume = real.total(sound, "Volume", "MakeUpGain", "BusVolume", "OutputBusVolume")
    is_faded = value(action, "FadeTime") or any(value(source, f"Fade{way}Duration") for way in ("In", "Out"))
    if volume and is_done and not is_faded and not real.is_coloured(sound, np.abs(samples).max()):
        played = energy(audio, rate * 2 ** (cents / 1200))
        level = decibels(math.sqrt(energy(samples, RATE) / (passes * played)))
        assert volume[0] - 0.5 <= level - value(source, "VolumeOffset") <= volume[1] + 0.5, sound.get("Name")
        covered["levels"] = 1
    return covered


def energy(samples, rate):
    """Up to 12 kHz only, since lossy codecs and resampling cut off the top."""
    frames = 2 * len(samples)
    power = np.abs(np.fft.fft(samples.astype(float), frames, axis=0)) ** 2
    return power[np.abs(np.fft.fftfreq(frames, 1 / rate)) < 12_000].sum() / frames / rate


def is_meant(real, name, sound):
    files = [path for _, path in real.sources(sound)]
    if sound.tag != "Sound" or len(files) != 1:
        return False
    return name in (sound.get("Name"), files[0].relative_to(real.folder).as_posix())
