"""The loop that takes stored notifications, and works out who is told what.

A node deletes a notification before it sends it. So none is sent twice, and one is lost if its
node dies just then.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Final, TypeAlias

from server import codes
from server.club.summary import ClubSummary
from server.documents import Change
from server.notifications import UNSENT, Notification, What
from server.push import texts
from server.push.delivery import Deliveries, Push
from server.push.keys import server_key
from server.push.subscriptions import Subscriptions
from server.rooms.node import Node
from server.settings import Settings
from server.store.documents import Transaction
from server.store.errors import StoreDown
from server.store.set_aside import Unreadable
from server.table.summary import TableSummary

# Of these players, those who may be told anything, each with their profile's settings.
Readers: TypeAlias = Callable[[Sequence[str]], Awaitable[dict[str, str]]]

CHECK_SECONDS: Final = 5  # for what another node left behind
_AT_ONCE: Final = 20
_USEFUL_MINUTES: Final[dict[What, int]] = {"nudge": 30, "next_game": 20, "seated": 10, "turn": 5}


class Sender:
    def __init__(self, node: Node, settings: Settings, readers: Readers) -> None:
        self._store, self._documents = node.store, node.store.documents
        self._settings, self._readers = settings, readers
        self._deliveries, self._woken = Deliveries(node, settings), asyncio.Event()

    def notice(self, changes: tuple[Change, ...]) -> None:
        if any(change.kind == Notification.kind for change in changes):
            self._woken.set()

    async def keep_sending(self) -> None:
        while True:
            self._woken.clear()
            with suppress(StoreDown):
                while taken := await self._documents.transact(self._take):
                    for notification in taken if self._settings.push else ():
                        with suppress(Unreadable):  # its place or the key, which is set aside
                            await self._send(notification)
                    await asyncio.sleep(0)  # tables in play go on between batches
            with suppress(TimeoutError):
                async with asyncio.timeout(CHECK_SECONDS):
                    await self._woken.wait()

    async def _take(self, transaction: Transaction) -> list[Notification]:
        ids = list(await self._documents.next_in(Notification, UNSENT, _AT_ONCE))
        found = await transaction.get_all(Notification, ids) if ids else {}
        for id in found:
            transaction.delete(Notification, id)
        return list(found.values())

    async def _send(self, notification: Notification) -> None:
        documents, what, log = self._documents, notification.what, notification.log
        until = notification.at + _USEFUL_MINUTES[what] * 60_000
        if until <= self._store.now():
            return
        if not (subscribed := await documents.get_all(Subscriptions, notification.players)):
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
        readers = await self._readers([player for player in subscribed if player in unaware])
        title = club.title if club else self._settings.site_name or "Four Colors"
        url = f"?club={club.code}" if club and not table else f"?table={log}"
        tag, key = f"{what}-{codes.hashed(log)[:12]}", await server_key(documents)
        for player, settings in readers.items():
            for browser in subscribed[player].browsers:
                language = browser.language or texts.chosen_in(settings) or "en"
                payload = texts.payload(what, language, title, name, url, tag)
                self._deliveries.start(Push(player, browser, payload, until), key)
