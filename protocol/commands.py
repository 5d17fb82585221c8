"""What a client sends."""

from typing import Annotated, Final, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from engine.cards import Card, Color
from engine.refusal import Refusal
from engine.rules import Rules
from protocol.player import Face, Stats
from protocol.view import Level, Pace

SeatNumber: TypeAlias = Annotated[int, Meta(ge=0, le=3)]


class _Command(Struct, frozen=True, omit_defaults=True):
    pass


class Create(_Command, tag="create", frozen=True):
    """Open a table. With `bots`, they take the next seats and the cards are dealt at once."""

    name: str
    token: str | None = None
    rules: Rules | None = None
    bots: Annotated[tuple[Level, ...], Meta(max_length=3)] = ()
    face: Face | None = None
    grace: bool = False  # deadlines allow for a slow line


class Join(_Command, tag="join", frozen=True):
    """Take a seat, or get one back. With `resume`, only get one back."""

    table: str
    name: str = ""
    token: str | None = None
    watch: bool | None = None
    resume: bool = False
    move_code: str | None = None
    face: Face | None = None
    grace: bool = False


class Ping(_Command, tag="ping", frozen=True):
    page: str | None = None  # the version of the page that is asking


class Listing(_Command, tag="listing", frozen=True):
    """Leave the leaderboard, or come back to it. It needs no table."""

    token: str
    listed: bool


class SavePlayer(_Command, tag="save_player", frozen=True):
    """`stats` count for a player whom the server does not know yet, or with `reset_stats`."""

    token: str
    name: str
    face: Face
    settings: Annotated[str, Meta(max_length=3000)] = ""
    stats: Stats = Stats()
    reset_stats: bool = False


class ErasePlayer(_Command, tag="erase_player", frozen=True):
    token: str


class OfferPlayer(_Command, tag="offer_player", frozen=True):
    """Ask for a code that gives this token to another device."""

    token: str


class ClaimPlayer(_Command, tag="claim_player", frozen=True):
    code: str


class Rename(_Command, tag="rename", frozen=True):
    name: str | None = None
    face: Face | None = None


class Lock(_Command, tag="lock", frozen=True):
    locked: bool


class Hold(_Command, tag="hold", frozen=True):
    """Make a game against bots wait, or go on."""

    on: bool


class SetPace(_Command, tag="set_pace", frozen=True):
    pace: Pace


class AskSeat(_Command, tag="ask_seat", frozen=True):
    """A watcher says that an absent player's seat is theirs."""

    seat: SeatNumber


class GiveSeat(_Command, tag="give_seat", frozen=True):
    who: str
    agree: bool = True


class SetRules(_Command, tag="set_rules", frozen=True):
    rules: Rules


class AddBot(_Command, tag="add_bot", frozen=True):
    level: Level = "normal"
    seat: SeatNumber | None = None


class Arrange(_Command, tag="arrange", frozen=True):
    """In the lobby, two seats change places. With none named, all are shuffled."""

    swap: tuple[SeatNumber, SeatNumber] | None = None


class Remove(_Command, tag="remove", frozen=True):
    """`who` is a person's id, and cannot hit someone who has since taken their seat."""

    seat: SeatNumber | None = None
    who: str | None = None


class Start(_Command, tag="start", frozen=True):
    fill: bool | None = None
    restart: bool = False  # gives up a match that is under way


class Play(_Command, tag="play", frozen=True):
    step: int
    card: Card
    color: Color | None = None
    target: SeatNumber | None = None
    call: bool | None = None


class Draw(_Command, tag="draw", frozen=True):
    step: int


class Keep(_Command, tag="keep", frozen=True):
    step: int


class Challenge(_Command, tag="challenge", frozen=True):
    step: int


class Call(_Command, tag="call", frozen=True):
    pass


class Catch(_Command, tag="catch", frozen=True):
    seat: SeatNumber | None = None


class Ready(_Command, tag="ready", frozen=True):
    pass


class Back(_Command, tag="back", frozen=True):
    """Take the seat again from a stand-in."""


class StandIn(_Command, tag="stand_in", frozen=True):
    """Ask for a bot to stand in for an idle player."""

    seat: SeatNumber


class Wait(_Command, tag="wait", frozen=True):
    """Give an absent player more time."""

    seat: SeatNumber


class Sit(_Command, tag="sit", frozen=True):
    """A watcher asks for a seat, or withdraws the request."""

    want: bool = True


