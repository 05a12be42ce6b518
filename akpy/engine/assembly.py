"""Puts an engine's parts together, starts their threads, and takes them down in order."""

import atexit
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import asdict, astuple

from akpy.engine.catalog import Catalog
from akpy.engine.core import Core
from akpy.engine.director import Director, threshold_gain
from akpy.engine.emitters import Space
from akpy.engine.live import LiveRunner
from akpy.engine.options import DeviceOptions, MixOptions
from akpy.engine.output.device import DeviceOutput
from akpy.engine.output.offline import OfflineOutput
from akpy.engine.output.silent import SilentOutput
from akpy.engine.reloading import Reloader, open_banks
from akpy.mixer.host import MixerHost
from akpy.model.errors import AkError
from akpy.model.interrupts import Uninterrupted
from akpy.model.project import Init

if TYPE_CHECKING:
    from akpy.bank.watcher import Watcher


class Assembly:
    """Held by the engine and its handles, and by no part. When the last lets go, all is shut down."""

    def __init__(
        self,
        folder: Path,
        options: MixOptions,
        on_error: Callable[[AkError], object] | None,
        watcher: "Watcher[Any] | None",
    ) -> None:
        self._folder, self._watcher = folder, watcher
        if watcher:
            weakref.finalize(self, watcher.close)
        edition = watcher.edition if watcher else open_banks(folder)
        catalog = Catalog(folder, edition, options.sample_rate, options.channels)
        self.core = Core(catalog, _make_director(options, catalog.init), options.offline, on_error)
        self.core.options = asdict(options)
        self._shut_down = weakref.finalize(self, _shut_down, self.core)

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Threads and files are started within. A failure ends them at once, as the game may try again."""
        try:
            with Uninterrupted():
                yield
        except BaseException:
            self.close()
            if self._watcher:
                self._watcher.close()
            raise

    def start(self, device: DeviceOptions, allow_studio: bool) -> OfflineOutput | DeviceOutput | SilentOutput:
        """Call it within `starting`."""
        core = self.core
        output = OfflineOutput(core.director) if core.offline else _open_output(core, device)
        if not isinstance(output, OfflineOutput):
            core.runner = LiveRunner(core.director, output, core.queue.warn_if_forgotten)
            # Registered after sounddevice's own handler, so that it runs while PortAudio is still there.
            atexit.register(self._shut_down)
        if self._watcher:
            core.reloader = Reloader(core, self._watcher)
        if allow_studio:
            from akpy.engine.link.server import Link

            core.link = Link(core, self._folder)
        return output

    def close(self) -> None:
        if self.core.is_closed:
            return
        try:
            with Uninterrupted():
                self._shut_down()
                atexit.unregister(self._shut_down)
        finally:
            # Also after a Ctrl-C that has waited, as no `update` is left to run them.
            self.core.run_callbacks()


def _make_director(options: MixOptions, init: Init) -> Director:
    mixer = MixerHost(options.sample_rate, options.channels, options.block_size, options.max_voices)
    mixer.state.threshold = threshold_gain(options.volume_threshold)
    space = Space(mixer, options.axes, options.units_per_metre)
    return Director(mixer, space, init, options.seed, options.offline)


def _open_output(core: Core, options: DeviceOptions) -> DeviceOutput | SilentOutput:
    mixer, (device, latency, audio_core) = core.director.mixer, astuple(options)
    if device == "none":
        return SilentOutput(mixer)
    return DeviceOutput(mixer, device, latency, audio_core, core.report, core.faults.append)


def _shut_down(core: Core) -> None:
    if threading.current_thread().name.startswith("akpy "):
        # The collector has freed a dropped engine in the middle of this thread's work, which must end first.
        threading.Thread(target=_shut_down, args=(core,), name="closing akpy", daemon=False).start()
        return
    core.is_closed = True
    for part in (core.link, core.reloader, core.runner):
        if part:
            part.close()
    core.director.abandon(core.queue.waiting)
    core.loader.close()
    if recorder := core.director.syncs.recorder:
        recorder.close()
    core.catalog.clear()
