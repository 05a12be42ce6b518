"""Writing banks. What is written has passed the reader's rules, so a built bank always loads."""

from collections.abc import Callable, Iterable, Iterator

from akpy.bank import schema
from akpy.bank.container import Kind, aligned, pack
from akpy.bank.contents import Contents
from akpy.bank.media import Entry, Table, check_decoded_size
from akpy.bank.reader import MEDIA_TABLE, STRUCTURE, HeadVersions
from akpy.bank.rules.bank import check_bank
from akpy.bank.rules.init import check_init
from akpy.model.project import Init


def init_bytes(init: Init) -> bytes:
    check_init(init)
    return pack(Kind.INIT, {STRUCTURE: schema.dumps(init)})


def bank_head(contents: Contents, table: Table, init: Init) -> bytes:
    """Return all of a bank but its media area. The digests in it stand for the rest."""
    check_bank(contents, table.by_file(), init)
    check_decoded_size(table)
    return pack(Kind.BANK, {STRUCTURE: schema.dumps(contents), MEDIA_TABLE: schema.dumps(table)}, table.size)


def next_head(contents: Contents, table: Table, versions: HeadVersions) -> bytes:
    """Do the same for a further version of a bank, which has already passed `check_draft`."""
    check_decoded_size(table)
    chunks = {STRUCTURE: versions.contents.dumps(contents), MEDIA_TABLE: versions.table.dumps(table)}
    return pack(Kind.BANK, chunks, table.size)


def media_area(table: Table, samples_of: Callable[[Entry], Iterable[bytes]]) -> Iterator[bytes]:
    for entry in table.stored():
        yield from samples_of(entry)
        yield bytes(aligned(entry.size) - entry.size)
