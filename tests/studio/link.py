"""Talks to the tests' own server as its page does."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import aiohttp


def run(coroutine):
    """On a thread of its own, as Playwright may have an event loop on this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(coroutine, 60)).result()


@asynccontextmanager
async def connected(server):
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(f"{server.url}link", origin=f"http://127.0.0.1:{server.port}") as link,
    ):
        yield link


def reply(server, name, /, **args):
    async def ask():
        async with connected(server) as link:
            await link.send_json({"id": 1, "call": name, "args": args})
            return await link.receive_json()

    return run(ask())


def call(server, name, /, **args):
    answer = reply(server, name, **args)
    assert "error" not in answer, answer
    return answer["result"]
