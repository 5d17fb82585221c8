"""This module turns a member's command into facts, or refuses it."""

from collections.abc import Callable
from typing import Any, Final

from engine.refusal import Refusal
from protocol import commands as c
from server.game.club import gathering, hosts, loans, members, seating, tables, titles, vouching
from server.game.club.draft import ClubDraft
from server.game.club.facts import Arranged, Deleted
from server.game.club.permissions import PERMISSIONS, situation
from server.game.roster import changes, chat, screens


def obey(draft: ClubDraft, player: str, command: c.Command) -> None:
    """Carry out a member's command, or raise a `Refusal`."""
    action = command.__struct_config__.tag
    if type(command) is c.SetRole and command.role == "host":
        action = "take_over" if command.who == draft.club.id_of(player) else "hand_over"
    id = require(draft, player, action)
    with loans.noting_changes(draft, id):
        COMMANDS[type(command)](draft, id, command)


def require(draft: ClubDraft, player: str, action: object) -> str:
    """Raise a `Refusal` unless this player is a member, and may do this. Returns their id."""
    if not (id := draft.club.id_of(player)):
        raise Refusal("not_member", "Only the club's members can do that.")
    if action in PERMISSIONS:
        PERMISSIONS.require(str(action), situation(draft.club, id, draft.context))
    return id


def _set_rules(draft: ClubDraft, _: str, command: c.SetRules) -> None:
    command.rules.check()
    draft.add(Arranged(rules=command.rules))


def _new_link(draft: ClubDraft, *_: object) -> None:
    draft.add(Arranged(invitation=draft.context.new_invitation()))
    screens.close(draft)  # any of them may be a stranger's


def _remove(draft: ClubDraft, by: str, command: c.Remove) -> None:
    id = _other_than_the_host(draft, command.who)
    hosts.require_power_over(draft.club, by, id)
    members.leave(draft, id, "removed")


def _set_role(draft: ClubDraft, by: str, command: c.SetRole) -> None:
    id = _other_than_the_host(draft, command.who)
    if command.role == "host" and id == by:
        hosts.take_over(draft, id)
    else:
        hosts.set_role(draft, by, id, command.role)


def _say(draft: ClubDraft, id: str, text: str, *, reaction: bool = False) -> None:
    # Even within one millisecond, a line is later than what anyone has read.
    at = max(draft.now, *(draft.club.read_until(member) + 1 for member in draft.club.members))
    chat.say(draft, id, text, reaction=reaction, gap=draft.context.timing.between_lines, at=at)


def _mark_unread(draft: ClubDraft, id: str, command: c.MarkUnread) -> None:
    said = [line.at for line in draft.roster.chat.values()]
    until = max([draft.now, *said])
    if command.since:
        until = min(until, max(1, command.since - 1))
    draft.amend_membership(id, looked_until=until, behind=command.since is not None)


def _member(draft: ClubDraft, id: str | None) -> str:
    if id is None or id not in draft.club.members:
        raise Refusal("not_here", "There is no such member.")
    return id


def _other_than_the_host(draft: ClubDraft, id: str | None) -> str:
    if (id := _member(draft, id)) == draft.club.host:
        raise Refusal("not_allowed", "The host can only hand over the role, or leave.")
    return id


COMMANDS: Final[dict[type, Callable[[ClubDraft, str, Any], None]]] = {
    c.Say: lambda draft, id, say: _say(draft, id, say.text),
    c.React: lambda draft, id, react: _say(draft, id, react.emoji, reaction=True),
    c.Rename: lambda draft, id, new: changes.rename(draft, id, new.name, new.face),
    c.GiveSeat: lambda draft, id, answer: vouching.answer(draft, id, answer.who, answer.agree),
    c.SetNextGame: lambda draft, _, game: gathering.set_next_game(draft, game),
    c.Coming: lambda draft, id, coming: gathering.answer(draft, id, coming.on),
    c.Silence: lambda draft, id, silence: draft.amend_membership(id, silenced=silence.on),
    c.MarkUnread: _mark_unread,
    c.SitOut: lambda draft, id, sit_out: draft.amend_membership(id, sitting_out=sit_out.on),
    c.OpenTable: lambda draft, id, _: tables.open_table(draft, [id]),
    c.TakeSeat: lambda draft, id, take: tables.take_seat(draft, id, take.table),
    c.Leave: lambda draft, id, _: members.leave(draft, id),
    c.SeatAll: lambda draft, _, asked: seating.seat_all(
        draft, fill=bool(asked.fill), without_absent=asked.without_absent, by_hand=asked.tables
    ),
    c.SetTournament: lambda draft, _, new: seating.set_tournament(draft, new.seatings, new.seconds),
    c.Finish: lambda draft, _, finish: tables.finish(draft, finish.table),
    c.Readmit: lambda draft, _, readmit: members.readmit(draft, readmit.who),
    c.GiveTime: lambda draft, _, give: draft.amend(_member(draft, give.who), time=give.time),
    c.SetRules: _set_rules,
    c.SetTitle: lambda draft, _, new: titles.set_title(draft, new.title),
    c.Lock: lambda draft, _, lock: draft.change_roster(locked=lock.locked),
    c.NewLink: _new_link,
    c.Remove: _remove,
    c.SetRole: _set_role,
    c.DeleteClub: lambda draft, *_: draft.add(Deleted()),
}
