"""Lets a tool follow a running engine's capture, whether or not that is written to a file."""

from akpy.capture.writer import Listener
from akpy.engine.capturing.recorder import Recorder
from akpy.engine.core import Core


def start_listening(core: Core, listener: Listener) -> None:
    """Give `listener` a capture that begins with how things stand. It may wait for a slow disk."""
    with core.listening_lock:
        with core.director.lock:
            core.check_open()
            recorder = core.director.syncs.recorder or Recorder(core, None)
        recorder.add_listener(listener)


def stop_listening(core: Core, listener: Listener) -> None:
    with core.listening_lock:
        recorder = core.director.syncs.recorder
        if recorder and recorder.writer.remove_listener(listener):
            recorder.close()
