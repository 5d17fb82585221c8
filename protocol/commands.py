"""What a client sends."""

from typing import Annotated, Any, Final, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from engine.cards import Card, Color
from engine.refusal import Refusal
from engine.rules import Rules
from protocol.player import Face, FreeFace, Stats
from protocol.view import Level, Pace, Time

SETTINGS_LIMIT: Final = 3000

SeatNumber: TypeAlias = Annotated[int, Meta(ge=0, le=3)]
# What a player's saved profile supplies as they come in, in place of the command's own fields.
AsSaved: TypeAlias = Annotated[tuple[Literal["name", "face"], ...], Meta(max_length=2)]
# Any random text. Players who give the same one are passing one device between them.
Device: TypeAlias = Annotated[str, Meta(max_length=32)]
Company: TypeAlias = Annotated[tuple[str, ...], Meta(min_length=2, max_length=4)]  # of members' ids
OperatorAction: TypeAlias = Literal[
    "look", "close", "vouch", "ban", "unban", "new_season", "notice", "dismiss"
]


class _Command(Struct, frozen=True, omit_defaults=True):
    pass


class Create(_Command, tag="create", frozen=True):
    """Open a table. With `bots`, they take the next seats and the cards are dealt at once.

    With `daily` or `challenge`, the server chooses rules and bots. `day` is the player's date.
    """

    name: str
    token: str | None = None
    rules: Rules | None = None
    bots: Annotated[tuple[Level, ...], Meta(max_length=3)] = ()
    face: Face | None = None
    grace: bool = False  # deadlines allow for a slow line
    daily: bool = False
    day: str | None = None
    challenge: int | None = None  # a step of the ladder, from 1
    program: bool = False  # shown as a bot, and kept off the leaderboard
    try_id: Annotated[str, Meta(max_length=32)] = ""  # a daily deal that is sent again is one try
    as_saved: AsSaved = ()
    device: Device = ""


class Join(_Command, tag="join", frozen=True):
    """Take a seat, or get one back. With `resume`, only get one back."""

    table: str
    name: str = ""
    token: str | None = None
    watch: bool | None = None
    resume: bool = False
    face: Face | None = None
    grace: bool = False
    unless_away: bool = False  # refuse with `name_away` if someone of this name is away
    screen: bool = False  # only show the table, as a television does
    program: bool = False  # shown as a bot, and kept off the leaderboard
    as_saved: AsSaved = ()
    device: Device = ""


class Ping(_Command, tag="ping", frozen=True):
    page: str | None = None  # the version of the page that is asking


class Listing(_Command, tag="listing", frozen=True):
    """Leave the leaderboard, or come back to it. It needs no table."""

    token: str
    listed: bool


class SavePlayer(_Command, tag="save_player", frozen=True):
    """Change a profile. What is left out stays as it is.

    `change` sets the settings that it names, and null removes one. `stats` count only for a new
    player, or with `reset_stats`.
    """

    token: str
    name: str | None = None
    face: Face | None = None
    stats: Stats = Stats()
    reset_stats: bool = False
    change: dict[str, Any] | None = None


class ErasePlayer(_Command, tag="erase_player", frozen=True):
    token: str


class WatchPlayers(_Command, tag="watch_players", frozen=True):
    """Be sent each of these players now, and again whenever what the home page shows changes."""

    tokens: Annotated[tuple[str, ...], Meta(max_length=8)] = ()
    day: str = ""  # the device's date, for their progress alone


class ReplaceToken(_Command, tag="replace_token", frozen=True):
    """Give this player a new token, and stop the old one from working.

    Bringing a random `new_token` of your own keeps the player even if the answer is lost.
    """

    token: str
    new_token: str | None = None


class OfferPlayer(_Command, tag="offer_player", frozen=True):
    """Ask for a code that gives this token to another device."""

    token: str


class ClaimPlayer(_Command, tag="claim_player", frozen=True):
    code: str


class Rename(_Command, tag="rename", frozen=True):
    name: str | None = None
    face: FreeFace | None = None  # an earned one is put on with `save_player`


