"""Finds what `akpy play` is to play, in a project or in built banks."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve

from akpy.bank.contents import files_of, needed_by
from akpy.bank.editions import holds_banks
from akpy.cli.terminal import progress_bar, report
from akpy.engine.catalog import Names, UnknownNameError
from akpy.engine.engine import Engine
from akpy.model.errors import AkError, ProjectError, has_errors, nearest
from akpy.model.events import Event, Play
from akpy.model.objects import Group, Sound, is_named
from akpy.model.project import DEFAULT_BANK, BankListing, Init, Project

_KIND = "event or audio object"


@contextmanager
def banks_with(folder: Path, name: str, outputs: Iterable[Path]) -> Iterator[Path]:
    """Give a folder of banks. Of a project, only what `name` plays is built, and for the time being."""
    if holds_banks(folder):
        yield folder
        return
    from akpy.builder import build_loaded
    from akpy.dsl import load_project

    loaded = load_project(folder)
    if has_errors(loaded.diagnostics):
        raise ProjectError(loaded.diagnostics)
    for out in filter(Path.exists, outputs):
        _refuse_to_overwrite(loaded.project, folder, out)
    loaded = evolve(loaded, project=_narrowed(loaded.project, name))
    with tempfile.TemporaryDirectory(prefix="akpy-", ignore_cleanup_errors=True) as banks:
        with progress_bar() as progress:
            result = build_loaded(loaded, folder, Path(banks), progress=progress)
        report(result.warnings)
        yield Path(banks)


def load_event(engine: Engine, init: Init, name: str) -> str:
    """Load the banks that `name` needs, and return the event to post. An event wins over an object."""
    homes = {event: bank.name for bank in init.banks for event in bank.events}
    if home := Names(_KIND, homes.items()).get(name):
        engine.load_bank(home)
        return name
    for bank in init.banks:
        engine.load_bank(bank.name)
    try:
        return engine._core.catalog.offer_object(name)
    except UnknownNameError:
        if guess := nearest(name, homes):
            raise UnknownNameError(f"unknown {_KIND} {name!r}; did you mean {guess!r}?") from None
        raise


def _refuse_to_overwrite(project: Project, folder: Path, out: Path) -> None:
    sounds = (each for each in project.objects.values() if isinstance(each, Sound))
    files = {folder / file for sound in sounds for file in files_of(sound)}
    if any(file.exists() and file.samefile(out) for file in files):
        raise AkError(f"{out} is one of the project's recordings; name another file to write")


def _narrowed(project: Project, name: str) -> Project:
    """Return the project with the event that is `name` or plays it, and only what that needs."""
    from akpy.dsl.kinds.reach import with_all_posted

    playable = (key for key, each in project.objects.items() if is_named(key) and not isinstance(each, Group))
    made_up = {key: Event(key, (Play(target=key),)) for key in playable}
    event = Names(_KIND, project.events.items()).get(name)
    groups = ((key, each) for key, each in project.objects.items() if isinstance(each, Group))
    if not event and Names(_KIND, groups).get(name):
        raise AkError(f"{name!r} is a group, which cannot be played; name one of the objects in it")
    event = event or Names(_KIND, {**made_up, **project.events}.items())[name]
    known = {**project.events, event.name: event}
    events = {each: known[each] for each in with_all_posted([event.name], known, project.objects)}
    objects = {key: project.objects[key] for key in needed_by(events.values(), project.objects)}
    init = evolve(project.init, banks=(BankListing(DEFAULT_BANK, tuple(events)),))
    return Project(init, objects, events)
