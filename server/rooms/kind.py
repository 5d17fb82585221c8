"""These protocols are all that a room knows about a kind of log, such as a table or a club.

`server/game/table/kind.py` and `server/game/club/kind.py` implement them.
"""

from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

from protocol.diff import Fields
from protocol.messages import Farewell
from server.formats.document import Change, LogSummary
from server.formats.entries import LogFormat, Mail
from server.game.roster.identity import Identity, Out

WhyGone: TypeAlias = Farewell | Out | Literal["operator"]


class State(Protocol):
    """This is what a room reads of the state that a log's facts add up to."""

    id: str  # for the server's log
    at: int  # the time of the latest facts
    closed: bool
    generations: dict[str, int]  # see `server/game/roster/generations.py`

    @property
    def awake(self) -> bool:
        """Say whether its clocks are running."""

    @property
    def blank(self) -> bool:
        """Say whether nothing has ever happened in it."""

    @property
    def nodes(self) -> set[str]:
        """Give the nodes to which anyone here is connected."""

    def has(self, player: str) -> bool: ...


class Draft(Protocol):
    """A draft is a copy of the state, with the facts that one decision has added to it."""

    now: int
    before: Any
    facts: list[Any]

    @property
    def state(self) -> Any: ...

    def finish(self) -> None:
        """Add what follows from any decision."""


S = TypeVar("S", bound=State)
S_in = TypeVar("S_in", bound=State, contravariant=True)
D = TypeVar("D", bound=Draft)
Commit: TypeAlias = Callable[[Callable[[D], None]], Awaitable[None]]


class Views(Protocol[S_in]):
    """This builds views. Each is the part that everyone sees, overlaid with the viewer's own."""

    def public(self, state: S_in, /) -> Any: ...
    def own(self, state: S_in, player: str, /) -> Any: ...
    def events(self, facts: Sequence[Any], /) -> tuple[Any, ...]: ...
    def welcome(self, code: str, token: str, now: int, view: Any, site: str | None) -> Any: ...

    def after(
        self, before: S_in, after: S_in, facts: Sequence[Any], last: Any, /
    ) -> tuple[Fields, Callable[[str, Any], Fields]]:
        """Give the public fields that may have changed, and a function for each player's own.

        That function takes the player and the part that they were last sent.
        """

    def same_people(self, before: S_in, after: S_in, /) -> bool:
        """Say yes only if nobody came, went or changed node. It only saves work."""

    def shown_as_away(self, state: S_in, players: Collection[str], node: str, /) -> bool: ...

    def farewell(self, state: S_in, facts: Sequence[Any], player: str, /) -> WhyGone | None:
        """Give the reason why a player is no longer there, if that is known."""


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

    def update_place(self, draft: D, who: Identity, /) -> None:
        """Rename someone who is here, or take them out."""

    def update_history(self, draft: D, who: Identity, /) -> None:
        """Then do the same wherever the log remembers their name."""

    def ask_to_be_vouched_for(self, draft: D, player: str, name: str, /) -> None: ...
    def vouch(self, draft: D, asker: str, /) -> None:
        """Agree to a request, as the operator."""

    def withdraw_request(self, draft: D, player: str, /) -> None: ...

    def next_deadline(self, state: S, /) -> int: ...

    def meet_deadline(self, draft: D, /, skipping: int) -> None:
        """Carry out the nearest deadline after the first `skipping`, if it has come."""

    def due(self, state: S, now: int, /) -> int | None:
        """Give the time at which `due.py` must open the log, if nobody has it open by then."""

    def give_screen_pass(self, draft: D, player: str, sponsor: str, /) -> None: ...
    def restart_clocks(self, draft: D, /) -> None: ...
    def mark_here(self, draft: D, node: str, players: Collection[str], /) -> None: ...

    def mark_looking(self, draft: D, player: str, node: str, on: bool, /) -> None: ...
    def mark_away(self, draft: D, gone: Callable[[str, str], bool], /) -> None:
        """Drop each connection for which `gone(player, node)` holds."""
