"""Writes a file so that its readers see the old one or the new one, and never a part."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give an empty file to write, which takes the place of `path` unless the block raises."""
    draft = path.with_name(f".akpy-{secrets.token_hex(4)}.tmp")
    # Some writers, such as libsndfile, would not say why a file cannot be made.
    draft.touch()
    try:
        yield draft
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