class AskHint(_Command, tag="hint", frozen=True):
    pass


class Recap(_Command, tag="recap", frozen=True):
    """Ask for the round's events so far."""


class ShowReplay(_Command, tag="show_replay", frozen=True):
    """A replay file's text, in as many parts as it takes. It needs no table."""

    text: str
    more: bool = False


class Say(_Command, tag="say", frozen=True):
    text: str


class React(_Command, tag="react", frozen=True):
    emoji: Literal["👍", "😂", "😮", "😭", "😈", "🎉"]


class MoveSeat(_Command, tag="move_seat", frozen=True):
    """Ask for a code that moves this seat to another browser."""


class Leave(_Command, tag="leave", frozen=True):
    pass


class CreateClub(_Command, tag="create_club", frozen=True):
    title: str
    name: str
    token: str | None = None
    rules: Rules | None = None
    face: Face | None = None


class JoinClub(_Command, tag="join_club", frozen=True):
    """Become a member, or come back. With `resume`, only come back."""

    club: str
    name: str = ""
    token: str | None = None
    watch: bool | None = None
    resume: bool = False
    face: Face | None = None


class MakeClub(_Command, tag="make_club", frozen=True):
    """At a table: found a club with the people who are seated."""

    title: str


class SeatAll(_Command, tag="seat_all", frozen=True):
    fill: bool | None = None


class SitOut(_Command, tag="sit_out", frozen=True):
    on: bool


class OpenTable(_Command, tag="open_table", frozen=True):
    pass


class TakeSeat(_Command, tag="take_seat", frozen=True):
    table: str


class SetTournament(_Command, tag="set_tournament", frozen=True):
    """Begin one, or with no seatings call it off."""

    seatings: Annotated[int, Meta(ge=0, le=10)]


class SetTitle(_Command, tag="set_title", frozen=True):
    title: str


class SetRole(_Command, tag="set_role", frozen=True):
    who: str
    role: Literal["host", "cohost", "member"]


class NewLink(_Command, tag="new_link", frozen=True):
    pass


class DeleteClub(_Command, tag="delete_club", frozen=True):
    pass


class FindTable(_Command, tag="find_table", frozen=True):
    """Sit down with whoever else is looking for a game."""

    name: str
    token: str | None = None
    face: Face | None = None
    grace: bool = False


class Report(_Command, tag="report", frozen=True):
    """Tell the operator about someone here, with the recent chat."""

    who: str


class Operate(_Command, tag="operate", frozen=True):
    """`subject` is a code for `close`, a player's id for `ban` and `unban`, and a notice's text."""

    password: str
    action: Literal["look", "close", "ban", "unban", "new_season", "notice"] = "look"
    subject: str = ""


Move: TypeAlias = Play | Draw | Keep | Challenge
TableCommand: TypeAlias = (
    SetRules
    | AddBot
    | Arrange
    | Remove
    | Start
    | Move
    | Call
    | Catch
    | Ready
    | Back
    | StandIn
    | Wait
    | Sit
    | AskHint
    | Say
    | React
    | Leave
    | Rename
    | Lock
    | Hold
    | SetPace
    | AskSeat
    | GiveSeat
)
PlayerCommand: TypeAlias = Listing | SavePlayer | ErasePlayer | OfferPlayer | ClaimPlayer
ClubCommand: TypeAlias = (
    SeatAll
    | SitOut
    | OpenTable
    | TakeSeat
    | SetTournament
    | SetTitle
    | SetRole
    | NewLink
    | DeleteClub
)
Entry: TypeAlias = Create | Join | FindTable | CreateClub | JoinClub
Command: TypeAlias = (
    Entry
    | Ping
    | PlayerCommand
    | MoveSeat
    | Recap
    | ShowReplay
    | MakeClub
    | Report
    | Operate
    | TableCommand
    | ClubCommand
)

_decoder: Final = msgspec.json.Decoder(Command)


def decode(frame: str | bytes) -> Command:
    try:
        command: Command = _decoder.decode(frame)
    except msgspec.ValidationError as error:
        code = "bad_rule" if "`$.rules" in str(error) else "bad_message"
        raise Refusal(code, _shortened(str(error))) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Refusal("bad_message", "A message must be one JSON object with a type.") from None
    return command


def _shortened(text: str) -> str:
    """The decoder's text repeats the client's input, and ends by naming the field."""
    return text if len(text) <= 160 else f"{text[:100]}…{text[-59:]}"
