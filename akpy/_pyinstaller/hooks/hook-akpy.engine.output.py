"""Leaves ALSA's library to the player's Linux. A copy would look for the plug-ins of PulseAudio and PipeWire
where the packager's distribution keeps them.
"""

from PyInstaller.depend import dylib

_excluded = dylib.exclude_list.check_library
dylib.exclude_list.check_library = lambda path: str(path).endswith("libasound.so.2") or _excluded(path)
