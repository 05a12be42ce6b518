"""Reading banks. The engine trusts what comes back, so nothing in a file is taken on trust here."""

import os
from collections.abc import Callable, Mapping, MutableMapping
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Any

from attrs import frozen
from numpy.typing import NDArray

from akpy.bank import schema
from akpy.bank.container import Container, Kind, unpack
from akpy.bank.contents import Contents, fingerprint
from akpy.bank.faults import REBUILD, Damage, Unusable, blaming, require
from akpy.bank.mapping import mapping_of
from akpy.bank.media import Entry, Table, check_table, fits, read_samples, verify_samples
from akpy.bank.rules.bank import check_bank, check_hierarchy
from akpy.bank.rules.init import check_init
from akpy.model.media import InFile, Media, PackedMedia, in_language, media_keys
from akpy.model.objects import Sound
from akpy.model.project import Bank, Init

STRUCTURE = b"STRC"
MEDIA_TABLE = b"MDIA"


@frozen
class Survey:
    """A whole and undamaged file, without its samples."""

    container: Container
    structure: Init | Contents
    table: Table


class HeadVersions:
    """For reading, or for writing, one version of a bank after another."""

    def __init__(self) -> None:
        self.contents, self.table = schema.Versions(Contents), schema.Versions(Table)
        #: The last table that was read and has passed, by its chunk and the size of its media area.
        self.passed: dict[tuple[bytes, int], Table] = {}


def read_init(path: str | os.PathLike[str]) -> Init:
    path = Path(path)
    with blaming(path), path.open("rb") as file:
        container = unpack(file)
        if container.kind is not Kind.INIT:
            raise Unusable("is a bank of events, not an Init bank; use the Init.bnk that was built with it")
        return _init(container)


def read_bank(
    path: str | os.PathLike[str],
    init: Init,
    resident: MutableMapping[bytes, NDArray[Any]],
    language: str | None = None,
) -> Bank:
    """Read a bank that was built with `init`.

    `resident` holds the samples that are in memory, by digest. What is there is shared and not read
    again; what is not is added. Each sound comes back with its file in `language`, or else in the first
    language. The audio of other languages is not read, nor is that of streams.
    """
    path = Path(path)
    with blaming(path), path.open("rb") as file:
        container, contents, table = read_head(file)
        check_belonging(path, contents, table, init)
        start = container.media_start
        mapping = mapping_of(file, start + container.media_size)
        samples = partial(read_samples, file, start, mapping=mapping)

        def place(entry: Entry) -> InFile:
            return InFile(start + entry.offset)

        bank = assemble(contents, table.by_key(), path.absolute(), samples, place, resident, language)
        if mapping is not None:
            mapping.keep()
        return bank


def read_head(
    file: BufferedReader, versions: HeadVersions | None = None
) -> tuple[Container, Contents, Table]:
    container = unpack(file)
    if container.kind is not Kind.BANK:
        raise Unusable("is an Init bank, which the engine loads by itself; name a bank of events")
    return container, *_bank(container, versions)


def check_belonging(path: Path, contents: Contents, table: Table, init: Init) -> None:
    check_place(path, contents, init)
    check_bank(contents, table.by_file(), init)


def check_place(path: Path, contents: Contents, init: Init) -> None:
    _check_origin(contents, init)
    if path.stem.lower() != contents.name.lower():
        raise Unusable(f"holds the bank {contents.name!r}, so it has been renamed; {REBUILD}")


def assemble(
    contents: Contents,
    entries: Mapping[str, Entry],
    path: Path,
    samples_of: Callable[[Entry], NDArray[Any]],
    place_of: Callable[[Entry], InFile],
    resident: MutableMapping[bytes, NDArray[Any]],
    language: str | None,
) -> Bank:
    """Join checked contents with their audio. `path` is what a stream that fails will blame."""

    def stored(entry: Entry) -> NDArray[Any]:
        samples = resident.get(entry.digest)
        if samples is None:
            samples = resident[entry.digest] = samples_of(entry)
        elif not fits(samples, entry):
            raise Damage(f"the audio {entry.file!r} has the digest of other audio")
        return samples

    def media(entry: Entry) -> Media | PackedMedia:
        if not entry.is_packed:
            return Media(entry.info, stored(entry))
        codec, dtype = entry.codec.codec, entry.codec.dtype
        where = place_of(entry) if entry.stream else stored(entry)
        return PackedMedia(entry.info, codec, dtype, entry.digest, entry.index, entry.file, path, where)

    objects = {
        item.key: in_language(item, language) if isinstance(item, Sound) else item
        for item in contents.objects
    }
    wanted = media_keys(objects.values())
    audio = {key: media(entry) for key, entry in entries.items() if key in wanted}
    return Bank(contents.name, contents.events, objects, audio)


def survey(path: Path) -> Survey:
    """Read either kind of bank on its own, and verify every byte of it in bounded memory."""
    with blaming(path), path.open("rb") as file:
        container = unpack(file)
        if container.kind is Kind.INIT:
            return Survey(container, _init(container), Table(()))
        contents, table = _bank(container)
        check_hierarchy(contents, table.by_file())
        for entry in table.stored():
            verify_samples(file, container.media_start, entry)
        return Survey(container, contents, table)


def _init(container: Container) -> Init:
    require(container.media_size == 0, "an Init bank cannot hold audio")
    init = schema.loads(Init, container.chunk(STRUCTURE))
    check_init(init)
    return init


def _bank(container: Container, versions: HeadVersions | None = None) -> tuple[Contents, Table]:
    structure = container.chunk(STRUCTURE)
    contents = versions.contents.loads(structure) if versions else schema.loads(Contents, structure)
    table = _table(container, versions)
    require(media_keys(contents.objects) == table.by_key().keys(), "its sounds and audio differ")
    return contents, table


def _table(container: Container, versions: HeadVersions | None) -> Table:
    chunk, size = key = container.chunk(MEDIA_TABLE), container.media_size
    if versions and key in versions.passed:
        return versions.passed[key]
    table = versions.table.loads(chunk) if versions else schema.loads(Table, chunk)
    check_table(table, size)
    if versions:
        versions.passed = {key: table}
    return table


def _check_origin(contents: Contents, init: Init) -> None:
    listing = next((listing for listing in init.banks if listing.name == contents.name), None)
    if contents.fingerprint != fingerprint(init):
        difference = "their buses or game syncs differ"
    elif listing is None:
        difference = f"the loaded one has no bank {contents.name!r}"
    elif sorted(listing.events) != sorted(event.name for event in contents.events):
        difference = "the loaded one lists other events for it"
    else:
        return
    raise Unusable(
        f"was built with another project's Init.bnk, or another version of this one: {difference}; "
        f"{REBUILD}, and keep them together"
    )
