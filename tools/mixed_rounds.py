"""Rounds under random mixes of all the rules, with every position checked.

python -m tools.mixed_rounds --rounds 1000000 --seed 1
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from random import Random
from typing import Final

from engine import facts as f
from engine import options
from engine.bots import STRATEGIES
from engine.bots.arena import MOVE_LIMIT
from engine.cards import COLOR, DECK
from engine.decide import decide
from engine.round import Round, deal_cards
from engine.rules import RANGES, Rules, combinations
from engine.sight import sight

_MIXES: Final = combinations()
_DECK: Final = sorted(DECK)
_PLAIN: Final[dict[str, Callable[[int], f.Move]]] = {
    "draw": f.Draw,
    "keep": f.Keep,
    "challenge": f.Challenge,
}
_SHARE: Final = 1000


def any_rules(rng: Random) -> Rules:
    chosen = {name: rng.choice(_MIXES)[name] for name in _MIXES[0]}
    chosen["stacking"] |= chosen["cross_stacking"]
    for name in ("starting_hand", "call_penalty"):  # low ones more often, as their rounds are short
        chosen[name] = min(rng.randint(*RANGES[name][:2]) for _ in range(2))
    return Rules(**chosen)


def any_action(round: Round, rng: Random) -> f.Action:
    luck, seat = rng.random(), round.turn
    if round.owing and luck < 0.7:
        return f.MissCall(round.owing[0]) if luck < 0.4 else f.Call(round.owing[0])
    if luck < 0.15:
        other = rng.choice(round.seats)
        if "catch" in options.can(round, other) and len(round.exposed) == 1:
            return f.Catch(other)
        seat = other if options.playable(round, other) else seat
    cards = options.playable(round, seat)
    if not cards or (luck > 0.97 and seat == round.turn):
        plain = [_PLAIN[name](seat) for name in options.can(round, seat) if name in _PLAIN]
        assert cards or plain, "the player on turn has no move"
        return rng.choice(plain) if plain and luck < 0.995 else f.TimeOut(seat)
    if 0.5 < luck < 0.55:
        return STRATEGIES["easy"](sight(round, seat), rng)
    hand = round.hands[seat]
    call, color = len(hand) == 1 or rng.random() < 0.85, COLOR[rng.choice(hand)] or "r"
    target = (seat + rng.randrange(1, len(round.seats))) % len(round.seats)
    card = rng.choice(cards)
    others = options.companions(round, seat, (card,)).get(card, ())
    also = tuple(rng.sample(others, rng.randint(0, len(others))))
    return f.Play(seat, card, color, target, call, also)


def play(seed: int, numbers: range) -> Counter[str]:
    tally: Counter[str] = Counter()
    for number in numbers:
        rng = Random(f"{seed}:{number}")
        rules = any_rules(rng)
        seats = tuple(range(4 if rules.teams else rng.randint(2, 4)))
        round = Round.dealt(deal_cards(rules, seats, rng.choice(seats), f"{seed}:{number}"))
        actions = 0
        while not round.end:
            round, _ = decide(round, any_action(round, rng))
            actions += 1
            held = sum(map(len, round.hands)) + len(round.pile) + len(round.discards)
            assert held == len(DECK), f"round {number} lost or made a card"
            assert actions < MOVE_LIMIT, f"round {number} does not end"
        assert sorted(sum(round.hands, round.pile + round.discards)) == _DECK, f"round {number}"
        tally.update(rounds=1, actions=actions, over_1000_actions=actions > 1000)
    return tally


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("--rounds", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    shares = [range(n, min(n + _SHARE, flags.rounds)) for n in range(0, flags.rounds, _SHARE)]
    with Pool() as pool:
        print(dict(sum(pool.imap_unordered(partial(play, flags.seed), shares), Counter[str]())))