class Lock(_Command, tag="lock", frozen=True):
    locked: bool


class Hold(_Command, tag="hold", frozen=True):
    """Make a game against bots alone wait, or let any game go on. A page sends it unasked."""

    on: bool


class Pause(_Command, tag="pause", frozen=True):
    """Stop the clocks and the bots at a table with other people, in the sender's name."""


class Hurry(_Command, tag="hurry", frozen=True):
    """The bots play quickly until the sender's next turn."""


class SetPace(_Command, tag="set_pace", frozen=True):
    pace: Pace


class AskSeat(_Command, tag="ask_seat", frozen=True):
    """A watcher says that an absent player's seat is theirs."""

    seat: SeatNumber


class GiveSeat(_Command, tag="give_seat", frozen=True):
    """Answer someone who says that an absent person's seat or membership is theirs."""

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
    """Remove a bot or a person. Unlike `seat`, `who` cannot hit someone who has just sat down."""

    seat: SeatNumber | None = None
    who: str | None = None


class Start(_Command, tag="start", frozen=True):
    fill: bool | None = None
    restart: bool = False  # gives up a match that is under way
    without_absent: bool = False


class Play(_Command, tag="play", frozen=True):
    step: int
    card: Card
    color: Color | None = None
    target: SeatNumber | None = None
    call: bool | None = None
    also: Annotated[tuple[Card, ...], Meta(max_length=7)] = ()  # the deck has eight of a number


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


class OneMore(_Command, tag="one_more", frozen=True):
    """After a match: the sender wants another, which starts when everyone does."""

    on: bool = True


class PickUp(_Command, tag="pick_up", frozen=True):
    """A shared device has reached the player on turn, so the time allowed for passing it ends."""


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
    """Send a replay file's text, in as many parts as it takes. It needs no table."""

    text: str
    more: bool = False


class Say(_Command, tag="say", frozen=True):
    text: str


class React(_Command, tag="react", frozen=True):
    emoji: Literal["👍", "😂", "😮", "😭", "😈", "🎉"]
    to: SeatNumber | None = None  # at a table, the seat that it is aimed at


class Finish(_Command, tag="finish", frozen=True):
    """End the match now, as when its time is up. In a club: that table's, or every table's."""

    table: str | None = None


class TakeTurns(_Command, tag="take_turns", frozen=True):
    """At each new match, those who wait take the seats of those who have sat longest."""

    on: bool


class Split(_Command, tag="split", frozen=True):
    """Found a club with everyone who is seated or waiting, and deal them in at its tables."""

    title: str


class GiveTime(_Command, tag="give_time", frozen=True):
    """Give one person more time for each turn, or no clock."""

    who: str
    time: Time


class OfferScreen(_Command, tag="offer_screen", frozen=True):
    """Ask for a short code that shows this table or club on a television."""


class ClaimScreen(_Command, tag="claim_screen", frozen=True):
    code: str


class Readmit(_Command, tag="readmit", frozen=True):
    """Let someone who was removed from the club join it again."""

    who: str


class Looking(_Command, tag="looking", frozen=True):
    """Say whether this socket's page is in sight. Until told otherwise, it is."""

    on: bool


class SetNextGame(_Command, tag="set_next_game", frozen=True):
    """Set the next game, or with no `at` call it off. A weekly one keeps its hour in `zone`."""

    at: Annotated[int, Meta(ge=0, le=10**13)] | None = None
    weekly: bool = False
    zone: Annotated[str, Meta(max_length=64)] | None = None
    offset: Annotated[str, Meta(max_length=6)] | None = None  # as +05:30, if `zone` is not known


class Coming(_Command, tag="coming", frozen=True):
    """Say whether you are coming to the next game."""

    on: bool


class Nudge(_Command, tag="nudge", frozen=True):
    """Tell the members who are not here that you want to play."""


class Silence(_Command, tag="silence", frozen=True):
    """Get no notification from this club, or get them again."""

    on: bool


