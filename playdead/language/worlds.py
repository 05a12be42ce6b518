"""`world`: scenes, their savepoints, and the events of a scene change."""

from collections.abc import Iterable
from functools import partial

from attrs import evolve

from akpy.extensions import Checker, Item, Phrase
from playdead.data import Scene, World
from playdead.language.items import declare_each, expect_no_block, named, read_each, sort_by_kind

#: An event, and where it is asked for.
_Use = tuple[str, Phrase]


class WorldReader:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._names = checker.names("world")
        self._worlds: list[World] = []
        self.scenes = checker.names("scene")
        self._savepoints = checker.names("savepoint")

    def in_order(self) -> tuple[World, ...]:
        return tuple(sorted(self._worlds, key=lambda world: world.name.lower()))

    def read(self, item: Item) -> None:
        checker = self._checker
        name = self._names.declare(named(item))
        block = checker.block("world", item.items, {"death": self._event, "start": self._event}, ["start"])
        items = sort_by_kind(block, ["scene"], "a property or 'scene name { ... }'")["scene"]
        scenes = [self._scene(*declared) for declared in declare_each(checker, self.scenes, items)]
        if not items:
            named(item).error("this world has no scene; add one, as in 'scene yard { savepoint gate }'")

        death, start = block.values.get("death"), block.values.get("start", ())
        scene_banks = {bank for scene, _ in scenes for bank in scene.banks}
        for scene, uses in scenes:
            self._warn_if_unloaded([*uses, *start, *([death] if death else [])], scene, scene_banks)
        noted = tuple(self._note_borrowed(scene, _events(start)) for scene, _ in scenes)
        self._worlds.append(World(name, death and death[0], _events(start), noted))

    def _note_borrowed(self, scene: Scene, world_start: tuple[str, ...]) -> Scene:
        own = {event.lower() for bank in scene.banks for event in self._checker.events_by_bank[bank]}
        events = *scene.start, *world_start, *(f"spawn_{savepoint}" for savepoint in scene.savepoints)
        return evolve(scene, borrowed=tuple(event for event in events if event.lower() not in own))

    def _scene(self, name: str, item: Item) -> tuple[Scene, list[_Use]]:
        checker = self._checker
        readers = {"bank": self._bank, "start": self._event, "stop": self._event}
        block = checker.block("scene", item.items, readers, repeatable=readers)
        items = sort_by_kind(block, ["savepoint"], "a property or 'savepoint name'")["savepoint"]
        if not items:
            named(item).error("no game could reach this scene; add a place to spawn, as in 'savepoint gate'")
        savepoints = declare_each(checker, self._savepoints, items)
        uses = [
            use
            for prefix in ("prepare_spawn_", "spawn_")
            for use in read_each(checker, savepoints, partial(self._savepoint_event, prefix))
        ]
        banks, start, stop = (block.values.get(key, ()) for key in readers)
        scene = Scene(name, banks, _events(start), _events(stop), tuple(name for name, _ in savepoints))
        return scene, [*uses, *start, *stop]

    def _savepoint_event(self, prefix: str, savepoint: tuple[str, Item]) -> _Use:
        name, item = savepoint
        expect_no_block(item)
        event = self._checker.events.get(prefix + name)
        if event is None:
            cure = "declare it, or mend the savepoint's name"
            raise named(item).fault(f"the savepoint '{name}' needs an event named '{prefix}{name}'; {cure}")
        return event, named(item)

    def _event(self, phrase: Phrase) -> _Use:
        return self._checker.events.find(phrase), phrase

    def _bank(self, phrase: Phrase) -> str:
        bank = self._checker.banks.find(phrase)
        if bank not in self._checker.events_by_bank:
            raise phrase.fault(f"the bank '{bank}' is not built, as it would hold no event; name another")
        return bank

    def _warn_if_unloaded(self, uses: list[_Use], scene: Scene, scene_banks: set[str]) -> None:
        absent = scene_banks - set(scene.banks)
        for event, phrase in uses:
            homes = {bank for bank, events in self._checker.events_by_bank.items() if event in events}
            if homes and homes <= absent:
                phrase.warning(
                    f"'{event}' is in no bank that is loaded during the scene '{scene.name}'; "
                    "put it in that scene's bank, or in one that belongs to no scene"
                )


def _events(uses: Iterable[_Use]) -> tuple[str, ...]:
    return tuple(event for event, _ in uses)
