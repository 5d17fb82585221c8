"""Where a socket's commands meet a table: each becomes a decision for the table's room."""

import logging
from random import Random
from time import perf_counter
from typing import Final, TypeAlias

from engine.refusal import Refusal
from engine.rules import Rules
from protocol import commands as c
from protocol.messages import MoveCode, Recap
from server import codes
from server.net import tabs
from server.people.names import clean_name
from server.process import metrics
from server.rooms.guest import Guest
from server.rooms.node import Node
from server.rooms.room import Room
from server.settings import Settings
from server.table import commands, moving, open_tables, presence
from server.table.draft import Context, TableDraft
from server.table.events import events_so_far
from server.table.kind import TableKind
from server.table.state import Table

TableRoom: TypeAlias = Room[Table, TableDraft]

_TRIES_TO_FIND: Final = 5

logger = logging.getLogger("four_colors")


class Tables:
    def __init__(self, node: Node, settings: Settings) -> None:
        self._node, self._store, self._settings = node, node.store, settings
        context = Context(
            settings.timing, Random(), codes.new_seed, settings.max_watchers, settings.leaderboard
        )
        self.kind = TableKind(context)

    async def obey(self, room: TableRoom, guest: Guest, command: c.TableCommand) -> None:
        started = perf_counter()
        await room.submit(lambda draft: commands.obey(draft, guest.player, command))
        if isinstance(command, c.Move):
            metrics.MOVE_SECONDS.observe(perf_counter() - started)

    async def check_room(self) -> None:
        if await self._store.count() >= self._settings.max_tables:
            raise Refusal("server_full", "This server has as many tables as it can hold.")

    async def create(self, guest: Guest, command: c.Create) -> TableRoom:
        def decision(draft: TableDraft) -> None:
            commands.create(draft, guest.player, self._store.node, command)

        await self.check_room()
        table = Table(codes.new_id(), command.rules or Rules())
        with self._node.visit(self.kind, codes.new_code()) as room:
            if not await room.create(table, decision, guest):
                raise Refusal("try_again", "That table code was taken. Try again.")
        logger.info("table opened", extra={"table": table.id})
        return room

    async def join(self, guest: Guest, command: c.Join, *, only_return: bool) -> TableRoom:
        def decision(draft: TableDraft) -> None:
            if command.move_code is not None and not only_return:
                typed = codes.read_code(command.move_code, codes.MOVE_CODE_LENGTH)
                moving.claim(draft, guest.player, codes.hashed(typed or ""))
            known = draft.table.has(guest.player) or guest.player in draft.table.banned
            if (command.resume or only_return) and not known:
                raise Refusal("no_seat", "You have no seat at that table.")
            presence.join(
                draft,
                guest.player,
                self._store.node,
                command.name,
                watch=bool(command.watch),
                face=command.face,
                grace=command.grace,
            )

        code = codes.read_code(command.table)
        if not code:
            raise Refusal("no_table", "That is not a table code. Check it for a slip.")
        with self._node.visit(self.kind, code) as room:
            await tabs.admit(room, guest, decision)
        return room

    async def find(self, guest: Guest, command: c.FindTable) -> TableRoom:
        def decision(draft: TableDraft) -> None:
            open_tables.sit_down(
                draft, guest.player, self._store.node, name, command.face, command.grace
            )

        if not self._settings.open_tables:
            raise Refusal("no_open_tables", "This server does not seat strangers together.")
        name, code, wait = clean_name(command.name), "", self._settings.timing.gathering
        await self.check_room()
        for _ in range(_TRIES_TO_FIND):
            code, filling = await self._store.place(guest.player, codes.new_code(), code, wait)
            with self._node.visit(self.kind, code) as room:
                try:
                    table = Table(codes.new_id(), Rules(), open=True)
                    if not (
                        filling and await room.create(table, decision, guest)
                    ):  # the first to come opens it
                        await tabs.admit(room, guest, decision)
                    return room
                except Refusal as refusal:
                    if refusal.code not in ("table_full", "no_table", "removed"):
                        raise
        raise Refusal("try_again", "No table could be found. Try again.")

    def recap(self, room: TableRoom, guest: Guest) -> None:
        round = room.state and room.state.round
        guest.send_whole(Recap(tuple(events_so_far(round)) if round else ()))

    async def offer_move(self, room: TableRoom, guest: Guest) -> None:
        code = codes.new_code(codes.MOVE_CODE_LENGTH)
        await room.submit(lambda draft: moving.offer(draft, guest.player, codes.hashed(code)))
        guest.send(MoveCode(code, self._store.now() + self._settings.timing.move_code))
