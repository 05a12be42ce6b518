import re
import shlex
import sys
import tomllib

import pytest

from akpy.cli import extras
from tests.cli.command import akpy
from tests.shared import ROOT

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]


def hide(monkeypatch, package):
    users = r"_akpy_demos\.(plot|window)|akpy\.profiler\.glitches\.plot"
    for name in [name for name in sys.modules if re.match(users, name)]:
        monkeypatch.delitem(sys.modules, name)
    for name in [package, *(name for name in sys.modules if name.startswith(f"{package}."))]:
        monkeypatch.setitem(sys.modules, name, None)


def parts(requirements):
    return [set(re.findall(r"^[\w-]+|[<>=]+[\d.]+", requirement)) for requirement in requirements]


@pytest.mark.parametrize(
    ("command", "package", "extra"),
    [
        ("demo boy --plot a.png", "matplotlib", "plot"),
        ("demo boy --play", "pygame", "play"),
        ("glitches a.wav --plot a.png", "matplotlib", "plot"),
        ("lsp", "pygls", "lsp"),
        ("studio .", "aiohttp", "studio"),
        ("studio .", "nicegui", "studio"),
    ],
)
def test_a_missing_extra_is_met_with_the_command_that_installs_it(
    tmp_path, capsys, monkeypatch, command, package, extra
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "executable", "/my games/python")
    monkeypatch.setattr(extras, "find_spec", lambda name: True)
    hide(monkeypatch, package)
    status, out, err = akpy(capsys, *command.split())
    assert (status, out) == (1, "")
    assert f"needs the extra `{extra}`" in err
    cure = shlex.split(err.partition("run: ")[2])
    assert cure[:4] == ["/my games/python", "-m", "pip", "install"]
    assert parts(cure[4:]) == parts(EXTRAS[extra])


def test_an_environment_without_pip_is_named_to_another_pip(capsys, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/game/python")
    hide(monkeypatch, "pygls")
    hide(monkeypatch, "pip")
    assert 'run: pip --python /game/python install "pygls' in akpy(capsys, "lsp").err


def test_the_original_pygame_is_to_be_removed_first(tmp_path, capsys, monkeypatch):
    (tmp_path / "pygame-2.6.1.dist-info").mkdir()
    (tmp_path / "pygame-2.6.1.dist-info" / "METADATA").write_text("Name: pygame\nVersion: 2.6.1\n")
    monkeypatch.syspath_prepend(tmp_path)
    hide(monkeypatch, "pygame")
    assert re.search(
        r'uninstall pygame, and then: .* install "pygame-ce', akpy(capsys, "demo", "boy", "--play").err
    )
