"""The roster, and the place that holds one. Checkpoints store both, so they are a stored format."""

from collections.abc import Iterable
from typing import ClassVar, Self

from msgspec import Struct, field, structs

from engine.refusal import Refusal
from protocol.view import Time
from server.game.roster.identity import ANONYMOUS, person_id


class Person(Struct, frozen=True, omit_defaults=True, gc=False):
    """One row of a roster. Times are epoch milliseconds."""

    player: str  # the hash of their token
    name: str
    face: int | None = None
    program: bool = False  # it joined as a person does, and said that it is a bot
    grace: bool = False  # their deadlines allow for a slow line
    time: Time = "usual"  # for each of their turns
    nodes: tuple[str, ...] = ()  # the server processes on which they have a socket
    hidden: tuple[str, ...] = ()  # those of `nodes` on which none of their pages is in sight
    expected: bool = False  # they have been given this place, and have yet to arrive
    device: str = ""  # hashed; it is equal for those who share one
    came_after: int = 0  # at a table: the deal whose match had just ended when they arrived
    seated_asleep: bool = False  # their turn in the queue came while they were away
    excused: bool = False  # they are away, and no deal includes them until they are back
    since: int = 0  # when they joined a club: later than `seen` of everyone who was away then
    seen: int = 0  # when they last came or went
    looked_at: int = 0  # when their last page went out of sight, while they stay connected
    waited_at: int = 0  # when someone last asked to wait longer for them
    rested_at: int = 0  # when their recent chat stops counting against them
    taken_back_at: int = 0  # when they last took this place back from someone vouched for
    cohost: bool = False
    unchosen: bool = False  # they have a host's powers, which no chosen host gave them
    banned: bool = False  # they have gone, and history hides their name while the ban lasts

    @property
    def away(self) -> bool:
        return bool(self.player) and not self.nodes

    @property
    def at_hand(self) -> bool:
        """Are they here, or on their way?"""
        return bool(self.nodes) or self.expected

    @property
    def looking(self) -> bool:
        return any(node not in self.hidden for node in self.nodes)

    @property
    def looked_away_at(self) -> int:
        return max(self.waited_since, self.looked_at)

    @property
    def waited_since(self) -> int:
        return max(self.seen, self.waited_at)


class Remark(Struct, frozen=True, omit_defaults=True, gc=False):
    """One line of chat or one reaction, as it is stored."""

    who: str  # an id
    text: str
    reaction: bool = False
    at: int = 0
    to: int | None = None  # the seat that a reaction is aimed at
    target: str = ""  # the id of whoever was in it


class Agreement(Struct, frozen=True):
    """One player has agreed that the asker is the absent one. All three are players."""

    asker: str
    absent: str
    by: str


