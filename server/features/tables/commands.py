"""These handlers turn each of a table's commands into a decision for the table's room."""

import logging
from contextlib import suppress
from random import Random
from time import perf_counter
from typing import Final, TypeAlias

from msgspec import structs

from engine.refusal import Refusal
from engine.rules import Rules
from protocol import commands as c
from protocol.events import events_so_far
from protocol.messages import Recap
from server import codes
from server.features.players.results import Results
from server.features.tables.matchmaking import Matchmaking
from server.features.tables.solo_setup import SoloSetup, is_untouched
from server.features.upkeep.capacity import Capacity
from server.game.roster import screens, vouching
from server.game.roster.names import clean_name
from server.game.table import commands, loans, open_tables, presence
from server.game.table.draft import Context, TableDraft
from server.game.table.kind import TableKind
from server.game.table.record import QUICKEST_CARD_MS
from server.game.table.state import Table
from server.process import metrics
from server.rooms.node import Node
from server.rooms.room import Room
from server.rooms.viewer import Viewer
from server.settings import Settings
from server.store.errors import StoreDown
from server.web import tabs
from server.web.caller import Caller, Handlers

TableRoom: TypeAlias = Room[Table, TableDraft]

_TRIES_TO_FIND: Final = 5
_RECAP_COST: Final = 5

logger = logging.getLogger("four_colors")


class Tables:
    """This opens tables, lets people in to them, and handles the commands that are sent there."""

    def __init__(self, node: Node, settings: Settings, results: Results) -> None:
        self._solo = SoloSetup(node.store, results)
        self._node, self._store, self._settings = node, node.store, settings
        flags = (
            settings.leaderboard,
            settings.chat,
            bool(settings.operator_password),
            settings.push,
        )
        context = Context(
            settings.timing,
            Random(),
            codes.new_seed,
            settings.max_watchers,
            *flags,
            node.store.now(),
            quickest_card_ms=0 if settings.unlimited else QUICKEST_CARD_MS,
        )
        self.kind = TableKind(context)
        least_share = settings.max_tables if settings.unlimited else settings.tables_per_hour
        self.capacity = Capacity(node, self.kind, settings.max_tables, least_share)
        self._matchmaking = Matchmaking(node.store.documents, settings.timing.gathering)
        decided = [*commands.FOR_ANYONE, *commands.FOR_THE_SEATED]
        self.handlers = Handlers(
            at_a_table={**dict.fromkeys(decided, self._obey), c.Recap: self._recap}
        )

    async def _obey(self, caller: Caller, command: c.TableCommand) -> None:
        started, player = perf_counter(), caller.viewer.player
        await caller.place.submit(lambda draft: commands.obey(draft, player, command))
        if isinstance(command, c.Move):
            metrics.MOVE_SECONDS.observe(perf_counter() - started)

    async def create(self, caller: Caller, command: c.Create) -> TableRoom:
        """Open a table with the caller at it, which may be a daily deal or a step of the ladder."""
        viewer = caller.viewer

        def decision(draft: TableDraft) -> None:
            commands.create(draft, viewer.player, self._store.node, command)

        caller.quota.spend_tables()
        await self.capacity.require(viewer.source)
        clean_name(command.name)  # before a try is counted
        code = await self._solo.code_of_try(viewer, command)
        if code:
            try:
                return await self._return_to_try(viewer, code, command)
            except Refusal as refusal:
                if refusal.code == "try_again":
                    code, command = None, structs.replace(command, try_id="")
                elif refusal.code != "no_table":
                    raise
        table = Table(codes.new_id(), command.rules or Rules(), source=viewer.source)
        if command.daily or command.challenge is not None:
            table, command = await self._solo.set_up(viewer, command, code)
        with self._node.visit(self.kind, code or codes.new_code()) as room:
            if not await room.create(table, decision, viewer):
                if code:  # the same command came on another socket meanwhile
                    return await self._return_to_try(viewer, code, command)
                raise Refusal("try_again", "That table code was taken. Try again.")
        logger.info("table opened", extra={"table": table.id})
        if code and table.daily:
            with suppress(StoreDown):  # they have been let in
                await self._solo.note_dealt(viewer, table.daily.day, command.try_id)
        return room

    async def _return_to_try(self, viewer: Viewer, code: str, command: c.Create) -> TableRoom:
        """Seat the caller at a daily deal that they ask for again, if it is still unplayed."""

        def decision(draft: TableDraft) -> None:
            if not is_untouched(draft.table, viewer.player):
                raise Refusal("try_again", "That try has begun. Ask for the deal again.")
            presence.join(draft, viewer.player, self._store.node, command.name, grace=command.grace)

        with self._node.visit(self.kind, code) as room:
            await tabs.admit(room, viewer, decision)
        return room

    async def join(self, caller: Caller, command: c.Join) -> TableRoom:
        """Let the caller in by a table's code. After too many guesses they can still return."""
        viewer, only_return = caller.viewer, caller.only_return

        def decision(draft: TableDraft) -> None:
            loans.take_back(draft, viewer.player)
            known = draft.table.has(viewer.player) or viewer.player in draft.roster.removed
            if (command.resume or only_return) and not known:
                why = draft.table.why_placeless(viewer.player)
                raise Refusal("no_seat", "You have no seat at that table.", why)
            if command.unless_away and not known:
                vouching.refuse_a_namesake(draft.table, command.name)
            presence.join(
                draft,
                viewer.player,
                self._store.node,
                command.name,
                watch=bool(command.watch),
                face=command.face,
                grace=command.grace,
                program=command.program,
                device=command.device,
            )

        def as_a_screen(draft: TableDraft) -> None:
            if only_return and screens.owner(viewer.player) not in draft.roster.screen_passes:
                raise Refusal("no_seat", "This screen has not shown that table before.")
            presence.show_on(draft, viewer.player, self._store.node)

        if command.screen:
            viewer.player = screens.new_id(viewer.player, codes.new_id())
        code = codes.read_code(command.table)
        if not code:
            raise Refusal("no_table", "That is not a table code. Check it for a slip.")
        with self._node.visit(self.kind, code) as room:
            await tabs.admit(room, viewer, as_a_screen if command.screen else decision)
        return room

    async def find(self, caller: Caller, command: c.FindTable) -> TableRoom:
        """Seat the caller with strangers, and try another table if that one has just filled."""
        viewer = caller.viewer

        def decision(draft: TableDraft) -> None:
            open_tables.sit_down(
                draft,
                viewer.player,
                self._store.node,
                name,
                command.face,
                command.grace,
                command.program,
            )

        if not self._settings.open_tables:
            raise Refusal("no_open_tables", "This server does not seat strangers together.")
        caller.quota.spend_tables()
        name, code = clean_name(command.name), ""
        await self.capacity.require(viewer.source)
        for _ in range(_TRIES_TO_FIND):
            code, filling = await self._matchmaking.place(
                viewer.player, viewer.source, code, self._store.now()
            )
            with self._node.visit(self.kind, code) as room:
                try:
                    table = Table(codes.new_id(), Rules(), open=True, source=viewer.source)
                    if not (filling and await room.create(table, decision, viewer)):
                        await tabs.admit(room, viewer, decision)
                    return room
                except Refusal as refusal:
                    if refusal.code not in ("table_full", "no_table", "removed"):
                        raise
        raise Refusal("try_again", "No table could be found. Try again.")

    async def _recap(self, caller: Caller, _: c.Recap) -> None:
        caller.quota.spend_requests(_RECAP_COST)
        round = caller.place.state and caller.place.state.round
        caller.viewer.send_whole(Recap(tuple(events_so_far(round)) if round else ()))
