"""These handlers turn a browser's notifications on and off. They need no table."""

import asyncio

from engine.refusal import Refusal
from protocol import commands as c
from server import codes
from server.features.players import subscriptions, tokens
from server.features.players.record import PlayerRecord
from server.features.players.subscriptions import Subscription, Subscriptions
from server.features.push import payload
from server.features.push.endpoints import service_of
from server.features.push.keys import browser_keys
from server.features.push.signing import public_origin
from server.settings import Settings
from server.store.base import Store
from server.store.site import Sources
from server.web.caller import Caller, Handlers


class Subscribers:
    """This checks a browser's endpoint and keys, and stores or forgets its subscription."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._documents, self._settings = store, store.documents, settings
        self._sources = Sources(store.documents)
        self.handlers = Handlers(
            anywhere={c.SubscribePush: self._subscribe, c.UnsubscribePush: self._unsubscribe}
        )

    async def _subscribe(self, caller: Caller, command: c.SubscribePush) -> None:
        if not self._settings.push:
            raise Refusal("no_push", "This server sends no notifications.")
        if not service_of(command.endpoint, self._settings.push_hosts):
            raise Refusal("bad_endpoint", "That is not the HTTPS address of a known push service.")
        codes.require_token(command.token)
        keys = await asyncio.to_thread(browser_keys, command.p256dh, command.auth)
        origin = public_origin(command.origin or "")
        new = Subscription(command.endpoint, *keys, payload.known(command.language), origin)
        player = await self._player_of(command.token)
        old = await self._documents.get(Subscriptions, player)
        if not (old and new in old.browsers):
            caller.quota.spend_new_row()
        source = await self._sources.of(caller.quota.address)
        await subscriptions.add(self._documents, player, new, self._store.now(), source)
        try:
            await self._player_of(command.token)
        except Refusal:  # meanwhile, so the erasure or the new token may have missed this
            await subscriptions.forget(self._documents, player, new.endpoint)
            raise

    async def _unsubscribe(self, _: Caller, command: c.UnsubscribePush) -> None:
        player = await self._player_of(command.token)
        await subscriptions.forget(self._documents, player, command.endpoint)

    async def _player_of(self, token: str) -> str:
        """Give a token's player, and refuse a token that was erased or replaced."""
        player = await tokens.player_of(self._documents, token)
        if record := await self._documents.get(PlayerRecord, player):
            record.refuse_if("erased")
        return player
