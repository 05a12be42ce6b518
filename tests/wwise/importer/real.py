"""Works out from a real project's XML what it should sound like, with no code of the importer's."""

import itertools
import re
from pathlib import PureWindowsPath
from xml.etree import ElementTree

from tests.shared import SHARED

PROJECTS = SHARED / "wwise" / "projects"


def value(element, name, default=0.0):
    found = element.find(f"PropertyList/Property[@Name='{name}']")
    if found is None:
        return default
    texts = [found.get("Value")] + [
        each.text for each in found.findall("ValueList/Value") if each.get("Platform", "Windows") == "Windows"
    ]
    text = next((each for each in texts if each is not None), None)
    if text is None:
        return default
    return text == "True" if text in ("True", "False") else float(text)


def spread(element, name):
    modifier = element.find(f"PropertyList/Property[@Name='{name}']/ModifierList/ModifierInfo/Modifier")
    is_on = modifier is not None and value(modifier, "Enabled", False)
    return [value(element, name) + (value(modifier, end) if is_on else 0) for end in ("Min", "Max")]


def rtpcs(element, name):
    newer = element.findall("ObjectLists/ObjectList[@Name='RTPC']/Reference/Local/RTPC")
    named = [each for each in newer if each.find(f"PropertyList/Property[@Value='{name}']") is not None]
    return named + element.findall(f"PropertyList/Property[@Name='{name}']/RTPCList/RTPC")


class Real:
    def __init__(self, name):
        self.folder = PROJECTS / name
        roots = [ElementTree.parse(path).getroot() for path in sorted(self.folder.rglob("*.wwu"))]
        self.parents = {child: each for root in roots for each in root.iter() for child in each}
        listed = [each for each, parent in self.parents.items() if parent.tag == "ChildrenList"]
        self.by_id = {each.get("ID"): each for each in listed}
        self.events = [each for each in listed if each.tag == "Event" and self.is_included(each)]
        self.parameters = [each for each in listed if each.tag == "GameParameter"]

    def line(self, element):
        """The object, and all above it."""
        while element is not None:
            if element.get("ID") and element.tag not in ("WwiseDocument", "WorkUnit", "Folder"):
                yield element
            element = self.parents.get(element)

    def is_included(self, element):
        return all(value(each, "Inclusion", True) for each in self.line(element))

    def target(self, element, name):
        found = element.find(f"ReferenceList/Reference[@Name='{name}']/ObjectRef")
        return None if found is None else self.by_id.get(found.get("ID"))

    def plays(self, event):
        """Give each play action, with its target."""
        for action in event.findall("ChildrenList/Action"):
            target = self.target(action, "Target")
            if value(action, "ActionType", 1) == 1 and target is not None and self.is_included(action):
                yield action, target

    def reached(self, element, syncs=()):
        """Give each sound or music track below `element`, with the switches and states that lead to it."""
        if not self.is_included(element):
            return
        if element.tag in ("Sound", "MusicTrack"):
            yield element, syncs
        elif element.tag == "SwitchContainer":
            for grouping in element.findall("GroupingInfo/GroupingList/Grouping"):
                chosen = self.by_id[grouping.find("SwitchRef").get("ID")]
                for child in grouping.findall("ItemList/ItemRef"):
                    yield from self.reached(self.by_id[child.get("ID")], (*syncs, chosen))
        else:
            for child in element.findall("ChildrenList/*"):
                yield from self.reached(child, syncs)

    def sources(self, sound):
        """The audio files of a sound or track that are in use, with their paths."""
        active = {each.get("ID") for each in sound.findall("ActiveSourceList/ActiveSource")}
        for source in sound.findall("ChildrenList/AudioFileSource"):
            language = source.findtext("Language")
            folder = self.folder / "Originals" / ("SFX" if language == "SFX" else f"Voices/{language}")
            if sound.tag == "MusicTrack" or source.get("ID") in active:
                yield source, folder.joinpath(*PureWindowsPath(source.findtext("AudioFile")).parts)

    def in_force(self, sound, override):
        """The object whose settings of one kind hold for `sound`."""
        line = list(self.line(sound))
        return next((each for each in line if value(each, override, False)), line[-1])

    def buses(self, sound):
        return list(self.line(self.target(self.in_force(sound, "OverrideOutput"), "OutputBus")))

    def total(self, sound, *names):
        """The least and the most that these properties add up to, or None if that takes reading a curve."""
        low = high = 0
        for each, name in itertools.product([*self.line(sound), *self.buses(sound)], names):
            offsets = [self.at_default(rtpc) for rtpc in rtpcs(each, name)]
            if None in offsets:
                return None
            low, high = (
                so_far + own + sum(offsets)
                for so_far, own in zip((low, high), spread(each, name), strict=True)
            )
        return low, high

    def at_default(self, rtpc):
        parameter = self.target(rtpc, "ControlInput")
        if parameter is None or parameter.tag != "GameParameter":
            return None
        points = {float(each.findtext("XPos")): float(each.findtext("YPos")) for each in rtpc.iter("Point")}
        return points.get(value(parameter, "InitialValue", 50))

    def is_coloured(self, sound, peak):
        """Say whether a filter, an effect or a send is in the way. A limiter well above the peak is not."""
        buses = self.buses(sound)
        harmless = {"Wwise Meter", *(["Wwise Peak Limiter"] if peak < 0.7 else [])}
        effects = {
            each.get("PluginName")
            for owner in (self.in_force(sound, "OverrideEffect"), *buses)
            for path in ("ReferenceList/Reference", "ObjectLists/ObjectList[@Name='Effects']//Reference")
            for each in owner.findall(f"{path}[@PluginType='3']")
        }
        senders = (self.in_force(sound, "OverrideUserAuxSends"), *buses)
        return bool(
            effects - harmless
            or self.total(sound, "Lowpass", "Highpass") != (0, 0)
            or any(self.target(each, "UserAuxSend0") is not None for each in senders)
        )

    def recorded(self):
        """Return the names and IDs that Wwise listed when it generated banks, and each bank's events."""
        folder = self.folder / "GeneratedSoundBanks" / "Windows"
        if not folder.exists():
            return {}, {}
        root = ElementTree.parse(folder / "SoundbanksInfo.xml").getroot()
        ids = {each.get("Name"): int(each.get("Id")) for each in root.iter("Event")}
        for listing in folder.glob("*.txt"):
            section = re.search(
                r"^Event\t.*?\n(.*?)\n\s*\n", listing.read_text(errors="replace"), re.M | re.S
            )
            rows = re.findall(r"^\t(\d+)\t([^\t]+)", section[1], re.M) if section else []
            ids |= {name: int(number) for number, name in rows}
        banks = {}
        for bank in root.iter("SoundBank"):
            banks.setdefault(bank.findtext("ShortName"), set()).update(
                e.get("Name") for e in bank.iter("Event")
            )
        return ids, banks
