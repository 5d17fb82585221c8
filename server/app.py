"""This is all the wiring: it builds the features, and lists their commands, routes and jobs."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from server.admin.backup import starting
from server.admin.backup.schedule import Schedule
from server.features.clubs import routes as club_routes
from server.features.clubs.commands import Clubs
from server.features.clubs.jobs import SettleClubs
from server.features.joining import routes as joining_routes
from server.features.joining.commands import Arrivals
from server.features.leaderboard import routes as leaderboard_routes
from server.features.leaderboard.commands import Listings
from server.features.operator.commands import Moderation
from server.features.operator.jobs import FollowOrders, keep_posting_samples
from server.features.players import routes as player_routes
from server.features.players.commands import Players
from server.features.players.jobs import CountRounds, FinishUpdates
from server.features.players.results import Results
from server.features.players.updates import Updates
from server.features.players.watching import Watchers
from server.features.push import routes as push_routes
from server.features.push.commands import Subscribers
from server.features.push.jobs import SendPushes
from server.features.replays import routes as replay_routes
from server.features.replays.commands import Uploads
from server.features.tables import routes as table_routes
from server.features.tables.commands import Tables
from server.features.upkeep.charging import Charging
from server.features.upkeep.jobs import keep_sweeping
from server.process import metrics
from server.rooms.due import OpenDueLogs
from server.rooms.node import Node
from server.rooms.worker import Worker
from server.settings import Settings
from server.store import open_store
from server.web.conversation import Conversations
from server.web.http.assets import Assets
from server.web.http.router import Router
from server.web.limits.quotas import Quota
from server.web.server import WebServer
from server.web.sockets import Sockets

logger = logging.getLogger("four_colors")


class Service:
    """This is one whole server: a node, every feature, a worker, and the port in front of them."""

    def __init__(self, node: Node, settings: Settings, backups: Schedule) -> None:
        self.node, self.settings = node, settings
        self.web = web = WebServer(node, settings)
        self.gate = web.gate
        store, documents = node.store, node.store.documents

        # The features, each after those that it needs.
        results = Results(documents)
        tables = Tables(node, settings, results)
        clubs = Clubs(node, settings, tables)
        updates = Updates(node, tables.kind, clubs.kind, clubs.tables.settle, results)
        players = Players(store, settings, results, updates)
        finish_updates = FinishUpdates(documents, updates, nobody=Quota(settings, "").account)
        orders = FollowOrders(node, tables.kind, clubs.kind, web.viewers, finish_updates.wake)
        moderation = Moderation(store, settings, results, updates, orders.wake)
        settle_clubs = SettleClubs(node, clubs.kind, clubs.tables)
        node.on_mail = settle_clubs.add
        self.table_kind = tables.kind

        # What a socket may send.
        handlers = [
            Arrivals(node, settings, tables, clubs, players, orders.greet).handlers,
            tables.handlers,
            clubs.handlers,
            players.handlers,
            Watchers(node, orders.greet).handlers,
            Listings(store, settings, players).handlers,
            Subscribers(store, settings).handlers,
            Uploads().handlers,
            moderation.handlers,
        ]

        # What may be read over HTTP, besides the page and the server's health.
        routes = {
            **table_routes.routes(settings),
            **club_routes.routes(store, settings, clubs.kind),
            **joining_routes.routes(store),
            **player_routes.routes(store, results, orders.latest_notice),
            **leaderboard_routes.routes(store, settings, results),
            **push_routes.routes(documents, settings),
            **replay_routes.routes(store, web.link_base),
        }

        # The background jobs, which work through items that wait in the store.
        jobs = [
            CountRounds(results),
            finish_updates,
            settle_clubs,
            orders,
            SendPushes(node, settings),
            OpenDueLogs(node, tables.kind),
            OpenDueLogs(node, clubs.kind, clubs.tables.settle),
        ]

        # The background loops, which have no items, and follow only the clock.
        self._loops: list[Callable[[], Awaitable[None]]] = [
            web.gate.keep_alive,
            web.keep_listening,
            backups.keep_backing_up,
            partial(keep_sweeping, store, settings, node.follow_system_clock),
            partial(keep_posting_samples, store, settings, web.viewers),
            store.health.watch,
            partial(metrics.watch_the_loop, web.gate.activity),
        ]

        assets = Assets()
        conversations = Conversations(
            store, settings, assets.version, handlers, moderation.check_words, Charging(node)
        )
        self.worker = Worker(node, jobs)
        self._router = Router(store, settings, web.gate.quotas, assets, routes)
        self._sockets = Sockets(settings, web.link_base, web.viewers, conversations.run)
        metrics.report_hosting(backups.hosting)
        metrics.SOCKETS.set_function(lambda: len(web.viewers))
        metrics.TABLES.set_function(
            lambda: sum(room.kind is tables.kind for room in node.rooms.values())
        )

    @property
    def port(self) -> int:
        return self.web.port

    async def start(self) -> None:
        """Open the port, and then start everything that runs in the background."""
        await self.web.start(self._router, self._sockets)
        self.worker.start()
        for loop in self._loops:
            self.node.keep_running(loop)


@asynccontextmanager
async def running(settings: Settings, version: str = "unknown") -> AsyncIterator[Service]:
    """Open the store, and run a server on it for as long as the block lasts."""
    with starting.naming_the_way_back(settings):
        is_new = await starting.prepare(settings)
        store = await open_store(settings)
    store.backups = schedule = Schedule(store, settings, version, is_new=is_new)
    node = Node(store)
    try:
        service = Service(node, settings, schedule)
        await service.start()
        logger.info("started", extra={"node": store.node, "port": service.port})
        try:
            yield service
        finally:
            logger.info("stopping")
            await service.web.stop()
    finally:
        await node.stop()
        await store.close()
