"""What the last finished build left in the output folder."""

from collections.abc import Container
from pathlib import Path

from akpy.bank.editions import bank_path
from akpy.bank.reader import Survey, read_init, survey
from akpy.builder.staging import undo_killed_builds
from akpy.builder.workers import in_parallel
from akpy.model.errors import AkError
from akpy.model.project import INIT_BANK, Init


class PreviousBuild:
    def __init__(self, out: Path, init: Init | None = None, ignored: Container[str] = ()) -> None:
        """It first undoes what killed builds have left. The banks that are `ignored` are not opened."""
        undo_killed_builds(out)
        wanted = {bank_path(out, listing.name): listing.name for listing in init.banks} if init else {}

        #: The banks that the old Init lists, and `init` does not.
        self.dropped = sorted(set(_listed_banks(out)) - set(wanted))

        paths = [path for path, name in wanted.items() if name not in ignored] + self.dropped
        with in_parallel(_survey_if_intact, paths) as surveys:
            #: The banks of which every byte has been verified.
            self.intact = {path: found for path, found in zip(paths, surveys, strict=True) if found}


def _listed_banks(out: Path) -> list[Path]:
    try:
        return [bank_path(out, listing.name) for listing in read_init(bank_path(out, INIT_BANK)).banks]
    except AkError:
        return []


def _survey_if_intact(path: Path) -> Survey | None:
    try:
        return survey(path)
    except AkError:
        return None
