"""This is the life of a `serve` process: its signals, its greeting, its tunnel and its garbage.

A server that is started inside another program, with `server.app.running`, has none of these.
"""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial

from server.app import running
from server.features.share import installed, interruptions
from server.features.share.sharing import Sharing, behind_a_tunnel
from server.process import garbage
from server.settings import Settings
from server.web import addresses


async def serve_until_stopped(settings: Settings, version: str) -> None:
    """Run the server until Ctrl-C or SIGTERM, behind a tunnel if the settings ask for one."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    tunnels = installed.tunnels(settings.share) if settings.share else []
    settings = behind_a_tunnel(settings) if tunnels else settings
    async with running(settings, version) as service:
        node, connections = service.node, service.gate.connections
        node.keep_running(lambda: garbage.collect_the_new(service.gate.activity))
        node.keep_running(lambda: garbage.collect_any_leak(connections, node.rooms))

        def greet(shared_address: str = "") -> None:
            _say(addresses.greeting(settings, service.port, shared_address))

        if tunnels:
            interrupt = partial(interruptions.interrupt_games, node, service.table_kind)
            await _until(stop, Sharing(service.web, interrupt, greet, _say).run(tunnels))
        else:
            greet()
            await stop.wait()


def _say(text: str) -> None:
    print(text, flush=True)


async def _until(stop: asyncio.Event, work: Coroutine[None, None, None]) -> None:
    """Run `work` until `stop` is set. If it fails sooner, raise its error."""
    tasks = [asyncio.create_task(work), asyncio.create_task(stop.wait())]
    await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in tasks:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
