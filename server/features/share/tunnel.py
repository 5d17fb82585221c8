"""These types say what the server needs of a tunnel program."""

from contextlib import AbstractAsyncContextManager
from typing import Final, NamedTuple, Protocol, Self

from server.features.share.child import Child

POLL_SECONDS: Final = 0.2  # while it connects


class TunnelFailed(Exception):
    """The program ended, or never connected. The message holds its last words."""

    @classmethod
    def of(cls, child: Child, what: str) -> Self:
        return cls("\n  ".join([what, *list(child.lines)[-5:]]))


class NeedsTheHost(TunnelFailed):
    """Trying again is no use until the host has done what the message says."""


class Connected(NamedTuple):
    address: str  # it ends in a slash
    child: Child


class Tunnel(Protocol):
    """A tunnel is a program that carries traffic from a public address to a local port."""

    terms: str  # one line: who carries the traffic, and whether the address lasts
    address_lasts: bool

    def open(self, port: int) -> AbstractAsyncContextManager[Connected]:
        """Run the program for as long as the block does. Entering waits until it is connected."""

    async def watch(self, program: Child, /) -> None:
        """Return once it has stopped carrying traffic."""
