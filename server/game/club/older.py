"""Reading a club's log of versions 2 and 3, in which members and history held copies of names.

An older checkpoint is turned into today's club, and each older fact about people changes today's
club as it changed the older one. The other facts are stored as they always were. Nothing is
rewritten: the older entries go at the club's next checkpoint.
"""

import re
from collections.abc import Mapping
from typing import Any, Final

from msgspec import Struct, structs

from engine.rules import Rules
from protocol.club import Champion, PastMatch, Sitter
from protocol.view import Line, Time
from server.formats.entries import OlderFormat
from server.game.club import facts, titles
from server.game.club.state import FOUNDER, Club, ClubTable, Crown, Loan, Membership, Suspension
from server.game.roster import facts as roster_facts
from server.game.roster import older
from server.game.roster.facts import MOST_REMOVED, PersonGone, PersonSet, RosterChanged
from server.game.roster.identity import ANONYMOUS
from server.game.roster.state import Person


class _Member(Struct):
    player: str
    name: str
    face: int | None = None
    nodes: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    seen: int = 0
    cohost: bool = False
    rested_at: int = 0
    time: Time = "usual"
    program: bool = False
    sitting_out: bool = False
    silenced: bool = False
    nudged_at: int = 0
    looked_until: int = 0
    vouched: tuple[str, int] | None = None  # the player whose membership it was, and until when
    removed: bool = False  # while suspended: by a host, and not by a ban


class _OlderClub(older.OlderPlace):
    host: str = FOUNDER
    members: dict[str, _Member] = {}
    suspended: dict[str, _Member] = {}
    former: dict[str, str] = {}
    champions: tuple[Champion, ...] = ()


def _club(checkpoint: Mapping[str, Any]) -> Club:
    old, club = older.split(checkpoint, _OlderClub, Club)
    club.roster.host, club.has_older_summary = old.host, True
    for id, member in (old.members | old.suspended).items():
        MemberSet(id, member).apply(club)
    for id, member in old.suspended.items():
        Suspended(id, member.player, member.removed).apply(club)
    club.roster.removed = old.banned
    Relabelled(club.title, old.chat, club.recent, old.champions, club.tables, old.former).apply(
        club
    )
    return club


def _set_title(club: Club, title: str) -> None:
    """A title that was made from the founder's name becomes its form."""
    roster = club.roster
    founder = roster.people.get(FOUNDER) or roster.former.get(FOUNDER)
    made = (re.fullmatch(form.format(plain="(.+)"), title) for form in titles.FORMS)
    if founder and founder.name == ANONYMOUS and (found := next(filter(None, made), None)):
        # They have gone, and only the title may name them. That is a guess, so it gets an alias.
        guess = Person(older.alias(found[1], None), found[1])
        roster.former = roster.former | {older.MADE_UP + FOUNDER: founder, FOUNDER: guess}
        founder = guess
    club.title_form = titles.form_of(title, founder.name) if founder else ""
    club.typed_title = "" if club.title_form else title


def _nameless(club: Club, sitters: tuple[Sitter, ...]) -> tuple[Sitter, ...]:
    def nameless(one: Sitter) -> Sitter:
        return structs.replace(
            one, name="", member=older.remember(club.roster, one.member, one.name)
        )

    return tuple(one if one.bot else nameless(one) for one in sitters)


def _crown(club: Club, champion: Champion) -> Crown:
    """Release 1.0.0 kept only a champion's name, which is taken for the member who has it."""
    namesake = next((id for id, who in club.members.items() if who.name == champion.name), None)
    id = older.remember(club.roster, champion.member or namesake, champion.name, champion.face)
    return Crown(champion.at, id)


class OlderFact(Struct, frozen=True):
    def apply(self, club: Club) -> None:
        raise NotImplementedError


class MemberSet(OlderFact, tag="member_set", frozen=True):
    id: str
    member: _Member

    def apply(self, club: Club) -> None:
        who = older.same_fields(self.member, Person)
        PersonSet(self.id, who).apply(club)
        facts.MembershipSet(self.id, older.same_fields(self.member, Membership)).apply(club)
        loans: tuple[Loan, ...] = ()
        if vouched := self.member.vouched:
            loans = (
                Loan(
                    structs.replace(who, player=vouched[0]),
                    vouched[1],
                    club.joined,
                    club.membership(self.id),
                ),
            )
        facts.LoansSet(self.id, loans).apply(club)


