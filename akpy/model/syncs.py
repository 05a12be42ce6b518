"""Game syncs: the switches, states and parameters that a game sets."""

from bisect import bisect_right
from enum import Enum

from attrs import frozen


@frozen
class SwitchGroup:
    """A choice per game object, which starts at the first value.

    With a `parameter`, the game does not set it: `values[i]` holds from `thresholds[i]` up, the
    thresholds rise strictly, and a value may then stand more than once.
    """

    name: str
    values: tuple[str, ...]
    parameter: str | None = None
    thresholds: tuple[float, ...] = ()

    def value_at(self, number: float) -> str:
        """Return the value that holds while its parameter is `number`."""
        return self.values[max(bisect_right(self.thresholds, number) - 1, 0)]


@frozen
class StateTransition:
    """The time that offsets take from one state to another. `None` stands for any state."""

    source: str | None
    destination: str | None
    seconds: float


@frozen
class StateGroup:
    """A choice for the whole game, which starts at the first value."""

    name: str
    values: tuple[str, ...]
    seconds: float = 1.0
    transitions: tuple[StateTransition, ...] = ()

    def transition_seconds(self, source: str, destination: str) -> float:
        """Return the time of the matching rule with the fewest `any`, the first among equals."""
        rules = [
            rule
            for rule in self.transitions
            if rule.source in (source, None) and rule.destination in (destination, None)
        ]
        if not rules:
            return self.seconds
        return min(rules, key=lambda rule: (rule.source, rule.destination).count(None)).seconds


class Smoothing(Enum):
    NONE = "none"
    SLEW = "slew"  # `rise` and `fall` are units a second; 0 is no limit
    FILTER = "filter"  # `rise` and `fall` are the seconds to cover 99.5 % of a change


class Builtin(Enum):
    """What the engine can measure for a game object, in place of the game setting a parameter."""

    DISTANCE = "distance"  # metres
    AZIMUTH = "azimuth"  # -180 to 180 degrees; the listener's left is negative
    ELEVATION = "elevation"  # -90 to 90
    EMITTER_CONE = "emitter_cone"  # 0 to 180: how far the object faces away from the listener
    LISTENER_CONE = "listener_cone"  # 0 to 180: how far the listener faces away from the object
    OBSTRUCTION = "obstruction"  # 0 to 1
    OCCLUSION = "occlusion"  # 0 to 1


@frozen
class Parameter:
    name: str
    minimum: float = 0.0
    maximum: float = 100.0
    default: float = 0.0
    smoothing: Smoothing = Smoothing.NONE
    rise: float = 0.0
    fall: float = 0.0
    builtin: Builtin | None = None  # then there is no smoothing, and buses see the default


class GroupKind(Enum):
    SWITCH = "switch"
    STATE = "state"


@frozen(cache_hash=True)
class GroupRef:
    kind: GroupKind
    name: str
