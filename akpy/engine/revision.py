"""Brings all that plays into line with a new edition of the banks. Values, objects and positions stay."""

from collections.abc import Mapping

from akpy.engine.adjustments import adjust_buses_again
from akpy.engine.containers import make_track
from akpy.engine.differences import regrouped
from akpy.engine.director import Director
from akpy.engine.graphs.track import GraphTrack
from akpy.engine.instances import Instance
from akpy.engine.items import Item
from akpy.engine.paths import LoadedBank, Path
from akpy.engine.picking import mix
from akpy.engine.planner import drawn_levels
from akpy.engine.tracks import NO_FADE, Start, Track
from akpy.mixer.records import Link
from akpy.model.objects import children_of
from akpy.model.project import Init


def revise(director: Director, init: Init | None, banks: Mapping[LoadedBank, LoadedBank]) -> None:
    """Make each of `banks` become its successor. `init` is None if that has not changed.

    Every node and route is built anew, which is simpler than finding out what an edit reaches. The
    mixer ramps each voice to its new levels, so one whose levels are the same plays on untouched.
    """
    stage = director.stage
    scopes = stage.syncs.game.family()
    if init:
        stage.syncs.revise(init)
        stage.buses.revise(init)
        director.mutes.apply()
        stage.router.revise(init)
        adjust_buses_again(stage)
        for emitter in {scope.emitter for scope in scopes if scope.emitter.sends}:
            director.set_sends(emitter, emitter.sends)
    forgotten = {key for old, new in banks.items() for key in regrouped(old.bank, new.bank)}
    redrawn = {path for old, new in banks.items() for path in old.revise(new)}
    for scope in scopes:
        stage.mixer.keep(list(scope.nodes.values()))
        scope.nodes.clear()
        scope.limits.clear()
        for key in forgotten & scope.histories.keys():
            del scope.histories[key]
    for instance in list(stage.instances.values()):
        _revise_post(instance, redrawn)


def _revise_post(instance: Instance, redrawn: set[Path]) -> None:
    bank = instance.event.bank
    for play in [track for track in instance.tracks if track.is_live and track.path]:
        assert play.path
        key = (play.played or play.path).definition.key
        if key in bank.bank.objects and bank.needs_own_scope(key, play.stage.syncs.private_inputs):
            instance.own_scope()
        _revise_track(play, redrawn)


def _revise_track(track: Track, redrawn: set[Path]) -> None:
    if track.path and track.path.is_stale:
        _replace(track)
        return
    if isinstance(track, GraphTrack):
        # Its items are templates, which the mixer's voices point into.
        track.revise()
        return
    for child in list(track.children):
        _revise_track(child, redrawn)
    for item in list(track.items.values()):
        path = item.sound
        if path and path.is_stale:
            track.stop_item(item, NO_FADE)
        elif path and item.step:
            if path in redrawn:
                item.step.levels = drawn_levels(path, track.instance.id)
            item.revise()
    track.revise()


def _replace(track: Track) -> None:
    """End what is gone. If something that loops has taken its place, play that."""
    instance, path = track.instance, _successor(track)
    if path and track in instance.tracks and track.parent:
        heir = _start(path, track.parent, track.record.not_before)
        heir.played, heir.order, heir.paused_in = path, track.order, path if track.paused_in else None
        for part in heir.family() if track.pauses else ():
            part.pause(NO_FADE, count=track.pauses)
        instance.tracks[instance.tracks.index(track)] = heir
    elif path:
        # Its container waits for it, so it stays, and holds what follows.
        for child in track.children:
            _end(child)
        for item in track.items.values():
            track.stop_item(item, NO_FADE)
        track.played = track.path = path
        _start(path, track, 0)
        return
    _end(track)


def _end(track: Track) -> None:
    for part in track.family():
        part.leave(None)
    track.stop(NO_FADE)


def _start(path: Path, parent: Track, not_before: int) -> Track:
    stage, instance = parent.stage, parent.instance
    start = Start(0, not_before, stage.declick)
    track = make_track(stage, instance, parent, path, mix(instance.id, parent.next_ordinal), start)
    parent.add(Item(parent, None, track, Link.AFTER_START, 0))
    stage.hungry[track] = None
    return track


def _successor(track: Track) -> Path | None:
    played, bank = track.played, track.instance.event.bank
    if played is None or track.is_ending or not bank.can_loop(key := played.definition.key):
        return None
    if track in track.instance.tracks:
        return bank.path_to(key) if key in bank.playable_keys() else None
    if not played.is_stale:
        return played
    above = played.parent
    is_held = above is not None and not above.is_stale and key in children_of(above.definition)
    return bank.child_of(above, key) if is_held else None
