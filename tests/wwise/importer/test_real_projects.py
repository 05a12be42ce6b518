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
from tests.wwise.importer.real import PROJECTS, Real, spread, value
from tests.wwise.importer.wwu import Import

pytestmark = needs_shared("wwise/projects")

#: The least that each check has to cover, so that none passes by finding nothing to check.
COVERAGE = {
    "adventure-2023": {"ids": 95},
    "gai-workshop-2023": {"ids": 23, "heard": 20},
    "godot-demo-2019": {"ids": 8, "heard": 3},
    "gyms-2022": {"heard": 21},
    "lasercrabs-2017": {"heard": 79},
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
    print(covered)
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
    return np.concatenate(pieces), starts, playing.done


def check_values(real, sounds, samples, starts, is_done):
    """Where one sound played, and no curve or effect is in its way, compare it with its file."""
    if len(starts) != 1:
        return Counter()
    covered = Counter()
    for action, sound in sounds:
        files = list(real.sources(sound))
        if sound.tag != "Sound" or len(files) != 1 or not is_meant(starts[0].sound, sound, files[0][1]):
            continue
        (source, path), line, buses = files[0], list(real.line(sound)), real.buses(sound)
        driven = {name for each in line + buses for name in driven_properties(each)}
        audio, rate = soundfile.read(path, always_2d=True)
        end = value(source, "TrimEnd", -1)
        audio = audio[
            max(round(value(source, "TrimBegin") * rate), 0) : round(end * rate) if end > 0 else None
        ]
        passes = 1
        if value(sound, "IsLoopingEnabled", False):
            passes = math.inf if value(sound, "IsLoopingInfinite", True) else value(sound, "LoopCount", 2)
            covered["loops"] = 1
            assert (starts[0].duration == math.inf) == (passes == math.inf) != is_done
        if "Pitch" in driven or passes == math.inf:
            continue
        low, high = np.sum([spread(each, "Pitch") for each in line + buses], axis=0)
        cents = 1200 * math.log2(passes * len(audio) / rate / starts[0].duration)
        assert low - 2 <= cents <= high + 2, sound.get("Name")
        covered["pitches"] = 1
        covered["shifted"] = int(low != 0 or high != 0)
        if is_done and is_plain(real, action, sound, source, line, buses, driven):
            terms = [spread(each, "Volume") for each in line + buses]
            gains = sum(value(each, name) for each in line + buses for name in ("MakeUpGain", "BusVolume"))
            low, high = np.sum(terms, axis=0) + gains + value(source, "VolumeOffset")
            energy = passes * np.sum(audio**2) / rate * 2 ** (-cents / 1200)
            level = decibels(math.sqrt(np.sum(samples.astype(float) ** 2) / RATE / energy))
            assert low - 0.5 <= level <= high + 0.5, sound.get("Name")
            covered["levels"] = 1
    return covered


def is_meant(name, sound, path):
    return name.lower() in (sound.get("Name").lower(), path.stem.lower()) or name.endswith(f"/{path.name}")


def driven_properties(element):
    older = element.findall("PropertyList/Property[RTPCList]")
    newer = element.findall("ObjectLists/ObjectList/Reference/Local/RTPC/PropertyList/Property")
    return [each.get("Name") for each in older] + [each.get("Value") for each in newer]


def is_plain(real, action, sound, source, line, buses, driven):
    effects = [real.in_force(sound, "OverrideEffect"), *buses]
    return not (
        driven
        or any(any(spread(each, name)) for each in line + buses for name in ("Lowpass", "Highpass"))
        or any(each.find("ReferenceList/Reference[@PluginName]") is not None for each in effects)
        or any(each.find("ObjectLists/ObjectList[@Name='Effects']") is not None for each in effects)
        or any(real.target(each, "UserAuxSend0") is not None for each in line + buses)
        or any(value(source, name) for name in ("FadeInDuration", "FadeOutDuration"))
        or value(action, "FadeTime")
    )
