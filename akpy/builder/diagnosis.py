"""The errors and warnings that show only once a sound's file has been read."""

from collections.abc import Iterator
from typing import Literal

from akpy.bank.media import Entry
from akpy.builder.audio import Audio
from akpy.builder.music import music_errors
from akpy.dsl import Loaded
from akpy.model.errors import AkError, Diagnostic
from akpy.model.media import media_key, own_loop_fits, region_of, stored_sounds
from akpy.model.objects import Sound

_Finding = tuple[Literal["error", "warning"], str]


def diagnose(loaded: Loaded, audio: Audio) -> tuple[Diagnostic, ...]:
    """Return the diagnostics of language and audio together, in the order of the sources."""
    found = [*loaded.diagnostics, *music_errors(loaded, audio)]
    for sound in stored_sounds(loaded.project.objects.values()):
        found += (Diagnostic(*finding, loaded.places[sound.key]) for finding in _findings(sound, audio))
    found.sort(key=lambda item: (item.place.path, item.place.line, item.place.column))
    return tuple(dict.fromkeys(found))


def _findings(sound: Sound, audio: Audio) -> Iterator[_Finding]:
    name = "the tone" if sound.tone else f'"{sound.file}"'
    if sound.file in audio.faults:
        yield "error", f"{name} {audio.faults[sound.file]}"
        return
    entry = audio.entries[media_key(sound.file, sound.storage)]
    if entry.flaws.placeholder:
        yield "warning", f"{name} is a silent placeholder for missing audio; copy the real file over it"
    if entry.flaws.clipped:
        yield (
            "warning",
            f"{name} goes beyond full scale, where {sound.storage.codec.value} clips it; "
            "export it quieter, or use the codec pcm",
        )
    if entry.flaws.incomplete:
        seconds = entry.info.frames / entry.info.rate
        yield (
            "warning",
            f"{name} is cut off or damaged, and only {seconds:.3g} s of it decode; export it again",
        )
    try:
        region_of(sound, entry.info)
    except AkError as error:
        yield "error", f"in {name}, {error}"
    if sound.loop is not None and sound.loop_start is None and sound.loop_end is None:
        yield from (("warning", f"{name} {fault}") for fault in _loop_faults(sound, entry))


def _loop_faults(sound: Sound, entry: Entry) -> Iterator[str]:
    """What spoils a loop whose region is left to the file."""
    reason = entry.flaws.loop
    if entry.info.loop and not own_loop_fits(sound, entry.info):
        reason = "the trim cuts into them"
    if reason:
        yield (
            f"has loop points that cannot be used, as {reason}, so the whole sound loops; "
            "set loop_start and loop_end, or mend the file"
        )
    if entry.flaws.padded and sound.trim_end is None:
        yield (
            "is an MP3 with no gapless tag, so its loop has a gap; "
            "set loop_start and loop_end, or use WAV, FLAC or Ogg"
        )
