"""What plays in an engine and how loud it is, as plain data for the studio."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.engine.core import Core
from akpy.engine.monitoring.loudness import Loudness
from akpy.engine.scopes import Scope
from akpy.mixer.taps import Cause, Hearing
from akpy.model.syncs import GroupKind, GroupRef

_CENSUS_SECONDS = 0.1

#: No more would be read, and the game pays for each.
_MOST_POSTS, _MOST_VOICES = 100, 200

_CAUSES, _HEARINGS = ([each.name.lower() for each in kind] for kind in (Cause, Hearing))


class Gauges:
    """`own` is the scope of the studio's game object."""

    def __init__(self, core: Core, own: Scope) -> None:
        self._core, self._own = core, own
        self._tap = core.director.monitor.open(meters=True, powers=True, census=_CENSUS_SECONDS)
        self.loudness = Loudness()
        self._began: dict[int, int] = {}

    def close(self) -> None:
        self._tap.close()

    def read(self) -> dict[str, Any]:
        """Meters, load and voices are those since the last call, and None if there is no news of them."""
        taken, state = self._tap.read(), self._core.director.mixer.state
        self.loudness.add(taken.powers["power"])
        heads = np.flatnonzero(taken.census["voice"] == 0)
        loads, loudness = taken.loads, self.loudness
        return {
            "seconds": state.next_block / state.sample_rate,
            "channels": state.channels,
            "meters": self._meters(taken.levels) if len(loads) or len(taken.levels) else None,
            "loudness": [loudness.momentary, loudness.short_term, loudness.integrated],
            "load": [float(loads["mean"].mean()), float(loads["worst"].max())] if len(loads) else None,
            "realVoices": state.real_voices,
            "virtualVoices": state.virtual_voices,
            "voices": self._describe(taken.census[heads[-1] + 1 :]) if len(heads) else None,
            **self._posts(),
            **self._values(),
        }

    def _meters(self, levels: NDArray[Any]) -> dict[str, Any]:
        director = self._core.director
        names, channels = director.monitor.bus_names(), director.mixer.state.channels
        buses, rows = np.unique(levels["bus"], return_inverse=True)
        peaks, energies = np.zeros((2, len(buses), channels))
        np.maximum.at(peaks, rows, levels["peak"][:, :channels])
        np.add.at(
            energies, rows, np.square(levels["rms"][:, :channels], dtype=float) * levels["frames"][:, None]
        )
        rms = np.sqrt(energies / np.bincount(rows, levels["frames"])[:, None])
        return {
            names.get(bus, ""): {"peak": peak, "rms": mean}
            for bus, peak, mean in zip(buses.tolist(), peaks.tolist(), rms.tolist(), strict=True)
        }

    def _describe(self, census: NDArray[Any]) -> list[dict[str, Any]]:
        labels = self._core.director.monitor.labels
        loudest = np.sort(np.lexsort((-census["level"], census["cause"] != Cause.NONE))[:_MOST_VOICES])
        fields = ["voice", "playing_id", "tag", "level", "cause", "limit"]
        return [
            {
                "id": voice,
                "playingId": playing_id,
                "key": (label := labels.sounds[tag]).path[-1],
                "bus": label.buses[0],
                "level": level,
                "cause": _CAUSES[cause],
                "limit": (owner := labels.limits[limit]) and owner.name,
                "hearing": _HEARINGS[labels.tags[label].hearing],
            }
            for voice, playing_id, tag, level, cause, limit in census[loudest][fields].tolist()
        ]

    def _posts(self) -> dict[str, Any]:
        """The studio's own come first. A post's age counts from when the studio first saw it."""
        director = self._core.director
        state = director.mixer.state
        with director.lock:
            newest = (reversed(holder.instances.values()) for holder in (self._own, director.stage))
            instances = dict.fromkeys(itertools.islice(itertools.chain(*newest), _MOST_POSTS))
            self._began = {each.id: self._began.get(each.id, state.next_block) for each in instances}
            posts = [
                {
                    "id": each.id,
                    "event": each.event.definition.name,
                    "isOwn": each.game_object is self._own,
                    "seconds": (state.next_block - self._began[each.id]) / state.sample_rate,
                }
                for each in instances
            ]
            return {"posts": posts, "postCount": len(director.stage.instances)}

    def _values(self) -> dict[str, Any]:
        """They are read as they stand, as asking the director would have it watch them from then on."""
        director, init = self._core.director, self._core.catalog.init
        syncs, now = director.syncs, director.mixer.state.next_block
        with director.lock:
            parameters = {}
            for each in init.parameters:
                value = self._own.values.get(each.name) or syncs.game.values.get(each.name)
                parameters[each.name] = value.at(now) if value else each.default
            switches = {
                group.name: self._own.switches.get(group.name, group.values[0])
                if group.parameter is None
                else group.value_at(parameters[group.parameter])
                for group in init.switch_groups
            }
            states = {
                group.name: syncs.read(syncs.game, GroupRef(GroupKind.STATE, group.name))
                for group in init.state_groups
            }
        return {"parameters": parameters, "switches": switches, "states": states}
