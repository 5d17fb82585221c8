"""Where a person can go from a table. The view says it, so no page asks the table's kind."""

from engine import scoring
from protocol.codes import TABLE_CODE_LENGTH
from protocol.view import May, Offer, Onward
from server.game.table import rematch
from server.game.table.ladder import LADDER
from server.game.table.state import Table


def after_the_match(table: Table, seat: int | None, may: tuple[May, ...]) -> Onward | None:
    """Say what comes next for the person in this seat, or for a watcher. None until the end."""
    policy, result = table.policy, table.result
    if not result or not result.final:
        return None
    if policy.onward == "rematch":
        if seat is not None and any(other != seat for other in rematch.asked(table)):
            return "rematch"
        return "start" if "start" in may else "lobby" if seat is None else "rematch"
    if policy.tried_until_won and seat not in scoring.winners(result):
        return "try_again"
    return "ladder" if table.challenge == len(LADDER) else policy.onward


def offers(table: Table, id: str, may: tuple[May, ...]) -> tuple[Offer, ...]:
    """List what else a page should offer this person. docs/protocol.md explains each."""
    policy, phase, seat = table.policy, table.phase, table.seat_with(id)
    came_late = phase == "match_over" and table.roster.people[id].came_after == table.deals
    waits, over = policy.waits and seat is not None, bool(table.result and table.result.final)
    open_to_them: dict[Offer, bool] = {
        "players": not policy.tried_until_won,
        "try_again": policy.tried_until_won,
        "home": waits and not policy.starts_itself,
        "hold": waits and phase != "lobby",
        "pause": "pause" in may and table.in_match,
        "hints": policy.hints and seat is not None and phase == "playing",
        "lobby": over and not waits and "start" in may,
        "skip_podium": came_late and policy.private,
        "make_club": over and not waits and "make_club" in may,
        "leave": (over and waits) or (policy.starts_itself and (over or phase == "lobby")),
    }
    return tuple(offer for offer, is_open in open_to_them.items() if is_open)


def way_to_its_club(table: Table) -> str | None:
    """Give the lasting part of the club's code. It holds no invitation, so only members get in."""
    return table.club_link.club[-TABLE_CODE_LENGTH:] if table.club_link else None
