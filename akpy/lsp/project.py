"""One project, with the editor's buffers laid over its files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from akpy.bank.lookout import Lookout
from akpy.builder.attachments import with_attachments
from akpy.builder.diagnosis import diagnose
from akpy.dsl.disk import Disk
from akpy.dsl.loader import Reloader
from akpy.dsl.notes import Notes
from akpy.dsl.source import NotTextError, encoding_of
from akpy.dsl.splicing import tokens_of
from akpy.dsl.syntax import STATEMENT, Item, Token
from akpy.lsp.hearing import Hearing
from akpy.lsp.text import Text
from akpy.model.errors import AkError, Diagnostic


class _Overlay(Disk):
    def __init__(self, folder: Path, before_reading: Callable[[Path], None], *, is_alone: bool) -> None:
        super().__init__(folder, before_reading)
        self.buffers: dict[Path, str] = {}
        self._is_alone = is_alone

    def text(self, path: Path) -> bytes:
        return self.buffers[path].encode(errors="replace") if path in self.buffers else super().text(path)

    def sources(self) -> list[Path]:
        stored: list[Path] = []
        with suppress(AkError):
            stored = [] if self._is_alone else super().sources()
        unsaved = self.buffers.keys() - stored
        return sorted([*stored, *unsaved], key=Path.as_posix) if unsaved else stored


class Project:
    """`root` is its folder, or a file that is read alone."""

    def __init__(self, root: Path, encoding: str, *, is_alone: bool = False) -> None:
        self._encoding = encoding
        self._lookout = Lookout(root)
        self.disk = _Overlay(root.parent if is_alone else root, self._lookout.note, is_alone=is_alone)
        self._reloader = Reloader(self.disk)
        self._hearing = Hearing(self.disk.folder, self._lookout.note)
        self._texts: dict[Path, tuple[str | bytes, Text]] = {}
        self._has_changed = True

    def close(self) -> None:
        self._hearing.close()
        self._lookout.close()

    def edit(self, path: Path, text: str | None) -> None:
        """With None, the file on disk counts again."""
        if text is None:
            self.disk.buffers.pop(path, None)
            self.disk.texts.pop(path, None)
            self.disk.refresh([path.parent])
        else:
            self.disk.buffers[path] = text
        self._has_changed = True

    def look(self) -> bool:
        """Take in what has changed on disk. Say whether the diagnostics are out of date."""
        changed = self._lookout.take()
        self._has_changed |= self.disk.refresh(changed) | self._hearing.forget(changed)
        return self._has_changed or self._hearing.has_news

    def diagnose(self) -> tuple[Diagnostic, ...]:
        self._has_changed = False
        loaded = with_attachments(self._reloader.load())
        audio = self._hearing.audio_of(loaded.project)
        return diagnose(loaded, audio) if audio else loaded.diagnostics

    def study(self, items: Iterable[Item] = ()) -> tuple[Notes, tuple[Diagnostic, ...]]:
        """Return notes on `items` at least, and the faults of the text. They hold until the next edit."""
        notes = Notes()
        return notes, self._reloader.load(notes, items).diagnostics

    @contextmanager
    def supposing(self, texts: Mapping[Path, str]) -> Iterator[None]:
        buffers = self.disk.buffers
        self.disk.buffers = {**buffers, **texts}
        try:
            yield
        finally:
            self.disk.buffers = buffers

    def text(self, path: Path) -> Text:
        content: str | bytes = b""
        with suppress(OSError):
            content = self.disk.buffers[path] if path in self.disk.buffers else self.disk.text(path)
        if path not in self._texts or self._texts[path][0] != content:
            raw = content if isinstance(content, str) else content.decode(encoding_of(content), "replace")
            self._texts[path] = content, Text(raw, self._encoding)
        return self._texts[path][1]

    def items(self, path: Path) -> tuple[Item, ...]:
        try:
            return self._reloader.parsed(path, self.disk.text(path)).items
        except (OSError, NotTextError):
            return ()

    def token_at(self, path: Path, offset: int) -> tuple[Token, Item] | None:
        """Return the token that the offset is in or just after, and the declaration that has it."""
        line, column = self.text(path).place(offset)
        before = [item for item in self.items(path) if (item.first.line, item.first.column) <= (line, column)]
        tokens = [
            token
            for token in (tokens_of(before[-1]) if before else ())
            if token.line == line and token.column <= column <= token.end_column and token.type != STATEMENT
        ]
        best = max(tokens, key=lambda token: (token.is_name, token.column), default=None)
        return (best, before[-1]) if best else None

    def mentions(self, *names: str) -> dict[Token, Item]:
        """Return each token that is spelled like one of `names`, with its declaration, in order."""
        wanted = {name.lower() for name in names}
        return {
            token: item
            for path in self.disk.sources()
            for item in self.items(path)
            for token in tokens_of(item)
            if token.is_name and token.text.lower() in wanted
        }


def path_of(token: Token) -> Path:
    return Path(token.source.path)
