"""All there is to know about a club. Checkpoints store it, so its fields are a stored format."""

from collections.abc import Iterator
from typing import ClassVar, Final, Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType, field

from engine.rules import Rules
from protocol.club import Entrant, PastMatch, Sitter, Standing
from protocol.view import Time
from server.game.roster.state import Person, Place
from server.game.table.club_table import Leaver

# Why a membership waits: its member was removed or banned, or whoever had it on loan has left.
Suspension: TypeAlias = Literal["removed", "banned", "left"]

FOUNDER: Final = "m1"
EVENING_MS: Final = 8 * 3_600_000  # a longer gap than this begins a new one
VANISHED_MS: Final = 14 * 86_400_000
LOAN_MS: Final = 14 * 86_400_000


class Membership(Struct, frozen=True, omit_defaults=True):
    """What a club keeps of a member beyond their row in its roster."""

    sitting_out: bool = False
    silenced: bool = False  # they want no notifications from this club
    nudged_at: int = 0
    looked_until: int = 0  # when they last stopped reading the chat
    behind: bool = False  # they have said that there is chat which they have not read


class Crown(Struct, frozen=True):
    """One member's win of a tournament."""

    at: int
    who: str


class ClubTable(Struct, frozen=True, omit_defaults=True):
    """One of the club's tables, as the club has arranged it and last heard of it."""

    id: str
    number: int
    claims: dict[str, int]  # the ticket of each member who belongs there
    heard_at: int
    ticket: int  # the highest given out
    confirmed: int = field(default=0, name="honoured")  # the highest that the table has seen
    dealt: bool = False  # by a seating
    fill: bool = False
    tournament: int = 0  # the number of the one that it counts for
    final: bool = False
    sitters: tuple[Sitter, ...] = ()  # only bots have names: a view looks the others up
    round: int = 0
    leavers: tuple[Leaver, ...] = ()  # until the table has confirmed that they are out
    ends_at: int | None = None
    finish: bool = False  # a host has told it to
    last_deal: bool = False  # seats are given at a deal, so a newcomer would wait in vain

    @property
    def begun(self) -> bool:
        return self.dealt or self.round > 0

    @property
    def has_room(self) -> bool:
        closed = self.tournament or self.last_deal
        return bool(self.confirmed) and len(self.claims) < 4 and not closed


class Tournament(Struct, frozen=True, omit_defaults=True):
    """A number of seatings, and then a final."""

    number: int
    seatings: int
    seated: int = 0
    entrants: dict[str, Entrant] = {}
    ends_at: int | None = None  # it runs by itself
    next_at: int = 1  # once no table of its is playing
    champions: tuple[str, ...] = ()
    final_places: dict[str, int] = {}  # once a final has been played


class NextGame(Struct, frozen=True, omit_defaults=True):
    """When the club will next meet, and who has said whether they are coming."""

    at: int
    first: int  # as the host set it
    weekly: bool = False
    zone: str | None = None
    answers: dict[str, bool] = {}  # whether each member is coming
    announced: bool = False


class Position(Struct, frozen=True, omit_defaults=True):
    """All that a host can change about one member."""

    role: Literal["host", "cohost", "member", "removed"]
    time: Time = "usual"
    unchosen: bool = False


class Arrangement(Struct, frozen=True, omit_defaults=True):
    """All that a host can change about a club, or a part of that."""

    title: tuple[str, str] | UnsetType = UNSET  # a typed one, or else the form of a made one
    rules: Rules | UnsetType = UNSET
    locked: bool | UnsetType = UNSET
    invitation: str | UnsetType = UNSET
    next_game: NextGame | UnsetType | None = UNSET
    positions: dict[str, Position] = {}  # by member
    tournament: Tournament | UnsetType | None = UNSET


class Loan(Struct, frozen=True, omit_defaults=True):
    """A membership that someone was vouched for. Its earlier player can still take it back."""

    was: Person  # the lender's row
    at: int
    joined: int  # how many had joined the club by then
    membership: Membership = Membership()  # the lender's
    undo: Arrangement = Arrangement()  # what the borrower has changed, as it was before


