"""Who hosts a club, and over whom a host has power.

A host is chosen if they founded the club, or if a chosen host appointed them. Anyone who has the
link can become an unchosen one, by taking over or by being there when the host leaves. So an
unchosen host has no power over those who joined before them.
"""

from engine.refusal import Refusal
from server.game.club.draft import ClubDraft
from server.game.club.state import Club, joining_order


def protected_from(club: Club, id: str) -> tuple[str, ...]:
    """The members whom this host can neither remove nor demote. They keep the club alive, too."""
    if not club.members[id].unchosen:
        return ()
    return tuple(
        other
        for other in club.members
        if joining_order(other) < joining_order(id) or other in club.roster.absent_hosts
    )


def require_power_over(club: Club, id: str, other: str) -> None:
    if other in protected_from(club, id):
        message = "A host whom no host chose cannot remove or demote an earlier member."
        raise Refusal("not_allowed", message)


def set_role(draft: ClubDraft, by: str, id: str, role: str) -> None:
    """Make a member host, co-host or neither. Only a chosen host makes chosen ones."""
    club, who = draft.club, draft.club.members[id]
    if role == "member" and who.cohost:
        require_power_over(club, by, id)
    is_chosen = not club.members[by].unchosen or (who.cohost and not who.unchosen)
    draft.amend(id, cohost=role == "cohost", unchosen=role != "member" and not is_chosen)
    if role == "host":
        _pass_on(draft, id)


def take_over(draft: ClubDraft, id: str) -> None:
    """Make this member host. The host who has vanished gets the role back on returning."""
    club = draft.club
    absent = {
        host: theirs for host, theirs in club.roster.absent_hosts.items() if host in club.members
    }
    cohosts = tuple(other for other, who in club.members.items() if who.cohost)
    draft.change_roster(absent_hosts=absent | {club.host: absent.get(club.host, cohosts)})
    draft.amend(id, cohost=False, unchosen=True)
    _pass_on(draft, id)


def welcome_back(draft: ClubDraft, id: str) -> None:
    """If this member is a host who had vanished, give the role back and demote the stand-ins."""
    club, absent = draft.club, list(draft.club.roster.absent_hosts.items())
    if id not in club.roster.absent_hosts:
        return
    earlier = dict(absent[: list(club.roster.absent_hosts).index(id)])
    for other, who in club.members.items():
        if who.unchosen and other not in (id, *club.roster.absent_hosts[id], *earlier):
            draft.amend(other, cohost=False, unchosen=False)
    if club.host in club.roster.absent_hosts[id]:  # a co-host of theirs, who had inherited the role
        draft.amend(club.host, cohost=True)
    draft.amend(id, cohost=False)
    draft.change_roster(host=id, absent_hosts=earlier)


def find_a_host(draft: ClubDraft) -> None:
    """If the host has gone, choose a co-host, or else the earliest member here, or last seen."""
    members = draft.club.members
    if members and draft.club.host not in members:
        claims = {
            id: (who.cohost, draft.now + 1 if who.nodes else who.seen, -joining_order(id))
            for id, who in members.items()
        }
        heir = max(claims, key=claims.__getitem__)
        draft.amend(heir, unchosen=members[heir].unchosen or not members[heir].cohost)
        draft.change_roster(host=heir)


def _pass_on(draft: ClubDraft, id: str) -> None:
    draft.amend(draft.club.host, cohost=True)
    draft.change_roster(host=id)
