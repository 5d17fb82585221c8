"""Giving an absent person's place to someone who says that it is theirs, and taking it back."""

import pytest

from protocol import commands as c
from server.game.roster import vouching
from server.game.roster.identity import Identity, person_id
from server.game.table import loans
from tests.support.positions import refused
from tests.support.tables import Evening

HANDS = ["r1 r2", "g1 g2", "b1 b2", "y1 y2"]
EVE = person_id("table", "Eve")


def ask(evening, asker="Eve", name="Ben"):
    return evening.commit(lambda draft: vouching.ask_by_name(draft, asker, name))


def asked_for_ben():
    return ask(Evening("Ana", "Ben", "Cy", "Di").deal(HANDS, top="r9").drop("Ben"))


def lent():
    evening = asked_for_ben()
    for name in ("Ana", "Cy", "Di"):
        evening.send(name, c.GiveSeat(EVE))
    return evening.join("Eve")


def test_everyone_who_is_there_must_agree():
    evening = asked_for_ben().send("Ana", c.GiveSeat(EVE)).send("Ana", c.GiveSeat(EVE))
    evening.send("Cy", c.GiveSeat(EVE))
    assert [evening.view(name).get("to_answer") for name in ("Ana", "Di")] == [None, [EVE]]
    assert not evening.table.has("Eve")
    assert evening.send("Di", c.GiveSeat(EVE)).view("Eve")["hand"] == ["g1", "g2"]


def test_those_who_have_agreed_are_asked_again_if_the_last_one_goes():
    evening = asked_for_ben().send("Ana", c.GiveSeat(EVE)).drop("Cy", "Di")
    assert (evening.table.has("Eve"), evening.view("Ana")["to_answer"]) == (False, [EVE])
    assert evening.send("Ana", c.GiveSeat(EVE)).table.has("Eve")


@pytest.mark.parametrize(
    "again",
    [
        lambda evening: ask(evening.send("Di", c.GiveSeat(EVE, agree=False))),
        lambda evening: ask(evening.join("Ben").drop("Ben")),
        lambda evening: ask(evening.drop("Di"), name="Di").join("Ben"),
    ],
    ids=["after a no", "after its owner was back", "for another seat"],
)
def test_an_agreement_counts_for_one_request_only(again):
    evening = again(asked_for_ben().send("Ana", c.GiveSeat(EVE)))
    assert evening.view("Ana")["to_answer"] == [EVE]


def test_the_first_token_takes_the_seat_back_and_is_told_and_that_round_is_unranked():
    evening = lent().send("Eve", c.Rename("Mallory")).wait(3).join("Ben")
    view = evening.view("Ben")
    assert (view["hand"], view["taken_back_at"]) == (["g1", "g2"], evening.now)
    assert (evening.seat(1)["name"], evening.table.has("Eve"), view["unranked"]) == (
        "Ben",
        False,
        True,
    )
    assert not evening.deal(HANDS, top="r9")["unranked"]


@pytest.mark.parametrize(
    "go",
    [
        lambda evening: evening.send("Eve", c.Leave()),
        lambda evening: evening.commit(
            lambda draft: loans.follow(draft, Identity("Eve", out="erased"))
        ),
    ],
    ids=["leaves", "is erased"],
)
def test_a_borrower_cannot_give_up_a_seat_that_would_still_be_waiting(go):
    evening = go(lent())
    assert (evening.table.has("Eve"), evening.seat(1)["away"]) == (False, True)
    assert evening.join("Ben").view("Ben")["hand"] == ["g1", "g2"]


def test_later_a_borrower_leaves_as_anyone_does():
    evening = lent()
    evening.now += 301_000
    assert (evening.send("Eve", c.Leave()).seat(1), evening.table.loans) == (None, ())


def test_no_run_of_borrowers_pushes_out_the_first_token():
    evening, holder = Evening("Ana", "Ben"), "Ben"
    for number in range(8):
        ask(evening.drop(holder), holder := f"Phone {number}")
        evening.send("Ana", c.GiveSeat(person_id("table", holder))).join(holder)
    assert len(evening.table.loans) == 4
    assert (evening.join("Ben").view("Ben")["you"], evening.table.loans) == (1, ())


def host_sits_out():
    evening = Evening("Ana", "Ben", "Cy", "Di", "E", "F", "G", "H").send("Ana", c.TakeTurns(True))
    return evening.send("Ana", c.Start()).send("Ana", c.Finish()).send("Ana", c.Start())