class MemberGone(OlderFact, tag="member_gone", frozen=True):
    id: str
    player: str
    removed: bool = False

    def apply(self, club: Club) -> None:
        if self.id in club.members:
            PersonGone(self.id, self.player).apply(club)
        if self.removed:
            club.roster.removed = (*club.roster.removed, self.player)[-MOST_REMOVED:]
        facts.MembershipEnded(self.id).apply(club)
        facts.LoansSet(self.id, ()).apply(club)


class Suspended(OlderFact, tag="suspended", frozen=True):
    id: str
    player: str
    removed: bool = False

    def apply(self, club: Club) -> None:
        why: Suspension = "removed" if self.removed else "banned"
        club.roster.amend(self.id, banned=not self.removed)
        PersonGone(self.id, self.player, why).apply(club)
        facts.MembershipSuspended(self.id, why).apply(club)
        facts.LoansSet(self.id, ()).apply(club)


class Readmitted(OlderFact, tag="readmitted", frozen=True):
    player: str

    def apply(self, club: Club) -> None:
        club.roster.removed = tuple(other for other in club.roster.removed if other != self.player)


class ScreenPasses(OlderFact, tag="screen_passes", frozen=True):
    players: tuple[str, ...]

    def apply(self, club: Club) -> None:
        club.roster.screen_passes = self.players


class ScreenSet(OlderFact, tag="screen_set", frozen=True):
    player: str
    node: str | None

    def apply(self, club: Club) -> None:
        older.set_screen(club.roster, self.player, self.node)


class Requested(OlderFact, tag="requested", frozen=True):
    requests: dict[str, str]

    def apply(self, club: Club) -> None:
        club.roster.requests = self.requests


class Relabelled(OlderFact, tag="relabelled", frozen=True):
    title: str
    chat: dict[str, Line] | None
    recent: dict[str, PastMatch]
    champions: tuple[Champion, ...]
    tables: dict[str, ClubTable]
    former: dict[str, str]  # the player of each past member whom the club still named

    def apply(self, club: Club) -> None:
        roster = club.roster
        gone = {id: Person(p, ANONYMOUS) for id, p in self.former.items() if id not in club.members}
        roster.former = gone | {id: roster.former[id] for id in club.suspended}
        older.take_chat(roster, self.chat)
        club.champions = tuple(_crown(club, champion) for champion in self.champions)
        club.recent = {
            number: structs.replace(past, sitters=_nameless(club, past.sitters))
            for number, past in self.recent.items()
        }
        for code, table in self.tables.items():
            TableSet(code, table).apply(club)
        _set_title(club, self.title)


class Arranged(OlderFact, tag="arranged", frozen=True):
    title: str | None = None
    rules: Rules | None = None
    locked: bool | None = None
    door: str | None = None
    host: str | None = None

    def apply(self, club: Club) -> None:
        facts.Arranged(rules=self.rules, invitation=self.door).apply(club)
        RosterChanged(host=self.host, locked=self.locked).apply(club)
        if self.title is not None:
            _set_title(club, self.title)


class Said(OlderFact, tag="said", frozen=True):
    line: Line

    def apply(self, club: Club) -> None:
        roster_facts.Said(older.remark(club.roster, self.line)).apply(club)


class TableSet(OlderFact, tag="table_set", frozen=True):
    code: str
    table: ClubTable | None

    def apply(self, club: Club) -> None:
        table = self.table and structs.replace(
            self.table, sitters=_nameless(club, self.table.sitters)
        )
        facts.TableSet(self.code, table).apply(club)


class Counted(OlderFact, tag="counted", frozen=True):
    match: PastMatch

    def apply(self, club: Club) -> None:
        facts.Counted(self.match).apply(club)  # first, so that no made-up id gets a standing
        number, past = list(club.recent.items())[-1]
        nameless = structs.replace(past, sitters=_nameless(club, past.sitters))
        club.recent = club.recent | {number: nameless}


class Crowned(OlderFact, tag="crowned", frozen=True):
    champion: Champion

    def apply(self, club: Club) -> None:
        facts.Crowned(_crown(club, self.champion)).apply(club)


FORMAT: Final = OlderFormat(OlderFact, _club)
