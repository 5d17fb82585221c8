import json
from random import Random

from engine import facts as f
from engine.bots.hard.judging import CLEARLY_BETTER, judge
from engine.sight import sight
from server.cli.review import WHY
from server.features.replays.reading import read_replay
from server.features.replays.reviewing import review
from tests.support.positions import Game
from tests.support.random_play import rearranged
from tests.support.replays import file_of, finished
from tests.support.sockets import fetch, play_moves


def test_a_wasted_wild_is_faulted_whatever_the_hidden_cards_are():
    game = Game(["W4 r1 r5 g2", "b1 b2 b4 b5 y1 y2"])
    wasted = f.Play(0, "W4", "y")
    verdict = judge(sight(game.round, 0), wasted)
    assert (verdict.reason, verdict.gap > CLEARLY_BETTER) == (("save_wild", "W4", None), True)
    assert judge(sight(rearranged(game.round, 0, Random(1)), 0), wasted) == verdict


def test_a_wild_is_not_saved_for_when_nothing_else_fits_if_nothing_else_does():
    game = Game(["W4 b1 b5 b7", "g1 g2 g4 g6", "y1 y2 y4 y6", "g7 g8 y7 y8"], target=0)
    verdict = judge(sight(game.round, 0), f.Play(0, "W4", "y"))
    assert (verdict.better, verdict.reason.why) == (f.Draw(0), "wild_last")


def test_a_missed_win_is_faulted_and_a_forced_move_is_not():
    assert judge(sight(Game(["r1", "b1"]).round, 0), f.Draw(0)).reason.why == "go_out"
    assert judge(sight(Game(["b2", "b1"]).round, 0), f.Draw(0)) is None


def test_a_swap_is_judged_by_whose_hand_it_takes():
    hands = ["r7 g1 g2 y3 y4", "b1 b2 b3 b4 b5 b6 b8 b9 g3 g4 g6 g8", "y1 y2", "y6 y8 y9"]
    seen = sight(Game(hands, seven_zero=True).round, 0)
    verdict = judge(seen, f.Play(0, "r7", target=1))
    assert (verdict.better.target, verdict.reason) == (2, ("swap", None, 2))
    assert verdict.gap > CLEARLY_BETTER
    assert judge(seen, f.Play(0, "r7", target=2)).gap == 0

    in_teams = sight(Game(hands, seven_zero=True, teams=True).round, 0)
    assert judge(in_teams, f.Play(0, "r7", target=2)) is None


async def test_it_tells_of_at_most_three_moves_and_finds_no_fault_with_the_hard_bot():
    lessons = []
    for seed in range(10):
        replay = read_replay(file_of(finished(seed, seven_zero=bool(seed % 2))))
        easy, hard = await review(replay, 1), await review(replay, 2)
        assert (len(easy.moves) <= 3, hard.moves) == (True, ())
        for lesson in easy.moves:
            assert lesson.played.card == getattr(replay.moves[lesson.move - 1][0], "card", None)
            ahead = [(1 + steps * lesson.direction) % 4 for steps in (1, 2, 3)]
            assert list(lesson.order) == [seat for seat in ahead if str(seat) in easy.names]
        lessons += easy.moves
    assert lessons
    assert {lesson.why for lesson in lessons} <= {"better", *WHY}


async def test_a_finished_round_is_reviewed_over_http(serve, store_url):
    lobby = await serve(store=store_url)
    players = await lobby.pair()
    await play_moves(players, 5000)
    path = f"/api/replay/review?id={players[0].view['result']['replay']}&seat="
    assert json.loads((await fetch(lobby.port, path + "1"))[2])["names"]["1"] == "Ben"
    assert (await fetch(lobby.port, path + "9"))[0] == 400


async def test_a_file_sent_in_parts_is_checked_and_drawn(serve):
    socket, text = await (await serve()).connect(), file_of(finished(1)).decode()

    async def show(text):
        parts = [text[start : start + 2000] for start in range(0, len(text), 2000)]
        for part in parts[:-1]:
            await socket.send("show_replay", text=part, more=True)
        return await socket.ask("show_replay", text=parts[-1])

    assert len((await show(text))["views"]["patches"]) == len(json.loads(text)["moves"])
    assert (await show(text.replace('"lead":0', '"lead":1')))["code"] == "replay_differs"
    assert (await show("[]"))["code"] == "bad_replay"
    assert (await show(" " * 150_001))["code"] == "replay_too_long"
