"""Every command passes this check before it may make the store write."""

from contextlib import suppress
from functools import partial
from typing import Final

from protocol import commands as c
from server.features.upkeep.weighing import weigh
from server.rooms.node import Node
from server.store import meter
from server.store.errors import StoreDown
from server.store.site import Sources
from server.web.caller import Caller, Handler
from server.web.limits.account import Account
from server.web.limits.quotas import Quota

# A command that is in none of these sets is the first to be refused, which suits a new one.
_NEVER_HELD_UP: Final = {c.Ping, c.Recap, c.ShowReplay, c.Operate, c.WatchPlayers}
_PLAY: Final = {c.Play, c.Draw, c.Keep, c.Challenge, c.Call, c.Catch, c.Ready, c.Back, c.PickUp}
_NEEDS_NO_ROOM: Final = {c.Leave, c.DeleteClub, c.ErasePlayer, c.UnsubscribePush, c.ReplaceToken}


class Charging:
    """This charges commands to their address, and has an address weighed when its account asks."""

    def __init__(self, node: Node) -> None:
        self._node, self._sources = node, Sources(node.store.documents)
        self._being_weighed: set[Account] = set()

    def begin(self, quota: Quota) -> None:
        """Charge this address for all that the running task writes from now on."""
        meter.payer.set(quota.account)
        quota.account.ask_to_be_weighed = partial(self._weigh_soon, quota.address)

    async def run(self, handler: Handler, caller: Caller, command: c.Command) -> None:
        """Run the handler, unless the caller's address has written or stored too much."""
        account, kind = caller.quota.account, type(command)
        if kind in _NEVER_HELD_UP:
            await handler(caller, command)
        elif kind in _PLAY or (isinstance(command, c.Join) and command.resume):
            account.require_room(for_play=True)
            await account.wait_to_play()
            await handler(caller, command)
        else:
            if kind not in _NEEDS_NO_ROOM:
                account.require_room(
                    for_play=kind is c.Looking or getattr(command, "resume", False)
                )
            async with account.writing():
                await handler(caller, command)

    def _weigh_soon(self, address: str, account: Account) -> None:
        async def work() -> None:
            try:
                # If the store fails, the last figure stands until the next weighing.
                with meter.free_of_charge(), suppress(StoreDown):
                    source, bound = await self._sources.of(address), account.most_stored
                    account.stored = await weigh(self._node.store, source, bound, account.turn)
            finally:
                self._being_weighed.discard(account)

        if account not in self._being_weighed:
            self._being_weighed.add(account)
            self._node.spawn(work())
