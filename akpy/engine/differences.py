"""Finds what a reload has changed in a bank. What is unchanged is mostly the identical object."""

from attrs import fields_dict

from akpy.model.base import BaseObject
from akpy.model.media import Media, PackedMedia, media_key
from akpy.model.objects import AudioObject, Sound
from akpy.model.project import Bank

_PASSED_DOWN = fields_dict(BaseObject).keys()


def rearranged(old: Bank, new: Bank) -> set[str]:
    """Return the keys of the objects that are gone, or that differ in their audio or their own fields."""
    return {
        key
        for key, before in old.objects.items()
        if _differs(before, after := new.objects.get(key)) or _audio_of(old, before) != _audio_of(new, after)
    }


def regrouped(old: Bank, new: Bank) -> set[str]:
    """Return the containers whose histories no longer fit, as those count children by their places."""
    return {
        key
        for key, before in old.objects.items()
        if (after := new.objects.get(key)) is not before
        and (after is None or getattr(before, "children", None) != getattr(after, "children", None))
    }


def _differs(before: AudioObject, after: AudioObject | None) -> bool:
    if after is before or type(after) is not type(before):
        return after is not before
    return any(
        getattr(before, name) != getattr(after, name)
        for name in fields_dict(type(before)).keys() - _PASSED_DOWN
    )


def _audio_of(bank: Bank, sound: AudioObject | None) -> object:
    media = bank.media.get(media_key(sound.file, sound.storage)) if isinstance(sound, Sound) else None
    if isinstance(media, PackedMedia):
        return media.digest
    return id(media.samples) if isinstance(media, Media) else None
