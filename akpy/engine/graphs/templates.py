"""Prepares what a wave can play, so that the mixer can pick and start it without the director."""

from __future__ import annotations

import math
from ctypes import addressof, c_double, c_int64, c_size_t
from typing import TYPE_CHECKING

from attrs import evolve

from akpy.engine.items import Item, marker_info, start_info
from akpy.engine.paths import LoadedBank, Path
from akpy.engine.picking import draw
from akpy.engine.planner import Cursor, Step
from akpy.engine.scopes import Scope
from akpy.mixer import templates
from akpy.mixer.protocol import Report
from akpy.mixer.records import Link
from akpy.model import objects
from akpy.model.objects import FOREVER, RandomContainer, Sound

if TYPE_CHECKING:
    from akpy.engine.tracks import Track

#: Each voice with effects or a stream needs an item of its own. One of these is for a voice that fades out.
_SLOTS = 9


class Choices:
    """All the templates of one wave."""

    def __init__(
        self, track: Track, bank: LoadedBank, graph: Path, key: str, seed: int, may_loop: bool, overlaps: bool
    ) -> None:
        self._track, self._bank = track, bank
        self._memory: list[object] = []
        self.sounds: dict[tuple[str, ...], Template] = {}
        self.root = self._choice(bank.child_of(graph, key), (key,))
        paths = [sound.path for sound in self.sounds.values()]
        needs_slots = any(path.inherited.get("effects") or (path.clip and path.clip.pages) for path in paths)
        self.slots = 0 if not needs_slots else _SLOTS if overlaps else 1
        for slot in range(self.slots or 1):
            # The sounds of one slot never play together, so they can share their effects.
            track.last_chain = None
            for sound in self.sounds.values():
                sound.add_item(may_loop, draw(seed, sound.path.salt, slot) if needs_slots else None)
        for sound in self.sounds.values():
            sound.finish(graph)

    def _choice(self, path: Path, way: tuple[str, ...]) -> int:
        container = path.definition
        if not isinstance(container, RandomContainer):
            if way not in self.sounds:
                self.sounds[way] = Template(self._track, self._bank, path)
            return self.sounds[way].address
        nothing = templates.Template()
        children = (c_size_t * len(container.children))(
            *(
                addressof(nothing)
                if key is None
                else self._choice(self._bank.child_of(path, key), (*way, key))
                for key in container.children
            )
        )
        track = self._track
        is_shared = container.scope is objects.Scope.GLOBAL
        deck = _deck_of(container, track.stage.syncs.game if is_shared else track.instance.game_object)
        record = templates.Template(
            deck=addressof(deck), children=addressof(children), child_count=len(children)
        )
        self._memory += nothing, children, deck, record
        return addressof(record)


class Template:
    """One sound of a wave. It takes the notices of all its voices."""

    def __init__(self, track: Track, bank: LoadedBank, path: Path) -> None:
        assert isinstance(path.definition, Sound)
        self._track, self._bank, self._sound, self.path = track, bank, path.definition, path
        self.items: list[Item] = []
        self.record = templates.Template(reports=track.instance.on_start is not None)
        self.address = addressof(self.record)

    def add_item(self, may_loop: bool, share: float | None) -> None:
        """With a `share`, the start offset is drawn now, as a stream has to be read ahead from there."""
        track, offset = self._track, self._sound.start_offset
        step = Step(Cursor(), self.path, start_seconds=0.0 if share is None else offset.at(share))
        looped = self._bank.looped_clips.get(self._sound.key) if may_loop else None
        item = Item(track, step, None, Link.GAPLESS, 0, looped)
        item.record.reports_markers = track.instance.on_marker is not None
        self.items.append(item)
        assert item.clip
        self.clip = item.clip
        if share is None:
            rate = item.clip.info.rate
            self.record.skip_low, self.record.skip_high = offset.low * rate, offset.high * rate

    def finish(self, graph: Path) -> None:
        record, first, plain = self.record, self.items[0], self.path.clip or self.clip
        items = (c_size_t * len(self.items))(*(item.address for item in self.items))
        spreads = (templates.Spread * len(self.path.ranges))(
            *(templates.Spread(*each[2:]) for each in self.path.ranges)
        )
        self._memory = items, spreads
        record.items, record.node = addressof(items), first.record.node  # type: ignore[assignment]
        record.spreads, record.spread_count = addressof(spreads), len(spreads)  # type: ignore[assignment]
        record.repeats = plain.beginning.repeats
        record.seconds = (plain.frames if math.isfinite(plain.frames) else plain.once) / plain.info.rate

        rate, path, inner_limits = self._track.stage.sample_rate, self.path, 0
        while path is not graph:
            record.delay_low += path.definition.initial_delay.low * rate
            record.delay_high += path.definition.initial_delay.high * rate
            inner_limits += any(owner == path.target for owner, _ in self.path.limits)
            assert path.parent
            path = path.parent
        for item in self.items:
            assert item.node and item.node.route
            item.node.route.inner_limits = inner_limits

    def can_take_over(self, earlier: Template) -> bool:
        """Say whether a voice of `earlier` can simply play on as one of this template."""
        sound = self._sound if self.clip is self.path.clip else evolve(self._sound, loop=FOREVER)
        ours, theirs = (chain and chain.design for chain in (self.items[0].chain, earlier.items[0].chain))
        media = self._bank.bank.media_of(sound)
        return ours == theirs and earlier.clip.plays(sound, media)

    def notice(self, report: int, frame: int, value: float) -> None:
        stage, instance = self._track.stage, self._track.instance
        if report == Report.BEGUN and instance.on_start:
            started = start_info(frame, instance.id, self.clip, value / stage.sample_rate)
            stage.due.append((instance.on_start, started))
        elif report == Report.MARKER and instance.on_marker and value < len(self.clip.markers):
            stage.due.append((instance.on_marker, marker_info(frame, instance.id, self.clip, int(value))))


def _deck_of(container: RandomContainer, scope: Scope) -> templates.Deck:
    rules = container.weights, container.avoid_repeat, container.shuffle
    deck = scope.decks.get(container.key)
    if deck is None or deck.rules != rules:
        count = len(container.weights)
        weights, last_picks = (c_double * count)(*container.weights), (c_int64 * count)()
        avoided = min(container.avoid_repeat, count - 1)
        deck = templates.Deck(addressof(weights), addressof(last_picks), avoided, container.shuffle)
        deck.rules, deck.memory = rules, (weights, last_picks)
        scope.decks[container.key] = deck
    return deck