class Roster(Struct, omit_defaults=True, gc=False):
    """Who is at a table or in a club, and who has been.

    No field's value is ever changed in place, so a shallow copy is a safe one to change.
    """

    people: dict[str, Person] = {}  # by id: all who have a place, whether connected or not
    former: dict[str, Person] = {}  # by id: those who have gone, while anything may name them
    host: str = ""  # an id
    absent_hosts: dict[str, tuple[str, ...]] = {}  # they get the role back; with their co-hosts
    locked: bool = False
    removed: tuple[str, ...] = ()  # the players whom a host has put out
    moved: tuple[str, ...] = ()  # the `person_id` of each whose place went to another browser
    readmitted: tuple[str, ...] = ()  # those let back in, who may come through a lock once
    requests: dict[str, str] = {}  # to be vouched for: each asker, and whom they say they are
    agreements: tuple[Agreement, ...] = ()  # to requests that still wait for others
    screens: dict[str, str] = {}  # the node of each
    screen_passes: tuple[str, ...] = ()  # the players whose screens may come through a lock
    screen_sponsors: dict[str, str] = {}  # who set up each television, by its own player
    generations: dict[str, int] = {}  # of the players who have replaced their token
    chat: dict[str, Remark] = {}  # by a rising number

    @property
    def here(self) -> list[str]:
        """The ids of those who are connected."""
        return [id for id, who in self.people.items() if who.nodes]

    @property
    def away(self) -> dict[str, str]:
        """The names of those who are not connected, by player."""
        return {who.player: who.name for who in self.people.values() if who.away}

    @property
    def open_requests(self) -> dict[str, str]:
        """A request lapses when the person that it is about comes back, or goes for good."""
        away = self.away if self.requests else {}
        return {asker: player for asker, player in self.requests.items() if player in away}

    @property
    def mentioned(self) -> tuple[str, ...]:
        """The players whom the log may still name, though they have no place."""
        return tuple(sorted({*self.requests, *(who.player for who in self.former.values())}))

    def id_of(self, player: str) -> str | None:
        return next((id for id, who in self.people.items() if who.player == player), None)

    def shown(self, id: str) -> Person:
        """The person to show for an id in history. One who is banned or erased is anonymous."""
        who = self.people.get(id) or self.former.get(id)
        return who if who and not who.banned else Person("", ANONYMOUS)

    def amend(self, id: str, /, **changes: object) -> None:
        """Change a row. Only facts call this: a decision calls its draft's `amend`."""
        self.people = self.people | {id: structs.replace(self.people[id], **changes)}

    def has_same_people_as(self, other: Self) -> bool:
        """True only if nobody has come, gone or changed. It is quick, and only saves work."""
        return (
            self.people is other.people
            and self.former is other.former
            and self.screens is other.screens
            and self.requests is other.requests
            and self.generations is other.generations
        )


class Place(Struct, kw_only=True, omit_defaults=True):
    """What a table and a club have in common.

    As with its roster, no field's value is ever changed in place.
    """

    kind: ClassVar[str]
    chat_lines: ClassVar[int]  # how many it keeps

    id: str  # unlike its code, this lets nobody in
    at: int = 0  # the time of the latest facts
    source: str = ""  # the network address of whoever opened it, hashed
    closed: bool = False
    closed_by_operator: bool = False
    roster: Roster = field(default_factory=Roster)

    def copy(self) -> Self:
        """A copy that facts can change."""
        place: Self = self.__copy__()  # type: ignore[attr-defined]
        place.roster = self.roster.__copy__()  # type: ignore[attr-defined]
        return place

    @property
    def awake(self) -> bool:
        """Are its clocks running?"""
        return bool(self.nodes)

    @property
    def blank(self) -> bool:
        """Has nothing ever happened in it?"""
        raise NotImplementedError

    def can_give_way(self, now: int) -> bool:
        """May it be closed to make room for another?"""
        return self.blank and not self.nodes

    @property
    def nodes(self) -> set[str]:
        """The server processes on which anyone is connected."""
        people, screens = self.roster.people.values(), self.roster.screens.values()
        return {node for who in people for node in who.nodes} | {*screens}

    @property
    def names(self) -> list[str]:
        """The names that are taken here."""
        return [who.name for who in self.roster.people.values()]

    @property
    def claimable(self) -> dict[str, str]:
        """The absent people whom someone may say that they are: names, by player."""
        return self.roster.away

    def history(self) -> Iterable[str]:
        """The ids whose rows are still needed, even if those people have gone."""
        return (line.who for line in self.roster.chat.values())

    def is_frozen(self, id: str) -> bool:
        """Does this former row stay as it is, unless its player is erased?"""
        return False

    def has(self, player: str) -> bool:
        """Has this player a place here? A screen's id counts as a player."""
        return player in self.roster.screens or self.roster.id_of(player) is not None

    def why_placeless(self, player: str) -> str | None:
        """Give the `detail` for refusing a player who has come back and has no place here."""
        return "moved" if person_id(self.id, player) in self.roster.moved else None

    def refuse_the_removed(self, player: str) -> None:
        if player in self.roster.removed:
            raise Refusal("removed", f"The host has removed you from this {self.kind}.")
