"""The sockets in one room, each kept up to date with its own view."""

from typing import Any, Generic

from msgspec import structs
from websockets.frames import CloseCode

from protocol.diff import diff
from protocol.messages import Bye, Farewell, Patch
from server.rooms.guest import Guest, framed
from server.rooms.kind import S, Views


class Audience(Generic[S]):
    __slots__ = ("_code", "_public", "_views", "guests")

    def __init__(self, code: str, views: Views[S]) -> None:
        self.guests: list[Guest] = []
        self._code, self._views = code, views
        self._public: Any = None  # as last sent

    @property
    def players(self) -> set[str]:
        return {guest.player for guest in self.guests}

    def show(self, before: S, after: S, facts: tuple[Any, ...]) -> None:
        """The public part of the patch is worked out once for everyone."""
        if not self.guests:
            return
        views, public = self._views, self._views.public(after)
        shared, self._public = diff(self._public, public), public
        events, unaffected = views.events(facts), views.unaffected(before, after)
        own_of, common = views.own, None
        for guest in self.guests:
            if guest.player not in unaffected and (own := own_of(after, guest.player)) != guest.own:
                guest.write(framed(Patch(shared | diff(guest.own, own), events)))
                guest.own = own
            elif shared or events:
                common = common or framed(Patch(shared, events))
                guest.write(common)

    def admit(self, guest: Guest, state: S, now: int) -> None:
        self.guests.append(guest)
        self._welcome(guest, state, now)

    def drop(self, guest: Guest) -> None:
        if guest in self.guests:
            self.guests.remove(guest)

    def start_over(self, state: S | None, now: int) -> None:
        """No patch can lead from what the guests have seen to this state."""
        self.see_out(state, ())
        if state:
            for guest in self.guests:
                self._welcome(guest, state, now)

    def see_out(self, state: S | None, facts: tuple[Any, ...]) -> None:
        """Close the sockets of everyone who is no longer there."""
        for guest in list(self.guests):
            if state and not state.closed and state.has(guest.player):
                continue
            if state and (why := self._views.farewell(state, facts, guest.player)):
                self._dismiss(guest, why)
            elif not state or state.closed:
                self._dismiss(guest, "closed")
            else:  # lost along with a node or a log's tail
                self.ask_to_rejoin(guest)

    def ask_to_rejoin(self, guest: Guest) -> None:
        self.drop(guest)
        guest.close(CloseCode.TRY_AGAIN_LATER, "join again")

    def _dismiss(self, guest: Guest, why: Farewell) -> None:
        self.drop(guest)
        guest.send(Bye(why))
        guest.close(CloseCode.NORMAL_CLOSURE, why)

    def _welcome(self, guest: Guest, state: S, now: int) -> None:
        self._public, guest.own = self._views.public(state), self._views.own(state, guest.player)
        view = structs.replace(self._public, **structs.asdict(guest.own))
        guest.send_whole(self._views.welcome(self._code, guest.token, now, view, guest.link_base))
