"""Every connection here goes to an engine that the test has made."""

import gc
import socket
import struct
import sys

import pytest

import akpy
from akpy.capture.chunks import MAGIC
from akpy.engine.link import feeds, registry, server, wire
from akpy.engine.link.client import Client, LinkLost
from tests.rig import build_project, dc, hear, open_engine, play
from tests.studio.playing import until

TEXT = """
    attenuation near { volume by distance { 0 m: 0 dB, 10 m: -96 dB } }
    sound a "a.wav" { loop = forever, attenuation = near }
    event go { play a }"""


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return build_project(tmp_path_factory.mktemp("link"), TEXT, a=dc(480))


@pytest.fixture
def game(banks):
    with open_engine(banks, allow_studio=True) as engine:
        yield engine


def connect(engine, greeting=None):
    place, token = engine.studio_address.split("/")
    connection = socket.create_connection(("127.0.0.1", int(place.split(":")[1])), 10)
    connection.sendall(wire.GREETING + token.encode() if greeting is None else greeting)
    if greeting is None:
        wire.receive(connection, 1000)
    return connection


def is_dropped(connection):
    with connection:
        try:
            return connection.recv(1) == b""
        except ConnectionError:
            return True


def notes_of(address):
    return [each for each in registry.games() if each.address == address]


def test_the_link_is_off_unless_it_is_allowed(banks):
    with open_engine(banks) as engine:
        assert engine.studio_address is None
    with pytest.raises(akpy.AkError, match="allow_studio"):
        open_engine(banks, allow_studio="no")


def test_it_listens_on_loopback_and_leaves_a_private_note_while_it_runs(banks):
    engine = open_engine(banks, allow_studio=True)
    address = engine.studio_address
    assert engine._core.link._listener.getsockname()[0] == "127.0.0.1"
    (note,) = notes_of(address)
    assert sys.platform == "win32" or (registry._folder() / f"{note.id}.json").stat().st_mode & 0o077 == 0
    client = Client(address)
    del engine
    gc.collect()
    assert not notes_of(address)
    with pytest.raises(LinkLost):
        client.call("state", {})


def test_a_browser_and_a_wrong_token_get_no_answer(game):
    place, token = game.studio_address.split("/")
    request = f"GET /{token} HTTP/1.1\r\nHost: {place}\r\nOrigin: http://{place}\r\n\r\n"
    assert is_dropped(connect(game, request.encode()))
    with pytest.raises(akpy.AkError, match="refused"):
        Client(f"{place}/{'0' * 32}")
    with pytest.raises(akpy.AkError, match="PORT/TOKEN"):
        Client(place)


@pytest.mark.parametrize("text", [b"[]", b"{", b"\xff", b"[" * 60_000, None])
def test_what_is_no_message_ends_the_connection_and_nothing_else(game, text):
    connection = connect(game)
    connection.sendall(struct.pack("<II", len(text), 0) + text if text else struct.pack("<II", 2**31, 2**31))
    assert is_dropped(connection)
    client = Client(game.studio_address)
    assert client.call("inventory", {})[0]["events"] == ["go"]
    client.close()


def test_a_wrong_call_is_an_error_for_the_studio_alone(banks, caplog):
    errors = []
    with open_engine(banks, allow_studio=True, on_error=errors.append) as game:
        client = Client(game.studio_address)
        for name, arguments in (
            *(("close", {}), ("__init__", {}), ("post", {}), ("post", {"name": ["go"]})),
            *(("post", {"name": "gone"}), ("post", {"name": "go", "inputs": {"x": 1}})),
            *(("set_parameter", {"name": "x", "value": 1}), ("set_switch", {"group": {}, "value": 1})),
            *(("place", {"right": float("nan"), "ahead": 0}), ("stop", {"playing_id": "1"})),
            *(("mute", {"space": "planet", "name": "a"}), ("record_graph", {"key": 3})),
        ):
            with pytest.raises(akpy.AkError) as raised:
                client.call(name, arguments)
            assert not isinstance(raised.value, LinkLost)
        assert play(game, 512) == pytest.approx(0.5)
        client.close()
    assert not errors and not caplog.records


def test_a_studio_that_stops_reading_holds_nothing_up_and_loses_its_mutes(game, monkeypatch):
    monkeypatch.setattr(server, "_PATIENCE_SECONDS", 0.5)
    with connect(game) as connection:
        wire.send(connection, {"call": "mute", "args": {"space": "object", "name": "a"}})
        wire.receive(connection, 1000)
        assert not play(game, 512).any()
        for _ in range(200):
            wire.send(connection, {"call": "inventory", "args": {}})
        until(lambda: hear(game, 512)[-1] == 0.5)


def test_a_new_studio_takes_the_place_of_the_old(game):
    old = Client(game.studio_address)
    old.call("post", {"name": "go"})
    assert hear(game, 512) == pytest.approx(0.5)
    new = Client(game.studio_address)
    assert hear(game, 1024)[-1] == 0
    with pytest.raises(LinkLost):
        old.call("state", {})
    new.close()


@pytest.mark.parametrize(("axes", "front"), [("y_up", (1, 0, 0)), ("z_up", (-1, 0, 0)), ("screen", None)])
def test_the_studios_emitter_keeps_its_place_beside_the_listener(banks, axes, front):
    with open_engine(banks, allow_studio=True, channels=2, axes=axes, units_per_metre=10) as game:
        client = Client(game.studio_address)
        client.call("place", {"right": 4, "ahead": 3})
        client.call("post", {"name": "go"})
        before = hear(game, 512)[-1]
        game.listener.set_position((500, 200, 0), front)
        assert not hear(game, 1024)[-1].any()
        client.call("state", {})
        after = hear(game, 1024)[-1]
        assert after == pytest.approx(before, abs=1e-5)
        assert after[1] > after[0] and (after**2).sum() == pytest.approx(0.25**2)
        client.close()


def test_a_capture_that_is_not_fetched_ends_instead_of_piling_up(game, monkeypatch):
    client = Client(game.studio_address)
    number = client.call("start_capture", {})[0]
    goes_on, data = client.call("read_capture", {"number": number})
    assert goes_on and data.startswith(MAGIC)
    monkeypatch.setattr(feeds, "_MOST_WAITING_BYTES", 1)
    play(game, 512)
    until(lambda: not client.call("read_capture", {"number": number})[0])
    assert game._core.director.syncs.recorder is None
    client.close()
