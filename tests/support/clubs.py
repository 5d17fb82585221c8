"""A club on a fake clock, whose tables report whatever a test says. A name is also a player id."""

from itertools import count
from random import Random

from engine.rules import Rules
from protocol.club import Sitter
from protocol.commands import GiveSeat
from server.features.clubs.weekly import first_after
from server.game.club import commands, loans, members, results
from server.game.club.draft import ClubContext
from server.game.club.kind import CLUB_LOG, ClubKind
from server.game.club.state import Club
from server.game.roster import vouching
from server.game.roster.identity import person_id
from server.game.table.club_table import TableStatus
from server.game.table.draft import Timing
from tests.support.tables import START, as_json


class GameNight:
    def __init__(self, *names, seed=0):
        numbers = count(1)
        self.now, self.log, self._mail_numbers = START, [], count(1)
        makers = (lambda kind=kind: f"{kind}{next(numbers)}" for kind in ("T", "invitation", "id"))
        self.kind = ClubKind(
            ClubContext(Timing(), Random(seed), *makers, push=True, weekly_after=first_after)
        )
        self.club = Club("club", "KEY", "DOOR", "Friday cards", Rules())
        self.join(*names)

    @classmethod
    def of_release_2(cls, **fields):
        """Ben's club, read from a checkpoint in version 3 that has these fields."""
        night, members = cls(), {"m2": {"player": "Ben", "name": "Ben"}}
        club = {"id": "club", "key": "KEY", "door": "DOOR", "title": "Cards", "rules": {}}
        club |= {"at": night.now, "host": "m2", "members": members, "joined": 3} | fields
        entry = {"v": 3, "seq": 1, "id": "1", "after": "", "at": night.now, "facts": []}
        night.log = [CLUB_LOG.decode(CLUB_LOG.encode(entry | {"checkpoint": club}))]
        night.club = CLUB_LOG.load(night.log)
        return night

    def commit(self, decision):
        draft = self.kind.draft(self.club, self.now)
        decision(draft)
        draft.finish()
        if draft.facts:
            seq = len(self.log) + 1
            self.log.append(
                CLUB_LOG.new_entry(seq, str(seq), "", self.now, tuple(draft.facts), draft.club)
            )
            self.club = draft.club
        return self

    def join(self, *names, invitation="DOOR"):
        def join(draft, name):
            loans.arrive(draft, name)
            members.join(draft, name, "node", invitation, name)

        for name in names:
            self.commit(lambda draft, name=name: join(draft, name))
        return self

    def ask(self, asker, name):
        """Ask to be vouched for, and give the id by which members answer."""
        self.commit(lambda draft: vouching.ask_by_name(draft, asker, name))
        return person_id(self.club.id, asker)

    def vouch(self, voucher, asker, name):
        return self.send(voucher, GiveSeat(self.ask(asker, name))).join(asker)

    def drop(self, *names):
        return self.commit(lambda d: members.mark_away(d, lambda player, _: player in names))

    def go_home(self, *names):
        for name in names:
            self.drop(name).commit(lambda draft, name=name: members.say_goodbye(draft, name))
        return self

    def send(self, name, command):
        return self.commit(lambda draft: commands.obey(draft, name, command))

    def wait(self, days):
        self.now += round(days * 86_400_000)
        return self

    def wake(self):
        """Time passes until the club's next deadline, which is then met."""
        self.now = max(self.now, self.kind.due(self.club, self.now))
        return self.commit(lambda draft: self.kind.meet_deadline(draft, 0))

    @property
    def seatings(self):
        names = {id: who.name for id, who in self.club.members.items()}
        return {
            code: [names[id] for id in table.claims] for code, table in self.club.tables.items()
        }

    def report(self, code, *sitters, over=False, ticket=None):
        table = self.club.tables[code]
        self.mail = [
            (
                next(self._mail_numbers),
                TableStatus(1, table.id, ticket or table.ticket, sitters, over=over),
            )
        ]
        return self.commit(lambda draft: results.read_mail(draft, self.mail))

    def finish(self, score=lambda name: len(name)):
        """Every match ends. The highest score wins."""
        for code, names in self.seatings.items():
            best = max(names, key=score)
            self.report(code, *(Sitter(n, score(n), n, won=n == best) for n in names), over=True)
        return self

    def view(self, name="nobody"):
        views = self.kind.views
        return as_json(views.public(self.club)) | as_json(views.own(self.club, name))
