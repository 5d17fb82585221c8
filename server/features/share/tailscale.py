"""This runs Tailscale Funnel, which needs an account and has an address that lasts."""

import asyncio
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

import msgspec

from server.features.share import child
from server.features.share.tunnel import POLL_SECONDS, Connected, NeedsTheHost, TunnelFailed

PATIENCE_SECONDS = 60.0
_STATUS_SECONDS: Final = 10
# It then waits, until the host has opened the link that it prints.
_NOT_ENABLED: Final = "is not enabled"


class _Machine(msgspec.Struct):
    name: str = msgspec.field(default="", name="DNSName")


class _Status(msgspec.Struct, rename="pascal"):
    backend_state: str
    self: _Machine | None = None


class Tailscale:
    """This is the `Tunnel` that runs `tailscale funnel`, and reads what it prints."""

    terms = "Tailscale carries the traffic, and cannot read it. The address lasts."
    address_lasts = True

    def __init__(self, program: str) -> None:
        self._program = program

    @asynccontextmanager
    async def open(self, port: int) -> AsyncIterator[Connected]:
        address = f"https://{await asyncio.to_thread(self.host_name)}"
        async with child.running(self._program, "funnel", str(port)) as program:
            for _ in range(round(PATIENCE_SECONDS / POLL_SECONDS)):
                ended = await program.ends_within(POLL_SECONDS)
                if address in program.output and not ended:
                    yield Connected(f"{address}/", program)
                    return
                if _NOT_ENABLED in program.output:
                    raise NeedsTheHost.of(program, "Turn Funnel on, and run this again:")
                if ended:
                    raise TunnelFailed.of(program, "tailscale stopped before it was connected:")
            raise TunnelFailed.of(program, "tailscale did not connect:")

    async def watch(self, program: child.Child, /) -> None:
        await program.ended.wait()

    def host_name(self) -> str:
        """Give this machine's public name, or raise `NeedsTheHost` if Tailscale is signed out."""
        command = [self._program, "status", "--json"]
        try:
            answer = subprocess.run(command, capture_output=True, timeout=_STATUS_SECONDS)
            status = msgspec.json.decode(answer.stdout, type=_Status)
        except (subprocess.TimeoutExpired, msgspec.DecodeError):
            raise NeedsTheHost("Tailscale is not running. Start it, and sign in.") from None
        if status.backend_state != "Running" or not status.self or not status.self.name:
            raise NeedsTheHost("Tailscale is signed out or turned off. Run: tailscale up")
        return status.self.name.removesuffix(".")
