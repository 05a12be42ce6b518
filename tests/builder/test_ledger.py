"""A build that goes by its ledger must give the banks and the warnings of a clean one."""

import os
import random
import re
import shutil
import time
from pathlib import Path

import pytest

from akpy.bank.lookout import FINE_GRAIN_NS
from akpy.builder import audio, build, build_loaded, ledger
from akpy.dsl import load_project, parser
from akpy.graph.registry import forget_module, node
from akpy.model.errors import ProjectError
from tests.bank.audio_files import tone, wav
from tests.builder.projects import names, snapshot
from tests.dsl.projects import write
from tests.extensions.packages import Site, extension

SOURCES = {
    "mix.ak": """\
parameter speed { range = 0 .. 10 }
switch_group floor { wood, stone }
state_group mood { easy, tense }
attenuation near { volume by distance { 0 m: 0 dB, 30 m: -96 dB } }
delay echo { time = 100 ms }
bus sfx { volume = -3 dB, effect echo }
aux_bus hall { }
""",
    "forest/sounds.ak": """\
sound bird "audio/bird.wav" { bus = sfx, send hall, attenuation = near }
random steps { "audio/step_*.wav", volume by speed { 0: -6 dB, 9: 0 dB } }
sound shout "audio/SHOUT.wav"
group things { codec = flac, sound door "../common/door.wav" { effect echo } }
event sing { play bird }, event walk { play steps, play shout }
event slam { play door, post ring }
bank forest { sing, walk, slam }
""",
    "cave.ak": """\
sound drip "common/drip.wav" { volume = -2 dB }
switch ground by floor {
    case wood: drip
    case stone: door
}
tone bell { duration = 10 ms }
event ring { play bell }
event tread { play ground, set speed = 9 }
event hush { bypass bus sfx }
event idle { }
bank cave { tread }
bank tower { ring }
""",
    "music.ak": """\
segment calm { tempo = 120 bpm, exit = 1 bar, cue hit = 1 s, track { "common/drip.wav" } }
segment loud { tempo = 130 bpm, exit = 3 bars, cue Hit = 2 s }
music_switch score by mood {
    case easy: calm
    transition any -> any { at = next_cue }
}
event music { play score }
event finale { play loud }
bank music { music }
bank finale { finale }
""",
    "graphs.ak": """\
graph level { output y = speed / 13 }
graph caller { wave("common/**/*.wav", gain: level()), send(alarm, on_start) }
graph hearer { wave(bell, start: receive(alarm)) }
event call { play caller }
event hear { play hearer }
bank caller { call }
bank hearer { hear }
""",
}
AUDIO = (
    *(f"forest/audio/{name}.wav" for name in ("bird", "step_1", "step_2", "shout")),
    *(f"common/{name}.wav" for name in ("door", "drip")),
)


