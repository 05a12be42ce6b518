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
        on_buses = (
            (Target(TargetKind.BUS, name), buses.definitions[name].limit) for name in buses.lines[path.bus]
        )
        limits = [(owner, limit) for owner, limit in (*path.limits, *on_buses) if limit]
        counters = [self._counter(scope, owner, limit) for owner, limit in limits]
        references = (space.Reference * len(limits))(*(space.Reference(addressof(each)) for each in counters))
        sends = inherited.get("sends", ())
        nodes = [Recipe(send.properties).make_node(self._syncs, scope, None) for send in sends]
        attenuation = self._attenuations.get(inherited.get("attenuation", ""))
        dry = None
        for properties in path.dry_properties:
            dry = Recipe(properties).make_node(self._syncs, scope, dry)
        route = routes.Route(
            bus=buses.addresses[path.bus],
            emitter=scope.emitter.address,
            attenuation=addressof(attenuation) if attenuation else 0,
            priority=inherited.get("priority", DEFAULT_PRIORITY),
            distance_priority=inherited.get("distance_priority", 0.0),
            limits=addressof(references),
            limit_count=len(limits),
            discards_newest=bool(limits) and limits[0][1].discards_newest,
            game_sends=inherited.get("game_sends", False),
            tag=self._labels.tag_for(path, buses.lines[path.bus]),
            dry=dry.address if dry else 0,
            send_count=len(sends),
        )
        for slot, (send, node) in enumerate(zip(sends, nodes, strict=True)):
            route.sends[slot] = routes.Send(buses.addresses[send.bus], node.address)
        if "when_inaudible" in inherited:
            route.when_inaudible = routes.Inaudible[inherited["when_inaudible"].name]
        if "comeback" in inherited and not path.is_music:
            route.comeback = routes.Comeback[inherited["comeback"].name]
        outlets = [buses.strands[name] for name in (path.bus, *(send.bus for send in sends))]
        route.memory = scope.emitter, references, counters, nodes, dry, attenuation, outlets
        return route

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
