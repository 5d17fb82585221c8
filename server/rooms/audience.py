"""An audience is the sockets in one room. Each is kept up to date with its own view."""

from typing import Any, Generic, Literal

from msgspec import structs
from websockets.frames import CloseCode

from protocol.diff import update
from protocol.messages import Bye, Patch
from server.game.roster import presence
from server.game.roster.facts import WhyGone
from server.game.roster.identity import REFUSALS
from server.rooms.kind import S, Views
from server.rooms.viewer import Viewer, framed


class Audience(Generic[S]):
    """This sends a room's changes to its viewers on this node.

    A view has a public part, and a part that is one person's own, such as their hand. A newcomer
    gets the whole view in a welcome, and after that only patches.
    """

    __slots__ = ("_code", "_public", "_views", "viewers")

    def __init__(self, code: str, views: Views[S]) -> None:
        self.viewers: list[Viewer] = []
        self._code, self._views = code, views
        self._public: Any = None  # as last sent

    @property
    def players(self) -> set[str]:
        return {viewer.player for viewer in self.viewers}

    def show(self, before: S, after: S, facts: tuple[Any, ...]) -> None:
        """Send each viewer the patch and the events for one change of the state.

        The public part is worked out once. Viewers whose own part has not changed also share one
        frame.
        """
        if not self.viewers:
            return
        public, own_after = self._views.after(before, after, facts, self._public)
        self._public, shared = update(self._public, public)
        events, common = self._views.events(after, facts), None
        for viewer in self.viewers:
            if own := own_after(viewer.player, viewer.own):
                viewer.own, own = update(viewer.own, own)
            if own:
                viewer.write(framed(Patch(shared | own, events)))
            elif shared or events:
                common = common or framed(Patch(shared, events))
                viewer.write(common)

    def admit(self, viewer: Viewer, state: S, now: int) -> None:
        """Add a viewer, and send them their whole view."""
        self.viewers.append(viewer)
        self._welcome(viewer, state, now)

    def drop(self, viewer: Viewer) -> None:
        """Stop sending to a viewer. Their socket stays open."""
        if viewer in self.viewers:
            self.viewers.remove(viewer)

    def start_over(self, state: S | None, now: int) -> None:
        """Send everyone their whole view again, when no patch can lead to this state.

        With no state the log is gone, and everyone is dismissed.
        """
        self.dismiss_the_gone(state, ())
        if state:
            for viewer in self.viewers:
                self._welcome(viewer, state, now)

    def dismiss_the_gone(self, state: S | None, facts: tuple[Any, ...]) -> None:
        """Close the sockets of all who are no longer there, or whose token has been replaced."""
        for viewer in list(self.viewers):
            if state and presence.has_replaced_token(
                state.roster, viewer.player, viewer.generation
            ):
                self.drop(viewer)
                viewer.refuse_and_close("replaced", REFUSALS["replaced"])
                continue
            if state and not state.closed and state.has(viewer.player):
                continue
            if state and (why := presence.why_gone(state.roster, facts, viewer.player)):
                self._dismiss(viewer, why)
            elif not state or state.closed:
                self._dismiss(
                    viewer, "closed", by_operator=bool(state and state.closed_by_operator)
                )
            else:  # lost along with a node or a log's tail
                self.ask_to_rejoin(viewer)

    def ask_to_rejoin(self, viewer: Viewer) -> None:
        """Close a viewer's socket with the code that makes a client connect and join again."""
        self.drop(viewer)
        viewer.close(CloseCode.TRY_AGAIN_LATER, "join again")

    def _dismiss(
        self, viewer: Viewer, why: WhyGone | Literal["closed"], by_operator: bool = False
    ) -> None:
        """Tell a viewer why they are out, and close their socket."""
        self.drop(viewer)
        if why == "banned" or why == "erased":
            viewer.refuse_and_close(why, REFUSALS[why])
        else:
            bye = Bye(why, by_operator)
            viewer.send(bye)
            viewer.close(CloseCode.NORMAL_CLOSURE, bye.why)

    def _welcome(self, viewer: Viewer, state: S, now: int) -> None:
        self._public, viewer.own = self._views.public(state), self._views.own(state, viewer.player)
        view = structs.replace(self._public, **structs.asdict(viewer.own))
        viewer.send_whole(
            self._views.welcome(self._code, viewer.token, now, view, viewer.link_base)
        )
