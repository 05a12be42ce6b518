"""The guards, the link and the command, each against a server of the tests' own."""

import http.client
import os
import signal
import socket
import subprocess
import sys
import webbrowser
from queue import Queue
from urllib.parse import urlsplit

import aiohttp
import click
import pytest

from akpy import AkError
from akpy.cli.studio import studio
from akpy.studio.server import Server
from tests.shared import ROOT
from tests.studio.link import call, connected, reply, run

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def get(url, path="", **headers):
    """`path` is sent as it is. Only a path that starts with a slash goes without the token."""
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.netloc, timeout=30)
    connection.request("GET", path if path.startswith("/") else address.path + path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def test_it_listens_on_loopback_alone_with_a_new_token_at_each_run(server, tmp_path, monkeypatch):
    listeners, create = [], socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda *a: listeners.append(create(*a)) or listeners[-1])
    with Server(tmp_path) as other:
        assert [listener.getsockname() for listener in listeners] == [("127.0.0.1", other.port)]
        assert get(other.url).status == 200
        assert get(other.url, urlsplit(server.url).path).status == 403


@pytest.mark.parametrize("path", ["", "frame/main.js", "lib/codemirror/index.js", "link"])
def test_every_request_needs_the_token_the_host_and_the_origin(server, path):
    own = {"Origin": f"http://127.0.0.1:{server.port}", **(UPGRADE if path == "link" else {})}
    assert get(server.url, path, **own).status == (101 if path == "link" else 200)
    for start in ("/", "/wrong/", urlsplit(server.url).path[:-2] + "/"):
        assert get(server.url, start + path, **own).status == 403
    for origin in ("http://other.invalid", "null", "http://127.0.0.1", f"https://127.0.0.1:{server.port}"):
        assert get(server.url, path, **own | {"Origin": origin}).status == 403
    host = f"other.invalid:{server.port}"
    assert get(server.url, path, **own | {"Host": host, "Origin": f"http://{host}"}).status == 403


def test_a_websocket_must_name_its_origin(server):
    assert get(server.url, "link", **UPGRADE).status == 403


@pytest.mark.parametrize(
    "path",
    [
        *("ui/../frame/main.js", "../server.py", "%2e%2e/server.py", "ui%5Cdom.js", "ui/dom.js%00", "ui"),
        "lib/fonts/../elements/codemirror/dist/index.js",
        "lib/fonts/..%2Felements%2Fcodemirror%2Fdist%2Findex.js",
        *("lib/other/index.js", "test.ak"),
    ],
)
def test_only_the_files_of_the_page_are_served(server, path):
    assert get(server.url, path).status == 404


def test_the_page_has_a_strict_policy(server):
    response = get(server.url)
    policy = response.getheader("Content-Security-Policy")
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy
    assert response.getheader("Referrer-Policy") == "no-referrer"


def test_the_browser_may_keep_the_files_but_neither_the_page_nor_a_refusal(server):
    def policy(path):
        return get(server.url, path).getheader("Cache-Control")

    assert all("max-age" in policy(path) for path in ("frame/main.js", "lib/codemirror/index.js"))
    assert {policy(path) for path in ("", "frame/missing.js", "/frame/main.js")} == {"no-store"}


def test_a_bad_call_gets_an_error_and_nonsense_ends_only_its_own_link(server, project):
    async def babble():
        async with connected(server) as link:
            await link.send_str("[{")
            return (await link.receive()).data

    project("bus a")
    assert run(babble()) == aiohttp.WSCloseCode.UNSUPPORTED_DATA
    assert reply(server, "nothing")["error"] == "the studio has no call 'nothing'"
    assert "missing a required argument: 'path'" in reply(server, "files.open")["error"]
    assert call(server, "files.open", path="test.ak")["text"] == "bus a"


def test_a_page_that_does_not_read_holds_up_nothing_and_later_gets_the_latest(server):
    count = 100

    async def stall():
        async with connected(server) as slow, connected(server) as quick:
            for link in (slow, quick):
                await link.send_json({"watch": "flood"})
                await link.send_json({"id": 1, "call": "nothing", "args": {}})
                await link.receive_json()
            for number in range(count):
                server.studio.hub.publish("flood", [number, "x" * 500_000])
                assert (await quick.receive_json())["data"][0] == number
            received = []
            while count - 1 not in received:
                received.append((await slow.receive_json())["data"][0])
            return received

    assert len(run(stall())) < count / 2


def test_a_port_that_is_taken_and_a_folder_that_is_missing_are_named(server, tmp_path):
    with pytest.raises(AkError, match=f"port {server.port} is taken; give another with --port"):
        Server(tmp_path, server.port)
    with pytest.raises(AkError, match="nowhere does not exist"):
        Server(tmp_path / "nowhere")


def test_a_project_has_the_same_port_at_each_run_unless_that_is_taken(tmp_path):
    with Server(tmp_path, None) as first, Server(tmp_path, None) as second:
        assert get(second.url).status == 200
    with Server(tmp_path, None) as third:
        assert third.port == first.port != second.port


def test_the_command_opens_the_browser_at_the_address_that_it_prints(tmp_path, monkeypatch):
    opened, printed = Queue(), []

    def wait(seconds):
        url = opened.get(timeout=30)
        assert url in printed[0]
        assert get(url).status == 200
        raise KeyboardInterrupt

    monkeypatch.setattr(webbrowser, "open", opened.put)
    monkeypatch.setattr(click, "echo", printed.append)
    monkeypatch.setattr(sys.modules[studio.callback.__module__], "sleep", wait)
    studio.main([str(tmp_path)], standalone_mode=False)


def test_the_command_takes_audio_folders_and_the_games_nodes(tmp_path):
    with pytest.raises(AkError, match=r"the audio folder .*second does not exist"):
        studio.main(
            [str(tmp_path), f"--audio={tmp_path}", f"--audio={tmp_path}/second"], standalone_mode=False
        )
    with pytest.raises(AkError, match=r"--nodes missing\.py: there is no such file"):
        studio.main([str(tmp_path), "--nodes", "missing.py"], standalone_mode=False)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_it_cleanly_with_a_page_open(tmp_path):
    # A shell's background job, such as a test run may be, ignores the signal.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from akpy.cli.studio import studio; studio()"
    )
    command = [sys.executable, "-c", script, str(tmp_path), "--no-browser"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        try:
            url = child.stdout.readline().split()[-1]

            async def interrupt():
                origin = f"http://{urlsplit(url).netloc}"
                async with (
                    aiohttp.ClientSession() as session,
                    session.ws_connect(f"{url}link", origin=origin),
                ):
                    child.send_signal(signal.SIGINT)
                    return child.wait(30), child.stderr.read()

            assert run(interrupt()) == (0, "")
        finally:
            child.kill()
