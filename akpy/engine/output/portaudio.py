"""Plays the mixer on a device. PortAudio calls the compiled callback directly, without the GIL.

This is the only module that uses sounddevice, whose entry for C callbacks is private.
"""

import atexit
import ctypes
import gc
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from akpy.engine.output.choice import Device, DeviceError, channel_order, choose, listing
from akpy.mixer.host import MixerHost
from akpy.mixer.port import PortHost

CONNECT_A_DEVICE = "Connect one, or start the sound server" + (
    "; PulseAudio and PipeWire also need their ALSA plug-in (`libasound2-plugins` or `pipewire-alsa`)."
    if sys.platform == "linux"
    else "."
)

#: A device that asks for no sound for this long has hung. Wireless ones can take seconds to wake.
HUNG_SECONDS = 4.0
#: A longer gap between two looks at the device means that this process did not run.
_LONGEST_GAP_SECONDS = 0.1
#: A device that has played for this long has come to stay.
_STEADY_SECONDS = 0.5
_COMMON_RATES = (48_000, 44_100)


def import_sounddevice() -> Any:
    try:
        import sounddevice
    except Exception as error:  # OSError without the library, and PortAudio's own errors as it starts
        cure = (
            "Install it: `sudo apt install libportaudio2`, `sudo dnf install portaudio` or the like."
            if sys.platform == "linux"
            else "It comes with sounddevice: `pip install --force-reinstall sounddevice`."
        )
        raise DeviceError(f"PortAudio cannot be loaded ({error}). {cure}") from None
    return sounddevice


def is_loaded() -> bool:
    return sys.modules.get("sounddevice") is not None


def version() -> str:
    return str(import_sounddevice().get_portaudio_version()[1]).partition(",")[0].removeprefix("PortAudio ")


def output_devices() -> list[Device]:
    sounddevice = import_sounddevice()
    return [
        Device(
            found["index"],
            found["name"],
            sounddevice.query_hostapis(found["hostapi"])["name"],
            found["max_output_channels"],
            found["default_samplerate"],
            found["index"] == sounddevice.default.device["output"],
        )
        for found in sounddevice.query_devices()
        if found["max_output_channels"]
    ]


def fault_of(device: Device) -> str | None:
    """Say why `device` would refuse an engine's default format, if it would."""
    sounddevice = import_sounddevice()
    fault = None
    for rate in _rates(device, _COMMON_RATES[0]):
        try:
            sounddevice.check_output_settings(
                device.number, channels=2, dtype="float32", samplerate=rate, extra_settings=_settings(device)
            )
        except sounddevice.PortAudioError as error:
            fault = fault or str(error)
        else:
            return None
    return fault


@contextmanager
def thread_admitted() -> Iterator[None]:
    """WASAPI and DirectSound need COM, which PortAudio starts only on the thread that starts PortAudio."""
    if sys.platform == "win32":
        com = ctypes.WinDLL("ole32")
        com.CoInitialize(None)
        try:
            yield
        finally:
            com.CoUninitialize()
    else:
        yield


def abandon(stream: "Stream | None") -> None:
    """Let the process end although a call into PortAudio has not returned."""
    sounddevice = import_sounddevice()
    # At exit sounddevice would wait for the same device, and then unload PortAudio under its thread.
    atexit.unregister(sounddevice._exit_handler)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object((sounddevice._lib, stream and stream.port)))


