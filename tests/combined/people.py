"""What must hold of each player: their places, and what a rename, a ban or an erasure leaves."""

import zlib

from server.features.players import places
from server.features.players.record import PlayerRecord
from server.game.table.record import RoundRecord, StoredReplay
from tests.combined.virtual import read


def records(world, people):
    return read(world.store.documents.get_all(PlayerRecord, [one.player for one in people]))


def places_are_those_that_hold_them(world):
    """Each place's summary is stored with its entry, so this needs no update to be finished."""
    ledger = world.ledger
    for person in world.people + world.erased[-1:]:
        if person.player in ledger.touched:
            tables = {c for c, t in ledger.tables.items() if _holds(t, person) and _is_listed(t)}
            clubs = {club.code for club in ledger.clubs.values() if _holds(club, person)}
            listed = read(places.tables_of(world.store.documents, person.player))
            assert {table.code for table in listed} == tables, person
            assert {
                club.code for club in read(places.clubs_of(world.store, person.player))
            } == clubs


def _is_listed(table):
    """A table that has split only leads on to its club, and a finished game alone is done."""
    alone = table.policy.waits and not table.guests
    return not table.split and not (alone and table.phase == "match_over")


def _holds(place, person):
    return place.has(person.player) or person.player in place.lenders


def whoever_is_out_is_in_no_place(world):
    out = {player for player, record in world.records.items() if record.out and not record.changes}
    out |= {person.player for person in world.erased}
    for code, place in (world.ledger.tables | world.ledger.clubs).items():
        assert not [player for player in out if place.has(player)], (code, place)


def every_club_has_a_host(world):
    for club in world.ledger.clubs.values():
        assert not club.members or club.host in club.members, club


def an_erased_name_does_not_come_back(world):
    """Those erased since the last check are not listed yet, so this sees only what came after."""
    for mark in _erased_marks(world):
        for tab, _, text, _ in world.sent:
            assert mark not in text, (mark, tab, text)
        for entry in world.ledger.entries:
            assert mark.encode() not in entry, (mark, entry)


def no_erased_name_is_kept(world):
    """Too slow for every check. Routes answer only from what is stored."""
    documents, rows = world.store.documents, world.store._db.rows
    kept = [repr(tab.view).encode() for tab in world.tabs]
    for query in ("entry FROM log", "body FROM mail", "body FROM posts", "body FROM documents"):
        kept += [body for (body,) in rows(f"SELECT {query}")]
    for kind in (StoredReplay, RoundRecord):
        ids = [id for (id,) in rows("SELECT id FROM documents WHERE kind = ?", kind.kind)]
        for stored in read(documents.get_all(kind, ids)).values():
            if replay := stored if kind is StoredReplay else stored.replay:
                kept.append(zlib.decompress(replay.file))
    files = {path.name: path.read_bytes() for path in world.files}
    for mark in _erased_marks(world):
        assert not (found := [one for one in kept if mark.encode() in one]), (mark, found[0])
        assert not [name for name, data in files.items() if mark.encode() in data], mark


def _erased_marks(world):
    """Someone who was vouched for goes on under the name that they claimed: it is theirs too."""
    return [person.mark for person in world.erased if person.mark not in world.ledger.shared_marks]
