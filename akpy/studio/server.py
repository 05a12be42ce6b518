"""Serves the page and its websocket on the loopback address, from a thread of its own."""

import asyncio
import errno
import os
import socket
import threading
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from aiohttp import WSCloseCode, WSMsgType, web

from akpy.model.errors import AkError
from akpy.studio.confinement import Bounds, resolve
from akpy.studio.core import Studio
from akpy.studio.guards import Guards
from akpy.studio.hub import Client
from akpy.studio.libraries import library_folders

_ADDRESS = "127.0.0.1"
_WEB = Path(__file__).resolve().parent / "web"
_LARGEST_MESSAGE = 32 * 2**20
#: Below those that systems hand out by themselves.
_USUAL_PORTS = range(20_000, 30_000)

# Not from `mimetypes`, which on Windows believes the registry, where scripts are often plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}

#: To ask again for each of the page's files would take longer than all else in opening it. Every address
#: holds the token, so what a browser keeps is never used in a later run.
_KEPT = {"Cache-Control": "private, max-age=86400, immutable"}


class Server:
    """It serves until `close`. Port 0 is any that is free, and None the project's own."""

    def __init__(self, folder: Path, port: int | None = 0, audio_folders: Iterable[Path] = ()) -> None:
        self._libraries = {name: path.resolve() for name, path in library_folders().items()}
        bounds = Bounds(folder, audio_folders)
        listener = _listen_for(bounds.root) if port is None else _listen(port)
        try:
            self.studio = Studio(bounds)
        except BaseException:
            listener.close()
            raise
        self.port: int = listener.getsockname()[1]
        self._guards = Guards(self.port)
        self.url = f"http://{_ADDRESS}:{self.port}/{self._guards.token}/"
        self._sockets: set[asyncio.Transport] = set()
        self._loop = asyncio.new_event_loop()
        self._ending = asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="akpy-studio", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._ending.set)
            self._thread.join()
            self.studio.close()

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application(middlewares=[self._guards.admit])
        app.on_response_prepare.append(self._guards.add_headers)
        app.router.add_get("/{token}/", self._page)
        app.router.add_get("/{token}/link", self._link)
        app.router.add_get("/{token}/lib/{library}/{path:.+}", self._file)
        app.router.add_get("/{token}/{path:.+}", self._file)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5, handler_cancellation=True)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        await self._ending.wait()
        # A polite close would wait for a page that has stopped reading.
        for transport in list(self._sockets):
            transport.abort()
        await runner.cleanup()

    async def _page(self, request: web.Request) -> web.Response:
        text = (_WEB / "index.html").read_text(encoding="utf-8")
        return web.Response(text=text.replace("{nonce}", self._guards.nonce), content_type="text/html")

    async def _file(self, request: web.Request) -> web.FileResponse:
        library = request.match_info.get("library")
        with suppress(AkError, KeyError, OSError):
            path = resolve(self._libraries[library] if library else _WEB, request.match_info["path"])
            if path.is_file():
                return web.FileResponse(path, headers={"Content-Type": _TYPES[path.suffix], **_KEPT})
        raise web.HTTPNotFound

    async def _link(self, request: web.Request) -> web.WebSocketResponse:
        link = web.WebSocketResponse(max_msg_size=_LARGEST_MESSAGE, compress=False)
        await link.prepare(request)
        transport, client = request.transport, Client(self.studio.hub, link.send_str)
        assert transport
        self._sockets.add(transport)
        try:
            async for message in link:
                await client.receive(message.data if message.type is WSMsgType.TEXT else "")
        except (ValueError, RecursionError):
            await link.close(code=WSCloseCode.UNSUPPORTED_DATA)
        finally:
            client.close()
            self._sockets.discard(transport)
        return link


def _listen_for(root: Path) -> socket.socket:
    """A browser keeps the page's layout by port, so a project gets the same one whenever it is free."""
    try:
        return _listen(_USUAL_PORTS[zlib.crc32(os.fsencode(root)) % len(_USUAL_PORTS)])
    except AkError:
        return _listen(0)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_ADDRESS, port))
    except OSError as error:
        cause = "is taken" if error.errno == errno.EADDRINUSE else "is not allowed"
        raise AkError(f"port {port} {cause}; give another with --port, or leave it out") from None
