"""A stand-in for the module `sounddevice`, whose devices call the real compiled callback in real time."""

import ctypes
import threading
import time
from types import SimpleNamespace

import numpy as np

_POINTER, _LONG = ctypes.c_void_p, ctypes.c_ulong
CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, _POINTER, _POINTER, _LONG, _POINTER, _LONG, _POINTER)


class PortAudioError(Exception):
    pass


class Card:
    """A device that runs at one rate only."""

    def __init__(self, name="Speakers", rate=48_000, host="ALSA", channels=8):
        self.name, self.rate, self.host, self.channels = name, rate, host, channels
        self.is_plugged = True
        self.thread = None
        self.blocks = []

    @property
    def seconds(self):
        return sum(map(len, self.blocks[:])) / self.rate

    def heard(self):
        return np.concatenate(self.blocks[:])


class FakeSoundDevice:
    """Like PortAudio, it lists its cards only as it starts. While `answers` is clear, its calls hang."""

    PortAudioError, WasapiSettings = PortAudioError, SimpleNamespace
    _ffi = SimpleNamespace(cast=lambda kind, address: address)

    def __init__(self, *cards):
        self.cards, self.streams = list(cards), []
        self.answers, self.is_hanging = threading.Event(), False
        self.answers.set()
        self.default = SimpleNamespace(device={"output": 0})
        self._StreamBase = type("_StreamBase", (_Stream,), {"library": self})
        self.OutputStream = type("OutputStream", (self._StreamBase,), {})
        self._initialized = self.starts = 0
        self._initialize()

    def query_devices(self):
        return [
            {
                "index": index,
                "name": card.name,
                "hostapi": card.host,
                "max_output_channels": card.channels,
                "default_samplerate": card.rate,
            }
            for index, card in enumerate(self.listed)
        ]

    def query_hostapis(self, host):
        return {"name": host}

    def answer(self):
        self.is_hanging = not self.answers.is_set()
        self.answers.wait()

    def _initialize(self):
        self.answer()
        self.listed = [card for card in self.cards if card.is_plugged]
        self._initialized += 1
        self.starts += 1

    def _terminate(self):
        self._initialized -= 1
        for stream in self.streams[:]:
            stream.stop()
            stream.close()

    def _exit_handler(self):
        pass


class _Stream:
    latency = 0.01

    def __init__(self, kind, *, samplerate, blocksize, device, channels, callback=0, userdata=None, **rest):
        self.library.answer()
        self._card = card = self.library.listed[device]
        if not card.is_plugged:
            raise PortAudioError("Device unavailable")
        if channels > card.channels:
            raise PortAudioError("Invalid number of channels")
        converts = getattr(rest.get("extra_settings"), "auto_convert", False)
        if card.host == "Windows WASAPI" and channels != card.channels and not converts:
            raise PortAudioError("Invalid number of channels")
        if samplerate != card.rate:
            raise PortAudioError("Invalid sample rate")
        self._shape, self._callback, self._userdata = (blocksize, channels), CALLBACK(callback), userdata
        self._thread = threading.Thread(target=self._play, daemon=True)
        self._stopping = threading.Event()
        self.closed = False
        self.library.streams.append(self)

    @property
    def active(self):
        return self._thread.is_alive()

    def start(self):
        self._thread.start()

    def stop(self):
        self.library.answer()
        self._stopping.set()
        if self.active:
            self._thread.join()

    def close(self):
        self.closed = True
        self.library.streams.remove(self)

    def _play(self):
        card, due = self._card, time.monotonic()
        card.thread = threading.get_native_id()
        while card.is_plugged and not self._stopping.wait(due - time.monotonic()):
            block = np.full(self._shape, np.nan, np.float32)
            self._callback(None, block.ctypes.data, len(block), None, 0, self._userdata)
            card.blocks.append(block)
            due += len(block) / card.rate
