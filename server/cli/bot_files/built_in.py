"""A built-in bot can stand for a bot file at a live table."""

from random import Random

from engine import facts as f
from engine.bots import STRATEGIES
from engine.seats import SEATS
from engine.sight import sight
from four_colors.imagining import imagined
from protocol.view import View
from server.cli.bot_files.files import BadBot, Events


class BuiltIn:
    """This plays a built-in strategy from a view and its events, as a `files.Bot` would."""

    def __init__(self, name: str) -> None:
        self._strategy, self._rng = STRATEGIES[name], Random()

    def choose(self, view: View, events: Events) -> f.Move:
        """Give the strategy's move, or raise `BadBot` if the position makes no sense to it."""
        try:
            round = imagined(view, events, seed=0)  # a sight holds none of the made-up cards
        except ValueError as error:
            raise BadBot(f"cannot follow this round: {error}") from None
        seats = (view.seats.get(str(seat)) for seat in SEATS)
        scores = tuple(who.score if who else 0 for who in seats)
        return self._strategy(sight(round, round.turn, scores), self._rng)

    def round_over(self, view: View, events: Events) -> None:
        """Do nothing, since a built-in bot does not learn."""
