"""`akpy demo`. The demos are games on top of akpy, so they are found at run time and not imported here."""

import importlib
import importlib.util
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import click

from akpy.cli.cache import is_writable
from akpy.cli.extras import needing_extra
from akpy.cli.paths import PATH, refuse_shared_file
from akpy.cli.terminal import progress_bar
from akpy.model.errors import AkError

_NAMES = ["boy", "shockwave", "range"]

#: The name under which `demos` is imported. The plain one may be another package's.
_PACKAGE = "_akpy_demos"


@click.command()
@click.argument("name", metavar="NAME", type=click.Choice(_NAMES, case_sensitive=False))
@click.option("--out", metavar="F.wav", type=PATH, help="Write a WAV file, and use no device.")
@click.option("--trace", metavar="F.json", type=PATH, help="Write what happened, and when.")
@click.option("--seed", metavar="N", type=int, help="Draw the same random choices every time.")
@click.option("--plot", metavar="F.png", type=PATH, help="Draw the run. Needs the extra `plot`.")
@click.option("--play", is_flag=True, help="Steer it in a window. Needs the extra `play`.")
@click.option("--no-madder", is_flag=True, help="Run range with no reactions of its surroundings.")
@click.option("--capture", metavar="F", type=PATH, help="Write a capture for the profiler.")
def demo(
    name: str,
    out: Path | None,
    trace: Path | None,
    seed: int | None,
    plot: Path | None,
    play: bool,
    no_madder: bool,
    capture: Path | None,
) -> None:
    """Run a demo: boy, shockwave or range."""
    from akpy.builder import build

    if no_madder and name != "range":
        raise click.UsageError(f"only the demo range has MADDER; run {name} without --no-madder")
    refuse_shared_file(out=out, trace=trace, plot=plot, capture=capture)
    home = _home()
    for extra, is_needed, user in (("plot", plot, "plot"), ("play", play, "window.window")):
        if is_needed:
            with needing_extra(extra, f"--{extra}"):
                _import_demo(home, user)
    with _folder_for_banks(name) as banks:
        with progress_bar() as progress:
            build(home / "authoring" / name, banks, on_progress=progress)
        module = _import_demo(home, name)
        run = module.run_without_madder if no_madder else module.run
        run(banks, out=out, trace=trace, seed=seed, plot=plot, play=play, capture=capture)


def _home() -> Path:
    """Return the folder that holds `demos` and `authoring`: inside an installed akpy, or the checkout."""
    package = Path(__file__).parent.parent
    for home in (package / "_bundled", package.parent):
        if (home / "demos" / "__init__.py").is_file() and (home / "authoring").is_dir():
            return home
    raise AkError(f"the demos are missing from {package}; install akpy-audio again")


def _import_demo(home: Path, name: str) -> ModuleType:
    if _PACKAGE not in sys.modules:
        spec = importlib.util.spec_from_file_location(_PACKAGE, home / "demos" / "__init__.py")
        assert spec and spec.loader
        sys.modules[_PACKAGE] = package = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(package)
    return importlib.import_module(f"{_PACKAGE}.{name}")


@contextmanager
def _folder_for_banks(name: str) -> Iterator[Path]:
    from akpy.native.folder import cache_folder

    cached = cache_folder() / "demos" / name
    if is_writable(cached):
        yield cached
        return
    with tempfile.TemporaryDirectory(prefix="akpy-", ignore_cleanup_errors=True) as temporary:
        yield Path(temporary)
