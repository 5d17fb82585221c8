"""This finds who is waiting to be vouched for at a table or a club, for the operator to answer."""

from engine.refusal import Refusal
from server import codes
from server.game.club.kind import CLUB_LOG, log_of
from server.game.club.state import Club
from server.game.roster import vouching
from server.game.table.log import TABLE_LOG
from server.game.table.state import Table
from server.store.base import Store


async def askers(store: Store, code: str, name: str) -> list[str]:
    """List the players who say that they are the absent person of this name, or refuse if none."""
    roster = (await _read(store, code)).roster
    asked = roster.open_requests
    absent = vouching.namesake(name, {player: roster.away[player] for player in asked.values()})
    if not absent:
        waiting = ", ".join(vouching.names_asked_for(roster)) or "nobody"
        message = f"Nobody there says that they have that name. Waiting to be let in: {waiting}."
        raise Refusal("not_asked", message)
    return [asker for asker, player in asked.items() if player == absent]


async def _read(store: Store, code: str) -> Table | Club:
    """Load a log's state without a room, since the command line has no node."""
    is_club = len(code) == codes.CLUB_CODE_LENGTH
    if not (entries := await store.read(log_of(code) if is_club else code)):
        raise Refusal("no_table", "There is no table or club with that code.")
    if is_club:
        return CLUB_LOG.load([CLUB_LOG.decode(entry) for entry in entries])
    return TABLE_LOG.load([TABLE_LOG.decode(entry) for entry in entries])
