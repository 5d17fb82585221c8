"""Trials of `serve --share`, with stand-ins for the tunnels. No traffic leaves 127.0.0.1."""

import json
import shutil
import socket
from pathlib import Path
from typing import Final

from websockets.asyncio.client import connect

from four_colors import Client
from server.features.share.sharing import qr_code
from tools import stand_in_tunnel
from tools.processes import free_port
from tools.wine.site import Site
from tools.wine.windows import Windows

_INSTALL: Final = """
import pathlib, sys, stand_in_tunnel as tunnel
name, port, host = sys.argv[1:]
tunnel.install(pathlib.Path.cwd(), name, tunnel.Script(int(port), host))
"""
_AWAIT_CTRL_C: Final = """
import asyncio, signal, sys
from server.features.share import child

async def main():
    signal.signal(signal.SIGINT, lambda *_: print("pressed"))
    waiting = "import time\\nprint(1)\\nwhile True: time.sleep(0.1)"
    async with child.running(sys.argv[1], "-uc", waiting) as tunnel:
        while not tunnel.lines:
            await asyncio.sleep(0.05)
        print("running")
        print("ended" if await tunnel.ends_within(3) else "spared")

asyncio.run(main())
"""


class StandIn:
    """A tunnel program that runs on Windows's Python. `environment` puts it on the PATH."""

    def __init__(self, windows: Windows, name: str) -> None:
        self._windows, self._name, self._port = windows, name, free_port()
        self._folder = windows.drive / "tunnels"  # a batch file cannot spell the user's name
        self.environment = {"WINEPATH": windows.spell(self._folder)}
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        shutil.copy(Path(stand_in_tunnel.__file__), self._folder)

    async def answer_at(self, host: str) -> None:
        """Give its next run this name."""
        self._host, self.address = host, f"https://{host}/"
        command = (self._windows.python, "-c", _INSTALL, self._name, self._port, host)
        await self._windows.run(*command, cwd=self._folder)

    async def let_in_a_friend(self, host: Client, name: str) -> None:
        """The friend joins through the tunnel, and is given its address for invitations."""
        line = socket.create_connection(("127.0.0.1", self._port))
        async with connect(f"ws://{self._host}/ws", sock=line, proxy=None) as friend:
            await friend.send(json.dumps({"type": "join", "table": host.table, "name": name}))
            welcome = json.loads(await friend.recv())
            assert welcome.get("link") == f"{self.address}?table={host.table}", welcome
            await host.until(lambda view: any(seat.name == name for seat in view.seats.values()))

    async def kill(self) -> None:
        await self._windows.end_task(stand_in_tunnel.runs(self._folder, self._name)[-1])

    async def until_it_has_ended(self) -> None:
        await self._windows.until_none_runs("cmd.exe", "python.exe")


async def share(site: Site) -> str:
    advice = await site.run(*site.serve_words(), "--share", status=1)
    assert "winget install" in advice, advice
    for flag, program, host_name in (
        ("cloudflare", "cloudflared", "one.trycloudflare.com"),
        ("tailscale", "tailscale", "laptop.example.ts.net"),
    ):
        tunnel = StandIn(site.windows, program)
        await tunnel.answer_at(host_name)
        async with (
            site.serving("--share", flag, env=tunnel.environment) as server,
            Client(site.url, "Ana") as host,
        ):
            _check_link_and_code(server.written.decode(), tunnel.address)
            await tunnel.let_in_a_friend(host, "Ben")
        await tunnel.until_it_has_ended()
    return "with each stand-in: link and QR code in a pipe, a friend joins, a kill ends the tunnel"


async def share_in_a_console(site: Site) -> str:
    await _check_that_ctrl_c_spares_the_tunnel(site.windows)
    tunnel = StandIn(site.windows, "cloudflared")
    await tunnel.answer_at("one.trycloudflare.com")
    async with (
        site.serving("--share", "cloudflare", console=True, env=tunnel.environment) as server,
        Client(site.url, "Ana") as host,
    ):
        await server.until_it_says("carries the traffic")
        _check_link_and_code(server.output, tunnel.address)
        await tunnel.answer_at("two.trycloudflare.com")
        await tunnel.kill()
        await server.until_it_says(tunnel.address)
        _check_link_and_code(server.output, tunnel.address)
        await tunnel.let_in_a_friend(host, "Ben")
        server.press_ctrl_c()
        assert await server.until_it_ends() == 0
        assert server.output.count("is being started again") == 1
    await tunnel.until_it_has_ended()
    return "link and QR code; a tunnel that dies comes back at a new address; Ctrl-C ends both"


async def _check_that_ctrl_c_spares_the_tunnel(windows: Windows) -> None:
    """The server ends it. If Ctrl-C did, the server might first say that it was starting again."""
    command = (windows.venv / "Scripts/python.exe", "-c", _AWAIT_CTRL_C, windows.python)
    async with windows.start(*command, console=True) as parent:
        await parent.until_it_says("running")
        parent.press_ctrl_c()
        await parent.until_it_says("pressed")
        await parent.until_it_says("spared")


def _check_link_and_code(output: str, address: str) -> None:
    def trimmed(text: str) -> str:
        return "\n".join(line.rstrip() for line in text.splitlines())

    assert address in output, "the link is not printed"
    assert trimmed(qr_code(address)) in trimmed(output), "the QR code is not printed whole"
