"""Goes past each limit of docs/limits.md, in a process with capped memory and CPU time.

`python -m benchmarks.limits FOLDER [CASE ...]` is that process. It prints each refusal and its seconds.
"""

import io
import json
import resource
import signal
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
from attrs import evolve

import akpy
from akpy.bank import read_init, schema
from akpy.bank.audio import decode
from akpy.bank.blocks import index_of
from akpy.bank.container import Kind, pack
from akpy.bank.contents import Contents
from akpy.bank.media import Encoding, Entry, lay_out
from akpy.bank.reader import survey
from akpy.builder import check
from akpy.capture import chunks
from akpy.capture.reader import read_capture
from akpy.mixer.native import load_library
from akpy.model.media import SPEAKERS, MediaInfo
from akpy.model.objects import Sound
from akpy.model.project import Bus, Init
from akpy.model.storage import Codec, Storage
from akpy.wwise.importer.steps import import_project
from benchmarks.figures import Figure
from benchmarks.fuzzing.wav import wav_file

MEMORY_BYTES = 1 << 30
CPU_SECONDS = 20

_WAV = wav_file(frames=48)
_HUGE = 1 << 36


def measure() -> Iterator[Figure]:
    for case, (_, seconds) in refusals(CASES).items():
        yield Figure(f"refusing {case}", seconds, "s of CPU", at_most=CPU_SECONDS)


def refusals(cases: Iterable[str]) -> dict[str, tuple[str, float]]:
    """Return the message and the seconds of each. A case that breaks a cap, or is not refused, raises."""
    load_library()
    with tempfile.TemporaryDirectory() as folder:
        output = subprocess.check_output(
            [sys.executable, "-m", "benchmarks.limits", folder, *cases], text=True
        )
    return dict(map(json.loads, output.splitlines()))


def _check(folder: Path, text: str = 'sound a "a.wav"', audio: bytes = _WAV, grown: str = "") -> None:
    (folder / "main.ak").write_text(text)
    (folder / "a.wav").write_bytes(audio)
    if grown:
        _grow(folder / grown)
    if errors := [each.message for each in check(folder) if each.severity == "error"]:
        raise akpy.AkError(errors[0])


def _grow(path: Path) -> None:
    """With a hole, which takes no room on the disk."""
    with path.open("ab") as file:
        file.truncate(_HUGE)


def _chain(first: str, link: str, count: int) -> Callable[[Path], None]:
    """Check a project in which each line uses the one before it, which `link` calls {last}."""
    lines = [first, *(link.format(this=f"x{n + 1}", last=f"x{n}") for n in range(count))]
    return partial(_check, text="\n".join(lines))


def _globs(folder: Path) -> None:
    for number in range(2000):
        (folder / f"{number}.wav").write_bytes(_WAV)
    _check(folder, "".join(f'random r{number} {{ "*.wav" }}\n' for number in range(5000)))


def _copies(folder: Path) -> None:
    lines = ["graph x0 { output v = sine_lfo(frequency: 1 Hz) }"]
    lines += [f"graph x{n + 1} {{ output v = x{n}() + x{n}() }}" for n in range(10)]
    _check(folder, "\n".join([*lines, *(f"graph y{n} {{ output v = x10() }}" for n in range(5000))]))


def _flac_bomb(folder: Path) -> None:
    soundfile.write(file := io.BytesIO(), np.zeros(5_000_000, np.int16), 48_000, format="FLAC")
    data = bytearray(file.getvalue())
    data[21] |= 0x0F  # the top of its count of frames
    decode(bytes(data))


def _bank(folder: Path, data: bytes, *, grow: bool = False) -> None:
    (folder / "Init.bnk").write_bytes(data)
    if grow:
        _grow(folder / "Init.bnk")
    read_init(folder / "Init.bnk")


