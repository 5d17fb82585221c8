"""This module holds the PettingZoo environment, which `four_colors.pettingzoo.env` makes."""

from random import Random
from typing import Any, Final, Literal, SupportsInt

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv

from four_colors import Game, Rules, encoding

_RENDER_MODES: Final = ("ansi", "human")


class Environment(AECEnv):  # type: ignore[misc]
    """This plays one round an episode. `game` is the `Game` being played."""

    def __init__(
        self, players: int, rules: Rules | None, max_steps: int | None, render_mode: str | None
    ) -> None:
        super().__init__()
        if max_steps is not None and max_steps < 1:
            raise ValueError(f"max_steps is at least 1, or None for no limit, not {max_steps!r}")
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f'render_mode is "ansi", "human" or None, not {render_mode!r}')
        self.metadata = {
            "name": "four_colors_v0",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.max_steps, self.render_mode = max_steps, render_mode
        self.game, self._rules = Game(players, rules), rules or Rules()
        # There is no generator until a seed is given, or the copies that a vector wrapper makes
        # would share its state, and all deal the same rounds.
        self._seeds: Random | None = None
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        actions, size = encoding.action_count(self._rules), encoding.OBSERVATION_SIZE
        self._actions = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self._observations = {
            agent: spaces.Dict(
                observation=spaces.Box(0, encoding.HIGHEST_OBSERVED, (size,), np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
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
        deal = self._seeds.getrandbits(64) if self._seeds else None
        self.game, self._steps = Game(len(self.agents), self._rules, deal), 0
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._hand_over()

    def observe(self, agent: str) -> dict[str, Any]:
        return encoding.observe(self.game.view(self.possible_agents.index(agent)))

    def step(self, action: SupportsInt) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.game.apply(encoding.move(action, self.game.view(self.game.turn)))
        self._steps += 1
        if self.game.over:
            for seat, agent in enumerate(self.agents):
                self.rewards[agent] = 1 if seat in self.game.winners else -1
                self.terminations[agent] = True
            self._accumulate_rewards()
        elif self.max_steps is not None and self._steps >= self.max_steps:
            self.truncations = dict.fromkeys(self.agents, True)
        self._hand_over()

    def suggest(self, level: Literal["easy", "normal", "hard"] = "hard") -> int:
        """Give the action that a built-in bot would take for the agent on turn.

        Under `same_number`, where that bot would keep one of a number back, this plays it too.
        """
        return encoding.action_for(self.game.suggest(level), self.game.view(self.game.turn))

    def render(self) -> str | None:
        """Draw the table, with every hand open. "ansi" gives the text, and "human" prints it."""
        if self.render_mode == "ansi":
            return self._as_text()
        if self.render_mode == "human":
            print(self._as_text(), end="\n\n")
        else:
            logger.warn('Nothing is drawn, unless env() is given render_mode="ansi" or "human".')
        return None

    def close(self) -> None:
        """Do nothing, as text holds nothing open. PettingZoo wants this beside `render`."""

    def _hand_over(self) -> None:
        self.agent_selection: str = self.agents[self.game.turn]
        if self.render_mode == "human":
            self.render()

    def _as_text(self) -> str:
        view = self.game.view(self.game.turn)
        facts = [f"top card {view.top}", f"colour {view.color or 'any'}", f"pile {view.pile}"]
        facts += [f"penalty +{view.penalty}"] * bool(view.penalty)
        facts += [f"drawn {view.drawn}"] * bool(view.drawn)
        facts += ["reversed"] * (view.direction == -1)
        lines = [", ".join(facts)]
        for seat, agent in enumerate(self.possible_agents):
            mark = ">" if seat == view.turn else " "
            won = ["(won)"] * (seat in self.game.winners)
            lines.append(" ".join([mark, f"{agent}:", *self.game.view(seat).hand, *won]))
        return "\n".join(lines)