class SubscribePush(_Command, tag="subscribe_push", frozen=True):
    """Send this player's notifications to a browser. The keys are in base64url."""

    token: str
    endpoint: str
    p256dh: str
    auth: str
    language: str | None = None
    origin: Annotated[str, Meta(max_length=300)] | None = None  # the page's


class UnsubscribePush(_Command, tag="unsubscribe_push", frozen=True):
    """Stop notifications to one browser or, with no `endpoint`, to all of this player's."""

    token: str
    endpoint: str | None = None


class Leave(_Command, tag="leave", frozen=True):
    pass


class CreateClub(_Command, tag="create_club", frozen=True):
    title: str
    name: str
    token: str | None = None
    rules: Rules | None = None
    face: Face | None = None
    program: bool = False  # shown as a bot, and kept off the leaderboard
    as_saved: AsSaved = ()
    device: Device = ""


class JoinClub(_Command, tag="join_club", frozen=True):
    """Become a member, or come back. With `resume`, only come back."""

    club: str
    name: str = ""
    token: str | None = None
    watch: bool | None = None
    resume: bool = False
    face: Face | None = None
    unless_away: bool = False  # refuse with `name_away` if a member of this name is away
    program: bool = False  # shown as a bot, and kept off the leaderboard
    as_saved: AsSaved = ()
    device: Device = ""


class Reclaim(_Command, tag="reclaim", frozen=True):
    """Ask those at a table or in a club to vouch that you are the absent person of this name."""

    code: str
    name: str
    token: str
    action: Literal["ask", "check", "withdraw"] = "ask"


class MakeClub(_Command, tag="make_club", frozen=True):
    """At a table: found a club with those who are seated or waiting for a seat."""

    title: str


class SeatAll(_Command, tag="seat_all", frozen=True):
    fill: bool | None = None
    without_absent: bool = False
    tables: Annotated[tuple[Company, ...], Meta(max_length=32)] = ()  # arranged by hand


class MarkUnread(_Command, tag="mark_unread", frozen=True):
    """The sender has not read the club's chat from this time on. With none, they have read it."""

    since: Annotated[int, Meta(ge=1, le=2**53)] | None = None


class SitOut(_Command, tag="sit_out", frozen=True):
    on: bool


class OpenTable(_Command, tag="open_table", frozen=True):
    pass


class TakeSeat(_Command, tag="take_seat", frozen=True):
    table: str


class SetTournament(_Command, tag="set_tournament", frozen=True):
    """Begin a tournament, or with no seatings call it off. With `seconds`, it runs by itself."""

    seatings: Annotated[int, Meta(ge=0, le=10)]
    seconds: Annotated[int, Meta(ge=30, le=6 * 3600)] | None = None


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
    program: bool = False  # shown as a bot, and kept off the leaderboard
    as_saved: AsSaved = ()


class Report(_Command, tag="report", frozen=True):
    """Tell the operator about someone here, with the recent chat."""

    who: str


class Operate(_Command, tag="operate", frozen=True):
    """Act as the operator. `subject` is a code, an id, a notice, a search, or a code and a name."""

    password: str
    action: OperatorAction = "look"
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
    | OneMore
    | PickUp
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
    | Pause
    | SetPace
    | Hurry
    | AskSeat
    | GiveSeat
    | Finish
    | TakeTurns
    | GiveTime
)
PlayerCommand: TypeAlias = (
    Listing | SavePlayer | ErasePlayer | ReplaceToken | OfferPlayer | ClaimPlayer | WatchPlayers
)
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
    | Readmit
    | SetNextGame
    | Coming
    | Nudge
    | Silence
    | MarkUnread
)
Arrival: TypeAlias = Create | Join | FindTable | CreateClub | JoinClub
Command: TypeAlias = (
    Arrival
    | Ping
    | Reclaim
    | PlayerCommand
    | Recap
    | ShowReplay
    | MakeClub
    | Split
    | OfferScreen
    | ClaimScreen
    | Looking
    | SubscribePush
    | UnsubscribePush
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
