"""The sockets at one table, each kept up to date with its own view."""

from websockets.frames import CloseCode

from protocol import VERSION
from protocol.diff import diff
from protocol.messages import Bye, Farewell, Patch, Welcome
from protocol.view import View
from server.rooms.guest import Guest, encode
from server.table.draft import Timing
from server.table.events import public_events
from server.table.facts import Fact, Left, SeatMoved, StoppedWatching
from server.table.state import Table
from server.table.views import onlookers, own_view, public_view, whole_view


class Audience:
    __slots__ = ("_code", "_public", "_timing", "guests")

    def __init__(self, code: str, timing: Timing) -> None:
        self.guests: list[Guest] = []
        self._code = code
        self._timing = timing
        self._public: View | None = None  # as last sent

    @property
    def players(self) -> set[str]:
        return {guest.player for guest in self.guests}

    def all_known(self, table: Table, node: str) -> bool:
        """Does the table know that its seated guests are on this node?"""
        here = self.players
        return all(node in who.nodes for who in table.seats if who and who.player in here)

    def admit(self, guest: Guest, table: Table, now: int) -> None:
        self.guests.append(guest)
        self._welcome(guest, table, now)

    def drop(self, guest: Guest) -> None:
        if guest in self.guests:
            self.guests.remove(guest)

    def start_over(self, table: Table | None, now: int) -> None:
        """No patch can lead from what the guests have seen to this table."""
        self.see_out(table, ())
        if table:
            for guest in self.guests:
                self._welcome(guest, table, now)

    def show(self, before: Table, table: Table, facts: tuple[Fact, ...]) -> None:
        """The public part of the patch is worked out once for everyone."""
        if not self.guests or not self._public:
            return
        public = public_view(table, self._timing)
        shared, self._public = diff(self._public, public), public
        events, unchanged = public_events(facts), onlookers(before, table)
        common = None
        for guest in self.guests:
            own = guest.own
            if (
                own.you not in unchanged
                and (own := own_view(table, guest.player, self._timing)) != guest.own
            ):
                guest.write(encode(Patch(shared | diff(guest.own, own), events)))
                guest.own = own
            elif shared or events:
                common = common or encode(Patch(shared, events))
                guest.write(common)

    def see_out(self, table: Table | None, facts: tuple[Fact, ...]) -> None:
        """Close the sockets of everyone who is no longer at the table."""
        reasons: dict[str | None, Farewell] = {f.player: f.why for f in facts if type(f) is Left}
        reasons |= {f.player: "left" for f in facts if type(f) is StoppedWatching}
        reasons |= {f.old_player: "moved" for f in facts if type(f) is SeatMoved}
        for guest in list(self.guests):
            player = guest.player
            if table is None or table.closed:
                self.dismiss(guest, reasons.get(player, "closed"))
            elif table.has(player):
                continue
            elif player in reasons or player in table.banned:
                self.dismiss(guest, reasons.get(player, "removed"))
            else:  # lost along with a node or a log's tail, so joining again mends it
                self.drop(guest)
                guest.close(CloseCode.TRY_AGAIN_LATER, "join again")

    def dismiss(self, guest: Guest, why: Farewell) -> None:
        self.drop(guest)
        guest.send(Bye(why))
        guest.close(CloseCode.NORMAL_CLOSURE, why)

    def _welcome(self, guest: Guest, table: Table, now: int) -> None:
        self._public = public_view(table, self._timing)
        guest.own = own_view(table, guest.player, self._timing)
        view = whole_view(self._public, guest.own)
        link = guest.link_base and f"{guest.link_base}?table={self._code}"
        guest.send(Welcome(VERSION, self._code, guest.token, now, view, link))
