"""These keep a server decent: blocked words, players' reports, and the operator's own command."""

import hmac
import logging
from collections.abc import Callable
from typing import Final

from engine.refusal import Refusal
from protocol import commands as c
from protocol.operator import Complaint, Person
from server import codes
from server.features.operator import actions, overview
from server.features.players import reports
from server.features.players.results import Results
from server.features.players.updates import Updates
from server.features.upkeep.trimming import trim
from server.game.club import commands as club_commands
from server.game.club.state import Club
from server.game.club.titles import TITLE_LIMIT
from server.game.roster import chat
from server.game.roster.blocked_words import BlockedWords
from server.game.roster.chat import LINE_LIMIT
from server.game.roster.names import NAME_LIMIT, tidy
from server.game.roster.older import is_alias
from server.game.roster.state import Roster
from server.game.table import commands as table_commands
from server.settings import Settings
from server.store import meter
from server.store.base import Store
from server.web.caller import Caller, Handlers

_REPORTED_LINES: Final = 20
_TEXTS: Final = {"name": NAME_LIMIT, "title": TITLE_LIMIT, "text": LINE_LIMIT}

logger = logging.getLogger("four_colors")


class Moderation:
    """This handles `report` and `operate`, and checks every command for blocked words."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        results: Results,
        updates: Updates,
        order_given: Callable[[], None],
    ) -> None:
        """`order_given` is called once an order is stored, so that this node acts at once."""
        self._updates, self._order_given = updates, order_given
        self._store, self._settings, self._results = store, settings, results
        self._blocked = BlockedWords(settings.blocked_words)
        self.handlers = Handlers(
            anywhere={c.Operate: self.operate},
            at_a_table={c.Report: self.report},
            in_a_club={c.Report: self.report},
        )

    def check_words(self, command: c.Command) -> None:
        """Refuse a command whose name, title or text, as it would be shown, has a blocked word."""
        if not self._settings.blocked_words or isinstance(command, c.ShowReplay | c.Reclaim):
            return
        for field, limit in _TEXTS.items():
            if self._blocked.found_in(tidy(getattr(command, field, None) or "", limit)):
                code = "blocked_word" if field == "text" else "bad_name"
                detail = "bad_title" if field == "title" else None
                raise Refusal(code, f"That {field} has a word that is not allowed here.", detail)

    async def report(self, caller: Caller, command: c.Report) -> None:
        """Store a complaint about someone at the caller's place, with its last lines of chat."""
        room, viewer, quota, id = caller.place, caller.viewer, caller.quota, command.who
        require = club_commands.require if room.kind.name == "club" else table_commands.require
        require(room.kind.draft(room.state, self._store.now()), viewer.player, "report")
        state = room.state
        assert state
        people = _people(state.roster)
        if id not in people:
            raise Refusal("not_here", "That person has gone, and has left nothing to report.")
        if not quota.reports.spend():
            raise Refusal("too_many_requests", "Too many reports from your network. Try later.")
        lines = list((chat.lines(state.roster) or {}).values())[-_REPORTED_LINES:]
        by = next(one for one in reversed(people.values()) if one.id == viewer.player)
        code = state.code if isinstance(state, Club) else room.code
        said = tuple((line.name, line.text[: 2 * LINE_LIMIT]) for line in lines)
        speakers = tuple(people[line.who].id if line.who in people else "" for line in lines)
        report = Complaint(self._store.now(), by, people[id], code, said)
        stored = reports.StoredReport(report, viewer.source, speakers)
        await self._store.documents.write(stored.saved_as(codes.new_id()))
        await trim(self._store.documents, reports.StoredReport, reports.REPORTS, reports.KEPT)

    async def operate(self, caller: Caller, command: c.Operate) -> None:
        """Check the password, do the action if there is one, and send the overview."""
        viewer, quota, password = caller.viewer, caller.quota, self._settings.operator_password
        if not password or not caller.same_site:
            raise Refusal("no_operator", "There is no operator's page here.")
        if not quota.wrong_passwords.has():
            raise Refusal("too_many_guesses", "Too many wrong passwords. Wait a few minutes.")
        if not hmac.compare_digest(codes.hashed(command.password), codes.hashed(password)):
            quota.wrong_passwords.spend()
            logger.warning("wrong operator password")
            raise Refusal("wrong_password", "That is not the password.")
        await self._results.count()
        if command.action != "look":
            await actions.act(self._store, command.action, command.subject)
        if command.action in ("ban", "unban"):
            with meter.free_of_charge():  # the pest may share the operator's address
                await self._updates.finish(command.subject.strip().lower())
        # This comes after a ban's own work, which the worker would otherwise begin and pace.
        self._order_given()
        search = command.subject if command.action == "look" else ""
        viewer.send_whole(await overview.overview(self._store, search))


def _people(roster: Roster) -> dict[str, Person]:
    """Give everyone who can be reported, by their id in that place.

    Those who have gone but are still in its chat come first, and then those who are here.
    """
    spoke = {line.who for line in roster.chat.values()}
    gone = {
        id: who for id, who in roster.former.items() if id in spoke and not is_alias(who.player)
    }
    return {id: Person(who.player, who.name) for id, who in (gone | roster.people).items()}
