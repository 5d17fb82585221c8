"""These protocols are all that a room knows about a kind of log, such as a table or a club.

`server/game/table/kind.py` and `server/game/club/kind.py` implement them.
"""

from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

from protocol.diff import Fields
from server.formats.document import Change, LogSummary
from server.formats.entries import LogFormat, Mail
from server.game.roster.draft import Draft
from server.game.roster.identity import Identity
from server.game.roster.state import Place

S = TypeVar("S", bound=Place)
S_in = TypeVar("S_in", bound=Place, contravariant=True)
D = TypeVar("D", bound=Draft[Any])
Commit: TypeAlias = Callable[[Callable[[D], None]], Awaitable[None]]


class Views(Protocol[S_in]):
    """This builds views. Each is the part that everyone sees, overlaid with the viewer's own."""

    def public(self, state: S_in, /) -> Any: ...
    def own(self, state: S_in, player: str, /) -> Any: ...
    def events(self, state: S_in, facts: Sequence[Any], /) -> tuple[Any, ...]: ...
    def welcome(self, code: str, token: str, now: int, view: Any, site: str | None) -> Any: ...

    def after(
        self, before: S_in, after: S_in, facts: Sequence[Any], last: Any, /
    ) -> tuple[Fields, Callable[[str, Any], Fields]]:
        """Give the public fields that may have changed, and a function for each player's own.

        That function takes the player and the part that they were last sent.
        """


class Kind(Protocol[S, D]):
    """A kind of log supplies its format, its views, its deadlines and a few common decisions."""

    name: str
    missing: str  # why a code that leads nowhere is refused

    @property
    def log(self) -> LogFormat[S, Any]: ...
    @property
    def views(self) -> Views[S]: ...
    @property
    def summary(self) -> type[LogSummary]: ...

    def draft(self, state: S, now: int, /) -> D: ...
    def count_moves(self, draft: D, /) -> int: ...

    def documents(self, draft: D, code: str, /) -> tuple[Change, ...]:
        """Give the documents that the store must keep along with this entry."""

    def mail(self, draft: D, /) -> Mail | None: ...
    def close(self, draft: D, /, by_operator: bool = False) -> None: ...

    def mark_here(self, draft: D, node: str, players: Collection[str], /) -> None:
        """Note that these players have sockets on this node."""

    def mark_away(self, draft: D, gone: Callable[[str, str], bool], /) -> None:
        """Drop each connection for which `gone(player, node)` holds."""

    def say_goodbye(self, draft: D, player: str, /) -> None:
        """Note that this player has closed a socket on purpose, and did not just lose it."""

    def allow_for_outage(self, draft: D, interrupted: bool, /) -> None:
        """Allow for time in which the server was down. With `interrupted`, it has just been."""

    def follow_player(self, draft: D, who: Identity, /) -> None:
        """Rename a player who has a place here, or take them out, as their record now says."""

    def vouch(self, draft: D, asker: str, /) -> None:
        """Agree to a request, as the operator."""

    def is_in_play(self, state: S, /) -> bool:
        """Say whether people are in a game here, which a step of the clock would disturb."""

    def next_deadline(self, state: S, /) -> int: ...

    def meet_deadline(self, draft: D, /, skipping: int) -> None:
        """Carry out the nearest deadline after the first `skipping`, if it has come."""

    def due(self, state: S, now: int, /) -> int | None:
        """Give the time at which `due.py` must open the log, if nobody has it open by then."""

    def restart_clocks(self, draft: D, /) -> None: ...
