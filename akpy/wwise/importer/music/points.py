"""Sync points and fades, which rules, stingers and switch tracks share."""

from collections.abc import Iterator, Sequence

from akpy.model.arrangement import MAX_OFFSET_SECONDS
from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import fade
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.cues import cue_names_in
from akpy.wwise.importer.naming import cleaned
from akpy.wwise.importer.text import Entry, setting, spelt

EXIT = 7

_SYNCS = dict(enumerate(("immediate", "next_grid", "next_bar", "next_beat", "next_cue", "next_named_cue")))


def has_cue(context: Context, reach: Sequence[Item], name: str) -> bool:
    """Say whether any of that music has a cue of this name, or with no name given, any custom cue."""
    every = (cue_names_in(context, music) for music in reach)
    return any(cleaned(name) in names if name else names for names in every)


def with_cue(word: str, name: str) -> str:
    return f"{word} {spelt(cleaned(name))}" if name else word


def sync_point(context: Context, owner: Item, number: int, cue: str, reach: Sequence[Item]) -> str:
    """`reach` is the music that may play then. An entry cue lies on the exit before it."""
    word = _SYNCS.get(number, "exit")
    if not word.endswith("cue"):
        return word
    if has_cue(context, reach, cue):
        return with_cue(word, cue)
    if word == "next_named_cue":
        context.report.approximate(owner, "the cue that it waits for is in no segment, so it takes the exit")
    return "exit"


def fade_settings(rule: Item, name: str, wwise: str) -> Iterator[Entry]:
    """Give `name` and its offset, from the fade that Wwise calls `wwise`, such as `SourceFadeOut`."""
    for each in rule.at(f"TransitionInfo/{wwise}/MusicFade")[:1]:
        if not rule.flag(f"Enable{wwise}"):
            each.skip_all()
            return
        each.skip("FadeType")
        seconds, shape = each.number("FadeTime"), each.choice("FadeCurve", 4)
        offset = min(max(each.number("FadeOffset"), -MAX_OFFSET_SECONDS), MAX_OFFSET_SECONDS)
        if seconds > 0:
            yield setting(name, fade(seconds, shape))
        if offset:
            yield setting(f"{name}_offset", text.seconds(offset))
    rule.skip(f"Enable{wwise}")


def rules_of(owner: Item) -> list[Item]:
    """Return the transition rules of a container or a track, from the top down."""
    root = owner.reference("TransitionRoot")
    tops = [root] if root else owner.at("TransitionList/MusicTransition")
    return [rule for top in tops if top.parent is owner for rule in _rules_in(top)]


def _rules_in(rule: Item) -> Iterator[Item]:
    if not rule.flag("IsFolder"):
        yield rule
        return
    rule.element.all("TransitionInfo")
    rule.skip("PropertyList")
    for child in rule.children:
        yield from _rules_in(child)
