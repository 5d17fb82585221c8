"""This runs a Cloudflare quick tunnel, which needs no account and has a new address every time."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Final

import msgspec

from server.features.share import child
from server.features.share.tunnel import POLL_SECONDS, Connected, TunnelFailed

# It reconnects by itself, and so keeps its address. But Cloudflare forgets a tunnel that stays
# away, as it does when a laptop sleeps, and the program then tries for ever.
PATIENCE_SECONDS = 120.0
CHECK_SECONDS = 10.0
_ANSWER_SECONDS: Final = 5


class _QuickTunnel(msgspec.Struct):
    hostname: str


class Cloudflare:
    """This is the `Tunnel` that runs `cloudflared`, and asks its status server how it stands."""

    terms = "Cloudflare carries the traffic, and can read it. The address is new on every run."
    address_lasts = False

    def __init__(self, program: str) -> None:
        self._program = program
        self._status_port = 0

    @asynccontextmanager
    async def open(self, port: int) -> AsyncIterator[Connected]:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._status_port = free.getsockname()[1]
        async with child.running(
            *(self._program, "tunnel", "--no-autoupdate"),
            *("--config", os.devnull),  # the routes of the host's own tunnels would replace ours
            *("--metrics", f"127.0.0.1:{self._status_port}"),
            *("--url", f"http://127.0.0.1:{port}"),
        ) as program:
            yield Connected(await self._address(program), program)

    async def watch(self, program: child.Child, /) -> None:
        unready = 0.0
        while unready < PATIENCE_SECONDS and not await program.ends_within(CHECK_SECONDS):
            unready = 0 if await self._ask("/ready") is not None else unready + CHECK_SECONDS

    async def _address(self, program: child.Child) -> str:
        """Wait until the tunnel is connected, and give its address.

        The program logs that sooner, but a resolver that is asked too soon remembers a failure.
        """
        for _ in range(round(PATIENCE_SECONDS / POLL_SECONDS)):
            if await program.ends_within(POLL_SECONDS):
                raise TunnelFailed.of(program, "cloudflared stopped before it was connected:")
            if await self._ask("/ready") is not None and (about := await self._ask("/quicktunnel")):
                return f"https://{msgspec.json.decode(about, type=_QuickTunnel).hostname}/"
        raise TunnelFailed.of(program, "cloudflared cannot reach Cloudflare:")

    async def _ask(self, path: str) -> bytes | None:
        """Give what the program's own status server answers, or None if that is not a success."""

        def get() -> bytes | None:
            with closing(HTTPConnection("127.0.0.1", self._status_port, _ANSWER_SECONDS)) as http:
                http.request("GET", path)
                reply = http.getresponse()
                return reply.read() if reply.status == HTTPStatus.OK else None

        try:
            return await asyncio.to_thread(get)
        except (OSError, HTTPException):
            return None
