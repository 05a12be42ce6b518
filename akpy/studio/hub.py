"""What passes between pages and views: calls with their replies, and topics with their latest news."""

import asyncio
import inspect
import json
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from enum import Enum
from typing import Any

import attrs

from akpy.model.errors import AkError
from akpy.studio.documents import Conflict

_log = logging.getLogger("akpy")

#: With so many calls unanswered, nothing more is read from a page.
_MOST_OPEN_CALLS = 64


class Encoded:
    """A result as JSON, for a call that gives the same large one many times."""

    def __init__(self, result: object) -> None:
        self.text = _encode(result)


class Hub:
    """Any thread may call it."""

    def __init__(self) -> None:
        self._calls: dict[str, tuple[Callable[..., object], ThreadPoolExecutor]] = {}
        self._latest: dict[str, str] = {}
        self._watchers: dict[str, set[Client]] = {}
        self._lock = threading.Lock()

    def serve(self, prefix: str, *functions: Callable[..., object]) -> None:
        """Let pages call each function as `prefix.name`. Those given together run in order, on one thread."""
        thread = ThreadPoolExecutor(1, f"akpy-studio-{prefix}")
        self._calls |= {f"{prefix}.{function.__name__}": (function, thread) for function in functions}

    def publish(self, topic: str, data: object) -> None:
        """Never waits for a page. One that is slow, or comes later, gets only the latest."""
        message = _encode({"topic": topic, "data": data})
        with self._lock:
            self._latest[topic] = message
            for client in self._watchers.get(topic, ()):
                client.offer(topic, message)

    def is_watched(self, topic: str) -> bool:
        return bool(self._watchers.get(topic))

    def close(self) -> None:
        for _, thread in self._calls.values():
            thread.shutdown(wait=False, cancel_futures=True)

    def watch(self, client: "Client", topic: str) -> None:
        with self._lock:
            self._watchers.setdefault(topic, set()).add(client)
            if topic in self._latest:
                client.offer(topic, self._latest[topic])

    def unwatch(self, client: "Client", topic: str | None = None) -> None:
        with self._lock:
            for name, watchers in self._watchers.items():
                if topic in (None, name):
                    watchers.discard(client)

    async def answer(self, number: int, name: str, arguments: dict[str, Any]) -> str:
        if name not in self._calls:
            return _encode({"id": number, "error": f"the studio has no call {name!r}"})
        function, thread = self._calls[name]
        return await asyncio.wrap_future(thread.submit(_reply, number, name, function, arguments))


class Client:
    """One page. It holds a bounded number of replies and one message for each topic, however slow it is."""

    def __init__(self, hub: Hub, send: Callable[[str], Awaitable[None]]) -> None:
        self._hub, self._send = hub, send
        self._loop = asyncio.get_running_loop()
        self._outbox: dict[object, str] = {}
        self._has_mail = asyncio.Event()
        self._room = asyncio.Semaphore(_MOST_OPEN_CALLS)
        self._tasks = {asyncio.create_task(self._deliver())}

    def offer(self, topic: str, message: str) -> None:
        """From any thread."""
        self._loop.call_soon_threadsafe(self._post, topic, message)

    async def receive(self, text: str) -> None:
        """Raise `ValueError` for what is no message."""
        match json.loads(text):
            case {"id": int(number), "call": str(name), "args": dict(arguments)}:
                await self._room.acquire()
                task = asyncio.create_task(self._answer(number, name, arguments))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
            case {"watch": str(topic)}:
                self._hub.watch(self, topic)
            case {"unwatch": str(topic)}:
                self._hub.unwatch(self, topic)
            case _:
                raise ValueError("not a message of the studio")

    def close(self) -> None:
        self._hub.unwatch(self)
        for task in self._tasks:
            task.cancel()

    async def _answer(self, number: int, name: str, arguments: dict[str, Any]) -> None:
        self._post(object(), await self._hub.answer(number, name, arguments))

    def _post(self, key: object, message: str) -> None:
        self._outbox[key] = message
        self._has_mail.set()

    async def _deliver(self) -> None:
        while await self._has_mail.wait():
            self._has_mail.clear()
            while self._outbox:
                key = next(iter(self._outbox))
                with suppress(ConnectionError):
                    await self._send(self._outbox.pop(key))
                if not isinstance(key, str):
                    self._room.release()


def _reply(number: int, name: str, function: Callable[..., object], arguments: dict[str, Any]) -> str:
    try:
        inspect.signature(function).bind(**arguments)
    except TypeError as error:
        return _encode({"id": number, "error": f"{name}: {error}"})
    try:
        result = function(**arguments)
        encoded = result if isinstance(result, Encoded) else Encoded(result)
        return f'{{"id":{number:d},"result":{encoded.text}}}'
    except Conflict as conflict:
        details = {"path": conflict.path, "version": conflict.version, "text": conflict.text}
        return _encode({"id": number, "error": str(conflict), "conflict": details})
    except AkError as error:
        return _encode({"id": number, "error": str(error)})
    except Exception as error:
        _log.exception("the studio's call %s failed", name)
        return _encode({"id": number, "error": f"{name} failed: {error!r}"})


def _encode(message: object) -> str:
    """Also takes attrs classes, enums and numpy's types. A number that is not finite becomes null."""
    try:
        return json.dumps(message, default=_plain, separators=(",", ":"), allow_nan=False)
    except ValueError:
        return _encode(json.loads(json.dumps(message, default=_plain), parse_constant=lambda _: None))


def _plain(value: Any) -> object:
    if isinstance(value, Enum):
        return value.value
    return attrs.asdict(value, recurse=False) if attrs.has(type(value)) else value.tolist()
