"""What each person may do at a table, apart from their moves."""

from typing import Final, NamedTuple

from engine import options
from protocol.view import May
from server.game.permissions import SHARED_REFUSALS, Permissions
from server.game.table.draft import Context
from server.game.table.state import Table


class Situation(NamedTuple):
    """The conditions that permissions depend on, as they stand for one viewer."""

    seated: bool
    seated_or_host: bool
    guest: bool
    host: bool
    private: bool
    private_or_lobby: bool
    lobby: bool
    between_matches: bool
    after_a_match: bool
    free_seat: bool
    unread_result: bool
    stood_in_for: bool
    hint: bool
    waits: bool
    pauses: bool
    pauses_left: bool
    someone_away: bool
    someone_to_ask: bool
    someone_asks: bool
    in_match: bool
    in_round: bool
    crowded: bool
    chat: bool
    reports: bool


_NEEDS: Final[dict[May, str]] = {
    "back": "seated stood_in_for",
    "hint": "seated hint",
    "start": "seated_or_host host private_or_lobby between_matches",
    "ready": "seated unread_result",
    "one_more": "seated private between_matches after_a_match",
    "sit": "private guest",
    "restart": "seated host private_or_lobby",
    "set_rules": "seated_or_host host between_matches",
    "add_bot": "seated_or_host host between_matches free_seat",
    "arrange": "seated_or_host host lobby",
    "remove": "seated_or_host host private_or_lobby",
    "lock": "seated_or_host host private",
    "make_club": "private host",
    "hold": "seated waits",
    "pause": "seated pauses pauses_left",
    "set_pace": "seated waits",
    "hurry": "seated waits in_round",
    "ask_seat": "private guest someone_away someone_to_ask",
    "give_seat": "seated someone_asks",
    "say": "chat",
    "report": "reports",
    "invite": "private",
    "finish": "seated_or_host host private in_match",
    "take_turns": "seated_or_host host private",
    "split": "seated_or_host host private crowded",
    "give_time": "seated_or_host host private",
    "offer_screen": "",
}
_NOT_PRIVATE: Final = ("club_table", "At this table, that is not for the players to decide.")
_NOT_SEATED: Final = ("not_seated", "Only seated players can do that.")
PERMISSIONS: Final = Permissions(
    _NEEDS,
    SHARED_REFUSALS
    | {
        "seated": _NOT_SEATED,
        "seated_or_host": _NOT_SEATED,
        "guest": ("already_seated", "You already have a seat."),
        "host": ("not_host", "Only the host can do that."),
        "private": _NOT_PRIVATE,
        "private_or_lobby": _NOT_PRIVATE,
        "lobby": ("locked", "That can be done only in the lobby."),
        "between_matches": ("locked", "That cannot be done during a match."),
        "free_seat": ("table_full", "All four seats are taken."),
        "unread_result": ("no_result", "There is no result to move on from."),
        "after_a_match": ("no_result", "No match has been played here yet."),
        "hint": ("no_hint", "Hints are for your own move, in a game against bots alone."),
        "waits": ("not_solo", "Only a game against bots alone can be held, slowed or hurried."),
        "pauses": ("not_solo", "Only friends can pause, and not in a timed tournament."),
        "pauses_left": ("paused_enough", "This match has been paused for half an hour already."),
        "in_match": ("not_playing", "No match is being played."),
        "in_round": ("not_playing", "No round is being played."),
        "crowded": ("too_few", "Two tables need at least five people who want to play."),
        "someone_away": ("not_away", "No player is away."),
        "someone_to_ask": ("cannot_vouch", "Nobody who could agree to that is here."),
        "someone_asks": ("not_asked", "Nobody is asking for a seat."),
    },
)


def situation(table: Table, id: str, context: Context) -> Situation:
    policy, phase, round, seat = table.policy, table.phase, table.round, table.seat_with(id)
    host = policy.hosted and table.is_host(id)
    who = None if seat is None else table.seats[seat]
    hint = False
    if policy.hints and seat is not None and round and phase == "playing":
        hint = seat == round.turn or bool(options.playable(round, seat))
    return Situation(
        seated=who is not None,
        seated_or_host=who is not None or host,
        guest=who is None,
        host=host,
        private=policy.private,
        private_or_lobby=policy.private or phase == "lobby",
        lobby=phase == "lobby",
        between_matches=not table.in_match,
        after_a_match=table.result is not None,
        free_seat=None in table.seats,
        unread_result=phase in ("round_over", "match_over") and not (who and who.ready),
        stood_in_for=bool(who and who.stand_in),
        hint=hint,
        waits=policy.waits,
        pauses=policy.pauses and not policy.waits and not table.must_end_on_time,
        pauses_left=table.paused_ms < context.timing.pauses,
        someone_away=not who and any(other.away for other in table.people.values()),
        someone_to_ask=not who and table.awake,
        someone_asks=bool(table.roster.requests and table.roster.open_requests),
        in_match=table.in_match,
        in_round=phase == "playing",
        crowded=bool(table.guests)
        and not table.split
        and len(table.people) + len(table.queue) > len(table.seats),
        chat=context.chat and policy.typed_chat,
        reports=context.reports,
    )
