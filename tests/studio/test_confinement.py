"""What the studio reads outside the project: nothing, but for the audio in folders that were allowed."""

import json

import pytest

from akpy import AkError
from akpy.studio.server import Server
from tests.rig import Wav, dc
from tests.studio.link import call, reply
from tests.studio.playing import until


def test_nothing_outside_the_project_is_read(server, project):
    root = project("", a=dc(480)).parent
    outside = root.parent / "outside"
    outside.mkdir(exist_ok=True)
    (outside / "secret.ak").write_text("bus secret")
    (outside / "secret.wav").write_bytes((root / "a.wav").read_bytes())
    (root / "folder").symlink_to(outside)
    (root / "link.ak").symlink_to(outside / "secret.ak")
    (root / "link.wav").symlink_to(outside / "secret.wav")
    (root / "test.ak").write_text(
        'sound a "link.wav"\nsound b "../outside/*.wav"\nsound c "folder/secrte.wav"'
    )
    server.studio.workspace.touch("test.ak")

    snapshot = server.studio.workspace.current()
    assert ["lies outside the project" in each.message for each in snapshot.diagnostics] == [True] * 5
    assert sum("--audio FOLDER" in each.message for each in snapshot.diagnostics) == 4
    assert [each.place.path for each in snapshot.diagnostics if each.severity == "warning"] == [
        str(root / "folder")
    ]
    assert "secret" not in json.dumps([call(server, "project.outline"), str(snapshot.diagnostics)])
    assert call(server, "project.peaks", key="a", start=0, end=1, columns=4) == []
    assert "lies outside" in reply(server, "files.open", path="link.ak")["error"]


@pytest.fixture
def with_library(tmp_path):
    """Give `with_library(text)`: a server that may read `shared/library`, which is a link to `vault`."""
    for folder in ("project", "shared", "vault/steps"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "shared/library").symlink_to(tmp_path / "vault")
    for name in ("vault/steps/step.wav", "vault/notes.txt", "shared/private.wav", "project/own.wav"):
        Wav(dc(4800)).write(tmp_path / "made.wav")
        (tmp_path / "made.wav").rename(tmp_path / name)
    (tmp_path / "vault/other.ak").write_text("bus other")
    (tmp_path / "vault/escape.wav").symlink_to(tmp_path / "shared/private.wav")
    (tmp_path / "vault/disguise.wav").symlink_to(tmp_path / "vault/notes.txt")
    (tmp_path / "project/linked").symlink_to(tmp_path / "vault")

    def serve(text):
        (tmp_path / "project/test.ak").write_text(text)
        return Server(tmp_path / "project", audio_folders=[tmp_path / "shared/library"])

    return serve


@pytest.mark.parametrize(
    "path",
    ["../shared/library/**/st*.wav", "../vault/steps/step.wav", "linked/steps/*", "../project/own.wav"],
)
def test_audio_in_an_allowed_folder_is_read_by_any_way_to_it(with_library, path):
    with with_library(f'sound a "{path}"') as server:
        assert [
            each for each in server.studio.workspace.current().diagnostics if each.severity == "error"
        ] == []
        assert call(server, "project.peaks", key="a", start=0, end=0.1, columns=1)[0]["high"] == [0.5]


def test_an_allowed_folder_gives_only_its_own_audio_and_is_never_written(with_library, tmp_path):
    paths = ["../vault/notes.txt", "../vault/escape.wav", "../vault/disguise.wav", "../shared/private.wav"]
    with with_library("\n".join(f'sound s{n} "{path}"' for n, path in enumerate(paths))) as server:
        snapshot = server.studio.workspace.current()
        assert [each.place.line for each in snapshot.diagnostics if each.severity == "error"] == [1, 2, 3, 4]
        assert (snapshot.entries, list(snapshot.documents)) == ({}, ["test.ak"])
        assert "lies outside" in reply(server, "files.open", path="linked/other.ak")["error"]
        assert (
            "lies outside" in reply(server, "files.save", path="linked/new.ak", version="", text="a")["error"]
        )
    assert not (tmp_path / "vault/new.ak").exists()


def test_the_own_engine_plays_allowed_audio_and_none_behind_a_link_that_leads_out(
    with_library, ears, tmp_path
):
    with with_library('sound a "../vault/steps/step.wav" { loop = forever }') as server:
        player = server.studio.player
        player.options = {"device": "none", "channels": 1}
        player.post("a")
        heard = ears(player.engine)
        heard.wait_for(0.5)

        step = tmp_path / "vault/steps/step.wav"
        Wav(dc(4800, 0.125)).write(tmp_path / "shared/private.wav")
        (tmp_path / "vault/escape.wav").replace(step)
        until(lambda: player._status["fault"])
        assert "--audio FOLDER" in player._status["fault"]["message"]

        Wav(dc(4800, 0.25)).write(tmp_path / "made.wav")
        (tmp_path / "made.wav").replace(step)
        until(lambda: player.engine.reloads)
        player.stop_all()
        player.post("a")
        heard.wait_for(0.25)
        assert not heard.has(0.125)


def test_an_audio_folder_that_is_missing_is_named(tmp_path):
    with pytest.raises(AkError, match=r"the audio folder .*nowhere does not exist"):
        Server(tmp_path, audio_folders=[tmp_path / "nowhere"])
