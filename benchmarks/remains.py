"""What an engine and its process still hold."""

import ctypes
import gc
import os
from pathlib import Path
from typing import Any, NamedTuple

import akpy
from akpy.mixer.state import Strip, Voice


class Footprint(NamedTuple):
    resident_bytes: int
    objects: int


def footprint() -> Footprint:
    """Linux only."""
    gc.collect()
    # Freed memory that the C library merely keeps at hand is no leak.
    ctypes.CDLL(None).malloc_trim(0)
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return Footprint(pages * os.sysconf("SC_PAGE_SIZE"), len(gc.get_objects()))


def threads() -> set[Path]:
    """Linux only. Native ones count too."""
    return set(Path("/proc/self/task").iterdir())


def open_files() -> set[tuple[str, Path]]:
    """Linux only."""
    links = Path("/proc/self/fd").iterdir()
    return {(link.name, link.readlink()) for link in links if link.is_symlink()}


def remains(engine: akpy.Engine) -> dict[str, int]:
    """Once all sound has been stopped and every bank unloaded, each of these should be 0."""
    stats, director = engine.stats(), engine._core.director
    mixer, stage = director.mixer, director.stage
    taken_slots = mixer.voice_slots - length_of_list(Voice, mixer.state.free_voices)
    taken_strips = mixer.strips - length_of_list(Strip, mixer.state.free_strips)
    return {
        "voices": max(stats.real_voices + stats.virtual_voices, taken_slots, taken_strips),
        "instances": stats.instances,
        "tracks and items": len(stage.subjects) + len(stage.listening) + len(stage.hungry),
        "tails of effects": len(stage.ringing),
        "streams": stats.streams + director.streams.is_busy,
        "bytes of audio": stats.media_bytes,
    }


def length_of_list(kind: Any, address: Any) -> int:
    """Count the mixer's records that are linked by `next`."""
    count = 0
    while address:
        count, address = count + 1, kind.from_address(address).next
    return count
