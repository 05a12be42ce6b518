"""Writes tapes, and on them what becomes of each voice."""

from typing import Any

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.geometry import distance_of
from akpy.mixer.kernels.rings import acquire, release
from akpy.mixer.layout import NULL, Ptr
from akpy.mixer.state import Mixer, Voice
from akpy.mixer.taps import Cause, Change, Tape, VoiceEntry

_NONE, _THRESHOLD, _LIMIT, _MAX_VOICES, _PAUSE = map(int, list(Cause)[:5])
_REAL, _VIRTUAL = int(Change.REAL), int(Change.VIRTUAL)


@kernel
def get_word(word: Ptr[int]) -> int:
    return acquire(word)


@kernel
def put_word(word: Ptr[int], value: int) -> None:
    release(word, value)


@kernel
def new_entry(tape: Tape) -> Any:
    """Return null if there is no room, or if Python has just switched the tape off."""
    if not tape:
        return NULL
    if tape.staged - acquire(tape.ring.read) == tape.size:
        tape.lost += 1
        return NULL
    tape.staged += 1
    return tape.entries + (tape.staged - 1) % tape.size * tape.words


@kernel
def describe(mixer: Mixer, entry: VoiceEntry, voice: Voice, change: int, cause: int, offset: int) -> None:
    if entry:
        route = voice.item.route
        entry.frame, entry.voice, entry.change, entry.cause = mixer.now + offset, voice.serial, change, cause
        entry.playing_id = voice.track.playing_id
        entry.tag = route.tag.number if route.tag else 0
        entry.limit = voice.limit if cause == _LIMIT else 0
        entry.level, entry.bus_gain = voice.dry * voice.bus.reach, voice.bus.reach
        entry.own_gain = voice.item.node.total[0] * voice.bus.voice_node.total[0]
        entry.distance = distance_of(mixer.listener, route.emitter) if route.attenuation else -1.0


@kernel
def tell(mixer: Mixer, voice: Voice, change: int, cause: int, offset: int) -> None:
    """The copies that fade out in a seek or a swap have no serial, and are not told of."""
    if voice.serial:
        describe(mixer, new_entry(mixer.taps.changes), voice, change, cause, offset)


@kernel
def why_virtual(voice: Voice) -> int:
    if voice.track.frozen:
        return _PAUSE
    if voice.is_granted or voice.is_spared:
        return _NONE
    if voice.seat.rank < 0:
        return _THRESHOLD
    return _LIMIT if voice.limit else _MAX_VOICES


@kernel
def tell_state(mixer: Mixer, voice: Voice) -> None:
    cause = why_virtual(voice)
    if cause != voice.told and not voice.is_spared and not voice.fresh:
        voice.told = cause
        tell(mixer, voice, _VIRTUAL if cause else _REAL, cause, 0)


@kernel
def head_census(entry: VoiceEntry, frame: int) -> None:
    entry.frame, entry.voice = frame, 0


@kernel
def take_census(mixer: Mixer) -> None:
    """Write an entry of no voice, so that a census of none is seen too, and then one for each."""
    tape = mixer.taps.census
    mixer.taps.next_census = mixer.now + mixer.taps.census_period
    if not tape:
        return
    if tape.size - (tape.staged - acquire(tape.ring.read)) <= mixer.seat_count:
        tape.lost += 1
        return
    head_census(new_entry(tape), mixer.now)
    for index in range(mixer.seat_count):
        voice = mixer.roster[index].voice
        if voice and voice.serial and not voice.fresh and not voice.is_spared:
            cause = why_virtual(voice)
            describe(mixer, new_entry(tape), voice, _VIRTUAL if cause else _REAL, cause, 0)
