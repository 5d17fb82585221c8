"""What a new name, face or token, a ban and an erasure each mean to a roster."""

from typing import Any

from msgspec import structs

from server.game.roster import screens, vouching
from server.game.roster.draft import Draft
from server.game.roster.facts import Forgotten, FormerSet
from server.game.roster.identity import Identity, person_id
from server.game.roster.names import clean_name, told_apart


def rename(draft: Draft[Any], id: str, name: str | None, face: int | None) -> None:
    """Give someone who has a place a new name or face. What is None stays as it is."""
    who = draft.roster.people[id]
    if name is not None:
        others = list(draft.state.names)
        others.remove(who.name)
        name = told_apart(clean_name(name), others)
    draft.amend(id, name=name or who.name, face=who.face if face is None else face)


def follow(draft: Draft[Any], who: Identity) -> None:
    """Do the part of following a player's record that is the same at a table and in a club.

    The roster notes how often a player has replaced their token. Every node reads that from the
    log, and closes the sockets that came in with an earlier one.
    """
    roster = draft.roster
    if (id := roster.id_of(who.player)) and not who.out:
        rename(draft, id, who.name or None, who.face)
    if who.out:
        vouching.withdraw(draft, who.player)
    has_new_token = id and who.generation > roster.generations.get(who.player, 0)
    if who.out or has_new_token:  # then any screen of theirs may be a thief's
        screens.close(draft, {who.player})
    known = roster.generations | {who.player: who.generation}
    present = {player: count for player, count in known.items() if count and roster.id_of(player)}
    draft.change_roster(generations=present)


def follow_in_history(draft: Draft[Any], who: Identity) -> None:
    """Bring the rows that a player has left behind up to date, or for an erasure delete them."""
    roster, players = draft.roster, {who.player, *who.aliases}
    own_id = person_id(draft.state.id, who.player)
    theirs = {id: row for id, row in roster.former.items() if row.player in players or id == own_id}
    if who.out == "erased":
        draft.add(Forgotten(tuple(theirs)))
        return
    here = roster.people.get(roster.id_of(who.player) or "")
    for id, row in theirs.items():
        new = structs.replace(
            row,
            name=here.name if here else who.name or row.name,
            face=row.face if who.face is None else who.face,
            banned=who.out == "banned",
        )
        if new != row and not draft.state.is_frozen(id):
            draft.add(FormerSet(id, new))
