"""Says how things stand, for someone who joins a capture late. It runs under the director's lock."""

from akpy.capture.sheet import Sheet
from akpy.engine.capturing.choices import Choices
from akpy.engine.director import Director
from akpy.model.modulators import ModulatorScope
from akpy.model.syncs import GroupKind, GroupRef


def put_standing(director: Director, state_groups: list[str], sheet: Sheet) -> None:
    syncs, now = director.syncs, director.mixer.state.next_block
    for name in state_groups:
        sheet.put("state", now, name, syncs.read(syncs.game, GroupRef(GroupKind.STATE, name)), 0.0)
    for scope in sorted(syncs.game.family(), key=lambda scope: scope.number):
        if scope.kind is ModulatorScope.OBJECT:
            sheet.put("object", now, scope.number, scope.label, "made")
            for group, chosen in scope.switches.items():
                sheet.put("switch", now, scope.number, group, chosen)
        for name, value in scope.values.items():
            if name in syncs.parameters and value.is_set:
                sheet.put("parameter", now, scope.number, scope.playing, name, value.goal, 0.0)
    choices = Choices(sheet)
    for instance in director.stage.instances.values():
        event = instance.event.definition.name
        sheet.put("post", now, instance.id, instance.game_object.number, event, "posted")
        for part in (part for track in instance.tracks if track.is_live for part in track.family()):
            for item in part.items.values() if not part.record.graph else part.queued[:1]:
                choices.note(item, now)
