"""What the hard bot would play, for a person who is alone with bots."""

from engine import options
from engine.bots.hard import advise
from engine.refusal import Refusal
from engine.sight import sight
from protocol.review import Choice
from protocol.view import Hint
from server.table.draft import TableDraft
from server.table.facts import Hinted
from server.table.state import Table


def available(table: Table, seat: int) -> bool:
    asker = table.seats[seat]
    for who in table.seats:
        if who is not asker and who and who.player:
            return False
    if table.tie:  # it counts in the standings
        return False
    round = table.round
    return bool(round and not round.end and (seat == round.turn or options.playable(round, seat)))


def give(draft: TableDraft, seat: int) -> None:
    table = draft.table
    if not table.round or not available(table, seat):
        raise Refusal("no_hint", "Hints are for your own move, in a game against bots alone.")
    move, why = advise(sight(table.round, seat, table.match.scores))
    choice = Choice.of(move)
    hint = Hint(table.step, choice.move, why, choice.card, choice.color, choice.target)
    if hint != table.hint:
        draft.add(Hinted(hint))
