"""The folder that an import makes: all of it, or none."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from akpy.model.errors import AkError
from akpy.wwise.importer.project import Project


def refuse_unfit(out: Path, project: Project) -> None:
    if project.is_inside(out):
        raise AkError(
            f"{out} is inside the Wwise project, which is never written to; name a folder elsewhere"
        )
    real = _real(out)
    if real.exists() and not real.is_dir():
        raise AkError(f"{out} is a file; name a new or empty folder")
    if real.exists() and any(real.iterdir()):
        raise AkError(f"{out} is not empty, and nothing in it was changed; name a new or empty folder")


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Give a folder whose contents become those of `out` if all goes well."""
    out = _real(out)
    # An empty folder that exists is kept, as it may be someone's working directory, or a mount.
    existed = out.exists()
    staging = (out if existed else out.parent) / f".importing-{secrets.token_hex(4)}"
    try:
        staging.mkdir(parents=True)
        yield staging
        if existed:
            for path in list(staging.iterdir()):
                path.rename(out / path.name)
        else:
            staging.rename(out)
    except OSError as error:
        subject = f" ({error.filename})" if error.filename else ""
        raise AkError(
            f"cannot import into {out}: {error.strerror or error}{subject}; "
            "it must be a folder that you may write to and that has room"
        ) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _real(out: Path) -> Path:
    """A path such as `new/../old` does not exist, and yet leads to a folder that does."""
    return Path(os.path.realpath(out))
