"""Writes small Wwise projects. An object's GUID is made from its name, so `ref("x")` finds it."""

import itertools
import uuid
from xml.sax.saxutils import quoteattr

from akpy.wwise.importer.steps import REPORT, import_project
from tests.rig import Wav

_unnamed = itertools.count()


def guid(key):
    return f"{{{str(uuid.uuid5(uuid.NAMESPACE_OID, key)).upper()}}}"


def ref(name, tag="ObjectRef"):
    return f'<{tag} Name={quoteattr(name)} ID="{guid(name)}"/>'


class Raw(str):
    """The XML inside a `Property`, in place of a plain value."""


def item(kind, name="", *children, key=None, refs=None, lists=None, more="", attributes="", **properties):
    """`refs` and `lists` hold `ref`s, or items that are private. `key` tells objects of one name apart."""
    values = "".join(
        f'<Property Name="{each}">{value}</Property>'
        if isinstance(value, Raw)
        else f'<Property Name="{each}" Value={quoteattr(str(value))}/>'
        for each, value in properties.items()
    )
    references = "".join(_reference(target, "Custom", each) for each, target in (refs or {}).items())
    object_lists = "".join(
        f'<ObjectList Name="{each}">{"".join(_reference(entry, "Local") for entry in entries)}</ObjectList>'
        for each, entries in (lists or {}).items()
    )
    identity = guid(key or name or str(next(_unnamed)))
    return (
        f'<{kind} Name={quoteattr(name)} ID="{identity}" {attributes}>\n'
        f"<PropertyList>{values}</PropertyList><ReferenceList>{references}</ReferenceList>\n"
        f"<ChildrenList>{''.join(children)}</ChildrenList><ObjectLists>{object_lists}</ObjectLists>"
        f"{more}</{kind}>\n"
    )


def _reference(target, wrapper, name=""):
    inner = target if target.startswith("<ObjectRef") else f"<{wrapper}>{target}</{wrapper}>"
    return f'<Reference Name="{name}">{inner}</Reference>'


def slot(kind, reference, target):
    """An entry of a list, as Wwise 2025 writes it."""
    return item(
        "PluginInnerObject", refs={reference: ref(target)}, attributes=f'PluginName="{kind}" CompanyID="0"'
    )


def source(file, language="SFX", **options):
    more = f"<Language>{language}</Language><AudioFile>{file}</AudioFile>" + options.pop("more", "")
    return item("AudioFileSource", more=more, **options)


def sound(name, file=None, **options):
    """A sound that plays `NAME.wav`, unless it is given another file."""
    return item("Sound", name, source(file or f"{name}.wav"), **options)


def randomized(value, low, high):
    modifier = item("Modifier", Enabled=True, Min=low, Max=high)
    return Raw(
        f"<ValueList><Value>{value}</Value></ValueList>"
        f"<ModifierList><ModifierInfo>{modifier}</ModifierInfo></ModifierList>"
    )


def curve(*points, flags=1):
    """Each point is `(x, y)` or `(x, y, shape)`. With `flags=3`, decibels move as amplitudes."""
    written = "".join(
        f"<Point><XPos>{x}</XPos><YPos>{y}</YPos><Flags>0</Flags>"
        + "".join(f"<SegmentShape>{each}</SegmentShape>" for each in shape)
        + "</Point>"
        for x, y, *shape in points
    )
    return item("Curve", more=f"<PointList>{written}</PointList>", Flags=flags)


def rtpc(driven, parameter, *points, flags=1):
    """For `lists={"RTPC": [...]}`, as from Wwise 2022 on."""
    refs = {"ControlInput": ref(parameter), "Curve": curve(*points, flags=flags)}
    return item("RTPC", refs=refs, PropertyName=driven)


def action(target=None, kind=1, **properties):
    return item("Action", refs={"Target": ref(target)} if target else {}, ActionType=kind, **properties)


def event(name, *actions, **options):
    """A plain name among `actions` is played."""
    return item("Event", name, *(each if "<" in each else action(each) for each in actions), **options)


def work_unit(*items, name="Default Work Unit", attributes='PersistMode="Standalone"', key=None, schema=119):
    unit = item("WorkUnit", name, *items, key=key or str(next(_unnamed)), attributes=attributes)
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n<WwiseDocument Type="WorkUnit" SchemaVersion="{schema}">\n'
        f"<Objects>\n{unit}</Objects></WwiseDocument>\n"
    )


def write_project(folder, *items, files=None, settings="", **signals):
    """Write `items` as one work unit, `files` by their paths, and each signal as `Originals/SFX/NAME.wav`."""
    platforms = '<Platforms><Platform Name="Mac"/><Platform Name="Windows"/></Platforms>'
    project = f'<Project Name="game" ID="{guid("the project")}">{platforms}{settings}</Project>'
    contents = {
        "game.wproj": f'<WwiseDocument Type="Project"><ProjectInfo>{project}</ProjectInfo></WwiseDocument>',
        "Things/Default Work Unit.wwu": work_unit(*items),
        **{f"Originals/SFX/{name}.wav": signal for name, signal in signals.items()},
        **(files or {}),
    }
    for file, content in contents.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (folder / file).write_text(content, encoding="utf-8")
        else:
            (content if isinstance(content, Wav) else Wav(content)).write(folder / file)
    return folder / "game.wproj"


class Import:
    """An import's outcome: its `folder`, the `text` of all its `.ak` files, its `report` and its `counts`."""

    def __init__(self, project, folder, **options):
        result = import_project(project, folder, **options)
        self.folder, self.counts, self.notes = folder, result.counts, result.notes
        self.text = "".join(file.read_text(encoding="utf-8") for file in result.files)
        self.report = (folder / REPORT).read_text(encoding="utf-8")
