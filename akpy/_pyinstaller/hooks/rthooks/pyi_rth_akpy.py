"""Runs as a frozen game starts. sounddevice looks for PortAudio with `find_library`, which on Linux knows
only what is installed, and so misses the game's own copy.
"""


def _find_own_portaudio() -> None:
    import ctypes.util
    import sys
    from pathlib import Path

    own, find = Path(sys.prefix, "libportaudio.so.2"), ctypes.util.find_library
    if own.exists():
        ctypes.util.find_library = lambda name: str(own) if name == "portaudio" else find(name)


_find_own_portaudio()
del _find_own_portaudio
