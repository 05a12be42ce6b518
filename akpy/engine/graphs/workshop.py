"""What all graphs of an engine share: notes, messages, surroundings, time scale, and the way to post."""

from __future__ import annotations

from collections import deque
from ctypes import addressof
from typing import TYPE_CHECKING

from akpy.engine.catalog import LoadedEvent
from akpy.engine.graphs.lineage import Lineage
from akpy.engine.graphs.surroundings import Surroundings
from akpy.engine.instances import Instance
from akpy.engine.paths import LoadedBank
from akpy.engine.values import Value
from akpy.graph.recording import Recording
from akpy.mixer import runs
from akpy.mixer.host import MixerHost
from akpy.mixer.protocol import Op
from akpy.model.errors import AkError

if TYPE_CHECKING:
    from akpy.engine.graphs.wiring import Wiring

_SPARE_NOTES = 256


class Workshop:
    def __init__(self, mixer: MixerHost, faults: deque[AkError]) -> None:
        self._mixer, self._faults = mixer, faults
        self.surroundings = Surroundings(mixer)
        self._time_scale = Value(1.0)
        self._record = runs.Workshop(addressof(self._time_scale.cell))
        self._topics: dict[str, runs.Topic] = {}
        self._wirings: dict[Wiring, None] = {}
        self._reported: set[str] = set()
        self._is_debugging = False
        self._watched_key: str | None = None
        #: The playing ID, the graph's key and the recording.
        self.watched: deque[tuple[int, str, Recording]] = deque(maxlen=8)
        self._expected_notes = 0
        #: The notes that the mixer has. It needs a voice for each, beside those of all other sounds.
        self.notes = 0
        #: What graphs and segments have posted, with its frame, for the director to run.
        self.posts: list[tuple[Instance, int]] = []

    def adopt(self, wiring: Wiring, earlier: Wiring | None) -> None:
        if not self._wirings:
            self._mixer.patch(self._mixer.state, graphs=addressof(self._record))
        if earlier:
            self.forget(earlier)
        self._wirings[wiring] = None
        self._expected_notes += wiring.expected_notes
        # Now, as a reload may start voices as soon as its command runs.
        self.reserve()
        if self._is_debugged(wiring):
            wiring.set_debugging(True)
            self._keep_if_watched(wiring)

    def forget(self, wiring: Wiring) -> None:
        if wiring in self._wirings:
            del self._wirings[wiring]
            self._expected_notes -= wiring.expected_notes

    def reserve(self) -> None:
        """Stage more notes before they can run out."""
        wanted = self._expected_notes + 2 * self._record.notes_in_use
        if wanted and wanted + _SPARE_NOTES > self.notes:
            count = max(wanted + 2 * _SPARE_NOTES - self.notes, self.notes // 2)
            self.notes += count
            first, last = self._mixer.free_list(runs.Note, count)
            self._mixer.send(Op.ADD_NOTES, runs.Note.from_address(last), first)

    def topic(self, message: str) -> int:
        return addressof(self._topics.setdefault(message.lower(), runs.Topic()))

    def post(
        self, source: Instance, name: str, bank: LoadedBank, event: str, frame: int, kind: str = "graph"
    ) -> None:
        """Post on the game object of `source`, unless its graphs or segments have run away."""
        source.lineage = source.lineage or Lineage.founded_by(source.id, frame)
        lineage = source.lineage.child_at(frame, self._mixer.state.sample_rate)
        if lineage is None:
            self.report(f"{kind} `{name}`: it posts `{event}` without end, so some of its posts are dropped")
            return
        loaded = LoadedEvent(bank.events[event], bank)
        instance = Instance(lineage.playing_id, loaded, source.game_object, None, None, None)
        instance.place, instance.sources, instance.lineage = source.place, source.sources, lineage
        lineage.family.members.append(instance)
        self.posts.append((instance, frame))

    def report(self, message: str) -> None:
        if message not in self._reported:
            self._reported.add(message)
            self._faults.append(AkError(message))

    # Commands.

    def set_time_scale(self, scale: float) -> None:
        self._time_scale.glide(self._mixer, scale, 0, 0, 0)

    def set_debugging(self, is_on: bool) -> None:
        self._choose(is_on, self._watched_key)

    def watch(self, key: str | None) -> None:
        """Debug this one graph for the studio, and keep its latest recordings in `watched`."""
        self.watched.clear()
        self._choose(self._is_debugging, key)

    def _choose(self, is_debugging: bool, watched_key: str | None) -> None:
        before = list(map(self._is_debugged, self._wirings))
        self._is_debugging, self._watched_key = is_debugging, watched_key
        for wiring, was_on in zip(self._wirings, before, strict=True):
            if was_on != self._is_debugged(wiring):
                wiring.set_debugging(not was_on)
            self._keep_if_watched(wiring)

    def _is_debugged(self, wiring: Wiring) -> bool:
        return self._is_debugging or wiring.program.graph.key == self._watched_key

    def _keep_if_watched(self, wiring: Wiring) -> None:
        key = wiring.program.graph.key
        if key == self._watched_key and wiring.recording:
            self.watched.append((wiring._track.instance.id, key, wiring.recording))
