"""Builds a chain of effects for the mixer: its knobs, and all the memory that it will use."""

import functools
import math
import weakref
from collections.abc import Sequence
from ctypes import addressof
from typing import Any

import numpy as np

from akpy.engine.properties import NEUTRAL, Node, curve_of
from akpy.engine.scopes import Scope
from akpy.engine.syncs import Syncs
from akpy.engine.values import Value
from akpy.mixer import chains
from akpy.mixer.chains import SHIFTER_SLACK, TANK_LINES, Kind
from akpy.mixer.levels import Level, Term
from akpy.mixer.state import SLICE
from akpy.model.curves import Point
from akpy.model.effects import BYPASS, BYPASS_SPEC, KNOBS, MODES, Effect, EffectKind, Knob, KnobSpec, Unit
from akpy.model.events import Target
from akpy.model.modulators import ModulatorScope

#: A reverb's lines at its default size: the shortest and the longest, and each input's diffusers.
_TANK_SECONDS = 0.021, 0.089
_DIFFUSER_SECONDS = (0.00477, 0.00359, 0.01273, 0.00931), (0.00503, 0.00337, 0.01193, 0.00997)


class Chain:
    """`owner` declares the effects, and `speakers` are the channels that they run on."""

    def __init__(
        self, syncs: Syncs, scope: Scope, owner: Target, effects: Sequence[Effect], speakers: Sequence[str]
    ) -> None:
        self._syncs, self._scope, self._channels = syncs, scope, len(speakers)
        #: What it was made from. A voice that runs on into a sound with the same keeps the chain.
        self.design = owner, effects, speakers
        self._memory: list[object] = []
        self._reach = 0
        table = (chains.Effect * len(effects))(*(self._effect(owner, effect) for effect in effects))
        self._memory.append(table)
        low_frequency = speakers.index("LFE") if "LFE" in speakers else -1
        self.record = chains.Chain(addressof(table), len(effects), len(speakers), low_frequency, self._reach)
        self.record.hush.is_set = True
        self.address = addressof(self.record)
        self._holder = weakref.ref(scope.nearest(ModulatorScope.OBJECT))
        del self._scope

    @property
    def is_in_use(self) -> bool:
        return self.record.users[0] > 0

    def stop_tail(self, game_object: Scope | None, seconds: float) -> None:
        """Fade out what rings on after the sound has ended. A `game_object` of None stands for all."""
        mixer = self._syncs.mixer
        if game_object is None or game_object is self._holder():
            mixer.send_glide(
                self.record.hush, 1.0, 0, max(self._syncs.frames(seconds), mixer.state.declick), 0
            )

    def _effect(self, owner: Target, effect: Effect) -> chains.Effect:
        given = {knob.name: knob for knob in effect.knobs}
        specs = KNOBS[effect.kind]
        knobs = {name: given.get(name) or Knob(name, spec.default) for name, spec in specs.items()}
        lines = self._lines(_line_lengths(effect.kind, knobs, self._channels, self._syncs.sample_rate))
        bypass = bypass_cell(self._scope, owner, effect)
        self._memory.append(bypass)
        record = chains.Effect(
            kind=Kind[effect.kind.name],
            mode=MODES[effect.kind].index(effect.mode) if effect.mode else 0,
            knobs=tuple(self._knob(knobs[name], spec) for name, spec in specs.items()),
            bypass=addressof(bypass.cell),
            lines=addressof(lines),
            line_count=len(lines),
        )
        if BYPASS in given:
            record.bypass_node = self._knob(given[BYPASS], BYPASS_SPEC).node
        if effect.parameter:
            parameter = self._syncs.parameters[effect.parameter]
            output = self._syncs.value_of(self._syncs.game, parameter.name)
            self._memory.append(output)
            record.output = addressof(output.cell)  # type: ignore[assignment]
            record.low, record.high = parameter.minimum, parameter.maximum
        return record

    def _knob(self, knob: Knob, spec: KnobSpec) -> chains.Knob:
        scaled = math.log2 if spec.unit is Unit.HERTZ else float
        base = scaled(knob.value)
        terms, memory = [], list[object]()
        if knob.parameter and knob.points:
            value = self._syncs.value_of(self._scope, knob.parameter)
            curve = curve_of([Point(point.x, scaled(point.y) - base, point.shape) for point in knob.points])
            terms.append(Term(Level.PITCH, addressof(value.cell), curve))
            memory += [value, curve]
        for group in dict.fromkeys(state.group for state in knob.states):
            offsets = {each.state: scaled(each.value) - base for each in knob.states if each.group == group}
            terms.append(Term(Level.PITCH, addressof(self._syncs.state_offset(group, offsets, 0.0).cell)))
        if not terms:
            return chains.Knob(base, target=base)
        # Of a node's levels, pitch is the plain sum that a knob needs.
        node = Node(None, (NEUTRAL[0], base, *NEUTRAL[2:]), terms, memory)
        self._memory.append(node)
        lag = max(self._syncs.frames(spec.lag), self._syncs.mixer.state.declick)
        return chains.Knob(base, node.address, scaled(spec.low), scaled(spec.high), lag)

    def _lines(self, lengths: Sequence[int]) -> Any:
        # Written to here, so that the audio thread meets no page fault.
        samples = np.full(sum(lengths), 0, np.float32)
        starts = samples.ctypes.data + 4 * np.cumsum([0, *lengths])[:-1]
        lines = (chains.Line * len(lengths))(*map(chains.Line, starts.tolist(), lengths))
        self._memory += [samples, lines]
        self._reach += 2 * max(lengths, default=0)
        return lines