def host_is_away():
    return Evening("Ana", "Ben", "Cy").drop("Ana").wait(61)


@pytest.mark.parametrize(
    "make", [host_sits_out, host_is_away, lambda: host_is_away().send("Ben", c.Start())]
)
def test_whoever_stands_in_as_host_cannot_remove_the_real_one(make):
    evening, ana = make(), person_id("table", "Ana")
    acting, seat = evening.table.who(evening.table.host).player, evening.table.seat_of("Ana")
    assert (acting != "Ana", evening["rightful_host"]) == (True, ana)
    for command in [c.Remove(who=ana)] + [c.Remove(seat)] * (seat is not None):
        with refused("not_allowed"):
            evening.send(acting, command)
    assert not evening.send(acting, c.Remove(who=person_id("table", "Cy"))).table.has("Cy")


def test_removing_a_borrower_keeps_the_seat_for_its_lender():
    evening = lent().send("Ana", c.Remove(seat=1))
    assert evening.join("Ben").view("Ben")["hand"] == ["g1", "g2"]
    with refused("removed"):
        evening.join("Eve")


def test_someone_who_was_just_vouched_for_as_the_host_cannot_remove_anyone():
    evening = ask(Evening("Ana", "Ben").deal(HANDS[:2], top="r9").drop("Ana"), name="Ana")
    with refused("not_allowed"):
        evening.send("Ben", c.GiveSeat(EVE)).join("Eve").send("Eve", c.Remove(seat=1))


def test_the_lender_is_not_marked_as_the_program_that_borrowed_the_seat():
    assert "program" not in lent().join("Eve", program=True).join("Ben").seat(1)


def test_an_asker_who_comes_in_as_themselves_asks_no_longer():
    evening = asked_for_ben().join("Eve")
    assert (evening["requests"], evening["guests"][EVE]) == (
        None,
        {"name": "Eve", "queued": True, "place": 1},
    )


def twice(*others, **rules):
    """Ben has come in a second browser while his first was still open."""
    return Evening("Ana", "Ben", *others, **rules).join("Ben", player="Eve")


def test_someone_seated_under_a_number_is_offered_their_own_seat_while_anyone_could_agree():
    evening = twice()
    assert "claim" not in evening.view("Eve")
    assert evening.drop("Ben").view("Eve")["claim"] == {"name": "Ben"}
    assert "claim" not in evening.view("Ana")
    assert "claim" not in evening.drop("Ana").view("Eve")
    assert ask(evening.join("Ana")).view("Eve")["claim"] == {"name": "Ben", "asked": True}


def test_a_guest_is_not_offered_a_seat_that_only_bots_could_give():
    evening = Evening("Ben", "easy").deal(HANDS[:2]).join("Ben", player="Eve").drop("Ben")
    view = evening.view("Eve")
    assert ("claim" in view, "ask_seat" in view["may"]) == (False, False)


@pytest.mark.parametrize("dealt", [False, True])
def test_they_give_up_the_numbered_seat_for_their_own(dealt):
    evening = twice().deal(HANDS[:3], top="r9") if dealt else twice()
    view = ask(evening.drop("Ben")).send("Ana", c.GiveSeat(EVE)).view("Eve")
    assert (view["you"], view.get("hand")) == (1, ["g1", "g2"] if dealt else None)
    assert [(one["name"], "away" in one) for one in view["seats"].values()] == [
        ("Ana", False),
        ("Ben", False),
    ]
    assert "left" not in [event["type"] for event in evening.events]
    assert ("guests" in view, "claim" in view) == (False, False)
    assert evening.join("Ben").view("Ben")["you"] == 1


def test_a_host_who_stood_in_for_themselves_is_host_in_their_own_seat():
    evening = Evening("Ben").join("Ben", player="Eve").join("Ana").drop("Ben").wait(61)
    view = ask(evening).send("Ana", c.GiveSeat(EVE)).view("Eve")
    assert (view["you"], view["host"], "rightful_host" in view) == (0, 0, False)


def test_nobody_seated_vouches_for_themselves():
    evening = ask(twice().drop("Ben")).drop("Ana")
    assert ("to_answer" in evening.view("Eve"), evening.table.vouchers("Eve")) == (False, 0)
    with refused("cannot_vouch"):
        evening.send("Eve", c.GiveSeat(EVE))
