"""What each member may do in a club."""

from typing import Final, NamedTuple

from protocol.club import ClubMay
from server.game.club import hosts, loans, seating, vouching
from server.game.club.draft import ClubContext
from server.game.club.state import Club
from server.game.permissions import SHARED_REFUSALS, Permissions


class Situation(NamedTuple):
    """The conditions that permissions depend on, as they stand for one member."""

    host: bool  # or a co-host
    first_host: bool
    hosts_vanished: bool
    free: bool
    seat_to_take: bool
    someone_to_seat: bool
    matches_over: bool
    someone_asks: bool
    can_vouch: bool
    not_vouched_for: bool
    none_protected: bool
    has_tables: bool
    next_game: bool
    chat: bool
    reports: bool


_NEEDS: Final[dict[ClubMay, str]] = {
    "say": "chat",
    "report": "reports",
    "give_seat": "someone_asks can_vouch",
    "finish": "host has_tables",
    "readmit": "host",
    "give_time": "host",
    "offer_screen": "",
    "set_next_game": "host",
    "coming": "next_game",
    "nudge": "",
    "silence": "",
    "sit_out": "",
    "open_table": "free",
    "take_seat": "free seat_to_take",
    "seat_all": "host matches_over someone_to_seat",
    "set_tournament": "host",
    "set_rules": "host",
    "set_title": "host",
    "lock": "host",
    "new_link": "host",
    "remove": "host",
    "set_role": "host",
    "hand_over": "host first_host not_vouched_for",
    "take_over": "hosts_vanished",
    "delete_club": "host first_host not_vouched_for none_protected",
}
PERMISSIONS: Final = Permissions(
    _NEEDS,
    SHARED_REFUSALS
    | {
        "host": ("not_host", "Only the club's host can do that."),
        "first_host": ("not_host", "A co-host cannot do that."),
        "hosts_vanished": ("not_host", "The club has a host."),
        "someone_asks": ("not_asked", "Nobody is asking to be vouched for."),
        "not_vouched_for": (
            "not_allowed",
            "A host who was vouched for must wait 14 days for that.",
        ),
        "can_vouch": ("cannot_vouch", vouching.CANNOT_VOUCH),
        "none_protected": (
            "not_allowed",
            "A host whom no host chose cannot delete a club that has earlier members.",
        ),
        "has_tables": ("no_table", "The club has no table to finish."),
        "next_game": ("no_next_game", "No next game has been set."),
        "free": ("already_seated", "You already have a seat at one of the club's tables."),
        "seat_to_take": ("table_full", "No table has a seat to take."),
        "someone_to_seat": ("too_few", "Nobody who is here is free to play."),
        "matches_over": ("still_playing", "Matches are still being played. Wait, or finish them."),
    },
)


def situation(club: Club, id: str, context: ClubContext) -> Situation:
    host = club.is_host(id)
    return Situation(
        host=host,
        first_host=id == club.host,
        hosts_vanished=club.hosts_have_vanished,
        free=not club.is_playing(id),
        seat_to_take=any(table.has_room for table in club.tables.values()),
        someone_to_seat=host
        and (club.final_is_next or bool(seating.free_members(club, context.timing))),
        matches_over=host and not (club.tournament and seating.anyone_still_playing(club)),
        someone_asks=bool(club.roster.open_requests),
        can_vouch=bool(vouching.to_answer(club, id)),
        not_vouched_for=host and not loans.is_borrower(club, id),
        none_protected=host and not hosts.protected_from(club, id),
        has_tables=bool(club.tables),
        next_game=bool(club.next_game),
        chat=context.chat,
        reports=context.reports,
    )
