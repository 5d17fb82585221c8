"""These trials use the `four_colors` package, in a process that does nothing else."""

import asyncio
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from random import choice, getrandbits, sample
from time import perf_counter, process_time

from four_colors import Game, Rules, moves
from tools.bench.support.costs import Cost, forget_peak, peak_mib
from tools.bench.trials.site import Site, Size

Work = Callable[[], object]


def _new_game() -> Game:
    house = dict.fromkeys(sample(("stacking", "seven_zero", "jump_in", "same_number"), 2), True)
    return Game(choice((2, 3, 4)), Rules(**house), getrandbits(32))  # type: ignore[arg-type]


def _stall(game: Game) -> None:
    """Make a move that does not end the round."""
    is_last_card = len(game.view(game.turn).hand) == 1
    game.apply(moves.Draw() if is_last_card else game.moves()[0])


def _long_game(length: int) -> Game:
    game = Game(seed=getrandbits(32))
    for _ in range(length):
        _stall(game)
    return game


def _rounds(size: Size) -> Work:
    def work() -> None:
        for game in (_new_game() for _ in range(size.rounds)):
            while not game.over:
                game.view(game.turn)
                game.apply(game.suggest("normal"))

    return work


def _one_round(size: Size) -> Work:
    def work() -> None:
        game = Game()
        for _ in range(size.moves):
            assert game.events
            _stall(game)

    return work


def _copies(size: Size) -> Work:
    game = _long_game(size.moves)
    return lambda: sum(game.copy().over for _ in range(1000))


def _imagined(size: Size) -> Work:
    game = _long_game(size.moves)
    return lambda: [Game.imagine(game.view(0), game.events, seed) for seed in range(100)]


def _suggestions(size: Size) -> Work:
    game = _long_game(size.moves)
    return lambda: [game.suggest("hard") for _ in range(100)]


def _environment(size: Size) -> Work:
    from four_colors.pettingzoo import env  # last, because NumPy would count in the others' memory

    table = env(players=4)

    def work() -> None:
        table.reset()
        for _ in range(size.moves):
            if any(table.terminations.values()):
                table.reset()
            table.step(choice(table.last()[0]["action_mask"].nonzero()[0].tolist()))

    return work


def _try_each(size: Size) -> list[tuple[str, str, Cost]]:
    found = []
    for feature, sizes, prepare in (
        ("rounds of `Game`, under house rules", "rounds", _rounds),
        ("one round, with `events` at each move", "moves", _one_round),
        ("`copy`, 1,000 times", "moves", _copies),
        ("`imagine`, 100 times", "moves", _imagined),
        ("`suggest`, 100 times", "moves", _suggestions),
        ("the PettingZoo environment", "moves", _environment),
    ):
        work = prepare(size)
        forget_peak(os.getpid())
        began, cpu = perf_counter(), process_time()
        work()
        found.append(
            (feature, sizes, Cost(perf_counter() - began, process_time() - cpu, peak_mib()))
        )
    return found


async def use(site: Site) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for feature, sizes, cost in await asyncio.wrap_future(pool.submit(_try_each, site.size)):
            site.note(feature, "package", sizes, cost)
