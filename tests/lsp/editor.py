"""An editor for the tests, which drives the real `akpy lsp` and counts in UTF-16 by itself."""

import asyncio
import os
import re
import sys
import threading
import time

import numpy as np
import pytest
import soundfile
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.shared import ROOT

CURSOR = "‸"


class Session:
    """The client has a thread and an event loop of its own, as Playwright may hold the main thread's."""

    def __init__(self, *options, capabilities=None):
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        command = [sys.executable, "-m", "akpy", "lsp", "--stdio", *map(str, options)]
        config = ClientServerConfig(command, server_env={**os.environ, "PYTHONPATH": str(ROOT)})
        self.client = self._run(config.start())
        params = types.InitializeParams(capabilities or client_capabilities("visual-studio-code"))
        self.capabilities = self._run(self.client.initialize_session(params)).capabilities

    def tell(self, method, params):
        self._loop.call_soon_threadsafe(self.client.protocol.notify, method, params)

    def ask(self, method, params):
        return self._run(self.client.protocol.send_request_async(method, params))

    def close(self):
        self._run(self.client.shutdown_session())
        self._run(self.client.stop())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)


def position_of(text, offset):
    lines = re.split("\r\n|\r|\n", text[:offset])
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def offset_of(text, position):
    start = [0, *(end.end() for end in re.finditer("\r\n|\r|\n", text))][position.line]
    return start + len(text[start:].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le"))


def cut(text, range_):
    return text[offset_of(text, range_.start) : offset_of(text, range_.end)]


def applied(text, edits):
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        text = (
            text[: offset_of(text, edit.range.start)]
            + edit.new_text
            + text[offset_of(text, edit.range.end) :]
        )
    return text


class Editor:
    def __init__(self, session, folder):
        self.client, self.tell, self.ask = session.client, session.tell, session.ask
        self.folder, self.texts, self.version = folder, {}, 0
        self._folders = [types.WorkspaceFolder(folder.as_uri(), "sounds")]
        self._change_folders(self._folders, [])

    def uri(self, name):
        return (self.folder / name).as_uri()

    def name(self, uri):
        return next(name for name in self.names() if self.uri(name) == uri)

    def names(self):
        return {
            *self.texts,
            *(path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*.ak")),
        }

    def text(self, name):
        return self.texts[name] if name in self.texts else (self.folder / name).read_bytes().decode()

    def save(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def record(self, name, seconds=0.5, rate=8000, channels=1):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(self.folder / name, np.zeros((round(seconds * rate), channels)), rate)

    def type(self, text, name="main.ak"):
        """Put the text into a buffer. Return the document and the position of the cursor in it."""
        offset, text = max(text.find(CURSOR), 0), text.replace(CURSOR, "")
        uri, self.version = self.uri(name), self.version + 1
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(self.version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.tell(types.TEXT_DOCUMENT_DID_CHANGE, types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(uri, "ak", self.version, text)
            self.tell(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        self.texts[name] = text
        return {"text_document": types.TextDocumentIdentifier(uri), "position": position_of(text, offset)}

    def close(self, name):
        del self.texts[name]
        document = types.TextDocumentIdentifier(self.uri(name))
        self.tell(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(document))

    def close_all(self):
        for name in list(self.texts):
            self.close(name)
        self._change_folders([], self._folders)

    def shows(self, name, *parts):
        """Wait until the file has one diagnostic for each of `parts`, with that in its message."""
        for _ in range(3000):
            found = self.client.diagnostics.get(self.uri(name))
            is_as_many = found is not None and len(found) == len(parts)
            if is_as_many and all(part in each.message for part, each in zip(parts, found, strict=True)):
                return found
            time.sleep(0.01)
        pytest.fail(f"{name} shows {found}, not {parts}")

    def _change_folders(self, added, removed):
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        self.tell(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, types.DidChangeWorkspaceFoldersParams(event))
