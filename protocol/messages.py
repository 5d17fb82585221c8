"""What the server sends."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from protocol.club import ClubView
from protocol.events import Event, Why
from protocol.operator import Complaint, Hosting, Person, Place, Ranked, Sample, StoredClub, Waiting
from protocol.player import OwnClub, OwnTable, Profile
from protocol.solo import Progress
from protocol.view import View

Farewell: TypeAlias = Why | Literal["moved", "closed"]


class _Message(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Welcome(_Message, tag="welcome", frozen=True):
    protocol: int
    table: str
    token: str
    now: int
    view: View
    link: str | None = None  # the invitation, where the page's own address would not do


class ClubWelcome(_Message, tag="welcome", frozen=True):
    protocol: int
    club: str
    token: str
    now: int
    view: ClubView
    link: str | None = None


class Patch(_Message, tag="patch", frozen=True):
    diff: dict[str, Any]
    events: tuple[Event, ...] = ()


class Error(_Message, tag="error", frozen=True):
    code: str
    message: str
    detail: str | None = None  # a narrower code, where one code has several causes


class Pong(_Message, tag="pong", frozen=True):
    now: int
    stale: bool = False  # the page that asked is not the one that this server has


class MoveCode(_Message, tag="move_code", frozen=True):
    code: str
    until: int


class Notice(_Message, tag="notice", frozen=True):
    """The operator's message to everyone."""

    text: str
    id: str = ""  # it tells a repeated notice from the one before


class Player(_Message, tag="player", frozen=True):
    profile: Profile | None = None
    token: str | None = None  # for whoever has claimed it, watches it, or asked for a new one
    link: str | None = None  # the start of links, where the page's own address would not do
    tables: tuple[OwnTable, ...] | None = None  # the latest first
    clubs: tuple[OwnClub, ...] | None = None
    solo: Progress | None = None
    others: dict[int, str] | None = None  # from the cookies: the tokens of a device's other players
    erased: bool = False
    replaced: bool = False  # the token that was asked about no longer works
    notice: Notice | None = None


class Reclaiming(_Message, tag="reclaiming", frozen=True):
    """How a request to be vouched for stands. `none` means refused, withdrawn or never made."""

    state: Literal["waiting", "yours", "none"]
    vouchers: int = 0  # people who are there now and could answer
    alone: bool = False  # nobody who has a place there could ever vouch for that name


class Screen(_Message, tag="screen", frozen=True):
    """What a television needs in order to join as a screen, even where it is locked."""

    token: str
    table: str | None = None
    club: str | None = None


class Nudged(_Message, tag="nudged", frozen=True):
    """What became of a nudge, in members who are not here."""

    told: int
    told_lately: int  # and so not again
    out_of_reach: int  # they get no notifications


class Recap(_Message, tag="recap", frozen=True):
    events: tuple[Event, ...] = ()


class ReplayViews(_Message, tag="replay_views", frozen=True):
    views: dict[str, Any]


class Overview(_Message, tag="overview", frozen=True):
    now: int
    places: tuple[Place, ...]
    samples: tuple[Sample, ...]
    reports: tuple[Complaint, ...]
    board: tuple[Ranked, ...]
    banned: tuple[Person, ...]
    store_trouble: str | None = None
    clubs: tuple[StoredClub, ...] = ()
    set_aside: dict[str, int] = {}  # how many things of each kind this node cannot read
    hosting: Hosting | None = None
    requests: tuple[Waiting, ...] = ()


class Bye(_Message, tag="bye", frozen=True):
    """The viewer is no longer at this table. The socket closes, and should not reconnect."""

    why: Farewell
    by_operator: bool = False


Message: TypeAlias = (
    Welcome
    | Patch
    | Error
    | Pong
    | MoveCode
    | Player
    | Reclaiming
    | Screen
    | Nudged
    | Recap
    | ReplayViews
    | Notice
    | Overview
    | Bye
)
