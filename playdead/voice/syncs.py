"""The switch groups and parameters of a voice's event. All but the direction may be missing."""

from weakref import WeakKeyDictionary

from akpy import AkError, Engine, GameObject
from playdead import checks
from playdead.reloading import say_once
from playdead.voice.breath import Cue

#: The values that each group has taken, by their lower case. A game may go on using one that is removed.
_taken: WeakKeyDictionary[Engine, dict[str, dict[str, str]]] = WeakKeyDictionary()


class Switch:
    """Where the project has no such group, it takes any value and sends none."""

    def __init__(self, game_object: GameObject, default: str = "") -> None:
        self._game_object, self._default = game_object, default
        self.taken: dict[str, str] = {}

    def look_up(self, group: str) -> None:
        self._group, self._values = group, self._game_object.switch_values(group)
        self._spellings = {value.lower(): value for value in self._values}
        self._sent: str | None = None
        self.exists = bool(self._values)
        self.first = self._values[0] if self.exists else self._default
        before = self.taken
        self.taken = _taken.setdefault(self._game_object.engine, {}).setdefault(group.lower(), {})
        self.taken |= before | (self._spellings or {self._default: self._default})

    def check(self, value: str) -> str:
        what = f"value of {self._group!r},"
        lower = checks.name(value, what).lower()
        if not self.exists:
            self.taken[lower] = value
            return value
        if lower in self._spellings or lower not in self.taken:
            return checks.one_of(value, self._values, what)
        return self.first if value == self._default else self.taken[lower]

    def find(self, value: str) -> str | None:
        return self._spellings.get(value.lower()) if self.exists else value

    def send(self, value: str) -> None:
        if value != self._sent and self.exists:
            found = self.find(value)
            if found is None:
                message = f"after a reload, {self._group!r} has no value {value!r}; {self.first!r} stands in"
                say_once(self._game_object.engine, message)
            self._game_object.set_switch(self._group, found or self.first)
            self._sent = value


class Parameter:
    def __init__(self, game_object: GameObject, name: str) -> None:
        self._game_object, self._name = game_object, name
        self._exists = game_object.has_rtpc(name)
        self._sent: float | None = None

    def send(self, value: float) -> None:
        if value != self._sent and self._exists:
            self._game_object.set_rtpc(self._name, value)
            self._sent = value


class Syncs:
    def __init__(self, game_object: GameObject, event: str) -> None:
        self._game_object = game_object
        self.direction, self.action = Switch(game_object), Switch(game_object, default="normal")
        self.emotion, self.theme = Switch(game_object), Switch(game_object)
        self.look_up(event)
        if not self.direction.taken.keys() >= {"inhale", "exhale"}:
            raise AkError(
                f"the voice {event!r} cannot tell an inhale from an exhale; check the event's name, "
                f"or add `switch_group {event}_direction {{ inhale, exhale }}` to the project"
            )

    def look_up(self, event: str) -> None:
        """Find what the project has now. Everything is then sent anew."""
        self.direction.look_up(f"{event}_direction")
        self.action.look_up(f"{event}_action")
        self.emotion.look_up(f"{event}_emotion")
        self.theme.look_up(f"{event}_theme")
        self.intensity = Parameter(self._game_object, f"{event}_intensity")
        self.impact = Parameter(self._game_object, f"{event}_impact")
        self.volume = Parameter(self._game_object, f"{event}_volume")

    def send(self, cue: Cue) -> None:
        self.direction.send(cue.direction)
        self.action.send(cue.action)
        self.emotion.send(cue.emotion)
        self.theme.send(cue.theme)
        self.intensity.send(cue.intensity)
