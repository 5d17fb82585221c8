"""From a member's command to facts, or a refusal."""

from engine.refusal import Refusal
from protocol import commands as c
from protocol.view import Line
from server.club import members, tables
from server.club.draft import ClubDraft
from server.club.facts import Arranged, Deleted, Said, ScreenSet, TournamentSet
from server.club.state import Tournament
from server.people import chat


def obey(draft: ClubDraft, player: str, command: c.Command) -> None:
    id = draft.club.id_of(player)
    if not id:
        raise Refusal("not_member", "Only the club's members can do that.")
    match command:
        case c.Say(text):
            _say(draft, id, text)
        case c.React(emoji):
            _say(draft, id, emoji, reaction=True)
        case c.Rename(name, face):
            members.rename(draft, id, name, face)
        case c.SitOut(on):
            draft.amend(id, sitting_out=on)
        case c.OpenTable():
            tables.open_table(draft, id)
        case c.TakeSeat(table):
            tables.take_seat(draft, id, table)
        case c.Leave():
            members.leave(draft, id)
        case c.SetRole(who, "host") if who == id and draft.club.hosts_have_vanished:
            _hand_over(draft, id)
        case _:
            _obey_a_host(draft, id, command)


def _obey_a_host(draft: ClubDraft, id: str, command: c.Command) -> None:
    club = draft.club
    if not isinstance(command, c.ClubCommand | c.Lock | c.SetRules | c.Remove):
        raise Refusal("not_at_table", "This socket is in a club. That is a table's command.")
    if not club.is_host(id):
        raise Refusal("not_host", "Only the club's host can do that.")
    match command:
        case c.SeatAll(fill):
            tables.seat_all(draft, fill=bool(fill))
        case c.SetTournament(seatings):
            draft.add(
                TournamentSet(Tournament(club.tournaments + 1, seatings) if seatings else None)
            )
        case c.SetRules(rules):
            rules.check()
            draft.add(Arranged(rules=rules))
        case c.SetTitle(title):
            draft.add(Arranged(title=members.clean_title(title)))
        case c.Lock(locked):
            draft.add(Arranged(locked=locked))
        case c.NewLink():
            draft.add(Arranged(door=draft.context.new_door()))
            for screen in club.screens:  # any of them may be a stranger's
                draft.add(ScreenSet(screen, None))
        case c.Remove(who=who):
            members.leave(draft, _other_than_the_host(draft, who), removed=True)
        case c.SetRole(who, "host"):
            _check_first_host(draft, id)
            _hand_over(draft, _other_than_the_host(draft, who))
        case c.SetRole(who, role):
            draft.amend(_other_than_the_host(draft, who), cohost=role == "cohost")
        case c.DeleteClub():
            _check_first_host(draft, id)
            draft.add(Deleted())


def _say(draft: ClubDraft, id: str, text: str, *, reaction: bool = False) -> None:
    line, who, gap = (
        chat.clean_line(text),
        draft.club.members[id],
        draft.context.timing.between_lines,
    )
    draft.amend(id, rested_at=chat.rested_after_a_line(who.rested_at, draft.now, gap))
    draft.add(Said(Line(id, who.name, line, who.face, reaction)))


def _hand_over(draft: ClubDraft, id: str) -> None:
    draft.amend(draft.club.host, cohost=True)
    draft.amend(id, cohost=False)
    draft.add(Arranged(host=id))


def _other_than_the_host(draft: ClubDraft, id: str | None) -> str:
    if id is None or id not in draft.club.members:
        raise Refusal("not_here", "There is no such member.")
    if id == draft.club.host:
        raise Refusal("not_allowed", "The host can only hand over the role, or leave.")
    return id


def _check_first_host(draft: ClubDraft, id: str) -> None:
    if id != draft.club.host:
        raise Refusal("not_host", "A co-host cannot do that.")
