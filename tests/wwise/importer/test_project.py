"""Reading a project, the files that come of it, and the report."""

import pytest

from akpy.dsl.formatting import format_text
from tests.rig import dc, decibels, play
from tests.wwise.importer.wwu import (
    Import,
    Raw,
    action,
    event,
    guid,
    item,
    randomized,
    ref,
    sound,
    work_unit,
    write_project,
)


def stub(name):
    return f'<WorkUnit Name="{name}" ID="{guid(name)}" PersistMode="Reference"/>'


def nested(name, *items):
    return work_unit(*items, name=name, key=name, attributes='PersistMode="Nested"')


def line_of(folder, file, text):
    lines = (folder.parent / "wwise" / file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_each_work_unit_becomes_a_file_with_its_notes_and_without_defaults(imported):
    result = imported(
        item("Folder", "Doors", sound("creak", Volume=-3, more="<Comment>Old oak.\nKeep it dry.</Comment>")),
        stub("Level 2"),
        files={
            "Events/Doors.wwu": work_unit(event("Open", "creak")),
            "Things/Level 2.wwu": nested("Level 2", sound("9mm shot", "creak.wav", Pitch=-250)),
            "Things/Empty.wwu": work_unit(),
        },
        creak=dc(100),
    )
    texts = {
        path.relative_to(result.folder).as_posix(): path.read_text() for path in result.folder.rglob("*.ak")
    }
    assert texts == {
        "Events/Doors.ak": "event Open { play creak }\n",
        "Things/Default Work Unit.ak": (
            "# --- Doors ---\n\n# Old oak.\n# Keep it dry.\n"
            'sound creak "../Originals/SFX/creak.wav" { volume = -3 dB }\n'
        ),
        "Things/Level 2.ak": 'sound `9mm shot` "../Originals/SFX/creak.wav" { pitch = -250 cents }\n',
    }
    assert all(format_text(text) == text for text in texts.values())


def test_a_work_unit_inside_an_object_inherits_from_it(imported, engine_of):
    result = imported(
        item("ActorMixer", "all doors", stub("inner"), Volume=-6),
        event("go", "a"),
        files={"Things/inner.wwu": nested("inner", sound("a"))},
        a=dc(480, 1.0),
    )
    assert decibels(play(engine_of(result), 256)[100]) == pytest.approx(-6, abs=0.01)


def test_objects_of_one_name_stay_apart_and_the_one_that_is_played_keeps_it(imported, engine_of):
    result = imported(
        item("ActorMixer", "cat", sound("Step", "a.wav", key="first")),
        item("ActorMixer", "dog", sound("step", "b.wav", key="second")),
        sound("all", "a.wav"),
        event("go", "second"),
        a=dc(480, 0.1),
        b=dc(480, 0.2),
    )
    assert all(head in result.text for head in ("sound cat_Step ", "sound step ", "sound all_2 "))
    assert play(engine_of(result), 256)[100] == pytest.approx(0.2)


def test_names_whose_ids_collide_are_reported(imported):
    result = imported(event("british"), event("bucconidae"))
    assert "It is named 'bucconidae_2', as akpy cannot give it its own name" in result.report


@pytest.mark.parametrize(("platform", "volume", "count"), [(None, -3, 2), ("mac", -9, 1)])
def test_a_platform_has_its_own_values_and_leaves_objects_out(tmp_path, platform, volume, count):
    values = '<ValueList><Value Platform="Mac">-9</Value><Value Platform="Windows">-3</Value></ValueList>'
    not_on_mac = "<ExcludedPlatformList><Platform>Mac</Platform></ExcludedPlatformList>"
    things = sound("a", Volume=Raw(values)), sound("b", "a.wav", more=not_on_mac)
    result = Import(write_project(tmp_path / "wwise", *things, a=dc(9)), tmp_path / "out", platform=platform)
    assert f"volume = {volume} dB" in result.text
    assert (result.counts.imported["Sound"], result.counts.excluded["Sound"]) == (count, 2 - count)
    assert ("The project excludes it from the platform Mac" in result.report) == (count == 1)


def test_presets_are_imported_only_where_they_are_used(imported):
    presets = work_unit(sound("used", "a.wav"), sound("unused", "a.wav"))
    result = imported(event("go", "used"), files={"Things/Factory Sounds.wwu": presets}, a=dc(9))
    assert "sound used" in result.text and "unused" not in result.text + result.report
    assert result.counts.total == 3


def test_what_no_converter_knows_is_reported_with_its_place(imported):
    result = imported(
        sound("a", Sparkle=3, Color=4, more="<GlitterList><Glitter>gold</Glitter></GlitterList><EmptyList/>"),
        item("Hologram", "ghost"),
        stub("lost"),
        a=dc(9),
    )
    file = "Things/Default Work Unit.wwu"
    for reason, text, label in [
        ("akpy has nothing for Sparkle", '"Sparkle"', "Sound a"),
        ("akpy has nothing for GlitterList", "<GlitterList>", "Sound a"),
        ("akpy has nothing for a Hologram there", "<Hologram", "Hologram ghost"),
        ("The file of the work unit 'lost' is not in the project", '"lost"', "WorkUnit Default Work Unit"),
    ]:
        assert f"{reason}:\n\n- `{file}:{line_of(result.folder, file, text)}` {label}\n" in result.report
    assert len(result.notes) == 4
    assert "1 of 2 objects and actions came across (50 %)" in result.report


def test_what_is_unknown_deep_in_an_object_is_reported(imported):
    duck = f"<DuckItem>{ref('b', 'BusRef')}<DuckingParam><Novelty>3</Novelty></DuckingParam></DuckItem>"
    buses = item("Bus", "a", more=f"<DuckingList>{duck}</DuckingList>"), item("Bus", "b")
    result = imported(*buses, sound("s", Priority=randomized(50, -5, 5)), s=dc(480))
    assert {note.reason for note in result.notes} == {
        "akpy has nothing for Novelty",
        "akpy has nothing for a randomizer on Priority",
    }


def test_settings_that_no_file_can_hold_are_reported(imported):
    limits = '<Property Name="VolumeThreshold" Value="-60"/>'
    languages = item("Language", "French", VolumeOffset=3)
    settings = f"<PropertyList>{limits}</PropertyList><LanguageList>{languages}</LanguageList>"
    report = imported(settings=settings).report
    assert "`Engine(volume_threshold=-60)`" in report and "max_voices" not in report
    assert "no make-up gain for a language" in report and "Language French" in report


def test_plug_ins_of_other_makers_are_listed_but_not_counted(imported):
    plugin = item("Effect", "Crunch", attributes='PluginName="Crunch" CompanyID="256" PluginID="1"')
    result = imported(sound("a", refs={"Effect0": plugin}), a=dc(9))
    assert (result.counts.share, result.counts.third_party) == (1, {"Effect": 1})
    assert "Effect Crunch" in result.report


def test_what_akpy_refuses_costs_one_entry(imported, engine_of):
    events = event("ping", "a", action("pong", 41)), event("pong", action("ping", 41))
    result = imported(sound("a"), *events, a=dc(480), may_refuse=True)
    assert "akpy refuses `post " in result.report and "in a cycle" in result.report
    assert result.counts.left_out == {"Action": 1}
    assert play(engine_of(result), 256, "ping")[100] == 0.5


def test_an_empty_project_builds(imported, engine_of):
    assert engine_of(imported()).stats().instances == 0
