"""Small valid projects: each declaration of the manual, the demos and the reference, with what it needs."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from akpy.dsl import load_project
from akpy.model.music import MusicTrack
from akpy.model.objects import Group
from benchmarks.fuzzing.wav import wav_file

_ROOT = Path(__file__).parents[2]
_LONGEST_TEXT = 2000

#: Four short files, and one of 12 s.
AUDIO = {
    "mono.wav": wav_file(frames=1500),
    "brief.wav": wav_file(frames=7),
    "stereo.wav": wav_file(frames=900, channels=2, rate=44_100, codec=3, bits=32),
    "surround.wav": wav_file(frames=300, channels=6, rate=24_000),
    "long.wav": wav_file(frames=6000, rate=500),
}

#: From a line that is not indented up to the next.
_DECLARATION = re.compile(r"^\w.*(?:\n(?!\w).*)*", re.MULTILINE)
#: How a sound comes to use each kind of declaration.
_USES = {"bus": "bus =", "aux_bus": "send", "attenuation": "attenuation ="}
_AUDIO_PATH = re.compile(r'"[^"\n]*\.(?:wav|flac|ogg|mp3|opus)"')


def write_audio(folder: Path) -> None:
    for name, data in AUDIO.items():
        (folder / name).write_bytes(data)


def small_projects(folder: Path, step: int) -> Iterator[str]:
    """Yield texts, each while it is the project in `folder`. Each object that they declare has an event."""
    write_audio(folder)
    texts = list(dict.fromkeys(text for source in _sources() for text in _slices(source)))
    for number, text in list(enumerate(texts))[::step]:
        rng = Random(number)
        for kind, name in re.findall(rf"\b({'|'.join(_USES)}) (\w+) {{", text) if '"' not in text else ():
            text += f'sound in_{name} "a.wav" {{ loop = forever, {_USES[kind]} {name} }}\n'
        text = _AUDIO_PATH.sub(lambda _, rng=rng: f'"{rng.choice(list(AUDIO))}"', text)  # type: ignore[misc]
        if re.search("segment|trim|start_offset|loop_|stream", text):
            text = _AUDIO_PATH.sub('"long.wav"', text)
        (folder / "main.ak").write_text(text, "utf-8")
        loaded = load_project(folder)
        if any(each.severity == "error" for each in loaded.diagnostics):
            continue
        for key, each in loaded.project.objects.items():
            is_named = re.search(rf"^\w+ {re.escape(key)}\b", text, re.MULTILINE)
            if is_named and not isinstance(each, Group | MusicTrack) and f"play {key}" not in text:
                text += f"event hear_{key} {{ play {key} }}\n"
        (folder / "main.ak").write_text(text, "utf-8")
        yield text


def _sources() -> Iterator[str]:
    for page in sorted(_ROOT.glob("docs/*.md")):
        yield from re.findall(r"```ak\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for project in sorted([*_ROOT.glob("banks/reference/*/"), *_ROOT.glob("authoring/*/")]):
        yield "\n".join(path.read_text("utf-8") for path in sorted(project.glob("*.ak")))


def _slices(source: str) -> Iterator[str]:
    source = re.sub(r" *#.*", "", source)
    declarations = [
        each.strip() + "\n" for each in _DECLARATION.findall(source) if not each.startswith("bank")
    ]
    words = {each: set(re.findall(r"\w+", each)) for each in declarations}
    names = {each: set(re.findall(r"(?:^\w+|bus|sound|random) (\w+)", each)) for each in declarations}
    names |= {each: {"language"} for each in declarations if each.startswith("languages")}
    names |= {each: {"character", "world"} for each in declarations if each.startswith("use ")}
    for declaration in declarations:
        needed = [declaration]
        for each in needed:
            needed += [other for other in declarations if names[other] & words[each] and other not in needed]
        text = "".join(each for each in declarations if each in needed)
        if len(text) <= _LONGEST_TEXT:
            yield text
