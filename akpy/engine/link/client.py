"""The studio's end of the link."""

import re
import socket
from typing import Any

from akpy.engine.link import wire
from akpy.model.errors import AkError

_ADDRESS = re.compile(rf"(?:(?:127\.0\.0\.1|localhost):)?(\d{{1,5}})/([0-9a-f]{{{wire.TOKEN_LENGTH}}})")
_PATIENCE_SECONDS = 10.0


class LinkLost(AkError):
    pass


class Client:
    """Has the `call` and `close` of a `Console`. One thread at a time may use it."""

    def __init__(self, address: str) -> None:
        found = _ADDRESS.fullmatch(address.strip()) if isinstance(address, str) else None
        if not found or not 0 < int(found[1]) < 1 << 16:
            raise AkError("a game's address is 127.0.0.1:PORT/TOKEN; print engine.studio_address in the game")
        try:
            self._connection = socket.create_connection((wire.HOST, int(found[1])), _PATIENCE_SECONDS)
        except OSError:
            raise AkError(f"no game listens on port {found[1]}; start it with allow_studio=True") from None
        try:
            self._connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._connection.sendall(wire.GREETING + found[2].encode())
            self.name = str(wire.receive(self._connection, wire.LARGEST_REQUEST)[0].get("result"))
        except (OSError, ValueError):
            self.close()
            raise AkError(
                "the game refused the studio; give the token of this run, and use the same akpy in both"
            ) from None

    def call(self, name: str, arguments: dict[str, Any]) -> tuple[Any, bytes]:
        try:
            wire.send(self._connection, {"call": name, "args": arguments})
            reply, data = wire.receive(self._connection, wire.LARGEST_REPLY)
        except (OSError, ValueError) as error:
            self.close()
            cause = "does not answer" if isinstance(error, TimeoutError) else "has closed the link"
            raise LinkLost(f"{self.name} {cause}") from None
        if "error" in reply:
            raise AkError(str(reply["error"]))
        return reply.get("result"), data

    def close(self) -> None:
        self._connection.close()
