"""Renders a captured run again: turn by turn as it was, or only its calls against other banks."""

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.bank.editions import holds_banks
from akpy.capture.reader import Capture
from akpy.engine.capturing.banks import digest_of
from akpy.engine.capturing.recorder import this_build
from akpy.engine.director import Director
from akpy.engine.engine import Engine
from akpy.engine.streams.feeder import OFFLINE_FRAMES
from akpy.mixer.protocol import Report
from akpy.model.errors import AkError
from akpy.profiler.replay_calls import Caller

Samples = NDArray[np.float32]

_OPTIONS = (
    "seed",
    "sample_rate",
    "channels",
    "block_size",
    "max_voices",
    "axes",
    "units_per_metre",
    "volume_threshold",
)

#: In the last moments of a capture that is cut off, the mixer may have run commands that it does not hold.
_UNSURE_SECONDS = 0.1

#: More than any device's latency. Music is planned up to the lead, so a false one must not be vast.
_LONGEST_LEAD_FRAMES = 2**20


class Replay:
    """`banks` is by default the captured folder. With other banks or a `capture_to`, it is `calls_only`."""

    def __init__(
        self,
        capture: Capture,
        banks: str | os.PathLike[str] | None = None,
        *,
        calls_only: bool = False,
        capture_to: str | os.PathLike[str] | None = None,
    ) -> None:
        header = capture.header
        if header.get("is_joined"):
            raise AkError(
                f"{capture.source} began while the game ran; to replay, use Engine(..., capture=PATH)"
            )
        if not header["options"].keys() >= set(_OPTIONS):
            raise AkError(f"{capture.source} lacks the engine's options, so it cannot be replayed")
        self._capture, self._capture_to = capture, capture_to
        self._banks = Path(str(header.get("banks")) if banks is None else banks)
        if not self._banks.is_dir():
            raise AkError(f"the banks {self._banks} are not there; name the folder that holds them now")
        if capture_to is not None and Path(capture_to).resolve() == Path(capture.source).resolve():
            raise AkError(f"{capture_to} is the capture that is replayed; give the new one another name")
        self.sample_rate, self.channels = capture.sample_rate, header["options"]["channels"]
        self.calls_only = calls_only or capture_to is not None
        #: Why the samples may differ from those of the run. Rendering may add to it.
        self.doubts: list[str] = []
        #: What was skipped, once for each name.
        self.warnings: list[str] = []
        self._turns, self._due, self.frames = _schedule(capture)
        self._find_doubts()

    def render(self) -> Iterator[Samples]:
        """Yield all `frames`, in pieces of the shape (frames, channels)."""
        options = {name: self._capture.header["options"][name] for name in _OPTIONS}
        is_project = not holds_banks(self._banks) and any(self._banks.rglob("*.ak"))
        with Engine(
            self._banks, offline=True, watch=is_project, capture=self._capture_to, **options
        ) as engine:
            core = engine._core
            director, caller = core.director, Caller(self._capture, engine, self.warnings)
            if self._capture_to is not None:
                for row in self._capture.rows("channel"):
                    value = None if np.isnan(row["value"]) else row["value"]
                    engine.note(row["channel"], value, at=row["frame"], **(row["details"] or {}))
            double = None if self.calls_only else _Double(director, self._capture)
            for number, turn in enumerate(self._capture.resolve("turn", self._turns)):
                if not self._capture.is_whole and self._due[number] >= self.frames:
                    # These have read notices of blocks that are not mixed here.
                    break
                if not (double or turn["commands"]):
                    continue
                yield from _mix_until(director, double, min(int(self._due[number]), self.frames))
                caller.prepare(number, turn["frame"])
                if not double:
                    director.direct(caller.commands())
                elif not double.take_turn(turn, caller):
                    double.give_up()
                    double, self.calls_only = None, True
                    seconds = turn["frame"] / self.sample_rate
                    self.doubts.append(
                        f"at {seconds:.1f} s it went another way, and from there only calls were replayed"
                    )
                director.due.clear()
                while core.faults:
                    caller.warn(str(core.faults.popleft()))
            yield from _mix_until(director, double, self.frames)

    def _find_doubts(self) -> None:
        capture, doubts = self._capture, self.doubts
        banks = capture.rows("bank")
        loads = {(row["bank"], row["digest"]) for row in banks if row["change"] == "loaded"}
        changed = sorted(
            {name for name, digest in loads if digest and digest != digest_of(self._banks, name)}
        )
        if changed:
            doubts.append(
                f"these banks are not the captured ones: {', '.join(changed)}; only the calls are replayed"
            )
        elif reload := next((row for row in banks if row["change"] == "reloaded"), None):
            seconds = reload["frame"] / self.sample_rate
            doubts.append(f"there was a hot reload at {seconds:.1f} s; only the calls are replayed")
        self.calls_only |= bool(doubts)
        if not all(digest for _, digest in loads):
            doubts.append("the run watched a project, which may have changed since")
        for key, own in this_build().items():
            if (other := capture.header.get(key)) != own:
                doubts.append(f"the {key} was {other}, and is now {own}")
        status = capture.table("status")
        starved = [
            *capture.table("stream", change="starved")["frame"][:1],
            *status["frame"][status["starved"] > 0][:1],
        ]
        if starved:
            doubts.append(
                f"a stream starved by {min(starved) / self.sample_rate:.1f} s, and offline none does"
            )
        if capture.fault:
            doubts.append(capture.fault)


