"""Performs what `akpy play` was asked for, on a device or into a file."""

import math
import secrets
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NoReturn

import click
import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from akpy.bank.editions import Folder
from akpy.cli.material import load_event
from akpy.cli.wavfile import write_wav
from akpy.engine.callbacks import EndInfo, StartInfo
from akpy.engine.catalog import Names
from akpy.engine.engine import Engine
from akpy.engine.output.choice import DeviceError
from akpy.model.errors import AkError
from akpy.model.project import Init

_RATE = 48_000
_CHANNELS = 2

#: What still sounds this long after its last post counts as endless.
_LONGEST_SECONDS = 600
#: For an endless sound, a file and a sweep run this long after the last post.
_ENDLESS_SECONDS = 10
_MOST_REHEARSALS = 8
#: A tail has ended after a silence longer than any delay, or else when the longest reverb would have.
_GAP_SECONDS, _TAIL_SECONDS = 6, 60

#: A post is committed this many frames early. Any sooner, and it would read its switches too soon.
_LEAD = 2048
#: Offline, at most this many times `_LEAD` is rendered in one go.
_MOST_STEPS = 32
_NEVER = 2**62
_POLL_SECONDS = 0.005
#: A glide too short to have frames. With no glide at all, the parameter's own smoothing would apply.
_AT_ONCE = 1e-9


@frozen
class Audition:
    banks: Path
    name: str
    switches: Mapping[str, str]
    states: Mapping[str, str]
    parameters: Mapping[str, tuple[float, float]]  # the first and the last value
    inputs: Mapping[str, float]
    repeat: int
    every: float
    capture: Path | None = None
    #: All takes share it, so that a rehearsal draws what the performance will.
    seed: int = field(factory=lambda: secrets.randbits(63))

    @property
    def sweeps(self) -> bool:
        return any(first != last for first, last in self.parameters.values())

    @property
    def last_post(self) -> float:
        return (self.repeat - 1) * self.every


