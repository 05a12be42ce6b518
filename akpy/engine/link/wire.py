"""The bytes on the link: a greeting with the token, and then messages of JSON with raw bytes after it."""

import json
import socket
import struct
from typing import Any

HOST = "127.0.0.1"

#: No browser can begin a connection with this, so a page cannot reach a game even if it had the token.
GREETING = b"\0akpy link 1\n"
TOKEN_LENGTH = 32

LARGEST_REQUEST = 1 << 16
LARGEST_REPLY = 1 << 27

_SIZES = struct.Struct("<II")


def send(connection: socket.socket, message: object, data: bytes = b"") -> None:
    text = json.dumps(message, separators=(",", ":")).encode()
    connection.sendall(_SIZES.pack(len(text), len(data)) + text + data)


def receive(connection: socket.socket, largest: int) -> tuple[dict[str, Any], bytes]:
    """Raise `OSError` if the other side has gone or is too slow, and `ValueError` for what is no message."""
    text_size, data_size = _SIZES.unpack(read(connection, _SIZES.size))
    if text_size + data_size > largest:
        raise ValueError("the message is too large")
    try:
        message = json.loads(read(connection, text_size))
    except RecursionError:
        message = None
    if not isinstance(message, dict):
        raise ValueError("not a message of the link")
    return message, read(connection, data_size)


def read(connection: socket.socket, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (part := connection.recv(min(size - len(data), 1 << 20))):
            raise ConnectionError("the other side has closed the link")
        data += part
    return bytes(data)
