"""This route tells someone with a link who is waiting. It shows no more than joining would."""

from typing import Any, Final

from msgspec import structs

from engine.refusal import Refusal
from engine.rules import PRESETS, Rules
from protocol.invitation import Absent, Invitation
from server import codes
from server.game.club.kind import CLUB_LOG, log_of
from server.game.club.state import Club
from server.game.roster.state import Person
from server.game.table.log import TABLE_LOG
from server.game.table.state import Table
from server.rooms.replica import read_only
from server.store.base import Store
from server.web.http.route import Reply, Route, Routes, json_reply

_COST: Final = 2
_NAMED: Final = 4


def routes(store: Store) -> Routes:
    async def find(query: dict[str, str]) -> Table | Club | None:
        if code := codes.read_code(query.get("table", "")):
            return await read_only(code, TABLE_LOG, store)
        if code := codes.read_code(query.get("club", ""), codes.CLUB_CODE_LENGTH):
            club = await read_only(log_of(code), CLUB_LOG, store)
            return club if club and club.code == code else None
        return None

    async def invitation(_: object, query: dict[str, str]) -> Reply:
        if not (place := await find(query)):
            raise Refusal("not_found", "No table or club has that code.")
        return json_reply(_invitation(place, with_away="away" in query))

    return {"/api/invitation": Route(invitation, _COST, takes_a_code=True)}


def _invitation(place: Table | Club, *, with_away: bool) -> Invitation:
    if place.roster.locked or (isinstance(place, Table) and not place.policy.private):
        return Invitation()
    there, claimable = _there(place), place.claimable if with_away else {}
    away = (who for who in place.roster.people.values() if who.player in claimable)
    preset = min(PRESETS, key=lambda name: len(_differences(place.rules, PRESETS[name])))
    return Invitation(
        names=tuple(who.name for who in there[:_NAMED]),
        faces=tuple(who.face for who in there[:_NAMED]),
        more=len(there[_NAMED:]),
        title=place.title if isinstance(place, Club) else None,
        rules=place.rules,
        preset=preset,
        changed=_differences(place.rules, PRESETS[preset]),
        away=tuple(Absent(w.name, w.face) for w in sorted(away, key=lambda w: w.name.casefold())),
    )


def _there(place: Table | Club) -> list[Person]:
    """List who is there, the host first. A seat counts while its owner is off sending the link."""
    roster = place.roster
    if isinstance(place, Club):
        ids = roster.here
    else:
        ids = [*(place.seat(seat).who for seat in place.people), *place.queue]
    return [roster.people[id] for id in sorted(ids, key=lambda id: id != roster.host)]


def _differences(rules: Rules, preset: Rules) -> tuple[str, ...]:
    usual: dict[str, Any] = structs.asdict(preset)
    return tuple(rule for rule, value in structs.asdict(rules).items() if value != usual[rule])
