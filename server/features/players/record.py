"""A player's record is all that is stored about them, under the hash of their first token."""

from typing import ClassVar, Final, Literal, NamedTuple, Self, TypeAlias

from msgspec import field, structs

from engine.refusal import Refusal
from protocol.commands import Arrival
from protocol.player import Against, Profile, RecentRound, Stats
from protocol.solo import DailyResult
from protocol.view import Level
from server.formats.document import Document, in_pool
from server.game.roster.identity import REFUSALS, Identity, Out
from server.game.roster.older import alias

Unlisted: TypeAlias = Literal["self", "operator"]

# Each pool has its own bound, so that no newcomer ever costs an established player anything.
NEWCOMERS, ESTABLISHED, OFF_THE_BOARD = "newcomers", "established", "off-the-board"
ERASED: Final = "erased"
BANS: Final = "bans"
UNFINISHED: Final = "players-to-update"

_A_PROFILE_IS_WORTH_MS: Final = 30 * 86_400_000  # among newcomers, when one has to go
_ROUNDS_LATELY: Final = 20
_CLEARLY_MORE: Final = 0.15  # of those rounds, above a fair share


class Board(NamedTuple):
    """This names one leaderboard. A player has a score on each that they have played for."""

    season: int
    week: int  # 0 for all time
    with_bots: bool

    def index(self, by: str) -> str:  # type: ignore[override]
        return f"board:{self.season}:{self.week}:{self.with_bots:d}:{by}"


class Score(NamedTuple):
    wins: int = 0
    losses: int = 0
    points: int = 0


class BotRecord(NamedTuple):
    """This is how a player has done against one level of bot."""

    rounds: int = 0
    wins: int = 0
    lately: tuple[float, ...] = ()  # for each of the last rounds, 1 or 0 less their fair share

    def after(self, won: bool, sides: int) -> "BotRecord":
        lately = (*self.lately, round(won - 1 / sides, 2))[-_ROUNDS_LATELY:]
        return BotRecord(self.rounds + 1, self.wins + won, lately)

    @property
    def shown(self) -> Against:
        ahead = sum(self.lately) >= _ROUNDS_LATELY * _CLEARLY_MORE
        return Against(self.rounds, self.wins, ahead and len(self.lately) >= _ROUNDS_LATELY // 2)


class PlayerRecord(Document, frozen=True):
    """This is a player's profile, figures and standing. Its indexes put it on the leaderboard."""

    kind: ClassVar[str] = "player"
    seen: int
    source: str = ""
    name: str = ""  # the one that they chose
    last_name_used: str = ""  # in a round that counted
    face: int | None = None  # set once they have a profile
    settings: str = ""
    stats: Stats = Stats()
    recent: tuple[RecentRound, ...] = ()
    scores: dict[Board, Score] = field(default_factory=dict)
    timed_rounds: int = 0
    timed_ms: int = 0
    established: bool = False  # has stayed to the end of a round
    uncharged: bool = False  # their address had no allowance left, so they get no row yet
    unlisted: Unlisted | None = None
    banned_at: int = 0
    open_table: tuple[str, int] | None = None  # where they were last sent, and when it opened
    dailies: dict[str, DailyResult] = field(default_factory=dict)  # of the last few days
    streak: tuple[str, int] | None = None  # the last day that they solved, and how many in a row
    earlier_streak: tuple[str, int] | None = None  # the one before, which a late win may join
    against: dict[Level, BotRecord] = field(default_factory=dict)
    steps_won: int = 0  # of the ladder
    stars: tuple[int, ...] = ()  # read them with `ladder_prizes.stars`
    erased: bool = False
    changes: int = 0  # of name, face, ban or erasure, that have yet to reach all their places
    aliases: frozenset[str] = frozenset()  # until an erasure is finished
    last_tries: tuple[str, ...] = ()  # the day and `try_id` of each
    generation: int = 0  # how often they have replaced their token
    old_aliases: frozenset[str] | None = None  # see `with_old_aliases`
    banned_as: str = ""  # what they were called when they were banned, if not `shown_name`

    def but(self, **changes: object) -> Self:
        return structs.replace(self, **changes)

    @property
    def shown_name(self) -> str:
        return self.name or self.last_name_used

    @property
    def has_own_name(self) -> bool:
        """Say whether their name is their own, as the page lends one to whoever has not chosen."""
        return bool(self.name if self.profile else self.last_name_used)

    @property
    def out(self) -> Out | None:
        return "erased" if self.erased else "banned" if self.banned_at else None

    def identity(self, player: str) -> Identity:
        return Identity(player, self.name, self.face, self.out, self.aliases, self.generation)

    def supply(self, command: Arrival) -> Arrival:
        """Give the command with the saved name or face, where its `as_saved` asks for them.

        A device's own copy may be older than a change that was made on another.
        """
        saved = {"name": self.name or None, "face": self.face}
        parts = {part: saved[part] for part in command.as_saved if saved[part] is not None}
        return structs.replace(command, **parts)

    def with_old_aliases(self, *names: str) -> Self:
        """Give the record with the aliases by which an erasure finds what release 1.0.0 stored.

        That release stored some names with no id, so those are found by name and face. Only a
        player of that release, whose record has no source, has such aliases. They are fixed before
        that player can next change anything, or they could choose someone else's.
        """
        if self.source or self.old_aliases is not None:
            return self
        known_as = {*names, self.name, self.last_name_used} - {""}
        aliases = (alias(name, face) for name in known_as for face in (self.face, None))
        return self.but(old_aliases=frozenset(aliases))

    def changed(self, **changes: object) -> Self:
        """Give the record with a change that must still reach every place where the player is."""
        return self.but(**changes, changes=self.changes + 1)

    def refuse_if(self, *outs: Out) -> None:
        if self.out and self.out in outs:
            raise Refusal(self.out, REFUSALS[self.out])

    @property
    def profile(self) -> Profile | None:
        if self.face is None:
            return None
        against = {level: record.shown for level, record in self.against.items()}
        return Profile(self.name, self.face, self.settings, self.stats, self.recent, against)

    @property
    def counts(self) -> bool:
        """Say whether their rounds reach the leaderboard."""
        return not (self.unlisted or self.out or self.uncharged)

    def indexes(self) -> dict[str, int]:
        return self._listings() | ({UNFINISHED: self.seen} if self.changes else {})

    def _listings(self) -> dict[str, int]:
        if self.unlisted or self.banned_at:
            indexes = in_pool(OFF_THE_BOARD, self.source, self.seen)
            return indexes | {BANS: self.banned_at} if self.banned_at else indexes
        if self.erased:
            return in_pool(ERASED, self.source, self.seen)
        if self.established:
            indexes = in_pool(ESTABLISHED, self.source, self.seen)
        else:
            worth = _A_PROFILE_IS_WORTH_MS * (self.face is not None)
            indexes = in_pool(NEWCOMERS, self.source, self.seen + worth)
        latest = max((board.season for board in self.scores), default=0)
        for board, score in self.scores.items():
            if board.season == latest and self.has_own_name:
                indexes |= {board.index("wins"): score.wins, board.index("points"): score.points}
        return indexes
