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
from akpy.builder.ledger import stamp_of
from akpy.builder.previous import PreviousBuild
from akpy.builder.publish import publish
from akpy.builder.recollection import Recollection
from akpy.builder.store import Store
from akpy.dsl import Loaded, load_project
from akpy.dsl.excerpts.excerpt import Excerpt, read_whole
from akpy.model.collector import collector_paused
from akpy.model.errors import AkError, Diagnostic, ProjectError, has_errors
from akpy.model.media import media_keys, stored_sounds
from akpy.model.project import INIT_BANK, BankListing, Init, Project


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
    files: tuple[str, ...] = ()  # of its audio

    @property
    def content(self) -> Iterable[bytes]:
        return chain([self.head], self.media or ())


def check(project: str | os.PathLike[str], *, progress: Progress | None = None) -> tuple[Diagnostic, ...]:
    """Return every error and warning of the project in the folder `project`, and write nothing."""
    folder = Path(project)
    loaded = with_attachments(load_project(folder))
    sounds = stored_sounds(loaded.project.objects.values())
    return diagnose(loaded, read_audio(folder, sounds, None, progress or no_progress, digests=False))


def build(
    project: str | os.PathLike[str], out: str | os.PathLike[str], *, on_progress: Progress | None = None
) -> BuildResult:
    """Build the project in the folder `project` into `Init.bnk`, its banks and `ids.py` in the folder `out`.

    Only what has changed is written, and after a failure `out` holds what it held before. If the project
    has errors, this raises an `AkError` that lists them all. `on_progress(stage, done, total)` is called
    on the caller's thread as the work goes on.
    """
    if not all(isinstance(path, str | os.PathLike) for path in (project, out)):
        raise AkError(
            f"build takes the paths of the project's folder and the banks', not {project!r}, {out!r}"
        )
    folder, out, progress = Path(project), Path(out), on_progress or no_progress
    with collector_paused():
        past = Recollection(folder, out)
        excerpt = past.excerpt()
    result = _build_excerpt(excerpt, folder, out, past, progress) if excerpt else None
    result = result or _build_excerpt(read_whole(folder), folder, out, past, progress)
    assert result
    return result


def build_loaded(loaded: Loaded, folder: Path, out: Path, *, progress: Progress | None = None) -> BuildResult:
    """Build a project that was loaded from `folder`, and perhaps changed since. It leaves no ledger."""
    progress = progress or no_progress
    loaded = with_attachments(loaded)
    project = loaded.project
    with _opened(folder, out, project.init) as (previous, store):
        audio = read_audio(folder, stored_sounds(project.objects.values()), store, progress)
        diagnostics = diagnose(loaded, audio)
        if has_errors(diagnostics):
            raise ProjectError(diagnostics)
        banks = [_bank(project, listing, audio, store, out) for listing in project.init.banks]
        return _write(banks, project.init, out, previous, diagnostics, progress)


def _build_excerpt(
    excerpt: Excerpt, folder: Path, out: Path, past: Recollection, progress: Progress
) -> BuildResult | None:
    """Return None, with nothing written, if it takes the whole project after all."""
    loaded = with_attachments(excerpt.loaded)
    project, sounds = loaded.project, stored_sounds(loaded.project.objects.values())
    sources, holding = past.look_at({sound.file for sound in sounds})
    with _opened(folder, out, project.init, ignored=excerpt.kept - holding) as (previous, store):
        audio = read_audio(folder, sounds, store, progress, sources)
        with collector_paused():
            diagnostics = diagnose(loaded, audio)
            if has_errors(diagnostics):
                if excerpt.is_whole:
                    raise ProjectError(diagnostics)
                return None
            if not (conclusion := excerpt.conclude(diagnostics)):
                return None
            warnings, outline = conclusion
            listings = (listing for listing in project.init.banks if listing.name not in excerpt.kept)
            banks = {listing.name: _bank(project, listing, audio, store, out) for listing in listings}
        result = _write(banks.values(), project.init, out, previous, warnings, progress)
    holders = {file: name for name, bank in banks.items() for file in bank.files}
    stamps = {name: _stamp(bank) for name, bank in banks.items()}
    with collector_paused():
        past.note(outline, project.init, audio.entries.values(), holders, stamps)
    return result


@contextmanager
def _opened(
    folder: Path, out: Path, init: Init, ignored: Container[str] = ()
) -> Iterator[tuple[PreviousBuild, Store]]:
    with explaining(folder, out):
        refuse_foreign_module(out / IDS_MODULE)
        previous = PreviousBuild(out, init, ignored)
        with closing(Store(out, previous)) as store:
            yield previous, store


def _write(
    banks: Iterable[Output],
    init: Init,
    out: Path,
    previous: PreviousBuild,
    warnings: tuple[Diagnostic, ...],
    progress: Progress,
) -> BuildResult:
    shared = shared_outputs(init, out)
    files = {
        item.path: item.content for item in (*banks, *shared) if not is_up_to_date(item, previous.intact)
    }
    removed = publish(out, files, previous.dropped, progress)
    paths = (*(bank_path(out, listing.name) for listing in init.banks), *(item.path for item in shared))
    return BuildResult(warnings, tuple(files), tuple(path for path in paths if path not in files), removed)


def _stamp(bank: Output) -> str | None:
    """Another build may have put its own bank there since."""
    stamp = stamp_of(bank.path, wait=True)
    return stamp if is_up_to_date(bank, [bank.path]) else None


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


def _bank(project: Project, listing: BankListing, audio: Audio, store: Store, out: Path) -> Output:
    contents = contents_of(project, listing)
    table = lay_out(audio.entries[key] for key in sorted(media_keys(contents.objects)))
    head, files = bank_head(contents, table, project.init), tuple(entry.file for entry in table.entries)
    return Output(bank_path(out, listing.name), head, media_area(table, store.samples), files)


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
