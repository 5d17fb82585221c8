"""Train one of the hard bot's two networks by proximal policy optimisation.

python -m tools.training duel     # two players
python -m tools.training crowd    # three or four
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.bots import hard
from engine.bots.hard.features import Outlook, Situation
from tools.training.rounds import (
    INPUTS,
    ITSELF,
    PEEKS,
    RANDOM,
    TIPS,
    UNITS,
    Floats,
    Ints,
    Notes,
    compiled,
    play_rounds,
)

CRITIC_UNITS = 48
ROUNDS_A_BATCH, MINIBATCHES = 4096, 8
STYLES = {RANDOM: 0.42, TIPS: 0.5, ITSELF: 0.08}
TRACE, CLIP = 0.85, 0.2


class Plan(NamedTuple):
    players: list[int]
    draw_cost: float  # in rounds won, for each draw by choice; without it, tuning finds hoarding
    batches: int


PLANS = {"duel": Plan([2], 0.003, 2000), "crowd": Plan([3, 4, 4, 4, 4], 0.002, 8000)}


class Network:
    """One hidden layer, with Adam."""

    def __init__(self, inputs: int, units: int, rng: np.random.Generator) -> None:
        shapes = [((inputs, units), inputs**-0.5), ((units,), 0.1), ((units,), 0.02)]
        self.weights = tuple(
            rng.normal(0, size, shape).astype(np.float32) for shape, size in shapes
        )
        self._moments = [(np.zeros_like(w), np.zeros_like(w)) for w in self.weights]
        self._steps = 0

    def __call__(self, inputs: Floats) -> Floats:
        hidden, bias, out = self.weights
        self._inputs, self._units = inputs, inputs @ hidden
        self._units += bias
        scores: Floats = np.maximum(self._units, 0, out=self._units) @ out
        return scores

    def climb(self, slope: NDArray[np.floating[Any]], rate: float) -> None:
        """`slope` is that of the goal, for each output of the last call."""
        back = np.sign(self._units)
        back *= slope.astype(np.float32)[:, None]
        out = self.weights[2]
        slopes = (
            self._inputs.T @ back * out,
            np.ones(len(back), np.float32) @ back * out,
            slope.astype(np.float32) @ self._units,
        )
        self._steps += 1
        for weights, (mean, square), by in zip(self.weights, self._moments, slopes, strict=True):
            mean += 0.1 * (by - mean)
            square += 0.001 * (by * by - square)
            weights += (
                rate
                * mean
                / (1 - 0.9**self._steps)
                / (np.sqrt(square / (1 - 0.999**self._steps)) + 1e-8)
            )


@compiled
def advantages(values: Floats, reward: Floats, last: Ints) -> Floats:
    found = np.empty_like(values)
    ahead = trace = 0.0
    for n in range(len(values) - 1, -1, -1):
        if last[n]:
            ahead = trace = 0.0
        trace = reward[n] + ahead - values[n] + TRACE * trace
        found[n], ahead = trace, values[n]
    return found


def chances(scores: Floats, first: Ints, sizes: Ints) -> Floats:
    raised = np.exp(scores - np.repeat(np.maximum.reduceat(scores, first), sizes))
    shares: Floats = raised / np.repeat(np.add.reduceat(raised, first), sizes)
    return shares


def learn(actor: Network, critic: Network, notes: Notes, rate: float, curiosity: float) -> None:
    rows, decisions = notes.used[:2]
    bounds = np.append(notes.first[:decisions], rows)
    parts = []
    values = critic(notes.critic[:decisions])
    gains = advantages(values, notes.reward, notes.last)
    for part in np.array_split(np.arange(decisions), MINIBATCHES):
        start, end = part[0], part[-1] + 1
        inputs, first = (
            notes.choices[bounds[start] : bounds[end]],
            bounds[start:end] - bounds[start],
        )
        sizes, taken = np.diff(bounds[start : end + 1]), notes.taken[start:end] - bounds[start]
        parts.append(
            (
                slice(start, end),
                inputs,
                first,
                sizes,
                taken,
                chances(actor(inputs), first, sizes)[taken],
            )
        )
    for which, inputs, first, sizes, taken, before in parts:
        shares, gain = chances(actor(inputs), first, sizes), gains[which]
        ratio = shares[taken] / (before + 1e-12)
        push = gain * ratio * np.where(gain > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
        surprise = -np.log(shares + 1e-12)
        entropy = np.repeat(np.add.reduceat(shares * surprise, first), sizes)
        slope = shares * (curiosity * (surprise - entropy) - np.repeat(push, sizes))
        slope[taken] += push
        actor.climb(slope / len(gain), rate)
        critic.climb((values[which] + gain - critic(notes.critic[which])) / len(gain), rate)


def train(plan: Plan, seed: int) -> Network:
    rng = np.random.default_rng(seed)
    actor, critic = Network(INPUTS, UNITS, rng), Network(INPUTS + 3 * PEEKS, CRITIC_UNITS, rng)
    most = ROUNDS_A_BATCH * 80
    first, taken, last = np.zeros((3, most), np.int64)
    notes = Notes(
        np.zeros((most * 4, INPUTS), np.float32),
        first,
        taken,
        np.zeros((most, INPUTS + 3 * PEEKS), np.float32),
        np.zeros(most, np.float32),
        last,
        np.zeros(5, np.int64),
    )

    def play(players: Ints, styles: Ints) -> None:
        play_rounds(int(rng.integers(2**31)), players, styles, actor.weights, notes, plan.draw_cost)

    for batch in range(1, plan.batches + 1):
        play(
            rng.choice(plan.players, ROUNDS_A_BATCH),
            rng.choice(list(STYLES), ROUNDS_A_BATCH, p=list(STYLES.values())),
        )
        left = 1 - batch / plan.batches
        learn(actor, critic, notes, rate=0.003 * left + 0.00005, curiosity=0.006 * left**2 + 0.0003)
        if batch % (plan.batches // 10 or 1) == 0:
            line = f"batch {batch}"
            for name, style in (("random", RANDOM), ("tips", TIPS), ("itself", ITSELF)):
                play(np.full(ROUNDS_A_BATCH, max(plan.players)), np.full(ROUNDS_A_BATCH, style))
                line += " | {}: won {:.1%}, {:.1f} plays, {:.1f} draws".format(
                    name, *notes.used[2:] / ROUNDS_A_BATCH
                )
            print(line, flush=True)
    return actor


def save(actor: Network, path: Path) -> None:
    hidden, bias, out = (weights.astype(float).round(3).tolist() for weights in actor.weights)
    rows = {"bias": bias, "out": out} | dict(
        zip(Situation._fields + Outlook._fields, hidden, strict=True)
    )
    lines = (f'"{name}": {json.dumps(row, separators=(",", ":"))}' for name, row in rows.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("network", choices=PLANS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--batches", type=int)
    parser.add_argument("--draw-cost", type=float)
    parser.add_argument("--folder", type=Path, default=Path(hard.__file__).parent)
    flags = parser.parse_args()
    changes = {
        name: value
        for name in ("batches", "draw_cost")
        if (value := getattr(flags, name)) is not None
    }
    save(
        train(PLANS[flags.network]._replace(**changes), flags.seed),
        flags.folder / f"{flags.network}.json",
    )


if __name__ == "__main__":
    main()
