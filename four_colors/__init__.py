"""Write a bot for Four Colors, and let it think ahead.

A bot is a file with one function. It gets what its seat can see, and answers with a move:

>>> from four_colors import Game, Rules, moves
>>> def choose(view, events):
...     if view.playable:
...         return moves.Play(view.playable[0], color="r", target=view.next)
...     return moves.Draw()

A card is its short name: a colour (r, y, g or b) and then a face (0 to 9, S for Skip, R for
Reverse or D for Draw Two), such as "r7" or "gS". "W" is a Wild, and "W4" a Wild Draw Four.

In a view, look first at `hand`, `playable`, `top`, `color`, `penalty` and `seats["1"].cards`.
`can` says which of "draw", "keep" and "challenge" are open. `events` is a list of what has
happened in the round, such as {"type": "play", "seat": 0, "card": "r7"}.

A `Game` is one round, with no server. Here the bot plays the built-in `hard`:

>>> game = Game(players=2, rules=Rules(), seed=1)
>>> while not game.over:
...     if game.turn == 0:
...         game.apply(choose(game.view(0), game.events))
...     else:
...         game.apply(game.suggest("hard"))
>>> game.winners in [(0,), (1,)], game.points > 0
(True, True)

Save `choose` in mine.py. `four-colors bot mine.py LINK` seats it at a real table, and
`four-colors --help` lists the other commands. A bot file runs with the rights of whoever
starts it. For a program that manages its own connection, see `Client`.
"""

from four_colors.packages import ours

with ours():
    from engine.refusal import Refusal
    from engine.rules import Rules
    from four_colors import moves
    from four_colors.client import Client, Gone
    from four_colors.game import Game
    from protocol.view import View

__all__ = ["Client", "Game", "Gone", "Refusal", "Rules", "View", "moves"]
