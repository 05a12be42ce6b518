"""The steps of a check and of a build."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from attrs import frozen

from akpy.bank.contents import contents_of
from akpy.bank.editions import bank_path
from akpy.bank.faults import Damage
from akpy.bank.media import lay_out
from akpy.bank.writer import bank_head, init_bytes, media_area
from akpy.builder.attachments import with_attachments
from akpy.builder.audio import Audio, Progress, read_audio
from akpy.builder.diagnosis import diagnose
from akpy.builder.ids import IDS_MODULE, ids_module, refuse_foreign_module
from akpy.builder.previous import PreviousBuild
from akpy.builder.publish import publish
from akpy.builder.store import Store
from akpy.dsl import Loaded, load_project
from akpy.model.errors import AkError, Diagnostic, ProjectError
from akpy.model.media import media_keys, stored_sounds
from akpy.model.project import INIT_BANK, Project


@frozen
class BuildResult:
    warnings: tuple[Diagnostic, ...]
    written: tuple[Path, ...]
    up_to_date: tuple[Path, ...]
    removed: tuple[Path, ...]  # banks that the project no longer has


@frozen
class _Output:
    path: Path
    head: bytes  # all that must be compared to know whether the file is up to date
    media: Iterable[bytes] | None = None


def check(project: str | os.PathLike[str], *, progress: Progress | None = None) -> tuple[Diagnostic, ...]:
    """Return every error and warning of the project in the folder `project`, and write nothing."""
    folder = Path(project)
    loaded = with_attachments(load_project(folder))
    return diagnose(
        loaded, read_audio(folder, stored_sounds(loaded.project.objects.values()), None, progress or _ignore)
    )


def build(
    project: str | os.PathLike[str], out: str | os.PathLike[str], *, progress: Progress | None = None
) -> BuildResult:
    """Build the project in the folder `project` into `Init.bnk`, its banks and `ids.py` in the folder `out`.

    Only what has changed is written, and after a failure `out` holds what it held before. If the project
    has errors, this raises an `AkError` that lists them all. `progress(stage, done, total)` is called on
    the caller's thread as the work goes on.
    """
    if not all(isinstance(path, str | os.PathLike) for path in (project, out)):
        raise AkError(
            f"build takes the paths of the project's folder and the banks', not {project!r}, {out!r}"
        )
    folder = Path(project)
    return build_loaded(load_project(folder), folder, Path(out), progress=progress)


def build_loaded(loaded: Loaded, folder: Path, out: Path, *, progress: Progress | None = None) -> BuildResult:
    """Build a project that was loaded from `folder`, and perhaps changed since."""
    progress = progress or _ignore
    loaded = with_attachments(loaded)
    try:
        refuse_foreign_module(out / IDS_MODULE)
        previous = PreviousBuild(out, loaded.project.init)
        with closing(Store(out, previous)) as store:
            audio = read_audio(folder, stored_sounds(loaded.project.objects.values()), store, progress)
            diagnostics = diagnose(loaded, audio)
            if any(diagnostic.severity == "error" for diagnostic in diagnostics):
                raise ProjectError(diagnostics)
            outputs = list(_outputs(loaded.project, audio, store, out))
            changed = {item.path: item for item in outputs if not _is_up_to_date(item, previous)}
            files = {path: chain([item.head], item.media or ()) for path, item in changed.items()}
            removed = publish(out, files, previous.dropped, progress)
    except Damage as damage:
        raise AkError(f"{folder} cannot be built: {damage}") from None
    except OSError as error:
        raise AkError(
            f"cannot write the banks to {out}: {error.strerror or error}; it must be a folder that "
            "you may write to and that has room, with no bank in it held open by another program"
        ) from error
    up_to_date = tuple(item.path for item in outputs if item.path not in changed)
    return BuildResult(diagnostics, tuple(changed), up_to_date, removed)


def _outputs(project: Project, audio: Audio, store: Store, out: Path) -> Iterator[_Output]:
    """The Init comes after the banks, so that whoever watches it finds them in place."""
    init = _Output(bank_path(out, INIT_BANK), init_bytes(project.init))
    for listing in project.init.banks:
        contents = contents_of(project, listing)
        table = lay_out(audio.entries[key] for key in sorted(media_keys(contents.objects)))
        head = bank_head(contents, table, project.init)
        yield _Output(bank_path(out, listing.name), head, media_area(table, store.samples))
    yield init
    yield _Output(out / IDS_MODULE, ids_module(project.init).encode())


def _is_up_to_date(output: _Output, previous: PreviousBuild) -> bool:
    if output.media is not None and output.path not in previous.intact:
        return False
    try:
        with output.path.open("rb") as file:
            return file.read(len(output.head)) == output.head and (
                output.media is not None or not file.read(1)
            )
    except OSError:
        return False


def _ignore(stage: str, done: int, total: int) -> None:
    pass