class Club(Place, omit_defaults=True, dict=True):
    """A club. The people in its roster are its members, and their ids count up from `FOUNDER`."""

    kind: ClassVar[str] = "club"
    chat_lines: ClassVar[int] = 100

    id: str
    key: str  # the part of its code that never changes
    invitation: str = field(name="door")  # the part that a new link replaces
    typed_title: str = field(name="title")
    rules: Rules
    title_form: str = ""  # in place of a typed title: one to make from the founder's name

    joined: int = 0  # how many ever have
    memberships: dict[str, Membership] = {}
    suspended: dict[str, Suspension] = {}  # memberships whose figures wait for their member
    lent: dict[str, tuple[Loan, ...]] = {}  # by member, the oldest first; read it through `loans`

    tables: dict[str, ClubTable] = {}  # by code
    mail_read: int = 0
    seated_lately: tuple[tuple[str, ...], ...] = ()  # the tables of this tournament or evening
    seated_at: int = 0
    met: dict[str, dict[str, int]] = {}  # times at one table
    partnered: dict[str, dict[str, int]] = {}  # times in one team; with a bot, under one's own id

    ahead: dict[str, dict[str, int]] = {}  # matches that one finished ahead of another
    standings: dict[str, Standing] = {}
    tonight: dict[str, Standing] = {}
    last_match_at: int = 0
    recent: dict[str, PastMatch] = {}  # only bots have names here too

    tournament: Tournament | None = None
    last_tournament: Tournament | None = None
    tournaments: int = 0
    champions: tuple[Crown, ...] = ()

    next_game: NextGame | None = None
    announced_at: int = 0

    has_older_summary: bool = False  # no entry has been added since an earlier release's last

    @property
    def code(self) -> str:
        return self.key + self.invitation

    @property
    def title(self) -> str:
        return self.title_form.format(plain=self.roster.shown(FOUNDER).name) or self.typed_title

    @property
    def members(self) -> dict[str, Person]:
        return self.roster.people

    @property
    def host(self) -> str:
        return self.roster.host

    @property
    def blank(self) -> bool:
        """Has nothing ever happened in it?"""
        return self.joined < 2 and not (self.roster.chat or self.tables or self.last_match_at)

    def history(self) -> Iterator[str]:
        seatings = (one.sitters for some in (self.recent, self.tables) for one in some.values())
        yield from (FOUNDER, *self.suspended, *(line.who for line in self.roster.chat.values()))
        yield from (one.member for sitters in seatings for one in sitters if one.member)
        yield from (crown.who for crown in self.champions)

    def is_frozen(self, id: str) -> bool:
        """Say whether a former row must stay as it is.

        That of a removed member, or of a borrower who has left, does, so they cannot rewrite
        history.
        """
        return self.suspended.get(id) in ("removed", "left")

    def membership(self, id: str) -> Membership:
        return self.memberships.get(id) or Membership()

    def read_until(self, id: str) -> int:
        """The time up to which this member has seen the chat."""
        return self.membership(id).looked_until or self.members[id].seen

    def can_vouch(self, id: str, asker: str) -> bool:
        """Is this member not the asker, and do they know the one whom the asker claims to be?"""
        return self.members[id].player != asker and self.knows(id, self._claimed_by(asker))

    def knows(self, id: str, absent: str) -> bool:
        """Was this member in the club when that other one was last here?"""
        return id != absent and self.members[id].since <= self.members[absent].seen

    def opponents(self, asker: str) -> list[str]:
        """The members who are here, and in a match with the one whom the asker claims to be."""
        table = self.tables.get(self.table_of(self._claimed_by(asker)) or "")
        return (
            [id for id in self.roster.here if id in table.claims] if table and table.begun else []
        )

    def vouchers(self, asker: str) -> int:
        """How many people are here who could answer this player's request."""
        return sum(self.can_vouch(id, asker) for id in self.roster.here)

    def _claimed_by(self, asker: str) -> str:
        return self.id_of(self.roster.requests[asker]) or ""

    @property
    def loans(self) -> dict[str, tuple[Loan, ...]]:
        """The loans that have not lapsed, by member."""
        return {
            id: running
            for id, loans in self.lent.items()
            if (running := tuple(loan for loan in loans if self.at - loan.at < LOAN_MS))
        }

    @property
    def lenders(self) -> dict[str, str]:
        """The membership that each of these players can take back."""
        return {loan.was.player: id for id, loans in self.loans.items() for loan in loans}

    @property
    def hosts_have_vanished(self) -> bool:
        hosts = (who for id, who in self.members.items() if self.is_host(id))
        return not any(who.nodes or self.at - who.seen < VANISHED_MS for who in hosts)

    @property
    def unconfirmed(self) -> dict[str, ClubTable]:
        """The tables that have yet to do what the club has decided."""
        return {code: t for code, t in self.tables.items() if t.confirmed < t.ticket}

    @property
    def final_is_next(self) -> bool:
        return bool(self.tournament and self.tournament.seated >= self.tournament.seatings)

    def is_host(self, id: str) -> bool:
        return id == self.host or self.members[id].cohost

    def id_of(self, player: str) -> str | None:
        return self.roster.id_of(player)

    def suspended_id(self, player: str) -> str | None:
        rows = ((id, self.roster.former.get(id)) for id in self.suspended)
        return next((id for id, who in rows if who and who.player == player), None)

    def table_of(self, id: str) -> str | None:
        return next((code for code, table in self.tables.items() if id in table.claims), None)

    @property
    def readers(self) -> set[str]:
        """The members who see its chat as it is said. Nobody at one of its tables does."""
        seated = {id for table in self.tables.values() for id in table.claims}
        looking = {id for id, who in self.members.items() if who.nodes and who.looking} - seated
        return {id for id in looking if not self.membership(id).behind}

    def is_playing(self, id: str) -> bool:
        """Has this member a seat? One from before they last left counts until it is given up."""
        leavers = (one.player for table in self.tables.values() for one in table.leavers)
        return bool(self.table_of(id)) or self.members[id].player in leavers


def joining_order(id: str) -> int:
    """A member's id is "m" and the count of those who had joined by then."""
    return int(id[1:])
