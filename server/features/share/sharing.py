"""This keeps a tunnel open for as long as the server runs, and says what its address is."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from ipaddress import ip_network
from typing import Final, NoReturn

import segno

from server.features.share.tunnel import NeedsTheHost, Tunnel, TunnelFailed
from server.settings import BadSetting, Settings
from server.web.server import WebServer

FIRST_TRIES: Final = 3
RETRY_SECONDS = 1.0
_LONGEST_WAIT: Final = 60  # times `RETRY_SECONDS`

logger = logging.getLogger("four_colors")


def behind_a_tunnel(settings: Settings) -> Settings:
    """Give the same settings, trusting what a local tunnel says of each visitor's address."""
    if settings.public_url:
        raise BadSetting("--share makes an address of its own: leave out --public-url")
    if settings.host not in ("", "0.0.0.0", "127.0.0.1", "localhost"):
        raise BadSetting("--share needs the server to listen on 127.0.0.1: leave out --host")
    return replace(settings, trusted_proxies=(*settings.trusted_proxies, ip_network("127.0.0.1")))


class Sharing:
    """This connects a tunnel, starts it again when it stops, and tells the host of each change."""

    def __init__(
        self,
        web: WebServer,
        interrupt_games: Callable[[], Awaitable[None]],
        greet: Callable[[str], None],
        say: Callable[[str], None],
    ) -> None:
        """`greet` is given the first address. All else that the host should read goes to `say`."""
        self._web, self._interrupt_games = web, interrupt_games
        self._greet, self._say = greet, say
        self._address = ""

    async def run(self, tunnels: Sequence[Tunnel]) -> NoReturn:
        """Use the first of them that connects. Raises `BadSetting` if none does."""
        self._say("Opening a tunnel…")
        for tunnel in tunnels:
            try:
                await self._connect_for_the_first_time(tunnel)
            except TunnelFailed as failure:
                if tunnel is tunnels[-1]:
                    raise BadSetting(str(failure)) from None
                self._say(f"{failure}\nTrying Cloudflare instead.")
            else:
                await self._keep_reconnecting(tunnel)
        raise AssertionError("there was no tunnel to try")

    async def _connect_for_the_first_time(self, tunnel: Tunnel) -> None:
        for _ in range(FIRST_TRIES - 1):
            try:
                return await self._carry_traffic(tunnel)
            except NeedsTheHost:
                raise
            except TunnelFailed:
                await asyncio.sleep(RETRY_SECONDS)
        return await self._carry_traffic(tunnel)

    async def _keep_reconnecting(self, tunnel: Tunnel) -> NoReturn:
        """Reconnect for ever. The wait grows, so that a program that dies at once does not spin."""
        now, wait = asyncio.get_running_loop().time, 1
        while True:
            await asyncio.sleep(wait * RETRY_SECONDS)
            began = now()
            try:
                await self._carry_traffic(tunnel)
            except TunnelFailed as failure:
                logger.warning("the tunnel did not start", extra={"cause": str(failure)})
            has_lasted = now() - began > _LONGEST_WAIT * RETRY_SECONDS
            wait = 1 if has_lasted else min(2 * wait, _LONGEST_WAIT)

    async def _carry_traffic(self, tunnel: Tunnel) -> None:
        """Connect, and return when the tunnel has stopped working."""
        try:
            async with tunnel.open(self._web.port) as (address, program):
                if address != self._address and not tunnel.address_lasts:
                    await self._interrupt_games()  # by the end of the last address
                self._announce(tunnel, address)
                await tunnel.watch(program)
        except OSError as error:
            raise TunnelFailed(f"The tunnel program cannot be run: {error}") from None
        self._say("The tunnel has stopped, and is being started again. Games wait meanwhile.")
        await self._interrupt_games()

    def _announce(self, tunnel: Tunnel, address: str) -> None:
        earlier, self._address = self._address, address
        if address == earlier:
            self._say("The tunnel is back, at the same address.")
            return
        self._web.use_address(address)
        self._say(qr_code(address))
        if earlier:
            self._say(f"The address has changed. Send your friends a new link: {address}")
        else:
            self._greet(address)
            self._say(tunnel.terms)


def qr_code(address: str) -> str:
    """Draw an address as a QR code in block characters, two rows to a line."""
    drawn = io.StringIO()
    segno.make(address, micro=False).terminal(drawn, border=2, compact=True)
    return drawn.getvalue().rstrip("\n")
