"""The loop that takes stored notifications, and works out who is told what.

A node marks a notification as its own, and deletes it once it is delivered. If that node stops
first, another sends it again. A browser that gets it twice shows it once, because of its tag.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Final, TypeAlias

from msgspec import structs

from server import codes
from server.features.players.subscriptions import Subscriptions, subscribed
from server.features.push import texts
from server.features.push.delivery import Deliveries, Push
from server.features.push.keys import server_key
from server.formats.document import Change
from server.game.club.summary import ClubSummary
from server.game.notifications import BEING_SENT, UNSENT, Notification, What
from server.game.table.summary import TableSummary
from server.rooms.node import Node
from server.settings import Settings
from server.store.documents import Transaction
from server.store.errors import StoreDown
from server.store.set_aside import Unreadable

# Of these players, those who may be told anything, each with their profile's settings.
Readers: TypeAlias = Callable[[Sequence[str]], Awaitable[dict[str, str]]]

CHECK_SECONDS: Final = 5  # for what another node left behind
_AT_ONCE: Final = 20
_USEFUL_MINUTES: Final[dict[What, int]] = {"nudge": 30, "next_game": 20, "seated": 10, "turn": 5}


class Sender:
    def __init__(self, node: Node, settings: Settings, readers: Readers) -> None:
        self._node, self._store, self._documents = node, node.store, node.store.documents
        self._settings, self._readers = settings, readers
        self._deliveries, self._woken = Deliveries(node, settings), asyncio.Event()
        self._sending: set[tuple[str, int]] = set()  # the id and the time of each

    def notice(self, changes: tuple[Change, ...]) -> None:
        if any(change.kind == Notification.kind for change in changes):
            self._woken.set()

    async def keep_sending(self) -> None:
        look_at = 0.0
        while True:
            self._woken.clear()
            with suppress(StoreDown):
                if monotonic() >= look_at:
                    look_at = monotonic() + CHECK_SECONDS
                    await self._take_over()
                while (taken := await self._documents.transact(self._take)) is not None:
                    for id, notification in taken.items():
                        self._sending.add((id, notification.at))
                        self._node.spawn(self._send_and_delete(id, notification))
                    await asyncio.sleep(0)  # tables in play go on between batches
            with suppress(TimeoutError):
                async with asyncio.timeout(CHECK_SECONDS):
                    await self._woken.wait()

    async def _take(self, transaction: Transaction) -> dict[str, Notification] | None:
        """Gives None if none is waiting. Most are for nobody who has subscribed, and go at once."""
        ids = list(await self._documents.next_in(Notification, UNSENT, _AT_ONCE))
        found, taken = await transaction.get_all(Notification, ids) if ids else {}, {}
        for id, one in found.items():
            if one.node:  # another node has just taken it
                continue
            if self._settings.push and await subscribed(self._documents, one.players):
                taken[id] = structs.replace(one, node=self._store.node)
                transaction.put(id, taken[id])
            else:
                transaction.delete(Notification, id)
        return taken if found else None

    async def _take_over(self) -> None:
        """Put back in the queue whatever its node is no longer sending."""

        async def put_back(ids: list[str], transaction: Transaction) -> None:
            found, own = await transaction.get_all(Notification, ids), self._store.node
            dead = await self._store.dead_among({one.node for one in found.values()} - {own})
            for id, one in found.items():
                if one.node in dead or (one.node == own and (id, one.at) not in self._sending):
                    transaction.put(id, structs.replace(one, node=""))

        async for ids in self._documents.walk(BEING_SENT):
            await self._documents.transact(partial(put_back, ids))

    async def _send_and_delete(self, id: str, notification: Notification) -> None:
        """A newer one may have taken its id meanwhile, and that one stays."""
        done = structs.replace(Notification.deleted(id), was=notification.saved_as(id).body)
        try:
            with suppress(StoreDown):
                with suppress(Unreadable):  # its place or the key, which is set aside
                    await self._send(notification)
                await self._documents.write(done)
        finally:
            self._sending.discard((id, notification.at))

    async def _send(self, notification: Notification) -> None:
        documents, what, log = self._documents, notification.what, notification.log
        until = notification.at + _USEFUL_MINUTES[what] * 60_000
        if until <= self._store.now():
            return
        if not (browsers := await documents.get_all(Subscriptions, notification.players)):
            return
        table = await documents.get(TableSummary, log) if what == "turn" else None
        club_log = table.club if table else log
        club = await documents.get(ClubSummary, club_log) if club_log else None
        if not (place := table or club) or (what == "next_game" and club and not club.next_game):
            return
        name = next((who.name for who in place.people if who.player == notification.by), "")
        if what == "nudge" and not name:  # they have left
            return
        unaware = {who.player for who in place.people if not who.looking}
        unaware -= {who.player for who in club.people if who.silenced} if club else set()
        readers = await self._readers([player for player in browsers if player in unaware])
        title = club.title if club else self._settings.site_name or "Four Colors"
        url = f"?club={club.code}" if club else f"?table={log}"
        tag, key = f"{what}-{codes.hashed(log)[:12]}", await server_key(documents)
        deliveries = []
        for player, settings in readers.items():
            for browser in browsers[player].browsers:
                language = browser.language or texts.chosen_in(settings) or "en"
                payload = texts.payload(what, language, title, name, url, tag)
                deliveries.append(
                    self._deliveries.deliver(Push(player, browser, payload, until), key)
                )
        await asyncio.gather(*deliveries)
