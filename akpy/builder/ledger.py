"""What a build notes for the next one, which then reads only what has changed since.

It is JSON in the user's cache folder, and never comes with a project or its banks. It holds no part of any
bank, and what it says of a file counts only while that file has the same stamp or digest.
"""

import hashlib
import json
import os
import re
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypedDict

from akpy.bank.lookout import FINE_GRAIN_NS, grain_of
from akpy.dsl.excerpts.outline import Outline
from akpy.graph.registry import known_nodes
from akpy.native.folder import cache_folder
from akpy.replacing import replacing

_MOST_LEDGERS = 32

#: The packages whose code decides what goes into a bank.
_DECIDING = ("bank", "builder", "dsl", "graph", "model")


class AudioFile(NamedTuple):
    stamp: str
    source: str  # as `Entry.source`, in hexadecimal
    bank: str  # one that holds it, if any does


class Notes(TypedDict):
    outline: Outline
    fingerprint: str
    audio: dict[str, AudioFile]
    banks: dict[str, str | None]  # the stamp of each


class Ledger:
    """Of one project and one output folder. Where it cannot be read or written, a build is only slower."""

    def __init__(self, folder: Path, out: Path) -> None:
        key = ascii((str(folder), os.path.realpath(folder), os.path.realpath(out)))
        self._path = cache_folder() / "builds" / hashlib.sha256(key.encode()).hexdigest()[:24]
        self._salt = (key + _custom_nodes()).encode() + _program()

    def read(self) -> Notes | None:
        try:
            seal, _, text = self._path.read_bytes().partition(b"\n")
        except OSError:
            return None
        if seal != self._seal(text):
            return None
        notes: Notes = json.loads(text)
        notes["audio"] = {file: AudioFile(*each) for file, each in notes["audio"].items()}
        return notes

    def write(self, notes: Notes) -> None:
        text = json.dumps(notes, separators=(",", ":"), check_circular=False).encode()
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as draft:
                draft.write_bytes(self._seal(text) + b"\n" + text)
            for old in sorted(self._path.parent.iterdir(), key=os.path.getmtime)[:-_MOST_LEDGERS]:
                old.unlink()

    def _seal(self, text: bytes) -> bytes:
        """It fails for damage, and for the notes of another akpy."""
        return hashlib.sha256(self._salt + text).hexdigest().encode()


def stamp_of(path: str | Path, *, wait: bool = False) -> str | None:
    """Return what any write to the file will change, or None if it is so young that one might not.

    With `wait`, let it come of age if that takes only a moment.
    """
    try:
        found = os.stat(path)  # noqa: PTH116 (making a Path takes longer than the call)
    except OSError:
        return None
    # A program can set the first time back, but on Linux and macOS that moves the second.
    modified, changed = found.st_mtime_ns, found.st_ctime_ns
    grain = grain_of(modified)
    now = time.time_ns()
    if abs(now - modified) >= grain and abs(now - changed) >= grain:
        return f"{found.st_ino} {found.st_size} {modified} {changed}"
    if not wait:
        return None
    time.sleep(FINE_GRAIN_NS / 1e9)
    return stamp_of(path)


@cache
def _program() -> bytes:
    """A frozen program has no sources, and is known by its executable."""
    hasher = hashlib.sha256(ascii((sys.version, stamp_of(sys.executable or ""))).encode())
    for package in _DECIDING:
        for path in sorted(Path(__file__).parent.with_name(package).rglob("*")):
            if path.suffix in (".py", ".lark"):
                hasher.update(path.read_bytes())
    return hasher.digest()


def _custom_nodes() -> str:
    nodes = [node for _, node in sorted(known_nodes().items()) if not node.is_built_in]
    return re.sub(r" at 0x\w+", "", ascii(nodes))
