"""This job takes stored notifications, and works out who is told what.

A node marks a notification as its own, and deletes it once it is delivered. If that node stops
first, another sends it again. A browser that gets it twice shows it once, because of its tag.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Final

from msgspec import structs

from engine.refusal import Refusal
from server import codes
from server.features.players import places
from server.features.players.record import PlayerRecord
from server.features.players.subscriptions import Subscriptions, subscribed
from server.features.push import payload
from server.features.push.delivery import Deliveries, Push
from server.features.push.keys import server_key
from server.game.club.summary import ClubSummary
from server.game.notifications import BEING_SENT, UNSENT, Notification, What
from server.game.table import deadlines
from server.game.table.log import TABLE_LOG
from server.game.table.summary import TableSummary
from server.rooms.node import Node
from server.rooms.replica import read_only
from server.rooms.worker import Job
from server.settings import Settings
from server.store.documents import Transaction
from server.store.set_aside import Unreadable

_TAKEN_TOGETHER: Final = 20
_USEFUL_MINUTES: Final[dict[What, int]] = {"nudge": 30, "next_game": 20, "seated": 10, "turn": 5}
_LONGEST_ON_SHOW_MS: Final = 270_000  # `web_client/sw.js` cannot wait much longer to take it back


class SendPushes(Job):
    """This job sends each notification to the browsers of those who are not looking.

    An item's id holds the notification's time too, so that one which replaces another under the
    same id does not wait for the earlier one's slow service.
    """

    name = "push"
    index = UNSENT
    check_seconds = 5
    at_once = 10_000  # `Deliveries` has a bound for each service, so a slow one holds up no other

    def __init__(self, node: Node, settings: Settings) -> None:
        super().__init__()
        self._store, self._documents, self._settings = node.store, node.store.documents, settings
        self._deliveries = Deliveries(node, settings)
        self._reached: dict[str, set[str]] = {}  # each item's endpoints that a retry leaves out

    async def take(self) -> list[str]:
        if (taken := await self._documents.transact(self._take)) is None:
            return []
        self.wake()
        return [_item(id, notification) for id, notification in taken.items()]

    async def check(self) -> list[str]:
        await self._take_over()
        return await self.take()

    async def do(self, item: str) -> None:
        id = item.partition(" ")[2]
        found = (await self._documents.get_all(Notification, [id])).get(id)
        if found and found.node == self._store.node and _item(id, found) == item:
            with suppress(Unreadable):  # its place or the key, which is set aside
                await self._send(found, self._reached.setdefault(item, set()))
            # A newer one may have taken its id meanwhile, and that one stays.
            done = structs.replace(Notification.deleted(id), was=found.saved_as(id).body)
            await self._documents.write(done)
        self._reached.pop(item, None)

    async def _take(self, transaction: Transaction) -> dict[str, Notification] | None:
        """Mark a few notifications as this node's, or give None if none is waiting.

        Most are for nobody who has subscribed, and those are deleted at once.
        """
        ids = list(await self._documents.next_in(Notification, UNSENT, _TAKEN_TOGETHER))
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
                if one.node in dead or (one.node == own and not self.holds(_item(id, one))):
                    transaction.put(id, structs.replace(one, node=""))

        async for ids in self._documents.walk(BEING_SENT):
            await self._documents.transact(partial(put_back, ids))

    async def _send(self, notification: Notification, reached: set[str]) -> None:
        """Send it if it is still of use, to each endpoint that is not yet in `reached`."""

        async def deliver(push: Push) -> None:
            if push.to.endpoint not in reached:
                await self._deliveries.deliver(push, key)
                reached.add(push.to.endpoint)

        documents, what, log = self._documents, notification.what, notification.log
        until = notification.at + _USEFUL_MINUTES[what] * 60_000
        if until <= self._store.now():
            return
        if not (browsers := await documents.get_all(Subscriptions, notification.players)):
            return
        table = await documents.get(TableSummary, log) if what == "turn" else None
        lasts = None
        if table:
            player, left = await self._turn_at(log)
            browsers = {one: theirs for one, theirs in browsers.items() if one == player}
            # A service that cannot reach the phone while the turn lasts must drop the push.
            until, lasts = min(until, self._store.now() + left), min(left, _LONGEST_ON_SHOW_MS)
        club_log = table.club if table else log
        club = await documents.get(ClubSummary, club_log) if club_log else None
        if not (place := table or club) or (what == "next_game" and club and not club.next_game):
            return
        sender = [who for who in place.people if who.player == notification.by]
        name = "".join(who.name for who in await places.named(documents, log, sender))
        if what == "nudge" and not name:  # they have left
            return
        unaware = {who.player for who in place.people if not who.looking}
        unaware -= {who.player for who in club.people if who.silenced} if club else set()
        readers = await self._readers([player for player in browsers if player in unaware])
        title = club.title if club else self._settings.site_name or "Four Colors"
        url = f"?club={club.code}" if club else f"?table={log}"
        tag, key = f"{what}-{codes.hashed(log)[:12]}", await server_key(documents)
        pushes = []
        for player, settings in readers.items():
            for browser in browsers[player].browsers:
                language = payload.known(browser.language) or payload.chosen_in(settings) or "en"
                body = payload.encode(
                    what, language, title=title, name=name, url=url, tag=tag, lasts=lasts
                )
                pushes.append(Push(player, browser, body, until))
        outcomes = await asyncio.gather(*map(deliver, pushes), return_exceptions=True)
        for error in filter(None, outcomes):
            raise error

    async def _turn_at(self, log: str) -> tuple[str | None, int]:
        """Give the player whose turn it is now, and how many milliseconds they have left.

        That is until their time is up or, with no clock, until a stand-in plays. If the moment is
        past, they get a stand-in's usual wait: either the table's node stopped and its clock will
        start again, or a stand-in is just taking over and they are being called back.
        """
        table, timing = None, self._settings.timing
        with suppress(Refusal):  # its log cannot be read
            table = await read_only(log, TABLE_LOG, self._store)
        if not table or table.phase != "playing" or not table.round:
            return None, 0
        if not (who := table.people.get(table.round.turn)):
            return None, 0
        ends = table.deadline or deadlines.stand_in_at(table, table.round.turn, timing) or 0
        left = ends - self._store.now()
        return who.player, left if left > 0 else timing.idle

    async def _readers(self, players: Sequence[str]) -> dict[str, str]:
        """Give those who are neither banned nor erased, each with their profile's settings."""
        records = await self._documents.get_all(PlayerRecord, players)
        unreadable = self._documents.aside.ids(PlayerRecord.kind)  # they may be either
        return {
            player: record.settings if record else ""
            for player in players
            if not ((record := records.get(player)) and record.out) and player not in unreadable
        }


def _item(id: str, notification: Notification) -> str:
    return f"{notification.at} {id}"
