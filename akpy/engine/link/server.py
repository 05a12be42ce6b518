"""The game's end of the link. All of it runs on threads of its own."""

import hmac
import inspect
import logging
import secrets
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from akpy.engine.core import Core
from akpy.engine.link import wire
from akpy.engine.link.console import Console
from akpy.engine.link.registry import RENEWAL_SECONDS, Note
from akpy.model.errors import AkError

_GREETING_SECONDS = 2.0

#: A studio asks something every second. One that has been quiet for this long has hung.
_PATIENCE_SECONDS = 15.0

_MOST_CONNECTIONS = 8

_logger = logging.getLogger("akpy")


class Link:
    """One studio at a time is attached. A new one takes the place of the old."""

    def __init__(self, core: Core, banks: Path) -> None:
        self._core = core
        self._token = secrets.token_hex(wire.TOKEN_LENGTH // 2).encode()
        try:
            self._listener = socket.create_server((wire.HOST, 0))
        except OSError as error:
            raise AkError(
                f"cannot listen for the studio ({error.strerror}); leave allow_studio off"
            ) from None
        self._listener.settimeout(RENEWAL_SECONDS)
        self.address = f"{wire.HOST}:{self._listener.getsockname()[1]}/{self._token.decode()}"
        self._name = _name_of_program() or banks.name
        self._note = Note(self._name, banks.absolute(), self.address)
        self._room = threading.Semaphore(_MOST_CONNECTIONS)
        self._lock, self._turn = threading.Lock(), threading.Lock()
        self._attached: socket.socket | None = None
        self._is_closed = False
        try:
            self._note.renew()
        except OSError as error:
            _logger.warning("the studio will not find this game (%s); give it engine.studio_address", error)
        threading.Thread(target=self._listen, name="akpy link", daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        self._note.remove()
        _hang_up(self._attached)
        _hang_up(self._listener)
        self._listener.close()

    def _listen(self) -> None:
        while not self._is_closed:
            with suppress(OSError):
                self._note.renew()
            try:
                connection = self._listener.accept()[0]
            except TimeoutError:
                continue
            except OSError:
                # As when the game has run out of file handles.
                threading.Event().wait(0.0 if self._is_closed else RENEWAL_SECONDS)
                continue
            if self._room.acquire(blocking=False):
                threading.Thread(
                    target=self._attend, args=(connection,), name="akpy link", daemon=True
                ).start()
            else:
                connection.close()
        self._note.remove()

    def _attend(self, connection: socket.socket) -> None:
        try:
            with connection, suppress(OSError, ValueError):
                connection.settimeout(_GREETING_SECONDS)
                expected = wire.GREETING + self._token
                if hmac.compare_digest(wire.read(connection, len(expected)), expected):
                    with self._lock:
                        _hang_up(self._attached)
                        self._attached = connection
                    with self._turn:
                        self._serve(connection)
        finally:
            self._room.release()

    def _serve(self, connection: socket.socket) -> None:
        if self._is_closed:
            return
        connection.settimeout(_PATIENCE_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        console = Console(self._core)
        try:
            wire.send(connection, {"result": self._name})
            while not self._is_closed:
                request, _ = wire.receive(connection, wire.LARGEST_REQUEST)
                wire.send(connection, *_answer(console, request))
        finally:
            console.close()


def _answer(console: Console, request: dict[str, Any]) -> tuple[object, bytes]:
    name, arguments = request.get("call"), request.get("args")
    if not (isinstance(name, str) and name in console.calls and isinstance(arguments, dict)):
        return {"error": f"the game has no call {name!r}; use the same akpy in the game and the studio"}, b""
    try:
        inspect.signature(console.calls[name]).bind(**arguments)
    except TypeError as error:
        return {"error": f"{name}: {error}"}, b""
    try:
        result, data = console.call(name, arguments)
        return {"result": result}, data
    except AkError as error:
        return {"error": str(error)}, b""
    except Exception as error:
        _logger.exception("the studio's call %s failed", name)
        return {"error": f"{name} failed in the game: {error!r}"}, b""


def _hang_up(connection: socket.socket | None) -> None:
    if connection:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
        if sys.platform == "win32":
            # There only this wakes the thread that waits to read.
            connection.close()


def _name_of_program() -> str:
    path = Path(sys.argv[0] if sys.argv else "")
    name = path.parent.name if path.stem in ("__main__", "main") else path.stem
    return "" if name.startswith("-") else name
