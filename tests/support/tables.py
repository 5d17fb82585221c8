"""Table life on a fake clock. People are named; a person's name is also their player id."""

from random import Random

import msgspec

from engine.rules import Rules
from protocol import commands as c
from server.game.table import commands, deadlines, loans, presence
from server.game.table.draft import Context, TableDraft, Timing
from server.game.table.events import public_events
from server.game.table.facts import Clock, Dealt, MatchBegan
from server.game.table.log import TABLE_LOG
from server.game.table.play import turn_deadline
from server.game.table.state import Table
from server.game.table.views import own_view, public_view
from tests.support.positions import rigged

START = 1_800_000_000_000
NODE = "node"


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def view_of(table, player, context):
    own = msgspec.structs.asdict(own_view(table, player, context))
    return msgspec.structs.replace(public_view(table, context.timing), **own)


class Evening:
    def __init__(self, *company, seed=0, start=START, **rules):
        """`company` is people's names and bots' levels, by seat."""
        self.now, self.log, self.rules = start, [], rules
        self.timing = Timing()
        seeds = Random(seed)
        self.context = Context(self.timing, Random(seed), lambda: f"{seeds.getrandbits(256):064x}")
        self.table = Table("table", Rules(**rules))
        for name in company:
            if name in ("easy", "normal", "hard"):
                self.send(company[0], c.AddBot(name))
            else:
                self.join(name)

    def commit(self, decision):
        draft = TableDraft(self.table, self.now, self.context)
        decision(draft)
        draft.finish()
        self.events = as_json(public_events(draft.table, draft.facts))
        if draft.facts:
            seq = len(self.log) + 1
            after = str(seq - 1) if seq > 1 else ""
            self.log.append(
                TABLE_LOG.new_entry(
                    seq, str(seq), after, draft.now, tuple(draft.facts), draft.table
                )
            )
            self.table = draft.table
        return self

    def join(self, name, player=None, node=NODE, **more):
        def join(draft):
            loans.take_back(draft, player or name)
            presence.join(draft, player or name, node, name, **more)

        return self.commit(join)

    def drop(self, *names):
        return self.commit(lambda d: presence.mark_away(d, lambda player, _: player in names))

    def restart(self, *here):
        """A new node finds the old one dead, and these people connected to itself."""

        def recover(draft):
            presence.mark_away(draft, lambda _, node: node == NODE)
            presence.mark_here(draft, "new", here)

        return self.commit(recover)

    def send(self, name, command):
        return self.commit(lambda draft: commands.obey(draft, name, command))

    def deal(self, hands, **position):
        """Begin a match, or the next round of one, from a chosen position."""

        def decision(draft):
            if not draft.table.in_match:
                limit = draft.table.rules.match_seconds
                draft.add(MatchBegan(draft.now + limit * 1000 if limit else None))
            draft.add(Dealt(rigged(hands, **position, **self.rules)))
            draft.add(Clock(turn_deadline(draft)))

        return self.commit(decision)

    def under_way(self):
        """Count a move for everyone, as if the position had been reached by play."""
        self.table.own_moves = tuple(int(bool(seat and not seat.bot)) for seat in self.table.seats)
        return self

    def play(self, name, card, color=None, **more):
        return self.send(name, c.Play(self.table.step, card, color, **more))

    def draw(self, name):
        return self.send(name, c.Draw(self.table.step))

    def wait(self, seconds):
        end = self.now + round(seconds * 1000)
        while not self.table.closed and self.due <= end:
            self.wake()
        self.now = end
        return self

    def wake(self):
        self.now = max(self.now, self.due)
        return self.commit(deadlines.meet_next)

    @property
    def due(self):
        return deadlines.next_due(self.table, self.timing)[0]

    def view(self, name="nobody"):
        return as_json(view_of(self.table, name, self.context))

    def seat(self, seat):
        return self.view()["seats"].get(str(seat))

    @property
    def waiting(self):
        return [guest["name"] for guest in (self["guests"] or {}).values() if guest.get("queued")]

    def __getitem__(self, field):
        return self.view().get(field)
