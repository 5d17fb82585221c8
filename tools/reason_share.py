"""This measures the share of hints and reviewed moves that give a reason.

python -m tools.reason_share --rounds 300 --seed 2028

Seat 0 asks for a hint at each turn, follows it half the time, and otherwise plays as `easy`. The
others play as `normal`. A hint counts if there was a real choice: between two plays, or to draw or
keep when a card could be played. A reviewed move counts if Review would fault it.
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Final

from engine.bots import STRATEGIES
from engine.bots.hard import advise
from engine.bots.hard.judging import CLEARLY_BETTER, judge
from engine.cards import COLOR
from engine.decide import decide
from engine.facts import Move, Play
from engine.round import Round, deal_cards
from engine.rules import PRESETS, Rules
from engine.sight import Sight, sight

TABLES: Final = {
    "Classic, 2": (PRESETS["classic"], 2),
    "Classic, 4": (PRESETS["classic"], 4),
    "Party, 2": (PRESETS["party"], 2),
    "Party, 4": (PRESETS["party"], 4),
    "Teams": (PRESETS["teams"], 4),
    "same_number, 2": (Rules(same_number=True), 2),
    "same_number, 4": (Rules(same_number=True), 4),
    "Quick, 2": (PRESETS["quick"], 2),
}


def turns(rules: Rules, players: int, seed: str) -> Iterator[tuple[Sight, Move]]:
    """Play one round, and give what seat 0 saw and did at each turn with a card to play."""
    rng, seats = Random(seed), tuple(range(players))
    round = Round.dealt(deal_cards(rules, seats, rng.choice(seats), seed))
    while not round.end:
        seen = sight(round, round.turn)
        bot = "normal" if round.turn else rng.choice(["hard", "easy"])
        move = STRATEGIES[bot](seen, rng)
        if round.turn == 0 and seen.playable:
            yield seen, move
        round, _ = decide(round, move)


def had_a_choice(seen: Sight, advised: Move) -> bool:
    """Tell whether there was more to decide than to play the one card that fits."""
    if not isinstance(advised, Play) or len(set(seen.playable)) > 1:
        return True
    if len(seen.hand) == 1:
        return False
    whom = advised.card in seen.swaps and len(seen.others) > 1
    return whom or not COLOR[advised.card] or bool(seen.companions.get(advised.card))


def count(rules: Rules, players: int, rounds: int, seed: int) -> tuple[Counter[str], Counter[str]]:
    """Count the reasons of the hints, and those of the reviewed moves, by kind."""
    hints, reviews = Counter[str](), Counter[str]()
    for number in range(rounds):
        for seen, move in turns(rules, players, f"{seed}:{number}"):
            advice = advise(seen)
            if had_a_choice(seen, advice.move):
                hints[advice.reason.why] += 1
            if (verdict := judge(seen, move)) and verdict.gap >= CLEARLY_BETTER:
                reviews[verdict.reason.why] += 1
    return hints, reviews


def share_text(told: Counter[str]) -> str:
    """Give the share with a reason. That a card is the only one does not explain a choice."""
    explained = told.total() - told["better"] - told["only_card"]
    return f"{explained / max(1, told.total()):.1%} of {told.total():,}"


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("--rounds", type=int, default=300, help="at each table")
    parser.add_argument("--seed", type=int, default=2028)
    flags = parser.parse_args()
    all_hints, all_reviews = Counter[str](), Counter[str]()
    print("| rules, players | hints | reviewed moves |\n|---|---|---|")
    for name, table in TABLES.items():
        hints, reviews = count(*table, flags.rounds, flags.seed)
        print(f"| {name} | {share_text(hints)} | {share_text(reviews)} |")
        all_hints += hints
        all_reviews += reviews
    print(f"| all | {share_text(all_hints)} | {share_text(all_reviews)} |\n")
    for why, _ in (all_hints + all_reviews).most_common():
        print(f"{why:16}{all_hints[why]:7,}{all_reviews[why]:7,}")
