"""One round as a PettingZoo AEC environment. It needs the extra `rl`.

The agents are "player_0" and so on, by seat. At the end each winner gets 1, and the others -1.
Only the seat on turn acts, so nobody jumps in. An illegal action raises `Refusal`.
So does the rule `same_number`, because an action is one card.

An action is a place in `ACTIONS`. A 7's target counts seats onward from the agent's own.
An observation has "action_mask", with 1 for each legal action, and "observation":

    0-53     how many of each of `CARDS` the agent holds
    54-107   1 for the top card
    108-111  1 for the colour in force: r, y, g, b
    112-115  the cards in each hand, from the agent's own seat onward
    116-119  the pile's size, the open penalty, 1 if play is reversed, 1 if it has just drawn
"""

from random import Random
from typing import Any, Final

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from four_colors import Game, Refusal, Rules
from four_colors.moves import Challenge, Draw, Keep, Move, Play
from four_colors.packages import ours

with ours():
    from engine.cards import COLOR, COLORS, DECK

CARDS: Final = tuple(COLOR)
ACTIONS: Final[tuple[Move, ...]] = (
    *(Play(card) for card in CARDS if COLOR[card]),
    *(Play(card, color) for card in CARDS if not COLOR[card] for color in COLORS),
    *(Play(f"{color}7", None, onward) for color in COLORS for onward in (1, 2, 3)),
    *(Draw(), Keep(), Challenge()),
)
_NUMBERS: Final = {move: number for number, move in enumerate(ACTIONS)}


def env(players: int = 2, rules: Rules | None = None) -> Any:
    """Call `reset` first. `unwrapped.game` is the `Game` being played."""
    return OrderEnforcingWrapper(_Environment(players, rules))


class _Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, players: int, rules: Rules | None) -> None:
        super().__init__()
        self.metadata = {"name": "four_colors_v0", "render_modes": [], "is_parallelizable": False}
        self.game, self._rules, self._seeds = Game(players, rules), rules, Random()
        if rules and rules.same_number:
            raise Refusal(
                "bad_rule", "An action here is one card, so same_number must be off. Game plays it."
            )
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._actions = {agent: spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents}
        self._observations = {
            agent: spaces.Dict(
                observation=spaces.Box(0, len(DECK), (120,), np.int8),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for agent in self.possible_agents
        }

    def action_space(self, agent: str) -> Any:
        return self._actions[agent]

    def observation_space(self, agent: str) -> Any:
        return self._observations[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._seeds = Random(int(seed))
        self.agents = self.possible_agents.copy()
        self.game = Game(len(self.agents), self._rules, self._seeds.getrandbits(64))
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.game.turn]

    def observe(self, agent: str) -> dict[str, Any]:
        seat, players = self.possible_agents.index(agent), len(self.possible_agents)
        view, mask = self.game.view(seat), np.zeros(len(ACTIONS), np.int8)
        held = [view.seats[str((seat + onward) % players)].cards for onward in range(players)]
        seen = [
            *(view.hand.count(card) for card in CARDS),
            *(card == view.top for card in CARDS),
            *(color == view.color for color in COLORS),
            *[*held, 0, 0][:4],
            *(view.pile, view.penalty, view.direction == -1, bool(view.drawn)),
        ]
        if seat == view.turn:
            mask[list(self._legal())] = 1
        return {"observation": np.array(seen, np.int8), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.game.over:
            self._was_dead_step(action)
            return
        if action is None or not (move := self._legal().get(int(action))):
            raise Refusal("bad_move", f"Action {action} is not in the action mask.")
        self.game.apply(move)
        self.agent_selection = self.agents[self.game.turn]
        if self.game.over:
            for seat, agent in enumerate(self.agents):
                self.rewards[agent] = 1 if seat in self.game.winners else -1
                self.terminations[agent] = True
            self._accumulate_rewards()

    def _legal(self) -> dict[int, Move]:
        return {_NUMBERS[self._from_own_seat(move)]: move for move in self.game.moves()}

    def _from_own_seat(self, move: Move) -> Move:
        if isinstance(move, Play) and move.target is not None:
            return Play(move.card, None, (move.target - self.game.turn) % len(self.possible_agents))
        return move
