"""Proximal policy optimisation, for networks with one hidden layer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.training.compiling import Floats, Ints, compiled
from tools.training.players import Notes

MINIBATCHES = 8
TRACE, CLIP = 0.85, 0.2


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

    def inputs_met(self) -> list[bool]:
        return [bool(row.any()) for row in self._moments[0][1]]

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


def learn(
    actor: Network, critic: Network, notes: Notes, rate: float, curiosity: float, trust: float
) -> None:
    """`trust` holds the actor back, from 1 down to 0, while the critic is new."""
    rows, decisions = notes.used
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
        actor.climb(slope / len(gain), rate * trust)
        critic.climb((values[which] + gain - critic(notes.critic[which])) / len(gain), rate)
