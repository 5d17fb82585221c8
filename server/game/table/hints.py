"""What the hard bot would play, for a person who is alone with bots."""

from engine.bots.hard import advise
from engine.sight import sight
from protocol.review import Choice
from protocol.view import Hint
from server.game.table.draft import TableDraft
from server.game.table.facts import Hinted


def give(draft: TableDraft, seat: int) -> None:
    table = draft.table
    assert table.round
    move, (why, card, who) = advise(sight(table.round, seat, table.match.scores))
    choice = Choice.of(move)
    hint = Hint(
        table.step,
        choice.move,
        why,
        choice.card,
        choice.color,
        choice.target,
        card,
        who,
        choice.also,
    )
    if hint != table.hint:
        draft.add(Hinted(hint))
