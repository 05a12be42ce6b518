"""Writes small projects, with an empty file for each path that they name."""

import re

from akpy.dsl import load_project
from tests.shared import ROOT

PAGES = [
    (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
    for name in ("language", "mixing", "space", "music", "graphs")
]
EXAMPLES = [text for page in PAGES for text in re.findall(r"```ak\n(.*?)```", page, re.S)]


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def load(folder, text, audio=("a.wav", "b.wav", "c.wav")):
    write(folder, {"main.ak": text, **dict.fromkeys(audio, b"")})
    return load_project(folder)


def clean(folder, text, **options):
    loaded = load(folder, text, **options)
    assert [str(diagnostic) for diagnostic in loaded.diagnostics] == []
    return loaded.project


def only(loaded, severity="error"):
    assert [each.severity for each in loaded.diagnostics] == [severity], loaded.diagnostics
    return loaded.diagnostics[0]


def check_fault(folder, text, message, severity="error"):
    """Expect one diagnostic, where a § stands in `text`."""
    before = text[: text.index("§")].split("\n")
    diagnostic = only(load(folder, text.replace("§", "")), severity)
    assert message in diagnostic.message
    assert (diagnostic.place.line, diagnostic.place.column) == (len(before), len(before[-1]) + 1)


def audio_named_in(text):
    return [path.replace("*", str(n)) for path in re.findall(r'"([^"]+\.wav)"', text) for n in (1, 2, 3)]
