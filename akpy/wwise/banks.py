"""The calls that load and unload banks."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from akpy.bank.editions import bank_path
from akpy.engine.callbacks import LoadInfo
from akpy.engine.catalog import Name, UnknownNameError
from akpy.model.errors import AkError
from akpy.model.ids import get_id
from akpy.model.project import INIT_BANK
from akpy.wwise.constants import AKRESULT, AkPreparationType
from akpy.wwise.results import Refusal, first, logger
from akpy.wwise.session import Session, call
from akpy.wwise.structs import AkOut

#: Is given the bank's ID, None for its memory, the result and the cookie.
BankCallback = Callable[[int, None, AKRESULT, Any], object]


@call
def LoadBank(
    session: Session,
    name: Name,
    *more: Any,
    callback: BankCallback | None = None,
    cookie: object = None,
    bankID: AkOut | None = None,
) -> AKRESULT:
    """`more` may hold a callback and its cookie, to load in the background, and an `AkOut` for the ID.

    A memory pool among them means nothing here.
    """
    catalog, name = session.core.catalog, _name_of(name)
    callback, cookie = _callback_in(more, callback, cookie)
    bank_id = _id_of(name)
    for out in (*more, bankID):
        if isinstance(out, AkOut):
            out.value = bank_id
    try:
        declared = catalog.bank_name(name)
    except UnknownNameError as error:
        if callback is None:
            raise Refusal(AKRESULT.AK_FileNotFound, str(error)) from None
        logger.error("LoadBank: AK_FileNotFound: %s", error)
        _call_back(session, callback, bank_id, AKRESULT.AK_FileNotFound, cookie)
        return AKRESULT.AK_Success
    is_loaded = session.has_init if declared is None else declared in catalog.banks
    session.has_init |= declared is None
    result = AKRESULT.AK_BankAlreadyLoaded if is_loaded else AKRESULT.AK_Success
    path = bank_path(catalog.folder, declared or INIT_BANK)
    if callback is None:
        try:
            catalog.load(name)
        except AkError as error:
            raise Refusal(file_result(path), str(error)) from None
        return result

    def on_loaded(load: LoadInfo) -> None:
        failure = AKRESULT.AK_Cancelled if load._is_cancelled else file_result(path)
        callback(bank_id, None, failure if load.error else result, cookie)

    session.engine.load_bank(name, on_loaded=on_loaded)
    return AKRESULT.AK_Success


@call
def UnloadBank(
    session: Session, name: Name, *more: Any, callback: BankCallback | None = None, cookie: object = None
) -> None:
    """`more` may hold a memory pointer, which means nothing here, and a callback with its cookie."""
    name = _name_of(name)
    callback, cookie = _callback_in(more, callback, cookie)
    try:
        session.has_init &= session.core.catalog.bank_name(name) is not None
    except UnknownNameError as error:
        logger.warning("UnloadBank: %s", error)
    else:
        session.engine.unload_bank(name)
    if callback is not None:
        _call_back(session, callback, _id_of(name), AKRESULT.AK_Success, cookie)


@call
def ClearBanks(session: Session) -> None:
    """Stop all sound, unload all banks, and put each state group back to its first state."""
    engine, init = session.engine, session.core.catalog.init
    engine.stop_all()
    for listing in init.banks:
        engine.unload_bank(listing.name)
    for group in init.state_groups:
        engine.set_state(group.name, group.values[0])
    session.has_init = False


@call
def PrepareEvent(session: Session, type: int, events: Iterable[Name], count: int | None = None) -> None:
    """A loaded bank has all its media, so this only checks that the events are ready to be posted."""
    AkPreparationType(type)
    for event in first([events] if isinstance(events, str | int) else events, count):
        session.core.catalog.event(event)


@call
def SetCurrentLanguage(session: Session, language: Name) -> None:
    """Choose the voices of the banks that are loaded from now on."""
    try:
        session.engine.set_language(session.core.catalog.languages[language])
    except UnknownNameError as error:
        raise Refusal(AKRESULT.AK_InvalidLanguage, str(error)) from None


def file_result(path: Path) -> AKRESULT:
    """Return the code for a bank that could not be loaded."""
    if not os.access(path, os.F_OK):
        return AKRESULT.AK_FileNotFound
    return AKRESULT.AK_InvalidFile if os.access(path, os.R_OK) else AKRESULT.AK_FilePermissionError


def _name_of(name: Name | os.PathLike[str]) -> Name:
    return Path(name).name if isinstance(name, str | os.PathLike) else name


def _id_of(name: Name) -> int:
    return get_id(name.lower().removesuffix(".bnk")) if isinstance(name, str) else int(name)


def _callback_in(
    more: tuple[Any, ...], callback: BankCallback | None, cookie: object
) -> tuple[BankCallback | None, object]:
    for given, following in zip(more, (*more[1:], cookie), strict=False):
        if callable(given):
            return given, cookie if isinstance(following, AkOut) else following
    if callback is not None and not callable(callback):
        raise AkError(
            f"the callback must be a function of (bankID, memory, result, cookie), not {callback!r}"
        )
    return callback, cookie


def _call_back(session: Session, callback: BankCallback, bank: int, result: AKRESULT, cookie: object) -> None:
    info = LoadInfo(session.engine.frame, str(bank), None)
    session.core.director.due.append((lambda _: callback(bank, None, result, cookie), info))
