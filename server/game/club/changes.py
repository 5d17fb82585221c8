"""What a player's new name, ban, unban or erasure means to their membership of a club."""

from msgspec import structs

from server.game.club import hosts, loans, members
from server.game.club.draft import ClubDraft
from server.game.roster import changes
from server.game.roster.facts import FormerSet
from server.game.roster.identity import Identity


def follow(draft: ClubDraft, who: Identity) -> None:
    """Rename a member, take them out, or resume their membership, as their record now says."""
    club = draft.club
    loans.follow(draft, who)
    # A suspended membership is resumed when its ban ends, or for an erasure to end it properly.
    id = club.suspended_id(who.player)
    if id and (who.out == "erased" or (club.suspended[id] == "banned" and not who.out)):
        members.resume(draft, id, draft.roster.former[id])
        hosts.find_a_host(draft)
    changes.follow(draft, who)
    if who.out and (id := club.id_of(who.player)):
        with loans.noting_changes(draft, id):
            members.leave(draft, id, who.out)
        # Their name is hidden at once. An erasure deletes the row itself in a later entry.
        draft.add(FormerSet(id, structs.replace(draft.roster.former[id], banned=True)))
