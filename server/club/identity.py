"""What a player's new name, ban, unban or erasure means in a club."""

from msgspec import structs

from server.club import history, hosts, loans, members, titles, vouching
from server.club.draft import ClubDraft
from server.club.facts import GenerationsSet, MemberSet
from server.people import generations
from server.people.identity import ANONYMOUS, Identity, would_change


def update_place(draft: ClubDraft, who: Identity) -> None:
    club = draft.club
    if (new := generations.updated(club.generations, who, club.has)) != club.generations:
        if generations.has_risen(club.generations, new, who.player):
            draft.close_screens_of({who.player})
        draft.add(GenerationsSet(new))
    loans.follow(draft, who)
    if who.out:
        vouching.withdraw(draft, who.player)
    if suspended := club.suspended_id(who.player):
        was = club.suspended[suspended]
        if who.out == "erased" or not (who.out or was.removed or was.left):
            draft.add(MemberSet(suspended, was))
            hosts.find_a_host(draft)
    if not (id := club.id_of(who.player)):
        return
    member = club.members[id]
    if not who.out:
        members.rename(draft, id, who.name or member.name, who.face)
        return
    with loans.noting_changes(draft, id):
        # These come first, while it is known what they were called.
        if id == titles.FOUNDER:
            titles.follow_founder(draft, ANONYMOUS)
        fact = history.relabelled(club, {id}, who, ANONYMOUS, was=member.name)
        # This entry may hold the name too, so the club must still be found after a kill.
        former = club.former | {id: who.player} if who.out == "erased" else club.former
        draft.add(structs.replace(fact, former=former))
        members.leave(draft, id, out=who.out)


def update_history(draft: ClubDraft, who: Identity) -> None:
    """This entry is a checkpoint, so the entries that hold the old name go."""
    club = draft.club
    ids = {id for id, player in club.former.items() if player == who.player}
    here = club.members.get(club.id_of(who.player) or "")
    name = ANONYMOUS if who.out else here.name if here else who.name
    if not name:
        return
    if titles.FOUNDER in ids:
        titles.follow_founder(draft, name, who)
    fact = history.relabelled(club, ids, who, name, was=history.last_name(club, ids))
    if who.out == "erased":
        former = {id: player for id, player in club.former.items() if id not in ids}
        draft.add(structs.replace(fact, former=former))
    elif would_change(fact, club):
        draft.add(fact)
