"""Keeping a server decent: bans, blocked words, reports, and the operator's own commands."""

import hmac
import logging
from typing import Any, Final

import msgspec

from engine.refusal import Refusal
from protocol import commands as c
from protocol.operator import Complaint, Person
from server import codes
from server.club.members import TITLE_LIMIT
from server.club.state import Club
from server.net.limits import Quota
from server.operator import actions, overview
from server.people.blocked_words import BlockedWords
from server.people.chat import LINE_LIMIT
from server.people.names import NAME_LIMIT, tidy
from server.rooms.guest import Guest
from server.rooms.room import Room
from server.settings import Settings
from server.store.base import Store

_REPORTED_LINES: Final = 20
_TEXTS: Final = {"name": NAME_LIMIT, "title": TITLE_LIMIT, "text": LINE_LIMIT}

logger = logging.getLogger("four_colors")


class Moderation:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._blocked = BlockedWords(settings.blocked_words)

    def check_words(self, command: c.Command) -> None:
        """It judges each text as it would be shown."""
        if type(command) is c.Say and not self._settings.chat:
            raise Refusal("no_chat", "On this server there are only the reactions.")
        if not self._settings.blocked_words or type(command) is c.ShowReplay:
            return
        for field, limit in _TEXTS.items():
            if self._blocked.found_in(tidy(getattr(command, field, None) or "", limit)):
                code = "blocked_word" if field == "text" else "bad_name"
                raise Refusal(code, f"That {field} has a word that is not allowed here.")

    async def check_not_banned(self, player: str) -> None:
        if await self._store.records.desk.is_banned(player):
            raise Refusal("banned", "The operator has banned you from this server.")

    async def report(self, room: Room[Any, Any], guest: Guest, quota: Quota, id: str) -> None:
        if not self._settings.operator_password:
            raise Refusal("no_operator", "Nobody reads reports on this server.")
        state = room.state
        assert state
        if isinstance(state, Club):
            by, about = state.members.get(state.id_of(guest.player) or ""), state.members.get(id)
        else:
            by, about = state.person(guest.player), state.person(state.player_with_id(id) or "")
        if not by or not about:
            raise Refusal("not_here", "That person has already gone.")
        if not quota.reports.spend():
            raise Refusal("too_many_requests", "Too many reports from your network. Try later.")
        chat = tuple(
            (line.name, line.text[: 2 * LINE_LIMIT]) for line in (state.chat or {}).values()
        )
        people = (Person(who.player, who.name) for who in (by, about))
        code = overview.place(room.code, state).code
        complaint = Complaint(
            self._store.now(), next(people), next(people), code, chat[-_REPORTED_LINES:]
        )
        await self._store.records.desk.post("reports", msgspec.json.encode(complaint))

    async def operate(
        self, guest: Guest, quota: Quota, command: c.Operate, same_site: bool
    ) -> None:
        password = self._settings.operator_password
        if not password or not same_site:
            raise Refusal("no_operator", "There is no operator's page here.")
        if not quota.wrong_passwords.has():
            raise Refusal("too_many_guesses", "Too many wrong passwords. Wait a few minutes.")
        if not hmac.compare_digest(codes.hashed(command.password), codes.hashed(password)):
            quota.wrong_passwords.spend()
            logger.warning("wrong operator password")
            raise Refusal("wrong_password", "That is not the password.")
        if command.action != "look":
            await actions.act(self._store.records, command.action, command.subject)
        guest.send_whole(await overview.overview(self._store))
