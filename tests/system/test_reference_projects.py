"""Stored projects and their stored banks mean the same for good. Mend akpy, never the files."""

import enum

import attrs
import numpy as np
import pytest

import akpy
from akpy.bank.reader import survey
from tests.rig import hear, open_engine
from tests.shared import ROOT
from tests.system.surface import stored_types

REFERENCE = ROOT / "banks" / "reference"
SETS = sorted(path.parent for path in REFERENCE.glob("*/Init.bnk"))


def perform(banks, event, init):
    """Play an event while each game sync changes once."""
    with open_engine(banks, channels=2, on_error=lambda error: None) as engine:
        thing = engine.game_object()
        thing.set_position((3, 1, 4), front=(0, 0, 1))
        thing.post_event(event)
        before = hear(engine, 9600)
        thing.set_obstruction(0.5)
        for parameter in init.parameters:
            thing.set_rtpc(parameter.name, parameter.maximum)
        for group in init.switch_groups:
            thing.set_switch(group.name, group.values[-1])
        for group in init.state_groups:
            engine.set_state(group.name, group.values[-1])
        for trigger in init.triggers:
            thing.post_trigger(trigger)
        return np.concatenate([before, hear(engine, 19_200)])


@pytest.mark.parametrize("stored", SETS, ids=lambda path: path.name)
def test_stored_banks_sound_as_their_project_does_when_it_is_built_today(stored, tmp_path):
    akpy.build(f"{stored}-project", tmp_path)
    init, heard = survey(stored / "Init.bnk").structure, 0
    for event in (event for bank in init.banks for event in bank.events):
        old = perform(stored, event, init)
        # Lossy encoders differ between versions.
        assert np.abs(old - perform(tmp_path, event, init)).max() < 0.01, event
        heard += old.any()
    assert heard


def test_each_field_and_value_that_a_bank_can_hold_is_in_a_stored_one():
    """A new field needs a new set of reference banks."""
    held = set()
    for path in REFERENCE.glob("*/*.bnk"):
        found = survey(path)
        held.update(facts_of((found.structure, found.table)))
    possible = set()
    for kind in stored_types():
        possible.update(
            kind if issubclass(kind, enum.Enum) else (field_of(kind, f) for f in attrs.fields(kind))
        )
    # Only a wire can be a signal, and only a constant's type is stored.
    assert sorted(map(str, possible - held)) == ["Type.SIGNAL"]


def facts_of(value):
    if isinstance(value, enum.Enum):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from facts_of(item)
    elif attrs.has(type(value)):
        for field in attrs.fields(type(value)):
            if getattr(value, field.name) != field.default:
                yield field_of(type(value), field)
            yield from facts_of(getattr(value, field.name))


def field_of(kind, field):
    """Name a field by the class that declares it."""
    home = next(base for base in kind.__mro__ if field.name in vars(base).get("__annotations__", ()))
    return f"{home.__name__}.{field.name}"