class _Library:
    """What all engines share. PortAudio lists its devices as it starts, and a restart closes every stream."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.open_streams = 0
        self._listed: Any = None
        self._census_without_streams = 0

    def fresh_devices(self, sounddevice: Any) -> list[Device]:
        if self._listed is sounddevice and not self.open_streams and not self._game_has_streams(sounddevice):
            try:
                while sounddevice._initialized:
                    sounddevice._terminate()
                sounddevice._initialize()
            except sounddevice.PortAudioError as error:
                raise DeviceError(f"PortAudio cannot start ({error}). {CONNECT_A_DEVICE}") from None
        self._listed = sounddevice
        return output_devices()

    def _game_has_streams(self, sounddevice: Any) -> bool:
        """Whether the game has a stream of its own open, as for a microphone. sounddevice keeps no list."""
        kinds = [sounddevice._StreamBase]
        for kind in kinds:
            kinds += kind.__subclasses__()
        # Each instance refers to its class, so the heap need only be searched once this count has changed.
        census = sum(map(sys.getrefcount, kinds[1:]))
        if census == self._census_without_streams:
            return False
        streams = [found for found in gc.get_referrers(*kinds[1:]) if type(found) in kinds]
        if not streams:
            self._census_without_streams = census
        return any(not stream.closed for stream in streams)


_library = _Library()


class Stream:
    """A running stream on the device that `wanted` names. It is silent until its port is attached."""

    def __init__(self, mixer: MixerHost, wanted: str | int | None, latency: float) -> None:
        self._sounddevice = sounddevice = import_sounddevice()
        self._state = state = mixer.state
        with _library.lock:
            devices = _library.fresh_devices(sounddevice)
            if not devices:
                raise DeviceError(
                    f"there is no audio output device. {CONNECT_A_DEVICE} `akpy doctor` shows what was found."
                )
            self.device = choose(devices, wanted)
            if fault := self._start_at_any_rate(mixer, latency):
                raise DeviceError(
                    f"cannot open the device {self.device.name!r} with {state.channels} channels ({fault}). "
                    f"Choose other channels, or one of the devices {listing(devices)}."
                )
            _library.open_streams += 1
        self._last_look = time.monotonic(), 0
        self._idle_seconds = 0.0

    @property
    def is_steady(self) -> bool:
        return self.port.state.calls * self._state.block_size > _STEADY_SECONDS * self._state.sample_rate

    @property
    def has_faded_out(self) -> bool:
        """Whether the fade has been heard. Some hosts drop what they hold when they are stopped."""
        port, state = self.port.state, self._state
        return port.silent_frames > port.taps + 2 * state.block_size + 2 * self.latency * state.sample_rate

    def is_alive(self) -> bool:
        """Say whether the device has neither gone nor hung. Call it several times a second."""
        (then, old_calls), now, calls = self._last_look, time.monotonic(), self.port.state.calls
        self._last_look = now, calls
        gap = min(now - then, _LONGEST_GAP_SECONDS)
        self._idle_seconds = self._idle_seconds + gap if calls == old_calls else 0.0
        try:
            return bool(self._stream.active) and self._idle_seconds <= HUNG_SECONDS + self.latency
        except self._sounddevice.PortAudioError:
            return False

    def close(self) -> None:
        """This does not return for as long as the device hangs."""
        self._stream.stop()
        with _library.lock:
            self._stream.close()
            _library.open_streams -= 1

    def _start_at_any_rate(self, mixer: MixerHost, latency: float) -> str | None:
        """Return why the device refused the first rate, if it refused them all."""
        fault = None
        for rate in _rates(self.device, mixer.state.sample_rate):
            try:
                self._start(mixer, rate, latency)
            except self._sounddevice.PortAudioError as error:
                fault = fault or str(error)
            else:
                return None
        return fault

    def _start(self, mixer: MixerHost, rate: float, latency: float) -> None:
        state = mixer.state
        self.port = PortHost(mixer, rate, channel_order(self.device, state.channels))
        self._stream = self._sounddevice._StreamBase(
            "output",
            samplerate=rate,
            blocksize=max(round(state.block_size * rate / state.sample_rate), 1),
            device=self.device.number,
            channels=state.channels,
            dtype="float32",
            latency=latency,
            extra_settings=_settings(self.device),
            callback=mixer.library.callback,
            userdata=self._sounddevice._ffi.cast("void *", self.port.address),
            wrap_callback=None,
        )
        self.latency = float(self._stream.latency)
        self.port.state.patience = max(self.latency, latency) + 2 * state.block_size / state.sample_rate
        try:
            self._stream.start()
        except BaseException:
            self._stream.close()
            raise


def _settings(device: Device) -> Any:
    """Without this WASAPI takes only the system's own count of channels: no stereo on a 7.1 headset."""
    return import_sounddevice().WasapiSettings(auto_convert=True) if "WASAPI" in device.host else None


def _rates(device: Device, wanted: float) -> list[float]:
    """Return the rates to try, best first."""
    return [rate for rate in dict.fromkeys((wanted, device.sample_rate, *_COMMON_RATES)) if rate > 0]
