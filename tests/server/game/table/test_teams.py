from protocol import commands as c
from server.features.replays.checking import check
from server.features.replays.reading import read_replay
from server.game.table.record import round_record
from tests.server.game.table.test_giving_up import record_of
from tests.support.positions import refused
from tests.support.replays import file_of, finished
from tests.support.tables import Evening

HANDS = ["r1", "b9", "W", "y2"]


def names(evening):
    return [(evening.seat(seat) or {}).get("name") for seat in range(4)]


def scores(evening):
    return [evening.seat(seat)["score"] for seat in range(4)]


def test_fewer_than_four_cannot_start_unless_bots_fill_the_table():
    evening = Evening("Ana", "Ben", "easy", teams=True)
    with refused("too_few"):
        evening.send("Ana", c.Start())
    assert evening.send("Ana", c.Start(fill=True))["phase"] == "playing"


def test_partners_share_the_score_the_win_and_the_credit():
    evening = Evening("Ana", "Ben", "Cy", "easy", teams=True, target=10)
    result = evening.deal(HANDS).play("Ana", "r1")["result"]
    assert (result["winner"], result["winners"], result["final"]) == (0, [0, 2], True)
    assert (scores(evening), list(result["hands"])) == ([11, 0, 11, 0], ["1", "3"])
    assert [evening.seat(seat)["team"] for seat in range(4)] == [0, 1, 0, 1]
    record = round_record(evening.table, evening.context)
    earned = [(one.name, one.won, one.points) for one in record.outcomes]
    assert earned == [("Ana", True, 11), ("Ben", False, 0), ("Cy", True, 11)]
    assert record.between_people


def test_two_people_who_beat_two_bots_have_not_beaten_people():
    evening = Evening("Ana", "easy", "Cy", "hard", teams=True).deal(HANDS).play("Ana", "r1")
    assert not round_record(evening.table, evening.context).between_people


def test_a_bot_takes_a_leavers_hand_and_a_latecomer_takes_the_teams_score():
    evening = Evening("Ana", "Ben", "Cy", "Di", teams=True).deal(HANDS).play("Ana", "r1")
    assert record_of(evening.deal(HANDS).under_way(), "Cy", c.Leave()) == ([("Cy", False)], True)
    assert (evening.seat(2)["bot"], evening.seat(2)["cards"]) == ("normal", 1)
    evening.join("Eve").play("Ana", "r1").wait(6)
    assert (names(evening)[2], scores(evening)) == ("Eve", [22, 0, 22, 0])


def test_the_host_arranges_the_seats_in_the_lobby_and_stays_host():
    evening = Evening("Ana", "Ben", teams=True)
    assert names(evening.send("Ana", c.Arrange((1, 2)))) == ["Ana", None, "Ben", None]
    assert evening.send("Ana", c.Arrange((0, 3))).view("Ana")["you"] == evening["host"] == 3
    with refused("not_host"):
        evening.send("Ben", c.Arrange())
    with refused("locked"):
        evening.send("Ana", c.Start(fill=True)).send("Ana", c.Arrange())


def test_a_shuffle_always_brings_a_new_partner():
    evening = Evening("Ana", "Ben", "Cy", "Di", teams=True)
    for _ in range(10):
        partner = names(evening)[2]
        assert names(evening.send("Ana", c.Arrange()))[2] != partner


def test_rounds_under_the_later_rules_play_out_by_time_outs_and_their_replays_agree():
    rules = {"teams": True, "first_card": "any", "must_play": True, "finish_on": "number"}
    openings = set()
    for seed in range(12):
        evening = finished(seed, Evening("Ana", "easy", "hard", "normal", seed=seed, **rules))
        replay = read_replay(file_of(evening))
        assert (replay.version, len(check(replay).end.winners)) == (4, 2)
        openings.add(bool(replay.deal.opening))
    assert openings == {True, False}
