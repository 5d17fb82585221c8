"""Train one of the hard bot's networks, to win matches.

python -m tools.training NETWORK [--start WEIGHTS.json]
"""

import json
from argparse import ArgumentParser
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.bots import hard
from engine.bots.hard.features import Outlook, Situation
from tools.training.compiling import Floats, Ints
from tools.training.game import PARTY, TEAMS
from tools.training.learning import Network, learn
from tools.training.matches import Pay, Tally, play_matches
from tools.training.odds import MOST_POINTS, still_racing
from tools.training.players import INPUTS, ITSELF, PEEKS, RANDOM, TIPS, UNITS, Notes

FEATURES = Situation._fields + Outlook._fields
ROUNDS_A_BATCH, CRITIC_UNITS, CRITICS_HEAD_START = 4096, 64, 40
STYLES = {RANDOM: 0.2, TIPS: 0.72, ITSELF: 0.08}
TARGETS = {250: 0.7, 500: 0.1, 100: 0.1, 0: 0.1}


class Plan(NamedTuple):
    """Each match draws from these. The first of each is the one that progress is shown for."""

    players: list[int]
    rules: list[int]
    pay: Pay
    batches: int


_PARTIES = [PARTY] * 12 + list(range(1, PARTY))
PLANS = {
    "duel": Plan([2], [0], Pay(0.25, 0.004), 1200),
    "crowd": Plan([4, 4, 4, 4, 3], [0], Pay(0.0, 0.002), 2500),
    "party_duel": Plan([2], _PARTIES, Pay(0.7, 0.004), 250),
    "party_crowd": Plan([4, 4, 4, 4, 3], _PARTIES, Pay(0.7, 0.002), 700),
    "teams": Plan(
        [4], [TEAMS] * 28 + [TEAMS | rules for rules in _PARTIES[9:]], Pay(0.6, 0.002), 500
    ),
}


def matches(plan: Plan, rng: np.random.Generator) -> Ints:
    def pick(shares: dict[int, float]) -> Ints:
        return rng.choice(list(shares), ROUNDS_A_BATCH, p=list(shares.values()))

    players, rules = (rng.choice(each, ROUNDS_A_BATCH) for each in (plan.players, plan.rules))
    others = pick(STYLES)
    across = np.where(rules & TEAMS, pick({ITSELF: 0.8, TIPS: 0.2}), others)
    learner = np.full(ROUNDS_A_BATCH, ITSELF)
    return np.column_stack([players, rules, pick(TARGETS), learner, others, across, others])


def against_tips(plan: Plan) -> Ints:
    across = ITSELF if plan.rules[0] & TEAMS else TIPS
    match = [plan.players[0], plan.rules[0], 250, ITSELF, TIPS, across, TIPS]
    return np.tile(match, (ROUNDS_A_BATCH, 1))


def racing(plan: Plan, wins: Ints) -> Floats:
    rivals = 1 if plan.rules[0] & TEAMS else plan.players[0] - 1
    return np.stack([still_racing(wins[0], wins.sum()), still_racing(wins[1], wins.sum() * rivals)])


def train(plan: Plan, seed: int, start: Path | None = None, rate: float = 0.002) -> Network:
    rng = np.random.default_rng(seed)
    actor, critic = Network(INPUTS, UNITS, rng), Network(INPUTS + 3 * PEEKS, CRITIC_UNITS, rng)
    if start:
        load(actor, start)
    most = ROUNDS_A_BATCH * 80
    first, taken, last = np.zeros((3, most), np.int64)
    choices, reward = np.zeros((most * 2, INPUTS), np.float32), np.zeros(most, np.float32)
    peeks, units = np.zeros((most, INPUTS + 3 * PEEKS), np.float32), np.zeros(UNITS, np.float32)
    notes = Notes(choices, first, taken, peeks, reward, last, np.zeros(2, np.int64), units)
    race = racing(plan, np.ones((2, MOST_POINTS + 1), np.int64))

    def play(plans: Ints) -> Tally:
        seed = int(rng.integers(2**31))
        return play_matches(seed, plans, ROUNDS_A_BATCH, actor.weights, notes, race, plan.pay)

    for batch in range(plan.batches):
        if batch % 100 == 0:
            tallies = [play(against_tips(plan)) for _ in range(4)]
            wins, counts = (np.sum(part, axis=0) for part in zip(*tallies, strict=True))
            race, (rounds, moves, played, won) = racing(plan, wins), counts
            shares = f"{wins[0].sum() / rounds:.1%} of rounds, {won / played:.1%} of matches"
            print(f"batch {batch}: {shares}, {moves / rounds:.1f} cards a round", flush=True)
        play(matches(plan, rng))
        left, trust = 1 - batch / plan.batches, min(1, (batch + 1) / CRITICS_HEAD_START) ** 4
        learn(actor, critic, notes, rate * left + 0.00005, 0.004 * left**2 + 0.0003, trust)
    return actor


def load(actor: Network, path: Path) -> None:
    """Features and units that the file lacks begin with no say."""
    rows, (hidden, bias, out) = json.loads(path.read_text()), actor.weights
    units = len(rows["out"])
    out[:] = 0
    bias[:units], out[:units] = rows["bias"], rows["out"]
    for place, name in enumerate(FEATURES):
        hidden[place, :units] = rows.get(name, 0)


def save(actor: Network, path: Path) -> None:
    hidden, bias, out = (weights.astype(float).round(3).tolist() for weights in actor.weights)
    rows = {"bias": bias, "out": out} | dict(
        compress(zip(FEATURES, hidden, strict=True), actor.inputs_met())
    )
    lines = (f'"{name}": {json.dumps(row, separators=(",", ":"))}' for name, row in rows.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("network", choices=PLANS)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--batches", type=int)
    parser.add_argument("--rate", type=float, default=0.002)
    parser.add_argument("--for-the-round", type=float, help="the share of the reward")
    parser.add_argument("--folder", type=Path, default=Path(hard.__file__).parent)
    flags = parser.parse_args()
    plan = PLANS[flags.network]
    plan = plan._replace(batches=flags.batches or plan.batches)
    if flags.for_the_round is not None:
        plan = plan._replace(pay=plan.pay._replace(for_the_round=flags.for_the_round))
    save(train(plan, flags.seed, flags.start, flags.rate), flags.folder / f"{flags.network}.json")


if __name__ == "__main__":
    main()