def bypass_cell(scope: Scope, owner: Target, effect: Effect) -> Value:
    holder = scope.nearest(ModulatorScope.OBJECT)
    is_driven = any(knob.name == BYPASS for knob in effect.knobs)
    key = owner, effect.name, None if is_driven else effect.bypassed
    if key not in holder.bypass_cells:
        holder.bypass_cells[key] = Value(bypass_of(holder, *key))
    return holder.bypass_cells[key]


def bypass_of(scope: Scope, owner: Target, name: str, as_authored: bool | None) -> float:
    """Return the value for the effect's cell. `as_authored` is None where a curve or a state decides.

    An action for the game object wins over a global one, and one for the effect over one for all.
    """
    answers = (above.bypassed.get((owner, which)) for above in scope.line() for which in (name, None))
    bypassed = next((answer for answer in answers if answer is not None), as_authored)
    return -1.0 if bypassed is None else float(bypassed)


def _line_lengths(kind: EffectKind, knobs: dict[str, Knob], channels: int, rate: int) -> list[int]:
    if kind is EffectKind.LIMITER:
        return [round(knobs["look_ahead"].value * rate) + 1] * (3 + channels)
    if kind is EffectKind.PITCH_SHIFTER:
        return [2 * (4 * round(knobs["window"].value * rate / 2) + SHIFTER_SLACK)] * channels
    if kind in (EffectKind.DELAY, EffectKind.FLANGER):
        time = knobs["time"]
        longest = max((point.y for point in time.points), default=time.value)
        longest += sum(max(state.value - time.value, 0.0) for state in time.states)
        frames = round(min(longest, KNOBS[kind]["time"].high) * rate)
        # A flanger swings out to twice its time, and holds its ring twice over.
        return [frames + 2 if kind is EffectKind.DELAY else 2 * (2 * frames + 8)] * channels
    if kind is not EffectKind.REVERB:
        return []

    size = knobs["size"].value
    shortest, longest = (seconds * size * rate for seconds in _TANK_SECONDS)
    lengths: list[int] = []
    # Lengths with no common factor keep the echoes from piling up on each other.
    for wanted in np.geomspace(max(shortest, SLICE), max(longest, 4 * SLICE), TANK_LINES):
        lengths.append(_next_prime(max(int(wanted), lengths[-1] + 1 if lengths else 0)))
    for diffusers in _DIFFUSER_SECONDS:
        lengths.append(max(round(knobs["pre_delay"].value * rate), 1))
        lengths += [_next_prime(round(seconds * math.sqrt(size) * rate)) for seconds in diffusers]
    return lengths


@functools.lru_cache(maxsize=1024)
def _next_prime(number: int) -> int:
    while any(number % divisor == 0 for divisor in range(2, math.isqrt(number) + 1)):
        number += 1
    return number
