"""One server and one browser for all tests. Each test gives the server's project new files."""

import itertools
import shutil

import pytest

from akpy.studio.server import Server
from benchmarks.browser import MISSING, chromium, find_chromium
from tests.rig import Wav
from tests.studio.playing import Ears

_SILENT = {"device": "none", "channels": 1}


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio") / "project"
    folder.mkdir()
    (folder / "test.ak").touch()
    with Server(folder) as server:
        server.studio.player.options = dict(_SILENT)
        yield server


@pytest.fixture
def project(server):
    """Give `project(text, NAME=signal)`, which makes those the whole project, and returns its `test.ak`."""
    root = server.studio.root

    def write(text, **signals):
        for path in root.iterdir():
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        for name, signal in signals.items():
            (signal if isinstance(signal, Wav) else Wav(signal)).write(root / f"{name}.wav")
        (root / "test.ak").write_bytes(text if isinstance(text, bytes) else text.encode())
        server.studio.workspace.touch("test.ak")
        server.studio.workspace.current()
        return root / "test.ak"

    return write


@pytest.fixture
def player(server):
    """The own engine is mono, has no device, and is closed before and after the test."""
    player = server.studio.player
    player.detach()
    yield player
    player.detach()
    player.options = dict(_SILENT)


@pytest.fixture
def ears(tmp_path):
    """Give `ears(engine)`, which hears what that puts out from then on."""
    numbers = itertools.count()
    return lambda engine: Ears(engine, tmp_path / f"heard {next(numbers)}.wav")


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip(MISSING)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def tab(browser):
    return browser.new_page(viewport={"width": 1440, "height": 900})


@pytest.fixture
def visit(server, tab):
    """Give `visit(view)`, which returns the page. An error or a breach of policy in it fails the test."""
    faults = []

    def on_console(message):
        if message.type == "error":
            faults.append(message.text)

    def on_error(error):
        faults.append(error.stack)

    def open_view(view="project"):
        tab.goto(f"{server.url}#{view}")
        tab.wait_for_selector(f".{view}-view > *")
        return tab

    tab.on("console", on_console)
    tab.on("pageerror", on_error)
    yield open_view
    tab.remove_listener("console", on_console)
    tab.remove_listener("pageerror", on_error)
    tab.goto("about:blank")
    assert faults == []
