"""Train a policy on one round as a PettingZoo AEC environment, and then seat it at a table.

`env` needs the extra `rl`. `observe` and `move` need only NumPy, and give a bot file just what the
environment gives:

    def choose(view, events):
        return move(policy(observe(view)), view)

The agents are "player_0" and so on, by seat. At the end each winner gets 1, and the others -1.
Only the seat on turn acts, so nobody jumps in. An illegal action raises `Refusal`.

An action is a place in `ACTIONS`. A 7's target counts players onward from the agent's own seat.
Under `same_number` it is a place in `ACTIONS + SEVERAL`. Each of `SEVERAL` plays all that the agent
holds of that card's number, with that card on top. No action plays several and keeps some back.

An observation has "action_mask", with 1 for each legal action, and "observation":

    0-53     how many of each of `CARDS` the agent holds
    54-107   1 for the top card
    108-111  1 for the colour in force: r, y, g, b
    112-115  the cards in each hand, from the agent's own seat onward
    116-119  the pile's size, the open penalty, 1 if play is reversed, 1 if it has just drawn
"""

from typing import Any

from four_colors import Rules
from four_colors.encoding import ACTIONS, CARDS, SEVERAL, move, observe

__all__ = ["ACTIONS", "CARDS", "SEVERAL", "env", "move", "observe"]


def env(
    players: int = 2,
    rules: Rules | None = None,
    max_steps: int | None = 1000,
    render_mode: str | None = None,
) -> Any:
    """Make the environment. Call its `reset` first.

    A round that has not ended after `max_steps` actions, of all the agents together, is truncated
    with no reward. None sets no limit. The render modes "ansi" and "human" draw the table as text.
    `unwrapped.game` is the `Game` being played, and `unwrapped.suggest(level)` is the action that
    a built-in bot would take.
    """
    # These are imported here, so that a bot file can use this module without PettingZoo.
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from four_colors.environment import Environment

    return OrderEnforcingWrapper(Environment(players, rules, max_steps, render_mode))
