"""This sends an open home page its players' data whenever that changes, so it need never ask."""

import asyncio
from collections.abc import Callable
from typing import Final

from msgspec import structs

from protocol import commands as c
from protocol.messages import Error, Player
from server import codes
from server.features.players import home, tokens
from server.rooms.node import Node
from server.rooms.viewer import Viewer
from server.store.errors import StoreDown
from server.store.set_aside import Unreadable
from server.web.caller import Caller, Handlers

BETWEEN_READS_SECONDS = 1.0  # however busy a player's places are
_COST_A_PLAYER: Final = 2  # against an address's requests a minute, as for `/api/player`


class Watchers:
    """This handles `watch_players`. A socket has one watch, which a later command replaces."""

    def __init__(self, node: Node, greet: Callable[[Viewer], None]) -> None:
        """`greet` sends the operator's notice, if there is a fresh one."""
        self._node, self._greet = node, greet
        self.handlers = Handlers(watching={c.WatchPlayers: self._watch})

    async def _watch(self, caller: Caller, command: c.WatchPlayers) -> None:
        caller.quota.spend_requests(_COST_A_PLAYER * len(command.tokens))
        caller.end_watch()
        watch = _Watch(self._node, caller, command)
        caller.end_watch, caller.viewer.watching = watch.end, True
        self._greet(caller.viewer)
        self._node.keep_running(watch.run)


class _Watch:
    """This reads one socket's players again when there is news of them, and sends what differs."""

    def __init__(self, node: Node, caller: Caller, command: c.WatchPlayers) -> None:
        self._store, self._news, self._day = node.store, node.news, command.day
        self._viewer, self._reads = caller.viewer, caller.quota.watch_reads
        self._sent: dict[str, Player | Error | None] = dict.fromkeys(command.tokens)
        self._secrets = {token: codes.token_for(token) for token in command.tokens}
        self._topics: set[str] = set()
        self._ended = False
        self._stale = asyncio.Event()
        self._stale.set()

    def end(self) -> None:
        self._follow(set())
        self._ended = True
        self._stale.set()

    async def run(self) -> None:
        while not self._ended:
            await self._stale.wait()
            try:
                async with self._reads:
                    self._stale.clear()
                    await self._refresh()
            except StoreDown:
                self._stale.set()
            await asyncio.sleep(BETWEEN_READS_SECONDS)

    async def _refresh(self) -> None:
        topics: set[str] = set()
        for token, last in self._sent.items():
            if self._ended:
                return
            await self._viewer.turn()
            message, its_topics = await self._read(token)
            topics |= its_topics
            if message != last and not self._ended:
                self._sent[token] = message
                self._viewer.send(message)
        if not self._ended:
            self._follow(topics)

    async def _read(self, token: str) -> tuple[Player | Error, set[str]]:
        secret = self._secrets[token]
        player = codes.hashed(secret)  # if the token's own document is unreadable, that is its id
        try:
            player = await tokens.player_or_nobody(self._store.documents, secret)
            shown = await home.read(self._store, player, self._day)
        except Unreadable as error:
            return Error(error.code, error.message), {player}
        return structs.replace(shown, token=token), home.topics_of(player, shown)

    def _follow(self, topics: set[str]) -> None:
        self._news.unsubscribe(self._stale, self._topics - topics)
        if new := topics - self._topics:
            self._news.subscribe(self._stale, new)
            self._stale.set()  # their news may have come since the read, with nobody listening
        self._topics = topics
