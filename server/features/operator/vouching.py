"""This finds who is waiting to be vouched for at a table or a club, for the operator to answer."""

from engine.refusal import Refusal
from server import codes
from server.game.club.kind import CLUB_LOG, log_of
from server.game.roster import vouching
from server.game.roster.state import Place
from server.game.table.log import TABLE_LOG
from server.rooms.replica import read_only
from server.store.base import Store


async def askers(store: Store, code: str, name: str) -> list[str]:
    """List the players who say that they are the absent person of this name, or refuse if none."""
    place: Place | None
    if len(code) == codes.CLUB_CODE_LENGTH:
        place = await read_only(log_of(code), CLUB_LOG, store)
    else:
        place = await read_only(code, TABLE_LOG, store)
    if not place:
        raise Refusal("no_table", "There is no table or club with that code.")
    roster = place.roster
    asked = roster.open_requests
    absent = vouching.namesake(name, {player: roster.away[player] for player in asked.values()})
    if not absent:
        waiting = ", ".join(vouching.names_asked_for(roster)) or "nobody"
        message = f"Nobody there says that they have that name. Waiting to be let in: {waiting}."
        raise Refusal("not_asked", message)
    return [asker for asker, player in asked.items() if player == absent]