class Project:
    def __init__(self, root):
        self.folder, self.out, self._clean = root / "project", root / "out", root / "clean"
        write(self.folder, SOURCES | {name: wav(tone(480, 100 * n)) for n, name in enumerate(AUDIO, 1)})
        assert self.build().warnings

    def edit(self, old, new):
        (path,) = (path for path in self.folder.rglob("*.ak") if old in path.read_text())
        path.write_text(path.read_text().replace(old, new))

    def build(self):
        # Or the files would be too young for their stamps to count.
        time.sleep(FINE_GRAIN_NS / 1e9)
        return build(self.folder, self.out)

    def build_and_compare(self):
        """Return None if the project has errors."""
        shutil.rmtree(self._clean, ignore_errors=True)
        try:
            clean = build_loaded(load_project(self.folder), self.folder, self._clean)
        except ProjectError as error:
            with pytest.raises(ProjectError) as raised:
                self.build()
            assert raised.value.diagnostics == error.diagnostics
            return None
        result = self.build()
        assert result.warnings == clean.warnings
        assert snapshot(self.out) == snapshot(self._clean)
        assert names(result.written + result.up_to_date) == names(clean.written)
        return result


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("AKPY_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def project(tmp_path, cache):
    return Project(tmp_path)


@pytest.fixture
def work(project, monkeypatch):
    """Give `work()`, which builds, and returns the names of the audio files and of all else that it read."""

    def work():
        read, decode, bytes_of = set(), parser.decode, audio._bytes_of

        def decoding(path, data):
            read.update(re.findall(r"^\w+ (\w+)", data.decode(), re.M))
            return decode(path, data)

        parser._latest.clear()
        with monkeypatch.context() as patch:
            patch.setattr(parser, "decode", decoding)
            patch.setattr(audio, "_bytes_of", lambda path: read.add(Path(path).name) or bytes_of(path))
            project.build()
        return read

    return work


def test_an_edit_reads_only_the_banks_that_it_reaches(project, work):
    project.edit("cue Hit", "cue hit")
    project.build()
    project.edit("0: -6 dB", "0: -7 dB")
    read = work()
    assert {"steps", "forest", "ring", "bell"} <= read
    assert read.isdisjoint({"drip", "cave", "calm", "caller", "step_1.wav", "door.wav"})


def test_changed_audio_is_the_only_audio_that_is_read(project, work):
    (project.folder / AUDIO[0]).write_bytes(wav(tone(480, 999)))
    assert {name for name in work() if name.endswith(".wav")} == {"bird.wav"}


def test_a_new_mix_reads_no_sound(project, work):
    project.edit("-3 dB", "-4 dB")
    project.edit("30 m", "40 m")
    assert work().isdisjoint({"bird", "steps", "forest"})
    assert project.build_and_compare().written == ()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0 .. 10", "0 .. 5"),
        ("100 ms", "200 ms"),
        (", effect echo }\naux", " }\naux"),
        ("bus sfx {", "bus SFX {"),
        ("codec = flac", "codec = pcm"),
        ("sound door", "sound DOOR"),
        ("sound drip", "sound bird"),
        ("event idle { }", "event bucconidae { }, event british { }"),
        ("step_*", "s*"),
        ("event ring { play bell }", "event ring { play drip }"),
        ("bank tower { ring }", ""),
        ("bank tower { ring }", "bank tower { ring, hush, idle }"),
        ("bank tower", "bank Main"),
        ("bank tower", "bank cave"),
        ("event idle { }", ""),
        ("cue hit = 1 s, ", "cue HIT = 1 s, "),
        ("cue hit = 1 s, ", ""),
        ("send(alarm", "send(alarms"),
        ("speed / 13", "speed / 14"),
        ("tone bell", "silence wave\ntone bell"),
        ("sound bird", "# Moved down.\n\nsound bird"),
    ],
)
def test_an_edit_and_its_undoing_give_what_a_clean_build_does(project, old, new):
    before = snapshot(project.out)
    project.edit(old, new)
    project.build_and_compare()
    write(project.folder, SOURCES)
    project.build()
    assert snapshot(project.out) == before


def test_a_warning_that_names_a_line_follows_it_down_the_file(project):
    project.edit("case wood: drip", "case wood or stone: drip")
    assert any("on line 3 comes first" in each.message for each in project.build().warnings)
    project.edit("sound drip", "\nsound drip")
    assert any("on line 4 comes first" in each.message for each in project.build_and_compare().warnings)


@pytest.mark.parametrize(
    ("limit", "most", "more"),
    [
        ("akpy.dsl.disk.MAX_GLOBBED_FILES", 6, 'random more { "common/d*.wav" }'),
        ("akpy.dsl.graphs.expressions.MAX_COPIED_NODES", 3, "graph more { wave(bell, gain: level()) }"),
    ],
)
def test_a_limit_on_the_whole_project_counts_what_is_not_read(project, monkeypatch, limit, most, more):
    monkeypatch.setattr(limit, most)
    project.edit("speed / 13", "speed / 12")
    assert project.build_and_compare()
    write(project.folder, {"more.ak": more})
    assert project.build_and_compare() is None


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = Site(tmp_path / "site", monkeypatch)
    yield site
    site.forget()


def test_an_extension_sees_what_a_build_does_not_read(site, project, work):
    seen = "*checker.events, *checker.banks, *checker.cues, *filter(checker.can_drop, checker.events)"
    site.install("doors", doors=extension(result=f"Record(({seen}, repr(checker.events_by_bank)))"))
    write(project.folder, {"doors.ak": "use doors\ndoor front"})
    project.edit("cue Hit", "cue slam")
    project.edit("play ground,", "play ground, cooldown = 1 s,")
    project.build_and_compare()
    project.edit("0: -6 dB", "0: -7 dB")
    assert work().isdisjoint({"calm", "music", "cave", "call"})
    assert project.build_and_compare().written == ()
    project.edit("event finale {", "event finale { limit = 1,")
    assert names(project.build_and_compare().written) == ["Init.bnk", "finale.bnk"]


def test_an_extension_may_take_a_word_of_the_language(site, project):
    site.install("bells", bells=extension(("event",), "Record(tuple(str(len(items))))"))
    for use in ("use bells\n", "use bells\n\n", ""):
        write(project.folder, {"bells.ak": f"{use}event chime {{ play bell }}"})
        assert project.build_and_compare()


