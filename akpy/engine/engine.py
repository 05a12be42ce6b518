"""The engine, as a game sees it."""

import math
import numbers
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from akpy.bank.extensions import ExtensionData, find_extension_data
from akpy.engine import arguments
from akpy.engine.assembly import Assembly
from akpy.engine.callbacks import BeatInfo, CueInfo, EndInfo, MarkerInfo, StartInfo
from akpy.engine.capturing.recorder import Recorder
from akpy.engine.catalog import Name, UnknownNameError
from akpy.engine.externals import Source
from akpy.engine.monitoring.recording import OutputRecording
from akpy.engine.objects import Bus, GameObject
from akpy.engine.options import DeviceOptions, MixOptions
from akpy.engine.output.offline import OfflineOutput
from akpy.engine.placing import Listener, set_positions
from akpy.engine.playing import Playing
from akpy.engine.reloading import open_watcher
from akpy.engine.stats import Stats, stats_of
from akpy.engine.streams.loader import OnLoaded
from akpy.model.errors import AkError
from akpy.model.interrupts import Uninterrupted
from akpy.model.syncs import GroupKind

_MOST_RENDERED_FRAMES = 2**31


class Engine:
    """Plays the banks in the folder `banks`: on a device, or with `offline=True` into arrays.

    With `watch=True` the folder may also be a project, and what plays follows the changes to its files.
    With `allow_studio=True`, the same user's `akpy studio` can attach to it.
    """

    _open_watcher = staticmethod(open_watcher)

    def __init__(
        self,
        banks: str | os.PathLike[str],
        *,
        offline: bool = False,
        seed: int | None = None,
        device: str | int | None = None,
        sample_rate: int = 48_000,
        channels: int = 2,
        block_size: int = 256,
        latency: float = 0.04,
        audio_core: int | None = None,
        max_voices: int = 256,
        axes: str = "y_up",
        units_per_metre: float = 1.0,
        volume_threshold: float = -80.0,
        language: Name | None = None,
        on_error: Callable[[AkError], object] | None = None,
        watch: bool = False,
        capture: str | os.PathLike[str] | None = None,
        allow_studio: bool = False,
    ) -> None:
        self._options = options = MixOptions(
            offline=offline,
            seed=seed,
            sample_rate=sample_rate,
            channels=channels,
            block_size=block_size,
            max_voices=max_voices,
            axes=axes,
            units_per_metre=units_per_metre,
            volume_threshold=volume_threshold,
        )
        device_options = DeviceOptions(device=device, latency=latency, audio_core=audio_core)
        if not isinstance(banks, str | os.PathLike):
            raise AkError(f"banks must be the path of the folder that holds Init.bnk, not {banks!r}")
        if on_error is not None and not callable(on_error):
            raise AkError(f"on_error must be a function of one argument, not {on_error!r}")
        allow_studio = arguments.flag(allow_studio, "allow_studio")
        if not isinstance(capture, str | os.PathLike | None):
            raise AkError(f"capture must be the path of a file to write, not {capture!r}")

        watcher = self._open_watcher(Path(banks)) if watch else None
        self._assembly = assembly = Assembly(Path(banks), options, on_error, watcher)
        self._core = core = assembly.core
        with assembly.starting():
            if capture is not None:
                Recorder(core, Path(capture))
            if language is not None:
                self.set_language(language)
            # Not the engine itself, which would then be freed only by the collector.
            self._default = GameObject(core, "default", assembly)
            self.listener = Listener(core, core.director.space.listener)
            self._output = assembly.start(device_options, allow_studio)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop all sound and free the device. Posts that were playing get their `on_end`."""
        self._assembly.close()

    @property
    def sample_rate(self) -> int:
        """The frames in a second."""
        return self._options.sample_rate

    @property
    def units_per_metre(self) -> float:
        """How many of the game's units make a metre."""
        return self._options.units_per_metre

    @property
    def frame(self) -> int:
        """The first frame of the first block not yet mixed, on which a commit now would take effect."""
        return self._core.director.mixer.state.next_block

    @property
    def studio_address(self) -> str | None:
        """With `allow_studio`, where the studio can attach. It holds the token."""
        return self._core.link.address if self._core.link else None

    @property
    def reloads(self) -> int:
        """How many changes to the watched files have taken effect."""
        return self._core.reloader.count if self._core.reloader else 0

    def load_bank(self, name: Name, *, on_loaded: OnLoaded | None = None) -> None:
        """Read a bank now, or with `on_loaded` in the background. Then its events can be posted."""
        core = self._core
        core.check_open()
        if on_loaded is not None and not callable(on_loaded):
            raise AkError(f"on_loaded must be a function of one argument, not {on_loaded!r}")
        try:
            core.catalog.load(name) if on_loaded is None else core.loader.start(name, on_loaded)
        except UnknownNameError as error:
            core.report(error)
            if on_loaded is not None:
                core.loader.refuse(name, on_loaded, error)

    def set_language(self, language: Name) -> None:
        """Choose the voices of the banks that are loaded from now on."""
        catalog = self._core.catalog
        self._core.check_open()
        catalog.language = self._core.find(catalog.languages, language) or catalog.language
        self._core.record_call("set_language", text=catalog.language or "")

    def unload_bank(self, name: Name) -> None:
        """Queue the stop of all that the bank's events play. They cannot be posted from here on."""
        self._core.check_open()
        try:
            with Uninterrupted():
                self._core.loader.cancel(name)
                if unloaded := self._core.catalog.unload(name):
                    self._core.queue.insist(self._core.director.unload, *unloaded)
        except UnknownNameError as error:
            self._core.report(error)

    def extension_data(self, name: str) -> ExtensionData:
        """Return what the extension `name` stored in these banks."""
        return find_extension_data(self._core.catalog.init, name)

    def game_object(self, name: str = "") -> GameObject:
        """Return a new game object. The name is only a label."""
        self._core.check_open()
        return GameObject(self._core, name, self)

    def bus(self, name: Name) -> Bus:
        """Return a bus's handle, for a player's slider."""
        return Bus(self._core, self._core.find(self._core.catalog.buses, name))

    def post_event(
        self,
        name: Name,
        *,
        at: int | None = None,
        after: Playing | None = None,
        position: Sequence[float] | None = None,
        inputs: Mapping[str, float] | None = None,
        sources: Mapping[str, Source] | None = None,
        on_start: Callable[[StartInfo], object] | None = None,
        on_end: Callable[[EndInfo], object] | None = None,
        on_marker: Callable[[MarkerInfo], object] | None = None,
        on_cue: Callable[[CueInfo], object] | None = None,
        on_beat: Callable[[BeatInfo], object] | None = None,
        on_bar: Callable[[BeatInfo], object] | None = None,
        on_entry: Callable[[BeatInfo], object] | None = None,
        on_exit: Callable[[BeatInfo], object] | None = None,
    ) -> Playing:
        """Post on the engine's default game object. See `GameObject.post_event`."""
        return self._default.post_event(
            name,
            at=at,
            after=after,
            position=position,
            inputs=inputs,
            sources=sources,
            on_start=on_start,
            on_end=on_end,
            on_marker=on_marker,
            on_cue=on_cue,
            on_beat=on_beat,
            on_bar=on_bar,
            on_entry=on_entry,
            on_exit=on_exit,
        )

    def post_trigger(self, name: Name) -> None:
        """Call for the stingers of all music, on whichever game object it plays."""
        self._core.post_trigger(None, name)

    def set_positions(
        self, objects: Sequence[GameObject], positions: ArrayLike, fronts: ArrayLike | None = None
    ) -> None:
        """Move many game objects at once. The arrays have a row of 2 or 3 numbers for each."""
        set_positions(self._core, objects, positions, fronts)

    def set_switch(self, group: Name, value: Name) -> None:
        """Set a switch of the default game object."""
        self._default.set_switch(group, value)

    def set_state(self, group: Name, value: Name) -> None:
        """Set a state, for the whole game."""
        core = self._core
        found = core.find(core.catalog.state_groups, group)
        if found and (chosen := core.find(found[1], value)):
            core.send(core.director.syncs.set_state, found[0].name, chosen)

    def get_state(self, group: Name) -> str:
        """Return the group's value as of the last commit."""
        return self._core.get_group(self._core.director.syncs.game, GroupKind.STATE, group)

    def set_rtpc(self, name: Name, value: float, over: float = 0.0) -> None:
        """Set a parameter's global value, which holds wherever no game object or post has its own."""
        self._core.set_rtpc(self._core.director.syncs.game, name, value, over)

    def get_rtpc(self, name: Name) -> float:
        """Return a parameter's global value now, as of the last commit."""
        return self._core.get_rtpc(self._core.director.syncs.game, name)

    def reset_rtpc(self, name: Name) -> None:
        """Go back to the parameter's default."""
        self._core.reset_rtpc(self._core.director.syncs.game, name)

    def set_time_scale(self, scale: float) -> None:
        """Scale the time step of all graphs: 1 is real time, and less is slow motion."""
        scale = arguments.number(scale, "the time scale", 0, 16)
        self._core.send(self._core.director.stage.graphs.set_time_scale, scale)

    def set_graph_debugging(self, is_on: bool) -> None:
        """Have all graphs, also those that play now, record the values of their nodes, or stop that."""
        self._core.send(self._core.director.stage.graphs.set_debugging, arguments.flag(is_on, "is_on"))

    def stop_all(self, fade: float = 0.0) -> None:
        """Stop every post, and the tails of effects on sounds, over `fade` seconds."""
        self._core.send(self._core.director.stop_all, None, arguments.fade(fade, "fade"))

    def update(self) -> None:
        """Commit the queued commands, to take effect on one sample, and run the callbacks that are due."""
        self._core.update()

    def pause_updates(self) -> None:
        """Commit what is queued, and hold all further commands. Sound plays on. Pauses nest."""
        self._core.check_open()
        self._core.queue.pause()
        self._core.record_call("pause_updates")

    def resume_updates(self) -> None:
        """End a pause. The last one commits all that was held."""
        self._core.check_open()
        self._core.record_call("resume_updates")
        self._core.queue.resume()

    @property
    def updates_paused(self) -> bool:
        """Whether a `pause_updates()` has yet to be resumed."""
        return self._core.queue.pauses > 0

    def suspend(self) -> None:
        """Fade out, stop time and free the device, as when the game loses focus. Commands wait."""
        self._core.check_open()
        self._core.queue.set_suspended(True, self._output.suspend)
        self._core.record_call("suspend")

    def wake(self) -> None:
        """Fade in, and go on from where `suspend()` stopped. One wake ends any number of those."""
        self._core.check_open()
        self._core.queue.set_suspended(False, self._output.wake)
        self._core.record_call("wake")

    def render(self, frames: int) -> NDArray[np.float32]:
        """Return the next frames of an offline engine, with shape (frames, channels). Commits nothing."""
        core = self._core
        if core.is_closed or not isinstance(self._output, OfflineOutput):
            core.check_open()
            raise AkError("render() is for an engine made with offline=True; this one plays by itself")
        if type(frames) is not int or not 0 <= frames <= _MOST_RENDERED_FRAMES:
            frames = arguments.whole_number(frames, "the count of frames", 0, _MOST_RENDERED_FRAMES)
        since = self.frame if core.queue.waiting else None
        samples = np.empty((frames, self._options.channels), np.float32)
        self._output.render(samples)
        if since is not None:
            core.queue.warn_if_forgotten(since)
        return samples

    def note(
        self, channel: str, value: float | None = None, /, *, at: int | None = None, **fields: object
    ) -> None:
        """Write a record of the game's own into the capture, if there is one: now, or for the frame `at`."""
        if recorder := self._core.director.syncs.recorder:
            number = float(value) if isinstance(value, numbers.Real | np.bool_) else math.nan
            if value is not None and math.isnan(number):
                fields["value"] = value
            recorder.note(str(channel), number, None if at is None else arguments.frame(at), fields)

    def record_output(self, path: str | os.PathLike[str]) -> OutputRecording:
        """Write the mix from now on to a .wav or .flac file, until the result or the engine is closed."""
        self._core.check_open()
        if not isinstance(path, str | os.PathLike):
            raise AkError(f"path must be the name of a .wav or .flac file, not {path!r}")
        return OutputRecording(self._core.director.monitor.record(path))

    def stats(self) -> Stats:
        """Return the present counts of voices, memory and faults."""
        return stats_of(self._core)
