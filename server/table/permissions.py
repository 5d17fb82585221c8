"""What each person may do at a table, apart from their moves."""

from typing import Final, NamedTuple

from engine import options
from protocol.view import May
from server.permissions import SHARED_REFUSALS, Permissions
from server.table.draft import Context
from server.table.state import Table


class Situation(NamedTuple):
    seated: bool
    guest: bool
    host: bool
    private: bool
    private_or_lobby: bool
    lobby: bool
    between_matches: bool
    free_seat: bool
    unread_result: bool
    stood_in_for: bool
    hint: bool
    waits: bool
    can_wait: bool
    someone_away: bool
    someone_asks: bool
    in_match: bool
    in_round: bool
    crowded: bool
    chat: bool
    reports: bool


_NEEDS: Final[dict[May, str]] = {
    "back": "seated stood_in_for",
    "hint": "seated hint",
    "start": "seated host private_or_lobby between_matches",
    "ready": "seated unread_result",
    "sit": "private guest",
    "restart": "seated host private_or_lobby",
    "set_rules": "seated host between_matches",
    "add_bot": "seated host between_matches free_seat",
    "arrange": "seated host lobby",
    "remove": "seated host private_or_lobby",
    "lock": "seated host private",
    "make_club": "private host",
    "hold": "seated can_wait",
    "set_pace": "seated waits",
    "hurry": "seated waits in_round",
    "ask_seat": "private guest someone_away",
    "give_seat": "seated someone_asks",
    "say": "chat",
    "report": "reports",
    "invite": "private",
    "finish": "seated host private in_match",
    "take_turns": "seated host private",
    "split": "seated host private crowded",
    "give_time": "seated host private",
    "offer_screen": "",
}
_NOT_PRIVATE: Final = ("club_table", "At this table, that is not for the players to decide.")
_NOT_SOLO: Final = ("not_solo", "Only a game against bots alone can wait, or change its pace.")
PERMISSIONS: Final = Permissions(
    _NEEDS,
    SHARED_REFUSALS
    | {
        "seated": ("not_seated", "Only seated players can do that."),
        "guest": ("already_seated", "You already have a seat."),
        "host": ("not_host", "Only the host can do that."),
        "private": _NOT_PRIVATE,
        "private_or_lobby": _NOT_PRIVATE,
        "lobby": ("locked", "That can be done only in the lobby."),
        "between_matches": ("locked", "That cannot be done during a match."),
        "free_seat": ("table_full", "All four seats are taken."),
        "unread_result": ("no_result", "There is no result to move on from."),
        "hint": ("no_hint", "Hints are for your own move, in a game against bots alone."),
        "waits": _NOT_SOLO,
        "can_wait": _NOT_SOLO,
        "in_match": ("not_playing", "No match is being played."),
        "in_round": ("not_playing", "No round is being played."),
        "crowded": ("too_few", "Two tables need at least five people who want to play."),
        "someone_away": ("not_away", "No player is away."),
        "someone_asks": ("not_asked", "Nobody is asking for a seat."),
    },
)


def situation(table: Table, seat: int | None, context: Context) -> Situation:
    policy, phase, round = table.policy, table.phase, table.round
    who = None if seat is None else table.seats[seat]
    hint = False
    if policy.hints and seat is not None and round and phase == "playing":
        hint = seat == round.turn or bool(options.playable(round, seat))
    return Situation(
        who is not None,
        who is None,
        policy.hosted and seat == table.host,
        policy.private,
        policy.private or phase == "lobby",
        phase == "lobby",
        not table.in_match,
        None in table.seats,
        phase in ("round_over", "match_over") and not (who and who.ready),
        bool(who and who.stand_in),
        hint,
        policy.waits,
        policy.waits or table.cut_off,
        not who and any(other.away for other in table.people.values()),
        bool((table.watchers or table.requests) and table.all_requests),
        table.in_match,
        phase == "playing",
        bool(table.watchers) and not table.split and len(table.players) > len(table.seats),
        context.chat and policy.typed_chat,
        context.reports,
    )