def _bank_head(folder: Path) -> None:
    header = struct.pack("<8sI4sQI", pack(Kind.INIT, {})[:8], 1, b"INIT", _HUGE, 1)
    _bank(folder, header + struct.pack("<I4sQ", zlib.crc32(header), b"STRC", _HUGE // 2), grow=True)


def _deep_buses(folder: Path) -> None:
    buses = (Bus(f"b{n + 1}", f"b{n}" if n else "master") for n in range(10_000))
    _bank(folder, pack(Kind.INIT, {b"STRC": schema.dumps(Init(buses=(Bus("master", None), *buses)))}))


def _bank_bomb(folder: Path) -> None:
    info, index = MediaInfo(48_000, 240_000, SPEAKERS[:8]), index_of([b"1"] * 6)
    entry = Entry("", info, Encoding.FLAC_FLOAT32, b"", 6, 0, b"", index=index)
    table = lay_out(evolve(entry, file=str(n), digest=n.to_bytes(32)) for n in range(1000))
    sounds = tuple(
        Sound(key=each.file, file=each.file, storage=Storage(Codec.FLAC)) for each in table.entries
    )
    head = {b"STRC": schema.dumps(Contents("main", b"", (), sounds)), b"MDIA": schema.dumps(table)}
    (folder / "main.bnk").write_bytes(pack(Kind.BANK, head, table.size) + bytes(table.size))
    survey(folder / "main.bnk")


def _capture(folder: Path, sections: list[bytes]) -> None:
    header = chunks.pack_values(chunks.HEADER, 0, [{"kinds": {}, "options": {"sample_rate": 48_000}}])
    start = chunks.SIGNATURE.pack(chunks.MAGIC, chunks.VERSION) + chunks.pack_chunk(0, [header])
    end = chunks.pack_values(chunks.END, 0, [])
    (folder / "run.akcap").write_bytes(start + chunks.pack_chunk(0, [*sections, end]))
    if fault := read_capture(folder / "run.akcap").fault:
        raise akpy.AkError(fault)


def _deflated_names(size: int) -> bytes:
    stored = zlib.compress(b'["' + b"a" * (size - 5) + b'"]\0', 1, -zlib.MAX_WBITS)
    return chunks.SECTION.pack(chunks.NAMES, 1, 0, len(stored), size) + stored


def _overlapping_arrays(folder: Path) -> None:
    arrays = [{"`array": ["<f8", [100_000], place]} for place in range(20_000)]
    data = json.dumps(arrays).encode() + bytes(1_000_000)
    _capture(folder, [chunks.SECTION.pack(chunks.NAMES, len(arrays), 0, len(data), len(data)) + data])


def _work_unit(folder: Path, xml: str, *, grow: bool = False) -> None:
    (folder / "wwise").mkdir()
    settings = "<ProjectInfo><Project/></ProjectInfo>"
    (folder / "wwise/game.wproj").write_text(f"<WwiseDocument>{settings}</WwiseDocument>")
    unit = f'<WwiseDocument><Objects><WorkUnit ID="{{0}}">{xml}</WorkUnit></Objects></WwiseDocument>'
    (folder / "wwise/unit.wwu").write_text(unit)
    if grow:
        _grow(folder / "wwise/unit.wwu")
    import_project(folder / "wwise", folder / "imported")


def _game(folder: Path, text: str, calls: Callable[[akpy.Engine], object]) -> None:
    def raising(error: akpy.AkError) -> None:
        raise error

    _check(folder, text)
    akpy.build(folder, folder / "banks")
    with akpy.Engine(folder / "banks", offline=True, on_error=raising) as engine:
        engine.load_bank("main")
        calls(engine)
        engine.update()


_LOOP = 'sound a "a.wav" { loop = forever }\nevent go { play a }'
_SWARM = 'sequence x0 { "a.wav", continuous = true, loop = forever }\n'
_SWARM += "".join(f"blend x{n + 1} {{ x{n}, x{n} }}\n" for n in range(12)) + "event go { play x12 }"
_WIDE = 'sound x0 "a.wav"\n' + "".join(f"blend x{n + 1} {{ x{n}, x{n} }}\n" for n in range(12))
_CUES = struct.pack("<4sII", b"cue ", 4 + 24 * 20_000, 20_000) + bytes(24 * 20_000)

CASES: dict[str, Callable[[Path], object]] = {
    "a large text": partial(_check, grown="main.ak"),
    "deep braces": partial(_check, text="".join(f"bus b{n} {{ " for n in range(5000)) + "}" * 5000),
    "deep objects": _chain('sound x0 "a.wav"', "random {this} {{ {last}, {last} }}", 200),
    "a wide blend": _chain('sound x0 "a.wav"', "blend {this} {{ {last}, {last} }}", 60),
    "a wide event": partial(_check, text=_WIDE + "event go { " + "play x12, " * 100 + "}"),
    "many actions": _chain("event x0 { stop all }", "event {this} {{ post {last}, post {last} }}", 60),
    "deep posts": _chain("event x0 { stop all }", "event {this} {{ post {last} }}", 200),
    "many globs": _globs,
    "deep expressions": partial(
        _check, text="graph g { done when " + "(" * 5000 + "true" + ")" * 5000 + " }"
    ),
    "a large graph": _chain(
        "graph x0 { output v = sine_lfo(frequency: 1 Hz) }",
        "graph {this} {{ output v = {last}() + {last}() }}",
        60,
    ),
    "many copied nodes": _copies,
    "a large audio file": partial(_check, grown="a.wav"),
    "a long compressed file": _flac_bomb,
    "many chunks": partial(_check, audio=_WAV + b"JUNK\0\0\0\0" * 1_000_000),
    "many markers": partial(_check, audio=_WAV[:12] + _CUES + _WAV[12:]),
    "many damaged pages": partial(_check, audio=b"OggS" * 1_000_000),
    "a large bank head": _bank_head,
    "many bank chunks": lambda folder: _bank(
        folder, pack(Kind.INIT, {n.to_bytes(4): b"" for n in range(999)})
    ),
    "deep JSON": lambda folder: _bank(folder, pack(Kind.INIT, {b"STRC": b"[" * 1_000_000})),
    "deep buses": _deep_buses,
    "a bank that unpacks hugely": _bank_bomb,
    "a large section": lambda folder: _capture(folder, [_deflated_names(17 << 20)]),
    "a large capture": lambda folder: _capture(folder, [_deflated_names(16 << 20)] * 200),
    "overlapping arrays": _overlapping_arrays,
    "a large work unit": partial(_work_unit, xml="", grow=True),
    "many tags": lambda folder: _work_unit(folder, "<a/>" * 5_000_000),
    "deep XML": partial(_work_unit, xml="<a>" * 100_000),
    "deep Wwise objects": partial(_work_unit, xml='<Folder ID="{1}">' * 300 + "</Folder>" * 300),
    "many commands": partial(_game, text=_LOOP, calls=lambda engine: list(map(engine.stop_all, [0] * 2**21))),
    "many game objects": partial(
        _game, text=_LOOP, calls=lambda engine: [engine.game_object() for _ in range(2**21)]
    ),
    "many posts": partial(
        _game, text=_LOOP, calls=lambda engine: [engine.post_event("go") for _ in range(220_000)]
    ),
    "a swarm of containers": partial(_game, text=_SWARM, calls=lambda engine: engine.post_event("go")),
}


def _run(folder: Path, cases: list[str]) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    for case in cases:
        (folder / case).mkdir()
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        began = time.process_time()
        try:
            CASES[case](folder / case)
        except akpy.AkError as error:
            print(json.dumps([case, [str(error), time.process_time() - began]]), flush=True)
        else:
            sys.exit(f"{case} was not refused")


if __name__ == "__main__":
    _run(Path(sys.argv[1]), sys.argv[2:] or list(CASES))