def edit_at_random(project, chance):
    folder = project.folder
    sources, sounds = (sorted(folder.rglob(pattern)) for pattern in ("*.ak", "*.wav"))
    source, sound = chance.choice(sources), chance.choice(sounds)
    text = source.read_text()
    lines = text.splitlines(keepends=True) or [""]
    at = chance.randrange(len(lines))
    declared = re.findall(r"\b(?:sound|random|tone|event|bank|graph|cue|bus) (\w+)", text) or ["none"]
    name = chance.choice(declared)
    match chance.randrange(12):
        case 0:
            sound.write_bytes(wav(tone(480, chance.randrange(100, 2000))))
        case 1:
            shutil.copy(sound, sound.with_name(f"step_{chance.randrange(10, 99)}_{len(sounds)}.wav"))
        case 2:
            sound.unlink()
        case 3:
            source.rename(source.with_name(f"{chance.randrange(1000)}.ak"))
        case 4:
            new = chance.choice([name.swapcase(), f"{name}x"])
            for path in sources:
                path.write_text(re.sub(rf"\b{name}\b(?!\.wav)", new, path.read_text()))
        case 5:
            source.write_text("".join(lines[:at] + lines[at + 1 :]))
        case 6:
            source.write_text("".join(lines[:at] + lines[at + 1 :]))
            with source.with_name(f"moved{chance.randrange(2)}.ak").open("a") as file:
                file.write(lines[at])
        case 7:
            new = f"e{chance.randrange(1000)}"
            bank = chance.choice(["", f"bank b{new} {{ {new} }}\n"])
            source.write_text(f"event {new} {{ {chance.choice(['play', 'post'])} {name} }}\n{bank}{text}")
        case 8:
            lines[at] = re.sub(r"\d+", lambda number: str(int(number[0]) + chance.randrange(2)), lines[at])
            source.write_text("".join(lines))
        case 9:
            source.write_text(re.sub(r"play \w+", f"play {name}", text, count=1))
        case 10:
            source.write_text("".join([lines.pop(at), "\n", *lines]))
        case 11:
            chance.choice(sorted(project.out.iterdir())).write_bytes(b"")


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_give_what_a_clean_build_does(project, tmp_path, seed):
    chance, built = random.Random(seed), 0
    for _ in range(20):
        before = {path: path.read_bytes() for path in project.folder.rglob("*") if path.is_file()}
        edit_at_random(project, chance)
        if project.build_and_compare():
            built += 1
            continue
        for path in [path for path in project.folder.rglob("*") if path.is_file()]:
            if path.read_bytes() != before.get(path):
                path.unlink()
        write(project.folder, {path: data for path, data in before.items() if not path.exists()})
    assert built >= 5


@pytest.mark.skipif(os.name == "nt", reason="Windows tells no time of a file's last change")
@pytest.mark.parametrize("file", [f"project/{AUDIO[0]}", "out/cave.bnk"])
def test_a_change_that_keeps_size_and_time_is_noticed(project, tmp_path, file):
    path = tmp_path / file
    old, data = path.stat(), bytearray(path.read_bytes())
    data[-200] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert len(project.build_and_compare().written) == 1


def test_a_file_that_was_just_written_has_no_stamp_yet(tmp_path, monkeypatch):
    (path := tmp_path / "new").touch()
    monkeypatch.setattr(time, "time_ns", lambda: path.stat().st_ctime_ns + 1000)
    assert ledger.stamp_of(path) is None


def test_another_akpy_reads_everything(work, monkeypatch):
    assert "bird.wav" not in work()
    monkeypatch.setattr(ledger, "_program", lambda: b"another")
    assert {"bird.wav", "drip.wav", "bird", "drip"} <= work()


def test_a_new_node_of_the_game_is_noticed(project):
    def wave_length(speed: float) -> float:
        return speed

    try:
        node(wave_length)
        project.edit("speed / 13", "wave_length(speed)")
        assert project.build_and_compare()
    finally:
        forget_module(__name__)
    assert project.build_and_compare() is None


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data.replace(b"ring", b"rung")])
def test_a_damaged_ledger_is_replaced(project, cache, work, damage):
    (path,) = (cache / "builds").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    project.edit("-2 dB", "-1 dB")
    assert names(project.build_and_compare().written) == ["cave.bnk"]
    assert "bird.wav" not in work()


def test_a_build_does_without_a_cache_that_it_cannot_write(project, cache):
    shutil.rmtree(cache)
    cache.touch()
    project.edit("-2 dB", "-1 dB")
    assert names(project.build_and_compare().written) == ["cave.bnk"]


def test_an_old_ledger_that_could_not_be_replaced_is_still_right(project, monkeypatch):
    monkeypatch.setattr(ledger.Ledger, "write", lambda self, notes: None)
    for old, new in (("-2 dB", "-1 dB"), ("-1 dB", "-2 dB")):
        project.edit(old, new)
        assert names(project.build_and_compare().written) == ["cave.bnk"]


def test_only_the_latest_ledgers_are_kept(project, cache, tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "_MOST_LEDGERS", 1)
    first = set((cache / "builds").iterdir())
    build(project.folder, tmp_path / "other")
    assert len(left := set((cache / "builds").iterdir())) == 1 and left != first
