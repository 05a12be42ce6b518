"""An edition is one version of all the banks of a project."""

import os
from collections.abc import Iterable, Mapping, MutableMapping
from pathlib import Path
from typing import Any, Protocol, TypeVar

import attrs
from numpy.typing import NDArray

from akpy.bank.reader import read_bank, read_init
from akpy.model.project import INIT_BANK, Bank, Init

T = TypeVar("T")

#: A build writes into a folder of this name among the banks. While it swaps, that holds `SWAPPING`.
STAGING_PREFIX = ".akpy-build-"
SWAPPING = "old"

Resident = MutableMapping[bytes, NDArray[Any]]


class Edition(Protocol):
    @property
    def init(self) -> Init: ...

    def read(self, name: str, resident: Resident, language: str | None = None) -> Bank:
        """Read the bank that `init` lists as `name`, as `read_bank` does. Any thread may call it."""


class Folder:
    """Built banks, as they are on disk when each is read. A swap that was cut short does not count."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._folders = *self.path.glob(f"{STAGING_PREFIX}*/{SWAPPING}"), self.path
        self.init = read_init(self.path_of(INIT_BANK))

    def read(self, name: str, resident: Resident, language: str | None = None) -> Bank:
        return read_bank(self.path_of(name), self.init, resident, language)

    def path_of(self, name: str) -> Path:
        *old, present = (bank_path(folder, name) for folder in self._folders)
        return next(filter(Path.exists, old), present)


def holds_banks(folder: Path) -> bool:
    """Tell built banks from a project, for the tools that take either. Sources win over banks beside them."""
    inits = (any(folder.glob(f"{place}{INIT_BANK}.bnk")) for place in ("", f"{STAGING_PREFIX}*/{SWAPPING}/"))
    return any(inits) and not any(folder.glob("*.ak"))


def bank_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.bnk"


def reusing(old: Mapping[str, T], new: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Return `new`, with the old object wherever that is equal. The engine then compares by identity."""
    return {
        key: known if (known := old.get(key, item)) is item or known == item else item for key, item in new
    }


def reusing_init(old: Init, new: Init) -> Init:
    """Do the same for an Init, for each of its fields, and for each named thing in those."""
    if old == new:
        return old
    fields: dict[str, Any] = {}
    for name in attrs.fields_dict(Init):
        before, after = getattr(old, name), getattr(new, name)
        if before == after:
            fields[name] = before
        elif isinstance(after, tuple) and all(hasattr(item, "name") for item in (*before, *after)):
            known = {item.name: item for item in before}
            fields[name] = tuple(reusing(known, ((item.name, item) for item in after)).values())
    return attrs.evolve(new, **fields)