class _Take:
    """One run through an audition. Its frames count from the first post."""

    def __init__(self, audition: Audition, engine: Engine, offline: bool, sweep_seconds: float) -> None:
        self._audition, self._engine = audition, engine
        self._posts = 0
        self._ends: list[EndInfo] = []
        self._has_started = False
        init = Folder(audition.banks).init
        self._event = load_event(engine, init, audition.name)
        settled = engine.frame + math.ceil(_set_up(engine, init, audition) * _RATE)
        while engine.frame < settled:
            if offline:
                engine.render(_LEAD)
            else:
                engine.update()
                time.sleep(_POLL_SECONDS)
        for name, (_, last) in audition.parameters.items():
            engine.set_rtpc(name, last, over=sweep_seconds)
        self._start = engine.frame + (0 if offline else _LEAD)

    @property
    def frame(self) -> int:
        return self._engine.frame - self._start

    @property
    def end(self) -> int | None:
        """The frame at which the last sound ended, once all have."""
        if len(self._ends) < self._audition.repeat:
            return None
        return max(end.frame for end in self._ends) - self._start

    def update(self) -> int:
        """Post what is due, and return the frames that may pass before the next call."""
        while self._next_post - self.frame <= _LEAD:
            at = self._start + round(self._next_post)
            self._engine.post_event(
                self._event,
                at=at,
                inputs=self._audition.inputs,
                on_start=self._started,
                on_end=self._ends.append,
            )
            self._posts += 1
        self._engine.update()
        # Whole blocks, so that nothing is mixed that has not been handed out.
        return int(min((self._next_post - self.frame) // _LEAD, _MOST_STEPS)) * _LEAD

    def explain_silence(self) -> None:
        if self.end is not None and not self._has_started:
            click.echo(f"{self._audition.name} started no sound; it may need a --switch, --state or --rtpc.")

    def _started(self, info: StartInfo) -> None:
        self._has_started = True

    @property
    def _next_post(self) -> float:
        return self._posts * self._audition.every * _RATE if self._posts < self._audition.repeat else _NEVER


def play_live(audition: Audition, seconds: float | None, device: str | int | None) -> None:
    length = seconds or (_rehearse(audition) if audition.sweeps else None)
    length = length or audition.last_post + _ENDLESS_SECONDS
    last = (seconds or math.inf) * _RATE
    try:
        with _open(audition, offline=False, device=device, capture=audition.capture) as engine:
            take = _Take(audition, engine, False, length)
            click.echo(f"Playing {audition.name}. Ctrl-C stops it.")
            while take.end is None and take.frame < last:
                take.update()
                time.sleep(_POLL_SECONDS)
            if take.end is not None:
                last = min(last, _frames_with_tail(audition, length))
            while take.frame < last:
                take.update()
                time.sleep(_POLL_SECONDS)
            take.explain_silence()
    except DeviceError as error:
        raise AkError(f"{error.problem} To write a file instead, add --out FILE.wav.") from None
    except KeyboardInterrupt:
        click.echo("Stopped.")


def play_to_file(audition: Audition, seconds: float | None, out: Path) -> None:
    length = seconds or _rehearse(audition)
    if length is None:
        length = seconds = audition.last_post + _ENDLESS_SECONDS
        click.echo(f"{audition.name} plays on and on; use --seconds for more or less than {seconds:g} s.")
    with _open(audition, offline=True, capture=audition.capture) as engine:
        take = _Take(audition, engine, True, length)
        blocks = _until_over(engine, take) if seconds is None else _first(engine, take, seconds)
        frames = write_wav(out, blocks, _RATE, _CHANNELS)
        clipped = engine.stats().clipped
        take.explain_silence()
    click.echo(f"wrote {out} ({frames / _RATE:.2f} s)")
    if clipped:
        click.echo(f"warning: {clipped:,} samples are beyond full scale; lower a volume", err=True)


def _open(
    audition: Audition, offline: bool, device: str | int | None = None, capture: Path | None = None
) -> Engine:
    return Engine(
        audition.banks,
        offline=offline,
        device=device,
        seed=audition.seed,
        sample_rate=_RATE,
        on_error=_raise,
        capture=capture,
    )


def _raise(error: AkError) -> NoReturn:
    """Without this a lost device would only be logged."""
    raise error


def _set_up(engine: Engine, init: Init, audition: Audition) -> float:
    """Set the game syncs, and return the seconds that the states need to get there."""
    for group, value in audition.switches.items():
        engine.set_switch(group, value)
    for name, (first, last) in audition.parameters.items():
        parameter = Names("parameter", ((known.name, known) for known in init.parameters))[name]
        if min(first, last) < parameter.minimum or max(first, last) > parameter.maximum:
            raise AkError(f"keep {name!r} within its range, {parameter.minimum:g}..{parameter.maximum:g}")
        engine.set_rtpc(name, first, over=_AT_ONCE)
    for group, value in audition.states.items():
        engine.set_state(group, value)
    engine.update()
    changes = ((group, group.values[0], engine.get_state(group.name)) for group in init.state_groups)
    return max((group.transition_seconds(old, new) for group, old, new in changes if old != new), default=0)


def _rehearse(audition: Audition) -> float | None:
    """Return the seconds that the audition lasts, or None if it is endless.

    A sweep is spread over that time and can change it, as through pitch, so this closes in on it.
    """
    limit = (audition.last_post + _LONGEST_SECONDS) * _RATE
    seconds = audition.last_post + _ENDLESS_SECONDS
    for _ in range(_MOST_REHEARSALS if audition.sweeps else 1):
        with _open(audition, offline=True) as engine:
            take = _Take(audition, engine, True, seconds)
            while take.end is None:
                if take.frame > limit:
                    return None
                engine.render(take.update())
        guess, seconds = seconds, take.end / _RATE
        if math.isclose(guess, seconds, rel_tol=1e-3):
            break
    return seconds


def _first(engine: Engine, take: _Take, seconds: float) -> Iterator[NDArray[np.float32]]:
    left = round(seconds * _RATE)
    while left:
        block = engine.render(min(take.update(), left))
        left -= len(block)
        yield block


def _frames_with_tail(audition: Audition, sweep_seconds: float) -> int:
    """What goes to a device cannot be looked at, so the same take is rendered again."""
    with _open(audition, offline=True) as engine:
        return sum(map(len, _until_over(engine, _Take(audition, engine, True, sweep_seconds))))


def _until_over(engine: Engine, take: _Take) -> Iterator[NDArray[np.float32]]:
    """Yield all up to the end, and past it for as long as a filter or an effect rings."""
    written = rendered = 0
    while take.end is None or rendered < min(
        written + _GAP_SECONDS * _RATE, take.end + _TAIL_SECONDS * _RATE
    ):
        block = engine.render(take.update())
        engine.update()
        sounding = np.flatnonzero(block.any(axis=1))
        before_end = len(block) if take.end is None else take.end - rendered
        kept = max(before_end, int(sounding[-1]) + 1 if len(sounding) else 0)
        if kept:
            yield np.pad(block[:kept], ((rendered - written, 0), (0, 0)))
            written = rendered + kept
        rendered += len(block)
