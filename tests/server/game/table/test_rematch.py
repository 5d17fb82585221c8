"""One more? The next match starts when everyone wants it."""

from protocol import commands as c
from tests.server.game.table.test_looking_away import look
from tests.support.positions import refused
from tests.support.tables import Evening


def on_the_podium(*company):
    evening = Evening(*company, target=0)
    return evening.deal(["r1", "b1", "g1", "y1"][: len(company)]).play("Ana", "r1")


def want(evening, *names, on=True):
    for name in names:
        evening.send(name, c.OneMore(on))
    return evening.wait(0)


def test_everyone_sees_who_wants_one_more_and_it_starts_when_they_all_do():
    evening = want(on_the_podium("Ana", "Ben", "easy"), "Ben").wait(60)
    assert (evening["phase"], evening.seat(1)["one_more"]) == ("lobby", True)
    assert (want(evening, "Ana")["phase"], "one_more" in evening.seat(1)) == ("playing", False)


def test_a_wish_can_be_taken_back():
    evening = want(want(on_the_podium("Ana", "Ben"), "Ben"), "Ben", on=False)
    assert want(evening, "Ana")["phase"] == "match_over"


def test_someone_who_is_away_is_waited_for_briefly_and_a_program_not_at_all():
    evening = on_the_podium("Ana", "Ben", "Cy").join("Cy", program=True).wait(10).drop("Ben")
    assert want(evening, "Ana").wait(19.9)["phase"] == "lobby"
    assert (evening.wait(0.1)["phase"], evening.seat(1)["stand_in"]) == ("playing", True)


def test_nor_does_a_page_that_is_out_of_sight_hold_up_the_rematch():
    evening = look(on_the_podium("Ana", "Ben").wait(60), "Ana", False)
    assert (want(evening, "Ben").wait(19.9)["phase"], evening.wait(0.1)["phase"]) == (
        "lobby",
        "playing",
    )


def test_it_does_not_start_with_one_player_nor_before_any_match():
    assert (
        want(on_the_podium("Ana", "Ben"), "Ana").send("Ben", c.Leave()).wait(60)["phase"] == "lobby"
    )
    with refused("no_result"):
        Evening("Ana", "Ben").send("Ben", c.OneMore())


def test_whoever_sits_out_next_holds_nobody_up_and_the_queue_takes_its_turn():
    evening = on_the_podium("Ana", "Ben", "Cy", "Di").join("Ed").send("Ana", c.TakeTurns(True))
    assert (want(evening, "Ana", "Cy", "Di")["phase"], evening.waiting) == ("playing", ["Ben"])
