"""OpenAL Soft as a peer, rendering into memory through its loopback device.

The library is looked for at $OPENAL_LIBRARY, and then where `make bench` installs it.
"""

import ctypes
import functools
import os
from ctypes import byref, c_char_p, c_float, c_int, c_uint, c_void_p
from pathlib import Path
from typing import Any

_ALC_FREQUENCY, _ALC_MONO_SOURCES, _ALC_OUTPUT_LIMITER = 0x1007, 0x1010, 0x199A
_ALC_FORMAT_CHANNELS, _ALC_FORMAT_TYPE, _ALC_STEREO, _ALC_FLOAT = 0x1990, 0x1991, 0x1501, 0x1406
_AL_PITCH, _AL_LOOPING, _AL_BUFFER, _AL_SAMPLE_OFFSET = 0x1003, 0x1007, 0x1009, 0x1025
_AL_FORMAT_MONO16, _AL_VERSION = 0x1101, 0xB002
_AL_DIRECT_FILTER, _AL_FILTER_TYPE, _AL_FILTER_LOWPASS, _AL_LOWPASS_GAINHF = 0x20005, 0x8001, 1, 2
_AL_POSITION, _AL_AUXILIARY_SEND_FILTER = 0x1004, 0x20006
_AL_EFFECT_TYPE, _AL_EFFECT_REVERB, _AL_EFFECTSLOT_EFFECT = 0x8001, 1, 1
_AL_SOURCE_STATE, _AL_PLAYING = 0x1010, 0x1012

MISSING = "OpenAL Soft is not installed, so there is nothing to compare with; `make bench` installs it"


@functools.cache
def load_library() -> Any:
    """Return the library, or None if it is not installed."""
    # It warns on closing with sources and buffers that are still there.
    os.environ.setdefault("ALSOFT_LOGLEVEL", "0")
    installed = Path(__file__).parent.parent / ".openal"
    patterns = ("lib/libopenal.so.1", "lib/libopenal.1.dylib", "Library/bin/OpenAL32.dll")
    for path in (os.environ.get("OPENAL_LIBRARY"), *(installed / pattern for pattern in patterns)):
        if path and Path(path).exists():
            return ctypes.CDLL(str(path))
    return None


class OpenAL:
    """Float stereo output with the default resampler, and no limiter, as akpy has none."""

    def __init__(self, rate: int, sources: int, block_size: int) -> None:
        self._al = al = load_library()
        al.alcLoopbackOpenDeviceSOFT.restype = al.alcCreateContext.restype = c_void_p
        al.alGetString.restype = c_char_p
        al.alcRenderSamplesSOFT.argtypes = c_void_p, c_void_p, c_int
        attributes = (
            *(_ALC_FORMAT_CHANNELS, _ALC_STEREO, _ALC_FORMAT_TYPE, _ALC_FLOAT, _ALC_FREQUENCY, rate),
            *(_ALC_MONO_SOURCES, sources, _ALC_OUTPUT_LIMITER, 0, 0),
        )
        self._device = c_void_p(al.alcLoopbackOpenDeviceSOFT(None))
        self._context = c_void_p(al.alcCreateContext(self._device, (c_int * len(attributes))(*attributes)))
        al.alcMakeContextCurrent(self._context)
        self.version: str = al.alGetString(_AL_VERSION).decode()
        self.block = (c_float * (2 * block_size))()
        self._rate = rate
        self._sources: list[int] = []

    def add_buffer(self, samples: bytes) -> int:
        buffer = self._generate(self._al.alGenBuffers)
        self._al.alBufferData(buffer, _AL_FORMAT_MONO16, samples, len(samples), self._rate)
        return buffer

    def play_loop(
        self,
        buffer: int,
        first_frame: int,
        semitones: float = 0.0,
        is_filtered: bool = False,
        reverb: int = 0,
    ) -> int:
        al = self._al
        source = self._generate(al.alGenSources)
        al.alSourcei(source, _AL_BUFFER, buffer)
        al.alSourcei(source, _AL_LOOPING, 1)
        al.alSourcei(source, _AL_SAMPLE_OFFSET, first_frame)
        al.alSourcef(source, _AL_PITCH, c_float(2 ** (semitones / 12)))
        if is_filtered:
            lowpass = self._generate(al.alGenFilters)
            al.alFilteri(lowpass, _AL_FILTER_TYPE, _AL_FILTER_LOWPASS)
            al.alFilterf(lowpass, _AL_LOWPASS_GAINHF, c_float(0.25))
            al.alSourcei(source, _AL_DIRECT_FILTER, lowpass)
        if reverb:
            al.alSource3i(source, _AL_AUXILIARY_SEND_FILTER, reverb, 0, 0)
        al.alSourcePlay(source)
        if error := al.alGetError():
            raise RuntimeError(f"OpenAL refused a source, with error {error:#x}")
        self._sources.append(source)
        return source

    def count_playing(self) -> int:
        state, count = c_int(), 0
        for source in self._sources:
            self._al.alGetSourcei(source, _AL_SOURCE_STATE, byref(state))
            count += state.value == _AL_PLAYING
        return count

    def stop_all(self) -> None:
        sources = (c_uint * len(self._sources))(*self._sources)
        self._al.alSourceStopv(len(sources), sources)
        self._al.alDeleteSources(len(sources), sources)
        self._sources.clear()

    def add_reverb(self) -> int:
        """Return an effect slot with the standard reverb, whose default decay is 1.49 s."""
        effect, slot = (
            self._generate(self._al.alGenEffects),
            self._generate(self._al.alGenAuxiliaryEffectSlots),
        )
        self._al.alEffecti(effect, _AL_EFFECT_TYPE, _AL_EFFECT_REVERB)
        self._al.alAuxiliaryEffectSloti(slot, _AL_EFFECTSLOT_EFFECT, effect)
        return slot

    def move(self, sources: list[int], places: list[list[float]]) -> None:
        for source, place in zip(sources, places, strict=True):
            self._al.alSource3f(source, _AL_POSITION, *map(c_float, place))

    def render(self, frames: int) -> None:
        self._al.alcRenderSamplesSOFT(self._device, self.block, frames)

    def close(self) -> None:
        self._al.alcMakeContextCurrent(None)
        self._al.alcDestroyContext(self._context)
        self._al.alcCloseDevice(self._device)

    @staticmethod
    def _generate(generator: Any) -> int:
        name = c_uint()
        generator(1, byref(name))
        return name.value
