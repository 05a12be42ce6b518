"""The steps of a check and of a build."""

import os
from collections.abc import Container, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

from attrs import frozen

from akpy.bank.contents import contents_of
from akpy.bank.editions import bank_path
from akpy.bank.faults import Damage
from akpy.bank.media import lay_out
from akpy.bank.writer import bank_head, init_bytes, media_area
from akpy.builder.attachments import with_attachments
from akpy.builder.audio import Audio, Progress, no_progress, read_audio
from akpy.builder.diagnosis import diagnose
from akpy.builder.ids import IDS_MODULE, ids_module, refuse_foreign_module
from akpy.builder.previous import PreviousBuild
from akpy.builder.publish import publish
from akpy.builder.store import Store
from akpy.dsl import Loaded, load_project
from akpy.model.errors import AkError, Diagnostic, ProjectError
from akpy.model.media import media_keys, stored_sounds
from akpy.model.project import INIT_BANK, Init, Project


@frozen
class BuildResult:
    warnings: tuple[Diagnostic, ...]
    written: tuple[Path, ...]
    up_to_date: tuple[Path, ...]
    removed: tuple[Path, ...]  # banks that the project no longer has


@frozen
class Output:
    path: Path
    head: bytes  # all that must be compared to know whether the file is up to date
    media: Iterable[bytes] | None = None

    @property
    def content(self) -> Iterable[bytes]:
        return chain([self.head], self.media or ())


def check(project: str | os.PathLike[str], *, progress: Progress | None = None) -> tuple[Diagnostic, ...]:
    """Return every error and warning of the project in the folder `project`, and write nothing."""
    folder = Path(project)
    loaded = with_attachments(load_project(folder))
    sounds = stored_sounds(loaded.project.objects.values())
    return diagnose(loaded, read_audio(folder, sounds, None, progress or no_progress))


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
    progress = progress or no_progress
    loaded = with_attachments(loaded)
    with explaining(folder, out):
        refuse_foreign_module(out / IDS_MODULE)
        previous = PreviousBuild(out, loaded.project.init)
        with closing(Store(out, previous)) as store:
            project = loaded.project
            audio = read_audio(folder, stored_sounds(project.objects.values()), store, progress)
            diagnostics = diagnose(loaded, audio)
            if any(diagnostic.severity == "error" for diagnostic in diagnostics):
                raise ProjectError(diagnostics)
            outputs = list(_outputs(project, audio, store, out))
            stale = [item for item in outputs if not is_up_to_date(item, previous.intact)]
            files = {item.path: item.content for item in stale}
            removed = publish(out, files, previous.dropped, progress)
    up_to_date = tuple(item.path for item in outputs if item.path not in files)
    return BuildResult(diagnostics, tuple(files), up_to_date, removed)


@contextmanager
def explaining(folder: Path, out: Path) -> Iterator[None]:
    try:
        yield
    except Damage as damage:
        raise AkError(f"{folder} cannot be built: {damage}") from None
    except OSError as error:
        raise AkError(
            f"cannot write the banks to {out}: {error.strerror or error}; it must be a folder that "
            "you may write to and that has room, with no bank in it held open by another program"
        ) from error


def _outputs(project: Project, audio: Audio, store: Store, out: Path) -> Iterator[Output]:
    shared = shared_outputs(project.init, out)
    for listing in project.init.banks:
        contents = contents_of(project, listing)
        table = lay_out(audio.entries[key] for key in sorted(media_keys(contents.objects)))
        head = bank_head(contents, table, project.init)
        yield Output(bank_path(out, listing.name), head, media_area(table, store.samples))
    yield from shared


def shared_outputs(init: Init, out: Path) -> list[Output]:
    """These come after the banks, so that whoever watches the Init finds them in place."""
    return [
        Output(bank_path(out, INIT_BANK), init_bytes(init)),
        Output(out / IDS_MODULE, ids_module(init).encode()),
    ]


def is_up_to_date(output: Output, intact: Container[Path]) -> bool:
    if output.media is not None and output.path not in intact:
        return False
    try:
        with output.path.open("rb") as file:
            return file.read(len(output.head)) == output.head and (
                output.media is not None or not file.read(1)
            )
    except OSError:
        return False
