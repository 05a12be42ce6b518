"""Banks: lists of events, each of which becomes a file."""

import re

from akpy.dsl.context import Context
from akpy.dsl.fields import expect_bare, expect_plain_heading
from akpy.dsl.kinds.reach import with_all_posted
from akpy.dsl.report import Fault
from akpy.dsl.syntax import Item
from akpy.model.ids import get_id
from akpy.model.music import Segment
from akpy.model.project import DEFAULT_BANK, INIT_BANK, BankListing

_MAX_FILE_NAME_BYTES = 200
_FORBIDDEN_CHARACTER = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)


def read_bank(context: Context, item: Item) -> None:
    token = item.head[1]
    name = context.resolve.one(context.banks, token)
    expect_plain_heading(context, item)
    if cause := _unfit_as_file_name(name):
        context.report.error(token, f"a bank cannot be named {token}, because {cause}; choose another name")
    events: dict[str, None] = {}
    for inner in item.items:
        with context.report:
            if inner.word(0) == "event" and len(inner.head) > 1:
                context.report.excuse(inner.head)
                raise Fault(
                    inner.first, "a bank only lists the names of events; declare the event outside it"
                )
            expect_bare(inner)
            event = context.resolve.one(context.events, inner.first)
            if event in events:
                context.report.warning(inner.first, f"'{event}' is already in this bank; list it once")
            events[event] = None
    if not item.items and len(item.head) == 2 and name != DEFAULT_BANK:
        context.report.warning(token, f"the bank {token} is empty; list its events between braces")
    context.banks.define(token, BankListing(name, tuple(events)))


def in_order(context: Context) -> tuple[BankListing, ...]:
    """Return the banks by name, with the events that none lists added to the default one.

    A bank also gets the events that its own and its objects post, so that no post waits for another bank.
    """
    banks = {bank.name: bank.events for bank in context.banks.in_order()}
    listed = {event for events in banks.values() for event in events}
    names = (event.name for event in context.events.in_order())
    if unlisted := [name for name in names if name not in listed and get_id(name) not in context.rest.listed]:
        banks[DEFAULT_BANK] = (*banks.get(DEFAULT_BANK, ()), *unlisted)
    events, objects = context.events.definitions, context.objects.definitions
    if not (context.graphs or any(isinstance(each, Segment) and each.posts for each in objects.values())):
        objects = {}
    listings = {name: BankListing(name, with_all_posted(own, events, objects)) for name, own in banks.items()}
    listings.update((bank.name, bank) for bank in context.rest.banks)
    return tuple(listings[name] for name in sorted(listings, key=str.lower))


def _unfit_as_file_name(name: str) -> str | None:
    if get_id(name) == get_id(INIT_BANK):
        return f"{INIT_BANK}.bnk holds what all banks share"
    if character := _FORBIDDEN_CHARACTER.search(name):
        return f"a file name on Windows cannot hold {character[0]!r}"
    if _WINDOWS_DEVICE.fullmatch(name):
        return "Windows keeps that file name for a device"
    if name.strip() and name != name.strip(". "):
        return "a file name should not start or end with a dot or a space"
    if len(name.encode()) > _MAX_FILE_NAME_BYTES:
        return "that is too long for a file name"
    return None