def _schedule(capture: Capture) -> tuple[NDArray[Any], NDArray[np.int64], int]:
    """Return the turns that took effect, the frame before which each is to be taken, and the last frame.

    A turn reads nothing but what was recorded, so it can wait until its batch, or the next one, is due.
    """
    turns, applied = capture.table("turn"), capture.table("batch")["frame"]
    frames = capture.frames
    if not capture.is_whole:
        frames = max(frames - round(_UNSURE_SECONDS * capture.sample_rate), 0)
    if len(lost := np.flatnonzero(turns["batch"] >= len(applied))):
        frames = frames if capture.is_whole else min(frames, int(turns["frame"][lost[0]]))
        turns = turns[: lost[0]]
    due, has_batch = np.full(len(turns), frames, np.int64), turns["batch"] >= 0
    due[has_batch] = applied[turns["batch"][has_batch]]
    return turns, np.minimum.accumulate(due[::-1])[::-1], frames


class _Double:
    """Has the director see what the captured one saw: in each turn the same notices and readings."""

    def __init__(self, director: Director, capture: Capture) -> None:
        self._director, self._mixer = director, director.mixer
        self._readings = capture.table("reading")["value"]
        self._was_offline = capture.header["options"].get("offline")
        self._notices: deque[tuple[int, int, int, float]] = deque()
        self._read = self._last_reading = 0

    def take_turn(self, turn: dict[str, Any], caller: Caller) -> bool:
        """Return whether it went as it had."""
        director, syncs = self._director, self._director.syncs
        if turn["only_commits"]:
            self._run_batch()
            return True
        is_same = len(self._notices) >= turn["notices"]
        director.stage.alarm_lead = min(max(turn["lead"], 0), _LONGEST_LEAD_FRAMES)
        self._last_reading = min(self._read + turn["readings"], len(self._readings))
        syncs.peek = self._peek
        now = min(max(turn["frame"], 0), self._mixer.state.next_block)
        director.take_turn(now, self._take(turn["notices"]), caller.commands())
        self._run_batch()
        is_same &= len(self._notices) >= turn["late_notices"]
        if self._was_offline:
            director.read_notices(self._take(turn["late_notices"]))
        syncs.peek = float
        return is_same and self._read == self._last_reading

    def give_up(self) -> None:
        director = self._director
        director.stage.alarm_lead = self._mixer.state.block_size
        director.syncs.now = self._mixer.state.next_block
        director.read_notices(self._take(len(self._notices)))
        director.direct()

    def mix(self, samples: Samples) -> None:
        # What an offline turn has left staged must wait for its batch.
        if not self._mixer.has_staged:
            self._director.supply()
            self._run_batch()
        self._mixer.library.render(self._mixer.address, samples.ctypes.data, len(samples), 0)
        self._collect()

    def _run_batch(self) -> None:
        self._mixer.commit()
        self._collect()

    def _collect(self) -> None:
        mixer, read = self._mixer, -1
        while read != mixer.notices_read:
            read = mixer.notices_read
            mixer.drain()
            self._notices += [
                each for each in mixer.notices() if each[0] not in (Report.APPLIED, Report.MARKER)
            ]

    def _take(self, count: int) -> list[tuple[int, int, int, float]]:
        return [self._notices.popleft() for _ in range(min(count, len(self._notices)))]

    def _peek(self, value: float) -> float:
        self._read += 1
        return float(self._readings[self._read - 1] if self._read <= self._last_reading else value)


def _mix_until(director: Director, double: _Double | None, frame: int) -> Iterator[Samples]:
    state = director.mixer.state
    most = max(OFFLINE_FRAMES // state.block_size, 1) * state.block_size
    while (frames := min(frame - (state.next_block - state.unread), most)) > 0:
        samples = np.empty((frames, state.channels), np.float32)
        double.mix(samples) if double else director.render(samples)
        yield samples
