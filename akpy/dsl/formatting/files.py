"""Formats the bytes of a file, and replaces it. Its encoding and byte-order mark stay."""

import codecs
from pathlib import Path

from akpy.dsl.formatting import format_text
from akpy.dsl.formatting.original import not_text
from akpy.dsl.saving import save
from akpy.dsl.source import encoding_of
from akpy.model.errors import AkError


def format_bytes(data: bytes, path: str) -> bytes:
    return format_text(text_of(data, path), path).encode(_codec(data), "surrogateescape")


def text_of(data: bytes, path: str) -> str:
    """A byte-order mark is the first character, and bytes that are not UTF-8 are escaped."""
    codec = _codec(data)
    try:
        return data.decode(codec, "surrogateescape" if codec == "utf-8" else "strict")
    except UnicodeDecodeError:
        raise not_text(path) from None


def _codec(data: bytes) -> str:
    """Return one that neither drops a mark nor adds one."""
    encoding = encoding_of(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be")
    return encoding


def replace_file(path: Path, old: bytes, new: bytes) -> None:
    """Replace the file, or the one that it links to, in one step, unless it no longer holds `old`."""

    def expect_unchanged() -> None:
        if path.read_bytes() != old:
            raise AkError(f"{path} was saved while it was being formatted; format it again")

    save(path.resolve(), new, str(path), expect_unchanged)
