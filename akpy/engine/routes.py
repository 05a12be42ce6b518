"""Builds what tells the mixer where a sound goes: its bus, sends, attenuation and limits."""

from collections.abc import Sequence
from ctypes import addressof

from akpy.engine.buses import Buses
from akpy.engine.monitoring.labels import Labels
from akpy.engine.paths import Path
from akpy.engine.properties import Recipe, curve_of, on_scale
from akpy.engine.scopes import Scope
from akpy.engine.syncs import Syncs
from akpy.mixer import routes, space
from akpy.mixer.levels import Level
from akpy.model.curves import Point
from akpy.model.events import Target, TargetKind
from akpy.model.mixing import DEFAULT_PRIORITY, Limit
from akpy.model.modulators import ModulatorScope
from akpy.model.project import Init
from akpy.model.space import Attenuation, Cone


class Router:
    def __init__(self, syncs: Syncs, buses: Buses, labels: Labels, init: Init) -> None:
        self._syncs, self._buses, self._labels = syncs, buses, labels
        self._attenuations: dict[str, space.Attenuation] = {}
        self._mufflings: list[space.Muffling] = []
        self.revise(init)

    def revise(self, init: Init) -> None:
        mixer = self._syncs.mixer
        self._attenuations |= {
            attenuation.name: _attenuation(attenuation) for attenuation in init.attenuations
        }
        mixer.keep(self._mufflings)
        self._mufflings = [
            _muffling(m.volume, m.lowpass, m.highpass) for m in (init.obstruction, init.occlusion)
        ]
        obstruction, occlusion = map(addressof, self._mufflings)
        mixer.patch(mixer.state, obstruction=obstruction, occlusion=occlusion)

    def route(self, path: Path, scope: Scope) -> routes.Route:
        """Return a record that holds on to all that it points to."""
        inherited, buses = path.inherited, self._buses
        route = routes.Route(
            bus=buses.addresses[path.bus],
            emitter=scope.emitter.address,
            priority=inherited.get("priority", DEFAULT_PRIORITY),
            distance_priority=inherited.get("distance_priority", 0.0),
            game_sends=inherited.get("game_sends", False),
            tag=self._labels.tag_for(path, buses.lines[path.bus]),
        )
        if attenuation := self._attenuations.get(inherited.get("attenuation", "")):
            route.attenuation = addressof(attenuation)  # type: ignore[assignment]
        if "when_inaudible" in inherited:
            route.when_inaudible = routes.Inaudible[inherited["when_inaudible"].name]
        if "comeback" in inherited and not path.is_music:
            route.comeback = routes.Comeback[inherited["comeback"].name]
        parts = (add(route, path, scope) for add in (self._add_limits, self._add_sends, self._add_dry_levels))
        route.memory = scope.emitter, attenuation, buses.strands[path.bus], *parts
        return route

    # Each of these returns the memory that it has made the route point to.

    def _add_limits(self, route: routes.Route, path: Path, scope: Scope) -> object:
        limits = list(path.limits)
        for name in self._buses.lines[path.bus]:
            if limit := self._buses.definitions[name].limit:
                limits.append((Target(TargetKind.BUS, name), limit))
        if not limits:
            return None
        counters = [self._counter(scope, owner, limit) for owner, limit in limits]
        references = (space.Reference * len(limits))(*[space.Reference(addressof(each)) for each in counters])
        route.limits, route.limit_count = addressof(references), len(limits)  # type: ignore[assignment]
        route.discards_newest = limits[0][1].discards_newest
        return references, counters

    def _add_sends(self, route: routes.Route, path: Path, scope: Scope) -> object:
        memory = []
        for slot, send in enumerate(path.inherited.get("sends", ())):
            node = Recipe(send.properties).make_node(self._syncs, scope, None)
            route.sends[slot] = routes.Send(self._buses.addresses[send.bus], node.address)
            memory.append((node, self._buses.strands[send.bus]))
        route.send_count = len(memory)
        return memory

    def _add_dry_levels(self, route: routes.Route, path: Path, scope: Scope) -> object:
        node = None
        for properties in path.dry_properties:
            node = Recipe(properties).make_node(self._syncs, scope, node)
            route.dry = node.address  # type: ignore[assignment]
        return node

    def _counter(self, scope: Scope, owner: Target, limit: Limit) -> routes.Limit:
        holder = scope.nearest(ModulatorScope.OBJECT) if limit.per_object else self._syncs.game
        if owner not in holder.limits:
            holder.limits[owner] = routes.Limit(limit.count, limit.kills, self._labels.number_limit(owner))
        return holder.limits[owner]


def _muffling(volume: Sequence[Point], lowpass: Sequence[Point], highpass: Sequence[Point]) -> space.Muffling:
    pairs = (Level.GAIN, volume), (Level.LOWPASS, lowpass), (Level.HIGHPASS, highpass)
    curves = [curve_of(on_scale(level, points)) for level, points in pairs]
    record = space.Muffling(*curves)
    record.memory = curves
    return record


def _cone(cone: Cone) -> space.Muffling:
    inner, outer = cone.inner / 2, max(cone.outer, cone.inner + 1e-6) / 2
    # Volume goes evenly in dB, which a curve of amplitudes follows in short steps.
    volume = [Point(inner + (outer - inner) * step / 32, cone.volume * step / 32) for step in range(33)]
    lowpass = Point(inner, 20_000.0), Point(outer, cone.lowpass)
    return _muffling(volume, lowpass, (Point(inner, 0.0), Point(outer, cone.highpass)))


def _attenuation(attenuation: Attenuation) -> space.Attenuation:
    parts = (
        _muffling(attenuation.volume, attenuation.lowpass, attenuation.highpass),
        curve_of(on_scale(Level.GAIN, attenuation.send)),
        curve_of(attenuation.spread),
        _cone(attenuation.cone or Cone()),
    )
    record = space.Attenuation(
        *parts, attenuation.cone is not None, attenuation.max_distance, attenuation.doppler
    )
    record.memory = parts
    return record
