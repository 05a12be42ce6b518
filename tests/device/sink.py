"""A real sound server for tests: a private PulseAudio with a null sink, and a recorder on it."""

import ctypes.util
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.rig import RATE

PACKAGES = "libportaudio2 pulseaudio pulseaudio-utils libasound2-plugins"

_STEREO = ("front-left", "front-right")

# Stands in for the system's whole ALSA configuration, so that no real sound card can be reached.
_ALSA_CONFIGURATION = (
    'pcm.!default {{ type pulse server "{0}" }}\nctl.!default {{ type pulse server "{0}" }}\n'
)


def missing_tools():
    missing = [tool for tool in ("pulseaudio", "pactl", "parec") if not shutil.which(tool)]
    if not ctypes.util.find_library("portaudio"):
        missing.append("PortAudio")
    if not any(Path("/usr").glob("lib*/**/alsa-lib/libasound_module_pcm_pulse.so")):
        missing.append("ALSA's PulseAudio plug-in")
    return missing


def wait_until(condition, what, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)


class Sink:
    """Stereo at 48 kHz unless told. It is the default device of a process that is given `environment`."""

    def __init__(self, folder):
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
        self._server = None

    def start(self, rate=RATE, speakers=_STEREO):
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

    def signal(self, number):
        self._server.send_signal(number)

    def stop(self):
        self._server.kill()
        self._server.wait()

    @contextmanager
    def recording(self):
        """Give a function that returns, once the block is over, all that was played within it."""
        path = self._folder / "recording.raw"
        options = ["--device=test.monitor", *(f"--{word}" for word in self._format.replace("_", "-").split())]
        channels, frame_bytes = self._channels, 4 * self._channels
        with path.open("wb") as file:
            recorder = subprocess.Popen(
                ["parec", "--raw", "--latency-msec=20", *options],
                stdout=file,
                env=os.environ | self.environment,
            )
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
