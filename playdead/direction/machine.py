"""A state machine that moves on signals, on time and on the music."""

import math

import akpy
from playdead.data import Machine, State, Transition
from playdead.music import MusicWait


class StateMachine:
    def __init__(self, machine: Machine, now: float, music: akpy.Playing | None) -> None:
        self.name = machine.name
        self._states = {state.name: state for state in machine.states}
        self._music = music
        self._reached: MusicWait | None = None
        self._waits: list[tuple[MusicWait, Transition]] = []
        self.enter(machine.states[0], now)

    def revise(self, machine: Machine, now: float) -> bool:
        """Keep the state with its timer and its waits. If it is gone, start over and return False."""
        self._states = {state.name: state for state in machine.states}
        state = self._states.get(self.state.name)
        if state is None:
            self.enter(machine.states[0], now)
            return False
        waits = {(rule.music_time, rule.cue): wait for wait, rule in self._waits}
        self.enter(state, self._entered)
        self._waits = [(waits.get((rule.music_time, rule.cue), wait), rule) for wait, rule in self._waits]
        return True

    def enter(self, state: State, now: float) -> None:
        self.state: State = state
        self._entered: float = now
        timed = [(now + rule.seconds, rule.target) for rule in state.transitions if rule.seconds is not None]
        #: When the state ends by itself, and in which other.
        self.due, target = min(timed, default=(math.inf, state.name))
        self.state_when_due = self._states[target]
        self.follow(self._music)

    def follow(self, music: akpy.Playing | None) -> None:
        after, self._reached, self._music = self._reached, None, music
        self._waits = [
            (MusicWait(music, time=rule.music_time, cue=rule.cue, after=after), rule)
            for rule in self.state.transitions
            if music and (rule.music_time is not None or rule.cue)
        ]

    def listen(self, now: float, dt: float) -> None:
        """Bring `due` forward to the first moment of the music that a rule was waiting for."""
        for wait, rule in self._waits:
            if wait.update(dt) and wait.outcome == "reached" and now - wait.late < self.due:
                self.due, self.state_when_due, self._reached = (
                    now - wait.late,
                    self._states[rule.target],
                    wait,
                )

    def state_on(self, signal: str) -> State | None:
        targets = (rule.target for rule in self.state.transitions if rule.signal == signal)
        return next((self._states[target] for target in targets), None)
