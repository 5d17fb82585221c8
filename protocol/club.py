"""What a viewer knows of a club. Members are named by ids that mean nothing elsewhere."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.rules import Rules
from protocol.view import Claim, Level, Line, Time

ClubMay: TypeAlias = Literal[
    "say", "report", "sit_out", "open_table", "take_seat", "seat_all", "set_tournament",
    "set_rules", "set_title", "lock", "new_link", "remove", "set_role", "hand_over", "take_over",
    "delete_club", "give_seat", "finish", "readmit", "set_next_game", "coming",
    "nudge", "silence", "give_time", "offer_screen",
]  # fmt: skip


class MemberView(Struct, frozen=True, omit_defaults=True):
    name: str
    face: int | None = None
    here: bool = False
    table: str | None = None
    sitting_out: bool = False
    cohost: bool = False
    time: Time = "usual"
    program: bool = False
    seated_until: int | None = None  # they are away, but a seating before then includes them


class Standing(Struct, frozen=True):
    matches: int = 0
    wins: int = 0
    points: int = 0


class Sitter(Struct, frozen=True, omit_defaults=True):
    """Someone at one of the club's tables."""

    name: str
    score: int
    member: str | None = None
    bot: Level | None = None
    won: bool = False
    left: bool = False
    place: int = 0  # once the match is over
    program: bool = False
    stood_in: bool = False  # they did not play for this place, so the match is not theirs
    no_turn: bool = False  # the match ended before they could move

    @property
    def played(self) -> bool:
        """Whether they made their own moves, to the match's end."""
        return not (self.stood_in or self.no_turn or self.left)

    @property
    def counts_for(self) -> str | None:
        """The member whose result this is."""
        return None if self.stood_in else self.member


class TableView(Struct, frozen=True, omit_defaults=True):
    number: int
    sitters: tuple[Sitter, ...]
    round: int = 0  # before the deal, none
    has_room: bool = False
    final: bool = False
    ends_at: int | None = None


class PastMatch(Struct, frozen=True, omit_defaults=True):
    at: int
    sitters: tuple[Sitter, ...]  # the best first
    replays: tuple[str, ...] = ()  # of its last rounds


class Entrant(Struct, frozen=True):
    """A member's figures in a tournament. Ties are broken in the order of these fields."""

    points: int = 0
    wins: int = 0
    score: int = 0


class TournamentView(Struct, frozen=True, omit_defaults=True):
    seatings: int
    seated: int
    entrants: dict[str, Entrant]
    order: tuple[str, ...]  # the best first
    ends_at: int | None = None  # it runs by itself, and has a champion by then
    next_at: int | None = None  # when it seats everyone again, or the final
    champions: tuple[str, ...] = ()  # once it is over
    finalists: tuple[str, ...] = ()  # when the final is next: who would be seated now
    podium_ms: int = 0  # if it runs by itself: how much of a pause is for a match's podium
    in_final: tuple[str, ...] = ()  # who played or plays the final, or would as things stand
    ranking: dict[str, int] = {}  # once it is over: everyone's place, with the finalists first


class Champion(Struct, frozen=True, omit_defaults=True):
    at: int
    name: str
    face: int | None = None
    member: str | None = None


class NextGameView(Struct, frozen=True, omit_defaults=True):
    at: int
    coming: tuple[str, ...]
    not_coming: tuple[str, ...]
    weekly: bool
    zone: str | None = None  # in which a weekly game keeps its hour


class OwnClubView(Struct, frozen=True, omit_defaults=True):
    you: str | None = None
    rivals: dict[str, tuple[int, int]] | None = None  # matches finished ahead of each, and behind
    may_host: bool = False  # every host has vanished
    may: tuple[ClubMay, ...] = ()
    read_until: int = 0  # later lines of chat were said while you were not looking
    silenced: bool = False
    removed: dict[str, str] | None = None  # for hosts: names, by the id that `readmit` takes
    suggested_seatings: dict[str, int] | None = None  # for hosts: by a tournament's minutes
    match_minutes: dict[str, tuple[int, ...]] | None = None  # likewise, for 1, 2… seatings
    protected: tuple[str, ...] = ()  # for hosts: the members whom you cannot remove or demote
    to_answer: tuple[str, ...] = ()  # those of the `requests` that you can answer
    claim: Claim | None = None
    taken_back_at: int = 0  # when you last took your membership back from someone vouched for
    file_pass: str = ""  # with which a plain link fetches the club's calendar file and results


class ClubView(OwnClubView, frozen=True, omit_defaults=True, kw_only=True):
    title: str
    code: str
    host: str
    rules: Rules
    members: dict[str, MemberView]
    standings: dict[str, Standing]
    tonight: dict[str, Standing]
    tonight_until: int
    tables: dict[str, TableView]
    locked: bool = False
    tournament: TournamentView | None = None
    next_game: NextGameView | None = None
    last_tournament: TournamentView | None = None
    champions: tuple[Champion, ...] = ()
    recent: dict[str, PastMatch] | None = None  # by a rising number
    chat: dict[str, Line] | None = None
    call_ms: int = 0
    screens: int = 0  # how many shared screens show the club
    requests: dict[str, str] | None = None  # by the asker's id, the absent member they say they are
