"""A real sound server: a private PulseAudio with a null sink, and a recorder on it."""

import ctypes.util
import functools
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.projects import RATE

PACKAGES = "libportaudio2 pulseaudio pulseaudio-utils libasound2-plugins"

_STEREO = ("front-left", "front-right")

# Stands in for the system's whole ALSA configuration, so that no real sound card can be reached.
_ALSA_CONFIGURATION = (
    'pcm.!default {{ type pulse server "{0}" }}\nctl.!default {{ type pulse server "{0}" }}\n'
)


def missing_tools() -> list[str]:
    missing = [tool for tool in ("pulseaudio", "pactl", "parec") if not shutil.which(tool)]
    if not ctypes.util.find_library("portaudio"):
        missing.append("PortAudio")
    if not any(Path("/usr").glob("lib*/**/alsa-lib/libasound_module_pcm_pulse.so")):
        missing.append("ALSA's PulseAudio plug-in")
    return missing


def wait_until(condition: Callable[[], object], what: str, seconds: float = 20) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.01)


class Sink:
    """Stereo at 48 kHz unless told. It is the default device of a process that is given `environment`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._socket = folder / "socket"
        address = f"unix:{self._socket}"
        (folder / "alsa.conf").write_text(_ALSA_CONFIGURATION.format(address))
        (folder / "client.conf").write_text("autospawn = no\n")
        self.environment = {
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            "JACK_NO_START_SERVER": "1",
            "PULSE_CLIENTCONFIG": str(folder / "client.conf"),
            "PULSE_COOKIE": str(folder / "cookie"),
            "PULSE_SERVER": address,
        }

    def start(self, rate: int = RATE, speakers: Sequence[str] = _STEREO) -> None:
        self._format = (
            f"format=float32le rate={rate} channels={len(speakers)} channel_map={','.join(speakers)}"
        )
        self._rate, self._channels = rate, len(speakers)
        self._socket.unlink(missing_ok=True)
        private = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(self._folder))
        self._server = subprocess.Popen(
            [
                "pulseaudio",
                "-n",
                "--daemonize=no",
                "--use-pid-file=no",
                "--exit-idle-time=-1",
                "--disable-shm=yes",
                "--log-level=error",
                f"--load=module-null-sink sink_name=test {self._format} norewinds=1",
                f"--load=module-native-protocol-unix socket={self._socket} auth-anonymous=1",
            ],
            env={"PATH": os.environ["PATH"], **private},
            stderr=subprocess.DEVNULL,
        )
        wait_until(self._socket.exists, "PulseAudio to start")

    def add(self, name: str) -> dict[str, str]:
        """Give the server another sink, and return the environment in which that is the default device."""
        module = ["module-null-sink", f"sink_name={name} {self._format} norewinds=1"]
        for command in ["load-module", *module], ["set-default-sink", "test"]:
            subprocess.check_output(["pactl", *command], env=os.environ | self.environment)
        return self.environment | {"PULSE_SINK": name}

    def signal(self, number: int) -> None:
        self._server.send_signal(number)

    def stop(self) -> None:
        self._server.kill()
        self._server.wait()

    @contextmanager
    def recording(self, name: str = "test") -> Iterator[Callable[[], NDArray[np.float32]]]:
        """Give a function that returns, once the block is over, all that was played within it."""
        path = self._folder / f"{name}.raw"
        channels, frame_bytes = self._channels, 4 * self._channels
        with path.open("wb") as file:
            recorder = self._record(name, 20, file.fileno())
        try:
            wait_until(lambda: path.stat().st_size, "the recording to start")
            yield lambda: np.fromfile(path, "<f4", path.stat().st_size // frame_bytes * channels).reshape(
                -1, channels
            )
            with_tail = path.stat().st_size + self._rate // 4 * frame_bytes
            wait_until(lambda: path.stat().st_size >= with_tail, "the end of the recording")
        finally:
            recorder.terminate()
            recorder.wait()

    @contextmanager
    def listening(self) -> Iterator[Callable[[], bytes]]:
        """Give a function that waits for what is played next. It comes a millisecond at a time."""
        with self._record("test", 1, subprocess.PIPE) as recorder:
            assert recorder.stdout
            try:
                yield functools.partial(os.read, recorder.stdout.fileno(), 1 << 16)
            finally:
                recorder.kill()

    def _record(self, name: str, milliseconds: int, output: int) -> subprocess.Popen[bytes]:
        options = [f"--{word}" for word in self._format.replace("_", "-").split()]
        return subprocess.Popen(
            ["parec", "--raw", f"--latency-msec={milliseconds}", f"--device={name}.monitor", *options],
            stdout=output,
            env=os.environ | self.environment,
        )


@contextmanager
def running_sink() -> Iterator[Sink]:
    # In a folder of its own, as the path of a socket must be short.
    with tempfile.TemporaryDirectory() as folder:
        sink = Sink(Path(folder))
        try:
            sink.start()
            yield sink
        finally:
            sink.stop()
