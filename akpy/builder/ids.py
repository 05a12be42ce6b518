"""The IDs of a project's names, as the text of a Python module."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from akpy.model.errors import AkError
from akpy.model.ids import get_id
from akpy.model.project import Init
from akpy.model.syncs import StateGroup, SwitchGroup

IDS_MODULE = "ids.py"

_MARK = "`akpy build` writes this file"
_HEADING = f'"""The IDs of the names in these banks. {_MARK}, so edits do not last."""'
_INDENT = "    "


def refuse_foreign_module(path: Path) -> None:
    """The output folder may be the game's, with a module of this name that somebody wrote."""
    text = path.read_bytes() if path.is_file() else b""
    if text.strip() and _MARK.encode() not in text:
        raise AkError(f"{path} was not written by akpy; move it, or build into another folder")


def ids_module(init: Init) -> str:
    classes = {
        "Events": _constants(event for listing in init.banks for event in listing.events),
        "Banks": _constants(listing.name for listing in init.banks),
        "Buses": _constants(bus.name for bus in init.buses),
        "Parameters": _constants(parameter.name for parameter in init.parameters),
        "SwitchGroups": _constants(group.name for group in init.switch_groups),
        "Switches": _values_by_group(init.switch_groups),
        "StateGroups": _constants(group.name for group in init.state_groups),
        "States": _values_by_group(init.state_groups),
        "Triggers": _constants(init.triggers),
    }
    blocks = ["\n".join(_class(name, body)) for name, body in classes.items()]
    return "\n\n\n".join([_HEADING, *blocks]) + "\n"


def _class(name: str, body: Iterable[str]) -> list[str]:
    return [f"class {name}:", *(line and _INDENT + line for line in list(body) or ["pass"])]


def _constants(names: Iterable[str]) -> Iterator[str]:
    for name, identifier in _identifiers(names).items():
        yield f"{identifier} = {get_id(name)}" + ("" if identifier == name.upper() else f"  # {name!r}")


def _values_by_group(groups: Sequence[SwitchGroup | StateGroup]) -> Iterator[str]:
    values = {group.name: group.values for group in groups}
    for index, (name, identifier) in enumerate(_identifiers(values).items()):
        if index:
            yield ""
        yield from _class(identifier, _constants(values[name]))


def _identifiers(names: Iterable[str]) -> dict[str, str]:
    """Give each name an identifier of its own. In a clash, the name that had to change gives way."""
    chosen: dict[str, str] = {}
    for name in sorted(set(names), key=lambda name: (_identifier(name) != name.upper(), name)):
        identifier = _identifier(name)
        while identifier in chosen:
            identifier += f"_{get_id(name)}"
        chosen[identifier] = name
    return {chosen[identifier]: identifier for identifier in sorted(chosen)}


def _identifier(name: str) -> str:
    """No keyword is all capitals. Python compares identifiers in NFKC, and mangles a leading `__`."""
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).upper())
    text = "".join(char if f"_{char}".isidentifier() else "_" for char in text)
    return re.sub("^_+", "_", text if text.isidentifier() else f"_{text}")
